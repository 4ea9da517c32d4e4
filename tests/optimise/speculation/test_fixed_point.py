"""A count of units stands for just the value that the ROM's arithmetic gives."""

import pytest

from tapsmith.optimise.speculation.fixed_point import is_inexact, scale_of
from tests.optimise.support import ir_after
from tests.oracle.differential import assert_same
from zxruntime.basic.numbers import arithmetic

NUMERALS = [f"{sixteenths / 16}".lstrip("0") for sixteenths in range(1, 16)]


def test_the_numeral_for_a_half_is_inexact_and_a_tenth_is_no_binary_fraction():
    assert is_inexact(arithmetic.from_literal(".5"))
    assert not is_inexact(0.5)
    assert scale_of(arithmetic.from_literal(".1")) is None


@pytest.mark.parametrize("numeral", [n for n in NUMERALS if is_inexact(arithmetic.from_literal(n))])
def test_an_inexact_unit_adds_to_one_or_more_as_its_binary_fraction_does(numeral):
    unit = arithmetic.from_literal(numeral)
    sizes = [count / 16 for count in (*range(16, 70), 2**20 - 1, 2**20, 2**29)]
    for other in (*sizes, *(-size for size in sizes)):
        for sign in (1, -1):
            assert arithmetic.add(other, sign * unit) == other + sign * float(numeral)
            assert arithmetic.subtract(sign * unit, other) == sign * float(numeral) - other


RANDOM = {
    "tests against constants": "LET r=RND: LET t=t+(r<.3)+(.93<r)+(r>=0)+(r<=1/2)",
    "a tie-break": "LET r=(9 AND g>70)+(2+RND AND g<60)+RND*3: IF r>b THEN LET b=r: LET t=g",
    "a total that outgrows its guess": "LET b=b+RND*(1+99*(g>70 AND USR 82>1)): LET t=t+(b>9)",
    "a negative one": "LET r=RND-RND: LET t=t+(r<-.25)+(ABS r>b): LET b=-r",
}


@pytest.mark.parametrize("name", RANDOM)
def test_rnd_is_kept_as_a_count(name):
    listing = f"10 LET t=0: LET b=0: FOR g=1 TO 300: {RANDOM[name]}\n20 NEXT g: PRINT t,b"
    assert "next_seed" in ir_after("speculate", listing)
    assert_same(listing, ["z80-2", "z80-rash"])
