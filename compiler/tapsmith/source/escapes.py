"""The ways in which listings spell characters that a PC keyboard lacks.

A row is decoded into cells: a str in which plain ASCII stands for itself, and any other byte is
ESCAPED plus its code. So an escaped letter, digit or quote has no meaning to the tokeniser.
"""

import re
import unicodedata
from dataclasses import dataclass, field

from tapsmith.diagnostics import Diagnostic
from tapsmith.source.program import Position
from tapsmith.syntax.lexer import NUMBER_MARK, hidden_number
from zxruntime.machine.charset import FIRST_BLOCK, FIRST_KEYWORD, FIRST_UDG, GLYPHS, TOKENS
from zxruntime.machine.reports import BasicError

ESCAPED = 0x100
UNKNOWN = "\ufffd"  # the cell of a character that the Spectrum does not have
NUMERAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"

_AT, _TAB = 22, 23
_COLOURS = {"INK": 16, "PAPER": 17, "FLASH": 18, "BRIGHT": 19, "INVERSE": 20, "OVER": 21}
_BASIN_CODES = {"i": 16, "p": 17, "f": 18, "b": 19, "o": 21, "a": _AT, "t": _TAB}
_HALVES = " '.:"  # of a block graphic: neither square, the top, the bottom, both
_BLOCKS = {
    FIRST_BLOCK + (left & 1) * 2 + (left & 2) * 4 + (right & 1) + (right & 2) * 2: first + second
    for left, first in enumerate(_HALVES)
    for right, second in enumerate(_HALVES)
}
_BACKSLASHED = {
    **{pair: code for code, pair in _BLOCKS.items()},
    **{letter: code for code, letter in enumerate("abcdefghijklmnopqrstu", FIRST_UDG)},
    "*": 127,
    "`": 96,
    "\\": 92,
    "@": 64,
}
_BRACED = {"(C)": 127, "CODE": TOKENS["CODE"], "CAT": TOKENS["CAT"]}
_UNICODE = {
    **{glyph: code for code, glyph in GLYPHS.items() if not glyph.isascii()},
    **{chr(ord("ⓐ") + index): FIRST_UDG + index for index in range(FIRST_KEYWORD - FIRST_UDG)},
}
_LOOKALIKES = {
    **dict.fromkeys("“”„‟″", '"'),
    **dict.fromkeys("‘’‚‛′´", "'"),
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\x1a", ""),
    "↑": "^",
    "×": "*",
    "÷": "/",
    "≤": "<=",
    "≥": ">=",
    "≠": "<>",
    "…": "...",
}
_BASIN_CODE = r"[ipfbo][0-9]|v[in]|a[0-9]{1,3},[0-9]{1,3}|t[0-9]{1,3}"
_SPECIAL = re.compile(
    rf"""\\(?:(?P<simple>(?i:[a-u])|[*`\\@]|[ '.:]{{2}})
            |\#(?P<decimal>[0-9]{{3}})
            |\{{(?:(?P<byte>0[xX][0-9a-fA-F]{{1,2}}|[0-9]{{1,3}})
                 |=(?P<hidden>0x[0-9a-fA-F]{{10}}|{NUMERAL})
                 |(?P<basin>(?i:{_BASIN_CODE})+))\}})
      |\{{(?P<braced>(?i:[a-u]|[0-9a-f]{{2}}|[-+][1-8]|\(c\)|code|cat
            |(?:{"|".join(_COLOURS)})\ *[0-9]|at\ *[0-9]{{1,3}},[0-9]{{1,3}}
            |tab\ *[0-9]{{1,3}}(?:,[0-9]{{1,3}})?))\}}
      |[^ -~]""",
    re.VERBOSE | re.ASCII,
)


@dataclass
class Cells:
    text: str
    positions: list[Position]  # of each cell, and of the end

    @classmethod
    def join(cls, rows: list["Cells"]) -> "Cells":
        positions = [position for row in rows[:-1] for position in row.positions[:-1]]
        return cls("".join(row.text for row in rows), positions + rows[-1].positions)

    def after(self, start: int) -> "Cells":
        return Cells(self.text[start:], self.positions[start:])


@dataclass
class Decoder:
    """Decodes the rows of one file."""

    reads_braces: bool = True  # BASin writes a brace as itself
    _first: dict[str, Position] = field(default_factory=dict)  # use of each convention

    def decode(self, row: str, number: int) -> Cells:
        text: list[str] = []
        columns: list[int] = []
        done = 0
        for match in _SPECIAL.finditer(row):
            cells = self._cells(match, Position(number, match.start() + 1))
            text += row[done : match.start()], cells
            columns += *range(done, match.start()), *[match.start()] * len(cells)
            done = match.end()
        columns += range(done, len(row) + 1)
        positions = [Position(number, column + 1) for column in columns]
        return Cells("".join(text) + row[done:], positions)

    def warnings(self) -> list[Diagnostic]:
        if len(self._first) < 2:
            return []
        message = "this file has both `\\` and `{...}` escapes, and both were read as escapes"
        help = "write `\\{123}` for a brace, and `\\\\` for a backslash, that means itself"
        return [Diagnostic("warning", message, help, position=max(self._first.values()))]

    def _cells(self, match: re.Match[str], position: Position) -> str:
        kind = match.lastgroup
        if kind is None:
            return _character(match[0])
        if kind == "braced" and not self.reads_braces:
            return match[0]
        try:
            codes = _codes(kind, match[kind])
        except (ValueError, BasicError):  # too big for a byte or a number, so no escape after all
            return match[0]
        self._first.setdefault(match[0][0], position)
        return "".join(chr(ESCAPED + code) for code in codes)


def to_codes(cells: str) -> bytes:
    return bytes(ord("?") if cell == UNKNOWN else ord(cell) & 0xFF for cell in cells)


def spell(codes: bytes) -> str:
    """Text that decodes to these bytes."""
    text = "".join(_SPELLINGS[code] for code in codes)
    return _SPECIAL.sub(lambda m: by_number(b"{") + m[0][1:] if m["braced"] else m[0], text)


def by_number(codes: bytes) -> str:
    return "".join(f"\\{{{code}}}" for code in codes)


_SPELLINGS = {
    **{code: by_number(bytes([code])) for code in range(256)},
    **{code: "\\" + text for text, code in _BACKSLASHED.items()},
    **{code: chr(code) for code in range(32, 127) if chr(code) != "\\"},
}


def _codes(kind: str, text: str) -> bytes:
    if kind == "simple":
        return bytes([_BACKSLASHED[text.lower()]])
    if kind == "decimal":
        return bytes([int(text)])
    if kind == "byte":  # as in C, which zmakebas follows
        return bytes([int(text, 16 if "x" in text.lower() else 8 if text[0] == "0" else 10)])
    if kind == "hidden":
        number = bytes.fromhex(text[2:]) if text.startswith("0x") else hidden_number(text)
        return bytes([NUMBER_MARK]) + number
    if kind == "basin":
        return b"".join(map(_basin_code, re.findall(_BASIN_CODE, text.lower())))
    return _braced(text.upper())


def _basin_code(text: str) -> bytes:
    if text[0] == "v":
        return bytes([_COLOURS["INVERSE"], text == "vi"])
    return _control(_BASIN_CODES[text[0]], text)


def _braced(text: str) -> bytes:
    if text in _BRACED:
        return bytes([_BRACED[text]])
    if len(text) == 1:
        return bytes([_BACKSLASHED[text.lower()]])
    if text[0] in "-+":
        return bytes([FIRST_BLOCK + (int(text[1]) % 8 ^ (15 if text[0] == "+" else 0))])
    if len(text) == 2:
        return bytes.fromhex(text)
    return _control({**_COLOURS, "AT": _AT, "TAB": _TAB}[text.rstrip(" ,0123456789")], text)


def _control(code: int, text: str) -> bytes:
    arguments = [int(digits) for digits in re.findall("[0-9]+", text)]
    return bytes([code, *arguments]).ljust(3 if code == _TAB else 2, b"\0")


def _character(character: str) -> str:
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    if character in _UNICODE:
        return chr(ESCAPED + _UNICODE[character])
    if character == "\t":
        return character
    return " " if unicodedata.category(character) == "Zs" else UNKNOWN
