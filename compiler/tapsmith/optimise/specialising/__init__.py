"""Copies hot code so that each copy can be analysed apart, with the narrower facts that hold there.

A copy keeps the facts of its original, which stay true. The last pass finds the better ones.
"""

from collections.abc import Callable
from functools import partial

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.ranges.assumptions import Assumptions
from tapsmith.analysis.trial.profile import Profile
from tapsmith.ir.nodes import Program
from tapsmith.optimise.edges import refine_ranges
from tapsmith.optimise.specialising.budget import Budget
from tapsmith.optimise.specialising.calls import inline_hot_calls
from tapsmith.optimise.specialising.conditions import split_conditions
from tapsmith.optimise.specialising.copies import propagate_copies
from tapsmith.optimise.specialising.filled_arrays import fold_filled_arrays
from tapsmith.optimise.specialising.flags import thread_flags
from tapsmith.optimise.specialising.jumps import expect_lines
from tapsmith.optimise.specialising.numerals import expect_digits
from tapsmith.optimise.specialising.unrolling import unroll_loops


def specialising_passes(use: MemoryUse, profile: Profile) -> list[Callable[[Program], None]]:
    budget = Budget(use, profile)
    passes = (
        expect_lines,
        expect_digits,
        inline_hot_calls,
        thread_flags,
        split_conditions,
        unroll_loops,
        fold_filled_arrays,
        propagate_copies,
        refine_copies,
    )
    return [partial(each, budget=budget) for each in passes]


def refine_copies(program: Program, budget: Budget) -> None:
    """Tightens the facts. Those of functions and DATA stay as they are."""
    if not budget.has_changed:
        return
    # The channels can be trusted only if all that might disturb them is analysed.
    runs_first = program.runs_first
    program.runs_first &= program.shares_only_constants()
    refine_ranges(program, Assumptions({}, (), ()))
    program.runs_first = runs_first
