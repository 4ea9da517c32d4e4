"""A world with no display, whose keys go by request and not by time, and which logs events."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from zxruntime.machine import sysvars as sv
from zxruntime.machine.deck import Deck
from zxruntime.machine.keyboard import chord_for
from zxruntime.machine.state import Machine
from zxruntime.machine.world import BY_THE_PROGRAM, KEY_WAITING, Ending, RunEnded, World

if TYPE_CHECKING:
    from zxruntime.machine.event_file import EventFile


class Event(NamedTuple):
    """Something that the program asked for or did, with the display at that moment."""

    kind: str  # key, inkey, in, pause, beep, save or ay
    detail: str
    border: int
    screen_crc: int


class Parting(NamedTuple):
    """How a program left the course of its recording."""

    row: int  # of the recording
    inputs: int  # that had been replayed
    action: str
    recorded_action: str

    def describe(self, line: int | None) -> str:
        program = f"line {line}" if line else "the program"
        return (
            f"The replay parted from the recording at its row {self.row}, after {self.inputs:,} of"
            f" the player's inputs: {program} {self.action}, where the recorded game"
            f" {self.recorded_action}."
        )


class Script:
    """Answers requests from a string: one character each, NUL for no key, newline for ENTER.

    For INKEY$ and IN, codes 1 and 2 are CAPS SHIFT and SYMBOL SHIFT held alone.
    """

    has_joystick = False
    parting: Parting | None = None

    def __init__(self, keys: str = "") -> None:
        if keys and max(keys) > "\xff":
            raise ValueError(f"U+{ord(max(keys)):04X} is not a Spectrum character code, 0 to 255")
        self._keys = iter(keys.replace("\n", "\r"))

    def set_up(self, deck: Deck) -> None:
        """A run begins, with this deck. Scripted keys leave it playing only its own tape."""

    def program_stopped(self) -> None:
        """The program has ended by itself."""

    def key(self, kind: str, machine: Machine) -> int | None:
        """The code for a request of this kind, or None when there are no more."""
        key = next(self._keys, None)
        return None if key is None else ord(key)

    def chord(self, kind: str, machine: Machine, port: int = 0) -> int | None:
        """The keys or the joystick's switches that are down, or None when there are no more."""
        code = self.key(kind, machine)
        return None if code is None else chord_for(code)

    def recorded_read(self, address: int) -> int | None:
        """What a volatile address held when the program read it, if the script knows."""
        return None

    def allows(self, kind: str) -> bool:
        """Whether the run goes on past a beep or a timed pause."""
        return True

    def break_pressed(self) -> bool:
        return False


class ScriptedWorld(World):
    def __init__(
        self, machine: Machine, script: Script | None = None, deck: Deck | None = None
    ) -> None:
        super().__init__(machine, deck)
        self.script = script or Script()
        self.script.set_up(self.deck)
        self.logs_skipped_turns = True  # the events of the idle turns that a replay passes over
        self.events: list[Event] | EventFile = []
        self.stopped_at_delay = False  # the script ended the run at a BEEP or a timed PAUSE
        self.on_event: list[Callable[[Event], None]] = []  # called after each is logged
        self.on_ay_write.append(lambda register, value: self._log("ay", f"{register} {value}"))
        self._last_request = machine.tstates

    def close(self, ending: Ending) -> None:
        super().close(ending)
        if ending in BY_THE_PROGRAM:
            self.script.program_stopped()
        if self.script.parting:
            self.notes.append(self.script.parting.describe(self.stopped_in))

    def catch_up(self) -> None:
        super().catch_up()
        if self.clock_is_frozen and not (self.on_frames or self.interrupt_routine):
            self.due = self.deadline  # nothing else can happen as time passes

    def poll_editor_key(self) -> int:
        while not (code := self._ask(self.script.key, "key")):
            pass
        return self._set_last_key(code)

    def scan_keys(self, port: int | None = None) -> int:
        if port is None:
            return self._ask(self.script.chord, "inkey")
        return self._ask(partial(self.script.chord, port=port), "in", str(port))

    def read_joystick(self, port: int) -> int:
        if not self.script.has_joystick:
            return 255
        return self._ask(self.script.chord, "joystick", str(port))

    def pause(self, frames: int) -> None:
        if frames:
            self._announce("pause", str(frames))
            self._record("wait")
        elif code := self._ask(self.script.key, "pause", "0"):
            self._set_last_key(code)
        self.machine.memory[sv.FLAGS] &= ~KEY_WAITING
        self.machine.tstates += frames * self.machine.model.frame_tstates
        self.catch_up()

    def peek(self, address: int) -> int:
        machine = self.machine
        if (recorded := self.script.recorded_read(address)) is not None:
            machine.memory[address] = recorded
        elif address == sv.LAST_K and self._has_waited_for_a_key():
            self._last_request = machine.tstates
            if (code := self.script.key("last k", machine)) is None:
                raise RunEnded("keys")
            if code:
                self._set_last_key(code)
        return super().peek(address)

    def beep(self, pitch: int, cycles: int) -> None:
        self._announce("beep", f"pitch {pitch} cycles {cycles}")
        super().beep(pitch, cycles)

    def save_block(self, flag: int, data: bytes) -> None:
        self._log("save")
        super().save_block(flag, data)

    def break_pressed(self) -> bool:
        return self._record_break(self.script.break_pressed())

    def _has_waited_for_a_key(self) -> bool:
        waited = self.machine.tstates - self._last_request
        return not self.clock_is_frozen and waited >= self.machine.model.clock_hz

    def _ask(
        self, source: Callable[[str, Machine], int | None], kind: str, detail: str = ""
    ) -> int:
        answer = source(kind, self.machine)
        if answer is None:
            self._record("end")
            raise RunEnded("keys")
        self._last_request = self.machine.tstates
        self._record(kind, answer)
        self._log("in" if kind == "joystick" else kind, detail)
        return answer

    def _announce(self, kind: str, detail: str) -> None:
        if not self.script.allows(kind):
            self.stopped_at_delay = True
            raise RunEnded("keys")
        self._log(kind, detail)

    def _log(self, kind: str, detail: str = "") -> None:
        event = Event(kind, detail, self.machine.border, crc32(self.machine.screen()))
        self.events.append(event)
        for listener in self.on_event:
            listener(event)
