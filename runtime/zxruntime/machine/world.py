"""Everything outside the machine. The emulator's ROM traps and generated Python both ask here."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from time import perf_counter
from typing import Literal

from zxruntime.machine import sysvars as sv
from zxruntime.machine.deck import Deck, Wanted
from zxruntime.machine.keyboard import code_for, is_joystick_port, port_value, with_caps_lock
from zxruntime.machine.models import AY_DATA_PORT, AY_SELECT_PORT, PAGING_PORT
from zxruntime.machine.recording import Recording
from zxruntime.machine.state import Machine
from zxruntime.machine.tape import make_block

Ending = Literal["report", "keys", "tape", "reset", "time", "closed", "interrupted", "debugger"]
BY_THE_PROGRAM = ("report", "tape", "reset")  # the endings that nothing outside it brought about

#: The system variables that the interrupt changes behind a program's back.
VOLATILE = frozenset([*range(sv.KSTATE, sv.LAST_K + 1), *range(sv.FRAMES, sv.FRAMES + 3)])
NEVER = 1 << 62
KEY_WAITING = 0x20  # in FLAGS
IN_INPUT, IN_INPUT_LINE = 0x20, 0x80  # in FLAGX


class RunEnded(Exception):
    """The run is over, for some reason other than a report. Any request may raise it."""

    def __init__(self, ending: Ending) -> None:
        super().__init__(ending)
        self.ending: Ending = ending


def beep_tstates(pitch: int, cycles: int) -> int:
    """How long BEEPER takes, given its HL and DE."""
    return (cycles + 1) * (8 * pitch + 236)


class World(ABC):
    """Keys, sound, tape and time.

    A program that is not emulated adds to `machine.tstates` as it works, and calls `catch_up`
    once that reaches `due`. The emulator calls `pass_frames` at `next_frame` instead, because
    there the ROM's own interrupt routine counts FRAMES.
    """

    def __init__(self, machine: Machine, deck: Deck | None = None) -> None:
        self.machine = machine
        self.deck = deck or Deck()
        self.due = self.next_frame = machine.tstates + machine.model.frame_tstates
        self.clock_is_frozen = False
        self.frames = 0  # that have passed, whatever FRAMES says
        self.deadline = NEVER
        #: The speed of the program's real-time loops, if it paces them itself for a person.
        self.game_speed: float | None = None
        #: For compiled code, its speed against the interpreter's: infinity if it has no --speed.
        self.compiled_speed: float | None = None
        self.recording: Recording | None = None  # if there is one, every answer is added to it
        self.on_frames: list[Callable[[int], None]] = []  # called as frames pass
        # Called with a register and its value when the sound changes. The clock says when that is.
        self.on_ay_write: list[Callable[[int, int], None]] = []
        #: For `catch_up`, the program's own routine. It says whether it has taken the interrupt.
        self.interrupt_routine: Callable[[], bool] | None = None
        self.stopped_in: int | None = None  # the BASIC line, once the run is over
        self.notes: list[str] = []  # for the user, when the run is over
        self.start_timing()

    def start_timing(self) -> None:
        """The run itself begins now: what came before was setting up."""
        self._started = perf_counter(), self.machine.tstates

    def close(self, ending: Ending) -> None:
        """The run is over, so complete its recording."""
        if ending in BY_THE_PROGRAM:
            self._record("end")
        if recording := self.recording:
            recording.machine = self.machine.model.name
            recording.rewinds, recording.loaded = self.deck.has_rewound, self.deck.loaded

    def elapsed(self) -> tuple[float, int]:
        """The run's length so far, in host seconds and in T-states."""
        return perf_counter() - self._started[0], self.machine.tstates - self._started[1]

    def limit_time(self, seconds: float) -> None:
        """End the run when this much more Spectrum time has passed."""
        machine = self.machine
        self.deadline = machine.tstates + int(min(seconds * machine.model.clock_hz, NEVER))

    def freeze_clock(self, frames: int) -> None:
        """Set FRAMES, and stop it ticking."""
        self.machine.write(sv.FRAMES, frames.to_bytes(3, "little"))
        self.clock_is_frozen = True

    def pass_frames(self) -> int:
        """Let the outside catch up with the machine's clock. Gives the interrupts now due."""
        if self.machine.tstates >= self.deadline:
            raise RunEnded("time")
        frames = self._count_frames()
        self.frames += frames
        self.due = self.next_frame
        for listener in self.on_frames if frames else ():
            listener(frames)
        return frames

    def catch_up(self) -> None:
        """Pass the frames that are due, and count them in FRAMES as the interrupt would."""
        frames = self.pass_frames()
        while frames and self.interrupt_routine and self.interrupt_routine():
            frames -= 1
        if frames and not self.clock_is_frozen:
            memory, clock = self.machine.memory, slice(sv.FRAMES, sv.FRAMES + 3)
            total = int.from_bytes(memory[clock], "little") + frames
            memory[clock] = (total & 0xFFFFFF).to_bytes(3, "little")

    def wait_a_frame(self) -> None:
        """Let the rest of this frame pass, even on a machine that is flat out."""
        self.machine.tstates = max(self.machine.tstates, self.next_frame)
        self.catch_up()

    def editor_key(self) -> int:
        """Wait for the next key for INPUT, `scroll?` or SAVE's prompt. Sets LAST K."""
        while not (code := self.poll_editor_key()):
            pass
        return code

    def inkey(self) -> int:
        """INKEY$ as a character code, or 0."""
        return with_caps_lock(code_for(self.scan_keys()), self.machine.memory)

    def read_port(self, port: int) -> int:
        """The program's own IN."""
        if not port & 1:
            return port_value(port, self.scan_keys(port))
        if is_joystick_port(port):
            return self.read_joystick(port)
        machine = self.machine
        return machine.ay.read() if machine.model.has_ay and AY_SELECT_PORT.answers(port) else 255

    def write_port(self, port: int, value: int) -> None:
        machine = self.machine
        if not port & 1:
            machine.border = value & 7
        for device in machine.model.ports:
            if device.answers(port):
                if device is PAGING_PORT:
                    machine.page(value)
                elif device is AY_SELECT_PORT:
                    machine.ay.selected = value
                elif device is AY_DATA_PORT and machine.ay.write(value):
                    for listener in self.on_ay_write:
                        listener(machine.ay.selected, machine.ay.read())
                return

    def peek(self, address: int) -> int:
        """The program's own read of one of the VOLATILE addresses."""
        value = self.machine.memory[address]
        if self.recording:
            self.recording.add_read(address, value)
        return value

    def beep(self, pitch: int, cycles: int) -> None:
        """BEEPER, given its HL and DE. Interrupts are off meanwhile, so FRAMES stands still."""
        self._record("beep")
        self._sound(pitch, cycles)
        self._restore_border()

    def hold(self, tstates: int) -> None:
        """Let time pass with interrupts off, as in PLAY. A person hears its true length."""
        self.machine.tstates += tstates
        self.pass_frames()

    def click(self) -> None:
        """The editor's key click."""
        self._restore_border()

    def save_block(self, flag: int, data: bytes) -> None:
        self.deck.record(make_block(flag, data))
        self._restore_border()

    def load_block(self, wanted: Wanted | None = None) -> bytes:
        """The next block, from flag to checksum. A search for a header says what it wants."""
        if wanted:
            self.deck.seek(wanted)
        if (block := self.deck.play()) is None:
            raise RunEnded("tape")
        self._restore_border()
        return block

    @abstractmethod
    def poll_editor_key(self) -> int:
        """Like `editor_key`, but may give 0 after waiting a frame: this is INKEY$#0."""

    @abstractmethod
    def scan_keys(self, port: int | None = None) -> int:
        """The chord held down, for INKEY$ or for an IN from this port."""

    @abstractmethod
    def read_joystick(self, port: int) -> int:
        """The byte on the joystick's port, which is 255 if there is no interface."""

    @abstractmethod
    def pause(self, frames: int) -> None:
        """The whole of PAUSE, the passing of its time included."""

    @abstractmethod
    def break_pressed(self) -> bool: ...

    def _count_frames(self) -> int:
        """Move `next_frame` past the present, and give the number of frames that have ended."""
        span = self.machine.model.frame_tstates
        frames = max(0, (self.machine.tstates - self.next_frame) // span + 1)
        self.next_frame += frames * span
        return frames

    def _sound(self, pitch: int, cycles: int) -> None:
        self.hold(beep_tstates(pitch, cycles))

    def _record(self, kind: str, answer: int = 0) -> None:
        if self.recording:
            self.recording.add(kind, answer)

    def _record_break(self, pressed: bool) -> bool:
        if self.recording:
            self.recording.add_break_check(pressed)
        return pressed

    def _set_last_key(self, code: int) -> int:
        code = self.machine.memory[sv.LAST_K] = with_caps_lock(code, self.machine.memory)
        return code

    def _restore_border(self) -> None:
        self.machine.border = self.machine.memory[sv.BORDCR] >> 3 & 7
