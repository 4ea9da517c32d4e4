"""Looks for BREAK on behalf of the joined PRINT statements, which do not do so themselves."""

from collections import defaultdict

from tapsmith.analysis.flow.calls import Flow
from tapsmith.analysis.flow.graph import components
from tapsmith.analysis.flow.loops import Loop, Loops
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import applies, derive, variables
from tapsmith.ir.nodes import Assign, Block, Branch, Do, Program, Property, walk
from tapsmith.optimise.printing import JOINED_OPENINGS

_SEE_BREAK = (
    *(op.OPEN_PRINT, op.OPEN_PRINT_AT, op.OPEN_PRINT_TEXT, op.CHECK_BREAK),
    *(op.INKEY, op.INKEY_CODE, op.IN, op.PAUSE, op.BEEP, op.BEEP_FROM_TABLE),
)
_MOST_TRIPS = 32  # of a loop that goes without: a row of the screen


@contract(needs=Property.RANGES | Property.WEIGHTS)
def check_for_break(program: Program) -> None:
    """Once a block is enough, or once a turn of its loop, or once before a short FOR loop."""
    blocks = [block for block in program.blocks if _does(block, *JOINED_OPENINGS)]
    blocks = [*filter(_in_blind_cycles(program).__contains__, blocks)] if blocks else []
    innermost = Loops(program).innermost if blocks else {}
    by_loop: defaultdict[Loop | None, list[Block]] = defaultdict(list)
    for block in blocks:
        by_loop[innermost.get(block)].append(block)
    for loop, printing in by_loop.items():
        if loop and loop.sealed and _is_short(loop):
            printing = loop.entrances
        elif loop and loop.sealed and loop.header.weight <= sum(each.weight for each in printing):
            printing = [loop.header]
        for block in printing:
            if not _does(block, *_SEE_BREAK):
                origin = block.statements[0].origin
                block.body = [Do(origin, [derive(op.CHECK_BREAK)]), *block.body]


def _in_blind_cycles(program: Program) -> set[Block]:
    """The blocks that can run again and again while nothing looks for BREAK."""
    flow = Flow(program)
    onward = {
        block: [] if _does(block, *_SEE_BREAK) else targets
        for block, targets in flow.successors.items()
    }
    parts = components(flow.order, onward.__getitem__)
    return {block for part in parts if part[1:] or part[0] in onward[part[0]] for block in part}


def _is_short(loop: Loop) -> bool:
    """Whether it is innermost, and ends by testing a counter that can only take a few steps."""
    if loop.children or len(loop.latches) != 1 or not (latch := loop.latches[0]).body:
        return False
    step = latch.body[-1]
    if not (isinstance(step, Assign) and isinstance(latch.end, Branch)):
        return False
    (value,) = step.operands
    changes = [x for block in loop.blocks for x in block.body if isinstance(x, Assign)]
    return (
        applies(value, op.ADD, op.SUBTRACT)
        and variables(value) == {step.variable}
        and value.operands[1].range.constant
        and not value.operands[1].range.includes(0)
        and value.range.exact
        and value.range.high - value.range.low <= _MOST_TRIPS
        and [each for each in changes if each.variable is step.variable] == [step]
    )


def _does(block: Block, *primitives: op.Primitive) -> bool:
    roots = (root for statement in block.statements for root in statement.operands)
    return any(applies(node, *primitives) for node in walk(*roots))
