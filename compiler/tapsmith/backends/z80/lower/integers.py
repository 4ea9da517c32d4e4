"""Lowers whole numbers. A rule gives all of one, or at least the low bytes that it is asked for."""

from collections.abc import Callable
from functools import partial

from tapsmith.backends.z80.link.objects import UNDEFINED, Form
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import equal
from tapsmith.backends.z80.low.nodes import Opcode, Operand
from tapsmith.backends.z80.lower import (
    addresses,
    conditions,
    functions,
    general,
    interop,
    pixels,
    products,
    quotients,
    reads,
    sums,
    texts,
)
from tapsmith.backends.z80.lower.arguments import as_word, plain_call
from tapsmith.backends.z80.lower.choices import choose
from tapsmith.backends.z80.lower.forms import DIVISIONS, TESTS, Evaluated, Stored, size_for
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.routines import routine
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, is_removable
from tapsmith.ir.interop import SLOT_WORD, WORD_AT
from tapsmith.ir.linear import PRODUCTS, SUMS, fits_word
from tapsmith.ir.nodes import Apply, Constant, Element, Expression, Invoke, Load
from tapsmith.ir.ranges import BOOLEAN, BYTE, SIGNED_BYTE, Range
from zxruntime.machine import sysvars

#: The words whose high byte is not that of the value which means "undefined".
_APART_FROM_UNSET = {Form.WORD: Range(0, 0xFEFF), Form.SIGNED_WORD: Range(-0x7F00, 0x7FFF)}

_Rule = Callable[[Lowering, Apply, int], Operand]


def integer(lower: Lowering, node: Expression, size: int) -> Operand:
    if isinstance(node, Constant) and node.range.exact:
        return low.constant(int(node.value), size)
    if fits_word(node.range):
        value = _value(lower, node, min(size, 2), lower.forms.is_integer(node))
    else:
        value = _value(lower, node, size, size <= 2 and lower.forms.is_integer(node))
    return lower.resized(value, node.range, size)


def _value(lower: Lowering, node: Expression, size: int, is_integer: bool) -> Operand:
    if reads.is_whole_read(lower, node):
        return reads.whole(lower, node)
    if not (is_integer or lower.forms.is_long(node)):
        return general.whole(lower, node, size)
    if isinstance(node, Load):
        return _variable(lower, node, size)
    if isinstance(node, Element):
        return _element(lower, node, size)
    if isinstance(node, Invoke):
        return functions.invoke(lower, node)
    assert isinstance(node, Apply)
    return _RULES.get(node.primitive, _call)(lower, node, size)


def _variable(lower: Lowering, node: Load, size: int) -> Operand:
    if isinstance(node, Evaluated):
        return node.operand
    place = lower.forms.place(node)
    assert place.form
    if isinstance(node, Stored):
        return lower.load_fixed(place.symbol, size)
    value = low.lanes_of(lower.scope.virtuals(place))
    if node.reports:
        unset = tuple(UNDEFINED[place.form])
        is_apart = len(unset) == 2 and node.range.within(_APART_FROM_UNSET[place.form])
        first = int(is_apart)  # then the high byte alone tells
        lower.out.check(equal(value[first:], unset[first:]), general.undefined_report(node))
    return value


def _element(lower: Lowering, node: Element, size: int) -> Operand:
    address, form, out = addresses.element(lower, node), lower.forms.form(node), lower.out
    assert form
    size, pointer = min(size, form.size, size_for(node.range)), addresses.pointer(lower, address)
    if size <= 2:
        return out.load(pointer, size, address.area)
    return out.load(pointer, 2, address.area) + out.load(out.add(pointer, 2), 2, address.area)


def _call(lower: Lowering, node: Apply, size: int) -> Operand:
    return plain_call(lower, node)


def _arithmetic(lower: Lowering, node: Apply, size: int) -> Operand:
    is_product = node.primitive in PRODUCTS
    if size == 4:
        return products.multiply_long(lower, node) if is_product else _long_sum(lower, node)
    if is_product and not any(isinstance(each, Constant) for each in node.operands):
        size = 1 if node.range.within(BYTE) else size
        return products.multiply(lower, node, size)[:size]  # higher bytes may be wrong
    return sums.total(lower, node, size)


def _long_sum(lower: Lowering, node: Apply) -> Operand:
    values = [lower.integer(each, 4) for each in node.operands]
    if node.primitive is op.NEGATE:
        return lower.call("negate_long", *values)
    if node.primitive is op.SUBTRACT:
        return lower.out.compute(Opcode.SUBTRACT_LONG, *values)
    return lower.out.compute(Opcode.ADD_LONG, *sorted(values, key=lambda x: x[2:] == (0, 0)))


def _truth(lower: Lowering, node: Apply, size: int) -> Operand:
    return lower.out.truth(lower.question(node))


def _logic(lower: Lowering, node: Apply, size: int) -> Operand:
    left, right = node.operands
    if sums.is_conditional_constant(node) and min(size, size_for(node.range)) <= 2:
        return sums.total(lower, node, min(size, size_for(node.range)))
    if left.range.within(BOOLEAN) and not is_removable(left) and not is_removable(right):
        return conditions.logic(lower, node)
    size = min(size, size_for(node.range))
    return choose(lower, node, size, partial(lower.integer, size=size))


def _absolute(lower: Lowering, node: Apply, size: int) -> Operand:
    (value,) = node.operands
    if value.range.low >= 0:
        return lower.integer(value, size)
    if applies(value, op.SUBTRACT) and all(each.range.within(BYTE) for each in value.operands):
        return lower.out.compute(Opcode.DISTANCE, *map(lower.byte, value.operands))
    return lower.out.compute(Opcode.ABSOLUTE, lower.integer(value, size_for(value.range)))


def _sign(lower: Lowering, node: Apply, size: int) -> Operand:
    (value,) = node.operands
    if value.range.within(SIGNED_BYTE):
        return lower.out.compute(Opcode.SIGNUM, lower.byte(value))
    return lower.call(
        "sign_of_signed" if value.range.low < 0 else "sign_of_word", lower.word(value)
    )


def _peek(lower: Lowering, node: Apply, size: int) -> Operand:
    return lower.out.load(as_word(lower, *node.operands), 1, low.MACHINE)


def _usr(lower: Lowering, node: Apply, size: int) -> Operand:
    result = functions.call_with_parameters(lower, "usr", node, as_word(lower, *node.operands))
    functions.after_machine_code(lower)
    return result


def _usr_text(lower: Lowering, node: Apply, size: int) -> Operand:
    (text,) = node.operands
    index = op.GRAPHICS.get(text.value) if isinstance(text, Constant) else None
    if index is None:
        return lower.call("usr_text", lower.text(text))
    return lower.out.add(lower.load_fixed(sysvars.UDG, 2), 8 * index)


def _save_program(lower: Lowering, node: Apply, size: int) -> Operand:
    name, line = node.operands
    lower.call("tape_name", lower.text(name))
    # The saved program goes on with a new stack, so no register may be stacked around this call.
    return lower.out.call(routine("save_program"), as_word(lower, line), reads=())


_RULES: dict[op.Primitive, _Rule] = {
    **dict.fromkeys((*SUMS, *PRODUCTS, op.SUBTRACT, op.NEGATE), _arithmetic),
    **dict.fromkeys(DIVISIONS, quotients.divide),
    **dict.fromkeys(TESTS, _truth),
    op.DIVIDE_KEEPING: quotients.divide_keeping,
    op.KEPT_REMAINDER: quotients.kept_remainder,
    op.AND: _logic,
    op.OR: _logic,
    op.ABS: _absolute,
    op.SGN: _sign,
    op.INT: lambda lower, node, size: lower.integer(node.operands[0], size),
    op.LOW_BYTE: lambda lower, node, _: lower.byte(node.operands[0]),
    op.CODE: lambda lower, node, _: texts.code(lower, node.operands[0]),
    op.LEN: lambda lower, node, size: texts.length(lower, node.operands[0], size),
    op.FAIL: texts.fail,
    op.RANDOM_BELOW: products.random_below,
    op.PEEK: _peek,
    WORD_AT: interop.word_at,
    SLOT_WORD: interop.slot_word,
    op.ATTR: pixels.attribute,
    op.USR: _usr,
    op.USR_TEXT: _usr_text,
    op.SAVE_PROGRAM: _save_program,
}
