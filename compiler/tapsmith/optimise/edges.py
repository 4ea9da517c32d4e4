"""Runs range analysis, and removes the edges and blocks that it shows are never taken."""

from tapsmith.analysis.flow.usage import bits
from tapsmith.analysis.ranges.assumptions import Assumptions
from tapsmith.analysis.ranges.inference import Inference, infer_ranges
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import clone, derive, is_removable
from tapsmith.ir.facts import pinned
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Branch,
    Call,
    Dispatch,
    Do,
    Element,
    Expression,
    For,
    Jump,
    Next,
    Program,
    Property,
    Stop,
    Store,
    Terminator,
)
from tapsmith.ir.ranges import rounded
from tapsmith.optimise.blocks import tidy_blocks


@contract(needs=Property.FOR_LOOPS, gives=Property.EDGES)
def resolve_edges(program: Program) -> None:
    _prune(program, infer_ranges(program, thorough=False))


@contract(needs=Property.FOR_LOOPS | Property.EDGES, gives=Property.RANGES)
def refine_ranges(program: Program, assumptions: Assumptions | None = None) -> None:
    """Finds the ranges in full. Loops can be counted, now that the edges are known."""
    _prune(program, infer_ranges(program, thorough=True, assumptions=assumptions))


def _prune(program: Program, found: Inference) -> None:
    program.blocks = [block for block in program.blocks if block.end in found.taken]
    reached = set(program.blocks)
    for block in program.blocks:
        _keep_targets(block, list(bits(found.taken[block.end])), reached)
        if isinstance(block.end, For):
            block.end.trips = found.trips[block.end]
        for index, statement in enumerate(block.body):
            if statement in found.padded and isinstance(statement, Assign):
                whole = Element(statement.variable, ())
                block.body[index] = Store(statement.origin, [whole, *statement.operands])
        for statement in block.statements:
            for operand in statement.operands:
                pinned(operand, statement.origin)
    program.blocks += [
        target for block in program.blocks for target in block.end.targets if target not in reached
    ]
    tidy_blocks(program)


def _keep_targets(block: Block, taken: list[int], reached: set[Block]) -> None:
    end = block.end
    kept = [end.targets[index] for index in taken]
    if isinstance(end, Next) and taken not in ([], [0]):
        end.identities = [end.identities[index - 1] for index in taken if index]
        way_on = end.targets[0] if end.targets[0] in reached else _dead_end(end)
        end.targets = [way_on, *kept[0 in taken :]]
    elif isinstance(end, Jump | Call) and not taken:  # something in the block is sure to fail
        block.end = Stop(end.origin, [], [], None)
    elif isinstance(end, Dispatch) and (len(kept) > 1 or not _within_lines(end, taken)):
        end.lines, end.targets = [end.lines[index] for index in taken], kept
    elif isinstance(end, For) and taken == [0] and _difference(end).reports:
        end.targets = [*kept, _dead_end(end)]  # the test stays, because it may overflow
    elif isinstance(end, Call) or (isinstance(end, For) and 0 in taken):
        end.targets = kept
    elif isinstance(end, Branch | For | Next | Dispatch) and len(kept) < 2:
        if isinstance(end, Branch | Dispatch):
            _evaluate(block, end.operands[0])
        elif kept:
            _evaluate(block, _difference(end))
        block.end = Jump(end.origin, [], kept) if kept else Stop(end.origin, [], [], None)


def _difference(end: For | Next) -> Expression:
    """The subtraction by which the ROM compares a counter with its limit."""
    return derive(op.SUBTRACT, *map(clone, end.operands[:2]))


def _dead_end(end: Terminator) -> Block:
    """A target for an edge that must exist, but is never taken."""
    return Block(end.origin, Stop(end.origin, [], [], None))


def _within_lines(end: Dispatch, taken: list[int]) -> bool:
    wanted = rounded(end.operands[0].range)
    return bool(taken) and wanted.low >= 0 and wanted.high <= end.lines[taken[-1]]


def _evaluate(block: Block, operand: Expression) -> None:
    if not is_removable(operand):
        block.body.append(Do(block.end.origin, [operand]))
