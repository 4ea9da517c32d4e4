"""Stops a program at the moment when it uses something that only the interpreter has.

Python keeps no variables, GO SUB stack or place in the Spectrum's memory. A program that may look
for them there is `guarded`: every address that it or its machine code uses is checked as it runs.
"""

from math import prod
from typing import TYPE_CHECKING

from zxruntime.basic.context import Context
from zxruntime.basic.guard.lines import Lines
from zxruntime.basic.scope import AnyArray, Held, from_notes, visible_variables
from zxruntime.basic.workspace import STACK_ROOM, set_variables
from zxruntime.machine import sysvars as sv
from zxruntime.machine.pointers import PLACES, STEERING, WORKING, named
from zxruntime.machine.reports import InterpreterNeeded, Report
from zxruntime.machine.world import World

if TYPE_CHECKING:
    from zxruntime.z80.routines import Routines

#: What a FOR adds to its variable. Python does not know which variables have been given one.
LOOP_SIZE = 13
_WORKSPACE = 64  # what an ordinary statement uses beyond the variables
_END_MARKER = 2  # bytes at RAMTOP that only a RETURN without a GO SUB looks at
_NUMBER_SIZE = 5


def by_address(variables: dict[str, range], *but_not: str) -> dict[int, str]:
    return {at: name for name, span in variables.items() if name not in but_not for at in span}


_SCRATCH = named(2, "DEFADD", "K CUR", "X PTR") | named(1, "BREG") | named(30, "MEMBOT")
_UNKNOWN = by_address(PLACES | WORKING | _SCRATCH, "VARS")
#: NEWPPC does nothing until NSPPC is set, and ERR SP nothing until there is a report.
_OBEYED = by_address(STEERING | named(2, "WORKSP", "STKBOT", "STKEND"), "NEWPPC", "ERR SP")
_FOR_CONTINUE = by_address(named(2, "OLDPPC") | named(1, "OSPPC"))


class Guard:
    """Judges the program's own statements. `machine_code` does the same for what they call."""

    def __init__(self, context: Context) -> None:
        self._context, self._machine = context, context.machine
        self.lines = Lines(b"", self._machine.word(sv.PROG))
        self.has_own_handler = False  # machine code has chosen where a report goes
        self.has_moved_err_sp = False
        context.watched.update(range(sv.KSTATE, 0x10000))

    def start(self, listing: bytes) -> None:
        """Call this as each program of the tape starts."""
        self.lines = Lines(listing, self._machine.word(sv.PROG))

    def routines(self, world: World) -> "Routines":
        from zxruntime.basic.guard.machine_code import GuardedRoutines

        return GuardedRoutines(world, self._context, self)

    def check_read(self, start: int, size: int = 1) -> None:
        addresses = range(start, start + size)
        for address in range(start, min(addresses.stop, self.lines.area.start)):
            if address in PLACES["E LINE"] and not _variables():
                set_variables(b"")  # which puts it just where the interpreter has it
            elif address in _UNKNOWN:
                raise InterpreterNeeded(f"it reads {_UNKNOWN[address]}")
        if area := self._area_among(addresses):
            raise InterpreterNeeded(f"it reads {area}")

    def write(self, start: int, data: bytes) -> None:
        """Stores the bytes of a POKE or a LOAD, if the interpreter would take no notice of them."""
        machine, lines = self._machine, self.lines
        for address, value in zip(range(start, lines.area.stop), data, strict=False):
            if address in lines.area and not lines.may_change(address, value):
                raise InterpreterNeeded("it changes the program's own lines")
            if name := _OBEYED.get(address) or (lines.has_continue and _FOR_CONTINUE.get(address)):
                raise InterpreterNeeded(f"it changes {name}")
            self.has_moved_err_sp |= address in WORKING["ERR SP"]
        if area := self._area_among(range(start, start + len(data))):
            raise InterpreterNeeded(f"it changes {area}")
        err_sp = machine.word(sv.ERR_SP)
        machine.write(start, data)
        machine.set_word(sv.ERR_SP, err_sp)  # the ROM's routines are still given a stack there

    def check_report(self, report: Report) -> None:
        """Every report goes through ERR SP, even `0 OK`."""
        if self.has_own_handler or self.has_moved_err_sp:
            raise InterpreterNeeded(f"the program traps its report, `{report}`", report[1:])

    @property
    def stack(self) -> range:
        """Where the interpreter has its stack, or leaves it littered."""
        top = self._machine.word(sv.ERR_SP) + 2
        return range(top + _END_MARKER - STACK_ROOM, top)

    def _area_among(self, addresses: range) -> str | None:
        """The name of the interpreter's part of the memory above the lines, if they reach one."""
        first, stack = self.lines.area.stop, self.stack
        if addresses.stop <= first or addresses.start >= stack.stop or not addresses:
            return None
        size = sum(_most_bytes(*each) for each in _variables().items())
        if addresses.start < first + size + _WORKSPACE:
            return "the variables, or the workspace beyond them"
        return "the interpreter's stack" if addresses.stop > stack.start else None


def _variables() -> dict[str, Held]:
    with from_notes():
        return visible_variables()


def _most_bytes(name: str, value: Held) -> int:
    """The most that the interpreter could need for a variable."""
    if isinstance(value, str):
        return 3 + len(value)
    if isinstance(value, AnyArray):
        element = 1 if name.endswith("$") else _NUMBER_SIZE
        return 4 + 2 * len(value.dimensions) + element * prod(value.dimensions)
    return len(name) + _NUMBER_SIZE + LOOP_SIZE * (len(name) == 1)
