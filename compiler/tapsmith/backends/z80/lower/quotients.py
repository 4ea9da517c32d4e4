"""Lowers quotients and remainders of whole numbers."""

from functools import partial

from tapsmith.backends.z80.asm.instructions import Symbol
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import is_zero
from tapsmith.backends.z80.low.nodes import Opcode, Operand
from tapsmith.backends.z80.lower import divisors, residues
from tapsmith.backends.z80.lower.choices import first_that_holds
from tapsmith.backends.z80.lower.forms import divides_words, power_of_two, size_for
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.products import THREE_BYTES
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import derive
from tapsmith.ir.linear import fits_word
from tapsmith.ir.nodes import Apply, Constant, Expression
from tapsmith.ir.ranges import BYTE, WORD

_KEPT = Symbol("kept_remainder")


def divide(lower: Lowering, node: Apply, size: int) -> Operand:
    """A quotient or a remainder: all of it, or at least its low `size` bytes."""
    top, bottom = node.operands
    shift, is_remainder = power_of_two(bottom), node.primitive is op.REMAINDER
    is_signed_long = top.range.low < 0 and not fits_word(top.range)
    if shift is not None and is_remainder:
        needed = min(size, (shift + 7) // 8) or 1
        return _masked(lower, lower.integer(top, needed + (needed == 3))[:needed], shift)
    if shift is not None and not (is_signed_long and size == 4):
        return _shifted(lower, top, shift, size)
    if lower.out.hot and (result := _by_constant(lower, node, min(size, size_for(node.range)))):
        return result
    if is_signed_long:
        return _biased(lower, node, size)
    return _divided(lower, top, bottom, divides_words(node))[is_remainder]


def _by_constant(lower: Lowering, node: Apply, size: int) -> Operand | None:
    """Takes any quicker way that a constant divisor allows."""
    top, bottom = node.operands
    if not isinstance(bottom, Constant) or bottom.range.low < 1:
        return None
    known, divisor, is_remainder = top.range, int(bottom.value), node.primitive is op.REMAINDER
    if divisors.has_few_quotients(known, divisor):
        return _by_tests(lower, node, top, Constant(0), size)
    if found := residues.looked_up(lower, node):
        return _by_tests(lower, node, *found, size)
    if known.low < 0:
        is_word = divisors.biased(known, divisor).within(WORD)
        return _biased(lower, node, size) if is_word or not fits_word(known) else None
    if reciprocal := divisors.reciprocal(int(known.high), divisor):
        top = lower.evaluated(top) if is_remainder else top
        part = derive(op.FLOOR_DIVIDE, top, reciprocal.first) if reciprocal.first > 1 else top
        product = derive(op.MULTIPLY, part, reciprocal.factor)
        result = derive(op.FLOOR_DIVIDE, product, reciprocal.scale)
        if is_remainder:
            result = derive(op.SUBTRACT, top, derive(op.MULTIPLY, result, divisor))
        return lower.integer(result, size)
    if power := divisors.near_power(known, divisor):
        top = lower.evaluated(top)
        estimate = derive(op.FLOOR_DIVIDE, top, power)
        error = derive(op.MULTIPLY, estimate, abs(power - divisor))
        correct = op.ADD if power > divisor else op.SUBTRACT
        rest = derive(correct, derive(op.REMAINDER, top, power), error)
        return _by_tests(lower, node, rest, estimate, size)
    return None


def _by_tests(
    lower: Lowering, node: Apply, rest: Expression, estimate: Expression, size: int
) -> Operand:
    """The dividend is `estimate` times the divisor, plus a `rest` that has few quotients."""
    divisor, rest = int(node.operands[1].range.low), lower.evaluated(rest)

    def result(quotient: int) -> Operand:
        if node.primitive is op.REMAINDER:
            return lower.integer(_plus(rest, -quotient * divisor), size)
        return lower.integer(_plus(estimate, quotient), size)

    *earlier, last = divisors.quotients(rest.range, divisor)
    cases = [
        (partial(lower.branch, derive(op.LESS, rest, (each + 1) * divisor)), partial(result, each))
        for each in earlier
    ]
    return first_that_holds(lower, cases, partial(result, last), size)


def _plus(node: Expression, constant: int) -> Expression:
    if isinstance(node, Constant):
        return Constant(int(node.value) + constant)
    return derive(op.ADD, node, constant) if constant else node


def _biased(lower: Lowering, node: Apply, size: int) -> Operand:
    """Adds a multiple of the divisor, so that the dividend is never negative."""
    top, bottom = node.operands
    divisor = int(bottom.range.low)
    lowest = divisors.quotients(top.range, divisor)[0]
    unsigned = derive(node.primitive, _plus(top, -lowest * divisor), bottom)
    value = lower.resized(divide(lower, unsigned, size), unsigned.range, size)
    if node.primitive is op.REMAINDER:
        return value
    if size == 4:
        return lower.out.compute(Opcode.ADD_LONG, value, low.constant(lowest, 4))
    return lower.out.add(value, lowest)


def divide_keeping(lower: Lowering, node: Apply, size: int) -> Operand:
    top, bottom = node.operands
    quotient, remainder = _divided(lower, top, bottom, top.range.within(WORD), may_fail=False)
    lower.store_fixed(_KEPT, (*remainder, 0)[:2])
    return quotient


def kept_remainder(lower: Lowering, node: Apply, size: int) -> Operand:
    return lower.load_fixed(_KEPT, size)


def _divided(
    lower: Lowering, top: Expression, bottom: Expression, in_words: bool, may_fail: bool = True
) -> tuple[Operand, Operand]:
    """The quotient and the remainder."""
    is_unsigned = top.range.low >= 0 and bottom.range.low >= 0
    if bottom.range.high > WORD.high:
        dividend, divisor = lower.integer(top, 4), lower.integer(bottom, 4)
        results = lower.call("divide_long_long", dividend, divisor[:2], divisor[2:3])
        return results[:2], results[2:]
    if not in_words:
        name = "divide_long_word" if bottom.range.high < 32768 else "divide_long_any_word"
        sizes = 4, 2
    elif is_unsigned and bottom.range.within(BYTE):
        name, sizes = (
            ("divide_bytes", (1, 1)) if top.range.within(BYTE) else ("divide_word_byte", (2, 1))
        )
    else:
        name, sizes = "divide_words" if is_unsigned else "divide_signed", (2, 2)
    dividend, divisor = map(lower.integer, (top, bottom), sizes)
    if may_fail and bottom.range.includes(0):
        lower.out.check(is_zero(divisor), "6")
    results = lower.call(name, dividend, divisor)
    return results[: sizes[0]], results[sizes[0] :]


def _masked(lower: Lowering, value: Operand, bits: int) -> Operand:
    """Only the top byte can have bits to clear."""
    kept = bits - 8 * (len(value) - 1)
    if kept >= 8:
        return value
    return value[:-1] + lower.out.compute(Opcode.AND, value[-1:], (2**kept - 1,))


def _shifted(lower: Lowering, top: Expression, bits: int, size: int) -> Operand:
    out, signed = lower.out, top.range.low < 0
    value = lower.integer(top, size_for(top.range))
    if top.range.within(THREE_BYTES):
        value = value[:3]
    if bits >= 8 * len(value):
        return out.compute(Opcode.SIGN_BYTE, value[-1:]) if signed else (0,)
    value, bits = value[bits // 8 :][: size + 1], bits % 8
    if not bits:
        return value
    if len(value) <= 2:
        opcode = Opcode.SHIFT_RIGHT_SIGNED if signed else Opcode.SHIFT_RIGHT
        return out.compute(opcode, value, (bits,))
    if size == 2 and out.hot:
        word = out.compute(Opcode.SHIFT_RIGHT, value[:2], (bits,))
        return word[:1] + out.sum(1, [(word[1:], 1), (value[2:], 256 >> bits)])
    return lower.call("shift_right", (*value, 0)[:4], (bits,))[:size]
