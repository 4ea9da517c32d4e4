"""Finds which of the system variables that printing sets can be seen before they are set again.

A report does not count as seeing any. It resets the colours and the flag for spaces, and the
library then works the position out.
"""

from collections.abc import Iterator

from tapsmith.analysis.flow.calls import Flow
from tapsmith.analysis.memory.accesses import addresses
from tapsmith.analysis.memory.claims import MemoryUse, overlap
from tapsmith.analysis.memory.pokes import PRINT_STEERING, is_plain_poke
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.expressions import action_of, applies, walk_calls
from tapsmith.ir.nodes import Apply, Block, Constant, Expression, Program, Statement, Transfer
from tapsmith.ir.stamps import Options
from tapsmith.optimise.printing import CHARACTERS
from zxruntime.machine import sysvars
from zxruntime.machine.charset import FIRST_BLOCK, FIRST_UDG

_NONE, _ALL = Options.NONE, Options.ALL_SEEN
_POSITION, _COLOURS, _FLAG = Options.POSITION, Options.COLOURS, Options.SPACE_FLAG
_ADDRESSES = {
    _POSITION: range(sysvars.DF_CC, sysvars.S_POSN + 2),
    _COLOURS: range(sysvars.ATTR_T, sysvars.P_FLAG + 1),
    _FLAG: range(sysvars.FLAGS, sysvars.FLAGS + 1),
}
_BLIND = (
    *(op.RND, op.RANDOM_BELOW, op.NEXT_SEED, op.RANDOMIZE, op.RESTORE, op.USR_TEXT, op.BORDER),
    *(op.ATTR, op.POINT, op.SCREEN, op.SCREEN_CODE, op.INKEY, op.INKEY_CODE, op.IN, op.OUT),
    *(op.BEEP, op.PAUSE, op.DIVIDE_KEEPING, op.KEPT_REMAINDER, op.REOPENED, *op.ROUGH, *op.PACING),
    *(op.HOLD_SCROLLS, op.POLL_SCROLLS, op.SETTLE_SCREEN, op.FORGET_PEN, *op.PERMANENT.values()),
    *(op.PLAIN_PLOT, op.PLAIN_DRAW, op.READY_PLOT, op.COLOURED_PLOT, op.BEEP_FROM_TABLE),
)
#: What each of these sees, and what it sets. Any other that has effects is taken to see all.
_EFFECTS: dict[op.Primitive, tuple[Options, Options]] = {
    **dict.fromkeys(_BLIND, (_NONE, _NONE)),
    **dict.fromkeys((op.OPEN_PRINT, op.OPEN_GRAPHICS), (_NONE, _COLOURS)),
    **dict.fromkeys(op.TEMPORARY.values(), (_NONE, _NONE)),  # they only pass the colours on
    op.NEWLINE: (_POSITION, _NONE),
    **dict.fromkeys((op.PLOT, op.DRAW, op.ARC, op.CIRCLE, op.DRAW_SIDES), (_COLOURS, _NONE)),
    **dict.fromkeys((op.TAB, op.COMMA), (_POSITION | _COLOURS, _NONE)),
    **dict.fromkeys((op.AT, op.CLS), (_NONE, _POSITION)),
    **dict.fromkeys((op.PRINT_NUMBER, op.PRINT_SPACES), (_POSITION | _COLOURS, _FLAG)),
}


def seen_after(program: Program, flow: Flow, use: MemoryUse) -> dict[Statement, Options]:
    """For each statement that can be reached, what may be seen once it has run."""
    rules = _Rules(program, use)
    effects = {each: rules.of(each) for block in flow.order for each in block.statements}
    always = _POSITION if use.chained or any(map(rules.steers, program.expressions())) else _NONE
    at_start = dict.fromkeys(flow.order, _NONE)
    after: dict[Statement, Options] = {}

    def follow(block: Block) -> Options:
        live = _NONE
        for target in flow.successors[block]:
            live |= at_start[target]
        for statement in reversed(block.statements):
            after[statement] = live | always
            sees, sets = effects[statement]
            live = live & ~sets | sees
        return live

    has_changed = True
    while has_changed:
        before = at_start.copy()
        for block in reversed(flow.order):
            at_start[block] = follow(block)
        has_changed = before != at_start
    return after


class _Rules:
    def __init__(self, program: Program, use: MemoryUse) -> None:
        self._use, self._reading = use, _NONE
        for node in walk_calls(*(datum.value for datum in program.data)):
            self._reading |= self._of_node(node)[0]

    def of(self, statement: Statement) -> tuple[Options, Options]:
        if isinstance(statement, Transfer):
            return _ALL, _NONE
        sees = _NONE
        for node in walk_calls(*statement.operands):
            sees |= self._of_node(node)[0]
        action = action_of(statement)
        return sees, self._of_node(action)[1] if action else _NONE

    def steers(self, node: Expression) -> bool:
        """Whether it may change the channels or the position behind the library's back."""
        if applies(node, op.POKE):
            return any(overlap(self._addresses(node), each) for each in PRINT_STEERING)
        return applies(node, op.USR, op.OPEN_STREAM, *op.TAPE_CODE.values(), *op.DISK_CODE.values())

    def _of_node(self, node: Expression) -> tuple[Options, Options]:
        if not isinstance(node, Apply) or not node.primitive.effects:
            return _NONE, _NONE
        if node.primitive is op.PRINT_TEXT:
            sees, sets = next(_on_the_flag(node.operands[0]), (_NONE, _NONE))
            return _POSITION | _COLOURS | sees, sets
        if node.primitive is op.PEEK:
            read = self._addresses(node)
            return Options(sum(x for x, span in _ADDRESSES.items() if overlap(read, span))), _NONE
        if node.primitive is op.POKE and is_plain_poke(self._use, node.operands[0]):
            return _NONE, _NONE
        if node.primitive in op.READERS:
            return self._reading, _NONE
        return _EFFECTS.get(node.primitive, (_ALL, _NONE))

    def _addresses(self, access: Expression) -> range:
        return addresses(access.operands[0], self._use.graphics_fixed)


def _on_the_flag(text: Expression) -> Iterator[tuple[Options, Options]]:
    """What a text's codes do with the flag for spaces, in order. Block graphics do nothing."""
    if applies(text, op.CHR):
        codes = [ranges.rounded(text.operands[0].range)]
    elif isinstance(text, Constant):
        codes = [ranges.exactly(ord(each)) for each in str(text.value)]
    else:
        codes = [ranges.BYTE]
    for code in codes:
        if not code.within(CHARACTERS):
            yield _FLAG, _NONE
        elif not code.clip(FIRST_BLOCK, FIRST_UDG - 1):
            yield _NONE, _FLAG
