"""Lowers a listing to basic blocks.

Control flow starts in its general form, with every edge that the ROM could take. Range analysis
finds the edges that it cannot.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tapsmith.ir import primitives as op
from tapsmith.ir.commands import Commands
from tapsmith.ir.expressions import effects, variables
from tapsmith.ir.hand_overs import NO_HAND_OVERS, HandOvers, loop_part_names, refusal_of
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
    Do,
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
from tapsmith.ir.operations import Operations, failure
from tapsmith.ir.routes import (
    EDIT_LINE,
    POKED_JUMP,
    Destination,
    Ending,
    NoJump,
    Place,
    Routes,
    Row,
    Step,
    following,
    is_resumed_after,
    obeyed,
)
from tapsmith.ir.scope import Scope
from tapsmith.ir.splitting import split_deep_expressions
from tapsmith.syntax import tree
from zxruntime.basic import variables as stored
from zxruntime.machine.sysvars import NSPPC

# Past the last line the ROM reports OK. From 32768 it looks for the statement in the edit line.
_LAST_PROGRAM_LINE, _LAST_LINE = 32767, 61439
_NAME = re.compile(r"[a-z][a-z0-9]*(\$|\(\))?")

#: Commands to put before some statements, each with its one operand.
Insertions = Mapping[Origin, Sequence[tuple[op.Primitive, float]]]


def build(
    lines: Sequence[tree.Line],
    start: int | None = None,
    saved_variables: bytes = b"",
    insertions: Insertions | None = None,
    resumable: bool = False,
    hand_overs: HandOvers = NO_HAND_OVERS,
) -> Program:
    """Lowers a program that starts at a line, or else as RUN does.

    If `resumable`, SAVE LINE has an edge to where its copy restarts.
    """
    # Without an auto-start line, RUN clears the variables. No listing can use a damaged name.
    saved = stored.decode(saved_variables) if start is not None else {}
    saved = {name: value for name, value in saved.items() if _NAME.fullmatch(name)}
    program = _Builder(lines, saved, insertions or {}, resumable, hand_overs).build(start or 0)
    split_deep_expressions(program)
    return program


class _Exit(NamedTuple):
    """A block that ends with NEXT or RETURN, and the block after that statement."""

    block: Block
    way_on: Block


class _Builder:
    def __init__(
        self,
        lines: Sequence[tree.Line],
        saved: Mapping[str, stored.Variable],
        insertions: Insertions,
        resumable: bool,
        hand_overs: HandOvers,
    ) -> None:
        self.saved, self.insertions, self.resumable = saved, insertions, resumable
        self.hand_overs = hand_overs
        loops = [each for each in saved.values() if isinstance(each, stored.LoopVariable)]
        self.routes = Routes(lines, [Origin(each.line, each.statement) for each in loops])
        steps = list(self.routes.steps())
        self.scope = Scope((obeyed(step.statement) for step in steps), self.routes.definitions())
        self.operations = Operations(self.scope, self.routes.has_fn_in_text())
        self.code = Commands(self.operations, _block(Origin(0, 1)))
        self.blocks = [self.code.block]
        self.starts = [_block(Origin(line.number, 1)) for line in lines]
        #: The block at each place that a jump can come to, apart from the starts of lines.
        self.places: dict[Place, Block] = {}
        self.begun: set[Place] = set()
        #: A FOR's identity is its index among the statements. Later numbers are for loops that
        #: go back to somewhere other than the body of a FOR.
        self.identities: dict[tuple[str, Destination], int] = {}
        for index, step in enumerate(steps):
            if isinstance(step.statement, tree.For):
                self.identities.setdefault((step.statement.name, step.after), index)
        self.spare_identity = len(steps)
        #: For each counter, where NEXT goes back to with each identity.
        self.loops: dict[str, dict[int, Destination]] = {}
        self.loop_places: dict[int, Origin] = {}
        self.nexts: list[tuple[str, _Exit]] = []
        self.returns: list[_Exit] = []
        #: Blocks that a RETURN comes to, where what happens next depends on which RETURN it was.
        self.lost_returns: list[tuple[Block, Destination]] = []

    def build(self, start: int) -> Program:
        self._restore()
        if self.routes.searches.row_for(start) == len(self.starts):
            self.code.origin = Origin(EDIT_LINE, 1)  # it ends in the command that started it
        self._end(self._jump(Constant(start)))
        for row, steps in enumerate(self.routes.rows):
            self._begin(self.starts[row])
            self._steps(steps, row)
        for place, steps in self.routes.tails.items():
            self.code.origin = place.origin
            if self._begin_at(place):
                self._steps(steps, place.row)
        self._link_nexts()
        self._link_lost_returns()
        data = [
            Datum(line, self.operations.lower(item) if item else failure(op.Type.NUMBER, "E"))
            for line, item in self.routes.data()
        ]
        functions = [self.operations.function(name) for name in self.scope.definitions]
        named = self.scope.named_variables()
        return Program(self.blocks, data, functions, named, loop_places=self.loop_places)

    def _restore(self) -> None:
        """Sets the variables that were saved with the program."""
        self.scope.note_saved(self.saved)
        for name, value in self.saved.items():
            variable = self.scope.variable(name.removesuffix("()"), name.endswith("()"))
            if isinstance(value, stored.NumberArray | stored.CharacterArray):
                sizes: list[Expression] = [Constant(size) for size in value.dimensions]
                self.code.add(Dim(self.code.origin, sizes, variable, value[1]))
            elif isinstance(value, stored.LoopVariable):
                identity = self._identity(name, Origin(value.line, value.statement))
                numbers = [value.value, value.limit, value.step, identity]
                for part, number in zip(self.scope.loop_parts(name), numbers, strict=True):
                    self._assign(part, Constant(number))
                self._keep_loop(name, Origin(value.line, value.statement))
            else:
                self._assign(variable, Constant(value))

    def _steps(self, steps: Sequence[Step], row: int) -> None:
        """Lowers the rest of a line, or as much as has not been lowered already."""
        for step in steps:
            self.code.origin = origin = step.after.origin
            for command, operand in self.insertions.get(origin, ()):
                self.code.do(command, Constant(operand))
            if origin in self.hand_overs.always:
                self._hand_over_if(op.STATEMENT_REFUSED)
            self._lower(step.statement, step)
            if is_resumed_after(step.statement) and not self._begin_at(step.after):
                return
        self._end(Jump(self.code.origin, [], [self._line(row + 1)]))

    def _lower(self, statement: tree.Statement, step: Step) -> None:
        """Lowers a statement. After FOR, NEXT and GO SUB, the caller begins the next block."""
        origin = self.code.origin
        match statement:
            case tree.If(condition):
                then = self._following()
                targets = [then, self._line(step.after.row + 1)]
                self._end(Branch(origin, [self.operations.lower(condition)], targets), then)
            case tree.For():
                self._for(statement, step, self._block_at(step.after))
            case tree.Next(name):
                self._next(name, self._block_at(step.after))
            case tree.Nonsense(before=tree.For() as loop):
                self._for(loop, step, self._stop("C"))
                self._begin(self._following())
            case tree.Nonsense(before=tree.Next(name)):
                self._next(name, self._stop("C"))
                self._begin(self._following())
            case tree.Command("GO TO", (line,)):
                self._leave(self._jump(self.operations.lower(line)))
            case tree.Command("GO SUB", (line,)):
                entry = self._aside(self._jump(self.operations.lower(line)))
                self._end(Call(origin, [], [entry, self._after_return()]))
            case tree.Command(keyword, (_, number)) if keyword == POKED_JUMP:
                self._poked_jump(self.routes.poked_jump(statement), self.operations.lower(number))
            case tree.Command("RUN", arguments):
                self._run(self.operations.lower(arguments[0]) if arguments else Constant(0))
            case tree.Command("CONTINUE"):  # there has been no report to continue from
                self._leave(self._jump(Constant(0)))
            case tree.Command("RETURN"):
                self.returns.append(_Exit(self.code.block, way_on := self._following()))
                self._end(Return(origin, [], []), way_on)
            case tree.Command("STOP"):
                self._leave(Stop(origin, [], [], "9"))
            case tree.Command("CAT" | "ERASE" | "FORMAT" | "MOVE"):
                self._leave(Stop(origin, [], [], "O"))
            case tree.Command("NEW"):
                self.code.do(op.NEW)
                self._leave(Stop(origin, [], [], None))
            case tree.Command("SPECTRUM"):
                self.code.lower(statement)
                self._leave(Stop(origin, [], [], "0"))
            case tree.Tape("LOAD", kind="", ram_disk=True):
                self.code.lower(statement)
                self._leave(Stop(origin, [], [], None))
            case tree.Tape("LOAD" | "MERGE", name, "", ram_disk=False):
                self.code.do(op.LOAD_PROGRAM, self.operations.lower(name))
                self._leave(Stop(origin, [], [], None))
            case tree.Tape("SAVE", name, "" | "LINE", arguments, ram_disk=False):
                self._save(*self.operations.lower_all([name, *arguments]))
            case tree.Tape("SAVE", name, "" | "LINE", arguments) if self.resumable:
                self.code.do(op.CHECK_128)
                self.code.do(op.USE_RAM_DISK)
                self._save(*self.operations.lower_all([name, *arguments]))
            case tree.Nonsense(before=before):
                if before:
                    self._lower(before, step)
                self._leave(Stop(origin, [], [], "C"))
            case _ if origin in self.hand_overs.places and (refusal := refusal_of(statement)):
                self._refusable(statement, refusal)
            case _:
                self.code.lower(statement)

    def _refusable(self, statement: tree.Statement, refusal: op.Primitive) -> None:
        if refusal is op.DIM_REFUSED:
            self.code.do(op.BEGIN_DIM, Constant(0))
        self.code.lower(statement)
        self._hand_over_if(refusal)

    def _hand_over_if(self, refusal: op.Primitive) -> None:
        origin, way_on = self.code.origin, self._following()
        leave = self._aside(Stop(origin, [], [], None))
        leave.body.append(Do(origin, [Apply(op.HAND_OVER)]))
        self._end(Branch(origin, [Apply(refusal)], [leave, way_on]), way_on)

    def _keep_loop(self, counter: str, back: Origin) -> None:
        """Notes what the ROM would keep in a FOR's variable, if it may be handed that."""
        if counter in self.hand_overs.counters:
            _, limit, step, _ = self.scope.loop_parts(counter)
            values = [Load(limit), Load(step), *map(Constant, back)]
            for name, value in zip(loop_part_names(counter), values, strict=True):
                self._assign(self.scope.variable(name), value)

    def _for(self, statement: tree.For, where: Step, body: Block) -> None:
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
        own = identity = self._identity(statement.name, following(self.code.origin))
        back = self.loops[statement.name][identity]
        if not isinstance(back, Place) or self._block_at(back) is not body or back in self.begun:
            own = self._new_identity()  # no NEXT comes back to the body of this FOR
        for variable, value in [*assignments, (loop, Constant(identity))]:
            self._assign(variable, value)
        self._keep_loop(statement.name, following(self.code.origin))
        skip = self._target(self.routes.way_past(where, statement), body)
        operands: list[Expression] = [Load(counter), Load(limit), Load(step)]
        self._end(For(self.code.origin, operands, [body, skip], own))

    def _identity(self, name: str, place: Origin) -> int:
        """The number that tells a NEXT of this name to go back to this line and statement."""
        back = self.routes.destination(place)
        if (name, back) not in self.identities:
            self.identities[name, back] = self._new_identity()
        identity = self.identities[name, back]
        self.loops.setdefault(name, {})[identity] = back
        self.loop_places[identity] = place
        return identity

    def _new_identity(self) -> int:
        self.spare_identity += 1
        return self.spare_identity - 1

    def _next(self, name: str, way_on: Block) -> None:
        counter, _, step, _ = parts = self.scope.loop_parts(name)
        self._assign(counter, Apply(op.ADD, Load(counter), Load(step)))
        self._end(Next(self.code.origin, list(map(Load, parts)), [way_on], []))
        self.nexts.append((name, _Exit(self.code.block, way_on)))

    def _link_nexts(self) -> None:
        """Gives each NEXT its ways back, now that every loop of its name is known."""
        bodies = {
            identity: self._block_at(back)
            for loops in self.loops.values()
            for identity, back in loops.items()
            if isinstance(back, Place)
        }
        for name, (block, way_on) in self.nexts:
            end, loops = block.end, self.loops.get(name, {})
            assert isinstance(end, Next)
            self.code.origin, end.identities = end.origin, sorted(loops)
            end.targets += [bodies.get(n) or self._target(loops[n], way_on) for n in end.identities]

    def _after_return(self) -> Block:
        """The block that the current GO SUB is returned to."""
        back = self.routes.destination(following(self.code.origin))
        if isinstance(back, NoJump) or (isinstance(back, Ending) and not back.origin):
            self.lost_returns.append((self._stop("N"), back))
            return self.lost_returns[-1][0]
        return self._target(back, self.code.block)

    def _link_lost_returns(self) -> None:
        """Has each RETURN note which it is, if its report or its way on may be needed."""
        if not self.lost_returns:
            return
        which = Variable("last_return", role=Role.TEMPORARY)
        for index, (block, _) in enumerate(self.returns):
            block.body.append(Assign(block.end.origin, [Constant(index)], which))
        choices: dict[Destination, Block] = {}
        for landing, back in self.lost_returns:
            for index, (block, way_on) in enumerate(self.returns if back not in choices else ()):
                self.code.origin = origin = block.end.origin
                choice = self._target(back, way_on)
                if index:
                    test = Apply(op.EQUAL, Load(which), Constant(index))
                    choice = self._aside(Branch(origin, [test], [choice, choices[back]]))
                choices[back] = choice
            if back in choices:
                landing.end = Jump(landing.origin, [], [choices[back]])

    def _target(self, destination: Destination, way_on: Block) -> Block:
        """The block that the current statement jumps to. With no jump, that leads to `way_on`."""
        match destination:
            case Place():
                return self._block_at(destination)
            case Row(index):
                return self._aside(Jump(self.code.origin, [], [self._line(index)]))
            case Ending(report, origin):
                return self._aside(Stop(origin or self.code.origin, [], [], report))
        return self._aside(Jump(self.code.origin, [], [way_on]))

    def _block_at(self, place: Place) -> Block:
        if place not in self.places:
            self.places[place] = _block(following(place.origin))
        return self.places[place]

    def _begin_at(self, place: Place) -> bool:
        """Begins the block at a place, unless that has been lowered already."""
        if is_new := place not in self.begun:
            self.begun.add(place)
            self._begin(self._block_at(place))
        return is_new

    def _run(self, line: Expression) -> None:
        """Lowers RUN, whose line is worked out before the variables are cleared."""
        jump = self._jump(line)
        self.code.block.end = jump
        for index, target in enumerate(jump.targets):
            self._begin(Block(self.code.origin, Jump(self.code.origin, [], [target])))
            self.code.do(op.RESTORE, Constant(0))
            self.code.do(op.CLEAR, Constant(0))
            jump.targets[index] = self.code.block
        self._begin(self._following())

    def _poked_jump(self, destinations: Sequence[Destination], number: Expression) -> None:
        """Tries each statement's number. Any other is left to the POKE, which cannot be obeyed."""
        held, way_on = Variable("statement", role=Role.TEMPORARY), self._following()
        self._assign(held, number)
        for index, destination in enumerate(destinations):
            test, other = Apply(op.EQUAL, Load(held), Constant(index)), self._following()
            targets = [self._target(destination, way_on), other]
            self._end(Branch(self.code.origin, [test], targets), other)
        self.code.do(op.POKE, Constant(NSPPC), Load(held))
        self._end(Jump(self.code.origin, [], [way_on]), way_on)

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
        origin, searches = self.code.origin, self.routes.searches
        if isinstance(line, Constant) and line.range.whole and 0 <= line.range.low <= 9999:
            return Jump(origin, [], [self._line(searches.row_for(line.range.low))])
        # A line that is out of order is listed too, so that any line's number can be a key.
        lines = sorted({start.origin.line for start in self.starts})
        targets = [self.starts[searches.row_for(number)] for number in lines]
        targets += [self._stop("0"), self._aside(Stop(Origin(EDIT_LINE, 255), [], [], "N"))]
        return Dispatch(origin, [line], targets, [*lines, _LAST_PROGRAM_LINE, _LAST_LINE])

    def _line(self, row: int) -> Block:
        return self.starts[row] if row < len(self.starts) else self._stop("0")

    def _stop(self, report: str) -> Block:
        return self._aside(Stop(self.code.origin, [], [], report))

    def _aside(self, end: Terminator) -> Block:
        """Adds a block that holds only this terminator, on behalf of the current statement."""
        self.blocks.append(Block(self.code.origin, end))
        return self.blocks[-1]

    def _following(self) -> Block:
        return _block(following(self.code.origin))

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
