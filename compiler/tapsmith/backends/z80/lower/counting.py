"""Recognises a loop's step and test, and the elements that its counter walks through."""

from typing import NamedTuple

from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, is_removable, variables
from tapsmith.ir.linear import Linear, linear
from tapsmith.ir.ranges import Range


class Counting(NamedTuple):
    """A counter that goes up or down by one, for as long as it is not past a steady limit."""

    counter: ir.Load  # as it is before the step
    step: int
    limit: ir.Expression


def counting(lower: Lowering, statements: list[ir.Statement], within: Range) -> Counting | None:
    """Takes the last two statements of a loop. The counter and the limit must be `within`."""
    match statements:
        case [
            ir.Assign(variable=stepped, operands=[following]),
            ir.Branch(operands=[ir.Apply(operands=[ir.Load(variable=tested), limit]) as test]),
        ] if stepped is tested and following.range.exact and is_removable(following, test):
            pass
        case _:
            return None
    match linear(following):
        case Linear([(ir.Load() as counter, 1)], 1 | -1 as step) if counter.variable is stepped:
            pass
        case _:
            return None
    if applies(test, op.NOT_EQUAL) and isinstance(limit, ir.Constant):
        limit = ir.Constant(int(limit.range.low) - step)
        if (counter.range.high if step > 0 else counter.range.low) != limit.value:
            return None
    elif not applies(test, op.AT_MOST if step > 0 else op.AT_LEAST):
        return None
    is_whole = all(each.range.within(within) for each in (counter, limit))
    is_steady = lower.forms.is_simple(limit) and stepped not in variables(limit)
    return Counting(counter, step, limit) if is_whole and is_steady else None


def walks(lower: Lowering, node: ir.Element, counter: ir.Variable) -> bool:
    """Whether an element is the next in memory, each time that the counter goes up by one."""
    array = lower.storage.arrays[node.variable]
    moving = [at for at, each in enumerate(node.operands) if counter in variables(each)]
    if len(array.shape or node.shape or ()) != len(node.operands) or len(moving) != 1:
        return False
    if not keeps_step(node.operands[moving[0]], counter):
        return False
    if array.shape:
        return array.strides[moving[0]] == array.item_size
    return moving[0] == len(node.operands) - 1


def keeps_step(node: ir.Expression, counter: ir.Variable) -> bool:
    """Whether a number is the counter, with perhaps something added that does not depend on it."""
    if not node.range.exact:
        return False
    terms = [each for each in linear(node).terms if counter in variables(each[0])]
    return len(terms) == 1 and isinstance(terms[0][0], ir.Load) and terms[0][1] == 1
