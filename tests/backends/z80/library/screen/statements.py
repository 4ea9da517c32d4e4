"""Statements as BASIC text and as calls of the library, so that the two can be compared."""

from dataclasses import dataclass, field
from functools import cache

from tests.oracle.library import SCRATCH, Routines
from tests.oracle.spectrum import SCREEN, interpret
from zxruntime.basic.numbers import arithmetic
from zxruntime.machine import sysvars

COLOURS = ("ink", "paper", "flash", "bright", "inverse", "over")
RESULTS = 60000  # where functions' results are POKEd, to be compared

_ROUTINES = (
    *(f"{kind}_{colour}" for kind in ("temp", "set") for colour in COLOURS),
    *(f"print_{name}" for name in ("open", "open_at", "open_printer", "stream", "char", "text")),
    *(f"print_{name}" for name in ("inline", "open_inline", "newline", "comma", "at", "tab")),
    *(f"print_{start}{kind}" for start in ("", "open_") for kind in ("plain", "line")),
    *("print_byte", "print_word", "print_signed", "input_open", "input_close"),
    *(f"{start}place_{kind}" for start in ("", "open_") for kind in ("char", "text")),
    *("hold_scrolls", "settle_screen"),
    *("graphics_open", "plot", "plot_plain", "draw", "draw_plain", "circle", "draw_arc"),
    *("cls", "border", "copy", "point", "attr", "screen_code", "screen_forget", "reopen_channel"),
)
REPORTS = "note_site: ret\n" + "".join(
    f"report_{code}: rst 8\n defb {int(code, 36) - 1}\n" for code in "123456789abcdefghijklmnopqr"
)
_CHANNELS = 23734
_WATCHED = {  # address: the bits that matter
    **dict.fromkeys(range(sysvars.COORDS, sysvars.MEMBOT), 255),
    **dict.fromkeys(range(_CHANNELS, _CHANNELS + 20), 255),
    **dict.fromkeys((sysvars.CURCHL, sysvars.DF_SZ, sysvars.BORDCR), 255),
    **dict.fromkeys(range(RESULTS, RESULTS + 256), 255),
    sysvars.FLAGS: 0b11,
    sysvars.TV_FLAG: 0b100001,
    sysvars.FLAGS2: 0b10011,
}
_KEYS = "y" * 50  # for scroll?


@dataclass(frozen=True)
class Call:
    routine: str
    registers: dict = field(default_factory=dict)
    data: bytes = b""  # put at SCRATCH first
    result: int | None = None  # the address that A is stored at afterwards


@dataclass(frozen=True)
class Statement:
    text: str
    calls: list[Call]
    poked: tuple[int, int] | None = None


def call(routine, **registers):
    return Call(routine, registers)


def quoted(codes):
    return '"' + "".join('""' if code == 34 else f"\\{{{code}}}" for code in codes) + '"'


def general(*literals):
    """Numerals, perhaps negative, in the library's five-byte form."""
    data = b""
    for literal in map(str, literals):
        value = arithmetic.from_literal(literal.lstrip("-"))
        value = -value if literal[0] == "-" else value
        if isinstance(value, int) and abs(value) < 32768:
            data += b"\0" + value.to_bytes(4, "little", signed=True)
        else:
            exponent, *mantissa = arithmetic.to_bytes(float(value))
            data += bytes([exponent, *reversed(mantissa)])
    return data


def poke(address, value):
    return Statement(f"POKE {address},{value}", [call("screen_forget")], (address, value))


def set_colour(colour, value):
    return Statement(f"{colour.upper()} {value}", [call(f"set_{colour}", a=value)])


def read_screen(function, first, second, slot):
    """POINT, ATTR or CODE SCREEN$, with the result kept for comparison."""
    routine = {"POINT": "point", "ATTR": "attr", "SCREEN$": "screen_code"}[function]
    registers = {"e": first, "d": second} if function == "POINT" else {"d": first, "e": second}
    value = f"{function} ({first},{second})"
    text = f"LET s$={value}: POKE {RESULTS + slot},CODE s$"
    if function != "SCREEN$":
        text = f"POKE {RESULTS + slot},{value}"
    return Statement(text, [Call(routine, registers, result=RESULTS + slot)])


def graphic(keyword, arguments, colours=()):
    """PLOT, DRAW or CIRCLE, with colour items given as (name, value)."""
    items = "".join(f"{colour.upper()} {value};" for colour, value in colours)
    calls = [call("graphics_open"), *(call(f"temp_{colour}", a=value) for colour, value in colours)]
    if len(arguments) == 3:
        routine = "circle" if keyword == "CIRCLE" else "draw_arc"
        calls.append(Call(routine, {"hl": SCRATCH}, general(*arguments)))
    else:
        x, y = arguments
        registers = {"e": abs(x), "d": abs(y), "c": 255 if x < 0 else 1, "b": 255 if y < 0 else 1}
        last = Call(keyword.lower() + ("" if colours else "_plain"), registers)
        calls = [*calls, last] if colours else [last]
    return Statement(f"{keyword} {items}{','.join(map(str, arguments))}", calls)


CLS = Statement("CLS", [call("cls")])
_START = [Statement('PRINT "a";', [call("print_open"), call("print_char", a=97)]), CLS]


def assert_same_as_rom(statements, small=False):
    """Run the statements both ways, and compare the report, the screen and the system variables."""
    statements = [*_START, *statements]
    listing = "\n".join(f"{line} {each.text}" for line, each in enumerate(statements, 1))
    expected = interpret(listing, _KEYS, contended=False)
    routines, fresh = _linked(small)
    memory = routines.machine.memory
    memory[:], routines.machine.border = fresh, 7
    line, report = _run(routines, statements)
    assert f"{report} {line}" == f"{expected.report[0]} {_line_of(expected.report)}", listing
    assert memory[SCREEN] == expected.screen, listing
    assert routines.machine.border == expected.border, listing
    assert memory[0x5B00:0x5C00] == expected.memory[0x5B00:0x5C00], listing  # the printer's line
    if report == "0":
        assert _watched(memory) == _watched(expected.memory), listing
    return report


def _line_of(report):
    return report.split()[-1].split(":")[0]


def _watched(memory):
    return {address: memory[address] & bits for address, bits in _WATCHED.items()}


def _run(routines, statements):
    memory = routines.machine.memory
    for line, statement in enumerate(statements, 1):
        if statement.poked:
            memory[statement.poked[0]] = statement.poked[1]
        for each in statement.calls:
            label = each.routine
            routines.machine.poke(SCRATCH, each.data)
            if label.endswith(("inline", "place_text", "plain", "line")) and each.data:
                target = routines.symbols[label].to_bytes(2, "little")
                routines.machine.poke(SCRATCH, b"\xcd" + target + each.data + b"\xc9")
                label = "scratch"
            if report := routines.call(label, keys=_KEYS, **each.registers).report:
                return line, report
            if each.result:
                memory[each.result] = routines["a"]
    return len(statements), "0"


@cache
def _linked(small):
    source = f"{REPORTS}scratch: jp {SCRATCH}\n"
    routines = Routines(*_ROUTINES, source=source, small=small, real_reports=True)
    return routines, bytes(routines.machine.memory)
