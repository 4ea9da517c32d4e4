"""The variables area, as it lies in memory and on tape.

Names are in lower case: `a` or `score` for a number, `a()` for an array of numbers, and `a$` for
a string or an array of characters, which share their names.
"""

import struct
from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

from zxruntime.basic.numbers.arithmetic import Value, from_bytes, to_bytes

FIRST_NAME = 0x40  # no variable starts with a lower byte
END_MARKER = 0x80
_STRING, _NUMBER, _NUMBERS, _LONG_NAME, _CHARACTERS, _LOOP = range(FIRST_NAME, 0x100, 0x20)


class LoopVariable(NamedTuple):
    value: Value
    limit: Value
    step: Value
    line: int
    statement: int  # the one after the FOR


class NumberArray(NamedTuple):
    dimensions: tuple[int, ...]
    values: Sequence[Value]  # the last subscript runs fastest


class CharacterArray(NamedTuple):
    dimensions: tuple[int, ...]
    text: str


Variable = Value | str | LoopVariable | NumberArray | CharacterArray


class VariablesError(ValueError):
    """Bytes that are not a variables area."""


def decode(area: bytes) -> dict[str, Variable]:
    """The variables up to the end marker or the last byte. The ROM finds the first of a name."""
    variables: dict[str, Variable] = {}
    reader = _Reader(area)
    while not reader.at_end():
        variables.setdefault(*_read_variable(reader))
    return variables


def find_damage(area: bytes) -> int | None:
    """The offset of the first thing that is not a variable. The ROM finds those before it."""
    reader = _Reader(area)
    while not reader.at_end():
        start = reader.at
        try:
            _read_variable(reader)
        except VariablesError:
            return start
    return None


def encode(variables: Mapping[str, Variable]) -> bytes:
    """The area without its end marker."""
    return b"".join(_encode_variable(name, value) for name, value in variables.items())


def decode_array(data: bytes, of_characters: bool) -> NumberArray | CharacterArray:
    """An array without its name and length: the bytes that SAVE DATA writes."""
    reader = _Reader(data)
    dimensions = tuple(reader.word() for _ in range(reader.take(1)[0]))
    if not dimensions or 0 in dimensions:
        raise VariablesError("an array has no elements")
    if of_characters:
        return CharacterArray(dimensions, reader.take(prod(dimensions)).decode("latin-1"))
    return NumberArray(dimensions, [reader.number() for _ in range(prod(dimensions))])


def encode_array(array: NumberArray | CharacterArray) -> bytes:
    count = len(array.dimensions)
    shape = struct.pack(f"<B{count}H", count, *array.dimensions)
    if isinstance(array, CharacterArray):
        return shape + array.text.encode("latin-1")
    return shape + b"".join(map(to_bytes, array.values))


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self.at = data, 0

    def at_end(self) -> bool:
        return self.at == len(self._data) or self._data[self.at] == END_MARKER

    def take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self._data):
            raise VariablesError("a variable is cut off")
        return self._data[self.at - size : self.at]

    def word(self) -> int:
        return int.from_bytes(self.take(2), "little")

    def number(self) -> Value:
        return from_bytes(self.take(5))


def _read_variable(reader: _Reader) -> tuple[str, Variable]:
    first = reader.take(1)[0]
    kind, name = first & 0xE0, chr(first & 0x1F | 0x60)
    if kind == _NUMBER:
        return name, reader.number()
    if kind == _LONG_NAME:
        while (code := reader.take(1)[0]) < 0x80:
            name += chr(code)
        return name + chr(code & 0x7F), reader.number()
    if kind == _LOOP:
        value, limit, step = reader.number(), reader.number(), reader.number()
        return name, LoopVariable(value, limit, step, reader.word(), reader.take(1)[0])
    if kind == _STRING:
        return name + "$", reader.take(reader.word()).decode("latin-1")
    if kind == _NUMBERS:
        return name + "()", decode_array(reader.take(reader.word()), of_characters=False)
    if kind == _CHARACTERS:
        return name + "$", decode_array(reader.take(reader.word()), of_characters=True)
    raise VariablesError(f"no variable starts with byte {first}")


def _encode_variable(name: str, value: Variable) -> bytes:
    def head(kind: int) -> bytes:
        return bytes((kind | ord(name[0]) & 0x1F,))

    def counted(kind: int, data: bytes) -> bytes:
        return head(kind) + len(data).to_bytes(2, "little") + data

    if isinstance(value, str):
        return counted(_STRING, value.encode("latin-1"))
    if isinstance(value, NumberArray):
        return counted(_NUMBERS, encode_array(value))
    if isinstance(value, CharacterArray):
        return counted(_CHARACTERS, encode_array(value))
    if isinstance(value, LoopVariable):
        numbers = b"".join(map(to_bytes, (value.value, value.limit, value.step)))
        return head(_LOOP) + numbers + struct.pack("<HB", value.line, value.statement)
    if len(name) == 1:
        return head(_NUMBER) + to_bytes(value)
    rest = name[1:-1].encode("latin-1") + bytes((ord(name[-1]) | 0x80,))
    return head(_LONG_NAME) + rest + to_bytes(value)
