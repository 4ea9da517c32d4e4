"""A hot VAL that only met digits reads them in line, and keeps the ROM's way for other text."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

# A trial run does not run machine code, so it never sees the other text that USR leads to.
START = '10 DIM d(3): LET a$="2031": LET x=.5: LET t=0: FOR g=1 TO 60\n'
START += '20 IF g=50 AND USR 82>1 THEN LET a$="x.1-"\n'
TRAPS = {
    "a variable's name": "30 LET t=t+VAL a$(1)+VAL a$(3)",
    "several characters": "30 LET t=VAL a$(2 TO 3)*2+t",
    "spaces after them": '30 LET t=t+VAL (a$(1 TO 2)+"  ")+VAL (a$(3)+" ")',
    "nonsense": "30 IF VAL a$(4) THEN LET t=t+1",
    "no text": '30 LET t=VAL a$(1 TO a$(1)<>"x")',
    "an earlier check fails first": "30 LET d(1+INT (g/50)*3)=VAL a$(4)",
    "it is printed in colour": "30 PRINT INK 2;VAL a$(1);",
    "it is a FOR's limit": "30 FOR i=1 TO VAL a$(3): LET t=t+VAL a$(1): NEXT i",
}


def test_expect_digits(snapshot):
    listing = "10 LET a$=STR$ PEEK 1: FOR g=1 TO 40: POKE 16384+g,VAL a$(1): NEXT g"
    assert ir_after("expect_digits", listing) == snapshot


def test_it_leaves_formulas_alone():
    assert_leaves_alone("expect_digits", '10 FOR g=1 TO 40: PRINT VAL (STR$ g+"+1");: NEXT g')


@pytest.mark.parametrize("name", TRAPS)
def test_it_does_what_the_rom_does(name):
    listing = f"{START}{TRAPS[name]}\n40 NEXT g: PRINT t"
    assert ir_after("expect_digits", listing)
    assert_same(listing, ["z80-2"])
