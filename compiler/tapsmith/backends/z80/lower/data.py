"""The table of DATA items, and the tables of lines that RESTORE and computed jumps search."""

from bisect import bisect_left
from collections.abc import Sequence

from tapsmith.backends.z80.asm.instructions import Bytes, Item, Label, Symbol, Value, Words
from tapsmith.backends.z80.general import number_bytes
from tapsmith.ir import ranges
from tapsmith.ir.nodes import Constant, Expression, Program
from tapsmith.ir.primitives import HAND_OVER, READERS, Type

POINTER, LINES = Symbol("data_pointer"), Symbol("data_lines")
# An item of DATA is a number below these, or one of them and then its details. See data.asm.
_WORD, _GENERAL, _TEXT, _NUMBER_CODE, _TEXT_CODE, _END = range(250, 256)
IN_ONE_BYTE = ranges.Range(0, _WORD - 1)
_LONGEST_TEXT = 255


def line_table(name: str, lines: Sequence[int], addresses: Sequence[Value]) -> list[Item]:
    """A table for find_line. The last line must be 65535."""
    entries = (value for entry in zip(lines, addresses, strict=True) for value in entry)
    return [Label(name), Words((len(lines), *entries))]


class DataTable:
    def __init__(self, program: Program) -> None:
        self._values = [datum.value for datum in program.data]
        self._lines = program.data_lines()
        self.is_read = program.uses(*READERS)
        self._is_counted = program.uses(HAND_OVER)
        #: The items that are worked out when they are read, by the labels of their code.
        self.computed = {
            _code_label(index): value
            for index, value in enumerate(self._values)
            if not _is_tabled(value)
        }

    def first_from(self, line: float) -> Symbol:
        """The item that RESTORE goes to."""
        return _item_label(bisect_left(self._lines, line))

    def items(self, wanted: set[str]) -> list[Item]:
        """`wanted` has the labels that the code uses."""
        items: list[Item] = []
        count, searched = len(self._values), LINES.name in wanted
        if searched:
            lines = sorted({*self._lines, 65535})
            items += line_table(LINES.name, lines, [self.first_from(each) for each in lines])
        if self._is_counted:
            items.append(Label("data_start"))
        for index in range(count + 1):
            label = _item_label(index).name
            starts_line = index in (0, count) or self._lines[index - 1] != self._lines[index]
            if label in wanted or (searched and starts_line):
                items.append(Label(label))
            items += self._item(index) if index < count else [Bytes(bytes([_END]))]
        return items if any(isinstance(item, Label) for item in items) else []

    def _item(self, index: int) -> list[Item]:
        value = self._values[index]
        if not (isinstance(value, Constant) and _is_tabled(value)):
            kind = _TEXT_CODE if value.type is Type.TEXT else _NUMBER_CODE
            return [Bytes(bytes([kind])), Words((Symbol(_code_label(index)),))]
        if isinstance(value.value, str):
            return [Bytes(bytes([_TEXT, len(value.value)]) + value.value.encode("latin-1"))]
        return [Bytes(number_item(value.range.low))]


def number_item(number: float) -> bytes:
    if IN_ONE_BYTE.includes(number):
        return bytes([int(number)])
    if ranges.SIGNED_WORD.includes(number):
        return bytes([_WORD]) + int(number).to_bytes(2, "little", signed=True)
    return bytes([_GENERAL]) + number_bytes(number)


def _is_tabled(value: Expression) -> bool:
    is_text = value.type is Type.TEXT
    return isinstance(value, Constant) and not (is_text and value.range.low > _LONGEST_TEXT)


def _item_label(index: int) -> Symbol:
    return Symbol(f"data_{index}")


def _code_label(index: int) -> str:
    return f"data_code_{index}"
