"""The benchmark programs, and the ways of running, timing and tabulating that the parts share.

Host times are CPU times, so that other work on the machine disturbs them little.
"""

import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tapsmith import running
from tapsmith.source.reader import read_source
from tests.oracle.spectrum import FROZEN_FRAMES, interpret
from zxruntime import session
from zxruntime.options import RunOptions

FOLDER = Path(__file__).parent
LONGEST_RUN = 3600  # Spectrum seconds
# By folder. The fresh set shows what a new program can expect only while nothing is tuned on it.
_SETS = {"fresh": "The fresh set", "core": "The core set", "extra": "The extra set"}
_RSS_UNITS_A_MEGABYTE = 1 << (20 if sys.platform == "darwin" else 10)
# A process starts with its parent's peak memory as its own, so it needs a small parent.
_METER = """
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""


class Process(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


def sets(names):
    """The title and the chosen listings of each set that has any."""
    for folder, title in _SETS.items():
        if paths := chosen(sorted((FOLDER / folder).glob("*.bas")), names, lambda path: path.stem):
            yield title, paths


def programs(names):
    return [path for _, paths in sets(names) for path in paths]


def chosen(things, names, name_of):
    return [each for each in things if not names or any(name in name_of(each) for name in names)]


def timed(function, *arguments, **options):
    started = time.process_time()
    return function(*arguments, **options), time.process_time() - started


@cache
def on_the_rom(path):
    """The outcome on SkoolKit's C simulator, and the host's time."""
    return timed(interpret, read_source(path), seconds=LONGEST_RUN)


def on_the_host(prepared, keys="", frames=FROZEN_FRAMES, tries=1, rom=None):
    """The outcome of a module, or of a tape in the built-in emulator, and its best host time."""
    runs = []
    for _ in range(tries):
        play, blocks = running.load(prepared)
        world = session.scripted_world(RunOptions(keys=keys, freeze_clock=frames, rom=rom), blocks)
        runs.append(timed(session.finish, play, world))
    return min(runs, key=lambda run: run[1])


def compile_with(command, listing, *options):
    """Run a compiler of this environment, as a whole process."""
    with TemporaryDirectory() as folder:
        output = Path(folder, "output")
        words = [Path(sys.executable).with_name(command), listing, "-o", output, *options]
        done = subprocess.run(
            [sys.executable, "-S", "-c", _METER, *words],
            capture_output=True,
            text=True,
            env=os.environ | {"XDG_CACHE_HOME": folder},
        )
        if done.returncode:
            sys.exit(f"{command} failed on {listing}:\n{done.stderr}")
        seconds, peak = map(float, done.stdout.split()[-2:])
        return Process(seconds, peak / _RSS_UNITS_A_MEGABYTE, output.read_bytes())


def check_screen(name, outcome, expected):
    """A time means nothing if the run went wrong."""
    if (outcome.screen, str(outcome.report)) != (expected.screen, expected.report):
        sys.exit(f"{name}: the screen or the report ({outcome.report}) is not the ROM's")


def start_table(title, first, *figures, remarks=False):
    print(f"\n### {title}\n")
    row(first, *figures, *["Remarks"] * remarks)
    print("|---|" + "--:|" * len(figures) + "---|" * remarks)


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def times(ratio):
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.1f}×"


def millions(tstates):
    return f"{tstates / 1e6:,.{max(0, 9 - len(str(tstates)))}f} M"
