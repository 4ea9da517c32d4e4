"""A hot copy's source is read in its place."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

CHANGED = {
    "a value for a subroutine": (
        "10 DIM m(99): LET t=0: FOR g=1 TO 40: LET y=PEEK (g+15700)+1\n"
        "20 LET a=y: IF g>9 THEN LET t=t+1\n"
        "30 LET m(a)=t: NEXT g"
    ),
}
LEFT_ALONE = {
    "the source changes on one way": (
        "10 DIM m(99): LET t=0: FOR g=1 TO 40: LET y=PEEK (g+15700)+1\n"
        "20 LET a=y: IF g>9 THEN LET y=1\n"
        "30 PRINT a;y;: NEXT g"
    ),
    "the source has a wider form": (
        "10 DIM m(99): LET t=0: FOR g=1 TO 40: LET y=PEEK (g+15700)+1\n"
        "20 IF g=3 THEN LET y=y*999\n"
        "30 IF y<9 THEN LET a=y: PRINT a;\n"
        "40 NEXT g"
    ),
    "a function reads the copy": (
        "10 DIM m(99): LET t=0: FOR g=1 TO 40: LET y=PEEK (g+15700)+1\n"
        "20 LET a=y: PRINT m(a)+FN f(RND);: NEXT g\n"
        "30 DEF FN f(r)=1/a+r"
    ),
}
#: Each of these breaks something that the pass might assume.
TRAPS = {
    "a swap": (
        "10 DIM m(99): LET t=0: FOR g=1 TO 40: LET y=PEEK (g+15700)+1\n"
        '20 LET x=g: LET a=x: LET x=y: LET y=a: PRINT x;y;a;" ";: NEXT g'
    ),
    "a recursive subroutine changes the source": (
        "10 DIM m(99): LET t=0: FOR g=1 TO 40: LET y=PEEK (g+15700)+1\n"
        "20 LET a=y: PRINT a;: GO SUB 50: PRINT a;y;: NEXT g: STOP\n"
        "50 IF y>9 THEN LET y=y-9: GO SUB 50\n"
        "60 RETURN"
    ),
    "it is a counter": (
        "10 DIM m(99): LET t=0: FOR g=1 TO 40: LET y=PEEK (g+15700)+1\n"
        "20 FOR j=g TO g+1: PRINT j;: NEXT j: LET a=y: PRINT a;j;: NEXT g"
    ),
}


@pytest.mark.parametrize("name", CHANGED)
def test_propagate_copies(name, snapshot):
    assert ir_after("propagate_copies", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_it_leaves_alone(name):
    assert_leaves_alone("propagate_copies", LEFT_ALONE[name])


@pytest.mark.parametrize("name", TRAPS)
def test_it_does_what_the_rom_does(name):
    assert ir_after("propagate_copies", TRAPS[name])
    assert_same(TRAPS[name], ["z80-2"])
