"""SAVE, LOAD and VERIFY."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from zxruntime.basic import variables, workspace
from zxruntime.basic.arrays import Array, StringArray
from zxruntime.basic.context import current, spend
from zxruntime.basic.numbers.exact import Numeric, word_of
from zxruntime.basic.scope import AnyArray, live_characters, live_numbers, stored_array
from zxruntime.basic.screen.channels import SCREEN_STREAM, select
from zxruntime.basic.screen.output import prompt, send
from zxruntime.basic.strings import to_codes
from zxruntime.basic.system import fetch, store
from zxruntime.machine import tape
from zxruntime.machine.deck import Wanted
from zxruntime.machine.reports import BasicError
from zxruntime.machine.state import CLOCK_HZ
from zxruntime.machine.sysvars import SCR_CT
from zxruntime.machine.tape import Header

NAME_LENGTH = 10
_KINDS = (b"Program", b"Number array", b"Character array", b"Bytes")


@dataclass(frozen=True)
class Program:
    """A program in Python, with what it needs of the tape or snapshot that it came from."""

    main: Callable[[], object]
    name: str = ""
    listing: bytes = b""  # the program area, for LIST, SAVE, PEEK and the FNs that VAL may call
    memory: Mapping[int, bytes] = field(default_factory=dict)
    ramtop: int | None = None
    guarded: bool = False  # stop with an error if it uses what only the interpreter has

    def blocks(self) -> list[bytes]:
        """The program's place on a tape."""
        size = len(self.listing)
        header = Header(tape.PROGRAM, to_codes(self.name), size, 0, size)
        first, second = tape.file_blocks(header, self.listing)
        block = _ProgramBlock(second)
        block.program = self
        return [first, block]


class _ProgramBlock(bytes):
    program: Program


class Chain(Exception):
    """LOAD has replaced the program: by another in Python, or by BASIC to run from a line."""

    def __init__(self, successor: Program | int) -> None:
        self.successor = successor


def file_name(name: str) -> str:
    """A name that SAVE accepts."""
    if not 0 < len(name) <= NAME_LENGTH:
        raise BasicError("F")
    return name


def _save(header: Header, data: bytes) -> None:
    context = current()
    prompt(context.memory, b"Start tape, then press any key.")
    context.world().save_block(tape.HEADER_FLAG, header.to_bytes())
    spend(CLOCK_HZ)
    context.world().save_block(tape.DATA_FLAG, data)


def _find(kind: int, name: str, is_verify: bool = False) -> Header:
    """Play the tape, naming each file on it, up to the header that is wanted."""
    memory, padded = current().memory, to_codes(name[:NAME_LENGTH]).ljust(NAME_LENGTH)
    wanted = Wanted(kind, padded if name else None, is_verify)
    while True:
        data = tape.block_data(
            current().world().load_block(wanted), tape.HEADER_FLAG, tape.HEADER_SIZE
        )
        if data is None:
            continue
        header = Header.from_bytes(data)
        select(memory, SCREEN_STREAM)
        memory[SCR_CT] = 3
        if header.kind < len(_KINDS):
            send(memory, b"\r" + _KINDS[header.kind] + b": " + header.name)
            if wanted.matches(header):
                send(memory, b"\r")
                return header


def _read(header: Header, block: bytes | None = None) -> bytes:
    data = tape.block_data(block or current().world().load_block(), tape.DATA_FLAG, header.length)
    if data is None:
        raise BasicError("R")
    return data


def _verify(header: Header, expected: bytes) -> None:
    if header.length != len(expected) or _read(header) != expected:
        raise BasicError("R")


def code_header(name: str, start: Numeric, length: Numeric) -> Header:
    return Header(tape.CODE, to_codes(file_name(name)), word_of(length), word_of(start))


def save_code(name: str, start: Numeric, length: Numeric) -> None:
    header = code_header(name, start, length)
    _save(header, fetch(header.start, header.length))


def _find_code(name: str, start: Numeric, length: Numeric, is_verify: bool = False) -> Header:
    most, address = word_of(length), word_of(start)
    header = _find(tape.CODE, name, is_verify)
    if 0 < most < header.length:
        raise BasicError("R")
    return header._replace(start=address or header.start)


def load_code(name: str = "", start: Numeric = 0, length: Numeric = 0) -> None:
    """`LOAD name$ CODE`. A start or length of 0 is the one on the tape."""
    header = _find_code(name, start, length)
    store(header.start, _read(header))


def verify_code(name: str = "", start: Numeric = 0, length: Numeric = 0) -> None:
    header = _find_code(name, start, length, is_verify=True)
    _verify(header, fetch(header.start, header.length))


def array_contents(array: AnyArray | str) -> tuple[int, bytes]:
    if isinstance(array, str):  # the ROM saves a plain string too, though it cannot load it
        return tape.CHARACTER_ARRAY, to_codes(array)
    kind = tape.CHARACTER_ARRAY if isinstance(array, StringArray) else tape.NUMBER_ARRAY
    return kind, variables.encode_array(stored_array(array))


def data_file(name: str, variable: str, array: AnyArray | str) -> tuple[Header, bytes]:
    kind, data = array_contents(array)
    letter = ord(variable[0]) & 0x1F | (0xC0 if kind == tape.CHARACTER_ARRAY else 0x80)
    return Header(kind, to_codes(file_name(name)), len(data), letter << 8), data


def save_data(name: str, variable: str, array: AnyArray | str) -> None:
    """`SAVE name$ DATA a()`, where `variable` is the array's BASIC name."""
    _save(*data_file(name, variable, array))


def _decode_array(data: bytes, is_text: bool) -> variables.NumberArray | variables.CharacterArray:
    try:
        return variables.decode_array(data, is_text)
    except variables.VariablesError:
        raise BasicError("R") from None


def numbers_from(data: bytes) -> Array:
    stored = _decode_array(data, is_text=False)
    assert isinstance(stored, variables.NumberArray)
    return live_numbers(stored)


def characters_from(data: bytes) -> StringArray:
    stored = _decode_array(data, is_text=True)
    assert isinstance(stored, variables.CharacterArray)
    return live_characters(stored)


def load_array(name: str = "") -> Array:
    """`LOAD name$ DATA a()`."""
    return numbers_from(_read(_find(tape.NUMBER_ARRAY, name)))


def load_string_array(name: str = "") -> StringArray:
    """`LOAD name$ DATA a$()`."""
    return characters_from(_read(_find(tape.CHARACTER_ARRAY, name)))


def verify_data(name: str, array: AnyArray | str) -> None:
    kind, data = array_contents(array)
    _verify(_find(kind, name, is_verify=True), data)


def program_file(name: str, line: Numeric) -> tuple[Header, bytes]:
    data, size = workspace.program_and_variables()
    return Header(tape.PROGRAM, to_codes(file_name(name)), len(data), word_of(line), size), data


def save_program(name: str, line: Numeric = tape.NO_AUTO_START) -> None:
    """Save the program's BASIC listing with its variables, to start at a line when loaded."""
    _save(*program_file(name, line))


def verify_program(name: str = "") -> None:
    _verify(_find(tape.PROGRAM, name, is_verify=True), workspace.program_and_variables()[0])


def pass_program(name: str = "") -> None:
    """Find and read a program, as MERGE does, when its lines are already in the module."""
    _read(_find(tape.PROGRAM, name))


def load_program(name: str = "") -> NoReturn:
    """Hand over to a program on the tape. The ROM interprets one that is not in Python."""
    header = _find(tape.PROGRAM, name)
    block = current().world().load_block()
    if isinstance(block, _ProgramBlock):
        raise Chain(block.program)
    start_saved_program(header, _read(header, block))


def start_saved_program(header: Header, data: bytes) -> NoReturn:
    """Put a program in the place of this one, and have the ROM run it if it has a first line."""
    workspace.set_program(data[: header.program_length], data[header.program_length :])
    if header.start >> 14:
        raise BasicError("0")
    raise Chain(header.start)
