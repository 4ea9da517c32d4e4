import math
import random

import pytest

from tests.backends.z80.library.numbers.support import (
    EFFORT,
    EXACT,
    NO_SHORT_CUTS,
    SMALL,
    compute,
    numbers,
    pairs,
    rom,
)
from zxruntime.basic.numbers.arithmetic import nearest
from zxruntime.basic.numbers.functions import HALF_PI, PI

LANDMARKS = [0, 1, -1, 2, 10, 0.5, 1.0, HALF_PI, -HALF_PI, PI, 2 * PI, 88, 89, -88, -89, -90, 200]
LANDMARKS += [-200, 40000, -40000, 50000, -50000, 1e9, -1e9, 0.8, 0.8 + 2**-32, 0.8 - 2**-32]
# One of these is a right angle exactly, once it has been divided by 2*PI.
LANDMARKS += [sign * (HALF_PI + step * 2**-31) for sign in (1, -1) for step in (-1, 1)]


def arguments(count):
    rng = random.Random(6)
    usual = [rng.uniform(-size, size) for size in (1, 10) for _ in range(count * EFFORT)]
    return [*numbers(count), *map(nearest, usual + LANDMARKS)]


@pytest.mark.parametrize(("variant", "count"), [(EXACT, 60), (SMALL, 3)])
@pytest.mark.parametrize("name", ["SIN", "COS", "TAN", "ASN", "ACS", "ATN", "LN", "EXP", "SQR"])
def test_a_function_gives_the_roms_value_or_report(name, variant, count):
    for number in arguments(count):
        assert compute(f"num_{name.lower()}", number, variant=variant) == rom(name, number), number


@pytest.mark.parametrize("name", ["SIN", "LN"])
def test_a_series_is_the_roms_where_bytes_are_counted(name):
    for number in arguments(5):
        assert compute(f"num_{name.lower()}", number, variant=NO_SHORT_CUTS) == rom(name, number)


def test_functions_that_meet_their_arguments_again_still_give_the_roms_values():
    cases = [(name, x / 8) for name in ("SIN", "COS", "ATN", "LN", "EXP") for x in range(1, 40)]
    expected = [rom(*case) for case in cases]
    for _ in range(2):
        assert [compute(f"num_{name.lower()}", x) for name, x in cases] == expected


@pytest.mark.parametrize(("variant", "count"), [(EXACT, 150), (SMALL, 10)])
def test_a_power_gives_the_roms_value_or_report(variant, count):
    usual = [(base, power) for base in (0, 1, 2, 10, 0.5, -2) for power in (-1, 0, 2, 0.5, 15, 127)]
    for pair in [*pairs(count), *usual]:
        if pair[0] > 0 and abs(math.log2(pair[0]) * pair[1] + 65536) < 1:
            continue  # the ROM's EXP meets its defect at -65536
        assert compute("num_power", *pair, variant=variant) == rom("^", *pair), pair


def test_powers_of_integers_are_the_roms_when_new_and_when_remembered():
    bases, powers = (2, 3, 66, 258, -2), (0, 1, 2, 64, 66, -1, 200, 257)  # some share a hash
    cases = [(base, power) for base in bases for power in powers]
    expected = {case: rom("^", *case) for case in cases}
    for case in [*cases, *cases, *sorted(cases * 2)]:
        assert compute("num_power", *case) == expected[case], case
