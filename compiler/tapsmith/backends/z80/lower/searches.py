"""Lets a loop that looks for a byte skip, with CPIR, the trips that cannot find it.

The skip comes after a trip whose test has failed. So the checks of all that the loop does not
change have been passed, and only the end of the text or the array is left to check.
"""

from typing import NamedTuple

from tapsmith.analysis.flow.loops import Loop
from tapsmith.backends.z80.low.nodes import Block, Operand, Routine
from tapsmith.backends.z80.lower import addresses, texts
from tapsmith.backends.z80.lower.addresses import CHARACTERS, Address
from tapsmith.backends.z80.lower.assignments import assign_number
from tapsmith.backends.z80.lower.counting import Counting, counting, keeps_step, walks
from tapsmith.backends.z80.lower.forms import Evaluated, size_for
from tapsmith.backends.z80.lower.lifetimes import makes_temporaries
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.views import has_view, view
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import action_of, applies, derive, effects, variables
from tapsmith.ir.facts import known_as
from tapsmith.ir.linear import fits_word
from tapsmith.ir.ranges import WORD, Range

_LEAST_TRIPS = 6  # on average from one stop to the next, to repay setting CPIR up
_SEARCH = Routine("cpir", "hl, bc, a -> bc", code="cpir", keeps_memory=True)
#: The tests, and which of a branch's targets each takes for operands that differ.
_MISSES = {op.EQUAL: 1, op.NOT_EQUAL: 0}
_MISSES |= {text: _MISSES[like] for text, like in op.TEXT_COMPARISONS.items() if like in _MISSES}


class Search(NamedTuple):
    """A loop that does nothing but count, until `probe` starts with the same byte as `wanted`."""

    probe: ir.Expression  # an element, or a part of a text
    wanted: ir.Expression
    counting: Counting
    miss: int  # which of the header's targets is the step
    stops: float  # how often the loop is entered, or finds something


def search_of(lower: Lowering, loop: Loop, entries: float) -> Search | None:
    """`entries` is how often the loop is entered from outside."""
    header = loop.header
    test = header.end.operands[0] if isinstance(header.end, ir.Branch) else None
    if not (isinstance(test, ir.Apply) and test.primitive in _MISSES) or effects(test):
        return None
    miss = _MISSES[test.primitive]
    latch, hit = header.end.targets[miss], header.end.targets[1 - miss]
    if latch.end.targets[:1] != [header] or not all(map(_is_poll, header.body)):
        return None
    stops = entries + hit.weight * (hit in loop.blocks)
    counts = counting(lower, latch.statements, WORD)
    if not counts or counts.step < 0 or header.weight < _LEAST_TRIPS * stops:
        return None
    counter = counts.counter.variable
    if makes_temporaries(lower, test):
        return None
    for side, wanted in (test.operands, test.operands[::-1]):
        probe = side.operands[0] if applies(side, op.CODE) else side
        if _is_probe(lower, probe, counter) and _is_steady(lower, wanted, counter):
            return Search(probe, wanted, counts, miss, stops)
    return None


def _is_poll(statement: ir.Statement) -> bool:
    action = action_of(statement)
    return action is not None and action.primitive is op.POLL_SCROLLS


def _is_probe(lower: Lowering, node: ir.Expression, counter: ir.Variable) -> bool:
    """Whether its first byte is the next in memory on each trip. A text must never be empty."""
    if isinstance(node, ir.Element) and node.type is op.Type.NUMBER:
        return lower.storage.arrays[node.variable].item_size == 1 and walks(lower, node, counter)
    if not applies(node, op.CHARACTER, op.SLICE) or node.range.low < 1:
        return False
    whole, *ends = node.operands
    is_fixed = has_view(lower, whole) and counter not in variables(whole)
    return is_fixed and all(keeps_step(each, counter) and fits_word(each.range) for each in ends)


def _is_steady(lower: Lowering, node: ir.Expression, counter: ir.Variable) -> bool:
    suits = fits_word(node.range) if node.type is op.Type.NUMBER else has_view(lower, node)
    return suits and counter not in variables(node)


def skip_ahead(lower: Lowering, search: Search, step: Block) -> None:
    """Leaves the counter one short of the next trip that may find something, or of the last."""
    out, (counter, _, limit) = lower.out, search.counting
    _go_on_if(lower, derive(op.LESS, counter, limit), step)
    left = Range(1, max(limit.range.high - counter.range.low, 1))
    trips = Evaluated(lower.integer(derive(op.SUBTRACT, limit, counter), size_for(left)), left)
    start, last, size = _place(lower, search.probe, counter.variable)
    if search.probe.reports:  # a trip that runs off the end must be made, for its report
        _go_on_if(lower, derive(op.AT_MOST, derive(op.ADD, last, trips), size), step)
    wanted = _first_byte(lower, search.wanted)
    unseen = out.call(_SEARCH, addresses.pointer(lower, start.plus(1)), lower.word(trips), wanted)
    rest = Evaluated(unseen, Range(0, left.high - 1))
    before = derive(op.SUBTRACT, derive(op.SUBTRACT, limit, rest), 1)
    assign_number(lower, counter.variable, known_as(before, counter.range))
    out.jump(step)


def _place(
    lower: Lowering, probe: ir.Expression, counter: ir.Variable
) -> tuple[Address, ir.Expression, ir.Expression]:
    """The probe's address, the highest subscript that moves, and the most that this may be."""
    if isinstance(probe, ir.Element):
        axis = next(at for at, each in enumerate(probe.operands) if counter in variables(each))
        size = addresses.size_of_axis(probe, lower.storage.arrays[probe.variable], axis)
        return addresses.element(lower, probe), probe.operands[axis], size
    whole, first = view(lower, probe.operands[0]), probe.operands[1]
    return whole.start.plus(addresses.modular(op.ADD, first, -1)), probe.operands[-1], whole.length


def _first_byte(lower: Lowering, node: ir.Expression) -> Operand:
    """Any byte will do for an empty text, which no probe equals."""
    if node.type is op.Type.NUMBER:
        return lower.byte(node)
    if node.range.low:
        return texts.code(lower, node)
    return lower.out.load(addresses.pointer(lower, view(lower, node).start), 1, CHARACTERS)


def _go_on_if(lower: Lowering, test: ir.Expression, otherwise: Block) -> None:
    lower.branch(test, onward := lower.out.new_block(), otherwise)
    lower.out.start(onward)
