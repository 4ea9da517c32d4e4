"""Finds a remainder among the terms of a sum, as in `1+n-6*INT (n/6)` or `c-13*INT ((c-1)/13)`.

The terms can be regrouped only while they are all whole, so this waits for their ranges.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tapsmith.analysis.flow.quotients import Held, held_quotients, is_pure_quotient, split_quotient
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, derive, effects, key
from tapsmith.ir.linear import is_modular, linear, total
from tapsmith.ir.nodes import Constant, Element, Expression, Load, Program, walk

_LARGEST = 24  # nodes in a sum


class _Multiple(NamedTuple):
    """A term that is `factor` times the divisor times the quotient."""

    quotient: Expression
    factor: int
    added: int = 0  # what else it has, from a constant that was added to the quotient


def sums_with_quotients(program: Program) -> dict[Expression, Held]:
    """The sums that may hide a remainder, each with the quotients that variables hold there."""
    found: dict[Expression, Held] = {}

    def look_in(roots: list[Expression], held: Held) -> None:
        for node in walk(*roots):
            if applies(node, op.ADD, op.SUBTRACT) and multiplies_quotient(node, held):
                found[node] = dict(held)

    if program.uses(op.FLOOR_DIVIDE):
        look_in([function.body for function in program.functions], {})
        for block in program.blocks:
            for statement, held in held_quotients(block):
                look_in(statement.operands, held)
    return found


def multiplies_quotient(node: Expression, held: Held) -> bool:
    """Whether a short sum is worth a closer look."""
    parts = list(islice(walk(node), _LARGEST + 1))
    products = (part for part in parts if applies(part, op.MULTIPLY))
    factors = (each for product in products for each in product.operands)
    return len(parts) <= _LARGEST and any(_quotient(each, held) for each in walk(*factors))


def _quotient(node: Expression, held: Held) -> tuple[Expression, int] | None:
    if isinstance(node, Load | Element) and held and (value := held.get(key(node))):
        return split_quotient(value)
    return (node, 0) if is_pure_quotient(node) else None


def with_remainder(node: Expression, held: Held) -> Expression | None:
    """A sum with the same value, in which a remainder stands for a dividend and its quotient.

    It shares nodes with the original, and may lack some of its checks.
    """
    if not is_modular(node) or effects(node):
        return None
    form = linear(node)
    for term, factor in form.terms:
        for quotient, multiple, added in _multiples(term, factor, held):
            dividend, divisor = quotient.operands
            if not (dividend.range.exact and divisor.range.exact and divisor.range.low >= 0):
                continue
            # The quotient's term is the remainder less the dividend, which must then cancel out.
            taken = linear(dividend)
            rest = {key(each): (each, times) for each, times in form.terms if each is not term}
            if all(rest.pop(key(x), (x, 0))[1] == -multiple * times for x, times in taken.terms):
                remainder = derive(op.REMAINDER, dividend, divisor)
                constant = form.constant + added + multiple * taken.constant
                result = total([(remainder, -multiple), *rest.values()], constant)
                return result if all(each.range.exact for each in _sums(result)) else None
    return None


def _multiples(term: Expression, factor: int, held: Held) -> Iterator[_Multiple]:
    if found := _quotient(term, held):
        quotient, divisor = found[0], found[0].operands[1]
        is_constant = isinstance(divisor, Constant) and divisor.range.exact and divisor.value != 0
        if is_constant and factor and factor % divisor.range.low == 0:
            yield _Multiple(quotient, factor // int(divisor.range.low), factor * found[1])
    for one, other in (term.operands, term.operands[::-1]) if applies(term, op.MULTIPLY) else ():
        found = _quotient(one, held) if factor and is_modular(term) else None
        if found and not found[1] and key(found[0].operands[1]) == key(other):
            yield _Multiple(found[0], factor)


def _sums(node: Expression) -> Iterator[Expression]:
    """The nodes that add up the terms, and the terms."""
    yield node
    for each in node.operands if applies(node, op.ADD, op.SUBTRACT) else ():
        yield from _sums(each)
