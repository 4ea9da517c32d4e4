"""Programs that put the screen, its channels or the editor where the quick routines cannot work."""

from itertools import product

import pytest

from tapsmith.source.reader import read_text
from tests.backends.z80.library.system.programs import command
from tests.oracle.builds import BUILDS
from tests.oracle.differential import assert_same, difference
from tests.oracle.spectrum import Spectrum, loading
from zxruntime.machine.charset import TOKENS

_TARGETS = ("z80-fast-library", "z80-small-library", "z80-mixed-library", "python")
#: An output routine for channel S that changes IX, as drivers for narrow fonts do.
_OWN_ROUTINE = (
    "CLEAR 59999: FOR a=60000 TO 60006: READ b: POKE a,b: NEXT a: DATA 221,33,1,1,195,244,9:"
    " POKE 23739,96: POKE 23740,234"
)
_LONG = '"a text that is too long for the rest of its row"'


@pytest.mark.parametrize(
    "statements",
    [
        'PRINT "abc": BORDER 1: POKE 23570,16: CLS: PRINT "x"',
        'PRINT "abc": POKE 23743,80: INK 2: PRINT "x": POKE 23743,83: PRINT "y"',
        'PRINT "abc": BORDER 1: POKE 23743,80: CLS: POKE 23743,83: PRINT "y"',
        'PRINT INK 2;"abc": POKE 23743,87: PRINT "x": PRINT INK 3;"y": PRINT "z"',
        'POKE 23570,16: FOR i=1 TO 30: PRINT "text": NEXT i',
        'BORDER 2: POKE 23568,16: CLS: PRINT PEEK 23695;" ";PEEK 23612',
        'OPEN #2,"k": PRINT "a": CLS: PRINT "b": CLOSE #2: PRINT "c"',
        f'{_OWN_ROUTINE}: PRINT AT 3,3;"hello"',
        f'{_OWN_ROUTINE}: PRINT "a"\'"bc";TAB 9;"de"',
        f'{_OWN_ROUTINE}: PRINT "a";INK 2;"bcd"',
        'PRINT "a": POKE 23658,255: PRINT "b": PRINT PEEK 23658',
        'PRINT CHR$ 16;: PLOT INK 2;1,1: PRINT "a"',
        'PRINT CHR$ 22;: INK 2: PRINT "a"',
        'PRINT CHR$ 23;: CLS: PRINT "a"',
    ],
)
def test_channels_that_were_changed(statements):
    assert_same(f"10 {statements}", _TARGETS, "y")


@pytest.mark.parametrize(
    "statements",
    [
        f'PRINT "a";: POKE 23685,71: POKE 23684,250: PRINT PAPER 2;{_LONG}',
        f'PRINT "a";: POKE 23685,60: PRINT PAPER 2;CHR$ 9;{_LONG}',
        f'PRINT "a";: POKE 23688,40: PRINT {_LONG}',
        f'PRINT "a";: POKE 23688,0: PRINT {_LONG}',
        'POKE 23689,0: POKE 23688,1: PRINT "a": PRINT AT 0,0;"b"',
        'POKE 23680,100: POKE 23681,72: LPRINT "hello";',
        'FOR i=64 TO 71: POKE 23681,i: LPRINT "hello": NEXT i',
        "POKE 23678,255: DRAW 20,30: DRAW 5,5",
        'POKE 23659,1: CLS: PRINT "a"',
        'POKE 23659,1: FOR i=1 TO 30: POKE 23692,9: PRINT i: NEXT i: INPUT "": PAUSE 1: CLS',
    ],
)
def test_positions_that_were_poked(statements):
    assert_same(f"10 {statements}", _TARGETS)


@pytest.mark.parametrize(
    "statements",
    [
        *(f"POKE 23610,5: INPUT {each}: PRINT 1" for each in ("a", "a$", "LINE a$")),
        *(f"POKE 23617,{mode}: INPUT a$: PRINT a$;PEEK 23617" for mode in (1, 2, 128)),
        'POKE 23738,83: INPUT "?";a$: PRINT a$',
        "POKE 23568,16: INPUT a;a$;LINE b$: PRINT a;a$;b$",
        "INPUT #2;a",
        'OPEN #4,"k": INPUT #2;"upper";#4;a: PRINT a',
        "INPUT CHR$ 22;a: PRINT a",
        'INPUT AT 22,0;AT 0,0;"a";b;AT 5,5;c$: PRINT b',
        'INPUT "a prompt that just fills a row?";a$;"x";LINE b$: PRINT a$;b$',
    ],
)
def test_input_from_an_unusual_start(statements):
    assert_same(f"10 {statements}", _TARGETS, "12\n" * 3)


@pytest.mark.parametrize(
    "statement",
    [
        *("CIRCLE 1e38,1e38,1e38", "CIRCLE 1e38,-1e38,1.5e38", "CIRCLE 9,9,1e38"),
        *("DRAW 1e38,1e38,1", "DRAW 1e38,1e37,6", "DRAW 10,10,1e38"),
        *("CIRCLE 100,255.95,2.1", "CIRCLE 255.5,65.67,2.11"),
    ],
)
def test_curves_far_off_the_screen(statement):
    assert_same(f"10 {statement}", _TARGETS)


@pytest.mark.parametrize(("poke", "code"), [("23606,7", 127), ("23676,64", 144)])
def test_scrolling_text_whose_shapes_lie_in_the_screen(poke, code):
    listing = f'10 POKE {poke}: FOR i=1 TO 40: PRINT "\\::";CHR$ {code};TAB 23+i/9;"\\::": NEXT i'
    assert [difference(listing, each, "y") for each in ("z80-fast-library", "python")] == [None] * 2


def test_cls_after_a_poke_of_pixels_that_loses_its_guard_late():
    """Only the values that are stored in v show that the POKE stays on the screen."""
    assert_same(
        "10 LET c=1: FOR y=14 TO 17: FOR v=1 TO y^1\n20 IF v>SQR y THEN LET c=c+1\n"
        "30 NEXT v: PRINT v;: NEXT y\n"
        "40 FOR v=0 TO INT c-32*INT (INT c/32) STEP 3: POKE 20470+v,255-v: NEXT v\n"
        "50 PAUSE 1: CLS",
        ["z80-2"],
    )


def test_cls_after_a_poke_of_graphics_that_machine_code_has_moved_to_the_attributes():
    assert_same(
        "10 FOR i=0 TO 6: READ a: POKE 23296+i,a: NEXT i: DATA 33,0,88,34,123,92,201\n"
        '20 RANDOMIZE USR 23296: FOR k=1 TO 9: CLS: POKE USR "a"+k,k: PAUSE 1: NEXT k',
        ["z80-2"],
    )


def test_cls_under_an_interrupt_routine_that_draws():
    start = "62,234,237,71,237,94,201"  # IM 2, with the vector at 60159
    wipe = "245,197,213,229,33,0,72,17,1,72,1,0,4,54,0,237,176,225,209,193,241,195,56,0"
    assert_same(
        f"10 CLEAR 59999: FOR a=60000 TO 60030: READ b: POKE a,b: NEXT a: DATA {start},{wipe}\n"
        "20 POKE 60159,103: POKE 60160,234: RANDOMIZE USR 60000\n"
        '30 FOR i=1 TO 30: CLS: NEXT i: PRINT "done"',
        [each for each in _TARGETS if each != "python"],  # which has no interrupt
    )


@pytest.mark.parametrize(
    ("value", "before"),
    [
        *product(("LEN STR$ PEEK 0", "FN f(22)", "LEN INKEY$#0"), ("CLS", 'PRINT "a"')),
        ("LEN STR$ PEEK 0", "LPRINT"),
    ],
)
def test_colours_whose_value_opens_the_channel_again(value, before):
    assert_same(
        f"10 DEF FN f(x)=LEN STR$ x: BORDER 1: PAPER 2: OVER 1: {before}: PLOT PAPER 5;{value},9\n"
        f'20 {before}: INK {value}: PRINT AT 0,0;"b"',
        ("z80-fast-library", "z80-0", "python"),
        "kk",
    )


@pytest.mark.parametrize(
    "ending",
    [
        *("OVER 1: DRAW INVERSE 1;255,255", "PLOT PAPER 3;0,200", "PRINT INK 9;CHR$ 22;1/0"),
        *('PRINT #1;AT 5,5;"low";1/0', 'OPEN #2,"p": STOP', 'INPUT "?";a', "POKE 23607,9: STOP"),
    ],
)
def test_run_after_a_report_in_the_middle_of_a_statement(ending):
    source = read_text(
        '10 PRINT "a";AT 3,3;"bc": PLOT 9,9: DRAW 40,9: INPUT "n";n: PAUSE 1: CLS: PRINT "d"\n'
        f"20 {ending}"
    )
    interpreting, loaded = Spectrum(), loading(BUILDS["z80-fast-library"].compile(source).blocks)
    interpreting.install(source.programs[0])
    for machine in (interpreting, loaded):
        assert machine.run("1\nq\n").end == "report"
        command(machine, bytes([TOKENS["RUN"]]))
    assert loaded.run("2\nq\n") == interpreting.run("2\nq\n")
