"""Writes `NOT PI`, `SGN PI` and their like as the numerals that they stand for.

Listings spell small numbers so because a numeral takes six more bytes.
"""

from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, rewrite_program
from tapsmith.ir.nodes import Apply, Constant, Expression, Program

_OF_PI = {op.NOT: 0, op.SGN: 1, op.INT: 3, op.DIVIDE: 1, op.SUBTRACT: 0}


def spell_numerals(program: Program) -> None:
    rewrite_program(program, _numeral)


def _numeral(node: Expression) -> Expression:
    is_of_pi = all(applies(each, op.PI) for each in node.operands)
    if is_of_pi and isinstance(node, Apply) and node.primitive in _OF_PI:
        return Constant(_OF_PI[node.primitive])
    return node
