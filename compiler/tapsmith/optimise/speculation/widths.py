"""The forms in which a number can be kept, and the bounds that suit each."""

from enum import IntEnum

from tapsmith.ir.linear import fits_word
from tapsmith.ir.ranges import BYTE, SIGNED_BYTE, Range


class Width(IntEnum):
    """In bytes."""

    BYTE = 1
    WORD = 2
    LONG = 4
    GENERAL = 5


#: Unsigned and signed. A byte has a spare value, for a counter's last step or to mean "not set".
#: The sum of any two words, or of any two long numbers, still has that form.
_BOUNDS = (
    (Range(0, 254), Range(-127, 127)),
    (Range(0, 32767), Range(-16384, 16383)),
    (Range(0, 2**29 - 1), Range(-(2**29), 2**29 - 1)),
)
#: Those of a pointer into the upper half of memory, which is still a word after a step of a byte.
HIGH_ADDRESSES = Range(16384, 65535 - 256)


def width(known: Range) -> Width:
    if known.within(BYTE) or known.within(SIGNED_BYTE):
        return Width.BYTE
    if fits_word(known):
        return Width.WORD
    return Width.LONG if known.exact else Width.GENERAL


def natural_bounds(likely: Range) -> Range | None:
    """The bounds of the narrowest form that holds these values."""
    if likely == HIGH_ADDRESSES:
        return likely
    return next((each for pair in _BOUNDS for each in pair if likely.within(each)), None)


def halved(bounds: Range) -> Range:
    return Range(bounds.low // 2, bounds.high // 2)
