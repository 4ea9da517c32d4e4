"""Lets the builds of one listing share its rehearsal, which is the same for all of them."""

import pickle
from unittest.mock import patch

from tapsmith.analysis.memory import use
from tapsmith.analysis.memory.rehearsal import rehearse

_latest = {}


def shared_rehearsal():
    """A context in which a rehearsal that is just like the last one is not run again."""
    return patch.object(use, "rehearse", _rehearse)


def _rehearse(*arguments, **options):
    """Both are kept pickled, since the compiler changes what it is given."""
    key = pickle.dumps((arguments, options))
    if key not in _latest:
        _latest.clear()
        _latest[key] = pickle.dumps(rehearse(*arguments, **options))
    return pickle.loads(_latest[key])
