"""Lowers products of whole numbers."""

from functools import partial

from tapsmith.backends.z80.low.builder import is_negative, is_zero
from tapsmith.backends.z80.low.nodes import Opcode, Operand, Routine
from tapsmith.backends.z80.lower.choices import first_that_holds
from tapsmith.backends.z80.lower.forms import fits_byte, power_of_two
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import derive
from tapsmith.ir.nodes import Apply, Constant, Expression
from tapsmith.ir.ranges import BYTE, SIGNED_WORD, WORD, Range

THREE_BYTES, _SIGNS = Range(0, 2**24 - 1), Range(-1, 1)
_FEW_BITS = 8  # a factor below this takes so few additions that a table saves nothing
_NIBBLE, _NIBBLE_PRODUCTS = Range(0, 15), bytes(x * y for x in range(16) for y in range(16))
_TABLE_USES = 150  # that repay a page of memory, at about 100 T-states each


def multiply(lower: Lowering, node: Apply, size: int) -> Operand:
    """The low byte or word of a product."""
    known = [each.range for each in node.operands]
    if lower.out.hot and any(each.within(_SIGNS) for each in known):
        return _by_sign(lower, node, size)
    sizes = [1 if size == 1 or each.within(BYTE) else 2 for each in known]
    # The time goes by the multiplier's bits, so the smaller factor is taken for that.
    least = min((0, 1), key=lambda index: (sizes[index], known[index].magnitude))
    is_signed = lower.out.hot and sizes[least] == 2 and fits_byte(known[least])
    if is_signed:
        sizes[least] = 1
    values = list(map(lower.integer, node.operands, sizes))
    multiplier, other = values[least], values[1 - least]
    if len(multiplier) == 2:
        return lower.call("multiply_words", *values)
    if len(other) == 2:
        name = "multiply_word_signed" if is_signed else "multiply_word_byte"
        return lower.call(name, other, multiplier)[:2]
    if not lower.out.hot:
        return lower.call("multiply_bytes", *values)
    if all(each.within(_NIBBLE) for each in known) and lower.out.block.weight >= _TABLE_USES:
        index = lower.out.sum(1, [(multiplier, 16), (other, 1)])
        return (*lower.look_up(_NIBBLE_PRODUCTS, *index), 0)
    if 0 <= known[least].low <= known[least].high < _FEW_BITS:
        return lower.call("multiply_word_byte", (*other, 0), multiplier)[:2]
    return lower.call("look_up_product", *values)


def _by_sign(lower: Lowering, node: Apply, size: int) -> Operand:
    """A product with a direction, which is -1, 0 or 1."""
    out, operands = lower.out, node.operands
    at = 0 if operands[0].range.within(_SIGNS) else 1
    values = [lower.integer(each, 1 if i == at else size) for i, each in enumerate(operands)]
    sign, value, known = values[at], values[1 - at], operands[at].range
    cases = [(is_negative(sign), lambda: out.sum(size, [(value, -1)]))] * known.includes(-1)
    cases += [(is_zero(sign), lambda: (0,) * size)] * known.includes(0)
    tests = [(partial(out.branch, question), result) for question, result in cases]
    return first_that_holds(lower, tests, lambda: value, size)


def multiply_long(lower: Lowering, node: Apply) -> Operand:
    for value, factor in (node.operands, node.operands[::-1]):
        if isinstance(factor, Constant) and factor.range.low % 65536 == 0:
            return (0, 0, *lower.word(derive(op.MULTIPLY, value, int(factor.range.low) // 65536)))
    for value, factor in (node.operands, node.operands[::-1]) if lower.out.hot else ():
        is_constant = isinstance(factor, Constant) and factor.range.within(Range(1, WORD.high))
        if is_constant and (product := _by_constant(lower, value, int(factor.range.low))):
            return product
    known = [each.range for each in node.operands]
    if all(each.within(WORD) for each in known):
        sizes = [1 if known[0].within(BYTE) else 2, 2]
        sizes[1] = 1 if known[1].within(BYTE) and sizes[0] == 2 else 2
    elif any(each.within(WORD) for each in known):
        sizes = [2 if each.within(WORD) else 4 for each in known]
    else:
        assert all(each.within(SIGNED_WORD) for each in known)
        return lower.call("multiply_signed_long", *map(lower.word, node.operands))
    values = sorted(map(lower.integer, node.operands, sizes), key=len, reverse=True)
    if 1 in sizes:
        return (*lower.call("multiply_word_byte", *values), 0)
    return lower.call("multiply_long_word" if 4 in sizes else "multiply_long", *values)


def random_below(lower: Lowering, node: Apply, size: int) -> Operand:
    """INT (RND*n) is the seed times n, less the two low bytes."""
    (bound,) = node.operands
    if lower.out.hot and isinstance(bound, Constant) and bound.range.within(Range(2, 256)):
        seed, bits = lower.word(derive(op.NEXT_SEED)), power_of_two(bound)
        if bits is None:
            return _in_line(lower, seed, int(bound.value))[2:]
        return (
            lower.out.compute(Opcode.SHIFT_RIGHT, seed[1:], (8 - bits,)) if bits < 8 else seed[1:]
        )
    if bound.range.within(BYTE):
        return lower.call("rnd_below_byte", lower.byte(bound))
    return lower.call("rnd_below", lower.word(bound))


def _by_constant(lower: Lowering, node: Expression, factor: int) -> Operand | None:
    """A long product, if it can be made from ones of three bytes."""
    known, (high, low) = node.range, divmod(factor, 256)
    if known.low >= 0 and known.high * factor <= THREE_BYTES.high:
        value = lower.word(node) if known.within(WORD) else lower.integer(node, 4)[:3]
        return (*_in_line(lower, value, factor), 0)
    if not known.within(WORD):
        return None
    value = lower.word(node)
    upper, lower_part = _in_line(lower, value, high), _in_line(lower, value, low)
    return lower.out.compute(Opcode.ADD_LONG, (0, *upper), (*lower_part, 0))


def _in_line(lower: Lowering, value: Operand, factor: int) -> Operand:
    """The three bytes of a product of two or three bytes and a constant, by doubling and adding."""
    if factor <= 1:
        return (*value, 0)[:3] if factor else (0, 0, 0)
    if factor % 256 == 0:
        return (0, *_in_line(lower, value, factor // 256)[:2])
    top = "c" if len(value) == 3 else "0"
    steps = ["ld a,c" if len(value) == 3 else "xor a"]
    steps += ["ld d,h", "ld e,l"] * (factor.bit_count() > 1)
    for digit in f"{factor:b}"[1:]:
        steps += ["add hl,hl", "rla"] + ["add hl,de", f"adc a,{top}"] * int(digit)
    signature = "hl, c -> hl, a" if len(value) == 3 else "hl -> hl, a"
    routine = Routine(f"times_{factor}", signature, pure=True, code=" / ".join(steps))
    return lower.out.call(routine, *filter(None, (value[:2], value[2:])))
