"""Lowers DIM."""

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.nodes import Operand
from tapsmith.backends.z80.lower import addresses
from tapsmith.backends.z80.lower.arguments import checked
from tapsmith.backends.z80.lower.commands import fill
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.storage.pages import FILLED_AT_ONCE
from tapsmith.backends.z80.storage.places import DIMENSIONS, RANK, Array, Storage
from tapsmith.ir.nodes import Constant, Dim
from tapsmith.ir.ranges import WORD

_LARGEST_DIMENSION = Constant(65281)
_BLOCK, _WORTH_PUSHING = 64, 512  # bytes


def leave_to_dims(storage: Storage, use: MemoryUse) -> None:
    """Has large arrays filled by their DIMs, which are as quick as start_up and may never run."""
    for array in storage.arrays.values():
        array.left_to_dim = bool(array.shape) and _suits_pushing(array.size, use)


def _suits_pushing(size: int, use: MemoryUse) -> bool:
    """An interrupt routine that is not the ROM's might go too deep below the stack."""
    return size >= _WORTH_PUSHING and not (use.calls_code or use.chained)


def dimension(lower: Lowering, statement: Dim, is_zeroed: bool) -> None:
    """`is_zeroed` if nothing can have changed the array's memory since the program started."""
    array = lower.storage.arrays[statement.variable]
    if not array.shape:
        _on_heap(lower, statement, array)
        return
    for size in statement.operands:
        lower.discard(size)
    start, blank = low.constant(array.start), (0 if array.form else ord(" "),)
    if array.sheet is not None:
        lower.call("fill_rows", start, blank, (array.rows[1] // FILLED_AT_ONCE, array.rows[0]))
    elif statement.contents is None and not (array.is_zeroed and is_zeroed):
        fill(lower, start, blank, Constant(_push_most(lower, array, blank)))
    if array.described:
        lower.store_fixed(array.descriptor, start)


def _push_most(lower: Lowering, array: Array, blank: Operand) -> int:
    """Fills all but the start of a large array by the stack, and gives the size that is left."""
    left = array.size
    if _suits_pushing(left, lower.scope.use):
        while blocks := min(left // _BLOCK - 1, 255):
            lower.call("push_blocks", low.constant(array.start + left), blank, (blocks,))
            left -= blocks * _BLOCK
    return left


def _on_heap(lower: Lowering, statement: Dim, array: Array) -> None:
    for axis, size in enumerate(statement.operands):
        allowed = addresses.subscript(lower, checked(lower, size, WORD), _LARGEST_DIMENSION)
        lower.store_fixed(array.descriptor + (DIMENSIONS + 2 * axis), lower.word(allowed))
    lower.store_fixed(array.descriptor + RANK, (len(statement.operands),))
    if statement.contents is None:
        lower.call(
            "array_dim", low.constant(array.descriptor), (array.form.size if array.form else 0,)
        )
