"""The profile of a paced tape."""

from math import inf
from pathlib import Path

import pytest

from tapsmith import running
from tapsmith.pipeline import Options
from tapsmith.source.reader import read_source, read_text
from tapsmith.verify.profile import Profiler
from zxruntime import session
from zxruntime.options import RunOptions


def profile(source, keys="", **options):
    tape = running.compiled(source, Options(**options))
    profiler = Profiler(tape)
    session.finish(profiler.play, session.scripted_world(RunOptions(keys=keys), tape.blocks))
    return profiler


def test_no_turn_of_bricks_is_late():
    bricks = read_source(Path(__file__).parents[2] / "examples" / "bricks.bas")
    (turns,) = profile(bricks, ("o" * 9 + "p" * 14 + "x") * 15).turns.values()
    assert len(turns.shares) > 300
    assert turns.late == 0


def test_late_turns_are_counted():
    listing = "#! fps 50\n10 FOR t=1 TO 21: IF t>10 AND t<14 THEN BEEP .03,0\n20 NEXT t"
    (turns,) = profile(read_text(listing)).turns.values()
    assert (turns.late, len(turns.shares)) == (3, 20)


@pytest.mark.parametrize("above", ["", "#! fps 25", "5 FOR i=1 TO 200: NEXT i"])
def test_waiting_is_not_charged_to_a_line(above):
    source = read_text(f"{above}\n10 FOR t=1 TO 40: PRINT AT 0,0;t;INKEY$: NEXT t")
    paced, flat_out = profile(source, "a" * 40), profile(source, "a" * 40, speed=inf)
    assert paced.paced > 5 * paced.tstates.total()
    assert paced.tstates.total() < 1.25 * flat_out.tstates.total()
