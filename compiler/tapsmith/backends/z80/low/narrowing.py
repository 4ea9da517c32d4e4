"""Makes a byte of each word whose high byte nothing needs."""

from collections import defaultdict
from collections.abc import Iterator

from tapsmith.analysis.flow.graph import closure
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.nodes import Byte, Lane, Operation, Unit, Virtual
from tapsmith.backends.z80.low.sums import simplified


def narrow_words(unit: Unit) -> None:
    wide: set[Virtual] = set()
    leads_to: defaultdict[Virtual, list[Virtual]] = defaultdict(list)
    written: dict[Virtual, None] = {}
    for operation in unit.operations():
        if _can_narrow(operation):
            (result,) = operation.results
            written[result] = None
            wide.update(_high_lanes(operation, slice(0, _low_part(operation))))
            leads_to[result] += _high_lanes(operation, slice(None))
        else:
            hidden = operation.reads if isinstance(operation, low.Call | low.Return) else None
            wide.update(_high_lanes(operation, slice(None)), operation.results, hidden or ())
    wide = closure(wide, leads_to.__getitem__)
    narrow = {each: Virtual(1, each.home) for each in written if each not in wide}
    lanes: dict[Byte, Byte] = {old.lanes[0]: new.lanes[0] for old, new in narrow.items()}
    for block in unit.blocks if narrow else ():
        for at, operation in enumerate(block.operations):
            operation.operands = [
                tuple(lanes.get(x, x) for x in each) for each in operation.operands
            ]
            if byte := next(filter(None, map(narrow.get, operation.results)), None):
                block.operations[at] = _narrowed(operation, byte)
                block.operations[at].site = operation.site


def _can_narrow(operation: Operation) -> bool:
    """Whether it gives one word, whose low byte can be had by itself."""
    extends = isinstance(operation, low.Compute) and operation.opcode is low.Opcode.SIGN_EXTEND
    is_plain = extends or isinstance(operation, low.Copy | low.Sum | low.Load)
    return is_plain and [each.size for each in operation.results] == [2]


def _low_part(operation: Operation) -> int:
    """How many bytes of each operand go to make the low byte of the result."""
    return 2 if isinstance(operation, low.Load) else 1


def _high_lanes(operation: Operation, part: slice) -> Iterator[Virtual]:
    """The words whose high bytes are in a part of each operand."""
    for operand in operation.operands:
        yield from (x.owner for x in operand[part] if isinstance(x, Lane) and x.index)


def _narrowed(operation: Operation, result: Virtual) -> Operation:
    if isinstance(operation, low.Load):
        return low.Load((result,), operation.operands, operation.area)
    lows = [each[:1] for each in operation.operands]
    if not isinstance(operation, low.Sum):
        return low.Copy((result,), lows)
    terms = [*zip(lows, operation.factors, strict=True), (low.constant(operation.constant, 1), 1)]
    return simplified(result, terms, 0)
