"""Lets the builds of one listing share its rehearsal, which is the same for all of them."""

import pickle
from functools import lru_cache
from unittest.mock import patch

from tapsmith.analysis.memory import use
from tapsmith.analysis.memory.rehearsal import rehearse


def shared_rehearsals():
    """A context in which a rehearsal that is just like a recent one is not run again."""
    return patch.object(use, "rehearse", _rehearse)


def _rehearse(*arguments, **options):
    """The result is a copy, since the compiler changes it."""
    return pickle.loads(_pickled_result(pickle.dumps((arguments, options))))


@lru_cache(maxsize=200)
def _pickled_result(call):
    arguments, options = pickle.loads(call)
    return pickle.dumps(rehearse(*arguments, **options))
