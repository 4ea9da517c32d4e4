"""Reads machine code without running it, along every branch from the addresses where it starts."""

from tapsmith.analysis.memory import private
from tapsmith.analysis.memory.claims import PROGRAM_START
from tapsmith.analysis.memory.findings import Findings, Intrusion
from tapsmith.analysis.memory.instructions import (
    block,
    block_step,
    interrupt_vector,
    operand,
    uses_of,
)
from tapsmith.ir.nodes import Origin
from zxruntime.machine import pointers, sysvars
from zxruntime.machine.rom import MAIN_EXEC, ROM_SIZE
from zxruntime.z80.decode import HALVES, decode, opcode_at

_EMPTY = bytes(24)  # more NOPs in a row than any routine has
_NO_RETURN = (0x00, 0x08)  # the restarts that reset the machine, and that give a report
_REPORT = 0xCF  # rst 8
_CALCULATE, _END_CALCULATION = 0x28, 0x38
_LOAD_PAIR = {0x01: "bc", 0x11: "de", 0x21: "hl", 0x31: "sp", 0xDD21: "ix"}
_LOAD_A, _LOAD_I, _USUAL_I = 0x3E, b"\xed\x47", 0x3F
_IM_2, _LOAD_SP = 0xED5E, 0xED7B
_WATCHED = pointers.PLACES | {"ERR SP": pointers.WORKING["ERR SP"]}
_POINTERS = ("hl", "de", "ix", "sp")


def is_empty(memory: bytearray, address: int) -> bool:
    """Whether nothing has put any code at this address."""
    return memory.startswith(_EMPTY, address)


class CodeReader:
    """Adds what it reads to the findings. It reads each instruction only once."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._seen: set[int] = set()

    def read(self, memory: bytearray, start: int, origin: Origin, was_run: bool) -> None:
        """Reads the code that `origin` calls. If it `was_run`, that showed what it left changed."""
        self._memory, self._origin, self._was_run = memory, origin, was_run
        pending = [start]
        while pending:
            address = pending.pop()
            if address >= ROM_SIZE:
                pending += self._read_straight_on(address)
            elif memory[address] != _REPORT and (name := private.interpreter_routine(address)):
                self._findings.enters_editor |= address == MAIN_EXEC
                deed = f"USR leads to the interpreter's {name} routine"
                intrusion = Intrusion(origin, name, deed, suits_python=name in private.SUIT_PYTHON)
                self._findings.intrude(intrusion, name in private.TAKE_ITEMS)

    def _read_straight_on(self, address: int) -> list[int]:
        """Reads as far as a jump that is always taken, and gives the places that it may go to."""
        memory, targets = self._memory, []
        known: dict[str, int] = {}  # the register pairs that hold constants
        while address <= 0xFFFF and address not in self._seen and not is_empty(memory, address):
            self._seen.add(address)
            opcode = opcode_at(memory, address)
            instruction = decode(opcode)
            self._note_uses(address, opcode, known)
            self._follow_constants(address, opcode, known)
            following = address + instruction.size
            if opcode == _IM_2 and not self._was_run:
                self._findings.interrupts = self._origin
            if opcode == _LOAD_A and memory.startswith(_LOAD_I, following):
                targets += self._interrupt_routine(memory[address + 1])
            if instruction.target:
                target = _target(memory, address, opcode, known)
                targets += [] if target is None else [target]
                calls = "store_word" in instruction.names
                if calls:
                    known.clear()
                if not instruction.condition and (not calls or target in _NO_RETURN):
                    break
                if target == _CALCULATE:
                    following = memory.find(_END_CALCULATION, following) + 1 or len(memory)
            address = following
        return targets

    def _interrupt_routine(self, page: int) -> list[int]:
        """Where an interrupt would go with this value in I, unless that is the ROM's own."""
        if page == _USUAL_I:
            return []
        vector = interrupt_vector(page)
        self._note(vector, False)
        routine = int.from_bytes(self._memory[vector.start : vector.stop], "little")
        return [routine] if routine >= ROM_SIZE else []

    def _note_uses(self, address: int, opcode: int, known: dict[str, int]) -> None:
        for use in uses_of(opcode) if opcode != _LOAD_SP else ():  # as from ERR SP, to leave
            if use.pointer == "nn":
                start = operand(self._memory, address, opcode, "nn")
            elif use.pointer == "iy":
                start = sysvars.ERR_NR + operand(self._memory, address, opcode, "offset")
            elif use.pointer in known and use.pointer not in ("ix", "sp"):
                start = known[use.pointer]
            else:
                continue
            if (step := block_step(opcode)) and "bc" in known:
                self._note(block(start, known["bc"], step), use.writes)
            elif use.pointer != "iy" or not self._was_run:  # running code may have moved IY
                self._note(range(start, start + use.size), use.writes)

    def _note(self, addresses: range, writes: bool) -> None:
        findings, origin = self._findings, self._origin
        if addresses.stop > PROGRAM_START:
            findings.touch(
                origin, range(max(addresses.start, PROGRAM_START), addresses.stop), writes
            )
        for name in private.names_among(pointers.STEERING if writes else _WATCHED, addresses):
            if name != "ERR SP" or not self._was_run:  # it is often put back
                deed = f"the machine code {'changes' if writes else 'reads'} {name}"
                suits_python = name in (private.REPORTED if writes else ("VARS",))
                findings.intrude(Intrusion(origin, name, deed, writes, suits_python))

    def _follow_constants(self, address: int, opcode: int, known: dict[str, int]) -> None:
        instruction = decode(opcode)
        written = {name for line in instruction.body for name in line.writes}
        written.update(*instruction.swaps)
        for pair in [*known]:
            if written.intersection((pair, *HALVES.get(pair, ()))):
                del known[pair]
        if loaded := _LOAD_PAIR.get(opcode):
            known[loaded] = operand(self._memory, address, opcode, "nn")
            if loaded in _POINTERS:
                self._findings.pointers.add(known[loaded])


def _target(memory: bytearray, address: int, opcode: int, known: dict[str, int]) -> int | None:
    """Where a jump or a call goes, if that can be told."""
    instruction = decode(opcode)
    if "nn" in instruction.operands:
        return operand(memory, address, opcode, "nn")
    if "rel" in instruction.operands:
        return address + instruction.size + operand(memory, address, opcode, "rel") & 0xFFFF
    target = instruction.target
    assert target is not None
    return known.get(target.reads[0]) if target.reads else int(target.text)  # RST has it built in
