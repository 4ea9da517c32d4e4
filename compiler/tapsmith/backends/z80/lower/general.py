"""Finds and moves the numbers that are stored in general form."""

from tapsmith.backends.z80.asm.instructions import Condition, Symbol
from tapsmith.backends.z80.general import number_bytes
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import Question, is_zero, temporaries
from tapsmith.backends.z80.low.nodes import Operand
from tapsmith.backends.z80.lower import addresses
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir.linear import fits_word
from tapsmith.ir.nodes import Constant, Element, Expression, Load, Role
from tapsmith.ir.ranges import SIGNED_WORD

_FIELDS = ((0, 1), (1, 2), (3, 2))  # the offsets and sizes of what goes in A, HL and DE


def undefined_report(node: Load) -> str:
    return "2" if node.variable.role is Role.USER else "1"


def fixed_place(lower: Lowering, node: Expression, floating: bool = False) -> Symbol | None:
    """Where a number lies in general form, if no code is needed to find that."""
    if isinstance(node, Constant):
        value = node.range.low
        return lower.scope.literal(number_bytes(float(value) if floating and value else value))
    if isinstance(node, Load) and lower.forms.is_general(node) and not node.reports:
        return lower.forms.place(node).symbol
    return None


def was_just_stored(lower: Lowering, node: Expression) -> bool:
    """Whether the last thing done was to finish storing this variable, in line."""
    last, place = lower.out.block.operations[-1:], fixed_place(lower, node)
    if not (last and place and isinstance(last[0], low.Store)):
        return False
    return last[0].operands[0] == low.constant(place + _FIELDS[-1][0])


def pointer(lower: Lowering, node: Expression) -> Operand:
    """The address of a constant, a variable or an element that is in general form."""
    if isinstance(node, Element):
        return addresses.pointer(lower, addresses.element(lower, node))
    if place := fixed_place(lower, node):
        return low.constant(place)
    assert isinstance(node, Load)
    address = low.constant(lower.forms.place(node).symbol)
    lower.call("is_undefined", address)
    lower.out.check(Question(Condition.Z), undefined_report(node))
    return address


def load(lower: Lowering, node: Expression) -> Operand:
    if lower.out.hot and isinstance(node, Constant):
        return (*number_bytes(float(node.range.low)), None, None)[:5]
    if lower.out.hot and (place := fixed_place(lower, node)):
        return tuple(x for at, size in _FIELDS for x in lower.load_fixed(place + at, size))
    return lower.call("num_load", pointer(lower, node))


def store(lower: Lowering, place: Symbol, node: Expression) -> None:
    is_in_memory = lower.forms.is_general(node) or isinstance(node, Constant)
    if node.range.within(SIGNED_WORD) and lower.forms.is_integer(node):
        value = lower.word(node)
        if lower.out.hot:
            lower.store_fixed(place + 1, value)
            lower.store_fixed(place, (0,))
        else:
            lower.call("store_integer", value, low.constant(place))
    elif is_in_memory and not (lower.out.hot and fixed_place(lower, node)):
        lower.call("num_copy", pointer(lower, node), low.constant(place))
    else:
        put(lower, place, lower.number(node))


def put(lower: Lowering, place: Symbol, number: Operand) -> None:
    if not lower.out.hot:
        lower.call("num_store", number, low.constant(place))
        return
    for at, size in _FIELDS:
        if number[at] is not None:
            lower.store_fixed(place + at, number[at : at + size])


def whole(lower: Lowering, node: Expression, size: int) -> Operand:
    """The low bytes of a whole number that is worked out in general form."""

    def converted() -> Operand:
        name = "num_to_bits" if fits_word(node.range) else "num_to_long"
        return lower.call(name, lower.number(node))[:size]

    out = lower.out
    if not (out.hot and (place := fixed_place(lower, node))):
        return converted()
    result = temporaries(size)
    small, rare, done = out.new_block(), out.rare_block(), out.new_block()
    out.branch(is_zero(lower.load_fixed(place, 1)), small, rare)
    out.start(small)
    out.copy(result, lower.resized(lower.load_fixed(place + 1, min(size, 2)), node.range, size))
    out.jump(done)
    out.start(rare)
    out.copy(result, converted())
    out.jump(done)
    out.start(done)
    return low.lanes_of(result)
