"""The operands of STAMP, which is several items of a PRINT in one.

The first is the Options. The second has the codes of any special colours that are taken to be
permanent. The third is a template: the codes that the items send, with HOLE for each value that is
not a constant. The rest are the values for the holes, in order.
"""

from collections.abc import Iterable, Iterator
from enum import IntFlag, auto
from typing import Generic, NamedTuple, TypeVar

from tapsmith.ir import primitives as op
from tapsmith.ir.ranges import BOOLEAN, FALSE, Range

HOLE = "\xff"  # which no item of a stamp sends as a constant
CONTROL_CODES = {op.NEWLINE: 13, op.AT: 22} | op.COLOUR_CODES
_CONTROLS = {code: primitive for primitive, code in CONTROL_CODES.items()}

TRANSPARENT, CONTRAST = 8, 9
INK, PAPER, FLASH, BRIGHT, INVERSE, OVER = op.TEMPORARY.values()
SWITCHES = (INVERSE, OVER)
#: The values of each colour item that leave the colours plain, and others that a stamp can have.
USUAL_VALUES = {INK: Range(0, 7), PAPER: Range(0, 7), FLASH: BOOLEAN, BRIGHT: BOOLEAN}
USUAL_VALUES |= dict.fromkeys(SWITCHES, FALSE)
SPECIAL_VALUES: dict[op.Primitive, tuple[int, ...]] = {
    INK: (TRANSPARENT, CONTRAST),
    **dict.fromkeys((PAPER, FLASH, BRIGHT), (TRANSPARENT,)),
    **dict.fromkeys(SWITCHES, (1,)),
}

Value = TypeVar("Value")


class Options(IntFlag):
    """The first three say which of the system variables anything can see afterwards."""

    NONE = 0
    POSITION = auto()
    COLOURS = auto()  # the temporary ones
    SPACE_FLAG = auto()  # whether a keyword needs a space before it
    ALL_SEEN = POSITION | COLOURS | SPACE_FLAG
    WRITTEN_OUT = auto()  # each character gets code of its own
    ANY_FONT = auto()  # the program may well have its own
    ANY_GRAPHICS = auto()  # or may have moved the user-defined graphics


class Item(NamedTuple, Generic[Value]):
    """An AT, a colour, a new line, or a PRINT_TEXT of one character, which is given by its code."""

    primitive: op.Primitive
    values: tuple[int | Value, ...]


def items_of(template: str, values: Iterable[Value]) -> Iterator[Item[Value]]:
    holes = iter(values)
    codes = (next(holes) if each == HOLE else ord(each) for each in template)
    position = 0
    while position < len(template):
        primitive = _CONTROLS.get(ord(template[position]), op.PRINT_TEXT)
        if primitive is not op.PRINT_TEXT:
            next(codes)
            position += 1
        yield Item(primitive, tuple(next(codes) for _ in primitive.takes))
        position += len(primitive.takes)
