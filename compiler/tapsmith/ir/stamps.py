"""The operands of STAMP, which is several items of a PRINT in one.

The first is a template: the codes that the items send, with HOLE for each value that is not a
constant. The second is the Options. The rest are the values for the holes, in order.
"""

from collections.abc import Iterable, Iterator
from enum import IntFlag, auto
from typing import Generic, NamedTuple, TypeVar

from tapsmith.ir import primitives as op

HOLE = "\xff"  # which no item of a stamp sends as a constant
CONTROL_CODES = {op.NEWLINE: 13, op.AT: 22} | op.COLOUR_CODES
_CONTROLS = {code: primitive for primitive, code in CONTROL_CODES.items()}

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
