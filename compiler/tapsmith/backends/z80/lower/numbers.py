"""Lowers arithmetic on general numbers. A routine has one in registers, and one in memory."""

from dataclasses import replace
from math import frexp

from tapsmith.backends.z80.asm.instructions import Condition, Symbol
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import Question
from tapsmith.backends.z80.low.nodes import Operand, Routine
from tapsmith.backends.z80.lower import functions, general
from tapsmith.backends.z80.lower.arguments import plain_call
from tapsmith.backends.z80.lower.choices import choose
from tapsmith.backends.z80.lower.factors import is_all_ones
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.routines import routine
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import commute, derive, is_square, key
from tapsmith.ir.nodes import Apply, Constant, Expression, Invoke, Load
from tapsmith.ir.primitives import Primitive
from tapsmith.ir.ranges import SIGNED_WORD

#: The routine for N op (BC), and the one for (BC) op N if there is one.
_OPERATORS = {
    op.ADD: ("num_add", "num_add"),
    op.SUBTRACT: ("num_subtract", "num_subtract_from"),
    op.MULTIPLY: ("num_multiply", "num_multiply"),
    op.DIVIDE: ("num_divide", "num_divide_into"),
    op.FLOOR_DIVIDE: ("num_floor_divide",),
    op.POWER: ("num_power",),
}
#: What holds after left-right, for the tests that the zero and carry flags decide.
AFTER_SUBTRACTION = {
    op.EQUAL: Condition.Z,
    op.NOT_EQUAL: Condition.NZ,
    op.LESS: Condition.C,
    op.AT_LEAST: Condition.NC,
}


def number(lower: Lowering, node: Expression) -> Operand:
    if lower.forms.is_word(node):
        word = lower.word(node)
        is_small = node.range.within(SIGNED_WORD)
        return (0, *word, None, None) if is_small else lower.call("num_from_word", word)
    if lower.forms.is_long(node) and not isinstance(node, Constant):
        return lower.call("num_from_long", lower.integer(node, 4))
    if isinstance(node, Apply):
        return _operation(lower, node)
    return functions.invoke(lower, node) if isinstance(node, Invoke) else general.load(lower, node)


def _operation(lower: Lowering, node: Apply) -> Operand:
    primitive, operands = node.primitive, node.operands
    if primitive in _OPERATORS:
        routines = list(map(routine, _OPERATORS[primitive]))
        return _shortcut(lower, node) or _binary(lower, routines, *operands)
    if primitive in (op.AND, op.OR):
        return choose(lower, node, 5, lower.number)
    if primitive is op.READ_NUMBER:
        return functions.read(lower, node)
    if primitive is op.PI:
        return general.load(lower, Constant(node.range.low))
    if primitive is op.VAL:
        return functions.call_with_parameters(lower, "val", node, lower.text(operands[0]))
    if primitive in (op.RANDOM_BELOW, op.REMAINDER):
        return _operation(lower, _spelt_out(lower, node))
    return plain_call(lower, node)


def _spelt_out(lower: Lowering, node: Apply) -> Apply:
    if node.primitive is op.RANDOM_BELOW:
        return derive(op.INT, derive(op.MULTIPLY, derive(op.RND), *node.operands))
    top, bottom = (
        each if isinstance(each, Constant | Load) and not each.reports else lower.evaluated(each)
        for each in node.operands
    )
    return derive(
        op.SUBTRACT, top, derive(op.MULTIPLY, bottom, derive(op.FLOOR_DIVIDE, top, bottom))
    )


def _shortcut(lower: Lowering, node: Apply) -> Operand | None:
    """A product of two integers, a square, a change of the exponent, or a tabled factor."""
    if node.primitive not in (op.MULTIPLY, op.DIVIDE):
        return None
    left, right = node.operands
    is_product = node.primitive is op.MULTIPLY
    if is_product and all(each.range.within(SIGNED_WORD) for each in node.operands):
        return lower.call("multiply_integers", lower.word(left), lower.word(right))
    if is_product and lower.out.hot and is_square(node):
        return lower.call("num_square", lower.number(left))
    for factor, other in ((right, left), (left, right))[: 1 + is_product]:
        mantissa, exponent = frexp(factor.range.low) if isinstance(factor, Constant) else (0, 0)
        is_fractional = not is_product or lower.scope.is_fractional(other)
        if mantissa == 0.5 and abs(exponent) < 64 and is_fractional:
            power = exponent - 1 if is_product else 1 - exponent
            return lower.call("num_scale", lower.number(other), low.constant(power, 1))
        if is_product and lower.out.hot and is_all_ones(factor):
            return lower.call("multiply_by_ones", lower.number(other), (exponent + 128,))
    for factor, other in ((right, left), (left, right)) if is_product and lower.out.hot else ():
        table = lower.scope.factor_tables.get(key(factor))
        if table is not None and (place := general.fixed_place(lower, factor)):
            name = f"multiply_by_table_{table}"
            return lower.call(name, lower.number(other), low.constant(place))
    return None


def _binary(
    lower: Lowering, routines: list[Routine], left: Expression, right: Expression
) -> Operand:
    """`routines` are as in _OPERATORS."""
    called, in_use = routines[0], lower.scratch_used
    can_reverse, is_fractional = len(routines) > 1, lower.scope.is_fractional
    if can_reverse and general.was_just_stored(lower, right) and general.fixed_place(lower, left):
        left, right, called = right, left, routines[1]  # it is still in the registers
    if place := general.fixed_place(lower, right, is_fractional(left)):
        value, address = lower.number(left), low.constant(place)
    elif can_reverse and (place := general.fixed_place(lower, left, is_fractional(right))):
        value, address, called = lower.number(right), low.constant(place), routines[1]
    elif commute(left, right) and lower.forms.is_general(right):
        address = general.pointer(lower, right)
        value = lower.number(left)
    elif commute(left, right) and not (can_reverse and right.operands):
        general.store(lower, place := lower.scratch(), right)
        value, address = lower.number(left), low.constant(place)
    elif can_reverse:
        address = low.constant(_parked(lower, left))
        value, called = lower.number(right), routines[1]
    else:
        first, address = _parked(lower, left), low.constant(_parked(lower, right))
        value = lower.call("num_load", low.constant(first))
    lower.scratch_used = in_use
    return lower.out.call(called, value, address)


def _parked(lower: Lowering, node: Expression) -> Symbol:
    """Puts a number in scratch memory, which is taken last so that a long sum needs little."""
    value = lower.number(node)
    general.put(lower, place := lower.scratch(), value)
    return place


def compare(lower: Lowering, test: Primitive, left: Expression, right: Expression) -> Question:
    """The ROM asks whether a-b is zero or positive, and for `<` whether b-a is positive."""
    if isinstance(right, Constant) and right.value == 0 and test in AFTER_SUBTRACTION:
        lower.call("num_test", lower.number(left))
        return Question(AFTER_SUBTRACTION[test])
    routines = [routine("num_compare"), routine("num_compare_reversed")]
    if test in (op.EQUAL, op.NOT_EQUAL):
        _binary(lower, routines, left, right)
        return Question(AFTER_SUBTRACTION[test])
    routines = [carrying_if_equal(each) for each in routines]
    _binary(lower, routines[::-1] if test in (op.LESS, op.AT_LEAST) else routines, left, right)
    return Question(Condition.NC if test in (op.LESS, op.GREATER) else Condition.C)


def carrying_if_equal(comparison: Routine) -> Routine:
    """Makes a comparison set the carry if its first operand is at most its second."""
    return replace(comparison, code=f"call {comparison.name} / jump nz,skip / scf / skip:")
