"""Walks over the control flow graph."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from tapsmith.ir.nodes import Block, Call, Stop

Successors = Callable[[Block], Sequence[Block]]
_Node = TypeVar("_Node")


def successors(block: Block) -> Sequence[Block]:
    """Where a block can go: for a GO SUB, into the subroutine as well as past it."""
    return block.end.targets


def local_successors(block: Block) -> Sequence[Block]:
    """Where a block can go within its routine: past a GO SUB, but not into it."""
    return block.end.targets[1:] if isinstance(block.end, Call) else block.end.targets


def common_targets(targets: Sequence[Block]) -> int:
    """How many of a computed jump's targets come before its own ways of running off the end."""
    count = len(targets)
    while count and isinstance(targets[count - 1].end, Stop) and not targets[count - 1].body:
        count -= 1
    return count


def predecessors(
    blocks: Iterable[Block], follow: Successors = successors
) -> defaultdict[Block, list[Block]]:
    """One entry for each edge that leaves one of the blocks."""
    found = defaultdict(list)
    for block in blocks:
        for target in follow(block):
            found[target].append(block)
    return found


def reachable(roots: Iterable[Block], follow: Successors = successors) -> set[Block]:
    return closure(roots, follow)


def closure(roots: Iterable[_Node], follow: Callable[[_Node], Iterable[_Node]]) -> set[_Node]:
    found = set(roots)
    pending = list(found)
    while pending:
        for target in follow(pending.pop()):
            if target not in found:
                found.add(target)
                pending.append(target)
    return found


def depth_first(roots: Iterable[Block], follow: Successors) -> tuple[list[Block], list[Block]]:
    """The blocks in the order that a search enters them, and in the order that it leaves them."""
    entered: dict[Block, None] = {}
    left = []
    for root in roots:
        if root in entered:
            continue
        entered[root] = None
        path = [(root, reversed(follow(root)))]
        while path:
            for target in path[-1][1]:
                if target not in entered:
                    entered[target] = None
                    path.append((target, reversed(follow(target))))
                    break
            else:
                left.append(path.pop()[0])
    return list(entered), left


def reverse_postorder(roots: Iterable[Block], follow: Successors = successors) -> list[Block]:
    """Each block before those it leads to, loops aside, and first targets before later ones."""
    return depth_first(roots, follow)[1][::-1]


def components(blocks: Sequence[Block], follow: Successors = successors) -> list[list[Block]]:
    """The strongly connected parts of these blocks, each before those that it leads to."""
    unassigned = set(blocks)
    before = predecessors(blocks, follow)
    found = []
    for root in reverse_postorder(blocks, lambda b: [t for t in follow(b) if t in unassigned]):
        if root in unassigned:
            part, _ = depth_first([root], lambda b: [p for p in before[b] if p in unassigned])
            unassigned.difference_update(part)
            found.append(part)
    return found


def natural_loop(
    header: Block, latches: Sequence[Block], before: Mapping[Block, Sequence[Block]]
) -> set[Block]:
    return reachable([header, *latches], lambda block: [] if block is header else before[block])


def dominators(order: Sequence[Block]) -> dict[Block, Block]:
    """The immediate dominator of each block but the first, in a reducible graph.

    `order` has each block before those that it leads to, loops aside.
    """
    rank = {block: index for index, block in enumerate(order)}
    found: dict[Block, Block] = {}
    for block in order:
        for target in block.end.targets:
            if rank[target] > rank[block]:
                one, other = found.get(target, block), block
                while one is not other:
                    if rank[one] > rank[other]:
                        one = found[one]
                    else:
                        other = found[other]
                found[target] = one
    return found
