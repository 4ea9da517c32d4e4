"""Breaks long lines in ways that `ruff format` keeps, whatever its line length.

It does not join rows of one item and a comma, nor one row to a bracket with a comment after it. The
rest it is told to leave.
"""

import re
from collections.abc import Iterator, Sequence

from tapsmith.backends.python.quoting import LITERAL
from zxruntime.machine.screen import COLUMNS

INDENT = "    "
WIDTH = 88
KEEP = "  # fmt: skip"

_ROW = 80
_PRINTING = ("zx.print(", "zx.lprint(", "zx.write(")
_LOOSEST_FIRST = [
    [f" {word} " for word in level.split()]
    for level in ("if else", "or", "and", "== != < > <= >=", "|", "&", "+ -", "* / // %")
]
_TOKEN = re.compile(rf"{LITERAL}|[()\[\]{{}}]|, | (?:and|or|if|else|in|[-+*/%&|=!<>]+) ")
_ASSIGNS = (" = ", " += ", " -= ", " *= ", " /= ")
_KEYWORD = re.compile(r"(?:(?:if|elif|while|return) )?")
_CALLED = re.compile(r"[\w.]+[(\[]")
_SIGNATURE = re.compile(r"(def \w+\()(.+)(\) -> .*)")
_PLAIN_STRING = re.compile(r'"((?:\\[^"]|[^"\\])*)"')
_SCREEN_ROW = re.compile(rf"(?:\\x..|\\.|.){{1,{COLUMNS}}}")


def fitted(statement: str, room: int) -> list[str]:
    """The rows of a statement that has no marker, broken only if it is too long."""
    return [statement] if len(statement) <= room else wrapped(statement, room, is_marked=False)


def wrapped(statement: str, room: int, is_marked: bool = True) -> list[str]:
    """A statement, or the heading of a compound one, broken to fit so many columns."""
    *rows, last = _statement_rows(statement, room)
    is_stable = all(map(_is_one_item, rows[1:])) or (is_marked and len(rows) == 2)
    return [*rows, last if is_stable else last + KEEP]


def _is_one_item(row: str) -> bool:
    return row.endswith(",") and len(_split(row, [", "])) == 1


def _statement_rows(statement: str, room: int) -> list[str]:
    if signature := _SIGNATURE.fullmatch(statement):
        rows = [f"{INDENT}{each}," for each in _split(signature[2], [", "])[::2]]
        return [signature[1], *rows, signature[3]]
    leads = (" in ",) if statement.startswith("for ") else _ASSIGNS
    signs = [each for each in _outermost(statement) if each[0] in leads]
    lead = signs[0] if signs else _KEYWORD.match(statement)
    assert lead
    value = statement[lead.end() :].removesuffix(":")
    before, after = statement[: lead.end()], statement[lead.end() + len(value) :]
    if (opening := _last_opening(value)) and _CALLED.fullmatch(opening):
        return _bracketed(value, opening, room, before, after)
    if not before:
        return [statement]
    return _bracketed(f"({value})", "(", room, before, after)


def expression_rows(text: str, room: int, before: str = "", after: str = "") -> list[str]:
    """The rows of an expression that is inside brackets."""
    if len(whole := before + text + after) <= room:
        return [whole]
    for operators in _LOOSEST_FIRST:
        if len(parts := _split(text, operators)) > 1:
            operands, signs = parts[::2], [before, *(each.lstrip() for each in parts[1::2])]
            endings = [""] * (len(operands) - 1) + [after]
            pieces = zip(operands, signs, endings, strict=True)
            return [
                row for each, sign, end in pieces for row in expression_rows(each, room, sign, end)
            ]
    if (string := _PLAIN_STRING.fullmatch(text)) and not before:
        *rows, last = (f'"{row}"' for row in _SCREEN_ROW.findall(string[1]) or [""])
        return [*rows, last + after]
    opening = _last_opening(text)
    return _bracketed(text, opening, room, before, after) if opening else [whole]


def _bracketed(text: str, opening: str, room: int, before: str, after: str) -> list[str]:
    inside, room = text[len(opening) : -1], room - len(INDENT)
    if not inside or (opening.endswith("[") and ":" in inside):
        return [before + text + after]
    items = _split(inside, [", "])[::2]
    if len(inside) <= room or len(items) == 1:
        rows = expression_rows(inside, room)
    elif opening.endswith(_PRINTING):
        rows = list(_printed_rows(items, room))
    else:
        rows = [row for item in items for row in expression_rows(item, room, after=",")]
    return [before + opening, *(INDENT + row for row in rows), text[-1] + after]


def _printed_rows(items: Sequence[str], room: int) -> Iterator[str]:
    """Starts a row wherever the print position moves, so that each is one piece of the screen."""
    row = ""
    for item in items:
        moves = item.startswith("at(") or row.endswith("NEWLINE,") > (item == "NEWLINE")
        if row and (moves or len(f"{row} {item},") > room):
            yield row
            row = ""
        if len(item) >= room:
            yield from expression_rows(item, room, after=",")
        else:
            row = f"{row} {item},".lstrip()
    yield from [row] * bool(row)


def _last_opening(text: str) -> str:
    """If it ends in a bracket, the text up to the one which that closes."""
    openings = [each for each in _outermost(text) if each[0] in "(["]
    return text[: openings[-1].end()] if openings and text[-1] in ")]" else ""


def _outermost(text: str) -> Iterator[re.Match[str]]:
    """The operators, commas and opening brackets that are outside all brackets."""
    depth = 0
    for match in _TOKEN.finditer(text):
        if not depth and match[0][0] not in "\"'":
            yield match
        depth += (match[0] in "([{") - (match[0] in ")]}")


def _split(text: str, separators: Sequence[str]) -> list[str]:
    """The pieces, with the separator between each and the next."""
    parts, start = [], 0
    for cut in _outermost(text):
        if cut[0] in separators:
            parts += [text[start : cut.start()], cut[0]]
            start = cut.end()
    return [*parts, text[start:]]


def operands_of(text: str, operator: str) -> list[str]:
    return _split(text, [f" {operator} "])[::2]


def packed(opening: str, items: Sequence[str], separator: str, closing: str) -> list[str]:
    """As many items to a row as fit, which `ruff format` has to be told to leave."""
    if len(whole := opening + separator.join(items) + closing) < _ROW and "," in separator:
        return [whole]
    if len(items) == 1:
        return [whole]
    return [opening, *(INDENT + row for row in filled(items, separator)), closing + KEEP]


def filled(items: Sequence[str], separator: str, room: int = _ROW) -> list[str]:
    rows = [""]
    for item in items:
        if rows[-1] and len(rows[-1] + item) > room:
            rows.append("")
        rows[-1] += item + separator
    return [row.rstrip() for row in rows]
