"""Joins the constant items of a PRINT into one string, and its opening to its first item."""

from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import action_of, applies, derive, walk_calls
from tapsmith.ir.nodes import Apply, Block, Constant, Do, Expression, Program, Property, Statement
from tapsmith.ir.ranges import BYTE, WORD, Range
from tapsmith.ir.stamps import CONTROL_CODES
from zxruntime.basic.numbers.digits import format_number

CHARACTERS = Range(32, 162)  # the next two are graphics or keywords, by the model
_CODES = {op.COMMA: 6} | CONTROL_CODES
#: These open a PRINT and do its first few items, without looking for BREAK.
JOINED_OPENINGS = (op.OPEN_PLACE_CHAR, op.OPEN_PLACE_TEXT, op.OPEN_STAMP, op.OPEN_PRINT_PLAIN)
_TAB = 23
_LONGEST, _COLUMNS = 255, 32
_FEWEST_SPACES = 12  # that repay a call of their own
_FUSED = {
    (op.OPEN_PRINT, op.AT): op.OPEN_PRINT_AT,
    (op.OPEN_PRINT, op.PRINT_TEXT): op.OPEN_PRINT_TEXT,
    (op.OPEN_PRINT, op.PRINT_PLAIN): op.OPEN_PRINT_PLAIN,
    (op.OPEN_GRAPHICS, op.PLOT): op.PLAIN_PLOT,
    (op.OPEN_GRAPHICS, op.DRAW): op.PLAIN_DRAW,
}
#: These may see or change the channel and the temporary colours, which an opening sets.
_SEE_OPENINGS = (op.PEEK, op.USR, op.REOPENED, op.INKEY_STREAM, *op.EVALUATORS)


@contract(needs=Property.RANGES | Property.WEIGHTS)
def merge_print_items(program: Program, hot: float) -> None:
    """In blocks of weight `hot` or more, each line, AT and colour stays a call of its own."""
    for block in program.blocks:
        _join_constants(block, controls_too=block.weight < hot)
        if block.weight >= hot:
            _mark_plain_texts(block)
        _fuse_openings(block)


@contract(needs=Property.RANGES | Property.WEIGHTS)
def count_spaces(program: Program, least_weight: float) -> None:
    """Gives a constant that is only many spaces to the routine that TAB uses."""
    for block in program.blocks:
        if block.weight >= least_weight:
            block.body = [each for statement in block.body for each in _as_spaces(statement)]


def _as_spaces(statement: Statement) -> list[Statement]:
    codes = constant_text(statement)
    if len(codes) < _FEWEST_SPACES or codes.strip(" "):
        return [statement]
    counts = (min(left, _COLUMNS) for left in range(len(codes), 0, -_COLUMNS))
    return [Do(statement.origin, [derive(op.PRINT_SPACES, count)]) for count in counts]


def constant_text(statement: Statement) -> str:
    """What it prints, if that is a constant string."""
    action = action_of(statement)
    text = action.operands[0] if action and action.primitive is op.PRINT_TEXT else None
    return str(text.value) if isinstance(text, Constant) else ""


def _mark_plain_texts(block: Block) -> None:
    for index, statement in enumerate(block.body):
        codes = constant_text(statement)
        characters = codes.removesuffix("\r")
        if len(codes) > 1 and len(characters) <= _COLUMNS and are_characters(characters):
            block.body[index] = Do(statement.origin, [derive(op.PRINT_PLAIN, Constant(codes))])


def are_characters(codes: str) -> bool:
    """Whether a text has no control code or keyword."""
    return all(CHARACTERS.includes(ord(each)) for each in codes)


def _join_constants(block: Block, controls_too: bool) -> None:
    body: list[Statement] = []
    printing, printed = False, ""  # a block may begin among the colours of a PLOT
    for statement in block.body:
        action = action_of(statement)
        if action and action.primitive in (*op.OPENINGS, *JOINED_OPENINGS):
            printing = action.primitive is not op.OPEN_GRAPHICS
        codes = _codes(action, controls_too) if action and printing else None
        if codes is None:
            body.append(statement)
            printed = ""
        elif codes:
            is_open = controls_too or not printed.endswith("\r")
            if printed and is_open and len(printed + codes) <= _LONGEST:
                body.pop()
                codes = printed + codes
            printed = codes
            body.append(Do(statement.origin, [derive(op.PRINT_TEXT, Constant(printed))]))
    block.body = body


def _codes(action: Apply, controls_too: bool) -> str | None:
    """What the ROM sends to the channel for an item, or None if it is not to be joined."""
    values = [each.value for each in action.operands if isinstance(each, Constant)]
    primitive = action.primitive
    if len(values) < len(action.operands):
        return None
    if primitive is op.PRINT_TEXT:
        return str(values[0])
    if primitive is op.PRINT_NUMBER:
        return format_number(action.operands[0].range.low)
    if values and not controls_too:
        return None
    if primitive is op.TAB and action.operands[0].range.within(WORD):
        return chr(_TAB) + int(values[0]).to_bytes(2, "little").decode("latin-1")
    if primitive in _CODES and all(each.range.within(BYTE) for each in action.operands):
        return "".join(map(chr, [_CODES[primitive], *map(int, values)]))
    return None


def _fuse_openings(block: Block) -> None:
    body: list[Statement] = []
    for statement in block.body:
        opening, action = action_of(body[-1]) if body else None, action_of(statement)
        fused = opening and action and _FUSED.get((opening.primitive, action.primitive))
        if fused and action and can_precede_opening(action):
            body[-1] = Do(statement.origin, [derive(fused, *action.operands)])
        else:
            body.append(statement)
    block.body = body


def can_precede_opening(action: Expression) -> bool:
    """Whether the item's operands can be evaluated before its statement's opening."""
    if applies(action, op.PRINT_TEXT, op.PRINT_PLAIN):
        text = action.operands[0]
        return isinstance(text, Constant) and text.range.high <= _LONGEST
    return not any(applies(node, *_SEE_OPENINGS) for node in walk_calls(*action.operands))
