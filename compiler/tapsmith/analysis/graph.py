"""Walks over the control flow graph."""

from collections.abc import Callable, Iterable, Sequence

from tapsmith.ir.nodes import Block, Call, Program

Successors = Callable[[Block], Sequence[Block]]


def successors(block: Block) -> Sequence[Block]:
    """Into a subroutine as well as past it."""
    return block.end.targets


def local_successors(block: Block) -> Sequence[Block]:
    """Past a GO SUB but not into it."""
    return block.end.targets[1:] if isinstance(block.end, Call) else block.end.targets


def predecessors(program: Program, follow: Successors = successors) -> dict[Block, list[Block]]:
    """One entry for each edge."""
    found: dict[Block, list[Block]] = {block: [] for block in program.blocks}
    for block in program.blocks:
        for target in follow(block):
            found[target].append(block)
    return found


def reachable(roots: Iterable[Block], follow: Successors = successors) -> set[Block]:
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
