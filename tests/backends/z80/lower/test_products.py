"""Each way of multiplying whole numbers, at the edges of the range that it is for."""

import pytest

from tests.oracle.differential import assert_same


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("-128 TO 127 STEP 51", "-255 TO 255 STEP 85"),
        ("-1 TO 1", "-128 TO 127 STEP 15"),
        ("-1 TO 1 STEP 2", "-30000 TO 30000 STEP 5000"),
        ("0 TO 100 STEP 9", "-1 TO 0"),
        ("0 TO 7", "0 TO 255 STEP 51"),
        ("0 TO 15", "0 TO 15 STEP 3"),
        ("0 TO 255 STEP 51", "0 TO 255 STEP 85"),
    ],
)
def test_small_factors_multiply_as_in_the_rom(left, right):
    listing = f'10 FOR a={left}: FOR b={right}: PRINT a*b;" ";: NEXT b: NEXT a'
    assert_same(listing.replace("10 ", "10 FOR j=1 TO 2: ", 1) + ": NEXT j", ["z80-2"])


@pytest.mark.parametrize(
    ("highest", "factors"),
    [(65535, (2, 255, 256, 257, 1103, 32512)), (65536, (3, 75, 255, 256)), (255, (999, 65535))],
)
def test_a_long_multiple_is_the_roms(highest, factors):
    products = ";".join(f'n*{each};" "' for each in factors)
    listing = (
        f"10 FOR j=1 TO 8: RESTORE: FOR i=1 TO 4: READ n: PRINT AT 3*i,0;{products}\n"
        f"20 NEXT i: NEXT j: DATA 0,1,{highest // 3},{highest}"
    )
    assert_same(listing, ["z80-2"])


def test_a_random_number_below_a_constant_is_the_roms():
    numbers = ";".join(f"INT (RND*{each})" for each in (1, 2, 3, 6, 32, 255, 256, 257))
    assert_same(f"10 RANDOMIZE 9: FOR i=1 TO 35: PRINT {numbers};: NEXT i", ["z80-2"])
