"""The ROM's reports."""

from typing import NamedTuple

MESSAGES = {
    "0": "OK",
    "1": "NEXT without FOR",
    "2": "Variable not found",
    "3": "Subscript wrong",
    "4": "Out of memory",
    "5": "Out of screen",
    "6": "Number too big",
    "7": "RETURN without GOSUB",
    "8": "End of file",
    "9": "STOP statement",
    "A": "Invalid argument",
    "B": "Integer out of range",
    "C": "Nonsense in BASIC",
    "D": "BREAK - CONT repeats",
    "E": "Out of DATA",
    "F": "Invalid file name",
    "G": "No room for line",
    "H": "STOP in INPUT",
    "I": "FOR without NEXT",
    "J": "Invalid I/O device",
    "K": "Invalid colour",
    "L": "BREAK into program",
    "M": "RAMTOP no good",
    "N": "Statement lost",
    "O": "Invalid stream",
    "P": "FN without DEF",
    "Q": "Parameter error",
    "R": "Tape loading error",
}
_CODES = tuple(MESSAGES)


def report_code(err_nr: int) -> str:
    """The code for a value of ERR NR. A program can POKE one that the ROM has no message for."""
    number = err_nr + 1 & 255
    return _CODES[number] if number < len(_CODES) else f"#{number}"


def _describe(code: str) -> str:
    return f"{code} {MESSAGES[code]}" if code in MESSAGES else code


class Report(NamedTuple):
    """How a program ended. As text it is the ROM's, such as `0 OK, 420:1`."""

    code: str
    line: int
    statement: int

    @property
    def is_error(self) -> bool:
        return self.code not in ("0", "9")

    def __str__(self) -> str:
        return f"{_describe(self.code)}, {self.line}:{self.statement}"


class BasicError(Exception):
    """Stops the program with a report, as in `BasicError("B")`. Whoever catches it knows where."""

    def __init__(self, code: str) -> None:
        super().__init__(_describe(code))
        self.code = code
