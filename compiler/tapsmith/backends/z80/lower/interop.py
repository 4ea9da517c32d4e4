"""Lowers those operations of mixed running that are quicker in line than as calls."""

from tapsmith.backends.z80.asm.instructions import Condition, Symbol
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import Question, below
from tapsmith.backends.z80.low.nodes import Operand, Routine
from tapsmith.backends.z80.lower.arguments import as_word, plain_call
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.routines import routine_for
from tapsmith.ir import interop, ranges
from tapsmith.ir.nodes import Apply

#: A report that only mixed running has. It retries the statement.
WRONG_GUESS = "wrong_guess"

# These read a variable in the ROM's form, and leave the zero flag set if it is such an integer.
_TEST_FORM = "inc hl / ld a,(hl) / inc hl / or (hl) / inc hl"
_READ_BYTE = Routine("read_byte", "hl -> e", code=f"{_TEST_FORM} / ld e,(hl) / inc hl / or (hl)")
_READ_WORD = Routine("read_word", "hl -> de", code=f"{_TEST_FORM} / ld e,(hl) / inc hl / ld d,(hl)")
_STORE_WORD = Routine("store_word", "hl ->")
_ASSIGN_INTEGER = Routine("assign_integer", "de, a, hl ->")


def word_at(lower: Lowering, node: Apply, size: int) -> Operand:
    return lower.out.load(as_word(lower, *node.operands), 2, low.MACHINE)


def slot_word(lower: Lowering, node: Apply, size: int) -> Operand:
    if not lower.out.hot:
        return plain_call(lower, node)
    out, limit = lower.out, int(node.operands[1].range.high)
    is_byte = limit <= ranges.BYTE.high
    value = out.call(_READ_BYTE if is_byte else _READ_WORD, as_word(lower, node.operands[0]))
    out.check(Question(Condition.NZ), WRONG_GUESS)
    # The limit is a power of two less one, so the top byte decides.
    if (top := limit if is_byte else limit >> 8) < ranges.BYTE.high:
        out.check(~below(value[-1:], (top + 1,)), WRONG_GUESS)
    return value


def set_word(address: Symbol | int, lower: Lowering, node: Apply) -> None:
    lower.store_fixed(address, as_word(lower, node.operands[-1]))


def put_word(lower: Lowering, node: Apply) -> None:
    set_word(int(node.operands[0].range.low), lower, node)


def store_integer(lower: Lowering, node: Apply) -> None:
    (value,) = node.operands
    if value.range.within(ranges.WORD):
        lower.out.call(_STORE_WORD, lower.word(value))
    else:
        lower.out.call(routine_for(interop.STORE_NUMBER), lower.number(value))


def assign_integer(lower: Lowering, node: Apply) -> None:
    value, place = node.operands
    *word, sign = lower.resized(lower.word(value), value.range, 3)
    lower.out.call(_ASSIGN_INTEGER, tuple(word), (sign,), as_word(lower, place))
