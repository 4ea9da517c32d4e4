"""Makes one block move of a loop that only copies or fills a run of elements."""

from typing import NamedTuple

from tapsmith.backends.z80.low.nodes import Block
from tapsmith.backends.z80.lower import addresses
from tapsmith.backends.z80.lower.assignments import assign_number, store_element
from tapsmith.backends.z80.lower.counting import Counting, counting, walks
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.routines import COPY_DOWN, COPY_UP
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import derive, effects, is_removable, variables
from tapsmith.ir.ranges import SIGNED_WORD

_LEAST_TRIPS = 4  # on average, to repay working out the count and the addresses


class ElementLoop(NamedTuple):
    """A block that stores an element, steps a counter by one, and repeats while it is in range."""

    target: ir.Element
    value: ir.Expression
    counting: Counting


def element_loop(lower: Lowering, block: ir.Block, entries: float) -> ElementLoop | None:
    """`entries` is how often the block is entered from outside."""
    if block.weight < _LEAST_TRIPS * entries or block.end.targets[:1] != [block]:
        return None
    match block.statements:
        case [ir.Store(operands=[ir.Element(type=op.Type.NUMBER) as target, value]), *rest] if (
            is_removable(target, value) and (counts := counting(lower, rest, SIGNED_WORD))
        ):
            loop = ElementLoop(target, value, counts)
            return loop if _is_block_move(lower, loop) else None
    return None


def _is_block_move(lower: Lowering, loop: ElementLoop) -> bool:
    target, value, counter = loop.target, loop.value, loop.counting.counter.variable

    def is_run(node: ir.Element) -> bool:
        return target.variable not in variables(*node.operands) and walks(lower, node, counter)

    if effects(target, value) or not is_run(target):
        return False
    if variables(value).isdisjoint((counter, target.variable)):
        return True
    return (
        isinstance(value, ir.Element)
        and lower.forms.form(value) is lower.forms.form(target)
        and is_run(value)
    )


def move_elements(lower: Lowering, loop: ElementLoop, one_by_one: Block, done: Block) -> None:
    """Does all the trips of a loop. One that is entered past its limit is left to `one_by_one`."""
    out, (target, value, (counter, step, limit)) = lower.out, loop
    size = lower.storage.arrays[target.variable].item_size
    is_copy = counter.variable in variables(value)
    more = derive(op.SUBTRACT, *(limit, counter)[::step])  # trips, after the first
    lower.branch(derive(op.AT_LEAST, more, int(not is_copy)), onward := out.new_block(), one_by_one)
    out.start(onward)
    if is_copy:
        assert isinstance(value, ir.Element)
        source = addresses.pointer(lower, addresses.element(lower, value))
        start = addresses.pointer(lower, addresses.element(lower, target))
    else:  # each element is copied from the one before
        store_element(lower, target, value)
        source = addresses.pointer(lower, addresses.element(lower, target))
        start = out.add(source, size * step)
    count = out.sum(2, [(lower.word(more), size)], size * is_copy)
    last_byte, move = (0, COPY_UP) if step > 0 else (size - 1, COPY_DOWN)
    out.call(move, out.add(start, last_byte), out.add(source, last_byte), count)
    assign_number(lower, counter.variable, derive(op.ADD, limit, step))
    out.jump(done)
