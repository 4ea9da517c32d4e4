"""Estimates how often each block runs, counted from the last time the program waited."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from math import sqrt

from tapsmith.analysis.flow.calls import Subroutine, entries, subroutines
from tapsmith.analysis.flow.graph import local_successors, reachable, reverse_postorder
from tapsmith.analysis.flow.loops import Loop, Loops
from tapsmith.analysis.flow.usage import Usage
from tapsmith.analysis.trial.profile import Profile
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import applies, effects
from tapsmith.ir.nodes import Block, Branch, Call, For, Program, Property

HOT = 30  # from this weight, code is worth compiling for speed
_UNKNOWN_TRIPS, _MOST_TRIPS, _WAITING_TRIPS = 160, 200, 1.2
_RECURSIONS = 600  # for each call from outside
_RAREST = 0.2  # a block's least share of the trips of its loop
_MOST_MISSED = 8  # how many times more often than was counted the estimate can make a block run
_HEAVIEST = 1e12
_ROUNDS = 10  # of a loop that waits


@contract(needs=Property.RANGES | Property.FOR_LOOPS, gives=Property.WEIGHTS)
def weigh_blocks(program: Program, profile: Profile | None = None) -> None:
    """Estimates from the shape of the program, and corrects that by what a trial run counted."""
    profile = profile or Profile()
    loops = _estimate(program)
    if profile.lines:  # a computed jump seems able to go anywhere, and to make all of it a loop
        estimates = {block: block.weight for block in program.blocks}
        with _only_lines_seen(profile):
            loops = _estimate(program)
        for block in program.blocks:
            block.weight = block.weight if block in profile.counts else estimates[block]
    if profile.counts:
        _correct(program, loops, profile)


@contextmanager
def _only_lines_seen(profile: Profile) -> Iterator[None]:
    targets = {jump: jump.targets for jump in profile.lines}
    for jump, lines in profile.lines.items():
        jump.targets = list(dict.fromkeys(map(jump.target_of, lines)))
    yield
    for jump in targets:
        jump.targets = targets[jump]


def _estimate(program: Program) -> Loops:
    called = subroutines(program, Usage(program))
    loops = Loops(program)
    waiting = _waiting_blocks(program, called)
    trips = {loop: _trips(loop, waiting) for loop in loops.all}
    for block in program.blocks:
        block.weight = 0
    _spread(program.blocks[0], 1, loops, trips)
    # A caller has more callees than any of them has, recursion aside, so it comes first.
    for subroutine in sorted(called.values(), key=lambda each: -len(each.callees | {each})):
        weight = max(sum(caller.weight for caller in subroutine.callers), _RAREST)
        if subroutine.recursive:
            weight *= _RECURSIONS if waiting.isdisjoint(subroutine.blocks) else 0.1
        _spread(subroutine.entry, weight, loops, trips)
    return loops


def _correct(program: Program, loops: Loops, profile: Profile) -> None:
    """A short run counts too little, so it can make a block hot but cannot make one cold.

    An estimate can be far too high, as when a jump that is never taken seems to close a loop.
    So a block that was not reached is scaled down as much as those that lead to it were.
    """
    scales: defaultdict[Block, float] = defaultdict(float)
    for block in reverse_postorder(program.blocks[:1]):
        estimate, count = block.weight, profile.counts.get(block, 0)
        loop = loops.innermost.get(block)
        if count and profile.is_complete:
            likely = count
        elif max(count, profile.counts.get(loop.header, 0) if loop else 0) >= HOT:
            likely = min(sqrt(count * estimate), count * _MOST_MISSED)
        elif count:
            likely = min(
                estimate, count * (_MOST_TRIPS if profile.made_up_answers else _MOST_MISSED)
            )
        else:
            likely = estimate * scales[block]
        block.weight = max(count, likely, min(estimate, HOT))
        scale = min(max(count, likely) / estimate, 1) if count and estimate else scales[block]
        for target in block.end.targets:
            scales[target] = max(scales[target], scale)


def expected_runs(program: Program) -> dict[Block, float]:
    """Weights count from the last wait. This allows for loops and subroutines going on after it."""
    repeated = reachable(entries(program)[1:], local_successors).union(Loops(program).innermost)
    return {block: block.weight * (_ROUNDS if block in repeated else 1) for block in program.blocks}


def usual_blocks(program: Program) -> set[Block]:
    """The blocks that can run while every guess holds."""
    return reachable(program.blocks[:1], expected_successors)


def expected_successors(block: Block) -> list[Block]:
    guards = isinstance(block.end, Branch) and block.end.guards
    return block.end.targets[:1] if guards else block.end.targets


def _spread(entry: Block, weight: float, loops: Loops, trips: dict[Loop, float]) -> None:
    share: defaultdict[Block, float] = defaultdict(float, {entry: 1})
    entered: dict[Loop, float] = {}
    for block in reverse_postorder([entry], local_successors):
        loop = loops.innermost.get(block)
        outer = entered.get(loop.parent, weight) if loop and loop.parent else weight
        own = min(max(share[block], _RAREST), 1)
        if loop and loop not in entered:
            entered[loop], own = min(outer * own * trips[loop], _HEAVIEST), 1
        block.weight += own * (entered[loop] if loop else weight)
        targets = local_successors(block)
        inside = [target for target in targets if not loop or target in loop.blocks]
        for target in targets:
            if target not in inside:
                share[target] = 1
            elif isinstance(block.end, For) or len(block.end.targets) == 1:
                share[target] += own
            else:
                share[target] += own / len(inside)


def _trips(loop: Loop, waiting: set[Block]) -> float:
    if not waiting.isdisjoint(loop.blocks):
        return _WAITING_TRIPS
    starts = [block.end for block in loop.entrances if isinstance(block.end, For)]
    if not starts or starts[0].trips.high > 65535:
        return _UNKNOWN_TRIPS
    return min(starts[0].trips.high, _MOST_TRIPS)


def _waiting_blocks(program: Program, called: dict[Block, Subroutine]) -> set[Block]:
    waiting = {block for block in program.blocks if _waits(block)}
    direct = {each for each in called.values() if not waiting.isdisjoint(each.blocks)}
    for block in program.blocks:
        if isinstance(block.end, Call) and called[block.end.targets[0]] in direct:
            waiting.add(block)
    return waiting


def _waits(block: Block) -> bool:
    return any(
        effects(root) & op.Effect.WAITS
        and not (applies(root, op.PAUSE) and root.operands[0].range.low > 0)
        for statement in block.statements
        for root in statement.operands
    )
