"""Keeps a string as a number, its code, for any life in which it is always one character."""

from tapsmith.analysis.flow.usage import Usage
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import derive, load, rewrite_operands
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Expression,
    Load,
    Program,
    Property,
    Role,
    Store,
    Variable,
)
from tapsmith.ir.ranges import BYTE, exactly
from tapsmith.optimise.webs import separate_lives


@contract(needs=Property.RANGES)
def keep_codes(program: Program) -> None:
    if not any(_gives_character(each) for each in program.statements()):
        return
    targets = {_whole(each.operands[0]) for each in program.statements() if isinstance(each, Store)}
    codes: dict[object, Variable] = {}  # by the reads
    for mentions in separate_lives(program, Usage(program), op.Type.TEXT):
        reads = [each for each in mentions if isinstance(each, Load)]
        settings = [each for each in mentions if isinstance(each, Assign)]
        is_plain = targets.isdisjoint(reads) and not any(each.reports for each in reads)
        if settings and is_plain and all(map(_gives_character, settings)):
            code = Variable(settings[0].variable.name.removesuffix("$"), role=Role.TEMPORARY)
            codes |= dict.fromkeys(reads, code)
            for setting in settings:
                setting.variable, setting.operands = code, [derive(op.CODE, *setting.operands)]

    def from_code(node: Expression) -> Expression:
        if node not in codes:
            return node
        read = load(codes[node], BYTE)
        read.proved_in = node.proved_in
        return derive(op.CHR, read)

    for statement in program.statements() if codes else ():
        rewrite_operands(statement, from_code)


def _gives_character(statement: object) -> bool:
    if not (isinstance(statement, Assign) and statement.variable.type is op.Type.TEXT):
        return False
    return statement.operands[0].range == exactly(1)


def _whole(target: Expression) -> Expression:
    """The string or the row of which a part is assigned."""
    return _whole(target.operands[0]) if isinstance(target, Apply) else target
