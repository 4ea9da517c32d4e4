"""Lowers `(a$+"    ")( TO 4)`, which cuts or pads a text to a width, without making the join."""

from functools import partial

from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import is_zero
from tapsmith.backends.z80.low.nodes import Operand
from tapsmith.backends.z80.lower.choices import first_that_holds
from tapsmith.backends.z80.lower.forms import Evaluated
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.routines import COPY_UP
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, derive
from tapsmith.ir.nodes import Constant, Expression
from tapsmith.ir.ranges import Range

_WIDTHS = Range(2, 16)


def padding_of(node: Expression) -> tuple[Expression, bytes] | None:
    """The text, and the whole width filled with its padding."""
    if not (applies(node, op.SLICE) and applies(node.operands[0], op.JOIN)):
        return None
    (text, padding), first, last = node.operands[0].operands, *node.operands[1:]
    if not all(isinstance(each, Constant) for each in (padding, first, last)):
        return None
    assert isinstance(padding, Constant)
    codes, width = str(padding.value).encode("latin-1"), int(last.range.low)
    is_full = text.range.low + len(codes) >= width and len(set(codes)) == 1
    is_plain = first.range == Range(1, 1) and last.range.within(_WIDTHS)
    return (text, codes[:1] * width) if is_full and is_plain else None


def padded(lower: Lowering, text: Expression, filling: bytes) -> Operand:
    """The result is in a buffer, and lasts only until the next one is made."""
    out, width, buffer = lower.out, len(filling), lower.scope.buffer(filling)
    source = lower.text(text)
    for at in range(0, width, 2):
        lower.store_fixed(buffer + at, tuple(filling[at : at + 2]))
    is_short = derive(op.LESS, Evaluated(source[2:], text.range), width)
    short = partial(lower.branch, is_short), lambda: source[2:3]
    count = first_that_holds(lower, [short], lambda: (width,), 1)
    out.branch(is_zero(count), done := out.new_block(), copying := out.new_block())
    out.start(copying)
    out.call(COPY_UP, low.constant(buffer), source[:2], (*count, 0))
    out.jump(done)
    out.start(done)
    return low.constant(buffer) + low.constant(width)
