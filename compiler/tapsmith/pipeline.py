"""The stages in order, and the Python API for compiling."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from tapsmith.analysis.memory.opening import clears_screen_first
from tapsmith.analysis.timing.real_time import (
    describe,
)
from tapsmith.analysis.trial.running import Training
from tapsmith.backends.z80.mixed.merging import after_merge, merges
from tapsmith.backends.z80.pacing import ROM_DRAWS_UP_TO
from tapsmith.diagnostics import Diagnostic, NeedsInterpreter
from tapsmith.ir.printer import print_program
from tapsmith.ir.scope import numbered
from tapsmith.optimise.opening import drop_needless_clear
from tapsmith.optimise.passes import (
    Observer,
    late_passes,
    run_passes,
)
from tapsmith.options import Options, Way
from tapsmith.source.containers.tapes import program_blocks
from tapsmith.syntax import tree
from tapsmith.syntax.needs import need_of
from tapsmith.syntax.program import Program, Source
from tapsmith.units import (
    Unit,
    paced_loops_of,
    saved_variables,
    units_for_python,
    units_for_tape,
    waits_of,
)
from zxruntime.collector import collecting_seldom
from zxruntime.machine.models import MODELS
from zxruntime.machine.pace import GAME_SPEED

if TYPE_CHECKING:
    from tapsmith.backends.z80.compiled import Compiled
    from tapsmith.backends.z80.fitting import Fitted, Planner
    from tapsmith.backends.z80.mixed.fitting import Mixed

__all__ = ["Options", "Translated", "Way", "check", "compile_tape", "emit_ir", "translate"]


@dataclass
class Translated:
    text: str
    warnings: list[Diagnostic]
    pacing: list[str]  # rows for under the summary


@collecting_seldom()
def check(source: Source) -> list[Diagnostic]:
    """The warnings. Like the rest of these, it raises CompileError if there are errors."""
    options = Options() if any(each.frame_rates for each in source.programs) else Options(speed=inf)
    units = list(units_for_python(source, options, None))
    if any(unit.deferred.may_stop for unit in units):
        return translate(source).warnings  # only running the module shows whether it is of any use
    return [warning for unit in units for warning in unit.warnings]


@collecting_seldom()
def translate(source: Source, after_each_pass: Observer | None = None) -> Translated:
    """To a Python module."""
    from tapsmith.backends.python import Unit as Part
    from tapsmith.backends.python import emit, own_passes
    from tapsmith.backends.python.guarding import refuse_if_useless

    units = list(units_for_python(source, Options(), after_each_pass))
    is_guarded = any(unit.deferred.is_guarded for unit in units)  # machine code outlasts a LOAD
    parts = [
        Part(x.listing, x.lines, x.program, x.use, x.paced, x.deferred.stops, is_guarded)
        for x in units
    ]
    for part in parts:
        run_passes(own_passes(part), part.program, after_each_pass)
    source = _with_programs(source, {unit.part: unit.listing for unit in units})
    text = emit(source, parts)
    pacing = describe(source, [unit.paced for unit in units], GAME_SPEED)
    warnings = [warning for unit in units for warning in unit.warnings]
    if any(unit.deferred.may_stop for unit in units):
        refuse_if_useless(text, MODELS[need_of(source).machine], warnings)
    return Translated(text, warnings, pacing)


@collecting_seldom()
def compile_tape(
    source: Source,
    options: Options | None = None,
    after_each_pass: Observer | None = None,
    planner: "Planner | None" = None,
) -> "Compiled":
    """To Z80 code. A `planner` chooses how speed is traded for size: see `fitting.plans`."""
    from tapsmith.backends.z80.compiled import Compiled

    options = options or Options()
    tape = Compiled(source, options.game_speed, is_forced=options.way is not None)
    units = () if options.way == "untouched" else units_for_tape(source, options, after_each_pass)
    # The interpreter may leave state for the next program, which then needs it too.
    inherits = False
    with _noting_obstacle(tape, options):
        for unit in units:
            if unit.use.pure_loader:
                continue
            if options.way != "mixed" and not inherits:
                with _noting_obstacle(tape, options, unit.part):
                    unit, fitted = _fit_whole(source, unit, options, after_each_pass, planner)
                    tape.fitted[unit.part], tape.paced_parts[unit.part] = fitted, unit.paced
                    tape.warnings += unit.warnings
                    continue
            if mixed := _compile_mixed(source, unit, options):
                tape.mixed[unit.part], tape.paced_parts[unit.part] = mixed, unit.paced
                tape.warnings += unit.warnings
            if _may_take_the_next(unit):
                break
            inherits = unit.use.chains
    return tape.with_reason()


def emit_ir(source: Source, options: Options | None = None, stage: str = "tree") -> str:
    """The IR that Z80 code is generated from, or a later stage: "low", "machine" or "registers"."""
    options = options or Options()
    if stage != "tree":
        # The stages are kept only for an observer.
        tape = compile_tape(source, replace(options, way="whole"), lambda _name, _program: None)
        fitted = tape.fitted.values()
        return "\n".join(each.generated.print_stage(stage) for each in fitted)
    units = list(units_for_tape(source, options, None))
    for unit in units:
        if not unit.use.pure_loader:
            _optimise(unit, options, None)
    return "\n".join(print_program(unit.program) for unit in units)


def _with_programs(source: Source, programs: dict[int, Program]) -> Source:
    """The source with these programs, by part. Any other is only merged, so it becomes blocks."""
    parts: list[Program | bytes] = []
    for index, part in enumerate(source.parts):
        if isinstance(part, Program) and index not in programs:
            parts += program_blocks(part)
        else:
            parts.append(programs.get(index, part))
    return replace(source, parts=parts)


def _fit_whole(
    source: Source,
    unit: Unit,
    options: Options,
    observer: Observer | None,
    planner: "Planner | None",
) -> tuple[Unit, "Fitted"]:
    """Compiles the first of the unit's forms that can be, and gives the one that it was."""
    if (ended := unit.until_its_code) and options.way is None:
        with suppress(NeedsInterpreter):
            return ended, _compile_whole(source, ended, options, observer, planner)
    try:
        return unit, _compile_whole(source, unit, options, observer, planner)
    except NeedsInterpreter:
        if not unit.smaller:
            raise
    return unit.smaller, _compile_whole(source, unit.smaller, options, observer, planner)


def _compile_whole(
    source: Source,
    unit: Unit,
    options: Options,
    observer: Observer | None,
    planner: "Planner | None",
) -> "Fitted":
    """Raises NeedsInterpreter if the program cannot be compiled whole."""
    from tapsmith.backends.z80.fitting import fit, paced_plans

    if options.is_slowed and not planner:
        planner = partial(paced_plans, rom_draws=(options.speed or inf) <= ROM_DRAWS_UP_TO)
    if unit.listing is source.programs[0] and options.effective_level != "0":
        run_passes([partial(drop_needless_clear, use=unit.use)], unit.program, observer)
    clears = _must_clear(source, unit)
    _optimise(unit, options, observer)
    settings = options.effective_level, clears, options.fast_math, planner
    fitted = fit(unit.program, unit.listing, unit.use, *settings, observer, options.one_block)
    unit.found += fitted.use.diagnostics[len(unit.use.diagnostics) :]
    return fitted


def _compile_mixed(source: Source, unit: Unit, options: Options) -> "Mixed | None":
    """None if the program is better left untouched."""
    from tapsmith.backends.z80.mixed.fitting import Mixer

    listing, lines = unit.listing, unit.lines
    if merges(lines):
        listing, lines = after_merge(listing, source.parts[unit.part + 1 :])
        unit.paced = paced_loops_of(source, listing, lines, options)
    unit.found = [each for each in unit.found if each not in unit.use.diagnostics]
    return Mixer(
        unit.listing,
        lines,
        saved_variables(listing)[0],
        unit.use,
        waits_of(source, listing, lines, unit.paced, options),
        clears=_must_clear(source, unit),
        level=options.effective_level,
        fast_math=options.fast_math,
    ).mix(everything=options.way == "mixed")


def _must_clear(source: Source, unit: Unit) -> bool:
    """Whether it needs the screen cleared for it, as RUN would."""
    return unit.listing is source.programs[0] and not clears_screen_first(unit.program, unit.use)


def _may_take_the_next(unit: Unit) -> bool:
    """Whether later programs must stay as they are, since it may get them in unforeseen ways."""
    statements = (each for _, each in numbered(unit.lines))
    loads = any(isinstance(x, tree.Tape) and x.keyword == "LOAD" and not x.kind for x in statements)
    has_hidden_lines = unit.listing.damaged is not None or saved_variables(unit.listing)[1]
    is_unforeseen = bool(loads or has_hidden_lines) and not unit.use.chains
    return is_unforeseen or unit.use.loses_control or bool(merges(unit.lines))


@contextmanager
def _noting_obstacle(tape: "Compiled", options: Options, part: int | None = None) -> Iterator[None]:
    """Keeps the first reason why each program needs the interpreter, unless that is ruled out."""
    try:
        yield
    except NeedsInterpreter as error:
        if options.way == "whole":
            raise
        first = error.diagnostics[0]
        tape.obstacles.append(first if part is None else replace(first, part=part))


def _optimise(unit: Unit, options: Options, observer: Observer | None) -> None:
    if unit.errors:
        raise NeedsInterpreter(unit.errors)
    if unit.use.resident.whole and unit.listing.damaged is not None:
        message = "this program needs its lines in memory, but other bytes lie among them"
        help = "remove any LIST, or PEEK of the lines"
        raise NeedsInterpreter([Diagnostic("error", message, help)])
    training = Training(unit.listing, options.training)
    run_passes(late_passes(options.effective_level, unit.use, training), unit.program, observer)
