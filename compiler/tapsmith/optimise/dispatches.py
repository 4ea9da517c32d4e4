"""Sends many computed jumps to the same lines through one, so that there are few edges."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

from tapsmith.analysis.flow.graph import common_targets, predecessors
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import load
from tapsmith.ir.facts import pinned
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Call,
    Dispatch,
    Jump,
    Program,
    Property,
    Role,
    Variable,
)
from tapsmith.ir.ranges import Range, rounded

_MOST_EDGES = 1000  # below this the later passes are quick, and a jump of its own is faster

_Table = tuple[tuple[int, Block], ...]


@contract(needs=Property.RANGES)
def share_dispatches(program: Program) -> None:
    users: defaultdict[_Table, list[Block]] = defaultdict(list)
    for block in program.blocks:
        if isinstance(block.end, Dispatch):
            users[_table(block.end)].append(block)
    for table, blocks in users.items():
        if (len(table) - 1) * (len(blocks) - 1) > _MOST_EDGES:
            shared = _shared(table, blocks)
            program.blocks += [shared, *_call_directly(program, shared, blocks)]


def _table(end: Dispatch) -> _Table:
    """Its lines and their blocks, without its own ways of running off the program's end."""
    return tuple(zip(end.lines, end.targets[: common_targets(end.targets)], strict=False))


def _shared(table: _Table, users: list[Block]) -> Block:
    """Each user still tests for a line past the table, since a report names its statement."""
    line, origin = Variable("line", role=Role.TEMPORARY), users[0].end.origin
    known = reduce(Range.join, (block.end.operands[0].range for block in users))
    lines, targets = [number for number, _ in table], [target for _, target in table]
    shared = Block(origin, Dispatch(origin, [load(line, known)], targets, lines))
    for block in users:
        end = block.end
        assert isinstance(end, Dispatch)
        (value,) = end.operands
        block.body.append(Assign(end.origin, [value], line))
        if rounded(value.range).within(Range(0, lines[-1])):
            block.end = Jump(end.origin, [], [shared])
        else:
            end.operands = [pinned(load(line, value.range), end.origin)]
            end.targets = [shared, *end.targets[len(table) :]]
            end.lines = end.lines[len(table) - 1 :]
    return shared


def _call_directly(program: Program, shared: Block, users: list[Block]) -> Iterator[Block]:
    """Has each GO SUB find its line before it calls, so that they all have one subroutine."""
    sources = predecessors(program.blocks)
    for user in users:
        if len(sources[user]) != 1 or user is program.blocks[0]:
            continue
        (caller,) = sources[user]
        if isinstance(call := caller.end, Call) and call.targets[0] is user:
            caller.end = Jump(call.origin, [], [user])
            call.targets[0], user.end.targets[0] = shared, Block(call.origin, call)
            yield user.end.targets[0]
