"""Drops loads of what is there already, and takes the rest from the nearest place that has it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from itertools import islice

from tapsmith.backends.z80.allocate.moves import EXCHANGED
from tapsmith.backends.z80.asm.assembler import names_used
from tapsmith.backends.z80.asm.instructions import (
    Instruction,
    Item,
    Label,
    Memory,
    Operand,
    Register,
    Symbol,
)
from tapsmith.backends.z80.asm.registers import (
    ARITHMETIC,
    AT_HL,
    BLOCK_MOVES,
    BYTES,
    EXCHANGE,
    HL,
    MASKS,
    OTHER_FLAGS,
    PAIRS,
    PARTS,
    A,
    effects,
)
from tapsmith.backends.z80.finish.liveness import EXPECT, callee, ends_flow, jump_target
from tapsmith.backends.z80.low.nodes import constant
from tapsmith.backends.z80.select.patterns import changed_by

_MOST_TRACKED = 12  # bytes of memory
_TEST, _CLEAR = Instruction("or", (A,)), Instruction("xor", (A,))
_SIGN_AND_ZERO = Register.F  # as a place, it holds the value that those two flags describe


def reuse_contents(
    items: list[Item], entries: Collection[str], private: Collection[str]
) -> list[Item]:
    """`private` names the memory that no pointer reaches."""
    references = Counter(names_used(items))
    arrivals: defaultdict[str, list[_Contents]] = defaultdict(list)
    result: list[Item] = []
    contents: _Contents | None = _Contents(private)
    for item in items:
        if isinstance(item, Label):
            ways_in = arrivals.pop(item.name, [])
            if len(ways_in) < references[item.name] or item.name in entries:
                ways_in, contents = [], None
            contents = _Contents(private).meeting([*ways_in, contents] if contents else ways_in)
        if not (isinstance(item, Instruction) and contents) or item.mnemonic == EXPECT:
            result.append(item)
            continue
        result += contents.follow(item)
        if target := jump_target(item):
            arrivals[target].append(_Contents(private).meeting([contents]))
        if ends_flow(item):
            contents = None
    return result


class _Contents:
    """Places that hold the same byte have equal values. The oldest holder comes first."""

    def __init__(self, private: Collection[str]) -> None:
        self.private = private
        self.registers: dict[Register, Hashable] = {}
        self.memory: dict[Symbol, Hashable] = {}

    def meeting(self, ways: list["_Contents"]) -> "_Contents":
        """Takes on what is true on all of these ways."""
        if len(ways) == 1:
            self.registers, self.memory = ways[0].registers.copy(), ways[0].memory.copy()
        elif ways:
            merged: dict[tuple[Hashable, ...], Hashable] = {}

            def value(held: tuple[Hashable, ...]) -> Hashable:
                return held[0] if len(set(held)) == 1 else merged.setdefault(held, object())

            for place in ways[0].registers:
                if all(place in way.registers for way in ways):
                    self.registers[place] = value(tuple(way.registers[place] for way in ways))
            for byte in ways[0].memory:
                if all(byte in way.memory for way in ways):
                    self.memory[byte] = value(tuple(way.memory[byte] for way in ways))
        return self

    def follow(self, instruction: Instruction) -> list[Instruction]:
        """Notes what an instruction does, and gives the cheapest code that does the same."""
        mnemonic, operands = instruction
        if mnemonic == "ld":
            return self._load(*operands)
        if instruction == EXCHANGE:
            self.registers = {EXCHANGED.get(r, r): value for r, value in self.registers.items()}
            return [instruction]
        if instruction == _TEST:
            (value,) = self._values(A, 1)
            is_known = self.registers.get(_SIGN_AND_ZERO) == value
            self.registers[_SIGN_AND_ZERO] = value
            return [] if is_known else [instruction]
        if (
            mnemonic in ARITHMETIC
            and operands[0] is not HL
            and not isinstance(operands[-1], Register)
        ):
            holder = self._holder(*self._values(operands[-1], 1))
            if holder and holder is not A:
                instruction = Instruction(mnemonic, (*operands[:-1], holder))
        self._forget_results(instruction)
        return [instruction]

    def _forget_results(self, instruction: Instruction) -> None:
        mnemonic, operands = instruction
        written = effects(instruction)[1]
        if mnemonic == "call" and not callee(instruction).startswith("report_"):
            written = changed_by(callee(instruction))
            self.memory.clear()
        elif mnemonic in BLOCK_MOVES:
            self._forget_pointed_at()
        elif mnemonic in ("inc", "dec") and isinstance(operands[0], Memory):
            self._set(operands[0], [object()])
        if written:
            self.registers = {
                register: value
                for register, value in self.registers.items()
                if not written & (OTHER_FLAGS if register is _SIGN_AND_ZERO else MASKS[register])
            }
        if instruction == _CLEAR:
            self.registers[A] = 0
        changed = [each for each in BYTES if written & MASKS[each]]
        if written & OTHER_FLAGS and len(changed) == 1 and mnemonic not in ("call", "ex"):
            (self.registers[_SIGN_AND_ZERO],) = self._values(changed[0], 1)

    def _forget_pointed_at(self) -> None:
        self.memory = {at: value for at, value in self.memory.items() if at.name in self.private}

    def _load(self, target: Operand, source: Operand) -> list[Instruction]:
        size = 2 if target in PAIRS or source in PAIRS else 1
        values = self._values(source, size)
        held = self._values(target, size)
        if held == values:
            return []
        code = [Instruction("ld", (target, source))]
        if isinstance(target, Register):
            code = self._from_registers(target, values, held) or code
            if self._is_pointed_at(code[0].operands[1], size):
                code = [Instruction("ld", (target, AT_HL))]
        elif self._is_pointed_at(target, size):
            code = [Instruction("ld", (AT_HL, source))]
        elif isinstance(target, Memory) and not isinstance(target.address, Register):
            usual = A if size == 1 else HL
            code = (
                [Instruction("ld", (target, usual))]
                if self._values(usual, size) == values
                else code
            )
        self._set(target, values)
        return code

    def _is_pointed_at(self, operand: Operand, size: int) -> bool:
        """Whether (hl) would do for a byte of memory. A private one must go on being named."""
        if not (size == 1 and isinstance(operand, Memory) and isinstance(operand.address, Symbol)):
            return False
        is_private = operand.address.name in self.private
        return not is_private and self._values(HL, 2) == self._values(operand.address, 2)

    def _from_registers(
        self, target: Register, values: list[Hashable], held: list[Hashable]
    ) -> list[Instruction]:
        """Loads only the bytes that must change, if they are in other registers or are constant."""
        changes = [
            (to, new)
            for to, new, old in zip(PARTS[target], values, held, strict=True)
            if new != old
        ]
        sources = [self._holder(value) for _, value in changes]
        if (
            len(changes) == 1
            and isinstance(value := changes[0][1], int | Symbol)
            and not sources[0]
        ):
            return [Instruction("ld", (changes[0][0], value))]
        if sources[1:] == [changes[0][0]]:
            return []
        copies = [
            Instruction("ld", (to, x)) for (to, _), x in zip(changes, sources, strict=True) if x
        ]
        return copies if len(copies) == len(changes) else []

    def _holder(self, value: Hashable) -> Register | None:
        """The register that has held it longest, so that later copies may turn out to be dead."""
        holders = (each for each, held in self.registers.items() if held == value)
        return next((each for each in holders if each is not _SIGN_AND_ZERO), None)

    def _values(self, operand: Operand, size: int) -> list[Hashable]:
        """From the low byte. Memory that could be anywhere, or could change, gives new ones."""
        if isinstance(operand, Register):
            return [self.registers.setdefault(each, object()) for each in PARTS[operand]]
        if isinstance(operand, Memory) and isinstance(operand.address, Symbol):
            return [self.memory.setdefault(operand.address + at, object()) for at in range(size)]
        if isinstance(operand, int | Symbol):
            return [operand] if size == 1 else list(constant(operand))
        return [object() for _ in range(size)]

    def _set(self, target: Operand, values: list[Hashable]) -> None:
        if isinstance(target, Register):
            for register, value in zip(PARTS[target], values, strict=True):
                self.registers.pop(register, None)
                self.registers[register] = value
        elif isinstance(target, Memory) and isinstance(target.address, Symbol):
            self.memory.update((target.address + at, value) for at, value in enumerate(values))
        else:
            self._forget_pointed_at()
        if len(self.memory) > _MOST_TRACKED:
            self.memory = dict(islice(self.memory.items(), _MOST_TRACKED // 2, None))
