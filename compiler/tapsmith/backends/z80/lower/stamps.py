"""Lowers a STAMP to a call of a routine that is written for it."""

from collections.abc import Iterator

from tapsmith.backends.z80.low.nodes import Operand, Routine
from tapsmith.backends.z80.lower.arguments import arguments, checked
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.stamp_code import Input, Stamp
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.expressions import applies, derive
from tapsmith.ir.nodes import Apply, Constant, Expression
from tapsmith.ir.stamps import Item, Options, items_of


def stamp(lower: Lowering, node: Apply) -> None:
    options, permanent, template, *values = node.operands
    assert isinstance(permanent, Constant) and isinstance(template, Constant)
    passed: dict[str, Operand] = {}
    items: list[Item[Input]] = []
    colours = iter("hl")
    for item in items_of(str(template.value), values):
        registers = {op.AT: iter("de"), op.PRINT_TEXT: iter("b")}.get(item.primitive, colours)
        items.append(Item(item.primitive, tuple(_inputs(lower, item, registers, passed))))
    mode = {x.primitive: x.values[0] for x in items_of(str(permanent.value), list[int]())}
    wanted = Stamp(node.primitive is op.OPEN_STAMP, items, mode, Options(int(options.range.low)))
    name = lower.scope.routine_for(wanted)
    lower.out.call(Routine(name, f"{', '.join(passed)} ->"), *passed.values())


def _inputs(
    lower: Lowering, item: Item[Expression], registers: Iterator[str], passed: dict[str, Operand]
) -> Iterator[int | Input]:
    """Evaluates an item's values, and notes in `passed` the register that each goes in."""
    if item.primitive is op.AT:
        ready = arguments(lower, derive(op.AT, *item.values), magnitudes=True)
    else:
        ready = [
            checked(lower, Constant(x) if isinstance(x, int) else x, ranges.BYTE)
            for x in item.values
        ]
    for given, value in zip(item.values, ready, strict=True):
        if isinstance(given, int) and item.primitive is not op.AT:
            yield given
            continue
        register = next(registers)
        if isinstance(given, int):
            yield given
        elif _is_magnitude(value, given):
            passed[register] = lower.byte(value.operands[0])
            yield Input(register, 255, is_signed=True)
        else:
            passed[register] = lower.byte(value)
            yield Input.of(register, item.primitive, value.range)


def _is_magnitude(value: Expression, given: Expression) -> bool:
    """Whether it only drops a byte's sign, as AT does. That can wait until a test has failed."""
    is_added = applies(value, op.ABS) and not applies(given, op.ABS)
    return is_added and value.operands[0].range.within(ranges.Range(-128, 127))
