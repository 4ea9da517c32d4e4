"""Generates and links a program, giving up speed for size until it fits."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from math import inf

from tapsmith.analysis.claims import MemoryUse
from tapsmith.analysis.frequency import HOT
from tapsmith.backends.z80.codegen.program import Generated, generate
from tapsmith.backends.z80.layout import Image, link
from tapsmith.backends.z80.outlining import outline
from tapsmith.backends.z80.placement import DoesNotFit
from tapsmith.backends.z80.routines import library
from tapsmith.diagnostics import refusal
from tapsmith.ir import nodes as ir
from tapsmith.optimise.printing import merge_print_items
from tapsmith.source.program import Program

#: Nearly every program spends its time here, whatever the weights say.
_ALWAYS_FAST = ("print_", "temp_", "set_", "cls", "text_", "plot", "input_", "val")


@dataclass(frozen=True)
class Plan:
    hot: float  # the weight from which code is compiled for speed
    roomy: bool = False  # arrays may have pages of their own
    outlined: bool = False  # repeated code becomes subroutines
    library: float = 0  # the weight from which a routine is worth its bytes; the ROM does the rest


@dataclass
class Fitted:
    image: Image
    generated: Generated
    use: MemoryUse
    retreated: bool  # the first plan did not fit


def plans(program: ir.Program, level: str) -> Iterator[Plan]:
    """From the first choice to the last resort."""
    if level == "2":
        yield Plan(HOT, roomy=True)
        weights = sorted((b.weight for b in program.blocks if b.weight >= HOT), reverse=True)
        for share in (3, 12):
            if len(weights) > share:
                yield Plan(weights[len(weights) // share], outlined=True, library=HOT)
    if level == "0":
        yield Plan(inf)
    yield Plan(inf, outlined=True, library=HOT)
    yield Plan(inf, outlined=True, library=inf)


def fit(
    program: ir.Program, listing: Program, use: MemoryUse, level: str, clears: bool, fast_math: bool
) -> Fitted:
    """With `clears`, it starts by clearing the screen. Raises CompileError if nothing fits."""
    choices = list(plans(program, level))
    failure = None
    for attempt in (use, *use.retreats()):
        for plan in choices:
            generated = _generate(program, attempt, plan)
            try:
                image = link(
                    generated.code,
                    listing,
                    attempt,
                    first=clears,
                    small=_small_sections(generated, plan),
                    fast_math=fast_math,
                    saved=generated.saved,
                    heap=generated.heap,
                )
            except DoesNotFit as error:
                failure = error
            else:
                return Fitted(image, generated, attempt, plan != choices[0])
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


def _small_sections(generated: Generated, plan: Plan) -> bool | set[str]:
    if plan.library == inf:
        return True
    calls = generated.calls
    fast = [name for name in calls if calls[name] >= plan.library or name.startswith(_ALWAYS_FAST)]
    return set(library().sections).difference(library().link(["cls", *fast]).sections)
