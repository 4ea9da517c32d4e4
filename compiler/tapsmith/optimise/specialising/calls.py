"""Puts a copy of a small subroutine in the place of each hot GO SUB."""

from tapsmith.analysis.flow.calls import Subroutine, subroutines
from tapsmith.analysis.flow.usage import Usage
from tapsmith.analysis.memory.code_size import code_size
from tapsmith.ir.contracts import contract
from tapsmith.ir.nodes import Block, Call, Jump, Program, Property, Return
from tapsmith.optimise.blocks import tidy_blocks
from tapsmith.optimise.inlining import keeps_its_frame
from tapsmith.optimise.specialising.budget import Budget, in_order, insert_after

_ROUNDS = 3
_CALL_TIME = 100  # T-states: the call, the values that go through memory, and the blurred ranges


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.FOR_LOOPS)
def inline_hot_calls(program: Program, budget: Budget) -> None:
    for _ in range(_ROUNDS):
        if not _inline_some(program, budget):
            break
        tidy_blocks(program)


def _inline_some(program: Program, budget: Budget) -> bool:
    """Says whether it inlined any. A subroutine that this changes must wait for the next round."""
    if not any(isinstance(b.end, Call) and budget.is_hot(b) for b in program.blocks):
        return False
    called = subroutines(program, Usage(program)).values()
    stale: set[Block] = set()
    for subroutine in sorted(called, key=lambda each: -budget.count(each.entry)):
        callers = [b for b in subroutine.callers if budget.is_hot(b) and len(b.end.targets) == 2]
        if not (callers and stale.isdisjoint(subroutine.blocks) and keeps_its_frame(subroutine)):
            continue
        size, calls = code_size(subroutine.blocks), sum(map(budget.count, subroutine.callers))
        for caller in sorted(callers, key=budget.count, reverse=True):
            if budget.buys(budget.count(caller) * _CALL_TIME, size):
                _inline(program, subroutine, caller, budget, min(budget.count(caller) / calls, 1))
                calls = max(calls - budget.count(caller), 1)
                stale.add(caller)
    return bool(stale)


def _inline(
    program: Program, subroutine: Subroutine, caller: Block, budget: Budget, share: float
) -> None:
    """All that can run before the RETURN is copied, so other ways into that code do no harm."""
    entry, resume = caller.end.targets
    copies = budget.copies(in_order(program, subroutine.blocks), share)
    for block, copy in copies.items():
        budget.weigh(block, block, 1 - share)
        if isinstance(copy.end, Return):
            copy.end = Jump(copy.end.origin, [], [resume])
        elif isinstance(copy.end, Call):  # a callee may share blocks with this subroutine
            copy.end.targets[0] = block.end.targets[0]
    caller.end = Jump(caller.end.origin, [], [copies[entry]])
    insert_after(program, caller, copies.values())
