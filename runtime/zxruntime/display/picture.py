"""The screen as an image."""

from collections.abc import Sequence
from io import BytesIO

from PIL import Image

from zxruntime.machine.screen import COLUMNS, HEIGHT, ROWS, WIDTH, cell_colours, line_offset

MARGIN_X, MARGIN_Y = 32, 24
SIZE = WIDTH + 2 * MARGIN_X, HEIGHT + 2 * MARGIN_Y

#: Red, green and blue for the eight colours, and then for the bright eight.
PALETTE = bytes(
    level if colour & bit else 0 for level in (215, 255) for colour in range(8) for bit in (2, 4, 1)
)
_LINES = [slice(line_offset(y), line_offset(y) + COLUMNS) for y in range(HEIGHT)]
#: For each phase of FLASH, translations from an attribute to its ink and to its paper.
_COLOURS = [
    [bytes(cell_colours(attribute, flash)[part] for attribute in range(256)) for part in (0, 1)]
    for flash in (False, True)
]


def picture(screen: bytes, border: int, flash: bool = False) -> Image.Image:
    """A palette image, with the border, at one pixel to the Spectrum's one."""
    bitmap = Image.frombytes("1", (WIDTH, HEIGHT), b"".join([screen[line] for line in _LINES]))
    ink, paper = (
        Image.frombytes("P", (COLUMNS, ROWS), screen[-ROWS * COLUMNS :].translate(colours)).resize(
            (WIDTH, HEIGHT), Image.Resampling.NEAREST
        )
        for colours in _COLOURS[flash]
    )
    image = Image.new("P", SIZE, border)
    image.paste(paper, (MARGIN_X, MARGIN_Y))
    image.paste(ink, (MARGIN_X, MARGIN_Y), bitmap)
    image.putpalette(PALETTE)
    return image


def enlarged(image: Image.Image, scale: int) -> Image.Image:
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)


def png_bytes(pictures: Sequence[Image.Image], scale: int) -> bytes:
    """One picture, or several side by side with a black line between."""
    pitch = SIZE[0] + 2
    sheet = Image.new("P", (pitch * len(pictures) - 2, SIZE[1]))
    sheet.putpalette(PALETTE)
    for index, image in enumerate(pictures):
        sheet.paste(image, (index * pitch, 0))
    enlarged(sheet, scale).save(file := BytesIO(), "PNG")
    return file.getvalue()
