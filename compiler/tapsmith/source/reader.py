"""Reads a file of any supported form."""

import math
import re
import sys
from os import PathLike
from pathlib import Path

from tapsmith.diagnostics import Diagnostic, refusal
from tapsmith.source.program import Source
from tapsmith.source.tapes import tape_parts
from tapsmith.source.text import Numbering, TextReader
from zxruntime.machine.tape import TapeError, tap_blocks

STANDARD_INPUT = "-"
MAX_TEXT_SIZE = 2 << 20
MAX_FILE_SIZE = 32 << 20
MAX_BLOCKS = 10_000

_SNAPSHOTS = ("sna", "z80", "szx")
_SIGNATURES = {b"ZXTape!\x1a": "tzx", b"ZXST": "szx", b"\x13\0\0": "tap"}
_ENCODINGS = ["ascii", "utf_8", "utf_32", "utf_16", "cp1252", "latin_1"]  # likeliest first
_FORMS = "Tapsmith reads listings, .tap and .tzx tapes, and .sna, .z80 and .szx snapshots"


def read_source(path: str | PathLike[str], numbering: Numbering | None = None) -> Source:
    """Read a listing, tape or snapshot, or standard input for `-`. Raises CompileError."""
    try:
        if path == STANDARD_INPUT:
            return read_bytes(sys.stdin.buffer.read(MAX_FILE_SIZE + 1), "<stdin>", numbering)
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_SIZE + 1)
    except OSError as error:
        raise refusal(f"cannot read it: {error.strerror}") from None
    return read_bytes(data, str(path), numbering)


def read_bytes(data: bytes, file_name: str, numbering: Numbering | None = None) -> Source:
    if not data:
        raise refusal("the file is empty")
    if len(data) > MAX_FILE_SIZE:
        raise refusal(f"the file is bigger than the limit of {MAX_FILE_SIZE >> 20} MB")
    kind = Path(file_name).suffix[1:].lower()
    if kind not in _SNAPSHOTS:
        kind = next((each for start, each in _SIGNATURES.items() if data.startswith(start)), kind)
    if kind in _SNAPSHOTS:
        from tapsmith.source.snapshots import snapshot_program

        return Source(file_name, [snapshot_program(data, kind, _tape_name(file_name))])
    if kind in ("tap", "tzx"):
        return _read_tape(data, kind, file_name)
    return read_text(_decode(data), file_name, numbering)


def read_text(
    text: str, file_name: str = "<listing>", numbering: Numbering | None = None
) -> Source:
    source = TextReader(text, file_name, _tape_name(file_name), numbering or Numbering()).read()
    if not source.programs:
        raise refusal("there are no lines of BASIC in the file")
    return source


def _decode(data: bytes) -> str:
    if len(data) > MAX_TEXT_SIZE:
        raise refusal(f"a listing cannot be bigger than {MAX_TEXT_SIZE >> 20} MB", _FORMS)
    from charset_normalizer import from_bytes

    # Listings are thick with symbols, so how untidy a decoding looks says nothing about it.
    decodings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, steps=1)
    text = str(min(decodings, key=lambda each: _ENCODINGS.index(each.encoding)))
    if "\0" in text:
        raise refusal("this file is not a BASIC program", _FORMS)
    return text


def _read_tape(data: bytes, kind: str, file_name: str) -> Source:
    try:
        blocks, warnings = (tap_blocks(data), []) if kind == "tap" else _tzx_blocks(data)
    except TapeError as error:
        help = "the file is damaged, or is not a tape; look for another copy"
        raise refusal(f"this is not a whole .{kind} tape: {error}", help) from None
    if len(blocks) > MAX_BLOCKS:
        raise refusal(f"the tape has more than the limit of {MAX_BLOCKS:,} blocks")
    source = Source(file_name, tape_parts(blocks), warnings=warnings)
    if not source.programs:
        raise refusal("there is no BASIC program on this tape")
    return source


def _tzx_blocks(data: bytes) -> tuple[list[bytes], list[Diagnostic]]:
    from skoolkit import SkoolKitError
    from skoolkit.tape import parse_tzx

    # SkoolKit does not notice that the last block is short, but it then misses one added after it.
    empty_text = b"\x30\x00"
    try:
        found = parse_tzx(data + empty_text, stop=MAX_BLOCKS + 3, info=False).blocks
    except (SkoolKitError, LookupError) as error:
        raise TapeError(
            str(error) if isinstance(error, SkoolKitError) else "it is cut off"
        ) from None
    if found[-1].block_id != empty_text[0] and len(found) <= MAX_BLOCKS:
        raise TapeError(f"block {len(found)} is cut off")
    warnings = []
    if any(0x11 <= block.block_id <= 0x19 for block in found):
        message = "the tape has blocks for a loader of its own, whose timing is not kept"
        warnings.append(Diagnostic("warning", message, "only the ROM's LOAD can read the result"))
    return [bytes(block.data) for block in found if block.data], warnings


def _tape_name(file_name: str) -> str:
    return re.sub(r"[^ -~]", "?", Path(file_name).stem.strip("<>"))[:10]
