"""An AT is joined with its colours, its characters and its statement's opening."""

import random

import pytest

from tests.optimise.support import ir_after
from tests.oracle.differential import assert_same

ITEMS = """\
10 LET i=INT (RND*8): PRINT AT i,2;PAPER i;INK 3;"*";AT 0,0;"score";i
20 IF i>3 THEN PRINT INK 2;AT 9,i;CHR$ (64+i)
30 PRINT AT 3,3;INK 1;PAPER 2;"in turn";AT 4,4;OVER 1;"a";"""

#: Listings that would break a careless version of it.
AWKWARD = {
    "a colour whose bounds rest on the AT": "10 LET y=PEEK 1-154\n"
    '20 FOR i=0 TO 3: PRINT AT y+0,0;INK INT (y/3);"a": LET y=y+1: NEXT i',
    "a code that is waiting for operands": '10 PRINT CHR$ 23;CHR$ 1;: PRINT AT 16,1;PAPER 1;"ab"\n'
    '20 PRINT CHR$ 22;CHR$ 1;AT 17,2;INK 3;"c"',
    "the edges of the screen": '10 PRINT AT 21,31;"a";AT 7,30;"bc"\'AT 15,31;"de";AT 21,30;"fgh"\n'
    '20 PRINT AT 22,4;"i";AT 21,0;"j"\'"k";PEEK 23684;PEEK 23685;AT 3,32;"l"',
    "a keyword after a space": '10 PRINT AT 1,1;" ";CHR$ 245;AT 2,2;"a \\::";CHR$ 245;AT 3,3;"a";'
    '"\\::";CHR$ 245',
    "the lower screen": '10 PRINT #1;AT 0,3;INK 2;"low";: PAUSE 1\n'
    '20 INPUT AT 1,1;"a";: LPRINT AT 1,2;"b"',
}
_CHANGES = (
    *("PLOT 4,171", "DRAW 9,-9*(PEEK 23678>9)", 'POKE USR "a",i', "INK 9", "INK 2", "PAPER 8"),
    *("POKE 23606,8", "POKE 23606,0", "OVER 1", "OVER 0", "INVERSE 0", "PAPER 1", "PAPER 6", "CLS"),
    *("POKE 23692,9: PRINT AT 21,0''", "POKE 23692,9: PRINT AT 21,0'''''", 'PRINT #1;"low";'),
    *('INPUT "";', "PRINT AT 0,0;CHR$ 245", "PRINT AT 0,1;CHR$ 0", "POKE 22528,i", "OVER 0"),
    *["PRINT AT 5,0;CODE SCREEN$ (0,1);TAB 4;CODE SCREEN$ (1,2);TAB 8;CODE SCREEN$ (21,2)"] * 4,
)


def random_listing(seed):
    """It prints much the same things at a few places, so that the map of cells often knows them."""
    rng = random.Random(seed)

    def printing():
        text = rng.choice(('"a"', '" "', '"\\a"', '"\\:."', '"a \\a\\:."', '"    "', "i", "a$"))
        colour = rng.choice(("", "", "INK 4;", "PAPER 2;", "INVERSE 1;"))
        return f"PRINT AT {rng.choice((0, 1, 21))},{rng.randrange(3)};{colour}{text};"

    steps = (rng.choice(_CHANGES) if rng.random() < 0.15 else printing() for _ in range(90))
    body = "".join(f"{number} {step}: PAUSE 1\n" for number, step in enumerate(steps, 2))
    return f'1 LET a$="a a": FOR i=1 TO 4\n{body}99 NEXT i'


def test_the_ir(snapshot):
    assert ir_after("place_items", ITEMS) == snapshot


@pytest.mark.parametrize("name", AWKWARD)
def test_it_does_what_the_rom_does(name):
    assert_same(AWKWARD[name], ["z80-2", "z80-small-library"])


@pytest.mark.parametrize("seed", range(3))
def test_a_cell_is_skipped_only_if_it_would_not_change(seed):
    assert_same(random_listing(seed), ["z80-fast-library"])
