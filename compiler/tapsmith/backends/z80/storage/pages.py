"""Lays out hot arrays so that a subscript is just a byte of the address.

A list has a page of 256 bytes to itself. A table has a page for each row, in a sheet of pages that
it may share with others, side by side. A tall, narrow one has a page for each column.
"""

from collections import Counter
from math import prod

from tapsmith.backends.z80.storage.places import PAGE, Array, Storage, saved_contents

_MOST_PAGES = 12  # for arrays that have one each
_MOST_ROWS = 32  # of a sheet, which makes 8K
_MOST_SHEET_PAGES = 40
_SHORT_ROW = 4  # bytes: multiplying by this is as quick as finding a page
_BUSY = 300  # uses, that repay a page on the tape or a sheet for a small table
FILLED_AT_ONCE = 4  # bytes, by fill_rows


def give_pages(storage: Storage, spare: float) -> None:
    """Any sheet but the first may take only a part of the `spare` memory."""
    pages, sheets = 0, _Sheets(min(spare / 3 / PAGE, _MOST_SHEET_PAGES))
    for variable in sorted(storage.arrays, key=lambda each: -storage.use[each]):
        array, use = storage.arrays[variable], storage.use[variable]
        is_saved = saved_contents(storage, variable) is not None
        if not (array.shape and use) or (is_saved and (use < _BUSY or array.described)):
            continue
        offsets = storage.offsets[variable]
        may_pad = len(array.shape) > 1 and not (is_saved or storage.is_seen_whole(variable))
        fits_page = array.size <= PAGE and pages < _MOST_PAGES
        wants_sheet = not fits_page or (use >= _BUSY and array.strides[0] > _SHORT_ROW)
        if may_pad and wants_sheet and sheets.place(array, offsets, may_share=not fits_page):
            continue
        if may_pad:
            _pad_rows(array, PAGE if fits_page else array.size + max(array.size // 3, 2 * PAGE))
        if fits_page:
            array.column, pages = _best_column(array, array.size, offsets), pages + 1


class _Sheets:
    def __init__(self, pages: float) -> None:
        self._pages = pages
        self._widths: list[int] = []  # the bytes of each page that are taken

    def place(self, array: Array, offsets: Counter[tuple[int, ...]], may_share: bool) -> bool:
        """Gives an array a sheet of its own if there is room, or else part of another's."""
        assert array.shape
        rows, *others = array.shape
        strides, width = (PAGE, *array.strides[1:]), array.strides[0]
        if array.form and len(others) == 1 and (rows > _MOST_ROWS or width <= _SHORT_ROW):
            rows, strides, width = others[0], (array.item_size, PAGE), rows * array.item_size
        width += -width % FILLED_AT_ONCE
        if rows > _MOST_ROWS or width > PAGE:
            return False
        sheet = next((at for at, x in enumerate(self._widths) if x + width <= PAGE), None)
        if rows <= self._pages or (may_share and not self._widths):
            self._pages -= rows
            array.strides, array.sheet = strides, len(self._widths)
            array.column = _best_column(array, width, offsets)
            self._widths.append(array.column + width)
        elif may_share and sheet is not None:
            array.strides, array.sheet, array.column = strides, sheet, self._widths[sheet]
            self._widths[sheet] += width
        else:
            return False
        array.rows = rows, width
        return True


def _best_column(array: Array, width: int, offsets: Counter[tuple[int, ...]]) -> int:
    """Where in its page to start an array, so that there is least often a constant to add."""
    columns = Counter({0: 0})
    for constants, use in offsets.items():
        pairs = zip(constants, array.strides, strict=False)
        column = sum((1 - constant) * stride for constant, stride in pairs if stride != PAGE)
        columns[column] += use * (0 <= column <= PAGE - width)
    return max(columns, key=columns.__getitem__)


def _pad_rows(array: Array, room: int) -> None:
    """Makes the length of a row a power of two, if the array then still fits."""
    assert array.shape
    row = 1 << (array.shape[-1] * array.item_size - 1).bit_length()
    if row * prod(array.shape[:-1]) <= room:
        outer = (row * prod(array.shape[axis:-1]) for axis in range(1, len(array.shape)))
        array.strides = (*outer, array.item_size)
