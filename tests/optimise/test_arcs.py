"""An arc of constants is drawn from sides that were worked out while compiling."""

import random

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

UNCHANGED = {
    "a number that varies": "10 PLOT 99,99: DRAW 20,PEEK 1/9,PI",
    "a corner on a half, from anywhere": "10 PLOT PEEK 1,99: DRAW 21,0,PI",
    "the same, after a POKE": "10 PLOT 9,99: POKE 23677,PEEK 1: DRAW 21,0,PI",
    "a side too long for a byte": "10 PLOT 128,13: DRAW 0,150,801",
    "an overflow": "10 DRAW 1e38,1e38,1",
}


def test_the_ir(snapshot):
    assert ir_after("draw_known_arcs", "10 PLOT 99,99: DRAW INK 2;20,0,-PI") == snapshot


@pytest.mark.parametrize("name", UNCHANGED)
def test_it_is_left_alone(name):
    assert_leaves_alone("draw_known_arcs", UNCHANGED[name])


def test_arcs_are_the_roms_from_any_start_and_stop_at_the_edge():
    rng = random.Random(1)
    angles = [0, 0.001, "PI", "-PI/2", 260, *(round(rng.uniform(-4, 4), 2) for _ in range(20))]
    lines = [
        f"{n} PLOT {rng.randint(60, 190)},{rng.randint(60, 110)}: "
        f"DRAW OVER 1;INK {n % 7};{rng.randint(-300, 300) / 10},{rng.randint(-30, 30)},{angle}"
        for n, angle in enumerate(angles, 1)
    ]
    assert_same("\n".join([*lines, "90 PLOT 9,9: DRAW 40,0,3"]), ["z80-2"])


def test_corners_on_a_half_are_the_roms_when_the_start_is_known():
    lines = [
        f"{n} PLOT -{n * 9},{60 + n}: DRAW 3,-1: DRAW {2 * n + 1},0,PI: DRAW 0,{n + 4 | 1},-PI"
        for n in range(1, 20)
    ]
    listing = "\n".join([*lines, "90 PLOT 0,0: DRAW 255,0,-1.5"])
    assert " arc" not in ir_after("draw_known_arcs", listing)
    assert_same(listing, ["z80-2"])


def test_known_arcs_keep_their_colours_among_lines_that_use_the_pen():
    listing = """
    10 INK 9: FOR x=20 TO 220 STEP 5: PLOT x,60: DRAW PAPER 1;INVERSE x>99;14,3,2: DRAW 0,9
    20 POKE 23678,176+9*(x>210): DRAW OVER 1;2,-40,.4: DRAW -3,-3: NEXT x
    """
    assert_same(listing, ["z80-2"])
