"""The screen routines leave the pixels, system variables and reports that the ROM does."""

import random
from pathlib import Path

import pytest

from tapsmith.backends import z80
from tapsmith.backends.z80.link.routines import library
from tests.backends.z80.library.screen.random_statements import curves, lines, other, printing
from tests.backends.z80.library.screen.statements import (
    CLS,
    Statement,
    assert_same_as_rom,
    call,
    graphic,
    poke,
    quoted,
    read_screen,
    set_colour,
)
from zxruntime.machine import sysvars

_VARIED = sorted(name for name, versions in library().sections.items() if len(versions) > 1)
_FILES = {path.name for path in Path(z80.__file__).parent.glob("library/screen/*.asm")}
_SCREEN_VARIED = [name for name in _VARIED if library().sections[name][0].where[0] in _FILES]
_MIXTURES = [frozenset(random.Random(seed).sample(_VARIED, len(_VARIED) // 3)) for seed in (1, 2)]

variants = pytest.mark.parametrize(
    "small", [False, True, *_MIXTURES], ids=["fast", "small", "mixed", "mixed-again"]
)


def sequence(seed, printed, drawn, curved):
    rng = random.Random(seed)
    statements = []
    for _ in range(14):
        kind = rng.choices((printing, lines, curves, other), (printed, drawn, curved, 4))[0]
        statements += [kind(rng)] if kind in (printing, other) else kind(rng)
    return statements


def compare_sequences(count, small, **weights):
    count = count if small is False else count // 6
    reports = [assert_same_as_rom(sequence(seed, **weights), small) for seed in range(count)]
    assert reports.count("0") >= count / 3


@variants
def test_random_printing(small):
    compare_sequences(72, small, printed=8, drawn=1, curved=0)


@pytest.mark.parametrize(
    "left_out", ["cell_map", "cell_map blank_margin", "hold_scrolls draw_shapes contrasting_ink"]
)
def test_random_printing_without_some_of_the_options(left_out):
    compare_sequences(120, frozenset(left_out.split()), printed=8, drawn=1, curved=0)


@variants
def test_random_lines(small):
    compare_sequences(48, small, printed=1, drawn=8, curved=0)


@pytest.mark.parametrize("left_out", ["line_pixels", "pixel_address"])
def test_random_lines_without_some_of_the_options(left_out):
    compare_sequences(48, frozenset([left_out]), printed=1, drawn=8, curved=0)


@variants
def test_random_curves(small):
    compare_sequences(24, small, printed=0, drawn=0, curved=2)


@pytest.mark.parametrize("name", _SCREEN_VARIED)
def test_each_routine_works_among_routines_of_the_other_variant(name):
    statements = sequence(_SCREEN_VARIED.index(name), printed=6, drawn=2, curved=1)
    for small in (frozenset([name]), frozenset(_VARIED) - {name}):
        assert_same_as_rom(statements, small)


@pytest.mark.parametrize("first", range(8))
def test_every_whole_radius_gives_the_roms_circle(first):
    circles = [graphic("CIRCLE", (120 + r % 9, 87 + r % 2, r)) for r in range(first, 88, 8)]
    assert assert_same_as_rom([set_colour("over", 1), *circles]) == "0"


def test_circles_on_the_brink_of_another_pixel_or_more_sides_are_the_roms():
    radii = [0.99999, 1.2411, 1.3, 1.31, 5.6993, 5.6994, 24.3424, 24.3425, 10.5, 10.49999]
    circles = [(100, 80, r) for r in radii] + [(60.5, 80.5, 30), (99.4999999, 3.25, 3.7)]
    statements = [set_colour("over", 1), *(graphic("CIRCLE", each) for each in circles)]
    assert assert_same_as_rom(statements) == "0"


@pytest.mark.parametrize(
    "circle",
    [(128, 88, 88), (128, 88, 89), (10, 80, 20), (240, 80, 20), (99, 5, 20), (99, 170, 20)],
)
def test_circle_that_leaves_the_screen_stops_where_the_roms_does(circle):
    assert assert_same_as_rom([graphic("CIRCLE", circle)]) == "B"


@pytest.mark.parametrize("over", [0, 1])
def test_short_lines_from_every_pixel_of_a_cell_paint_the_roms_cells(over):
    rng = random.Random(over)
    for part in range(4):
        statements = [set_colour("over", over)]
        for n in range(64):  # half of these cells are at the edge of a third of the screen
            x, y = 16 + n % 8 * 29, (27, 44, 76, 108)[n // 8 % 4] + n // 32 * 4 + part % 4
            dx, dy = (rng.choice((0, 8, -8, *[rng.randint(-16, 16)] * 5)) for _ in "xy")
            statements += [graphic("PLOT", (x, y)), graphic("DRAW", (dx, dy), [("ink", n % 7 + 1)])]
        assert assert_same_as_rom(statements) == "0"


def test_line_that_starts_above_the_screen_is_the_roms():
    statements = [poke(sysvars.COORDS + 1, 176), graphic("DRAW", (0, 0)), graphic("DRAW", (9, -20))]
    assert assert_same_as_rom(statements) == "0"


@pytest.mark.parametrize("inverse", [0, 1])
def test_screen_function_recognises_every_character_again_and_again(inverse):
    codes = range(32, 165)
    text = [call("print_open"), *(call("print_char", a=code) for code in codes)]
    statements = [
        set_colour("inverse", inverse),
        Statement("FOR c=32 TO 164: PRINT CHR$ c;: NEXT c", text),
        *(read_screen("SCREEN$", *divmod(n // 2, 32), n % 256) for n in range(2 * len(codes))),
    ]
    assert assert_same_as_rom(statements) == "0"


@pytest.mark.parametrize("lower_rows", [0, 1, 2, 5])
def test_scrolling_obeys_the_size_of_the_lower_screen(lower_rows):
    row = [call("print_open"), call("temp_paper", a=3), call("print_char", a=65)]
    statements = [
        Statement("BORDER 1", [call("border", a=1)]),
        CLS,
        poke(sysvars.SCR_CT, 200),
        poke(sysvars.DF_SZ, lower_rows),
        *[Statement('PRINT PAPER 3;"A"', [*row, call("print_newline")])] * 30,
    ]
    assert assert_same_as_rom(statements) == "0"


@pytest.mark.parametrize("between", [[], [32], [128]])
def test_every_keyword_and_meaningless_code_has_the_roms_spaces(between):
    codes = [code for each in (*range(165, 256), 0, 7, 10, 15, 24, 31) for code in (each, *between)]
    calls = [call("print_open"), *(call("print_char", a=code) for code in codes)]
    assert assert_same_as_rom([Statement(f"PRINT {quoted(codes)};", calls)]) == "0"


def test_copy_with_no_printer_does_what_the_roms_does():
    assert assert_same_as_rom([Statement("COPY", [call("copy")])]) == "0"
