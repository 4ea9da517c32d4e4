"""Finds the BASIC line and statement of an error, from comments such as `# 210:2` in the source."""

import inspect
import linecache
import re
import tokenize
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from types import CodeType, TracebackType

_MARKER = re.compile(r"\s*[^\s#].*\s# (\d+)(?::(\d+))?$")
_UNMARKED = (0, 1)


def marker_in(rows: Iterable[str]) -> tuple[int, int] | None:
    """The line and statement of the first marker in these rows of Python."""
    for row in rows:
        if match := _MARKER.match(row.rstrip()):
            return int(match[1]), int(match[2] or 1)
    return None


def _first_marker(code: CodeType, rows: Iterable[int]) -> tuple[int, int] | None:
    return marker_in(linecache.getline(code.co_filename, row) for row in rows)


def _marker_at(entry: TracebackType) -> tuple[int, int] | None:
    """The marker in the failing statement, or else the nearest above it in its function."""
    code, row = entry.tb_frame.f_code, entry.tb_lineno
    if code.co_name.startswith("<"):  # a lambda or a comprehension belongs to its caller
        return None
    last_row = next(islice(code.co_positions(), entry.tb_lasti // 2, None))[1] or row
    if marker := _first_marker(code, range(row, last_row + 1)):
        return marker
    own = _statement_rows(code, row)
    nearest_first = [*range(row - 1, own.start - 1, -1), *range(last_row + 1, own.stop)]
    return _first_marker(code, [*nearest_first, *range(own.start - 1, code.co_firstlineno, -1)])


def _statement_rows(code: CodeType, row: int) -> range:
    """Of the statement, or the heading of a compound one, that has this row."""
    start = code.co_firstlineno
    rows = iter(linecache.getlines(code.co_filename)[start - 1 :])
    with suppress(tokenize.TokenError, SyntaxError):  # the file has changed since it was run
        for token in tokenize.generate_tokens(rows.__next__):
            if token.type == tokenize.NEWLINE:
                end = code.co_firstlineno + token.start[0]
                if end > row:
                    return range(start, end)
                start = end
    return range(row, row + 1)


def place_of(error: BaseException, namespace: dict[str, object]) -> tuple[int, int]:
    """Where an error happened in the program that has these globals."""
    entries = []
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_globals is namespace:
            entries.append(entry)
        entry = entry.tb_next
    return next(filter(None, map(_marker_at, reversed(entries))), _UNMARKED)


def place_now(namespace: dict[str, object]) -> tuple[int, int]:
    """Where the program that has these globals is running."""
    frame = inspect.currentframe()
    while frame:
        entry = TracebackType(None, frame, frame.f_lasti, frame.f_lineno)
        if frame.f_globals is namespace and (marker := _marker_at(entry)):
            return marker
        frame = frame.f_back
    return _UNMARKED


def last_place(code: CodeType) -> tuple[int, int]:
    """The last marker in a function."""
    last_row = max(end or 0 for _, end, _, _ in code.co_positions())
    return _first_marker(code, range(last_row, code.co_firstlineno, -1)) or _UNMARKED
