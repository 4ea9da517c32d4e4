"""Decides which expressions can be worked out in integers, with no five-byte numbers."""

from tapsmith.backends.z80.link.objects import Form
from tapsmith.backends.z80.low.nodes import Operand
from tapsmith.backends.z80.lower.divisors import biased
from tapsmith.backends.z80.lower.routines import N, result_registers
from tapsmith.backends.z80.storage.places import Scalar, Storage
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies
from tapsmith.ir.facts import known_as
from tapsmith.ir.linear import fits_word, is_modular
from tapsmith.ir.nodes import Apply, Constant, Element, Expression, Invoke, Load, Role, Variable
from tapsmith.ir.ranges import BYTE, SIGNED_BYTE, SIGNED_WORD, WORD, Range

DIVISIONS = (op.FLOOR_DIVIDE, op.REMAINDER)
TESTS = (*op.OPPOSITE, *op.TEXT_COMPARISONS, op.NOT)
_DIVISORS, _LONG_DIVISORS = Range(1, 65535), Range(65536, 2**23)
_ARITHMETIC = (op.ADD, op.SUBTRACT, op.MULTIPLY, op.NEGATE, op.WRAPPING_ADD, op.WRAPPING_MULTIPLY)


class Evaluated(Load):
    """A whole number that has been worked out already, as an expression."""

    __slots__ = ("operand",)

    def __init__(self, operand: Operand, known: Range) -> None:
        super().__init__(Variable("evaluated", role=Role.TEMPORARY))
        known_as(self, known)
        self.operand = operand


class Stored(Load):
    """A number in memory that no variable names, as an expression."""

    __slots__ = ("place",)

    def __init__(self, place: Scalar, known: Range) -> None:
        super().__init__(Variable("stored", role=Role.TEMPORARY))
        known_as(self, known)
        self.place = place


def fits_byte(known: Range) -> bool:
    return known.within(BYTE) or known.within(SIGNED_BYTE)


def size_for(known: Range) -> int:
    """The bytes that hold a whole number."""
    return 1 if fits_byte(known) else 2 if fits_word(known) else 4


def power_of_two(node: Expression) -> int | None:
    size = node.range
    if (
        isinstance(node, Constant)
        and size.within(Range(1, _LONG_DIVISORS.high))
        and int(size.low).bit_count() == 1
    ):
        return int(size.low).bit_length() - 1
    return None


def divides_words(node: Expression) -> bool:
    """Whether a division needs no more than sixteen bits of its operands."""
    top, bottom = node.operands
    if power_of_two(bottom) is not None:
        return top.range.exact if applies(node, op.REMAINDER) else fits_word(top.range)
    return any(top.range.within(kind) and bottom.range.within(kind) for kind in (WORD, SIGNED_WORD))


class Forms:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._longs: dict[Expression, bool] = {}

    def place(self, node: Load) -> Scalar:
        return node.place if isinstance(node, Stored) else self._storage.scalars[node.variable]

    def form(self, node: Load | Element) -> Form | None:
        if isinstance(node, Element):
            return self._storage.arrays[node.variable].form
        return self.place(node).form

    def is_general(self, node: Expression) -> bool:
        """Whether it is a variable or an element that is stored in five bytes."""
        if not isinstance(node, Load | Element) or isinstance(node, Evaluated):
            return False
        return self.form(node) is Form.GENERAL

    def is_simple(self, node: Expression) -> bool:
        """Whether it is a constant, or an integer variable that needs no check."""
        if isinstance(node, Load):
            return not node.reports and not self.is_general(node)
        return isinstance(node, Constant)

    def is_integer(self, node: Expression) -> bool:
        """Whether its own operation is done on words. It need not fit one, if it is a sum."""
        if isinstance(node, Constant):
            return node.range.exact
        if isinstance(node, Load | Element):
            return not self.is_general(node)
        if isinstance(node, Invoke):
            return fits_word(node.function.body.range)
        assert isinstance(node, Apply)
        primitive, operands = node.primitive, node.operands
        if primitive in _ARITHMETIC:
            return is_modular(node)
        if primitive in DIVISIONS:
            return fits_word(node.range) and (divides_words(node) or self.divides_long(node))
        if primitive is op.RANDOM_BELOW:
            return operands[0].range.within(WORD)
        if primitive in (op.ABS, op.SGN, op.AND, op.OR, op.INT):
            return fits_word(node.range) and fits_word(operands[0].range)
        return primitive in (op.DIVIDE_KEEPING, op.WHOLE_ROOT) or result_registers(primitive) != N

    def is_word(self, node: Expression) -> bool:
        return fits_word(node.range) and self.is_integer(node)

    def is_long(self, node: Expression) -> bool:
        """Whether all 32 bits of it can be worked out in integers."""
        if node not in self._longs:
            self._longs[node] = node.range.exact and self._is_long(node)
        return self._longs[node]

    def _is_long(self, node: Expression) -> bool:
        if fits_word(node.range) or isinstance(node, Constant | Load | Element):
            return self.is_integer(node)
        if applies(node, op.MULTIPLY):
            known = [each.range for each in node.operands]
            suits = any(x.within(WORD) for x in known) or all(x.within(SIGNED_WORD) for x in known)
            suits |= any(
                isinstance(x, Constant) and x.range.low % 65536 == 0 for x in node.operands
            )
            return suits and all(map(self.is_long, node.operands))
        if applies(node, op.ADD, op.SUBTRACT, op.NEGATE):
            return all(map(self.is_long, node.operands))
        if applies(node, op.AND, op.OR):
            return self.is_long(node.operands[0])
        return self.divides_long(node) or applies(node, op.DIVIDE_KEEPING)

    def divides_long(self, node: Expression) -> bool:
        if not applies(node, *DIVISIONS):
            return False
        top, bottom = node.operands
        suits = bottom.range.within(_DIVISORS) or bottom.range.within(_LONG_DIVISORS)
        if not (suits and not fits_word(top.range) and self.is_long(top)):
            return False
        if top.range.low < 0 and isinstance(bottom, Constant):
            return biased(top.range, int(bottom.value)).exact and top.range.low > -(2**30)
        return top.range.low >= 0
