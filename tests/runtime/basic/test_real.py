"""A Number does all that Python expects of a real number, with the ROM's arithmetic."""

import math
import numbers
import operator
from fractions import Fraction

import pytest

from tests.oracle.differential import assert_same
from zxruntime.basic import zx
from zxruntime.basic.zx import BasicError, Number


def test_it_has_everything_that_a_real_must_have():
    assert isinstance(Number(1), numbers.Real)
    assert numbers.Real.__abstractmethods__ <= vars(Number).keys()
    assert [name for name in vars(numbers.Real) if name not in dir(Number)] == [
        "__abstractmethods__",
        "_abc_impl",
    ]


@pytest.mark.parametrize("operation", [operator.mod, operator.floordiv, divmod])
@pytest.mark.parametrize(("a", "b"), [(17, 5), (-17, 5), (17, -5), (100_000, 7), (0, 3)])
def test_whole_numbers_divide_as_ints_do(operation, a, b):
    assert operation(Number(a), b) == operation(a, Number(b)) == operation(a, b)


def test_division_with_a_remainder_is_the_roms():
    assert_same(
        "10 FOR a=-1 TO 1 STEP .1: LET b=a*1e10: PRINT a-.1*INT (a/.1),INT (b/.7): NEXT a",
        ["python"],
    )
    with pytest.raises(BasicError, match="6 Number too big"):
        Number(1) % 0


def test_a_whole_number_counts():
    three = Number(6) / 2
    assert (list(range(three)), "*" * three, three * [0], "abcd"[three]) == (
        [0, 1, 2],
        "***",
        [0, 0, 0],
        "d",
    )
    with pytest.raises(TypeError, match="1.5 is not a whole number"):
        range(three / 2)


def test_it_is_formatted():
    score, third = Number(120), Number(1) / 3
    assert f"{score:>5}|{score:05d}|{score:.1f}|{score:x}|{score}" == "  120|00120|120.0|78|120"
    assert f"{third:>11}|{third:.2f}|{third:.0%}|{third}" == " 0.33333333|0.33|33%|0.33333333"


def test_it_is_rounded():
    x = Number(-10) / 3
    assert (math.floor(x), math.ceil(x), math.trunc(x), round(x)) == (-4, -3, -3, -3)
    assert str(round(x, 2)) == "-3.33"


def test_it_mixes_with_other_numbers_and_with_nothing_else():
    one = Number(1)
    assert one + Fraction(1, 2) == Fraction(1, 2) + one == Number(3) / 2
    assert -math.inf < one < math.inf
    assert not (one < math.nan or one > math.nan or one == math.nan)
    assert one != "1"
    for operation in (operator.add, operator.lt, operator.truediv):
        with pytest.raises(TypeError):
            operation(one, "1")


@pytest.mark.parametrize("wrong", ["red", None, [1]])
def test_what_is_no_number_is_a_mistake_in_the_python_and_not_a_report(wrong):
    with zx.Spectrum(), pytest.raises(TypeError, match="a number is needed"):
        zx.set_ink(wrong)
