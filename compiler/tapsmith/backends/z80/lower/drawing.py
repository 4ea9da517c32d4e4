"""Lowers DRAW, and a PLOT that uses the library's pen."""

from tapsmith.backends.z80.asm.instructions import Condition
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import Question
from tapsmith.backends.z80.low.nodes import Operand, Routine
from tapsmith.backends.z80.lower.arguments import arguments, checked
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.pixels import coordinates
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import derive
from tapsmith.ir.nodes import Apply, Constant, Expression
from tapsmith.ir.ranges import BYTE, SIGNED_BYTE

_ROWS = 176
_PEN_UNKNOWN = 0x80  # as in screen/pen.asm
_CHECK_PLOT = f"ld a,d / cp {_ROWS} / call nc,report_b_plot / "
_PEN_SWITCHES = Routine("pen_switches", "-> a", code="ld a,(pen_switches)")
_BY_SWITCHES = {0: "plot_set", 1: "plot_flip", 4: "plot_erase"}
_TRANSPARENT = 8
LINES = {op.DRAW: "draw", op.PLAIN_DRAW: "draw_plain", op.READY_DRAW: "draw_ready"}


def draw(lower: Lowering, node: Apply) -> None:
    lower.call(LINES[node.primitive], *_distances(lower, node))


def _distances(lower: Lowering, node: Apply) -> list[Operand]:
    """Their magnitudes, and then both signs."""
    distances = arguments(lower, node)
    unsure = [each for each in distances if each.range.low < 0 < each.range.high]
    if unsure and not (lower.out.hot and all(x.range.within(SIGNED_BYTE) for x in unsure)):
        parts = lower.call("split_signs", *map(lower.word, distances))
        return [parts[:1], parts[1:2], parts[2:]]
    (across, first), (up, second) = (_size_and_sign(lower, each) for each in distances)
    return [across, up, first + second]


def _size_and_sign(lower: Lowering, distance: Expression) -> tuple[Operand, Operand]:
    if distance.range.low >= 0:
        return lower.byte(distance), (1,)
    if distance.range.high <= 0:
        return lower.byte(derive(op.NEGATE, distance)), (255,)
    out, value = lower.out, lower.byte(distance)
    sign = out.compute(low.Opcode.OR, out.compute(low.Opcode.SIGN_BYTE, value), (1,))
    return out.compute(low.Opcode.ABSOLUTE, value), sign


def ready_plot(lower: Lowering, node: Apply) -> None:
    _plot(lower, "plot_ready", "e, d ->", node, coordinates(lower, node))


def coloured(lower: Lowering, node: Apply) -> None:
    """If the channel is unusual, or a switch is on after all, it sends the items one by one."""
    out, (order, likely_off, *numbers) = lower.out, node.operands
    assert isinstance(order, Constant)
    items = {op.COLOURS[at]: numbers[at] for at in map(ord, str(order.value))}
    kind = op.PLOT if node.primitive is op.COLOURED_PLOT else op.DRAW
    shape = derive(kind, *numbers[len(op.COLOURS) :])
    named = sum(bit for name, (bit, _) in op.PEN_SWITCHES.items() if name in items)
    inherited = sum(bit for bit, _ in op.PEN_SWITCHES.values()) & ~named
    unwanted = int(likely_off.range.low) & inherited | _PEN_UNKNOWN
    test = f"and {unwanted}"
    code = f"ld a,(pen_switches) / {test} / jump z,skip / call prepare_pen / {test} / skip:"
    out.call(Routine("prepare_pen", code=code))
    quick, rare, done = out.new_block(), out.rare_block(), out.new_block()
    out.branch(Question(Condition.Z), quick, rare)
    out.start(quick)
    _by_pen(lower, items, inherited & ~unwanted, shape)
    out.jump(done)
    out.start(rare)
    lower.call("graphics_open")
    for name, value in items.items():
        lower.discard(derive(op.TEMPORARY[name], value))
    lower.discard(shape)
    out.jump(done)
    out.start(done)


def _by_pen(lower: Lowering, items: dict[str, Expression], inherited: int, shape: Apply) -> None:
    """`inherited` are the permanent switches that may count."""
    items = {name: lower.settled(checked(lower, value, BYTE)) for name, value in items.items()}
    is_plot = shape.primitive is op.PLOT
    place = coordinates(lower, shape) if is_plot else _distances(lower, shape)
    switches = _switches(items)
    known = None if inherited or not isinstance(switches, Constant) else int(switches.value)
    if is_plot and known in _BY_SWITCHES:
        colours = _colours(lower, items, "bc")
        _plot(lower, _BY_SWITCHES[known], "e, d, bc ->", shape, [*place, colours])
        return
    colours, given = _colours(lower, items, "bc" if is_plot else "hl"), lower.byte(switches)
    if inherited:
        kept = lower.out.compute(low.Opcode.AND, lower.out.call(_PEN_SWITCHES), (inherited,))
        given = lower.out.sum(1, [(kept, 1), (given, 1)])
    if is_plot:
        _plot(lower, "plot_switched", "e, d, bc, a ->", shape, [*place, colours, given])
    else:
        lower.out.call(Routine("draw_switched", "e, d, bc, hl, a ->"), *place, colours, given)


def _colours(lower: Lowering, items: dict[str, Expression], pair: str) -> Operand:
    """The bits that the attribute gets, and then those that it keeps. They are wanted in `pair`."""
    fields = {
        name: bits
        for name, bits in op.PLACED_COLOURS.items()
        if name in items and items[name].range.high < _TRANSPARENT
    }
    replaced = sum(fields.values())
    given = lower.byte(_total([(items[name], bits & -bits) for name, bits in fields.items()]))
    if "INK" in items:
        return (*given, 255 - replaced)
    pen = lower.out.call(Routine("pen_colours", f"-> {pair}", code=f"ld {pair},(pen_colours)"))
    return (*lower.out.sum(1, [(pen[:1], 1), (given, 1)]), *lower.out.add(pen[1:], -replaced))


def _switches(items: dict[str, Expression]) -> Expression:
    terms = []
    for name, (bit, on) in op.PEN_SWITCHES.items():
        if name in items and items[name].range.includes(on):
            terms.append((Constant(1) if items[name].range.constant else items[name], bit))
    return _total(terms)


def _total(terms: list[tuple[Expression, int]]) -> Expression:
    """The sum of some values, each times its factor."""
    total: Expression = Constant(sum(int(x.range.low) * n for x, n in terms if x.range.constant))
    for value, factor in terms:
        if not value.range.constant:
            total = derive(op.ADD, derive(op.MULTIPLY, value, factor), total)
    return total


def _plot(lower: Lowering, name: str, signature: str, node: Apply, operands: list[Operand]) -> None:
    if node.operands[1].range.magnitude <= _ROWS - 1:
        lower.out.call(Routine(name, signature), *operands)
    elif name == "plot_switched":  # the check must not disturb A
        lower.out.call(Routine(name, "e, d ->", code=_CHECK_PLOT), *operands[:2])
        lower.out.call(Routine(name, signature), *operands)
    else:
        lower.out.call(Routine(name, signature, code=f"{_CHECK_PLOT}call {name}"), *operands)
