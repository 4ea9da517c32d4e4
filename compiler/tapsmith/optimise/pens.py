"""Lets a busy PLOT or DRAW use the pen: colours that `screen/pen.asm` works out only once.

The library cannot tell when the pen is out of date. So every path to a use of it passes
FORGET_PEN since the last use, if it passes anything that is not known to leave the pen alone.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import fsum

from tapsmith.analysis.flow.calls import Flow
from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.code_size import size_of_trees
from tapsmith.analysis.memory.pokes import disturbs_screen
from tapsmith.analysis.memory.use import spare_memory
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import action_of, applies, clone, derive, is_removable, walk_calls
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
    Transfer,
    Variable,
)
from tapsmith.ir.ranges import Range
from tapsmith.optimise.printing import can_precede_opening

_NAMES = {primitive: name for name, primitive in op.TEMPORARY.items()}
_PLAIN = {op.PLOT: op.PLAIN_PLOT, op.DRAW: op.PLAIN_DRAW}
_COLOURED = {op.PLOT: op.COLOURED_PLOT, op.DRAW: op.COLOURED_DRAW}
_READY = {op.PLAIN_PLOT: op.READY_PLOT, op.PLAIN_DRAW: op.READY_DRAW}
#: The values that an item may have if it is not a constant, and those that a constant may add.
_USUAL = {name: Range(0, 7 if name in ("INK", "PAPER") else 1) for name in op.COLOURS}
_SPECIAL = {"INK": (8, 9), "PAPER": (8, 9), "FLASH": (8,), "BRIGHT": (8,)}
_LIBRARY_SIZE, _ITEMS_SIZE = 1400, 40  # bytes
_UNUSUAL = 0.01  # how often an item's value is taken to be 8, 9 or a fraction

_USES = (*_READY, *_READY.values(), *_COLOURED.values())  # or would-be uses
#: These leave the colours, the channel and the margins as the pen needs them. Colour items count
#: with the statement that they are in, and a drawing statement undoes its own.
_HARMLESS = (
    *(op.OPEN_GRAPHICS, *op.TEMPORARY.values(), op.PLOT, op.DRAW, op.ARC, op.CIRCLE, *_USES),
    *(op.DRAW_SIDES, op.POINT, op.ATTR, op.PEEK, op.USR_TEXT, op.BORDER),
    *(op.RND, op.RANDOM_BELOW, op.NEXT_SEED, op.RANDOMIZE, op.RESTORE, op.BEEP, op.PAUSE),
    op.BEEP_FROM_TABLE,
    *(op.INKEY, op.INKEY_CODE, op.IN, op.DIVIDE_KEEPING, op.KEPT_REMAINDER, *op.ROUGH, *op.PACING),
)
_USES_A_PREPARATION = 5  # making the pen ready takes as long as it saves in so many
_RARELY = 1 / 64  # a block that runs this much less often than a use can afford to forget the pen

_Place = tuple[Block, int]  # an index in its body


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.LOWERED)
def join_drawing_items(program: Program, use: MemoryUse) -> None:
    """Makes one operation of a busy PLOT or DRAW, before other passes put work among its parts."""
    if not program.uses(op.OPEN_GRAPHICS):
        return
    joiner = _Joiner(program, spare_memory(program, use) - _LIBRARY_SIZE)
    program.blocks = [part for block in program.blocks for part in joiner.parts(block)]
    program.blocks += joiner.rare


class _Joiner:
    def __init__(self, program: Program, room: float) -> None:
        self.rare: list[Block] = []
        self._room = room
        self._likely_off = _switches_never_set(program)

    def parts(self, block: Block) -> Iterator[Block]:
        """The block, and those that follow it where a guard has split it."""
        yield block
        if block.weight < HOT:
            return
        statements, block.body = block.body, []
        for statement in statements:
            block.body.append(statement)
            last = action_of(statement)
            items = _items_before(block.body) if last and last.primitive in _PLAIN else None
            if not last or items is None or not can_precede_opening(last):
                continue
            whole = block.body[-len(items) - 2 :]
            if not items:
                block.body[-2:] = [
                    Do(statement.origin, [derive(_PLAIN[last.primitive], *last.operands)])
                ]
            elif values := self._values(items, last):
                del block.body[-len(whole) :]
                unproved = [name for name, value in values.items() if not _is_valid(name, value)]
                if unproved:
                    quick, block = self._guard(block, whole, values, *unproved)
                    yield from (quick, block)
                joined = self._coloured(values, last)
                (quick if unproved else block).body.append(Do(statement.origin, [joined]))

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
        size = _ITEMS_SIZE + size_of_trees([*items, shape])
        if size > self._room or not all(map(can_precede_opening, items)):
            return None
        self._room -= size
        return values

    def _guard(
        self, block: Block, whole: list[Statement], values: dict[str, Expression], name: str
    ) -> tuple[Block, Block]:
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
        return quick, after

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
        for name, (bit, value) in op.PEN_SWITCHES.items():
            if action.primitive is op.PERMANENT[name] and name != "PAPER":  # drawing drops its 9
                never &= ~bit if ranges.rounded(action.operands[0].range).includes(value) else never
    return never


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.LOWERED)
def use_pen(program: Program, use: MemoryUse) -> None:
    """Inserts FORGET_PEN, and has a plain PLOT or DRAW use the pen if that repays what it adds."""
    if program.uses(*_USES):
        _Forgetter(program, use).run()


class _Forgetter:
    def __init__(self, program: Program, use: MemoryUse) -> None:
        self._program, self._use = program, use
        self._has_room = spare_memory(program, use) > _LIBRARY_SIZE
        self._reading_disturbs = False
        self._reading_disturbs = self._disturbs(*(datum.value for datum in program.data))
        self._before: defaultdict[Block, list[Block]] = defaultdict(list)
        for block, targets in Flow(program).successors.items():
            for target in targets:
                self._before[target].append(block)
        self._runs = {block: self._runs_of(block) for block in program.blocks}
        self._forgets: set[_Place] = set()
        self._settled: set[Block] = set()  # every path into these has been seen to

    def run(self) -> None:
        for block in sorted(self._program.blocks, key=lambda each: -each.weight):
            for index, uses in enumerate(self._runs[block]):
                if uses:
                    self._consider(block, index, uses)
        for block, index in sorted(self._forgets, key=lambda place: -place[1]):
            origin = block.statements[max(index - 1, 0)].origin
            block.body.insert(index, Do(origin, [derive(op.FORGET_PEN)]))

    def _consider(self, block: Block, index: int, uses: list[Statement]) -> None:
        settled: set[Block] = set()
        needed = {self._place_for(block, index)} if index else self._sources(block, settled)
        cost = _USES_A_PREPARATION * fsum(each.weight for each, _ in needed - self._forgets)
        actions = [each.operands[0] for each in uses]
        is_worthwhile = self._has_room and cost < block.weight * len(uses)
        if not is_worthwhile and not any(applies(each, *_COLOURED.values()) for each in actions):
            return
        self._settled |= settled
        self._forgets |= needed
        for statement, action in zip(uses, actions, strict=True):
            if isinstance(action, Apply) and action.primitive in _READY:
                statement.operands = [derive(_READY[action.primitive], *action.operands)]

    def _sources(self, start: Block, passed: set[Block]) -> set[_Place]:
        """Where to forget the pen for the sake of a block's start. It notes the blocks `passed`."""
        needed: set[_Place] = set()
        pending = [start]
        while pending:
            block = pending.pop()
            if block in passed or block in self._settled:
                continue
            passed.add(block)
            if block is self._program.blocks[0] or self._leads_in(block, start.weight * _RARELY):
                needed.add((block, 0))
                continue
            for earlier in self._before[block]:
                if last := len(self._runs[earlier]) - 1:
                    needed.add(self._place_for(earlier, last))
                else:
                    pending.append(earlier)
        return needed

    def _leads_in(self, block: Block, rare: float) -> bool:
        """Whether it runs rarely, and is not merely a rare turning within harmless busy code."""
        before = self._before[block]
        return block.weight < rare and any(x.weight < rare or self._runs[x][1:] for x in before)

    def _place_for(self, block: Block, index: int) -> _Place:
        """The pen stays forgotten until it is used, so a run's place is after the use before it."""
        uses = [each for run in self._runs[block][:index] for each in run]
        return block, block.body.index(uses[-1]) + 1 if uses else 0

    def _runs_of(self, block: Block) -> list[list[Statement]]:
        """A block's uses, with a new run after each statement that may disturb the pen."""
        runs: list[list[Statement]] = [[]]
        for statement in block.statements:
            if isinstance(statement, Transfer) or self._disturbs(*statement.operands):
                runs.append([])
            if (action := action_of(statement)) and action.primitive in _USES:
                runs[-1].append(statement)
        return runs

    def _disturbs(self, *roots: Expression) -> bool:
        return any(
            self._is_disturbing(node)
            for node in walk_calls(*roots)
            if isinstance(node, Apply) and node.primitive.effects
        )

    def _is_disturbing(self, node: Apply) -> bool:
        if node.primitive in op.READERS:
            return self._reading_disturbs
        if node.primitive is op.POKE:
            return disturbs_screen(self._use, node.operands[0])
        return node.primitive not in _HARMLESS
