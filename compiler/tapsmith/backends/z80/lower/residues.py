"""Divides `a*x+c` by a constant with tables: one for each byte of x, whose entries add up.

That is the step of most home-made random number generators, and a word's last digit.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tapsmith.analysis.memory.use import spare_memory
from tapsmith.backends.z80.low.nodes import Byte, Operand
from tapsmith.backends.z80.low.sums import signed
from tapsmith.backends.z80.lower import divisors
from tapsmith.backends.z80.lower.forms import (
    DIVISIONS,
    Evaluated,
    fits_byte,
    power_of_two,
    size_for,
)
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.scope import Scope
from tapsmith.backends.z80.storage.places import PAGE
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies
from tapsmith.ir.linear import fits_word, linear
from tapsmith.ir.nodes import Constant, Expression, Program, walk
from tapsmith.ir.ranges import WORD, Range

_LARGEST_DIVISOR = 32768  # so that the sum of two remainders is a word
_MOST_BYTES = 2048
#: T-states: what tables save on a word and on a long, and what each of their bytes must save.
_WORD_SAVING, _LONG_SAVING, _PRICE = 200, 450, 60


class _Division(NamedTuple):
    """The quotient or the remainder of `factor*x+constant`, where x is a word."""

    factor: int
    constant: int
    pages: int  # the values of x's high byte, from 0
    is_signed: bool
    divisor: int
    is_remainder: bool

    def parts(self) -> tuple[Sequence[int], Sequence[int]]:
        """What each value of x's high byte, and then of its low byte, adds to the dividend."""
        step = self.factor * PAGE
        highs = (signed(x, 1) if self.is_signed else x for x in range(self.pages))
        return [self.constant + step * each for each in highs], range(0, step, self.factor)

    def size(self) -> int:
        """Of its tables, each of which has a page."""
        columns = [[x % self.divisor for x in part] for part in self.parts()]
        if not self.is_remainder:
            columns += [[x // self.divisor for x in part] for part in self.parts()]
        return PAGE * sum(_needs_table(plane) for each in columns for plane in _planes(each))


def choose_divisions(program: Program, scope: Scope, hot: float) -> None:
    """Fills in `scope.tabled_divisions`, with those that gain most while there is room."""
    gains: Counter[_Division] = Counter()
    for block in (each for each in program.blocks if each.weight >= hot):
        for node in walk(*(root for each in block.statements for root in each.operands)):
            if found := _division(node):
                saving = _WORD_SAVING if fits_word(node.operands[0].range) else _LONG_SAVING
                gains[found[1]] += round(block.weight) * saving
    room = min(_MOST_BYTES, spare_memory(program, scope.use)) if gains else 0
    for division, gain in gains.most_common():
        if (size := division.size()) <= min(room, gain / _PRICE):
            scope.tabled_divisions.add(division)
            room -= size


def _division(node: Expression) -> tuple[Expression, _Division] | None:
    """The x, and the rest of a division that tables could do."""
    if not applies(node, *DIVISIONS):
        return None
    top, bottom = node.operands
    is_plain = isinstance(bottom, Constant) and bottom.range.within(Range(3, _LARGEST_DIVISOR))
    if not (is_plain and top.range.exact and node.range.within(WORD)) or power_of_two(bottom):
        return None
    divisor, form = int(bottom.range.low), linear(top)
    (x, factor), *others = form.terms or [(top, 0)]
    if others or factor < 1 or not fits_word(x.range):
        x, factor, form.constant = top, 1, 0
    if (
        fits_byte(x.range)
        or not fits_word(x.range)
        or divisors.has_few_quotients(top.range, divisor)
    ):
        return None
    is_signed, is_remainder = x.range.low < 0, applies(node, op.REMAINDER)
    if not is_remainder and (is_signed or form.constant < 0):
        return None
    pages = PAGE if is_signed else int(x.range.high) // PAGE + 1
    return x, _Division(factor, form.constant, pages, is_signed, divisor, is_remainder)


def looked_up(lower: Lowering, node: Expression) -> tuple[Expression, Expression] | None:
    """If it has tables: the sum of the two remainders, and that of the two quotients."""
    if not (found := _division(node)) or found[1] not in lower.scope.tabled_divisions:
        return None
    division, (low_byte, high_byte) = found[1], lower.word(found[0])

    def total(part_of: Callable[[int], int]) -> Expression:
        columns = [[part_of(x) % 65536 for x in part] for part in division.parts()]
        known = Range(sum(map(min, columns)), min(sum(map(max, columns)), WORD.high))
        size = size_for(known)
        entries = map(_entry, (lower, lower), columns, (high_byte, low_byte))
        return Evaluated(lower.out.sum(size, [(each[:size], 1) for each in entries]), known)

    rest = total(lambda x: x % division.divisor)
    return rest, Constant(0) if division.is_remainder else total(lambda x: x // division.divisor)


def _entry(lower: Lowering, column: Sequence[int], index: Byte) -> Operand:
    """A word of a table, whose low and high bytes are in different pages."""
    found: Operand = ()
    for plane in _planes(column):
        if _needs_table(plane):
            found += lower.look_up(plane, index)
        else:
            found += (index if any(plane) else 0,)
    return found


def _planes(column: Sequence[int]) -> list[bytes]:
    return [bytes(x % PAGE for x in column), bytes(x // PAGE % PAGE for x in column)]


def _needs_table(plane: bytes) -> bool:
    """Whether its entries are neither all 0, nor each its own index."""
    return any(plane) and plane != bytes(range(len(plane)))
