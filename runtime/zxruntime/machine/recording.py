"""All that a run learnt from outside, in order, and the text file that holds it."""

import re
from dataclasses import dataclass, field

from zxruntime.machine.keyboard import KEYS

SIGNATURE = "tapsmith-keys"
VERSION = 1
_CHORD_KINDS = ("inkey", "in")
_NUMBER_KINDS = ("key", "pause", "break")
_LINE = re.compile(
    r"(?P<kind>beep|wait|(?:key|pause|break|read \d{5})(?= \d)|(?:inkey|in)(?= [^*]))"
    r"(?:(?<!beep)(?<!wait) (?P<answer>[-+a-z0-9]{1,200}))?(?: \*(?P<count>[1-9]\d{0,11}))?"
)


class RecordingError(ValueError):
    """A key file that cannot be read."""


@dataclass
class Entry:
    """One answer, given `count` times running. A read's kind names its address: `read 23672`."""

    kind: str
    answer: int
    count: int = 1

    def __str__(self) -> str:
        words = [self.kind]
        if self.kind in _CHORD_KINDS:
            words.append("+".join(name for name in KEYS if KEYS[name] & self.answer) or "-")
        elif self.kind in _NUMBER_KINDS or self.is_read:
            words.append(str(self.answer))
        return " ".join([*words, f"*{self.count}"] if self.count > 1 else words)

    @property
    def is_read(self) -> bool:
        return self.kind.startswith("read")


@dataclass
class Recording:
    entries: list[Entry] = field(default_factory=list)
    # Between two requests only the order of reads from the same address matters.
    _latest_reads: dict[int, Entry] = field(default_factory=dict, compare=False)
    _break_checks: int = field(default=0, compare=False)

    def add(self, kind: str, answer: int) -> None:
        self._latest_reads.clear()
        self._break_checks = 0
        last = self.entries[-1] if self.entries else None
        if last and (last.kind, last.answer) == (kind, answer):
            last.count += 1
        else:
            self.entries.append(Entry(kind, answer))

    def add_read(self, address: int, value: int) -> None:
        last = self._latest_reads.get(address)
        if last and last.answer == value:
            last.count += 1
        else:
            self._latest_reads[address] = Entry(f"read {address}", value)
            self.entries.append(self._latest_reads[address])

    def add_break_check(self, pressed: bool) -> None:
        """BREAK is placed by the number of times it was looked for since the last request."""
        self._break_checks += 1
        if pressed:
            self.add("break", self._break_checks)

    def to_text(self) -> str:
        return "".join(f"{line}\n" for line in (f"{SIGNATURE} {VERSION}", *self.entries))

    @classmethod
    def from_text(cls, text: str) -> "Recording":
        rows = enumerate(text.splitlines(), 1)
        lines = ((n, words) for n, row in rows if (words := row.partition("#")[0].split()))
        number, heading = next(lines, (1, []))
        if heading != [SIGNATURE, str(VERSION)]:
            raise RecordingError(f"line {number}: only version {VERSION} of recordings can be read")
        entries = []
        for number, words in lines:
            try:
                entries.append(_entry(line := " ".join(words)))
            except (KeyError, ValueError):
                raise RecordingError(f"line {number}: cannot read {line[:40]!r}") from None
        return cls(entries)


def is_recording(text: str) -> bool:
    """Whether the heading comes first, after any blank lines and comments."""
    return re.match(rf"(?:\s|#.*)*+{SIGNATURE}", text) is not None


def _entry(line: str) -> Entry:
    match = _LINE.fullmatch(line)
    if match is None:
        raise ValueError(line)
    kind, text = match["kind"], match["answer"] or "0"
    if kind in _CHORD_KINDS:
        answer = 0 if text == "-" else sum({KEYS[name] for name in text.split("+")})
    elif not 0 <= (answer := int(text)) < 256 and kind != "break":
        raise ValueError(line)
    return Entry(kind, answer, int(match["count"] or 1))
