"""What is left to the emulator: machine code, and the ROM's evaluator and syntax check."""

import re
import struct
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from zxruntime.basic import markers, workspace
from zxruntime.basic.context import current
from zxruntime.basic.numbers.arithmetic import Value, from_bytes, to_bytes
from zxruntime.basic.numbers.exact import Numeric, raw, word_of
from zxruntime.basic.numbers.maths import NoResult
from zxruntime.basic.paging import follow_paging
from zxruntime.basic.scope import parameters
from zxruntime.basic.screen.channels import PRINTER_BUFFER
from zxruntime.basic.strings import to_codes
from zxruntime.machine import rom
from zxruntime.machine import sysvars as sv
from zxruntime.machine.charset import TOKENS
from zxruntime.machine.reports import BasicError, Report

if TYPE_CHECKING:
    from zxruntime.z80.routines import Routines

_RUNNING = 0x80  # in FLAGS; without it the ROM only checks syntax
_VAL, _VAL_STR = 0x1D, 0x18  # the calculator's codes for them
_STRING = struct.Struct("<xHH")  # on the calculator's stack: its address and length
_OPENING_LENGTH = 32
_WAYS_TO_VARIABLES = [
    way.to_bytes(2, "little") for way in (sv.VARS, rom.LOOK_VARS, rom.SCANNING, rom.MAIN_EXEC)
]
_PLACE, _NO_PLACE = slice(sv.PPC, sv.SUBPPC + 1), b"\xff\xff\xff"
_FLAGS_AT_USR = 0x54  # a jump into the middle of a ROM routine, such as USR 3190, relies on them
_STACK_BC = 0x2D2B  # where USR returns to, which some routines look for in HL
_INDIRECT = re.compile(b"[%s]" % bytes(TOKENS[word] for word in ("FN", "VAL", "VAL$", "USR")))
_NUMBER_MARK = b"\x0e"


def usr(address: Numeric, *arguments: "tuple[str, Numeric | str]") -> int:
    """Run machine code and give its BC. It can read the program's variables, but not set them.

    `arguments` are the names and values of a DEF FN's parameters, which it finds through DEFADD.
    """
    start, routines = word_of(address), current().rom()
    if (_seeks_variables(start) or start == rom.MAIN_EXEC) and not current().guard:
        workspace.publish_variables()
    # BASIC pages by BANK M once it has control again, which it never has if the run is ended.
    try:
        with routines.for_usr():
            result = _call(routines, start, arguments)
    except BasicError:
        follow_paging()
        raise
    follow_paging()
    return result


def _call(
    routines: "Routines", start: int, arguments: Sequence["tuple[str, Numeric | str]"]
) -> int:
    machine = current().machine
    if arguments:
        laid_out, entries = lay_out_arguments(arguments, machine.word(sv.WORKSP))
        workspace.set_work(laid_out)
        machine.set_word(sv.DEFADD, entries)
    elif machine.word(sv.STKEND) != machine.word(sv.WORKSP):
        workspace.set_work(b"")  # an earlier call left something there
    memory, free = machine.memory, machine.word(sv.STKEND)
    memory[sv.CH_ADD] = memory[sv.CH_ADD + 1] = 0
    place, memory[_PLACE] = memory[_PLACE], _NO_PLACE
    try:
        try:
            result = routines.call(
                start, a=start & 255, f=_FLAGS_AT_USR, bc=start, de=free, hl=_STACK_BC
            ).bc
        except _NextStatement:
            result = NoResult(routines.emulator.cpu.bc)
        routines.check_return()
        return result
    finally:
        memory[sv.DEFADD] = memory[sv.DEFADD + 1] = 0
        current().renamed = _renamed() if memory[_PLACE] != _NO_PLACE else {}
        memory[_PLACE] = place


def _renamed() -> dict[tuple[int, int], tuple[int, int]]:
    """The statement that is running, and what a report there is now to call it."""
    machine = current().machine
    here = line, statement = markers.place_now(current().namespace)
    if (poked := machine.word(sv.PPC)) != 0xFFFF:
        line = poked
    if (poked := machine.memory[sv.SUBPPC]) != 0xFF:
        statement = poked
    return {here: (line, statement)}


def _seeks_variables(start: int) -> bool:
    """Whether the code here may look for them. Laying them out for every call would be slow."""
    context = current()
    known, memory = context.seeks_variables, context.memory
    opening = bytes(memory[start : start + _OPENING_LENGTH])
    if opening not in known:
        if not known:
            routines = context.rom()
            routines.emulator.observe(rom.STMT_RET, partial(_notice_next_statement, routines))
        known[opening] = any(memory.find(way, PRINTER_BUFFER) >= 0 for way in _WAYS_TO_VARIABLES)
    return known[opening]


def lay_out_arguments(
    arguments: Sequence["tuple[str, Numeric | str]"], start: int
) -> tuple[bytes, int]:
    """The bytes that hold a DEF FN's arguments at an address, and the DEFADD that finds them."""
    if not arguments:
        return b"", 0
    texts, entries = b"", []
    for name, value in arguments:
        if isinstance(value, str):
            stacked = _stacked_string(start + len(texts), len(value))
            texts += to_codes(value)
        else:
            stacked = to_bytes(raw(value))
        entries.append(to_codes(name) + _NUMBER_MARK + stacked)
    return texts + b",".join(entries) + b")", start + len(texts)


def _stacked_string(start: int, length: int) -> bytes:
    return _STRING.pack(start & 0xFFFF, length & 0xFFFF)


class _NextStatement(Exception):
    """Machine code that has lost its return address gets back to BASIC by jumping to STMT-RET."""


def _notice_next_statement(routines: "Routines") -> None:
    if routines.is_at_usr():
        raise _NextStatement


def evaluate_number(text: bytes) -> Value:
    return from_bytes(_evaluate(text, _VAL))


def evaluate_string(text: bytes) -> str:
    start, length = _STRING.unpack(_evaluate(text, _VAL_STR))
    return current().machine.read(start, length).decode("latin-1")


def _evaluate(text: bytes, operation: int) -> bytes:
    machine = current().machine
    workspace.publish_variables(None if _INDIRECT.search(text) else text.lower().decode("latin-1"))
    start = machine.word(sv.WORKSP)
    laid_out, entries = lay_out_arguments(parameters(), start + len(text))
    workspace.set_work(text + laid_out, _stacked_string(start, len(text)))
    machine.set_word(sv.DEFADD, entries)
    try:
        current().rom().call(rom.VAL, bc=operation << 8)
    finally:
        machine.set_word(sv.DEFADD, 0)
    result = machine.read(machine.word(sv.STKEND) - 5, 5)
    workspace.set_work(b"")
    return result


def find_mistake(typed: bytes) -> int | None:
    """Where INPUT would put its flashing `?` in a line, if anywhere. FLAGX says what it wants."""
    start = workspace.set_work(typed + b"\r")
    context = current()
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
    machine, emulator = current().machine, current().rom().emulator
    emulator.world.interrupt_routine = None  # from now on the processor takes every interrupt
    machine.set_word(sv.NEWPPC, line)
    machine.memory[sv.NSPPC] = 0
    emulator.notice_changes()
    cpu = emulator.cpu
    cpu.iy, cpu.sp, cpu.pc = sv.ERR_NR, machine.word(sv.ERR_SP), rom.STMT_R_1
    emulator.run()
    return emulator.report()
