"""Plays one game on the ROM, replays it on each back end, and looks for the first difference."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from zlib import crc32

from tapsmith.running import Module, Tape, Target, load
from tapsmith.verify.blame import blame
from tapsmith.verify.lines import Place
from tapsmith.verify.reference import Reference, WorkMeter, run_reference
from zxruntime import session
from zxruntime.machine.recording import Recording
from zxruntime.machine.replay import Replay
from zxruntime.machine.scripted import Event, Script
from zxruntime.machine.state import CLOCK_HZ
from zxruntime.machine.world import RunEnded
from zxruntime.options import RunOptions
from zxruntime.outcome import Outcome

#: Told the name of the run in hand, and how many more frames of Spectrum time it has covered.
Progress = Callable[[str, int], None]

DEFAULT_SECONDS = 600
_PATIENCE = 3  # a back end that takes this many times the ROM's time has hung


@dataclass(frozen=True)
class Difference:
    target: str
    place: Place | None
    expected: Event
    found: Event
    on_rom: Outcome  # each run, stopped at the difference
    on_target: Outcome


@dataclass(frozen=True)
class Game:
    reference: Reference
    differences: list[Difference]
    compared: int  # events, counting the ending if there was one to compare
    rom_work: int  # T-states over the same stretch of the game
    compiled_work: int


def play_game(
    original: Tape,
    candidates: Mapping[Target, Tape | Module],
    script: Script,
    options: RunOptions,
    progress: Progress = lambda name, frames: None,
) -> Game:
    options = replace(options, max_seconds=options.max_seconds or DEFAULT_SECONDS)
    reference = run_reference(original, script, options, partial(progress, "rom"))
    expected = [*reference.outcome.events]
    if not reference.is_cut_short:
        expected.append(_ending(reference.outcome))
    differences, rom_work, compiled_work = [], 0, 0
    for name, candidate in candidates.items() if expected else ():
        outcome, work = _replay(candidate, reference, expected, options, partial(progress, name))
        found = [*outcome.events, _ending(outcome)]
        pairs = enumerate(zip(expected, found, strict=False))
        if (at := next((n for n, (want, got) in pairs if want != got), None)) is not None:
            on_rom, place = blame(original, reference, options, at, outcome.screen)
            differences.append(Difference(name, place, expected[at], found[at], on_rom, outcome))
        elif isinstance(candidate, Tape) and (last := len(expected) - 1 - reference.is_idle) >= 0:
            rom_work, compiled_work = reference.work[last], work[last]
    return Game(reference, differences, len(expected), rom_work, compiled_work)


def _ending(outcome: Outcome) -> Event:
    return Event(outcome.end, str(outcome.report or ""), outcome.border, crc32(outcome.screen))


def _replay(
    candidate: Tape | Module,
    reference: Reference,
    expected: list[Event],
    options: RunOptions,
    on_frames: Callable[[int], None],
) -> tuple[Outcome, list[int]]:
    """Run until the end, the first event that is wrong, or the last that can be compared."""
    play, blocks = load(candidate)
    # BREAK was placed by counting the interpreter's statements, which means nothing here.
    entries = [entry for entry in reference.recording.entries if entry.kind != "break"]
    world = session.scripted_world(options, blocks, Replay(Recording(entries)))
    patience = 1.5 if reference.is_idle else _PATIENCE
    world.limit_time(patience * reference.outcome.tstates / CLOCK_HZ + 10)
    world.on_frames.append(on_frames)
    meter = WorkMeter(world)
    if isinstance(candidate, Tape):
        play = partial(candidate.play, attach=meter.attach)

    def check(event: Event) -> None:
        if len(world.events) == len(expected) or event != expected[len(world.events) - 1]:
            raise RunEnded("time")

    world.on_event.append(check)
    return session.finish(play, world), meter.finish()
