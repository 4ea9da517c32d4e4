"""Range analysis: follows every path until what is known stops changing.

Besides the range and reports of each expression, it finds the edges that can be taken, so
computed jumps, NEXTs and RETURNs are resolved along the way.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, count
from operator import is_not
from typing import Any

from tapsmith.analysis.flow.graph import closure, common_targets, reverse_postorder
from tapsmith.analysis.flow.usage import bits, written_variable
from tapsmith.analysis.ranges.accumulators import count_trips, counted_loops
from tapsmith.analysis.ranges.assumptions import Assumptions, Refiner
from tapsmith.analysis.ranges.conditions import Narrowing, both, either, narrow
from tapsmith.analysis.ranges.evaluation import Evaluator
from tapsmith.analysis.ranges.state import TOP_LEVEL, Array, Fact, Fors, State, joined
from tapsmith.analysis.ranges.widening import widen, widen_array, widest
from tapsmith.analysis.ranges.worklist import Worklist
from tapsmith.diagnostics import InternalError
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.expressions import applies, variables
from tapsmith.ir.nodes import (
    Block,
    Branch,
    Call,
    Dispatch,
    Expression,
    For,
    Load,
    Next,
    Program,
    Return,
    Statement,
    Terminator,
    Variable,
)
from tapsmith.ir.ranges import Range

_MANY_EDGES = 50_000
#: Past both of these, precision is given up. Large real programs settle in up to 50 sweeps.
_MOST_SWEEPS, _MOST_VISITS = 100, 100_000

_Table = tuple[Block, ...]  # the lines that a computed jump can reach
_Edge = tuple[Block, "Block | _Pool | int"]  # an int stands for the RETURN of that frame


@dataclass
class Inference:
    """The findings about statements. Those about values are written on the expressions."""

    taken: dict[Terminator, int]  # for each that is reached, a bit for each target that it can take
    trips: dict[For, Range]
    padded: set[Statement]  # the assignments to a string that is surely dimensioned


@dataclass(eq=False)
class _Pool:
    """The joined states of computed jumps that have the same targets."""

    state: State
    last: Block  # of the jumps, in the order of the sweep: an edge from it to before it is widened
    changed: bool = True


def infer_ranges(
    program: Program, thorough: bool, assumptions: Assumptions | None = None
) -> Inference:
    """Gives every expression that can be reached its range and reports.

    A quick run follows closely only the variables that computed jumps depend on. A `thorough` one
    follows them all, and needs the false edges gone so that it can count loops.
    """
    evaluator = Refiner(program, assumptions) if assumptions else Evaluator(program, thorough)
    return _Flow(program, thorough, evaluator).solve()


def _steering(program: Program) -> set[Variable]:
    """The variables that computed jumps depend on."""
    ends = (block.end for block in program.blocks)
    found = variables(*(end.operands[0] for end in ends if isinstance(end, Dispatch)))
    sources: defaultdict[Variable | None, set[Variable]] = defaultdict(set)
    for statement in program.statements() if found else ():
        sources[written_variable(statement)] |= variables(*statement.operands)
    return closure(found, sources.__getitem__)


def _order_by(block: Block) -> Sequence[Block]:
    """The edges that order the blocks. A NEXT's edges to FORs are left out, as most are false."""
    return block.end.targets[:1] if isinstance(block.end, Next) else block.end.targets


class _Flow:
    """The search for a fixed point. It keeps the state at the start of each block."""

    def __init__(self, program: Program, thorough: bool, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.conditions, self.slots = self.evaluator.conditions, self.evaluator.slots
        order = reverse_postorder(program.blocks[:1], _order_by)
        self.pending = Worklist([*order, *program.blocks])
        self.rank = self.pending.rank
        self.counted = counted_loops(program) if thorough else {}
        self.dependants = self._dependants(program)
        self.wanted = None if thorough else {self.slots[each] for each in _steering(program)}
        ways_in = Counter(target for block in program.blocks for target in block.end.targets)
        self.joins = {block for block, count in ways_in.items() if count > 1}
        self.joins |= {b.end.targets[-1] for b in program.blocks if isinstance(b.end, Call)}
        # Ranges widen only at joins, and a loop that only a NEXT leads to may have no other.
        self.joins |= {t for b in self.rank for t in b.end.targets if self.rank[t] <= self.rank[b]}
        self.sent: dict[_Edge, list[Fact | None]] = {}  # the facts that last went along each edge
        self.tables: dict[tuple[Terminator, Range], tuple[_Table, _Table]] = {}
        #: Then jumps pool their states even if each has its own ways of running off the end.
        self.has_many_edges = ways_in.total() > _MANY_EDGES
        self.first_users: dict[_Table, Block] = {}
        self.pools: dict[_Table, _Pool] = {}
        self.states = {program.blocks[0]: self.evaluator.start()}
        self.pending.add(program.blocks[0])
        self.growth: Counter[tuple[_Edge, int]] = Counter()
        self.frames: dict[Block, int] = {}  # each subroutine's bit, by its entry
        self.at_call: defaultdict[int, dict[Block, State]] = defaultdict(dict)
        self.at_return: dict[int, State] = {}
        self.at_for: dict[For, State] = {}
        self.sweeps_left = max(_MOST_SWEEPS, _MOST_VISITS // len(program.blocks))
        self.result = Inference({}, {}, self.evaluator.padded)

    def _dependants(self, program: Program) -> dict[Block, list[Block]]:
        """For each block, the counted loops' last blocks whose accumulators it can affect."""
        homes = {each: block for block in program.blocks for each in block.statements}
        found = defaultdict(list)
        for end, loop in self.counted.items():
            for block in {homes[each] for each in loop.sources()} - {homes[end]}:
                found[block].append(homes[end])
        return found

    def solve(self) -> Inference:
        while self.pending:
            self.sweeps_left -= 1
            trusted_at = self.evaluator.trusts_at
            for block in self.pending.sweep():
                self._visit(block)
            if trusted_at and not self.evaluator.trusts_at:  # take back what rested on that
                for block in self.states:
                    self.pending.add(block)
            for table, pool in self.pools.items():
                for target in table if pool.changed else ():
                    self._arrive(pool.last, target, pool.state.copy())
                pool.changed = False
        self.evaluator.finish()
        return self.result

    def _visit(self, block: Block) -> None:
        evaluator, end = self.evaluator, block.end
        evaluator.enter(self.states[block])
        for statement in block.body:
            evaluator.run(statement)
        if isinstance(end, Next):
            self._mark_defined(end.operands)
        evaluator.run(end)
        state = evaluator.state
        self.result.taken.setdefault(end, 0)
        # An accumulator's bounds can loosen without any change in the state reaching its NEXT.
        for latch in self.dependants.get(block, ()):
            if latch in self.states:
                self.pending.add(latch)
        if not evaluator.reachable:
            return
        if isinstance(end, Branch):
            self._branch(block, state)
        elif isinstance(end, For):
            self._for(block, end, state)
        elif isinstance(end, Next):
            self._next(block, end, state)
        elif isinstance(end, Dispatch):
            self._dispatch(block, end, state)
        elif isinstance(end, Call):
            self._call(block, state)
        elif isinstance(end, Return):
            self._return(block, end, state)
        elif end.targets:
            self._take(block, 0, state, {})

    def _mark_defined(self, parts: list[Expression]) -> None:
        """A FOR sets all its parts together, and the step has just been read."""
        for part in parts:
            if isinstance(part, Load):
                self.evaluator.state.defined |= 1 << self.slots[part.variable]

    def _branch(self, block: Block, state: State) -> None:
        condition = block.end.operands[0]
        truth = ranges.truth(condition.range)
        if truth.high:
            taken = state
            if applies(condition, op.SAVE_PROGRAM):  # the saved copy starts with no GO SUBs
                taken = State(state.facts, state.cells, state.defined)
            self._take(block, 0, taken, self.conditions.assume(condition, True))
        if not truth.low:
            self._take(block, 1, state, self.conditions.assume(condition, False))

    def _dispatch(self, block: Block, end: Dispatch, state: State) -> None:
        """Jumps to the same lines pool their states, or n jumps to n lines would take n*n steps."""
        wanted = ranges.rounded(end.operands[0].range)
        if (end, wanted) not in self.tables:
            indices = dispatched(end, wanted)
            self.result.taken[end] |= sum(1 << index for index in indices)
            targets = tuple(end.targets[index] for index in indices)
            common = common_targets(targets) if self.has_many_edges else len(targets)
            self.tables[end, wanted] = targets[:common], targets[common:]
        table, endings = self.tables[end, wanted]
        for target in endings:
            self._arrive(block, target, state)
        if self.first_users.setdefault(table, block) is block:
            for target in table:
                self._arrive(block, target, state)
        elif pool := self.pools.get(table):
            pool.last = max(pool.last, block, key=self.rank.__getitem__)
            pool.changed |= self._merge(pool.state, state, (block, pool))
        else:
            self.pools[table] = _Pool(state.copy(), block)

    def _continues(self, end: Terminator, going_on: bool) -> Narrowing:
        """What follows if a FOR or a NEXT runs the body, or if it does not."""
        counter, limit, step = end.operands[:3]
        found: Narrowing = None
        for possible, test in (
            (step.range.high >= 0, op.AT_MOST),
            (step.range.low < 0, op.AT_LEAST),
        ):
            if possible:
                chosen = test if going_on else op.OPPOSITE[test]
                found = either(found, self.conditions.compare(chosen, counter, limit))
        return found

    def _for(self, block: Block, end: For, state: State) -> None:
        trips = count_trips(*(operand.range for operand in end.operands))
        self.result.trips[end] = trips.join(self.result.trips.get(end, trips))
        self.at_for[end] = state
        for index in range(len(end.targets)):
            self._take(block, index, state, self._continues(end, index == 0))

    def _next(self, block: Block, end: Next, state: State) -> None:
        counter, limit, step, loop = end.operands
        assert isinstance(counter, Load) and isinstance(loop, Load)
        fors = state.facts[self.slots[loop.variable]]
        if not isinstance(fors, Fors):
            return
        finished = self._accumulated(end, finished=True)
        self._take(block, 0, state, both(self._continues(end, False), finished))
        ceilings = self._accumulated(end, finished=False)
        going_on = both(self._continues(end, True), ceilings)
        if going_on is None or ceilings is None:
            return
        slot = self.slots[counter.variable]
        if counter.range.whole and limit.range.exact and step.range.low * step.range.high > 0:
            rising = step.range.low > 0
            whole_way = Range(-ranges.LARGEST, limit.range.high)
            ceilings[slot] = whole_way if rising else Range(limit.range.low, ranges.LARGEST)
            if limit.range.constant:  # go straight to the limit, and not a step at a time
                going_on[slot] = _stretch(
                    going_on.get(slot, counter.range), limit.range, step.range
                )
        for identity in sorted(fors):
            index = bisect_left(end.identities, identity) + 1
            if end.identities[index - 1 : index] == [identity]:
                again = state.copy()
                again.facts[self.slots[loop.variable]] = Fors([identity])
                again.facts[slot] = going_on.get(slot, counter.range)
                self._take(block, index, again, going_on, ceilings)

    def _accumulated(self, end: Next, finished: bool) -> Narrowing:
        """Where each accumulator must be when a counted loop ends, or when it goes round."""
        loop = self.counted.get(end)
        if not loop or loop.start not in self.at_for:
            return {}
        trips = self.result.trips[loop.start]
        done = trips if finished else Range(1, max(trips.high - 1, 1))
        bounds: Narrowing = {}
        for variable in loop.increments:
            slot = self.slots[variable]
            first, now = self.at_for[loop.start].values(slot), self.evaluator.state.values(slot)
            change = loop.per_trip(variable, self.result.trips, self.evaluator.ran.__contains__)
            if first and now and first.exact and change:
                total = ranges.add(first, ranges.multiply(change, done))
                if total.exact and now.whole:
                    bounds = both(bounds, {slot: Range(total.low, total.high)})
        return bounds

    def _call(self, block: Block, state: State) -> None:
        entry = block.end.targets[0]
        frame = self.frames.setdefault(entry, len(self.frames) + 1)
        state.absorb_all()
        self.at_call[frame][block] = state
        self._take(block, 0, State(state.facts, {}, state.defined, 0, 1 << frame), {})
        if frame in self.at_return:
            self._resume(block, block, frame)

    def _return(self, block: Block, end: Return, state: State) -> None:
        end.checked, end.stray = bool(state.frames & TOP_LEVEL), state.frames == TOP_LEVEL
        state.absorb_all()
        for frame in bits(state.frames & ~TOP_LEVEL):
            if frame not in self.at_return:
                self.at_return[frame] = state.copy()
            elif not self._merge(self.at_return[frame], state, (block, frame)):
                continue
            for caller in self.at_call[frame]:
                self._resume(block, caller, frame)

    def _resume(self, source: Block, caller: Block, frame: int) -> None:
        """The caller keeps what it knew of the variables that the subroutine did not change."""
        if len(caller.end.targets) < 2:
            return
        state, returned = self.at_call[frame][caller].copy(), self.at_return[frame]
        for slot in bits(returned.written):
            if returned.facts[slot] is not None:
                state.facts[slot] = returned.facts[slot]
        state.defined |= returned.defined
        state.written |= returned.written
        self.result.taken[caller.end] |= 1 << 1
        self._arrive(source, caller.end.targets[1], state)

    def _take(
        self,
        block: Block,
        index: int,
        state: State,
        narrowing: Narrowing,
        ceilings: Narrowing = None,
    ) -> None:
        """Follows an edge, unless what it assumes is impossible. `ceilings` guide the widening."""
        if narrowing is None:
            return
        if narrowing:
            state = state.copy()
            if not narrow(state, narrowing):
                return
        self.result.taken[block.end] |= 1 << index
        self._arrive(block, block.end.targets[index], state, ceilings)

    def _arrive(
        self, source: Block, target: Block, state: State, ceilings: Narrowing = None
    ) -> None:
        known = self.states.get(target)
        if known is None or target not in self.joins:
            if known == state:
                return
            self.states[target] = state.copy()
        elif not self._merge(known, state, (source, target), ceilings):
            return
        # A FOR loop settles before what follows it is looked at, which is then done fewer times.
        self.pending.add(target, at_once=isinstance(source.end, Next))

    def _merge(self, known: State, state: State, edge: _Edge, ceilings: Narrowing = None) -> bool:
        """Adds a state's possibilities to `known`, and says whether that changed it."""
        source, target = edge
        backwards = isinstance(target, Block) and self.rank[target] <= self.rank[source]
        changed = False
        if known.cells or state.cells:
            state = state.copy()
            changed = _merge_cells(known, state, keep=not backwards)
        facts: list[Any] = known.facts
        earlier, self.sent[edge] = self.sent.get(edge, facts), state.facts
        for slot in list(compress(count(), map(is_not, earlier, state.facts))):
            old, fact = facts[slot], state.facts[slot]
            if fact is None:
                continue
            new: Any = fact if old is None else joined(old, fact)
            if new == old:
                continue
            if old is not None and not isinstance(old, Fors):
                if self.wanted is not None and slot not in self.wanted:
                    new = widest(new)
                elif backwards:
                    new = self._widen(old, new, (edge, slot), ceilings)
            facts[slot], changed = new, changed or new != old
        if changed and backwards and self.sweeps_left < 0:
            # A value is being handed along a chain of variables, at one link to a sweep.
            facts[:] = [widest(x) if isinstance(x, (Range, Array)) else x for x in facts]
        before = known.defined, known.written, known.frames
        known.defined &= state.defined
        known.written |= state.written
        known.frames |= state.frames
        return changed or before != (known.defined, known.written, known.frames)

    def _widen(self, old: Any, new: Any, place: tuple[_Edge, int], ceilings: Narrowing) -> Fact:
        self.growth[place] += 1
        slot = place[1]
        hints = self.growth[place], self.conditions.landmarks[slot], (ceilings or {}).get(slot)
        return widen_array(old, new, *hints) if isinstance(old, Array) else widen(old, new, *hints)


def _merge_cells(known: State, state: State, keep: bool) -> bool:
    """Joins the cells that both states track, if `keep`, and drops the rest. True on a change."""
    changed = False
    for slot, (cell, old) in list(known.cells.items()):
        other, new = state.cells.get(slot, (None, old))
        if keep and other == cell:
            del state.cells[slot]
            known.cells[slot] = cell, old.join(new)
            changed |= old.join(new) != old
        else:
            known.absorb(slot)
            changed = True
    state.absorb_all()
    return changed


def _stretch(counter: Range, limit: Range, step: Range) -> Range:
    """A counter's values from where it has got to as far as its limit."""
    if not (counter.exact and step.exact):
        return counter
    steps = Range(0, int(abs(limit.low) + counter.magnitude))
    reach = ranges.add(counter, ranges.multiply(steps, step))
    bounds = (counter.low, limit.high) if step.low > 0 else (limit.low, counter.high)
    stretched = reach.clip(*bounds)
    if not stretched:
        raise InternalError(f"a counter in {counter} goes round a loop whose limit is {limit}")
    return stretched


def dispatched(end: Dispatch, wanted: Range) -> list[int]:
    """The targets that a range of line numbers can pick."""
    found = []
    for index in range(bisect_left(end.lines, wanted.low), len(end.lines)):
        after = end.lines[index - 1] + 1 if index else 0
        if after > wanted.high:
            break
        if wanted.stride == 1 or wanted.clip(after, end.lines[index]):
            found.append(index)
    return found
