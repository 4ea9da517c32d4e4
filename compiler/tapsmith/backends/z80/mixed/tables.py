"""The tables by which the library finds statements and variables, and checks the lines.

The slots, the records and a few buffers lie at the top of the image, so that compiled code knows
their addresses.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import IntFlag

from tapsmith.backends.z80.asm.instructions import Bytes, Item, Label, Space, Symbol, Words
from tapsmith.backends.z80.mixed.text import Statement, Text
from tapsmith.ir.nodes import Origin
from tapsmith.syntax.lexer import NUMBER_MARK
from zxruntime.basic.variables import FIRST_NAME

_LINK, _RECORD_SIZE = 2, 15
_BUCKETS = 64
_MOST_FREE_TEXTS = 8
_MANY_CALLS = 129  # a count after which count_call is as far as it can be from the next check
_MOST_SLOTS, _LONGEST_NAME = 255, 250  # each is counted in a byte
NUMBER_SIZE = 5
_LOOP_PARTS_SIZE = 3 * NUMBER_SIZE  # FOR's start, limit and step, until all three are known
#: A numeral, after its separator. The ROM knows a point for one sooner than it does a digit.
_NUMERAL = b".%c" % NUMBER_MARK + bytes(NUMBER_SIZE)
NUMERAL_SIZE = 1 + len(_NUMERAL)

#: The top three bits of a variable's first byte.
TEXT, NUMBER, ARRAY, _LONG_NUMBER, TEXT_ARRAY, COUNTER = range(0x40, 0x100, 0x20)


class Kind(IntFlag):
    """What the statement loop must know of a statement."""

    PLAIN = 0
    COMPILED = 1
    IS_TARGET = 2  # a jump can come to it without a search
    CALLS_CODE = 4
    GIVES_UP = 8  # the ROM's own loop runs it, and all that follows


class NotCompiled(Exception):
    """The statement is left to the interpreter."""


class Tables:
    def __init__(self, statements: Sequence[Statement], top: int, numerals_size: int) -> None:
        """Each of `statements` gets a record, and the tables end at the address `top`."""
        self._statements = statements
        self._numerals, self._numerals_room = b"", range(top - numerals_size, top)
        self.loop_parts = top - numerals_size - _LOOP_PARTS_SIZE
        self._records = self.loop_parts - _RECORD_SIZE * len(statements)
        self._numbers = {each.origin: number for number, each in enumerate(statements)}
        self._slots: dict[bytes, int] = {}  # each one's depth below the records, by its name

    def __contains__(self, origin: Origin) -> bool:
        return origin in self._numbers

    @property
    def slots_size(self) -> int:
        return 2 * max(len(self._slots), 1)  # the library cannot clear no bytes

    @property
    def start(self) -> int:
        return self._records - self.slots_size

    def record(self, origin: Origin) -> int:
        return self._records + _RECORD_SIZE * self._numbers[origin] + _LINK

    def numerals(self, separators: Iterable[str]) -> range:
        """Makes a line of numerals that stand in for some items, and gives where each starts."""
        text = b"".join(each.encode("ascii") + _NUMERAL for each in separators)
        start = self._numerals_room[len(self._numerals)]
        self._numerals += text + b"\r"
        return range(start, start + len(text), NUMERAL_SIZE)

    def slot(self, name: str, kind: int) -> int:
        first, *rest = name.removesuffix("$").encode("ascii")
        if rest and (kind != NUMBER or len(rest) > _LONGEST_NAME):
            raise NotCompiled
        stored = [first & 0x1F | (_LONG_NUMBER if rest else kind), *rest]
        stored[-1] |= 0x80 if rest else 0
        if bytes(stored) not in self._slots and len(self._slots) == _MOST_SLOTS:
            raise NotCompiled
        return self._records - 2 * self._slots.setdefault(bytes(stored), len(self._slots) + 1)

    def fixed_items(
        self, kinds: Mapping[Origin, Kind], entries: Sequence[Origin], trusted: Collection[Origin]
    ) -> list[Item]:
        """The slots, the records and the buffers, which start at `start`.

        The machine code of the `trusted` statements has the lines checked only now and then.
        """
        items: list[Item] = [Label("slots"), Space(self.slots_size)]
        numbers = {origin: number for number, origin in enumerate(entries, 1)}
        links = self._links()[0]
        for each in self._statements:
            items += [
                Words((links[each.origin], each.origin.line)),
                Bytes(bytes([each.origin.statement])),
                Words((each.next_line, each.end, each.start, numbers.get(each.origin, 0))),
                Bytes(bytes([kinds[each.origin], _MANY_CALLS if each.origin in trusted else 0])),
            ]
        numerals = Bytes(self._numerals.ljust(len(self._numerals_room), b"\0"))
        return [*items, Label("loop_parts"), Space(_LOOP_PARTS_SIZE), numerals]

    def movable_items(self) -> list[Item]:
        """The tables that lead to those, which may lie anywhere."""
        numbers = {name: len(self._slots) + 1 - depth for name, depth in self._slots.items()}
        by_byte = bytes(numbers.get(bytes([first]), 0) for first in range(FIRST_NAME, 256))
        lists: defaultdict[int, bytes] = defaultdict(bytes)
        for name, number in numbers.items():
            if len(name) > 1:
                lists[name[0]] += bytes([len(name) + 1, number]) + name[1:]
        starts, names = [], b"\0"  # the initials that have no long names share an empty list
        for initial in range(_LONG_NUMBER, TEXT_ARRAY):
            starts.append(Symbol("long_name_lists", len(names) if initial in lists else 0))
            names += lists[initial] + b"\0" if initial in lists else b""
        return [
            *(Label("record_buckets"), Words(tuple(self._links()[1]))),
            *(Label("slot_numbers"), Bytes(by_byte)),
            *(Label("long_names"), Words(tuple(starts))),
            *(Label("long_name_lists"), Bytes(names)),
        ]

    def _links(self) -> tuple[dict[Origin, int], list[int]]:
        """The record that follows each in its bucket, and the first in each bucket."""
        links, firsts = {}, [0] * _BUCKETS
        for origin in reversed(self._numbers):
            bucket = (origin.line + origin.statement) % _BUCKETS
            links[origin], firsts[bucket] = firsts[bucket], self.record(origin)
        return links, firsts


def checked_lines(text: Text, rows: Iterable[int]) -> Iterator[Item]:
    """The table for check_lines."""
    yield Label("checked_lines")
    for row in sorted(rows):
        lowest = text.searches.highest[row - 1] + 1 if row else 0
        for span in text.fixed_spans(row):
            data = text.bytes_at(span)
            pairs, is_odd = -(-len(data) // 2), len(data) % 2
            turns = pairs % 256, -(-pairs // 256) * 2 + is_odd  # B and C of a double loop
            yield Words((lowest, text.address_of(row), span.start))
            yield Bytes(bytes([*turns, *_checksum(data)]))
    yield Words((0, 0))


def _checksum(data: bytes) -> tuple[int, int]:
    """The last two terms of a Fibonacci series to which each byte is added in turn."""
    last = before = 0
    for byte in data:
        last, before = (last + before + byte) % 256, last
    return last, before


def free_texts(text: Text) -> Iterator[Item]:
    """The table for is_free_text. It has only the longest, as every POKE to a line searches it."""
    yield Label("free_texts")
    for span in sorted(text.free_texts(), key=len, reverse=True)[:_MOST_FREE_TEXTS]:
        yield Words((len(span), span.start))
    yield Words((0,))
