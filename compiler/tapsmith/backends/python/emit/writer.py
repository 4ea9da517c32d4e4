"""Writes one function, with the comments that tie its lines to the listing's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import filterfalse, groupby

from tapsmith.backends.python import quoting
from tapsmith.backends.python.emit.code import Binding, Code, call
from tapsmith.backends.python.emit.expressions import Expressions
from tapsmith.backends.python.emit.kinds import MIXED, Kind
from tapsmith.backends.python.emit.ordering import can_report
from tapsmith.backends.python.emit.statements import Statements
from tapsmith.backends.python.emit.timesheet import BODY, OTHERWISE, Entry, Timesheet, marker_text
from tapsmith.backends.python.emit.wrapping import (
    INDENT,
    KEEP,
    WIDTH,
    expression_rows,
    filled,
    fitted,
    operands_of,
    wrapped,
)
from tapsmith.backends.python.structure.dataflow import rebound
from tapsmith.backends.python.structure.flow import (
    BY_GO_SUB,
    NEXT_LINE,
    OUTCOME,
    START,
    Counted,
    Escape,
    Finish,
    GoSub,
    Lazy,
    Routine,
    Steer,
)
from tapsmith.backends.python.structure.outline import (
    BREAK,
    Flag,
    ForEach,
    If,
    Keyword,
    Leave,
    Node,
    Pace,
    Straight,
    Try,
    While,
    as_elif,
    descendants,
)
from tapsmith.backends.python.structure.prices import Prices
from tapsmith.backends.python.structure.scopes import Scopes
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Comment,
    Constant,
    Expression,
    Origin,
    Return,
    Statement,
    Stop,
    Terminator,
    Variable,
)
from tapsmith.ir.ranges import Range

_LINE_NUMBERS = Range(0, 61439)
_GLOBALS_ROW = WIDTH - len(INDENT + "global ")
_LEAVING = ("zx.new(", "zx.load_program(", "zx.disk.load_program(", "zx.needs_interpreter(")
_GUARDED = ("zx.peek(", "zx.poke(")
_ENDINGS = {"0": "zx.end()", "9": "zx.stop()"}


@dataclass
class Surroundings:
    """What the functions of one program share."""

    expressions: Expressions
    scopes: Scopes
    functions: Mapping[Routine, str]
    exceptions: Mapping[Block, str]  # for each landing
    headings: dict[int, list[str]]  # the REMs that never run, by the line that they come before
    prices: Prices
    timesheet: Timesheet
    is_guarded: bool  # so any PEEK or POKE may stop the program


class FunctionWriter:
    def __init__(self, routine: Routine, around: Surroundings, unread: set[Variable]) -> None:
        self.routine, self.around, self.expressions = routine, around, around.expressions
        self.statements = Statements(self.expressions, unread)
        self.lines: list[str] = []
        self.indent = INDENT
        self.marker: Origin | None = None  # the nearest above
        self.count = 0  # of statements
        self.prices, self.timesheet = around.prices, around.timesheet
        self.paid: Origin | None = None  # the last BASIC statement whose time has been counted
        self.unread_counters: dict[str, set[Kind]] = {}
        self.zeroed = {
            each.variable
            for block in routine.blocks
            for each in block.body
            if isinstance(each, Assign) and _is(each.operands[0], 0)
        }
        self.globals: set[str] = set()  # those that it binds
        self.bound: set[str] = set()  # every name that it binds
        self.fractional: set[str] = set()  # the steering variables that go part way along a line
        self.may_fall_off = True  # its type lets it end without a `return`
        self.has_left = False  # the last line is a call that never returns

    def write(self, nodes: list[Node], title: str, is_main: bool) -> list[str]:
        self.may_fall_off = self._signature(is_main).endswith("-> None:")
        last = nodes[-1].end if nodes and isinstance(nodes[-1], Leave) else None
        with self.timesheet.suite():
            self._nodes(nodes[:-1] if last else nodes)
        is_implied = isinstance(last, Return) and not (
            self.routine.results or self.routine.has_outcome
        )
        is_implied |= (
            is_main and isinstance(last, Stop) and last.report == "0" and last.origin == self.marker
        )
        if last and not is_implied:
            self._leave(last)
        head = [quoting.docstring(title)] if title else []
        head += [
            f"global {row[:-1]}" for row in filled(sorted(self.globals), ", ", _GLOBALS_ROW) if row
        ]
        head += [f"{name}: {kind}" for name, kind in sorted(self._declarations().items())]
        head += deep_parts(self.expressions, after_head=bool(head))
        if not self.count and not title:
            self._line("pass")
        return [
            *fitted(self._signature(is_main), WIDTH),
            *(line and INDENT + line for line in head),
            *self.lines,
        ]

    def _local_types(self) -> dict[str, str]:
        scopes = self.around.scopes
        found = {*scopes.mentioned[self.routine], *self.routine.parameters} - scopes.globals
        return self.expressions.kinds.by_name(found, self.statements.name_of)

    def _declarations(self) -> dict[str, str]:
        """The types of the locals that mypy would get wrong from their first values."""
        found = {
            name: kind
            for name, kind in self._local_types().items()
            if name in self.bound and (kind == MIXED or name in self.statements.truths)
        }
        for name, kinds in self.unread_counters.items():
            known = self._local_types().get(name)
            if len({kind.value for kind in kinds} | ({known} if known else set())) > 1:
                found[name] = MIXED
        if not self.routine.keys:
            found |= dict.fromkeys(self.fractional, "float")
        for parameter in self.routine.parameters:
            found.pop(self.expressions.names.of(parameter), None)
        return found

    def _signature(self, is_main: bool) -> str:
        routine, names, kinds = self.routine, self.expressions.names, self.expressions.kinds
        known = self._local_types()
        parameters = [
            f"{names.of(each)}: {known[self.statements.name_of(each)]}"
            for each in routine.parameters
        ]
        parameters += [f"{NEXT_LINE}: float"] * bool(routine.keys)
        parameters += [f"{BY_GO_SUB}: bool = True"] * routine.asks_if_called
        types = ["str"] * routine.has_outcome + [*map(kinds.type_name, routine.results)]
        gives = f"tuple[{', '.join(types)}]" if len(types) > 1 else "".join(types) or "None"
        if not is_main and not _returns(routine):
            gives = "NoReturn"
        return f"def {self.around.functions[routine]}({', '.join(parameters)}) -> {gives}:"

    def _line(self, text: str, origin: Origin | None = None, fails: bool = False) -> None:
        """Writes the first row of a statement."""
        if self._row(text, origin, fails or self.timesheet.needs_marker):
            assert origin
            self.timesheet.mark(origin)
        self.timesheet.settle()

    def _row(self, text: str, origin: Origin | None, fails: bool) -> bool:
        """Gives whether it marked the row: if it starts a BASIC line, or a report needs that."""
        self.count += 1
        self.has_left = text.startswith(_LEAVING)
        fails |= self.around.is_guarded and any(each in text for each in _GUARDED)
        if origin == START and not fails:
            origin = None
        if origin and (not self.marker or origin.line != self.marker.line):
            self._comments(self.around.headings.pop(origin.line, ()))
            fails = True
        if is_marked := bool(origin and fails and origin != self.marker):
            assert origin
            self.marker = origin
            text += _marker(origin)
        self.lines.append(self.indent + text)
        return is_marked

    def _pay(self, origin: Origin) -> None:
        """Counts a BASIC statement's time, once for all the Python that it makes."""
        if origin != self.paid:
            self.paid = origin
            self.timesheet.owe(self.prices.of(origin))

    def _heading(
        self, text: str, origin: Origin | None, fails: bool, is_timed: bool
    ) -> Entry | None:
        """Writes the heading of a compound statement. Gives its timing, if it has a marker."""
        entries = self.timesheet.entries
        count = len(entries)
        if is_timed:
            self.marker = None
        self._statement(text, origin, fails)
        return entries[-1] if len(entries) > count else None

    def _comments(self, remarks: Sequence[str]) -> None:
        self.lines += [self.indent + quoting.comment(each) for each in remarks if each]

    @contextmanager
    def _indented(self) -> Iterator[None]:
        outer, count = self.indent, self.count
        self.indent += INDENT
        yield
        if self.count == count:
            self._line("pass")
        self.indent, self.has_left = outer, False

    def _suite(
        self,
        nodes: list[Node],
        heading: str = "",
        entry: Entry | None = None,
        part: int = BODY,
        paid: Origin | None = None,
    ) -> None:
        """Its time goes to a `part` of its heading's `entry`, until a statement has a marker."""
        if heading:
            self._row(heading, None, False)
        self.paid = paid
        with self._indented(), self.timesheet.suite(entry, part):
            self._nodes(nodes)

    def _nodes(self, nodes: list[Node]) -> None:
        for node in nodes:
            match node:
                case Straight(statements):
                    self._straight(statements)
                case If():
                    self._if(node)
                case While(origin, body, Expression() as test):
                    self._suite(body, entry=self._test("while", test, origin))
                case While(_, body):
                    self._suite(body, "while True:")
                case ForEach():
                    self._for(node)
                case Try():
                    self._try(node)
                case Flag(name, value):
                    self._line(f"{name} = {value}")
                case Leave(end):
                    self._leave(end)
                case Keyword(word):
                    self._line(word)
                case Pace(text):
                    self._line(text)

    def _note_bound(self, *statements: Statement) -> None:
        setting = filterfalse(self.statements.only_reads, statements)
        bound = set(filter(None, map(rebound, setting)))
        self.bound.update(map(self.statements.name_of, bound))
        self.globals.update(map(self.expressions.names.of, bound & self.around.scopes.globals))

    def _straight(self, statements: list[Statement]) -> None:
        self._note_bound(*statements)
        for (origin, special), group in groupby(statements, lambda s: (s.origin, _special(s))):
            if isinstance(special, Comment):
                self._comments(self.around.headings.pop(origin.line, ()))
                self._comments([quoting.readable(special.text)])
            elif isinstance(special, GoSub):
                self._call(special)
            elif isinstance(special, Steer):
                self._steer(special)
            else:
                self._pay(origin)
                for line in self.statements.translate(list(group)):
                    self._statement(line.text, origin, line.can_report)

    def _statement(self, text: str, origin: Origin | None, fails: bool) -> None:
        """Writes a statement, which may be indented or divided into rows already."""
        inset = text[: len(text) - len(text.lstrip())]
        first, *rest = text.lstrip().split("\n")
        if not rest and not self._fits(text, origin):
            first, *rest = wrapped(first, WIDTH - len(self.indent + inset))
            if rest:
                self.marker, fails = None, True  # the marker keeps the rows apart
        self._line(inset + first, origin, fails)
        self.lines += [self.indent + inset + row for row in rest]

    def _fits(self, text: str, origin: Origin | None) -> bool:
        return len(self.indent + text + (_marker(origin) if origin else "")) <= WIDTH

    def _call(self, statement: GoSub) -> None:
        callee, given, expressions = statement.routine, statement.given, self.expressions
        for origin in statement.lets:
            self._pay(origin)
        if not callee.is_phase and self.prices.is_go_sub(statement.origin):
            self._pay(statement.origin)
        arguments: list[str] = []
        by_name = False
        for parameter in callee.parameters:
            value = name = expressions.names.of(parameter)
            if parameter in given:
                value = expressions.as_kind(given[parameter], expressions.kinds.of(parameter)).text
                by_name = True
            arguments.append(f"{name}={value}" if by_name else value)
        arguments += statement.extras
        text = f"{self.around.functions[callee]}({', '.join(arguments)})"
        if results := [OUTCOME] * callee.has_outcome + [
            *map(self.statements.name_of, callee.results)
        ]:
            text = f"{', '.join(results)} = {text}"
        if self.lines and _says_only(self.lines[-1], self.around.functions[callee]):
            self.lines.pop()
        self._statement(text, statement.origin, bool(callee.landings) or callee is self.routine)
        self.bound.update(map(self.statements.name_of, callee.results))
        self.has_left = not _returns(callee)

    def _steer(self, statement: Steer) -> None:
        if statement.value:
            self.fractional.update([statement.name] * ("." in statement.value))
            self._line(f"{statement.name} = {statement.value}")
            return
        (line,) = statement.operands
        value = self.expressions.value(line)
        if value.kind is not Kind.INT or not line.range.within(_LINE_NUMBERS):
            value = call("zx.line_number", value)
        self._statement(f"{statement.name} = {value.text}", statement.origin, True)

    def _if(self, node: If) -> None:
        word = "if"
        match node:
            case If(test, Origin() as origin, [Straight([statement])], []):
                if text := self.statements.clamp(test, statement):
                    self._note_bound(statement)
                    self._pay(origin)
                    self._statement(text, origin, can_report(test))
                    return
        while True:
            entry = self._test(word, node.test, node.origin)
            self._suite(node.body, entry=entry)
            if not (following := as_elif(node)):
                break
            node, word = following, "elif"
        if node.otherwise:
            self._suite(node.otherwise, "else:", entry, OTHERWISE)

    def _test(self, word: str, test: Expression, origin: Origin | None) -> Entry | None:
        """Writes the heading of an `if`, `elif` or `while`."""
        times = self.prices.of_test(test, origin)
        if entry := self._condition(word, test, origin, is_timed=any(times)):
            entry.times[BODY:] = times
        return entry

    def _condition(
        self, word: str, test: Expression, origin: Origin | None, is_timed: bool
    ) -> Entry | None:
        text = self.expressions.condition(test).text
        negated = applies(test, op.NOT)
        inner = test.operands[0] if negated else test
        parts = [(test, origin)]
        if isinstance(inner, Lazy) and origin:
            parts = list(zip(inner.operands, inner.origins, strict=True))
        failing = {origin for part, origin in parts if can_report(part)}
        heading, place = f"{word} {text}:", next(iter(failing), origin)
        is_long = len({origin for _, origin in parts}) > 1 and not self._fits(heading, place)
        if not isinstance(inner, Lazy) or not (is_long or len(failing) > 1):
            return self._heading(heading, place, can_report(test), is_timed)
        self._row(f"{word} (", None, False)
        self.marker = None  # without a comment, `ruff format` might join the rows
        with self._indented():
            for row, place in (rows := list(self._rows(inner, negated))):
                self._row(row, place, True)
        self._row("):" if all(place for _, place in rows) else "):" + KEEP, None, False)
        return self.timesheet.mark(inner.origins[0])

    def _rows(self, test: Lazy, negated: bool) -> Iterator[tuple[str, Origin | None]]:
        """Each operand on a row of its own, with the statement that it came from."""
        word, binding = ("and", Binding.AND) if test.is_and != negated else ("or", Binding.OR)
        lead = ""
        for part, origin in zip(test.operands, test.origins, strict=True):
            found = self.expressions.condition(part, negated)
            text = found.text if found.binding is binding else found.within(Binding.NOT)
            for row in operands_of(text, word):
                room = WIDTH - len(self.indent + _marker(origin))
                first, *rest = expression_rows(row, room, lead)
                yield first, origin
                yield from ((each, None) for each in rest)
                lead = word + " "

    def _for(self, loop: ForEach) -> None:
        head, step = loop.head, loop.head.longhand.step.origin
        start, turn = self.prices.of(head.origin) * (self.paid != head.origin), self.prices.of(step)
        # NEXT is paid for at the start of each turn, though a turn that leaves the loop has none.
        is_left = any(isinstance(x, Leave) or x == BREAK for x in descendants(loop.body))
        last = min(start, turn) if is_left else 0
        self.timesheet.owe(start - last)
        if entry := self._for_heading(head, is_timed=bool(turn)):
            entry.times[BODY:] = turn, last
        outer, self.statements.tallies = self.statements.tallies, self._tallies(loop)
        self._suite(loop.body, entry=entry)
        self.statements.tallies = outer
        if loop.otherwise:
            self._suite(loop.otherwise, "else:", entry, OTHERWISE, paid=step)
        self.paid = step  # the counter may now be given its last value

    def _for_heading(self, head: Counted, is_timed: bool) -> Entry | None:
        scopes, expressions = self.around.scopes, self.expressions
        name = expressions.names.of(head.counter)
        counter = scopes.seen.usage.mask(head.counter)
        is_read = any(scopes.seen.live_in[target] & counter for target in head.targets)
        if is_read:
            self._note_bound(head)
        else:
            name = "_" + name * scopes.is_noted
        is_whole = all(each.range.exact for each in head.operands)
        step = head.operands[2].range
        holds_ints = not is_read or expressions.kinds.of(head.counter) is Kind.INT
        if holds_ints and is_whole and (step.low > 0 or step.high < 0):
            values = self._range(head, from_zero=name == "_")
        else:
            operands = head.operands[:2] if _is(head.operands[2], 1) else head.operands
            values = call("zx.steps", *expressions.values(operands), kind=Kind.NUMBER)
            if holds_ints and is_read:
                values = call("map", Code("int"), values)
        if not is_read and name != "_":
            self.unread_counters.setdefault(name, set()).add(values.kind)
        fails = can_report(*head.operands, head.longhand.test)  # the test subtracts
        return self._heading(f"for {name} in {values.text}:", head.origin, fails, is_timed)

    def _tallies(self, loop: ForEach) -> set[str]:
        """The variables that count from 0, once each time round, and are finished with after it."""
        used = self.around.scopes.used
        after = used.members(used.live_in[loop.head.targets[1]])
        return {
            self.expressions.names.of(each.variable)
            for node in loop.body
            if isinstance(node, Straight)
            for each in node.statements
            if isinstance(each, Assign) and each.variable in self.zeroed - after
        }

    def _range(self, head: Counted, from_zero: bool) -> Code:
        start, limit, step = head.operands
        shifted = self.expressions.shifted
        if not _is(step, 1):
            stop = shifted(limit, 1 if step.range.low > 0 else -1)
            return call("range", shifted(start, 0), stop, shifted(step, 0))
        if isinstance(start, Constant) and (from_zero or not start.value):
            return call("range", shifted(limit, 1 - int(start.range.low)))
        return call("range", shifted(start, 0), shifted(limit, 1))

    def _try(self, node: Try) -> None:
        statement = node.head.call
        self._line("try:")
        with self._indented(), self.timesheet.suite():
            self._call(statement)
        for landing, handler in zip(statement.routine.landings, node.handlers, strict=True):
            self._suite(handler, f"except {self.around.exceptions[landing]}:")
        if node.otherwise:
            self._suite(node.otherwise, "else:")

    def _leave(self, end: Terminator) -> None:
        if isinstance(end, Escape):
            self._line(f"raise {self.around.exceptions[end.landing]}", end.origin)
        elif isinstance(end, Return):
            results = [f'"{end.outcome}"'] if isinstance(end, Finish) and end.outcome else []
            results += map(self.expressions.names.of, self.routine.results)
            self._line(f"return {', '.join(results)}".rstrip(), end.origin)
        elif isinstance(end, Stop) and end.report:
            ending = _ENDINGS.get(end.report, f'raise BasicError("{end.report}")')
            self._line(ending, end.origin, True)
        elif not (self.may_fall_off or self.has_left):
            self._line('raise AssertionError("this line is never reached")')


def _says_only(row: str, name: str) -> bool:
    """Whether a row is a comment with just the words of a name."""
    return row.lstrip().startswith("#") and re.findall(r"[^\W_]+", row.lower()) == name.split("_")


def _returns(routine: Routine) -> bool:
    return any(isinstance(block.end, Return) for block in routine.blocks)


def deep_parts(expressions: Expressions, after_head: bool) -> list[str]:
    """Takes the inner functions that the expressions translated so far call."""
    lines = []
    for name, part in expressions.parts.items():
        lines += [f"def {name}() -> {part.kind.value}:", f"{INDENT}return {part.text}", ""]
    expressions.parts.clear()
    return [""] * (after_head and bool(lines)) + lines


def _marker(origin: Origin) -> str:
    return f"  # {marker_text(origin)}"


def _special(statement: Statement) -> Statement | None:
    return statement if isinstance(statement, Comment | GoSub | Steer) else None


def _is(node: Expression, value: int) -> bool:
    return isinstance(node, Constant) and node.value == value
