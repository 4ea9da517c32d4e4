"""Picks the loops whose unbounded variables are probably small integers, and would gain by it."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from tapsmith.analysis.fractions import KEEP_WHOLE, Fractions
from tapsmith.analysis.frequency import HOT
from tapsmith.analysis.loops import Loop, Loops
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, effects
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Call,
    Dim,
    Element,
    Expression,
    Invoke,
    Load,
    Next,
    Program,
    Role,
    Statement,
    Transfer,
    Variable,
    walk,
)
from tapsmith.ir.ranges import Range

#: The sum of any two of either kind still fits a word.
NATURAL, SIGNED = Range(0, 32767), Range(-16384, 16383)

_LONGEST = 60  # statements
_SAVING, _SLOW_STEP = 40, 1000  # rough T-states: for a mention, and of printing or a fraction
_LEAST_SAVING, _LEAST_SHARE = 25_000, 0.1
_OPAQUE = (*op.READERS, *op.EVALUATORS, op.CLEAR)


class Guess(NamedTuple):
    loop: Loop
    bounds: dict[Variable, Range]
    saving: float


def guesses(program: Program) -> Iterator[Guess]:
    """For the outermost loops that suit. The blocks have their weights."""
    if program.uses(op.OPEN_STREAM):  # what AT proves would depend on code outside the loop
        return
    fractions, loops = Fractions(program), Loops(program).all
    paired = {ends[1] for loop in loops if (ends := loop.ends())}
    pending = [loop for loop in loops if not loop.parent]
    while pending:
        loop = pending.pop()
        blocks = [block for block in program.blocks if block in loop.blocks]
        statements = [*set_up(loop), *(each for block in blocks for each in block.statements)]
        bounds = _bounds(statements, fractions) if _is_closed(loop, statements, paired) else {}
        if bounds and (saving := _saving(blocks, bounds, fractions)):
            yield Guess(loop, bounds, saving)
        else:
            pending += loop.children


def set_up(loop: Loop) -> list[Statement]:
    """What its FOR does, if it has one."""
    ends = loop.ends()
    return [s for s in loop.entrances[0].statements if s.origin == ends[0].origin] if ends else []


def _is_closed(loop: Loop, statements: list[Statement], paired: set[Next]) -> bool:
    """All that it does with variables can be seen in it."""
    if not loop.sealed or loop.header.weight < HOT or len(statements) > _LONGEST:
        return False
    for statement in statements:
        strays = isinstance(statement, Next) and statement not in paired
        if strays or isinstance(statement, Call | Dim | Transfer):
            return False
        for node in walk(*statement.operands):
            shapeless = isinstance(node, Element) and not node.shape
            if shapeless or isinstance(node, Invoke) or applies(node, *_OPAQUE):
                return False
    return not effects(*(x for each in statements for x in each.operands)) & op.Effect.WAITS


def _bounds(statements: list[Statement], fractions: Fractions) -> dict[Variable, Range]:
    reads: dict[Variable, list[Load]] = {}
    used: set[Variable] = set()  # for anything but their own next values, as totals are not
    for statement in statements:
        for node in walk(*statement.operands):
            if isinstance(node, Load) and node.type is op.Type.NUMBER:
                reads.setdefault(node.variable, []).append(node)
                if not (isinstance(statement, Assign) and statement.variable is node.variable):
                    used.add(node.variable)
    chosen = {
        variable: reduce(Range.join, (node.range for node in nodes))
        for variable, nodes in reads.items()
        if variable in used and not any(x.reports or fractions.is_likely(x) for x in nodes)
    }
    chosen = {variable: known for variable, known in chosen.items() if not known.exact}
    settings = [each for each in statements if isinstance(each, Assign)]
    while spoilt := [
        each.variable
        for each in settings
        if each.variable in chosen and not _is_integer(each.operands[0], chosen)
    ]:
        chosen = {variable: known for variable, known in chosen.items() if variable not in spoilt}
    written = {each.variable for each in settings if each.variable.role is Role.USER}
    return {
        variable: SIGNED if known.low < 0 and (variable in written or known.whole) else NATURAL
        for variable, known in chosen.items()
    }


def _is_integer(node: Expression, chosen: dict[Variable, Range]) -> bool:
    """Whether it would be, if the chosen variables were."""
    if node.range.exact or (isinstance(node, Load) and node.variable in chosen):
        return True
    keeps = applies(node, *KEEP_WHOLE, op.INT, op.FLOOR_DIVIDE, op.LEFT_OVER, op.RANDOM_BELOW)
    whole = keeps or (applies(node, op.DIVIDE) and node.range.whole)
    return whole and all(_is_integer(each, chosen) for each in node.operands)


def _saving(blocks: list[Block], bounds: dict[Variable, Range], fractions: Fractions) -> float:
    """Zero if it would not be noticed."""
    saving = others = 0.0
    for block in blocks:
        for node in walk(*(root for each in block.statements for root in each.operands)):
            if isinstance(node, Load) and node.variable in bounds:
                saving += _SAVING * block.weight
            elif isinstance(node, Apply) and _is_slow(node, fractions):
                others += _SLOW_STEP * block.weight
    return saving if saving > max(_LEAST_SAVING, _LEAST_SHARE * others) else 0


def _is_slow(node: Apply, fractions: Fractions) -> bool:
    if node.type is None:
        return node.primitive not in (op.POKE, *op.OPENINGS)
    return node.primitive is not op.DIVIDE and fractions.is_likely(node)
