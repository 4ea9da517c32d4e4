"""Lowers expressions whose values are texts, and the functions of those."""

from tapsmith.backends.z80.asm.instructions import Part, Symbol
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import temporaries
from tapsmith.backends.z80.low.nodes import Operand, Routine
from tapsmith.backends.z80.lower import addresses, functions
from tapsmith.backends.z80.lower.addresses import CHARACTERS
from tapsmith.backends.z80.lower.arguments import as_word, checked, plain_call
from tapsmith.backends.z80.lower.choices import choose
from tapsmith.backends.z80.lower.lifetimes import text_to_keep, uses_free_heap
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.routines import TEXT
from tapsmith.backends.z80.lower.views import has_view, view
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, commute, is_removable
from tapsmith.ir.linear import fits_word
from tapsmith.ir.nodes import Apply, Constant, Element, Expression, Invoke, Load
from tapsmith.ir.ranges import BYTE, WORD, rounded

_LONGEST_INLINE = 255
_TEMP_TOP = Symbol("temp_top")


def inline_text(text: str) -> bytes:
    return bytes([len(text)]) + text.encode("latin-1")


def is_inline(node: Expression) -> bool:
    return isinstance(node, Constant) and 0 < node.range.low <= _LONGEST_INLINE


def text(lower: Lowering, node: Expression) -> Operand:
    if isinstance(node, Load) and not lower.out.hot:
        return lower.call("text_load", low.constant(lower.forms.place(node).symbol))
    if has_view(lower, node):
        return view(lower, node).operand(lower)
    if isinstance(node, Element):
        return _any_element(lower, node)
    if isinstance(node, Invoke):
        return functions.invoke(lower, node)
    assert isinstance(node, Apply)
    return _operation(lower, node)


def _any_element(lower: Lowering, node: Element) -> Operand:
    """Of a name whose rank is not known, or that may be a plain string."""
    array, count = lower.storage.arrays[node.variable], len(node.operands)
    if addresses.may_be_undefined(node) and node.operands:
        addresses.check_exists(lower, array.descriptor)
    for axis, subscript in enumerate(node.operands):
        whole = checked(lower, subscript, WORD)
        later = node.operands[axis + 1 :]
        if not all(is_removable(x) and rounded(x.range).within(WORD) for x in later):
            whole = addresses.row_subscript(lower, array, axis, whole)
        lower.out.push(lower.word(whole))
    code = f"{'scf' if node.sliced else 'and a'} / call text_array_index"
    called = Routine("text_array_index", f"hl, a -> {TEXT}", pops=count, code=code)
    return lower.out.call(called, low.constant(array.descriptor), (count,))


def _operation(lower: Lowering, node: Apply) -> Operand:
    primitive, operands = node.primitive, node.operands
    if primitive is op.JOIN:
        return _joined(lower, node)
    if primitive in (op.SLICE, op.SLICE_FROM, op.CHARACTER):
        return _slice(lower, node)
    if primitive is op.TEXT_AND:
        return _conditional(lower, node)
    if primitive is op.REOPENED:
        value = lower.text(operands[0])
        lower.call("reopen_channel")
        return value
    if primitive is op.STR:
        return _digits(lower, operands[0])
    if primitive is op.CHR:
        return single(lower, code(lower, node))
    if primitive is op.READ_TEXT:
        return functions.read(lower, node)
    if primitive is op.VAL_TEXT:
        return functions.call_with_parameters(lower, "val_text", node, lower.text(operands[0]))
    return fail(lower, node, 4) if primitive is op.FAIL_TEXT else plain_call(lower, node)


def pieces(node: Expression) -> list[Expression]:
    """The texts that are joined to make one."""
    return [x for each in node.operands for x in pieces(each)] if applies(node, op.JOIN) else [node]


def _joined(lower: Lowering, node: Apply) -> Operand:
    """Hot code copies each piece straight to the end of the result, if none needs that memory."""
    parts = pieces(node)
    if not lower.out.hot or uses_free_heap(lower, *parts):
        return lower.call("text_join", second_of_pair(lower, *node.operands))
    start: Operand = ()
    end: Operand = ()
    for part in parts:
        piece = lower.text(part)
        start = start or lower.load_fixed(_TEMP_TOP, 2)
        end = lower.call("temp_put", end or start, piece[:2], piece[2:])
    lower.store_fixed(_TEMP_TOP, end)
    return start + lower.out.sum(2, [(end, 1), (start, -1)])


def fail(lower: Lowering, node: Apply, size: int) -> Operand:
    (report,) = node.operands
    assert isinstance(report, Constant)
    lower.out.report(str(report.value))
    return low.constant(0, size)


def single(lower: Lowering, character: Operand) -> Operand:
    """The text of one character, which lasts."""
    if not lower.out.hot:
        return lower.call("text_from_char", character)
    address = (*character, Symbol("character_page", part=Part.HIGH))
    lower.out.store(address, character, CHARACTERS)
    return address + low.constant(1)


def _digits(lower: Lowering, number: Expression) -> Operand:
    if not fits_word(number.range):
        return lower.call("num_to_text", lower.number(number))
    return lower.call(
        "word_to_text" if number.range.low >= 0 else "signed_to_text", lower.word(number)
    )


def second_of_pair(lower: Lowering, left: Expression, right: Expression) -> Operand:
    """Stacks the first of two texts for a routine, and gives the second."""
    lower.out.push(text_to_keep(lower, left, right))
    return lower.text(right)


def _slice(lower: Lowering, node: Apply) -> Operand:
    whole, *ends = node.operands
    value = text_to_keep(lower, whole, *ends)
    if node.primitive is op.SLICE:
        lower.out.push(value)
        return lower.call("text_slice", *(as_word(lower, end) for end in ends))
    if node.primitive is op.SLICE_FROM:
        return lower.call("text_from", value, as_word(lower, *ends))
    return lower.call("text_char", value, as_word(lower, *ends)) + low.constant(1)


def _conditional(lower: Lowering, node: Apply) -> Operand:
    out, (whole, condition) = lower.out, node.operands
    if commute(whole, condition):
        return choose(lower, node, 4, lower.text)
    value, size = text_to_keep(lower, whole, condition), temporaries(2)
    refused, done = out.new_block(), out.new_block()
    out.copy(size, value[2:])
    lower.branch(condition, done, refused)
    out.start(refused)
    out.copy(size, low.constant(0))
    out.jump(done)
    out.start(done)
    return value[:2] + low.lanes_of(size)


def code(lower: Lowering, node: Expression) -> Operand:
    """The first character of a text, or 0."""
    if applies(node, op.CHR):
        return lower.byte(checked(lower, node.operands[0], BYTE))
    if isinstance(node, Constant):
        return (ord(str(node.value)[:1] or "\0"),)
    if node.range.low == 0:
        return lower.call("text_code", lower.text(node))
    if has_view(lower, node):
        return lower.out.load(addresses.pointer(lower, view(lower, node).start), 1, CHARACTERS)
    return lower.out.load(lower.text(node)[:2], 1, CHARACTERS)


def length(lower: Lowering, node: Expression, size: int) -> Operand:
    if isinstance(node, Load) or (lower.out.hot and has_view(lower, node)):
        return lower.integer(view(lower, node).length, size)
    return lower.text(node)[2:]
