"""Takes each program of a source through the stages that come before a back end."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from math import inf

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.deferring import Deferred, defer
from tapsmith.analysis.memory.findings import Hazard
from tapsmith.analysis.memory.use import memory_use, preloaded_use
from tapsmith.analysis.timing.chart import Chart, markers
from tapsmith.analysis.timing.real_time import (
    PacedLoops,
    find_paced_loops,
    may_have_paced_loops,
)
from tapsmith.backends.z80.mixed.merging import without_merges
from tapsmith.backends.z80.pacing import pace_everything, pace_loops
from tapsmith.backends.z80.vetting import is_launcher, is_silent_loader, refuse_oversized
from tapsmith.diagnostics import CompileError, Diagnostic, refusal
from tapsmith.ir import nodes as ir
from tapsmith.ir.builder import Insertions, build
from tapsmith.ir.hand_overs import NO_HAND_OVERS, HandOvers
from tapsmith.lint.defects import find_defects
from tapsmith.lint.mistakes import find_mistakes
from tapsmith.optimise.passes import (
    FOR_CHART,
    FOR_PYTHON,
    Observer,
    early_passes,
    run_passes,
)
from tapsmith.options import Options
from tapsmith.syntax import tree
from tapsmith.syntax.needs import need_of
from tapsmith.syntax.parser import mistakes, parse
from tapsmith.syntax.program import Line, Program, Source
from zxruntime.basic.variables import FIRST_NAME, find_damage

_DEEPEST_RECURSION = 200_000  # a line of 49,152 operators is lowered at three calls to each
_HIDDEN_NUMBER = 6  # bytes, of which a cut may have left too few


@dataclass
class Unit:
    """One program of the source, analysed."""

    part: int
    listing: Program
    lines: list[tree.Line]
    program: ir.Program
    use: MemoryUse
    found: list[Diagnostic]  # an error is something that only the interpreter can do
    paced: PacedLoops | None
    smaller: "Unit | None" = None  # the same with no way to hand over, if that would do
    until_its_code: "Unit | None" = None  # the same with no errors, as it hands over at each USR
    deferred: Deferred = field(default_factory=Deferred)  # what Python has made of its errors

    @property
    def warnings(self) -> list[Diagnostic]:
        return _of_part((each for each in self.found if each.severity != "error"), self.part)

    @property
    def errors(self) -> list[Diagnostic]:
        return _of_part((each for each in self.found if each.severity == "error"), self.part)


def units_for_python(source: Source, options: Options, observer: Observer | None) -> Iterator[Unit]:
    """Takes each program through the stages that Python needs."""
    from tapsmith.backends.python.merging import join
    from tapsmith.backends.python.poked_jumps import with_poked_jumps

    use = joined = None
    for part, listing in _programs(source):
        if joined and part == joined.part:
            continue
        if is_launcher(listing):
            raise refusal("this program is already machine code", "use its BASIC source")
        lines, is_first = parse(listing), listing is source.programs[0]
        if joined := join(source, part, lines):
            listing, lines = joined.listing, joined.lines
        lines = with_poked_jumps(lines)
        paced = paced_loops_of(source, listing, lines, options)
        program = _lower(source, listing, lines, observer)
        program.runs_first = is_first
        run_passes(FOR_PYTHON, program, observer)
        following = source.parts[part + 1 :]
        use = memory_use(program, listing, lines, following, use, for_tape=False)
        unit = _examine(part, listing, lines, program, use, paced)
        hazards = [*use.diagnostics, *_cut_short(listing, program)]
        unit.deferred = defer(hazards, program)
        unit.found = [each for each in unit.found if each not in hazards] + unit.deferred.found
        if joined:
            merged = (each.line in joined.numbers for each in unit.found)
            parts = [joined.part if is_merged else part for is_merged in merged]
            unit.found = [replace(x, part=n) for x, n in zip(unit.found, parts, strict=True)]
        if unit.errors:
            raise CompileError(unit.errors)
        yield unit


def units_for_tape(source: Source, options: Options, observer: Observer | None) -> Iterator[Unit]:
    """Takes each program that is not machine code as far as the choice of a way to run it."""
    use = None
    for part, listing in _programs(source):
        if is_launcher(listing):
            use = preloaded_use(source.parts[part + 1 :]) if is_silent_loader(listing) else use
            continue
        refuse_oversized(listing)
        lines = parse(listing)
        paced = paced_loops_of(source, listing, lines, options)
        waits = waits_of(source, listing, lines, paced, options)
        program = _lower(source, listing, lines, observer, waits, resumable=True)
        run_passes(early_passes(options.effective_level), program, observer)
        use = memory_use(program, listing, lines, source.parts[part + 1 :], use)
        unit = _examine(part, listing, lines, program, use, paced)
        if use.without_hand_overs:
            unit.smaller = _examine(part, listing, lines, program, use.without_hand_overs, paced)
        if use.until_its_code:
            unit.until_its_code = _examine(part, listing, lines, program, use.until_its_code, paced)
        for each in filter(None, (unit, unit.until_its_code)):
            if (hand_overs := each.use.hand_overs).places and not each.errors:
                each.program = _lower(source, listing, lines, observer, waits, True, hand_overs)
                run_passes(early_passes(options.effective_level), each.program, observer)
        yield unit


def _programs(source: Source) -> list[tuple[int, Program]]:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_RECURSION))
    return [(part, each) for part, each in enumerate(source.parts) if isinstance(each, Program)]


def _lower(
    source: Source,
    listing: Program,
    lines: list[tree.Line],
    observer: Observer | None,
    waits: Insertions | None = None,
    resumable: bool = False,
    hand_overs: HandOvers = NO_HAND_OVERS,
) -> ir.Program:
    program = build(lines, listing.start, saved_variables(listing)[0], waits, resumable, hand_overs)
    program.runs_first = listing is source.programs[0]
    program.for_128 = need_of(source).is_128
    if observer:
        observer(build.__name__, program)
    return program


def _examine(
    part: int,
    listing: Program,
    lines: list[tree.Line],
    program: ir.Program,
    use: MemoryUse,
    paced: PacedLoops | None,
) -> Unit:
    """Gathers all that there is to tell the user about an analysed program."""
    found = [*saved_variables(listing)[1], *(paced.warnings if paced else ())]
    found += [*find_mistakes(program, lines), *find_defects(program), *use.diagnostics]
    found += [*_cut_short(listing, program), *_runs_on(listing, program)]
    return Unit(part, listing, lines, program, use, found, paced)


def _cut_short(listing: Program, program: ir.Program) -> Iterator[Diagnostic]:
    """A last line with no ENTER goes on into whatever lies after it in memory."""
    if listing.damaged is None or not listing.lines:
        return
    last = listing.lines[-1]
    is_open = bool(last.body) and listing.damaged.endswith(last.body)
    is_reached = any(each.origin.line == last.number for each in program.statements())
    if is_open and is_reached and not _fails_before_its_end(last):
        message = "the last line is cut short, so it runs on into the variables"
        help = "look for a whole copy of the program"
        yield Hazard("error", message, help, last.number, stop_reason=message)


def _runs_on(listing: Program, program: ir.Program) -> Iterator[Diagnostic]:
    """The ROM knows the end of the lines only by a byte that no line starts with."""
    if listing.start is None or not listing.variables or listing.variables[0] >= FIRST_NAME:
        return
    if any(isinstance(x.end, ir.Stop) and x.end.report == "0" for x in program.blocks):
        message = "the program runs on into more lines, which were saved as its variables"
        yield Diagnostic("error", message, "save them as a part of the program")


def _fails_before_its_end(line: Line) -> bool:
    """Whether its first statement is nonsense, whatever the rest of the line may have been."""
    match parse(Program("", [line]))[0].statements:
        case [tree.Nonsense(before=None), *_]:
            spans = (each.span for each in mistakes([line]) if each.statement == 1)
            return any(span and span[1] + _HIDDEN_NUMBER < len(line.body) for span in spans)
    return False


def paced_loops_of(
    source: Source, listing: Program, lines: list[tree.Line], options: Options
) -> PacedLoops | None:
    """The loops to pace, unless the whole program is paced or none of it."""
    if options.speed and (options.speed < inf or not options.keep_delays):
        return None
    frame_rates = {} if options.speed else listing.frame_rates
    if not frame_rates and not may_have_paced_loops(lines):
        return None
    is_slowed = (options.speed or options.game_speed) < inf
    return find_paced_loops(_chart(source, listing, lines), frame_rates, is_slowed)


def waits_of(
    source: Source,
    listing: Program,
    lines: list[tree.Line],
    paced: PacedLoops | None,
    options: Options,
) -> Insertions:
    """The waits to build into a tape. Python adds its own later."""
    if options.speed and options.speed < inf:
        return pace_everything(_chart(source, listing, lines), options.speed)
    return pace_loops(paced, options.game_speed) if paced else {}


def _chart(source: Source, listing: Program, lines: list[tree.Line]) -> Chart:
    saved = saved_variables(listing)[0]
    program = build(without_merges(lines), listing.start, saved, markers(lines), resumable=True)
    run_passes(FOR_CHART, program)
    return Chart(program, lines, need_of(source).is_128)


def saved_variables(listing: Program) -> tuple[bytes, list[Diagnostic]]:
    damage = find_damage(listing.variables)  # machine code, usually
    if damage is None:
        return listing.variables, []
    message = "some of what was saved as the variables cannot be read as such, and is left out"
    return listing.variables[:damage], [Diagnostic("warning", message, "`--tokenise` keeps it")]


def _of_part(diagnostics: Iterable[Diagnostic], part: int) -> list[Diagnostic]:
    return [replace(each, part=part) if each.part is None else each for each in diagnostics]
