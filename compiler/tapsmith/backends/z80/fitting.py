"""Generates and links a program, giving up speed for size until it fits."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.pokes import draws_unguarded
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.backends.z80.generate import Generated, generate
from tapsmith.backends.z80.link.demand import indirect_calls
from tapsmith.backends.z80.link.layout import Image, link
from tapsmith.backends.z80.link.outlining import outline
from tapsmith.backends.z80.link.placement import DoesNotFit
from tapsmith.backends.z80.link.routines import sections_in
from tapsmith.backends.z80.link.variants import (
    QUICK_FONT,
    Choice,
    Policy,
    choose_variants,
    given_variants,
)
from tapsmith.diagnostics import Diagnostic, NeedsInterpreter
from tapsmith.ir import nodes as ir
from tapsmith.optimise.breaks import check_for_break
from tapsmith.optimise.passes import Observer, Pass, run_passes
from tapsmith.optimise.placing import place_items
from tapsmith.optimise.printing import count_spaces, merge_print_items
from tapsmith.optimise.stamping import MOST_STAMP_BYTES, stamp_items
from tapsmith.syntax.program import Program

_ELBOW_ROOM = 512  # for the stack and strings, beyond the least that the layout accepts
#: Budgets count only code, but about this much in tables goes with the first routines dropped.
_LIBRARY_TABLES = 2500
_LEAN_SAVING = MOST_STAMP_BYTES + 2600  # at most, with the font
_HOPELESS = 60_000  # a shortfall that only the last resort could make up

_Choose = Callable[..., Choice]  # choose_variants, given what it needs to know of the program


@dataclass(frozen=True)
class Plan:
    """One way to trade speed for size."""

    hot: float  # the weight from which code is compiled for speed
    policy: Policy
    roomy: bool = False  # arrays may have pages of their own
    outlined: bool = False  # repeated code becomes subroutines
    fallback: Policy | None = None  # if it does not fit, to fill the room that there is
    lean: bool = False  # PRINT gets no stamps, and the font is not written as code
    fast: frozenset[str] | None = None  # routines to make fast, in place of the policy's choice


FOR_SPEED = Plan(HOT, Policy.SPEED, roomy=True)
FOR_SIZE = Plan(inf, Policy.SPEED, outlined=True, fallback=Policy.BUDGET)
SMALLEST = Plan(inf, Policy.ROM_ONLY, outlined=True)
#: The parts of the library that calculate. The rest is mostly input and output.
_CALCULATING = ("numbers/*", "strings/*", "system/val.asm", "system/sound.asm")

#: Gives the plans to try in turn, for a program and a level of optimisation.
Planner = Callable[[ir.Program, str], Iterable[Plan]]


@dataclass
class Fitted:
    image: Image
    generated: Generated
    use: MemoryUse
    retreated: bool  # it did not fit with all its hot code compiled for speed


def plans(program: ir.Program, level: str) -> Iterator[Plan]:
    """From the first choice to the last resort."""
    if level == "0":
        yield Plan(inf, Policy.SPEED)
    elif level == "2":
        yield FOR_SPEED
        yield replace(FOR_SPEED, lean=True)
        yield hottest_for_speed(program)
    yield replace(FOR_SIZE, policy=Policy.SIZE) if level == "s" else FOR_SIZE
    yield SMALLEST


def paced_plans(program: ir.Program, level: str, *, rom_draws: bool) -> Iterator[Plan]:
    """For a program that is slowed down throughout: small code, with a library that keeps up."""
    if rom_draws:
        yield replace(FOR_SIZE, fast=sections_in(*_CALCULATING), fallback=None)
    else:
        yield FOR_SIZE
    yield SMALLEST


def hottest_for_speed(program: ir.Program) -> Plan:
    """The plan in which only the hottest eighth of the hot blocks are compiled for speed."""
    weights = sorted((b.weight for b in program.blocks if b.weight >= HOT), reverse=True)
    hottest = weights[len(weights) // 8] if weights else inf
    return Plan(hottest, Policy.SPEED, outlined=True, fallback=Policy.BALANCED)


def fit(
    program: ir.Program,
    listing: Program,
    use: MemoryUse,
    level: str,
    clears: bool,
    fast_math: bool,
    planner: Planner | None = None,
    observer: Observer | None = None,
    one_block: bool = False,
) -> Fitted:
    """Builds the program by the first plan that fits, and raises NeedsInterpreter if none does.

    With `clears`, it starts by clearing the screen. A `planner` takes the place of `plans`.
    """
    choices = list((planner or plans)(program, level))
    indirect = indirect_calls(program)
    shortfall = 0
    # Neither the library nor the room for the heap changes these.
    codes: dict[object, Generated] = {}
    for attempt in (use, *use.retreats()):
        for plan in _worth_trying(choices, attempt, use):
            if shortfall > _HOPELESS and plan is not choices[-1]:
                continue
            if plan.lean and shortfall > _LEAN_SAVING:
                continue
            kind = plan.hot, plan.roomy, plan.lean, plan.outlined, attempt.ceiling
            if kind not in codes:
                codes[kind] = generate_by_plan(program, attempt, plan, observer)
            generated = codes[kind]
            # Generating narrows some ranges, which may have taken the guard from a POKE.
            draws_itself = draws_unguarded(attempt, program)
            calls = indirect | generated.calls | ({QUICK_FONT: 0} if plan.lean else {})
            choose = partial(choose_variants, calls, draws_itself=draws_itself)
            choose = partial(choose, paints_itself=attempt.paints_itself)
            place = partial(link, generated.code, listing, attempt, first=clears)
            place = partial(place, one_block=one_block or level == "s")
            place = partial(place, fast_math=fast_math, saved=generated.saved, heap=generated.heap)
            variants: Choice | None = choose(plan.policy)
            if plan.fast is not None:
                variants = given_variants(calls, plan.fast, draws_itself=draws_itself)
            freed = _LIBRARY_TABLES
            while variants:
                try:
                    retreated = shortfall > 0 and not (plan.lean and attempt is use)
                    return Fitted(place(small=variants.small), generated, attempt, retreated)
                except DoesNotFit as error:
                    shortfall = error.shortfall
                budget = variants.size - max(shortfall - freed, 0) - _ELBOW_ROOM
                variants, freed = _within(choose, plan.fallback, budget), 0
    message = f"the compiled program is {shortfall:,} bytes too big for the free memory"
    help = "raise any CLEAR, shrink an array or split the program"
    raise NeedsInterpreter([Diagnostic("error", message, help)])


def _worth_trying(choices: list[Plan], attempt: MemoryUse, first: MemoryUse) -> list[Plan]:
    """The plans for one attempt. Room that the program may need is never given up for speed."""
    if attempt.heap_growth > first.room.usual:
        # Room that is only likely to be wanted is not worth the ROM's slow routines.
        return [replace(plan, fallback=None) for plan in choices[:-1]]
    if attempt.heap_growth < min(first.heap_growth, first.room.usual):
        return choices[-1:]
    return choices[-2:] if first.heap_growth > first.room.usual else choices


def generate_by_plan(
    program: ir.Program, use: MemoryUse, plan: Plan, observer: Observer | None
) -> Generated:
    bodies = [copy(block.body) for block in program.blocks]
    quick = 0 if plan.roomy else plan.hot
    placing = partial(place_items, least_weight=quick)
    passes: list[Pass] = [partial(count_spaces, least_weight=quick)]
    passes += [partial(stamp_items, use=use, hot=plan.hot)] if plan.roomy and not plan.lean else []
    passes += [placing, partial(merge_print_items, hot=quick), check_for_break]
    run_passes(passes, program, observer)
    generated = generate(program, use, plan.hot, plan.roomy, checked=observer is not None)
    for block, body in zip(program.blocks, bodies, strict=True):
        block.body = body
    return replace(generated, code=outline(generated.code)) if plan.outlined else generated


def _within(choose: _Choose, policy: Policy | None, budget: int) -> Choice | None:
    choice = choose(policy, budget=budget) if policy else None
    return choice if choice and choice.size <= budget else None
