"""Finds the address and the length of a text that lies in a variable or a constant."""

from functools import partial
from typing import NamedTuple

from tapsmith.backends.z80.low.nodes import Operand
from tapsmith.backends.z80.lower import addresses
from tapsmith.backends.z80.lower.addresses import CHARACTERS, Address, modular, word_at
from tapsmith.backends.z80.lower.arguments import checked
from tapsmith.backends.z80.lower.choices import first_that_holds
from tapsmith.backends.z80.lower.forms import Evaluated, size_for
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, derive, is_removable
from tapsmith.ir.facts import known_as
from tapsmith.ir.linear import fits_word, linear
from tapsmith.ir.nodes import Constant, Element, Expression, Load
from tapsmith.ir.ranges import WORD, Range

PARTS = (op.CHARACTER, op.SLICE, op.SLICE_FROM)
_LONGEST = Constant(65535)


class View(NamedTuple):
    """Its checks have been made, and its expressions can be evaluated later in the statement."""

    start: Address
    length: Expression

    def operand(self, lower: Lowering) -> Operand:
        return addresses.pointer(lower, self.start) + lower.word(self.length)


def has_view(lower: Lowering, text: Expression) -> bool:
    """Whether `view` can find a text. Outside hot code, most slices are left to the library."""
    if isinstance(text, Element):
        static = lower.storage.arrays[text.variable].shape
        return len(static or text.shape or ()) == len(text.operands) + 1
    if applies(text, *PARTS):
        return (lower.out.hot or _has_width(lower, text)) and has_view(lower, text.operands[0])
    return isinstance(text, Constant | Load)


def _has_width(lower: Lowering, text: Expression) -> bool:
    """Whether a part has a constant length, and its ends can be checked as subscripts are."""
    if not applies(text, op.SLICE):
        return applies(text, op.CHARACTER)
    first, last = (end.range for end in text.operands[1:])
    is_wide = text.range.constant and text.range.low > 0 and fits_word(first) and last.within(WORD)
    apart = linear(derive(op.SUBTRACT, *text.operands[:0:-1])) if is_wide else None
    is_fixed = apart is not None and not any(factor for _, factor in apart.terms)
    return is_fixed and is_removable(text.operands[2]) and (lower.out.hot or not text.reports)


def view(lower: Lowering, text: Expression) -> View:
    if isinstance(text, Constant):
        data = str(text.value).encode("latin-1")
        start = Address(lower.scope.literal(data), Constant(0), CHARACTERS)
        return View(start, Constant(len(data)))
    if isinstance(text, Load):
        owner = lower.forms.place(text).symbol
        if text.reports:
            addresses.check_exists(lower, owner)
        return View(Address(0, word_at(owner), CHARACTERS), word_at(owner + 2, text.range))
    if isinstance(text, Element):
        array, axis = lower.storage.arrays[text.variable], len(text.operands)
        return View(addresses.element(lower, text), addresses.size_of_axis(text, array, axis))
    whole, ends = view(lower, text.operands[0]), text.operands[1:]
    if not _has_width(lower, text):
        return _slice(lower, text, whole, [lower.evaluated(checked(lower, x, WORD)) for x in ends])
    bound, width = whole.length if text.reports else None, int(text.range.low)
    if width == 1:
        first = addresses.subscript(lower, ends[0], bound)
    else:  # the last end is the first with a constant added, and only it can be too high
        first = lower.evaluated(addresses.subscript(lower, ends[0], bound and _LONGEST))
        last = known_as(derive(op.ADD, first, width - 1), ends[1].range)
        addresses.subscript(lower, last, bound)
    return View(whole.start.plus(modular(op.ADD, first, -1)), Constant(width))


def _slice(lower: Lowering, text: Expression, whole: View, ends: list[Expression]) -> View:
    """A slice that runs backwards is empty, wherever it lies. Any other must lie in the text."""
    first, last = (*ends, whole.length)[:2]
    most = min(last.range.high, whole.length.range.high)
    lengths = Range(0, max(most - max(first.range.low, 1) + 1, 0))
    lengths = lengths.meet(text.range) or lengths
    skips = Range(0, max(min(first.range.high, most) - 1, 0))
    is_from_start = first.range == Range(1, 1)
    sizes = size_for(lengths), 0 if is_from_start else size_for(skips)

    def forwards() -> Operand:
        for is_wrong in _wrong_ends(first, last, whole.length) if text.reports else ():
            lower.out.check(lower.question(is_wrong), "3")
        skipped = derive(op.SUBTRACT, first, 1)
        length = lower.integer(derive(op.SUBTRACT, last, skipped), sizes[0])
        return length + (lower.integer(skipped, sizes[1]) if sizes[1] else ())

    if is_from_start or first.range.high <= last.range.low:
        found = forwards()
    else:
        is_forwards = partial(lower.branch, derive(op.AT_MOST, first, last))
        cases, size = [(is_forwards, forwards)], sum(sizes)
        found = first_that_holds(lower, cases, lambda: (0,) * size, size, is_rare_otherwise=True)
    start = whole.start
    if not is_from_start:
        start = start.plus(Evaluated(found[sizes[0] :], skips))
    return View(start, Evaluated(found[: sizes[0]], lengths))


def _wrong_ends(first: Expression, last: Expression, length: Expression) -> list[Expression]:
    tests = [derive(op.EQUAL, first, 0)]
    tests += [] if last is length else [derive(op.GREATER, last, length)]
    return [each for each in tests if each.range.high]
