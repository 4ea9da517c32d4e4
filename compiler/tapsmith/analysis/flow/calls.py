"""Subroutines: the code that each GO SUB can run before it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from tapsmith.analysis.flow.graph import (
    common_targets,
    components,
    local_successors,
    reachable,
    reverse_postorder,
)
from tapsmith.analysis.flow.usage import Usage
from tapsmith.ir.nodes import Block, Call, Dispatch, Program, Return, Terminator


@dataclass(eq=False)
class Subroutine:
    """The target of some GO SUBs. It may share blocks with others, or with the main program."""

    entry: Block
    blocks: set[Block]
    callers: list[Block] = field(default_factory=list)
    callees: set["Subroutine"] = field(default_factory=set)  # at any depth
    all_blocks: set[Block] = field(default_factory=set)  # its callees' too
    writes: int = 0  # the variables that it or its callees may change

    @property
    def recursive(self) -> bool:
        return self in self.callees


def subroutines(program: Program, usage: Usage) -> dict[Block, Subroutine]:
    """The program's subroutines, by their entries."""
    found: dict[Block, Subroutine] = {}
    tables = _tables(program)
    for block in program.blocks:
        if isinstance(block.end, Call):
            entry = block.end.targets[0]
            if entry not in found:
                found[entry] = Subroutine(entry, _body(entry, tables))
            found[entry].callers.append(block)
    calls = {caller: entry for entry, each in found.items() for caller in each.callers}
    called = {
        entry: list({calls[block] for block in calls.keys() & each.blocks})
        for entry, each in found.items()
    }
    writes = {block: reduce(or_, map(usage.writes, block.body), 0) for block in program.blocks}
    # Subroutines that call one another have the same callees. Those that they call come first.
    for group in reversed(components(list(found), called.__getitem__)):
        callees: set[Subroutine] = set()
        blocks = set[Block]().union(*(found[entry].blocks for entry in group))
        changed = reduce(or_, map(writes.__getitem__, blocks))
        for callee in map(found.__getitem__, set[Block]().union(*map(called.__getitem__, group))):
            if callee not in callees:
                callees |= {callee, *callee.callees}
                blocks |= callee.all_blocks
                changed |= callee.writes
        for each in map(found.__getitem__, group):
            each.callees, each.all_blocks, each.writes = callees, blocks, changed
    return found


def _tables(program: Program) -> dict[Block, frozenset[Block]]:
    """For each computed jump, the targets that others may have too. Equal sets are one object."""
    distinct: dict[frozenset[Block], frozenset[Block]] = {}
    found = {}
    for block in program.blocks:
        if isinstance(block.end, Dispatch):
            table = frozenset(block.end.targets[: common_targets(block.end.targets)])
            found[block] = distinct.setdefault(table, table)
    return found


def _body(entry: Block, tables: Mapping[Block, frozenset[Block]]) -> set[Block]:
    """The blocks of a subroutine. A table is followed once, however many jumps go through it."""
    followed = set()

    def follow(block: Block) -> Sequence[Block]:
        if tables[block] in followed:
            return block.end.targets[common_targets(block.end.targets) :]
        followed.add(tables[block])
        return block.end.targets

    return reachable(
        [entry], lambda each: follow(each) if each in tables else local_successors(each)
    )


class Flow:
    """The order in which blocks can really run: a GO SUB leads only into its subroutine, and a
    RETURN to the statement after each GO SUB that it can end."""

    def __init__(self, program: Program) -> None:
        self.successors = {block: list(block.end.targets) for block in program.blocks}
        for subroutine in subroutines(program, Usage(program)).values():
            back = [target for caller in subroutine.callers for target in caller.end.targets[1:]]
            for caller in subroutine.callers:
                self.successors[caller] = [subroutine.entry]
            for block in subroutine.blocks:
                if isinstance(block.end, Return):
                    self.successors[block] += back
        self.order = reverse_postorder(program.blocks[:1], self.successors.__getitem__)
        self._rank = {block: index for index, block in enumerate(self.order)}

    def goes_back(self, block: Block, target: Block) -> bool:
        """Whether an edge runs against `order`. Every cycle has such an edge."""
        return self._rank[target] <= self._rank[block]


def deepening_calls(program: Program, called: dict[Block, Subroutine]) -> set[Terminator]:
    """The GO SUBs that may nest for ever, but for those that always follow one at their depth."""

    def nests(block: Block) -> bool:
        return isinstance(block.end, Call) and called[block.end.targets[0]].recursive

    first = reachable(entries(program), lambda b: [] if nests(b) else local_successors(b))
    return {block.end for block in first if nests(block)}


def entries(program: Program) -> list[Block]:
    """The program's first block, then each subroutine's."""
    called = (block.end.targets[0] for block in program.blocks if isinstance(block.end, Call))
    return list(dict.fromkeys([program.blocks[0], *called]))
