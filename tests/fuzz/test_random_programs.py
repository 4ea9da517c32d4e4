"""A fixed set of random programs. `python -m tests.fuzz` runs as many more as you like."""

from functools import cache

import pytest

from tests.fuzz.trial import PASSES, try_seed

SEEDS = [*range(41), 100, 177]  # those two are the first with a hot computed jump, and a known arc

_trial = cache(try_seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_program_does_what_the_rom_does(seed):
    assert _trial(seed).judged
    assert _trial(seed).faults == {}


def test_every_pass_changes_some_program():
    """The trial run only watches, and no random program has enough computed jumps to share."""
    idle = PASSES - {name for seed in SEEDS for name in _trial(seed).fired}
    assert idle == {"run_trial", "share_dispatches"}
