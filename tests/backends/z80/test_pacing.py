"""Paced tapes, timed in T-states beside the ROM."""

from math import inf

import pytest

from tapsmith.pipeline import Options, compile_tape
from tapsmith.source.reader import read_text
from tests.oracle.spectrum import CLOCK_HZ, interpret, load

DELAY = '10 PRINT "wait": FOR i=1 TO 1500: NEXT i'
ANIMATION = (
    "10 LET x=0: FOR t=1 TO 150: POKE 23672,0: LET x=x+1: IF x>30 THEN LET x=0\n"
    '20 PRINT AT 5,x;" o": NEXT t'
)
GAME = """
10 LET x=5: DIM a(10): FOR t=1 TO 40
20 IF INKEY$="p" THEN GO SUB 100
30 FOR i=1 TO 10: LET a(i)=a(i)+x: NEXT i
40 PRINT AT 5,x;" o": NEXT t: STOP
100 LET x=x+1: PRINT AT 0,0;x: RETURN
"""
KEYS = "p\0" * 20


def tape(listing, **options):
    return compile_tape(read_text(listing), Options(**options))


def seconds(listing, keys=KEYS, **options):
    return load(tape(listing, **options).blocks, keys).tstates / CLOCK_HZ


def share_of_rom_time(listing, **options):
    run, expected = load(tape(listing, **options).blocks, KEYS), interpret(listing, KEYS)
    assert run == expected
    return run.tstates / expected.tstates


@pytest.mark.parametrize("speed", [1, 3])
def test_speed_paces_the_whole_program_even_if_it_resets_the_clock(speed):
    assert share_of_rom_time(ANIMATION, speed=speed) == pytest.approx(1 / speed, rel=0.2)


@pytest.mark.parametrize(
    ("options", "share"), [({}, 1 / 2), ({"game_speed": 1}, 1), ({"game_speed": 4}, 1 / 4)]
)
def test_a_real_time_loop_runs_at_the_game_speed(options, share):
    assert share_of_rom_time(GAME, **options) == pytest.approx(share, rel=0.2)


@pytest.mark.parametrize("options", [{"speed": inf}, {"game_speed": inf}])
def test_a_game_can_be_flat_out(options):
    assert share_of_rom_time(GAME, **options) < 0.1


def test_a_slow_turn_takes_a_fifth_of_a_second():
    slow = GAME.replace("DIM a(10)", "DIM a(200)").replace("i=1 TO 10", "i=1 TO 200")
    assert 0.17 < seconds(slow) / 40 <= 0.2
    assert seconds(slow, game_speed=1) == pytest.approx(2 * seconds(slow), rel=0.15)


def test_set_up_is_flat_out_even_in_a_subroutine_that_a_turn_uses():
    set_up = "5 LET x=0: FOR j=1 TO 200: GO SUB 100: NEXT j" + GAME
    at_game_speed = interpret(set_up, "").tstates / CLOCK_HZ / 2
    assert seconds(set_up, keys="") < at_game_speed / 4


@pytest.mark.parametrize("options", [{}, {"game_speed": inf}, {"speed": inf, "keep_delays": True}])
def test_an_empty_loop_lasts_as_long_as_it_did(options):
    assert share_of_rom_time(DELAY, **options) == pytest.approx(1, rel=0.2)


def test_speed_max_drops_delays():
    assert share_of_rom_time(DELAY, speed=inf) < 0.05


@pytest.mark.parametrize("listing", [ANIMATION, '10 IF INKEY$="" THEN GO TO 10\n20 PRINT 1'])
def test_a_program_with_nothing_to_pace_is_compiled_as_if_flat_out(listing):
    assert tape(listing).blocks == tape(listing, speed=inf).blocks


def test_the_summary_names_the_lines_and_the_options():
    rows = tape(GAME + "5 FOR i=1 TO 99: NEXT i").pacing
    assert rows[0].endswith("2 times the interpreter's speed: lines 20-40")
    assert rows[1].endswith("line 5")
    assert "--game-speed" in rows[2]


@pytest.mark.parametrize(
    "listing",
    [
        "10 DEF FN d(x,y)=SQR (x*x+y*y)\n20 FOR i=1 TO 20: PLOT i,FN d(i/3,i): NEXT i",
        '10 FOR i=1 TO 60: POKE 23692,255: PRINT "scroll": NEXT i',
        "10 FOR i=1 TO 170 STEP 5: PLOT 0,0: DRAW 255-i,i: NEXT i",
    ],
)
def test_speed_1_takes_the_roms_time_over_work_of_any_size(listing):
    assert share_of_rom_time(listing, speed=1) == pytest.approx(1, rel=0.15)
