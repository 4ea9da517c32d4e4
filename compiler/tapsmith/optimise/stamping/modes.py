"""Guesses where OVER 1, INVERSE 1, INK 9 or a transparent colour is permanently in force.

Nothing is proved. A stamp tests the guess when it runs.
"""

from tapsmith.analysis.flow.calls import Flow
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import action_of
from tapsmith.ir.nodes import Block, Constant, Statement
from tapsmith.ir.stamps import SPECIAL_VALUES

#: The colours that have special values, each as the item that would give it.
Mode = frozenset[tuple[op.Primitive, int]]
PLAIN: Mode = frozenset()

_ITEMS = {op.PERMANENT[name]: op.TEMPORARY[name] for name in op.COLOURS}


def modes_at_start(flow: Flow) -> dict[Block, Mode]:
    """What all the ways into each block agree on."""
    modes = {flow.order[0]: PLAIN}
    pending = [flow.order[0]]
    while pending:
        block = pending.pop()
        mode = modes[block]
        for statement in block.body:
            mode = mode_after(statement, mode)
        for target in flow.successors[block]:
            if (agreed := modes.get(target, mode) & mode) != modes.get(target):
                modes[target] = agreed
                pending.append(target)
    return modes


def mode_after(statement: Statement, mode: Mode) -> Mode:
    action = action_of(statement)
    if not action or not (colour := _ITEMS.get(action.primitive)):
        return mode
    (value,) = action.operands
    others = frozenset(each for each in mode if each[0] is not colour)
    if isinstance(value, Constant) and value.value in SPECIAL_VALUES[colour]:
        return others | {(colour, int(value.value))}
    return others
