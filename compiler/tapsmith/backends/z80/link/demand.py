"""Estimates how often a program needs the routines that its own code does not call by name."""

from collections import defaultdict
from collections.abc import Iterator

from tapsmith.analysis.timing.frequency import expected_runs
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import action_of
from tapsmith.ir.nodes import Apply, Program
from tapsmith.ir.ranges import exactly
from zxruntime.machine import sysvars

_ROWS = 22
_USUAL_TEXT, _USUAL_NUMBER = 16, 2  # characters, where the length is not known
_LISTED_ROWS = 100
_CONTRAST = 9
_DOUBTFUL_NOTE = 0.02  # how often the quick way is unsure of a pitch with a fraction
_DOUBTFUL_CIRCLE = 0.2  # how often fractions leave the quick way unsure of a pixel
_ITEMS = {
    op.TAB: "print_tab",
    op.COMMA: "print_comma",
    op.TEMPORARY["FLASH"]: "temp_flash",
    op.TEMPORARY["BRIGHT"]: "temp_bright",
    op.TEMPORARY["INVERSE"]: "temp_switch",
    op.TEMPORARY["OVER"]: "temp_switch",
}
_SWITCHES = ("INVERSE", "OVER")
_COLOURS = {each[name]: name for each in (op.TEMPORARY, op.PERMANENT) for name in op.COLOURS}


def indirect_calls(program: Program) -> dict[str, float]:
    """By the blocks' weights, like the calls that the code generator counts."""
    calls: defaultdict[str, float] = defaultdict(float)
    for block, runs in expected_runs(program).items():
        actions = [action for action in map(action_of, block.body) if action]
        for name, share in _needs(actions):
            calls[name] += runs * share
        calls["scroll_screen"] += runs * _feeds(actions) / _ROWS
    return {name: count for name, count in calls.items() if count}


def _needs(actions: list[Apply]) -> Iterator[tuple[str, float]]:
    for action in actions:
        if action.primitive in _ITEMS:
            yield _ITEMS[action.primitive], 1
        if (length := _run_length(action)) > 1:
            yield "put_run", length
        if action.primitive in op.PERMANENT.values():
            yield "set_switch", 1  # which makes the other colour statements quick too
        if _COLOURS.get(action.primitive) in _SWITCHES and action.operands[0].range.high > 0:
            yield "draw_shapes", 1
        if action.primitive is op.PERMANENT["INK"] and action.operands[0].range.includes(_CONTRAST):
            yield "contrasting_ink", 1
        if action.primitive is op.POKE and action.operands[0].range == exactly(sysvars.SCR_CT):
            yield "scroll_screen", 1 / _ROWS  # it counts as a line, since it prepares for one
        if action.primitive is op.LIST:
            yield from (("hold_scrolls", _LISTED_ROWS), ("put_run", _LISTED_ROWS * _USUAL_TEXT))
        if action.primitive is op.BEEP and not action.operands[1].range.whole:
            yield "beep_exactly", _DOUBTFUL_NOTE
        if action.primitive is op.CIRCLE and not all(x.range.whole for x in action.operands):
            yield "circle_exact", _DOUBTFUL_CIRCLE


def _run_length(action: Apply) -> float:
    """About how many characters an item prints."""
    if action.primitive is op.PRINT_TEXT:
        length = action.operands[0].range
        return max(length.low, min(length.high, _USUAL_TEXT))
    return _USUAL_NUMBER if action.primitive is op.PRINT_NUMBER else 0


def _feeds(actions: list[Apply]) -> int:
    """The ends of lines that may scroll the screen: all but the first after each AT."""
    feeds, placed = 0, False
    for action in actions:
        if action.primitive is op.NEWLINE:
            feeds, placed = feeds + (not placed), False
        elif action.primitive is op.AT:
            placed = True
    return feeds
