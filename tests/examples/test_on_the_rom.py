"""The examples do what they say when the ROM interprets them."""

import re
from pathlib import Path

from tapsmith.source.reader import read_source
from tests.support.spectrum import interpret

EXAMPLES = Path(__file__).parents[2] / "examples"
WALKTHROUGH = (
    "n,e,take matches,w,w,take spade,e,s,go east,dig,take the KEY,w,n,unlock door,"
    "n,d,take oil,u,u,fill lamp,light lamp,"
).replace(",", "\n")


def play(name, keys):
    return interpret(read_source(EXAMPLES / f"{name}.bas"), keys, seconds=1000, contended=False)


def test_locksmith_can_be_lost_and_replayed_and_won():
    losing = "x" + "1111\n" * 10
    code = re.search(r"The code was (\d{4})", play("locksmith", losing).text)[1]
    assert "You needed 1 guess" in play("locksmith", f"x{code}\n").text
    assert "Guess 1:" in play("locksmith", losing + "x").text


def test_bricks_are_scored_until_the_game_is_over():
    text = play("bricks", "x" * 400).text
    assert int(re.search(r"Best (\d+)", text)[1]) > 0


def test_the_lighthouse_can_be_lit_but_not_by_a_dawdler():
    assert "Saved" in play("lighthouse", WALKTHROUGH).text
    assert "Too late" in play("lighthouse", "n\ns\n" * 15).text


def test_the_solver_keeps_the_codes_that_fit():
    assert f"Codes left: {4**4}" in play("solver", "0\n0\n").text  # none has a 1 or a 2


def test_the_ripple_is_symmetrical():
    outcome = play("ripple", "")
    rows = [int.from_bytes(outcome.screen[at : at + 32]) for at in range(2048, 4096, 32)]
    assert outcome.report == "9 STOP statement, 190:1"
    assert all(row and f"{row:0256b}" == f"{row:0256b}"[::-1] for row in rows)
