"""What is left to the emulator: machine code, and the ROM's evaluator and syntax check."""

import struct

from zxruntime.basic import workspace
from zxruntime.basic.channels import PRINTER_BUFFER
from zxruntime.basic.context import context
from zxruntime.basic.exact import Numeric, word_of
from zxruntime.basic.maths import NoResult
from zxruntime.basic.numbers import Value, from_bytes
from zxruntime.machine import rom
from zxruntime.machine import sysvars as sv
from zxruntime.machine.reports import BasicError, Report

_RUNNING = 0x80  # in FLAGS; without it the ROM only checks syntax
_VAL, _VAL_STR = 0x1D, 0x18  # the calculator's codes for them
_OPENING_LENGTH = 32
_WAYS_TO_VARIABLES = [way.to_bytes(2, "little") for way in (sv.VARS, rom.LOOK_VARS, rom.SCANNING)]


def usr(address: Numeric) -> int:
    """Run machine code and give its BC. It can read the program's variables, but not set them."""
    start, memory = word_of(address), context.memory
    opening = bytes(memory[start : start + _OPENING_LENGTH])
    if opening not in context.seeks_variables:
        ways = (memory.find(way, PRINTER_BUFFER) for way in _WAYS_TO_VARIABLES)
        context.seeks_variables[opening] = max(ways) >= 0
        context.rom().emulator.observe(rom.STMT_RET, _notice_next_statement)
    if context.seeks_variables[opening]:
        workspace.publish_variables()
    elif context.machine.word(sv.STKEND) != context.machine.word(sv.WORKSP):
        workspace.set_work(b"")  # an earlier call left something there
    memory[sv.CH_ADD] = memory[sv.CH_ADD + 1] = 0
    try:
        return context.rom().usr(start)
    except _NextStatement:
        return NoResult(context.rom().emulator.cpu.bc)


class _NextStatement(Exception):
    """Machine code that has lost its return address gets back to BASIC by jumping to STMT-RET."""


def _notice_next_statement() -> None:
    if not context.machine.word(sv.CH_ADD):  # otherwise the ROM has some BASIC of its own to run
        raise _NextStatement


def evaluate_number(text: bytes) -> Value:
    return from_bytes(_evaluate(text, _VAL))


def evaluate_string(text: bytes) -> str:
    start, length = struct.unpack("<xHH", _evaluate(text, _VAL_STR))
    return context.machine.read(start, length).decode("latin-1")


def _evaluate(text: bytes, operation: int) -> bytes:
    machine = context.machine
    workspace.publish_variables()
    workspace.set_work(text, struct.pack("<xHH", machine.word(sv.WORKSP), len(text)))
    context.rom().call(rom.VAL, bc=operation << 8)
    result = machine.read(machine.word(sv.STKEND) - 5, 5)
    workspace.set_work(b"")
    return result


def find_mistake(typed: bytes) -> int | None:
    """Where INPUT would put its flashing `?` in a line, if anywhere. FLAGX says what it wants."""
    start = workspace.set_work(typed + b"\r")
    context.memory[sv.FLAGS] &= ~_RUNNING
    try:
        context.rom().call(rom.IN_ASSIGN)
    except BasicError:
        context.rom().call(rom.REMOVE_FP, hl=start)  # the check hides a number after each numeral
        return context.machine.word(sv.X_PTR) - start
    finally:
        context.memory[sv.FLAGS] |= _RUNNING
        workspace.set_work(b"")
    return None


def interpret_from(line: int) -> Report:
    """Have the ROM run the program that is in memory, to its end."""
    machine, emulator = context.machine, context.rom().emulator
    machine.set_word(sv.NEWPPC, line)
    machine.memory[sv.NSPPC] = 0
    cpu = emulator.cpu
    cpu.notice_changes()
    cpu.iy, cpu.sp, cpu.pc = sv.ERR_NR, machine.word(sv.ERR_SP), rom.STMT_R_1
    emulator.run()
    return emulator.report()
