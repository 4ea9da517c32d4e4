"""Arithmetic that a loop cannot change moves to before it."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

CHANGED = {
    "a product under an IF is speculative": (
        "10 LET w=PEEK 1: LET h=PEEK 2\n"
        "20 FOR i=1 TO 99: IF w<200 THEN POKE 16384+i,INT ((w*h+i)/256)\n"
        "30 NEXT i"
    ),
    "a function that is safe on entry": (
        "10 LET x=PEEK 1*PEEK 2/9\n20 FOR i=1 TO 40: PLOT i,SQR x: NEXT i"
    ),
}
LEFT_ALONE = {
    "a root that is safe only under its IF": (
        "10 LET x=170-PEEK 1\n20 FOR i=1 TO 40: IF x>0 THEN PLOT i,SQR x\n30 NEXT i"
    ),
    "a loop with a GO SUB": (
        "10 LET w=PEEK 1: FOR i=1 TO 40: POKE 16384,INT (w*w/256): GO SUB 20: GO SUB 20: "
        "NEXT i: STOP\n"
        "20 LET w=PEEK i: RETURN"
    ),
}
#: Each of these breaks something that the pass might assume.
TRAPS = {
    "a value under an IF is wanted outside it": (
        "10 LET s=0: LET t=0\n"
        "20 FOR w=1 TO 20: FOR h=1 TO 20: FOR i=1 TO 10\n"
        "30 IF w<10 THEN LET s=s+w*h\n"
        "40 LET t=t+w*h\n"
        "50 NEXT i: NEXT h: NEXT w: PRINT s,t"
    ),
    "one product under two IFs": (
        "10 LET w=PEEK 1*2: LET h=3+(PEEK 0=0)*347: LET s=0: LET t=0\n"
        "15 IF w<0 OR w>350 OR h<0 OR h>350 THEN STOP\n"
        "20 FOR i=1 TO 50: IF w<10 THEN LET s=s+w*h+i\n"
        "30 IF h<10 THEN LET t=t+w*h+i\n"
        "40 NEXT i: PRINT s,t"
    ),
    "an inner loop leaves its values in the outer header": (
        "10 LET t=0: LET q=PEEK 1: LET x=170-q: LET j=0\n"
        "20 LET i=0\n"
        "30 IF x>0 THEN LET t=t+x*q+i\n"
        "40 LET i=i+1: IF i<40 THEN GO TO 30\n"
        "50 IF x>0 THEN LET t=t+SQR x\n"
        "60 LET j=j+1: IF j<20 THEN GO TO 20\n"
        "70 PRINT t"
    ),
    "a divisor is safe only after a subscript": (
        "10 DIM a(9): LET h=PEEK 1+1: FOR j=1 TO 3: LET w=PEEK 1-175+(j<3): FOR i=1 TO 50: "
        "LET a(w)=i/(w*h): NEXT i: NEXT j"
    ),
    "a root is safe only after a subscript": (
        "10 DIM a(9): LET h=PEEK 1+1: FOR j=1 TO 3: LET w=PEEK 1-175+(j<3): FOR i=1 TO 50: "
        "LET t=a(w)+SQR (w*h-1)*SQR (w*h-1): NEXT i: NEXT j: PRINT t"
    ),
    "arrays of two and three dimensions": (
        "10 DIM g(9,9): DIM h(3,4,5): FOR i=1 TO 9: FOR j=1 TO 9: LET g(i,j)=i*j: NEXT j: "
        "NEXT i: PRINT g(3,4)\n"
        "20 FOR i=1 TO 3: FOR j=1 TO 4: FOR k=1 TO 5: LET h(i,j,k)=i*100+j*10+k: NEXT k: "
        "NEXT j: NEXT i: PRINT h(2,3,4)"
    ),
}


@pytest.mark.parametrize("name", CHANGED)
def test_hoist_invariants(name, snapshot):
    assert ir_after("hoist_invariants", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_it_leaves_alone(name):
    assert_leaves_alone("hoist_invariants", LEFT_ALONE[name])


@pytest.mark.parametrize("name", TRAPS)
def test_it_does_what_the_rom_does(name):
    assert_same(TRAPS[name], ["z80-2"])
