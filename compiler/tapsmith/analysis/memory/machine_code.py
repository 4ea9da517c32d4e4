"""Reads the machine code that a rehearsal did not come to."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tapsmith.analysis.memory import private
from tapsmith.analysis.memory.accesses import Access, Kind
from tapsmith.analysis.memory.disassembly import CodeReader, is_empty
from tapsmith.analysis.memory.findings import VARIABLES, Findings, Intrusion
from tapsmith.ir import nodes as ir
from zxruntime.machine import pointers, rom
from zxruntime.machine.tape import CODE, DATA_FLAG, block_data, header_of

_FEW_ENTRIES = 4  # a USR whose address has no more values than this is read from each
_HEX = re.compile(r"(?:[0-9A-Fa-f]{2})+")
_LOAD_WORD = (b"\x2a", b"\xed\x4b", b"\xed\x5b")  # ld hl, bc or de from an address
_LOAD_ADDRESS = re.compile(rb"(?=[\x11\x21](..))", re.DOTALL)  # ld de,nn and ld hl,nn
_CALL = b"\xcd"


def add_unloaded_files(memory: bytearray, files: Sequence[bytes], found: Sequence[Access]) -> None:
    """Puts each CODE file where the program may LOAD it, if nothing is there yet."""
    places = {each.addresses for each in found if each.kind is Kind.LOAD}
    for first, second in pairwise(files):
        if (header := header_of(first)) and header.kind == CODE:
            data = block_data(second, DATA_FLAG, header.length) or b""
            for place in sorted(places, key=lambda each: each.start):
                if len(place) == len(data) and not any(memory[place.start : place.stop]):
                    memory[place.start : place.stop] = data


def read_other_calls(
    program: ir.Program,
    found: Sequence[Access],
    memory: bytearray,
    pieces: Sequence[bytes],
    findings: Findings,
) -> None:
    """Adds to the findings what the code behind each USR does.

    Where that code cannot be found, DATA and the other `pieces` are searched in its stead.
    """
    reader, lost = CodeReader(findings), []
    for call in (each for each in found if each.kind is Kind.USR):
        if call.touches(private.FREE_MEM):
            continue
        was_run = call.origin in findings.statements
        entries = call.addresses if len(call.addresses) <= _FEW_ENTRIES else ()
        for entry in entries:
            reader.read(memory, entry, call.origin, was_run or entry in findings.entries)
        if not was_run and all(is_empty(memory, entry) for entry in entries):
            lost.append(call.origin)
    for piece in [*_data_as_code(program), *pieces] if lost else ():
        findings.pointers.update(int.from_bytes(x, "little") for x in _LOAD_ADDRESS.findall(piece))
        for name, span in pointers.PLACES.items():
            if any(load + span.start.to_bytes(2, "little") in piece for load in _LOAD_WORD):
                deed = f"the machine code seems to read {name}"
                findings.intrude(Intrusion(lost[0], name, deed, suits_python=name == "VARS"))
        if _CALL + rom.LOOK_VARS.to_bytes(2, "little") in piece:
            deed = "the machine code seems to look for a variable"
            findings.intrude(Intrusion(lost[0], VARIABLES, deed, suits_python=True))


def _data_as_code(program: ir.Program) -> Iterator[bytes]:
    """The numbers in DATA as bytes, and then its strings of hexadecimal digits."""
    values = [each.value.value for each in program.data if isinstance(each.value, ir.Constant)]
    yield bytes(int(value) % 256 for value in values if not isinstance(value, str))
    texts = (value.replace(" ", "") for value in values if isinstance(value, str))
    yield bytes.fromhex("".join(filter(_HEX.fullmatch, texts)))
