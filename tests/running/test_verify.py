import re
from pathlib import Path

import pytest
from PIL import Image

from tapsmith import running
from tapsmith.source.reader import read_text

GAME = """
10 RANDOMIZE: LET t=PEEK 23672
20 IF PEEK 23672<t+3 THEN GO TO 20
30 INPUT "Guess";g: PRINT RND
40 PRINT g*3
50 BEEP .01,2
60 IF INKEY$="" THEN GO TO 60
70 STOP
80 PRINT "never"
"""


@pytest.fixture
def miscompile(monkeypatch):
    """Make one back end compile a slightly different program."""

    def spoil(back_end, old, new):
        original, wrong = getattr(running, back_end), read_text(GAME.replace(old, new))
        monkeypatch.setattr(running, back_end, lambda source, *rest: original(wrong, *rest))

    return spoil


def test_a_right_compilation_passes_although_the_program_reads_the_clock(basrun):
    result = basrun(GAME, "--verify", "--games", "2")
    assert result.exit_code == 0
    assert "Same: the compiled tape and the Python module" in result.stdout
    assert "Lines reached: 7 of 8" in result.stdout
    assert float(re.search(r"Speed-up: ([\d.]+)", result.stdout)[1]) > 1


@pytest.mark.parametrize(
    ("back_end", "old", "new", "verdict"),
    [
        ("compiled", "g*3", "g*4", "the compiled tape parts from the ROM at line 40: the screen"),
        ("translated", ".01,2", ".01,3", "the Python module parts from the ROM at line 50"),
        ("translated", "70 STOP", "70 GO TO 70", "at line 70: the ROM stops with 9 STOP"),
    ],
)
def test_a_miscompilation_is_caught_at_its_line(basrun, miscompile, back_end, old, new, verdict):
    miscompile(back_end, old, new)
    result = basrun(GAME, "--verify")
    assert result.exit_code == 1
    assert verdict in result.stdout
    assert result.stdout.count("Different") == 1
    with Image.open("game-difference.png") as picture:
        assert picture.width > 2 * picture.height
    again = basrun(GAME, "--verify", "--keys-file", "game-difference.keys")
    assert verdict in again.stdout
    assert Path("game-difference-2.png").exists()


def test_a_picture_that_ends_in_an_idle_loop_is_compared(basrun, monkeypatch):
    monkeypatch.setattr("tapsmith.verify.reference._IDLE_SECONDS", 1)
    result = basrun("10 PLOT 1,1\n20 GO TO 20", "--verify", "--target", "python")
    assert (result.exit_code, "at 1 event in 1 game" in result.stdout) == (0, True)


def test_a_run_that_showed_nothing_is_not_called_the_same(basrun):
    result = basrun("10 FOR i=1 TO 1e6: NEXT i", "--verify", "--max-seconds", "0.5")
    assert (result.exit_code, "Nothing was compared" in result.stdout) == (2, True)
