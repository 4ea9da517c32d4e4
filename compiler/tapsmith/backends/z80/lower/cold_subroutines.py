"""Picks the subroutines to compile apart from the rest of the program.

Within a unit, a RETURN seems to lead to every caller. So what one caller needs afterwards seems to
be needed before them all, and hot code stores it for nothing. A cold subroutine gains nothing by
sharing the caller's registers, so it is called as a function is.
"""

from collections import Counter
from collections.abc import Iterator

from tapsmith.analysis.flow.calls import Subroutine
from tapsmith.analysis.flow.graph import local_successors
from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.ir.nodes import Block, Branch, Jump, Program, Return
from tapsmith.optimise.inlining import keeps_its_frame


def cold_subroutines(program: Program, liveness: Liveness, hot: float) -> Iterator[Subroutine]:
    if not any(block.weight >= hot for block in program.blocks):
        return
    ways_in = Counter(target for block in program.blocks for target in local_successors(block))
    ways_in[program.blocks[0]] += 1
    for subroutine in liveness.subroutines.values():
        blocks = subroutine.blocks
        if all(each.weight < hot and _is_plain(each) for each in blocks):
            inner_ways = sum(len(each.end.targets) for each in blocks)
            others = liveness.subroutines.keys() - {subroutine.entry}
            is_alone = inner_ways == sum(map(ways_in.__getitem__, blocks)) and others.isdisjoint(
                blocks
            )
            if is_alone and subroutine.callers[1:] and keeps_its_frame(subroutine):
                yield subroutine


def _is_plain(block: Block) -> bool:
    end = block.end
    return isinstance(end, Jump | Branch) or (isinstance(end, Return) and not end.checked)
