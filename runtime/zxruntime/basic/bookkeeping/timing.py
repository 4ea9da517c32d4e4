"""Makes a module's statements spend the time that the interpreter would take over them."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from zxruntime.basic.bookkeeping.snippets import Row, suites
from zxruntime.basic.markers import marker_in

UNIT = 1000  # T-states, in a table of timings
_LEAST_TURN = 100  # of a `while` loop, so that even an empty one meets BREAK and the time limit
_FEW_TURNS = 64  # a plain loop of no more than these is paid for all at once
_PLAIN = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Pass
_JUMPS = ast.Break | ast.Continue | ast.Return | ast.Raise


class Timing(NamedTuple):
    """The T-states that go with a marked statement. Only a compound one has the last two."""

    before: int = 0
    body: int = 0
    otherwise: int = 0  # when an `if` is false, or a loop runs out


class Timings:
    """A table such as `"10=24 20:2=9/31/4"`: markers, each with a `Timing` in thousands.

    A marker that is in the module several times has an entry for each, in order.
    """

    def __init__(self, table: str) -> None:
        self._entries: defaultdict[tuple[int, int], list[Timing]] = defaultdict(list)
        for entry in table.split():
            marker, _, times = entry.partition("=")
            line, _, statement = marker.partition(":")
            try:
                timing = Timing(*(UNIT * int(each) for each in times.split("/")))
                self._entries[int(line), int(statement or 1)].append(timing)
            except (TypeError, ValueError):
                raise ValueError(f"{entry!r} is not a timing such as 20:2=9/31/4") from None

    def of(self, marker: tuple[int, int], earlier: int) -> Timing:
        """The timing of a marker that has come so many times before. A copy has the last one's."""
        entries = self._entries.get(marker) or [Timing()]
        return entries[min(earlier, len(entries) - 1)]


def add_timing(
    functions: Iterable[ast.FunctionDef],
    rows: Sequence[str],
    timings: Timings,
    changed: set[ast.FunctionDef],
) -> None:
    """Adds to `changed` the functions that now use the context."""
    timer = _Timer(rows, timings)
    for function in functions:
        timer.additions = 0
        timer.time(function.body, function.lineno)
        if any(f"{function.name}(" in row for row in rows[function.lineno : function.end_lineno]):
            timer.check(function.body, function.lineno)  # it is recursive
        if timer.additions:
            changed.add(function)


class _Timer:
    """Lets time mount up, and pays it only before a call, a loop or a jump, to keep loops quick."""

    def __init__(self, rows: Sequence[str], timings: Timings) -> None:
        self.rows, self.timings = rows, timings
        self.seen: Counter[tuple[int, int]] = Counter()
        self.additions = 0

    def time(self, suite: list[ast.stmt], row: int, owed: int = 0, outer: int = 0) -> None:
        """Rewrites a suite that starts by owing some time, and pays it all by its end.

        `outer` is what the enclosing suites have yet to pay, which falls due at a jump.
        """
        statements, suite[:] = suite[:], []
        for statement in statements:
            timing, row = self._timing(statement), statement.lineno
            owed += timing.before
            if isinstance(statement, ast.If):
                owed += self._branches(statement, timing, owed + outer)
            elif isinstance(statement, ast.For) and (turns := _few_turns(statement)):
                turn = self._plain(statement.body, timing.body)
                owed += turns * turn + timing.otherwise
            elif not isinstance(statement, _PLAIN):
                suite += self._payment(owed + outer * isinstance(statement, _JUMPS), row)
                owed = 0
                self._inside(statement, timing)
            suite.append(statement)
        suite += self._payment(owed, row)

    def check(self, suite: list[ast.stmt], row: int) -> None:
        """Makes a suite that repeats start by letting the machine catch up, if that is due."""
        self.additions += 1
        suite.insert(0, Row(row).check())

    def _payment(self, tstates: int, row: int) -> list[ast.stmt]:
        if not tstates:
            return []
        self.additions += 1
        return [Row(row).payment(tstates)]

    def _branches(self, choice: ast.If, timing: Timing, outer: int) -> int:
        """Gives the time that every way on from an `if` takes, and has each pay the rest."""
        arms = [(choice.body, timing.body), (choice.orelse, timing.otherwise)]
        shared = min((tstates for arm, tstates in arms if not _jumps(arm)), default=0)
        for arm, tstates in arms:
            left = 0 if _jumps(arm) else shared
            self.time(arm, choice.lineno, tstates - left, outer + left)
        return shared

    def _plain(self, suite: list[ast.stmt], owed: int) -> int:
        """Gives the time that a plain suite is sure to take, and has its `if`s pay the rest."""
        for statement in suite:
            timing = self._timing(statement)
            owed += timing.before
            if isinstance(statement, ast.If):
                owed += self._branches(statement, timing, 0)
        return owed

    def _inside(self, statement: ast.stmt, timing: Timing) -> None:
        row = statement.lineno
        if isinstance(statement, ast.For | ast.While):
            least = _LEAST_TURN if isinstance(statement, ast.While) else 0
            self.time(statement.body, row, max(timing.body, least))
            self.check(statement.body, row)
            self.time(statement.orelse, row, timing.otherwise)
        else:
            for suite in suites(statement):
                self.time(suite, row)

    def _timing(self, statement: ast.stmt) -> Timing:
        inner = next(suites(statement), None)
        last = inner[0].lineno - 1 if inner else statement.end_lineno or 0
        if not (marker := marker_in(self.rows[statement.lineno - 1 : last])):
            return Timing()
        self.seen[marker] += 1
        return self.timings.of(marker, self.seen[marker] - 1)


def _jumps(suite: list[ast.stmt]) -> bool:
    return bool(suite) and isinstance(suite[-1], _JUMPS)


def _few_turns(loop: ast.For) -> int:
    """How many turns a loop makes, if that is plain to see and small, and it only calculates."""
    match loop.iter:
        case ast.Call(ast.Name("range"), [ast.Constant(int(stop))]):
            turns = stop
        case ast.Call(ast.Name("range"), [ast.Constant(int(start)), ast.Constant(int(stop))]):
            turns = stop - start
        case _:
            return 0
    return turns if 0 < turns <= _FEW_TURNS and not loop.orelse and _is_plain(loop.body) else 0


def _is_plain(suite: list[ast.stmt]) -> bool:
    return all(
        all(map(_is_plain, suites(each))) if isinstance(each, ast.If) else isinstance(each, _PLAIN)
        for each in suite
    )
