"""Keeps a string in an array, for any life in which its length is fixed and its parts are busy.

A board or a map is often such a string. In an array, its characters have known addresses.
"""

from collections import Counter

from tapsmith.analysis.flow.usage import Usage
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import applies
from tapsmith.ir.facts import known_as
from tapsmith.ir.nodes import (
    Assign,
    Constant,
    Dim,
    Element,
    Expression,
    Load,
    Program,
    Property,
    Role,
    Statement,
    Store,
    Variable,
    walk,
)
from tapsmith.ir.ranges import Range
from tapsmith.optimise.webs import separate_lives

_LENGTHS, _MOST_BYTES = Range(2, 255), 768
#: T-states: saved in finding a part, spent in copying a character, and the least worth gaining.
_SAVING, _COPYING, _LEAST_GAIN = 25, 21, 5000


@contract(needs=Property.RANGES | Property.WEIGHTS)
def fix_strings(program: Program) -> None:
    gains, room = _gains(program), _MOST_BYTES
    if not any(gain > 0 for gain in gains.values()):
        return
    dims: dict[object, Dim] = {}  # by the reads and the assignments
    for mentions in separate_lives(program, Usage(program), op.Type.TEXT):
        length = _fixed_length(mentions)
        if 0 < length <= room and sum(gains[each] for each in mentions) >= _LEAST_GAIN:
            room -= length
            array = Variable(mentions[0].variable.name, op.Type.TEXT, True, Role.TEMPORARY)
            dim = Dim(program.blocks[0].origin, [Constant(length)], array, " " * length)
            dims |= dict.fromkeys(mentions, dim)
    for block in program.blocks if dims else ():
        for statement in block.statements:
            users: list[Statement | Expression] = [statement, *walk(*statement.operands)]
            for user in users:
                user.operands = [_whole_of(dims[x]) if x in dims else x for x in user.operands]
        block.body = [
            Store(each.origin, [_whole_of(dims[each]), *each.operands]) if each in dims else each
            for each in block.body
        ]
    program.blocks[0].body[:0] = dict.fromkeys(dims.values())


def _gains(program: Program) -> Counter[object]:
    """For each read of a part of a string, and each assignment, what an array would save."""
    gains: Counter[object] = Counter()
    for block in program.blocks:
        for statement in block.statements:
            if isinstance(statement, Assign) and statement.variable.type is op.Type.TEXT:
                length = statement.operands[0].range.high
                gains[statement] -= round(block.weight * length * _COPYING)
            for node in walk(*statement.operands):
                if applies(node, op.CHARACTER, op.SLICE) and isinstance(node.operands[0], Load):
                    gains[node.operands[0]] += round(block.weight * _SAVING)
    return gains


def _fixed_length(mentions: list[Load | Assign]) -> int:
    """0 unless the string is always set, and always to the same length."""
    lengths = {each.operands[0].range for each in mentions if isinstance(each, Assign)}
    if len(lengths) != 1 or any(each.reports for each in mentions if isinstance(each, Load)):
        return 0
    (length,) = lengths
    return int(length.low) if length.constant and length.within(_LENGTHS) else 0


def _whole_of(dim: Dim) -> Expression:
    whole = Element(dim.variable, [])
    whole.shape = (dim.operands[0].range,)
    return known_as(whole, dim.operands[0].range)
