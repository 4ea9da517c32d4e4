"""Known values become constants, and operations that change nothing are dropped."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

#: Listings whose whole IR is kept as a snapshot.
CHANGED = {
    "constants": '10 LET a=6: LET b=a*7+SQR 2: LET a$="hello"(2 TO 3)+CHR$ 65+STR$ 12\n'
    '20 LET c=USR "a"',
    "identities": "10 LET a=PEEK 1: LET a$=STR$ a: LET b=1*INT ABS a+0: LET c=1 AND a>9\n"
    '20 LET b$=(a$(1 TO ) AND 1)+""',
}
#: Listings where the pass would be wrong, or no use.
UNCHANGED = {
    "reports": '10 IF PEEK 1=0 THEN PRINT 1/0;"abc"(4);CHR$ 300',
    "effects": "10 LET a=0*RND",
}
#: Listings that would break a careless version of it.
AWKWARD = {
    "slices that are empty or fail": (
        '10 PRINT "abc"(5 TO 2);"abc"(9 TO );"abc"(1.5);"abc"(.5);""(0 TO )'
    ),
    "a known value whose operand fails": "10 DIM a(2): PRINT 0*a(PEEK 1)",
}


@pytest.mark.parametrize("name", CHANGED)
def test_the_ir(name, snapshot):
    assert ir_after("fold_constants", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", UNCHANGED)
def test_it_is_left_alone(name):
    assert_leaves_alone("fold_constants", UNCHANGED[name])


@pytest.mark.parametrize("name", AWKWARD)
def test_it_does_what_the_rom_does(name):
    assert_same(AWKWARD[name], ["z80-2"])
