"""Decides which of the library's routines are worth their bytes, and which to leave to the ROM."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from math import inf

from tapsmith.backends.z80.link.routines import library


class Policy(Enum):
    """Which routines get their fast variant. The rest get the small one, which calls the ROM."""

    SPEED = auto()  # all that the program calls, and the options that save any time to speak of
    BALANCED = auto()  # printing, numeric INPUT, any noticeable delay, and the best in a budget
    SIZE = auto()  # whatever saves more time than it adds to loading the tape
    BUDGET = auto()  # printing if there is room, and the best within a budget
    ROM_ONLY = auto()


#: Roughly the T-states that one call saves over the small variant, by the start of its name.
_SAVINGS = {
    **dict.fromkeys(("circle", "draw_arc"), 500_000),
    **dict.fromkeys(("clear_pixels", "scroll_rows", "scroll_question", "num_to_text"), 30_000),
    **dict.fromkeys(("cls", "clear", "num_power", "num_sqr", "num_asn", "num_acs"), 200_000),
    **dict.fromkeys(("num_sin", "num_cos", "num_tan", "num_atn", "num_ln", "num_exp"), 120_000),
    # These only sometimes remember a result, and have tables to clear.
    "series": 700,
    "beep_recall": 500,
    "power_recall": 2000,
    **dict.fromkeys(("draw_shapes", "contrasting_ink", "hold_scrolls"), 20_000),
    **dict.fromkeys(("place_", "open_place_"), 20_000),
    "cell_map": 150,
    **dict.fromkeys(("print_line", "print_spaces", "set_switch"), 500),
    "settle_position": 20_000,  # little, but it also makes each stamp shorter
    **dict.fromkeys(("input_", "draw", "screen_", "scroll_screen"), 50_000),
    **dict.fromkeys(("print_", "val", "beep", "text_to_num"), 20_000),
    "list": 1_000_000,
    "num_add_to": 0,  # it adds small integers itself
    **dict.fromkeys(("temp_", "set_", "text_", "plot"), 4_000),
}
#: The font as code. It is the first thing to go where memory is short.
QUICK_FONT = "put_run"
#: These are a kilobyte or so each, for a small gain in each call, which takes many calls to notice.
_BULKY = {
    **dict.fromkeys(("pixel_address", "point", "next_seed"), 100),
    "prepare_pen": 300,
    "look_up_product": 70,
    "line_pixels": 2500,
    QUICK_FONT: 130,  # for each character
    "arc_sides_wanted": 70_000,
}
_WORTH_BULK = 35_000  # a hundredth of a second
_LEAST_SAVING = 1_400  # of any other
_WORTH_TRYING, _NOTICEABLE = 4_000, 1_200_000
_LOADING_A_BYTE = 8 * (855 + 1710)  # T-states: two pulses a bit, with as many ones as zeros
_NOT_AN_INTEGER = 0.05  # how often VAL or INPUT is taken to meet anything but a few digits

_PRINTING = ("print_inline", "print_open_inline", "print_open_line", "print_text", "print_newline")
_PLACING = tuple(f"{start}place_{kind}" for start in ("", "open_") for kind in ("char", "text"))
_ATS_A_CLS, _ATS_A_DRAWING = 100, 8  # the map of cells loses as much at each as these gain by it
_ATS_A_SCROLL = 300  # it gains this much at a scroll of a sparse screen
_ASKING = ("input_close", "input_number", "val")
_BY_PEN = tuple(f"plot_{kind}" for kind in ("ready", "switched", "set", "flip", "erase"))
_BY_PEN += ("draw_ready", "draw_switched")
_LINES = ("draw", "draw_plain", "draw_ready", "draw_switched")
_CURVES = ("draw_sides", "draw_arc", "circle")
_DRAWING = tuple(dict.fromkeys(("plot", "plot_plain", *_BY_PEN, *_LINES, *_CURVES)))
_SIDES_A_CURVE = 20
_SERIES = tuple(f"num_{name}" for name in ("sin", "cos", "tan", "sqr", "power", "ln"))
_SERIES_AN_ARC = 7
#: These remember results in large tables.
_CACHES = ("series", "beep_recall", "power_recall")
#: Other routines lead to these, but each is fast only on its own merits.
_OPTIONAL = frozenset(
    ("scroll_screen", "scroll_rows", "scroll_question", "clear_pixels", "open_keyboard")
    + ("cell_map", "hold_scrolls", "contrasting_ink", "settle_position", "print_lower")
    + ("text_to_num", "num_to_text", "beep_exactly", "circle_exact")
    + ("print_to_printer", *_CACHES, *_BULKY)
)
#: Of those, these are taken for any call at all while memory is free.
_CHEAP = ("open_keyboard", "print_lower", "beep_exactly")
_ROW_COLOURS = "row_colours"  # not a section: the attributes of blank cells are known too
#: These are optional where bytes are counted. Elsewhere they serve any code that a string holds.
_EXTRAS = frozenset(
    ("print_tab", "print_comma", "draw_shapes", "temp_flash", "temp_bright", "temp_switch")
    + ("grow_lower", _ROW_COLOURS)
    + (
        "print_characters",
        "print_spaces",
        "print_line",
        "print_keyword",
        "select_stream",
        "set_switch",
    )
    + ("short_cuts",)  # not a section, but longer and quicker code in several arithmetic ones
)
_MARGINS = "blank_margin"  # it keeps track of blank cells, for these:
_MARGIN_USERS = ("clear_pixels", "scroll_rows", "input_close", "cell_map")


@dataclass(frozen=True)
class Choice:
    small: frozenset[str]  # the sections that give way to their small variants
    size: int  # of the routines that the program calls, with all that they need


def choose_variants(
    calls: Mapping[str, float],
    policy: Policy,
    *,
    draws_itself: bool,
    paints_itself: bool = True,
    budget: float = inf,
) -> Choice:
    """`calls` estimates how often each routine runs between waits. `budget` is in bytes.

    `draws_itself` says that the program may set pixels without the library's knowing, and
    `paints_itself` that it may set attributes.
    """
    optional = _OPTIONAL if policy is Policy.SPEED else _OPTIONAL | _EXTRAS
    if draws_itself or paints_itself:
        optional |= {_ROW_COLOURS}
    chooser = _Chooser(calls, optional, draws_itself)
    if policy is Policy.ROM_ONLY:
        return chooser.with_fast(())
    savings = {name: count * _saving(name) for name, count in _counts(calls, draws_itself).items()}
    useful = {name for name, saving in savings.items() if saving >= _WORTH_TRYING}
    if policy is Policy.SPEED and budget == inf:
        # Counts start at the last wait, so a routine that seems rare may run after every key.
        useful |= (calls.keys() - optional) | {name for name in _CHEAP if savings.get(name)}
    useful -= {name for name in useful & _BULKY.keys() if savings[name] < _WORTH_BULK}
    if policy is not Policy.SPEED:
        useful.difference_update(_CACHES)
    noticeable = {name for name in useful - {QUICK_FONT} if savings[name] >= _NOTICEABLE}
    printing, asking = savings.keys() & _PRINTING, savings.keys() & _ASKING
    fast = {"cls"} | {
        Policy.SPEED: noticeable | useful - optional,
        Policy.BALANCED: noticeable | printing | (asking if "input_number" in savings else set()),
        Policy.SIZE: set(),
        Policy.BUDGET: printing,
    }[policy]
    if policy is Policy.BUDGET and chooser.with_fast(fast).size > budget:
        fast, useful = set(), useful | {name for name in fast if savings.get(name)}
    price = _LOADING_A_BYTE if policy is Policy.SIZE else 0
    return chooser.best_value(fast, {name: savings[name] for name in useful - fast}, budget, price)


def given_variants(calls: Collection[str], fast: Collection[str], *, draws_itself: bool) -> Choice:
    """The choice in which these routines are fast, whatever they cost or save."""
    return _Chooser(calls, _OPTIONAL | _EXTRAS, draws_itself).with_fast(fast)


def _counts(calls: Mapping[str, float], draws_itself: bool) -> dict[str, float]:
    """With the optional routines that others lead to."""

    def total(*names: str) -> float:
        return sum(calls.get(name, 0) for name in names)

    scrolls, clears = total("scroll_screen"), total("cls", "clear")
    scrolls = max(scrolls, total("hold_scrolls") / 22)
    drawings, usrs = total(*_DRAWING), total("usr", "randomize_usr")
    ats = total("print_at", "print_open_at", *_PLACING)
    mapped = ats - clears * _ATS_A_CLS - drawings * _ATS_A_DRAWING
    if total("place_char", "open_place_char") >= scrolls:  # then the screen is likely to be sparse
        mapped += scrolls * _ATS_A_SCROLL
    return {
        **calls,
        "scroll_screen": scrolls,
        "scroll_question": scrolls / 22,
        "print_to_printer": total("print_open_printer"),
        "print_lower": total("input_open", "print_stream"),
        "cell_map": 0 if draws_itself or usrs or ats < scrolls else mapped,
        "scroll_rows": 0 if draws_itself or drawings + usrs > scrolls else scrolls,
        "clear_pixels": 0 if draws_itself else clears,
        "open_keyboard": clears + total("input_open", "input_close"),
        "series": total(*_SERIES) + total("draw_arc") * _SERIES_AN_ARC,
        "beep_recall": total("beep"),
        "power_recall": total("num_power"),
        "pixel_address": total("point", *_DRAWING) + total(*_CURVES) * _SIDES_A_CURVE,
        "prepare_pen": total(*_BY_PEN),
        "next_seed": total("next_seed", "num_rnd", "rnd_below", "rnd_below_byte"),
        "multiply_bytes": total("multiply_bytes", "look_up_product"),
        "look_up_product": total("look_up_product", "rough_multiply", "rough_multiply_kept"),
        "line_pixels": total(*_LINES),
        "arc_sides_wanted": total("draw_arc", "circle_exact"),
        "text_to_num": total("val", "input_number") * _NOT_AN_INTEGER,
        "num_to_text": total("num_to_text", "print_num"),
    }


def _saving(name: str) -> int:
    if name in _BULKY:
        return _BULKY[name]
    return next((each for start, each in _SAVINGS.items() if name.startswith(start)), _LEAST_SAVING)


@dataclass(frozen=True)
class _Chooser:
    called: Collection[str]
    optional: frozenset[str]
    draws_itself: bool

    def with_fast(self, fast: Collection[str]) -> Choice:
        """What a fast routine uses is fast too, unless it is optional."""
        spared = self.optional.difference(fast)
        if self.draws_itself or not any(name in fast for name in _MARGIN_USERS):
            spared |= {_MARGINS, _ROW_COLOURS, "cell_map"}
        reached = library().reach([*fast, _MARGINS], spared)
        small = spared.union(library().sections.keys() - reached)
        return Choice(small, sum(library().reach(self.called, small).values()))

    def best_value(
        self, fast: set[str], savings: Mapping[str, float], budget: float, price: float
    ) -> Choice:
        """Adds the routines that save `price` T-states a byte. In a budget, the best go first."""
        if budget == inf and not price:
            return self.with_fast({*fast, *savings})
        choice = self.with_fast(fast)
        order = sorted(savings, key=lambda name: (-savings[name], name))
        if budget < inf:
            order.sort(key=lambda n: (self.with_fast({*fast, n}).size - choice.size) / savings[n])
            order.sort(key=lambda name: name == QUICK_FONT)
        for name in order:
            trial = self.with_fast({*fast, name})
            repaid = (trial.size - choice.size) * price <= savings[name]
            if repaid and trial.size <= budget:
                fast, choice = {*fast, name}, trial
        return choice
