"""PLOT, DRAW and CIRCLE, and the functions that read the screen."""

from collections.abc import Sequence
from functools import lru_cache

from zxruntime.basic import colours, costs
from zxruntime.basic.colours import INVERSE_ON, OVER_ON
from zxruntime.basic.context import context, spend
from zxruntime.basic.exact import Numeric, raw, signed_byte_of, size_of
from zxruntime.basic.functions import PI, cos, sin, sqr
from zxruntime.basic.numbers import (
    Value,
    add,
    divide,
    multiply,
    rounded,
    subtract,
    to_byte,
    to_signed_byte,
)
from zxruntime.basic.printing import Control, send_items
from zxruntime.machine.reports import BasicError
from zxruntime.machine.screen import ATTRIBUTES, COLUMNS, SCREEN, inverted, line_offset
from zxruntime.machine.sysvars import CHARS, COORDS, MASK_T, P_FLAG, TV_FLAG

_HEIGHT = 176
_LINES = [SCREEN + line_offset(_HEIGHT - 1 - y) for y in range(_HEIGHT)]
_CELLS = [ATTRIBUTES + (_HEIGHT - 1 - y) // 8 * COLUMNS for y in range(_HEIGHT)]
_MOST_SEGMENTS = 252


def _pixel_table(bit: int, flags: int) -> bytes:
    keep = 255 if flags & OVER_ON else 255 ^ bit
    flip = 0 if flags & INVERSE_ON else bit
    return bytes([old & keep ^ flip for old in range(256)])


@lru_cache
def _pixel_tables(flags: int) -> list[bytes]:
    """For each x, what plotting there makes of each byte."""
    return [_pixel_table(0x80 >> x, flags) for x in range(8)] * COLUMNS


def _take_colours(items: Sequence[Control]) -> bytearray:
    """Drawing changes only the ink of a cell, unless its own items say otherwise."""
    memory = context.memory
    memory[TV_FLAG] &= ~colours.LOWER_SCREEN
    colours.reset_temporary(memory)
    memory[MASK_T] |= 0xF8
    memory[P_FLAG] &= ~colours.PAPER_CONTRASTS
    if items:
        send_items(memory, items)
    return memory


def drawing_colours(*items: Control) -> None:
    """Take a drawing's colours now, as the ROM does before it works out the coordinates."""
    _take_colours(items)


def _finish(memory: bytearray) -> None:
    colours.reset_temporary(memory)
    spend(0)


def plot(x: Numeric, y: Numeric, *items: Control) -> None:
    memory = _take_colours(items)
    _plot(memory, size_of(x), size_of(y))
    _finish(memory)


def _plot(memory: bytearray, x: int, y: int) -> None:
    context.credit -= costs.PIXEL
    memory[COORDS], memory[COORDS + 1] = x, y
    if y >= _HEIGHT:
        raise BasicError("B")
    address, cell = _LINES[y] + (x >> 3), _CELLS[y] + (x >> 3)
    memory[address] = _pixel_tables(memory[P_FLAG] & (OVER_ON | INVERSE_ON))[x][memory[address]]
    memory[cell] = colours.recolouring(memory)[memory[cell]]


def draw(dx: Numeric, dy: Numeric, *items: Control) -> None:
    """A straight line from the last point plotted."""
    memory = _take_colours(items)
    _line(memory, signed_byte_of(dx), signed_byte_of(dy))
    _finish(memory)


def _line(memory: bytearray, dx: int, dy: int) -> None:
    x, y = memory[COORDS], memory[COORDS + 1]
    step_x, step_y = -1 if dx < 0 else 1, -1 if dy < 0 else 1
    length, rise = max(abs(dx), abs(dy)), min(abs(dx), abs(dy))
    straight_x, straight_y = (step_x, 0) if length == abs(dx) else (0, step_y)
    pixels = _pixel_tables(memory[P_FLAG] & (OVER_ON | INVERSE_ON))
    recolour = colours.recolouring(memory)
    context.credit -= costs.PIXEL * length
    error = length >> 1
    for _ in range(length):
        error += rise
        if error >= length:
            error -= length
            x += step_x
            y += step_y
        else:
            x += straight_x
            y += straight_y
        if not (0 <= x <= 255 and 0 <= y < _HEIGHT):
            raise BasicError("B")
        address, cell = _LINES[y] + (x >> 3), _CELLS[y] + (x >> 3)
        memory[address] = pixels[x][memory[address]]
        memory[cell] = recolour[memory[cell]]
    memory[COORDS], memory[COORDS + 1] = x, y


def _line_to(memory: bytearray, x: Value, y: Value) -> None:
    dx, dy = add(x, -memory[COORDS]), add(y, -memory[COORDS + 1])
    _line(memory, to_signed_byte(dx), to_signed_byte(dy))


class _Polygon:
    """The chords that stand in for an arc: each is the one before, turned a little."""

    def __init__(self, size: Value, angle: Value) -> None:
        context.credit -= costs.POLYGON
        wanted = rounded(abs(divide(angle, divide(2, sqr(size)))))
        self.sides = min((wanted & ~3) + 4, _MOST_SEGMENTS)
        self.turn = divide(angle, self.sides)
        self.sine = sin(self.turn)
        self.half_sine = sin(multiply(self.turn, 0.5))
        square = multiply(self.half_sine, self.half_sine)
        self.cosine = -add(add(square, square), -1)

    def draw(self, memory: bytearray, x: Value, y: Value, dx: Value, dy: Value) -> None:
        """All the chords but the last, given the start and the first of them."""
        context.credit -= costs.POLYGON_SIDE * self.sides
        sine, cosine = self.sine, self.cosine
        for _ in range(self.sides - 1):
            x, y = add(x, dx), add(y, dy)
            _line_to(memory, x, y)
            dx, dy = (
                add(multiply(dx, cosine), -multiply(dy, sine)),
                add(multiply(dx, sine), multiply(dy, cosine)),
            )


def arc(dx: Numeric, dy: Numeric, angle: Numeric, *items: Control) -> None:
    """`DRAW dx,dy,angle`."""
    memory = _take_colours(items)
    across, up = raw(dx), raw(dy)
    if not _curve(memory, across, up, raw(angle)):
        _line(memory, to_signed_byte(across), to_signed_byte(up))
    _finish(memory)


def _curve(memory: bytearray, dx: Value, dy: Value, angle: Value) -> bool:
    """Draw an arc, unless it is too slight to differ from a straight line."""
    half_sine = sin(multiply(angle, 0.5))
    if not half_sine or (size := abs(divide(add(abs(dx), abs(dy)), half_sine))) < 1:
        return False
    polygon = _Polygon(size, angle)
    ratio = divide(polygon.half_sine, half_sine)
    across, up = multiply(dx, ratio), multiply(dy, ratio)
    swing = multiply(subtract(angle, polygon.turn), 0.5)
    sine, cosine = sin(swing), cos(swing)
    first_x = add(multiply(up, sine), multiply(across, cosine))
    first_y = subtract(multiply(up, cosine), multiply(across, sine))
    context.credit -= costs.ARC
    if add(abs(first_y), abs(first_x)) < 1:
        return False
    x, y = memory[COORDS], memory[COORDS + 1]
    polygon.draw(memory, x, y, first_x, first_y)
    _line_to(memory, add(dx, x), add(dy, y))
    return True


def circle(x: Numeric, y: Numeric, radius: Numeric, *items: Control) -> None:
    memory = _take_colours(items)
    if not _circle(memory, raw(x), raw(y), abs(raw(radius))):
        _plot(memory, size_of(x), size_of(y))
    _finish(memory)


def _circle(memory: bytearray, x: Value, y: Value, radius: Value) -> bool:
    """Draw a circle, unless it is too small to differ from a point."""
    if radius < 1:
        return False
    polygon = _Polygon(radius, 2 * PI)
    half_side = multiply(radius, polygon.half_sine)
    if half_side < 0.5:
        return False
    x, y = add(x, radius), subtract(y, half_side)
    memory[COORDS + 1], memory[COORDS] = to_byte(y), to_byte(x)
    polygon.draw(memory, x, y, 0, 2 * half_side)
    _line_to(memory, x, y)
    return True


def point(x: Numeric, y: Numeric) -> int:
    across, up = size_of(x), size_of(y)
    if up >= _HEIGHT:
        raise BasicError("B")
    return context.memory[_LINES[up] + (across >> 3)] >> 7 - (across & 7) & 1


def _cell_offset(row: int, column: int) -> int:
    """The low byte of a cell's address. The ROM checks neither number, so they can overlap."""
    return (row & 7) << 5 ^ column


def attr(row: Numeric, column: Numeric) -> int:
    down = size_of(row)
    return context.memory[ATTRIBUTES + ((down & 0x18) << 5) + _cell_offset(down, size_of(column))]


def screen_str(row: Numeric, column: Numeric) -> str:
    """SCREEN$: the character in a cell, in normal or inverse video, or "" if it is none."""
    memory, down = context.memory, size_of(row)
    address = SCREEN + ((down & 0x18) << 8) + _cell_offset(down, size_of(column))
    font = context.machine.read(context.machine.word(CHARS) + 256 & 0xFFFF, 96 * 8)
    found = _font_index(font).get(bytes(memory[address : address + 0x800 : 0x100]), "")
    context.credit -= costs.SCREEN_CANDIDATE * (ord(found) - 31 if found else 96)
    return found


@lru_cache(maxsize=8)
def _font_index(font: bytes) -> dict[bytes, str]:
    index = {}
    for number in reversed(range(96)):  # so that the first of two alike wins
        pattern = font[8 * number : 8 * number + 8]
        index[pattern] = index[inverted(pattern)] = chr(32 + number)
    return index
