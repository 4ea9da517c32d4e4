"""Generates and links a program, giving up speed for size until it fits."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from math import inf

from tapsmith.analysis.claims import MemoryUse
from tapsmith.analysis.frequency import HOT
from tapsmith.backends.z80.assembler import size_of
from tapsmith.backends.z80.codegen.program import Generated, generate
from tapsmith.backends.z80.demand import indirect_calls
from tapsmith.backends.z80.layout import Image, link
from tapsmith.backends.z80.outlining import outline
from tapsmith.backends.z80.placement import DoesNotFit
from tapsmith.backends.z80.twins import Appetite, Choice, choose_twins
from tapsmith.diagnostics import refusal
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies
from tapsmith.optimise.printing import merge_print_items
from tapsmith.source.program import Program

#: A program that runs fewer statements than this between waits answers at once in any case, so
#: its user gains more from a tape that loads in half a minute, if that can be had.
_LITTLE_WORK, _SHORT_TAPE = 2500, 4260  # the start-up code and its tables come on top
_LONG_WAIT = 3500  # bytes, or 20 seconds: the least loading that is worth slower routines
_HOPELESS = 60_000  # a shortfall that only the last resort could make up


@dataclass(frozen=True)
class Plan:
    hot: float  # the weight from which code is compiled for speed
    appetite: Appetite
    roomy: bool = False  # arrays may have pages of their own
    outlined: bool = False  # repeated code becomes subroutines


@dataclass
class Fitted:
    image: Image
    generated: Generated
    use: MemoryUse
    retreated: bool  # the first plan did not fit


def plans(program: ir.Program, level: str) -> Iterator[Plan]:
    """From the first choice to the last resort."""
    if level == "0":
        yield Plan(inf, Appetite.FULL)
    elif level == "2":
        if _mostly_waits(program):
            yield Plan(inf, Appetite.THRIFTY, outlined=True)
        yield Plan(HOT, Appetite.FULL, roomy=True)
        weights = sorted((b.weight for b in program.blocks if b.weight >= HOT), reverse=True)
        hottest = weights[len(weights) // 8] if weights else inf
        yield Plan(hottest, Appetite.FULL, outlined=True)
        yield Plan(hottest, Appetite.BARE, outlined=True)
    yield Plan(inf, Appetite.BARE, outlined=True)
    yield Plan(inf, Appetite.NONE, outlined=True)


def _mostly_waits(program: ir.Program) -> bool:
    asks = any(applies(node, op.OPEN_INPUT) for node in program.expressions())
    return asks and sum(b.weight * len(b.statements) for b in program.blocks) < _LITTLE_WORK


def fit(
    program: ir.Program, listing: Program, use: MemoryUse, level: str, clears: bool, fast_math: bool
) -> Fitted:
    """With `clears`, it starts by clearing the screen. Raises CompileError if nothing fits."""
    choices = list(plans(program, level))
    indirect = indirect_calls(program)
    failure: DoesNotFit | None = None
    for attempt in (use, *use.retreats()):
        for plan in choices:
            if failure and failure.shortfall > _HOPELESS and plan is not choices[-1]:
                continue
            generated = _generate(program, attempt, plan)
            twins = _twins(generated, indirect, plan.appetite, attempt)
            if not twins:
                continue
            try:
                image = link(
                    generated.code,
                    listing,
                    attempt,
                    first=clears,
                    small=twins.small,
                    fast_math=fast_math,
                    saved=generated.saved,
                    heap=generated.heap,
                )
            except DoesNotFit as error:
                failure = error
            else:
                return Fitted(image, generated, attempt, failure is not None)
    assert failure
    raise refusal(
        f"the compiled program is {failure.shortfall:,} bytes too big for the free memory",
        "raise any CLEAR, shrink an array or split the program; `--tokenise` leaves it as BASIC",
    )


def _generate(program: ir.Program, use: MemoryUse, plan: Plan) -> Generated:
    bodies = [copy(block.body) for block in program.blocks]
    merge_print_items(program, plan.hot)
    generated = generate(program, use, plan.hot, plan.roomy)
    for block, body in zip(program.blocks, bodies, strict=True):
        block.body = body
    return replace(generated, code=outline(generated.code)) if plan.outlined else generated


def _twins(
    generated: Generated, indirect: dict[str, float], appetite: Appetite, use: MemoryUse
) -> Choice | None:
    """None if the aim is a short tape, and it would not be short in any case."""
    choose = partial(choose_twins, indirect | generated.calls, draws_itself=use.draws_itself)
    if appetite is not Appetite.THRIFTY:
        return choose(appetite)
    budget = _SHORT_TAPE - _own_size(generated)
    if (full := choose(Appetite.FULL)).size <= budget + _LONG_WAIT:
        return full
    thrifty = choose(appetite, budget=budget)
    return thrifty if thrifty.size <= budget else None


def _own_size(generated: Generated) -> int:
    code = generated.code
    return sum(map(size_of, chain(code.statements, code.shared, code.outlined, code.constants)))
