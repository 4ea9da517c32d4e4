"""Whether Python's order of evaluation could be told from the ROM's.

What is proved about an expression may rest on a check that the ROM makes before it: in
`LET a(n)=1/n` the division is safe only because the subscript was. Python would divide first.
"""

from collections.abc import Sequence

from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import (
    applies,
    commute,
    effects,
    is_removable,
    key,
    reports,
    variables,
    walk_calls,
)
from tapsmith.ir.nodes import Apply, Constant, Element, Expression, Invoke, walk
from tapsmith.ir.primitives import Type
from tapsmith.ir.ranges import Range, rounded
from zxruntime.machine import sysvars as sv

_SET_BY_OPENING = (sv.FLAGS, sv.TV_FLAG, sv.CURCHL, sv.FLAGS2, sv.ATTR_T, sv.MASK_T, sv.P_FLAG)
_RANDOM = (op.RND, op.RANDOM_BELOW)
_DIVISIONS = (op.DIVIDE, op.FLOOR_DIVIDE, op.REMAINDER)
#: Operations that give a value for any operands, so that they rest on no earlier check.
_TOTAL = (
    *(op.ADD, op.SUBTRACT, op.MULTIPLY, op.NEGATE, op.ABS, op.SGN, op.INT, op.LEFT_OVER),
    *(op.AND, op.OR, op.NOT, op.JOIN, op.TEXT_AND, op.LEN, op.STR, op.SIN, op.COS),
    *op.OPPOSITE,
    *op.TEXT_COMPARISONS,
    *_RANDOM,
)


def can_report(*nodes: Expression) -> bool:
    return bool(reports(*nodes))


def shows_effects(*nodes: Expression) -> bool:
    """Whether they act on the machine or look at it, other than to draw a random number."""
    return any(
        isinstance(node, Apply) and node.primitive.effects and node.primitive not in _RANDOM
        for node in walk_calls(*nodes)
    )


def sees_opening(*nodes: Expression) -> bool:
    """Whether they may notice the channel and colours that their statement starts by choosing."""
    return any(
        any(map(rounded(node.operands[0].range).includes, _SET_BY_OPENING))
        if applies(node, op.PEEK)
        else applies(node, op.USR)
        for node in walk_calls(*nodes)
    )


def _is_total(node: Expression) -> bool:
    """Whether its operation would work even for operands outside their proved ranges."""
    if applies(node, *_DIVISIONS):
        return isinstance(node.operands[1], Constant)
    return not isinstance(node, Apply | Element | Invoke) or applies(node, *_TOTAL)


def resting_on(checked: Sequence[Expression], *later: Expression) -> list[Expression]:
    """The nodes of `later` that may be safe only because the `checked` values passed."""
    refined = variables(*checked)
    nodes = (node for node in walk(*later) if not _is_total(node)) if refined else ()
    return [node for node in nodes if not refined.isdisjoint(variables(*node.operands))]


def may_swap(value: Expression, test: Expression) -> bool:
    """Whether `value AND test` can be Python's conditional, which takes the test first."""
    return is_removable(value) and commute(value, test)


def may_go_first(value: Expression, target: Expression) -> bool:
    """Whether a LET's value can be evaluated before its target's subscripts, as Python does."""
    if not reports(target):
        return commute(target, value)
    if (effects(target) and effects(value)) or shows_effects(value):
        return False
    alike = [node for node in walk(value) if _fails_alike(node, target)]
    codes = {code for node in walk(value) if node not in alike for code in node.reports}
    if any(node not in alike for node in resting_on(target.operands, value)):
        return False
    return not codes or (len(codes | reports(target)) == 1 and not effects(target))


def _fails_alike(node: Expression, target: Expression) -> bool:
    """Whether they are elements with the same subscript, and so fail with the same report."""
    if not (isinstance(node, Element) and isinstance(target, Element)):
        return False
    is_same = len(node.operands) == 1 and [*map(key, node.operands)] == [*map(key, target.operands)]
    return is_same and "2" not in node.reports + target.reports


def adds_nothing(later: Expression, earlier: Expression) -> bool:
    """Whether `later` can be skipped unnoticed, once `earlier` has been evaluated in full."""
    if is_removable(later):
        return True
    if effects(later, earlier):
        return False
    passed = {key(node) for node in walk(earlier) if node.reports}
    return all(key(node) in passed for node in walk(later) if node.reports)


def must_check_first(node: Element, axis: int) -> bool:
    """Whether a subscript must be checked before the next is evaluated, as it is by the ROM."""
    subscript, later = node.operands[axis], node.operands[axis + 1 :]
    if not later:  # a slice follows, which is report C unless this subscript chooses a row
        return bool(node.reports) and may_be_last(node, axis)
    low, high, _ = subscript.range
    size = node.shape[axis].low if node.shape and axis < len(node.shape) else 0
    if not node.reports or (1 <= low <= high <= size and not may_be_last(node, axis)):
        return False
    if shows_effects(*later) or resting_on([subscript], *later):
        return True
    codes = reports(*later)
    is_alike = codes == {"3"} and low >= 0 and high <= 65535
    return bool(codes) and not (
        is_alike and (node.type is Type.NUMBER or not may_be_last(node, axis))
    )


def could_fail_second(first: Expression, passes: Range, later: Sequence[Expression]) -> bool:
    """Whether it could show if `first` were checked only after the later ones are evaluated."""
    if rounded(first.range).within(passes):
        return False
    return bool(reports(*later) or resting_on([first], *later)) or shows_effects(*later)


def may_be_last(node: Element, axis: int) -> bool:
    """Whether the array may have no dimension after this one."""
    return not node.shape or axis + 1 >= len(node.shape)


def is_plain(node: Expression) -> bool:
    """Whether it is safe wherever it is evaluated."""
    return is_removable(node) and all(map(_is_total, walk(node)))
