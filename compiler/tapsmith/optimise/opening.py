"""Takes out the first of two CLSs that open a program.

Listings often end their line of colours with one, and begin their title with the next.
"""

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.opening import needless_clear
from tapsmith.ir.contracts import contract
from tapsmith.ir.nodes import Program, Property


@contract(needs=Property.RANGES)
def drop_needless_clear(program: Program, use: MemoryUse) -> None:
    if needless := needless_clear(program, use):
        for block in program.blocks:
            block.body = [each for each in block.body if each is not needless]
