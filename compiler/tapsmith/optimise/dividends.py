"""Makes one statement of `LET z=z*171: LET z=z-30269*INT (z/30269)`.

The remainder of a product can be had without the whole product, which may need a wider form.
"""

from itertools import pairwise

from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import applies, effects, is_removable
from tapsmith.ir.facts import pinned
from tapsmith.ir.linear import is_modular
from tapsmith.ir.nodes import Assign, Constant, Load, Program, Property, Statement


@contract(needs=Property.RANGES | Property.WEIGHTS)
def merge_dividends(program: Program) -> None:
    hot = [block for block in program.blocks if block.weight >= HOT]
    pairs = {block: [x for x in pairwise(block.body) if _feeds(*x)] for block in hot}
    if not any(pairs.values()):
        return
    liveness = Liveness(program)
    for block in filter(pairs.__getitem__, hot):
        live_after = {statement: after for statement, _, after in liveness.backwards(block)}
        for first, second in pairs[block]:
            needed = live_after[second] & ~liveness.usage.replaces(second)
            if not needed & liveness.usage.writes(first):
                second.operands[0].operands[0] = pinned(first.operands[0], second.origin)
                block.body.remove(first)


def _feeds(first: Statement, second: Statement) -> bool:
    """Whether one statement works out a whole number, and the next only takes its remainder."""
    if not (isinstance(first, Assign) and isinstance(second, Assign)):
        return False
    (value,), (remainder,) = first.operands, second.operands
    if not (applies(remainder, op.REMAINDER) and is_modular(value)):
        return False
    dividend, divisor = remainder.operands
    is_read = isinstance(dividend, Load) and dividend.variable is first.variable
    is_pure = is_removable(value) and not effects(value)
    return is_read and is_pure and isinstance(divisor, Constant)
