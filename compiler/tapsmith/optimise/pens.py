"""Lets a busy PLOT or DRAW use the pen: colours that `screen/pen.asm` works out only once.

The library cannot tell when the pen is out of date. So every path to a use of it passes
FORGET_PEN since the last use, if it passes anything that is not known to leave the pen alone.
"""

from collections import defaultdict
from math import fsum

from tapsmith.analysis.flow.calls import Flow
from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.pokes import disturbs_screen
from tapsmith.analysis.memory.use import spare_memory
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import action_of, applies, derive, walk_calls
from tapsmith.ir.nodes import (
    Apply,
    Block,
    Do,
    Expression,
    Program,
    Property,
    Statement,
    Transfer,
)

_READY = {op.PLAIN_PLOT: op.READY_PLOT, op.PLAIN_DRAW: op.READY_DRAW}
_COLOURED = (op.COLOURED_PLOT, op.COLOURED_DRAW)
PEN_SIZE = 1400  # bytes, with the tables of pixels
_USES = (*_READY, *_READY.values(), *_COLOURED)  # or would-be uses
#: These leave the colours, the channel and the margins as the pen needs them. Colour items count
#: with the statement that they are in, and a drawing statement undoes its own.
_HARMLESS = (
    *(op.OPEN_GRAPHICS, *op.TEMPORARY.values(), op.PLOT, op.DRAW, op.ARC, op.CIRCLE, *_USES),
    *(op.DRAW_SIDES, op.POINT, op.ATTR, op.PEEK, op.USR_TEXT, op.BORDER),
    *(op.RND, op.RANDOM_BELOW, op.NEXT_SEED, op.RANDOMIZE, op.RESTORE, op.PAUSE),
    *(op.BEEP, op.BEEP_FROM_TABLE),
    *(op.INKEY, op.INKEY_CODE, op.IN, op.DIVIDE_KEEPING, op.KEPT_REMAINDER, *op.ROUGH, *op.PACING),
)
_USES_A_PREPARATION = 5  # making the pen ready takes as long as it saves in so many
_RARELY = 1 / 64  # a block that runs this much less often than a use can afford to forget the pen

_Place = tuple[Block, int]  # an index in its body


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.LOWERED)
def use_pen(program: Program, use: MemoryUse) -> None:
    """Inserts FORGET_PEN, and has a plain PLOT or DRAW use the pen if that repays what it adds."""
    if program.uses(*_USES):
        _Forgetter(program, use).run()


class _Forgetter:
    def __init__(self, program: Program, use: MemoryUse) -> None:
        self._program, self._use = program, use
        self._has_room = spare_memory(program, use) > PEN_SIZE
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
        if not is_worthwhile and not any(applies(each, *_COLOURED) for each in actions):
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
