"""Keeps Python's garbage collector out of the way of work that makes little garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS_PER_COLLECTION = 50_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Most of what compiling or setting up makes lasts, so a search for cycles is wasted time."""
    usual = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
