"""Marks each STR$ that could be seen to reopen the channel, which drops the temporary colours."""

from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import action_of, applies, derive, rewrite, rewrite_operands
from tapsmith.ir.nodes import Apply, Constant, Expression, Program


def mark_reopenings(program: Program) -> None:
    def marked(node: Expression) -> Expression:
        return derive(op.REOPENED, node) if applies(node, op.STR) else node

    for function in program.functions:
        function.body = rewrite(function.body, marked)
    for block in program.blocks:
        opened, coloured = None, False
        for statement in block.body:
            action = action_of(statement)
            if action and action.primitive in op.OPENINGS:
                opened, coloured = statement.origin, action.primitive is op.OPEN_GRAPHICS
            elif statement.origin == opened:
                if coloured:
                    rewrite_operands(statement, marked)
                coloured = coloured or bool(action and _may_colour(action))


def _may_colour(action: Apply) -> bool:
    if action.primitive is not op.PRINT_TEXT:
        return action.primitive in op.COLOUR_CODES
    text = action.operands[0]
    if isinstance(text, Constant):
        return any(ord(each) in op.COLOUR_CODES.values() for each in str(text.value))
    return not applies(text, op.STR)
