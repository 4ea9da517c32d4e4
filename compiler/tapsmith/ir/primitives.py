"""Every operation of the IR, declared once with its types, effects, range rule and reports."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntFlag, auto
from math import e, isqrt, pi, sqrt
from operator import add, eq, ge, gt, le, lt, ne
from typing import Any, NamedTuple, NoReturn

from tapsmith.ir import ranges
from tapsmith.ir.ranges import ANY, BOOLEAN, LARGEST, LENGTH, Range
from tapsmith.syntax.keywords import MAX_PLAY_STRINGS
from zxruntime.basic import strings
from zxruntime.basic.numbers import arithmetic, digits, functions
from zxruntime.machine.reports import BasicError


class Type(Enum):
    NUMBER = auto()
    TEXT = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python


class Effect(IntFlag):
    NONE = 0
    OBSERVES = auto()  # the result depends on the machine
    ACTS = auto()  # changes the machine, or asks it for something
    WAITS = auto()  # for a person or a tape
    EVALUATES = auto()  # may read any variable, by its name


class Parameter(NamedTuple):
    """With `accepts`, the argument is rounded, and outside that range it is report B."""

    type: Type
    accepts: Range | None = None
    survives: Range | None = None  # outside this it gives some report, whatever else is so

    def at_most(self, high: int) -> "Parameter":
        assert self.accepts
        return self._replace(survives=self.accepts.clip(-high, high))


NUMBER, TEXT = Parameter(Type.NUMBER), Parameter(Type.TEXT)
BYTE, WORD = Parameter(Type.NUMBER, ranges.BYTE), Parameter(Type.NUMBER, ranges.WORD)
SIGNED = Parameter(Type.NUMBER, Range(-255, 255))  # coordinates lose the sign; POKE and OUT wrap


@dataclass(frozen=True, eq=False, repr=False)
class Primitive:
    """An operation. `rule` and `risks` take the operands' ranges; a string's is that of its length.

    Every operation without effects has a `fold`, which defines what it means.
    """

    name: str
    takes: tuple[Parameter, ...]
    gives: Type | None
    rule: Callable[..., Range]
    risks: Callable[..., str]  # the reports that it may give, its parameters' B aside
    effects: Effect
    fold: Callable[..., Any] | None  # its value, from its operands'; a report raises BasicError

    def __repr__(self) -> str:
        return self.name


def primitive(
    name: str,
    *takes: Parameter,
    gives: Range | Callable[..., Range] = ANY,
    type: Type | None = Type.NUMBER,
    reports: str | Callable[..., str] = "",
    effects: Effect = Effect.NONE,
    fold: Callable[..., Any] | None = None,
) -> Primitive:
    rule = (lambda *_: gives) if isinstance(gives, Range) else gives
    risks = (lambda *_: reports) if isinstance(reports, str) else reports
    return Primitive(name, takes, type, rule, risks, effects, fold)


def command(name: str, *takes: Parameter, reports: str = "", waits: bool = False) -> Primitive:
    effects = Effect.ACTS | Effect.WAITS if waits else Effect.ACTS
    return primitive(name, *takes, type=None, reports=reports, effects=effects)


def _too_big(size: float) -> str:
    return "6" if size > LARGEST else ""


def _sum_risk(a: Range, b: Range) -> str:
    return _too_big(max(a.high + b.high, -a.low - b.low))


def _difference_risk(a: Range, b: Range) -> str:
    return _sum_risk(a, ranges.negate(b))


def _product_risk(a: Range, b: Range) -> str:
    return _too_big(a.magnitude * b.magnitude)


def _quotient_risk(a: Range, b: Range) -> str:
    if b.includes(0):
        return "6"
    return "" if b.whole else _too_big(a.magnitude / ranges.absolute(b).low)


def _remainder_risk(a: Range, b: Range, *_: Range) -> str:
    return _quotient_risk(a, b) if a.exact and b.exact else "6"


def _arithmetic(
    name: str, rule: Callable[..., Range], risk: Callable[..., str], fold: Callable[..., Any]
) -> Primitive:
    return primitive(name, NUMBER, NUMBER, gives=rule, reports=risk, fold=fold)


def _left_over(a: float, b: float, quotient: float) -> float:
    return arithmetic.subtract(a, arithmetic.multiply(b, quotient))


ADD = _arithmetic("add", ranges.add, _sum_risk, arithmetic.add)
SUBTRACT = _arithmetic("subtract", ranges.subtract, _difference_risk, arithmetic.subtract)
MULTIPLY = _arithmetic("multiply", ranges.multiply, _product_risk, arithmetic.multiply)
DIVIDE = _arithmetic("divide", ranges.divide, _quotient_risk, arithmetic.divide)
POWER = _arithmetic("power", lambda a, b: ranges.NOT_NEGATIVE, lambda a, b: "6A", functions.power)
NEGATE = primitive("negate", NUMBER, gives=ranges.negate, fold=arithmetic.negate)
AND = primitive("and", NUMBER, NUMBER, gives=ranges.both, fold=lambda a, b: a if b else 0)
OR = primitive("or", NUMBER, NUMBER, gives=ranges.either, fold=lambda a, b: 1 if b else a)
NOT = primitive("not", NUMBER, gives=ranges.logical_not, fold=lambda a: not a)


def _comparison(name: str, rule: Callable[..., Range], fold: Callable[..., Any]) -> Primitive:
    return _arithmetic(name, rule, _difference_risk, fold)


def _never(rule: Callable[[Range, Range], Range]) -> Callable[[Range, Range], Range]:
    return lambda a, b: ranges.logical_not(rule(a, b))


def _greater(a: Range, b: Range) -> Range:
    return ranges.less(b, a)


EQUAL = _comparison("equal", ranges.equal, arithmetic.equal)
NOT_EQUAL = _comparison("not_equal", _never(ranges.equal), arithmetic.not_equal)
LESS = _comparison("less", ranges.less, arithmetic.less)
GREATER = _comparison("greater", _greater, arithmetic.greater)
AT_MOST = _comparison("at_most", _never(_greater), arithmetic.less_or_equal)
AT_LEAST = _comparison("at_least", _never(ranges.less), arithmetic.greater_or_equal)

#: Each comparison, with the one that is true exactly when it is false.
OPPOSITE = {EQUAL: NOT_EQUAL, LESS: AT_LEAST, GREATER: AT_MOST}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}
#: The same with the operands exchanged. For equality that holds of whole numbers only.
MIRRORED = {EQUAL: EQUAL, NOT_EQUAL: NOT_EQUAL, LESS: GREATER, AT_MOST: AT_LEAST}
MIRRORED |= {second: first for first, second in MIRRORED.items()}
PYTHON_SIGNS = {
    EQUAL: "==",
    NOT_EQUAL: "!=",
    LESS: "<",
    GREATER: ">",
    AT_MOST: "<=",
    AT_LEAST: ">=",
}


def _function(
    name: str, gives: Range | Callable[..., Range], fold: Callable[..., Any], safe: Range = ANY
) -> Primitive:
    def risks(a: Range) -> str:
        return "" if a.within(safe) else "6A"

    return primitive(name, NUMBER, gives=gives, reports=risks, fold=fold)


def _root(a: Range) -> Range:
    return ranges.roughly(sqrt(max(a.low, 0)), sqrt(max(a.high, 0)))


def _exponential(a: Range) -> Range:
    return ranges.roughly(0, e ** max(a.high, 0)) if a.high < 80 else ranges.NOT_NEGATIVE


_UNIT = Range(-1, 1, 0)
PI = primitive("pi", gives=ranges.exactly(functions.PI), fold=lambda: functions.PI)
ABS = _function("abs", ranges.absolute, abs)
SGN = _function("sgn", ranges.sign, arithmetic.sign)
INT = _function("int", ranges.integer, arithmetic.integer)
SQR = _function("sqr", _root, functions.sqr, safe=Range(0, 1e37, 0))
SIN = _function("sin", ranges.roughly(-1, 1), functions.sin)
COS = _function("cos", ranges.roughly(-1, 1), functions.cos)
TAN = _function("tan", ANY, functions.tan, safe=_UNIT)
ASN = _function("asn", ranges.roughly(-pi / 2, pi / 2), functions.asn, safe=_UNIT)
ACS = _function("acs", ranges.roughly(-0.001, pi), functions.acs, safe=_UNIT)
ATN = _function("atn", ranges.roughly(-pi / 2, pi / 2), functions.atn)
LN = _function("ln", ranges.roughly(-89, 89), functions.ln, safe=Range(1e-38, LARGEST, 0))
EXP = _function("exp", _exponential, functions.exp, safe=Range(-80, 80, 0))
SERIES = (POWER, SQR, SIN, COS, TAN, ASN, ACS, ATN, LN, EXP)  # the ROM sums a series for each
_FRACTION = Range(0, 65535 / 65536, 0)
RND = primitive("rnd", gives=_FRACTION, effects=Effect.ACTS)

# Idioms. Each means exactly the BASIC beside it, whatever its operands turn out to be.
FLOOR_DIVIDE = _arithmetic(  # INT (a/b)
    "floor_divide", ranges.floor_divide, _quotient_risk, arithmetic.floor_divide
)
REMAINDER = _arithmetic(  # a-b*INT (a/b), where a and b have no effects
    "remainder", ranges.remainder, _remainder_risk, arithmetic.remainder
)
LEFT_OVER = primitive(  # a-b*q, where q is known to hold INT (a/b)
    "left_over",
    NUMBER,
    NUMBER,
    NUMBER,
    gives=lambda a, b, q: ranges.remainder(a, b),
    reports=lambda a, b, q: "" if a.exact and b.exact else "6",
    fold=_left_over,
)
RANDOM_BELOW = primitive(  # INT (RND*n), where n has no effects
    "random_below",
    NUMBER,
    gives=lambda n: ranges.integer(ranges.multiply(_FRACTION, n)),
    effects=Effect.ACTS,
)


def _text(name: str, *takes: Parameter, **details: Any) -> Primitive:
    return primitive(name, *takes, type=Type.TEXT, **details)


def _joined_length(a: Range, b: Range) -> Range:
    return ranges.add(a, b).clip(0, LENGTH.high) or ranges.exactly(LENGTH.high)


def _slice_length(text: Range, first: Range, last: Range) -> Range:
    first, last = ranges.rounded(first), ranges.rounded(last)
    high = max(0, min(text.high, last.high) - max(first.low, 1) + 1)
    return Range(min(high, max(0, last.low - first.high + 1)), high)


def _slice_risk(text: Range, first: Range, last: Range) -> str:
    inside = ranges.rounded(first).low >= 1 and ranges.rounded(last).high <= text.low
    return "" if inside else "3"


def _slice(text: str, *ends: float) -> str:
    """The ends are rounded here, since `substring` would take a Python float for a numeral."""
    return strings.substring(text, *map(arithmetic.to_word, ends))


_ONE, _AT_MOST_ONE = Range(1, 1), Range(0, 1)
JOIN = _text("join", TEXT, TEXT, gives=_joined_length, fold=add)
TEXT_AND = _text("text_and", TEXT, NUMBER, gives=ranges.both, fold=lambda a, b: a if b else "")
SLICE = _text("slice", TEXT, WORD, WORD, gives=_slice_length, reports=_slice_risk, fold=_slice)
SLICE_FROM = _text(
    "slice_from",
    TEXT,
    WORD,
    gives=lambda text, first: _slice_length(text, first, text),
    reports=lambda text, first: "" if ranges.rounded(first).low >= 1 else "3",
    fold=_slice,
)
CHARACTER = _text(  # a$(i)
    "character",
    TEXT,
    WORD,
    gives=_ONE,
    reports=lambda text, at: _slice_risk(text, at, at),
    fold=lambda text, at: _slice(text, at, at),
)
CHR = _text("chr", BYTE, gives=_ONE, fold=lambda code: chr(arithmetic.to_byte(code)))
STR = _text(
    "str",
    NUMBER,
    gives=lambda a: Range(1, len(str(int(a.magnitude))) + 1 if a.within(ranges.WORD) else 16),
    fold=digits.format_number,
)
LEN = primitive("len", TEXT, gives=lambda length: length, fold=len)
CODE = primitive("code", TEXT, gives=ranges.BYTE, fold=lambda text: ord(text[:1] or "\0"))

#: Each comparison of strings, with the comparison of numbers that it is like.
TEXT_COMPARISONS = {
    primitive(f"text_{like.name}", TEXT, TEXT, gives=BOOLEAN, fold=fold): like
    for like, fold in (
        (EQUAL, eq),
        (NOT_EQUAL, ne),
        (LESS, lt),
        (GREATER, gt),
        (AT_MOST, le),
        (AT_LEAST, ge),
    )
}


def _fail(code: str) -> NoReturn:
    raise BasicError(code)


ANY_REPORT = "*"
_EVALUATES = Effect.ACTS | Effect.EVALUATES
VAL = primitive("val", TEXT, reports=ANY_REPORT, effects=_EVALUATES)
VAL_TEXT = _text("val_text", TEXT, gives=LENGTH, reports=ANY_REPORT, effects=_EVALUATES)
#: Gives the report that its constant operand names, in place of a value: FN without DEF, say.
FAIL = primitive("fail", TEXT, gives=ranges.FALSE, reports=ANY_REPORT, fold=_fail)
FAIL_TEXT = _text("fail_text", TEXT, gives=ranges.FALSE, reports=ANY_REPORT, fold=_fail)

_X, _Y = SIGNED, SIGNED.at_most(175)
PEEK = primitive("peek", WORD, gives=ranges.BYTE, effects=Effect.OBSERVES)
POINT = primitive(
    "point",
    _X,
    _Y,
    gives=BOOLEAN,
    reports=lambda x, y: "" if y.magnitude <= 175 else "B",
    effects=Effect.OBSERVES,
)
ATTR = primitive("attr", SIGNED, SIGNED, gives=ranges.BYTE, effects=Effect.OBSERVES)
SCREEN = _text("screen", SIGNED, SIGNED, gives=_AT_MOST_ONE, effects=Effect.OBSERVES)
USR_TEXT = primitive("usr_text", TEXT, gives=ranges.WORD, reports="A", effects=Effect.OBSERVES)
#: The letters that USR takes, each with the number of its graphic.
GRAPHICS: dict[object, int] = {chr(first + n): n for first in (65, 97, 144) for n in range(21)}
USR = primitive("usr", WORD, gives=ranges.WORD, reports=ANY_REPORT, effects=Effect.ACTS)
IN = primitive("in", WORD, gives=ranges.BYTE, reports="L", effects=Effect.ACTS)
INKEY = _text("inkey", gives=_AT_MOST_ONE, reports="L", effects=Effect.ACTS)
INKEY_STREAM = _text(
    "inkey_stream", BYTE, gives=_AT_MOST_ONE, reports=ANY_REPORT, effects=Effect.ACTS
)

# Printing. A statement starts with one of the OPENINGS, and its items follow in order.
OPEN_PRINT = command("open_print", reports="L")
OPEN_LPRINT = command("open_lprint", reports=ANY_REPORT)
OPEN_INPUT = command("open_input", reports=ANY_REPORT)
OPEN_GRAPHICS = command("open_graphics")
OPENINGS = (OPEN_PRINT, OPEN_LPRINT, OPEN_INPUT, OPEN_GRAPHICS)
CLOSE_INPUT = command("close_input")
STREAM = command("stream", BYTE.at_most(15), reports="O")
PRINT_TEXT = command("print_text", TEXT, reports=ANY_REPORT)
PRINT_NUMBER = command("print_number", NUMBER, reports=ANY_REPORT)
NEWLINE = command("newline", reports=ANY_REPORT)
COMMA = command("comma", reports=ANY_REPORT)
AT = command("at", SIGNED, SIGNED, reports=ANY_REPORT)
AT_LIMITS = Range(-22, 22), Range(-31, 31)  # of the row and the column, whose signs are dropped
TAB = command("tab", WORD, reports=ANY_REPORT)

COLOURS = ("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER")  # in order of their control codes
# These print a control code and a value, which an unfinished AT may swallow as its own operands.
TEMPORARY = {name: command(f"temp_{name.lower()}", BYTE, reports=ANY_REPORT) for name in COLOURS}
COLOUR_CODES = {primitive: code for code, primitive in enumerate(TEMPORARY.values(), 16)}
PERMANENT = {name: command(f"set_{name.lower()}", BYTE, reports=ANY_REPORT) for name in COLOURS}
#: Goes before a colour statement whose value opens the channel again, as STR$ does. If that is the
#: lower screen, the statement makes the lower screen's colours permanent along with its own.
KEEP_CHANNEL_COLOURS = command("keep_channel_colours")

_TYPED = _EVALUATES | Effect.WAITS
INPUT_NUMBER = primitive("input_number", reports=ANY_REPORT, effects=_TYPED)
INPUT_TEXT = _text("input_text", gives=LENGTH, reports=ANY_REPORT, effects=_TYPED)
INPUT_LINE = _text(
    "input_line", gives=LENGTH, reports=ANY_REPORT, effects=Effect.ACTS | Effect.WAITS
)

# These evaluate the next of Program.data. Their ranges and reports depend on which that can be.
READ_NUMBER = primitive("read_number", reports=ANY_REPORT, effects=Effect.ACTS)
READ_TEXT = _text("read_text", gives=LENGTH, reports=ANY_REPORT, effects=Effect.ACTS)
READERS = (READ_NUMBER, READ_TEXT)
EVALUATORS = (VAL, VAL_TEXT, INPUT_NUMBER, INPUT_TEXT)
INPUTS = (INPUT_NUMBER, INPUT_TEXT, INPUT_LINE)
#: These can find the parameters of the function that they are in, through DEFADD.
FIND_PARAMETERS = (VAL, VAL_TEXT, USR)
RESTORE = command("restore", WORD)  # a line number

PLOT = command("plot", _X, _Y, reports="B")
DRAW = command("draw", SIGNED, SIGNED, reports="B")
ARC = command("arc", NUMBER, NUMBER, NUMBER, reports="6B")
CIRCLE = command("circle", NUMBER, NUMBER, NUMBER, reports="6B")
BORDER = command("border", BYTE.at_most(7), reports="K")
CLS = command("cls")
COPY = command("copy", reports="D")
BEEP = command("beep", NUMBER, NUMBER, reports="BL")
PAUSE = command("pause", WORD, reports="L", waits=True)
POKE = command("poke", WORD, SIGNED)
OUT = command("out", WORD, SIGNED)
RANDOMIZE = command("randomize", WORD)
CLEAR = command("clear", WORD, reports="M")  # also forgets the variables and pending GO SUBs
NEW = command("new")  # never returns
#: Each is 1 if its statement is left to the interpreter. See hand_overs.py.
WRITE_REFUSED, CLEAR_REFUSED, DIM_REFUSED, STATEMENT_REFUSED = REFUSALS = tuple(
    primitive(f"{name}_refused", gives=BOOLEAN, effects=Effect.ACTS)
    for name in ("write", "clear", "dim", "statement")
)
BEGIN_DIM = command("begin_dim", WORD)  # the bytes that it must leave, besides those for strings
HAND_OVER = primitive("hand_over", type=None, reports="4", effects=_EVALUATES)  # never returns
OPEN_STREAM = command("open_stream", BYTE, TEXT, reports="FO")
CLOSE_STREAM = command("close_stream", BYTE, reports="O")
LIST = command("list", WORD, reports=ANY_REPORT)  # after OPEN_PRINT or OPEN_LPRINT, and any STREAM

TAPE_VERBS = ("SAVE", "LOAD", "VERIFY")


def _tape(name: str, *takes: Parameter) -> Primitive:
    return command(name, TEXT, *takes, reports=ANY_REPORT, waits=True)


#: The name, then a start and a length if they are given.
TAPE_CODE = {verb: _tape(f"{verb.lower()}_code", WORD, WORD) for verb in TAPE_VERBS}
LOAD_PROGRAM = _tape("load_program")  # never returns
VERIFY_PROGRAM = _tape("verify_program")
PASS_PROGRAM = _tape("pass_program")  # finds it and reads it, as MERGE does; only for Python
#: The name and the LINE, or NO_START. It is 0 after saving, and 1 where the saved copy resumes.
SAVE_PROGRAM = primitive(
    "save_program",
    TEXT,
    WORD,
    gives=BOOLEAN,
    reports=ANY_REPORT,
    effects=Effect.ACTS | Effect.WAITS,
)
NO_START = 32768

# The 128's own statements.
#: Comes before each of them but CAT !, and gives report C unless the machine is in 128 BASIC.
CHECK_128 = command("check_128", reports="C")
PLAY = command("play", *[TEXT] * MAX_PLAY_STRINGS, reports=ANY_REPORT, waits=True)
SPECTRUM = command("spectrum")  # goes to 48 BASIC; report 0 follows
DISK_CATALOGUE = command("disk_catalogue", reports=ANY_REPORT)  # report O in 48 BASIC
DISK_ERASE = command("disk_erase", TEXT, reports=ANY_REPORT)
#: As TAPE_CODE, for the RAM disk. There is no VERIFY, because the ROM's loads the file.
DISK_CODE = {
    verb: command(f"disk_{verb.lower()}_code", TEXT, WORD, WORD, reports=ANY_REPORT)
    for verb in ("SAVE", "LOAD")
}
#: The name, and SAVE's LINE if it is given. LOAD never returns.
DISK_PROGRAM = {
    verb: command(f"disk_{verb.lower()}_program", TEXT, WORD, reports=ANY_REPORT)
    for verb in (*TAPE_VERBS, "MERGE")
}
#: Turns the next SAVE_PROGRAM to the RAM disk. It is for a SAVE ! whose copy must resume.
USE_RAM_DISK = command("use_ram_disk")
#: Sends BANK M to the paging port, as the interpreter does unasked. Only Z80 code needs it.
RESTORE_PAGING = command("restore_paging")

# Pacing. Each takes a constant, and changes nothing but the time.
SPEND = command("spend", NUMBER)  # lets T-states pass
START_TURN = command("start_turn", NUMBER)  # of a real-time loop, at this multiple of ROM speed
#: Lets the interpreter's T-states pass at the turn's speed, until the turn is as long as it may be.
SPEND_IN_TURN = command("spend_in_turn", NUMBER)
LOCK_TURN = command("lock_turn", NUMBER)  # waits until the turn has had this many frames
PACING = (SPEND, START_TURN, SPEND_IN_TURN, LOCK_TURN)


def _whole_root(n: Range) -> Range:
    """The ROM's root of some perfect squares falls just short, so INT of it is one less."""
    low, high = (isqrt(int(max(end, 0))) for end in n[:2])
    return Range(max(low - 1, 0), high) if n.within(ranges.WORD) else ranges.integer(_root(n))


# Made by the passes that prepare for Z80 code.
INKEY_CODE = primitive("inkey_code", gives=ranges.BYTE, reports="L", effects=Effect.ACTS)
SCREEN_CODE = primitive("screen_code", SIGNED, SIGNED, gives=ranges.BYTE, effects=Effect.OBSERVES)
NEXT_SEED = primitive("next_seed", gives=ranges.WORD, effects=Effect.ACTS)  # RND*65536
DIVIDE_KEEPING = primitive(  # INT (a/b) of whole numbers, b a word; KEPT_REMAINDER must come next
    "divide_keeping", NUMBER, NUMBER, gives=ranges.floor_divide, effects=Effect.ACTS
)
KEPT_REMAINDER = primitive("kept_remainder", gives=ranges.WORD, effects=Effect.OBSERVES)
WHOLE_ROOT = primitive(  # INT SQR n, of a word
    "whole_root",
    NUMBER,
    gives=_whole_root,
    reports=lambda n: (
        "" if n.within(ranges.WORD) else ANY_REPORT
    ),  # which keeps it from being moved
    fold=lambda n: arithmetic.integer(functions.sqr(n)),
)
NUMERALS = Range(0, 9999)
READ_DIGITS = primitive(  # of up to four digits, perhaps padded with spaces; 65535 of other text
    "read_digits",
    TEXT,
    gives=ranges.WORD,
    fold=lambda text: int(text) if re.fullmatch("[0-9]{1,4} *", text) else 65535,
)
REOPENED = _text("reopened", TEXT, gives=lambda length: length, effects=Effect.ACTS)  # see STR$
FITS = primitive(  # whether a variable is whole, and between two constants
    "fits",
    NUMBER,
    NUMBER,
    NUMBER,
    gives=BOOLEAN,
    fold=lambda n, low, high: n % 1 == 0 and low <= n <= high,
)
LOW_BYTE = primitive("low_byte", NUMBER, gives=ranges.BYTE, fold=lambda n: int(n) % 256)
# Sums and products of whole numbers, modulo 65536.
WRAPPING_ADD = primitive(
    "wrapping_add", NUMBER, NUMBER, gives=ranges.WORD, fold=lambda a, b: (int(a) + int(b)) % 65536
)
WRAPPING_MULTIPLY = primitive(
    "wrapping_multiply",
    NUMBER,
    NUMBER,
    gives=ranges.WORD,
    fold=lambda a, b: int(a) * int(b) % 65536,
)
OPEN_PRINT_AT = command("open_print_at", SIGNED, SIGNED, reports=ANY_REPORT)
OPEN_PRINT_TEXT = command("open_print_text", TEXT, reports=ANY_REPORT)
PRINT_SPACES = command("print_spaces", BYTE, reports=ANY_REPORT)  # from 1 to 32 of them
#: A constant of up to a row of characters, and perhaps ENTER. The second does not look for BREAK.
PRINT_PLAIN = command("print_plain", TEXT, reports=ANY_REPORT)
OPEN_PRINT_PLAIN = command("open_print_plain", TEXT, reports=ANY_REPORT)
#: AT, plain colours, characters and perhaps the end of the line. The operands are the row, the
#: column, the colours as `optimise/placing.py` packs them, 1 for a new line, and what is printed.
_PLACE = (SIGNED, SIGNED, WORD, BYTE)
PLACE_CHAR = command("place_char", *_PLACE, BYTE, reports=ANY_REPORT)
PLACE_TEXT = command("place_text", *_PLACE, TEXT, reports=ANY_REPORT)
#: The same after OPEN_PRINT, but they do not look for BREAK.
OPEN_PLACE_CHAR = command("open_place_char", *PLACE_CHAR.takes, reports=ANY_REPORT)
OPEN_PLACE_TEXT = command("open_place_text", *PLACE_TEXT.takes, reports=ANY_REPORT)
#: Several items in one, as `stamps.py` describes. OPEN_STAMP does not look for BREAK.
STAMP = command("stamp", BYTE, TEXT, TEXT, *[NUMBER] * 5, reports=ANY_REPORT)
OPEN_STAMP = command("open_stamp", *STAMP.takes, reports=ANY_REPORT)
#: These may be given only the first of their operands, or the first few.
VARIADIC = (
    *(*TAPE_CODE.values(), *DISK_CODE.values(), *DISK_PROGRAM.values()),
    *(PLAY, STAMP, OPEN_STAMP),
)
CHECK_BREAK = command("check_break", reports="L")
#: The colours that those can hold, in the order that they are sent, with their attribute bits.
PLACED_COLOURS = {"PAPER": 0x38, "INK": 0x07, "FLASH": 0x80, "BRIGHT": 0x40}
# From HOLD_SCROLLS until SETTLE_SCREEN the screen may lag the program. See `optimise/scrolling.py`.
HOLD_SCROLLS = command("hold_scrolls")
POLL_SCROLLS = command("poll_scrolls")
SETTLE_SCREEN = command("settle_screen")
PLAIN_PLOT = command("plain_plot", *PLOT.takes, reports="B")  # with its own OPEN_GRAPHICS
PLAIN_DRAW = command("plain_draw", *DRAW.takes, reports="B")
#: The same by the pen, which is stale unless FORGET_PEN is placed as `optimise/pens.py` says.
READY_PLOT = command("ready_plot", *PLOT.takes, reports="B")
READY_DRAW = command("ready_draw", *DRAW.takes, reports="B")
FORGET_PEN = command("forget_pen")
#: Whole statements with colour items, by the pen. First come the items' places in COLOURS, as a
#: text in the order written; then the PEN_SWITCHES that are likely to be off; and then a valid
#: value or NO_ITEM for each of COLOURS.
_ITEMS = (TEXT, BYTE, *[BYTE] * len(COLOURS))
COLOURED_PLOT = command("coloured_plot", *_ITEMS, *PLOT.takes, reports=ANY_REPORT)
COLOURED_DRAW = command("coloured_draw", *_ITEMS, *DRAW.takes, reports=ANY_REPORT)
NO_ITEM = 255
#: The colours that drawing heeds in P FLAG, each with its bit and the value that sets that.
PEN_SWITCHES = {"OVER": (0x01, 1), "INVERSE": (0x04, 1), "INK": (0x10, 9), "PAPER": (0x40, 9)}
DRAW_SIDES = command("draw_sides", TEXT, reports="B")  # an ARC, as signed bytes: dx, dy, dx ...
#: A BEEP, by its place from 1 in a table. Each note is two words: BEEPER's period, and its cycles.
BEEP_FROM_TABLE = command("beep_from_table", TEXT, BYTE, reports="BL")
COPY_UP = command("copy_up", WORD, WORD, WORD)  # to, from and a count of bytes, as LDIR
COPY_DOWN = command("copy_down", WORD, WORD, WORD)  # as LDDR
FILL = command("fill", WORD, SIGNED, WORD)  # the lowest address, the value and a count


# Rough arithmetic works on one number, with a bound on its distance from what the ROM would have.
# It gives no reports: whatever might be one, or is too near a boundary, shows in ROUGH_SURE.
ROUGH_SLOTS = 20  # where numbers can be kept
ROUGH_LOAD, ROUGH_ADD, ROUGH_MULTIPLY, ROUGH_DIVIDE, ROUGH_DIVIDE_INTO = (  # of an exact number
    command(f"rough_{name}", NUMBER)
    for name in ("load", "add", "multiply", "divide", "divide_into")
)
ROUGH_KEEP, ROUGH_RECALL, ROUGH_ADD_KEPT, ROUGH_MULTIPLY_KEPT = (  # of a slot
    command(f"rough_{name}", BYTE) for name in ("keep", "recall", "add_kept", "multiply_kept")
)
ROUGH_DIVIDE_KEPT = command("rough_divide_kept", BYTE)  # the slot's number by the number
ROUGH_SCALE = command("rough_scale", BYTE)  # by a power of two, given as a float's exponent is
ROUGH_NEGATE, ROUGH_ABS = map(command, ("rough_negate", "rough_abs"))
ROUGH_SQUARE, ROUGH_ROOT, ROUGH_LOG2 = map(  # of a positive number
    command, ("rough_square", "rough_root", "rough_log2")
)
#: Each is given the exponent that its error allows for. An angle is in whole turns, but an
#: arctangent in eighths of one.
ROUGH_EXP2, ROUGH_SINE, ROUGH_COSINE, ROUGH_ARCTANGENT = (
    command(f"rough_{name}", BYTE) for name in ("exp2", "sine", "cosine", "arctangent")
)
ROUGH_FLOOR, ROUGH_ROUND, ROUGH_SIGN = (  # given the error; any word, if it is in doubt
    primitive(f"rough_{name}", WORD, gives=ranges.SIGNED_WORD, effects=Effect.ACTS)
    for name in ("floor", "round", "sign")
)
ROUGH_WHOLE = Range(-16384, 16384)  # what they give when they are sure
#: Whether nothing has been in doubt since it was last asked. A slot keeps its number's doubt.
ROUGH_SURE = primitive("rough_sure", gives=BOOLEAN, effects=Effect.ACTS)
ROUGH_STEPS = (
    *(ROUGH_LOAD, ROUGH_ADD, ROUGH_MULTIPLY, ROUGH_DIVIDE, ROUGH_DIVIDE_INTO),
    *(ROUGH_KEEP, ROUGH_RECALL, ROUGH_ADD_KEPT, ROUGH_MULTIPLY_KEPT, ROUGH_DIVIDE_KEPT),
    *(ROUGH_NEGATE, ROUGH_ABS, ROUGH_SCALE, ROUGH_SQUARE, ROUGH_ROOT),
    *(ROUGH_LOG2, ROUGH_EXP2, ROUGH_SINE, ROUGH_COSINE, ROUGH_ARCTANGENT),
)
ROUGH = (*ROUGH_STEPS, ROUGH_FLOOR, ROUGH_ROUND, ROUGH_SIGN, ROUGH_SURE)
