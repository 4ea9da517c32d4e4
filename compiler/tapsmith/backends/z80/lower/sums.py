"""Lowers sums of multiples, and tests of where a whole number lies."""

from tapsmith.backends.z80.asm.instructions import Value
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import Question, below, equal, is_negative
from tapsmith.backends.z80.low.nodes import Operand, Order
from tapsmith.backends.z80.lower.forms import TESTS, Evaluated
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies
from tapsmith.ir.linear import Linear, is_modular, linear
from tapsmith.ir.nodes import Constant, Expression, Load
from tapsmith.ir.ranges import BYTE

_LONGEST_CHAIN = 7  # doublings and additions, in code that is compiled for size


def total(
    lower: Lowering, node: Expression, size: int, plus: Value = 0, extra: Operand = ()
) -> Operand:
    """The low byte or word of a whole number, with a constant and perhaps another operand added."""
    form = linear(node, _is_byte_sum) if size == 2 else linear(node)
    if size == 2 and is_modular(node) and node.range.within(BYTE) and _suits_bytes(lower, form):
        return lower.out.add((*total(lower, node, 1), 0), plus)
    # The terms that take work are added up as they come, so that only one total waits meanwhile.
    is_ready = [_is_ready(lower, term, size) for term, _ in form.terms]
    ready = [each for each, flag in zip(form.terms, is_ready, strict=True) if flag]
    others = [each for each, flag in zip(form.terms, is_ready, strict=True) if not flag]
    terms = []
    for index, (term, factor) in enumerate(others):
        terms.append(_multiple(lower, term, factor, size))
        terms += [_multiple(lower, *each, size) for each in ready]
        ready = []
        if len(terms) > 1 and index + 1 < len(others):
            terms = [(lower.out.sum(size, terms), 1)]
    terms += [_multiple(lower, *each, size) for each in ready]
    terms += [(extra, 1)] if extra else []
    return lower.out.sum(size, terms, plus + form.constant)


def _is_byte_sum(node: Expression) -> bool:
    varying = sum(not isinstance(each, Constant) for each in node.operands)
    return varying > 1 and node.range.within(BYTE)


def _suits_bytes(lower: Lowering, form: Linear) -> bool:
    """A word variable with a constant added is better left as a word."""
    if len(form.terms) != 1 or not isinstance(term := form.terms[0][0], Load):
        return True
    stored = None if isinstance(term, Evaluated) else lower.forms.form(term)
    return not stored or stored.size != 2


def _is_ready(lower: Lowering, term: Expression, size: int) -> bool:
    """Whether it needs no code at all."""
    return lower.forms.is_simple(term) and (size == 1 or not -129 < term.range.low < 0)


def is_conditional_constant(node: Expression) -> bool:
    """Whether it is like `(26 AND c<1)`, which is a multiple of a truth value."""
    if not applies(node, op.AND):
        return False
    amount, condition = node.operands
    return isinstance(amount, Constant) and amount.range.exact and applies(condition, *TESTS)


def _multiple(lower: Lowering, term: Expression, factor: int, size: int) -> tuple[Operand, int]:
    if is_conditional_constant(term):
        term, factor = term.operands[1], factor * int(term.operands[0].range.low)
    if applies(term, *TESTS):
        return lower.integer(term, size), factor
    if size == 2 and factor > 1 and term.range.low >= 0 and term.range.high * factor < 256:
        return (*lower.out.sum(1, [(lower.byte(term), factor)]), 0), 1
    value, digits = lower.integer(term, size), f"{abs(factor) % 65536:b}"[1:]
    is_long = len(digits) + digits.count("1") > _LONGEST_CHAIN and factor % 256
    if size == 2 and is_long and not lower.out.hot:
        return lower.call("multiply_words", value, low.constant(factor)), 1
    return value, factor


def _size_to_tell_apart(node: Expression) -> int:
    """The fewest low bytes in which no two of a number's values are alike."""
    spread = node.range.high - node.range.low
    return 1 if spread < 256 else 2 if spread < 65536 else 4


def is_equal(lower: Lowering, node: Expression, value: int) -> Question:
    """`value` must be within the number's range, as must the bounds in the functions below."""
    size = _size_to_tell_apart(node)
    return equal(lower.integer(node, size), low.constant(value, size))


def is_below(lower: Lowering, node: Expression, bound: int) -> Question:
    known, size = node.range, _size_to_tell_apart(node)
    modulus: int = 256**size
    if known.low + 1 == bound and known.low == 0:
        return is_equal(lower, node, 0)
    if known.low // modulus == known.high // modulus:
        return below(lower.integer(node, size), low.constant(bound, size))
    if bound - modulus // 2 <= known.low and known.high < bound + modulus // 2:
        value = lower.integer(node, size)
        return below(value, low.constant(bound, size), Order.CLOSE) if bound else is_negative(value)
    if size == 4:
        return below(lower.integer(node, size), low.constant(bound, size), Order.SIGNED)
    return is_between(lower, node, int(known.low), bound - 1)


def is_between(lower: Lowering, node: Expression, first: int, last: int) -> Question:
    """With `first` taken off, a number that was too low comes round to be too high."""
    size = 1 if node.range.shows_in_a_byte(first, last) else _size_to_tell_apart(node)
    if size == 4:
        value = lower.integer(node, 4)
        value = lower.out.compute(low.Opcode.ADD_LONG, value, low.constant(-first, 4))
    else:
        value = total(lower, node, size, -first)
    return below(value, low.constant(last - first + 1, size))


def is_outside(lower: Lowering, node: Expression, first: int, last: int) -> Question | None:
    """Some value must be between the bounds. If all are, it evaluates nothing and gives None."""
    too_low, too_high = node.range.low < first, node.range.high > last
    if too_low and too_high:
        return ~is_between(lower, node, first, last)
    if too_low:
        return is_below(lower, node, first)
    return ~is_below(lower, node, last + 1) if too_high else None
