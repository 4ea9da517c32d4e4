"""The stages in order, and the Python API for compiling."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from tapsmith.analysis.claims import MemoryUse
from tapsmith.analysis.frequency import weigh_blocks
from tapsmith.analysis.memory import memory_use
from tapsmith.diagnostics import CompileError, Diagnostic
from tapsmith.ir import nodes as ir
from tapsmith.ir.builder import build
from tapsmith.optimise import prepare
from tapsmith.source.program import Program, Source
from tapsmith.syntax import tree
from tapsmith.syntax.parser import parse

if TYPE_CHECKING:
    from tapsmith.backends.z80.fitting import Fitted
    from tapsmith.backends.z80.layout import Image


@dataclass(frozen=True)
class Options:
    level: str = "2"  # "0" for plain code, "s" for small code, "2" for fast code
    fast_math: bool = False
    speed: float | None = None  # times the interpreter's; None is flat out
    keep_delays: bool = False


@dataclass
class Translated:
    text: str
    warnings: list[Diagnostic]


@dataclass
class Compiled:
    blocks: list[bytes] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    fitted: "list[Fitted | None]" = field(default_factory=list)
    summary: str = ""

    @property
    def images(self) -> "list[Image | None]":
        return [each and each.image for each in self.fitted]


def compile_tape(source: Source, options: Options = Options(), after=None) -> Compiled:
    from tapsmith.backends.z80.codegen.commands import is_plain_poke
    from tapsmith.backends.z80.fitting import fit
    from tapsmith.backends.z80.loader import interpreted_blocks
    from tapsmith.optimise import (
        block_moves,
        blocks,
        dead_code,
        edges,
        folding,
        hoisting,
        idioms,
        inlining,
        jumps,
        narrowing,
        printing,
        promotion,
        webs,
    )

    sys.setrecursionlimit(50000)
    result, use = Compiled(), None
    for index, listing in enumerate(source.parts):
        if isinstance(listing, bytes):
            result.blocks.append(listing)
            continue
        lines = parse(listing)
        program = build(lines, listing.start, listing.variables, resumable=True)
        early = [dead_code.drop_comments, idioms.match_idioms, edges.resolve_edges]
        if options.level != "0":
            early += [
                inlining.inline_subroutines,
                inlining.inline_functions,
                idioms.match_idioms,
                edges.resolve_edges,
            ]
        for each in [*early, dead_code.drop_unreached]:
            each(program)
            after and after(program)
        first = use is None
        use = memory_use(program, listing, lines, source.parts[index + 1 :], use)
        if use.pure_loader:
            result.blocks += interpreted_blocks(listing, first=first)
            result.fitted.append(None)
            continue
        if errors := [each for each in use.diagnostics if each.severity == "error"]:
            raise CompileError(errors)
        late = [printing.mark_reopenings, weigh_blocks, jumps.lower_jumps]
        if options.level != "0":
            late = [
                printing.mark_reopenings,
                folding.fold_constants,
                narrowing.narrow_operations,
                folding.fold_constants,
                weigh_blocks,
                partial(block_moves.move_blocks, is_plain=partial(is_plain_poke, use)),
                jumps.lower_jumps,
                dead_code.drop_dead_code,
                webs.split_variables,
            ]
        if options.level == "2":
            late += [
                hoisting.hoist_invariants,
                promotion.promote_variables,
                dead_code.drop_dead_code,
            ]
        for each in late:
            each(program)
            after and after(program)
        fitted = fit(program, listing, use, options.level, first, options.fast_math)
        result.blocks += fitted.image.blocks
        result.fitted.append(fitted)
        result.program = program
    return result


def translate(source: Source) -> Translated:
    from tapsmith.backends.python import Unit, emit

    sys.setrecursionlimit(50000)
    units = []
    for listing in source.programs:
        lines = parse(listing)
        program = build(lines, listing.start, listing.variables)
        prepare(program)
        units.append(Unit(listing, lines, program))
    return Translated(emit(source, units), [])
