"""Reads a hot VAL's text as digits first, if the trial run found nothing else in any.

The VAL itself is left for other text. It can read any variable and give any number, so a fast copy
gains by leaving it to the general code.
"""

from collections.abc import Iterator
from copy import copy

from tapsmith.analysis.timing.frequency import HOT
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import (
    applies,
    clone,
    derive,
    effects,
    is_between,
    is_removable,
    load,
    rewrite_operands,
)
from tapsmith.ir.facts import pinned
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Branch,
    Dim,
    Do,
    Element,
    Expression,
    For,
    Jump,
    Next,
    Program,
    Property,
    Role,
    Statement,
    Variable,
)
from tapsmith.ir.ranges import ANY, TRUE, Range
from tapsmith.optimise.blocks import split_before
from tapsmith.optimise.specialising.budget import Budget, insert_after

_VAL_TIME, _TEST_BYTES = 400, 24
_DIGITS = Range(ord("0"), ord("9"))


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.FOR_LOOPS)
def expect_digits(program: Program, budget: Budget) -> None:
    seen = budget.profile.numerals
    if not (seen and Range(seen.low, seen.high, seen.whole).within(op.NUMERALS)):
        return
    for block in [each for each in program.blocks if budget.is_hot(each)]:
        for statement in block.statements:
            while found := _first_val(statement, block):
                if not budget.buys(budget.count(block) * _VAL_TIME, _TEST_BYTES):
                    break
                block = _read_first(program, block, statement, *found, budget)


def _first_val(statement: Statement, block: Block) -> tuple[Expression, list[Expression]] | None:
    """A VAL that nothing with an effect comes before, and the trees that do come before it."""
    is_loop_part = isinstance(block.end, For | Next) and statement.origin == block.end.origin
    if is_loop_part or isinstance(statement, Dim):
        return None
    for node, earlier in _in_order(statement.operands, []):
        if applies(node, op.VAL):
            return None if effects(*earlier, *node.operands) else (node, earlier)
    return None


def _in_order(
    nodes: list[Expression], earlier: list[Expression]
) -> Iterator[tuple[Expression, list[Expression]]]:
    """Each node after its operands, with the whole trees that come before it.

    It does not go into an element that has checks to make between its subscripts.
    """
    for index, node in enumerate(nodes):
        before = [*earlier, *nodes[:index]]
        if not (isinstance(node, Element) and node.reports):
            yield from _in_order(node.operands, before)
        yield node, before


def _read_first(
    program: Program,
    block: Block,
    statement: Statement,
    val: Expression,
    earlier: list[Expression],
    budget: Budget,
) -> Block:
    """Works the VAL out before its statement, and gives the block which that now begins."""
    origin, (text,) = statement.origin, val.operands
    rest = split_before(program, block, statement)
    block.body += [Do(origin, [clone(each)]) for each in earlier if not is_removable(each)]
    found = derive(op.CODE if text.range == TRUE else op.READ_DIGITS, clone(text))
    plain = _DIGITS if text.range == TRUE else op.NUMERALS
    held, value = (Variable(name, role=Role.TEMPORARY) for name in ("digits", "value"))
    number = derive(op.SUBTRACT, pinned(load(held, plain), origin), int(plain.low))
    ways = [
        Block(origin, Jump(origin, [], [rest]), [Assign(origin, [x], value)]) for x in (number, val)
    ]
    test = is_between(pinned(load(held, found.range), origin), int(plain.low), int(plain.high))
    block.body.append(Assign(origin, [found], held))
    block.end = Branch(origin, [test], ways.copy(), not budget.profile.made_up_answers)
    insert_after(program, block, ways)
    budget.weigh(ways[0], block)
    budget.weigh(rest, block)
    ways[1].weight = HOT / 2
    assert budget.profile.numerals
    budget.profile.values[value] = copy(budget.profile.numerals)
    rewrite_operands(statement, lambda x: pinned(load(value, ANY), origin) if x is val else x)
    return rest
