"""Gives a hot loop a second version, which runs for as long as its variables are small integers.

The copy has variables of its own, and tests each value that it gives them. Range analysis of the
copy then proves what it could not of the original. If a test fails, the values go back to the
original variables, and the original loop carries on from the next statement.
"""

from collections import defaultdict
from dataclasses import replace
from functools import reduce
from typing import TypeVar

from tapsmith.analysis.claims import MemoryUse
from tapsmith.analysis.guesses import NATURAL, Guess, guesses, set_up
from tapsmith.analysis.liveness import Liveness
from tapsmith.analysis.memory import spare_memory
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, clone
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Constant,
    Dim,
    Element,
    Expression,
    Jump,
    Load,
    Next,
    Origin,
    Program,
    Role,
    Statement,
    Stop,
    Store,
    Terminator,
    Variable,
    walk,
)
from tapsmith.ir.ranges import ANY, SIGNED_WORD, WORD, Range
from tapsmith.optimise.blocks import split_before, tidy_blocks
from tapsmith.optimise.edges import refine_ranges

_S = TypeVar("_S", bound=Statement)
_ROOM_FOR_ONE, _MOST_LOOPS = 3000, 6  # bytes
_SMALL_FACTOR, _ROOM_TAKEN = 16, 1.9  # by a multiple, as a share of its variable's bounds


def version_loops(program: Program, use: MemoryUse) -> None:
    done: set[Block] = set()
    for _ in range(min(_MOST_LOOPS, int(spare_memory(program, use)) // _ROOM_FOR_ONE)):
        found = (guess for guess in guesses(program) if done.isdisjoint(guess.loop.blocks))
        if not (best := max(found, key=lambda guess: guess.saving, default=None)):
            return
        done |= best.loop.blocks
        _Copy(program, best).add()
        tidy_blocks(program)


class _Copy:
    """It is analysed as a program of its own, whose ways back to the original are STOPs."""

    def __init__(self, program: Program, guess: Guess) -> None:
        self.program, self.bounds = program, guess.bounds
        self.head = guess.loop.header
        if statements := set_up(guess.loop):
            (block,) = (each for each in program.blocks if each.end is statements[-1])
            self.head = split_before(program, block, statements[0])
        self.originals = [b for b in program.blocks if b in guess.loop.blocks or b is self.head]
        self.own = {variable: replace(variable) for variable in guess.bounds}
        liveness = Liveness(program)
        self.usage = liveness.usage
        self.live = {s: mask for b in program.blocks for s, mask, _ in liveness.backwards(b)}
        self.copies = {block: Block(block.origin, block.end) for block in self.originals}
        self.blocks: list[Block] = []
        self.ways_back: dict[Terminator, Statement] = {}  # to where the original goes on
        self.facts: dict[Expression, tuple[Range, str]] = {}  # the original nodes'
        self.refits: dict[Statement, tuple[Expression, Range]] = {}

    def add(self) -> None:
        entry = self._entry()
        for block in self.originals:
            self._copy_block(block)
        givens = self._givens()
        entry.body[:0] = givens
        copy = Program(self.blocks)
        refine_ranges(copy, {node: known for node, (known, _) in self.facts.items()})
        self._restore_checks(copy)
        for block in copy.blocks:
            block.body = [s for s in block.body if s not in givens and not self._is_idle(s)]
        self._attach(copy.blocks)

    def _entry(self) -> Block:
        origin, first = self.head.origin, self.head.statements[0]
        entry = block = self._new_block(origin)
        for variable in self._live_before(first):
            whole = Apply(op.EQUAL, Load(variable), Apply(op.INT, Load(variable)))
            for test in (whole, _within(variable, self.bounds[variable])):
                block = self._go_on_if(block, test, self._way_back(first, begun=False))
            block.body.append(Assign(origin, [Load(variable)], self.own[variable]))
        block.end = Jump(origin, [], [self.copies[self.head]])
        return entry

    def _copy_block(self, original: Block) -> None:
        block, statements = self.copies[original], original.statements
        self.blocks.append(block)
        for statement, following in zip(original.body, statements[1:], strict=True):
            twin = self._copied(statement)
            steps = isinstance(following, Next)  # whose limit bounds it
            if isinstance(statement, Assign) and statement.variable in self.own and not steps:
                block = self._leave_room(block, statement)
                block.body.append(twin)
                block = self._test_result(block, statement.variable, twin, following)
            else:
                block.body.append(twin)
        block.end = self._copied(original.end)
        block.end.targets = [self._target(each) for each in original.end.targets]

    def _leave_room(self, block: Block, statement: Assign) -> Block:
        """A small multiple stays in sixteen bits, if its variable is tested first."""
        for node in walk(*statement.operands):
            for read, by in (
                (node.operands, node.operands[::-1]) if applies(node, op.MULTIPLY) else ()
            ):
                small = isinstance(by, Constant) and 2 < by.range.magnitude <= _SMALL_FACTOR
                if small and isinstance(read, Load) and read.variable in self.own:
                    low, high, _ = self.bounds[read.variable]
                    share = _ROOM_TAKEN / by.range.magnitude
                    test = _within(self.own[read.variable], Range(low * share, high * share))
                    block = self._go_on_if(block, test, self._way_back(statement))
        return block

    def _test_result(
        self, block: Block, variable: Variable, twin: Statement, following: Statement
    ) -> Block:
        own, bounds = self.own[variable], self.bounds[variable]
        block = self._go_on_if(block, _within(own, bounds), self._way_back(following))
        # A new life for the variable, in case the value that was tested needs a wider form.
        block.body.append(refit := Assign(twin.origin, [Load(own)], own))
        self.refits[refit] = twin.operands[0], WORD if bounds is NATURAL else SIGNED_WORD
        return block

    def _copied(self, statement: _S) -> _S:
        twin = replace(statement, operands=list(map(clone, statement.operands)))
        for node in (twin, *walk(*twin.operands)):
            if isinstance(node, Assign | Load):
                node.variable = self.own.get(node.variable, node.variable)
            if isinstance(node, Expression):
                self.facts[node] = node.range, node.reports
        return twin

    def _target(self, block: Block) -> Block:
        return self.copies.get(block) or self._way_back(block.statements[0])

    def _go_on_if(self, block: Block, test: Expression, otherwise: Block) -> Block:
        rest = self._new_block(otherwise.origin)
        block.end = Branch(otherwise.origin, [test], [rest, otherwise])
        return rest

    def _way_back(self, statement: Statement, begun: bool = True) -> Block:
        variables = self._live_before(statement) if begun else []
        block = self._new_block(statement.origin)
        block.body = [Assign(statement.origin, [Load(self.own[v])], v) for v in variables]
        self.ways_back[block.end] = statement
        return block

    def _new_block(self, origin: Origin) -> Block:
        self.blocks.append(Block(origin, Stop(origin, [], [], None)))
        return self.blocks[-1]

    def _live_before(self, statement: Statement) -> list[Variable]:
        return [each for each in self.own if self.live[statement] & self.usage.mask(each)]

    def _givens(self) -> list[Statement]:
        """Stand-ins for what the loop starts with: any value that it reads is in a read's range."""
        origin, reads = self.head.origin, defaultdict(list)
        for node, (known, _) in self.facts.items():
            if isinstance(node, Load | Element) and node.variable not in self.own.values():
                reads[node.variable].append((node, known))
        givens: list[Statement] = [Assign(origin, [_any_of(ANY)], each) for each in self.own]
        for variable, found in reads.items():
            known = reduce(Range.join, (known for _, known in found))
            if variable.array:
                shapes = (node.shape or () for node, _ in found if isinstance(node, Element))
                sizes = [_any_of(reduce(Range.join, axis)) for axis in zip(*shapes, strict=True)]
                givens.append(Dim(origin, sizes, variable))
                if variable.type is op.Type.NUMBER:
                    element = Element(variable, [_any_of(each.range) for each in sizes])
                    givens.append(Store(origin, [element, _any_of(known)]))
            elif variable.role is not Role.LOOP:
                givens.append(Assign(origin, [_any_of(known, variable.type)], variable))
        return givens

    def _restore_checks(self, copy: Program) -> None:
        """Only the original's analysis knew which variables are defined."""
        for node in copy.expressions():
            if node in self.facts:
                before = self.facts[node][1]
                if isinstance(node, Load | Element):
                    node.reports = "".join(c for c in before if c in f"12{node.reports}")
            elif isinstance(node, Load):
                node.reports = ""

    def _is_idle(self, statement: Statement) -> bool:
        value, form = self.refits.get(statement, (None, ANY))
        return value is not None and value.range.within(form)

    def _attach(self, blocks: list[Block]) -> None:
        program = self.program
        for block in program.blocks:
            if block not in self.originals:
                block.end.targets = [blocks[0] if t is self.head else t for t in block.end.targets]
        rare = [block for block in blocks if block.end in self.ways_back]
        for block in rare:
            statement = self.ways_back[block.end]
            (holder,) = (each for each in program.blocks if statement in each.statements)
            if statement is not holder.statements[0]:
                holder = split_before(program, holder, statement)
            block.end = Jump(block.end.origin, [], [holder])
        place = program.blocks.index(self.originals[0])
        program.blocks[place:place] = [block for block in blocks if block not in rare] + rare


def _within(variable: Variable, bounds: Range) -> Expression:
    above = Apply(op.AT_LEAST, Load(variable), Constant(_page(bounds.low)))
    below = Apply(op.LESS, Load(variable), Constant(_page(bounds.high + 1)))
    return Apply(op.AND, above, below)


def _page(bound: float) -> int:
    """Towards zero, to where only the high byte need be compared."""
    return int(bound / 256) * 256


def _any_of(known: Range, type: op.Type = op.Type.NUMBER) -> Expression:
    node = Apply(op.primitive("given", gives=known, type=type, effects=op.Effect.OBSERVES))
    node.range = known
    return node
