"""Lowers a listing to basic blocks.

Control flow starts in its general form, with every edge that the ROM could take. Range analysis
finds the edges that it cannot.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from tapsmith.ir import primitives as op
from tapsmith.ir.commands import Commands
from tapsmith.ir.expressions import effects, variables
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Call,
    Constant,
    Datum,
    Dim,
    Dispatch,
    Expression,
    For,
    Jump,
    Load,
    Next,
    Origin,
    Program,
    Return,
    Role,
    Stop,
    Terminator,
    Variable,
)
from tapsmith.ir.operations import Operations
from tapsmith.ir.scope import Scope, numbered
from tapsmith.syntax import tree
from zxruntime.basic.variables import CharacterArray, LoopVariable, NumberArray, decode

# Past the last line the ROM reports OK. From 32768 it looks for the statement in the edit line.
_LAST_PROGRAM_LINE, _LAST_LINE = 32767, 61439
_EDIT_LINE = Origin(65534, 255)


def build(
    lines: Sequence[tree.Line],
    start: int | None = None,
    saved_variables: bytes = b"",
    costs: Mapping[Origin, int] | None = None,
    resumable: bool = False,
) -> Program:
    """`costs` become SPENDs. If `resumable`, SAVE LINE has an edge to where its copy restarts."""
    return _Builder(lines, costs or {}, resumable).build(start, saved_variables)


class _Builder:
    def __init__(
        self, lines: Sequence[tree.Line], costs: Mapping[Origin, int], resumable: bool
    ) -> None:
        self.lines, self.costs, self.resumable = lines, costs, resumable
        self.listing = list(numbered(lines))
        self.scope = Scope(self.listing)
        self.operations = Operations(self.scope)
        self.code = Commands(self.operations, _block(Origin(0, 1)))
        self.blocks = [self.code.block]
        self.starts = [_block(Origin(line.number, 1)) for line in lines]
        # The ROM takes the first line in memory that is not below the number, sorted or not.
        self.numbers: list[int] = []
        for line in lines:
            self.numbers.append(max([line.number, *self.numbers[-1:]]))
        #: The block after each FOR and NEXT, by the statement's index in the listing.
        self.after: dict[int, Block] = {}
        self.fors: dict[str, list[int]] = {}
        self.nexts: dict[str, list[int]] = {}
        for index, (origin, statement) in enumerate(self.listing):
            if isinstance(statement, tree.For | tree.Next):
                self.after[index] = _block(Origin(origin.line, origin.statement + 1))
                found = self.fors if isinstance(statement, tree.For) else self.nexts
                found.setdefault(statement.name, []).append(index)

    def build(self, start: int | None, saved_variables: bytes) -> Program:
        if start is not None:
            self._restore(saved_variables)
        if not self.numbers or self.numbers[-1] < (start or 0):
            self.code.origin = Origin(_EDIT_LINE.line, 1)  # it ends in the command that started it
        self._end(self._jump(Constant(start or 0)))
        index = 0
        for row, line in enumerate(self.lines):
            self._begin(self.starts[row])
            for _ in line.statements:
                self._statement(index, row)
                index += 1
            self._end(Jump(self.code.origin, [], [self._line(row + 1)]))
        data = [
            Datum(origin.line, self.operations.lower(item))
            for origin, statement in self.listing
            if isinstance(statement, tree.Data)
            for item in statement.items
        ]
        functions = [self.operations.function(name) for name in self.scope.definitions]
        return Program(self.blocks, data, functions, self.scope.named_variables())

    def _restore(self, area: bytes) -> None:
        saved = decode(area)
        for name, value in saved.items():
            if isinstance(value, CharacterArray):
                self.scope.text_ranks[name].add(len(value.dimensions))
        for name, value in saved.items():
            variable = self.scope.variable(name.removesuffix("()"), name.endswith("()"))
            if isinstance(value, NumberArray | CharacterArray):
                sizes: list[Expression] = [Constant(size) for size in value.dimensions]
                self.code.add(Dim(self.code.origin, sizes, variable, value[1]))
            elif isinstance(value, LoopVariable):
                place = Origin(value.line, value.statement)
                loop = [i for i in self.fors.get(name, ()) if self.after[i].origin == place]
                numbers = [*value[:3], *loop[:1]] if loop else value[:1]
                for part, number in zip(self.scope.loop_parts(name), numbers, strict=False):
                    self._assign(part, Constant(number))
            else:
                self._assign(variable, Constant(value))

    def _statement(self, index: int, row: int) -> None:
        origin, statement = self.listing[index]
        self.code.origin = origin
        if origin in self.costs:
            self.code.do(op.SPEND, Constant(self.costs[origin]))
        self._lower(statement, index, row)

    def _lower(self, statement: tree.Statement, index: int, row: int) -> None:
        origin = self.code.origin
        match statement:
            case tree.If(condition):
                then = self._following()
                targets = [then, self._line(row + 1)]
                self._end(Branch(origin, [self.operations.lower(condition)], targets), then)
            case tree.For():
                self._for(index, statement)
            case tree.Next(name):
                self._next(index, name)
            case tree.Command("GO TO", (line,)):
                self._leave(self._jump(self.operations.lower(line)))
            case tree.Command("GO SUB", (line,)):
                resume = self._following()
                entry = self._aside(self._jump(self.operations.lower(line)))
                self._end(Call(origin, [], [entry, resume]), resume)
            case tree.Command("RUN", arguments):
                self._run(self.operations.lower(arguments[0]) if arguments else Constant(0))
            case tree.Command("CONTINUE"):  # there has been no report to continue from
                self._leave(self._jump(Constant(0)))
            case tree.Command("RETURN"):
                self._leave(Return(origin, [], []))
            case tree.Command("STOP"):
                self._leave(Stop(origin, [], [], "9"))
            case tree.Command("CAT" | "ERASE" | "FORMAT" | "MOVE"):
                self._leave(Stop(origin, [], [], "O"))
            case tree.Command("NEW"):
                self.code.do(op.NEW)
                self._leave(Stop(origin, [], [], None))
            case tree.Tape("LOAD" | "MERGE", name, ""):
                self.code.do(op.LOAD_PROGRAM, self.operations.lower(name))
                self._leave(Stop(origin, [], [], None))
            case tree.Tape("SAVE", name, "" | "LINE", arguments):
                self._save(*self.operations.lower_all([name, *arguments]))
            case tree.Nonsense(before=before):
                if before:
                    self._lower(before, index, row)
                self._leave(Stop(origin, [], [], "C"))
            case _:
                self.code.lower(statement)

    def _for(self, index: int, statement: tree.For) -> None:
        counter, limit, step, loop = self.scope.loop_parts(statement.name)
        start = self.operations.lower(statement.start)
        bound = self.operations.lower(statement.limit)
        stride = self.operations.lower(statement.step) if statement.step else Constant(1)
        # The limit and the step see the counter's old value.
        if counter in variables(bound, stride) or effects(bound, stride) & op.Effect.EVALUATES:
            held = Variable(f"{counter.name}_start", role=Role.TEMPORARY)
            assignments = [(held, start), (limit, bound), (step, stride), (counter, Load(held))]
        else:
            assignments = [(counter, start), (limit, bound), (step, stride)]
        for variable, value in [*assignments, (loop, Constant(index))]:
            self._assign(variable, value)
        nexts = self.nexts.get(statement.name, [])
        found = bisect_left(nexts, index)
        skip = self.after[nexts[found]] if found < len(nexts) else self._stop("I")
        operands: list[Expression] = [Load(counter), Load(limit), Load(step)]
        body = self.after[index]
        self._end(For(self.code.origin, operands, [body, skip], index), body)

    def _next(self, index: int, name: str) -> None:
        counter, _, step, _ = parts = self.scope.loop_parts(name)
        self._assign(counter, Apply(op.ADD, Load(counter), Load(step)))
        fors = self.fors.get(name, [])
        targets = [self.after[each] for each in (index, *fors)]
        self._end(Next(self.code.origin, list(map(Load, parts)), targets, fors.copy()), targets[0])

    def _run(self, line: Expression) -> None:
        """The line is worked out while there are still variables to work it out from."""
        jump = self._jump(line)
        self.code.block.end = jump
        for index, target in enumerate(jump.targets):
            self._begin(Block(self.code.origin, Jump(self.code.origin, [], [target])))
            self.code.do(op.RESTORE, Constant(0))
            self.code.do(op.CLEAR, Constant(0))
            jump.targets[index] = self.code.block
        self._begin(self._following())

    def _save(self, name: Expression, line: Expression | None = None) -> None:
        line = line or Constant(op.NO_START)
        if not self.resumable:
            self.code.do(op.SAVE_PROGRAM, name, line)
            return
        held = Variable("line", role=Role.TEMPORARY)
        self._assign(held, line)
        starts = not (isinstance(line, Constant) and line.value == op.NO_START)
        saved, reloaded = self._following(), self._following()
        saving = Apply(op.SAVE_PROGRAM, name, Load(held))
        self._end(Branch(self.code.origin, [saving], [reloaded, saved]), reloaded)
        if starts:
            self.code.do(op.RESTORE, Constant(0))
            self._end(self._jump(Load(held)), saved)
        else:
            self._run(Constant(0))
            self._end(Jump(self.code.origin, [], [saved]), saved)

    def _jump(self, line: Expression) -> Terminator:
        origin = self.code.origin
        if isinstance(line, Constant) and line.range.whole and 0 <= line.range.low <= 9999:
            return Jump(origin, [], [self._line(bisect_left(self.numbers, line.range.low))])
        rows = {number: row for row, number in reversed(list(enumerate(self.numbers)))}
        lines = sorted(rows)
        targets = [self.starts[rows[number]] for number in lines]
        targets += [self._stop("0"), self._aside(Stop(_EDIT_LINE, [], [], "N"))]
        return Dispatch(origin, [line], targets, [*lines, _LAST_PROGRAM_LINE, _LAST_LINE])

    def _line(self, row: int) -> Block:
        return self.starts[row] if row < len(self.starts) else self._stop("0")

    def _stop(self, report: str) -> Block:
        return self._aside(Stop(self.code.origin, [], [], report))

    def _aside(self, end: Terminator) -> Block:
        """A block of the current statement's that holds only this."""
        self.blocks.append(Block(self.code.origin, end))
        return self.blocks[-1]

    def _following(self) -> Block:
        return _block(Origin(self.code.origin.line, self.code.origin.statement + 1))

    def _assign(self, variable: Variable, value: Expression) -> None:
        self.code.add(Assign(self.code.origin, [value], variable))

    def _begin(self, block: Block) -> None:
        self.blocks.append(block)
        self.code.block = block

    def _end(self, end: Terminator, then: Block | None = None) -> None:
        self.code.block.end = end
        if then:
            self._begin(then)

    def _leave(self, end: Terminator) -> None:
        self._end(end, self._following())


def _block(origin: Origin) -> Block:
    return Block(origin, Stop(origin, [], [], None))
