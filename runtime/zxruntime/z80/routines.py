"""Calls to machine code, in the ROM or in RAM, from a program that is not itself emulated."""

from contextlib import AbstractContextManager, nullcontext

from zxruntime.machine import rom
from zxruntime.machine import sysvars as sv
from zxruntime.machine.reports import BasicError
from zxruntime.machine.world import World
from zxruntime.z80.emulator import Emulator
from zxruntime.z80.registers import Registers

_RETURNED = 0x3C00  # unused ROM
INTERPRETER_STACK = 14  # how much of the stack the interpreter has in use at a USR


class Routines:
    """Keep one of these for a whole run, because it remembers its translations."""

    def __init__(self, world: World, emulator: Emulator | None = None) -> None:
        self.emulator = emulator or Emulator(world)
        self.emulator.stop_at(_RETURNED)
        cpu = self.emulator.cpu
        cpu.i, cpu.im, cpu.iff1, cpu.iff2 = 0x3F, 1, 1, 1

    def call(
        self,
        address: int,
        *,
        a: int = 0,
        f: int = 0,
        bc: int = 0,
        de: int = 0,
        hl: int = 0,
        ix: int = 0,
    ) -> Registers:
        """Run a subroutine and give the registers after it. A report is raised as BasicError."""
        emulator = self.emulator
        cpu, machine = emulator.cpu, emulator.machine
        emulator.notice_changes()
        cpu.a, cpu.f, cpu.bc, cpu.de, cpu.hl, cpu.ix = a, f, bc, de, hl, ix
        cpu.iy, cpu.hl_, cpu.pc = sv.ERR_NR, rom.CALCULATOR_RETURN, address
        cpu.sp = machine.word(sv.ERR_SP) + 2 & 0xFFFF
        cpu.push(rom.MAIN_4)
        cpu.sp = cpu.sp - INTERPRETER_STACK & 0xFFFF
        cpu.push(_RETURNED)
        if self._run() != _RETURNED:
            code = emulator.report().code
            machine.memory[sv.ERR_NR] = 255
            raise BasicError(code)
        return cpu

    def for_usr(self) -> AbstractContextManager[None]:
        """Surrounds a USR. Like `check_return`, it is for a subclass that watches the code."""
        return nullcontext()

    def check_return(self) -> None:
        """Call this when a USR has gone back to BASIC."""

    def is_at_usr(self) -> bool:
        """Whether CH ADD is as a USR found it. If not, the ROM has some BASIC of its own to run."""
        return not self.emulator.machine.word(sv.CH_ADD)

    def _run(self) -> int:
        return self.emulator.run()
