"""Where NEXT, RETURN, a skipped FOR, READ and FN go, each found as the ROM finds it.

The ROM remembers a place as a line number and a count of statements. That is usually where the
listing suggests, but not if line numbers repeat, if a line is damaged, or inside a REM.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from tapsmith.ir.nodes import Origin
from tapsmith.syntax import tree
from tapsmith.syntax.lexer import tokens
from tapsmith.syntax.parser import MAX_STATEMENTS, parse_fragment
from tapsmith.syntax.searches import ENTER, THEN, Cursor, Searches
from zxruntime.machine.charset import TOKENS

EDIT_LINE = 65534  # the line number of a typed command
_LAST_PROGRAM_LINE = 32767  # above this, the ROM looks for the statement in the typed command
#: The keyword that stands for a jump by POKEs to NEWPPC and NSPPC: to a line, and a statement.
POKED_JUMP = "JUMP"


class Place(NamedTuple):
    """The separator after the statement at `origin`. The row after this one runs next."""

    row: int
    address: int
    origin: Origin


@dataclass(frozen=True)
class Ending:
    """A report in place of a jump. With no origin, it names the statement that tried to jump."""

    report: str
    origin: Origin | None = None


@dataclass(frozen=True)
class Row:
    """The start of a row, or with an index past the last, the end of the program."""

    index: int


class NoJump(Enum):
    """The ROM takes a statement number above 127 to mean that there is no jump."""

    NO_JUMP = auto()


Destination = Place | Row | Ending | NoJump


class Step(NamedTuple):
    """A statement, and the place after it. Its spans count from the address `base`."""

    statement: tree.Statement
    after: Place
    base: int


class Routes:
    """`returns` are the places that saved loops go back to."""

    def __init__(self, lines: Sequence[tree.Line], returns: Iterable[Origin] = ()) -> None:
        self.searches = searches = Searches(lines)
        self.rows = [
            _steps(line, row, searches.starts[row], Origin(line.number, 0))
            for row, line in enumerate(lines)
        ]
        #: The rest of a line, from each place that is jumped to and that follows no FOR, NEXT or
        #: GO SUB of `rows`.
        self.tails: dict[Place, list[Step]] = {}
        self._statements = {
            step.base + step.statement.span.start: step for row in self.rows for step in row
        }
        self._find_tails([*map(self.destination, returns)])

    def steps(self) -> Iterator[Step]:
        for steps in (*self.rows, *self.tails.values()):
            yield from steps

    def destination(self, origin: Origin) -> Destination:
        """Where a jump to a line and a statement goes. Statement 0 is GO TO's."""
        line, statement = origin.line, origin.statement & 255
        last = Origin(line, statement - 1 & 255)
        if statement > MAX_STATEMENTS:
            return NoJump.NO_JUMP
        if line > _LAST_PROGRAM_LINE:  # the command was LOAD "", which is one statement
            return Ending("0" if statement == 2 else "N", last._replace(line=EDIT_LINE))
        row = self.searches.row_for(line)
        if statement and self.searches.highest[row : row + 1] != [line]:
            return Ending("N")
        if statement <= 1:
            return Row(row)
        separators = self.searches.separators(row)
        if last.statement > len(separators):
            return Ending("N", last)
        address = separators[last.statement - 1]
        return (
            Ending("C", last)
            if self.searches.byte_at(address) == THEN
            else Place(row, address, last)
        )

    def poked_jump(self, statement: tree.Statement) -> list[Destination]:
        """Where a POKED_JUMP goes with each statement number from 0, up to one past the last."""
        match statement:
            case tree.Command(keyword, (tree.Number(line), _)) if keyword == POKED_JUMP:
                row = self.searches.row_for(line)
                count = len(self.rows[row]) if row < len(self.rows) else 0
                return [self.destination(Origin(int(line), each)) for each in range(count + 2)]
        return []

    def way_past(self, step: Step, loop: tree.For) -> Destination:
        """Where a FOR goes if its body is not to run."""
        end = self.searches.past_gaps(step.base + loop.span.end)
        found = self.searches.find_next(Cursor(end, *step.after.origin), loop.name)
        if not found:
            return Ending("I")
        if found.statement == MAX_STATEMENTS:  # the ROM makes no jump, but it has passed the NEXT
            return self.destination(Origin(found.line + 1, 0))
        return self.destination(Origin(found.line, found.statement + 1))

    def definitions(self) -> Iterator[tuple[Origin, tree.DefFn]]:
        """The DEF FNs that FN can find, in the order of its search."""
        for cursor in self.searches.statements_from(self.searches.before(0)) if self.rows else ():
            if self.searches.byte_at(cursor.address) == TOKENS["DEF FN"]:
                statement = obeyed(self._step_at(cursor).statement)
                if isinstance(statement, tree.DefFn):
                    yield Origin(cursor.line, cursor.statement), statement

    def has_fn_in_text(self) -> bool:
        """Whether a string holds the keyword FN, so that VAL may call a function."""
        keyword, area = TOKENS["FN"], self.searches.area
        bodies = map(area.__getitem__, map(slice, self.searches.starts, self.searches.ends))
        return any(
            token.type == "TEXT" and chr(keyword) in token.text
            for body in bodies
            if keyword in body and b'"' in body
            for token in tokens(body.decode("latin-1"))
        )

    def data(self) -> list[tuple[int, tree.Expression | None]]:
        """The items that READ can find, each with the highest line number that RESTOREs to it.

        None marks where damage ends READ's search early, so that only RESTORE reaches the rest.
        """
        statements = (obeyed(step.statement) for step in self.steps())
        if not any(_is_command(each, "RESTORE") and _has_argument(each) for each in statements):
            return list(self._items(0, len(self.searches.area))) if self.rows else []
        found = [
            item for row, end in enumerate(self.searches.ends) for item in self._items(row, end)
        ]
        while found and found[-1][1] is None:
            found.pop()
        return found

    def _items(self, row: int, end: int) -> Iterator[tuple[int, tree.Expression | None]]:
        """Those that a search finds from the start of a row, until it passes an address."""
        searches = self.searches
        search = searches.statements_from(searches.before(row))
        while cursor := next(search, None):
            if cursor.address > end:
                return
            if searches.byte_at(cursor.address) == TOKENS["DATA"]:
                step = self._step_at(cursor)
                data = obeyed(step.statement)
                assert isinstance(data, tree.Data)
                line = searches.highest[searches.row_at(cursor.address)]
                yield from ((line, item) for item in data.items)
                stop = searches.past_gaps(step.base + data.span.end)
                search = searches.statements_from(cursor._replace(address=stop))
        if end < len(searches.area):
            yield searches.highest[row], None

    def _step_at(self, cursor: Cursor) -> Step:
        """The statement that a search has found."""
        if step := self._statements.get(cursor.address):
            return step
        row = self.searches.row_at(cursor.address)
        return self._rest_of_line(row, cursor.address, Origin(cursor.line, 0))[0]

    def _rest_of_line(self, row: int, address: int, before: Origin) -> list[Step]:
        end = self.searches.ends[self.searches.row_at(address)]
        fragment = parse_fragment(self.searches.area[address:end], before.statement)
        return _steps(fragment, row, address, before)

    def _find_tails(self, wanted: list[Destination]) -> None:
        known: set[Place] = set()

        def note(steps: list[Step]) -> None:
            for step in steps:
                statement = obeyed(step.statement)
                if is_resumed_after(step.statement):
                    known.add(step.after)
                wanted.extend(self.poked_jump(statement))
                if isinstance(statement, tree.For):
                    wanted.append(self.way_past(step, statement))
                if isinstance(statement, tree.For) or _is_command(statement, "GO SUB"):
                    wanted.append(self.destination(following(step.after.origin)))

        for steps in self.rows:
            note(steps)
        while wanted:
            if isinstance(place := wanted.pop(), Place) and place not in known:
                known.add(place)
                steps = []
                if self.searches.byte_at(place.address) != ENTER:
                    steps = self._rest_of_line(place.row, place.address + 1, place.origin)
                self.tails[place] = steps
                note(steps)


def following(origin: Origin) -> Origin:
    """The next statement of the line, which is what FOR and GO SUB remember."""
    return Origin(origin.line, origin.statement + 1)


def obeyed(statement: tree.Statement) -> tree.Statement:
    """The statement without any nonsense that follows it."""
    return statement.before or statement if isinstance(statement, tree.Nonsense) else statement


def is_resumed_after(statement: tree.Statement) -> bool:
    """Whether jumps usually come to the place after it."""
    return isinstance(statement, tree.For | tree.Next) or _is_command(statement, "GO SUB")


def _is_command(statement: tree.Statement, keyword: str) -> bool:
    return isinstance(statement, tree.Command) and statement.keyword == keyword


def _has_argument(statement: tree.Statement) -> bool:
    return isinstance(statement, tree.Command) and bool(statement.arguments)


def _steps(line: tree.Line, row: int, base: int, before: Origin) -> list[Step]:
    ends = enumerate(zip(line.statements, line.ends, strict=True), before.statement + 1)
    return [
        Step(statement, Place(row, base + end, Origin(before.line, count)), base)
        for count, (statement, end) in ends
    ]
