"""Makes one block move of a loop that only copies or fills a run of elements."""

from typing import NamedTuple

from tapsmith.backends.z80.low.nodes import Block
from tapsmith.backends.z80.lower import addresses
from tapsmith.backends.z80.lower.assignments import assign_number, store_element
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.routines import COPY_DOWN, COPY_UP
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, derive, effects, is_removable, variables
from tapsmith.ir.linear import Linear, linear
from tapsmith.ir.ranges import SIGNED_WORD

_LEAST_TRIPS = 4  # on average, to repay working out the count and the addresses


class ElementLoop(NamedTuple):
    """A block that stores an element, steps a counter by one, and repeats while it is in range."""

    target: ir.Element
    value: ir.Expression
    counter: ir.Load
    step: int
    limit: ir.Expression


def element_loop(lower: Lowering, block: ir.Block, entries: float) -> ElementLoop | None:
    """`entries` is how often the block is entered from outside."""
    if block.weight < _LEAST_TRIPS * entries or block.end.targets[:1] != [block]:
        return None
    match block.statements:
        case [
            ir.Store(operands=[ir.Element(type=op.Type.NUMBER) as target, value]),
            ir.Assign(variable=stepped, operands=[following]),
            ir.Branch(operands=[ir.Apply(operands=[ir.Load(variable=tested), limit]) as test]),
        ] if stepped is tested and is_removable(target, value, following, test):
            pass
        case _:
            return None
    match linear(following):
        case Linear([(ir.Load() as counter, 1)], 1 | -1 as step) if counter.variable is stepped:
            pass
        case _:
            return None
    if applies(test, op.NOT_EQUAL) and isinstance(limit, ir.Constant):
        limit = ir.Constant(int(limit.range.low) - step)
        if (counter.range.high if step > 0 else counter.range.low) != limit.value:
            return None
    elif not applies(test, op.AT_MOST if step > 0 else op.AT_LEAST):
        return None
    loop = ElementLoop(target, value, counter, step, limit)
    is_whole = all(each.range.within(SIGNED_WORD) for each in (counter, limit))
    is_steady = lower.forms.is_simple(limit) and stepped not in variables(limit)
    return loop if is_whole and is_steady and _is_block_move(lower, loop) else None


def _is_block_move(lower: Lowering, loop: ElementLoop) -> bool:
    target, value, counter = loop.target, loop.value, loop.counter.variable
    if effects(target, value) or not _walks(lower, target, counter, target.variable):
        return False
    if variables(value).isdisjoint((counter, target.variable)):
        return True
    return (
        isinstance(value, ir.Element)
        and lower.forms.form(value) is lower.forms.form(target)
        and _walks(lower, value, counter, target.variable)
    )


def _walks(lower: Lowering, node: ir.Element, counter: ir.Variable, changed: ir.Variable) -> bool:
    """Whether an element is the next in memory, each time that the counter goes up by one."""
    array = lower.storage.arrays[node.variable]
    rank = len(array.shape or node.shape or ())
    if changed in variables(*node.operands) or rank != len(node.operands):
        return False
    moving = [at for at, each in enumerate(node.operands) if counter in variables(each)]
    if len(moving) != 1 or not node.operands[moving[0]].range.exact:
        return False
    terms = [x for x in linear(node.operands[moving[0]]).terms if counter in variables(x[0])]
    is_unit = len(terms) == 1 and isinstance(terms[0][0], ir.Load) and terms[0][1] == 1
    if array.shape:
        return is_unit and array.strides[moving[0]] == array.item_size
    return is_unit and moving[0] == len(node.operands) - 1


def move_elements(lower: Lowering, loop: ElementLoop, one_by_one: Block, done: Block) -> None:
    """Does all the trips of a loop. One that is entered past its limit is left to `one_by_one`."""
    out, (target, value, counter, step, limit) = lower.out, loop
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
