"""The layout of the screen, and reading it back as text."""

from collections.abc import Iterator

from zxruntime.machine import sysvars as sv
from zxruntime.machine.rom import CHAR_SET

SCREEN = 0x4000
ATTRIBUTES = 0x5800
SCREEN_END = 0x5B00
ROWS, COLUMNS = 24, 32
WIDTH, HEIGHT = 256, 192

#: The characters with codes 32 to 127, then the block graphics, 128 to 143.
GLYPHS = "".join(map(chr, range(32, 127))).replace("^", "↑").replace("`", "£") + "© ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█"
UDG_GLYPHS = "".join(chr(ord("Ⓐ") + n) for n in range(21))
UNKNOWN_GLYPH = "▒"
_INVERT = bytes(range(255, -1, -1))


def line_offset(y: int) -> int:
    """Where in the bitmap the pixel line starts, counting lines from the top."""
    return (y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2


def cell_pattern(screen: bytes, row: int, column: int) -> bytes:
    """The eight bytes of a character cell."""
    start = line_offset(row * 8) + column
    return screen[start : start + 0x800 : 0x100]


def inverted(pattern: bytes) -> bytes:
    return pattern.translate(_INVERT)


def known_patterns(memory: bytes | bytearray) -> dict[bytes, str]:
    """The glyph for each pattern of the ROM's font, the program's own font and the UDGs."""

    def font(start: int, glyphs: str) -> Iterator[tuple[bytes, str]]:
        for index, glyph in enumerate(glyphs):
            yield bytes(memory[start + 8 * index : start + 8 * index + 8]), glyph

    def pointer(address: int) -> int:
        return int.from_bytes(memory[address : address + 2], "little")

    halves = (0x00, 0x0F, 0xF0, 0xFF)
    blocks = {
        bytes([halves[n & 3]] * 4 + [halves[n >> 2]] * 4): glyph
        for n, glyph in enumerate(GLYPHS[96:])
    }
    return {
        **dict(font(pointer(sv.UDG), UDG_GLYPHS)),
        **dict(font(pointer(sv.CHARS) + 256, GLYPHS[:96])),
        **dict(font(CHAR_SET, GLYPHS[:96])),
        **blocks,
    }


def screen_text(memory: bytes | bytearray) -> str:
    """The screen as up to 24 lines, without trailing blanks. UDGs show as circled letters."""
    screen, known = bytes(memory[SCREEN:ATTRIBUTES]), known_patterns(memory)

    def glyph(row: int, column: int) -> str:
        pattern = cell_pattern(screen, row, column)
        return known.get(pattern) or known.get(inverted(pattern), UNKNOWN_GLYPH)

    rows = ("".join(glyph(row, column) for column in range(COLUMNS)) for row in range(ROWS))
    return "\n".join(row.rstrip() for row in rows).rstrip("\n")
