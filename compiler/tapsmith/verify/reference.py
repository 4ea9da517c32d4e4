"""The run that the others are measured against: the program on the ROM's interpreter."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tapsmith.running import Tape
from tapsmith.verify.lines import LineFollower, Place
from zxruntime import session
from zxruntime.machine import sysvars
from zxruntime.machine.recording import Recording
from zxruntime.machine.scripted import Script, ScriptedWorld
from zxruntime.machine.state import CLOCK_HZ
from zxruntime.machine.world import RunEnded
from zxruntime.options import RunOptions
from zxruntime.outcome import Outcome
from zxruntime.z80.spectrum import Spectrum

MOST_EVENTS = 20_000
_IDLE_SECONDS = 10


@dataclass(frozen=True)
class Reference:
    outcome: Outcome
    recording: Recording
    reached: set[Place]
    work: list[int]  # T-states, without the waiting, at each event and then at the end
    is_idle: bool  # it settled in a loop that changes nothing, so its last screen is final

    @property
    def is_cut_short(self) -> bool:
        """Whether the run was stopped at a moment that has no match in a run at another speed."""
        report = self.outcome.report
        is_break = bool(report and report.code == "L")
        return is_break or (self.outcome.end == "time" and not self.is_idle)


class WorkMeter:
    """Notes how many T-states an emulated run has spent on anything but waiting."""

    def __init__(self, world: ScriptedWorld) -> None:
        self._world = world
        self._work: list[int] = []
        self._spectrum: Spectrum | None = None

    def attach(self, spectrum: Spectrum) -> None:
        self._spectrum = spectrum
        self._world.on_event.append(self._note)

    def finish(self) -> list[int]:
        """The work done at each event, and then at the end."""
        self._note()
        return self._work

    def _note(self, _: object = None) -> None:
        waited = self._spectrum.waited if self._spectrum else 0
        self._work.append(self._world.elapsed()[1] - waited)


class _IdleWatch:
    """Ends a run whose screen, variables and requests have long stood still."""

    def __init__(self, world: ScriptedWorld, recording: Recording) -> None:
        self.is_idle = False
        self._world, self._recording = world, recording
        self._state: object = None
        self._since = 0

    def check(self) -> None:
        machine = self._world.machine
        variables = machine.memory[machine.word(sysvars.VARS) : machine.word(sysvars.E_LINE)]
        state = machine.screen(), variables, len(self._world.events), len(self._recording.entries)
        if state != self._state:
            self._state, self._since = state, machine.tstates
        self.is_idle = machine.tstates - self._since > _IDLE_SECONDS * CLOCK_HZ
        if self.is_idle or len(self._world.events) >= MOST_EVENTS:
            raise RunEnded("time")


def run_reference(
    tape: Tape, script: Script, options: RunOptions, on_frames: Callable[[int], None]
) -> Reference:
    world = session.scripted_world(options, tape.blocks, script)
    world.recording = recording = Recording()
    reached: set[Place] = set()
    follower, watch = LineFollower(tape, reached.add), _IdleWatch(world, recording)
    world.on_frames += [on_frames, lambda frames: watch.check()]
    meter = WorkMeter(world)

    def attach(spectrum: Spectrum) -> None:
        follower.attach(spectrum)
        meter.attach(spectrum)

    outcome = session.finish(partial(tape.play, attach=attach), world)
    return Reference(outcome, recording, reached, meter.finish(), watch.is_idle)
