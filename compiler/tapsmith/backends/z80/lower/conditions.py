"""Lowers comparisons and logic to tests and branches."""

from copy import copy
from math import inf

from tapsmith.backends.z80.asm.instructions import Condition
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import Question, below, equal, is_zero
from tapsmith.backends.z80.low.nodes import Block, Order
from tapsmith.backends.z80.lower import general, numbers, pixels, sums, text_comparisons
from tapsmith.backends.z80.lower.forms import Evaluated
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.expressions import (
    applies,
    commute,
    derive,
    effects,
    is_removable,
    key,
    spell_out_fits,
)
from tapsmith.ir.facts import known_as
from tapsmith.ir.linear import fits_word
from tapsmith.ir.nodes import Apply, Constant, Element, Expression, Load, walk
from tapsmith.ir.primitives import Primitive
from tapsmith.ir.ranges import BOOLEAN, SIGNED_WORD

_EQUALITIES = (op.EQUAL, op.NOT_EQUAL)
_MOST_CHECKS_TWICE = 3
_ALWAYS = is_zero((0,))


def branch(lower: Lowering, node: Expression, yes: Block, no: Block) -> None:
    out = lower.out
    if applies(node, op.NOT):
        branch(lower, node.operands[0], no, yes)
        return
    if applies(node, op.FITS):
        _branch_on_fit(lower, node, yes, no)
        return
    if applies(node, op.AND, op.OR) and not _bounded(lower, node):
        first, second = _regrouped(lower, node)
        if not is_removable(second) and is_removable(first) and commute(first, second):
            first, second = second, first
        if is_removable(second) or (out.hot and _only_checks_subscripts(second)):
            middle, decided = out.new_block(), no if applies(node, op.AND) else yes
            skipped = decided if is_removable(second) else out.new_block()
            branch(
                lower, first, *((middle, skipped) if applies(node, op.AND) else (skipped, middle))
            )
            if skipped is not decided:  # BASIC works out both sides, so the second can still fail
                out.start(skipped)
                lower.discard(second)
                out.jump(decided)
            out.start(middle)
            branch(lower, _given(second, first, node), yes, no)
            return
    if isinstance(node, Apply) and text_comparisons.is_in_line(lower, node):
        text_comparisons.branch(lower, node, yes, no)
        return
    out.branch(question(lower, node), yes, no)


def _only_checks_subscripts(node: Expression) -> bool:
    """Whether its checks are so few and so short that they can be written out twice."""
    checked = [each for each in walk(node) if each.reports]
    are_short = all(
        isinstance(each, Element | Load) or applies(each, op.CHARACTER) for each in checked
    )
    return are_short and len(checked) <= _MOST_CHECKS_TWICE and not effects(node)


def _branch_on_fit(lower: Lowering, node: Expression, yes: Block, no: Block) -> None:
    out, (value, *ends) = lower.out, node.operands
    if not lower.forms.is_general(value):
        branch(lower, spell_out_fits(node), yes, no)
        return
    first, last = (int(each.range.low) for each in ends)
    other = no if max(-first, last) <= SIGNED_WORD.high else out.rare_block()
    small = Evaluated(lower.call("small_whole", general.pointer(lower, value)), SIGNED_WORD)
    out.branch(Question(Condition.Z), onward := out.new_block(), other)
    out.start(onward)
    is_possible = SIGNED_WORD.clip(first, last)
    out.branch(
        (sums.is_outside(lower, small, first, last) or ~_ALWAYS) if is_possible else _ALWAYS,
        no,
        yes,
    )
    if other is not no:
        out.start(other)
        branch(lower, spell_out_fits(node), yes, no)


def question(lower: Lowering, node: Expression) -> Question:
    if seen := pixels.screen_question(lower, node):
        return seen
    if isinstance(node, Apply):
        primitive, operands = node.primitive, node.operands
        if primitive is op.NOT:
            return ~question(lower, operands[0])
        if primitive in op.OPPOSITE:
            return _compare(lower, primitive, *operands)
        if primitive in op.TEXT_COMPARISONS:
            return text_comparisons.question(lower, node)
        if bounds := _bounded(lower, node):
            is_outside = sums.is_outside(lower, *bounds) or ~_ALWAYS
            return ~is_outside if primitive is op.AND else is_outside
        if primitive in (op.AND, op.OR):
            return ~is_zero(logic(lower, node))
    return _compare(lower, op.NOT_EQUAL, node, Constant(0))


def logic(lower: Lowering, node: Apply) -> low.Operand:
    """AND or OR as 1 or 0, with both sides evaluated."""
    sides = (x if x.range.within(BOOLEAN) else derive(op.NOT_EQUAL, x, 0) for x in node.operands)
    opcode = low.Opcode.AND if node.primitive is op.AND else low.Opcode.OR
    return lower.out.compute(opcode, *map(lower.byte, sides))


def _given(second: Expression, first: Expression, logic: Expression) -> Expression:
    """The second side of `x>0 AND x<n`, with the range that the first leaves to x."""
    assert isinstance(logic, Apply)
    while applies(first, logic.primitive):
        first = first.operands[1]
    if not (
        isinstance(second, Apply)
        and second.primitive in op.OPPOSITE
        and (bounds := _bounds(first, logic))
    ):
        return second
    number, other = second.operands
    if not (isinstance(number, Load) and key(number) == key(first.operands[0])):
        return second
    known = number.range.clip(*bounds) if number.range.whole else None
    return derive(second.primitive, known_as(copy(number), known), other) if known else second


def _bounds(side: Expression, logic: Expression) -> tuple[float, float] | None:
    """What a side says of a whole number, by being true in an AND or false in an OR."""
    if not (isinstance(side, Apply) and side.primitive in op.OPPOSITE and is_removable(side)):
        return None
    test = side.primitive if applies(logic, op.AND) else op.OPPOSITE[side.primitive]
    bound = side.operands[1]
    if test in _EQUALITIES or not (isinstance(bound, Constant) and bound.range.exact):
        return None
    if test in (op.AT_LEAST, op.GREATER):
        return bound.range.low + (test is op.GREATER), inf
    return -inf, bound.range.low - (test is op.LESS)


def _regrouped(lower: Lowering, node: Expression) -> list[Expression]:
    """The sides of an AND or an OR. In `a AND x>0 AND x<9`, the last two are put together."""
    first, second = node.operands
    assert isinstance(node, Apply)
    if applies(first, node.primitive):
        pair = derive(node.primitive, first.operands[1], second)
        if _bounded(lower, pair):
            return [first.operands[0], pair]
    return node.operands


def _bounded(lower: Lowering, node: Expression) -> tuple[Expression, int, int] | None:
    """The number and the bounds, if an AND asks whether it is between two or an OR outside."""
    if not applies(node, op.AND, op.OR):
        return None
    one, another = (_bounds(side, node) for side in node.operands)
    if not (one and another):
        return None
    first, last = max(one[0], another[0]), min(one[1], another[1])
    number, other = (side.operands[0] for side in node.operands)
    is_whole = fits_word(number.range) or lower.forms.is_long(number)
    if is_whole and last - first < inf and key(number) == key(other) and not effects(number):
        return (number, int(first), int(last)) if number.range.clip(first, last) else None
    return None


def _compare(lower: Lowering, test: Primitive, left: Expression, right: Expression) -> Question:
    if isinstance(right, Constant) and fits_word(left.range) and not right.range.whole:
        test, right = _against_whole(test, right)
    known = test.rule(left.range, right.range)
    if known.constant and not test.risks(left.range, right.range):
        lower.discard(left)
        lower.discard(right)
        return _ALWAYS if known.low else ~_ALWAYS
    difference = ranges.subtract(left.range, right.range)
    if not (
        difference.exact
        and all(fits_word(x.range) or lower.forms.is_long(x) for x in (left, right))
    ):
        return numbers.compare(lower, test, left, right)
    if isinstance(left, Constant):
        test, left, right = op.MIRRORED[test], right, left
    if isinstance(right, Constant):
        return _with_constant(lower, test, left, int(right.value))
    size, order = _width(test, left.range.join(right.range), difference)
    first, second = lower.integer(left, size), lower.integer(right, size)
    if test in _EQUALITIES:
        holds = equal(first, second)
    elif test in (op.LESS, op.AT_LEAST):
        holds = below(first, second, order)
    else:
        holds = below(second, first, order)
    return holds if test in (op.EQUAL, op.LESS, op.GREATER) else ~holds


def _width(test: Primitive, both: ranges.Range, difference: ranges.Range) -> tuple[int, Order]:
    """The fewest bytes that decide a comparison, and how to read them."""
    for size in (1, 2):
        modulus = 256**size
        if (
            both.low >= 0
            and both.high < modulus
            or (test in _EQUALITIES and difference.magnitude < modulus)
        ):
            return size, Order.UNSIGNED
        if difference.magnitude < modulus // 2:
            return size, Order.CLOSE
        if -modulus // 2 <= both.low and both.high < modulus // 2:
            return size, Order.SIGNED
    return 4, Order.CLOSE


def _with_constant(lower: Lowering, test: Primitive, node: Expression, constant: int) -> Question:
    if test in _EQUALITIES:
        holds = sums.is_equal(lower, node, constant)
    else:
        holds = sums.is_below(lower, node, constant + (test in (op.GREATER, op.AT_MOST)))
    return holds if test in (op.EQUAL, op.LESS, op.AT_MOST) else ~holds


def _against_whole(test: Primitive, right: Constant) -> tuple[Primitive, Constant]:
    """`n<2.5` is `n<3`, unless the constant is so nearly whole that the ROM's rounding decides."""
    value = right.range.low
    if test in _EQUALITIES or abs(value - round(value)) < 2**-10:
        return test, right
    is_above = test in (op.GREATER, op.AT_LEAST)
    return op.GREATER if is_above else op.AT_MOST, Constant(int(value // 1))
