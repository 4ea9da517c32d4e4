"""LN's short cut is right because its table bounds the ROM's errors, which are worked out here."""

import math
import random

from tests.backends.z80.library.numbers.support import EFFORT, compute, linked
from zxruntime.basic.numbers import functions
from zxruntime.basic.numbers.arithmetic import nearest

_UNITS = 2**40
_OWN_ERROR = 32  # units, as logarithms.asm explains


def half_place(value):
    return 2.0 ** (math.frexp(value * 1.001)[1] - 33) if value else 0


def sum_error(left, right):
    aligning, carrying = half_place(max(abs(left), abs(right))), half_place(left + right)
    return (aligning + carrying * (carrying > aligning)) * bool(left and right)


def roms_error(x):
    """A bound on the distance of the ROM's x times its series from LN (1+x)."""
    z, z_error = 5 * x - 1, 2 * (half_place(2.5 * x) + sum_error(2.5 * x, -0.5))
    terms, errors = [0, 0], [0, 0]
    for coefficient in functions._LN_SERIES:
        product, last = terms[-1] * z, terms[-2]
        inherited = abs(z) * errors[-1] + abs(terms[-1]) * z_error + errors[-2]
        own = half_place(product) + sum_error(product, -last)
        errors.append(inherited + own + sum_error(product - last, coefficient))
        terms.append(product - last + coefficient)
    total, error = terms[-1] - terms[-3], errors[-1] + errors[-3]
    error += sum_error(terms[-1], -terms[-3])
    return abs(x) * error + half_place(x * total) + abs(x * total - math.log1p(x))


def margin(row):
    """In pairs of units, for the mantissas from (32+row)/64."""
    mantissas = [(32 + row + step / 40) / 64 for step in range(41)]
    worst = max(roms_error((m if m > 0.8 else 2 * m) - 1) for m in mantissas)
    return math.ceil((worst * _UNITS + _OWN_ERROR) / 2) + 1


def test_the_margins_cover_the_roms_errors():
    routines = linked("num_ln")
    table = routines.machine.memory[routines.symbols["logarithm_margins"] :][:32]
    assert list(table) == list(map(margin, range(32)))


def test_logarithms_far_from_zero_are_the_roms():
    rng = random.Random(7)
    for _ in range(1500 * EFFORT):
        x = nearest(2 ** (rng.choice((1, -1)) * rng.choice((3, 7, 127)) * rng.uniform(0.7, 1)))
        assert compute("num_ln", x) == functions.ln(x), x
