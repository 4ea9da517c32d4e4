"""Finds the statements that may turn out to need the compiled program's own memory."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.memory.accesses import Access, Kind
from tapsmith.analysis.memory.claims import CLEAR_MARGIN, MemoryUse
from tapsmith.analysis.memory.doubts import Doubts
from tapsmith.analysis.memory.residence import with_whole_text
from tapsmith.diagnostics import Diagnostic
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import own_effects
from tapsmith.ir.hand_overs import HandOvers
from tapsmith.syntax.program import Program
from zxruntime.machine.screen import SCREEN, SCREEN_END

_REPEATABLE = (op.RND, op.RANDOM_BELOW, op.VAL, op.PEEK)  # the library puts SEED back
_LIBRARY_SIZE = 1500  # to hand over. This and the lines come out of the room that is kept in hope


def with_hand_overs(
    use: MemoryUse,
    program: ir.Program,
    source: Program,
    found: Sequence[Access],
    dims: Sequence[ir.Dim],
    doubts: Doubts,
) -> MemoryUse:
    """The same use, with those statements and the lines that the interpreter would need."""
    clashing, dims = list(_clashing(use, found)), list(filter(_is_repeatable, dims))
    places = {each.origin for each in clashing} | {each.origin for each in dims}
    if not places:
        return use
    only_strays = not dims and all(_aims_elsewhere(each, use, doubts) for each in clashing)
    # Where the file gives the address or the length, another tape may give any.
    places.update(x.origin for x in found if _is_tape_load(x) and not _is_fixed_block(x))
    return replace(
        use,
        hand_overs=HandOvers(frozenset(places), _running_loops(program, places)),
        without_hand_overs=_warned(use, clashing[0].origin) if only_strays else None,
        heap_growth=max(use.room.usual, use.heap_growth - use.text_size - _LIBRARY_SIZE),
        resident=with_whole_text(use.resident, source),
        diagnostics=(*unfindable(source, places), *use.diagnostics),
    )


def _clashing(use: MemoryUse, found: Sequence[Access]) -> Iterator[Access]:
    layouts = (use, *use.retreats())
    calls_code = any(each.kind is Kind.USR for each in found)
    for access in found:
        if access.kind is Kind.POKE or _is_tape_load(access):
            clashes = any(each.needs_guard(access.addresses) for each in layouts)
        else:
            lowest, highest = access.addresses[0], access.addresses[-1]
            is_unforeseen = lowest < use.text_end + CLEAR_MARGIN < highest
            clashes = access.kind is Kind.CLEAR and is_unforeseen and calls_code
        if clashes:
            yield access


def _aims_elsewhere(access: Access, use: MemoryUse, doubts: Doubts) -> bool:
    """Whether only a mistake could bring it to the compiled program."""
    if not _is_tape_load(access):
        return access.kind is Kind.POKE and (
            doubts.is_for_pictures(access) or doubts.is_for_reserved_memory(access)
        )
    starts = [each.range.low for each in access.node.operands[1:2] if each.range.constant]
    return any(SCREEN <= start < SCREEN_END or start > use.ceiling for start in starts)


def _warned(use: MemoryUse, origin: ir.Origin) -> MemoryUse:
    message = "if this statement strays into the compiled program, it gives report 4"
    help = "limit its address or length, or use `--way mixed`"
    warning = Diagnostic("warning", message, help, *origin)
    return replace(use, diagnostics=(*use.diagnostics, warning))


def _is_tape_load(access: Access) -> bool:
    return access.node.primitive is op.TAPE_CODE["LOAD"]


def _is_fixed_block(load: Access) -> bool:
    given = load.node.operands[1:]
    return len(given) == 2 and all(each.range.constant and each.range.low for each in given)


def _is_repeatable(dim: ir.Dim) -> bool:
    """Whether the interpreter can work its sizes out again."""
    nodes = (each for each in ir.walk(*dim.operands) if isinstance(each, ir.Apply))
    return dim.contents is None and all(
        each.primitive in _REPEATABLE or not own_effects(each) & op.Effect.ACTS for each in nodes
    )


def _running_loops(program: ir.Program, places: set[ir.Origin]) -> frozenset[str]:
    """The counters that a NEXT may step after one of these statements, with no FOR first."""
    liveness, live = Liveness(program), 0
    blocks = {b for b in program.blocks if any(each.origin in places for each in b.statements)}
    for subroutine in liveness.subroutines.values():
        if not all(blocks.isdisjoint(each.blocks) for each in (subroutine, *subroutine.callees)):
            blocks.update(subroutine.callers)
    for block in blocks:
        live |= liveness.live_out(block) | liveness.usage.reads(block.end)
    parts = (ir.Role.LIMIT, ir.Role.STEP, ir.Role.LOOP)
    return frozenset(each.name for each in liveness.usage.members(live) if each.role in parts)


def unfindable(source: Program, places: Collection[ir.Origin]) -> Iterator[Diagnostic]:
    """The interpreter is given a place by its number, so an earlier line must not hide that."""
    highest = -1
    for line in source.lines:
        if line.number <= highest and any(each.line == line.number for each in places):
            message = "this line may need the interpreter, which cannot find it by its number"
            yield Diagnostic("error", message, "number the lines in order", line.number)
        highest = max(highest, line.number)
