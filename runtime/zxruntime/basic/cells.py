"""Painting, clearing and scrolling character cells. Rows count from 0 at the top."""

from zxruntime.basic.colours import INVERSE_ON, OVER_ON, recolouring
from zxruntime.basic.context import context
from zxruntime.machine.charset import FIRST_BLOCK, FIRST_UDG
from zxruntime.machine.screen import ATTRIBUTES, COLUMNS, ROWS, SCREEN, inverted
from zxruntime.machine.sysvars import CHARS, P_FLAG, UDG

#: The eight rows past the bottom are where the ROM strays when it backspaces off the top.
ROW_ADDRESSES = [SCREEN + (row & 0x18) * 0x100 + (row & 7) * COLUMNS for row in range(32)]

_HALVES = (b"\x00", b"\x0f", b"\xf0", b"\xff")
_BLOCKS = [_HALVES[n & 3] * 4 + _HALVES[n >> 2] * 4 for n in range(16)]
_FEW = 8  # fewer cells than this are quicker one by one than a pixel line at a time


def pattern_of(memory: bytearray, code: int) -> bytes | bytearray:
    """The eight bytes that draw a character, a block graphic or a UDG."""
    if code < FIRST_BLOCK:
        start = memory[CHARS] + (memory[CHARS + 1] << 8) + 8 * code
    elif code < FIRST_UDG:
        return _BLOCKS[code - FIRST_BLOCK]
    else:
        start = memory[UDG] + (memory[UDG + 1] << 8) + 8 * (code - FIRST_UDG)
    if start > 0xFFF8:
        return context.machine.read(start & 0xFFFF, 8)
    return memory[start : start + 8]


def paint(memory: bytearray, address: int, codes: bytes, stride: int = 0x100) -> None:
    """Draw characters side by side, with `stride` bytes from each pixel line to the next."""
    height = 8 * stride
    flags = memory[P_FLAG] & (OVER_ON | INVERSE_ON)
    if not flags and len(codes) < _FEW:
        for code in codes:
            memory[address : address + height : stride] = pattern_of(memory, code)
            address += 1
        return
    patterns = b"".join([pattern_of(memory, code) for code in codes])
    if flags & INVERSE_ON:
        patterns = inverted(patterns)
    count = len(codes)
    if flags & OVER_ON:
        starts = range(address, address + count)
        old = b"".join([memory[start : start + height : stride] for start in starts])
        patterns = (int.from_bytes(patterns) ^ int.from_bytes(old)).to_bytes(8 * count)
    if count < _FEW:
        for cell in range(count):
            memory[address : address + height : stride] = patterns[8 * cell : 8 * cell + 8]
            address += 1
    else:
        for line in range(8):
            memory[address : address + count] = patterns[line::8]
            address += stride


def colour(memory: bytearray, address: int, count: int) -> None:
    """Give the temporary colours to cells painted at this address."""
    start = ATTRIBUTES | (address + 0x700) >> 3 & 0x300 | address & 0xFF
    if count == 1:
        memory[start] = recolouring(memory)[memory[start]]
    else:
        cells = slice(start, start + count)
        memory[cells] = memory[cells].translate(recolouring(memory))


def clear_rows(memory: bytearray, top: int, attribute: int) -> None:
    """Clear from a row to the bottom of the screen."""
    if top & 7:
        blank = bytes((8 - (top & 7)) * COLUMNS)
        for start in range(ROW_ADDRESSES[top], ROW_ADDRESSES[top] + 0x800, 0x100):
            memory[start : start + len(blank)] = blank
    thirds = SCREEN + (top + 7) // 8 * 0x800
    memory[thirds:ATTRIBUTES] = bytes(ATTRIBUTES - thirds)
    colour_rows(memory, top, ROWS, attribute)


def colour_rows(memory: bytearray, top: int, end: int, attribute: int) -> None:
    cells = bytes((attribute,)) * ((end - top) * COLUMNS)
    memory[ATTRIBUTES + top * COLUMNS : ATTRIBUTES + top * COLUMNS + len(cells)] = cells


def scroll_rows(memory: bytearray, top: int, attribute: int) -> None:
    """Move the rows below `top` up by one, and clear the last."""
    start = top * COLUMNS
    for line in range(SCREEN, SCREEN + 0x800, 0x100):
        upper, middle, lower = (slice(at, at + 0x100) for at in range(line, ATTRIBUTES, 0x800))
        pixels = memory[upper] + memory[middle] + memory[lower] + bytes(COLUMNS)
        del pixels[start : start + COLUMNS]
        memory[upper], memory[middle] = pixels[:0x100], pixels[0x100:0x200]
        memory[lower] = pixels[0x200:]
    end = ATTRIBUTES + ROWS * COLUMNS
    memory[ATTRIBUTES + start : end - COLUMNS] = memory[ATTRIBUTES + start + COLUMNS : end]
    colour_rows(memory, ROWS - 1, ROWS, attribute)
