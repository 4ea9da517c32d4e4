"""Lowers a READ of a whole number, where every item of DATA is a constant."""

from tapsmith.backends.z80.low.nodes import Operand, constant
from tapsmith.backends.z80.lower.data import IN_ONE_BYTE, POINTER, number_item
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies
from tapsmith.ir.nodes import Expression
from tapsmith.ir.ranges import SIGNED_WORD


def is_whole_read(lower: Lowering, node: Expression) -> bool:
    is_plain = applies(node, op.READ_NUMBER) and not lower.scope.data.computed
    return is_plain and node.range.within(SIGNED_WORD)


def whole(lower: Lowering, node: Expression) -> Operand:
    """Hot code takes an item of one byte in line, and only steps over one whose value is known."""
    known = node.range
    if node.reports or not (lower.out.hot and (known.constant or known.within(IN_ONE_BYTE))):
        return lower.call("read_number")[1:3]
    item, size = lower.load_fixed(POINTER, 2), len(number_item(known.low))
    value = constant(int(known.low)) if known.constant else lower.out.load(item, 1, POINTER)
    lower.store_fixed(POINTER, lower.out.add(item, size))
    return value
