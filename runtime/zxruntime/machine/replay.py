"""Plays a recording back, on the target that it was made on or on another."""

from collections import defaultdict, deque
from dataclasses import replace

from zxruntime.machine.recording import Entry, Recording
from zxruntime.machine.scripted import Script
from zxruntime.machine.state import Machine
from zxruntime.machine.world import RunEnded


class Replay(Script):
    """Ends the run at the first request that the recording does not have next."""

    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self._entries = deque(replace(entry) for entry in recording.entries)
        self._reads: dict[str, deque[Entry]] = defaultdict(deque)
        self._start_interval()

    def key(self, kind: str, machine: Machine) -> int | None:
        # Keys that reached LAST K unasked are among the recorded reads.
        return 0 if kind == "last k" else self._next(kind)

    def chord(self, kind: str, machine: Machine) -> int | None:
        return self._next(kind)

    def allows(self, kind: str) -> bool:
        return self._next("wait" if kind == "pause" else kind) is not None

    def recorded_read(self, address: int) -> int | None:
        if reads := self._reads[f"read {address}"]:
            return _take(reads)
        if not self._entries:
            raise RunEnded("keys")
        return None

    def break_pressed(self) -> bool:
        self._break_checks += 1
        entry = self._entries[0] if self._entries else None
        if entry and entry.kind == "break" and self._break_checks >= entry.answer:
            return self._next("break") is not None
        return False

    def _next(self, kind: str) -> int | None:
        if not self._entries or self._entries[0].kind != kind:
            return None
        answer = _take(self._entries)
        self._start_interval()
        return answer

    def _start_interval(self) -> None:
        """Line up the reads that came before the next request."""
        self._break_checks = 0
        self._reads.clear()
        while self._entries and self._entries[0].is_read:
            entry = self._entries.popleft()
            self._reads[entry.kind].append(entry)


def _take(entries: deque[Entry]) -> int:
    entries[0].count -= 1
    return (entries[0] if entries[0].count else entries.popleft()).answer
