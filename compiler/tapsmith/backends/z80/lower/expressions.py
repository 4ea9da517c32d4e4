"""Sends each expression to the rules for its kind."""

from tapsmith.backends.z80.asm.instructions import Symbol
from tapsmith.backends.z80.low.builder import Question
from tapsmith.backends.z80.low.nodes import Block, Operand
from tapsmith.backends.z80.lower import (
    addresses,
    commands,
    conditions,
    general,
    integers,
    numbers,
    reads,
    texts,
    views,
)
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import is_removable, own_effects
from tapsmith.ir.nodes import Apply, Element, Expression, Load


class Expressions(Lowering):
    def integer(self, node: Expression, size: int) -> Operand:
        return integers.integer(self, node, size)

    def number(self, node: Expression) -> Operand:
        return numbers.number(self, node)

    def text(self, node: Expression) -> Operand:
        return texts.text(self, node)

    def question(self, node: Expression) -> Question:
        return conditions.question(self, node)

    def branch(self, node: Expression, yes: Block, no: Block) -> None:
        conditions.branch(self, node, yes, no)

    def store_number(self, place: Symbol, node: Expression) -> None:
        general.store(self, place, node)

    def discard(self, node: Expression) -> None:
        if is_removable(node):
            return
        if isinstance(node, Apply) and node.type is None:
            commands.command(self, node)
        elif isinstance(node, Apply) and not (node.reports or own_effects(node) & op.Effect.ACTS):
            for operand in node.operands:
                self.discard(operand)
        elif node.type is op.Type.TEXT and isinstance(node, Load):
            views.view(self, node)
        elif node.type is op.Type.TEXT:
            self.text(node)
        elif isinstance(node, Element):
            addresses.element(self, node)
        elif self.forms.is_general(node):
            general.pointer(self, node)
        elif self.forms.is_word(node) or reads.is_whole_read(self, node):
            self.byte(node)
        else:
            self.number(node)
