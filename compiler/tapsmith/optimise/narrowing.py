"""Does with whole numbers what the listing does with fractions or strings, where that is equal."""

from bisect import bisect_left
from collections.abc import Hashable

from tapsmith.analysis.ranges.remainders import multiplies_quotient, with_remainder
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import (
    applies,
    commute,
    derive,
    effects,
    is_removable,
    key,
    reports,
    rewrite_program,
    variables,
)
from tapsmith.ir.facts import known_as, standing_for
from tapsmith.ir.linear import fits_word, linear
from tapsmith.ir.nodes import Apply, Constant, Element, Expression, Program, Property
from tapsmith.ir.ranges import Range
from tapsmith.optimise.idioms import random_factor
from zxruntime.basic.numbers.arithmetic import divide, from_literal

_CODES = {op.INKEY: op.INKEY_CODE, op.SCREEN: op.SCREEN_CODE}  # neither ever gives CHR$ 0
SAFE = Range(-(2**20), 2**20)  # far enough inside the mantissa for a half to be added exactly
#: A quotient of these that is not whole is at least four last places from any whole number.
_DIVIDENDS = Range(-(2**29), 2**29)
_SEEDS = 65536
#: The numeral .5 is a last place short, but a sum with it rounds as one with a true half does.
_HALVES = (0.5, from_literal(".5"))
#: A fraction is then too far from the next whole number, or half, for rounding to carry it there.
_DENOMINATORS = Range(1, 1024)
_EXACT_DENOMINATORS = (2, 4, 8, 16)
_RANDOM_LIMIT = 2**14 - 1  # RND has sixteen bits, so it is scaled and shifted this far exactly
_RANDOM_LIMITS, _RANDOM_OFFSETS = Range(0, _RANDOM_LIMIT), Range(-_RANDOM_LIMIT, _RANDOM_LIMIT)
_FACTORS = Range(0, 32767)


@contract(needs=Property.RANGES)
def narrow_operations(program: Program) -> None:
    rewrite_program(program, _narrowed)
    for statement in program.statements():  # the subscripts of a Store's target are rounded too
        for root in statement.operands[:1]:
            if isinstance(root, Element):
                _narrowed(root)


def _narrowed(node: Expression) -> Expression:
    """The node, or a cheaper one with the same value and reports. Its operands have been done."""
    if isinstance(node, Element):
        node.operands = list(map(_rounded, node.operands))
    if not isinstance(node, Apply):
        return node
    for index, (parameter, operand) in enumerate(
        zip(node.primitive.takes, node.operands, strict=False)
    ):
        if parameter.accepts:
            node.operands[index] = _rounded(operand)
    primitive = node.primitive
    if primitive is op.CODE:
        return _code(node.operands[0]) or node
    if primitive is op.INT:
        return _floor(node.operands[0]) or node
    if primitive is op.FLOOR_DIVIDE:
        quotient = Apply(op.DIVIDE, *node.operands)
        return _floor_of_quotient(quotient) or _floor_of_random(quotient) or node
    if primitive is op.DIVIDE and node.range.whole:
        node.primitive = op.FLOOR_DIVIDE
    if primitive is op.MULTIPLY:
        return _gated(node) or node
    if primitive in (op.ADD, op.SUBTRACT) and multiplies_quotient(node, {}) and is_removable(node):
        regrouped = with_remainder(node, {})
        return standing_for(regrouped, node) if regrouped else node
    if primitive is op.SLICE:
        _measure_slice(node)
    elif primitive in op.TEXT_COMPARISONS:
        return _text_comparison(op.TEXT_COMPARISONS[primitive], *node.operands) or node
    elif primitive in op.OPPOSITE:
        return _chance(node) or _divisibility(node) or _against_fraction(node) or node
    return node


def _fraction(node: Expression) -> tuple[Expression, Expression] | None:
    """The node as a whole numerator and a positive denominator, if it rounds as they would."""
    if applies(node, op.DIVIDE):
        top, bottom = node.operands
        if top.range.within(SAFE) and bottom.range.within(_DENOMINATORS):
            return top, bottom
    if applies(node, op.ADD, op.SUBTRACT):
        assert isinstance(node, Apply)
        left, right = node.operands
        for whole, other in ((left, right), (right, left)):
            part = _fraction(other) if whole.range.within(ranges.SIGNED_WORD) else None
            if part and isinstance(part[1], Constant) and part[1].value in _EXACT_DENOMINATORS:
                scaled = derive(op.MULTIPLY, whole, int(part[1].value))
                tops = (scaled, part[0]) if whole is left else (part[0], scaled)
                return derive(node.primitive, *tops), part[1]
    return None


def _floor(node: Expression) -> Expression | None:
    """INT of the node, in whole numbers. `INT (x+.5)` is x rounded."""
    for value, half in _both_ways(node, op.ADD):
        is_half = isinstance(half, Constant) and half.value in _HALVES
        if is_half and (nearest := _rounded(value)) is not value:
            return nearest
    return whole_part(node) or _floor_of_quotient(node) or _floor_of_random(node)


def _floor_of_quotient(node: Expression) -> Expression | None:
    """`INT (a/b/c)` is `INT (a/(b*c))`. A quotient that is whole was whole after the first step."""
    if not (applies(node, op.DIVIDE) and applies(first := node.operands[0], op.DIVIDE)):
        return None
    (top, inner), outer = first.operands, node.operands[1]
    bottom = derive(op.MULTIPLY, inner, outer)
    are_whole = top.range.within(SAFE) and all(x.range.within(_FACTORS) for x in (inner, outer))
    return derive(op.FLOOR_DIVIDE, top, bottom) if are_whole and is_removable(outer) else None


def _floor_of_random(node: Expression) -> Expression | None:
    """INT of RND times a whole number, perhaps over another, and perhaps with a third added."""
    if (limit := random_factor(node)) and limit.range.within(_RANDOM_LIMITS):
        return derive(op.RANDOM_BELOW, limit)
    if applies(node, op.DIVIDE) and node.operands[1].range.within(_DENOMINATORS):
        top = _floor_of_random(node.operands[0]) if random_factor(node.operands[0]) else None
        return top and derive(op.FLOOR_DIVIDE, top, node.operands[1])
    for index, (product, offset) in enumerate(_both_ways(node, op.ADD)):
        is_exact = random_factor(product) and offset.range.within(_RANDOM_OFFSETS)
        if is_exact and (whole := _floor_of_random(product)):
            return derive(op.ADD, *((offset, whole) if index else (whole, offset)))
    return None


def _both_ways(node: Expression, primitive: op.Primitive) -> list[list[Expression]]:
    return [node.operands, node.operands[::-1]] if applies(node, primitive) else []


def whole_part(node: Expression) -> Expression | None:
    """INT of the node, where that is also the highest whole number that compares as at most it."""
    if applies(node, op.SQR) and node.operands[0].range.within(ranges.WORD):
        return derive(op.WHOLE_ROOT, *node.operands)
    fraction = _fraction(node)
    return derive(op.FLOOR_DIVIDE, *fraction) if fraction else None


def _against_fraction(node: Apply) -> Expression | None:
    """`d>SQR n` is `d>INT SQR n`, for a whole d."""
    for side, tests in enumerate(((op.AT_LEAST, op.LESS), (op.AT_MOST, op.GREATER))):
        is_whole = node.operands[1 - side].range.within(SAFE)
        if node.primitive in tests and is_whole and (part := whole_part(node.operands[side])):
            node.operands[side] = part
            return derive(node.primitive, *node.operands)
    return None


def _rounded(node: Expression) -> Expression:
    """The nearest whole number to the node, if that needs no fractions. Otherwise the node."""
    if (fraction := _fraction(node)) and isinstance(fraction[1], Constant):
        top, bottom = fraction[0], int(fraction[1].value)
        return derive(op.FLOOR_DIVIDE, derive(op.ADD, top, bottom // 2), bottom)
    limit = random_factor(node)
    if limit and limit.range.within(Range(1, _RANDOM_LIMIT)):
        halves = derive(op.RANDOM_BELOW, derive(op.MULTIPLY, limit, 2))
        return derive(op.FLOOR_DIVIDE, derive(op.ADD, halves, 1), 2)
    if applies(node, op.ADD):
        for index, (product, offset) in enumerate((node.operands, node.operands[::-1])):
            if random_factor(product) and offset.range.within(_RANDOM_OFFSETS):
                nearest = _rounded(product)
                if nearest is not product:
                    return derive(op.ADD, *((offset, nearest) if index else (nearest, offset)))
    return node


def _chance(node: Apply) -> Expression | None:
    """Turns `RND<.3` and its like into a test of the seed."""
    test, operands = node.primitive, node.operands
    if test in (op.EQUAL, op.NOT_EQUAL):
        return None
    for way in (1, -1):
        random, bound = operands[::way]
        if applies(random, op.RND) and isinstance(bound, Constant):
            return turning_test(test, derive(op.NEXT_SEED), _SEEDS, bound.value, way)
    return None


def turning_test(
    test: op.Primitive, count: Expression, scale: int, bound: object, way: int
) -> Expression:
    """Compares `count/scale` with a constant, by the count at which the answer changes.

    The scale is a power of two. `way` is -1 if the constant is on the left.
    """

    def holds(each: int) -> bool:
        assert test.fold
        return bool(test.fold(*(divide(each, scale), bound)[::way]))

    counts = range(int(count.range.low), int(count.range.high) + 1)
    at_first = holds(counts[0])
    turn = counts[0] + bisect_left(counts, True, key=lambda each: holds(each) != at_first)
    return derive(op.LESS if at_first else op.AT_LEAST, count, turn)


def remainder_tested(test: op.Primitive, left: Expression, right: Expression) -> Apply | None:
    """The remainder that `a/b=INT (a/b)` or `a=b*INT (a/b)` compares with 0, if it is either."""
    if test not in (op.EQUAL, op.NOT_EQUAL) or effects(left, right):
        return None
    for one, other in ((left, right), (right, left)):
        readings = [(one.operands, other)] if applies(one, op.DIVIDE) else []
        if applies(other, op.MULTIPLY):
            readings += [([one, b], q) for b, q in (other.operands, other.operands[::-1])]
        for parts, floored in readings:
            if applies(floored, op.FLOOR_DIVIDE) and _keys(floored.operands) == _keys(parts):
                return _first_evaluated(left, parts, floored)
    return None


def _keys(nodes: list[Expression]) -> list[Hashable]:
    return list(map(key, nodes))


def _first_evaluated(
    left: Expression, parts: list[Expression], quotient: Expression
) -> Apply | None:
    """The remainder, if it can keep every check. Only the first mention of `a(i)` checks `i`."""
    if applies(left, op.DIVIDE, op.FLOOR_DIVIDE) and _keys(left.operands) == _keys(parts):
        return derive(op.REMAINDER, *left.operands)
    has_checks = reports(left, *parts, *quotient.operands)
    return None if has_checks else derive(op.REMAINDER, *quotient.operands)


def _divisibility(node: Apply) -> Expression | None:
    """Turns a test of whether one whole number divides another into one of the remainder."""
    remainder = remainder_tested(node.primitive, *node.operands)
    if remainder and all(part.range.within(_DIVIDENDS) for part in remainder.operands):
        return derive(node.primitive, remainder, 0)
    return None


def _gated(node: Apply) -> Expression | None:
    """`(x>9)*n` is `n AND x>9`."""
    for condition, value in (node.operands, node.operands[::-1]):
        if condition.range != ranges.BOOLEAN or isinstance(value, Constant):
            continue
        # AND takes the value first, which must not rest on a check that the condition made.
        checks_first = condition is node.operands[0] and reports(condition)
        may_rely = checks_first and variables(condition) & variables(value)
        if commute(condition, value) and not may_rely:
            return derive(op.AND, value, condition)
    return None


def _measure_slice(node: Apply) -> None:
    """`a$(i TO i+2)` has three characters, if it has any."""
    first, last = node.operands[1:]
    if fits_word(first.range) and fits_word(last.range) and not effects(first, last):
        width = linear(derive(op.SUBTRACT, last, first))
        if width.constant >= 0 and not any(factor for _, factor in width.terms):
            known_as(node, ranges.exactly(width.constant + 1), node.reports)


def _code(text: Expression) -> Expression | None:
    """CODE of a string, if it can be had without making the string."""
    if isinstance(text, Apply) and text.primitive in _CODES:
        return derive(_CODES[text.primitive], *text.operands)
    if applies(text, op.CHR) and text.operands[0].range.within(ranges.BYTE):
        return text.operands[0]
    if isinstance(text, Constant):
        return Constant(ord(str(text.value)[:1] or "\0"))
    return None


def _text_comparison(test: op.Primitive, left: Expression, right: Expression) -> Expression | None:
    """Compares single characters by their codes, and anything with "" by its length."""

    def is_code(text: Expression) -> bool:
        short = isinstance(text, Constant) and text.range.high <= 1 and text.value != "\0"
        return short or applies(text, *_CODES)

    if left.range == right.range == ranges.TRUE or (is_code(left) and is_code(right)):
        return derive(test, *(_code(each) or derive(op.CODE, each) for each in (left, right)))
    if any(each.range == ranges.FALSE and is_removable(each) for each in (left, right)):
        lengths = (
            derive(op.LEN, each) if each.range.high or not is_removable(each) else 0
            for each in (left, right)
        )
        return derive(test, *lengths)
    return None
