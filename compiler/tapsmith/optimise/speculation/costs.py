"""Judges whether an analysed copy is enough faster than the general code to be worth its bytes."""

from tapsmith.analysis.ranges.fractions import Fractions
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies
from tapsmith.ir.nodes import Apply, Element, Expression, Statement, walk
from tapsmith.optimise.speculation.copying import FastCopy
from tapsmith.optimise.speculation.fixed_point import SCALES
from tapsmith.optimise.speculation.widths import Width, width

#: Rough T-states: of a read or an operation in each form, of a product or a quotient as a multiple
#: of that, of a subscript's check, and of printing, drawing or working with a fraction.
_STEP = {Width.BYTE: 8, Width.WORD: 20, Width.LONG: 60, Width.GENERAL: 100}
_PRODUCT, _CHECK, _UNKNOWN_SIZE, _SLOW_STEP = 5, 25, 100, 800
_PRODUCTS = (op.MULTIPLY, op.DIVIDE, op.FLOOR_DIVIDE, op.REMAINDER, op.LEFT_OVER)
#: These take about as long as so many of those steps.
_SERIES = 20
_SLOWEST = (*op.SERIES, op.ARC, op.CIRCLE, op.CLS)
_QUICK_COMMANDS = (op.POKE, op.PLOT, *op.OPENINGS, *op.PACING)
_LEAST_SAVING, _LEAST_SHARE = 10_000, 0.02


def is_worth_having(copy: FastCopy, fractions: Fractions) -> bool:
    saving = total = 0.0
    for block in copy.blocks:
        for statement in block.statements:
            if original := copy.originals.get(statement):
                before, after = (_cost(each, fractions) for each in (original, statement))
                saving += block.weight * (before - after)
                total += block.weight * before
                value = next(reversed(statement.operands), None)
                if value and not value.range.within(copy.bounds.get(statement, value.range)):
                    saving -= block.weight * _STEP[width(value.range)]
    return saving > max(_LEAST_SAVING, _LEAST_SHARE * total)


def _cost(statement: Statement, fractions: Fractions) -> float:
    nodes = list(walk(*statement.operands))
    slow = [node for node in nodes if isinstance(node, Apply) and _is_slow(node, fractions)]
    steps = sum(_SERIES if node.primitive in _SLOWEST else 1 for node in slow)
    return sum(map(_own_cost, nodes)) + _SLOW_STEP * steps


def _own_cost(node: Expression) -> float:
    numbers = [each for each in (node, *node.operands) if each.type is op.Type.NUMBER]
    if node.range.constant and not node.operands:
        return 0
    if _is_shift(node):
        return _STEP[width(node.operands[0].range)]
    cost = max((_STEP[width(each.range)] for each in numbers), default=0)
    if isinstance(node, Element):
        sizes = [each.constant or each.high < 256 for each in node.shape or ()][1:]
        unknown = sizes.count(False) if node.shape else len(node.operands)
        return cost + _CHECK * len(node.operands) * bool(node.reports) + _UNKNOWN_SIZE * unknown
    return cost * _PRODUCT if isinstance(node, Apply) and node.primitive in _PRODUCTS else cost


def _is_slow(node: Apply, fractions: Fractions) -> bool:
    if node.type is None:
        return node.primitive not in _QUICK_COMMANDS
    if node.type is op.Type.TEXT or _is_shift(node):
        return False
    return fractions.is_likely(node)


def _is_shift(node: Expression) -> bool:
    """Whether it halves a whole number, or the like. Mostly that only gets rounded."""
    if not applies(node, op.DIVIDE):
        return False
    top, bottom = (each.range for each in node.operands)
    return top.exact and bottom.constant and bottom.low in SCALES
