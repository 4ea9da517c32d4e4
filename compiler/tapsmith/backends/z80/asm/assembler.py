"""Turns items into bytes, choosing the shortest form of each `jump`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from tapsmith.backends.z80.asm.expressions import AssemblyError, evaluate, names_in
from tapsmith.backends.z80.asm.instructions import (
    Align,
    Bytes,
    Condition,
    Instruction,
    Item,
    Label,
    Memory,
    Operand,
    Patched,
    Register,
    Site,
    Space,
    Symbol,
    Value,
    Words,
)
from tapsmith.opcodes import OPCODES, Field, Opcode

_NAMES: dict[Register | Condition, str] = {each: each.value for each in (*Register, *Condition)}
_NUMBER_IN_OPCODE = frozenset(("bit", "res", "set", "rst", "im", "out"))
_NEAR_CONDITIONS = frozenset((Condition.NZ, Condition.Z, Condition.NC, Condition.C))


@dataclass(frozen=True)
class Assembly:
    origin: int
    code: bytes  # with zeros for Space and Align; it may run past 65535, so that it can be measured
    symbols: dict[str, int]  # the labels, and the symbols that were given
    sites: list[tuple[int, Site]]  # in order of address
    items: list[Item]  # with each `jump` replaced by `jr` or `jp`


class _Encoding(NamedTuple):
    opcode: Opcode
    start: bytes  # all but the field
    value: Value  # of the field
    size: int


def assemble(
    items: Iterable[Item], origin: int, symbols: Mapping[str, int] | None = None
) -> Assembly:
    """`symbols` gives the names that the items use but do not define."""
    settled = list(items)
    known = dict(symbols or {})
    addresses = _place(settled, origin, known)
    code = bytearray()
    sites = []
    for index, item in enumerate(settled):
        if isinstance(item, Instruction):
            encoding = _encode(item)
            code += encoding.start
            if encoding.opcode.field:
                code += _field(encoding.opcode.field, encoding.value, known, addresses[index + 1])
        elif isinstance(item, Bytes | Words):
            code += _data(item, known)
        elif isinstance(item, Site):
            sites.append((addresses[index], item))
        else:
            code += bytes(addresses[index + 1] - addresses[index])
    return Assembly(origin, bytes(code), known, sites, settled)


def size_of(item: Item) -> int:
    """In bytes. A `jump` that can be `jr` counts as that, and Align as nothing."""
    if isinstance(item, Instruction):
        return _encode(item).size
    if isinstance(item, Bytes):
        return len(item.values)
    if isinstance(item, Words):
        return 2 * len(item.values)
    return item.size if isinstance(item, Space) else 0


def tstates(instruction: Instruction, taken: bool = True) -> int:
    """Without contention. `taken` says whether it branches or repeats."""
    opcode = _encode(instruction).opcode
    return opcode.tstates if taken else opcode.tstates_untaken or opcode.tstates


def referenced(items: Iterable[Item]) -> dict[str, None]:
    """The names that the items use, in order of first use."""
    return dict.fromkeys(names_used(items))


def names_used(items: Iterable[Item]) -> Iterator[str]:
    """Gives a name each time that an item uses it."""
    for item in items:
        if isinstance(item, Instruction):
            yield from _names_in_operands(item.operands)
        elif isinstance(item, (Bytes, Words)) and not isinstance(item.values, bytes):
            yield from _names_in_operands(item.values)


def defined(items: Iterable[Item]) -> dict[str, None]:
    """The names that the items define, in order."""
    return {name: None for item in items if (name := _name_defined(item)) is not None}


def writable(items: Iterable[Item], symbols: Mapping[str, int]) -> Iterator[range]:
    """The addresses that are declared to change as the code runs, given its assembly's symbols."""
    for item in items:
        if (name := _name_defined(item)) is not None:
            size = item.writable if isinstance(item, Label) else size_of(item) - opcode_size(item)
            yield range(symbols[name], symbols[name] + size)


def _name_defined(item: Item) -> str | None:
    if isinstance(item, Instruction):
        last = item.operands[-1] if item.operands else None
        return last.name if isinstance(last, Patched) else None
    return item.name if isinstance(item, Label) else None


def opcode_size(item: Item) -> int:
    """The bytes that come before an instruction's immediate operand."""
    return len(_encode(item).start) if isinstance(item, Instruction) else 0


@cache
def _names_in_operands(operands: tuple[Operand, ...]) -> list[str]:
    names: list[str] = []
    for operand in operands:
        value = operand.address if isinstance(operand, Memory) else operand
        value = value.first if isinstance(value, Patched) else value
        if isinstance(value, Symbol):
            names += names_in(value)
    return names


def _place(items: list[Item], origin: int, symbols: dict[str, int]) -> list[int]:
    """Settle the jumps and define the labels. Gives each item's address, and then the end."""
    labels: dict[str, int] = {}
    aligns: dict[int, int] = {}
    near: dict[int, Instruction] = {}
    for index, item in enumerate(items):
        if (name := _name_defined(item)) is not None:
            if labels.setdefault(name, index) != index:
                raise AssemblyError(f"{name} is defined twice")
        elif isinstance(item, Instruction):
            if item.mnemonic == "jump":
                items[index] = shortest = _shortest_jump(item)
                if shortest.mnemonic == "jr":
                    near[index] = shortest
        elif isinstance(item, Align):
            aligns[index] = item.boundary
    sizes = [size_of(item) for item in items]
    while True:  # jumps only ever grow, so this ends
        addresses = _addresses(sizes, aligns, origin)
        symbols.update(
            (name, addresses[at] + opcode_size(items[at])) for name, at in labels.items()
        )
        far = [
            index
            for index, jump in near.items()
            if not -128 <= evaluate(_encode(jump).value, symbols) - addresses[index + 1] <= 127
        ]
        if not far:
            return addresses
        for index in far:
            items[index] = Instruction("jp", near.pop(index).operands)
            sizes[index] = 3


def _addresses(sizes: list[int], aligns: dict[int, int], address: int) -> list[int]:
    addresses = [address]
    for index, size in enumerate(sizes):
        address += -address % aligns[index] if index in aligns else size
        addresses.append(address)
    return addresses


def _shortest_jump(jump: Instruction) -> Instruction:
    near = len(jump.operands) == 1 or jump.operands[0] in _NEAR_CONDITIONS
    return Instruction("jr" if near else "jp", jump.operands)


@cache
def _encode(instruction: Instruction) -> _Encoding:
    if instruction.mnemonic == "jump":
        return _encode(_shortest_jump(instruction))
    mnemonic, operands = instruction
    shape = f"{mnemonic} {','.join(_shape(mnemonic, operand) for operand in operands)}".rstrip()
    if shape not in OPCODES:
        raise AssemblyError(f"the Z80 has no instruction {shape!r}")
    opcode = OPCODES[shape]
    start = opcode.code
    value: Value = 0
    for operand in operands:
        inner = operand.address if isinstance(operand, Memory) else operand
        if isinstance(inner, int | Symbol | Patched):
            value = inner.first if isinstance(inner, Patched) else inner
        elif isinstance(operand, Memory) and inner in (Register.IX, Register.IY):
            if mnemonic != "jp":
                start = start[:2] + _signed_byte(operand.displacement, shape) + start[2:]
        elif isinstance(operand, Memory) and operand.displacement:
            raise AssemblyError(f"{shape!r} takes no displacement")
    field_size = 2 if opcode.field is Field.WORD else 1 if opcode.field else 0
    return _Encoding(opcode, start, value, len(start) + field_size)


def _shape(mnemonic: str, operand: Operand) -> str:
    if isinstance(operand, Memory):
        return f"({_NAMES[operand.address]})" if isinstance(operand.address, Register) else "(n)"
    if isinstance(operand, int | Symbol | Patched):
        return str(operand) if mnemonic in _NUMBER_IN_OPCODE else "n"
    return _NAMES[operand]


def _data(item: Bytes | Words, symbols: Mapping[str, int]) -> bytes:
    if isinstance(item.values, bytes):
        return item.values
    field = Field.BYTE if isinstance(item, Bytes) else Field.WORD
    return b"".join(_field(field, value, symbols, 0) for value in item.values)


def _field(field: Field, value: Value, symbols: Mapping[str, int], end: int) -> bytes:
    number = evaluate(value, symbols)
    if field is Field.WORD:
        return (number & 0xFFFF).to_bytes(2, "little")
    if field is Field.RELATIVE:
        return _signed_byte(number - end, f"the jump to {value}")
    if not -256 <= number <= 255:
        raise AssemblyError(f"{value} does not fit in a byte")
    return bytes((number & 0xFF,))


def _signed_byte(number: int, use: str) -> bytes:
    if not -128 <= number <= 127:
        raise AssemblyError(f"{number} is out of reach for {use}")
    return bytes((number & 0xFF,))
