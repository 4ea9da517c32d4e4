"""Ways to show a Spectrum: a window, a terminal, pictures and films."""


class DisplayError(Exception):
    """The display that was asked for cannot be had."""
