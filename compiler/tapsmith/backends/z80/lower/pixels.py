"""Lowers a busy POINT, ATTR or test of SCREEN$ to a quick look, and a busy PLOT to the pen."""

from tapsmith.backends.z80.asm.instructions import Condition
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import Question
from tapsmith.backends.z80.low.nodes import Operand, Routine
from tapsmith.backends.z80.lower.arguments import arguments, checked, plain_call
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, derive
from tapsmith.ir.nodes import Apply, Constant, Expression
from tapsmith.ir.ranges import BYTE, Range

_WORTH_TABLES = 350  # runs, which save a hundredth of a second
_LOOK_UP = Routine(
    "point",
    "e, l ->",
    code="ld h,high pixel_tables / ld d,(hl) / inc h / ld a,(hl) / inc h / ld l,e / or (hl)"
    " / ld e,a / inc h / ld a,(de) / and (hl)",
)
_ATTR = Routine(
    "attr",
    "a, e -> a",
    code="rrca / rrca / rrca / ld h,a / and 224 / xor e / ld l,a / ld a,h / and 3 / or 88"
    " / ld h,a / ld a,(hl)",
)
_FONT = Range(32, 127)

_ROWS = 176
_PEN_UNKNOWN = 0x80  # as in screen/pen.asm
_CHECK_PLOT = f"ld a,d / cp {_ROWS} / call nc,report_b_plot / "
_PEN_SWITCHES = Routine("pen_switches", "-> a", code="ld a,(pen_switches)")
_PEN_COLOURS = Routine("pen_colours", "-> bc", code="ld bc,(pen_colours)")
_BY_SWITCHES = {0: "plot_set", 1: "plot_flip", 4: "plot_erase"}
_TRANSPARENT = 8


def screen_question(lower: Lowering, node: Expression) -> Question | None:
    """The answer to `POINT (x,y)`, or to a test of that or SCREEN$ for a constant. Else None."""
    wanted, holds = 0.0, Condition.NZ
    if applies(node, op.EQUAL, op.NOT_EQUAL) and isinstance(other := node.operands[1], Constant):
        wanted, holds = other.range.low, Condition.Z if applies(node, op.EQUAL) else Condition.NZ
        node = node.operands[0]
    if not lower.out.hot or not isinstance(node, Apply):
        return None
    if node.primitive is op.SCREEN_CODE and _FONT.includes(wanted):
        place = _coordinates(lower, node)
        if wanted == ord(" "):
            lower.out.call(Routine("screen_is_space", "d, e ->"), *place)
        else:
            lower.out.call(Routine("screen_shows", "d, e, a ->"), *place, (int(wanted),))
        return Question(holds)
    if node.primitive is op.POINT and wanted in (0, 1) and lower.out.block.weight >= _WORTH_TABLES:
        lower.out.call(_LOOK_UP, *_coordinates(lower, node, strict=True))
        return ~Question(holds) if wanted else Question(holds)
    return None


def attribute(lower: Lowering, node: Apply, size: int) -> Operand:
    if not lower.out.hot:
        return plain_call(lower, node)
    return lower.out.call(_ATTR, *_coordinates(lower, node))


def ready_plot(lower: Lowering, node: Apply) -> None:
    _plot(lower, "plot_ready", "e, d ->", node, _coordinates(lower, node))


def coloured_plot(lower: Lowering, node: Apply) -> None:
    """If the channel is unusual, or a switch is on after all, it sends the items one by one."""
    out, (order, likely_off, *numbers) = lower.out, node.operands
    assert isinstance(order, Constant)
    items = {op.COLOURS[at]: numbers[at] for at in map(ord, str(order.value))}
    plot = derive(op.PLOT, *numbers[len(op.COLOURS) :])
    named = sum(bit for name, (bit, _) in op.PEN_SWITCHES.items() if name in items)
    inherited = sum(bit for bit, _ in op.PEN_SWITCHES.values()) & ~named
    unwanted = int(likely_off.range.low) & inherited | _PEN_UNKNOWN
    test = f"and {unwanted}"
    code = f"ld a,(pen_switches) / {test} / jump z,skip / call prepare_pen / {test} / skip:"
    out.call(Routine("prepare_pen", code=code))
    quick, rare, done = out.new_block(), out.rare_block(), out.new_block()
    out.branch(Question(Condition.Z), quick, rare)
    out.start(quick)
    _plot_by_pen(lower, items, inherited & ~unwanted, plot)
    out.jump(done)
    out.start(rare)
    lower.call("graphics_open")
    for name, value in items.items():
        lower.discard(derive(op.TEMPORARY[name], value))
    lower.discard(plot)
    out.jump(done)
    out.start(done)


def _plot_by_pen(
    lower: Lowering, items: dict[str, Expression], inherited: int, plot: Apply
) -> None:
    """`inherited` are the permanent switches that may count."""
    items = {name: lower.settled(checked(lower, value, BYTE)) for name, value in items.items()}
    place = _coordinates(lower, plot)
    colours, switches = _colours(lower, items), _switches(items)
    if not inherited and isinstance(switches, Constant) and switches.value in _BY_SWITCHES:
        _plot(lower, _BY_SWITCHES[int(switches.value)], "e, d, bc ->", plot, [*place, colours])
        return
    given = lower.byte(switches)
    if inherited:
        kept = lower.out.compute(low.Opcode.AND, lower.out.call(_PEN_SWITCHES), (inherited,))
        given = lower.out.sum(1, [(kept, 1), (given, 1)])
    _plot(lower, "plot_switched", "e, d, bc, a ->", plot, [*place, colours, given])


def _colours(lower: Lowering, items: dict[str, Expression]) -> Operand:
    """The bits that the attribute gets, and then those that it keeps."""
    fields = {
        name: bits
        for name, bits in op.PLACED_COLOURS.items()
        if name in items and items[name].range.high < _TRANSPARENT
    }
    replaced = sum(fields.values())
    given = lower.byte(_total([(items[name], bits & -bits) for name, bits in fields.items()]))
    if "INK" in items:
        return (*given, 255 - replaced)
    pen = lower.out.call(_PEN_COLOURS)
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


def _coordinates(lower: Lowering, node: Apply, strict: bool = False) -> list[Operand]:
    return [lower.byte(each) for each in arguments(lower, node, magnitudes=True, strict=strict)]


def _plot(lower: Lowering, name: str, signature: str, node: Apply, operands: list[Operand]) -> None:
    if node.operands[1].range.magnitude <= _ROWS - 1:
        lower.out.call(Routine(name, signature), *operands)
    elif name == "plot_switched":  # the check must not disturb A
        lower.out.call(Routine(name, "e, d ->", code=_CHECK_PLOT), *operands[:2])
        lower.out.call(Routine(name, signature), *operands)
    else:
        lower.out.call(Routine(name, signature, code=f"{_CHECK_PLOT}call {name}"), *operands)
