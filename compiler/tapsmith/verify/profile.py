"""Counts the T-states that each BASIC line takes, compiled or interpreted."""

from collections import Counter

from tapsmith.running import Tape
from tapsmith.verify.lines import LineFollower, Place
from zxruntime.machine.reports import Report
from zxruntime.machine.world import World
from zxruntime.z80.spectrum import Spectrum


class Profiler:
    """Plays a tape and counts exactly, without sampling. Time spent waiting is kept apart."""

    def __init__(self, tape: Tape) -> None:
        self.tstates: Counter[Place] = Counter()
        self.waited = 0
        self._tape = tape
        self._follower = LineFollower(tape, lambda place: self._charge())
        self._spectrum: Spectrum | None = None
        self._charged_until = 0

    def play(self, world: World) -> Report:
        try:
            return self._tape.play(world, self._attach)
        finally:
            self._charge()

    def _attach(self, spectrum: Spectrum) -> None:
        self._spectrum = spectrum
        self._follower.attach(spectrum)

    def _charge(self) -> None:
        if self._spectrum is None:
            return
        self.waited = self._spectrum.waited
        worked = self._spectrum.cpu.t - self.waited
        if self._follower.place:
            self.tstates[self._follower.place] += worked - self._charged_until
        self._charged_until = worked
