"""What each primitive that has effects does, in terms of the runtime of generated Python."""

from array import array
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from struct import iter_unpack
from typing import Any

from tapsmith.ir import primitives as op
from tapsmith.ir.interpreter.rough import RoughNumbers
from tapsmith.ir.primitives import Primitive
from tapsmith.ir.stamps import items_of
from zxruntime.basic import zx
from zxruntime.basic.context import current
from zxruntime.basic.io.inputs import Questions
from zxruntime.basic.numbers.exact import Numeric, raw
from zxruntime.basic.paging import require_128
from zxruntime.basic.screen.printing import Control
from zxruntime.machine.reports import BasicError

Action = Callable[..., Any]

_SCREEN_STREAM, _PRINTER_STREAM = 2, 3


def _copy(way: int, target: Numeric, source: Numeric, count: Numeric) -> None:
    for offset in range(0, way * zx.word(count), way):
        zx.poke(zx.word(target) + offset & 0xFFFF, zx.peek(zx.word(source) + offset & 0xFFFF))


def _fill(target: Numeric, value: Numeric, count: Numeric) -> None:
    for offset in range(zx.word(count)):
        zx.poke(zx.word(target) + offset & 0xFFFF, value)


def _write_control(control: Callable[..., Control], *arguments: Numeric) -> None:
    zx.write(control(*arguments))


def _place(row: Numeric, column: Numeric, colours: int, ends: int, text: Any) -> None:
    zx.write(zx.at(row, column))
    kept, given = divmod(zx.word(colours), 256)
    for name, bits in op.PLACED_COLOURS.items():
        if not kept & bits:
            zx.write(getattr(zx, name.lower())((given & bits) // (bits & -bits)))
    zx.write(text if isinstance(text, str) else chr(zx.word(text)))
    if ends:
        zx.write(zx.NEWLINE)


def _with_items(shape: Action, order: str, likely_off: Numeric, *numbers: Numeric) -> None:
    items = (getattr(zx, op.COLOURS[at].lower())(numbers[at]) for at in map(ord, order))
    shape(*numbers[len(op.COLOURS) :], *items)


def _beep_from_table(table: str, place: Numeric) -> None:
    notes = list(iter_unpack("<HH", table.encode("latin-1")))
    if not 1 <= zx.word(place) <= len(notes):
        raise BasicError("B")
    period, cycles = notes[zx.word(place) - 1]
    if cycles:
        current().world().beep(period, cycles - 1)


_STATELESS: dict[Primitive, Action] = {
    op.RND: zx.rnd,
    op.RANDOM_BELOW: zx.random_below,
    op.NEXT_SEED: lambda: zx.random_below(0x10000),
    op.RANDOMIZE: zx.randomize,
    op.VAL: zx.val,
    op.VAL_TEXT: zx.val_str,
    op.FAIL: zx.fail,
    op.FAIL_TEXT: zx.fail,
    op.POKE: zx.poke,
    op.COPY_UP: partial(_copy, 1),
    op.COPY_DOWN: partial(_copy, -1),
    op.FILL: _fill,
    op.USR_TEXT: zx.udg,
    op.IN: zx.read_port,
    op.OUT: zx.write_port,
    op.INKEY: zx.inkey,
    op.INKEY_CODE: lambda: zx.code(zx.inkey()),
    op.POINT: zx.point,
    op.ATTR: zx.attr,
    op.SCREEN: zx.screen_str,
    op.SCREEN_CODE: lambda row, column: zx.code(zx.screen_str(row, column)),
    op.PRINT_TEXT: zx.write,
    op.PRINT_NUMBER: zx.write,
    op.NEWLINE: partial(zx.write, zx.NEWLINE),
    op.COMMA: partial(zx.write, zx.COMMA),
    op.AT: partial(_write_control, zx.at),
    op.TAB: partial(_write_control, zx.tab),
    **{each: getattr(zx, each.name) for each in op.PERMANENT.values()},
    op.PRINT_SPACES: lambda count: zx.write(" " * zx.word(count)),
    op.PLACE_CHAR: _place,
    op.PLACE_TEXT: _place,
    op.CHECK_BREAK: lambda: None,  # the runtime looks for BREAK whenever it prints
    **dict.fromkeys((op.HOLD_SCROLLS, op.POLL_SCROLLS, op.SETTLE_SCREEN), lambda: None),
    op.PLAIN_PLOT: zx.plot,
    op.READY_PLOT: zx.plot,
    op.READY_DRAW: zx.draw,
    op.COLOURED_PLOT: partial(_with_items, zx.plot),
    op.COLOURED_DRAW: partial(_with_items, zx.draw),
    op.FORGET_PEN: lambda: None,
    op.PLAIN_DRAW: zx.draw,
    op.BORDER: zx.border,
    op.CLS: zx.cls,
    op.COPY: zx.copy,
    op.KEEP_CHANNEL_COLOURS: zx.keep_channel_colours,
    op.BEEP: zx.beep,
    op.BEEP_FROM_TABLE: _beep_from_table,
    op.PAUSE: zx.pause,
    op.NEW: zx.new,
    **dict.fromkeys((op.BEGIN_DIM, op.HAND_OVER), lambda *_: None),
    **dict.fromkeys(op.REFUSALS, lambda: 0),  # there is no compiled code to be in the way
    op.OPEN_STREAM: zx.open_stream,
    op.CLOSE_STREAM: zx.close_stream,
    **{each: getattr(zx, each.name) for each in op.TAPE_CODE.values()},
    op.LOAD_PROGRAM: zx.load_program,
    op.PASS_PROGRAM: zx.pass_program,
    op.VERIFY_PROGRAM: zx.verify_program,
    op.CHECK_128: require_128,
    op.RESTORE_PAGING: lambda: None,  # the runtime does it unasked
    op.PLAY: zx.play,
    op.SPECTRUM: zx.spectrum,
    op.DISK_CATALOGUE: zx.disk.catalogue,
    op.DISK_ERASE: zx.disk.erase,
    op.DISK_CODE["SAVE"]: zx.disk.save_code,
    op.DISK_CODE["LOAD"]: zx.disk.load_code,
    op.DISK_PROGRAM["SAVE"]: zx.disk.save_program,
    op.DISK_PROGRAM["LOAD"]: zx.disk.load_program,
    op.DISK_PROGRAM["VERIFY"]: zx.disk.verify_program,
    **dict.fromkeys(op.PACING, lambda amount: zx.spend(int(amount))),
}


class Actions:
    """The runtime takes a statement whole, so this remembers what its earlier items set up."""

    def __init__(self) -> None:
        self._stream: Numeric = _SCREEN_STREAM
        self._colours: list[Control] = []
        self._input = ExitStack()
        self._remainder: float = 0
        self._saves_to_disk = False
        questions = Questions()
        self.table: dict[Primitive, Action] = {
            **_STATELESS,
            **RoughNumbers().table,
            op.OPEN_PRINT: partial(self._open, _SCREEN_STREAM),
            op.OPEN_LPRINT: partial(self._open, _PRINTER_STREAM),
            op.OPEN_PRINT_TEXT: partial(self._open, _SCREEN_STREAM),
            op.OPEN_PRINT_PLAIN: partial(self._open, _SCREEN_STREAM),
            op.PRINT_PLAIN: _STATELESS[op.PRINT_TEXT],
            op.OPEN_PRINT_AT: lambda row, column: self._open(_SCREEN_STREAM, zx.at(row, column)),
            op.OPEN_PLACE_CHAR: self._open_and_place,
            op.OPEN_PLACE_TEXT: self._open_and_place,
            op.STAMP: self._stamp,
            op.OPEN_STAMP: self._open_and_stamp,
            op.STREAM: self._select,
            op.LIST: lambda line: zx.list(line, self._stream),
            op.OPEN_INPUT: lambda: self._input.enter_context(zx.input()),
            op.INPUT_NUMBER: questions.number,
            op.INPUT_TEXT: questions.string,
            op.INPUT_LINE: questions.line,
            op.CLOSE_INPUT: self._input.close,
            op.OPEN_GRAPHICS: self._open_graphics,
            **{
                each: partial(self._colour, getattr(zx, name.lower()))
                for name, each in op.TEMPORARY.items()
            },
            op.PLOT: partial(self._draw, zx.plot),
            op.DRAW: partial(self._draw, zx.draw),
            op.ARC: partial(self._draw, zx.arc),
            op.DRAW_SIDES: self._draw_sides,
            op.CIRCLE: partial(self._draw, zx.circle),
            op.STR: lambda number: self._reopen(zx.str(number)),
            op.INKEY_STREAM: lambda stream: self._reopen(zx.inkey(stream)),
            op.REOPENED: self._reopen,
            op.USE_RAM_DISK: self._use_ram_disk,
            op.SAVE_PROGRAM: self._save_program,
            op.DIVIDE_KEEPING: self._divide,
            op.KEPT_REMAINDER: lambda: self._remainder,
        }

    def _open(self, stream: int, *items: str | Control) -> None:
        self._stream = stream
        (zx.print if stream == _SCREEN_STREAM else zx.lprint)(*items, end="")

    def _open_and_place(self, *operands: Any) -> None:
        self._open(_SCREEN_STREAM)
        _place(*operands)

    def _stamp(self, options: int, permanent: str, template: str, *values: Numeric) -> None:
        for primitive, given in items_of(template, values):
            self.table[primitive](
                *([chr(zx.word(*given))] if primitive is op.PRINT_TEXT else given)
            )

    def _open_and_stamp(self, *operands: Any) -> None:
        self._open(_SCREEN_STREAM)
        self._stamp(*operands)

    def _select(self, stream: Numeric) -> None:
        self._stream = stream
        zx.write(zx.stream(stream))

    def _open_graphics(self) -> None:
        self._colours.clear()
        zx.drawing_colours()

    def _colour(self, control: Callable[[Numeric], Control], value: Numeric) -> None:
        self._colours.append(control(value))
        zx.write(control(value))

    def _draw(self, shape: Action, *arguments: Numeric) -> None:
        shape(*arguments, *self._colours)

    def _draw_sides(self, sides: str) -> None:
        distances = array("b", sides.encode("latin-1"))
        for dx, dy in zip(distances[::2], distances[1::2], strict=True):
            self._draw(zx.draw, dx, dy)

    def _reopen(self, text: str) -> str:
        """The ROM's STR$ opens the current channel again, which drops the temporary colours."""
        self._colours.append(zx.RESET_COLOURS)
        zx.write(zx.RESET_COLOURS)
        return text

    def _use_ram_disk(self) -> None:
        self._saves_to_disk = True

    def _save_program(self, name: str, line: Numeric) -> int:
        to_disk, self._saves_to_disk = self._saves_to_disk, False
        (zx.disk if to_disk else zx).save_program(name, line)
        return 0

    def _divide(self, dividend: Numeric, divisor: Numeric) -> float:
        assert op.REMAINDER.fold and op.FLOOR_DIVIDE.fold
        self._remainder = op.REMAINDER.fold(raw(dividend), raw(divisor))
        quotient: float = op.FLOOR_DIVIDE.fold(raw(dividend), raw(divisor))
        return quotient
