"""A quotient and its remainder come from one division."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

#: Listings whose whole IR is kept as a snapshot.
CHANGED = {
    "in one statement": "10 LET n=PEEK 1*9999: LET d=PEEK 2+1: LET r=n-d*INT (n/d)+INT (n/d)",
    "on either side of a guard": "10 LET q=PEEK 15616: FOR i=1 TO 999: LET n=q*i+999\n"
    "20 LET q=INT (n/(i+40)): POKE 16384,(n-q*(i+40))>9: NEXT i",
    "through a variable": "10 DIM a(2): LET n=PEEK 1*9999: LET q=INT (n/1000)\n"
    "20 LET a(PEEK 1-174)=n-q*1000",
}
#: Listings where the pass would be wrong, or no use.
UNCHANGED = {
    "a dividend that changes": "10 LET n=PEEK 1*9999: LET q=INT (n/1000): LET n=n+1\n"
    "20 LET r=n-1000*INT (n/1000)",
    "a divisor that a subscript keeps from 0": "10 DIM a(9): LET i=PEEK 15616: LET n=PEEK 2*999\n"
    "20 LET a(i)=INT (n/i): LET r=n-i*INT (n/i)",
    "a divisor that a DIM keeps from 0": "10 LET i=PEEK 15616: LET n=PEEK 2*999\n"
    "20 DIM a(i,INT (n/i)): LET r=n-i*INT (n/i)",
}
#: Listings that would break a careless version of it.
AWKWARD = {
    "a dividend that relies on a subscript's check": (
        "10 DIM a(9): LET i=PEEK 15616: LET d=PEEK 2+1\n"
        "20 LET a(i)=INT (INT (99999/i/1.5)/d)\n"
        "30 PRINT INT (99999/i/1.5)-d*INT (INT (99999/i/1.5)/d)"
    ),
    "a STR$ that drops the colours": (
        "10 LET x=PEEK 1: LET d=PEEK 2+1: LET q=INT (LEN STR$ x*9999/d)\n"
        "20 PRINT INK 2;LEN STR$ x*9999-d*INT (LEN STR$ x*9999/d);q"
    ),
}


@pytest.mark.parametrize("name", CHANGED)
def test_the_ir(name, snapshot):
    assert ir_after("pair_divisions", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", UNCHANGED)
def test_it_is_left_alone(name):
    assert_leaves_alone("pair_divisions", UNCHANGED[name])


@pytest.mark.parametrize("name", AWKWARD)
def test_it_does_what_the_rom_does(name):
    assert_same(AWKWARD[name], ["z80-2"])
