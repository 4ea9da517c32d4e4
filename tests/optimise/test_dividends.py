"""A product that is only there for its remainder moves into that statement."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

CHANGED = {
    "a generator": (
        "10 LET z=PEEK 1: FOR g=1 TO 40: LET w=z*171\n"
        "20 LET z=w-30269*INT (w/30269): PRINT z;: NEXT g"
    ),
}
LEFT_ALONE = {
    "the product is wanted too": (
        "10 LET z=PEEK 1: FOR g=1 TO 40: LET w=z*171\n"
        "20 LET z=w-30269*INT (w/30269): PRINT w;: NEXT g"
    ),
}
#: Each of these breaks something that the pass might assume.
TRAPS = {
    "VAL can see the variable": (
        '10 LET z=PEEK 1: LET v$="z"+"+1"( TO z-z): FOR g=1 TO 40: LET z=z*5+3\n'
        "20 LET z=z-8191*INT (z/8191): PRINT VAL v$;: NEXT g"
    ),
}


@pytest.mark.parametrize("name", CHANGED)
def test_merge_dividends(name, snapshot):
    assert ir_after("merge_dividends", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_it_leaves_alone(name):
    assert_leaves_alone("merge_dividends", LEFT_ALONE[name])


@pytest.mark.parametrize("name", TRAPS)
def test_it_does_what_the_rom_does(name):
    assert ir_after("merge_dividends", TRAPS[name])
    assert_same(TRAPS[name], ["z80-2"])
