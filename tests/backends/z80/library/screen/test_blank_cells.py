"""CLS, scrolling and INPUT skip the cells that they know to be blank, and miss no others."""

import random

import pytest

from tapsmith.pipeline import compile_tape
from tapsmith.source.reader import read_text
from tests.oracle.differential import assert_same, on_target
from tests.oracle.outcomes import first_difference, on_rom
from tests.oracle.spectrum import load

_RARE = (
    *("PLOT 250,170", "PLOT OVER 1;0,0: DRAW 255,90", "CIRCLE 200,40,9", "PRINT CHR$ 245;"),
    *('PRINT #1;"status";', 'PRINT #0;AT 0,25;"top";', 'PRINT "ab";CHR$ 8;', "POKE 23688,4"),
    *("POKE 23689,9", "POKE 23685,72", "POKE 23606,3", "PRINT INVERSE 1;TAB 30;", "BORDER 2"),
    *('POKE 23659,1: PRINT AT 21,0\'"low";: POKE 23659,2', "PAPER 4", 'PRINT PAPER 8;"\\::\\a"'),
    *('INPUT "A prompt that is too long for one row ";n', 'LET n=VAL ("n"+STR$ n)*0'),
    *('PRINT PAPER 1;"  ";INK 2;"red"', "PAPER 7", "BORDER 7", 'PRINT #1;AT 4,9;PAPER 5;"up"'),
    *("POKE 23692,2: PRINT AT 21,0'''", 'INPUT AT 14,0;"far";AT 2,30;"up";n'),
)
_UNBOUNDED = "POKE PEEK 0*PEEK 1-20000,255"
_SPACES = f'"{" " * 21}"'


def statement(rng):
    text = '"' + "".join(rng.choices("ab  _", k=rng.choice((0, 1, 3, 9, 31, 32, 40)))) + '"'
    place = f"AT {rng.choice((21, rng.randrange(22)))},{rng.randrange(32)};"
    usual = (
        f"PRINT {text}",
        f"PRINT {place}{text}{rng.choice(';,' + chr(39))}",
        f"FOR i=1 TO {rng.randint(1, 25)}: PRINT {text}( TO i AND i<{len(text) - 2}): NEXT i",
        f"PRINT {place}{rng.choice(('', 'PAPER 2;'))}{rng.choice((',,', 'TAB 9', _SPACES))}",
        "PRINT AT 21,0''",
        rng.choice(("CLS", 'INPUT "Name? ";a$', "INPUT n;LINE a$")),
    )
    return rng.choice(_RARE if rng.random() < 0.12 else usual)


def random_listing(seed):
    rng = random.Random(seed)
    lines = [f"POKE 23692,255: {statement(rng)}: PAUSE 1" for _ in range(45)]
    body = "".join(f"{number} {line}\n" for number, line in enumerate(lines, 2))
    poke = f"98 {_UNBOUNDED}\n" * (seed % 2)
    return f"1 LET n=1: LET n1=1: FOR r=1 TO 2\n{body}{poke}99 NEXT r"


@pytest.mark.parametrize("seed", range(4))
def test_random_printing_clearing_and_scrolling(seed):
    assert_same(random_listing(seed), ["z80-2"], "1\n" * 99)


@pytest.mark.parametrize(
    "drawing",
    [
        *("PLOT 250,90", "PLOT INK 2;250,90", "DRAW OVER 1;0,9", "PRINT AT 9,27;1;CHR$ 245;"),
        *('PRINT #1;"status";', 'PRINT #1;AT 0,25;"top";'),
        "POKE 20000,255: POKE 22527,255",
        "POKE 22700,9: POKE 23295,9",
        "FOR a=20650 TO 20735: POKE a,85: NEXT a",
        "LET a=PEEK 0*PEEK 1-22000: POKE a,255: POKE a+2002,255",
        'POKE 60000,50: POKE 60001,255: POKE 60002,87: POKE 60003,201: LET a=USR 60000+VAL "0"',
    ],
)
def test_pixels_are_scrolled_and_cleared_however_they_were_set(drawing):
    steps = ("POKE 23692,9: PRINT AT 21,0'''", "CLS", "INPUT n")
    body = "".join(f"{20 + n} CLS: {drawing}: {step}: PAUSE 1\n" for n, step in enumerate(steps))
    assert_same(f"10 FOR r=1 TO 2\n{body}30 NEXT r", ["z80-2"], "1\n2\n")


@pytest.mark.parametrize(
    "between",
    [
        *("INPUT a$", 'INPUT "Lives 3";', 'INPUT a$;AT 0,0;"       ";n', "CLS"),
        *("POKE 23692,9: PRINT AT 21,0'''", 'PRINT #1;AT 0,0;OVER 1;"_ _";AT 0,4;INVERSE 1;"s";'),
        'INPUT AT 22,0;AT 3,3;"high";n',
    ],
)
def test_a_status_line_is_printed_again_after_anything_has_changed_it(between):
    listing = f'10 FOR r=1 TO 2: PRINT #1;AT 0,0;"Lives 3";: PAUSE 1: {between}: PAUSE 1: NEXT r'
    assert_same(listing, ["z80-fast-library"], "12\n" * 4)


def test_pixels_are_cleared_though_the_optimiser_removed_the_guard_of_their_poke():
    listing = (
        "10 LET a=0: LET b=1: LET f=0: LET n=PEEK 9\n20 FOR i=1 TO 1: FOR j=2 TO 2\n"
        "30 POKE 16384+ABS i,PEEK 1: LET f=f+1: IF f>60 THEN GO TO 90\n40 IF a>b THEN GO TO 70\n"
        "50 LET a=b: LET b=n: GO TO 30\n55 PRINT\n60 FOR i=9 TO 1 STEP -1\n70 NEXT i\n80 GO TO 55\n"
        "90 PRINT j,t"
    )
    assert_same(listing, ["z80-2"])


def test_what_an_interrupt_routine_draws_is_scrolled_and_cleared():
    """Once 60100 has been POKEd, the routine sets a pixel in row 10 and resets that byte."""
    code = "62,9,237,71,237,94,201, 245,58,196,234,183,40,7,50,95,72,175,50,196,234,241,195,56,0"
    wait = "POKE 60100,255: FOR i=0 TO 1: LET i=PEEK 60100=0: NEXT i"
    listing = (
        "10 CLEAR 59999: FOR a=65122 TO 65146: READ b: POKE a,b: NEXT a: RANDOMIZE USR 65122\n"
        f"20 FOR r=1 TO 3: PRINT AT 21,0;: FOR j=1 TO 30: POKE 23692,9: PRINT: NEXT j: {wait}\n"
        f"30 PRINT: PAUSE 1: {wait}: CLS: PAUSE 1: NEXT r\n40 DATA {code}"
    )
    expected = on_rom(listing, "")
    assert expected.end == "report"
    assert first_difference(expected, on_target(listing, "z80-2", "")) is None


def test_interrupts_leave_nothing_in_or_below_an_array_that_is_being_filled():
    listing = (
        "10 DIM a$(300): DIM c(3): LET c(3)=PEEK 1: FOR r=1 TO 400: DIM b$(600): DIM d(199)\n"
        '20 LET d(1)=d(2)+d(199)+r/3: IF b$( TO 300)<>a$ OR b$(301 TO )<>a$ THEN PRINT "spoilt"\n'
        "30 LET b$(600)=STR$ r: NEXT r: PRINT c(3),d(1)"
    )
    assert_same(listing, ["z80-2"])


def test_clearing_the_lower_screen_loses_no_tick_of_the_clock():
    listing = '10 POKE 23672,0: FOR i=1 TO 2000: INPUT "a";: NEXT i: POKE 60000,PEEK 23672'
    outcome = load(compile_tape(read_text(listing)).blocks, frozen_clock=False)
    starting = 3  # frames, at most, before the first POKE
    assert 0 <= (outcome.tstates // 69888 - outcome.memory[60000]) % 256 <= starting
