"""Gives hot code a fast copy, which runs for as long as its numbers keep to guessed bounds.

The copy has variables of its own, and a guard wherever one could leave its bounds. When a guard
fails, the values go back to the original variables, and the general code carries on from the same
statement. So a wrong guess costs only speed.
"""

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.use import spare_memory
from tapsmith.analysis.trial.profile import Profile
from tapsmith.ir.contracts import contract
from tapsmith.ir.nodes import Program, Property
from tapsmith.optimise.blocks import tidy_blocks
from tapsmith.optimise.speculation.copying import FastCopy
from tapsmith.optimise.speculation.costs import is_worth_having
from tapsmith.optimise.speculation.guards import add_guards
from tapsmith.optimise.speculation.guesses import Guesser
from tapsmith.optimise.speculation.joining import join
from tapsmith.optimise.speculation.regions import Region, hot_parts, whole_program


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.FOR_LOOPS)
def speculate(program: Program, use: MemoryUse, profile: Profile) -> None:
    """Only a copy of the whole program can keep arrays and fractions, so that is tried first."""
    guesser, room = Guesser(program, profile, use.room), spare_memory(program, use)
    if not guesser.has_hopes():
        return
    for find in (whole_program, hot_parts) if guesser.needs_whole_program() else (hot_parts,):
        region = find(program, profile, room)
        is_done = region and _try(program, region, guesser, room - region.size)
        tidy_blocks(program)
        if is_done:
            return


def _try(program: Program, region: Region, guesser: Guesser, room: float) -> bool:
    if not (guesses := guesser.guess(region, room)):
        return False
    copy = FastCopy(program, region, guesses)
    copy.analyse()
    if not is_worth_having(copy, guesser.fractions):
        return False
    add_guards(copy)
    join(program, copy)
    return True
