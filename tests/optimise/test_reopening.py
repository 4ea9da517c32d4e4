"""STR$ drops the temporary colours, and is marked where that could be seen."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

#: Listings whose whole IR is kept as a snapshot.
CHANGED = {
    "after a colour": (
        "10 LET a=PEEK 1: PRINT STR$ a;INK 2;STR$ a: PLOT LEN STR$ a,0: LET a$=STR$ a"
    ),
    "anywhere, if the colours are read": "10 LET a$=STR$ PEEK 23695",
}
#: Listings where the pass would be wrong, or no use.
UNCHANGED = {
    "plain text": '10 PRINT AT 1,1;"score ";STR$ PEEK 1',
}
#: Listings that would break a careless version of it.
AWKWARD = {
    "a colour that a comma finishes": '10 PRINT CHR$ 16;: PRINT ,"a";STR$ PEEK 1',
    "a colour that a string finishes": '10 PRINT CHR$ 17;: PRINT "\\{2}a";STR$ PEEK 1',
    "a colour that machine code sets": "10 FOR i=0 TO 5: READ b: POKE 60000+i,b: NEXT i\n"
    "20 PRINT STR$ USR 60000: DATA 62,22,50,143,92,201",
    "a colour that is read afterwards": '10 PRINT INK 3;"a": LET a$=STR$ 1: LET x=PEEK 23695\n'
    "20 PRINT x",
    "a colour that VAL reads": '10 LET b$="PEEK 23695": PRINT INK 3;"a": LET a$=STR$ 1\n'
    "20 LET x=VAL b$: PRINT x",
    "a STR$ whose value is known": '10 PRINT INK 2;"a";LEN STR$ 5;"b";PAPER 3;"a";0*LEN STR$ 9',
    "a STR$ inside functions": "10 DEF FN s$(x)=STR$ x: DEF FN t(x)=LEN FN s$(x): DEF FN u(x$)=7\n"
    '20 PRINT INK 2;"a";FN t(PEEK 1);INK 3;"b";FN u(STR$ PEEK 1)',
}


@pytest.mark.parametrize("name", CHANGED)
def test_the_ir(name, snapshot):
    assert ir_after("mark_reopenings", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", UNCHANGED)
def test_it_is_left_alone(name):
    assert_leaves_alone("mark_reopenings", UNCHANGED[name])


@pytest.mark.parametrize("name", AWKWARD)
def test_it_does_what_the_rom_does(name):
    assert_same(AWKWARD[name], ["z80-0", "z80-2", "python"])
