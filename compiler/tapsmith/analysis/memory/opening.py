"""Whether a program clears the screen itself before anyone could see what was on it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import prod

from tapsmith.analysis.flow.graph import predecessors
from tapsmith.analysis.memory.accesses import addresses
from tapsmith.analysis.memory.claims import MEMORY_END, PROGRAM_START, MemoryUse, overlap
from tapsmith.analysis.memory.pokes import PRINT_STEERING
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, reports, walk_calls
from tapsmith.ir.nodes import (
    Apply,
    Block,
    Call,
    Constant,
    Dim,
    Dispatch,
    Expression,
    Invoke,
    Jump,
    Next,
    Program,
    Return,
    Statement,
    Stop,
    Transfer,
)
from tapsmith.ir.ranges import WORD, Range
from zxruntime.machine.screen import SCREEN_END

_UNSEEN = (op.RANDOMIZE, op.RESTORE, op.RND, op.RANDOM_BELOW, *op.PACING)
_LONGEST_PATH = 200  # blocks
_SURE_TO_FIT = 2000  # elements
_COLOURS = {op.BORDER: 7} | {
    primitive: 9 if name in ("INK", "PAPER") else 1 for name, primitive in op.PERMANENT.items()
}


def clears_screen_first(program: Program, use: MemoryUse) -> bool:
    search = _Search(program, use, range(SCREEN_END), *PRINT_STEERING)
    try:
        return not search.settled(partial(search.returns, program.blocks[0], ()))
    except _Shown:
        return False


def needless_clear(program: Program, use: MemoryUse) -> Statement | None:
    """The CLS that opens a tape's first program, if another follows before it can be seen."""
    search, entrances = _Search(program, use, range(PROGRAM_START)), predecessors(program.blocks)
    block, expected = program.blocks[0], 0
    while len(entrances[block]) == expected:
        for index, statement in enumerate(block.body):
            if statement.operands and applies(statement.operands[0], op.CLS):
                with suppress(_Shown):
                    returns = search.settled(partial(search.follow, block, (block,), index + 1))
                    return None if returns else statement
                return None
            if not search.is_unseen(statement):
                return None
        if not isinstance(block.end, Jump):
            break
        block, expected = block.end.targets[0], 1
    return None


def _clears(node: Expression) -> bool:
    return applies(node, op.CLS) or (
        applies(node, op.CLEAR)
        and node.operands[0].range.within(WORD)
        and not reports(*node.operands)
    )


def _acts(node: Expression, unseen: tuple[op.Primitive, ...]) -> bool:
    return isinstance(node, Apply) and bool(node.primitive.effects) and node.primitive not in unseen


class _Shown(Exception):
    """On some path the old screen may be seen: at a report, a wait, or for ever."""


class _Search:
    def __init__(self, program: Program, use: MemoryUse, *watched: range) -> None:
        self.use = use
        self.watched = watched  # a POKE here shows
        self.known: dict[Block, bool] = {}
        self.returning: set[Block] = set()  # as earlier rounds have found
        data = walk_calls(*(datum.value for datum in program.data))
        looks = any(_acts(node, _UNSEEN) for node in data)
        self.unseen = _UNSEEN if looks else (*_UNSEEN, *op.READERS)  # READ evaluates the DATA

    def settled(self, search: Callable[[], bool]) -> bool:
        """Repeats a search until it finds no more, since a NEXT takes the last round's answer."""
        while True:
            self.known.clear()
            answer = search()
            found = {block for block, returns in self.known.items() if returns}
            if found <= self.returning:
                return answer
            self.returning |= found

    def returns(self, block: Block, path: tuple[Block, ...]) -> bool:
        """Whether a RETURN can be reached with the screen not yet cleared."""
        if block in path or len(path) > _LONGEST_PATH:
            raise _Shown
        if block not in self.known:
            self.known[block] = self.follow(block, (*path, block))
        return self.known[block]

    def follow(self, block: Block, path: tuple[Block, ...], first: int = 0) -> bool:
        """The same as `returns`, from one of a block's statements."""
        for statement in block.statements[first:]:
            root = statement.operands[0] if statement.operands else None
            if root and _clears(root):
                return False
            if not self.is_unseen(statement):
                raise _Shown
        end = block.end
        if isinstance(end, Return):
            return True
        if isinstance(end, Call):
            return all(self.returns(target, path) for target in end.targets)
        loops = path if isinstance(end, Next) else ()
        onward = [self.returns(target, path) for target in end.targets if target not in loops]
        return any(onward) or not self.returning.isdisjoint(end.targets)

    def is_unseen(self, statement: Statement) -> bool:
        """Whether the statement passes with no wait, no report and no use of the screen."""
        if isinstance(statement, Stop | Transfer) or (
            isinstance(statement, Return) and statement.checked
        ):
            return False
        if isinstance(statement, Dispatch):
            line = statement.operands[0].range
            if not (statement.lines and line.within(Range(0, statement.lines[-1]))):
                return False
        if isinstance(statement, Dim):
            size = prod(each.range.high for each in statement.operands)
            return size < _SURE_TO_FIT and all(
                each.range.constant and each.range.low >= 1 for each in statement.operands
            )
        return all(map(self._shows_nothing, statement.operands))

    def _shows_nothing(self, node: Expression) -> bool:
        if applies(node, op.POKE):
            place, value = node.operands
            poked = addresses(place, self.use.graphics_fixed)
            shows = any(overlap(poked, each) for each in self.watched)
            known = poked and poked.stop < MEMORY_END and not shows
            fits = value.range.within(Range(-255, 255))
            return bool(known) and fits and all(map(self._shows_nothing, node.operands))
        if isinstance(node, Apply) and node.primitive in _COLOURS:
            valid = node.operands[0].range.within(Range(0, _COLOURS[node.primitive]))
            return valid and self._shows_nothing(node.operands[0])
        if isinstance(node, Apply) and node.primitive is op.USR_TEXT:
            return isinstance(text := node.operands[0], Constant) and text.value in op.GRAPHICS
        acts = isinstance(node, Invoke) or _acts(node, self.unseen)
        return not acts and not node.reports and all(map(self._shows_nothing, node.operands))
