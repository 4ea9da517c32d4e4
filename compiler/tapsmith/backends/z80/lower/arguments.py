"""Rounds and checks arguments as the ROM does, and makes the plain calls of the library."""

from tapsmith.backends.z80.asm.instructions import Condition
from tapsmith.backends.z80.asm.registers import D, read_signature
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import Question, below, is_zero, temporaries
from tapsmith.backends.z80.low.nodes import Operand
from tapsmith.backends.z80.lower import sums
from tapsmith.backends.z80.lower.forms import Evaluated, size_for
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.routines import routine, routine_for
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.expressions import applies, derive, effects, reports
from tapsmith.ir.linear import fits_word
from tapsmith.ir.nodes import Apply, Constant, Expression
from tapsmith.ir.ranges import BYTE, WORD, Range

_SIGNED = Range(-255, 255)
_FROM_GENERAL = {WORD: "num_to_word", BYTE: "num_to_byte", _SIGNED: "num_to_signed"}
_ADD_FOR_CARRY = (
    low.Routine("add", "hl, de -> hl", code="add hl,de"),
    Question(Condition.C),
)


def checked(
    lower: Lowering, node: Expression, allowed: Range, magnitude: bool = False
) -> Expression:
    """Rounds a number, and gives report B unless it is allowed. With `magnitude` it loses its sign.

    A number that is sure to be acceptable is given back as it is, and has yet to be evaluated.
    """
    rounded = ranges.rounded(node.range)
    known = rounded.clip(allowed.low, allowed.high)
    if not known:
        lower.discard(node)
        lower.out.report("B")
        return Constant(0)
    if isinstance(node, Constant):
        return Constant(int(abs(known.low) if magnitude else known.low))
    if not node.range.whole or not (fits_word(node.range) or lower.forms.is_long(node)):
        name = "num_to_magnitude" if magnitude else _FROM_GENERAL[allowed]
        value = lower.call(name, lower.number(node))
        if magnitude and allowed != _SIGNED and not rounded.within(allowed):
            lower.out.check(~below(value, (int(allowed.high) + 1,)), "B")
        return Evaluated(value, ranges.absolute(known) if magnitude else known)
    if magnitude and lower.out.hot and known.low < 0 <= known.high and size_for(node.range) == 2:
        return Evaluated(_magnitude(lower, node, allowed), ranges.absolute(known))
    if not rounded.within(allowed):
        node = Evaluated(_within(lower, node, allowed), known)
    return derive(op.ABS, node) if magnitude and known.low < 0 else node


def _magnitude(lower: Lowering, node: Expression, allowed: Range) -> Operand:
    """A coordinate that is a word. It is seldom negative, so one test serves for both checks."""
    out, result, last = lower.out, temporaries(1), int(allowed.high)
    is_narrow = node.range.high - node.range.low <= BYTE.high and node.range.within(allowed)
    if is_narrow:  # no two of its values have the same low byte
        value = Evaluated(lower.byte(node), node.range)
        is_usual = below(value.operand, (int(node.range.high) + 1,))
    else:
        value = Evaluated(lower.word(node), node.range)
        is_usual = is_zero(value.operand[1:])
        if last < min(node.range.high, BYTE.high):
            is_usual = below(value.operand, low.constant(last + 1))
    rare, done = out.rare_block(), out.new_block()
    out.copy(result, value.operand[:1])
    out.branch(is_usual, done, rare)
    out.start(rare)
    if not node.range.within(allowed):
        _within(lower, value, allowed)
    out.copy(result, out.sum(1, [(value.operand[:1], -1)]))
    out.jump(done)
    out.start(done)
    return low.lanes_of(result)


def _within(lower: Lowering, node: Expression, allowed: Range) -> Operand:
    is_sum = applies(node, op.ADD) and all(each.range.within(WORD) for each in node.operands)
    if is_sum and allowed == WORD:
        addition, carries = _ADD_FOR_CARRY
        value = lower.out.call(addition, *map(lower.word, node.operands))
        lower.out.check(carries, "B")
        return value
    value = lower.integer(node, size_for(node.range))
    is_wrong = sums.is_outside(
        lower, Evaluated(value, node.range), int(allowed.low), int(allowed.high)
    )
    assert is_wrong
    lower.out.check(is_wrong, "B")
    return value


def as_word(lower: Lowering, node: Expression) -> Operand:
    return lower.word(checked(lower, node, WORD))


def arguments(
    lower: Lowering, node: Apply, magnitudes: bool = False, strict: bool = False
) -> list[Expression]:
    """A primitive's operands, each as its parameter wants it, or if `strict` as it must be.

    All the numbers but the last can then be evaluated in any order.
    """
    values = list(node.operands)
    takes = node.primitive.takes[: len(values)]
    wanted = [(each.survives if strict else None) or each.accepts for each in takes]
    for index, (value, allowed) in enumerate(zip(values, wanted, strict=True)):
        later = values[index + 1 :]
        may_fail = allowed and not ranges.rounded(value.range).within(allowed)
        if may_fail and (reports(*later) - {"B"} or effects(*later) & op.Effect.ACTS):
            # The ROM evaluates every argument before it checks any.
            values = [lower.settled(each) for each in values]
            break
    for index, allowed in enumerate(wanted):
        if allowed:
            values[index] = checked(lower, values[index], allowed, magnitudes and allowed.low < 0)
        if values[index + 1 :]:
            values[index] = lower.settled(values[index])
    return values


def plain_call(lower: Lowering, node: Apply, name: str = "", inline: bytes = b"") -> Operand:
    """Calls a routine with each of a primitive's operands in the form that its signature has."""
    called = routine(name) if name else routine_for(node.primitive)
    inputs = read_signature(called.signature)[0]
    # The ROM drops the signs of coordinates, and those are the only bytes that go in D and E.
    values = arguments(lower, node, magnitudes=(D,) in inputs)
    operands = [in_form(lower, value, len(x)) for value, x in zip(values, inputs, strict=False)]
    reads = lower.scope.read_by(node) if node.primitive.effects & op.Effect.EVALUATES else None
    return lower.out.call(called, *operands, reads=reads, inline=inline)


def in_form(lower: Lowering, node: Expression, size: int) -> Operand:
    if node.type is op.Type.TEXT:
        return lower.text(node)
    return lower.number(node) if size == 5 else lower.integer(node, size)
