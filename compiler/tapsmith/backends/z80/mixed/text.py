"""The program's lines as the interpreter will have them, and which parts can be relied on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from tapsmith.analysis.memory.claims import PROGRAM_START
from tapsmith.backends.z80.link.placement import gaps
from tapsmith.ir.nodes import Origin
from tapsmith.ir.routes import Routes, obeyed
from tapsmith.syntax import lexer, tree
from tapsmith.syntax.parser import MAX_STATEMENTS
from tapsmith.syntax.searches import THEN
from zxruntime.machine.sysvars import DEST

_HEADER = 4  # a line's number and length
_ARGUMENT = re.compile(rb"\x0e(.{5})", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Statement:
    """A statement, and the addresses that the interpreter has while it runs it."""

    node: tree.Statement
    origin: Origin
    row: int
    start: int  # its first character
    end: int  # its separator
    next_line: int
    follows_then: bool
    is_last: bool

    @property
    def keyword(self) -> str | None:
        """That of a statement which is a keyword and plain arguments."""
        return self.node.keyword if isinstance(self.node, tree.Command) else None


class Text:
    def __init__(self, lines: Sequence[tree.Line]) -> None:
        self.lines = lines
        self.routes = Routes(lines)
        self.searches = self.routes.searches
        self.rows = [list(self._statements(row)) for row in range(len(lines))]

    def address_of(self, row: int) -> int:
        return PROGRAM_START + self.searches.starts[row] - _HEADER

    def bytes_at(self, addresses: range) -> bytes:
        return self.searches.area[addresses.start - PROGRAM_START : addresses.stop - PROGRAM_START]

    def addresses_of(self, statement: Statement, part: tree.Node) -> range:
        """Where the interpreter is before it reads a part of a statement, and after."""
        base = statement.start - PROGRAM_START - statement.node.span.start
        return range(*(PROGRAM_START + self.searches.past_gaps(base + x) for x in part.span))

    def is_regular(self, row: int) -> bool:
        """Whether the ROM's searches find the row and its statements where the parser does."""
        if len(self.rows[row]) >= MAX_STATEMENTS:
            return False  # the ROM takes a jump to just after its last statement for no jump
        ends = [each.end - PROGRAM_START for each in self.rows[row][:-1]]
        is_found = self.searches.row_for(self.lines[row].number) == row
        return is_found and self.searches.separators(row)[: len(ends)] == ends

    def fixed_spans(self, row: int) -> list[range]:
        """The addresses that must stay the same for the row's compiled form to be right."""
        line = range(self.address_of(row), self.rows[row][-1].next_line)
        holes = [hole for each in self.rows[row] for hole in self._changeable(each)]
        return list(filter(None, gaps(line, holes)))

    def fixed_size(self, row: int) -> int:
        return sum(map(len, self.fixed_spans(row)))

    def _changeable(self, statement: Statement) -> Iterator[range]:
        """Programs POKE the text of REM and DATA, and FN keeps its arguments in the DEF FN."""
        text = range(statement.start + 1, statement.end)
        if isinstance(statement.node, tree.Rem | tree.Data):
            yield text
        elif isinstance(statement.node, tree.DefFn):
            places = _ARGUMENT.finditer(self.bytes_at(text))
            for place in islice(places, len(statement.node.parameters)):
                yield text[place.start(1) : place.end(1)]

    def free_texts(self) -> list[range]:
        """The addresses of the text of each REM and DATA, where programs keep code and numbers."""
        found = (x for row in self.rows for x in row if isinstance(x.node, tree.Rem | tree.Data))
        return [span for each in found for span in self._changeable(each) if span]

    def calls_code(self, statement: Statement) -> bool:
        """Whether it may call machine code."""
        if isinstance(obeyed(statement.node), tree.Rem | tree.Data | tree.DefFn):
            return False
        keywords = self._keywords(statement)
        return "USR" in keywords or ("FN" in keywords and self._functions_call_code)

    def calls_function(self, statement: Statement) -> bool:
        return "FN" in self._keywords(statement)

    @cached_property
    def has_machine_code(self) -> bool:
        return any(self.calls_code(each) for row in self.rows for each in row)

    def is_watched(self, statement: Statement) -> bool:
        """Whether the next statement may look at where this one left the interpreter's pointers."""
        later = [
            x
            for row in self.rows[statement.row : statement.row + 2]
            for x in row
            if x.start > statement.end
        ]
        return any(self.calls_code(x) or "PEEK" in self._keywords(x) for x in later[:1])

    @cached_property
    def names_dest(self) -> bool:
        """Whether it has the address of DEST, and so may PEEK that at any time."""
        return b"%d" % DEST in self.searches.area

    @cached_property
    def _functions_call_code(self) -> bool:
        functions = (x for row in self.rows for x in row if isinstance(x.node, tree.DefFn))
        return any("USR" in self._keywords(each) for each in functions)

    def _keywords(self, statement: Statement) -> set[str]:
        """Those in its text, but for the USR of a literal string."""
        text = self.bytes_at(range(statement.start, statement.end))
        tokens = list(lexer.tokens(text.decode("latin-1")))
        pairs = zip(tokens, tokens[1:], strict=False)
        return {x.text for x, after in pairs if x.type != "TEXT" and after.type != "TEXT"}

    def _statements(self, row: int) -> Iterator[Statement]:
        searches, steps = self.searches, self.routes.rows[row]
        before = searches.starts[row] - 1
        for step in steps:
            start, end = searches.past_gaps(before + 1), step.after.address
            yield Statement(
                step.statement,
                step.after.origin,
                row,
                PROGRAM_START + start,
                PROGRAM_START + end,
                PROGRAM_START + searches.ends[row] + 1,
                follows_then=step is not steps[0] and searches.byte_at(before) == THEN,
                is_last=step is steps[-1],
            )
            before = end
