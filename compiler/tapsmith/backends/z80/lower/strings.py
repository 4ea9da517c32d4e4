"""Lowers assignments to strings and to parts of them.

Hot code works in the variable's own block, in line, and calls the library only when that is too
small. Either way, the statement's temporaries are released at the end.
"""

from functools import partial

from tapsmith.analysis.flow.usage import stored_variable
from tapsmith.backends.z80.asm.instructions import Symbol
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import Question, below, is_zero
from tapsmith.backends.z80.low.nodes import Block, Operand, Routine
from tapsmith.backends.z80.lower import addresses, texts
from tapsmith.backends.z80.lower.addresses import CHARACTERS
from tapsmith.backends.z80.lower.assignments import store_at
from tapsmith.backends.z80.lower.choices import first_that_holds
from tapsmith.backends.z80.lower.functions import share_text
from tapsmith.backends.z80.lower.lifetimes import lasts, makes_temporaries, uses_free_heap
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.padding import padded, padding_of
from tapsmith.backends.z80.lower.routines import COPY_DOWN, COPY_UP
from tapsmith.backends.z80.lower.views import PARTS, has_view, view
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, derive, effects, is_removable, variables
from tapsmith.ir.nodes import Assign, Constant, Element, Expression, Load, Variable
from tapsmith.ir.ranges import TRUE as ONE
from tapsmith.ir.ranges import Range

_LENGTH, _CAPACITY = 2, 4  # offsets in a variable, after its address
_LONGEST_COPIED = 8  # a constant of more characters is quicker to share
_LONGEST_UNROLLED = 8


def assign_text(lower: Lowering, variable: Variable, value: Expression) -> None:
    storage = lower.storage
    if lower.scope.leaves_long_joins and _needs_temporaries(lower, variable, value):
        lower.call("text_release")
    if variable.array:
        descriptor = storage.arrays[variable].descriptor
        lower.call("text_array_assign", low.constant(descriptor), lower.text(value))
        return
    owner, (first, *others) = storage.scalars[variable].symbol, texts.pieces(value)
    if lower.out.hot and _only_shares(lower, variable):
        share_text(lower, owner, _lasting(lower, value))
    elif lower.out.hot and (padding := padding_of(value)):
        _replace(lower, owner, padded(lower, *padding), value.range)
        first = padding[0]
    elif lower.out.hot and _is_independent(lower, others, variable):
        _assign_piece(lower, variable, first)
        for piece in others:
            _append(lower, owner, piece)
    elif lower.out.hot and _is_part(first, variable) and _is_one_character(others):
        kept, character = lower.text(first), texts.code(lower, *others)
        lower.call("text_narrow", low.constant(owner), kept)
        _append_character(lower, owner, character)
    else:
        _assign_by_library(lower, variable, value)
        return
    if makes_temporaries(lower, first, *others):
        lower.call("text_release")


def _assign_by_library(lower: Lowering, variable: Variable, value: Expression) -> None:
    (first, *others), owner = texts.pieces(value), lower.storage.scalars[variable].symbol
    if others and _is_itself(first, variable):
        lower.discard(first)
        tail = others[0]
        for piece in others[1:]:
            tail = derive(op.JOIN, tail, piece)
        if tail.range == ONE:
            name, operand = "text_append_char", texts.code(lower, tail)
        else:
            name, operand = "text_append", lower.text(tail)
    elif _prepends_character(variable, value):
        name, operand = "text_prepend_char", texts.code(lower, value.operands[0])
    elif _can_last(lower, value) and variable not in lower.storage.sliced:
        name, operand = "text_assign_literal", _lasting(lower, value)
    else:
        name, operand = "text_assign", lower.text(value)
    lower.call(name, low.constant(owner), operand)


def _assign_piece(lower: Lowering, variable: Variable, piece: Expression) -> None:
    owner = lower.storage.scalars[variable].symbol
    if _is_itself(piece, variable):
        lower.discard(piece)
    elif _is_tail(piece, variable):
        _drop_first(lower, owner, piece)
    elif _is_part(piece, variable):
        lower.call("text_narrow", low.constant(owner), lower.text(piece))
    elif lasts(lower, piece) and piece.range.high > _LONGEST_COPIED:
        _assign_by_library(lower, variable, piece)
    else:
        _replace(lower, owner, lower.text(piece), piece.range)


def _drop_first(lower: Lowering, owner: Symbol, tail: Expression) -> None:
    """Does text_narrow's work, if only the low bytes of the length and the capacity change."""
    out = lower.out
    unusual, owns, shares = out.rare_block(), out.new_block(), out.new_block()
    onward, done = out.new_block(), out.new_block()
    lower.discard(tail.operands[0])
    length = lower.load_fixed(owner + _LENGTH, 1)
    _go_on_if(lower, ~below(length, (2,)), unusual)
    capacity = lower.load_fixed(owner + _CAPACITY, 1)
    out.branch(is_zero(capacity), shares, owns)
    out.start(shares)
    out.branch(is_zero(lower.load_fixed(owner + (_CAPACITY + 1), 1)), onward, unusual)
    out.start(owns)
    lower.store_fixed(owner + _CAPACITY, out.add(capacity, -1))
    out.jump(onward)
    out.start(onward)
    lower.store_fixed(owner + _LENGTH, out.add(length, -1))
    lower.store_fixed(owner, out.add(lower.load_fixed(owner, 2), 1))
    out.jump(done)
    out.start(unusual)
    lower.call("text_narrow", low.constant(owner), lower.text(tail))
    out.jump(done)
    out.start(done)


def _replace(lower: Lowering, owner: Symbol, text: Operand, lengths: Range) -> None:
    """A block of a page or more is left to the library, which frees what is not needed."""
    out = lower.out
    unsuited, done = out.rare_block(), out.new_block()
    for high_byte in (text[3:], lower.load_fixed(owner + (_CAPACITY + 1), 1)):
        _go_on_if(lower, is_zero(high_byte), unsuited)
    capacity, length = lower.load_fixed(owner + _CAPACITY, 1), text[2:3]
    if lengths.high:
        _go_on_if(lower, below(out.add(length, -1), capacity), unsuited)  # and it is not empty
    else:
        _go_on_if(lower, ~is_zero(capacity), unsuited)
    lower.store_fixed(owner + _LENGTH, length)
    if lengths.high:
        known = lengths.clip(1, 255) or ONE
        _copy(lower, lower.load_fixed(owner, 2), text[:2] + (*length, 0), known)
    out.jump(done)
    out.start(unsuited)
    lower.call("text_assign", low.constant(owner), text)
    out.jump(done)
    out.start(done)


def _append(lower: Lowering, owner: Symbol, piece: Expression) -> None:
    out = lower.out
    if piece.range == ONE:
        _append_character(lower, owner, texts.code(lower, piece))
        return
    done = out.new_block()
    if applies(piece, op.TEXT_AND) and is_removable(piece.operands[0]):
        lower.branch(piece.operands[1], wanted := out.new_block(), done)
        out.start(wanted)
        _append(lower, owner, piece.operands[0])
    else:
        text, full = lower.text(piece), out.rare_block()
        length = lower.load_fixed(owner + _LENGTH, 2)
        total = out.sum(2, [(length, 1), (text[2:], 1)])
        _go_on_if(lower, ~below(lower.load_fixed(owner + _CAPACITY, 2), total), full)
        lower.store_fixed(owner + _LENGTH, total)
        _copy(lower, out.sum(2, [(lower.load_fixed(owner, 2), 1), (length, 1)]), text, piece.range)
        out.jump(done)
        out.start(full)
        lower.call("text_append", low.constant(owner), text)
    out.jump(done)
    out.start(done)


def _append_character(lower: Lowering, owner: Symbol, character: Operand) -> None:
    """A length is at most its capacity, unless that is 0, so their low bytes can show room."""
    out = lower.out
    full, done = out.rare_block(), out.new_block()
    length = lower.load_fixed(owner + _LENGTH, 2)
    _go_on_if(lower, below(length[:1], lower.load_fixed(owner + _CAPACITY, 1)), full)
    lower.store_fixed(owner + _LENGTH, out.add(length[:1], 1))
    out.store(out.sum(2, [(lower.load_fixed(owner, 2), 1), (length, 1)]), character, CHARACTERS)
    out.jump(done)
    out.start(full)
    lower.call("text_append_char", low.constant(owner), character)
    out.jump(done)
    out.start(done)


def _go_on_if(lower: Lowering, question: Question, otherwise: Block) -> None:
    lower.out.branch(question, onward := lower.out.new_block(), otherwise)
    lower.out.start(onward)


def _copy(lower: Lowering, target: Operand, text: Operand, lengths: Range) -> None:
    """Copies a text upwards, from its first character."""
    out, source = lower.out, text[:2]
    if lengths == ONE:
        out.store(target, out.load(source, 1, CHARACTERS), CHARACTERS)
    elif lengths.constant and 0 < lengths.low <= _LONGEST_UNROLLED:
        code = " / ".join(["ldi"] * int(lengths.low))
        out.call(Routine("ldi", "de, hl ->", code=code), target, source)
    elif lengths.low:
        out.call(COPY_UP, target, source, text[2:])
    else:
        lower.call("text_copy", target, source, text[2:])


def overwrite(lower: Lowering, target: Expression, value: Expression) -> None:
    if lower.out.hot and target.range == ONE != value.range and has_view(lower, target):
        store_at(lower, view(lower, target).start, _first_or_space(lower, lower.text(value)))
        return
    fits = target.range.constant and target.range == value.range and has_view(lower, target)
    if fits and target.range == ONE:
        store_at(lower, view(lower, target).start, texts.code(lower, value))
    elif fits and lower.out.hot and not _may_overlap(lower, target, value):
        start, text = view(lower, target).start, lower.text(value)
        _copy(lower, addresses.pointer(lower, start), text, value.range)
    elif fits and lower.out.hot and isinstance(target, Element) and _is_shift(lower, value):
        _shift(lower, target, value)
    else:
        lower.call("text_overwrite", texts.second_of_pair(lower, target, value))


def _is_shift(lower: Lowering, value: Expression) -> bool:
    """Whether it is like `r$(2 TO )+r$(1)`: one character, before or after a longer part."""
    if not applies(value, op.JOIN) or makes_temporaries(lower, *value.operands):
        return False
    character, part = sorted(value.operands, key=lambda each: each.range.high)
    is_long = part.range.constant and part.range.low > 1
    return character.range == ONE and is_long and has_view(lower, part) and not effects(value)


def _shift(lower: Lowering, row: Element, value: Expression) -> None:
    """The part may lie in the row itself, so copying starts at the end that it moves towards."""
    out, (left, right), count = lower.out, value.operands, int(row.range.low) - 1
    start = addresses.pointer(lower, view(lower, row).start)
    if left.range == ONE:
        character, source = texts.code(lower, left), lower.text(right)[:2]
        out.call(COPY_DOWN, out.add(start, count), out.add(source, count - 1), low.constant(count))
        out.store(start, character, CHARACTERS)
    else:
        source, character = lower.text(left)[:2], texts.code(lower, right)
        out.call(COPY_UP, start, source, low.constant(count))
        out.store(out.add(start, count), character, CHARACTERS)


def _first_or_space(lower: Lowering, text: Operand) -> Operand:
    out = lower.out
    first = partial(out.branch, ~is_zero(text[2:])), partial(out.load, text[:2], 1, CHARACTERS)
    return first_that_holds(lower, [first], lambda: (ord(" "),), 1, is_rare_otherwise=True)


def _may_overlap(lower: Lowering, target: Expression, value: Expression) -> bool:
    """Two whole rows of an array are either apart or the same."""
    are_rows = isinstance(target, Element) and isinstance(value, Element)
    return not (are_rows or _is_independent(lower, [value], stored_variable(target)))


def _is_independent(lower: Lowering, pieces: list[Expression], variable: Variable) -> bool:
    """Whether these give the same if the variable is changed before they are evaluated."""
    return variable not in variables(*pieces) and not uses_free_heap(lower, *pieces)


def _needs_temporaries(lower: Lowering, variable: Variable, value: Expression) -> bool:
    """Hot code joins independent pieces in the variable itself."""
    first, *others = texts.pieces(value)
    is_in_place = lower.out.hot and not variable.array and _is_independent(lower, others, variable)
    return uses_free_heap(lower, first if is_in_place else value)


def _is_one_character(pieces: list[Expression]) -> bool:
    return len(pieces) == 1 and pieces[0].range == ONE


def _is_itself(node: Expression, variable: Variable) -> bool:
    return isinstance(node, Load) and node.variable is variable


def _is_tail(node: Expression, variable: Variable) -> bool:
    """Whether it is `a$(2 TO )`."""
    if not (applies(node, op.SLICE_FROM) and _is_itself(node.operands[0], variable)):
        return False
    return isinstance(start := node.operands[1], Constant) and start.value == 2


def _is_part(node: Expression, variable: Variable) -> bool:
    if not applies(node, *PARTS):
        return False
    return _is_itself(node.operands[0], variable) or _is_part(node.operands[0], variable)


def _only_shares(lower: Lowering, variable: Variable) -> bool:
    """Whether a variable never has a block of the heap."""
    writers = lower.storage.writers[variable]
    return all(isinstance(each, Assign) and _can_last(lower, each.operands[0]) for each in writers)


def _can_last(lower: Lowering, node: Expression) -> bool:
    return lasts(lower, node) or (node.range == ONE and not makes_temporaries(lower, node))


def _lasting(lower: Lowering, node: Expression) -> Operand:
    return lower.text(node) if lasts(lower, node) else texts.single(lower, texts.code(lower, node))


def _prepends_character(variable: Variable, value: Expression) -> bool:
    if not applies(value, op.JOIN):
        return False
    head, rest = value.operands
    return _is_itself(rest, variable) and not rest.reports and head.range == ONE
