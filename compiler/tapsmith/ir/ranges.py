"""What is known about a number, or about the length of a string, and arithmetic on that.

The ROM's rounding never crosses a value that it can hold exactly, so a bound of an inexact result
is moved outwards to such a value.
"""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor, gcd
from typing import NamedTuple

from zxruntime.basic.numbers import arithmetic

LARGEST = 2.0**127 * (1 - 2.0**-32)
EXACT = 2**31  # whole numbers below this add, multiply and divide without rounding
_GRID = 2**16  # multiples of its reciprocal are exact below _GRID_LIMIT
_GRID_LIMIT = 2**15


class Range(NamedTuple):
    """Bounds on a value. Unless `stride` is 0, it is whole and is `low` plus a multiple of that."""

    low: float
    high: float
    stride: int = 1

    @property
    def whole(self) -> bool:
        return self.stride > 0

    @property
    def constant(self) -> bool:
        return self.low == self.high

    @property
    def magnitude(self) -> float:
        return max(-self.low, self.high)

    @property
    def exact(self) -> bool:
        """Whether it is whole, and small enough for the ROM's arithmetic not to round it."""
        return self.stride > 0 and self.low > -EXACT and self.high < EXACT

    @property
    def spacing(self) -> int:
        """The stride, as `gcd` wants it: 0 for a single value."""
        return 0 if self.low == self.high else self.stride

    def includes(self, value: float) -> bool:
        if not self.low <= value <= self.high:
            return False
        return not self.stride or (value % 1 == 0 and (value - self.low) % self.stride == 0)

    def within(self, other: "Range") -> bool:
        """Whether it is inside the other's bounds, and is whole if the other is."""
        inside = other.low <= self.low and self.high <= other.high
        return inside and (self.stride > 0 or not other.stride)

    def shows_in_a_byte(self, first: float, last: float) -> bool:
        """Whether the low byte of a whole number tells if it is between two bounds."""
        return self.exact and last - 256 < min(self.low, first - 1) and self.high < first + 256

    def join(self, other: "Range") -> "Range":
        low, high = min(self.low, other.low), max(self.high, other.high)
        if not (self.stride and other.stride):
            return Range(low, high, 0)
        if low <= -EXACT or high >= EXACT:
            return Range(low, high)
        return Range(low, high, gcd(self.spacing, other.spacing, int(self.low - other.low)) or 1)

    def clip(self, low: float, high: float) -> "Range | None":
        """The part between two bounds, or None if there is none."""
        if low <= self.low and self.high <= high:
            return self
        low, high, stride = max(low, self.low), min(high, self.high), self.stride
        if stride > 1:
            low, high = ceil(low), floor(high)
            low += (self.low - low) % stride
            high -= (high - self.low) % stride
        elif stride:
            low, high = ceil(low), floor(high)
        if low == high:
            return exactly(low)
        return Range(low, high, stride) if low < high else None

    def meet(self, other: "Range") -> "Range | None":
        """The part that is also within the other, or None if there is none."""
        own = self if self.whole or not other.whole else Range(floor(self.low), ceil(self.high))
        return own.clip(max(self.low, other.low), min(self.high, other.high))

    def __str__(self) -> str:
        if self.constant:
            return f"{self.low:.10g}"
        low, high = ("" if abs(end) >= LARGEST else f"{end:.10g}" for end in self[:2])
        return f"{low}..{high}" + {0: " real", 1: ""}.get(self.stride, f" by {self.stride}")


ANY = Range(-LARGEST, LARGEST, 0)
WHOLE = Range(-LARGEST, LARGEST)
NOT_NEGATIVE = Range(0, LARGEST, 0)
FALSE, TRUE, BOOLEAN = Range(0, 0), Range(1, 1), Range(0, 1)
BYTE, SIGNED_BYTE = Range(0, 255), Range(-128, 127)
WORD, SIGNED_WORD = Range(0, 65535), Range(-32768, 32767)
LENGTH = Range(0, 49152)  # no string is longer than the RAM


def exactly(value: float) -> Range:
    return Range(int(value), int(value)) if value % 1 == 0 else Range(value, value, 0)


def add(a: Range, b: Range) -> Range:
    low, high = a.low + b.low, a.high + b.high
    if a.exact and b.exact and low > -EXACT and high < EXACT:
        return Range(low, high, gcd(a.spacing, b.spacing) or 1)
    low = _outward(low, floor, max(abs(a.low), abs(b.low)))
    high = _outward(high, ceil, max(abs(a.high), abs(b.high)))
    return Range(low, high, int(a.whole and b.whole))


def negate(a: Range) -> Range:
    return Range(-a.high, -a.low, a.stride)


def subtract(a: Range, b: Range) -> Range:
    return add(a, negate(b))


def multiply(a: Range, b: Range) -> Range:
    corners = (a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high)
    low, high = min(corners), max(corners)
    if a.exact and b.exact and low > -EXACT and high < EXACT:
        spacing = gcd(int(a.low) * b.spacing, int(b.low) * a.spacing, a.spacing * b.spacing)
        return Range(low, high, spacing or 1)
    return Range(_outward(low, floor), _outward(high, ceil), int(a.whole and b.whole))


def square(a: Range) -> Range:
    return multiply(absolute(a), absolute(a))


def divide(a: Range, b: Range) -> Range:
    if a.exact and b.exact and b.constant and b.low > 0 and not gcd(int(a.low), a.spacing) % b.low:
        return Range(a.low // b.low, a.high // b.low, int(a.spacing // b.low) or 1)
    divisors = [part for part in _without_zero(b) if part]
    if not divisors or any(part.low <= 0 <= part.high for part in divisors):
        return NOT_NEGATIVE if a.low >= 0 and b.low >= 0 else ANY
    # A double may round a quotient up to a bound that the ROM's, which it cuts short, stays below.
    corners = [Fraction(x) / Fraction(y) for x in a[:2] for part in divisors for y in part[:2]]
    return Range(_outward(min(corners), floor), _outward(max(corners), ceil), 0)


def _without_zero(a: Range) -> tuple[Range | None, ...]:
    return (a.clip(-LARGEST, -1), a.clip(1, LARGEST)) if a.whole else (a,)


def floor_divide(a: Range, b: Range) -> Range:
    if a.exact and b.exact and b.low > 0:
        corners = [x // y for x in a[:2] for y in b[:2]]
        return Range(min(corners), max(corners))
    return integer(divide(a, b))


def remainder(a: Range, b: Range) -> Range:
    """The range of `a-b*INT (a/b)`."""
    if a.exact and b.exact and b.low >= 0 and b.high > 0:
        return Range(0, min(b.high - 1, a.high) if a.low >= 0 else b.high - 1)
    return subtract(a, multiply(b, floor_divide(a, b)))


def absolute(a: Range) -> Range:
    if a.low >= 0:
        return a
    return negate(a) if a.high <= 0 else Range(0, a.magnitude, int(a.whole))


def sign(a: Range) -> Range:
    return Range((a.low > 0) - (a.low < 0), (a.high > 0) - (a.high < 0))


def integer(a: Range) -> Range:
    return a if a.whole else Range(floor(a.low), floor(a.high))


def rounded(a: Range) -> Range:
    """What the ROM makes of an argument that has to be whole."""
    if a.constant and a.magnitude < EXACT:  # the numeral .5 is just short of a half, yet gives 1
        return exactly(arithmetic.rounded(a.low))
    return a if a.whole else integer(add(a, exactly(0.5)))


def roughly(low: float, high: float) -> Range:
    """Bounds on a function's true value, eased for the error in the ROM's series."""
    return Range(
        _outward(low - abs(low) * 2**-20, floor), _outward(high + abs(high) * 2**-20, ceil), 0
    )


def truth(a: Range) -> Range:
    if not a.includes(0):
        return TRUE
    return FALSE if a.constant else BOOLEAN


def logical_not(a: Range) -> Range:
    return subtract(TRUE, truth(a))


def both(a: Range, b: Range) -> Range:
    """The range of `a AND b`, where `a` is a number or a string's length."""
    condition = truth(b)
    return a if condition == TRUE else FALSE if condition == FALSE else a.join(FALSE)


def either(a: Range, b: Range) -> Range:
    """The range of `a OR b`."""
    condition = truth(b)
    return TRUE if condition == TRUE else a if condition == FALSE else a.join(TRUE)


def slack(bound: float, a: Range, b: Range) -> float:
    """How far past `bound` a value can be and still compare equal to it.

    The ROM compares by subtracting, which rounds unless both numbers are whole and small. Between
    two tiny numbers, the difference can also underflow to 0.
    """
    exact = a.whole and b.whole and abs(bound) < EXACT
    return 0 if exact or not bound else abs(bound) * 2**-20 + arithmetic.SMALLEST


def less(a: Range, b: Range) -> Range:
    if a.high + slack(a.high, a, b) < b.low:
        return TRUE
    return FALSE if a.low >= b.high else BOOLEAN


def equal(a: Range, b: Range) -> Range:
    if less(a, b) == TRUE or less(b, a) == TRUE:
        return FALSE
    if a.exact and b.exact and (a.low - b.low) % (gcd(a.spacing, b.spacing) or 1):
        return FALSE
    return TRUE if a.constant and a == b else BOOLEAN


def _outward(bound: float | Fraction, way: Callable[..., int], operand: float = 0) -> float:
    """Moves a bound by `floor` or `ceil` to a value that the ROM's rounding cannot cross.

    A sum is rounded at the last place of its larger `operand`, which may be far above its own.
    """
    scale = max(abs(float(bound)), operand)
    if scale < _GRID_LIMIT:
        moved = way(bound * _GRID)
        return moved / _GRID if moved % _GRID else moved // _GRID
    if scale >= EXACT:
        bound += scale * 2**-30 * (1 if way is ceil else -1)
    return max(-LARGEST, min(LARGEST, way(bound)))
