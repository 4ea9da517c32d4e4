"""A part of a string needs no check where a loop keeps it inside."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

CHANGED = {
    "a search": (
        "10 LET a$=STR$ (PEEK 1*7): LET k$=STR$ PEEK 23681\n"
        "20 FOR i=1 TO LEN a$-LEN k$+1: PRINT a$(i TO i+LEN k$-1): NEXT i"
    ),
}
LEFT_ALONE = {
    "the string shrinks": (
        "10 LET a$=STR$ (PEEK 1*7): LET k$=STR$ PEEK 23681\n"
        "20 FOR i=1 TO LEN a$: PRINT a$(i): LET a$=a$(2 TO ): NEXT i"
    ),
    "a subroutine shrinks it": (
        "10 LET a$=STR$ (PEEK 1*7): LET k$=STR$ PEEK 23681\n"
        "20 FOR i=1 TO LEN a$: PRINT a$(i): GO SUB 30: NEXT i\n"
        "30 LET a$=k$: RETURN"
    ),
    "the counter is moved on": (
        "10 LET a$=STR$ (PEEK 1*7): LET k$=STR$ PEEK 23681\n"
        "20 FOR i=1 TO LEN a$: LET i=i+1: PRINT a$(i): NEXT i"
    ),
    "one past the counter": (
        "10 LET a$=STR$ (PEEK 1*7): LET k$=STR$ PEEK 23681\n"
        "20 FOR i=1 TO LEN a$: PRINT a$(i+1): NEXT i"
    ),
    "another string": (
        "10 LET a$=STR$ (PEEK 1*7): LET k$=STR$ PEEK 23681\n"
        "20 FOR i=1 TO LEN a$: PRINT k$(i): NEXT i"
    ),
    "the limit's variable changes": (
        "10 LET a$=STR$ (PEEK 1*7): LET k$=STR$ PEEK 23681\n"
        "20 LET n=2: FOR i=1 TO LEN a$-n: PRINT a$(i+n): LET n=3: NEXT i"
    ),
    "it counts down to 0": (
        "10 LET a$=STR$ (PEEK 1*7): LET k$=STR$ PEEK 23681\n"
        "20 FOR i=LEN a$ TO 0 STEP -1: PRINT a$(i): NEXT i"
    ),
    "there is another way in": (
        "10 LET a$=STR$ (PEEK 1*7): LET k$=STR$ PEEK 23681\n"
        "20 FOR i=1 TO LEN a$\n"
        "30 PRINT a$(i): NEXT i: IF i<9 THEN GO TO 30"
    ),
}
#: Each of these breaks something that the pass might assume.
TRAPS = {
    "downwards, with a part assigned": (
        "10 LET a$=STR$ (PEEK 1*7): LET k$=STR$ PEEK 23681\n"
        "20 FOR i=LEN a$ TO 1 STEP -1: LET a$(i)=k$: PRINT a$(i);a$: NEXT i"
    ),
    "an inner limit": (
        "10 LET a$=STR$ (PEEK 1*7): LET k$=STR$ PEEK 23681\n"
        "20 FOR i=1 TO LEN a$: FOR j=1 TO i: PRINT a$(j);a$(j TO i);: NEXT j: NEXT i\n"
        "30 PRINT a$(i)"
    ),
    "the last character": (
        "10 LET a$=STR$ PEEK 1: PRINT a$(LEN a$): LET a$=a$(9 TO ): PRINT a$(LEN a$)"
    ),
}


@pytest.mark.parametrize("name", CHANGED)
def test_drop_length_checks(name, snapshot):
    assert ir_after("drop_length_checks", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_it_leaves_alone(name):
    assert_leaves_alone("drop_length_checks", LEFT_ALONE[name])


@pytest.mark.parametrize("name", TRAPS)
def test_it_does_what_the_rom_does(name):
    assert ir_after("drop_length_checks", TRAPS[name])
    assert_same(TRAPS[name], ["z80-2"])
