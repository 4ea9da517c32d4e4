"""Translates the statements that have items: PRINT, LIST, INPUT and the drawings."""

from collections.abc import Callable, Iterator, Sequence

from tapsmith.backends.python.emit.code import Code, Line, call
from tapsmith.backends.python.emit.expressions import Expressions
from tapsmith.backends.python.emit.kinds import Kind
from tapsmith.backends.python.emit.literals import control, printed
from tapsmith.backends.python.emit.ordering import (
    can_report,
    resting_on,
    sees_opening,
    shows_effects,
)
from tapsmith.backends.python.emit.wrapping import INDENT
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import (
    action_of,
    applies,
    clone,
    commute,
    effects,
    is_removable,
    reopens_channel,
    rewrite,
)
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Constant,
    Do,
    Expression,
    Statement,
    Store,
    walk,
)
from tapsmith.ir.primitives import Primitive, Type
from tapsmith.ir.ranges import Range, rounded
from zxruntime.machine.charset import FIRST_BLOCK, FIRST_UDG

_CONTROLS = {each: name.lower() for name, each in op.TEMPORARY.items()}
_CONTROLS |= {op.AT: "at", op.TAB: "tab", op.STREAM: "stream"}
_RESET = op.command("reset_colours")
_SEPARATORS = {op.NEWLINE: "NEWLINE", op.COMMA: "COMMA", _RESET: "zx.RESET_COLOURS"}
_PRINTS = {op.OPEN_PRINT: "zx.print", op.OPEN_LPRINT: "zx.lprint"}
_PRINT_ITEMS = (*_CONTROLS, *_SEPARATORS, op.PRINT_TEXT, op.PRINT_NUMBER)
_LAST_PARTS = (op.CLOSE_INPUT, op.LIST, op.PLOT, op.DRAW, op.ARC, op.CIRCLE)
_QUESTIONS = {op.INPUT_NUMBER: "number", op.INPUT_TEXT: "string", op.INPUT_LINE: "line"}
#: The operands with which a control is sure to work, and to leave the screen as it is.
_HARMLESS = {op.AT: (Range(0, 21), Range(0, 31)), op.BORDER: (Range(0, 7),)} | {
    each: (Range(0, 9 if name in ("INK", "PAPER") else 1),)
    for name, each in (*op.TEMPORARY.items(), *op.PERMANENT.items())
}


def count_parts(statements: Sequence[Statement]) -> int:
    """How many of these make up the statement with items that they start with, if there is one."""
    opener = _action(statements[0])
    if opener not in op.OPENINGS:
        return 0
    for count, action in enumerate(map(_action, statements[1:]), 1):
        if action in _LAST_PARTS:
            return count + 1
        if opener in _PRINTS and action not in _PRINT_ITEMS:
            return count
    return len(statements)


class Items:
    """Translates a statement with items. `assign` writes INPUT's assignments."""

    def __init__(
        self, expressions: Expressions, assign: Callable[[Assign | Store, Code], Iterator[Line]]
    ) -> None:
        self.expressions, self.assign = expressions, assign

    def translate(self, statements: Sequence[Statement]) -> Iterator[Line]:
        first, *rest = statements
        opener, nodes = _action(first), [each.operands[0] for each in rest]
        if opener is op.OPEN_INPUT:
            return self._input(rest[:-1])
        if opener not in _PRINTS:
            return self._graphic(nodes)
        is_list = rest and _action(rest[-1]) is op.LIST
        return self._list(opener, nodes) if is_list else self._print(opener, nodes)

    def _item(self, node: Expression) -> Code:
        assert isinstance(node, Apply)
        if node.primitive is op.PRINT_TEXT and isinstance(text := node.operands[0], Constant):
            return printed(str(text.value))
        if node.primitive is op.PRINT_TEXT and applies(text := node.operands[0], op.CHR):
            code = text.operands[0]
            if isinstance(code, Constant) and code.value in range(FIRST_BLOCK, FIRST_UDG):
                return printed(chr(int(code.range.low)))
        operands = self.expressions.values(node.operands)
        if node.primitive in _CONTROLS:
            return control(_CONTROLS[node.primitive], *operands)
        return operands[0] if operands else Code(_SEPARATORS[node.primitive])

    def _print(self, opener: Primitive, items: Sequence[Expression]) -> Iterator[Line]:
        first, *later = _batches(_with_resets(items))
        ends_line = bool(first) and not later and applies(first[-1], op.NEWLINE)
        arguments = [self._item(each) for each in (first[:-1] if ends_line else first)]
        yield Line(call(_PRINTS[opener], *arguments, *[Code('end=""')] * (not ends_line)).text)
        yield from map(self._write, later)

    def _write(self, items: Sequence[Expression]) -> Line:
        return Line(call("zx.write", *map(self._item, items)).text)

    def _list(self, opener: Primitive, nodes: Sequence[Expression]) -> Iterator[Line]:
        *stream, line = (self.expressions.value(node.operands[0]) for node in nodes)
        if not stream:
            extra = [Code("stream=3")] * (opener is op.OPEN_LPRINT)
            yield Line(call("zx.list", *[line] * (line.text != "0"), *extra).text)
            return
        if can_report(*nodes[1].operands) and not effects(*nodes[0].operands):
            yield from self._print(opener, nodes[:1])  # the ROM opens the stream first
        yield Line(f"zx.list(stream={stream[0].text}, line={line.text})")

    def _graphic(self, nodes: Sequence[Expression]) -> Iterator[Line]:
        *colours, shape = map(_without_reopening, nodes)
        assert isinstance(shape, Apply)
        items = [self._item(colour) for colour in colours]
        values = [*(colour.operands[0] for colour in colours), *shape.operands]
        stages = [count for count in range(len(colours) + 1) if _must_take(colours, count, values)]
        for index, value in enumerate(values[: len(colours)]):  # the ROM takes the colours first
            if index in stages:
                yield Line(call("zx.drawing_colours", *items[:index]).text)
            is_taken_twice = index < max(stages, default=0)
            in_order = all(commute(value, each) for each in shape.operands)
            if not in_order or (effects(value) and is_taken_twice):
                name = f"new_{items[index].text.partition('(')[0]}" + f"_{index}" * bool(index)
                yield Line(f"{name} = {items[index].text}")
                items[index] = Code(name)
        if len(colours) in stages:
            yield Line(call("zx.drawing_colours", *items).text)
        if reopens_channel(shape):
            items.append(self._item(Apply(_RESET)))
        elif resets := [index for index, colour in enumerate(colours) if reopens_channel(colour)]:
            items.insert(resets[-1], self._item(Apply(_RESET)))
        arguments = self.expressions.values(shape.operands)
        yield Line(call(f"zx.{shape.primitive.name}", *arguments, *items).text)

    def _input(self, parts: Sequence[Statement]) -> Iterator[Line]:
        items = _with_resets([each.operands[0] for each in parts if isinstance(each, Do)])
        questions = [each for each in parts if isinstance(each, Assign | Store)]
        if all(map(_can_be_early, items)) and len(_batches(items)) == 1:
            if not questions:
                yield Line(call("zx.input_nothing", *map(self._item, items)).text)
                return
            if questions == parts[-1:] and is_removable(*questions[0].operands[:-1]):
                yield from self._ask("zx.input_", questions[0], items)
                return
        yield Line("with zx.input() as ask:")
        for line in self._dialogue(parts):
            yield line._replace(text=INDENT + line.text)

    def _dialogue(self, parts: Sequence[Statement]) -> Iterator[Line]:
        prompt: list[Expression] = []
        for part in parts:
            if isinstance(part, Assign) and isinstance(part.operands[0], Constant):
                # This fails for an array of rows, once the prompt has been shown.
                yield from map(self._write, filter(None, _batches(_with_resets(prompt))))
                yield from self.assign(part, *self.expressions.values(part.operands))
                prompt = []
            elif isinstance(part, Assign | Store):
                *batches, last = _batches(_with_resets(prompt))
                if last and not is_removable(*part.operands[:-1]):
                    batches, last = [*batches, last], []
                yield from map(self._write, filter(None, batches))
                yield from self._ask("ask.", part, last)
                prompt = []
            else:
                prompt += part.operands
        yield from map(self._write, filter(None, _batches(_with_resets(prompt))))

    def _ask(
        self, prefix: str, question: Assign | Store, prompt: list[Expression]
    ) -> Iterator[Line]:
        typed = question.operands[-1]
        assert isinstance(typed, Apply)
        kind = Kind.TEXT if typed.type is Type.TEXT else Kind.NUMBER
        answer = call(prefix + _QUESTIONS[typed.primitive], *map(self._item, prompt), kind=kind)
        yield from self.assign(question, answer)


def _action(statement: Statement) -> Primitive | None:
    node = action_of(statement)
    return node.primitive if node else None


def _is_sure(node: Expression) -> bool:
    """Whether it is a control or a colour statement whose operands are known to be valid."""
    assert isinstance(node, Apply)
    limits = _HARMLESS.get(node.primitive)
    return limits is not None and all(
        rounded(operand.range).within(limit)
        for operand, limit in zip(node.operands, limits, strict=True)
    )


def _is_check(item: Expression) -> bool:
    return applies(item, *_CONTROLS) and not _is_sure(item)


def _must_take(colours: Sequence[Expression], count: int, values: Sequence[Expression]) -> bool:
    """Whether a drawing's first `count` colours must be set before its later values are found."""
    later = values[count:]
    if sees_opening(*(later[:1] if count < len(colours) else later)):
        return True
    if not count or not _is_check(last := colours[count - 1]):
        return False
    return can_report(*later) or shows_effects(*later) or bool(resting_on(last.operands, *later))


def _with_resets(items: Sequence[Expression]) -> list[Expression]:
    """Where a STR$ drops the temporary colours, says so by an item of its own if that is exact."""
    found: list[Expression] = []
    for item in items:
        plain = _without_reopening(item)
        if plain is not item:
            found.append(Apply(_RESET))
        found.append(plain)
    return found


def _without_reopening(item: Expression) -> Expression:
    """The item with no STR$ marked, unless something in it could see the order of events."""
    if not any(applies(node, op.REOPENED) for node in walk(item)):
        return item
    plain = rewrite(clone(item), lambda x: x.operands[0] if applies(x, op.REOPENED) else x)
    return item if shows_effects(*plain.operands) else plain


def _can_be_early(item: Expression) -> bool:
    """Whether an item's operands can be evaluated before the items ahead of it are printed."""
    return not can_report(*item.operands) and not shows_effects(*item.operands)


def _batches(items: Sequence[Expression]) -> list[list[Expression]]:
    """Divides a PRINT's items where those so far must be printed before the next is evaluated."""
    batches: list[list[Expression]] = [[]]
    for item in items:
        is_unseen = all(map(_is_sure, batches[-1])) and not shows_effects(*item.operands)
        checked = [x for each in batches[-1] if _is_check(each) for x in each.operands]
        is_early = _can_be_early(item) and not resting_on(checked, *item.operands)
        if not (is_early or is_unseen) if batches[-1] else sees_opening(*item.operands):
            batches.append([])
        batches[-1].append(item)
    return batches
