"""The passes, in order, for Python and for each level of Z80 code."""

from collections.abc import Callable, Iterable
from functools import partial

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.timing.frequency import weigh_blocks
from tapsmith.analysis.trial.profile import Profile
from tapsmith.analysis.trial.running import Training, run_trial
from tapsmith.ir.nodes import Program
from tapsmith.optimise.arcs import draw_known_arcs
from tapsmith.optimise.block_moves import move_blocks
from tapsmith.optimise.blocks import tidy_blocks
from tapsmith.optimise.characters import keep_codes
from tapsmith.optimise.dead_code import drop_comments, drop_dead_code, drop_unreached
from tapsmith.optimise.dispatches import share_dispatches
from tapsmith.optimise.dividends import merge_dividends
from tapsmith.optimise.divisions import pair_divisions
from tapsmith.optimise.drawing_items import join_drawing_items
from tapsmith.optimise.edges import refine_ranges, resolve_edges
from tapsmith.optimise.fixed_strings import fix_strings
from tapsmith.optimise.folding import fold_constants
from tapsmith.optimise.hoisting import hoist_invariants
from tapsmith.optimise.idioms import match_idioms, spell_out_left_overs
from tapsmith.optimise.inlining import inline_functions, inline_subroutines
from tapsmith.optimise.jumps import lower_jumps
from tapsmith.optimise.lengths import drop_length_checks
from tapsmith.optimise.limits import make_limits_whole
from tapsmith.optimise.narrowing import narrow_operations
from tapsmith.optimise.paging import restore_paging
from tapsmith.optimise.pens import use_pen
from tapsmith.optimise.reopening import mark_reopenings
from tapsmith.optimise.roughing import compute_roughly
from tapsmith.optimise.scrolling import hold_scrolls
from tapsmith.optimise.sharing import share_values
from tapsmith.optimise.specialising import specialising_passes
from tapsmith.optimise.speculation import speculate
from tapsmith.optimise.strength import reduce_strength
from tapsmith.optimise.tables import tabulate
from tapsmith.optimise.webs import split_variables

Pass = Callable[[Program], None]
#: Is shown the program after each pass, with that pass's name.
Observer = Callable[[str, Program], None]

#: These keep every statement that can run as the listing wrote it.
FOR_PYTHON: list[Pass] = [tidy_blocks, match_idioms, resolve_edges, refine_ranges]
#: These find where a program can go, which is all that pacing needs to know.
FOR_CHART: list[Pass] = [tidy_blocks, match_idioms, resolve_edges]


def early_passes(level: str) -> list[Pass]:
    """The passes for Z80 code that end with every range known, so that memory can be judged."""
    if level == "0":
        return [drop_comments, match_idioms, resolve_edges, refine_ranges, drop_unreached]
    return [
        drop_comments,
        match_idioms,
        resolve_edges,
        inline_subroutines,
        partial(inline_functions, for_speed=level == "2"),
        match_idioms,
        refine_ranges,
        drop_unreached,
    ]


def late_passes(level: str, use: MemoryUse, training: Training | None = None) -> list[Pass]:
    """The passes for Z80 code that follow once the program's use of memory is known.

    Without `training` there is no trial run, and all is guessed from the program's shape.
    """
    paging: list[Pass] = [restore_paging] if use.for_128 else []
    if level == "0":
        return [*paging, mark_reopenings, spell_out_left_overs, weigh_blocks, lower_jumps]
    chosen = _for_speed(use, training) if level == "2" else _for_size(use)
    return [share_dispatches, *paging, *chosen]


def _for_size(use: MemoryUse) -> list[Pass]:
    return [
        mark_reopenings,
        spell_out_left_overs,
        fold_constants,
        narrow_operations,
        fold_constants,
        make_limits_whole,
        weigh_blocks,
        partial(move_blocks, use=use),
        lower_jumps,
        drop_dead_code,
        split_variables,
    ]


def _for_speed(use: MemoryUse, training: Training | None) -> list[Pass]:
    profile = Profile()
    return [
        mark_reopenings,  # before anything can split a PRINT, or take a STR$ out of it
        drop_length_checks,
        keep_codes,
        split_variables,
        partial(run_trial, training=training, profile=profile),
        partial(weigh_blocks, profile=profile),
        *specialising_passes(use, profile),
        partial(speculate, use=use, profile=profile),
        merge_dividends,
        pair_divisions,
        spell_out_left_overs,
        fold_constants,
        narrow_operations,
        fold_constants,
        make_limits_whole,
        partial(tabulate, use=use),
        fix_strings,
        draw_known_arcs,
        partial(move_blocks, use=use),
        lower_jumps,
        drop_dead_code,
        split_variables,
        partial(join_drawing_items, use=use),
        hoist_invariants,
        share_values,
        reduce_strength,
        drop_dead_code,
        partial(compute_roughly, use=use),  # late, since no pass can see through its steps
        hold_scrolls,  # so late that nothing that looks at the screen is moved afterwards
        partial(use_pen, use=use),  # and the same for what changes the colours
    ]


def run_passes(passes: Iterable[Pass], program: Program, observer: Observer | None = None) -> None:
    for each in passes:
        each(program)
        if observer:
            observer(name_of(each), program)


def name_of(each: Pass) -> str:
    return (each.func if isinstance(each, partial) else each).__name__
