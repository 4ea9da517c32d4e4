"""Slow functions are worked out roughly where that is enough, and exactly where it is not."""

import random

import pytest

from tests.backends.z80.library.numbers.support import EFFORT
from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same, difference


def looped(body):
    return f"10 LET k=PEEK 0/100: FOR x=k TO 9 STEP k/19\n20 {body}\n30 NEXT x"


#: Listings whose whole IR is kept as a snapshot.
CHANGED = {
    "a plot": looped("PLOT 128+80*COS (2*x),x*SIN x"),
    "a variable that is read after its loop": looped("LET r=SIN x: PLOT 9*r,0") + ": PRINT r",
    "a variable": looped("LET r=SQR x/3: IF EXP -r>r^2 THEN PLOT 9*r,0"),
}
#: Listings where the pass would be wrong, or no use.
UNCHANGED = {
    "digits that are seen": looped("PRINT AT 0,0;SIN x"),
    "a variable that lives on": "5 LET r=0\n" + looped("LET q=r: LET r=SIN x: PLOT r,q"),
    "a variable that VAL can read": looped("LET r=SIN x: PLOT r,VAL CHR$ (114+PEEK 22527)"),
    "an array that changes": "5 DIM a(9)\n" + looped("LET r=SIN a(x): LET a(2)=x: PLOT 9*r,0"),
    "a variable made from itself": looped("LET k=SIN k: PLOT 9*k,0"),
    "a variable read where paths meet": looped("LET r=SIN x: IF x>5 THEN CLS\n25 PLOT r,0"),
    "a random number after a check": looped("PLOT 99*SIN (1/x+RND),0"),
    "a whole power": looped("PLOT INT (255/2^INT x),0"),
    "code that runs once": "10 PLOT 99*SIN PEEK 0,0",
}
#: Listings that would break a careless version of it.
AWKWARD = {
    "values on a boundary": looped(
        "LET n=INT (x*x): PRINT INT SQR (n*n*k/k);INT (2*SIN (n*PI/6));LN EXP n=n;(x-x)^2>0;"
    ),
    "a report before the variable is read": looped('LET r=SQR (8-x): PRINT "a";: PLOT r,0'),
    "a report before a bad subscript": "5 DIM a(7)\n" + looped("PLOT LN (7.5-x)*a(x),0"),
    "a bad subscript before a report": "5 DIM a(7)\n" + looped("PLOT a(x)*LN (7.5-x),0"),
    "a bad subscript outside the rough part": "5 DIM a(7)\n"
    + looped("LET a(x)=INT (9*LN (7.5-x))"),
    "a missing array before a report": "5 IF PEEK 0=0 THEN DIM a(7)\n"
    + looped("PLOT a(2+SIN (1/(x-k))),0"),
    "a bad size before a report": looped("DIM a(x-k,INT (3+SIN (1/(x-k))))"),
    "an unset variable after a check": looped("IF x>8 THEN PLOT SQR (7-x)*u,0\n25 PLOT SIN x,0"),
    "random numbers": "5 RANDOMIZE 1\n"
    + looped("LET r=SQR RND*50: PLOT 99+r*COS (RND*7),INT (RND*9)+INT (2*SIN (INT x*PI/6)+2)"),
    "a line from the last point": looped("DRAW 99+x*COS x-PEEK 23677,88+SIN TAN x-PEEK 23678"),
    "an input that changes": looped(
        "LET n=INT x: LET r=SIN (n*PI/6): LET n=n+1: LET s=r*2: LET k=k+1: PRINT INT s;n;"
    ),
    "variables that are read after the loop": looped(
        "LET a=SQR x: LET b=a*COS x: LET c=b+k: PLOT 99+9*c,a: IF x>7 AND b<0 THEN GO TO 40"
    )
    + "\n40 PRINT b'c'x: INPUT n: PRINT n",
    "a negative base": looped("IF (8-x)^2>9 THEN PRINT x;"),
    "an overflow": looped("PLOT 1/EXP (x*x*1.3),0"),
    "a chain of variables": looped(
        "LET a=SQR (x*x): LET b=a*2-x: LET c=b/a: PRINT INT (4*c);: PRINT INT (b/x*2);SGN (c-1);"
    ),
    "a variable that is set again": looped(
        "LET a=SIN x: LET b=a*9: LET a=x: PRINT INT (b+.5);: LET b=COS a: PRINT INT (9*b);"
    ),
    "a variable that is read on two paths": looped(
        "LET n=INT (x*9): LET y=SQR (n*n*k/k)/2: IF y>30 THEN PRINT INT y;: NEXT x: STOP\n"
        "25 LET y2=y*3: IF y2<99 THEN PLOT y2,y"
    ),
    "a whole part that is too big": looped("PRINT INT (x^4*3);INT (-EXP (x*1.2));"),
    "a term that a whole number swamps": looped("PRINT INT (16000-EXP (-3*x));"),
    "rounding off the screen": looped("PLOT INK 2;-.7*SIN x,170+x*COS x"),
}


@pytest.mark.parametrize("name", CHANGED)
def test_the_ir(name, snapshot):
    assert ir_after("compute_roughly", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", UNCHANGED)
def test_it_is_left_alone(name):
    assert_leaves_alone("compute_roughly", UNCHANGED[name])


@pytest.mark.parametrize("name", AWKWARD)
def test_it_does_what_the_rom_does(name):
    assert_same(AWKWARD[name], ["z80-2"], keys="a\n" if "INPUT" in AWKWARD[name] else "y" * 9)


def test_a_variable_stays_rough_though_it_is_read_exactly_now_and_then():
    listing = looped(
        "LET a=SQR x: LET b=a*COS x: PLOT 99+9*b,a: IF b>2.48 THEN PRINT b: LET k=k+a: PRINT a"
    ).replace("PEEK 0/100", "PEEK 22527+.7")
    assert "rough_keep" in ir_after("compute_roughly", listing)
    assert not difference(listing, "z80-2")


def formula(rng, names, depth):
    if not depth:
        return rng.choice([*names, *names, "x", "k", "2", "-3", ".3", "PI", "INT x"])
    shape = rng.choice(
        ["SIN ({})", "COS ({})", "SQR ABS ({})", "LN (1+ABS ({}))", "EXP SIN ({})", "-({})"]
        + ["TAN SIN ({})", "ATN ({})", "({})/x", "INT (9*({})+.5)"]
        + ["({})+({})", "({})-({})", "({})*({})", "({})*7", "({})/3", "({})/(2+COS ({}))"]
        + ["ABS ({})^2", "ABS ({})^3", "ABS ({})^.5", "2^SIN ({})", "x^COS ({})", "k^(({})/99)"]
    )
    return shape.format(*(formula(rng, names, rng.choice((0, depth - 1, depth - 1))) for _ in "ab"))


@pytest.mark.parametrize("seed", range(2 * EFFORT))
def test_random_formulas_give_the_roms_whole_numbers(seed):
    rng = random.Random(seed)
    lets = f"LET a={formula(rng, '', 2)}: LET b={formula(rng, 'a', 2)}"
    first, second, third = (formula(rng, "ab", 3) for _ in range(3))
    shown = f"PRINT INT (9*({first}));{second}>{third};: PLOT 99+9*SIN a,88-50*COS b"
    listing = looped(f"{lets}: {shown}").replace("k/19", "k/3") + ": PRINT b" * (seed % 2)
    assert_same(listing, ["z80-2"])
