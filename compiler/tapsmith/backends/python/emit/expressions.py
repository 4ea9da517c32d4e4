"""Translates expressions. Python's own operators are used wherever they are sure to be exact."""

from collections.abc import Callable, Sequence
from functools import reduce

from tapsmith.backends.python.emit import code
from tapsmith.backends.python.emit.code import Binding, Code, binary, call
from tapsmith.backends.python.emit.kinds import Kind, Kinds
from tapsmith.backends.python.emit.literals import UDGS, chance, literal
from tapsmith.backends.python.emit.ordering import (
    adds_nothing,
    could_fail_second,
    is_plain,
    may_be_last,
    may_swap,
    must_check_first,
)
from tapsmith.backends.python.structure.flow import Lazy, Steering
from tapsmith.backends.python.structure.names import Names
from tapsmith.backends.python.structure.noted import is_digit_value
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import (
    applies,
    derive,
    effects,
    is_removable,
    key,
)
from tapsmith.ir.facts import standing_for
from tapsmith.ir.nodes import (
    Apply,
    Constant,
    Element,
    Expression,
    Function,
    Invoke,
    Load,
    Value,
    Variable,
)
from tapsmith.ir.primitives import Primitive, Type
from tapsmith.ir.ranges import BOOLEAN, WORD, Range

_DEEPEST = 60  # Python allows 200 brackets inside one another, and its compiler recurses

_OPERATORS = {op.ADD: "+", op.SUBTRACT: "-", op.MULTIPLY: "*", op.DIVIDE: "/", op.POWER: "**"}
_TO_NUMBERS = (op.SQR, op.SIN, op.COS, op.TAN, op.ASN, op.ACS, op.ATN, op.LN, op.EXP, op.RND)
_TO_INTS = (op.SGN, op.PEEK, op.POINT, op.ATTR)
#: The primitives that are one call, with what it gives.
_CALLS: dict[Primitive, tuple[str, Kind]] = {
    **{each: (f"zx.{each.name}", Kind.NUMBER) for each in (*_TO_NUMBERS, op.VAL)},
    **{each: (f"zx.{each.name}", Kind.INT) for each in _TO_INTS},
    op.LEN: ("len", Kind.INT),
    op.USR_TEXT: ("zx.udg", Kind.INT),
    op.IN: ("zx.read_port", Kind.INT),
    op.STR: ("zx.str", Kind.TEXT),
    op.VAL_TEXT: ("zx.val_str", Kind.TEXT),
    op.SCREEN: ("zx.screen_str", Kind.TEXT),
    op.INKEY: ("zx.inkey", Kind.TEXT),
    op.INKEY_STREAM: ("zx.inkey", Kind.TEXT),
    op.INPUT_NUMBER: ("ask.number", Kind.NUMBER),
    op.INPUT_TEXT: ("ask.string", Kind.TEXT),
    op.INPUT_LINE: ("ask.line", Kind.TEXT),
    op.FAIL: ("zx.fail", Kind.NUMBER),
    op.FAIL_TEXT: ("zx.fail", Kind.TEXT),
}


class Expressions:
    """Translates one program's expressions. `parts` gathers the pieces of very deep ones."""

    def __init__(self, names: Names, kinds: Kinds, functions: Sequence[Function]) -> None:
        self.names, self.kinds = names, kinds
        self.table = ""  # the name of the program's Data
        self.functions = {
            each: names.claim("fn_" + each.name.replace("$", "_str")) for each in functions
        }
        self.parts: dict[str, Code] = {}
        self.parameters: list[Code] = []  # of the DEF FN in hand, as USR passes them on
        self._rules: dict[Primitive, Callable[[Apply], Code]] = {
            **dict.fromkeys(_OPERATORS, self._arithmetic),
            **dict.fromkeys((*op.PYTHON_SIGNS, *op.TEXT_COMPARISONS, op.NOT), self._truth),
            **dict.fromkeys((op.AND, op.TEXT_AND), self._both),
            **dict.fromkeys((op.FLOOR_DIVIDE, op.REMAINDER, op.LEFT_OVER), self._division),
            **dict.fromkeys((op.SLICE, op.SLICE_FROM, op.CHARACTER), self._slice),
            **dict.fromkeys(op.READERS, self._read),
            op.OR: self._either,
            op.NEGATE: lambda node: code.negative(self.value(node.operands[0])),
            op.ABS: self._absolute,
            op.INT: self._floor,
            op.PI: lambda node: Code("zx.PI", Kind.NUMBER),
            op.RANDOM_BELOW: self._random,
            op.JOIN: self._join,
            op.CHR: self._character_of,
            op.CODE: self._code_of,
            op.USR: self._usr,
            op.REOPENED: self._reopened,
        }

    def value(self, node: Expression) -> Code:
        found = self._translate(node)
        if found.depth > _DEEPEST:
            self.parts[name := self.names.claim("part_of_sum")] = found
            return call(name, kind=found.kind)
        return found

    def values(self, nodes: Sequence[Expression]) -> list[Code]:
        return [self.value(node) for node in nodes]

    def as_kind(self, node: Expression, kind: Kind) -> Code:
        """Translates a node as a value of one kind. For INT, its range must be exact."""
        if kind is Kind.INT and applies(node, op.READ_NUMBER):
            return call(f"{self.table}.read_int")
        return convert(self.value(node), kind)

    def variable(self, variable: Variable) -> Code:
        return Code(self.names.of(variable), self.kinds.of(variable))

    def result_kind(self, function: Function) -> Kind:
        if function.body.type is Type.TEXT:
            return Kind.TEXT
        return Kind.INT if function.body.range.exact else Kind.NUMBER

    def _translate(self, node: Expression) -> Code:
        match node:
            case Constant():
                return literal(node)
            case Load():
                return self.variable(node.variable)
            case Element():
                return self._element(node)
            case Invoke(function=function):
                kinds = map(self.kinds.of, function.parameters)
                arguments = map(self.as_kind, node.operands, kinds)
                return call(self.functions[function], *arguments, kind=self.result_kind(function))
            case Apply() if is_digit_value(node):
                return call("zx.digit", *self.values(node.operands), kind=Kind.NUMBER)
            case Apply(primitive=primitive) if primitive in _CALLS:
                name, kind = _CALLS[primitive]
                return call(name, *self.values(node.operands), kind=kind)
            case Apply(primitive=primitive):
                return self._rules[primitive](node)
        return self.condition(node)

    def _element(self, node: Element) -> Code:
        array = self.variable(node.variable)
        if not node.operands:
            return Code(f"{array.text}.text", Kind.TEXT)
        subscripts = self.values(node.operands)
        for axis in range(len(subscripts) if node.sliced else len(subscripts) - 1):
            if must_check_first(node, axis):
                arguments = [subscripts[axis], *[code.integer(axis)] * bool(axis)]
                arguments += [Code("more=True")] * may_be_last(node, axis)
                subscripts[axis] = call(f"{array.text}.checked", *arguments)
        return code.indexed(array, *subscripts, kind=array.kind)

    def _operands(self, node: Expression, natively: bool) -> tuple[Code, Code, Kind]:
        """Translates both operands: as ints if that is allowed, or else one as a Number."""
        left, right = self.values(node.operands)
        if natively and left.kind is right.kind is Kind.INT:
            return left, right, Kind.INT
        if right.kind is not Kind.NUMBER:
            left = convert(left, Kind.NUMBER)
        return left, right, Kind.NUMBER

    def _arithmetic(self, node: Apply) -> Code:
        if node.primitive is op.DIVIDE and all(x.range.exact for x in (node, *node.operands)):
            dividend, divisor = (self.as_kind(each, Kind.INT) for each in node.operands)
            return binary(dividend, "//", divisor)  # it leaves no remainder
        natively = node.range.exact and node.primitive not in (op.DIVIDE, op.POWER)
        left, right, kind = self._operands(node, natively)
        return binary(left, _OPERATORS[node.primitive], right, kind)

    def _division(self, node: Apply) -> Code:
        """Translates `INT (a/b)` or `a-b*INT (a/b)`, which are a Number's `//` and `%` too."""
        a, b, *held = node.operands
        operator = "//" if node.primitive is op.FLOOR_DIVIDE else "%"
        if a.range.exact and b.range.exact:
            left, right = self.as_kind(a, Kind.INT), self.as_kind(b, Kind.INT)
            if held:
                return binary(left, "-", binary(right, "*", self.as_kind(held[0], Kind.INT)))
            return binary(left, operator, right)
        if held:
            difference = derive(op.SUBTRACT, a, derive(op.MULTIPLY, b, held[0]))
            return self.value(standing_for(difference, node))
        left, right, kind = self._operands(node, natively=False)
        if operator == "//" and node.range.exact:
            return call("floor", binary(left, "/", right, kind))
        return binary(left, operator, right, kind)

    def _absolute(self, node: Apply) -> Code:
        operand = self.value(node.operands[0])
        return call("abs", operand, kind=operand.kind)

    def _floor(self, node: Apply) -> Code:
        operand = self.value(node.operands[0])
        if operand.kind is Kind.INT:
            return operand
        if node.range.exact:
            return call("floor", convert(operand, Kind.NUMBER))
        return call("zx.floor", operand, kind=Kind.NUMBER)

    def _random(self, node: Apply) -> Code:
        drawn = call("zx.random_below", self.value(node.operands[0]))
        return drawn if node.range.exact else convert(drawn, Kind.NUMBER)

    def _read(self, node: Apply) -> Code:
        if node.type is Type.TEXT:
            return call(f"{self.table}.read_string", kind=Kind.TEXT)
        return call(f"{self.table}.read_number", kind=Kind.NUMBER)

    def _join(self, node: Apply) -> Code:
        left, right = self.values(node.operands)
        return binary(left, "+", right, Kind.TEXT)

    def _character_of(self, node: Apply) -> Code:
        number = self.value(node.operands[0])
        if number.text.isdigit() and not node.reports and chr(int(number.text)) in UDGS:
            return Code(UDGS[chr(int(number.text))], Kind.TEXT)
        is_plain = number.kind is Kind.INT and not node.reports
        return call("chr" if is_plain else "zx.chr", number, kind=Kind.TEXT)

    def _code_of(self, node: Apply) -> Code:
        is_one = node.operands[0].range == Range(1, 1)
        return call("ord" if is_one else "zx.code", self.value(node.operands[0]))

    def _usr(self, node: Apply) -> Code:
        return call("zx.usr", self.value(node.operands[0]), *self.parameters)

    def _reopened(self, node: Apply) -> Code:
        number = self.value(node.operands[0].operands[0])
        return call("zx.str_resetting_colours", number, kind=Kind.TEXT)

    def _slice(self, node: Apply) -> Code:
        whole, first, *last = node.operands
        text = self.value(whole)
        is_safe = not node.reports and all(each.range.exact for each in (first, *last))
        if not is_safe or first.range.low < 1 or any(each.range.low < 0 for each in last):
            if cell := self.cell(node):
                return cell
            name = "zx.character" if node.primitive is op.CHARACTER else "zx.substring"
            return call(name, text, *self.bounds(node), kind=Kind.TEXT)
        start = self.shifted(first, -1)
        if node.primitive is op.CHARACTER:
            return code.indexed(text, start, kind=Kind.TEXT)
        stop = self.as_kind(last[0], Kind.INT) if last else None
        return code.sliced(text, None if start.text == "0" else start, stop)

    def cell(self, node: Apply) -> Code | None:
        """`a[i, j]`, for `a$(i)(j)` where that is the same as `a$(i,j)`."""
        row, position, *_ = node.operands
        if node.primitive is not op.CHARACTER or not isinstance(row, Element) or not row.operands:
            return None
        is_row = self.kinds.ranks[row.variable] == {len(row.operands) + 1}
        if not is_row or not is_removable(position) or effects(position):
            return None
        whole, last = self._element(row), self.value(position)
        return whole._replace(
            text=f"{whole.text[:-1]}, {last.text}]", depth=whole.depth + last.depth
        )

    def bounds(self, node: Apply) -> list[Code]:
        """Translates the bounds of a slice."""
        return self.in_turn(node.operands[1:], "zx.word", WORD)

    def in_turn(self, nodes: Sequence[Expression], check: str, passes: Range) -> list[Code]:
        """Arguments that the ROM checks one by one, each wrapped in its `check` if that shows."""
        return [
            call(check, value) if could_fail_second(node, passes, nodes[index + 1 :]) else value
            for index, (node, value) in enumerate(zip(nodes, self.values(nodes), strict=True))
        ]

    def shifted(self, node: Expression, offset: int) -> Code:
        """An exact number plus a constant, which is merged with any that the node ends in."""
        if isinstance(node, Constant):
            return code.integer(node.range.low + offset)
        if applies(node, op.ADD, op.SUBTRACT):
            base, extra = node.operands
            if applies(node, op.ADD) and isinstance(base, Constant):
                base, extra = extra, base
            if isinstance(extra, Constant) and base.range.exact and extra.range.exact:
                sign = 1 if applies(node, op.ADD) else -1
                return self.shifted(base, offset + sign * int(extra.range.low))
        value = self.as_kind(node, Kind.INT)
        return binary(value, "+-"[offset < 0], code.integer(abs(offset))) if offset else value

    def _both(self, node: Apply) -> Code:
        value, test = node.operands
        if node.type is Type.NUMBER and value.range.within(BOOLEAN):
            both = self.condition(node)
            if both.is_bool:
                return both
        given = self.value(value)
        if may_swap(value, test) and given.text not in ('""', "0"):  # as in `"" AND USR a`
            nothing = Code('""', Kind.TEXT) if node.type is Type.TEXT else code.integer(0)
            return code.choice(given, self.condition(test), nothing)
        given = convert(given, Kind.NUMBER) if given.kind is Kind.NUMERIC else given
        return binary(given, "*", self._truth(test), given.kind)

    def _either(self, node: Apply) -> Code:
        value, test = node.operands
        if value.range.within(BOOLEAN) and (either := self.condition(node)).is_bool:
            return either
        given = self.value(value)
        if may_swap(value, test):
            return code.choice(code.integer(1), self.condition(test), given)
        kind = Kind.INT if given.kind is Kind.INT else Kind.NUMERIC
        return code.indexed(
            Code(f"({given.text}, 1)", depth=given.depth), self._truth(test), kind=kind
        )

    def _truth(self, node: Expression, negated: bool = False) -> Code:
        test = self.condition(node, negated)
        return test if test.is_bool else call("bool", test)._replace(is_bool=True)

    def condition(self, node: Expression, negated: bool = False) -> Code:
        """Python that is true or false when the node is, though not always 1 or 0."""
        found = self._condition(node, negated)
        if found.depth > _DEEPEST:
            self.parts[name := self.names.claim("part_of_test")] = found
            return call(name, kind=found.kind)._replace(is_bool=found.is_bool)
        return found

    def _condition(self, node: Expression, negated: bool) -> Code:
        if isinstance(node, Steering):
            return _steering(node, negated)
        if isinstance(node, Lazy):
            return self._connected(node.operands, node.is_and, negated)
        if isinstance(node, Apply):
            if node.primitive is op.NOT:
                inner = node.operands[0]
                return self.condition(inner) if negated else self.condition(inner, True)
            if node.primitive in (op.AND, op.OR):
                return self._logical(node, negated)
            if _comparison_in(node):
                return self._comparison(node, negated)
        value = self.value(node)
        return code.inverted(value) if negated else value

    def _logical(self, node: Apply, negated: bool) -> Code:
        is_and, (left, right) = node.primitive is op.AND, node.operands
        if adds_nothing(right, left):
            return self._connected(node.operands, is_and, negated)
        # BASIC evaluates both sides, and here that could be noticed.
        operator = "&" if is_and != negated else "|"
        return binary(self._truth(left, negated), operator, self._truth(right, negated))

    def _connected(self, parts: Sequence[Expression], is_and: bool, negated: bool) -> Code:
        word = "and" if is_and != negated else "or"
        pending = _alike(parts, op.AND if is_and else op.OR)[::-1]
        tests = []
        while pending:
            if choice := self._one_of(pending, is_and, negated):
                tests.append(choice)
                continue
            chain = word == "and" and len(pending) > 1 and self._between(pending[:-3:-1], negated)
            tests.append(chain or self.condition(pending[-1], negated))
            del pending[-2 if chain else -1 :]
        return reduce(lambda left, right: binary(left, word, right), tests)

    def _one_of(self, pending: list[Expression], is_and: bool, negated: bool) -> Code | None:
        """`k in ("y", "Y")`, if the next tests, which are taken off the end, can be put so."""
        like = op.NOT_EQUAL if is_and else op.EQUAL
        subjects, constants = set[Code](), []
        for test in reversed(pending):
            if _comparison_in(test) is not like or not isinstance(test.operands[0], Load):
                break
            subject, constant = self.variable(test.operands[0].variable), test.operands[1]
            is_plain_value = subject.kind is Kind.TEXT or (
                subject.kind is Kind.INT and constant.range.exact
            )
            if not (isinstance(constant, Constant) and is_plain_value) or subjects - {subject}:
                break
            subjects.add(subject)
            constants.append(literal(constant).text)
        if len(constants) < 2:
            return None
        del pending[-len(constants) :]
        sign = "not in" if is_and != negated else "in"
        return binary(subjects.pop(), sign, Code(f"({', '.join(constants)})", depth=2))

    def _between(self, parts: Sequence[Expression], negated: bool) -> Code | None:
        """`low <= x <= high`, for two tests that must both pass."""
        rising = []
        for part in parts:
            like = _comparison_in(part)
            if not like or like in (op.EQUAL, op.NOT_EQUAL) or not is_removable(part):
                return None
            like = op.OPPOSITE[like] if negated else like
            left, right = part.operands
            falls = like in (op.GREATER, op.AT_LEAST)
            rising.append((op.MIRRORED[like], right, left) if falls else (like, left, right))
        orders = [rising, rising[::-1]] if is_plain(parts[1]) else [rising]
        for (first, low, middle), (second, same, high) in orders:
            if not isinstance(middle, Constant) and key(middle) == key(same):
                bottom, centre, top = self.values([low, middle, high])
                if {bottom.kind, centre.kind, top.kind} - {Kind.INT, Kind.TEXT}:
                    centre = convert(centre, Kind.NUMBER)
                lower = binary(bottom, op.PYTHON_SIGNS[first], centre)
                return binary(lower._replace(binding=Binding.ATOM), op.PYTHON_SIGNS[second], top)
        return None

    def _comparison(self, node: Apply, negated: bool) -> Code:
        like = _comparison_in(node)
        assert like
        if (outcome := _folded(node)) is not None:
            return Code(str(bool(outcome) != negated), is_bool=True)
        sign = op.PYTHON_SIGNS[op.OPPOSITE[like] if negated else like]
        if node.primitive in op.TEXT_COMPARISONS:
            left, right = self.values(node.operands)
        elif sign in ("==", "!=") and (division := _tested_for_whole(node)):
            left, right = self.value(derive(op.REMAINDER, *division.operands)), code.integer(0)
        elif applies(node.operands[0], op.RND) and (limit := chance(node.operands[1])):
            left, right = self.value(node.operands[0]), limit
        else:
            left, right, _ = self._operands(node, natively=True)
            # Python would turn `4 == x` round, and the ROM's equality is not quite symmetrical.
            if sign in ("==", "!=") and not all(each.range.whole for each in node.operands):
                left = convert(left, Kind.NUMBER)
        return binary(left, sign, right)


def convert(value: Code, kind: Kind) -> Code:
    if value.kind is kind or kind in (Kind.NUMERIC, Kind.TEXT):
        return value
    return call(kind.value, value, kind=kind)


def _tested_for_whole(node: Expression) -> Expression | None:
    """The `a/b` of `a/b=INT (a/b)`, if that is true exactly when b divides a."""
    for division, whole in (node.operands, node.operands[::-1]):
        if applies(division, op.DIVIDE) and applies(whole, op.FLOOR_DIVIDE):
            a, b = division.operands
            is_same = [key(a), key(b)] == [*map(key, whole.operands)] and not effects(division)
            # Below zero, the comparison can round away the last bits of the quotient.
            is_precise = a.range.exact and a.range.low > -(2**28) and b.range.exact
            if is_same and is_precise and b.range.low > 0:
                return division
    return None


def _comparison_in(node: Expression) -> Primitive | None:
    """The comparison of numbers that it is, or is like."""
    if not isinstance(node, Apply):
        return None
    return (
        node.primitive
        if node.primitive in op.PYTHON_SIGNS
        else op.TEXT_COMPARISONS.get(node.primitive)
    )


def _folded(node: Expression) -> Value | None:
    """The value of a constant, or of a comparison of such."""
    if isinstance(node, Constant):
        return node.value
    if not (isinstance(node, Apply) and _comparison_in(node) and node.primitive.fold):
        return None
    values = [_folded(each) for each in node.operands]
    return None if None in values or node.reports else int(node.primitive.fold(*values))


def _steering(node: Steering, negated: bool) -> Code:
    name = Code(node.name, is_bool=True)
    if not node.operator:
        return code.inverted(name) if negated else name
    operator = {"==": "!=", "<=": ">", "in": "not in"}[node.operator] if negated else node.operator
    return binary(name, operator, Code(str(node.value)))


def _alike(parts: Sequence[Expression], primitive: Primitive) -> list[Expression]:
    """The parts, with those that are an AND (or an OR) that can stop early taken apart too."""
    found: list[Expression] = []
    pending = list(reversed(parts))
    while pending:
        node = pending.pop()
        is_alike = applies(node, primitive) and len(found) + len(pending) < _DEEPEST // 2
        if is_alike and adds_nothing(node.operands[1], node.operands[0]):
            pending += reversed(node.operands)
        else:
            found.append(node)
    return found
