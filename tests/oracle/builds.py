"""The ways to build a tape, by name, so that tests can try each as well as the default."""

import random
import zlib
from contextlib import nullcontext
from dataclasses import dataclass, replace
from math import inf

from tapsmith.analysis.memory.claims import DEFAULT_RAMTOP, PROGRAM_START
from tapsmith.backends.z80 import fitting
from tapsmith.backends.z80.link.routines import library
from tapsmith.pipeline import Options, compile_tape
from tests.oracle.rashness import rash_guesses

FLAT_OUT = Options(speed=inf)
_LEAST_FREE = 1100  # the layout wants 512 bytes for the stack, and as many for the heap


@dataclass(frozen=True)
class Build:
    options: Options = FLAT_OUT
    planner: fitting.Planner | None = None
    squeezed: bool = False  # RAMTOP is so low that the program only just fits
    rash: bool = False  # it speculates wherever it can, and many of its guards fail
    model: str = "48"  # that it runs on

    def compile(self, source, after_each_pass=None):
        if self.squeezed:
            source = _with_lowest_ramtop(source)
        way = self.options.way or "whole"  # or the ROM would be judged by itself
        options = replace(self.options, way=way)
        with rash_guesses(source.programs[0].to_bytes()) if self.rash else nullcontext():
            return compile_tape(source, options, after_each_pass, self.planner)


def _first(plan):
    """Forces a plan, or one that a function makes for the program. The usual ones follow it."""

    def planner(program, level):
        return [plan(program) if callable(plan) else plan, *fitting.plans(program, level)]

    return Build(planner=planner)


def _with_fast(routines):
    return replace(fitting.FOR_SPEED, fast=frozenset(routines))


def _mixed(program):
    """A random share of the library is fast. The program is the seed, so a failure repeats."""
    rng = random.Random(repr([each.origin for each in program.statements()]))
    share = rng.choice((0.05, 0.15, 0.5))
    return _with_fast(name for name in sorted(library().sections) if rng.random() < share)


def _with_lowest_ramtop(source):
    """As if after a CLEAR that leaves just enough for the code of one level or the other."""
    (program,) = source.parts
    level = "s2"[zlib.crc32(program.to_bytes()) % 2]
    (image,) = compile_tape(source, replace(FLAT_OUT, level=level)).images
    if image is None:
        return source
    size = DEFAULT_RAMTOP - PROGRAM_START - image.free
    room = max(size, len(program.to_bytes())) * 8 // 7  # an eighth is kept for strings
    ramtop = min(PROGRAM_START + room + _LEAST_FREE, DEFAULT_RAMTOP)
    return replace(source, parts=[replace(program, ramtop=ramtop)])


#: In most test programs little is hot, so these two put every statement through the speed code.
_ALL_HOT = replace(fitting.FOR_SPEED, hot=0)
_ALL_HOT_OUTLINED = replace(_ALL_HOT, roomy=False, outlined=True)

LEVELS = {f"z80-{level}": Build(replace(FLAT_OUT, level=level)) for level in "0s2"}
FURTHER_BUILDS = {
    "z80-hottest-only": _first(fitting.hottest_for_speed),
    "z80-for-size": _first(fitting.FOR_SIZE),
    "z80-smallest": _first(fitting.SMALLEST),
    "z80-all-hot": _first(_ALL_HOT),
    "z80-all-hot-outlined": _first(_ALL_HOT_OUTLINED),
    "z80-small-library": _first(_with_fast(())),
    "z80-fast-library": _first(_with_fast(library().sections)),
    "z80-mixed-library": _first(_mixed),
    "z80-rash": Build(rash=True),
    "z80-paced": Build(Options(speed=5)),
    "z80-default-pace": Build(Options()),
    "z80-squeezed": Build(squeezed=True),
    "z80-mixed-running": Build(replace(FLAT_OUT, way="mixed")),
    "z80-on-128": Build(model="128"),
    "z80-on-trdos": Build(model="TR-DOS"),
}
BUILDS = LEVELS | FURTHER_BUILDS


def in_rotation(turn, count=1):
    """The names of some further builds. Consecutive turns take them all in order.

    A turn may also be a text, such as a listing, which always gets the same builds.
    """
    names = list(FURTHER_BUILDS)
    start = turn * count if isinstance(turn, int) else zlib.crc32(turn.encode())
    return [names[(start + step) % len(names)] for step in range(count)]
