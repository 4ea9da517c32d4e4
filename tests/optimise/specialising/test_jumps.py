"""A hot computed jump first tests for the lines that it was seen to take."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

CHANGED = {
    "two subroutines": (
        "10 FOR g=1 TO 40: LET f=PEEK g>99: GO SUB 100+10*f: NEXT g: STOP\n"
        '100 PRINT "a";: RETURN\n'
        "110 RETURN"
    ),
}
LEFT_ALONE = {
    "a cold jump": (
        "10 GO SUB 100+PEEK 1/20: STOP\n"
        '100 PRINT "a";: RETURN\n'
        '110 PRINT "b";: RETURN\n'
        '120 PRINT "c";: RETURN\n'
        '130 PRINT "d";: RETURN\n'
        '140 PRINT "e";: RETURN'
    ),
}
#: Each of these breaks something that the pass might assume.
TRAPS = {
    "a line that was not seen": (
        "10 LET f=0: FOR g=1 TO 60: LET f=f+1-(4 AND f>3): IF g=50 AND USR 82>1 THEN LET f=0\n"
        "20 GO SUB 140-f*10: NEXT g: STOP\n"
        '100 PRINT "a";: RETURN\n'
        '110 PRINT "b";: RETURN\n'
        '120 PRINT "c";: RETURN\n'
        '130 PRINT "d";: RETURN\n'
        '140 PRINT "e";: RETURN'
    ),
    "fractions": (
        "10 FOR g=1 TO 60: LET f=PEEK g/64: IF g<50 THEN LET f=INT f\n"
        "20 GO SUB 100+f*10: NEXT g: STOP\n"
        '100 PRINT "a";: RETURN\n'
        '110 PRINT "b";: RETURN\n'
        '120 PRINT "c";: RETURN\n'
        '130 PRINT "d";: RETURN\n'
        '140 PRINT "e";: RETURN'
    ),
    "the line is random": (
        "10 FOR g=1 TO 60: GO SUB 100+10*INT (RND*5): NEXT g: STOP\n"
        '100 PRINT "a";: RETURN\n'
        '110 PRINT "b";: RETURN\n'
        '120 PRINT "c";: RETURN\n'
        '130 PRINT "d";: RETURN\n'
        '140 PRINT "e";: RETURN'
    ),
    "a GO TO, and then report B": (
        "10 LET n=50: LET f=1\n"
        "20 LET n=n-1: LET f=3-f: GO TO 20+f*10-(999 AND n<0)\n"
        '30 PRINT "a";\n'
        "40 PRINT n;: GO TO 20"
    ),
}


@pytest.mark.parametrize("name", CHANGED)
def test_expect_lines(name, snapshot):
    assert ir_after("expect_lines", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_it_leaves_alone(name):
    assert_leaves_alone("expect_lines", LEFT_ALONE[name])


@pytest.mark.parametrize("name", TRAPS)
def test_it_does_what_the_rom_does(name):
    assert ir_after("expect_lines", TRAPS[name])
    assert_same(TRAPS[name], ["z80-2"])
