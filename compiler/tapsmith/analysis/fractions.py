"""Guesses which numbers are fractions, among those that are not proved to be whole."""

from tapsmith.analysis.usage import written_variable
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, key
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Element,
    Expression,
    Invoke,
    Load,
    Program,
    Store,
    Variable,
)

KEEP_WHOLE = (op.ADD, op.SUBTRACT, op.MULTIPLY, op.NEGATE, op.ABS, op.AND, op.OR, op.REMAINDER)
_TYPED_IN = (op.INPUT_NUMBER, op.VAL)  # people mostly give whole numbers


class Fractions:
    """Only speed and warnings may depend on these."""

    def __init__(self, program: Program) -> None:
        self._variables: set[Variable | None] = set()
        nodes = list(program.expressions())
        self._divisions = {
            tuple(map(key, node.operands))
            for node in nodes
            if applies(node, op.FLOOR_DIVIDE, op.REMAINDER)
        }
        given = [
            (written_variable(statement), statement.operands[-1])
            for statement in program.statements()
            if isinstance(statement, Assign | Store)
        ]
        for node in nodes:
            if isinstance(node, Invoke):
                given += zip(node.function.parameters, node.operands, strict=True)
        while found := {v for v, x in given if v not in self._variables and self.is_likely(x)}:
            self._variables |= found

    def is_likely(self, node: Expression) -> bool:
        if node.range.whole:
            return False
        if isinstance(node, Load | Element):
            return node.variable in self._variables
        if isinstance(node, Invoke):
            return self.is_likely(node.function.body)
        if applies(node, *KEEP_WHOLE) or self.is_tested_quotient(node):
            return any(map(self.is_likely, node.operands))
        return not (isinstance(node, Apply) and node.primitive in _TYPED_IN)

    def is_tested_quotient(self, node: Expression) -> bool:
        """A quotient is probably whole if the program also asks about its whole part."""
        return applies(node, op.DIVIDE) and tuple(map(key, node.operands)) in self._divisions
