"""Short cuts for most printing: to the upper screen, within one row, with nothing to scroll.

Each gives False, having done nothing, where the general code in `output` is needed.
"""

import re

from zxruntime.basic import costs
from zxruntime.basic.cells import ROW_ADDRESSES, colour, paint
from zxruntime.basic.channels import FIRST_COLUMN, TO_PRINTER, TOP_LINE, output_routine
from zxruntime.basic.colours import LOWER_SCREEN
from zxruntime.basic.context import context
from zxruntime.basic.output import note_last_glyph
from zxruntime.machine.rom import PRINT_OUT
from zxruntime.machine.screen import ATTRIBUTES, SCREEN
from zxruntime.machine.sysvars import DF_CC, DF_SZ, FLAGS, S_POSN, TV_FLAG

_LINE, _DF_CC_HIGH = S_POSN + 1, DF_CC + 1
_is_glyphs = re.compile(r"[ -\xa4]+").fullmatch


def is_current(memory: bytearray) -> bool:
    """Whether output goes to the upper screen, with no control code waiting for operands."""
    elsewhere = memory[FLAGS] & TO_PRINTER or memory[TV_FLAG] & LOWER_SCREEN
    return not elsewhere and output_routine(memory) == PRINT_OUT


def move(memory: bytearray, row: int, column: int) -> bool:
    if not (0 <= row <= 22 and 0 <= column < 32 and TOP_LINE - row > memory[DF_SZ]):
        return False
    context.credit -= costs.POSITION
    address = ROW_ADDRESSES[row] + column
    memory[S_POSN], memory[_LINE] = FIRST_COLUMN - column, TOP_LINE - row
    memory[DF_CC], memory[_DF_CC_HIGH] = address & 255, address >> 8
    return True


def show(memory: bytearray, text: str) -> bool:
    count, column, line = len(text), memory[S_POSN], memory[_LINE]
    if text == "\r":
        return line <= TOP_LINE and move(memory, TOP_LINE + 1 - line, 0)
    if count >= column or line <= memory[DF_SZ] or not _is_glyphs(text):
        return False
    if column == FIRST_COLUMN:
        address = ROW_ADDRESSES[TOP_LINE - line & 31]
    else:
        address = memory[DF_CC] | memory[_DF_CC_HIGH] << 8
    if not SCREEN <= address < ATTRIBUTES:
        return False
    context.credit -= costs.CHARACTER * count
    codes = text.encode("latin-1")
    paint(memory, address, codes)
    colour(memory, address, count)
    note_last_glyph(memory, codes)
    address += count
    memory[S_POSN], memory[DF_CC], memory[_DF_CC_HIGH] = column - count, address & 255, address >> 8
    return True
