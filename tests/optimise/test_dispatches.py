"""Many computed jumps to the same lines go through one."""

import re

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same


def hops(jump):
    rows = (f"{n} LET t=t+{n}: IF t<900 THEN {jump}" for n in range(10, 14))
    return "\n".join(["1 LET t=PEEK 1", *rows, "14 PRINT t"])


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr("tapsmith.optimise.dispatches._MOST_EDGES", 4)


def test_share_dispatches(eager, snapshot):
    assert ir_after("share_dispatches", hops("GO TO 10+INT (RND*4)")) == snapshot


@pytest.mark.parametrize(
    "jump",
    [
        "GO TO 9+RND*6",
        "GO SUB 10+RND*3",
        "GO SUB 11+9*(t>300)*t",
        "GO TO 12-t*(t>300)",
        "GO TO 10+t*t*(t>300)",
        "GO TO 11+9*(t>300)*t",
    ],
)
def test_a_jump_past_the_table_ends_in_its_own_statement(eager, jump):
    assert_same(hops(jump), ["z80-2", "z80-s"])


def test_computed_go_subs_return_to_their_own_statements(eager):
    calls = "".join(f"{n} GO SUB 20+RND*3: PRINT {n}\n" for n in range(1, 5))
    rooms = "".join(f'{n} PRINT {n};" ";: RETURN\n' for n in range(20, 24))
    listing = f"{calls}9 STOP\n{rooms}"
    assert len(set(re.findall(r"call -> (\w+)", ir_after("share_dispatches", listing)))) == 1
    assert_same(listing, ["z80-2", "z80-s"])


def test_a_few_jumps_keep_their_own_tables():
    assert_leaves_alone("share_dispatches", hops("GO TO 10+INT (RND*4)"))
