"""Selects the instructions that set the flags for a test."""

from tapsmith.backends.z80.asm.instructions import Condition
from tapsmith.backends.z80.asm.registers import OPPOSITE
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.nodes import Operand, Order
from tapsmith.backends.z80.select import table
from tapsmith.backends.z80.select.steps import Indirect, Steps


def select_flags(out: Steps, test: low.Test, indirect: Indirect | None = None) -> Condition:
    """Gives the condition that is then true if the test holds."""
    if test.order is None:
        return test.condition
    left, right = test.operands[:2]
    if test.condition in (Condition.Z, Condition.NZ):
        _equality(out, left, right, indirect)
        return test.condition
    holds = _below(out, left, right, test.order, indirect)
    return holds if test.condition is Condition.C else OPPOSITE[holds]


def _equality(out: Steps, left: Operand, right: Operand, indirect: Indirect | None) -> None:
    if indirect:
        out.add(
            table.COMPARE_WITH_MEMORY, right if left == indirect.value else left, indirect.address
        )
        return
    if low.constant_of(left) is not None or out.recency(right) > out.recency(left):
        left, right = right, left
    while len(left) > 1 and left[-1] == right[-1]:
        left, right = left[:-1], right[:-1]
    if len(left) > 1:
        significant = max((at + 1 for at, byte in enumerate(right) if byte != 0), default=0)
        out.add(table.compare_equality(len(left), significant), left, right)
    elif right == (0,):
        out.add(table.TEST_BYTE, left)
    else:
        out.add(table.COMPARE_BYTES, left, right)


def _below(
    out: Steps, left: Operand, right: Operand, order: Order, indirect: Indirect | None
) -> Condition:
    while len(left) > 1 and right[0] == 0:
        left, right = left[1:], right[1:]
    while len(left) > 1 and left[-1] == right[-1]:
        left, right, order = left[:-1], right[:-1], Order.UNSIGNED
    if right == (0,) and order is not Order.UNSIGNED:
        is_half = any(owner.size > 1 for owner in low.owners(left))
        out.add(table.TEST_SIGN if is_half else table.TEST_BYTE, left)
        return Condition.NZ if is_half else Condition.M
    if order is Order.UNSIGNED and right == (1, 0):
        _equality(out, left, (0, 0), None)
        return Condition.Z
    holds = Condition.M if order is Order.CLOSE else Condition.C
    if len(left) > 1 or order is Order.SIGNED:
        out.add(table.compare_order(len(left), order is Order.SIGNED), left, right)
    elif indirect and right == indirect.value:
        out.add(table.COMPARE_WITH_MEMORY, left, indirect.address)
    elif indirect:
        out.add(table.AT_MOST_MEMORY, right, indirect.address)
        return OPPOSITE[holds]
    elif out.recency(right) == len(out.steps) and not _is_variable(right):
        out.add(table.AT_MOST_BYTE, right, left)
        return OPPOSITE[holds]
    else:
        out.add(table.COMPARE_BYTES, left, right)
    return holds


def _is_variable(operand: Operand) -> bool:
    return any(owner.home for owner in low.owners(operand))
