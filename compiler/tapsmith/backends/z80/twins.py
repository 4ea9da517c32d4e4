"""Decides which of the library's routines are worth their bytes, and which to leave to the ROM."""

from collections.abc import Mapping
from enum import Enum, auto

from tapsmith.backends.z80.routines import library


class Appetite(Enum):
    FULL = auto()  # whatever saves more time than it adds to starting up
    MODEST = auto()  # ordinary printing, and what is called very often
    NONE = auto()


#: These take the ROM so long that a single call pays for the routine.
_SLOW_IN_ROM = (
    *("circle", "draw", "beep", "print_", "temp_", "set_", "cls", "clear", "input_", "screen_"),
    *("val", "text_", "num_to_text", "num_rnd", "num_power", "num_sqr", "num_ln", "num_exp"),
    *("num_sin", "num_cos", "num_tan", "num_asn", "num_acs", "num_atn"),
)
_FEW_CALLS, _MANY_CALLS = 3, 300
_ORDINARY_PRINTING = ("print_inline", "print_open_inline", "print_text", "print_newline", "cls")
#: Ordinary printing leads to these, but seldom spends long in them.
_EXTRAS = ("print_glyph", "scroll_screen", "temp_flash", "temp_bright", "print_tab", "print_comma")


def small_sections(calls: Mapping[str, float], appetite: Appetite) -> bool | set[str]:
    """`calls` estimates how often each routine runs. What a fast routine uses is fast too."""
    if appetite is Appetite.NONE:
        return True
    if appetite is Appetite.FULL:
        fast = [
            name for name in calls if calls[name] >= _FEW_CALLS or name.startswith(_SLOW_IN_ROM)
        ]
        fast, extras = [*fast, "cls"], set()
    else:
        fast = [name for name in calls if calls[name] >= _MANY_CALLS or name in _ORDINARY_PRINTING]
        extras = set(_EXTRAS).difference(fast)
    return set(library().sections).difference(library().link(fast, small=extras).sections) | extras
