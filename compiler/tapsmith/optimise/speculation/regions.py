"""Chooses the code to copy: the whole program, or its hot loops with all that they call."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tapsmith.analysis.flow.calls import Subroutine, subroutines
from tapsmith.analysis.flow.graph import local_successors, predecessors, reachable
from tapsmith.analysis.flow.loops import Loop, Loops
from tapsmith.analysis.flow.usage import Usage
from tapsmith.analysis.memory.code_size import code_size
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.analysis.trial.profile import Profile
from tapsmith.ir.nodes import Block, Call, For, Program, Return, Statement
from tapsmith.optimise.blocks import split_before

LARGEST_COPY = 16000  # bytes: compiling a copy takes time too
_WARM = 4  # a loop of this weight is copied along with a hot one inside it


@dataclass
class Region:
    """The blocks to copy, in the program's order. One may be both `outer` and `called`."""

    #: Each block whose jump will lead into the copy, with the block that it leads to so far.
    doors: dict[Block, Block]
    outer: list[Block]  # these run in the GO SUB frame in which the copy was entered
    called: list[Block]  # these run in the copy's own GO SUBs
    is_whole: bool = False  # it is entered only at the start, and all its blocks are `outer`

    @property
    def blocks(self) -> list[Block]:
        return list(dict.fromkeys([*self.outer, *self.called]))

    @property
    def size(self) -> int:
        return code_size([*self.outer, *self.called])


class _Seed(NamedTuple):
    """A hot loop or a GO SUB to hot code, and the statement at which to enter its copy."""

    head: Block
    first: Statement
    body: set[Block]
    called: set[Block]


def whole_program(program: Program, _: Profile, room: float) -> Region | None:
    if code_size(program.blocks) > min(room, LARGEST_COPY):
        return None
    door = program.blocks[0]
    head = split_before(program, door, door.statements[0])
    return Region({door: head}, program.blocks[1:], [], is_whole=True)


def hot_parts(program: Program, profile: Profile, room: float) -> Region | None:
    """The hottest parts that there is room for. A large one may lose the blocks that never ran."""
    room, seeds = min(room, LARGEST_COPY), []
    outer: set[Block] = set()
    called: set[Block] = set()
    for seed in sorted(_Seeds(program).find(), key=_heat, reverse=True):
        ran = seed.body & profile.counts.keys(), seed.called & profile.counts.keys()
        for body, more in [(seed.body, seed.called), ran][: 1 + (seed.head in profile.counts)]:
            if (size := code_size(body - outer) + code_size(more - called)) <= room:
                room -= size
                outer |= body
                called |= more
                seeds.append(seed)
                break
    doors: dict[Block, Block] = {}
    for seed in seeds:
        (door,) = (each for each in (seed.head, *doors.values()) if seed.first in each.statements)
        doors[door] = head = split_before(program, door, seed.first)
        outer.add(head)
        called |= {head} if door in called else set()
    first, second = ([b for b in program.blocks if b in each] for each in (outer, called))
    return Region(doors, first, second) if doors else None


def _heat(seed: _Seed) -> float:
    return max(block.weight for block in (seed.head, *seed.body, *seed.called))


class _Seeds:
    def __init__(self, program: Program) -> None:
        self.program, self.loops = program, Loops(program)
        self.subroutines = subroutines(program, Usage(program))
        before = predecessors(program.blocks, local_successors)
        returns = (block for block in program.blocks if isinstance(block.end, Return))
        #: A subroutine that leaves by GO TO leaves the copy too.
        self.returning = reachable(returns, before.__getitem__)

    def find(self) -> list[_Seed]:
        hot = (loop for loop in self.loops.all if loop.header.weight >= HOT)
        loops = dict.fromkeys(map(_widest, hot))
        seeds = [self._of_loop(loop) for loop in loops if not self._is_inside(loop, loops)]
        recursive = (each for each in self.subroutines.values() if each.recursive)
        called = self._run_by(each for each in recursive if each.entry.weight >= HOT)
        called = called.union(*(seed.called for seed in seeds))
        seeds = [seed for seed in seeds if seed.head not in called]
        covered = called.union(*(seed.body for seed in seeds))
        busy = {each for each in self.subroutines.values() if self._is_busy(each, called)}
        for block in self.program.blocks:
            if block not in covered and not busy.isdisjoint(callees := self._callees([block])):
                seeds.append(_Seed(block, block.end, set(), self._run_by(callees)))
        return seeds

    def _is_inside(self, loop: Loop, others: Iterable[Loop]) -> bool:
        return any(each is not loop and each in others for each in self.loops.around(loop.header))

    def _is_busy(self, subroutine: Subroutine, called: set[Block]) -> bool:
        """Whether it is to be copied, and does so much in a call that any caller gains."""
        if subroutine.entry not in called:
            return False
        most = max(block.weight for block in self._run_by([subroutine]) | {subroutine.entry})
        return subroutine.recursive or most >= HOT * subroutine.entry.weight

    def _of_loop(self, loop: Loop) -> _Seed:
        """A FOR loop is entered at its FOR, and any other at its header."""
        called = self._run_by(self._callees(loop.blocks))
        head, *others = loop.entrances or [loop.header]
        if others or not isinstance(head.end, For):
            return _Seed(loop.header, loop.header.statements[0], loop.blocks, called)
        first: Statement = head.end
        for statement in reversed(head.body):
            if statement.origin != first.origin:
                break
            first = statement
        return _Seed(head, first, loop.blocks, called)

    def _callees(self, blocks: Iterable[Block]) -> set[Subroutine]:
        return {self.subroutines[b.end.targets[0]] for b in blocks if isinstance(b.end, Call)}

    def _run_by(self, called: Iterable[Subroutine]) -> set[Block]:
        return self.returning & set[Block]().union(*(each.all_blocks for each in called))


def _widest(loop: Loop) -> Loop:
    while loop.parent and loop.parent.header.weight >= _WARM:
        loop = loop.parent
    return loop
