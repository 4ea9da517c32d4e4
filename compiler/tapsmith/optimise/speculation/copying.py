"""Copies a region, gives it its own variables, and analyses it as if every guess were right."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.flow.mentions import History
from tapsmith.analysis.flow.usage import is_clear, written_variable
from tapsmith.analysis.ranges.assumptions import Assumptions, Held
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, clone, derive, load
from tapsmith.ir.facts import known_as, narrowed, unchecked
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Call,
    Comment,
    Dim,
    Dispatch,
    Element,
    For,
    Jump,
    Load,
    Next,
    Origin,
    Program,
    Return,
    Role,
    Statement,
    Stop,
    Store,
    Variable,
    walk,
)
from tapsmith.ir.ranges import ANY, EXACT, Range
from tapsmith.optimise.edges import refine_ranges
from tapsmith.optimise.speculation.fixed_point import Scaler
from tapsmith.optimise.speculation.guesses import Guesses
from tapsmith.optimise.speculation.regions import Region
from tapsmith.optimise.speculation.reserving import refusable_dims, varying

_S = TypeVar("_S", bound=Statement)


class Exit(NamedTuple):
    """A way back to the general code. Until the two are joined, its block ends in a STOP."""

    resumes_at: Statement
    held: dict[Variable, Held]  # the copy's variables that may have been set by then
    is_rare: bool
    finish: Statement | None = None  # what is left to do of the statement before that


class FastCopy:
    """A region's copy, before it has guards or is joined to the program.

    A marker is a comment that stands before each statement which may need a guard.
    """

    def __init__(self, program: Program, region: Region, guesses: Guesses) -> None:
        self.general, self.region, self.guesses = program, region, guesses
        self.liveness = Liveness(program)
        self.blocks: list[Block] = []
        self.entries: dict[Block, Block] = {}  # by door
        self.own: dict[Variable, Variable] = {}  # by original
        self.sizes: dict[Variable, list[Variable]] = {}  # the dimensions of each own array
        self.bounds: dict[Statement, Range] = {}
        self.markers: dict[Statement, Statement] = {}  # with the general statement of each
        self.originals: dict[Statement, Statement] = {}
        self.copied_in: set[Statement] = set()  # the assignments at the entries
        self.exits: dict[Statement, Exit] = {}  # by STOP
        self.held: dict[Statement, dict[Variable, Held]] = {}
        self.unsure_reads: dict[Statement, list[Load]] = {}  # that may find no value, by marker
        self._large: dict[Statement, list[Load]] = {}  # reads that must be at least 1 in size
        #: The DIMs that must leave room for the originals of the copy's arrays.
        self.refusable = refusable_dims(region.blocks) if varying(guesses.shapes) else []
        self._restarts = {part: each.start for each in self.refusable for part in each}
        self._copies = {
            (block, is_called): Block(block.origin, block.end, weight=block.weight)
            for is_called, blocks in enumerate((region.outer, region.called))
            for block in blocks
        }
        self.blocks += self._copies.values()
        for (block, is_called), copy in self._copies.items():
            self._fill(copy, block, bool(is_called))
        self._take_variables()

    def analyse(self) -> None:
        general, origin = self.general, self.blocks[0].origin
        which = Variable("entry", role=Role.TEMPORARY)
        ways = [*self.entries.values(), *(self.stop_block(origin) for _ in "ab")]
        choice = Dispatch(origin, [load(which, ANY)], ways, list(range(len(ways))))
        program = Program([Block(origin, choice, weight=1), *self.entries.values(), *self.blocks])
        program.properties, program.data = general.properties, general.data
        # The channels can be trusted only if all that might disturb them is analysed.
        is_all = self.region.is_whole and general.shares_only_constants()
        program.runs_first = general.runs_first and is_all
        unknown = [which]
        if not self.region.is_whole:
            own = set(self.own.values())
            unknown += [each for each in _variables(program.blocks) if each not in own]
        watched = {*self.markers, *self.exits}
        assumptions = Assumptions(self.bounds, unknown, watched, self.held)
        refine_ranges(program, assumptions)
        self.entries = dict(zip(self.entries, choice.targets, strict=False))
        self.blocks = program.blocks[1:]
        for stop, way in list(self.exits.items()):
            self.exits[stop] = way._replace(held=self.held.get(stop, {}))
        for block in self.blocks:
            for marker, statement in zip(block.body, block.statements[1:], strict=True):
                nodes = walk(*statement.operands) if marker in self.markers else ()
                if reads := [node for node in nodes if isinstance(node, Load) and node.reports]:
                    self.unsure_reads[marker] = reads

    def stop_block(self, origin: Origin, weight: float = 0) -> Block:
        self.blocks.append(Block(origin, Stop(origin, [], [], None), weight=weight))
        return self.blocks[-1]

    def exit_block(self, way: Exit) -> Block:
        block = self.stop_block(way.resumes_at.origin)
        start = self._restarts.get(way.resumes_at, way.resumes_at)
        self.exits[block.end] = way._replace(resumes_at=start)
        return block

    def _fill(self, copy: Block, block: Block, is_called: bool) -> None:
        for statement in block.statements:
            if self._is_left_out(statement, is_called):
                way = Exit(statement, {}, is_rare=not isinstance(statement, Return | Call))
                copy.end = Jump(statement.origin, [], [self.exit_block(way)])
                return
            # A BEGIN_DIM is put back after the DIM's guards, when the copy is joined.
            if statement is not block.end and self._restarts.get(statement) is not statement:
                copy.body.append(self._copied(statement))
        copy.end = self._copied(block.end)
        contexts = [is_called] * len(block.end.targets)
        if isinstance(block.end, Call):
            contexts[0] = not self.region.is_whole
        copy.end.targets = [
            self._copies.get((target, context))
            or self.exit_block(Exit(target.statements[0], {}, is_rare=False))
            for target, context in zip(block.end.targets, contexts, strict=True)
        ]
        if block.end in self._restarts:
            copy.end.targets[0] = self.exit_block(Exit(block.end, {}, is_rare=True))

    def _is_left_out(self, statement: Statement, is_called: bool) -> bool:
        """Whether only the general code may run a statement."""
        if statement in self.guesses.left_out:
            return True
        if any(applies(root, op.SAVE_PROGRAM, op.HAND_OVER) for root in statement.operands):
            return True
        if self.region.is_whole:
            return False
        if isinstance(statement, Call):
            return (statement.targets[0], True) not in self._copies
        return is_clear(statement) or (isinstance(statement, Return) and not is_called)

    def _copied(self, statement: _S) -> _S:
        units, scaler = self.guesses.scaling.units, Scaler(self.guesses.scaling)
        if isinstance(statement, Assign) and statement.variable in units:
            count = scaler.count(statement.operands[0], units[statement.variable])
            assert count
            operands = [count]
        else:
            operands = list(map(scaler.rewritten if units else clone, statement.operands))
        copied = replace(statement, operands=operands)
        self._large[copied] = list({read.variable: read for read in scaler.large}.values())
        self.originals[copied] = statement
        return copied

    def _take_variables(self) -> None:
        """A variable whose value is needed at an entry is kept only if it is sure to have one."""
        bounds, on_entry = dict(self.guesses.bounds), self._values_on_entry()
        for values in on_entry.values():
            for variable in (each for each, known in values.items() if known is None):
                bounds.pop(variable, None)
        self.own = {variable: replace(variable) for variable in bounds}
        self.sizes = {
            self.own[array]: [Variable("size", role=Role.TEMPORARY) for _ in shape]
            for array, shape in self.guesses.shapes.items()
        }
        for door, head in self.region.doors.items():
            entry = self.entries[door] = Block(
                head.origin, Jump(head.origin, [], [self._copies[head, False]]), weight=door.weight
            )
            for variable, known in on_entry[door].items():
                if variable in bounds and known:
                    setting = Assign(head.origin, [load(variable, known)], self.own[variable])
                    entry.body += [self._marker(head.statements[0]), setting]
                    self.copied_in.add(setting)
                    if bounds[variable] != ANY:
                        self.bounds[setting] = bounds[variable]
        counters = {
            written_variable(block.body[-1])
            for block in self.region.blocks
            if isinstance(block.end, Next) and block.body
        }
        for block in self.blocks:
            statements: list[Statement] = []
            for each in block.statements:
                statements += [*self._size_tests(each), *self._owned(each, block, bounds)]
            block.body = statements[:-1]
            for node in walk(*(root for each in statements for root in each.operands)):
                if isinstance(node, Load | Element) and node.variable in bounds:
                    self._own_read(
                        node, ANY if node.variable in counters else bounds[node.variable]
                    )

    def _values_on_entry(self) -> dict[Block, dict[Variable, Range | None]]:
        if self.region.is_whole:
            return {door: {} for door in self.region.doors}
        inside, history = Liveness(Program(self.blocks)), History(self.general, self.liveness)
        return {
            door: {
                variable: history.range_before(variable, head, head.statements[0])
                for variable in self.guesses.bounds
                if inside.live_in[self._copies[head, False]] & inside.usage.mask(variable)
            }
            for door, head in self.region.doors.items()
        }

    def _own_read(self, node: Load | Element, bounds: Range) -> None:
        node.variable = self.own[node.variable]
        if node.range.meet(bounds):  # otherwise a guard fails before the copy gets this far
            narrowed(node, bounds)
        if not self.region.is_whole:
            unchecked(node)

    def _owned(
        self, statement: Statement, block: Block, bounds: dict[Variable, Range]
    ) -> list[Statement]:
        """What a statement becomes, with its marker if it needs one."""
        if not (original := self.originals.get(statement)):
            return [statement]
        written = written_variable(statement)
        if isinstance(statement, Dim) and written in bounds:
            return self._own_dim(statement, original)
        if written in bounds and isinstance(statement, Assign | Store):
            assert written
            is_step = statement in block.body[-1:] and _steps_by_whole(block.end, bounds)
            wanted = self.guesses.extents.get(original, bounds[written])
            if wanted != ANY and not is_step:  # the limit bounds a counter's step
                self.bounds[statement] = wanted
            if isinstance(statement, Assign):
                statement.variable = self.own[written]
        reads = (node for node in walk(*statement.operands) if isinstance(node, Load))
        if (
            statement in self.bounds
            or any(node.reports and node.variable in bounds for node in reads)
            or self.liveness.usage.split_reads(original)[1]
            or (isinstance(statement, For) and self.sizes)
        ):
            return [self._marker(original), statement]
        return [statement]

    def _size_tests(self, statement: Statement) -> Iterator[Statement]:
        """Guards that each variable to which the statement adds .5 or the like is at least 1."""
        for read in self._large.get(statement, ()):
            known_as(read, read.range, "2")  # it now comes before any read that would report this
            size = Variable("size", role=Role.TEMPORARY)
            test = Assign(statement.origin, [derive(op.ABS, read)], size)
            self.bounds[test] = Range(int(1 / self.guesses.scaling.units[read.variable]), EXACT - 1)
            yield from (self._marker(self.originals[statement]), test)

    def _own_dim(self, dim: Dim, original: Statement) -> list[Statement]:
        """The sizes are all tested before any is kept, since the old array may still be needed."""
        shape, origin = self.guesses.shapes[dim.variable], dim.origin
        dim.variable = self.own[dim.variable]
        testing: list[Statement] = []
        keeping: list[Statement] = []
        for index, (axis, size) in enumerate(zip(shape, self.sizes[dim.variable], strict=True)):
            wanted = Variable("wanted", role=Role.TEMPORARY)
            testing += [self._marker(original), Assign(origin, [dim.operands[index]], wanted)]
            self.bounds[testing[-1]] = axis
            keeping.append(Assign(origin, [load(wanted, axis)], size))
            dim.operands[index] = load(size, axis)
        return [*testing, *keeping, dim]

    def _marker(self, original: Statement) -> Statement:
        marker = Comment(original.origin, [], "")
        self.markers[marker] = original
        return marker


def _steps_by_whole(end: Statement, bounds: dict[Variable, Range]) -> bool:
    step = end.operands[2] if isinstance(end, Next) else None
    return isinstance(step, Load) and (step.range.exact or step.variable in bounds)


def _variables(blocks: list[Block]) -> list[Variable]:
    statements = [each for block in blocks for each in block.statements]
    nodes = walk(*(root for each in statements for root in each.operands))
    read = (node.variable for node in nodes if isinstance(node, Load | Element))
    return list(dict.fromkeys([*read, *filter(None, map(written_variable, statements))]))
