"""Judges one random program, with every check on."""

import traceback
from dataclasses import dataclass, field
from pathlib import Path

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.backends.python.structure.shaping import drop_unused_saved_variables
from tapsmith.diagnostics import CompileError
from tapsmith.optimise.passes import FOR_PYTHON, early_passes, late_passes, name_of
from tapsmith.optimise.printing import merge_print_items
from tapsmith.syntax.parser import mistakes
from tests.fuzz.generator import KEYS, generate
from tests.fuzz.shrinker import shrink
from tests.oracle.builds import BUILDS
from tests.oracle.checked import BadPass, Checker
from tests.oracle.differential import difference, meets_minus_65536
from tests.oracle.outcomes import on_rom, source_of
from tests.oracle.rehearsals import shared_rehearsals

_FOR_Z80 = [*early_passes("2"), *late_passes("2", MemoryUse()), merge_print_items]
PASSES = set(map(name_of, [*FOR_PYTHON, drop_unused_saved_variables, *_FOR_Z80]))

_EVERY_TIME = ("z80-2", "python")
_IN_TURN = [name for name in BUILDS if name not in _EVERY_TIME]


@dataclass
class Trial:
    seed: int
    judged: bool = False
    faults: dict = field(default_factory=dict)  # by target
    fired: set = field(default_factory=set)  # the passes that changed the IR


def targets_for(seed):
    """The default build and Python every time, and each other way of building in turn."""
    return [*_EVERY_TIME, _IN_TURN[seed % len(_IN_TURN)]]


def try_seed(seed, targets=()):
    listing, trial = generate(seed), Trial(seed)
    if _is_fair(listing):
        for target in targets or targets_for(seed):
            if found := fault(listing, target, trial.fired):
                trial.faults[target] = found
        trial.judged = not (trial.faults and meets_minus_65536(listing, KEYS))
    return trial if trial.judged else Trial(seed)


def fault(listing, target, fired=None):
    """What is wrong, as "kind: details". A refusal or a crash is a fault too."""
    try:
        with shared_rehearsals():
            return difference(listing, target, KEYS, Checker(listing, KEYS, fired))
    except BadPass as error:
        return str(error)
    except CompileError as error:
        return f"refusal: {error}"
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} in {place.name}: {error} ({Path(place.filename).name})"


def shrunk(listing, target, found):
    """The least of a listing that still has this kind of fault."""

    def still_fails(candidate):
        if not _is_fair(candidate) or _kind(fault(candidate, target) or "") != _kind(found):
            return False
        return not meets_minus_65536(candidate, KEYS)

    return shrink(listing, still_fails)


def _kind(found):
    name = found.partition(":")[0]
    return "difference" if name in ("ending", "event", "screen") else name


def _is_fair(listing):
    """Whether the ROM takes the program, and has the time and the memory to finish it."""
    try:
        if mistakes(source_of(listing).programs[0].lines):
            return False
    except CompileError:
        return False
    outcome = on_rom(listing, KEYS)
    return outcome.end != "time" and not str(outcome.report).startswith("4")
