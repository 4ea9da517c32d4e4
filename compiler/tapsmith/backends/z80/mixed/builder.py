"""Lowers the hot lines to one IR program, which can be entered at any of their statements.

It keeps nothing from one statement to the next: every variable is read from and written to the
interpreter's own. So it can hand any statement to the interpreter, and take over again after it.
"""

from collections.abc import Sequence

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.backends.z80.mixed import tables
from tapsmith.backends.z80.mixed.functions import written_out
from tapsmith.backends.z80.mixed.guesses import Guesses
from tapsmith.backends.z80.mixed.heat import Heat
from tapsmith.backends.z80.mixed.parameters import PrintedCall, printed_call
from tapsmith.backends.z80.mixed.tables import NUMBER_SIZE, NotCompiled, Tables
from tapsmith.backends.z80.mixed.text import Statement, Text
from tapsmith.backends.z80.mixed.variables import (
    Access,
    Shared,
    held_in,
    is_setting,
    whole_constant,
)
from tapsmith.diagnostics import NeedsInterpreter
from tapsmith.ir import interop
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.ir.builder import Insertions
from tapsmith.ir.commands import Commands
from tapsmith.ir.expressions import action_of, applies, derive, effects, own_effects, variables
from tapsmith.ir.nodes import Block, Expression, Origin
from tapsmith.ir.operations import Operations
from tapsmith.ir.routes import Place, following, obeyed
from tapsmith.ir.scope import Scope
from tapsmith.syntax import tree
from zxruntime.basic import variables as stored
from zxruntime.machine.tape import MAX_LINE_NUMBER

_LONGEST_STATEMENT = 400  # bytes; this keeps the trees shallow
_LIKELY_CALLERS = 4  # to try each costs a tenth as much as to look one up
_FREE_MEMORY = 7962
#: The commands that the library runs without the interpreter's help.
_COMMANDS = {
    *(op.OPEN_PRINT, op.OPEN_GRAPHICS, op.STREAM, op.PRINT_TEXT, op.PRINT_NUMBER, op.NEWLINE),
    *(op.COMMA, op.AT, op.TAB, *op.TEMPORARY.values(), *op.PERMANENT.values()),
    *(op.PLOT, op.DRAW, op.ARC, op.CIRCLE, op.BORDER, op.CLS, op.BEEP, op.PAUSE),
    *(op.OUT, op.RANDOMIZE, op.POKE, op.RESTORE),
}
#: The assignments after which DEST may not be where the ROM leaves it.
_LEAVE_OTHER_DEST = (interop.STORE_STRING, interop.SLICE_TARGET)
_SIMPLE = (tree.Let, tree.Read, tree.Print, tree.Graphic, tree.Command)
_KEYWORDS = {*op.COLOURS, "BORDER", "CLS", "BEEP", "PAUSE", "OUT", "RANDOMIZE", "POKE", "RESTORE"}


def ways_back(statements: Sequence[Statement]) -> list[Statement]:
    """Stand-ins for where NEXT and RETURN go if their FOR or GO SUB was the last in its line."""
    return [
        Statement(tree.Empty(), following(x.origin), x.row, x.end, x.end, x.next_line, False, True)
        for x in statements
        if x.is_last and (isinstance(x.node, tree.For) or x.keyword == "GO SUB")
    ]


class Builder:
    def __init__(
        self,
        text: Text,
        hot: Sequence[Statement],
        slots: Tables,
        saved: bytes,
        waits: Insertions,
        guesses: Guesses,
        use: MemoryUse,
    ) -> None:
        """`hot` are the statements to compile, in order, and `saved` the tape's variables."""
        self._text, self._hot, self._tables, self._waits = text, hot, slots, waits
        self._use = use
        self._scope = Scope(
            (obeyed(x.node) for row in text.rows for x in row), text.routes.definitions()
        )
        self._scope.note_saved(stored.decode(saved))
        self._operations = Operations(self._scope, val_calls_fn=False)
        self._starts = {each.origin: _block(each.origin) for each in (*hot, *ways_back(hot))}
        self._blocks: list[Block] = []
        self._shared = Shared(slots, self._scope.text_ranks, guesses)
        self._callers = Heat(text, {}).callers_by_row(hot)
        self._fn_callers = {each.origin for each in hot if text.calls_function(each)}
        self._latest_for: dict[str, Origin] = {}
        #: The statements at which the program can start. It numbers them from 1.
        self.entries: list[Origin] = []
        #: Those that it does not merely hand back to the interpreter.
        self.compiled: set[Origin] = set()
        #: The rows that must not change.
        self.relied_on = {each.row for each in hot}

    def build(self) -> ir.Program:
        for statement in self._hot:
            self._lower(statement)
            for way_back in ways_back([statement]):
                block = self._begin(way_back.origin, statement)
                block.end = self._jump(block, self._after_line(statement))
                self.entries.append(way_back.origin)
        origin = Origin(0, 1)
        targets = [self._starts[each] for each in self.entries]
        numbers = list(range(1, len(targets) + 1))
        start = Block(origin, ir.Dispatch(origin, [derive(interop.ENTRY_NUMBER)], targets, numbers))
        return ir.Program([start, *self._blocks])

    def _begin(self, origin: Origin, statement: Statement) -> Block:
        self._blocks.append(block := self._starts[origin])
        _do(block, derive(interop.BEGIN_STATEMENT, self._tables.record(statement.origin)))
        return block

    def _lower(self, statement: Statement) -> None:
        origin = statement.origin
        block = self._begin(origin, statement)
        waits = [ir.Apply(x, ir.Constant(amount)) for x, amount in self._waits.get(origin, ())]
        work, count = _block(origin), len(self._blocks)
        try:
            is_long = statement.end - statement.start > _LONGEST_STATEMENT
            if is_long or origin in self._use.stack_users:
                raise NotCompiled
            end = self._statement(statement, work)
            if any(_may_meet_defect(*each.operands) for each in (*work.body, end)):
                raise NotCompiled
        except (NotCompiled, NeedsInterpreter):
            del self._blocks[count:]
            _do(block, *waits, derive(interop.RETRY))
        else:
            # A retry goes back to this place in the DATA, so every way in must note it. The
            # statement loop goes straight to `retry` for a READ that is not compiled.
            if isinstance(statement.node, tree.Read):
                _do(block, derive(interop.START_READING))
            _do(block, *waits)
            block.body += work.body
            block.end = end
            self.compiled.add(origin)
        if origin in self.compiled or origin in self._waits:
            self.entries.append(origin)
        if isinstance(statement.node, tree.For):
            self._latest_for[statement.node.name] = following(origin)

    def _statement(self, statement: Statement, block: Block) -> ir.Terminator:
        node = statement.node
        match node:
            case tree.Rem():
                return self._jump(block, self._after_line(statement))
            case tree.Data() | tree.DefFn() | tree.Empty():
                pass
            case tree.If(condition):
                ways = [self._after(statement), self._after_line(statement)]
                return ir.Branch(
                    block.origin, [self._value(block, self._expression(condition))], ways
                )
            case tree.For():
                return self._for(node, statement, block)
            case tree.Next(name):
                return self._next(name, statement, block)
            case tree.Command("GO TO" | "GO SUB", (line,)):
                return self._go(statement, self._expression(line), block)
            case tree.Command("RETURN"):
                return self._return(statement, block)
            case tree.Command("CLEAR", ramtop):
                value = self._expression(ramtop[0]) if ramtop else ir.Constant(0)
                keep = derive(interop.PUT_WORD, self._tables.loop_parts, self._value(block, value))
                _do(block, keep, derive(op.CLS), derive(interop.LEAVE_BY_CLEAR))
                return block.end
            case _ if isinstance(node, _SIMPLE) and statement.keyword in (None, *_KEYWORDS):
                commands = Commands(self._operations, _block(block.origin))
                call = printed_call(statement, self._text, self._use.parameters)
                commands.lower(call.printed if call else node)
                self._plain(statement, commands.block.body, block, call)
            case _:
                raise NotCompiled
        return self._jump(block, self._after(statement))

    def _expression(self, node: tree.Expression) -> Expression:
        return self._without_calls(self._operations.lower(node))

    def _without_calls(self, node: Expression) -> Expression:
        definitions: set[Origin] = set()
        node = written_out(node, definitions)
        for origin in definitions:
            row = self._text.searches.row_for(origin.line)
            found = (
                x.node
                for each in self._text.rows[row : row + 1]
                for x in each
                if x.origin == origin
            )
            if not isinstance(next(found, None), tree.DefFn) or not self._text.is_regular(row):
                raise NotCompiled
            self.relied_on.add(row)
        return node

    def _access(self, block: Block, *roots: Expression, has_steps: bool = False) -> Access:
        # VAL is compiled only for numerals, so it does not act.
        nodes = (
            x for x in ir.walk(*roots) if isinstance(x, ir.Apply) and x.primitive is not op.VAL
        )
        is_repeatable = not has_steps and not any(own_effects(x) & op.Effect.ACTS for x in nodes)
        return Access(block.origin, self._shared, is_repeatable, block.origin in self._fn_callers)

    def _value(self, block: Block, node: Expression) -> Expression:
        access = self._access(block, node)
        value = access.value(node)
        block.body += access.preamble
        return value

    def _plain(
        self,
        statement: Statement,
        steps: list[ir.Statement],
        block: Block,
        call: PrintedCall | None,
    ) -> None:
        """Rewrites a statement that does not jump, from its usual IR."""
        for step in steps:
            step.operands = [*map(self._without_calls, step.operands)]
        operands = [x for step in steps for x in (action_of(step) or step).operands]
        acting = [x for x in steps if not applies(x.operands[0], op.OPEN_GRAPHICS)]
        access = self._access(block, *operands, has_steps=len(acting) > 1)
        commands: list[Expression] = []
        last_call = [*filter(_printed_usr, steps)][-1:] if call else []
        for step in steps:
            if call and step in last_call and (usr := _printed_usr(step)):
                commands += self._call_in_print(call, usr, access)
            else:
                commands += self._commands(step, access)
        if isinstance(statement.node, tree.Read):
            # Repeating the whole READ must give each target the same item again.
            targets = [*map(_target, steps)]
            wholes = (x.operands[0] if isinstance(x, ir.Apply) else x for x in targets)
            assigned = {each.variable for each in wholes if isinstance(each, ir.Load | ir.Element)}
            subscripts = [x for each in targets for x in each.operands]
            if effects(*subscripts) or (len(steps) > 1 and assigned & variables(*subscripts)):
                raise NotCompiled
        if self._text.calls_code(statement) and statement.origin not in self._use.plain_callers:
            _do(block, derive(interop.RETRY_FIRST_CALL))
        if applies(commands[-1], interop.STORE_STRING) and self._text.is_watched(statement):
            raise NotCompiled  # the ROM leaves DEST pointing into the text that it copied
        if self._text.names_dest and any(applies(x, *_LEAVE_OTHER_DEST) for x in commands):
            raise NotCompiled
        block.body += access.preamble
        _do(block, *commands)

    def _call_in_print(
        self, call: PrintedCall, usr: Expression, access: Access
    ) -> list[Expression]:
        values = [self._expression(item) for _, item in call.values]
        commands: list[Expression] = []
        shown = call.taken
        if values and not effects(*values) and all(x.type is op.Type.NUMBER for x in values):
            shown = self._tables.numerals(separator for separator, _ in call.values)
            for at, value in zip(shown, values, strict=True):
                commands += access.store_at(at + shown.step - NUMBER_SIZE, value, is_shared=False)
        code = access.value(_machine_code(usr))
        result = derive(interop.USR_IN_PRINT, code, shown.start, shown.stop)
        return [*commands, ir.Apply(op.PRINT_NUMBER, result)]

    def _commands(self, step: ir.Statement, access: Access) -> list[Expression]:
        if isinstance(step, ir.Do):
            return [self._command(step.operands[0], access)]
        target, value = _target(step), step.operands[-1]
        if target.type is op.Type.TEXT:
            return access.assign_text(target, value)
        if applies(value, op.READ_NUMBER):
            return [access.aim(target), derive(interop.STORE_DATUM)]
        if applies(value, op.USR):
            return [
                access.aim(target),
                derive(interop.STORE_USR, access.value(_machine_code(value))),
            ]
        return access.assign(target, value)

    def _command(self, node: Expression, access: Access) -> Expression:
        if not isinstance(node, ir.Apply) or node.primitive not in _COMMANDS:
            raise NotCompiled
        primitive, operands = node.primitive, node.operands
        if primitive is op.RANDOMIZE and applies(operands[0], op.USR):
            primitive, operands = interop.SEED_FROM_USR, [_machine_code(operands[0])]
        elif primitive is op.RESTORE:
            primitive = interop.RESTORE_DATA
        elif primitive is op.POKE:
            is_plain = is_setting(whole_constant(operands[0]))
            primitive = interop.POKE_SETTING if is_plain else interop.CAREFUL_POKE
        return ir.Apply(primitive, *map(access.value, operands))

    def _for(self, node: tree.For, statement: Statement, block: Block) -> ir.Terminator:
        parts = [self._expression(node.start), self._expression(node.limit)]
        parts.append(self._expression(node.step) if node.step else ir.Constant(1))
        access = self._access(block, *parts)
        slot = access.need(node.name, tables.COUNTER)
        commands: list[Expression] = []
        for number, part in enumerate(parts):
            address = self._tables.loop_parts + NUMBER_SIZE * number
            stores = access.store_at(address, part, is_shared=True)
            if number and _stacks_stray(*stores):  # the earlier parts are still pending
                raise NotCompiled
            commands += stores
        block.body += access.preamble
        _do(block, *commands)
        ways = [self._after(statement), self._past_loop(node, statement)]
        return ir.Branch(block.origin, [derive(interop.START_LOOP, held_in(slot))], ways)

    def _past_loop(self, node: tree.For, statement: Statement) -> Block:
        """Where a FOR goes if its body is skipped."""
        routes, rows = self._text.routes, self._text.rows
        place = routes.way_past(routes.rows[statement.row][statement.origin.statement - 1], node)
        if isinstance(place, Place) and place.origin in self._starts:
            searched = range(statement.row, place.row + 1)
            is_fixed = all(len(self._text.fixed_spans(row)) == 1 for row in searched)
            if (
                is_fixed
                and searched
                and all(rows[row][0].origin in self._starts for row in searched)
            ):
                self._blocks.append(block := _block(statement.origin))
                _do(block, derive(interop.NOTE_JUMP, place.origin.line))
                past = self._after(rows[place.row][place.origin.statement - 1])
                block.end = self._jump(block, past)
                return block
        return self._leaving(statement, interop.LEAVE_PAST_LOOP)

    def _next(self, name: str, statement: Statement, block: Block) -> ir.Terminator:
        back = self._latest_for.get(name)
        back = back if back in self._starts else statement.origin
        assert back
        slot = self._tables.slot(name, tables.COUNTER)
        goes_back = derive(interop.STEP_LOOP, held_in(slot), self._tables.record(back))
        return ir.Branch(block.origin, [goes_back], [self._starts[back], self._after(statement)])

    def _go(self, statement: Statement, line: Expression, block: Block) -> ir.Terminator:
        number, is_call = whole_constant(line), statement.keyword == "GO SUB"
        row = None
        if number is not None and 0 <= number <= MAX_LINE_NUMBER:
            row = self._text.searches.row_for(number)
        if is_call or (row is not None and row <= statement.row):
            _do(block, derive(interop.POLL))
        held = ir.Variable("line", role=ir.Role.TEMPORARY)
        if number is None:  # the ROM works it out before it pushes anything
            block.body.append(ir.Assign(block.origin, [self._value(block, line)], held))
            line = ir.Load(held)
        if is_call:
            _do(block, derive(interop.PUSH_RETURN))
        if row is not None and (target := self._start_of(row)):
            _do(block, derive(interop.NOTE_JUMP, line))
            return self._jump(block, target)
        _do(block, derive(interop.LEAVE_FOR_LINE, line))
        return block.end

    def _return(self, statement: Statement, block: Block) -> ir.Terminator:
        """It tries a few likely callers, which is quicker than leaving to look the caller up."""
        origin = block.origin
        otherwise = self._leaving(statement, interop.LEAVE_BY_RETURN)
        for caller in self._callers.get(statement.row, [])[:_LIKELY_CALLERS]:
            back = following(caller.origin)
            test = derive(interop.RETURN_TO, self._tables.record(back))
            otherwise = Block(origin, ir.Branch(origin, [test], [self._starts[back], otherwise]))
            self._blocks.append(otherwise)
        return self._jump(block, otherwise)

    def _start_of(self, row: int) -> Block | None:
        statements = self._text.rows[row] if row < len(self._text.rows) else []
        is_regular = statements and self._text.is_regular(row)
        return self._starts.get(statements[0].origin) if is_regular else None

    def _after(self, statement: Statement) -> Block:
        if statement.is_last:
            return self._after_line(statement)
        return self._starts[following(statement.origin)]

    def _after_line(self, statement: Statement) -> Block:
        following_line = self._start_of(statement.row + 1)
        return following_line or self._leaving(statement, interop.LEAVE_AFTER_LINE)

    def _leaving(self, statement: Statement, how: op.Primitive) -> Block:
        self._blocks.append(block := _block(statement.origin))
        _do(
            block,
            derive(interop.BEGIN_STATEMENT, self._tables.record(statement.origin)),
            derive(how),
        )
        return block

    def _jump(self, block: Block, target: Block) -> ir.Terminator:
        return ir.Jump(block.origin, [], [target])


def _target(step: ir.Statement) -> Expression:
    if not isinstance(step, ir.Assign):
        return step.operands[0]
    return ir.Element(step.variable, ()) if step.variable.array else ir.Load(step.variable)


def _may_meet_defect(*roots: Expression) -> bool:
    """Whether SCREEN$, or STR$ of a fraction, may stack a stray value over a pending operand."""
    return _stacks_stray(*(operand for node in ir.walk(*roots) for operand in node.operands[1:]))


def _stacks_stray(*roots: Expression) -> bool:
    return any(
        applies(node, op.SCREEN) or (applies(node, op.STR) and not node.operands[0].range.whole)
        for node in ir.walk(*roots)
    )


def _printed_usr(step: ir.Statement) -> Expression | None:
    prints = step.operands[0]
    is_call = applies(prints, op.PRINT_NUMBER) and applies(prints.operands[0], op.USR)
    return prints.operands[0] if is_call else None


def _machine_code(usr: Expression) -> Expression:
    if whole_constant(usr.operands[0]) == _FREE_MEMORY:
        raise NotCompiled  # it measures the interpreter's stack
    return usr.operands[0]


def _block(origin: Origin) -> Block:
    return Block(origin, ir.Stop(origin, [], [], None))


def _do(block: Block, *commands: Expression) -> None:
    block.body += [ir.Do(block.origin, [each]) for each in commands]
