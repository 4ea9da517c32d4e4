"""Finds the lines that are worth compiling, from a rehearsal and from the listing's loops.

It does not ask which lines can be reached, as these programs also jump by POKE and by machine code.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from tapsmith.analysis.flow.graph import closure
from tapsmith.backends.z80.mixed.text import Statement, Text
from tapsmith.ir.nodes import Origin
from tapsmith.syntax import tree

_NOTICEABLE = 0.04  # seconds: two frames
_WORTH_A_LOADER = 0.5  # seconds that must be saved, if nothing is repeated
_LONGEST_DISPATCH = 40  # rows that a computed jump is taken to reach, from the line in its sum


class Heat:
    def __init__(self, text: Text, seconds: Mapping[Origin, float]) -> None:
        """`seconds` are those that a run spent in each statement."""
        self._text, self._seconds = text, seconds
        self._statements = [each for row in text.rows for each in row]
        #: The largest numeral that the listing assigns to each name.
        self._values: defaultdict[str, float] = defaultdict(float)
        for each in self._statements:
            if isinstance(each.node, tree.Let) and isinstance(
                target := each.node.target, tree.Name
            ):
                value = _literal(each.node.value) or 0
                self._values[target.name] = max(self._values[target.name], value)
        self._successors = [list(self._rows_after(row)) for row in range(len(text.rows))]
        self._bodies: dict[int, set[int]] = {}

    def hot_rows(self) -> list[int]:
        """Those that were seen to take time, from the most for their size, and then the looped."""
        text, seconds = self._text, self._seconds
        spent = [sum(seconds.get(each.origin, 0) for each in row) for row in text.rows]
        slow = [
            row for row, each in enumerate(spent) if each > _NOTICEABLE and text.is_regular(row)
        ]
        slow.sort(key=lambda row: -spent[row] / text.fixed_size(row))
        return list(dict.fromkeys([*slow, *self._looped_rows]))

    def showing_rows(self, hot: Collection[int]) -> Iterator[int]:
        """Other rows that print or draw, and that the run did not come to.

        The ROM is slow at those even once. All compiled text has to be checked, so they have no
        more of it than the `hot` rows have.
        """
        text = self._text
        budget = sum(map(text.fixed_size, hot))
        for row, statements in enumerate(text.rows):
            shows = any(isinstance(x.node, tree.Print | tree.Graphic) for x in statements)
            is_new = shows and row not in hot and statements[0].origin not in self._seconds
            if is_new and text.is_regular(row) and (size := text.fixed_size(row)) <= budget:
                budget -= size
                yield row

    def is_worth_compiling(self, statements: Iterable[Statement]) -> bool:
        """Whether any of them is in a loop, or they were seen to take a while in all."""
        working = [x for x in statements if not isinstance(x.node, tree.Rem | tree.Data)]
        seconds = sum(self._seconds.get(each.origin, 0) for each in working)
        return seconds > _WORTH_A_LOADER or any(x.row in self._looped_rows for x in working)

    @cached_property
    def _looped_rows(self) -> list[int]:
        """The rows in loops and in their subroutines, from the most deeply nested."""
        own = self._nesting()
        calls = [(x.row, row) for x in self._jumps("GO SUB") for row in self._targets(x)]
        heat, called = own.copy(), {entry: 0 for _, entry in calls}
        deepest = max(own, default=0)  # a subroutine gains no more than this, so recursion ends
        while hotter := [(e, heat[row]) for row, e in calls if min(heat[row], deepest) > called[e]]:
            for entry, level in hotter:
                if (level := min(level, deepest)) > called[entry]:
                    called[entry] = level
                    for row in self._subroutine(entry):
                        heat[row] = max(heat[row], own[row] + level)
        rows = (row for row, level in enumerate(heat) if level and self._text.is_regular(row))
        return sorted(rows, key=lambda row: -heat[row])

    def callers_by_row(self, statements: Iterable[Statement]) -> dict[int, list[Statement]]:
        """For each row, the GO SUBs among these statements that may lead to it."""
        callers: dict[int, list[Statement]] = {}
        for call in (each for each in statements if each.keyword == "GO SUB"):
            for row in set[int]().union(*map(self._subroutine, self._targets(call))):
                callers.setdefault(row, []).append(call)
        return callers

    def _nesting(self) -> list[int]:
        """For each row, the FOR loops around it, plus one if a GO TO loops over it."""
        loops: dict[Statement, int] = {}
        latest: dict[str, Statement] = {}
        for each in self._statements:
            if isinstance(each.node, tree.For):
                latest[each.node.name] = each
            elif isinstance(each.node, tree.Next) and each.node.name in latest:
                loops[latest[each.node.name]] = each.row
        heat = [0] * len(self._text.rows)
        for start, last in loops.items():
            for row in range(start.row, last + 1):
                heat[row] += 1
        looped: set[int] = set()
        for jump in self._jumps("GO TO"):
            looped.update(range(self._targets(jump).start, jump.row + 1))
        return [level + (row in looped) for row, level in enumerate(heat)]

    def _jumps(self, keyword: str) -> Iterator[Statement]:
        return (each for each in self._statements if each.keyword == keyword)

    def _targets(self, jump: Statement) -> range:
        """The rows that a jump may come to. For a computed one this is a guess."""
        assert isinstance(jump.node, tree.Command)
        (line,) = jump.node.arguments
        first = self._text.searches.row_for(max(self._numbers(line), default=0))
        count = _LONGEST_DISPATCH if _literal(line) is None else 1
        return range(first, min(first + count, len(self._text.rows)))

    def _numbers(self, node: tree.Expression) -> Iterator[float]:
        """The numerals in a sum, and those that the listing gives to its variables."""
        if (value := _literal(node)) is not None:
            yield value
        elif isinstance(node, tree.Operation):
            for operand in node.operands:
                yield from self._numbers(operand)
        elif isinstance(node, tree.Name):
            yield self._values[node.name]

    def _subroutine(self, entry: int) -> set[int]:
        """The rows that can run from this one before a RETURN."""
        if entry not in self._bodies:
            self._bodies[entry] = closure([entry], self._successors.__getitem__)
        return self._bodies[entry]

    def _rows_after(self, row: int) -> Iterator[int]:
        is_conditional = False
        for each in self._text.rows[row]:
            is_conditional |= isinstance(each.node, tree.If)
            if each.keyword == "GO TO":
                yield from self._targets(each)
            if not is_conditional and each.keyword in ("GO TO", "RETURN", "STOP", "RUN"):
                return
        if row + 1 < len(self._text.rows):
            yield row + 1


def _literal(node: tree.Expression) -> float | None:
    """The value of a numeral, or of VAL of one, which programs use to save memory."""
    match node:
        case tree.Number(value):
            return value
        case tree.Operation("VAL", (tree.Text(digits),)) if digits.isascii() and digits.isdigit():
            return int(digits[:9])
    return None
