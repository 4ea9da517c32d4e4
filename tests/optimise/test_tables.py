"""Costly expressions of a few values are looked up."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

#: Listings whose whole IR is kept as a snapshot.
CHANGED = {
    "a whole argument": "10 FOR j=1 TO 9: FOR b=0 TO 6 STEP 2: POKE 16384+j,2^b: NEXT b: NEXT j",
    "a fractional counter": (
        "10 FOR j=1 TO 9: FOR a=0 TO 1 STEP .25: PLOT j,j*SIN a: NEXT a: NEXT j"
    ),
    "arithmetic on one variable": "10 FOR j=1 TO 40: FOR v=1 TO 30\n"
    "20 POKE 16384+j,v-13*INT ((v-1)/13): NEXT v: NEXT j",
    "an argument that is read once": "10 FOR j=0 TO 700\n"
    "20 POKE 16384+j,INT (PEEK (22528+j)/43): NEXT j",
    "notes": "10 FOR j=1 TO 9: FOR n=1 TO 3: BEEP n/100,n/3: NEXT n: NEXT j",
}
#: Listings where the pass would be wrong, or no use.
UNCHANGED = {
    "an argument that may fail": "10 FOR i=-1 TO 9: IF i<>0 AND i*i<>1 THEN PRINT LN i\n20 NEXT i",
    "two arguments": "10 FOR i=1 TO 9: FOR j=1 TO 9: PLOT SIN (i/j),0: NEXT j: NEXT i",
    "a counter that is moved": "10 FOR a=0 TO 9 STEP .5: PLOT SIN a,0: LET a=a+RND: NEXT a",
    "arithmetic that seldom runs": "10 FOR j=0 TO 99\n"
    "20 POKE 16384+j,INT (PEEK (22528+j)/43): NEXT j",
    "a shift": "10 FOR j=0 TO 700\n20 POKE 16384+j,INT (PEEK (22528+j)/8): NEXT j",
    "two reads that may differ": "10 FOR j=0 TO 700\n"
    "20 POKE 16384+j,PEEK 22528*PEEK 22528/256: NEXT j",
    "a divisor that may be 0": "10 FOR j=0 TO 700\n"
    "20 POKE 16384+j,INT (200/PEEK (22528+j)): NEXT j",
}
#: Listings that would break a careless version of it.
AWKWARD = {
    "notes too short to sound, and then too high": "10 FOR n=-60 TO 300: BEEP .01,n: NEXT n",
    "a note too low": "10 FOR j=1 TO 99: BEEP .1,PEEK j-j*j/2*2: NEXT j",
    "a pitch far out of range": "10 FOR j=1 TO 30: BEEP .1,j+(j=30)*70000: NEXT j",
    "notes that end in another report": "10 FOR n=60 TO 80: BEEP 1/(80-n),n-20: NEXT n",
    "a length that grows too long": "10 FOR d=9 TO 12 STEP .25: BEEP d,-9: NEXT d",
    "a random note": "10 RANDOMIZE 1: FOR j=0 TO 40: BEEP .02,INT (RND*9)/2: NEXT j",
    "a random argument": "10 RANDOMIZE 1: FOR j=0 TO 99: POKE 16384+j,INT (RND*9)*2.7: NEXT j",
    "a checked argument": "10 DIM a(50): FOR i=1 TO 50: LET a(i)=i-9*INT (i/9)-4: NEXT i\n"
    "20 FOR i=1 TO 60: PRINT INT (a(i)/3);a(i)*a(i);: NEXT i",
    "fractions of a signed argument": "10 FOR j=1 TO 9: FOR i=-3 TO 3\n"
    '20 PRINT AT i+3,0;i/3-.1;" ";i*.5>1: NEXT i: NEXT j',
    "a table after CLEAR": "10 CLEAR: FOR j=1 TO 9: FOR i=0 TO 20: PLOT i+j,50+40*SIN i\n"
    "20 NEXT i: NEXT j",
    "entries too large for their use": (
        "10 FOR j=1 TO 9: FOR i=0 TO 80: IF i<2*j THEN PRINT PEEK EXP i;\n20 NEXT i: NEXT j"
    ),
    "a falling counter that leaves early": "10 FOR j=1 TO 4: FOR i=1 TO -1 STEP -.1\n"
    "20 PLOT 99+j*9*COS i,50+40*SIN i: IF i<j/9 THEN GO TO 40\n"
    "30 NEXT i\n"
    "40 NEXT j: PRINT i",
}


@pytest.mark.parametrize("name", CHANGED)
def test_the_ir(name, snapshot):
    assert ir_after("tabulate", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", UNCHANGED)
def test_it_is_left_alone(name):
    assert_leaves_alone("tabulate", UNCHANGED[name])


@pytest.mark.parametrize("name", AWKWARD)
def test_it_does_what_the_rom_does(name):
    assert_same(AWKWARD[name], ["z80-2"])
