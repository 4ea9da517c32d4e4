"""The ROM's reports."""

from typing import NamedTuple

from zxruntime.machine.models import SPECTRUM_48, SPECTRUM_128, Model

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
    # The 128's own.
    "a": "MERGE error",
    "b": "Wrong file type",
    "c": "CODE error",
    "d": "Too many brackets",
    "e": "File already exists",
    "f": "Invalid name",
    "g": "File does not exist",
    "h": "File does not exist",
    "i": "Invalid device",
    "j": "Invalid baud rate",
    "k": "Invalid note name",
    "l": "Number too big",
    "m": "Note out of range",
    "n": "Out of range",
    "o": "Too many tied notes",
    "p": "(c) 1986 Sinclair Research Ltd",
}


def report_code(err_nr: int, model: Model = SPECTRUM_48) -> str:
    """The code for a value of ERR NR. A program can POKE one that the ROM has no message for."""
    number = err_nr + 1 & 255
    return model.report_codes[number : number + 1].strip() or f"#{number}"


def err_nr_for(code: str) -> int:
    """The value of ERR NR for a report's code, on any model that has the report."""
    return SPECTRUM_128.report_codes.index(code) - 1 & 255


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


class InterpreterNeeded(Exception):
    """Stops a program in Python, which is about to do what only the interpreter can."""

    def __init__(self, reason: str, place: tuple[int, int] | None = None) -> None:
        super().__init__(reason)
        self.reason = reason  # a clause, such as "it reads E LINE"
        self.place = place  # the line and statement, which whoever catches it can fill in

    def __str__(self) -> str:
        subject = "line {}:{}".format(*self.place) if self.place else "this statement"
        return f"{subject} needs the interpreter, which Python does not have: {self.reason}"
