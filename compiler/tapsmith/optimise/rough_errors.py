"""Bounds on the errors of rough arithmetic, in last places of the library's 24-bit magnitude.

Each follows the routine of its name in `library/numbers/rough.asm` or `rough_functions.asm`. Each
has a place or more to spare, which covers the ROM's own rounding, some 256 times finer.
"""

from math import floor, frexp, inf, log2, sqrt, tau

EXACT = 2.0  # an exact number's, once it has been cut short
LARGEST = 60_000  # that the last step can be given
#: A function needs its argument to be sixteen times its error, and the library checks for 2^16.
_LARGEST_ARGUMENT = 4096
_CURVATURE = 1.07  # allows for the slope's change over that distance
#: A table's entries are rounded up by less than 256 places, and its chords are this far out.
_SINE_TABLE, _POWER_TABLE, _ROOT_TABLE, _LOGARITHM_TABLE = 335, 200, 135, 11
_ARCTANGENT_TABLE = 170  # with the error of a reciprocal
_POWER_SLOPE = 0.76  # LN 2, with the curvature of the largest error that the library accepts
_POWER_OF_THE_ROM = 4  # the error of its EXP (y*LN x), which grows with the size of the result
_LEAST_EXPONENT = -1


def add(left: float, right: float) -> float:
    return left + right + 3


def multiply(left: float, right: float) -> float:
    return left + right + left * right / 2**24 + 4


def multiply_by_constant(error: float, constant: float) -> float:
    mantissa = abs(frexp(constant)[0])
    return error * mantissa + 5


def divide(dividend: float, divisor: float) -> float:
    return dividend + 2 * _CURVATURE * (_argument(divisor) + 1) + 4


def square(error: float) -> float:
    return multiply(error, _argument(error)) + _POWER_OF_THE_ROM


def root(error: float) -> float:
    return _argument(error) * _CURVATURE / sqrt(2) + _ROOT_TABLE + _POWER_OF_THE_ROM


def log_2(error: float) -> float:
    return _argument(error) * _CURVATURE * 0.091 + _LOGARITHM_TABLE + 1


def sine(error: float, size: float) -> tuple[float, int]:
    """Also gives the exponent of the argument that it allows for, given the argument's `size`."""
    return _of_fixed_point(error * tau, size, _SINE_TABLE)


def exp_2(error: float, size: float) -> tuple[float, int]:
    return _of_fixed_point(_argument(error) * _POWER_SLOPE, size, _POWER_TABLE + _POWER_OF_THE_ROM)


def arctangent(error: float, size: float) -> tuple[float, int]:
    return _of_fixed_point(error * 4 / tau, size, _ARCTANGENT_TABLE)


def _of_fixed_point(effect: float, size: float, table: float) -> tuple[float, int]:
    """Above the exponent, the library doubles the whole error for each bit, the table's too.

    So the exponent is that at which the argument's error is about as large as the table's.
    """
    if effect == inf:
        return inf, 0
    exponent = max(min(floor(log2(1.5 * table / effect)), frexp(size)[1] + 1), _LEAST_EXPONENT)
    return effect * 2**exponent + table, exponent


def _argument(error: float) -> float:
    return error if error <= _LARGEST_ARGUMENT else inf
