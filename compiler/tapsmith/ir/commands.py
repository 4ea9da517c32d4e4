"""Lowers the statements that do not jump."""

from collections.abc import Sequence

from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, effects, reopens_channel, rewrite, variables
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Comment,
    Constant,
    Dim,
    Do,
    Element,
    Expression,
    Invoke,
    Load,
    Role,
    Statement,
    Store,
    Transfer,
    Variable,
)
from tapsmith.ir.operations import Operations, failure
from tapsmith.ir.primitives import Primitive, Type
from tapsmith.syntax import tree
from zxruntime.machine.screen import SCREEN, SCREEN_END

#: The keyword that stands for a MERGE whose lines have already been joined to the program.
MERGED = "MERGED"
_COMMANDS = op.PERMANENT | {
    MERGED: op.PASS_PROGRAM,
    "BEEP": op.BEEP,
    "BORDER": op.BORDER,
    "CLEAR": op.CLEAR,
    "CLOSE #": op.CLOSE_STREAM,
    "CLS": op.CLS,
    "COPY": op.COPY,
    "OPEN #": op.OPEN_STREAM,
    "OUT": op.OUT,
    "PAUSE": op.PAUSE,
    "POKE": op.POKE,
    "RANDOMIZE": op.RANDOMIZE,
    "RESTORE": op.RESTORE,
}
_COMMANDS_128K = {"PLAY": op.PLAY, "SPECTRUM": op.SPECTRUM, "ERASE !": op.DISK_ERASE}
_CONTROLS = op.TEMPORARY | {
    "AT": op.AT,
    "TAB": op.TAB,
    "#": op.STREAM,
    ",": op.COMMA,
    "'": op.NEWLINE,
}
_OPENERS = {
    "PRINT": op.OPEN_PRINT,
    "LIST": op.OPEN_PRINT,
    "LPRINT": op.OPEN_LPRINT,
    "LLIST": op.OPEN_LPRINT,
    "INPUT": op.OPEN_INPUT,
}
_GRAPHICS = {("PLOT", 2): op.PLOT, ("DRAW", 2): op.DRAW, ("DRAW", 3): op.ARC}


class Commands:
    """Appends to `block`, on behalf of the statement at `origin`."""

    def __init__(self, operations: Operations, block: Block) -> None:
        self.operations, self.block, self.origin = operations, block, block.origin

    def add(self, statement: Statement) -> None:
        self.block.body.append(statement)

    def do(self, primitive: Primitive, *operands: Expression) -> None:
        self.add(Do(self.origin, [Apply(primitive, *operands)]))

    def lower(self, statement: tree.Statement) -> None:
        lower, lower_all = self.operations.lower, self.operations.lower_all
        match statement:
            case tree.Let(target, value):
                self._set(lower(target), lower(value))
            case tree.Read(targets):
                for place in lower_all(targets):
                    text = place.type is Type.TEXT
                    self._set(place, Apply(op.READ_TEXT if text else op.READ_NUMBER))
            case tree.Dim(name, sizes):
                array = self.operations.scope.variable(name, subscripted=True)
                self.add(Dim(self.origin, _without(array, lower_all(sizes)), array))
            case tree.Print(keyword, items):
                self._print(keyword, items)
            case tree.Graphic(keyword, colours, arguments):
                self.do(op.OPEN_GRAPHICS)
                for colour in colours:
                    self._item(colour)
                self.do(_GRAPHICS.get((keyword, len(arguments)), op.CIRCLE), *lower_all(arguments))
            case tree.Listing(keyword, stream, line):
                self.do(_OPENERS[keyword])
                if stream:
                    self.do(op.STREAM, lower(stream))
                self.do(op.LIST, lower(line) if line else Constant(0))
            case tree.Tape(ram_disk=True):
                self.do(op.CHECK_128)
                self._ram_disk(statement)
            case tree.Tape():
                self._tape(statement)
            case tree.Command("CAT !"):
                self.do(op.DISK_CATALOGUE)
            case tree.Command(keyword, arguments) if keyword in _COMMANDS_128K:
                self.do(op.CHECK_128)
                self.do(_COMMANDS_128K[keyword], *lower_all(arguments))
            case tree.Command(keyword, arguments):
                primitive = _COMMANDS[keyword]
                omitted = [Constant(0) for _ in primitive.takes[len(arguments) :]]
                operands = lower_all(arguments)
                if keyword in op.PERMANENT and reopens_channel(*operands):
                    self.do(op.KEEP_CHANNEL_COLOURS)
                self.do(primitive, *operands, *omitted)
            case tree.Rem(text):
                self.add(Comment(self.origin, [], text))
            case _:
                assert isinstance(statement, tree.Data | tree.DefFn | tree.Empty)

    def _set(self, target: Expression, value: Expression) -> None:
        if not _is_place(target):
            self.add(Do(self.origin, [target]))
        elif isinstance(target, Load | Element) and not target.operands:
            if self._may_fail_first(target.variable, value):
                self.add(Assign(self.origin, [Constant("")], target.variable))
            self.add(Assign(self.origin, [value], target.variable))
        else:
            self.add(Store(self.origin, [target, value]))

    def _may_fail_first(self, variable: Variable, value: Expression) -> bool:
        """Whether it may be an array of rows, which gives report 3 before a key is read for it.

        It is tried with an empty string, so the value must not be able to see it.
        """
        scope = self.operations.scope
        if applies(value, *op.READERS) and scope.computes_data:
            return False
        ranks = scope.text_ranks.get(variable.name, set())
        acts = effects(value) & (op.Effect.ACTS | op.Effect.EVALUATES) == op.Effect.ACTS
        return acts and max(ranks, default=0) > 1 and variable not in variables(value)

    def _print(
        self, keyword: str, items: Sequence[tree.Expression | tree.Control | tree.Ask]
    ) -> None:
        self.do(_OPENERS[keyword])
        for item in items:
            self._item(item)
        if keyword == "INPUT":
            self.do(op.CLOSE_INPUT)
        elif not tree.ends_in_separator(items):
            self.do(op.NEWLINE)

    def _item(self, item: tree.Expression | tree.Control | tree.Ask) -> None:
        if isinstance(item, tree.Expression):
            value = self.operations.lower_item(item)
            self.do(op.PRINT_TEXT if value.type is Type.TEXT else op.PRINT_NUMBER, value)
        elif isinstance(item, tree.Ask):
            target = self.operations.lower(item.target)
            typed = op.INPUT_TEXT if target.type is Type.TEXT else op.INPUT_NUMBER
            if _is_place(target):
                self._set(target, Apply(op.INPUT_LINE if item.line else typed))
            else:  # as an item it gives its report after the prompt, and prints nothing
                self.do(op.PRINT_TEXT, target)
        elif item.keyword != ";":
            self.do(_CONTROLS[item.keyword], *self.operations.lower_all(item.arguments))

    def _tape(self, statement: tree.Tape) -> None:
        verb = statement.keyword
        name, *arguments = self._file_operands(statement)
        if statement.kind == "DATA":
            array = self.operations.scope.variable(statement.array, subscripted=True)
            self.add(Transfer(self.origin, [name], array, verb))
        elif statement.kind in ("CODE", "SCREEN$"):
            self.do(op.TAPE_CODE[verb], name, *arguments)
        else:
            self.do(op.VERIFY_PROGRAM, name)

    def _ram_disk(self, statement: tree.Tape) -> None:
        """The ROM's VERIFY ! loads the file, though only into an array that has room for it."""
        verb = statement.keyword
        action = "LOAD" if verb == "VERIFY" else verb
        name, *arguments = self._file_operands(statement)
        if statement.kind == "DATA":
            array = self.operations.scope.variable(statement.array, subscripted=True)
            if verb == "VERIFY":
                held = Variable("file_name", Type.TEXT, role=Role.TEMPORARY)
                self.add(Assign(self.origin, [name], held))
                self.add(Transfer(self.origin, [Load(held)], array, verb, ram_disk=True))
                name = Load(held)
            self.add(Transfer(self.origin, [name], array, action, ram_disk=True))
        elif statement.kind in ("CODE", "SCREEN$"):
            self.do(op.DISK_CODE[action], name, *arguments)
        else:
            self.do(op.DISK_PROGRAM[verb], name, *arguments)

    def _file_operands(self, statement: tree.Tape) -> list[Expression]:
        operands = self.operations.lower_all([statement.name, *statement.arguments])
        if statement.kind == "SCREEN$":
            operands += [Constant(SCREEN), Constant(SCREEN_END - SCREEN)]
        return operands


def _is_place(target: Expression) -> bool:
    """Whether it can be assigned to. A string with too many subscripts only gives a report."""
    while applies(target, op.SLICE, op.SLICE_FROM, op.CHARACTER):
        target = target.operands[0]
    return isinstance(target, Load | Element)


def _without(array: Variable, sizes: list[Expression]) -> list[Expression]:
    """DIM deletes the old array before it evaluates the new one's sizes."""

    def gone(node: Expression) -> Expression:
        if isinstance(node, Invoke) and array in variables(node.function.body):
            return failure(node.type or Type.NUMBER, "2", node.operands)
        mentions = isinstance(node, Element) and node.variable is array
        return failure(array.type, "2") if mentions else node

    return [rewrite(size, gone) for size in sizes]
