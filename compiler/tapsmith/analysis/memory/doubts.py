"""Sorts a program's PEEKs, POKEs and USRs by how much is known of their addresses."""

from collections.abc import Sequence
from functools import cached_property

from tapsmith.analysis.memory import private
from tapsmith.analysis.memory.accesses import EVERYWHERE, Access, Kind, addresses
from tapsmith.analysis.memory.claims import (
    DEFAULT_RAMTOP,
    FONTS,
    MEMORY_END,
    PROGRAM_START,
    overlap,
)
from tapsmith.analysis.memory.findings import ANY_ADDRESS, LINES, VARIABLES, Findings, Intrusion
from tapsmith.analysis.memory.provenance import Provenance, Sources
from tapsmith.analysis.memory.watch import STACK_LITTER
from tapsmith.ir.nodes import Program
from zxruntime.machine import pointers, sysvars

_CHANNELS = range(sysvars.P_RAMT + 2, PROGRAM_START)
_VARIABLES_ROOM = 2048  # above the lines; what lies further up is seldom reached by variables
#: An address that is worked out from one of these lies among shapes or on the screen.
_PICTURE_POINTERS = {
    start + byte for start in (sysvars.UDG, sysvars.CHARS, sysvars.DF_CC) for byte in (0, 1)
}
_VERBS = {Kind.POKE: "POKE", Kind.PEEK: "PEEK", Kind.USR: "USR", Kind.SAVE: "SAVE"}


class Doubts:
    def __init__(
        self, program: Program, found: Sequence[Access], text_end: int, ceiling: int
    ) -> None:
        self._program, self._found = program, found
        self._text_end, self._ceiling = text_end, ceiling
        #: Where an address means something else to the interpreter than to compiled code.
        self._risky = [
            *(pointers.PLACES | pointers.WORKING | pointers.STEERING).values(),
            range(text_end, min(text_end + _VARIABLES_ROOM, ceiling)),
            range(ceiling - STACK_LITTER, ceiling + 1),
        ]

    def call_for_rehearsal(self) -> bool:
        """Whether only running the program can show what memory it uses."""
        return any(map(self._is_doubtful, self._found))

    def judge(self, findings: Findings) -> None:
        """Adds what the listing shows of the addresses that a short run may not come to."""
        for access in self._found:
            if access.kind not in _VERBS or len(access.addresses) == 1:
                continue
            if access.kind is Kind.SAVE and access.addresses != EVERYWHERE:
                continue
            if any(overlap(access.addresses, each) for each in self._risky):
                self._judge(access, findings)

    def _judge(self, access: Access, findings: Findings) -> None:
        origin, span, verb = access.origin, access.addresses, _VERBS[access.kind]
        sources = self._sources(access)
        if any(_follows(sources, each) for each in private.ENDS_OF_VARIABLES):
            findings.intrude(
                Intrusion(
                    origin, VARIABLES, f"this {verb} uses an address that follows the variables"
                )
            )
        elif _follows(sources, sysvars.VARS):
            if not _follows(sources, sysvars.PROG):  # with both, it is measuring the lines
                findings.intrude(
                    Intrusion(origin, VARIABLES, f"this {verb} uses an address among the variables")
                )
        elif sources.is_typed and not (sources.bases or sources.pointers or sources.is_stored):
            if access.kind is not Kind.SAVE and not access.bounded:
                findings.intrude(
                    Intrusion(origin, ANY_ADDRESS, f"this {verb} uses whatever address is typed")
                )
        elif access.kind is not Kind.SAVE and self._may_use_all(access, sources):
            for name in private.names_among(pointers.PLACES | pointers.WORKING, span):
                findings.intrude(Intrusion(origin, name, f"this {verb} comes to {name}"))
            if span.stop > PROGRAM_START:
                swept = range(max(span.start, PROGRAM_START), span.stop)
                findings.touch(origin, swept, access.kind is Kind.POKE)
        elif origin not in findings.statements:
            self._judge_unseen(access, sources, findings)

    def _judge_unseen(self, access: Access, sources: Sources, findings: Findings) -> None:
        """No run has shown where it leads, so it is judged by where it starts from."""
        lines, verb = range(PROGRAM_START, self._text_end), _VERBS[access.kind]
        if _follows(sources, sysvars.PROG) or any(base in lines for base in sources.bases):
            if access.kind is Kind.POKE and not access.bounded:
                findings.intrude(
                    Intrusion(access.origin, LINES, "this POKE uses an address among the lines")
                )
            elif access.kind is not Kind.POKE:
                findings.touch(access.origin, lines, False)
        watched = pointers.STEERING if access.kind is Kind.POKE else pointers.PLACES
        for base in sorted(sources.bases):
            for name in private.names_among(watched, range(base, base + 1)):
                findings.intrude(Intrusion(access.origin, name, f"this {verb} comes to {name}"))

    def _may_use_all(self, access: Access, sources: Sources) -> bool:
        """Whether its range is what the program means, and not just all that could be proved."""
        by_chance = sources.is_chance and not (sources.is_stored or sources.is_running)
        if by_chance and access.bounded and not self.is_for_pictures(access):
            return True
        if access.kind is Kind.POKE and self._provenance.sources(access.node.operands[1]).is_read:
            return False  # such a loop is often left to run out of DATA
        return self._provenance.is_swept(access.address)

    def _is_doubtful(self, access: Access) -> bool:
        if access.kind in (Kind.USR, Kind.CLEAR):
            return access.kind is Kind.USR or not access.bounded
        if access.kind is Kind.POKE and overlap(access.addresses[:1], _CHANNELS):
            return True  # it may put machine code behind PRINT or INPUT
        if access.kind is Kind.POKE and self._may_point_low(access):
            return True
        reaches_lines = len(access.addresses) > 1 and overlap(
            access.addresses, range(PROGRAM_START, self._text_end)
        )
        if not reaches_lines and not any(overlap(access.addresses, x) for x in self._risky):
            return False
        return access.kind is Kind.LOAD or not self.is_for_pictures(access)

    def _may_point_low(self, poke: Access) -> bool:
        """Whether it may move the font or the UDGs to the lines or the variables."""
        pages = addresses(poke.node.operands[1], graphics_fixed=False)
        low = range(sysvars.KSTATE // 256 - 4, (self._text_end + _VARIABLES_ROOM) // 256)
        return any(poke.touches(pointer + 1) for pointer in FONTS) and overlap(pages, low)

    def is_for_pictures(self, access: Access) -> bool:
        """Whether it starts from the screen, a font or the UDGs, and from nothing else."""
        sources = self._sources(access)
        bases = [x for x in sources.bases if x < sysvars.KSTATE or DEFAULT_RAMTOP < x < MEMORY_END]
        if len(bases) < len(sources.bases) or not sources.pointers <= _PICTURE_POINTERS:
            return False
        moved = sources.pointers and not self._pictures_stay
        return bool(bases or sources.pointers) and not moved

    def is_for_reserved_memory(self, access: Access) -> bool:
        """Whether it starts from above RAMTOP, and from nothing else."""
        sources = self._sources(access)
        is_known = bool(sources.bases) and not (sources.pointers or sources.is_typed)
        return is_known and min(sources.bases) > self._ceiling

    @cached_property
    def _pictures_stay(self) -> bool:
        """Whether no POKE is seen to move the UDGs."""
        pokes = (each for each in self._found if each.kind is Kind.POKE)
        return not any(each.touches(sysvars.UDG, 2) for each in pokes)

    def _sources(self, access: Access) -> Sources:
        return self._provenance.sources(access.address)

    @cached_property
    def _provenance(self) -> Provenance:
        return Provenance(self._program)


def _follows(sources: Sources, pointer: int) -> bool:
    return not sources.pointers.isdisjoint((pointer, pointer + 1))
