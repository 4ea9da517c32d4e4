"""An allocation as text: where each step finds and leaves its values, and the moves around it."""

from collections.abc import Iterator

from tapsmith.backends.z80.allocate.moves import Source
from tapsmith.backends.z80.allocate.rewriting import Allocated
from tapsmith.backends.z80.asm.instructions import Instruction, Memory, Operand, Register, Symbol
from tapsmith.backends.z80.low.nodes import Byte, Lane
from tapsmith.backends.z80.low.printer import Names


def print_allocation(allocated: Allocated) -> str:
    names, rows = Names(), []
    for block, steps in allocated.blocks.items():
        rows.append(f"{block.label}:")
        for placed in steps:
            rows += _moves(placed.setup, names)
            inputs, outputs = (_places(each, names) for each in (placed.inputs, placed.outputs))
            code = placed.pattern.text.partition(":")[2].strip()
            rows.append(f"    {code:<40} ; {f'{inputs} -> {outputs}'.strip()}")
            rows += _moves(placed.cleanup, names)
    return "\n".join(rows) + "\n"


def _places(places: list[tuple[Source, Byte]], names: Names) -> str:
    values = ((place, byte) for place, byte in places if isinstance(byte, Lane))
    return " ".join(f"{names.of((byte,))}={_operand(place, names)}" for place, byte in values)


def _moves(moves: list[Instruction], names: Names) -> Iterator[str]:
    for mnemonic, operands in moves:
        yield f"    {mnemonic} {','.join(_operand(each, names) for each in operands)}"


def _operand(operand: Operand, names: Names) -> str:
    if isinstance(operand, Memory):
        return f"({_operand(operand.address, names)})"
    if isinstance(operand, Register):
        return operand.value
    assert isinstance(operand, int | Symbol)
    return str(operand) if isinstance(operand, int) else names.of((operand,))
