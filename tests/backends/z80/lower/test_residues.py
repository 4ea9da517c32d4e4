"""Tables divide `a*x+c` as the ROM does, with each width of entry."""

import pytest

from tests.backends.z80.support import generated
from tests.oracle.differential import assert_same

DIVISIONS = [
    ("x", 10, 65535),
    ("x", 200, 8191),
    ("x", 1000, 65535),
    ("x*171", 30269, 30268),
    ("x*13+5", 129, 4092),
    ("x*75+74", 32767, 20000),
]


@pytest.mark.parametrize(("dividend", "divisor", "highest"), DIVISIONS)
@pytest.mark.parametrize("result", ["INT (({0})/{1})", "({0})-{1}*INT (({0})/{1})"])
def test_both_ends_and_a_sweep(result, dividend, divisor, highest):
    step = highest // 900 | 1
    listing = (
        f"10 LET t=0: FOR x={highest} TO 0 STEP -{step}: LET r={result.format(dividend, divisor)}\n"
        f'20 LET t=t+r: IF x<{3 * step} OR x={highest} THEN PRINT r;" ";t\n30 NEXT x'
    )
    assert "page_0" in generated(listing).print_stage("low")
    assert_same(listing, ["z80-2"])


def test_the_remainder_of_a_signed_word():
    listing = "10 LET t=0: FOR x=-9000 TO 9000 STEP 19: LET t=t+x-26*INT (x/26): NEXT x: PRINT t"
    assert "page_0" in generated(listing).print_stage("low")
    assert_same(listing, ["z80-2"])
