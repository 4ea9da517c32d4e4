"""What a program's own use of memory means for the place where its compiled form may lie."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from tapsmith.diagnostics import Diagnostic
from tapsmith.ir.hand_overs import NO_HAND_OVERS, HandOvers
from tapsmith.ir.nodes import Origin
from zxruntime.machine import sysvars
from zxruntime.machine.tape import Header

PROGRAM_START = 23755
DEFAULT_RAMTOP = 65367
MEMORY_END = 0x10000
CLEAR_MARGIN = 55  # CLEAR wants this much between the program and RAMTOP

#: System variables that steer the interpreter, and what a POKE to each is usually for.
STEERING = {
    range(sysvars.DEFADD, sysvars.DEFADD + 2): "DEFADD, to put other variables in scope",
    range(sysvars.ERR_SP, sysvars.ERR_SP + 2): "ERR SP, to trap errors",
    range(sysvars.NEWPPC, sysvars.NSPPC + 1): "NEWPPC and NSPPC, to jump",
    range(sysvars.PPC, sysvars.SUBPPC + 1): "PPC and SUBPPC, the statement that is running",
    range(sysvars.VARS, sysvars.VARS + 2): "VARS, the address of the variables",
    range(sysvars.PROG, sysvars.E_LINE + 2): "a pointer into the program",
    range(sysvars.CH_ADD, sysvars.CH_ADD + 2): "CH ADD, the interpreter's place",
    range(sysvars.WORKSP, sysvars.STKEND + 2): "a pointer to the interpreter's workspace",
}
#: Pointers to shapes: the default low byte, then where the shapes lie from the address.
FONTS = {
    sysvars.CHARS: (0, range(256, 1024)),
    sysvars.UDG: ((DEFAULT_RAMTOP + 1) % 256, range(168)),
}


def overlap(one: range, other: range) -> bool:
    return max(one.start, other.start) < min(one.stop, other.stop)


class Room(NamedTuple):
    """Bytes of heap to keep free, beyond those that the arrays are sure to need."""

    required: int = 0  # without them the program would stop, where the ROM goes on
    usual: int = 0  # worth any code but the very smallest
    ample: int = 0  # worth giving up speed for, as the data may take all that there is
    stack: int = 0  # the most that GO SUBs were seen to take
    is_open: bool = False  # the strings and arrays may outgrow the usual room
    beside_arrays: int = 0  # what a DIM of no known size must leave for the strings


class Resident(NamedTuple):
    """Lines that must be at PROG while the program runs."""

    text: bytes = b""
    last_line: int = 0
    remarks: range = range(0)  # the addresses of REMs that the program may change
    whole: bool = False  # the text is the whole program


class Parameters(NamedTuple):
    """What machine code was seen to take from the rest of its statement, as in `PRINT USR a,x`."""

    origin: Origin
    stop: int  # the address at which it left the interpreter
    by_value: bool  # it only has the ROM evaluate them


@dataclass(frozen=True)
class MemoryUse:
    """What is known of a program's own use of memory. By default it leaves it all to BASIC."""

    ceiling: int = DEFAULT_RAMTOP  # above this, memory is taken to be the program's own
    guessed_ramtop: int | None = None  # the ceiling, if a CLEAR could set RAMTOP lower still
    ramtop_at_load: int = DEFAULT_RAMTOP  # the lowest that earlier programs may have left
    claimed: tuple[range, ...] = ()  # by this program, or by earlier ones
    surely_claimed: tuple[range, ...] = ()  # the same, without what a POKE is only feared to reach
    suspected: tuple[range, ...] = ()  # where addresses that could not be bounded may lead
    unbounded: bool = False  # there are such addresses
    resident: Resident = Resident()
    text_end: int = PROGRAM_START  # where the program would end, if it were interpreted
    room: Room = Room()
    heap_growth: int = 0  # the one of those amounts that is being kept
    peak: int = 0  # the most that the interpreter was seen to keep above the lines; 0 if not run
    seconds: tuple[tuple[Origin, float], ...] = ()  # that it was seen to spend on each statement
    graphics_fixed: bool = True  # neither it nor an earlier one is seen to POKE UDG
    draws_itself: bool = False  # a POKE that is not guarded may set pixels
    #: The guarded POKEs that may. The guard tells the library, but the optimiser may remove it.
    guarded_draws: frozenset[Origin] = frozenset()
    calls_code: bool = False  # it has a USR, whose code may draw or may take over the interrupts
    paints_itself: bool = False  # a POKE may set attributes
    chained: bool = False  # another program LOADs it
    chains: bool = False  # it may LOAD another program
    for_128: bool = False  # it stays in 128 BASIC on a machine that has that
    disk_files: tuple[Header, ...] = ()  # the CODE that it or an earlier one may SAVE !
    pure_loader: bool = False  # it only loads and starts other things, so it may stay BASIC
    changed_text: tuple[range, ...] = ()  # where it is seen to write to its lines, REMs aside
    parameters: tuple[Parameters, ...] = ()
    stack_users: frozenset[Origin] = frozenset()  # their machine code needs the ROM's own stack
    plain_callers: frozenset[Origin] = frozenset()  # theirs is seen to need nothing of the kind
    is_meddled_with: bool = False  # it is seen to use more of the interpreter than its evaluator
    loses_control: bool = False  # it LOADs over the interpreter, or see Findings
    #: For a program that it LOADs: what it was seen to leave in memory, by address.
    left_behind: tuple[tuple[int, bytes], ...] = ()
    hand_overs: HandOvers = NO_HAND_OVERS
    #: The use to fall back on, if there is no room for the lines and only a stray POKE wants them.
    without_hand_overs: "MemoryUse | None" = None
    #: The use to try first, if only the machine code that ends the program needs the interpreter.
    until_its_code: "MemoryUse | None" = None
    diagnostics: tuple[Diagnostic, ...] = ()  # an error is something that needs the interpreter

    @property
    def text_size(self) -> int:
        return self.text_end - PROGRAM_START

    @property
    def forbidden(self) -> list[range]:
        """Where a POKE changes what compiled code takes for granted, in order of address."""
        remarks = self.resident.remarks
        text = (
            range(PROGRAM_START, remarks.start if remarks else PROGRAM_START),
            range(max(remarks.stop, PROGRAM_START), self.text_end),
        )
        graphics = [range(sysvars.UDG, sysvars.UDG + 2)] * self.graphics_fixed
        return [*STEERING, *graphics, *filter(None, text)]

    def needs_guard(self, addresses: range) -> bool:
        """Whether a POKE that is only known to fall among these must be checked when it runs."""
        if any(overlap(addresses, each) for each in self.forbidden):
            return True
        exposed = range(max(addresses.start, self.text_end), min(addresses.stop, self.ceiling))
        return bool(exposed) and not any(
            claim.start <= exposed.start and exposed.stop <= claim.stop for claim in self.claimed
        )

    def retreats(self) -> list["MemoryUse"]:
        """Looser limits to try in turn, when the code does not fit these.

        They give up room that the program is not known to need, and then go above RAMTOP.
        """
        sizes = sorted({min(self.heap_growth, x) for x in (self.room.usual, self.room.required)})
        below = [replace(self, heap_growth=size) for size in reversed(sizes)]
        retreats = [each for each in below if each.heap_growth < self.heap_growth]
        if self.ceiling >= DEFAULT_RAMTOP:
            return retreats
        warning = Diagnostic(
            "warning",
            f"the compiled program does not fit below RAMTOP {self.ceiling}, so it lies above, in"
            " memory that the program is not seen to use",
            help="if machine code uses that memory, raise the address in CLEAR",
        )
        claimed = (*self.claimed, *self.suspected)
        diagnostics = (*self.diagnostics, *([warning] if self.suspected else []))
        return retreats + [
            replace(each, ceiling=DEFAULT_RAMTOP, claimed=claimed, diagnostics=diagnostics)
            for each in below
        ]
