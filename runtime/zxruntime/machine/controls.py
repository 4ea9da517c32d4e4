"""What the person at a window or terminal is pressing."""

from collections import deque
from collections.abc import Hashable

from zxruntime.machine.keyboard import BREAK, CAPS, SYMBOL, chord_for

ESCAPE = -1  # typed in place of a character, for BREAK
_TYPE_AHEAD_FRAMES = 100


class Controls:
    """A display reports presses to this, and the live world reads them."""

    def __init__(self) -> None:
        self.paused = self.turbo = self.closed = False
        self.shifts = 0  # CAPS and SYMBOL, when the host's own shift keys are down
        self.fresh: list[int] = []  # the characters typed during this frame
        self._frame = 0
        self._typed: deque[tuple[int, int]] = deque()
        self._down: dict[Hashable, int] = {}
        self._latest, self._latest_until = 0, 0

    def press(self, key: Hashable, code: int) -> None:
        """A host key that types this character has gone down, or has repeated."""
        self._down[key] = _chord(code)
        self.tap(code, frames=4)

    def release(self, key: Hashable) -> None:
        self._down.pop(key, None)

    def tap(self, code: int, frames: int) -> None:
        """Type a character. Its keys stay down for a few frames, so that a program can see it."""
        self._latest, self._latest_until = _chord(code), self._frame + frames
        self._typed.append((self._frame, code))
        self.fresh.append(code)

    def next_frame(self) -> None:
        self._frame += 1
        self.fresh.clear()
        while self._typed and self._typed[0][0] < self._frame - _TYPE_AHEAD_FRAMES:
            self._typed.popleft()

    def chord(self) -> int:
        chord = self._latest if self._frame < self._latest_until else 0
        for held in self._down.values():
            chord |= held
        # Shift and 1 types "!", which is SYMBOL SHIFT on a Spectrum, so CAPS must not join in.
        return chord if chord & (CAPS | SYMBOL) else chord | self.shifts

    def take_typed(self) -> int:
        """The oldest character not yet taken, or 0."""
        if not self._typed:
            return 0
        code = self._typed.popleft()[1]
        self._typed = deque((self._frame, waiting) for _, waiting in self._typed)
        return code

    def type_first(self, *codes: int) -> None:
        self._typed.extendleft((self._frame, code) for code in reversed(codes))

    def forget_typed(self) -> None:
        self._typed.clear()


def _chord(code: int) -> int:
    return BREAK if code == ESCAPE else chord_for(code)
