"""A rough Spectrum for a trial run: its memory, its keys, and what is where on its screen.

It runs no ROM and no machine code, and touches nothing outside itself. Where it is wrong, the
compiler only guesses less well.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat
from random import Random
from typing import Any

from tapsmith.analysis.trial.profile import Seen
from tapsmith.ir import primitives as op
from tapsmith.syntax.program import Program as Listing
from zxruntime.basic.numbers import arithmetic, digits, functions
from zxruntime.basic.numbers.arithmetic import rounded, to_word
from zxruntime.basic.screen.font import Font
from zxruntime.machine import sysvars
from zxruntime.machine.keyboard import code_for, is_joystick_port, port_value
from zxruntime.machine.recording import Entry, Recording
from zxruntime.machine.reports import BasicError
from zxruntime.machine.rom import ROM_SIZE
from zxruntime.machine.screen import ATTRIBUTES
from zxruntime.machine.scripted import Script
from zxruntime.machine.state import Machine
from zxruntime.machine.world import IN_INPUT, VOLATILE, RunEnded

_COLUMNS, _ROWS = 32, 22
_WIDTH, _HEIGHT = 256, 176  # in pixels
_BLANK = b" " * _COLUMNS * (_ROWS + 2)
_WANTS_NUMBER = 0x40  # in FLAGS
_LONGEST_ANSWER = 200
#: The bits of an attribute that each colour statement sets, and the lowest of them.
_COLOUR_BITS = {"INK": (7, 1), "PAPER": (56, 8), "BRIGHT": (64, 64), "FLASH": (128, 128)}
_SWITCHES = ("OVER", "INVERSE")

Action = Callable[..., Any]


class RecordedAnswers(Script):
    """Gives a recording's answers of each kind in turn.

    Unlike a replay it does not mind their order between kinds, which a rough run cannot keep.
    """

    has_joystick = True

    def __init__(self, recording: Recording) -> None:
        super().__init__()
        by_kind = defaultdict(list)
        for entry in recording.entries:
            by_kind[entry.kind].append(entry)
        self._answers = {kind: _answers(entries) for kind, entries in by_kind.items()}

    def key(self, kind: str, machine: Machine) -> int | None:
        return self._next(kind)

    def chord(self, kind: str, machine: Machine, port: int = 0) -> int | None:
        chord = self._next(kind)
        return 0 if chord is None and kind == "joystick" else chord

    def recorded_read(self, address: int) -> int | None:
        return self._next(f"read {address}")

    def _next(self, kind: str) -> int | None:
        return next(self._answers.get(kind, iter(())), None)


def _answers(entries: list[Entry]) -> Iterator[int]:
    for entry in entries:
        for each in entry.unpacked() if entry.packed else [entry]:
            yield from repeat(each.answer, each.count)


class Surroundings:
    """What a run sees outside its own variables.

    `clock` gives the frames since switching on. `asking` is called before each request for a key.
    """

    def __init__(
        self,
        listing: Listing,
        script: Script,
        random: Random,
        clock: Callable[[], int],
        asking: Callable[[bool], None],
    ) -> None:
        self._machine, self._script, self._random = Machine.booted(), script, random
        self._clock, self._asking = clock, asking
        self._memory = self._machine.memory
        for address, data in listing.memory.items():
            self._machine.write(address, data)
        self.varies = False  # another run could go differently
        self.numerals: Seen | None = None
        self._seed = 0
        self._cells = bytearray(_BLANK)
        self._pixels: set[tuple[int, int]] = set()
        self._switches, self._permanent_switches = (dict.fromkeys(_SWITCHES, 0.0) for _ in "ab")
        self._font = Font(self._machine)
        self._cursor, self._pen = 0, (0, 0)
        self._colours = self._permanent = self._memory[sysvars.ATTR_P]

    def actions(self) -> dict[op.Primitive, Action]:
        """What the primitives do that have no `fold`. The commands that are left out do nothing."""
        return {
            op.RND: self._rnd,
            op.RANDOM_BELOW: lambda limit: int(self._rnd() * limit // 1),
            op.RANDOMIZE: self._randomize,
            op.VAL: self._noted_val,
            op.VAL_TEXT: lambda text: text,
            op.PEEK: self._peek,
            op.POKE: self._poke,
            op.USR: lambda _: self._random.randrange(2),
            op.USR_TEXT: lambda name: self._machine.word(sysvars.UDG) + 8 * op.GRAPHICS[name],
            op.IN: self._read_port,
            op.INKEY: self._inkey,
            op.INKEY_STREAM: lambda _: self._inkey(),
            op.INPUT_NUMBER: lambda: self._val(self._type(_WANTS_NUMBER)),
            op.INPUT_TEXT: partial(self._type, 0),
            op.INPUT_LINE: partial(self._type, 0),
            op.PAUSE: self._pause,
            **dict.fromkeys((op.SAVE_PROGRAM, *op.REFUSALS), lambda *_: 0),
            op.REOPENED: lambda text: text,
            op.SCREEN: self._character_at,
            op.ATTR: lambda row, column: self._memory[ATTRIBUTES + _cell(row, column)],
            op.POINT: self._point,
        }

    def printing(self) -> dict[op.Primitive, Action]:
        """The further actions for a program that reads from the screen."""
        return {
            op.OPEN_PRINT: lambda: self._colour(False, 255, 1, self._permanent),
            op.PRINT_TEXT: self._print,
            op.PRINT_NUMBER: lambda number: self._print(digits.format_number(number)),
            op.AT: lambda row, column: self._move(_cell(row, column)),
            op.TAB: lambda column: self._tab(rounded(column)),
            op.COMMA: lambda: self._tab(0 if self._cursor & 16 else 16),
            op.NEWLINE: lambda: self._move(self._cursor + _COLUMNS & -_COLUMNS),
            op.CLS: self._cls,
            **{op.TEMPORARY[n]: partial(self._colour, False, *b) for n, b in _COLOUR_BITS.items()},
            **{op.PERMANENT[n]: partial(self._colour, True, *b) for n, b in _COLOUR_BITS.items()},
        }

    def drawing(self) -> dict[op.Primitive, Action]:
        """The further actions for a program that uses POINT."""
        return {
            op.OPEN_GRAPHICS: lambda: self._switches.update(self._permanent_switches),
            op.PLOT: self._plot,
            op.DRAW: self._draw,
            **{op.TEMPORARY[n]: partial(self._switches.__setitem__, n) for n in _SWITCHES},
            **{
                op.PERMANENT[n]: partial(self._permanent_switches.__setitem__, n) for n in _SWITCHES
            },
        }

    def _rnd(self) -> float:
        self._seed = functions.next_seed(self._seed)
        return functions.random_value(self._seed)

    def _randomize(self, seed: float) -> None:
        self._seed = (
            to_word(seed) or self._peek(sysvars.FRAMES) | self._peek(sysvars.FRAMES + 1) << 8
        )

    def _noted_val(self, text: str) -> float:
        value = self._val(text)
        seen = Seen(value, value, text.rstrip(" ").isdigit())
        self.numerals = self.numerals or seen
        self.numerals.include(seen)
        return value

    def _val(self, text: str) -> float:
        """Anything but a numeral is taken for a formula, whose value is a fraction."""
        numeral = text.strip().removeprefix("-")
        if not arithmetic.NUMERAL.fullmatch(numeral) or len(numeral) > _LONGEST_ANSWER:
            return 1 + self._rnd()
        return arithmetic.from_literal(numeral) * (-1 if "-" in text[:1] else 1)

    def _peek(self, address: float) -> int:
        address = to_word(address)
        if address not in VOLATILE:
            return self._memory[address]
        self.varies = True
        if (recorded := self._script.recorded_read(address)) is not None:
            return recorded
        if address >= sysvars.FRAMES:
            return self._clock() >> 8 * (address - sysvars.FRAMES) & 255
        return ord(self._inkey() or "\0") if address == sysvars.LAST_K else self._memory[address]

    def _poke(self, address: float, value: float) -> None:
        if (address := to_word(address)) >= ROM_SIZE:
            self._memory[address] = rounded(value) & 255

    def _chord(self, kind: str, port: int = 0) -> int:
        self.varies = True
        self._asking(False)
        if (chord := self._script.chord(kind, self._machine, port)) is None:
            raise RunEnded("keys")
        return chord

    def _inkey(self) -> str:
        return chr(code) if (code := code_for(self._chord("inkey"))) else ""

    def _read_port(self, number: float) -> int:
        port = to_word(number)
        if not port & 1:
            return port_value(port, self._chord("in", port))
        return self._chord("joystick", port) if is_joystick_port(port) else 255

    def _pause(self, frames: float) -> None:
        if not frames:
            self._asking(True)

    def _type(self, flags: int) -> str:
        self.varies = True
        self._asking(True)
        self._memory[sysvars.FLAGX], self._memory[sysvars.FLAGS] = IN_INPUT, flags
        typed = ""
        while len(typed) < _LONGEST_ANSWER:
            if (code := self._script.key("key", self._machine)) is None:
                raise RunEnded("keys")
            if code == ord("\r"):
                break
            typed = typed[:-1] if code == ord("\f") else typed + chr(code)
        return typed

    def _move(self, cell: int) -> None:
        self._cursor = cell % (_ROWS * _COLUMNS)

    def _tab(self, column: int) -> None:
        self._print(" " * ((column - self._cursor) % _COLUMNS))

    def _print(self, text: str) -> None:
        codes = text[: _ROWS * _COLUMNS - self._cursor].encode("latin-1")
        self._cells[self._cursor : self._cursor + len(codes)] = codes
        self._machine.write(ATTRIBUTES + self._cursor, bytes([self._colours]) * len(codes))
        self._move(self._cursor + len(codes))

    def _character_at(self, row: float, column: float) -> str:
        """SCREEN$ does not know the graphics."""
        return self._cells[_cell(row, column) :][:1].decode("ascii", "ignore")

    def _colour(self, is_permanent: bool, bits: int, unit: int, value: float) -> None:
        if (wanted := rounded(value) * unit) & ~bits == 0:
            self._colours = (self._permanent if is_permanent else self._colours) & ~bits | wanted
            self._permanent = self._colours if is_permanent else self._permanent

    def _cls(self) -> None:
        self._cells[:] = _BLANK
        self._pixels.clear()
        self._cursor = 0
        self._machine.write(ATTRIBUTES, bytes([self._permanent]) * _ROWS * _COLUMNS)

    def _point(self, x: float, y: float) -> int:
        """A character's pixels are taken to be drawn over the others."""
        across, up = _pixel(x, y)
        row, line = divmod(_HEIGHT - 1 - up, 8)
        shape = self._font.lines()[line][self._cells[row * _COLUMNS + across // 8]]
        return int((across, up) in self._pixels or shape << across % 8 & 128 > 0)

    def _plot(self, x: float, y: float) -> None:
        self._pen = _pixel(x, y)
        self._mark({self._pen})

    def _draw(self, across: float, up: float) -> None:
        (x, y), across, up = self._pen, *map(arithmetic.to_signed_byte, (across, up))
        self._pen, steps = _pixel(x + across, y + up), max(abs(across), abs(up))
        self._mark({(x + across * n // steps, y + up * n // steps) for n in range(1, steps + 1)})

    def _mark(self, pixels: set[tuple[int, int]]) -> None:
        over, inverse = map(self._switches.get, _SWITCHES)
        if not (over or inverse):
            self._pixels |= pixels
        elif not over:
            self._pixels -= pixels
        elif not inverse:
            self._pixels ^= pixels


def _pixel(x: float, y: float) -> tuple[int, int]:
    """A run that leaves the screen must stop, or it would teach values that no real run has."""
    across, up = abs(rounded(x)), abs(rounded(y))
    if across >= _WIDTH or up >= _HEIGHT:
        raise BasicError("B")
    return across, up


def _cell(row: float, column: float) -> int:
    return (abs(rounded(row)) * _COLUMNS + abs(rounded(column))) % len(_BLANK)
