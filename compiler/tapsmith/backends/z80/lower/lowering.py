"""What a rule of lowering can ask for.

Each rule is a function that lowers one kind of node. It gets the values of the node's operands
through the abstract methods here, which `expressions.py` sends to the rule for each.
"""

from abc import ABC, abstractmethod

from tapsmith.backends.z80.asm.instructions import Part, Symbol, Value
from tapsmith.backends.z80.link.objects import Form
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import Builder, Question
from tapsmith.backends.z80.low.nodes import Block, Byte, Operand
from tapsmith.backends.z80.lower.forms import Evaluated, Stored, size_for
from tapsmith.backends.z80.lower.routines import routine
from tapsmith.backends.z80.lower.scope import Scope
from tapsmith.backends.z80.storage.places import Scalar
from tapsmith.ir.expressions import effects, is_removable
from tapsmith.ir.linear import fits_word
from tapsmith.ir.nodes import Expression, Function
from tapsmith.ir.primitives import Type
from tapsmith.ir.ranges import Range

_TABLES = "tables"  # their area, to which nothing is stored


class Lowering(ABC):
    """Lowers the expressions of one unit. A number is five bytes; a text, address and length."""

    def __init__(self, scope: Scope, entry: Block, function: Function | None = None) -> None:
        self.scope, self.storage, self.forms = scope, scope.storage, scope.forms
        self.out = Builder(entry, scope.labels)
        self.function = function
        self.scratch_used = 0  # in bytes. It starts again at each statement
        self._scratch = f"{entry.label}_scratch"

    @abstractmethod
    def integer(self, node: Expression, size: int) -> Operand:
        """The low bytes of a whole number."""

    @abstractmethod
    def number(self, node: Expression) -> Operand:
        """Any number, in general form."""

    @abstractmethod
    def text(self, node: Expression) -> Operand: ...

    @abstractmethod
    def question(self, node: Expression) -> Question:
        """The test of whether a number is not 0."""

    @abstractmethod
    def branch(self, node: Expression, yes: Block, no: Block) -> None: ...

    @abstractmethod
    def discard(self, node: Expression) -> None:
        """Evaluates only as much as could be noticed."""

    @abstractmethod
    def store_number(self, place: Symbol, node: Expression) -> None:
        """Puts a number in memory, in general form."""

    def byte(self, node: Expression) -> Operand:
        return self.integer(node, 1)

    def word(self, node: Expression) -> Operand:
        return self.integer(node, 2)

    def call(self, name: str, *operands: Operand, inline: bytes = b"") -> Operand:
        return self.out.call(routine(name), *operands, inline=inline)

    def resized(self, value: Operand, known: Range, size: int) -> Operand:
        """Cuts a whole number short, or extends it by its sign."""
        if len(value) >= size:
            return value[:size]
        if known.low < 0 and len(value) == 1:
            value = self.out.compute(low.Opcode.SIGN_EXTEND, value)
            return value + value[1:] * (size - 2)
        sign = self.out.compute(low.Opcode.SIGN_BYTE, value[-1:]) if known.low < 0 else (0,)
        return value + sign * (size - len(value))

    def scratch(self, numbers: int = 1) -> Symbol:
        """Memory that is free again at the end of the statement."""
        symbol = Symbol(self._scratch, self.scratch_used)
        self.scratch_used += numbers * Form.GENERAL.size
        sizes = self.scope.scratch_sizes
        sizes[self._scratch] = max(sizes.get(self._scratch, 0), self.scratch_used)
        return symbol

    def evaluated(self, node: Expression) -> Expression:
        """Evaluates a number now, and gives an expression that stands for it."""
        if self.forms.is_simple(node):
            return node
        if fits_word(node.range) or self.forms.is_long(node):
            return Evaluated(self.integer(node, size_for(node.range)), node.range)
        self.store_number(place := self.scratch(), node)
        return Stored(Scalar(place, Form.GENERAL), node.range)

    def can_wait(self, node: Expression) -> bool:
        return node.type is Type.TEXT or (is_removable(node) and not effects(node))

    def settled(self, node: Expression) -> Expression:
        """An expression for the same number that can be left until later in the statement."""
        return node if self.can_wait(node) else self.evaluated(node)

    def look_up(self, table: bytes, index: Byte) -> Operand:
        """A byte of a constant table, which is given a page of its own."""
        page = Symbol(self.scope.page(table).name, part=Part.HIGH)
        return self.out.load((index, page), 1, _TABLES)

    def load_fixed(self, address: Value, size: int) -> Operand:
        return self.out.load(low.constant(address), size, _area(address))

    def store_fixed(self, address: Value, value: Operand) -> None:
        self.out.store(low.constant(address), value, _area(address))


def _area(address: Value) -> str:
    return address.name if isinstance(address, Symbol) else low.MACHINE
