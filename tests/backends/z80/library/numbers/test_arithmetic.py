import itertools
import math
import random

import pytest

from tapsmith.backends.z80.general import number_bytes
from tests.backends.z80.library.numbers.support import (
    EFFORT,
    EXACT,
    NO_SHORT_CUTS,
    SMALL,
    compute,
    linked,
    number_in,
    numbers,
    pairs,
    rom,
    run,
    stored_number,
    text_in,
)
from tests.oracle import calculator
from tests.oracle.library import SCRATCH
from zxruntime.basic.numbers.arithmetic import from_bytes, to_bytes

both_variants = pytest.mark.parametrize("variant", [EXACT, SMALL])

ULP = 2.0**-32
TINY, HUGE = 2.0**-128, 2.0**127 * (1 - ULP)
SIZES = [0, 1, 2, 255, 256, 32767, 32768, 0.5, 0.5 - ULP / 2, 1 - ULP, 1.0, 1 + 2 * ULP, 32768.0]
SIZES += [TINY, TINY * (1 + 2 * ULP), TINY * 2 * (1 - ULP), TINY * 2, HUGE, 2.0**126, 2.0**32 - 1]
EDGES = SIZES + [-size for size in SIZES[1:]]
INTEGERS = [0, 1, -1, 127, -128, 181, 182, 255, 256, -256, 32767, -32767, -32768]


def operand_pairs(variant):
    if variant == SMALL:
        return pairs(150)
    return [*pairs(1000), *itertools.product(EDGES, repeat=2)]


@both_variants
@pytest.mark.parametrize(
    ("name", "operation", "order"),
    [
        ("num_add", "+", 1),
        ("num_subtract", "-", 1),
        ("num_subtract_from", "-", -1),
        ("num_multiply", "*", 1),
        ("num_divide", "/", 1),
        ("num_divide_into", "/", -1),
    ],
)
def test_an_operation_gives_the_roms_value_or_report(name, operation, order, variant):
    for pair in operand_pairs(variant):
        assert compute(name, *pair, variant=variant) == rom(operation, *pair[::order]), pair


@pytest.mark.parametrize("variant", [EXACT, NO_SHORT_CUTS])
def test_a_sum_is_the_roms_at_every_distance_between_the_exponents(variant):
    mantissas = (1.0, 2 - 2 * ULP, 1.5 + 2 * ULP, 0xAAAAAAAA / 2**31)
    for places, mantissa, sign in itertools.product(range(45), mantissas, (1, -1)):
        small = sign * mantissa * 2.0**-places
        for pair in ((1.25, small), (small, -1.25)):
            assert compute("num_add", *pair, variant=variant) == rom("+", *pair), pair


@pytest.mark.parametrize("table", range(3))
def test_a_product_by_a_table_is_the_roms_before_and_after_the_table_is_filled(table):
    name = f"multiply_by_table_{table}"
    for factor in [*EDGES[7:], *numbers(12)][table::3]:
        for number in (*EDGES, *numbers(25, seed=table)) * 3:
            assert compute(name, number, factor) == rom("*", number, factor), (number, factor)


def test_a_table_is_not_used_for_a_factor_that_differs_in_one_byte():
    for bit in (3, 11, 19, 27):
        for factor in [1.0] * 97 + [1 + 2.0**-bit]:
            assert compute("multiply_by_table_0", 0.3125, factor) == rom("*", 0.3125, factor)


@both_variants
@pytest.mark.parametrize(("name", "order"), [("num_compare", 1), ("num_compare_reversed", -1)])
def test_a_comparison_has_the_sign_of_the_roms_difference(name, order, variant):
    for pair in operand_pairs(variant):
        routines, result = run(name, *pair, variant=variant)
        difference = rom("-", *pair[::order])
        expected = difference if isinstance(difference, str) else (difference == 0, difference < 0)
        assert (result.report or (routines.zero, routines.carry)) == expected, pair


@both_variants
@pytest.mark.parametrize(
    ("name", "exact"),
    [
        ("num_add", lambda a, b: a + b),
        ("num_subtract", lambda a, b: a - b),
        ("num_subtract_from", lambda a, b: b - a),
        ("num_multiply", lambda a, b: a * b),
    ],
)
def test_integers_stay_integers_while_they_fit(name, exact, variant):
    for pair in itertools.product(INTEGERS, repeat=2):
        result = compute(name, *pair, variant=variant)
        assert (result, isinstance(result, int)) == (exact(*pair), -32768 <= exact(*pair) < 32768)


@both_variants
def test_minus_65536_is_a_number_like_any_other(variant):
    cases = [("num_add", -32768, -32768), ("num_add", -40000.0, -25536), ("num_add", -65536.0, 0)]
    cases += [("num_subtract", -1, 65535.0), ("num_multiply", -256, 256), ("num_int", -65535.5)]
    cases += [("num_divide", -131072.0, 2), ("num_floor_divide", -131071.0, 2)]
    assert [compute(*case, variant=variant) for case in cases] == [-65536] * len(cases)
    assert text_in(run("num_to_text", -65536.0, variant=variant)[0]) == "-65536"


def test_a_product_is_rounded_rightly_when_its_lowest_terms_decide():
    rng = random.Random(3)
    for _ in range(600 * EFFORT):
        left, right = 0, 0
        while (left * right >> 24) + 2 & 0x3C:
            left, right = (rng.getrandbits(31) | 1 << 31 for _ in range(2))
        pair = left * ULP, right * ULP
        assert compute("num_multiply", *pair) == rom("*", *pair), pair


def test_a_quotient_is_right_when_its_last_remainder_is_nearly_nothing_or_nearly_all():
    rng = random.Random(8)
    for _ in range(400 * EFFORT):
        divisor = rng.getrandbits(27) << 4 | 1 << 31 | rng.choice((0, rng.getrandbits(4)))
        dividend = 0
        while not dividend or min(rest := (dividend << 32) % divisor, divisor - rest) > 2**27:
            dividend = rng.getrandbits(31) | 1 << 31
        for pair in ((dividend * ULP, divisor * ULP), (float(3 * (divisor >> 4)), divisor * ULP)):
            assert compute("num_divide", *pair) == rom("/", *pair), pair


def test_a_product_that_rounds_up_to_a_power_of_two_underflows_and_overflows_with_the_roms():
    for power in (*range(-132, -125), 126, 127, 128):
        pair = (1 - 2 * ULP) * 2.0 ** (power // 2), (1 + 2 * ULP) * 2.0 ** (power - power // 2)
        assert compute("num_multiply", *pair) == rom("*", *pair), power


@both_variants
def test_a_square_is_the_roms_product(variant):
    for number in [*numbers(800), *EDGES, *INTEGERS]:
        assert compute("num_square", number, variant=variant) == rom("*", number, number), number


def test_the_square_of_every_byte_is_right():
    assert [compute("num_square", n) for n in range(256)] == [n * n for n in range(256)]


@both_variants
def test_floor_division_is_the_roms_int_of_its_quotient(variant):
    rng = random.Random(4)
    cases = [*operand_pairs(variant), *itertools.product(INTEGERS, repeat=2)]
    for _ in range(300 * EFFORT):
        divisor = rng.choice((rng.randint(1, 300), rng.randint(1, 99999), rng.randint(1, 99) / 8))
        dividend = divisor * rng.randrange(1 << rng.randint(1, 15))
        cases += [(rom("+", dividend, off), divisor) for off in (0, -1, -ULP * 2**20)]
    for pair in cases:
        quotient = rom("/", *pair)
        expected = quotient if isinstance(quotient, str) else math.floor(quotient)
        assert compute("num_floor_divide", *pair, variant=variant) == expected, pair


def test_a_product_by_a_mantissa_of_ones_is_the_roms():
    for number in [*numbers(60), *EDGES]:
        for exponent in (1, 2, 126, 127, 128, 129, 130, 255):
            expected = rom("*", number, (1 - ULP) * 2.0 ** (exponent - 128))
            assert compute("multiply_by_ones", number, c=exponent) == expected, (number, exponent)


def test_scaling_is_the_roms_multiplication_by_a_power_of_two():
    for number in [*numbers(60), *EDGES]:
        for power in (-128, -17, -2, -1, 0, 1, 2, 9, 16, 126):
            assert compute("num_scale", number, c=power & 255) == rom("*", number, 2.0**power)


@both_variants
def test_an_integer_is_added_in_memory(variant):
    routines = linked("num_add_to", variant)
    for number, step in itertools.product([*numbers(40), *INTEGERS], (1, -1, 300, 32767, -32768)):
        routines.machine.poke(SCRATCH, number_bytes(number))
        routines.call("num_add_to", hl=SCRATCH, de=step & 0xFFFF, bc=0x1234)
        expected = -65536 if number + step == -65536 else rom("+", number, step)
        assert stored_number(routines, SCRATCH) == expected


@pytest.mark.parametrize(
    ("name", "operation"), [("num_negate", "negate"), ("num_abs", "ABS"), ("num_sgn", "SGN")]
)
def test_a_function_of_the_sign_is_the_roms(name, operation):
    for number in [*numbers(200), *EDGES]:
        assert compute(name, number) == rom(operation, number), number


def test_testing_a_number_keeps_it():
    for number in [*numbers(200), *EDGES, *INTEGERS]:
        routines, _ = run("num_test", number)
        assert (routines.zero, routines.carry) == (number == 0, number < 0)
        assert number_in(routines) == number


def around_whole_numbers():
    for size, offset in itertools.product((0, 1, 2, 255, 256, 32767, 32768, 65535), range(-3, 4)):
        for fraction in (0, 0.5):
            number = from_bytes(to_bytes(size + fraction))
            number += offset * math.ulp(number) * 2**21 if number else 0
            yield from (number, -number)


@both_variants
def test_int_rounds_down_and_gives_an_integer_when_it_fits(variant):
    others = [-65536.0, -65536.25, -65536.75, -65537.0, 2**20 - 0.5, 0.5 - 2**20, 0.5 - 2**31]
    for number in [*numbers(500), *EDGES, *around_whole_numbers(), *others]:
        result, expected = compute("num_int", number, variant=variant), math.floor(number)
        assert (result, isinstance(result, int)) == (expected, -32768 <= expected < 32768), number


@both_variants
@pytest.mark.parametrize(
    ("name", "register", "lowest", "highest"),
    [
        ("num_to_word", "hl", 0, 65535),
        ("num_to_byte", "a", 0, 255),
        ("num_to_magnitude", "a", -255, 255),
    ],
)
def test_an_argument_is_rounded_and_checked_as_the_rom_does(
    name, register, lowest, highest, variant
):
    for number in [*numbers(200), *EDGES, *around_whole_numbers(), -65536.0, -65536.25]:
        whole = math.floor(rom("+", number, 0.5))
        routines, result = run(name, number, variant=variant)
        sign = -1 if lowest < 0 and routines.carry else 1
        expected = whole if lowest <= whole <= highest else "B"
        assert (result.report or sign * routines[register]) == expected, number


def test_words_go_in_and_out_of_the_general_form():
    for whole in [*INTEGERS, 32768, 40000, 65535]:
        for number in (whole, float(whole)):
            assert run("num_to_bits", number)[0]["hl"] == whole & 0xFFFF
        routines = linked("num_from_word")
        routines.call("num_from_word", hl=whole & 0xFFFF)
        assert number_in(routines) == whole & 0xFFFF


def test_numbers_are_stored_copied_and_loaded():
    for number in numbers(50):
        routines, _ = run("num_store", number, bc=SCRATCH)
        assert stored_number(routines, SCRATCH) == number_in(routines) == number
        routines = linked("num_copy")
        routines.machine.poke(SCRATCH, number_bytes(number))
        routines.call("num_copy", hl=SCRATCH, de=SCRATCH + 8)
        assert stored_number(routines, SCRATCH + 8) == number
        assert compute("num_load", SCRATCH, number) == number


def test_numbers_go_in_and_out_of_the_roms_form():
    rng = random.Random(5)
    for encoded in [*(calculator.random_number(rng) for _ in range(300)), *map(to_bytes, EDGES)]:
        number = from_bytes(encoded)
        routines = linked("num_from_rom")
        routines.machine.poke(SCRATCH, encoded)
        routines.call("num_from_rom", hl=SCRATCH)
        assert number_in(routines) == number
        routines, _ = run("num_to_rom", number, bc=SCRATCH)
        is_word = 32768 <= abs(number) < 65536 and number == int(number)
        assert routines.machine.memory[SCRATCH : SCRATCH + 5] == to_bytes(
            int(number) if is_word else number
        )
