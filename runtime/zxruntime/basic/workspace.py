"""BASIC's own memory, from PROG to STKEND, laid out for the ROM whenever it is called on."""

from zxruntime.basic import variables
from zxruntime.basic.context import current
from zxruntime.basic.scope import stored_form, visible_variables
from zxruntime.machine.reports import BasicError
from zxruntime.machine.sysvars import E_LINE, PROG, RAMTOP, STKBOT, STKEND, VARS, WORKSP

_END_OF_VARIABLES = b"\x80\r\x80"  # and an empty editing line
STACK_ROOM = 80  # what the ROM keeps free for its stack


def _write(address: int, data: bytes) -> int:
    if address + len(data) + STACK_ROOM > current().machine.word(RAMTOP):
        raise BasicError("4")
    current().machine.write(address, data)
    return address + len(data)


def set_program(listing: bytes, saved_variables: bytes = b"") -> None:
    machine = current().machine
    machine.set_word(VARS, _write(machine.word(PROG), listing))
    set_variables(saved_variables)


def set_variables(area: bytes) -> None:
    machine = current().machine
    end = _write(machine.word(VARS), area + _END_OF_VARIABLES)
    machine.set_word(E_LINE, end - 2)
    machine.set_word(WORKSP, end)
    set_work(b"")


def publish_variables(initials: str | None = None) -> None:
    """Copy the variables, or those with these initials, to where the ROM looks for them."""
    stored = {
        name: stored_form(name, value)
        for name, value in visible_variables().items()
        if initials is None or name[0] in initials
    }
    set_variables(variables.encode(stored))


def pad_variables(size: int) -> None:
    """Make the variables area longer by so many bytes, as far as there is room."""
    machine = current().machine
    room = machine.word(RAMTOP) - machine.word(WORKSP) - 2 * STACK_ROOM
    area = machine.read(machine.word(VARS), machine.word(E_LINE) - 1 - machine.word(VARS))
    set_variables(area + bytes([variables.END_MARKER]) * min(size, room))


def set_work(text: bytes, stacked: bytes = b"") -> int:
    """Fill the workspace and the calculator stack. Gives the workspace's address."""
    machine = current().machine
    start = machine.word(WORKSP)
    machine.set_word(STKBOT, start + len(text))
    machine.set_word(STKEND, _write(start, text + stacked))
    return start


def program_and_variables() -> tuple[bytes, int]:
    """What SAVE writes of a program, and how much of that is its lines."""
    publish_variables()
    machine = current().machine
    start = machine.word(PROG)
    return machine.read(start, machine.word(E_LINE) - 1 - start), machine.word(VARS) - start
