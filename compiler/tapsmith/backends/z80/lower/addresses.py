"""Finds elements in memory, and checks their subscripts."""

from collections.abc import Hashable
from typing import NamedTuple

from tapsmith.backends.z80.asm.instructions import Part, Symbol, Value
from tapsmith.backends.z80.link.objects import Form
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import below, equal, is_negative, is_zero
from tapsmith.backends.z80.low.nodes import Operand
from tapsmith.backends.z80.lower import sums
from tapsmith.backends.z80.lower.arguments import checked
from tapsmith.backends.z80.lower.forms import Evaluated, Stored, size_for
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.storage.places import DIMENSIONS, PAGE, RANK, Array, Scalar
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import derive
from tapsmith.ir.linear import fits_word, linear
from tapsmith.ir.nodes import Constant, Element, Expression
from tapsmith.ir.primitives import Type
from tapsmith.ir.ranges import BYTE, SIGNED_WORD, WORD, Range

_SIZES = Range(1, 65535)
CHARACTERS = "characters"  # the area of every string, since they can share them


class Address(NamedTuple):
    """Its checks have been made, and its expressions can be evaluated later in the statement."""

    base: Value
    offset: Expression
    area: Hashable
    #: For an array that has pages of its own, the offset has only the low byte of the address.
    page: Expression | None = None

    def plus(self, amount: Expression | int) -> "Address":
        return self._replace(offset=modular(op.ADD, self.offset, amount))


def pointer(lower: Lowering, address: Address) -> Operand:
    base, offset, _, page = address
    if page is None:
        return sums.total(lower, offset, 2, base)
    assert isinstance(base, Symbol)
    rows, columns = linear(page), linear(offset)
    if not (rows.terms or columns.terms):
        return low.constant(base + (PAGE * rows.constant + columns.constant))
    first_page = (Symbol(base.name, part=Part.HIGH),)
    return sums.total(lower, offset, 1, base.offset) + sums.total(lower, page, 1, extra=first_page)


def modular(primitive: op.Primitive, left: Expression, right: Expression | int) -> Expression:
    """A sum or a product of which only the low sixteen bits matter."""
    node = derive(primitive, left, right)
    if node.range.within(WORD):
        return node
    return derive(op.WRAPPING_ADD if primitive is op.ADD else op.WRAPPING_MULTIPLY, left, right)


def word_at(symbol: Symbol, known: Range = WORD) -> Expression:
    """A word of a descriptor, as an expression."""
    return Constant(int(known.low)) if known.constant else Stored(Scalar(symbol, Form.WORD), known)


def check_exists(lower: Lowering, descriptor: Symbol) -> None:
    """An undefined string or array has an address below 256."""
    lower.out.check(is_zero(lower.load_fixed(descriptor + 1, 1)), "2")


def may_be_undefined(node: Element) -> bool:
    return "2" in node.reports or op.ANY_REPORT in node.reports


def element(lower: Lowering, node: Element) -> Address:
    """The address of a number, or of the first character of a row whose rank is known."""
    array = lower.storage.arrays[node.variable]
    rank = len(node.operands) + (node.type is Type.TEXT)
    shape = array.shape or node.shape
    if shape and may_be_undefined(node):
        check_exists(lower, array.descriptor)
    sizes = [size_of_axis(node, array, axis) for axis in range(len(shape) if shape else rank)]
    if not shape:
        subscripts = _subscripts_and_rank(lower, node, array, sizes)
    elif len(shape) != rank:
        return _wrong_rank(lower, node, sizes)
    elif array.shape:
        return _static(lower, node, array, sizes)
    else:
        subscripts = _subscripts(lower, node, sizes)
    offset: Expression = Constant(0)
    for axis, size in enumerate(sizes):
        offset = modular(op.MULTIPLY, offset, size) if axis else offset
        if axis < len(subscripts):
            within = modular(op.ADD, subscripts[axis], -1)
            offset = modular(op.ADD, offset, within) if axis else within
    offset = modular(op.MULTIPLY, offset, array.item_size)
    return Address(0, modular(op.ADD, offset, word_at(array.descriptor)), _area(array))


def _static(lower: Lowering, node: Element, array: Array, sizes: list[Expression]) -> Address:
    subscripts = _subscripts(lower, node, sizes)
    address = Address(
        array.start, Constant(0), _area(array), Constant(0) if array.is_paged else None
    )
    for axis, (subscript, stride) in enumerate(zip(subscripts, array.strides, strict=False)):
        within = modular(op.ADD, subscript, -1)
        # A later axis can have a stride of a page too, but then its only subscript is 1.
        if array.is_paged and stride == PAGE and PAGE not in array.strides[:axis]:
            address = address._replace(page=within)
        else:
            address = address.plus(modular(op.MULTIPLY, within, stride))
    return address


def _area(array: Array) -> Hashable:
    return array.descriptor if array.form else CHARACTERS


def _wrong_rank(lower: Lowering, node: Element, sizes: list[Expression]) -> Address:
    """The ROM checks the subscripts that the array has before it finds too many or too few."""
    _subscripts(lower, node, sizes)
    lower.out.report("3")
    return Address(0, Constant(0), low.MACHINE)


def size_of_axis(node: Element, array: Array, axis: int) -> Expression:
    if array.shape:
        return Constant(array.shape[axis])
    known = node.shape[axis] if node.shape else _SIZES
    return word_at(array.descriptor + (DIMENSIONS + 2 * axis), known)


def _subscripts(lower: Lowering, node: Element, sizes: list[Expression]) -> list[Expression]:
    pairs = zip(node.operands, sizes, strict=False)
    return [subscript(lower, each, size if node.reports else None) for each, size in pairs]


def _subscripts_and_rank(
    lower: Lowering, node: Element, array: Array, sizes: list[Expression]
) -> list[Expression]:
    """For an array whose rank is known only when the program runs."""
    if all(lower.can_wait(each) and each.range.within(WORD) for each in node.operands):
        # Only report 3 can follow, so the rank can be checked first, and in fewer bytes.
        lower.call("array_begin", low.constant(array.descriptor), (len(sizes),))
        return _subscripts(lower, node, sizes)

    def rank() -> Operand:
        return lower.load_fixed(array.descriptor + RANK, 1)

    check_exists(lower, array.descriptor)
    subscripts = []
    for axis, (each, size) in enumerate(zip(node.operands, sizes, strict=False)):
        if axis:
            lower.out.check(equal(rank(), (axis,)), "3")
        subscripts.append(subscript(lower, each, size))
    lower.out.check(~equal(rank(), (len(sizes),)), "3")
    return subscripts


def row_subscript(lower: Lowering, array: Array, axis: int, node: Expression) -> Expression:
    """Checks a whole subscript that a comma follows, in a string array whose rank is not known."""
    node, rank = lower.settled(node), lower.load_fixed(array.descriptor + RANK, 1)
    lower.out.check(below(rank, (axis + 2,)), "C")
    return subscript(lower, node, word_at(array.descriptor + (DIMENSIONS + 2 * axis), _SIZES))


def subscript(lower: Lowering, node: Expression, size: Expression | None) -> Expression:
    """Makes a subscript whole. Given a size, it gives report 3 unless it is from 1 to that."""
    if not fits_word(node.range):
        node = checked(lower, node, WORD)
    known = node.range
    if size is None or (known.low >= 1 and known.high <= size.range.low):
        return lower.settled(node)
    valid = known.clip(1, size.range.high)
    if valid and isinstance(size, Constant) and _is_checked_as_byte(lower, node, valid):
        return _byte_subscript(lower, node, valid)
    if known.low < 0 or not _is_cheap(lower, node):
        node = lower.evaluated(node)
    _check_subscript(lower, node, size)
    return (
        Evaluated(lower.integer(node, size_for(valid)), valid) if valid and known.low < 0 else node
    )


def _is_checked_as_byte(lower: Lowering, node: Expression, valid: Range) -> bool:
    """Whether a word's low byte will do, as it does for `x+a` where a is -1, 0 or 1."""
    known = node.range
    is_narrow = size_for(known) > 1 and valid.within(BYTE) and known.shows_in_a_byte(*valid[:2])
    return lower.out.hot and is_narrow and (known.low >= 0 or lower.can_wait(node))


def _byte_subscript(lower: Lowering, node: Expression, valid: Range) -> Expression:
    """Only a wrong subscript is worked out in full, to choose its report."""
    out, value = lower.out, lower.byte(node)
    is_right = sums.is_between(lower, Evaluated(value, BYTE), int(valid.low), int(valid.high))
    if node.range.low >= 0:
        out.check(~is_right, "3")
    else:
        out.branch(is_right, onward := out.new_block(), wrong := out.rare_block())
        out.start(wrong)
        out.check(sums.is_below(lower, node, 0), "B")
        out.report("3")
        out.jump()
        out.start(onward)
    return Evaluated(value, valid)


def _check_subscript(lower: Lowering, node: Expression, size: Expression) -> None:
    """A negative subscript is report B."""
    out, known = lower.out, node.range
    sign = lower.integer(node, size_for(known))[-1:] if known.low < 0 else ()
    if sign and not (size.range.within(SIGNED_WORD) and (out.hot or size_for(known) == 1)):
        out.check(is_negative(sign), "B")
        sign = ()
    report, detail = ("signed_subscript", [sign]) if sign else ("3", [])
    is_bounded = isinstance(size, Constant) or known.high <= size.range.low
    last = int(size.range.low)
    if known.high < 1 or known.low > size.range.high:
        out.check(is_zero((0,)), report, *detail)
    elif not out.hot and size_for(known) > 1 and known.high > last:
        lower.call("check_subscript", lower.word(node), lower.word(size))
    elif is_bounded:
        is_wrong = sums.is_outside(lower, node, 1, last)
        assert is_wrong
        if detail and size_for(known) == 1 and known.high > last:
            report, detail = "lowered_subscript", [is_wrong.operands[0]]  # which is in A already
        out.check(is_wrong, report, *detail)
    else:
        width = 1 if known.within(BYTE) and size.range.within(BYTE) else 2
        if known.low >= 1:
            is_wrong = below(lower.integer(size, width), lower.integer(node, width))
        else:
            is_wrong = ~below(sums.total(lower, node, width, -1), lower.integer(size, width))
        out.check(is_wrong, report, *detail)


def _is_cheap(lower: Lowering, node: Expression) -> bool:
    """Whether it is better evaluated twice than kept."""
    terms = linear(node).terms
    return len(terms) <= 1 and all(
        abs(factor) == 1 and lower.forms.is_simple(term) for term, factor in terms
    )
