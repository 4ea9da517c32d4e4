"""Random screen statements. Most are valid, so that a sequence of them gets a long way."""

from tapsmith.ir.primitives import PLACED_COLOURS
from tests.backends.z80.library.screen.statements import (
    CLS,
    COLOURS,
    Call,
    Statement,
    call,
    graphic,
    poke,
    quoted,
    read_screen,
    set_colour,
)
from tests.oracle.library import SCRATCH
from zxruntime.machine import sysvars

_POKES = {
    sysvars.CHARS: (0, 0, 8, 3),
    sysvars.CHARS + 1: (60, 60, 20, 61),
    sysvars.UDG: (88, 96, 253),
    sysvars.UDG + 1: (255, 30),
    sysvars.SCR_CT: (255, 255, 0, 1, 2),
    sysvars.ATTR_P: (7, 56, 200),
    sysvars.MASK_P: (0, 0, 21),
    sysvars.P_FLAG: (0, 0, 2, 1, 160),
    sysvars.DF_SZ: (2, 2, 3, 6),
    sysvars.DF_CC: (5, 64),
    sysvars.DF_CC + 1: (64, 72, 67),
    sysvars.S_POSN: (33, 20, 1),
    sysvars.S_POSN + 1: (24, 10, 3),
    sysvars.COORDS: (0, 99),
    sysvars.STRMS + 10: (6, 6, 1, 16),
    sysvars.STRMS + 2: (6, 6, 16),
    23743: (83, 83, 80, 87),  # channel S's letter
    23739: (244, 244, 111),  # silences channel S
}
_LOWER_ENDINGS = (b"", b"\6", b"\x10\2a", b"\x08\x15\1'", b"\x08" * 7 + b"b")
_AFTER_OPENING = ("print_at", "print_inline", "print_plain", "print_line")


def colour_item(rng):
    colour = rng.choice(COLOURS)
    if rng.random() < 0.004:
        return colour, rng.choice((2, 9, 10, 255))
    if colour in ("ink", "paper"):
        return colour, rng.choice([*range(8), *range(10)])
    return colour, rng.choice((0, 0, 1, 1, 8) if colour in ("flash", "bright") else (0, 0, 1))


def cell(rng):
    if rng.random() < 0.004:
        return rng.choice(((22, 0), (22, 5), (23, 1), (3, 32), (200, 0)))
    return rng.choice((21, 7, 15, rng.randrange(22))), rng.choice((0, 31, 30, rng.randrange(32)))


def character(rng):
    keyword = rng.randrange(165, 256)
    return rng.choices(
        (32, rng.randrange(33, 128), rng.randrange(128, 144), rng.randrange(144, 165), keyword),
        (20, 50, 10, 10, 2),
    )[0]


def codes(rng):
    """A text with control codes, which now and then ends in the middle of one."""
    text = []
    for _ in range(rng.choice((1, 2, 3, 5, 8, 20, 40, 40, 300))):
        kind = rng.randrange(60)
        if kind < 3:
            colour, value = colour_item(rng)
            text += [16 + COLOURS.index(colour), value]
        elif kind < 4:
            text += rng.choice(([22, *cell(rng)], [23, rng.randrange(256), rng.randrange(2)]))
        else:
            text.append(rng.choice((6, 13, 13, 8, 9, 1, 25)) if kind < 6 else character(rng))
    return bytes(text) + b"\r" * (rng.random() < 0.3)


def print_item(rng):
    kind = rng.randrange(14)
    if kind < 3:
        row, column = cell(rng)
        return f"AT {row},{column}", [call("print_at", d=row, e=column)]
    if kind < 5:
        colour, value = colour_item(rng)
        return f"{colour.upper()} {value}", [call(f"temp_{colour}", a=value)]
    if kind < 6:
        return "STR$ 7", [call("reopen_channel"), call("print_char", a=55)]
    if kind < 7:
        code = character(rng)
        return f"CHR$ {code}", [call("print_char", a=code)]
    if kind < 8:
        column = rng.choice((rng.randrange(40), 1000))
        return f"TAB {column}", [call("print_tab", hl=column)]
    if kind < 9:
        return rng.choice(((",", [call("print_comma")]), ("'", [call("print_newline")])))
    if kind < 10:
        return number_item(rng)
    text = codes(rng)
    pieces = [text]
    if rng.random() < 0.2:  # perhaps in the middle of a control code
        cut = rng.randrange(len(text))
        pieces = [text[:cut], text[cut:]]
    return ";".join(map(_string, pieces)), [_text_call(rng, piece) for piece in pieces]


def number_item(rng):
    value = rng.choice((0, 7, 255, 256, 65535, -1, -32768))
    if 0 <= value < 256:
        return str(value), [call("print_byte", a=value)]
    return str(value), [call("print_word" if value > 0 else "print_signed", hl=value % 65536)]


def _string(text):
    return quoted(text).replace("\\{13}", '"+CHR$ 13+"')


def _text_call(rng, text):
    characters = text.removesuffix(b"\r")
    if 0 < len(characters) <= 32 and all(32 <= x < 163 for x in characters) and rng.random() < 0.7:
        routine = "print_plain" if characters == text else "print_line"
        return Call(routine, data=bytes([len(text)]) + text)
    if 0 < len(text) < 256 and rng.random() < 0.5:
        return Call("print_inline", data=bytes([len(text)]) + text)
    return Call("print_text", {"de": SCRATCH, "bc": len(text)}, text)


def printing(rng):
    keyword, calls = "PRINT ", [call("print_open")]
    if (kind := rng.randrange(40)) == 0:
        keyword, calls = "LPRINT ", [call("print_open_printer")]
    elif kind == 1:
        stream = rng.randrange(4)
        keyword, calls = f'PRINT #{stream};"x";#2;', [*calls, call("print_stream", a=stream)]
        calls += [call("print_char", a=120), call("print_stream", a=2)]
    elif kind == 2:
        calls += [call("print_stream", a=1), call("print_at", d=1, e=3), call("temp_ink", a=2)]
        calls.append(Call("print_inline", data=b"\3a\x11\5"))
        return Statement('PRINT #1;AT 1,3;INK 2;"a";PAPER 5;', calls)
    elif kind in (16, 17):
        return lower_printing(rng)
    elif kind < 6:
        text = bytes(character(rng) for _ in range(rng.choice((1, 9, 40))))
        calls = [call("input_open"), _text_call(rng, text), call("input_close")]
        return Statement(f"INPUT {quoted(text)};", calls)
    elif kind < 14:
        return placing(rng)
    elif kind < 16:
        return burst(rng)
    items = [print_item(rng) for _ in range(rng.randint(1, 4))]
    calls += [each for _, item_calls in items for each in item_calls]
    if calls[0].routine == "print_open" and calls[1].routine in _AFTER_OPENING:
        merged = calls[1].routine.replace("print", "print_open")
        calls[:2] = [Call(merged, calls[1].registers, calls[1].data)]
    return Statement(keyword + "".join(f"{text};" for text, _ in items), calls)


def lower_printing(rng):
    row, column = rng.choice((0, 0, 1, 1, 2)), rng.randrange(32)
    items = [(f"AT {row},{column}", [call("print_at", d=row, e=column)])]
    items += [item for item in (print_item(rng), print_item(rng)) if item[0][0] not in 'A"']
    shown = bytes(character(rng) for _ in range(5)) + rng.choice(_LOWER_ENDINGS)
    items.append((quoted(shown), [_text_call(rng, shown)]))
    calls = [call("print_open"), call("print_stream", a=1)]
    calls += [each for _, item_calls in items for each in item_calls]
    return Statement("PRINT #1;" + "".join(f"{text};" for text, _ in items), calls)


def placing(rng):
    """A PRINT of two ATs, each with plain colours and characters."""
    text, calls = "PRINT ", []
    for start in ("open_", ""):
        row, column = cell(rng)
        text += f"AT {row},{column};"
        kept, given = 255, 0
        for name, bits in PLACED_COLOURS.items():
            if rng.random() < 0.25:
                value = rng.randint(0, bits // (bits & -bits))
                kept, given = kept - bits, given + value * (bits & -bits)
                text += f"{name} {value};"
        shown = bytes(min(character(rng), 164) for _ in range(rng.choice((1, 1, 2, 5, 32))))
        ends = rng.randrange(2)
        text += quoted(shown) + ";'"[ends]
        registers = {"d": row, "e": column, "h": kept, "l": given, "c": ends}
        if len(shown) == 1:
            calls.append(call(f"{start}place_char", b=shown[0], **registers))
        else:
            calls.append(Call(f"{start}place_text", registers, bytes([len(shown)]) + shown))
    return Statement(text, calls)


def burst(rng):
    """A PRINT of many lines, whose scrolls may be held back."""
    items = [("AT 20,0", [call("print_at", d=20, e=0)])]
    for _ in range(rng.choice((2, 3, 4, 9, 24, 25, 26, 40))):
        shown = bytes(min(character(rng), 164) for _ in range(rng.choice((1, 4, 33))))
        items += [(quoted(shown), [_text_call(rng, shown)]), ("'", [call("print_newline")])]
        items += [print_item(rng)] if rng.random() < 0.1 else []
    calls = [each for _, item_calls in items for each in item_calls]
    calls = [call("print_open"), call("hold_scrolls"), *calls, call("settle_screen")]
    return Statement("PRINT " + "".join(f"{text};" for text, _ in items), calls)


def _colours(rng):
    return [colour_item(rng) for _ in range(rng.choice((0, 0, 0, 1, 1, 3)))]


def lines(rng):
    """A PLOT, then DRAWs that stay on the screen all but rarely."""
    x, y = rng.randrange(256), rng.randrange(176)
    yield graphic("PLOT", (x, y), _colours(rng))
    for _ in range(rng.randint(0, 4)):
        reach = rng.choice((1, 3, 10, 40, 255))
        dx, dy = (rng.randint(-reach, reach) for _ in "xy")
        dx, dy = rng.choice(((dx, dy), (dx, dy), (dx, dy), (dx, 0), (0, dy), (dy, dy), (-dy, dy)))
        if rng.random() > 0.005:
            dx, dy = min(max(dx, -x), 255 - x), min(max(dy, -y), 175 - y)
        x, y = (x + dx) % 256, (y + dy) % 176
        yield graphic("DRAW", (dx, dy), _colours(rng))


def curves(rng):
    def number(low, high):
        return rng.choice((rng.randint(low, high), round(rng.uniform(low, high), 3)))

    if rng.random() < 0.5:
        radius = rng.choice((number(-3, 3), number(0, 50), number(0, 50), 0.6))
        yield graphic("CIRCLE", (number(45, 210), number(45, 130), radius), _colours(rng))
    else:
        yield graphic("PLOT", (rng.randint(90, 160), rng.randint(70, 110)))
        reach = rng.choice((1, 5, 30))
        angle = rng.choice((number(-4, 4), number(-4, 4), 0, 0.0001, number(-99, 99), 3.14159265))
        yield graphic("DRAW", (number(-reach, reach), number(-reach, reach), angle), _colours(rng))


def other(rng):
    kind = rng.randrange(12)
    if kind < 3:
        return set_colour(*colour_item(rng))
    if kind < 5:
        address = rng.choice(list(_POKES))
        return poke(address, rng.choice(_POKES[address]))
    if kind < 6:
        colour = rng.randrange(8)
        return rng.choice((CLS, Statement(f"BORDER {colour}", [call("border", a=colour)])))
    slot = rng.randrange(256)
    if kind < 7:
        return read_screen("POINT", rng.randrange(256), rng.randrange(176), slot)
    return read_screen("ATTR" if kind < 8 else "SCREEN$", *cell(rng), slot)
