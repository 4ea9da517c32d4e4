"""Marks each STR$ that could be seen to reopen the channel, which drops the temporary colours."""

from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import (
    action_of,
    applies,
    derive,
    rewrite,
    rewrite_operands,
    rewrite_program,
)
from tapsmith.ir.nodes import Apply, Block, Constant, Expression, Program, Property
from zxruntime.machine import sysvars
from zxruntime.machine.charset import TOKENS

#: The codes that begin a colour, and those that finish one which an earlier PRINT began.
_COLOURING = {*op.COLOUR_CODES.values(), *range(10)}
_REACHING_KEYWORDS = {chr(TOKENS["PEEK"]), chr(TOKENS["USR"])}


@contract(needs=Property.RANGES)
def mark_reopenings(program: Program) -> None:
    if any(map(_reaches_colours, program.expressions())) or _val_may_reach_colours(program):
        rewrite_program(program, _marked)
        return
    for function in program.functions:
        function.body = rewrite(function.body, _marked)
    for block in program.blocks:
        _mark_after_colours(block)


def _marked(node: Expression) -> Expression:
    return derive(op.REOPENED, node) if applies(node, op.STR) else node


def _reaches_colours(node: Expression) -> bool:
    """Whether it may read or set the temporary colours, which outlast their statement."""
    if applies(node, op.PEEK):
        return bool(ranges.rounded(node.operands[0].range).clip(sysvars.ATTR_T, sysvars.P_FLAG))
    return applies(node, op.USR)


def _val_may_reach_colours(program: Program) -> bool:
    """Whether a computed VAL may be given a string of the listing's that holds PEEK or USR."""
    return program.uses(op.VAL, op.VAL_TEXT) and any(
        isinstance(node, Constant) and not _REACHING_KEYWORDS.isdisjoint(str(node.value))
        for node in program.expressions()
    )


def _mark_after_colours(block: Block) -> None:
    """Marks each STR$ that follows a colour in the same PRINT, INPUT or drawing."""
    opened, coloured = None, False
    for statement in block.body:
        action = action_of(statement)
        if action and action.primitive in op.OPENINGS:
            opened, coloured = statement.origin, action.primitive is op.OPEN_GRAPHICS
        elif statement.origin == opened:
            if coloured:
                rewrite_operands(statement, _marked)
            coloured = coloured or bool(action and _may_colour(action))


def _may_colour(action: Apply) -> bool:
    if action.primitive is not op.PRINT_TEXT:
        return action.primitive in (*op.COLOUR_CODES, op.COMMA)  # a comma prints code 6
    text = action.operands[0]
    if isinstance(text, Constant):
        return not _COLOURING.isdisjoint(map(ord, str(text.value)))
    return not applies(text, op.STR)
