"""Bounds on the numbers and arrays that a FOR loop only adds to, from how often it goes round."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import floor

from tapsmith.analysis.flow.calls import Subroutine, subroutines
from tapsmith.analysis.flow.graph import local_successors, reachable
from tapsmith.analysis.flow.loops import Loop, Loops
from tapsmith.analysis.flow.usage import Usage, written_variable
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.expressions import applies
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Call,
    Constant,
    Element,
    Expression,
    For,
    Load,
    Next,
    Program,
    Role,
    Statement,
    Store,
    Variable,
    walk,
)
from tapsmith.ir.ranges import Range

#: Stands for the index of the next item of DATA, which each READ adds one to.
DATA_POINTER = Variable("DATA", role=Role.TEMPORARY)


@dataclass
class Increment:
    """A statement such as `LET s=s+a-b`."""

    statement: Statement
    terms: list[tuple[Expression, bool]]  # each with whether it is subtracted
    inner: list[For]  # the loops between it and the one that is being counted
    always: bool  # it runs on every trip of them all


@dataclass
class CountedLoop:
    """A FOR loop whose counter only its NEXT changes, with the variables that it only adds to."""

    start: For
    increments: dict[Variable, list[Increment]]
    has_side_exits: bool

    def per_trip(
        self, variable: Variable, trips: dict[For, Range], ran: Callable[[Statement], bool]
    ) -> Range | None:
        """How much one trip can change a variable, by what has been seen to run so far.

        None if a sum on the way could be rounded, even though later terms would cancel it out.
        """
        total, farthest = ranges.FALSE, 0.0
        for increment in self.increments[variable]:
            if not ran(increment.statement):
                continue
            amount = ranges.FALSE
            for term, subtracted in increment.terms:
                amount = (ranges.subtract if subtracted else ranges.add)(amount, term.range)
            if not increment.always:
                amount = amount.join(ranges.FALSE)
            size = sum(term.range.magnitude for term, _ in increment.terms)
            for inner in increment.inner:
                repeats = trips.get(inner, ranges.FALSE)
                amount, size = ranges.multiply(amount, repeats), size * repeats.high
            total, farthest = ranges.add(total, amount), farthest + size
        return total if total.exact and farthest < ranges.EXACT else None

    def sources(self) -> set[Statement]:
        """The statements whose operands the bounds on its accumulators come from."""
        found: set[Statement] = {self.start}
        for increments in self.increments.values():
            for increment in increments:
                found.update((increment.statement, *increment.inner))
        return found


def count_trips(start: Range, limit: Range, step: Range) -> Range:
    """How many times a body that runs at all can run."""
    if step.high < 0:
        start, limit, step = map(ranges.negate, (start, limit, step))
    if step.low < 2**-8 or max(start.magnitude, limit.magnitude) > 2**20:
        return Range(1, ranges.LARGEST)
    most = (limit.high - start.low) / step.low
    if start.whole and limit.whole and step.whole:
        fewest = floor((limit.low - start.high) / step.high) + 1
        return Range(max(fewest, 1), max(floor(most) + 1, 1))
    return Range(1, max(floor(most * 1.2) + 2, 1))  # each step may be rounded down a little


def counted_loops(program: Program) -> dict[Next, CountedLoop]:
    if not any(isinstance(block.end, Next) for block in program.blocks):
        return {}
    finder = _Finder(program)
    for loop in finder.loops.all:
        finder.examine(loop)
    return finder.found


class _Finder:
    def __init__(self, program: Program) -> None:
        self.loops = Loops(program)
        self.usage = Usage(program)
        self.subroutines = subroutines(program, self.usage)
        self.found: dict[Next, CountedLoop] = {}
        self.counted: dict[Loop, CountedLoop] = {}
        self._moves_data: dict[Subroutine, bool] = {}

    def examine(self, loop: Loop) -> None:
        if not (ends := loop.ends()):
            return
        start, end = ends
        increments: dict[Variable, list[Increment]] = {}
        clobbered = 0  # the variables that change in any other way
        for block in loop.blocks:
            clobbered |= self._changed_by_call(block)
            for statement in block.statements:
                for variable, terms in _changes(statement):
                    increment = terms and self._place(statement, terms, block, loop)
                    if increment:
                        increments.setdefault(variable, []).append(increment)
                    else:
                        clobbered |= self.usage.mask(variable)
                if not written_variable(statement):
                    clobbered |= self.usage.writes(statement)
        counter, *rest = (node.variable for node in end.operands if isinstance(node, Load))
        invariant = not any(variable in increments for variable in rest)
        invariant &= not clobbered & self.usage.mask_of([counter, *rest])
        if invariant and len(increments.pop(counter, ())) == 1:  # the one step is the NEXT's own
            clean = {
                v: each for v, each in increments.items() if not clobbered & self.usage.mask(v)
            }
            early = any(source is not loop.latches[0] for source, _ in loop.exits())
            self.found[end] = self.counted[loop] = CountedLoop(start, clean, early)

    def _changed_by_call(self, block: Block) -> int:
        if not isinstance(block.end, Call):
            return 0
        called = self.subroutines[block.end.targets[0]]
        for each in {called, *called.callees} - self._moves_data.keys():
            self._moves_data[each] = any(
                variable is DATA_POINTER
                for inner in each.blocks
                for statement in inner.statements
                for variable, _ in _changes(statement)
            )
        moves = any(self._moves_data[each] for each in (called, *called.callees))
        return called.writes | (self.usage.mask(DATA_POINTER) if moves else 0)

    def _place(
        self, statement: Statement, terms: list[tuple[Expression, bool]], block: Block, outer: Loop
    ) -> Increment | None:
        """Finds how often an addition runs in one trip. None if it is in an uncounted loop."""
        inner, always = [], not isinstance(statement, Store)  # a Store misses the other elements
        for loop in self.loops.around(block):
            always = always and _on_every_trip(block, loop)
            if loop is outer:
                break
            if loop not in self.counted:
                return None
            inner.append(self.counted[loop].start)
            block = loop.latches[0]
            always = always and not self.counted[loop].has_side_exits
        return Increment(statement, terms, inner, always)


def _on_every_trip(block: Block, loop: Loop) -> bool:
    def onwards(each: Block) -> list[Block]:
        return [] if each is block else [t for t in local_successors(each) if t in loop.blocks]

    latch = loop.latches[0]
    return block in (loop.header, latch) or latch not in reachable([loop.header], onwards)


def _changes(statement: Statement) -> Iterator[tuple[Variable, list[tuple[Expression, bool]]]]:
    """Each variable that it changes, with the terms that it adds if that is all that it does."""
    for node in walk(*statement.operands):  # a pass may have put a READ inside another operation
        if applies(node, *op.READERS):
            yield DATA_POINTER, [(Constant(1), False)]
        elif applies(node, op.RESTORE):
            yield DATA_POINTER, []
    if variable := written_variable(statement):
        terms = []
        if isinstance(statement, Assign | Store) and variable.type is op.Type.NUMBER:
            terms = _terms(statement.operands[-1])
        for index, (term, subtracted) in enumerate(terms):
            if not subtracted and _is_old_value(term, statement):
                yield variable, terms[:index] + terms[index + 1 :]
                return
        yield variable, []


def _is_old_value(term: Expression, statement: Statement) -> bool:
    """Whether a term reads the variable being set. An array's elements all share one range."""
    return isinstance(term, Load | Element) and term.variable is written_variable(statement)


def _terms(total: Expression) -> list[tuple[Expression, bool]]:
    """The terms of a sum, each with whether it is subtracted."""
    terms = []
    while applies(total, op.ADD, op.SUBTRACT):
        terms.append((total.operands[1], applies(total, op.SUBTRACT)))
        total = total.operands[0]
    return [*terms, (total, False)]
