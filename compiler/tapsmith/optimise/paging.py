"""Makes compiled code page a 128's memory when the interpreter would."""

from collections.abc import Iterable

from tapsmith.analysis.memory.paging import paging_writes
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, derive, walk_calls
from tapsmith.ir.facts import stand_in
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Branch,
    Dispatch,
    Do,
    Expression,
    Program,
    Role,
    Statement,
    Variable,
)


def restore_paging(program: Program) -> None:
    """Follows each statement that may part the paging port from BANK M with one that joins them.

    128 BASIC does so all the time, as it changes between its two ROMs.
    """
    writes = set(paging_writes(program))
    callers = [op.USR, *op.EVALUATORS]  # the text that VAL or INPUT is given may hold a USR

    def may_page(roots: Iterable[Expression]) -> bool:
        return any(x in writes or applies(x, *callers) for x in walk_calls(*roots))

    if may_page(datum.value for datum in program.data):
        callers += op.READERS
    for block in program.blocks:
        if may_page(block.end.operands):
            _work_out_first(block)
        body: list[Statement] = []
        for statement in block.body:
            body.append(statement)
            if may_page(statement.operands):
                body.append(Do(statement.origin, [derive(op.RESTORE_PAGING)]))
        block.body = body


def _work_out_first(block: Block) -> None:
    """Puts a condition or a line's number in a variable, so that more can come before the jump."""
    end, value = block.end, block.end.operands[0]
    # Other passes know a SAVE by its branch.
    if isinstance(end, Branch | Dispatch) and not applies(value, op.SAVE_PROGRAM):
        held = Variable("value", role=Role.TEMPORARY)
        block.body.append(Assign(end.origin, [value], held))
        end.operands = [stand_in(held, value.range, end.origin)]
