"""Records a run as an animated GIF."""

from io import BytesIO

from zxruntime.display.picture import enlarged, picture
from zxruntime.machine.live import FLASH_FRAMES
from zxruntime.machine.screen import flashes
from zxruntime.machine.state import Machine

_MOST_SHOTS = 1000  # the encoder holds them all in memory
_FRAME_MILLISECONDS = 20
_LONGEST_SHOT = 3000  # frames: a GIF counts hundredths of a second in 16 bits
_LAST_SHOT = 100


class Film:
    """A long run is not cut short: it is kept with fewer shots a second."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._shots: list[tuple[bytes, int, bool]] = []
        self._lengths: list[int] = []
        self._shortest, self._frames = 2, 0  # viewers slow down shots that are any shorter

    def roll(self, frames: int) -> None:
        """The screen, as it is now, stays for this many frames."""
        self._frames += frames
        if not self._lengths or self._lengths[-1] >= self._shortest:
            self._shoot()
        self._lengths[-1] += frames
        if len(self._shots) > _MOST_SHOTS:
            self._shortest *= 2
            self._shots = self._shots[::2]
            self._lengths = [sum(self._lengths[n : n + 2]) for n in range(0, len(self._lengths), 2)]

    def gif_bytes(self, scale: int) -> bytes:
        self._shoot()
        self._lengths[-1] += _LAST_SHOT
        images = (enlarged(picture(*shot), scale) for shot in self._shots)
        durations = [min(length, _LONGEST_SHOT) * _FRAME_MILLISECONDS for length in self._lengths]
        file = BytesIO()
        next(images).save(
            file, "GIF", save_all=True, append_images=images, duration=durations, loop=0
        )
        return file.getvalue()

    def _shoot(self) -> None:
        screen = self._machine.screen()
        shot = screen, self._machine.border, bool(self._frames & FLASH_FRAMES) and flashes(screen)
        if not self._shots or shot != self._shots[-1]:
            self._shots.append(shot)
            self._lengths.append(0)
