"""Writes the ROM's font as code, which draws a character in half the time that copying takes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from string import ascii_letters, digits

from zxruntime.basic.screen.font import BLOCKS
from zxruntime.machine.charset import FIRST_BLOCK, FIRST_KEYWORD, FIRST_UDG
from zxruntime.machine.rom import CHAR_SET, read_rom

_SPACE, _LINES = 32, 8
#: Models for other countries redraw some signs, so those are always copied from the machine's ROM.
_NATIONAL = frozenset(b"[\\]^`{|}~\x7f")
_COMMON = frozenset((ascii_letters + digits + "!\"#$%'()*+,-./:;<=>?@_").encode())
_SAMPLED = {"FIRST_FONT_SAMPLE": "a", "SECOND_FONT_SAMPLE": "#"}  # two lines of each
_REPEATS = 3  # of a line's pixels, from which loading them into A saves time


@cache
def shape_of(code: int) -> bytes | None:
    """The lines of a character, if they are the same on every model and cannot be POKEd."""
    if FIRST_BLOCK <= code < FIRST_UDG:
        return BLOCKS[code - FIRST_BLOCK]
    if _SPACE <= code < FIRST_BLOCK and code not in _NATIONAL:
        return _font()[(code - _SPACE) * _LINES :][:_LINES]
    return None


@cache
def _font() -> bytes:
    return read_rom()[CHAR_SET:]


def stores(lines: Sequence[int], zero: str | None = None) -> Iterator[str]:
    """Instructions that write pixels down a cell from HL. `zero` is a register that holds 0."""
    sources = {0: zero} if zero else {}
    ((commonest, count),) = Counter(x for x in lines if x not in sources).most_common(1)
    if count >= _REPEATS:
        sources[commonest] = "a"
        yield f"ld a,{commonest}" if commonest else "xor a"
    for index, pixels in enumerate(lines):
        if index:
            yield "inc h"
        yield f"ld (hl),{sources.get(pixels, pixels)}"


def as_assembly(lines: Iterable[str]) -> str:
    return "".join(f"{each}\n" if each.endswith(":") else f"        {each}\n" for each in lines)


def glyph_table() -> str:
    """The section of that name, with the routines that `runs.asm` describes."""
    targets = [_target(code) for code in range(256)]
    lines = ["align 256", "glyph_table:"]
    lines += ["defb " + ",".join(f"{part} {each}" for each in targets) for part in ("low", "high")]
    for code in [*sorted(_COMMON), *range(FIRST_BLOCK, FIRST_UDG)]:
        lines += [f"{targets[code]}:", "exx", *_routine(code)]
    lines += ["_either:", "if FOR_128", "ret", "else", "jp glyph_udg", "endif", "_stop:", "ret"]
    return (
        _sample()
        + "; glyph_table: a page of low bytes and one of high bytes.\n"
        + as_assembly(lines)
    )


def _sample() -> str:
    """Constants by which the library tells this font from that of a ROM that has another."""
    starts = {name: (ord(each) - _SPACE) * _LINES + 2 for name, each in _SAMPLED.items()}
    total = sum(_font()[start] + _font()[start + 1] for start in starts.values())
    places = "".join(f"{name} equ CHAR_SET+{start}\n" for name, start in starts.items())
    return f"{places}FONT_SAMPLES_SUM equ {total % 256}\n"


def _target(code: int) -> str:
    if code in _COMMON or FIRST_BLOCK <= code < FIRST_UDG:
        return f"_code_{code}"
    if not _SPACE <= code < FIRST_KEYWORD:
        return "_stop"
    if code >= FIRST_UDG:
        return "glyph_udg" if code < FIRST_KEYWORD - 2 else "_either"  # the 128 has two keywords
    return "glyph_space" if code == _SPACE else "glyph_in_rom"


def _routine(code: int) -> list[str]:
    shape = shape_of(code)
    assert shape
    if code >= FIRST_BLOCK:
        return [f"ld a,{shape[0]}", f"ld c,{shape[-1]}", "jp glyph_block"]
    if shape[-1]:
        return [*stores(shape[1:], "c"), "jp glyph_top"]
    return [*stores(shape[1:-1], "c"), "jp (ix)"]
