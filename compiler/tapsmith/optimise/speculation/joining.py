"""Puts a guarded copy into the program: the ways in, and the ways back to the general code."""

from collections import Counter, defaultdict
from functools import reduce
from itertools import chain

from tapsmith.analysis.flow.calls import subroutines
from tapsmith.analysis.flow.graph import reachable
from tapsmith.analysis.flow.usage import Usage, is_clear, written_variable
from tapsmith.analysis.ranges.assumptions import Held
from tapsmith.analysis.timing.frequency import HOT, expected_successors
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import derive, load
from tapsmith.ir.facts import known_as, unchecked
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Branch,
    Call,
    Constant,
    Do,
    Element,
    Jump,
    Program,
    Return,
    Role,
    Statement,
    Store,
    Variable,
)
from tapsmith.ir.ranges import BOOLEAN, FALSE, Range
from tapsmith.optimise.speculation.copying import Exit, FastCopy
from tapsmith.optimise.speculation.guards import go_on_if
from tapsmith.optimise.speculation.handing_back import Writer, is_set, joined, unset_value
from tapsmith.optimise.speculation.padding import pad_arrays
from tapsmith.optimise.speculation.reserving import bytes_to_keep, varying

_COLD = HOT / 2  # heavy enough that the library's quick routines are linked for the general code
_RARE = 0.01
#: Assignments on the ways back, beyond which some share a subroutine: if that is free, and if not.
_FEW_WRITTEN_OUT, _MOST_WRITTEN_OUT = 60, 300

_Helds = dict[Variable, Held]


def join(program: Program, copy: FastCopy) -> None:
    _Joiner(program, copy).run()


class _Joiner:
    def __init__(self, program: Program, copy: FastCopy) -> None:
        self.program, self.copy, self.usage = program, copy, copy.liveness.usage
        self.origin = copy.region.outer[0].origin
        reached = reachable(copy.entries.values())
        copy.blocks = [block for block in copy.blocks if block in reached]
        self.door_jumps = {door: door.end for door in copy.entries}
        self.values = _given_values(copy)
        written = {written_variable(s) for s in self._statements() if s not in copy.copied_in}
        #: The numbers that may have to go back, by their originals.
        self.changed = {v: own for v, own in copy.own.items() if own in written and not v.array}
        self.live = {
            statement: before
            for block in program.blocks
            for statement, before, _ in copy.liveness.backwards(block)
        }
        self.passing = self._passing()
        #: While the general code runs this is 1, so that a RETURN to the copy can leave it again.
        self.has_left = Variable("left", role=Role.TEMPORARY)
        self.unset: dict[Variable, float] = {}  # for the numbers that are not always set
        self.shared: Block | None = None  # the subroutine that hands back `in_routine`
        self.in_routine: list[Variable] = []
        self.helpers: list[Block] = []

    def run(self) -> None:
        copy = self.copy
        visible = self._visible_arrays()
        shapes = pad_arrays(copy, visible)
        self._choose_unset_values()
        self._rebuild_blocks()
        leaving = [block for block in copy.blocks if block.end in copy.exits]
        watches = self._watch_returns(leaving)
        starts = _split_general_code(self.program, [copy.exits[b.end].resumes_at for b in leaving])
        arrays = self._array_routine(shapes) if leaving else None
        rare = {block for block in leaving if copy.exits[block.end].is_rare}
        for block in leaving:
            self._leave(block, starts, arrays, watches)
        self._insert(set(leaving))
        self.program.variables = [*self.program.variables, *visible]
        usual = reachable(
            self.program.blocks[:1], lambda b: [] if b in rare else expected_successors(b)
        )
        for block in self.program.blocks:
            if block not in usual:
                block.weight = min(block.weight, _COLD)

    def _statements(self) -> list[Statement]:
        return [each for block in self.copy.blocks for each in block.statements]

    def _passing(self) -> int:
        """What is needed after a GO SUB that cannot change it, and so is not live inside it."""
        found, liveness = 0, self.copy.liveness
        for end in (block.end for block in self.copy.region.blocks):
            if isinstance(end, Call) and end.targets[1:]:
                writes = liveness.subroutines[end.targets[0]].writes
                found |= liveness.live_in[end.targets[1]] & ~writes
        return found

    def _needed_at(self, way: Exit) -> int:
        needed = self.live[way.resumes_at] | self.passing
        if way.finish:
            return needed & ~self.usage.replaces(way.finish) | self.usage.reads(way.finish)
        return needed

    def _hidden_reads(self) -> dict[Statement, int]:
        """For each marker, what its statement reads through FN, READ, VAL or INPUT."""
        markers = (each for each in self._statements() if each in self.copy.markers)
        found = {each: self.usage.split_reads(self.copy.markers[each])[1] for each in markers}
        return {marker: mask for marker, mask in found.items() if mask}

    def _visible_arrays(self) -> list[Variable]:
        """The copy's arrays that VAL or INPUT may look for. They come after their originals."""
        copy = self.copy
        return [
            own
            for array, own in copy.own.items()
            if array.array
            and any(
                mask & self.usage.mask(array) and copy.sizes[own][0] in copy.held[marker]
                for marker, mask in self._hidden_reads().items()
            )
        ]

    def _choose_unset_values(self) -> None:
        """Also makes the shared subroutine, if there are too many assignments to write out."""
        copy = self.copy
        ways = [copy.exits[block.end] for block in copy.blocks if block.end in copy.exits]
        places = [(way.held, self._needed_at(way)) for way in ways if way.held]
        places += [(copy.held[marker], mask) for marker, mask in self._hidden_reads().items()]
        places += [
            (copy.held[marker], self.live[copy.markers[marker]] | self.passing)
            for marker, reads in copy.unsure_reads.items()
            if any(each.variable in self.changed.values() for each in reads)
        ]
        wanted = [self._among(held, mask) for held, mask in places]
        self.in_routine = self._to_share(wanted)
        helds = [held for held, _ in places]
        shared = {v: held for v in self.in_routine if (held := joined(helds, self.changed[v]))}
        for each in (*wanted, shared):
            for own in (self.changed[v] for v, held in each.items() if not held.is_defined):
                self.unset[own] = unset_value(self.values[own])
        if shared:
            writer = self._routine()
            self._hand_back(writer, shared)
            self.shared = writer.blocks[0]
            self.helpers += writer.blocks

    def _to_share(self, wanted: list[_Helds]) -> list[Variable]:
        """The numbers that go back through one subroutine, so that the ways back stay short.

        Such a number must be kept up to date even where it is dead, so those that hot code
        changes are taken last.
        """
        places = Counter(variable for each in wanted for variable in each)
        changes: defaultdict[Variable | None, float] = defaultdict(float)
        for block in self.copy.blocks:
            for statement in block.body:
                changes[written_variable(statement)] += block.weight * (block.weight >= HOT)

        def harm(variable: Variable) -> float:
            needless = len(wanted) - places[variable]
            return changes[self.changed[variable]] * needless / places[variable] ** 2

        chosen, left = [], places.total()
        for variable in sorted(places, key=harm):
            if left > (_MOST_WRITTEN_OUT if harm(variable) else _FEW_WRITTEN_OUT):
                chosen.append(variable)
                left -= places[variable]
        return chosen

    def _among(self, held: _Helds, mask: int) -> _Helds:
        """What may have been set of the numbers in a mask, by their originals."""
        changed = self.changed.items()
        return {v: held[own] for v, own in changed if own in held and mask & self.usage.mask(v)}

    def _routine(self) -> Writer:
        end = Return(self.origin, [], [], checked=False)
        return Writer(Block(self.origin, end, weight=_RARE), self.origin)

    def _hand_back(self, writer: Writer, wanted: _Helds) -> None:
        for variable, held in wanted.items():
            own = self.changed[variable]
            values = held.range.meet(self.values[own]) or self.values[own]
            unset = None if held.is_defined else self.unset[own]
            writer.number(
                variable, own, values, self.copy.guesses.scaling.units.get(variable, 1), unset
            )

    def _hand_back_or_call(self, writer: Writer, held: _Helds, mask: int) -> None:
        wanted = self._among(held, mask)
        if self.shared and not wanted.keys().isdisjoint(self.in_routine):
            _call(writer, self.shared)
        self._hand_back(writer, {v: x for v, x in wanted.items() if v not in self.in_routine})

    def _rebuild_blocks(self) -> None:
        """Puts what each marker stands for in its place."""
        copy, hidden = self.copy, self._hidden_reads()
        refusable = {each.dim for each in copy.refusable}
        blocks, copy.blocks, order = copy.blocks, [], []
        for block in blocks:
            statements, block.body = block.body, []
            writer = Writer(block, block.origin)
            for statement in statements:
                writer.origin = statement.origin
                if copy.originals.get(statement) in refusable:
                    self._begin_dim(writer)
                if statement in copy.markers:
                    self._guard_unset_reads(writer, statement)
                    self._hand_back_or_call(writer, copy.held[statement], hidden.get(statement, 0))
                else:
                    writer.blocks[-1].body.append(statement)
                if is_clear(statement):
                    self._forget(writer)
            order += writer.blocks
        copy.blocks[:0] = order

    def _begin_dim(self, writer: Writer) -> None:
        copy = self.copy
        arrays = [(copy.sizes[copy.own[x]], y) for x, y in varying(copy.guesses.shapes).items()]
        writer.add(Do(writer.origin, [derive(op.BEGIN_DIM, bytes_to_keep(arrays))]))

    def _guard_unset_reads(self, writer: Writer, marker: Statement) -> None:
        """A number that has a value for "not set" cannot give report 2 itself."""
        copy = self.copy
        for node in copy.unsure_reads.get(marker, ()):
            if node.variable in self.unset:
                test = is_set(node.variable, self.values[node.variable], self.unset[node.variable])
                way = copy.exit_block(Exit(copy.markers[marker], copy.held[marker], is_rare=True))
                writer.blocks.append(go_on_if(writer.blocks[-1], test, way, marker))
                unchecked(node).never_set = False

    def _forget(self, writer: Writer) -> None:
        """Says that the copy has set nothing, and has not been left."""
        for own, value in self.unset.items():
            writer.assign(own, Constant(value))
        for variable in (*chain(*self.copy.sizes.values()), self.has_left):
            writer.assign(variable, Constant(0))

    def _watch_returns(self, leaving: list[Block]) -> bool:
        """If a subroutine leaves the copy, the general code RETURNs to it, and must leave again."""
        copy, exits, found = self.copy, set(leaving), False
        alone = Program([*copy.blocks, *self.helpers])
        after: dict[Block, Block] = {}
        for called in subroutines(alone, Usage(alone)).values():
            if exits.isdisjoint(called.all_blocks):
                continue
            for caller in called.callers:
                call, original = caller.end, copy.originals[caller.end]
                assert isinstance(original, Call)
                if general := original.targets[1:]:
                    found = True
                    if call.targets[1:]:
                        test = derive(op.NOT, load(self.has_left, BOOLEAN))
                        end = Branch(call.origin, [test], [call.targets[1], *general], guards=True)
                        after[caller] = Block(call.origin, end, weight=caller.weight)
                    call.targets[1:] = [after.get(caller, general[0])]
        copy.blocks = [b for block in copy.blocks for b in (block, after.get(block)) if b]
        return found

    def _array_routine(self, shapes: dict[Variable, tuple[Range, ...]]) -> Block | None:
        copy, writer = self.copy, self._routine()
        for array, own in copy.own.items():
            if array.array and copy.sizes[own][0] in self.values:
                element = known_as(Element(own, ()), self.values.get(own, FALSE).join(FALSE))
                sizes = [(size, self.values[size]) for size in copy.sizes[own]]
                element.shape = shapes.get(own) or tuple(axis for _, axis in sizes)
                writer.array(array, element, sizes)
        self.helpers += writer.blocks
        return writer.blocks[0] if writer.blocks[1:] else None

    def _leave(
        self, block: Block, starts: dict[Statement, Block], arrays: Block | None, watches: bool
    ) -> None:
        way = self.copy.exits[block.end]
        general, writer = starts[way.resumes_at], Writer(block, block.end.origin)
        block.end = Jump(block.end.origin, [], [general])
        is_alone = not block.body
        writer.next_block().weight = _RARE if way.is_rare else min(general.weight, _COLD)
        block.weight = writer.blocks[-1].weight if is_alone else block.weight
        finish = way.finish
        if isinstance(finish, Assign) and finish.variable not in self.in_routine:
            # A value that is kept across a shared routine seems to be needed by all its callers.
            writer.blocks[-1].body.append(finish)
            finish = None
        self._hand_back_or_call(writer, way.held, self._needed_at(way))
        for start, dim, _ in () if way.finish else self.copy.refusable:
            if start is way.resumes_at and (own := self.copy.own.get(dim.variable)):
                writer.assign(self.copy.sizes[own][0], Constant(0))  # the DIM deletes the array
        if arrays:
            _call(writer, arrays)
        if watches:
            writer.assign(self.has_left, Constant(1))
        if finish:
            writer.blocks[-1].body.append(finish)
        self.helpers += writer.blocks[1:]

    def _insert(self, leaving: set[Block]) -> None:
        """The copy takes the place of its first door, and its cold parts go at the end."""
        program, copy, prologues = self.program, self.copy, []
        for door, entry in copy.entries.items():
            origin = entry.origin
            prologues.append(
                Block(origin, Jump(origin, [], [entry]), weight=min(door.weight, _COLD))
            )
            self._forget(Writer(prologues[-1], origin))
            self.door_jumps[door].targets = prologues[-1:]
        place = min(map(program.blocks.index, copy.entries)) + 1
        program.blocks[place:place] = [*prologues, *(b for b in copy.blocks if b not in leaving)]
        program.blocks += [*(b for b in copy.blocks if b in leaving), *self.helpers]


def _call(writer: Writer, routine: Block) -> None:
    caller = writer.blocks[-1]
    way_on = writer.next_block()
    caller.end = Call(writer.origin, [], [routine, way_on])


def _given_values(copy: FastCopy) -> dict[Variable, Range]:
    """All that the copy gives to each variable."""
    found: dict[Variable, list[Range]] = {}
    for statement in (each for block in copy.blocks for each in block.body):
        if isinstance(statement, Assign | Store) and (variable := written_variable(statement)):
            found.setdefault(variable, []).append(statement.operands[-1].range)
    return {variable: reduce(Range.join, ranges) for variable, ranges in found.items()}


def _split_general_code(program: Program, statements: list[Statement]) -> dict[Statement, Block]:
    """Makes each of the statements the first of a block."""
    wanted, starts, blocks = set(statements), {}, []
    for block in program.blocks:
        every, block.body = block.statements, []
        writer = Writer(block, block.origin)
        for statement in every:
            if statement in wanted:
                writer.origin = statement.origin
                starts[statement] = block if statement is every[0] else writer.next_block()
            if statement is not every[-1]:
                writer.blocks[-1].body.append(statement)
        blocks += writer.blocks
    program.blocks = blocks
    return starts
