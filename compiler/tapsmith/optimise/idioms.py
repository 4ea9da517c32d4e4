"""Recognises the ways in which BASIC spells operations that it lacks."""

from collections.abc import Hashable
from functools import partial

from tapsmith.analysis.flow.quotients import Held, held_quotients, is_pure_quotient
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import (
    applies,
    derive,
    effects,
    key,
    rewrite_operands,
    rewrite_program,
    rewrite_shared,
)
from tapsmith.ir.facts import standing_for
from tapsmith.ir.nodes import (
    Apply,
    Block,
    Constant,
    Expression,
    Load,
    Origin,
    Program,
    Property,
)
from zxruntime.machine import sysvars


def match_idioms(program: Program) -> None:
    rewrite_shared(program, _idiom)
    for block in program.blocks:
        _match_block(block)


@contract(needs=Property.RANGES)
def spell_out_left_overs(program: Program) -> None:
    """Once its range has been found, a LEFT_OVER is quicker as the product that it was."""

    def spelt_out(node: Expression) -> Expression:
        if not applies(node, op.LEFT_OVER):
            return node
        difference = derive(op.SUBTRACT, node.operands[0], derive(op.MULTIPLY, *node.operands[1:]))
        return standing_for(difference, node)

    rewrite_program(program, spelt_out)


def _match_block(block: Block) -> None:
    """Also finds the remainder in `LET q=INT (a/b): LET r=a-b*q`, until a, b or q changes."""

    def idiom(origin: Origin, quotients: Held, node: Expression) -> Expression:
        node = _own_place(node, origin) or _idiom(node)
        for dividend, divisor, factor in _subtracted_products(node) if quotients else ():
            held = quotients.get(factor.variable) if isinstance(factor, Load) else None
            if (
                held
                and is_pure_quotient(held)
                and _operand_keys(held) == (key(dividend), key(divisor))
            ):
                return Apply(op.LEFT_OVER, dividend, divisor, factor)
        return node

    for statement, quotients in held_quotients(block):
        rewrite_operands(statement, partial(idiom, statement.origin, quotients))


def _own_place(node: Expression, origin: Origin) -> Expression | None:
    """The value of a PEEK of the running line's or statement's number, if the node is one."""
    if not (applies(node, op.PEEK) and isinstance(address := node.operands[0], Constant)):
        return None
    high, low = divmod(origin.line, 256)
    places: dict[object, int] = {
        sysvars.PPC: low,
        sysvars.PPC + 1: high,
        sysvars.SUBPPC: origin.statement,
    }
    return Constant(places[address.value]) if address.value in places else None


def _idiom(node: Expression) -> Expression:
    """The node, or the negative constant, quotient, random number or remainder that it spells."""
    if applies(node, op.NEGATE) and isinstance(number := node.operands[0], Constant):
        assert op.NEGATE.fold
        spelling = f"-{number.spelling}" if number.spelling[:1] not in ("", "-") else ""
        return Constant(op.NEGATE.fold(number.value), spelling)
    if applies(node, op.INT):
        return _rounded_down(node.operands[0]) or node
    for dividend, divisor, factor in _subtracted_products(node):
        if is_pure_quotient(factor) and _operand_keys(factor) == (key(dividend), key(divisor)):
            return Apply(op.REMAINDER, dividend, divisor)
    return node


def _rounded_down(value: Expression) -> Expression | None:
    """INT of `a/b`, of `RND*n` or of `RND*n+k`."""
    if applies(value, op.DIVIDE):
        return Apply(op.FLOOR_DIVIDE, *value.operands)
    if limit := random_factor(value):
        return Apply(op.RANDOM_BELOW, limit)
    if applies(value, op.ADD):
        # RND has sixteen bits, so with small whole numbers nothing here is rounded.
        for product, offset in (value.operands, value.operands[::-1]):
            limit = random_factor(product)
            if limit and _is_small_constant(limit) and _is_small_constant(offset):
                return Apply(op.ADD, Apply(op.RANDOM_BELOW, limit), offset)
    return None


def random_factor(node: Expression) -> Expression | None:
    """The n of `RND*n` or `n*RND`."""
    if applies(node, op.MULTIPLY):
        for first, second in (node.operands, node.operands[::-1]):
            if applies(first, op.RND) and not effects(second):
                return second
    return None


def _subtracted_products(node: Expression) -> list[tuple[Expression, Expression, Expression]]:
    """The ways to read a node as `a-b*c`."""
    if not (applies(node, op.SUBTRACT) and applies(node.operands[1], op.MULTIPLY)):
        return []
    first, second = node.operands[1].operands
    return [(node.operands[0], first, second), (node.operands[0], second, first)]


def _is_small_constant(node: Expression) -> bool:
    return isinstance(node, Constant) and node.range.whole and node.range.magnitude < 2**14


def _operand_keys(node: Expression) -> tuple[Hashable, ...]:
    return tuple(map(key, node.operands))
