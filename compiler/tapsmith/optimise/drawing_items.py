"""Makes one operation of a busy PLOT or DRAW with its opening and colour items, for `pens.py`."""

from dataclasses import replace
from itertools import combinations

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.code_size import size_of_trees
from tapsmith.analysis.memory.use import spare_memory
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import (
    action_of,
    applies,
    clone,
    derive,
    is_removable,
    may_rest_on,
)
from tapsmith.ir.facts import stand_in
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Constant,
    Do,
    Expression,
    Jump,
    Program,
    Property,
    Role,
    Statement,
    Variable,
)
from tapsmith.ir.ranges import Range
from tapsmith.optimise.pens import PEN_SIZE
from tapsmith.optimise.printing import can_precede_opening

_NAMES = {primitive: name for name, primitive in op.TEMPORARY.items()}
_PLAIN = {op.PLOT: op.PLAIN_PLOT, op.DRAW: op.PLAIN_DRAW}
_COLOURED = {op.PLOT: op.COLOURED_PLOT, op.DRAW: op.COLOURED_DRAW}
#: The values that an item may have if it is not a constant, and those that a constant may add.
_USUAL = {name: Range(0, 7 if name in ("INK", "PAPER") else 1) for name in op.COLOURS}
_SPECIAL = {"INK": (8, 9), "PAPER": (8, 9), "FLASH": (8,), "BRIGHT": (8,)}
_ITEMS_SIZE = 40  # bytes
_UNUSUAL = 0.01  # how often an item's value is taken to be 8, 9 or a fraction


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.LOWERED)
def join_drawing_items(program: Program, use: MemoryUse) -> None:
    """It comes before the passes that would put other work among a statement's parts."""
    if not program.uses(op.OPEN_GRAPHICS):
        return
    joiner = _Joiner(program, spare_memory(program, use) - PEN_SIZE)
    program.blocks = [part for block in program.blocks for part in joiner.parts(block)]
    program.blocks += joiner.rare


class _Joiner:
    def __init__(self, program: Program, room: float) -> None:
        self.rare: list[Block] = []
        self._room = room
        self._likely_off = _switches_never_set(program)

    def parts(self, block: Block) -> list[Block]:
        """The block, and those that follow it where a guard has split it."""
        parts = [block]
        if block.weight >= HOT:
            statements, block.body = block.body, []
            for statement in statements:
                parts[-1].body.append(statement)
                parts += self._join_last(parts[-1])
        return parts

    def _join_last(self, block: Block) -> list[Block]:
        """Joins the parts of the block's last statement, if it can. Gives any new blocks."""
        origin, shape = block.body[-1].origin, action_of(block.body[-1])
        if not shape or shape.primitive not in _PLAIN or not can_precede_opening(shape):
            return []
        items = _items_before(block.body)
        if items == []:
            block.body[-2:] = [Do(origin, [derive(_PLAIN[shape.primitive], *shape.operands)])]
        if not items or not (values := self._values(items, shape)):
            return []
        block.body, whole = block.body[: -len(items) - 2], block.body[-len(items) - 2 :]
        unproved = [name for name, value in values.items() if not _is_valid(name, value)]
        added = self._guard(block, whole, values, *unproved) if unproved else []
        (added[0] if added else block).body.append(Do(origin, [self._coloured(values, shape)]))
        return added

    def _values(self, items: list[Apply], shape: Apply) -> dict[str, Expression] | None:
        """The items' values by name, if their order cannot matter and there is room."""
        values = {_NAMES[each.primitive]: each.operands[0] for each in items}
        ordered = [name for name, value in values.items() if not is_removable(value)]
        unproved = [name for name, value in values.items() if not _is_valid(name, value)]
        if len(values) < len(items) or len({*ordered, *unproved}) > 1:
            return None
        if any(isinstance(values[name], Constant) for name in unproved):
            return None
        if ordered and unproved and ordered != [*values][:1]:
            return None
        if any(may_rest_on(late, early) for early, late in combinations(values.values(), 2)):
            return None
        size = _ITEMS_SIZE + size_of_trees([*items, shape])
        if size > self._room or not all(map(can_precede_opening, items)):
            return None
        self._room -= size
        return values

    def _guard(
        self, block: Block, whole: list[Statement], values: dict[str, Expression], name: str
    ) -> list[Block]:
        """Leaves the statement as it was written for the times that one value is unusual.

        Gives the empty block for the other times, and the one in which the two ways meet.
        """
        origin, value, usual = whole[0].origin, values[name], _USUAL[name]
        held = Variable("colour", role=Role.TEMPORARY)
        after = Block(origin, block.end, weight=block.weight)
        quick = Block(origin, Jump(origin, [], [after]), weight=block.weight)
        rare = Block(origin, Jump(origin, [], [after]), weight=block.weight * _UNUSUAL)
        for each in whole:
            (action,) = map(clone, each.operands)
            if applies(action, op.TEMPORARY[name]):
                action.operands = [stand_in(held, value.range, origin)]
            rare.body.append(replace(each, operands=[action]))
        self.rare.append(rare)
        block.body.append(Assign(origin, [value], held))
        fits = derive(op.FITS, stand_in(held, value.range, origin), 0, int(usual.high))
        block.end = Branch(origin, [fits], [quick, rare], guards=True)
        values[name] = stand_in(held, value.range.meet(usual) or usual, origin)
        return [quick, after]

    def _coloured(self, values: dict[str, Expression], shape: Apply) -> Apply:
        given = (values.get(name, op.NO_ITEM) for name in op.COLOURS)
        order = Constant("".join(chr(op.COLOURS.index(name)) for name in values))
        return derive(_COLOURED[shape.primitive], order, self._likely_off, *given, *shape.operands)


def _items_before(body: list[Statement]) -> list[Apply] | None:
    """The colour items of the last statement, if nothing else lies between it and its opening."""
    items: list[Apply] = []
    for statement in reversed(body[-len(op.COLOURS) - 2 : -1]):
        action = action_of(statement)
        if action and action.primitive is op.OPEN_GRAPHICS:
            return items[::-1]
        if not action or action.primitive not in _NAMES:
            break
        items.append(action)
    return None


def _is_valid(name: str, value: Expression) -> bool:
    if isinstance(value, Constant) and value.value in _SPECIAL.get(name, ()):
        return True
    return ranges.rounded(value.range).within(_USUAL[name])


def _switches_never_set(program: Program) -> int:
    """The permanent switches that no statement sets. A POKE or an earlier program still may."""
    never = sum(bit for bit, _ in op.PEN_SWITCHES.values())
    for action in filter(None, map(action_of, program.statements())):
        for name in ("OVER", "INVERSE", "INK"):  # drawing pays no heed to a permanent PAPER 9
            bit, value = op.PEN_SWITCHES[name]
            is_setting = action.primitive is op.PERMANENT[name]
            if is_setting and ranges.rounded(action.operands[0].range).includes(value):
                never &= ~bit
    return never
