"""Steps through machine code on the emulator, and shows a watch every address that it uses."""

from collections import Counter
from typing import NoReturn

from tapsmith.analysis.memory import private
from tapsmith.analysis.memory.claims import MEMORY_END
from tapsmith.analysis.memory.disassembly import CodeReader, is_empty
from tapsmith.analysis.memory.findings import STACK, Findings, Intrusion
from tapsmith.analysis.memory.instructions import (
    block,
    block_step,
    interrupt_vector,
    operand,
    uses_of,
)
from tapsmith.analysis.memory.watch import STACK_LITTER, Actor, Watch
from zxruntime.machine import pointers, rom, sysvars
from zxruntime.machine.world import RunEnded
from zxruntime.z80.decode import opcode_at
from zxruntime.z80.emulator import Emulator

# Stepping takes about ten microseconds an instruction, so these keep a trace to half a second.
_MOST_STEPS = 50_000
_PATIENCE = 1500  # steps of one call in which no new instruction is met
_DULL_CALLS = 3  # of one routine that meet none
_COMPARED_CALLS = 200  # of one routine, after which even its changes are not looked for

_ERROR_3 = 0x0055  # where every report unwinds the stack
_LEAVING = (_ERROR_3, rom.STMT_RET)
_NEXT_CHAR = 0xE7  # rst $20
_BLOCK_TSTATES = 21
_STRIDE = 128  # bytes that are compared at once


class Tracer:
    """Follows each call until it returns, or has stopped showing anything new.

    After that the code runs at full speed, and only the changes that it leaves are seen.
    """

    def __init__(self, emulator: Emulator, watch: Watch, findings: Findings) -> None:
        self._emulator, self._cpu, self._machine = emulator, emulator.cpu, emulator.machine
        self._watch, self._findings = watch, findings
        self._reader = CodeReader(findings)
        self._steps_left = _MOST_STEPS
        self._met: set[int] = set()
        self._dull: Counter[int] = Counter()
        self._before: bytes | None = None  # the memory, when code was left to run unwatched
        self._handler = b""

    def follow_call(self) -> None:
        """The processor is at the start of some machine code, with its return address stacked."""
        cpu, start = self._cpu, self._cpu.pc
        self.finish_call()
        self._watch.begin(cpu.sp + 2)
        self._findings.entries.add(start)
        self.read_from(start)
        steering, met = self._steering(), len(self._met)
        self._handler = self._error_handler()
        has_ended = self._dull[start] < _DULL_CALLS and self._trace()
        self._findings.first_calls.setdefault(self._watch.origin, has_ended)
        if has_ended:
            for name in (
                name for name, value in self._steering().items() if value != steering[name]
            ):
                deed = f"the machine code changes {name}"
                intrusion = Intrusion(
                    self._watch.origin, name, deed, True, name in private.REPORTED
                )
                self._findings.intrude(intrusion, takes_items=name == "CH ADD")
            self._findings.resumes[self._watch.origin] = self._machine.word(sysvars.CH_ADD)
        elif self._dull[start] < _COMPARED_CALLS:
            self._before = bytes(self._machine.memory)
        self._dull[start] += len(self._met) == met

    def read_from(self, address: int) -> None:
        self._reader.read(self._machine.memory, address, self._watch.origin, was_run=True)

    def read_interrupt_routine(self) -> None:
        """In interrupt mode 2, the I register leads to code that no USR calls."""
        vector = interrupt_vector(self._cpu.i)
        self._watch.note(vector, False, Actor.CODE)
        self.read_from(self._machine.word(vector.start))

    @property
    def is_in_call(self) -> bool:
        return self._before is not None

    def finish_call(self) -> None:
        """Notes what the code has changed since it was last watched."""
        before, self._before = self._before, None
        if before is None:
            return
        memory, word = self._machine.memory, self._machine.word
        above_workspace = range(word(sysvars.STKEND) + STACK_LITTER, self._cpu.sp - STACK_LITTER)
        for area in (above_workspace, range(word(sysvars.RAMTOP) + 1, MEMORY_END)):
            for start in area[::_STRIDE]:
                stop = min(start + _STRIDE, area.stop)
                if memory[start:stop] != before[start:stop]:
                    self._findings.touch(self._watch.origin, range(start, stop), True)

    def _trace(self) -> bool:
        """Says whether it saw the call end."""
        cpu, machine, memory = self._cpu, self._machine, self._machine.memory
        end, patience = (machine.word(cpu.sp), cpu.sp + 2), _PATIENCE
        while (cpu.pc, cpu.sp) != end:
            pc = cpu.pc
            if pc in _LEAVING and self._error_handler() == self._handler:
                return pc == rom.STMT_RET
            if pc not in self._met:
                if pc >= rom.ROM_SIZE and is_empty(memory, pc):
                    self._slide(pc)
                self._met.add(pc)
                patience = _PATIENCE
            patience, self._steps_left = patience - 1, self._steps_left - 1
            if patience < 0 or self._steps_left < 0:
                if pc >= rom.ROM_SIZE:
                    self.read_from(pc)
                return False
            self._step(pc)
        return True

    def _step(self, pc: int) -> None:
        cpu, memory, note = self._cpu, self._machine.memory, self._watch.note
        opcode = opcode_at(memory, pc)
        actor, until = Actor.ROM if pc < rom.ROM_SIZE else Actor.CODE, cpu.t + 1
        if actor is Actor.CODE:
            note(range(pc, pc + 1), False, actor)
            if opcode == _NEXT_CHAR and memory[self._machine.word(sysvars.CH_ADD)] not in b",;":
                self._findings.meddlers.add(self._watch.origin)  # it reads an item for itself
        elif pc in (rom.LD_BYTES, rom.SA_BYTES) and cpu.de:
            note(block(cpu.ix, cpu.de, 1), pc == rom.LD_BYTES, Actor.CODE)
        step = block_step(opcode)
        for use in uses_of(opcode):
            if use.pointer == "nn":
                start = operand(memory, pc, opcode, "nn")
            elif use.pointer in ("ix", "iy"):
                start = getattr(cpu, use.pointer) + operand(memory, pc, opcode, "offset")
            else:
                start = getattr(cpu, use.pointer) + use.offset
            count, way = (cpu.bc, step) if step else (use.size, 1)
            note(block(start & 0xFFFF, count, way), use.writes, actor)
        if step:
            until += _BLOCK_TSTATES * ((cpu.bc or MEMORY_END) - 1)
        self._run(self._emulator.world.next_frame if cpu.halted else until)

    def _run(self, until: int) -> None:
        cpu, world = self._cpu, self._emulator.world
        cpu.run(until)
        if cpu.t >= (frame := world.next_frame):
            self._machine.tstates = cpu.t
            if world.pass_frames():
                stack = cpu.sp
                cpu.interrupt(frame)
                self._watch.note(range(cpu.sp, stack), True, Actor.ROM)

    def _slide(self, address: int) -> NoReturn:
        """Ends the run, as the code has jumped into empty memory and nothing sound can follow."""
        origin = self._watch.origin
        if address < self._machine.word(sysvars.RAMTOP):
            deed = f"USR runs through empty memory from {address} into the stack"
            self._findings.intrude(Intrusion(origin, STACK, deed))
            self._findings.loses_control = True
        else:
            self._findings.touch(origin, range(address, MEMORY_END), False)
        raise RunEnded("reset")

    def _steering(self) -> dict[str, object]:
        """Everything that decides how the interpreter goes on when the code returns."""
        machine = self._machine
        values: dict[str, object] = {
            name: machine.read(span.start, len(span)) for name, span in pointers.STEERING.items()
        }
        depth = machine.word(sysvars.STKEND) - machine.word(sysvars.STKBOT)
        return values | {"the calculator stack": depth}

    def _error_handler(self) -> bytes:
        """ERR SP, and the address that it leads to."""
        machine = self._machine
        return machine.read(sysvars.ERR_SP, 2) + machine.read(machine.word(sysvars.ERR_SP), 2)
