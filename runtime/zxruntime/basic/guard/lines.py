"""Finds the statements in a tokenised program, and the bytes that the interpreter never obeys."""

import re
from collections.abc import Iterator

from zxruntime.machine.charset import TOKENS

_HEAD = 4  # a line's number and its length
_STRIDE = 64  # bytes that are compared at once
_REM, _THEN, _ENTER = TOKENS["REM"], TOKENS["THEN"], 13
_HIDDEN_NUMBER = rb"\x0e.{5}"
_STATEMENT = re.compile(rb'(?:%s|"[^"\r]*"|[^:\r%c])*' % (_HIDDEN_NUMBER, _THEN), re.DOTALL)
_REMARK = re.compile(rb" *%c" % _REM)
_ENDS_IN_USR = re.compile(
    rb'[^%(usr)c]*%(usr)c *(?:[0-9A-Za-z. ]+(?:%(number)s)?|%(val)c *"[0-9]+") *'
    % {b"usr": TOKENS["USR"], b"val": TOKENS["VAL"], b"number": _HIDDEN_NUMBER},
    re.DOTALL,
)


class Lines:
    """The program area, as it was loaded at an address."""

    def __init__(self, text: bytes, start: int) -> None:
        self.area = range(start, start + len(text))
        self.has_continue = False
        self._text = text
        self._is_obeyed = bytearray(b"\1" * len(text))
        #: Each statement's offsets, by its place. It is None if several lines have that number.
        self._statements: dict[tuple[int, int], range | None] = {}
        for number, body in self._lines():
            self._read_line(number, body)

    def may_change(self, address: int, value: int) -> bool:
        """Whether the program runs as it did, once this byte of it has this value."""
        offset = address - self.area.start
        hides_first_line = offset < 2 and not value and _REMARK.match(self._text, _HEAD)
        return bool(hides_first_line) or not self._is_obeyed[offset] or self._text[offset] == value

    def may_be(self, text: bytes) -> bool:
        """Whether the program runs as it did, once the area holds these bytes."""
        for start in range(0, len(text), _STRIDE):
            piece = text[start : start + _STRIDE]
            is_same = self._text.startswith(piece, start)
            if not is_same and not all(map(self.may_change, self.area[start:], piece)):
                return False
        return True

    def end_of_usr(self, place: tuple[int, int]) -> int | None:
        """What CH ADD holds during the USR of a statement, if that is plainly where it ends."""
        span = self._statements.get(place)
        if span and _ENDS_IN_USR.fullmatch(self._text, span.start, span.stop):
            return self.area.start + span.stop
        return None

    def is_last_of_line(self, place: tuple[int, int]) -> bool:
        """Whether nothing but a REM follows the statement."""
        if not (span := self._statements.get(place)):
            return False
        return self._text[span.stop :][:1] == b"\r" or bool(
            _REMARK.match(self._text, span.stop + 1)
        )

    def _lines(self) -> Iterator[tuple[int, range]]:
        text, at = self._text, 0
        while at + _HEAD <= len(text):
            end = at + _HEAD + int.from_bytes(text[at + 2 : at + _HEAD], "little")
            yield int.from_bytes(text[at : at + 2], "big"), range(at + _HEAD, min(end, len(text)))
            at = end

    def _read_line(self, number: int, body: range) -> None:
        text, at, count = self._text, body.start, 1
        while at < body.stop:
            if remark := _REMARK.match(text, at, body.stop):
                at = remark.end()
                break
            statement = _STATEMENT.match(text, at, body.stop)
            assert statement  # it may be empty
            place, span = (number, count), range(at, statement.end())
            self._statements[place] = None if place in self._statements else span
            self.has_continue |= statement[0].strip() == bytes([TOKENS["CONTINUE"]])
            at, count = span.stop + 1, count + 1
            if at <= body.stop and text[span.stop] == _ENTER:
                break
        rest = range(at, body.stop)
        self._is_obeyed[rest.start : rest.stop] = bytes(len(rest))
