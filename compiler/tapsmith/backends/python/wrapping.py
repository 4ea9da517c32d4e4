"""Breaks long lines in ways that `ruff format` keeps, whatever its line length."""

import re
from collections.abc import Iterator, Sequence

from tapsmith.backends.python.quoting import LITERAL

INDENT = "    "
WIDTH = 100
KEEP = "  # fmt: skip"

_ROW = 80
_TOKEN = re.compile(rf"{LITERAL}|[()\[\]{{}}]|, | (?:and|or|if|[&|]) ")
_CALL = re.compile(r"((?:\w+ = )?[\w.]+\()(.*)\)")


def _outermost(text: str) -> Iterator[re.Match[str]]:
    """The separators outside all brackets, and any bracket that closes one too many."""
    depth = 0
    for match in _TOKEN.finditer(text):
        if match[0] in "([{":
            depth += 1
        elif match[0] in ")]}" and depth:
            depth -= 1
        elif not depth and match[0][0] not in "\"'":
            yield match


def split_at(text: str, separator: str) -> list[str]:
    cuts = [match for match in _outermost(text) if match[0] == separator]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def split_test(text: str) -> list[str]:
    """A row for each operand of the loosest `or`, `and`, `|` or `&`."""
    found = {match[0] for match in _outermost(text)}
    word = next((each for each in (" if ", " or ", " and ", " | ", " & ") if each in found), " if ")
    first, *rest = [text] if word == " if " else split_at(text, word)
    return [first, *(word.lstrip() + each for each in rest)]


def packed(opening: str, items: Sequence[str], separator: str, closing: str) -> list[str]:
    """As many items to a row as fit, which `ruff format` has to be told to leave."""
    if len(whole := opening + separator.join(items) + closing) < _ROW and "," in separator:
        return [whole]
    if len(items) == 1:
        return [whole]
    return [opening, *(INDENT + row for row in filled(items, separator)), closing + KEEP]


def filled(items: Sequence[str], separator: str) -> list[str]:
    rows = [""]
    for item in items:
        if rows[-1] and len(rows[-1] + item) > _ROW:
            rows.append("")
        rows[-1] += item + separator
    return [row.rstrip() for row in rows]


def split_call(text: str) -> list[str]:
    """A row for each argument. The comma after the last keeps them apart."""
    match = _CALL.fullmatch(text)
    if not match or any(each[0] == ")" for each in _outermost(match[2])):
        return [text]
    arguments = split_at(match[2], ", ")
    return [match[1], *(f"{INDENT}{each}," for each in arguments), ")"] if arguments[1:] else [text]
