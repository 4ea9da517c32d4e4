"""A busy PLOT or DRAW uses colours that were worked out beforehand, and forgets them in time."""

import random

import pytest

from tapsmith.pipeline import compile_tape
from tapsmith.source.reader import read_text
from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.builds import FLAT_OUT
from tests.oracle.differential import assert_same, difference

_LOOP = "10 FOR x=0 TO 199: {}: NEXT x"
NOT_JOINED = {
    "a coordinate that can see the colours": "PLOT INK 2;x,PEEK 23695",
    "the same item twice": "PLOT INK 2;INK 3;x,9",
    "two values whose order matters": "PLOT PAPER INT (RND*8);INK INT (RND*8);x,9",
    "a value that rests on a check": "DIM a(7): LET c=ATTR (0,0)-55: PLOT OVER a(c)>0;INK c;x,9",
    "a constant that is an error": "PLOT OVER 8;x,9",
}
#: What happens between two runs of PLOTs.
DISTURBANCES = [
    'PRINT AT 9,9;INK 3;OVER 1;"a";',
    *("INK 9", "INK 8", "INK 4", "PAPER 9", "OVER 1", "OVER 0", "INVERSE 1", "INVERSE 0"),
    *("POKE 23693,21", "POKE 23694,5", "POKE 23697,2", "POKE 23697,32", "POKE 23695,6"),
    *("PAPER 1: CLS", 'INPUT "";', "RANDOMIZE USR 3435", "PRINT CHR$ 22;", "PRINT CHR$ 23;"),
    "DRAW INK 1;OVER 1;-9,0",
]
ITEMS = [
    *("", "", "INK 2;", "INK 8;", "INK 9;", "PAPER 9;", "PAPER 9;INK 9;", "OVER 1;", "OVER 0;"),
    *("INVERSE 1;", "OVER 1;INVERSE 1;", "INK x/9;", "PAPER INT (RND*8);OVER x>30;", "INK c;"),
    *("BRIGHT 1;FLASH 8;PAPER 3;", "OVER 1;PAPER c;", "INK c*.7;INVERSE 0;"),
]


def test_the_ir(snapshot):
    listing = _LOOP.format("PLOT x,9: PLOT OVER 1;INK ATTR (9,0)-55;x,7")
    assert ir_after("use_pen", listing) == snapshot
    assert "pen_colours" in compile_tape(read_text(listing), FLAT_OUT).images[0].sections


@pytest.mark.parametrize("name", NOT_JOINED)
def test_a_plot_is_left_in_parts(name):
    assert_leaves_alone("join_drawing_items", _LOOP.format(NOT_JOINED[name]))


def test_a_lone_plot_among_prints_does_without_the_pen():
    assert_leaves_alone("use_pen", _LOOP.format("PLOT x,9: PRINT AT 0,0;x"))


@pytest.mark.parametrize("seed", range(5))
def test_plots_are_the_roms_whatever_comes_between(seed):
    rng = random.Random(seed)
    lines = ["1 RANDOMIZE 1: FOR y=0 TO 21: POKE 22528+32*y+y/4,y*11: NEXT y: LET y=4"]
    for number, between in enumerate(rng.sample(DISTURBANCES, 14), 1):
        lines.append(f"{number}0 GO SUB 500: {between}")
    first, second, third = (rng.choice(ITEMS) for _ in range(3))
    lines += [
        "400 PRINT AT 0,0;PEEK 23677,PEEK 23678: STOP",
        "500 LET y=y+11: FOR x=19 TO 34: LET c=PEEK (x+15700): LET c=c-10*INT (c/10)",
        f"510 PLOT {first}x,y: PLOT x-20,y+1: PLOT {second}x+40,y: PLOT {third}x,y-5",
        f"520 DRAW {second}x-20,5: DRAW 0,-3: DRAW {first}25-x,c-9",
        "530 NEXT x: RETURN",
    ]
    listing = "\n".join(lines)
    assert not difference(listing, "z80-2")


@pytest.mark.parametrize("plot", ["x,x", "OVER 1;x,x", "INK 9;x,x", "INK x/15;x,9", "x*-2,9"])
def test_a_report_comes_where_the_roms_does(plot):
    assert_same(_LOOP.format(f"PLOT {plot}"), ["z80-2"])


@pytest.mark.parametrize("restart", ["RUN 10", "CLEAR: GO TO 10"])
def test_the_pen_is_forgotten_when_the_variables_are(restart):
    listing = _LOOP.format("PLOT x,9: DRAW PAPER 5;0,9: DRAW 3,3")
    assert not difference(f"{listing}\n20 IF PEEK 23693=56 THEN INK 3: {restart}", "z80-2")
