"""Writes the assembly of a stamp's routine: see `optimise/stamping.py`.

The routine first tests whatever it assumes, and if a test fails it has the library print the items
in turn. It takes a row and a column in D and E, colours in H and L, and a character in B.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tapsmith.backends.z80.link.font import as_assembly, shape_of, stores
from tapsmith.ir import primitives as op
from tapsmith.ir.ranges import Range
from tapsmith.ir.stamps import CONTRAST, INK, INVERSE, OVER, PAPER, TRANSPARENT, Item, Options
from zxruntime.machine.charset import FIRST_BLOCK, FIRST_KEYWORD, FIRST_UDG

_ROWS, _COLUMNS, _SPACE = 22, 32, 32
_PIXELS, _ATTRIBUTES = 0x4000, 0x5800
_FIELDS = {op.TEMPORARY[name]: bits for name, bits in op.PLACED_COLOURS.items()}
_PERMANENT_FLAGS = {(OVER, 1): 0x02, (INVERSE, 1): 0x08, (INK, CONTRAST): 0x20}  # in P FLAG
_IF_MARGINS = "if WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)"
_TAIL_CALL = re.compile(r"call (\w+)\s+ret$", re.M)
_RELOAD = re.compile(r"(ld a,d\n +cp \d+\n.*\n(?: +if .*\n)?) +ld a,d\n")  # A still has the row
_SAVED = {"h": "placed_colours+1", "l": "placed_colours"}

_Code = Iterator[str]


class Input(NamedTuple):
    """A value that is passed in a register."""

    register: str
    high: int  # it is no more than this; a character's is 255 unless it is sure to be printable
    is_signed: bool = False  # it is a row or a column, whose sign is still to be dropped

    @classmethod
    def of(cls, register: str, item: op.Primitive, known: Range) -> "Input":
        if item is op.PRINT_TEXT and known.low < _SPACE:
            return cls(register, 255)
        return cls(register, int(known.high))


@dataclass(frozen=True)
class Stamp:
    opens: bool
    items: list[Item[Input]]
    mode: dict[op.Primitive, int]  # the special colours that are taken to be permanent
    options: Options

    @cached_property
    def place(self) -> tuple[int | Input, ...]:
        return next((each.values for each in self.items if each.primitive is op.AT), ())

    @cached_property
    def codes(self) -> list[int | Input]:
        return [each.values[0] for each in self.items if each.primitive is op.PRINT_TEXT]

    @cached_property
    def colours(self) -> dict[op.Primitive, int | Input]:
        return {x.primitive: x.values[0] for x in self.items if x.primitive in op.COLOUR_CODES}

    @property
    def ends_line(self) -> bool:
        return self.items[-1].primitive is op.NEWLINE

    @property
    def is_run(self) -> bool:
        """Whether the library draws its characters, which then may change any register."""
        return len(self.codes) > 1 and Options.WRITTEN_OUT not in self.options

    @property
    def like(self) -> str:
        """A routine of the library that changes the same registers."""
        return "print_inline" if len(self.codes) > 2 or self.is_run else "print_char"

    @property
    def stands_for(self) -> list[str]:
        """The calls of the library that it replaces, and still makes now and then."""
        calls = ["print_open" if self.opens else "print_char", self.like]
        calls += [each.name for each in self.colours] + ["print_newline"] * self.ends_line
        calls += ["copy_cell"] * any(isinstance(x, int) and x >= FIRST_UDG for x in self.codes)
        if self.place:
            calls.append("place_char" if len(self.codes) == 1 else "place_text")
            calls += ["settle_position"] * (Options.POSITION not in self.options)
        return calls

    @cached_property
    def assembly(self) -> str:
        text = as_assembly(_Writer(self).routine())
        return _TAIL_CALL.sub(r"jp \1", _RELOAD.sub(r"\1", text))


class _Writer:
    def __init__(self, stamp: Stamp) -> None:
        self._stamp, self._options, self._count = stamp, stamp.options, len(stamp.codes)
        self._is_written_out = Options.WRITTEN_OUT in stamp.options
        self._colours: dict[op.Primitive, int | Input] = {**stamp.mode, **stamp.colours}
        self._over, self._inverse = (self._colours.get(each) == 1 for each in (OVER, INVERSE))
        self._is_lazy = bool(
            stamp.place and self._is_written_out and Options.POSITION not in stamp.options
        )

    def routine(self) -> _Code:
        stamp = self._stamp
        yield from self._tests()
        stores_colours = Options.COLOURS in self._options or not self._is_written_out
        stores_colours |= any(isinstance(each, Input) for each in stamp.colours.values())
        if stores_colours and (stamp.opens or stamp.colours):
            yield from (*self._attribute(), "ld (ATTR_T),a")
        yield from self._space_flag()
        if stamp.place:
            yield from self._at(*stamp.place)
        elif self._count:
            yield from self._moving_on()
        if self._is_written_out:
            yield from self._painting(["ld a,(ATTR_T)"] if stores_colours else self._attribute())
            yield from self._drawing()
        else:
            yield from self._by_the_library()
        yield from ("_slowly:", *self._in_turn())

    def _tests(self) -> _Code:
        stamp = self._stamp
        needed = ["1<<STATE_MAY_BE_QUICK" if stamp.mode else "1<<STATE_QUICK"]
        needed += ["1<<STATE_PLAIN"] * (not stamp.mode and self._needs_plain_colours())
        if self._is_written_out and any(
            x < FIRST_BLOCK and self._shape(x) for x in self._constants
        ):
            needed.append("1<<STATE_ROM_FONT")
        if self._is_written_out and any(map(self._is_usual_graphic, self._constants)):
            needed.append("1<<STATE_ROM_GRAPHICS")
        yield "ld a,(screen_state)"
        if needed == ["1<<STATE_QUICK"]:
            yield from ("rrca", "jr nc,_slowly")
        else:
            yield from ("cpl", f"and {'|'.join(needed)}", "jr nz,_slowly")
        if stamp.mode:
            mask = sum(_FIELDS.get(each, 0) for each in stamp.mode)
            flags = sum(_PERMANENT_FLAGS.get(each, 0) for each in stamp.mode.items())
            yield from ("ld a,(MASK_P)", f"cp {mask}", "jr nz,_slowly")
            yield from ("ld a,(P_FLAG)", "and $aa", f"cp {flags}", "jr nz,_slowly")
        for colour, value in stamp.colours.items():
            if isinstance(value, Input):
                yield from _below(value, 1 << _FIELDS[colour].bit_count())
        for code in stamp.codes:
            if isinstance(code, Input) and code.high >= FIRST_KEYWORD - 2:
                yield from ("ld a,b", "sub ' '", "cp FIRST_TOKEN-' '", "jr nc,_slowly")
        if stamp.place:
            yield from _below(stamp.place[1], _COLUMNS + 1 - max(self._count, 1))
            yield from _below(stamp.place[0], _ROWS)
        elif self._count:
            yield from ("ld de,(S_POSN)", "ld a,d", "cp 3", "jr c,_slowly")
            yield from ("ld a,e", f"cp {self._count + 1}", "jr c,_slowly")

    def _needs_plain_colours(self) -> bool:
        """Otherwise INK 9 will do, whose ink is already in the attribute and suits its paper."""
        colours = self._stamp.colours
        if Options.COLOURS in self._options:
            return bool(colours)
        return PAPER in colours and INK not in colours

    @property
    def _constants(self) -> list[int]:
        return [each for each in self._stamp.codes if isinstance(each, int)]

    def _shape(self, code: int) -> bytes | None:
        return None if code < FIRST_BLOCK and Options.ANY_FONT in self._options else shape_of(code)

    def _is_usual_graphic(self, code: int) -> bool:
        return code >= FIRST_UDG and Options.ANY_GRAPHICS not in self._options

    def _shape_address(self, code: int) -> _Code:
        font, index = ("UDG", code - FIRST_UDG) if code >= FIRST_UDG else ("CHARS", code)
        if self._is_usual_graphic(code):
            yield f"ld de,ROM_GRAPHICS+{index * 8}"
            return
        high, low = divmod(index * 8, 256)
        yield f"ld de,({font})"
        if index:
            yield from ("ld a,e", f"add a,{low}", "ld e,a", "ld a,d", f"adc a,{high}", "ld d,a")

    def _attribute(self) -> _Code:
        """Leaves the temporary attribute in A. Only colours that vary change H and L."""
        kept, given, varying = 255, 0, []
        for colour, value in self._colours.items():
            if bits := _FIELDS.get(colour):
                kept -= bits
                shift = (bits & -bits).bit_length() - 1
                if isinstance(value, Input):
                    turns = ["rlca"] * shift if shift < 4 else ["rrca"] * (8 - shift)
                    if turns:
                        yield from (f"ld a,{value.register}", *turns, f"ld {value.register},a")
                    varying.append(f"or {value.register}")
                elif value < TRANSPARENT:
                    given += value << shift
        if kept:
            yield f"ld a,({'ATTR_P' if self._stamp.opens else 'ATTR_T'})"
            yield from [f"and {kept}"] * (kept + given < 255) + [f"or {given}"] * (given > 0)
        else:
            yield f"ld a,{given}"
        yield from varying

    def _space_flag(self) -> _Code:
        noted = [each for each in self._constants if not FIRST_BLOCK <= each < FIRST_UDG]
        if noted and Options.SPACE_FLAG in self._options:
            yield f"{'set' if noted[-1] == _SPACE else 'res'} 0,(iy+FLAGS-ERR_NR)"

    def _at(self, row: int | Input, column: int | Input) -> _Code:
        """Sets S POSN and the margin. Leaves HL at the last attribute, or else the first cell."""
        count, ends_line = self._count, self._stamp.ends_line
        exact = [
            *_difference("h", 24 - ends_line, row),
            *_difference("l", _COLUMNS + 1 - count * (not ends_line), 0 if ends_line else column),
            "ld (S_POSN),hl",
        ]
        if self._is_lazy:
            marker = [*_difference("a", 0, row, sign=1), "ld (DF_CC+1),a"] * ends_line
            yield from ("if WITH_SETTLE_POSITION", *marker, "else", *exact, "endif")
        else:
            yield from exact
        if count:
            yield _IF_MARGINS
            if isinstance(row, int):
                yield f"ld hl,row_margins+{24 - row}"
            else:
                yield from ("ld a,low (row_margins+24)", "sub d", "ld l,a", "ld h,high row_margins")
            yield from self._margin(lambda amount: _difference("a", _COLUMNS - amount, column))
        last = count - 1 if self._is_written_out else 0
        if isinstance(row, int):
            cell = _ATTRIBUTES + row * _COLUMNS if self._is_written_out else _cell(row)
            if isinstance(column, int):
                yield f"ld hl,{cell + column + last}"
            else:
                yield from (
                    *_difference("l", cell % 256 + last, column, sign=1),
                    f"ld h,{cell >> 8}",
                )
            return
        yield from ("ld a,d", "rrca", "rrca", "rrca", *["ld h,a"] * self._is_written_out, "and $e0")
        offset = last + (column if isinstance(column, int) else 0)
        yield from ["or e"] * isinstance(column, Input) + [f"add a,{offset}"] * (offset > 0)
        yield "ld l,a"
        if self._is_written_out:
            yield from ("ld a,h", "and 3", "or high ATTRIBUTE_FILE", "ld h,a")
        else:
            yield from self._pixel_page()

    def _moving_on(self) -> _Code:
        """As `_at`, for the position that S POSN had, which is in DE."""
        if self._stamp.ends_line:
            yield from ("ld h,d", "dec h", f"ld l,{_COLUMNS + 1}", "ld (S_POSN),hl")
        else:
            yield from ("ld a,e", f"sub {self._count}", "ld (S_POSN),a")
        yield from (_IF_MARGINS, "find_margin d")
        yield from self._margin(lambda amount: ["ld a,e", f"sub {amount + 1}"])
        yield "ld hl,(DF_CC)"
        if self._is_written_out:
            yield from ("ld d,h", "cell_attribute_page h")
            yield from ["ld a,l", f"add a,{self._count - 1}", "ld l,a"] * (self._count > 1)

    def _margin(self, cells_after: Callable[[int], list[str]]) -> _Code:
        """Narrows the margin at HL. For a run, the other AF says whether its cells were blank."""
        if self._stamp.is_run:
            yield from (*cells_after(1), "test_margin", "ex af,af'")
        yield from (*cells_after(self._count), "narrow_margin")
        yield from ["else", "or a", "ex af,af'"] * self._stamp.is_run + ["endif"]

    def _pixel_page(self) -> _Code:
        row = self._stamp.place[0] if self._stamp.place else None
        if isinstance(row, Input):
            yield from ("ld a,d", "and $18", "or high DISPLAY_FILE", "ld h,a")
        else:
            yield "ld h,d" if row is None else f"ld h,{_cell(row) >> 8}"

    def _painting(self, attribute: Iterable[str]) -> _Code:
        """Paints the cells, from the last back to the first."""
        if self._is_lazy and not self._stamp.ends_line:
            yield from ("if WITH_SETTLE_POSITION", "ld (DF_CC),hl", "endif")
        transparent = sum(_FIELDS[x] for x, value in self._colours.items() if value == TRANSPARENT)
        contrast = ["contrast_ink"] * (self._colours.get(INK) == CONTRAST)
        yield from attribute
        yield from ["ld e,a"] if transparent else contrast
        for index in range(self._count):
            yield from ["dec l"] * bool(index)
            yield from ["ld a,(hl)", f"and {transparent}", "or e", *contrast] * bool(transparent)
            yield "ld (hl),a"

    def _drawing(self) -> _Code:
        """Starts at the first attribute. Of several cells, it skips those that the map has."""
        codes = self._constants
        is_single = len(codes) == 1
        yield from ("if WITH_CELL_MAP", "ld a,h", "add a,high (cell_map-ATTRIBUTE_FILE)", "ld h,a")
        if is_single:
            yield f"ld (hl),{self._entry(codes[0])}"
        else:
            yield from ("ld e,a", "ld a,(row_margins)", "or a", "jr nz,_trusted")
            yield from ("push de", f"ld d,{len(codes)}", "call doubt_cells", "pop de", "_trusted:")
        yield from ("endif", *self._pixel_page(), *["ld d,h"] * (not is_single))
        if self._is_lazy:
            yield from ("if 1-WITH_SETTLE_POSITION", *self._next_cell(), "endif")
        else:
            yield from self._next_cell()
        if is_single:
            yield from self._glyph(codes[0])
        for index, code in enumerate([] if is_single else codes):
            yield from ["inc l"] * bool(index)
            yield from ("if WITH_CELL_MAP", "ld h,e", f"ld a,{self._entry(code)}")
            if self._entry(code) != "UNKNOWN_CELL":
                yield from ("cp (hl)", f"jr z,_drawn_{index}")
            yield from ("ld (hl),a", "endif", "ld h,d")
            glyph = list(self._glyph(code))
            yield from glyph if self._shape(code) else ["push de", *glyph, "pop de"]
            yield f"_drawn_{index}:"
        yield "ret"

    def _entry(self, code: int) -> str:
        """What the map of cells calls a character."""
        if self._over or self._inverse or not self._shape(code):
            return "UNKNOWN_CELL"
        return (
            f"{2 * code}" if code < FIRST_BLOCK else f"FIRST_BLOCK_CELL+{2 * (code - FIRST_BLOCK)}"
        )

    def _glyph(self, code: int) -> _Code:
        if not (shape := self._shape(code)):
            yield from self._shape_address(code)
            copy = "copy_aligned" if self._is_usual_graphic(code) else "copy"
            verb = "overprint" if self._over else "invert" if self._inverse else copy
            yield f"call {verb}_cell"
        elif self._over:
            for line, pixels in enumerate(shape.rstrip(b"\0")):
                yield from ["inc h"] * bool(line)
                yield from ["ld a,(hl)", f"xor {pixels}", "ld (hl),a"] * bool(pixels)
        else:
            yield from stores([each ^ 255 * self._inverse for each in shape])

    def _next_cell(self) -> _Code:
        """Sets DF CC, given the first cell in HL."""
        count, (row, column) = self._count, self._stamp.place or (None, None)
        if isinstance(row, int) and self._stamp.ends_line:
            yield from _store_word("DF_CC", _cell(row + 1))
        elif isinstance(row, int) and isinstance(column, int):
            yield from _store_word("DF_CC", _cell(row) + column + count)
        elif self._stamp.ends_line:
            yield from ("ld a,l", "or 31", "inc a", "ld (DF_CC),a", "ld a,h")
            yield from ("jr nz,_same_third", "add a,8", "_same_third:", "ld (DF_CC+1),a")
        elif count > 2:
            yield from ("ld a,l", f"add a,{count}", "ld (DF_CC),a")
            yield from ("ld a,h", "adc a,0", "ld (DF_CC+1),a")
        else:
            yield from (*["inc hl"] * count, "ld (DF_CC),hl", *["dec hl"] * count)

    def _by_the_library(self) -> _Code:
        if self._count or self._stamp.place:
            yield from self._next_cell()
        if self._stamp.is_run:
            yield from ("exx", "ld bc,_text", f"ld d,{self._count}", "exx", "jp put_run")
        else:
            yield from ["ex de,hl", "ld l,b", "jp draw_cell"] if self._count else ["ret"]

    def _in_turn(self) -> _Code:
        stamp = self._stamp
        if any(isinstance(each, Input) for each in stamp.colours.values()):
            yield "ld (placed_colours),hl"
        is_saved = bool(stamp.place) and stamp.items[0].primitive is not op.AT
        yield from ["ld (placed_cell),de"] * is_saved + ["call open_to_place"] * stamp.opens
        for primitive, values in stamp.items:
            if primitive is op.AT:
                yield from ["ld de,(placed_cell)"] * is_saved
                for register, value in zip("de", values, strict=True):
                    if isinstance(value, int):
                        yield f"ld {register},{value}"
                    elif value.is_signed:
                        yield f"drop_sign {register}"
                yield "call print_at"
            elif primitive in op.COLOUR_CODES:
                (value,) = values
                yield f"ld a,{value if isinstance(value, int) else f'({_SAVED[value.register]})'}"
                yield f"call {primitive.name}"
        if stamp.like == "print_inline":
            yield from ("call print_inline", f"defb {self._count}", "_text:")
            yield f"defb {','.join(map(str, stamp.codes))}"
        else:
            for code in stamp.codes:
                yield from (f"ld a,{code if isinstance(code, int) else 'b'}", "call print_char")
        yield "jp print_newline" if stamp.ends_line else "ret"


def _below(value: int | Input, limit: int) -> list[str]:
    if isinstance(value, int):
        return ["jr _slowly"] * (value >= limit)
    return [f"ld a,{value.register}", f"cp {limit}", "jr nc,_slowly"] * (value.high >= limit)


def _difference(register: str, constant: int, value: int | Input, sign: int = -1) -> list[str]:
    """Loads a register with a constant less a value, or plus it. It may change A."""
    if isinstance(value, int):
        return [f"ld {register},{(constant + sign * value) % 256}"]
    if not constant and sign > 0:
        return [f"ld {register},{value.register}"]
    work = [f"ld a,{constant}", f"{'add a,' if sign > 0 else 'sub '}{value.register}"]
    return work + [f"ld {register},a"] * (register != "a")


def _cell(row: int) -> int:
    return _PIXELS + row // 8 * 2048 + row % 8 * _COLUMNS


def _store_word(address: str, value: int) -> list[str]:
    """It changes only A."""
    return [f"ld a,{value % 256}", f"ld ({address}),a", f"ld a,{value >> 8}", f"ld ({address}+1),a"]
