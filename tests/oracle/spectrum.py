"""The tests' oracle: a 48K Spectrum on SkoolKit's simulator, with the real ROM.

It shares no logic with the emulator, only the tape's format. The ROM's routines for keys, sound,
pauses and tape are replaced by hooks, so what a program does depends on the order of its requests
and not on its speed, and an interpreted run can be compared with a compiled one.
"""

import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from skoolkit import ROM48, CCMIOSimulator, CSimulator, simutils
from skoolkit.simutils import IFF, PC, SP, T

from tapsmith.backends.z80.link.preloading import tokenised_blocks
from tapsmith.source.reader import read_text
from tapsmith.syntax.program import Program, Source
from zxruntime.machine import sysvars
from zxruntime.machine.tape import make_block

CLOCK_HZ = 3_500_000
FROZEN_FRAMES = 4660
SCREEN = slice(0x4000, 0x5B00)
BREAK = "\x01 "  # for Spectrum.held: CAPS SHIFT and SPACE

_PARKED = 0x3FF8  # where the simulator is told to stop: no ROM has code here
HOOK = b"\xd3\xff"  # out (255),a: the one kind of instruction that calls back into Python
_KEY_SCAN_READ, _IN_FUNCTION_READ = 0x0296, 0x34A8
_AFTER_INTERRUPT_SCAN, _AFTER_KEY_CLICK = 0x02C2, 0x0F47
_KEY_WANTED, _KEY_READY = 0x10B0, 0x10B5
_AUTO_LIST, _MAIN_G = 0x1795, 0x1313
_FRAMES_STORE, _FRAMES_CARRY = 0x003E, 0x0045

_KEY_MATRIX = "\x01zxcvasdfgqwert1234509876poiuy\rlkjh \x02mnb"
_CHORDS = {
    **{key.upper(): "\x01" + key for key in _KEY_MATRIX if key.isalpha()},
    **{code: "\x01" + key for code, key in zip("\x08\x09\x0a\x0b\x0c", "58670", strict=True)},
    **{sign: "\x02" + key for sign, key in zip("!@#$%&'()_", "1234567890", strict=True)},
    **{sign: "\x02" + key for sign, key in zip('<>;"^-+=:`?/*,.', "rtophjklzxcvbnm", strict=True)},
}
_REGISTER_PARTS = {
    **{name: [getattr(simutils, name.upper())] for name in "afbcdehl"},
    **{
        pair: [getattr(simutils, half) for half in pair.upper()]
        for pair in ("af", "bc", "de", "hl")
    },
    "ix": [simutils.IXh, simutils.IXl],
    "iy": [simutils.IYh, simutils.IYl],
}


@dataclass(frozen=True)
class Event:
    """A request or a sound (key, inkey, in, pause, beep, save, ay), with the display then."""

    kind: str
    detail: str
    border: int
    screen_crc: int
    time: int = field(default=0, compare=False, repr=False)  # in T-states


@dataclass(frozen=True)
class Outcome:
    """A finished run. Two are equal when nobody watching could tell them apart, speed aside."""

    end: str  # report, keys, tape, reset, time; or return, from Spectrum.call
    report: str | None  # such as "0 OK, 420:1"
    events: list[Event]
    border: int
    screen: bytes = field(repr=False)
    memory: bytes = field(compare=False, repr=False)
    saved: list[bytes] = field(compare=False, repr=False)  # tape blocks, flag to checksum
    tstates: int = field(compare=False)  # since the start, or since the last block was loaded
    started: int = field(default=0, compare=False, repr=False)  # when, by the events' clock

    @property
    def text(self) -> str:
        """The screen read in the ROM's font, with # for any other cell and no trailing blanks."""
        rows = []
        for row in range(24):
            start = row // 8 * 2048 + row % 8 * 32
            cells = (self.screen[cell : cell + 2048 : 256] for cell in range(start, start + 32))
            rows.append("".join(_font().get(cell, "#") for cell in cells).rstrip())
        return "\n".join(rows).rstrip()


class Spectrum:
    """A machine that has just been switched on and waits in the editor. Making one takes 1 ms."""

    def __init__(self, *, frozen_clock=True, contended=True, _image=None):
        memory, registers = _image or _switched_on()
        self._cpu = self._simulator(memory, contended)
        self._cpu.set_tracer(self)
        self.memory, self.registers = self._cpu.memory, self._cpu.registers
        for index, value in enumerate(registers):
            self.registers[index] = value
        if not frozen_clock:
            self.memory[:0x48] = _rom()[:0x48]
        self.tape: list[bytes] = []  # the blocks still to be played
        self.held = ""  # keys that are really down, which interrupts and BREAK-KEY see
        self.executed: set[int] | None = None  # if given, it gathers the addresses that are run
        self.border = 7
        self._begin("")

    @classmethod
    def running(cls, **options) -> "Spectrum":
        """A machine stopped inside `PRINT USR`, on a clear screen, ready for `call`."""
        return cls(_image=_inside_usr(), **options)

    def __getitem__(self, register: str) -> int:
        return int.from_bytes(self.registers[part] for part in _REGISTER_PARTS[register])

    def __setitem__(self, register: str, value: int) -> None:
        for part in reversed(_REGISTER_PARTS[register]):
            value, self.registers[part] = divmod(value, 256)

    def word(self, address: int) -> int:
        return self.memory[address] | self.memory[address + 1 & 0xFFFF] << 8

    def set_word(self, address: int, value: int) -> None:
        self.poke(address, value.to_bytes(2, "little"))

    def poke(self, address: int, data: bytes) -> None:
        self.memory[address : address + len(data)] = data

    def push(self, value: int) -> None:
        self.registers[SP] -= 2
        self.set_word(self.registers[SP], value)

    def type_command(self, command: bytes) -> None:
        """Fill the waiting editor with a tokenised command and press ENTER."""
        self._place_editor(self.word(sysvars.E_LINE), command)
        self._give_key("\r")

    def start_loading(self, blocks) -> None:
        """Put these blocks (flag to checksum) in the player and type `LOAD ""`."""
        self.tape = list(blocks)
        self.type_command(b'\xef""')

    def patch_rom(self) -> None:
        """Put the hooks in, and stop the clock."""
        for address in Spectrum._HOOKS:
            self.poke(address, HOOK)
        self.poke(_AUTO_LIST, b"\xc9")
        self.poke(_FRAMES_STORE, bytes(3))
        self.poke(_FRAMES_CARRY, bytes(3))
        self.poke(sysvars.FRAMES, FROZEN_FRAMES.to_bytes(3, "little"))

    def install(self, program: Program | bytes) -> None:
        """Put a program in memory and type the command that starts it."""
        area, variables, command = program, b"", b"\xf7"
        if isinstance(program, Program):
            area, variables = program.to_bytes(), program.variables
            if program.ramtop is not None:
                self.type_command(b"\xfd%d" % program.ramtop)
                self.run()
                self._return_to_editor()
            for address, data in program.memory.items():
                self.poke(address, data)
            if program.start is not None:
                command = b"\xfb:\xec%d" % program.start
        start = self.word(sysvars.PROG)
        self.poke(start, area + variables + b"\x80")
        self.set_word(sysvars.VARS, start + len(area))
        self._place_editor(start + len(area) + len(variables) + 1, b"")
        self.type_command(command)

    def run(self, keys="", seconds: float = 120) -> Outcome:
        """Run until a report or a reset, or until the keys, the tape or the seconds run out.

        One key is taken for each request; NUL is "no key" and a newline is ENTER. To INKEY$ and
        IN, codes 1 and 2 are the shifts, and in a tuple of keys "\\1qp" is three held at once.
        After `time` the run can be continued by another call.
        """
        self._begin(keys)
        self._run_until(self.registers[T] + int(seconds * CLOCK_HZ))
        end = self._end or ("return" if self.registers[PC] == _PARKED else "time")
        return Outcome(
            end,
            self._report() if end == "report" else None,
            self._events,
            self.border,
            self._last_screen or self._shown(),
            bytes(self.memory),
            self._saved,
            self.registers[T] - self._started,
            self._started,
        )

    def call(self, address: int, keys: str = "", seconds: float = 120, **registers) -> Outcome:
        """Run a subroutine, as in `call(0x22E5, b=10, c=20)`. Read results as `machine["hl"]`."""
        for register, value in registers.items():
            self[register] = value
        self.push(_PARKED)
        self.registers[PC] = address
        return self.run(keys, seconds)

    def read_port(self, _registers, port: int) -> int:
        if port & 1:
            return 255
        place, down = self.registers[PC], self.held
        if place == _KEY_SCAN_READ and self.word(self.registers[SP]) != _AFTER_INTERRUPT_SCAN:
            if port == 0xFEFE:
                self._scanned = self._request("inkey")
            down += self._scanned
        elif place == _IN_FUNCTION_READ or place >= 0x4000:
            down += self._request("in", str(port))
        value = 191
        if not down:  # as in most of the interrupts' scans
            return value
        for key in "".join(_CHORDS.get(key, key) for key in down):
            row, bit = divmod(_KEY_MATRIX.find(key), 5)
            if row >= 0 and not port & 256 << row:
                value &= ~(1 << bit)
        return value

    def write_port(self, _registers, port: int, value: int, _offset: int = 0) -> None:
        if port % 256 == HOOK[1] and (hook := self._HOOKS.get(self.registers[PC])):
            hook(self)
            # The simulator has still to step over the hook's own instruction.
            self.registers[PC] = (_PARKED if self._end else self.registers[PC]) - len(HOOK)
        elif not port & 1:
            self.border = value & 7

    def _run_until(self, deadline: int) -> bool:
        """Run until that time, and say whether there is more to run."""
        start, unused = self.registers[PC], [None] * 3
        self._cpu.trace(start, _PARKED, 0, deadline, True, None, self.executed, *unused)
        return self.registers[PC] != _PARKED

    def _simulator(self, memory, contended: bool):
        return (CCMIOSimulator if contended else CSimulator)(list(memory))

    def _shown(self) -> bytes:
        return bytes(self.memory[SCREEN])

    def _begin(self, keys: str) -> None:
        self._keys = (key.replace("\n", "\r") for key in keys)
        self._events, self._saved = [], []
        self._end, self._last_screen, self._scanned = None, None, ""
        self._started = self.registers[T]

    def _finish(self, end: str) -> None:
        if not self._end:
            self._end, self._last_screen = end, self._shown()

    def _record(self, kind: str, detail: str = "") -> None:
        if not self._end:
            crc = zlib.crc32(self._shown())
            self._events.append(Event(kind, detail, self.border, crc, self.registers[T]))

    def _request(self, kind: str, detail: str = "") -> str:
        key = next(self._keys, None)
        if key is None:
            self._finish("keys")
            if kind in ("inkey", "in"):  # the reading instruction, two bytes long, is under way
                self.registers[PC] = _PARKED - 2
            return "\0"
        self._record(kind, detail)
        return key

    def _report(self) -> str:
        message = self._message((self.memory[sysvars.ERR_NR] + 1) % 256)
        return f"{message}, {self.word(sysvars.PPC)}:{self.memory[sysvars.SUBPPC]}"

    def _message(self, number: int) -> str:
        text = _messages()[number] if number < len(_messages()) else "?"
        return f"{chr(number + (48 if number < 10 else 55))} {text}"

    def _place_editor(self, start: int, line: bytes) -> None:
        self.poke(start, line + b"\r\x80")
        self.set_word(sysvars.E_LINE, start)
        self.set_word(sysvars.K_CUR, start + len(line))
        for pointer in (sysvars.WORKSP, sysvars.STKBOT, sysvars.STKEND):
            self.set_word(pointer, start + len(line) + 2)

    def _return_to_editor(self) -> None:
        self["a"], self.registers[PC] = 0, _MAIN_G
        self.run()

    def _set_last_key(self, key: str) -> None:
        caps_lock = self.memory[sysvars.FLAGS2] & 8 and key.isascii()
        self.memory[sysvars.LAST_K] = ord(key.upper() if caps_lock else key)

    def _give_key(self, key: str) -> None:
        self._set_last_key(key)
        self.registers[PC] = _KEY_READY

    def _return(self) -> None:
        self.registers[PC] = self.word(self.registers[SP])
        self.registers[SP] += 2

    def _return_with_border(self) -> None:
        self.border = self.memory[sysvars.BORDCR] >> 3 & 7
        self.registers[IFF] = 1
        self._return()

    def _key_hook(self) -> None:
        key = "\0"
        while key == "\0" and not self._end:
            key = self._request("key")
        if not self._end:
            self._give_key(key)

    def _pause_hook(self) -> None:
        if self["bc"]:
            self._record("pause", str(self["bc"]))
        elif (key := self._request("pause", "0")) != "\0":
            self._set_last_key(key)
        self.memory[sysvars.FLAGS] &= ~0x20
        self._return()

    def _beep_hook(self) -> None:
        if self.word(self.registers[SP]) != _AFTER_KEY_CLICK:
            self._record("beep", f"pitch {self['hl']} cycles {self['de']}")
        self._return_with_border()

    def _save_hook(self) -> None:
        self._record("save")
        data = (bytes(self.memory) * 2)[self["ix"] :][: self["de"]]
        self._saved.append(make_block(self["a"], data))
        self._return_with_border()

    def _load_hook(self) -> None:
        if not self.tape:
            self._finish("tape")
            return
        flag, *data, _checksum = self.tape.pop(0)
        good = flag == self["a"] and len(data) >= self["de"]
        memory, verifies = self.memory, not self["f"] & 1
        for address, byte in enumerate(data[: self["de"]] if good else (), self["ix"]):
            address %= 0x10000
            if verifies:
                good &= memory[address] == byte
            elif address >= 0x4000:
                memory[address] = byte
        self["ix"], self["de"], self["f"] = self["ix"] + self["de"], 0, int(good)
        self._started = self.registers[T]
        self._return_with_border()

    _HOOKS = {
        0x03B5: _beep_hook,
        0x04C2: _save_hook,
        0x0556: _load_hook,
        _KEY_WANTED: _key_hook,
        0x11CB: lambda self: self._finish("reset"),
        0x1303: lambda self: self._finish("report"),
        0x1F3D: _pause_hook,
    }


def interpret(
    program: str | bytes | Program | Source, keys="", seconds=120, model=Spectrum, **options
) -> Outcome:
    """What the ROM does with a listing, a tokenised program area, a Program or a Source."""
    machine = model(**options)
    if isinstance(program, str):
        program = read_text(program)
    if isinstance(program, Source):
        first = next(i for i, part in enumerate(program.parts) if isinstance(part, Program))
        machine.tape = list(tokenised_blocks(program.parts[first + 1 :]))
        program = program.parts[first]
    machine.install(program)
    return machine.run(keys, seconds)


def load(blocks, keys="", seconds=120, **options) -> Outcome:
    """What happens after LOAD "" with these blocks (flag to checksum) in the player."""
    return loading(blocks, **options).run(keys, seconds)


def loading(blocks, **options) -> Spectrum:
    machine = Spectrum(**options)
    machine.start_loading(blocks)
    return machine


@cache
def _rom() -> bytes:
    return Path(ROM48).read_bytes()


@cache
def _font() -> dict[bytes, str]:
    return {_rom()[0x3C00 + 8 * code :][:8]: chr(code) for code in range(32, 128)}


@cache
def _messages() -> list[str]:
    text = "".join(chr(byte & 127) + "\n" * (byte >> 7) for byte in _rom()[0x1392:0x1537])
    return text.splitlines()


def _image(machine: Spectrum):
    return bytes(machine.memory), tuple(machine.registers)


@cache
def _switched_on():
    machine = Spectrum(_image=(_rom() + bytes(0xC000), ()))
    machine.registers[SP] = 0xFFFF
    machine.poke(_KEY_WANTED, HOOK)
    machine.run()
    machine.patch_rom()
    return _image(machine)


@cache
def _inside_usr():
    machine = Spectrum()
    machine.type_command(b"\xfb:\xf5\xc0%d" % _PARKED)
    machine.run()
    return _image(machine)
