"""Finds what a program does that needs the interpreter. Each such thing is an error."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from tapsmith.analysis.memory import private
from tapsmith.analysis.memory.accesses import Access, Kind
from tapsmith.analysis.memory.claims import PROGRAM_START, STEERING, MemoryUse, overlap
from tapsmith.analysis.memory.findings import (
    LINES,
    STACK,
    VARIABLES,
    Findings,
    Hazard,
    Intrusion,
    Touch,
)
from tapsmith.ir import primitives as op
from tapsmith.ir.nodes import Apply, Origin
from tapsmith.ir.routes import POKED_JUMP
from tapsmith.ir.scope import numbered
from tapsmith.syntax import tree
from zxruntime.machine import pointers, sysvars

_FIRST_NUMBER = range(PROGRAM_START, PROGRAM_START + 2)
#: What machine code changes to set BASIC up afresh. Python allows that if it has no more to run.
_RESTARTING_BASIC = ("PROG", "VARS", "E LINE", "DATADD", STACK)
_KEEP_APART = "pass values with POKE and PEEK, in memory that CLEAR has reserved"


@dataclass
class Hazards:
    """All that is known of one program, from which `found` gives its errors and warnings."""

    lines: Sequence[tree.Line]
    nodes: Sequence[tuple[Origin, Apply]]
    accesses: Sequence[Access]
    findings: Findings
    use: MemoryUse
    remarks: Sequence[range]  # the text of each REM
    variables: range  # where the interpreter is sure to keep them
    filled: Sequence[range]  # where the program or its tape could put machine code
    for_tape: bool

    def found(self) -> list[Hazard]:
        """The first error or warning of each kind, errors first. Python gets every error."""
        found = self.all_found
        errors = [each for each in found if each.severity == "error"]
        warnings = _first_of_each((each for each in found if each.severity != "error"), "message")
        if self.for_tape:
            errors = _first_of_each(_first_of_each(errors, "line", "statement"), "message")
        return [*errors, *warnings]

    @cached_property
    def all_found(self) -> list[Hazard]:
        found = [each for access in self.accesses for each in self._of_access(access)]
        found += [*_of_statements(self.lines, self.accesses), *_of_tape(self.lines, self.nodes)]
        # What a rehearsal saw a POKE do no longer matters once that POKE has been translated.
        translated = {origin for origin, x in numbered(self.lines) if isinstance(x, tree.Empty)}
        translated |= _places_of(self.lines, POKED_JUMP)
        for intrusion in self.findings.intrusions:
            found += () if intrusion.origin in translated else self._of_intrusion(intrusion)
        if self.findings.interrupts and not self.for_tape:
            message = "the machine code takes over the interrupt, and may watch the interpreter"
            found.append(_error(self.findings.interrupts, message, "make a tape with bas2tap"))
        found += [each for touch in self._touches() for each in self._of_touch(touch)]
        return found

    def _of_intrusion(self, intrusion: Intrusion) -> Iterator[Hazard]:
        origin, subject, deed, writes, suits_python, escapes_guard = intrusion
        if subject in private.REPORTED and not self._ends_line(origin):
            suits_python = False
        restarts = subject == "LIST" or (writes and subject in _RESTARTING_BASIC)
        if self.for_tape or not (suits_python or (restarts and self._takes_over(origin))):
            message = f"{deed}, which needs the interpreter"
            yield _error(origin, message, _KEEP_APART, subject, deed if escapes_guard else "")
        elif subject == "VARS" and not writes:
            message = "the machine code reads the variables, which Python keeps in another order"
            yield _warning(origin, message, "it is right if it finds them by name", VARIABLES)

    def _ends_line(self, origin: Origin) -> bool:
        later = (x for at, x in numbered(self.lines) if at.line == origin.line and at > origin)
        return all(isinstance(each, tree.Rem | tree.Empty) for each in later)

    def _takes_over(self, origin: Origin) -> bool:
        """Whether its machine code is the rest of the program, which ends in the editor."""
        is_last = origin.line == self.lines[-1].number and self._ends_line(origin)
        return is_last and self.findings.enters_editor

    def changed_text(self) -> list[range]:
        return [touch.addresses for touch in self._touches() if self._rewrites(touch)]

    def _touches(self) -> Iterator[Touch]:
        """What the program was seen to use, and what it is sure to."""
        lines = range(PROGRAM_START, self.use.text_end)
        for each in self.accesses:
            addresses, is_block = each.addresses, each.kind in (Kind.LOAD, Kind.SAVE)
            is_exact = len(addresses) == 1 or (is_block and each.bounded)
            stays = addresses.start in lines and addresses[-1] in lines
            stays &= not any(overlap(addresses, remark) for remark in self.remarks)
            if each.kind is not Kind.CLEAR and (is_exact or stays):
                yield Touch(each.origin, addresses, each.kind in (Kind.POKE, Kind.LOAD))
        yield from self.findings.touches

    def _of_touch(self, touch: Touch) -> Iterator[Hazard]:
        if self._rewrites(touch):
            yield _error(
                touch.origin,
                "this changes the program's own lines, which would not change the compiled code",
                "keep the value in a variable",
                LINES,
            )
        elif overlap(touch.addresses, self.variables):
            message = "this uses the memory where the interpreter keeps the variables"
            yield _error(touch.origin, message, _KEEP_APART, VARIABLES)

    def _rewrites(self, touch: Touch) -> bool:
        """Whether it writes to any part of the lines that the interpreter obeys."""
        addresses = touch.addresses
        if not touch.writes or not overlap(addresses, range(PROGRAM_START, self.use.text_end)):
            return False
        if addresses.start in _FIRST_NUMBER and len(addresses) == 1:
            return not self._only_hides_first_line()
        kept = (each for each in self.remarks if each.start in self.use.resident.remarks)
        return not any(addresses.start in each and addresses[-1] in each for each in kept)

    def _only_hides_first_line(self) -> bool:
        """Whether the first line is a REM, whose number is POKEd to nothing but 0."""
        pokes = (each for each in self.accesses if each.kind is Kind.POKE)
        values = [x.node.operands[1].range for x in pokes if x.touches(PROGRAM_START, 2)]
        is_remark = PROGRAM_START in self.use.resident.remarks
        return is_remark and bool(values) and all(x.constant and not x.low for x in values)

    def _of_access(self, access: Access) -> Iterator[Hazard]:
        origin, addresses = access.origin, access.addresses
        match access.kind:
            case Kind.POKE:
                for variable, purpose in STEERING.items():
                    if addresses.start in variable and addresses[-1] in variable:
                        yield _error(
                            origin,
                            f"this POKEs {purpose}, and a compiled program has no interpreter to"
                            " obey it",
                            "remove the POKE",
                        )
            case Kind.PEEK | Kind.USR if self._asks_for_free_memory(access):
                yield _warning(origin, "a compiled program has a different amount of free memory")
            case Kind.PEEK:
                for name, span in (pointers.PLACES | pointers.WORKING).items():
                    if name != "VARS" and access.touches(span.start, len(span)):
                        message = f"this PEEKs {name}, which only the interpreter keeps"
                        yield _error(origin, message, "remove the PEEK", name)
            case Kind.USR if addresses.start >= self.use.text_end and not any(
                overlap(addresses, each) for each in self.filled
            ):
                yield _warning(
                    origin,
                    f"the machine code at {addresses.start} is not in this file; without it, USR"
                    " runs into whatever lies above, which is not the same in a compiled program",
                    "compile the tape that has the CODE block too",
                )
            case Kind.LOAD | Kind.SAVE if access.bounded and access.covers_pointers:
                yield _error(
                    origin,
                    "this block covers the interpreter's pointers, which a compiled program does"
                    " not have",
                    "leave the system variables out of it",
                )

    def _asks_for_free_memory(self, access: Access) -> bool:
        """That alone is not worth the interpreter, unless a rehearsal comes to it."""
        if access.kind is Kind.USR:
            return access.touches(private.FREE_MEM)
        if access.touches(sysvars.STKEND, 2):
            return True
        if not any(access.touches(each, 2) for each in private.ENDS_OF_VARIABLES):
            return False
        statements = (x for origin, x in numbered(self.lines) if origin == access.origin)
        return all(isinstance(each, tree.Print) for each in statements)


def _first_of_each(found: Iterable[Hazard], *fields: str) -> list[Hazard]:
    """Leaves out any diagnostic that agrees with an earlier one in these fields."""
    first: dict[object, Hazard] = {}
    for each in found:
        first.setdefault(attrgetter(*fields)(each), each)
    return list(first.values())


def _error(
    origin: Origin, message: str, help: str, subject: str = "", stop_reason: str = ""
) -> Hazard:
    return Hazard("error", message, help, *origin, subject=subject, stop_reason=stop_reason)


def _warning(origin: Origin, message: str, help: str = "", subject: str = "") -> Hazard:
    return Hazard("warning", message, help, *origin, subject=subject)


def _places_of(lines: Sequence[tree.Line], *keywords: str) -> set[Origin]:
    return {
        origin
        for origin, statement in numbered(lines)
        if isinstance(statement, tree.Tape | tree.Command) and statement.keyword in keywords
    }


def _of_statements(lines: Sequence[tree.Line], accesses: Sequence[Access]) -> Iterator[Hazard]:
    continues, colours = _places_of(lines, "CONTINUE"), _places_of(lines, *op.COLOURS)
    for access in accesses:
        if continues and access.kind is Kind.POKE and access.touches(sysvars.OLDPPC, 3):
            message = "this POKEs OLDPPC or OSPPC to steer CONTINUE, which compiled code cannot do"
            yield _error(access.origin, message, "use GO TO")
        elif access.origin in colours and access.touches(sysvars.ATTR_T, 3):
            message = "this PEEKs the temporary colours, which the interpreter has just reset"
            help, reason = "PEEK the permanent ones, at 23693", "it PEEKs the temporary colours"
            yield _error(access.origin, message, help, stop_reason=f"{reason} as they are reset")


def merges(lines: Sequence[tree.Line], nodes: Sequence[tuple[Origin, Apply]]) -> set[Origin]:
    """The MERGE statements that can be reached."""
    loads = (op.LOAD_PROGRAM, op.DISK_PROGRAM["MERGE"])
    return _places_of(lines, "MERGE") & {origin for origin, x in nodes if x.primitive in loads}


def _of_tape(lines: Sequence[tree.Line], nodes: Sequence[tuple[Origin, Apply]]) -> Iterator[Hazard]:
    merging = merges(lines, nodes)
    for origin, node in nodes:
        if origin in merging:
            yield _error(
                origin,
                "MERGE adds lines to a program, and compiled code cannot take new ones",
                "join the two listings before compiling",
                stop_reason="it MERGEs other lines",
            )
        elif node.primitive is op.VERIFY_PROGRAM:
            yield _warning(
                origin,
                "VERIFY of a compiled program checks that the tape can be read, for up to 16K, and"
                " not that it matches memory",
            )
