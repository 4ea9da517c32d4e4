"""Proves that a part of a string does not pass its end, as in `FOR i=1 TO LEN a$: PRINT a$(i)`.

Ranges cannot show that, since they do not relate one value to another. Here the end of the part is
taken from the string's length, as a sum whose terms cancel once a counter is replaced by its limit.
"""

from collections.abc import Hashable, Iterator
from functools import cached_property

from tapsmith.analysis.flow.calls import Subroutine, subroutines
from tapsmith.analysis.flow.loops import Loop, Loops
from tapsmith.analysis.flow.usage import Usage, written_variable
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import applies, derive, effects, key, variables
from tapsmith.ir.facts import known_as
from tapsmith.ir.linear import Linear, Term, linear
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Call,
    Expression,
    Load,
    Program,
    Property,
    Store,
    Variable,
    walk,
)
from tapsmith.ir.primitives import Type

_ARITHMETIC = (op.ADD, op.SUBTRACT, op.MULTIPLY, op.NEGATE)


@contract(needs=Property.RANGES | Property.FOR_LOOPS)
def drop_length_checks(program: Program) -> None:
    bounds = _Bounds(program)
    for block in program.blocks:
        for node in walk(*(root for each in block.statements for root in each.operands)):
            is_checked = applies(node, op.CHARACTER, op.SLICE) and "3" in node.reports
            if is_checked and _is_inside(node, bounds.around(block)):
                known_as(node, node.range, node.reports.replace("3", ""))


def _is_inside(part: Expression, bounds: Iterator[tuple[Variable, Expression]]) -> bool:
    text, *ends = part.operands
    is_whole = all(each.range.exact for each in ends) and not effects(*ends)
    if not (isinstance(text, Load) and is_whole and ends[0].range.low >= 1):
        return False
    room = _Sum()
    room.add(Linear([(derive(op.LEN, text), 1)]), 1)
    room.add(linear(ends[-1]), -1)
    while room.least() < 0:
        if not (bound := next(bounds, None)):
            return False
        counter, highest = bound
        if room.terms.get(counter, (text, 0))[1] < 0:
            room.add(linear(highest), room.terms.pop(counter)[1])
    return True


class _Sum:
    def __init__(self) -> None:
        self.terms: dict[Hashable, Term] = {}
        self.constant = 0

    def add(self, form: Linear, times: int) -> None:
        self.constant += form.constant * times
        for node, factor in form.terms:
            first, so_far = self.terms.get(key(node), (node, 0))
            self.terms[key(node)] = first, so_far + factor * times

    def least(self) -> float:
        ends = ((node.range[:2], factor) for node, factor in self.terms.values())
        return self.constant + sum(min(x * factor for x in pair) for pair, factor in ends)


class _Bounds:
    """The highest value of each FOR's counter, as an expression that the loop cannot change."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[Loop, tuple[Variable, Expression] | None] = {}

    @cached_property
    def _loops(self) -> Loops:
        return Loops(self._program)

    @cached_property
    def _usage(self) -> Usage:
        return Usage(self._program)

    @cached_property
    def _subroutines(self) -> dict[Block, Subroutine]:
        return subroutines(self._program, self._usage)

    def around(self, block: Block) -> Iterator[tuple[Variable, Expression]]:
        """From the innermost loop outwards."""
        for loop in self._loops.around(block):
            if loop not in self._known:
                self._known[loop] = self._of(loop)
            yield from filter(None, [self._known[loop]])

    def _of(self, loop: Loop) -> tuple[Variable, Expression] | None:
        if not (ends := loop.ends()):
            return None
        (entrance,), (latch,) = loop.entrances, loop.latches
        counter, limit, step = ends[0].operands
        top = limit if step.range.low >= 0 else counter if step.range.high < 0 else None
        if not (isinstance(counter, Load) and isinstance(top, Load) and step.range.exact):
            return None
        changed = 0
        for setting in reversed(entrance.body):
            changed |= self._usage.writes(setting)
            if written_variable(setting) is top.variable:
                break
        else:
            return None
        in_loop = self._changed_in(loop, latch)
        if not isinstance(setting, Assign) or in_loop & self._usage.reads(latch.end):
            return None
        (highest,) = setting.operands
        is_steady = not (changed | in_loop) & self._usage.mask_of(variables(highest))
        is_plain = highest.range.exact and not effects(highest) and _reads_only_lengths(highest)
        return (counter.variable, highest) if is_steady and is_plain else None

    def _changed_in(self, loop: Loop, latch: Block) -> int:
        """All but the counter's step, and assignments to parts, which keep a string's length."""
        changed = 0
        for block in loop.blocks:
            if isinstance(block.end, Call):
                changed |= self._subroutines[block.end.targets[0]].writes
            for each in block.body[: -1 if block is latch else None]:
                is_part = isinstance(each, Store) and each.operands[0].type is Type.TEXT
                changed |= 0 if is_part else self._usage.writes(each)
        return changed


def _reads_only_lengths(node: Expression) -> bool:
    """Whether its value cannot depend on the characters of any string."""
    if applies(node, op.LEN) and isinstance(node.operands[0], Load):
        return True
    is_arithmetic = isinstance(node, Load) or not node.operands or applies(node, *_ARITHMETIC)
    return is_arithmetic and all(map(_reads_only_lengths, node.operands))
