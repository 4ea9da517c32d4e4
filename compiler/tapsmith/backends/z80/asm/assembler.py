"""Turns items into bytes, choosing the shortest form of each `jump`."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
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
    instruction: Instruction  # with a `jump` in its shortest form
    opcode: Opcode
    start: bytes  # all but the field
    value: Value  # of the field
    size: int
    code: bytes | None  # all of it, unless that depends on an address
    defines: str | None


class Placement(NamedTuple):
    """An Assembly, short of its bytes."""

    symbols: dict[str, int]
    sites: list[tuple[int, Site]]
    items: list[Item]
    encodings: list[_Encoding | None]
    addresses: list[int]  # of each item, and then the end


def place(
    items: Iterable[Item], origin: int, symbols: Mapping[str, int] | None = None
) -> Placement:
    """Gives the items addresses. `symbols` gives the names that they use but do not define."""
    settled, known = list(items), dict(symbols or {})
    encodings = [_encode(item) if type(item) is Instruction else None for item in settled]
    addresses = _place(settled, encodings, origin, known)
    sites = [(at, x) for at, x in zip(addresses, settled, strict=False) if type(x) is Site]
    return Placement(known, sites, settled, encodings, addresses)


def assemble(
    items: Iterable[Item], origin: int, symbols: Mapping[str, int] | None = None
) -> Assembly:
    """Places the items, and makes their bytes."""
    known, sites, settled, encodings, addresses = place(items, origin, symbols)
    code = bytearray()
    for item, encoding, (start, end) in zip(settled, encodings, pairwise(addresses), strict=True):
        if encoding:
            code += encoding.code or _completed(encoding, known, end)
        elif end > start:
            code += _data(item, known) if isinstance(item, (Bytes, Words)) else bytes(end - start)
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


def _place(
    items: list[Item], encodings: list[_Encoding | None], origin: int, symbols: dict[str, int]
) -> list[int]:
    """Settle the jumps and define the labels. Gives each item's address, and then the end."""
    labels: dict[str, tuple[int, int]] = {}  # the item, and the offset within it
    aligns: dict[int, int] = {}
    near: dict[int, _Encoding] = {}
    sizes = []

    def define(name: str, index: int, offset: int) -> None:
        if name in labels:
            raise AssemblyError(f"{name} is defined twice")
        labels[name] = index, offset

    for index, (item, encoding) in enumerate(zip(items, encodings, strict=True)):
        if encoding:
            sizes.append(encoding.size)
            if encoding.defines:
                define(encoding.defines, index, len(encoding.start))
            elif encoding.code is None and encoding.instruction != item:  # it is a `jump`
                items[index] = encoding.instruction
                if encoding.instruction.mnemonic == "jr":
                    near[index] = encoding
        elif type(item) is Label:
            sizes.append(0)
            define(item.name, index, 0)
        else:
            sizes.append(size_of(item))
            if type(item) is Align:
                aligns[index] = item.boundary
    while True:  # jumps only ever grow, so this ends
        addresses = _addresses(sizes, aligns, origin)
        symbols.update({name: addresses[at] + offset for name, (at, offset) in labels.items()})
        far = [
            index
            for index, jump in near.items()
            if not -128 <= evaluate(jump.value, symbols) - addresses[index + 1] <= 127
        ]
        if not far:
            return addresses
        for index in far:
            encodings[index] = longer = _encode(
                Instruction("jp", near.pop(index).instruction.operands)
            )
            items[index], sizes[index] = longer.instruction, longer.size


def _addresses(sizes: list[int], aligns: dict[int, int], address: int) -> list[int]:
    addresses: list[int] = []
    for index, boundary in aligns.items():
        addresses += accumulate(sizes[len(addresses) : index], initial=address)
        address = addresses[-1] + -addresses[-1] % boundary
    return [*addresses, *accumulate(sizes[len(addresses) :], initial=address)]


def _shortest_jump(jump: Instruction) -> Instruction:
    near = len(jump.operands) == 1 or jump.operands[0] in _NEAR_CONDITIONS
    return Instruction("jr" if near else "jp", jump.operands)


@cache
def _encode(instruction: Instruction) -> _Encoding:
    if instruction.mnemonic == "jump":
        return _encode(_shortest_jump(instruction))._replace(code=None)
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
    size, defines = len(start) + field_size, _name_defined(instruction)
    code = None if opcode.field else start
    if opcode.field and opcode.field is not Field.RELATIVE and isinstance(value, int):
        with suppress(AssemblyError):  # `assemble` reports that, if this is ever assembled
            code = start + _field(opcode.field, value, {}, 0)
    return _Encoding(instruction, opcode, start, value, size, code, defines)


def _completed(encoding: _Encoding, symbols: Mapping[str, int], end: int) -> bytes:
    field = encoding.opcode.field
    return encoding.start + _field(field, encoding.value, symbols, end) if field else encoding.start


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
        return _signed_byte(number - end, value)
    if not -256 <= number <= 255:
        raise AssemblyError(f"{value} does not fit in a byte")
    return bytes((number & 0xFF,))


def _signed_byte(number: int, use: str | Value) -> bytes:
    if not -128 <= number <= 127:
        raise AssemblyError(f"{number} is out of reach for {use}")
    return bytes((number & 0xFF,))
