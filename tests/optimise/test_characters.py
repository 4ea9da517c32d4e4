"""A string that is always one character is kept as its code."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after

UNCHANGED = {
    "it may be empty": "10 LET c$=INKEY$: PRINT c$",
    "it may not be set": '10 IF PEEK 1 THEN LET c$="a"\n20 PRINT c$',
    "a part of it is assigned": '10 LET c$=CHR$ PEEK 1: LET c$(1)="x": PRINT c$',
    "VAL may read it": '10 LET c$="a": LET v$="CODE c"+CHR$ (36+PEEK 23681): PRINT VAL v$',
}


def test_only_the_life_that_is_one_character(snapshot):
    listing = '10 LET c$="abc"(1+PEEK 1/255): PRINT c$;c$="b": LET c$=STR$ PEEK 2: PRINT c$'
    assert ir_after("keep_codes", listing) == snapshot


@pytest.mark.parametrize("name", UNCHANGED)
def test_other_strings_stay(name):
    assert_leaves_alone("keep_codes", UNCHANGED[name], keys="a")
