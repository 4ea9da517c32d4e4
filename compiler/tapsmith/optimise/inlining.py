"""Puts subroutines and functions in the place of their calls, where that makes little more code."""

from collections.abc import Iterator
from copy import copy

from tapsmith.analysis.flow.calls import Subroutine, subroutines
from tapsmith.analysis.flow.graph import predecessors, reachable
from tapsmith.analysis.flow.loops import Loops
from tapsmith.analysis.flow.usage import Usage, is_clear
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import applies, clone, commute, load, rewrite, rewrite_operands
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Call,
    Constant,
    Do,
    Expression,
    Invoke,
    Jump,
    Load,
    Program,
    Property,
    Return,
    Role,
    Statement,
    Store,
    Terminator,
    Variable,
    walk,
)
from tapsmith.optimise.blocks import tidy_blocks

_SMALL_BODY = 40  # nodes


@contract(needs=Property.EDGES, ends=Property.RANGES | Property.WEIGHTS)
def inline_subroutines(program: Program) -> None:
    """Inlines the subroutines that have one GO SUB, so that each becomes part of its caller."""
    before = predecessors(program.blocks)
    moves: dict[Block, list[Block]] = {}
    for subroutine in subroutines(program, Usage(program)).values():
        if len(subroutine.callers) == 1 and _stands_alone(subroutine, before):
            caller = subroutine.callers[0]
            entry, *resume = caller.end.targets
            caller.end = Jump(caller.end.origin, [], [entry])
            for block in subroutine.blocks:
                if isinstance(block.end, Return) and resume:
                    block.end = Jump(block.end.origin, [], resume.copy())
            moves[caller] = [block for block in program.blocks if block in subroutine.blocks]
    moved = {block for blocks in moves.values() for block in blocks}
    pending = [block for block in reversed(program.blocks) if block not in moved]
    program.blocks = []
    while pending:
        program.blocks.append(pending.pop())
        pending += reversed(moves.get(program.blocks[-1], []))
    tidy_blocks(program)


def _stands_alone(subroutine: Subroutine, before: dict[Block, list[Block]]) -> bool:
    """Whether its one GO SUB is the only way in, and its RETURNs can only go back there."""
    for block in subroutine.blocks:
        ways_in = [each for each in before[block] if not _stays_inside(each, block, subroutine)]
        if ways_in != (subroutine.callers if block is subroutine.entry else []):
            return False
    return keeps_its_frame(subroutine)


def keeps_its_frame(subroutine: Subroutine) -> bool:
    """Whether each of its RETURNs is sure to end the GO SUB that came from outside it."""
    # CLEAR and SAVE drop pending GO SUBs, after which a RETURN must fail. The interpreter may be
    # handed them, and must then find each on the stack.
    return not subroutine.recursive and not any(
        any(map(is_clear, block.body)) or _forks(block.end) for block in subroutine.all_blocks
    )


def _stays_inside(source: Block, target: Block, subroutine: Subroutine) -> bool:
    calls_it = isinstance(source.end, Call) and source.end.targets[0] is target
    return source in subroutine.blocks and not calls_it


def _forks(end: Terminator) -> bool:
    return any(applies(operand, op.SAVE_PROGRAM, *op.REFUSALS) for operand in end.operands)


@contract(needs=Property.EDGES, ends=Property.RANGES)
def inline_functions(program: Program, for_speed: bool) -> None:
    """Inlines small functions whose arguments are simple enough to be repeated.

    In a loop, other arguments are first put in variables. For speed, so are those in what it calls.
    """
    if not program.functions:
        return
    repeated = set(Loops(program).innermost)
    called = (block.end.targets[0] for block in repeated if isinstance(block.end, Call))
    repeated |= reachable(called if for_speed else ())
    for block in filter(repeated.__contains__, program.blocks):
        statements = [each for statement in block.statements for each in _unnested(statement)]
        block.body = statements[:-1]
    for statement in program.statements():
        rewrite_operands(statement, _inlined)


def _unnested(statement: Statement) -> Iterator[Statement]:
    """The statement, after assignments of the arguments of any call that it starts with."""
    roots = statement.operands[:1] if isinstance(statement, Assign | Branch | Do) else []
    if isinstance(statement, Store) and commute(*statement.operands):
        roots = statement.operands[1:]
    call = _first_call(roots)
    if call and _is_small(call) and all(each.type is op.Type.NUMBER for each in call.operands):
        for index, argument in enumerate(call.operands):
            if not _is_simple(argument):
                held = Variable(call.function.parameters[index].name, role=Role.TEMPORARY)
                yield from _unnested(Assign(statement.origin, [argument], held))
                call.operands[index] = load(held, argument.range)
    yield statement


def _first_call(nodes: list[Expression]) -> Invoke | None:
    first = next((node for node in nodes if not _is_simple(node)), None)
    if isinstance(first, Apply):
        return _first_call(first.operands)
    return first if isinstance(first, Invoke) else None


def _is_simple(node: Expression) -> bool:
    return isinstance(node, Constant | Load) and not node.reports


def _is_small(call: Invoke) -> bool:
    parts = list(walk(call.function.body))
    return len(parts) <= _SMALL_BODY and not any(
        applies(each, *op.FIND_PARAMETERS) for each in parts
    )


def _inlined(node: Expression) -> Expression:
    if not (isinstance(node, Invoke) and _is_small(node) and all(map(_is_simple, node.operands))):
        return node
    arguments = dict(zip(node.function.parameters, node.operands, strict=True))

    def substituted(part: Expression) -> Expression:
        return copy(arguments.get(part.variable, part)) if isinstance(part, Load) else part

    return rewrite(clone(node.function.body), substituted)
