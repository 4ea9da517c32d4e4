"""Decides which of the library's routines are worth their bytes, and which to leave to the ROM."""

from collections.abc import Mapping
from enum import Enum, auto

from tapsmith.backends.z80.assembler import size_of
from tapsmith.backends.z80.routines import library


class Appetite(Enum):
    FULL = auto()  # whatever saves more time than it adds to starting up
    THRIFTY = auto()  # the best value within a budget, and whatever would be a noticeable delay
    BARE = auto()  # ordinary printing and INPUT, and what would be a noticeable delay
    NONE = auto()


#: Roughly the T-states that one call saves over the ROM, by how the routine's name begins.
_SAVINGS = {
    **dict.fromkeys(("circle", "draw_arc"), 500_000),
    **dict.fromkeys(("cls", "clear", "num_power", "num_sqr", "num_asn", "num_acs"), 200_000),
    **dict.fromkeys(("num_sin", "num_cos", "num_tan", "num_atn", "num_ln", "num_exp"), 120_000),
    **dict.fromkeys(("input_", "draw", "screen_"), 50_000),
    **dict.fromkeys(("print_", "val", "beep", "num_to_text"), 20_000),
    "num_add_to": 0,  # it adds small integers itself
    **dict.fromkeys(("temp_", "set_", "text_", "plot"), 4_000),
}
_LEAST_SAVING = 1_400  # of any other
_WORTH_LOADING, _NOTICEABLE = 4_000, 1_200_000
_ESSENTIAL = (
    "print_inline",
    "print_open_inline",
    "print_text",
    "print_newline",
    "input_close",
    "input_number",
)
_DIGITS = {"print_num", "num_to_text"}  # print_whole leads to them too, but rarely
#: Other routines lead to these, but seldom spend long in them.
_EXTRAS = ("scroll_screen", "print_tab", "print_comma", "temp_flash", "temp_bright", "print_glyph")


def small_sections(calls: Mapping[str, float], appetite: Appetite, budget: int) -> bool | set[str]:
    """`calls` estimates how often each routine runs between waits. `budget` is in bytes."""
    if appetite is Appetite.NONE:
        return True
    savings = {name: count * _saving(name) for name, count in calls.items()}
    if appetite is Appetite.FULL:
        return _all_but(["cls", *(n for n in savings if savings[n] >= _WORTH_LOADING)], extras=())
    fast = [n for n in savings if savings[n] >= _NOTICEABLE or n in _ESSENTIAL] + ["cls"]
    small = _all_but(fast, _EXTRAS)
    if appetite is Appetite.THRIFTY:
        rest = sorted(savings.keys() - fast, key=lambda name: (-savings[name], name))
        for name in [*(each for each in rest if savings[each] >= _WORTH_LOADING), *_EXTRAS]:
            trial = _all_but([*fast, name], _EXTRAS)
            if trial != small and library_size(calls, trial) <= budget:
                fast, small = [*fast, name], trial
    return small


def _saving(name: str) -> int:
    return next((each for start, each in _SAVINGS.items() if name.startswith(start)), _LEAST_SAVING)


def _all_but(fast: list[str], extras: tuple[str, ...]) -> set[str]:
    """What a fast routine uses is fast too, the extras aside."""
    spared = {*extras, *([] if _DIGITS.intersection(fast) else ["num_to_text"])}.difference(fast)
    return set(library().sections).difference(library().link(fast, small=spared).sections) | spared


def library_size(calls: Mapping[str, float], small: bool | set[str]) -> int:
    return sum(map(size_of, library().link(calls, small=small).code))
