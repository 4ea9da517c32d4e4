"""Makes one operation of `AT y,x; INK 2;"*"`, with its statement's opening and its end of line."""

from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import action_of, applies, derive, effects, may_rest_on, reports
from tapsmith.ir.nodes import (
    Apply,
    Block,
    Constant,
    Do,
    Expression,
    Program,
    Property,
    Statement,
)
from tapsmith.ir.ranges import Range
from tapsmith.optimise.printing import CHARACTERS, are_characters, can_precede_opening

_ROWS, _COLUMNS = 22, 32
_MOST_ITEMS = len(op.PLACED_COLOURS) + 2  # with the text and the end of the line
_WITH_OPENING = {op.PLACE_CHAR: op.OPEN_PLACE_CHAR, op.PLACE_TEXT: op.OPEN_PLACE_TEXT}


@contract(needs=Property.RANGES | Property.WEIGHTS)
def place_items(program: Program, least_weight: float) -> None:
    """The code is a few bytes longer, so blocks below `least_weight` are left alone."""
    for block in program.blocks:
        if block.weight >= least_weight:
            _place_in(block)


def _place_in(block: Block) -> None:
    pending, body = block.body[::-1], list[Statement]()
    while pending:
        statement = pending.pop()
        action = action_of(statement)
        if action and action.primitive is op.AT and (placed := _take(statement, action, pending)):
            opening = action_of(body[-1]) if body else None
            if opening and opening.primitive is op.OPEN_PRINT and can_precede_opening(placed):
                body.pop()
                placed = derive(_WITH_OPENING[placed.primitive], *placed.operands)
            statement = Do(statement.origin, [placed])
        body.append(statement)
    block.body = body


def _take(statement: Statement, at: Apply, pending: list[Statement]) -> Apply | None:
    """Joins an AT to the items after it, if it can, and takes those off the end of `pending`."""
    items: list[Apply] = []
    for each in reversed(pending[-_MOST_ITEMS:]):
        if each.origin != statement.origin or not (action := action_of(each)):
            break
        items.append(action)
    colours: dict[int, Expression] = {}
    for name, bits in op.PLACED_COLOURS.items():
        if items and items[0].primitive is op.TEMPORARY[name]:
            colours[bits] = value = items.pop(0).operands[0]
            if not _can_go_first(value, Range(0, bits // _lowest(bits)), at):
                return None
    if not items or items[0].primitive is not op.PRINT_TEXT:
        return None
    printed = _characters(items[0].operands[0], at)
    if printed is None:
        return None
    ends_line = len(items) > 1 and items[1].primitive is op.NEWLINE
    del pending[-(len(colours) + 1 + ends_line) :]
    primitive = op.PLACE_TEXT if printed.type is op.Type.TEXT else op.PLACE_CHAR
    return derive(primitive, *at.operands, _packed(colours), int(ends_line), printed)


def _characters(text: Expression, at: Apply) -> Expression | None:
    """The code of a single character, or a constant text, if it has no control code or token."""
    if applies(text, op.CHR):
        code = text.operands[0]
        return code if _can_go_first(code, CHARACTERS, at) else None
    if not isinstance(text, Constant) or not 0 < text.range.low <= _COLUMNS:
        return None
    if not are_characters(codes := str(text.value)):
        return None
    return text if len(codes) > 1 else Constant(ord(codes))


def _can_go_first(value: Expression, limits: Range, at: Apply) -> bool:
    """Whether it is sure to be within the limits, even if it is evaluated before the AT is done."""
    if not value.range.within(limits) or reports(value) or effects(value):
        return False
    row, column = (each.range for each in at.operands)
    is_safe = row.within(Range(0, _ROWS - 1)) and column.within(Range(0, _COLUMNS - 1))
    return (is_safe and not reports(*at.operands)) or not may_rest_on(value, at)


def _packed(colours: dict[int, Expression]) -> Expression:
    """A word with the attribute bits that are left alone above, and the new ones below."""
    constant, varying = (255 - sum(colours)) * 256, []
    for bits, value in colours.items():
        if isinstance(value, Constant):
            constant += int(value.value) * _lowest(bits)
        else:
            varying.append(derive(op.MULTIPLY, value, _lowest(bits)) if bits % 2 == 0 else value)
    packed: Expression = Constant(constant)
    for each in varying:
        packed = derive(op.ADD, each, packed)
    return packed


def _lowest(bits: int) -> int:
    return bits & -bits
