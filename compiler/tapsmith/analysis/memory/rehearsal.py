"""Runs a program on the ROM for a short while, to see what memory it uses.

The keys are seeded and the limits are in Spectrum time, so every run gives the same result.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from tapsmith.analysis.memory.claims import DEFAULT_RAMTOP, FONTS
from tapsmith.analysis.memory.findings import LINES, Findings, Intrusion
from tapsmith.analysis.memory.instructions import block
from tapsmith.analysis.memory.tracing import Tracer
from tapsmith.analysis.memory.watch import Actor, Watch
from tapsmith.analysis.play.clues import Place, clues_by_line
from tapsmith.analysis.play.player import RandomPlayer
from tapsmith.ir.nodes import Origin
from tapsmith.source.containers.tapes import MAX_PROGRAM_SIZE, program_blocks, program_header
from tapsmith.syntax.program import Program, Source
from zxruntime.machine import rom, sysvars
from zxruntime.machine.deck import Deck
from zxruntime.machine.models import MODELS
from zxruntime.machine.reports import err_nr_for
from zxruntime.machine.scripted import ScriptedWorld
from zxruntime.machine.state import CLOCK_HZ, Machine
from zxruntime.machine.tape import CODE
from zxruntime.machine.world import RunEnded
from zxruntime.z80.emulator import Stop
from zxruntime.z80.spectrum import switch_on

# Seconds of the interpreter's work. The emulator does about thirty in a second.
_MOST_SECONDS = 20
_MOST_BEFORE_CODE = 60  # for a program that may first have to POKE its machine code
_PATIENCE = 10  # with no new statement, no new address and no more memory in use
_PLAY_SECONDS = 20  # from the first key
_MOST_WAITING = 600  # in PAUSE and BEEP, which take no work
_LARGEST_ANSWER = 9

# Places in the ROM, and what the registers hold there.
_PEEK, _POKE, _USR = 0x34AF, 0x1E83, 0x34BB  # BC is the address; for USR it is also stacked
_CALL_JUMP = 0x162C  # HL is a channel's routine
_VERIFY = 0x07CB  # IX is the header; LOAD comes this way too, but only for CODE
_LOAD_CODE = 0x0800  # IX and DE are the block, which carry says to load and not to verify
_MAKE_ROOM = 0x1655  # BC is the size
_PAGING_ROUTINES = range(0x5B00, 0x5B58)  # a 128 keeps these in RAM, and its printer goes by them
_LOOK_AGAIN = 256  # bytes by which the variables must grow to be worth another copy


@dataclass
class Rehearsal:
    """What one run showed. Sizes are in bytes."""

    findings: Findings = field(default_factory=Findings)
    memory: bytearray = field(default_factory=bytearray)  # as the run left it
    variables: bytes = b""  # the variables area when it was largest
    workspace: int = 0  # the most that lay between the variables and the free memory
    stack: int = 0  # the most that lay between the free memory and RAMTOP
    peak: int = 0  # the most of all three at once
    ramtop: int = DEFAULT_RAMTOP  # the lowest
    loads: dict[Origin, set[range]] = field(default_factory=dict)  # each LOAD CODE's blocks
    obeyed: set[Origin] = field(default_factory=set)  # statements that ended without report C
    seconds: dict[Origin, float] = field(default_factory=dict)  # of work, machine code aside
    moves_graphics: bool = False
    was_growing: bool = False  # it was still taking more memory when its time ran out


class _ModestPlayer(RandomPlayer):
    """Types only small numbers, so that the memory which it sees used is the least that will be."""

    _answers = 0

    def _number(self) -> str:
        self._answers += 1
        return str((self._answers - 1) % _LARGEST_ANSWER + 1)

    def _text(self) -> str:
        return self._number() if (text := super()._text()).isdigit() else text


def rehearse(
    program: Program,
    following: Sequence[Program | bytes],
    memory: Mapping[int, bytes],
    ramtop: int,
    *,
    for_128: bool,
    calls_code: bool,
) -> Rehearsal:
    """Runs the program until it LOADs another, on a machine with this `memory` and RAMTOP."""
    alone = replace(program, memory={}, ramtop=None)
    parts = map(_blocks, (alone, *following))
    player = _ModestPlayer(clues_by_line(Source("", [program])), "rehearsal", _PLAY_SECONDS)
    machine = Machine(model=MODELS["128" if for_128 else "48"])
    deck = Deck(block for part in parts for block in part)
    world = ScriptedWorld(machine, player, deck)
    world.limit_time(_MOST_WAITING)
    run = _Run(world, deck, player, _MOST_BEFORE_CODE if calls_code else _MOST_SECONDS)
    with suppress(RunEnded, rom.RomError):  # that error is for a RAMTOP which the ROM refuses
        run.play(memory, ramtop)
    return run.finish()


def _blocks(part: Program | bytes) -> list[bytes]:
    """A listing that fits only once it is compiled has none, so the ROM's run ends there."""
    if isinstance(part, bytes):
        return [part]
    return program_blocks(part) if len(part.to_bytes() + part.variables) <= MAX_PROGRAM_SIZE else []


class _Run:
    def __init__(
        self, world: ScriptedWorld, deck: Deck, player: RandomPlayer, seconds: float
    ) -> None:
        self._most_seconds, self._deck = seconds, deck
        #: The numbers of the blocks that hold programs.
        self._programs = {n for n, block in enumerate(deck.blocks, 1) if program_header(block)}
        self._world, self._machine, self._player = world, world.machine, player
        self._spectrum = switch_on(world)
        self._cpu = self._spectrum.cpu
        self._result = Rehearsal(memory=world.machine.memory)
        self._watch = Watch(world.machine, self._result.findings)
        self._tracer = Tracer(self._spectrum, self._watch, self._result.findings)
        self._running: Origin | None = None
        self._fonts = {rom.CHAR_SET, DEFAULT_RAMTOP + 1}  # where shapes have been seen to start
        self._progress = 0
        self._last_news = self._last_growth = 0.0
        self._running_since: float | None = None
        self._is_tracing = self._block_is_code = False

    def play(self, memory: Mapping[int, bytes], ramtop: int) -> None:
        spectrum, cpu = self._spectrum, self._cpu
        if ramtop < self._machine.word(sysvars.RAMTOP):
            spectrum.clear(ramtop)
        for address, data in memory.items():
            self._machine.write(address, data)
        spectrum.start_on_a_clear_screen()
        spectrum.notice_changes()
        spectrum.observe_interpreter(rom.STATEMENT, self._statement)
        spectrum.observe(_PEEK, lambda: self._note(range(cpu.bc, cpu.bc + 1), False))
        spectrum.observe(_POKE, lambda: self._note(range(cpu.bc, cpu.bc + 1), True))
        spectrum.observe(_VERIFY, self._read_header)
        spectrum.observe(_LOAD_CODE, self._load_code)
        spectrum.observe(rom.SA_CONTRL, self._save)
        spectrum.observe(_MAKE_ROOM, lambda: self._measure(cpu.bc))
        spectrum.stop_at(rom.LD_PROG)
        cpu.set_trap(_USR, lambda: self._jump(cpu.step(_USR), is_code=True))
        cpu.set_trap(_CALL_JUMP, lambda: self._jump(cpu.step(_CALL_JUMP), self._is_own_channel()))
        spectrum.on_load = self._loaded
        self._world.on_frames.append(self._frames)
        self._started = cpu.t - spectrum.waited
        while True:
            spectrum.run()
            if not self._is_tracing:
                if self._machine.memory[sysvars.ERR_NR] != err_nr_for("C"):
                    self._note_obeyed()
                return
            try:
                self._tracer.follow_call()
            except Stop:
                return
            self._is_tracing, self._machine.tstates = False, cpu.t

    def finish(self) -> Rehearsal:
        self._tracer.finish_call()
        self._keep_variables()
        return self._result

    def _jump(self, address: int, is_code: bool) -> int:
        """Leaves the emulator's loop, if this is a call for the tracer to follow."""
        if is_code and not self._is_tracing:
            self._is_tracing = True
            self._count_time()
            raise Stop(address)
        return address

    def _is_own_channel(self) -> bool:
        """Whether the routine that a channel is calling is the program's, and not the machine's."""
        routine = self._cpu.hl
        is_paging = self._machine.model is MODELS["128"] and routine in _PAGING_ROUTINES
        return routine >= rom.ROM_SIZE and not is_paging

    def _note(self, addresses: range, writes: bool) -> None:
        if not self._is_tracing:
            self._watch.begin(self._cpu.sp)
            self._watch.note(addresses, writes, Actor.BASIC)

    def _read_header(self) -> None:
        self._block_is_code = self._machine.memory[self._cpu.ix] == CODE

    def _load_code(self) -> None:
        """VERIFY of an array or a program names no address, so it may lie anywhere."""
        if self._block_is_code and self._cpu.de:
            addresses = block(self._cpu.ix, self._cpu.de, 1)
            self._note(addresses, bool(self._cpu.f & 1))
            self._result.loads.setdefault(self._watch.origin, set()).add(addresses)

    def _loaded(self) -> None:
        """A later program must stay as it is, if machine code loads its bytes."""
        is_code = self._is_tracing or self._tracer.is_in_call
        if is_code and self._cpu.f & 1 and self._deck.played - 1 in self._programs:
            findings = self._result.findings
            deed = "the machine code loads a BASIC program"
            findings.intrude(Intrusion(self._watch.origin, LINES, deed, suits_python=True))
            findings.loses_control = True

    def _save(self) -> None:
        header, machine = self._cpu.ix, self._machine
        if machine.memory[header] == CODE and (size := machine.word(header + 11)):
            self._note(block(self._cpu.hl, size, 1), False)

    def _statement(self) -> None:
        machine = self._machine
        self._tracer.finish_call()
        if self._cpu.im == 2 and not self._result.findings.interrupts:
            self._result.findings.interrupts = self._watch.origin
        line, statement = machine.word(sysvars.PPC), machine.memory[sysvars.SUBPPC] + 1
        self._note_obeyed()
        self._running = Origin(line, statement)
        self._player.sees(Place(0, line), statement, self._seconds())
        self._measure(0)
        self._keep_variables()
        self._follow_fonts()

    def _note_obeyed(self) -> None:
        if self._running:
            self._result.obeyed.add(self._running)
        self._count_time()
        self._running_since = self._seconds()

    def _count_time(self) -> None:
        """Charges the statement with its time so far. Any that it takes later is not counted."""
        if self._running and self._running_since is not None:
            seconds, spent = self._result.seconds, self._seconds() - self._running_since
            seconds[self._running] = seconds.get(self._running, 0) + spent
        self._running_since = None

    def _follow_fonts(self) -> None:
        """Printing reads whatever CHARS and UDG point at."""
        for pointer, (_, shapes) in FONTS.items():
            start = self._machine.word(pointer) + shapes.start & 0xFFFF
            if start not in self._fonts:
                self._fonts.add(start)
                self._result.moves_graphics |= pointer == sysvars.UDG
                self._watch.note_shapes(block(start, len(shapes), 1))

    def _keep_variables(self) -> None:
        machine = self._machine
        size = machine.word(sysvars.E_LINE) - machine.word(sysvars.VARS)
        if size > len(self._result.variables) + _LOOK_AGAIN:
            self._result.variables = machine.read(machine.word(sysvars.VARS), size)
            self._last_growth = self._seconds()

    def _measure(self, wanted: int) -> None:
        """Notes the memory in use, when the interpreter is about to take `wanted` bytes more."""
        word, result = self._machine.word, self._result
        end, stack = word(sysvars.STKEND) + wanted, word(sysvars.RAMTOP) - self._cpu.sp
        if word(sysvars.VARS) <= end < self._cpu.sp and stack >= 0:
            result.peak = max(result.peak, end - word(sysvars.VARS) + stack)
            result.workspace = max(result.workspace, word(sysvars.STKEND) - word(sysvars.E_LINE))
            result.stack = max(result.stack, stack)
            result.ramtop = min(result.ramtop, word(sysvars.RAMTOP))

    def _frames(self, _: int) -> None:
        """Reads any code that is running unwatched, and ends the run when nothing is new."""
        cpu, findings, now = self._cpu, self._result.findings, self._seconds()
        if self._tracer.is_in_call and cpu.pc >= rom.ROM_SIZE:
            self._tracer.read_from(cpu.pc)
        if cpu.im == 2:
            self._tracer.read_interrupt_routine()
        progress = len(self._result.obeyed) + len(findings.touches) + len(self._result.variables)
        if progress > self._progress:
            self._progress, self._last_news = progress, now
        if now > min(self._last_news + _PATIENCE, self._most_seconds):
            self._result.was_growing = now - self._last_growth < _PATIENCE
            raise RunEnded("time")

    def _seconds(self) -> float:
        return (self._cpu.t - self._spectrum.waited - self._started) / CLOCK_HZ
