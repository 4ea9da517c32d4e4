"""Translates the statements that do not jump."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy

from tapsmith.backends.python import quoting
from tapsmith.backends.python.emit.code import Binding, Code, Line, call
from tapsmith.backends.python.emit.expressions import Expressions, convert
from tapsmith.backends.python.emit.items import Items, count_parts
from tapsmith.backends.python.emit.kinds import Kind
from tapsmith.backends.python.emit.literals import colour, duration, literal
from tapsmith.backends.python.emit.ordering import can_report, could_fail_second, may_go_first
from tapsmith.backends.python.emit.wrapping import packed
from tapsmith.backends.python.guarding import NEEDS_INTERPRETER
from tapsmith.backends.python.structure.arguments import may_outgrow_memory
from tapsmith.backends.python.structure.saving import DISK_SAVE_PROGRAM, SAVE_PROGRAM, WHOLE_PROGRAM
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import (
    applies,
    effects,
    is_removable,
    key,
    load,
)
from tapsmith.ir.facts import unchecked
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Constant,
    Dim,
    Do,
    Element,
    Expression,
    Load,
    Role,
    Statement,
    Store,
    Transfer,
    Variable,
    walk,
)
from tapsmith.ir.primitives import Type
from tapsmith.ir.ranges import Range

_PIECE = 64  # characters of a saved array, in one row
_SAME_NAME = (
    *(*op.PERMANENT.values(), op.KEEP_CHANNEL_COLOURS),
    *op.TAPE_CODE.values(),
    *(op.BORDER, op.CLS, op.COPY, op.BEEP, op.PAUSE, op.POKE, op.RANDOMIZE, op.CLEAR, op.NEW),
    *(op.OPEN_STREAM, op.CLOSE_STREAM, op.LOAD_PROGRAM, op.PASS_PROGRAM, *WHOLE_PROGRAM),
    *(op.PLAY, op.SPECTRUM, op.DISK_CATALOGUE, op.DISK_ERASE, op.DISK_PROGRAM["LOAD"]),
    *op.DISK_CODE.values(),
    NEEDS_INTERPRETER,
)
_COMMANDS = {each: "zx." + each.name.replace("disk_", "disk.") for each in _SAME_NAME}
_COMMANDS[op.OUT] = "zx.write_port"
_SAVES = (SAVE_PROGRAM, DISK_SAVE_PROGRAM, op.TAPE_CODE["SAVE"], op.DISK_CODE["SAVE"])
_COLOURED = (op.BORDER, op.PERMANENT["INK"], op.PERMANENT["PAPER"])
_FILE_NAMES, _SIZES = Range(1, 10), Range(1, 0xFEFF)  # the lengths and sizes that are accepted
_DEFAULTS = {op.RANDOMIZE: 0, op.CLEAR: 0, op.RESTORE: 0} | dict.fromkeys(
    WHOLE_PROGRAM, op.NO_START
)
_UPDATES = {op.ADD: "+", op.SUBTRACT: "-", op.MULTIPLY: "*", op.DIVIDE: "/", op.JOIN: "+"}


class Statements:
    """Translates one function's statements. Its `unread` variables get a leading underscore."""

    def __init__(self, expressions: Expressions, unread: Collection[Variable]) -> None:
        self.expressions, self.unread = expressions, unread
        self.tallies: set[str] = set()  # after `n += 1` on these, linters would want `enumerate`
        self.truths: set[str] = set()  # the names that have been given a bool

    def name_of(self, variable: Variable) -> str:
        name = self.expressions.names.of(variable)
        return "_" + name.rstrip("_") if variable in self.unread else name

    def translate(self, statements: Sequence[Statement]) -> Iterator[Line]:
        """Translates the IR of one BASIC statement, or of several if line numbers repeat."""
        while statements:
            if count := count_parts(statements):
                yield from Items(self.expressions, self._set).translate(statements[:count])
            else:
                yield from self._single(statements[0])
            statements = statements[count or 1 :]

    def _single(self, statement: Statement) -> Iterator[Line]:
        match statement:
            case Assign() | Store():
                yield from self._set(statement)
            case Dim():
                yield self._dim(statement)
            case Transfer():
                yield self._transfer(statement)
            case Do(operands=[node]) if applies(node, op.RESTORE) and not self.expressions.table:
                pass  # RUN's, in a program with no DATA
            case Do(operands=[node]) if applies(node, op.CHECK_128):
                pass  # the runtime's function for the statement makes this check
            case Do(operands=[Apply(primitive=primitive) as node]) if (
                primitive in _COMMANDS or primitive is op.RESTORE
            ):
                yield self._command(node)
            case _:
                yield self._evaluate(statement.operands[0])

    def _evaluate(self, node: Expression) -> Line:
        if isinstance(node, Element) and node.operands:
            array, _, subscripts = self.expressions.value(node).text.partition("[")
            if subscripts:
                return Line(f"{array}.check({subscripts[:-1]})")
        value = self.expressions.value(node)
        is_call = value.binding is Binding.ATOM and value.text.startswith("zx.") and value.depth
        return Line(value.text if is_call and value.text.endswith(")") else f"_ = {value.text}")

    def _command(self, node: Apply) -> Line:
        primitive = node.primitive
        operands = node.operands[: len(primitive.takes)]
        if operands and isinstance(last := operands[-1], Constant):
            operands = operands[:-1] if last.value == _DEFAULTS.get(primitive) else operands
        name = _COMMANDS.get(primitive, f"{self.expressions.table}.restore")
        arguments = self.expressions.values(operands)
        if primitive in _COLOURED:
            arguments = [colour(arguments[0])]
        elif primitive is op.BEEP:
            arguments[0] = duration(*operands) or arguments[0]
        if primitive in _SAVES and could_fail_second(operands[0], _FILE_NAMES, operands[1:]):
            arguments[0] = call("zx.file_name", arguments[0])
        return Line(call(name, *arguments).text, can_report(node) or primitive is NEEDS_INTERPRETER)

    def _dim(self, dim: Dim) -> Line:
        kind = self.expressions.kinds.type_name(dim.variable)
        sizes = self.expressions.in_turn(dim.operands, "zx.dimension", _SIZES)
        text = f"{self.name_of(dim.variable)} = {call(kind, *sizes).text}"
        if isinstance(dim.contents, str) and (contents := dim.contents.rstrip(" ")):
            pieces = [contents[at : at + _PIECE] for at in range(0, len(contents), _PIECE)]
            rows = packed(f"{text}.fill(", [*map(quoting.string, pieces)], " ", ")")
        elif not isinstance(dim.contents, str) and dim.contents and any(dim.contents):
            numbers = [literal(Constant(each)).text for each in dim.contents]
            rows = packed(f"{text}.fill([", numbers, ", ", "])")
        else:
            return Line(text, bool(sizes))
        return Line("\n".join(rows), False)

    def _transfer(self, transfer: Transfer) -> Line:
        variable, name = transfer.variable, self.expressions.value(transfer.operands[0]).text
        array, device = self.name_of(variable), "zx.disk" if transfer.ram_disk else "zx"
        if transfer.verb == "LOAD":
            kind = "string_array" if variable.type is Type.TEXT else "array"
            return Line(f"{array} = {device}.load_{kind}({name})")
        if transfer.verb == "VERIFY":
            return Line(f"{device}.verify_data({name}, {array})")
        if not transfer.operands[0].range.within(_FILE_NAMES):  # the array may be missing too
            name = f"zx.file_name({name})"
        return Line(f"{device}.save_data({name}, {quoting.string(variable.name + '()')}, {array})")

    def only_reads(self, statement: Statement) -> bool:
        """Whether the statement is like `LET a=a`."""
        if not isinstance(statement, Assign) or not isinstance(statement.operands[0], Load):
            return False
        return self._is_same(_target_of(statement), statement.operands[0])

    def _set(self, statement: Assign | Store, given: Code | None = None) -> Iterator[Line]:
        """Translates an assignment. `given` is Python that stands in for its value."""
        target, value = _target_of(statement), statement.operands[-1]
        fails = can_report(target, value)
        if self.only_reads(statement):
            yield self._evaluate(value)
        elif update := self._update(target, value):
            yield Line(update, fails)
        elif isinstance(statement, Assign) and may_outgrow_memory(value):
            joined = call("zx.join", *self.expressions.values(_joined(value)), kind=Kind.TEXT)
            yield Line(self._assignment(target, value, joined))
        else:
            lines: list[Line] = []
            if effects(target) and not (
                isinstance(target, Element) and may_go_first(value, target)
            ):
                target = self._settle(target, lines)
            if not may_go_first(value, target):
                lines.append(self._evaluate(target))  # the ROM checks the subscripts first
            yield from (*lines, Line(self._assignment(target, value, given), fails))

    def _assignment(self, target: Expression, value: Expression, given: Code | None) -> str:
        expressions = self.expressions
        while isinstance(target, Apply):  # part of a string
            if cell := expressions.cell(target):
                return f"{cell.text} = {(given or expressions.value(value)).text}"
            whole, bounds = expressions.value(target.operands[0]), expressions.bounds(target)
            if len(bounds) == 1:
                bounds.append(bounds[0] if target.primitive is op.CHARACTER else Code("None"))
            given = given or expressions.value(value)
            given = call("zx.overwrite", whole, *bounds, given, kind=Kind.TEXT)
            target = target.operands[0]
        assert isinstance(target, Load | Element)
        kind = expressions.kinds.of(target.variable)
        if isinstance(target, Element) and kind is Kind.NUMBER:
            kind = Kind.NUMERIC  # an Array converts what it is given
        found = convert(given, kind) if given else expressions.as_kind(value, kind)
        text = found.text
        if isinstance(target, Load):
            self.truths.update([self.name_of(target.variable)] * found.is_bool)
            return f"{self.name_of(target.variable)} = {text}"
        return f"{expressions.value(target).text} = {text}"

    def clamp(self, test: Expression, statement: Statement) -> str | None:
        """`a = min(a, 9)`, for `IF a>9 THEN LET a=9`."""
        if not isinstance(statement, Assign | Store) or effects(*statement.operands):
            return None
        lines = list(self._set(statement))
        place, _, value = lines[-1].text.partition(" = ")
        compared = self.expressions.condition(test).text
        signs = ("", "=") if all(each.range.whole for each in walk(test)) else ("",)
        for name, beyond, within in (("min", ">", "<"), ("max", "<", ">")):
            forms = [f"{place} {beyond}{sign} {value}" for sign in signs]
            if is_removable(statement.operands[-1]) or is_removable(*statement.operands[:-1]):
                forms += [f"{value} {within}{sign} {place}" for sign in signs]
            if compared in forms:
                if self.expressions.value(_target_of(statement)).kind is Kind.NUMBER:
                    value = self.expressions.as_kind(statement.operands[-1], Kind.NUMBER).text
                return f"{place} = {name}({place}, {value})"
        return None

    def _is_same(self, target: Expression, old: Expression) -> bool:
        """Whether both are one variable or element, whose Python type stays the same."""
        if isinstance(target, Load) and isinstance(old, Load):
            return self.expressions.value(target) == self.expressions.value(old)
        both_elements = isinstance(target, Element) and isinstance(old, Element)
        return both_elements and key(old) == key(target) and not effects(target)

    def _update(self, target: Expression, value: Expression) -> str | None:
        """`a += 1`, for `LET a=a+1`."""
        if not (isinstance(value, Apply) and value.primitive in _UPDATES):
            return None
        old, change = value.operands
        if not self._is_same(target, old):
            return None
        if may_outgrow_memory(value):
            return None
        place, amount = self.expressions.values([old, change])
        if place.kind is Kind.INT and (amount.kind is not Kind.INT or value.primitive is op.DIVIDE):
            return None
        if isinstance(target, Load) and target.variable in self.unread:
            return None
        if place.kind is Kind.INT and not value.range.exact:
            return None
        if amount.text == "1" and place.text in self.tallies:
            return None
        return f"{place.text} {_UPDATES[value.primitive]}= {amount.text}"

    def _settle(self, target: Expression, lines: list[Line]) -> Expression:
        """The target, with each subscript that has effects evaluated into a variable."""
        settled = copy(target)
        settled.operands = []
        for index, operand in enumerate(target.operands):
            if isinstance(target, Apply) and not index:
                settled.operands.append(self._settle(operand, lines))
            elif effects(*target.operands[index:]) and not isinstance(operand, Constant):
                held = Variable(f"subscript_{len(lines) + 1}", role=Role.TEMPORARY)
                number = self.expressions.as_kind(operand, Kind.NUMERIC)
                lines.append(Line(f"{self.name_of(held)} = {number.text}"))
                settled.operands.append(load(held, operand.range))
            else:
                settled.operands.append(operand)
        return settled


def _target_of(statement: Assign | Store) -> Expression:
    if isinstance(statement, Store):
        return statement.operands[0]
    variable = statement.variable
    return unchecked(Element(variable, ()) if variable.array else Load(variable))


def _joined(node: Expression) -> list[Expression]:
    parts = []
    while applies(node, op.JOIN):
        node, right = node.operands
        parts.append(right)
    return [node, *reversed(parts)]
