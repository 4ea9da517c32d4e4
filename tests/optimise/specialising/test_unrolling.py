"""Short, hot FOR loops are written out."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

CHANGED = {
    "an early exit": (
        "10 LET t=0: FOR g=1 TO 40: FOR i=1 TO 3\n"
        "20 IF PEEK (g+i)>200 THEN GO TO 40\n"
        "30 NEXT i\n"
        "40 LET t=t+i: NEXT g: PRINT t: STOP"
    ),
}
LEFT_ALONE = {
    "the body changes the counter": (
        "10 LET t=0: FOR g=1 TO 40: FOR i=1 TO 3\n"
        "20 IF g=9 THEN LET i=i+1\n"
        "30 NEXT i\n"
        "40 LET t=t+i: NEXT g: PRINT t: STOP"
    ),
    "a subroutine starts the loop's variable again": (
        "10 LET t=0: FOR g=1 TO 40: FOR i=1 TO 3\n"
        "20 GO SUB 50: GO SUB 50\n"
        "30 NEXT i\n"
        "40 LET t=t+i: NEXT g: PRINT t: STOP\n"
        "50 FOR i=i TO 3: RETURN"
    ),
    "a second way in": (
        "5 LET t=0: LET g=0: FOR i=0 TO 1: IF PEEK 1=0 THEN GO TO 20\n"
        "10 LET t=0: FOR g=1 TO 40: FOR i=1 TO 3\n"
        "20 LET t=t+i\n"
        "30 NEXT i\n"
        "40 LET t=t+i: NEXT g: PRINT t: STOP"
    ),
    "a fractional step": (
        "10 LET t=0: FOR g=1 TO 40: FOR i=1 TO 2 STEP .5\n"
        "20 LET t=t+i\n"
        "30 NEXT i\n"
        "40 LET t=t+i: NEXT g: PRINT t: STOP"
    ),
    "a loop that runs once": ("10 FOR i=1 TO 3: POKE 16384+i,i: NEXT i"),
}
#: The pass changes each of these, though it breaks something that the pass might assume.
#: Only the last trip of the outer loop runs line 20, whose power works out its right side first.
CHECKED = (
    "10 DIM a(5): DIM b(300): LET s=0: LET b(300)=1: FOR n=1 TO 300: FOR i=0 TO 3: LET s=s+i\n"
    "20 IF b(n) THEN LET s={}^(n/i)\n"
    "30 NEXT i: NEXT n"
)
TRAPS = {
    "a subscript rules out a divisor": CHECKED.format("a(i)"),
    "a character's place rules out a divisor": CHECKED.format('CODE "abc"(i)'),
    "a character's code rules out a divisor": CHECKED.format("CODE CHR$ (256-i)"),
    "a function reads the counter": (
        "10 LET t=0: FOR g=1 TO 40: FOR i=1 TO 3\n"
        '20 DEF FN c()=i: LET t=t+FN c()+VAL ("i"+"")\n'
        "30 NEXT i\n"
        "40 LET t=t+i: NEXT g: PRINT t: STOP"
    ),
    "the step passes the limit": (
        "10 LET t=0: FOR g=1 TO 40: FOR i=7 TO 2 STEP -3\n"
        "20 LET t=t+i*i\n"
        "30 NEXT i\n"
        "40 LET t=t+i: NEXT g: PRINT t: STOP"
    ),
    "a report on the last trip": (
        "5 DIM a(42)\n"
        "10 LET t=0: FOR g=1 TO 40: FOR i=1 TO 3\n"
        "20 LET a(g+i)=i\n"
        "30 NEXT i\n"
        "40 LET t=t+i: NEXT g: PRINT t: STOP"
    ),
    "the loop is left and then carried on": (
        "10 LET t=0: FOR g=1 TO 40: FOR i=1 TO 3\n"
        "20 IF i=2 THEN GO TO 50\n"
        "30 NEXT i\n"
        "40 LET t=t+i: NEXT g: PRINT t: STOP\n"
        "50 LET t=t+9: GO TO 30"
    ),
    "nested loops": (
        "10 LET t=0: FOR g=1 TO 40: FOR j=1 TO 2: FOR i=1 TO 2\n"
        "20 LET t=t+i*j: NEXT i: NEXT j: NEXT g: PRINT t;i;j"
    ),
}


@pytest.mark.parametrize("name", CHANGED)
def test_unroll_loops(name, snapshot):
    assert ir_after("unroll_loops", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_it_leaves_alone(name):
    assert_leaves_alone("unroll_loops", LEFT_ALONE[name])


@pytest.mark.parametrize("name", TRAPS)
def test_it_does_what_the_rom_does(name):
    assert ir_after("unroll_loops", TRAPS[name])
    assert_same(TRAPS[name], ["z80-2"])
