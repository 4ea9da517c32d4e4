"""The Spectrum's number as a Python type, with operators."""

from collections.abc import Callable, Generator
from functools import lru_cache
from math import ceil, floor, isfinite
from numbers import Real
from typing import TypeAlias, cast, overload

from zxruntime.basic import costs
from zxruntime.basic.context import current
from zxruntime.basic.numbers import arithmetic, functions
from zxruntime.basic.numbers.arithmetic import Value, add, divide, floor_divide, multiply, remainder
from zxruntime.basic.numbers.digits import format_number
from zxruntime.basic.numbers.results import remembered

Numeric: TypeAlias = "Number | int | float"

_new = object.__new__
_DECLINED = cast("Number", NotImplemented)  # so that Python asks the other operand
_remembered_power = remembered(functions.power)


def _operator(operation: Callable[[Value, Value], Value]) -> "Callable[[Number, Numeric], Number]":
    def method(self: "Number", other: Numeric) -> "Number":
        b: Value | None
        if type(other) is Number:
            b = other.value
        elif type(other) is int:
            b = other
        elif (b := _operand(other)) is None:
            return _DECLINED
        result = _new(Number)
        result.value = operation(self.value, b)
        return result

    return method


def _reflected(operation: Callable[[Value, Value], Value]) -> "Callable[[Number, float], Number]":
    def method(self: "Number", other: float) -> "Number":
        a: Value | None
        if type(other) is int:
            a = other
        elif (a := _operand(other)) is None:
            return _DECLINED
        result = _new(Number)
        result.value = operation(a, self.value)
        return result

    return method


def _operand(other: object) -> Value | None:
    """The value of an operand that is not a Number or an `int`, or None if it is no number."""
    if isinstance(other, float):
        return _literal(other)
    if isinstance(other, int):
        return +other
    return arithmetic.nearest(float(other)) if isinstance(other, Real) else None


def _power(a: Value, b: Value) -> Value:
    current().credit -= costs.SQR
    return _remembered_power(a, b)


def _comparison(
    exact: Callable[[Value, Value], bool], if_below: bool, if_above: bool
) -> "Callable[[Number, Numeric], bool]":
    def method(self: "Number", other: Numeric) -> bool:
        b: Value | None
        if type(other) is Number:
            b = other.value
        elif type(other) is int:
            b = other
        elif type(other) is float and not isfinite(other):
            return if_below if other > 0 else if_above and other < 0
        elif (b := _operand(other)) is None:
            return cast("bool", NotImplemented)
        a = self.value
        gap = a - b
        if -1e6 < a < 1e6:  # where a gap of .01 is far more than any rounding
            if gap > 0.01:
                return if_above
            if gap < -0.01:
                return if_below
        return exact(a, b)

    return method


class Number:
    """A five-byte number, whose arithmetic is the ROM's. It is a full `numbers.Real`.

    A `float` or a string stands for the BASIC literal that is written the same way, so
    `Number(0.1)` is what the ROM makes of `0.1`.
    """

    __slots__ = ("value",)

    value: Value

    def __init__(self, number: "Numeric | str" = 0) -> None:
        if type(number) is int and -65535 <= number <= 65535:
            self.value = number
        elif isinstance(number, str):
            self.value = _literal(number)
        else:
            self.value = arithmetic.nearest(raw(number))

    @staticmethod
    def exactly(number: float) -> "Number":
        """The closest Spectrum number, free of the errors that the ROM makes with literals."""
        return wrap(arithmetic.nearest(number))

    def __add__(self, other: Numeric) -> "Number":
        b: Value | None
        if type(other) is Number:
            b = other.value
        elif type(other) is int:
            b = other
        elif (b := _operand(other)) is None:
            return NotImplemented
        total = self.value + b
        if type(total) is int and 0 <= total < _COMMON_LIMIT:
            return _COMMON[total]
        result = _new(Number)
        result.value = add(self.value, b)
        return result

    def __sub__(self, other: Numeric) -> "Number":
        b: Value | None
        if type(other) is Number:
            b = other.value
        elif type(other) is int:
            b = other
        elif (b := _operand(other)) is None:
            return NotImplemented
        total = self.value - b
        if type(total) is int and 0 <= total < _COMMON_LIMIT:
            return _COMMON[total]
        result = _new(Number)
        result.value = add(self.value, -b)
        return result

    __mul__ = _operator(multiply)
    __truediv__ = _operator(divide)
    __floordiv__ = _operator(floor_divide)
    __mod__ = _operator(remainder)
    __pow__ = _operator(_power)
    __radd__ = _reflected(add)
    __rsub__ = _reflected(arithmetic.subtract)
    __rmul__ = _reflected(multiply)
    __rtruediv__ = _reflected(divide)
    __rfloordiv__ = _reflected(floor_divide)
    __rmod__ = _reflected(remainder)
    __rpow__ = _reflected(_power)
    __lt__ = _comparison(arithmetic.less, True, False)
    __le__ = _comparison(arithmetic.less_or_equal, True, False)
    __gt__ = _comparison(arithmetic.greater, False, True)
    __ge__ = _comparison(arithmetic.greater_or_equal, False, True)
    _equal = _comparison(arithmetic.equal, False, False)

    def __eq__(self, other: object) -> bool:
        if type(other) is int and type(self.value) is int and -65535 <= other <= 65535:
            return self.value == other
        return self._equal(other)  # type: ignore[arg-type]  # it declines what is no number

    def __hash__(self) -> int:
        return hash(self.value)

    def __neg__(self) -> "Number":
        return wrap(-self.value)

    def __abs__(self) -> "Number":
        return wrap(abs(self.value))

    def __bool__(self) -> bool:
        return self.value != 0

    def __floor__(self) -> int:
        return floor(self.value)

    def __int__(self) -> int:
        return int(self.value)

    def __ceil__(self) -> int:
        return ceil(self.value)

    __trunc__ = __int__

    def __index__(self) -> int:
        """A whole Number can be a count or an index, as in `range(n)` and `"*" * n`."""
        if not self.is_integer():
            raise TypeError(f"{self} is not a whole number: use round() or math.floor()")
        return int(self.value)

    @overload
    def __round__(self, places: None = None) -> int: ...
    @overload
    def __round__(self, places: int) -> "Number": ...
    def __round__(self, places: int | None = None) -> "int | Number":
        """Halves go up, as they do in BASIC's statements."""
        if places is None:
            return arithmetic.rounded(self.value)
        return Number.exactly(floor(self.value * 10.0**places + 0.5) / 10.0**places)

    def __divmod__(self, other: Numeric) -> "tuple[Number, Number]":
        return self // other, self % other

    def __rdivmod__(self, other: float) -> "tuple[Number, Number]":
        return other // self, other % self

    def __pos__(self) -> "Number":
        return self

    conjugate = __pos__
    real = property(__pos__)
    imag = 0

    def is_integer(self) -> bool:
        return self.value % 1 == 0

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.value.as_integer_ratio()

    def __complex__(self) -> complex:
        return complex(self.value)

    def __format__(self, spec: str) -> str:
        """Formats as an `int` if it is whole, or else as a `float` with the digits of PRINT."""
        if not spec:
            return str(self)
        if spec[-1] in "eEfFgG%":
            return format(self.value, spec)
        if self.is_integer() and "." not in spec:
            return format(int(self.value), spec)
        return format(float(str(self)), spec)

    def __float__(self) -> float:
        return float(self.value)

    def __str__(self) -> str:
        return format_number(self.value)

    def __repr__(self) -> str:
        return f"Number.exactly({self.value!r})"


Real.register(Number)  # as a base class, it would slow every `isinstance` down


def wrap(value: Value) -> Number:
    """A result of the arithmetic in `numbers`, as a `Number`."""
    result = _new(Number)
    result.value = value
    return result


# Counters and coordinates mostly stay below this, and looking one up is quicker than making it.
_COMMON_LIMIT = 1024
_COMMON = [wrap(n) for n in range(_COMMON_LIMIT)]


def raw(number: Numeric) -> Value:
    """Any argument, as an operand for the arithmetic in `numbers`."""
    if isinstance(number, Number):
        return number.value
    if isinstance(number, int):
        return +number
    if isinstance(number, float):
        return _literal(number)
    if (value := _operand(number)) is None:
        raise TypeError(f"a number is needed, not {type(number).__name__}: {number!r}")
    return value


@lru_cache(maxsize=4096)
def _literal(number: str | float) -> Value:
    text = str(number)
    return -arithmetic.from_literal(text[1:]) if text[:1] == "-" else arithmetic.from_literal(text)


def byte_of(number: Numeric) -> int:
    if type(number) is int and 0 <= number <= 255:
        return number
    return arithmetic.to_byte(raw(number))


def word_of(number: Numeric) -> int:
    if type(number) is int and 0 <= number <= 65535:
        return number
    return arithmetic.to_word(raw(number))


def signed_byte_of(number: Numeric) -> int:
    if type(number) is int and -255 <= number <= 255:
        return number
    return arithmetic.to_signed_byte(raw(number))


def size_of(number: Numeric) -> int:
    """A coordinate, whose sign the ROM ignores."""
    if type(number) is int and 0 <= number <= 255:
        return number
    return abs(arithmetic.to_signed_byte(raw(number)))


def steps(start: Numeric, limit: Numeric, step: Numeric = 1) -> Generator[Number, None, Number]:
    """The values of a FOR loop's variable. It returns the one that is past the limit."""
    value, end, stride = raw(start), raw(limit), raw(step)
    is_past = arithmetic.less if stride < 0 else arithmetic.greater
    while not is_past(value, end):
        yield wrap(value)
        value = add(value, stride)
    return wrap(value)
