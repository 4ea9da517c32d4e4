"""The statements of the 128's RAM disk, which `zx.disk` offers under the names of the tape's."""

import struct
from typing import NoReturn

from zxruntime.basic import workspace
from zxruntime.basic.arrays import Array, StringArray
from zxruntime.basic.context import current
from zxruntime.basic.io import disk_files, tapes
from zxruntime.basic.numbers.exact import Numeric, word_of
from zxruntime.basic.paging import in_128_basic, require_128
from zxruntime.basic.scope import AnyArray
from zxruntime.basic.screen.channels import select
from zxruntime.basic.screen.colours import reset_temporary
from zxruntime.basic.screen.output import send
from zxruntime.basic.strings import to_codes
from zxruntime.basic.system import store
from zxruntime.machine import tape
from zxruntime.machine.reports import BasicError
from zxruntime.machine.rom import ROM_SIZE
from zxruntime.machine.sysvars import PROG
from zxruntime.machine.tape import Header

#: Starts each file: its kind, length, address, program length or array's name, and first line.
_HEADER = struct.Struct("<BHHHH")
_NO_NAME = "\xff"  # what the ROM looks for when the name is empty


def _padded(name: str) -> bytes:
    return to_codes(name[: tapes.NAME_LENGTH]).ljust(tapes.NAME_LENGTH)


def _save(header: Header, data: bytes) -> None:
    address, detail = header.start, header.program_length
    if header.kind == tape.PROGRAM:
        address = current().machine.word(PROG)
    elif header.kind != tape.CODE:
        detail = header.start >> 8
    opening = _HEADER.pack(header.kind, header.length, address, detail, header.start)
    disk_files.add(header.name.ljust(tapes.NAME_LENGTH), opening + data)
    current().renew_credit()


def _load(kind: int, name: str) -> tuple[Header, bytes]:
    """A file, with the header that it would have on a tape."""
    require_128()
    disk_files.page_home()
    contents = disk_files.read(_padded(name or _NO_NAME))
    found, length, address, detail, line = _HEADER.unpack_from(contents)
    if found != kind:
        raise BasicError("b")
    current().renew_credit()
    header = Header(kind, b"", length, line if kind == tape.PROGRAM else address, detail)
    return header, contents[_HEADER.size :]


def save_code(name: str, start: Numeric, length: Numeric) -> None:
    require_128()
    header = tapes.code_header(name, start, length)
    disk_files.page_home()
    if guard := current().guard:
        guard.check_read(header.start, header.length)
    # The editor's ROM does the copying, so that is the ROM that gets saved.
    machine = current().machine
    memory = machine.roms[0] + machine.read(ROM_SIZE, 0x10000 - ROM_SIZE)
    _save(header, (memory * 2)[header.start : header.start + header.length])


def load_code(name: str, start: Numeric = 0, length: Numeric = 0) -> None:
    """`LOAD !name$ CODE`, and also VERIFY !, which on the ROM loads the file."""
    most, address = word_of(length), word_of(start)
    header, data = _load(tape.CODE, name)
    if 0 < most < header.length:
        raise BasicError("c")
    store(address or header.start, data)


def save_data(name: str, variable: str, array: AnyArray | str) -> None:
    require_128()
    disk_files.page_home()
    _save(*tapes.data_file(name, variable, array))


def load_array(name: str) -> Array:
    return tapes.numbers_from(_load(tape.NUMBER_ARRAY, name)[1])


def load_string_array(name: str) -> StringArray:
    return tapes.characters_from(_load(tape.CHARACTER_ARRAY, name)[1])


def verify_data(name: str, array: AnyArray | str) -> None:
    """Check that a file would fit in an array. The ROM's VERIFY ! then loads it."""
    _check_room(name, *tapes.array_contents(array))


def _check_room(name: str, kind: int, present: bytes) -> None:
    if 0 < len(present) < _load(kind, name)[0].length:
        raise BasicError("c")


def save_program(name: str, line: Numeric = tape.NO_AUTO_START) -> None:
    require_128()
    disk_files.page_home()
    _save(*tapes.program_file(name, line))


def verify_program(name: str) -> None:
    """Check that a saved program would fit in the place of this one."""
    _check_room(name, tape.PROGRAM, workspace.program_and_variables()[0])


def load_program(name: str) -> NoReturn:
    """Hand over to a saved program, which the ROM interprets."""
    tapes.start_saved_program(*_load(tape.PROGRAM, name))


def catalogue() -> None:
    """CAT !, which prints the files' names in the order of their codes."""
    if not in_128_basic():
        raise BasicError("O")
    memory = current().memory
    select(memory, 2)
    disk_files.page_home()
    for name in sorted(disk_files.names()):
        if any(name):  # the ROM starts by looking for a name that comes after ten zeros
            send(memory, name + b"\r")
            reset_temporary(memory)
    current().renew_credit()


def erase(name: str) -> None:
    require_128()
    if not 0 < len(name) <= tapes.NAME_LENGTH:
        raise BasicError("f")
    disk_files.page_home()
    disk_files.remove(_padded(name))
    current().renew_credit()
