"""Works out which RAM a program uses for itself, so that compiled code can keep out of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from math import prod

from tapsmith.analysis.memory.accesses import (
    EVERYWHERE,
    Access,
    Kind,
    accesses,
    addresses,
    applications,
    disk_files,
    graphics_stay,
)
from tapsmith.analysis.memory.claims import (
    CLEAR_MARGIN,
    DEFAULT_RAMTOP,
    FONTS,
    MEMORY_END,
    PROGRAM_START,
    MemoryUse,
    Parameters,
    overlap,
)
from tapsmith.analysis.memory.clashes import with_hand_overs
from tapsmith.analysis.memory.code_size import code_size, size_of_trees
from tapsmith.analysis.memory.doubts import Doubts
from tapsmith.analysis.memory.endings import until_its_code
from tapsmith.analysis.memory.estimates import Estimates
from tapsmith.analysis.memory.findings import LINES, Findings, Intrusion
from tapsmith.analysis.memory.hazards import Hazards, merges
from tapsmith.analysis.memory.loaders import is_loader, is_takeover
from tapsmith.analysis.memory.machine_code import add_unloaded_files, read_other_calls
from tapsmith.analysis.memory.paging import may_change_bank, paging_writes
from tapsmith.analysis.memory.provenance import Provenance
from tapsmith.analysis.memory.rehearsal import Rehearsal, rehearse
from tapsmith.analysis.memory.residence import remark_texts, resident, with_whole_text
from tapsmith.analysis.memory.room import NUMBER_SIZE, Demand
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.ir.ranges import ANY, BYTE, FALSE, SIGNED_WORD, Range, rounded
from tapsmith.ir.scope import numbered
from tapsmith.syntax import tree
from tapsmith.syntax.program import Program
from zxruntime.machine import sysvars, tape
from zxruntime.machine.models import PAGED_RAM
from zxruntime.machine.screen import ATTRIBUTES, SCREEN, SCREEN_END

_SCREEN = range(SCREEN, SCREEN_END)
PIXELS, _COLOURS = range(SCREEN, ATTRIBUTES), range(ATTRIBUTES, SCREEN_END)
_NEIGHBOURHOOD = 2048  # how far past a known address an unbounded one is taken to reach
_LIBRARY_ROOM = 14_000
#: Below the lines, what one program can set up for the next: fonts, UDGs and channels.
_OUTLAST_LOAD = (
    range(sysvars.CHARS, sysvars.CHARS + 2),
    range(sysvars.UDG, sysvars.UDG + 2),
    range(sysvars.P_RAMT + 2, PROGRAM_START),
)


def memory_use(
    program: ir.Program,
    source: Program,
    lines: Sequence[tree.Line],
    following: Sequence[Program | bytes] = (),
    earlier: MemoryUse | None = None,
    *,
    for_tape: bool = True,
) -> MemoryUse:
    """Works out what memory a program uses, and what follows from that.

    `program` has its ranges, and `lines` are `source` parsed. `following` is the rest of the tape,
    and `earlier` is the use of the program before this one. The program is run on the ROM to settle
    whatever the listing leaves in doubt.
    """
    nodes = list(applications(program))
    used = {node.primitive for _, node in nodes}
    headers = _headers(following)
    before = earlier if earlier and earlier.chains else MemoryUse()
    graphics_fixed = before.graphics_fixed and graphics_stay(nodes)
    on_disk = (*before.disk_files, *disk_files(nodes, graphics_fixed))
    found = accesses(nodes, headers, on_disk, graphics_fixed)
    found = _keeping_to_graphics(program, found) if graphics_fixed else found
    pages = any(map(may_change_bank, paging_writes(program)))
    text_end = PROGRAM_START + len(source.to_bytes())
    own = [each for each in found if each.addresses.stop > text_end]
    unbounded = [each for each in own if _is_unbounded(each, text_end)]
    first_ramtop = min(before.ceiling, source.ramtop or MEMORY_END)
    ceiling = min([first_ramtop, *_ramtops(program, found, text_end)])
    is_pure = for_tape and is_loader(program, used, found) and not merges(lines, nodes)
    leaves_memory = op.LOAD_PROGRAM in used and any(isinstance(x, Program) for x in following)

    doubts = Doubts(program, found, text_end, ceiling)
    demand = Demand(program, headers, text_end - PROGRAM_START, ceiling - text_end)
    is_tight = for_tape and demand.is_worth_measuring()
    run = Rehearsal()
    damaged = _damaged(program, lines)
    is_doubtful = not is_pure and (is_tight or bool(damaged) or doubts.call_for_rehearsal())
    if is_doubtful or (leaves_memory and own):
        memory = {**dict(before.left_behind), **source.memory}
        run = _observe(program, source, following, found, memory, first_ramtop)
    found = [each for each in found if not _is_another_file(each, run, text_end)]
    findings = run.findings
    for origin in sorted(damaged & run.obeyed):
        deed = "the ROM makes some sense of this damaged statement"
        findings.intrude(Intrusion(origin, LINES, deed, escapes_guard=True))
    observed = set(findings.touches)
    doubts.judge(findings)
    needed = (x.addresses for x in findings.touches if x in observed or not x.writes)
    touched = _merged([each.addresses for each in findings.touches])
    seen = [range(max(x.start, text_end), x.stop) for x in touched if x.stop > text_end]

    ceiling = min(ceiling, run.ramtop)
    graphics_fixed &= not run.moves_graphics
    ramtop_unknown = any(each.kind is Kind.CLEAR for each in unbounded)
    left_at = PROGRAM_START if before.guessed_ramtop else before.ceiling
    inherited = [*before.claimed, *(range(at, at + len(x)) for at, x in source.memory.items())]
    fonts = list(_fonts(found))
    font_unbounded = any(len(each) > _NEIGHBOURHOOD for each in fonts)
    named = [
        *inherited,
        *(each.addresses for each in own if _is_claim(each, text_end)),
        *(each for each in fonts if len(each) <= _NEIGHBOURHOOD),
        *([range(PAGED_RAM, MEMORY_END)] if pages else []),
    ]
    claimed = _merged([*named, *seen])
    starts = [*(each.start for each in seen), *(each[-1] for each in seen), *findings.pointers]
    suspected = [*before.suspected, *_suspects(program, own, unbounded, font_unbounded, text_end)]
    suspected += _neighbourhoods(starts, text_end)
    room = demand.room(run.variables, run.workspace, run.stack, run.was_growing)
    aimed = [each for each in found if not _only_strays_to_lines(each, doubts, text_end)]
    kept = resident(source, lines, aimed, used, touched)
    use = MemoryUse(
        ceiling=ceiling,
        guessed_ramtop=ceiling if ramtop_unknown else None,
        ramtop_at_load=min(left_at, before.ramtop_at_load),
        claimed=claimed,
        surely_claimed=_merged([*named, *needed]),
        suspected=_merged(suspected),
        unbounded=bool(unbounded),
        resident=with_whole_text(kept, source) if findings.enters_editor else kept,
        text_end=text_end,
        room=room,
        heap_growth=room.ample,
        peak=run.peak,
        seconds=tuple(run.seconds.items()),
        chained=before.chains,
        chains=op.LOAD_PROGRAM in used,
        graphics_fixed=graphics_fixed,
        for_128=program.for_128,
        disk_files=on_disk,
        pure_loader=is_pure,
        parameters=tuple(_parameters(findings)),
        stack_users=frozenset(findings.stack_users),
        plain_callers=frozenset(x for x, ended in findings.first_calls.items() if ended)
        - findings.meddlers,
        is_meddled_with=bool(findings.meddlers),
        loses_control=findings.loses_control or any(map(is_takeover, found)),
        left_behind=_left_behind(run, claimed, ceiling) if leaves_memory else (),
    )
    filled = [*inherited, *_filled(found, bool(headers), text_end)]
    filled += [each.addresses for each in findings.touches if each.writes]
    variables = range(text_end, text_end + max(demand.fixed_size, len(source.variables)) + 1)
    hazards = Hazards(
        lines, nodes, found, findings, use, remark_texts(source), variables, filled, for_tape
    )
    pokes = [each for each in found if each.kind is Kind.POKE]
    if run.moves_graphics:  # then USR "a" may be anywhere, the screen included
        pokes = [replace(each, addresses=addresses(each.address, False)) for each in pokes]
    draws = [each for each in pokes if overlap(each.addresses, PIXELS)]
    guarded_draws = [x for x in draws if any(overlap(x.addresses, y) for y in use.forbidden)]
    use = replace(
        use,
        draws_itself=pages or len(guarded_draws) < len(draws),
        guarded_draws=frozenset(each.origin for each in guarded_draws),
        calls_code=any(each.kind is Kind.USR for each in found),
        paints_itself=any(overlap(each.addresses, _COLOURS) for each in pokes),
        changed_text=_merged(hazards.changed_text()),
        diagnostics=tuple(hazards.found()),
    )
    if not for_tape or is_pure:
        return use
    use = with_hand_overs(use, program, source, found, demand.open_dims(room), doubts)
    errors = [each for each in hazards.all_found if each.severity == "error"]
    return replace(use, until_its_code=until_its_code(use, program, source, found, errors))


def preloaded_use(following: Sequence[Program | bytes]) -> MemoryUse:
    """The use of a loader that only brings in the CODE files which follow it, above its RAMTOP."""
    files = (each for each in _headers(following) if each.kind == tape.CODE)
    claimed = [range(x.start, x.start + x.length) for x in files if x.start > PROGRAM_START]
    ceiling = min([DEFAULT_RAMTOP, *(each.start - 1 for each in claimed)])
    return MemoryUse(ceiling=ceiling, claimed=_merged(claimed), chains=True)


def spare_memory(program: ir.Program, use: MemoryUse) -> float:
    """A cautious guess at the bytes that can be spent on speed without making it too big."""
    claimed = sum(len(range(each.start, min(each.stop, use.ceiling))) for each in use.claimed)
    shared = [*(each.value for each in program.data), *(each.body for each in program.functions)]
    code = _LIBRARY_ROOM + code_size(program.blocks) + size_of_trees(shared)
    return use.ceiling - use.text_end - code - claimed - _array_bytes(program) - use.room.usual


def _array_bytes(program: ir.Program) -> float:
    """The least that the DIMs take, with a word for an element that only ever holds one."""
    dims: list[ir.Dim] = []
    given: dict[ir.Variable, Range] = {}
    for each in program.statements():
        if isinstance(each, ir.Store) and isinstance(target := each.operands[0], ir.Element):
            value = each.operands[1].range
            given[target.variable] = value.join(given.get(target.variable, value))
        elif isinstance(each, ir.Transfer) or (isinstance(each, ir.Dim) and each.contents):
            given[each.variable] = ANY
        if isinstance(each, ir.Dim):
            dims.append(each)

    def item_size(array: ir.Variable) -> int:
        if array.type is op.Type.TEXT:
            return 1
        return 2 if given.get(array, FALSE).within(SIGNED_WORD) else NUMBER_SIZE

    return sum(item_size(x.variable) * prod(max(n.range.low, 1) for n in x.operands) for x in dims)


def poke_needs_guard(use: MemoryUse, address: ir.Expression) -> bool:
    return use.needs_guard(addresses(address, use.graphics_fixed))


def _keeping_to_graphics(program: ir.Program, found: list[Access]) -> list[Access]:
    """Narrows the addresses that reach the UDGs through variables, as in `FOR a=USR "a" TO ...`."""
    wide = [each for each in found if each.kind in (Kind.POKE, Kind.PEEK) and not each.bounded]
    if not wide or not program.uses(op.USR_TEXT):
        return found
    provenance, graphics = Provenance(program), EVERYWHERE[DEFAULT_RAMTOP + 1 :]
    narrow = {each for each in wide if provenance.is_among_graphics(each.address)}
    return [replace(each, addresses=graphics) if each in narrow else each for each in found]


def _observe(
    program: ir.Program,
    source: Program,
    following: Sequence[Program | bytes],
    found: Sequence[Access],
    memory: Mapping[int, bytes],
    ramtop: int,
) -> Rehearsal:
    """Rehearses the program, and then reads the machine code that the run did not come to."""
    calls = any(each.kind is Kind.USR for each in found)
    run = rehearse(source, following, memory, ramtop, for_128=program.for_128, calls_code=calls)
    add_unloaded_files(run.memory, _files(following), found)
    pieces = [*(line.body for line in source.lines[:1]), *memory.values(), *_files(following)]
    read_other_calls(program, found, run.memory, pieces, run.findings)
    return run


def _damaged(program: ir.Program, lines: Sequence[tree.Line]) -> set[ir.Origin]:
    """The statements that can be reached, and that compiled code would end with report C."""
    stops = (block.end for block in program.blocks if isinstance(block.end, ir.Stop))
    return {each.origin for each in stops if each.report == "C"} & {
        origin
        for origin, statement in numbered(lines)
        if isinstance(statement, tree.Nonsense) and isinstance(statement.before, tree.Print | None)
    }


def _is_another_file(access: Access, run: Rehearsal, text_end: int) -> bool:
    """Whether it is a file that would overwrite BASIC, and the LOAD was seen to take another."""
    seen = run.loads.get(access.origin)
    if access.kind is not Kind.LOAD or not access.bounded or not seen or access.addresses in seen:
        return False
    is_longer = any(each.start == access.addresses.start for each in seen)
    return is_longer and overlap(access.addresses, range(sysvars.KSTATE, text_end))


def _only_strays_to_lines(access: Access, doubts: Doubts, text_end: int) -> bool:
    """Whether it is a POKE for memory above RAMTOP, whose range is loose enough to take them in."""
    is_loose = (
        access.kind is Kind.POKE and access.addresses.start < text_end < access.addresses.stop
    )
    return is_loose and doubts.is_for_reserved_memory(access)


def _parameters(findings: Findings) -> Iterator[Parameters]:
    for origin, stop in findings.resumes.items():
        yield Parameters(origin, stop, origin not in findings.meddlers)


def _filled(found: Sequence[Access], has_files: bool, text_end: int) -> Iterator[range]:
    """The memory that POKE or LOAD could put machine code in."""
    # If a LOAD has no file, the code was meant to come from that, and not from a stray POKE.
    lacks_file = not has_files and any(each.kind is Kind.LOAD for each in found)
    for each in found:
        writes = each.kind is Kind.POKE or (each.kind is Kind.LOAD and has_files)
        # A run of POKEs that starts in the printer buffer, say, is unlikely to get as far as code.
        strays = _is_unbounded(each, text_end) and not SCREEN_END <= each.addresses.start < text_end
        if writes and (each.bounded or (strays and not lacks_file)):
            yield each.addresses


def _files(following: Sequence[Program | bytes]) -> list[bytes]:
    """The blocks before the next program."""
    blocks = takewhile(lambda part: isinstance(part, bytes), following)
    return [block for block in blocks if isinstance(block, bytes)]


def _headers(following: Sequence[Program | bytes]) -> list[tape.Header]:
    return [header for header in map(tape.header_of, _files(following)) if header]


def _ramtops(program: ir.Program, found: Sequence[Access], text_end: int) -> Iterator[int]:
    """The lowest RAMTOP that each CLEAR can set, or else an estimate of it."""
    for access in found:
        if access.kind is not Kind.CLEAR:
            continue
        lowest = access.addresses.start
        if lowest < text_end + CLEAR_MARGIN:
            lowest = Estimates(program).of(access.node.operands[0]) or 0
        if lowest >= text_end + CLEAR_MARGIN:
            yield lowest


def _is_claim(access: Access, text_end: int) -> bool:
    """Whether the compiled program must keep out of every address that this may use.

    A range that starts in the screen or the lines is probably meant for them alone, and reaches
    further only because the analysis is loose. A POKE with such a range is guarded instead.
    """
    exact = access.kind in (Kind.LOAD, Kind.SAVE)
    placed = exact or access.addresses.start >= text_end
    return access.kind is not Kind.CLEAR and access.bounded and placed


def _is_unbounded(access: Access, text_end: int) -> bool:
    """Whether it may write or run anywhere, with no sign that it is meant for the screen."""
    if access.kind is Kind.CLEAR:
        return access.addresses.start < text_end + CLEAR_MARGIN
    if access.kind in (Kind.PEEK, Kind.SAVE) or access.bounded:
        return False
    if access.addresses.start >= DEFAULT_RAMTOP or access.addresses.start in _SCREEN:
        return False
    return not any(
        (isinstance(node, ir.Constant) and node.value in _SCREEN)
        or (isinstance(node, ir.Apply) and node.primitive is op.USR_TEXT)
        for node in ir.walk(access.node.operands[0])
    )


def _suspects(
    program: ir.Program,
    own: Sequence[Access],
    unbounded: Sequence[Access],
    font_unbounded: bool,
    text_end: int,
) -> Iterator[range]:
    """Guesses where machine code and unbounded addresses may reach.

    A guess is avoided only while there is room. The guards and the warnings cover wrong ones.
    """
    starts = [each.addresses.start for each in own if each.kind is Kind.USR and each.bounded]
    if unbounded or font_unbounded:
        spans = (each.addresses for each in unbounded)
        yield from (span for span in spans if text_end <= span.start and span.stop < MEMORY_END)
        starts.append(DEFAULT_RAMTOP - _NEIGHBOURHOOD)
        estimates = Estimates(program)
        starts += [estimates.of(each.node.operands[0]) or 0 for each in unbounded]
        starts += [
            int(node.value)
            for node in program.expressions()
            if isinstance(node, ir.Constant) and isinstance(node.value, int | float)
        ]
    yield from _neighbourhoods(starts, text_end)


def _neighbourhoods(starts: Iterable[int], text_end: int) -> Iterator[range]:
    return (range(x, x + _NEIGHBOURHOOD) for x in starts if x in EVERYWHERE[text_end:])


def _left_behind(
    run: Rehearsal, claimed: Sequence[range], ramtop: int
) -> tuple[tuple[int, bytes], ...]:
    """The memory that is still as the program left it when the next one starts."""
    areas = _merged([*claimed, *_OUTLAST_LOAD, range(ramtop + 1, MEMORY_END)]) if run.memory else ()
    return tuple((each.start, bytes(run.memory[each.start : each.stop])) for each in areas)


def _fonts(found: Sequence[Access]) -> Iterator[range]:
    """Where the shapes may be, after each POKE to the high byte of CHARS or UDG."""
    for pointer, (default, shapes) in FONTS.items():
        lows, highs = (_values_poked(found, pointer + offset) for offset in (0, 1))
        for high in highs:
            for low in lows or [range(default, default + 1)]:
                first, last = (low[end] + 256 * high[end] for end in (0, -1))
                if last >= PROGRAM_START:
                    yield range(first + shapes.start, last + shapes.stop)


def _values_poked(found: Sequence[Access], address: int) -> list[range]:
    values = (
        rounded(each.node.operands[1].range)
        for each in found
        if each.kind is Kind.POKE and each.addresses == range(address, address + 1)
    )
    return [
        range(int(each.low), int(each.high) + 1) if each.within(BYTE) else range(256)
        for each in values
    ]


def _merged(spans: Sequence[range]) -> tuple[range, ...]:
    merged: list[range] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, span.stop))
        else:
            merged.append(span)
    return tuple(merged)
