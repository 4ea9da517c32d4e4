"""Tests for the lines that a hot computed jump was seen to take, before it searches for any other.

`GO SUB 200+10*f` becomes `IF f=1 THEN GO SUB 210` and so on, and those calls can be inlined.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tapsmith.analysis.flow.graph import predecessors
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.analysis.trial.profile import Seen
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import applies, clone, derive, is_removable, load
from tapsmith.ir.facts import pinned
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Branch,
    Call,
    Dispatch,
    Expression,
    Jump,
    Load,
    Program,
    Property,
    Role,
    Terminator,
    Variable,
)
from tapsmith.optimise.specialising.budget import SMALL, Budget, insert_after

_SEARCH_TIME, _TEST_BYTES = 300, 12
_MOST_LINES = 24
_LONGEST_CHAIN = 3  # more lines than this are halved by a test first


class _Formula(NamedTuple):
    """A line's number as `read*step+first`. Whatever that rounds by is far less than a half."""

    read: Load
    step: int = 1
    first: int = 0


@contract(needs=Property.RANGES | Property.WEIGHTS)
def expect_lines(program: Program, budget: Budget) -> None:
    budget.open(program)
    jumps = [b for b in program.blocks if isinstance(b.end, Dispatch) and budget.is_hot(b)]
    before = predecessors(program.blocks if jumps else ())
    for block in jumps:
        assert isinstance(block.end, Dispatch)
        taken = budget.profile.lines.get(block.end, Counter())
        size = _TEST_BYTES * len(taken)
        if 0 < len(taken) <= _MOST_LINES and budget.buys(budget.count(block) * _SEARCH_TIME, size):
            caller, *others = before[block] or [block]
            is_call = isinstance(caller.end, Call) and caller.end.targets[0] is block
            first = caller if is_call and not (others or block.body) else block
            insert_after(program, first, _Tests(budget, block, first, taken).blocks)


class _Tests:
    """Ends `first` with the tests. That is the block of the jump, or of its GO SUB."""

    def __init__(self, budget: Budget, jump: Block, first: Block, taken: Counter[int]) -> None:
        assert isinstance(jump.end, Dispatch)
        self._budget, self._dispatch, self._first, self._taken = budget, jump.end, first, taken
        self._origin, self._end = jump.end.origin, first.end
        self._formula = self._chosen_formula()
        self._otherwise = Block(self._origin, self._end, weight=min(jump.weight, HOT / 2))
        self.blocks = [self._otherwise]
        first.end = Jump(self._origin, [], [self._choose(sorted(taken))])
        self.blocks.reverse()
        if jump is not first:
            jump.weight = self._otherwise.weight
            del budget.profile.counts[jump]

    def _chosen_formula(self) -> _Formula:
        """Without a formula that gives every line, the line's number is put in a variable."""
        (line,) = self._dispatch.operands
        found = _formula(line)
        if found and found.step and all((x - found.first) % found.step == 0 for x in self._taken):
            return found
        held = Variable("line", role=Role.TEMPORARY)
        self._budget.profile.values[held] = Seen(min(self._taken), max(self._taken))
        self._first.body.append(Assign(self._origin, [line], held))
        self._dispatch.operands = [read := pinned(load(held, line.range), self._origin)]
        return _Formula(read)

    def _choose(self, lines: Sequence[int]) -> Block:
        if len(lines) > _LONGEST_CHAIN:
            lower, upper = lines[: len(lines) // 2], lines[len(lines) // 2 :]
            test = self._compare(op.LESS if self._formula.step > 0 else op.GREATER, upper[0])
            ways = [self._choose(upper), self._choose(lower)]
            return self._add(Branch(self._origin, [test], ways[::-1]), lines)
        # A person's keys may well lead to other lines than random ones did.
        onward, guards = self._otherwise, not self._budget.profile.made_up_answers
        lines = sorted(lines, key=self._taken.__getitem__)
        for count, line in enumerate(lines, 1):
            test, ways = self._compare(op.EQUAL, line), [self._go_to(line), onward]
            onward = self._add(Branch(self._origin, [test], ways, guards), lines[:count])
            guards = False
        return onward

    def _compare(self, test: op.Primitive, line: int) -> Expression:
        read, step, first = self._formula
        return derive(test, clone(read), (line - first) // step)

    def _go_to(self, line: int) -> Block:
        target = self._dispatch.target_of(line)
        if isinstance(self._end, Call):
            return self._add(Call(self._origin, [], [target, *self._end.targets[1:]]), [line])
        return self._add(Jump(self._origin, [], [target]), [line])

    def _add(self, end: Terminator, lines: Sequence[int]) -> Block:
        self.blocks.append(block := Block(self._origin, end))
        share = sum(self._taken[line] for line in lines) / self._taken.total()
        self._budget.weigh(block, self._first, share)
        return block


def _formula(node: Expression) -> _Formula | None:
    if isinstance(node, Load):
        return _Formula(node)
    sides = [node.operands, node.operands[::-1]] if applies(node, op.ADD, op.MULTIPLY) else []
    for varying, other in [node.operands] if applies(node, op.SUBTRACT) else sides:
        is_constant = other.range.constant and other.range.within(SMALL) and is_removable(other)
        if is_constant and (inner := _formula(varying)):
            (read, step, first), amount = inner, int(other.range.low)
            if applies(node, op.MULTIPLY):
                step, first = step * amount, first * amount
            else:
                first += amount if applies(node, op.ADD) else -amount
            return _Formula(read, step, first) if abs(step) + abs(first) <= SMALL.high else None
    return None
