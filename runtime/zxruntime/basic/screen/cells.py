"""Painting, clearing and scrolling character cells. Rows count from 0 at the top."""

from zxruntime.basic.context import current
from zxruntime.basic.screen.colours import INVERSE_ON, OVER_ON, recolouring
from zxruntime.basic.screen.font import BLOCKS
from zxruntime.machine.charset import FIRST_BLOCK, FIRST_UDG
from zxruntime.machine.rom import CHAR_SET
from zxruntime.machine.screen import ATTRIBUTES, COLUMNS, ROWS, SCREEN, SCREEN_END, inverted
from zxruntime.machine.sysvars import CHARS, P_FLAG, UDG

#: The eight rows past the bottom are where the ROM strays when it backspaces off the top.
ROW_ADDRESSES = [SCREEN + (row & 0x18) * 0x100 + (row & 7) * COLUMNS for row in range(32)]

_CHARS_HIGH, _UDG_HIGH, _END_PAGE = CHARS + 1, UDG + 1, SCREEN_END >> 8
_ROM_FONT = CHAR_SET - 8 * ord(" ")  # as CHARS has it
_FEW = 4  # fewer cells than this are quicker one by one than a pixel line at a time


def pattern_of(memory: bytearray, code: int) -> bytes | bytearray:
    """The eight bytes that draw a character, a block graphic or a UDG."""
    if code < FIRST_BLOCK:
        start = memory[CHARS] + (memory[CHARS + 1] << 8) + 8 * code
    elif code < FIRST_UDG:
        return BLOCKS[code - FIRST_BLOCK]
    else:
        start = memory[UDG] + (memory[UDG + 1] << 8) + 8 * (code - FIRST_UDG)
    if start > 0xFFF8:
        return current().machine.read(start & 0xFFFF, 8)
    return memory[start : start + 8]


def paint(memory: bytearray, address: int, codes: bytes, stride: int = 0x100) -> None:
    """Draw characters side by side, with `stride` bytes from each pixel line to the next."""
    flags, count = memory[P_FLAG] & (OVER_ON | INVERSE_ON), len(codes)
    font = memory[CHARS] | memory[_CHARS_HIGH] << 8
    if _ROM_FONT < font < SCREEN_END or memory[_UDG_HIGH] < _END_PAGE:
        _paint_in_turn(memory, address, codes, stride, flags)
        return
    if count >= _FEW:
        text = bytearray(codes)  # since memory would make a bytearray of each line of bytes
        for table in current().font.lines():
            pattern, end = text.translate(table), address + count
            memory[address:end] = _mixed(pattern, memory[address:end], flags) if flags else pattern
            address += stride
        return
    for code in codes:
        shape, end = pattern_of(memory, code), address + 8 * stride
        if flags:
            shape = _mixed(shape, memory[address:end:stride], flags)
        memory[address:end:stride] = shape
        address += 1


def _paint_in_turn(memory: bytearray, address: int, codes: bytes, stride: int, flags: int) -> None:
    """Goes a byte at a time as the ROM does, for shapes that may lie in the screen itself."""
    for cell, code in enumerate(codes, address):
        for line, at in enumerate(range(cell, cell + 8 * stride, stride)):
            pixels = pattern_of(memory, code)[line : line + 1]
            (memory[at],) = _mixed(pixels, memory[at : at + 1], flags)


def _mixed(pattern: bytes | bytearray, old: bytearray, flags: int) -> bytes:
    new = inverted(bytes(pattern)) if flags & INVERSE_ON else bytes(pattern)
    if flags & OVER_ON:
        return (int.from_bytes(new) ^ int.from_bytes(old)).to_bytes(len(new))
    return new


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
