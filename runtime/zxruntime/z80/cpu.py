"""The processor. It steps through cold code, and translates the paths that hot code takes."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import starmap, takewhile
from types import CodeType, FunctionType
from typing import NamedTuple, Protocol

from zxruntime.machine.models import BANK_SIZE, PAGED_RAM
from zxruntime.z80 import alu
from zxruntime.z80.decode import Instruction, decode, opcode_at
from zxruntime.z80.registers import Registers
from zxruntime.z80.translate import Step, instruction_source, longest_time, path_source

HOT = 60  # visits to an address before translating from it pays
LONGEST_PATH = 80  # instructions
SHORTEST_PATH = 12  # a shorter one runs on through the start of another
PATH_TSTATES = 23 * LONGEST_PATH
INTERRUPT_TSTATES = 32  # how long the Spectrum holds the interrupt line down
_LONGEST_INSTRUCTION = 4
_REWRITES = 2  # a byte of code that has changed this often is no longer taken as fixed

#: Runs in place of the instruction at an address, and gives the address to go on from.
Trap = Callable[[], int]
Stepper = Callable[[int], int]


class Bus(Protocol):
    """What the processor is wired to, besides memory. `now` is its clock."""

    def port_in(self, port: int, pc: int, now: int) -> int: ...

    def port_out(self, port: int, value: int, now: int) -> None: ...

    def watched_by(self, pc: int) -> frozenset[int]:
        """The addresses that the instruction at `pc` must read through `read`: all or none."""

    def read(self, address: int, now: int) -> int: ...


class RomPath(NamedTuple):
    """A translation that any processor with the same ROM, wired in the same way, can use."""

    code: CodeType
    tstates: int
    passes: frozenset[int]  # the addresses after its first
    watched: frozenset[int]


class _Code:
    """The traps and translations that hold while one ROM is paged in.

    Those in RAM are here too, because a path from RAM can run on into the ROM.
    """

    __slots__ = ("entries", "heat", "path_times", "rom_paths", "rom_steppers", "traps")

    def __init__(self, rom_paths: dict[int, RomPath]) -> None:
        self.rom_paths = rom_paths
        self.traps: dict[int, Trap] = {}
        self.entries: list[Trap | None] = [None] * 0x10000  # traps and translated paths
        self.path_times: dict[int, int] = {}
        self.heat = [0] * 0x10000
        self.rom_steppers: list[Stepper | None] = [None] * 0x10000

    def forget_path(self, start: int) -> None:
        self.entries[start] = self.traps.get(start)
        self.path_times.pop(start, None)


@cache
def _instruction_code(opcode: int, watched: frozenset[int]) -> CodeType:
    return _compile(instruction_source(decode(opcode), watched))


def _compile(source: str) -> CodeType:
    """The code of the innermost function."""
    code = compile(source, "<z80>", "exec")
    while inner := [constant for constant in code.co_consts if isinstance(constant, CodeType)]:
        code = inner[0]
    return code


def _spans(values: dict[int, int]) -> list[tuple[bytes, int]]:
    """Each run of neighbouring bytes, and its address."""
    starts = [address for address in values if address - 1 not in values]
    return [
        (bytes(values[at] for at in takewhile(values.__contains__, range(start, 0x10000))), start)
        for start in starts
    ]


class Cpu(Registers):
    def __init__(
        self,
        memory: bytearray,
        bus: Bus,
        rom_size: int = 0,
        hot: int = HOT,
        rom_paths: Sequence[dict[int, RomPath]] = (),
    ) -> None:
        """`rom_paths` has the shared translations of each ROM that can be paged in."""
        super().__init__()
        self._code_by_rom = [_Code(paths) for paths in rom_paths or [{}]]
        self._code = self._code_by_rom[0]
        self._mirror = 0
        self.memory = memory
        self._bus, self._rom_size, self._hot = bus, rom_size, hot
        self._steppers: dict[tuple[int, frozenset[int]], Stepper] = {}
        # For each byte of translated code in RAM: its value then, and the paths that use it.
        self._translated: dict[int, tuple[int, set[int]]] = {}
        self._spans: list[tuple[bytes, int]] | None = None  # the same bytes, in runs
        self._rewrites: Counter[int] = Counter()
        self._guarded = [True] * rom_size + [False] * (0x10000 - rom_size)
        self._guarded_word = [*self._guarded[:-1], True]
        self._watched = [False] * 0x10000
        self._globals = vars(alu) | {
            "m": memory,
            "GUARDED": self._guarded,
            "GUARDED_WORD": self._guarded_word,
            "WATCHED": self._watched,
            "store": self.store,
            "store_word": self._store_word,
            "copy_ahead": self._copy_ahead,
            "idle": self._idle,
            "port_in": bus.port_in,
            "port_out": bus.port_out,
            "read": bus.read,
        }

    def set_trap(self, address: int, trap: Trap | None, rom: int = -1) -> None:
        """Set or remove the trap at an address in RAM, or in one ROM: by default, the last."""
        for code in self._code_by_rom if address >= self._rom_size else [self._code_by_rom[rom]]:
            code.entries[address] = trap
            if trap:
                code.traps[address] = trap
            else:
                del code.traps[address]
        for code in self._code_by_rom:
            for start in [*code.path_times]:  # any of them may run through the address
                code.forget_path(start)

    def watch(self, addresses: range, is_watched: bool) -> None:
        """Send computed reads of these addresses to the bus too, from any code that it watches."""
        self._watched[addresses.start : addresses.stop] = [is_watched] * len(addresses)

    def select_rom(self, number: int) -> None:
        """Call this when another ROM has been put in memory."""
        self.cells["rom"].cell_contents, self._code = number, self._code_by_rom[number]

    def set_mirror(self, distance: int) -> None:
        """From now on, paged RAM is the same bytes as the bank this far below it, if not 0."""
        if distance == self._mirror:
            return
        before, self._mirror = self._mirror, distance
        for below, guarded in ((before, False), (distance, True)):
            for start in (PAGED_RAM - below, PAGED_RAM) if below else ():
                span = slice(start, start + BANK_SIZE)
                self._guarded[span] = self._guarded_word[span] = [guarded] * BANK_SIZE
        edges = range(self._rom_size, 0x10000, BANK_SIZE)
        for address in (*self._translated, *edges, *(edge + BANK_SIZE - 1 for edge in edges)):
            self._guard(address, address in self._translated)

    def run(self, until: int) -> None:
        """Run up to the first instruction that would start at this time or later."""
        self.limit = until
        if self.halted:
            self._idle(self.t, self.r)
        clock, pc = self.cells["t"], self.pc
        any_path_fits = until - PATH_TSTATES
        while clock.cell_contents < any_path_fits:
            entry = self._code.entries[pc]
            pc = entry() if entry else self._run_cold(pc)
        while (left := until - clock.cell_contents) > 0:
            entry = self._code.entries[pc]
            pc = entry() if entry and self._code.path_times.get(pc, 0) <= left else self.step(pc)
        self.pc = pc

    def step(self, pc: int) -> int:
        """Run the one instruction at this address, trapped or not, and give the next address."""
        return (self._code.rom_steppers[pc] or self._stepper(pc))(pc)

    def interrupt(self, raised_at: int) -> None:
        """Take the interrupt, if it is enabled at some point while the line is down."""
        while self.t < raised_at + INTERRUPT_TSTATES:
            if self.iff1 and self.shielded_at != self.t:
                self._accept_interrupt()
                return
            self.run(self.t + 1)

    def push(self, value: int) -> None:
        self.sp = self.sp - 2 & 0xFFFF
        self._store_word(self.sp, value & 255, value >> 8)

    def pop(self) -> int:
        value = self._word(self.sp)
        self.sp = self.sp + 2 & 0xFFFF
        return value

    def store(self, address: int, value: int) -> None:
        if address >= self._rom_size and self.memory[address] != value:
            self.memory[address] = value
            if address in self._translated:
                self._rewrites[address] += 1
                self._forget_byte(address)
            if self._mirror and (other := self._mirror_of(address)):
                self.store(other, value)

    def notice_changes(self) -> None:
        """Call this after anything but the processor has written to memory."""
        memory = self.memory
        if self._spans is None:
            self._spans = _spans({at: value for at, (value, _) in self._translated.items()})
        if all(starmap(memory.startswith, self._spans)):
            return
        for address in [a for a, (value, _) in self._translated.items() if memory[a] != value]:
            self._forget_byte(address)

    def expect_new_code(self) -> None:
        """After a load, what the last program did to its own code says nothing about the next."""
        self.notice_changes()
        self._rewrites.clear()

    def _mirror_of(self, address: int) -> int:
        """The other address at which this byte appears, or 0."""
        if address >= PAGED_RAM:
            return address - self._mirror if self._mirror else 0
        return address + self._mirror if PAGED_RAM <= address + self._mirror <= 0xFFFF else 0

    def _stepper(self, pc: int) -> Stepper:
        key = opcode_at(self.memory, pc), self._bus.watched_by(pc)
        if (stepper := self._steppers.get(key)) is None:
            stepper = self._steppers[key] = self._link(_instruction_code(*key), key[1])
        if pc + _LONGEST_INSTRUCTION <= self._rom_size:
            self._code.rom_steppers[pc] = stepper
        return stepper

    def _word(self, address: int) -> int:
        return self.memory[address] | self.memory[address - 0xFFFF] << 8

    def _store_word(self, address: int, low: int, high: int) -> None:
        self.store(address, low)
        self.store(address + 1 & 0xFFFF, high)

    def _accept_interrupt(self) -> None:
        self.iff1 = self.iff2 = self.halted = self.q = 0
        self.r += 1
        self.t += 19 if self.im == 2 else 13
        self.push(self.pc)
        # The idle bus reads 255, which in mode 0 is RST 38h.
        self.pc = self.wz = self._word(self.i << 8 | 255) if self.im == 2 else 0x38

    def _idle(self, now: int, fetches: int) -> None:
        """HALT fetches and does nothing until an interrupt, which cannot come before the limit."""
        count = max(0, (self.limit - now + 3) // 4)
        self.t, self.r = now + 4 * count, fetches + count

    def _copy_ahead(self, source: int, target: int, count: int, way: int, now: int, pc: int) -> int:
        """Make up to `count` passes of LDIR or LDDR at once, and give how many were made."""
        spare = (self.limit - PATH_TSTATES - now) // 21
        if count > spare:
            count = spare
        if count > 0 and pc >= self._rom_size:  # the ROM's copies are not watched
            count = self._unwatched(source, count, way)
        gap = (target - source) * way
        if way < 0:
            source, target = source - count + 1, target - count + 1
        if count <= 0 or not (0 < source < 0x10000 - count and 0 < target < 0x10000 - count):
            return 0
        if True in self._guarded[target : target + count] or target - 2 < pc < target + count:
            return 0
        memory = self.memory
        data = memory[source : source + count]
        if 0 < gap < count:  # the copy reads its own output, so the first bytes repeat
            data = (data[::way][:gap] * (count // gap + 1))[:count][::way]
        memory[target : target + count] = data
        return count

    def _unwatched(self, start: int, count: int, way: int) -> int:
        """How many of the bytes that a copy would read come before any that is watched."""
        if self._watched[start]:
            return 0
        with suppress(ValueError):
            return self._watched[start : max(start + way * count, 0) : way].index(True)
        return count

    def _run_cold(self, pc: int) -> int:
        """Step as far as a jump or a known address, unless this one has become hot."""
        code = self._code
        known = code.rom_paths.get(pc)
        if known and code.traps.keys().isdisjoint(known.passes):
            code.entries[pc] = self._link(known.code, known.watched)
            code.path_times[pc] = known.tstates
            return pc
        code.heat[pc] += 1
        if code.heat[pc] > self._hot:
            return self._record_path(pc)
        step, clock, until = self.step, self.cells["t"], self.limit
        while True:
            following = step(pc)
            if (
                not pc < following <= pc + _LONGEST_INSTRUCTION
                or self._code.entries[following]
                or clock.cell_contents >= until
            ):
                return following
            pc = following

    def _record_path(self, start: int) -> int:
        """Step on from here, noting the way, and then translate it."""
        path: list[Step] = []
        code, first_rom, has_roms = self._code, self.rom, len(self._code_by_rom) > 1
        pc, self.stale, code.heat[start] = start, 0, 0
        while True:
            instruction = decode(opcode_at(self.memory, pc))
            operands = self._claim_bytes(start, pc, instruction)
            if operands is None:
                if not path:
                    return self.step(pc)
                break
            watched, went_to = self._bus.watched_by(pc), self.step(pc)
            rom = self.rom if has_roms else None
            path.append(Step(pc, instruction, operands, went_to, watched, rom))
            pc = went_to
            if self.stale or self.t >= self.limit:
                return pc
            if self._path_ends(path):
                break
        may_change = any(self._rom_size - _LONGEST_INSTRUCTION < step.address for step in path)
        loops = pc == start and self.rom == first_rom
        function, tstates = _compile(path_source(path, may_change, loops)), longest_time(path)
        code.entries[start], code.path_times[start] = self._link(function), tstates
        if not may_change and all(step.rom in (None, first_rom) for step in path):
            watched = frozenset().union(*(step.watched for step in path))
            passes = frozenset(step.address for step in path[1:])
            code.rom_paths[start] = RomPath(function, tstates, passes, watched)
        return pc

    def _path_ends(self, path: list[Step]) -> bool:
        last = path[-1]
        pc = last.went_to
        if len(path) >= LONGEST_PATH or pc == path[0].address or pc in self._code.traps:
            return True
        if self._code.entries[pc] and len(path) >= SHORTEST_PATH:
            return True
        # An inner loop is better as a path of its own.
        is_loop = pc <= last.address and "sp" not in last.instruction.names
        return is_loop and any(step.address == pc for step in path)

    def _claim_bytes(self, start: int, pc: int, instruction: Instruction) -> dict[str, int] | None:
        """Guard the bytes that a path will take as fixed, and give the fixed operands.

        Gives None for an instruction that cannot be part of a path.
        """
        size = instruction.size
        is_lone_prefix = size == 1 and self.memory[pc] in (0xDD, 0xFD)  # decided by the next byte
        if pc + size > 0xFFFF or "halted" in instruction.names or is_lone_prefix:
            return None
        fixed, operands = set(range(pc, pc + size)), {}
        for name, offset in instruction.operands.items():
            place = range(pc + offset, pc + offset + (2 if name == "nn" else 1))
            if any(self._rewrites[address] >= _REWRITES for address in place):
                fixed.difference_update(place)
            else:
                value = int.from_bytes(self.memory[place.start : place.stop], "little")
                value = value if name in ("n", "nn") else alu.SIGNED[value]
                operands[name] = pc + size + value & 0xFFFF if name == "rel" else value
        if any(self._rewrites[address] >= _REWRITES for address in fixed):
            return None
        for address in fixed:
            if address >= self._rom_size:
                self._translated.setdefault(address, (self.memory[address], set()))[1].add(start)
                self._guard(address, True)
        return operands

    def _guard(self, address: int, guarded: bool) -> None:
        self._guarded[address], self._spans = guarded or self._mirror_of(address) != 0, None
        for low in (address - 1, address):
            self._guarded_word[low] = (
                low % 0x10000 == 0xFFFF or True in self._guarded[low : low + 2]
            )

    def _forget_byte(self, address: int) -> None:
        for start in self._translated.pop(address)[1]:
            for code in self._code_by_rom:
                code.forget_path(start)
        self._guard(address, False)
        self.stale = 1

    def _link(self, code: CodeType, watched: Iterable[int] = ()) -> FunctionType:
        for address in watched:
            self._watched[address] = True
        cells = tuple(self.cells[name] for name in code.co_freevars)
        return FunctionType(code, self._globals, closure=cells)
