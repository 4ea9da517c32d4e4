"""Runs the optimiser on a listing, and gives the IR that one pass leaves."""

from itertools import pairwise
from math import inf

from tapsmith.pipeline import Options, compile_tape
from tapsmith.source.reader import read_text
from tests.oracle.checked import Checker


def ir_after(name, listing, level="2", keys=""):
    """The listing, then its whole IR after the named pass first changes it: for a snapshot.

    It fails if the pass changes nothing. Every pass is verified and interpreted on the way.
    """
    changes = _changes(name, listing, level, keys)
    assert changes, f"{name} did not change the IR of\n{listing}"
    return f"{listing.strip()}\n\n{changes[0]}"


def assert_leaves_alone(name, listing, level="2", keys=""):
    """Checks that the named pass runs and changes nothing."""
    changes = _changes(name, listing, level, keys)
    assert not changes, f"{name} changed the IR to\n{changes[0]}"


def _changes(name, listing, level, keys):
    checker, history = Checker(listing, keys), [("", "")]

    def observe(ran, program):
        checker(ran, program)
        history.append((ran, checker.text))

    compile_tape(read_text(listing), Options(level, speed=inf), observe)
    runs = [(old, new) for (_, old), (ran, new) in pairwise(history) if ran == name]
    assert runs, f"{name} does not run at level {level}"
    return [new for old, new in runs if new != old]
