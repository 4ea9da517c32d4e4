"""Runs a guarded program's machine code, and its interrupt routine.

What the code reads is judged at once. What it writes is judged when it returns, because it may put
things back, or never return at all.
"""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from zxruntime.basic import markers, workspace
from zxruntime.basic.context import Context
from zxruntime.basic.guard import LOOP_SIZE, Guard, by_address
from zxruntime.basic.scope import from_notes, visible_variables
from zxruntime.machine import rom
from zxruntime.machine import sysvars as sv
from zxruntime.machine.pointers import PLACES, STEERING
from zxruntime.machine.reports import InterpreterNeeded
from zxruntime.machine.world import VOLATILE, World
from zxruntime.z80.emulator import Emulator, Stop
from zxruntime.z80.routines import INTERPRETER_STACK, Routines

_GET_CHAR, _NEXT_CHAR = 0x0018, 0x0074
#: Addresses in unused ROM. One stands for the program's own error handler, and the other for each
#: return address that the interpreter would have on its stack.
_OWN_HANDLER, _INTERPRETER = 0x3C02, 0x3C04
_FRAMES = _INTERPRETER.to_bytes(2, "little") * (INTERPRETER_STACK // 2)
_PLACES = by_address(PLACES)
_WATCHED = VOLATILE.union(_PLACES)
_PLACE = ("PPC", "SUBPPC")
#: What the code must leave as it found it. The others are judged one by one, or are harmless.
_KEPT = [name for name in STEERING if name not in ("ERR SP", "NEWPPC", "CH ADD", *_PLACE)]


def _stop(deed: str) -> NoReturn:
    raise InterpreterNeeded(f"machine code {deed}")


def _calculator_depth(memory: bytes | bytearray) -> int:
    bottom, end = struct.unpack_from("<HH", memory, sv.STKBOT)
    return int(end - bottom)


class _WatchedEmulator(Emulator):
    """Shows its owner each instruction in RAM until that is hot, and every watched read."""

    owner: "GuardedRoutines"

    def watched_by(self, pc: int) -> frozenset[int]:
        if pc < rom.ROM_SIZE:
            return super().watched_by(pc)
        self.owner.check_instruction(pc)
        return _WATCHED

    def read(self, address: int, now: int) -> int:
        if address in VOLATILE:
            return super().read(address, now)
        self.owner.check_read(address)
        return self.machine.memory[address]

    def _save(self) -> int:
        for address in range(self.cpu.ix, self.cpu.ix + self.cpu.de):
            self.owner.check_read(address)
        return super()._save()


class GuardedRoutines(Routines):
    def __init__(self, world: World, context: Context, guard: Guard) -> None:
        emulator = _WatchedEmulator(world)
        emulator.owner = self
        super().__init__(world, emulator)
        self._context, self._guard, self._machine = context, guard, world.machine
        self._before = b""  # the memory when the call began, or nothing if none is being watched
        self._variables = self._stack = self._frames = range(0)
        self._is_running = self._is_usr = self._is_interrupt = False
        self._has_read_vars = self._goes_by_name = self._steps_through_variables = False
        self._unpadded_e_line = 0
        self._statement_end: int | None = None
        emulator.cpu.set_trap(_INTERPRETER, lambda: _stop("returns into the interpreter"))
        emulator.cpu.set_trap(_OWN_HANDLER, self._report)
        emulator.observe(rom.LOOK_VARS, self._note_search)
        emulator.observe(rom.NEXT_ONE, self._note_step)
        emulator.observe_interpreter(rom.STATEMENT, self._check_statement)
        for address in (_GET_CHAR, _NEXT_CHAR):
            emulator.observe(address, self._give_ch_add)
        for address in (rom.MAIN_EXEC, rom.LD_PROG):  # the ROM then has a program of its own
            emulator.observe(address, self._stop_watching)

    @contextmanager
    def for_usr(self) -> Iterator[None]:
        """Lays out what a USR may look at, and judges what it has left changed."""
        with from_notes():
            workspace.publish_variables()
            self._unpadded_e_line = self._machine.word(sv.E_LINE)
            workspace.pad_variables(LOOP_SIZE * sum(len(x) == 1 for x in visible_variables()))
        self._watch_variables(range(self._machine.word(sv.VARS), self._machine.word(sv.E_LINE)))
        self._is_usr, self._statement_end = True, None
        try:
            yield
        finally:
            self._is_usr = False

    def is_at_usr(self) -> bool:
        return self._is_usr and self._machine.word(sv.CH_ADD) in (0, self._statement_end)

    def _run(self) -> int:
        machine, cpu = self._machine, self.emulator.cpu
        bottom = machine.word(sv.ERR_SP)
        self._stack, self._frames = self._guard.stack, range(bottom - INTERPRETER_STACK, bottom)
        machine.write(self._frames.start, _FRAMES)
        if self._guard.has_own_handler:
            machine.set_word(bottom, _OWN_HANDLER)
        self._before, self._is_running = bytes(machine.memory), True
        self._has_read_vars = self._goes_by_name = self._steps_through_variables = False
        cpu.watch(self._frames, True)
        try:
            return super()._run()
        finally:
            cpu.watch(self._frames, False)
            self._is_running = False
            self._follow_interrupt_mode()

    def check_return(self) -> None:
        """Call this when a USR or an interrupt has gone back to BASIC."""
        if not self._before:
            return
        machine, guard, area = self._machine, self._guard, self._guard.lines.area
        for name in (name for name in _KEPT if self._has_changed(STEERING[name])):
            _stop(f"changes {name}")
        if self._has_changed(STEERING["CH ADD"]) and not self.is_at_usr():
            _stop("changes CH ADD")
        if guard.lines.has_continue and self._has_changed(range(sv.OLDPPC, sv.OSPPC + 1)):
            _stop("changes OLDPPC")
        for name in (name for name in _PLACE if self._has_changed(STEERING[name])):
            # After the last statement of a line, only a report can see them.
            if not (self._is_usr and guard.lines.is_last_of_line(self._place())):
                _stop(f"changes {name}")
        if self._has_changed(area) and not guard.lines.may_be(machine.read(area.start, len(area))):
            _stop("changes the program's own lines")
        if self._has_changed(self._variables):
            _stop("changes the variables")
        if self._has_changed(self._frames):
            _stop("changes the interpreter's stack")
        if _calculator_depth(machine.memory) != _calculator_depth(self._before):
            _stop("changes the calculator's stack")
        self._note_traps()

    def _note_traps(self) -> None:
        """Takes note of a way to trap reports, and puts the usual one back for the ROM's sake."""
        machine, guard, bottom = self._machine, self._guard, self._frames.stop
        guard.has_moved_err_sp |= machine.word(sv.ERR_SP) != bottom
        guard.has_own_handler = machine.word(bottom) not in (rom.MAIN_4, machine.report_handler)
        machine.set_word(sv.ERR_SP, bottom)

    def check_instruction(self, pc: int) -> None:
        if not (self._before and self._is_running):
            return
        stack_pointer = self.emulator.cpu.sp
        if stack_pointer in self._frames[1:] and not self._has_changed(self._frames):
            _stop("takes from the interpreter's stack")
        if pc in self._stack and stack_pointer in self._stack:
            _stop("runs into the stack, as it does when its CODE has not been loaded")
        if pc in self._variables:
            self.check_read(pc)

    def check_read(self, address: int) -> None:
        if not (self._before and self._is_running):
            return
        if name := _PLACES.get(address):
            if not self._has_changed(PLACES[name]):
                self._give(name)
        elif address in self._variables:
            self._goes_by_name |= self._has_read_vars and address == self._variables.start
            # The code may have written the very byte that was there, but hardly several.
            is_own = self._has_changed(range(address - 2, address + 3))
            if not (is_own or (self._goes_by_name and self._is_usr)):
                _stop("reads the variables by their address")
        elif address in self._frames and not self._has_changed(self._frames):
            _stop("reads the interpreter's stack")

    def _give(self, name: str) -> None:
        """Gives a system variable the value that the interpreter would have, if that is known."""
        if name == "VARS":
            self._has_read_vars = True
        elif name == "E LINE" and self._is_usr and len(self._variables) == 1:
            pass  # with no variables but the end marker, it is where the interpreter has it
        elif name == "E LINE" and self._is_usr and self._steps_through_variables:
            self._set_unnoticed(name, self._unpadded_e_line)  # it is where the search must stop
        elif name == "CH ADD" and self._is_usr and (end := self._end_of_usr()):
            self._machine.set_word(sv.CH_ADD, end)
        elif name in _PLACE and self._is_usr:
            line, statement = self._place()
            self._set_unnoticed(name, line if name == "PPC" else statement)
        else:
            _stop(f"reads {name}")

    def _set_unnoticed(self, name: str, value: int) -> None:
        """Sets a system variable, and does not count that as a change by the machine code."""
        span = PLACES[name]
        data = value.to_bytes(len(span), "little")
        self._machine.write(span.start, data)
        self._before = self._before[: span.start] + data + self._before[span.stop :]

    def _end_of_usr(self) -> int | None:
        if not self._machine.word(sv.DEFADD):  # in a function, CH ADD is in its DEF FN
            self._statement_end = self._guard.lines.end_of_usr(self._place())
        return self._statement_end

    def _give_ch_add(self) -> None:
        if self._is_usr or self._is_interrupt:
            self.check_read(sv.CH_ADD)

    def _note_search(self) -> None:
        self._goes_by_name = True

    def _note_step(self) -> None:
        self._steps_through_variables |= self.emulator.cpu.hl in self._variables

    def _check_statement(self) -> None:
        is_own_line = self._machine.word(sv.CH_ADD) + 1 in self._guard.lines.area
        if self._before and self._is_running and is_own_line:
            _stop("has the ROM go on with the program")

    def _stop_watching(self) -> None:
        self._before = b""

    def _report(self) -> int:
        raise Stop(rom.MAIN_4)

    def _place(self) -> tuple[int, int]:
        return markers.place_now(self._context.namespace)

    def _has_changed(self, span: range) -> bool:
        return self._machine.memory[span.start : span.stop] != self._before[span.start : span.stop]

    def _watch_variables(self, area: range) -> None:
        if area != self._variables:
            self.emulator.cpu.watch(self._variables, False)
            self.emulator.cpu.watch(area, True)
            self._variables = area

    def _follow_interrupt_mode(self) -> None:
        cpu, world = self.emulator.cpu, self.emulator.world
        world.interrupt_routine = self._interrupt if cpu.im == 2 else None
        world.due = min(world.due, world.next_frame)

    def _interrupt(self) -> bool:
        """Runs the routine of interrupt mode 2, unless the emulator is there to do that itself."""
        cpu = self.emulator.cpu
        if self._is_running or self._is_usr:
            return False
        if cpu.iff1:
            cpu.iff1 = cpu.iff2 = 0
            self._is_interrupt = True
            self.call(self._machine.word(cpu.i << 8 | 0xFF))
            self._is_interrupt = False
            self.check_return()
        return True
