"""Picks the fractional factors that change so seldom that a table of their multiples pays."""

from collections import Counter
from collections.abc import Hashable
from math import frexp

from tapsmith.analysis.memory.use import spare_memory
from tapsmith.backends.z80.lower.scope import Scope
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, is_square, key
from tapsmith.ir.nodes import Assign, Constant, Expression, Load, Program, walk

#: As in library/numbers/steady_factors.asm, with the gap that aligning a table may leave.
_TABLES, _TABLE_SIZE = 3, 6 * 256
_LEAST_USES, _USES_A_CHANGE = 100, 20


def give_tables(program: Program, scope: Scope, hot: float) -> None:
    """Fills in `scope.factor_tables`. A wrong guess costs time, but the products are the same."""
    uses: Counter[Hashable] = Counter()
    changes: Counter[Hashable] = Counter()
    products: list[tuple[list[Hashable], int]] = []  # the candidates of each, and its weight
    for block in program.blocks:
        weight = round(block.weight)
        for statement in block.statements:
            if isinstance(statement, Assign):
                changes[statement.variable] += weight
            for node in walk(*statement.operands) if block.weight >= hot else ():
                if applies(node, op.MULTIPLY) and not _has_short_cut(node):
                    factors = [key(x) for x in node.operands if _is_candidate(scope, x)]
                    products.append((factors, weight))
                    uses.update(dict.fromkeys(factors, weight))
    steady = {
        each for each in uses if uses[each] >= max(_LEAST_USES, _USES_A_CHANGE * changes[each])
    }
    gains: Counter[Hashable] = Counter()
    for factors, weight in products:
        if choices := [each for each in factors if each in steady]:  # a product needs only one
            gains[max(choices, key=uses.__getitem__)] += weight
    room = int(spare_memory(program, scope.use)) // _TABLE_SIZE if gains else 0
    for number, (factor, _) in enumerate(gains.most_common(max(min(room, _TABLES), 0))):
        scope.factor_tables[factor] = number


def is_all_ones(node: Expression) -> bool:
    """Whether it is a constant a last place below a power of two, as the numeral .5 is."""
    return isinstance(node, Constant) and frexp(node.range.low)[0] == 1 - 2**-32


def _has_short_cut(product: Expression) -> bool:
    return product.range.exact or is_square(product) or any(map(is_all_ones, product.operands))


def _is_candidate(scope: Scope, node: Expression) -> bool:
    """Whether it is at a fixed address, and likely to have a mantissa of more than a byte."""
    if isinstance(node, Constant):
        return not node.range.whole and frexp(node.range.low)[0] * 256 % 1 != 0
    is_fixed = isinstance(node, Load) and scope.forms.is_general(node) and not node.reports
    return is_fixed and scope.is_fractional(node)
