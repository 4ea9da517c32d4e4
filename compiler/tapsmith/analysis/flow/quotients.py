"""Finds the places that still hold an `INT (a/b)`, as q does in `LET q=INT (a/b): LET r=a-b*q`."""

from collections.abc import Hashable, Iterator, Mapping

from tapsmith.analysis.flow.usage import is_clear, written_variable
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, effects, key, names_in_functions, variables
from tapsmith.ir.nodes import Assign, Block, Constant, Expression, Statement, Store, Variable

#: Quotients, perhaps with a constant added, by the keys of the places that hold them.
Held = Mapping[Hashable, Expression]


def is_pure_quotient(node: Expression) -> bool:
    return applies(node, op.FLOOR_DIVIDE) and not effects(node)


def split_quotient(node: Expression) -> tuple[Expression, int] | None:
    """The quotient and the whole constant of `INT (a/b)` or `INT (a/b)+k`."""
    for one, other in (node.operands, node.operands[::-1]) if applies(node, op.ADD) else ():
        if is_pure_quotient(one) and isinstance(other, Constant) and other.range.exact:
            return one, int(other.range.low)
    return (node, 0) if is_pure_quotient(node) else None


def held_quotients(block: Block) -> Iterator[tuple[Statement, Held]]:
    """Each statement, with the quotients that it can read.

    The caller may rewrite a statement before it asks for the next.
    """
    held: dict[Hashable, Expression] = {}
    depends: dict[Hashable, set[Variable]] = {}
    names: dict[Hashable, set[str]] = {}
    for statement in block.statements:
        yield statement, held
        changed = written_variable(statement)
        for place in list(held):
            is_stale = changed and (changed in depends[place] or changed.name in names[place])
            if is_stale or is_clear(statement):
                del held[place]
        if changed and isinstance(statement, Assign | Store):
            *target, value = statement.operands
            inputs = [value, *(subscript for each in target for subscript in each.operands)]
            if split_quotient(value) and not effects(*inputs):
                place = key(target[0]) if target else changed
                depends[place] = variables(*inputs) | {changed}
                names[place] = names_in_functions(*inputs)
                if changed not in variables(*inputs) and changed.name not in names[place]:
                    held[place] = value
