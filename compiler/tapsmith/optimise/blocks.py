"""Skips empty blocks, drops unreachable ones, and joins those that always run together."""

from functools import cache

from tapsmith.analysis.flow.graph import predecessors, reachable
from tapsmith.ir.nodes import Block, For, Jump, Next, Program, Statement


def tidy_blocks(program: Program) -> None:
    _thread_jumps(program)
    reached = reachable(program.blocks[:1])
    program.blocks = [block for block in program.blocks if block in reached]
    before = predecessors(program.blocks)
    absorbed = set()
    for block in program.blocks:
        while block not in absorbed and isinstance(block.end, Jump):
            target = block.end.targets[0]
            if target is block or len(before[target]) > 1:
                break
            block.body += target.body
            block.end = target.end
            absorbed.add(target)
    program.blocks = [block for block in program.blocks if block not in absorbed]


def split_edge(program: Program, source: Block, target: Block, weight: float) -> Block:
    """A block that runs only on the way from one to the other."""
    if isinstance(source.end, Jump):
        return source
    between = Block(source.end.origin, Jump(source.end.origin, [], [target]), weight=weight)
    source.end.targets = [between if each is target else each for each in source.end.targets]
    after = program.blocks.index(source) + 1
    falls_in = program.blocks[after : after + 1] == [target]
    program.blocks.insert(after if falls_in else len(program.blocks), between)
    return between


def split_before(program: Program, block: Block, statement: Statement) -> Block:
    """The rest of a block, from one of its statements, as a block of its own."""
    index = block.statements.index(statement)
    rest = Block(statement.origin, block.end, block.body[index:], block.weight)
    block.body, block.end = block.body[:index], Jump(statement.origin, [], [rest])
    program.blocks.insert(program.blocks.index(block) + 1, rest)
    return rest


def _thread_jumps(program: Program) -> None:
    # A FOR's body keeps a block of its own, so that no other loop has the same header.
    bodies = {block.end.targets[0] for block in program.blocks if isinstance(block.end, For)}
    for block in program.blocks:
        if isinstance(block.end, Next):
            bodies.update(block.end.targets[1:])
    destinations: dict[Block, Block] = {}

    def destination(block: Block) -> Block:
        passed: dict[Block, None] = {}
        while not block.body and isinstance(block.end, Jump) and block not in bodies:
            if block in passed or block in destinations:
                break
            passed[block] = None
            block = block.end.targets[0]
        block = destinations.get(block, block)
        destinations.update(dict.fromkeys(passed, block))
        return block

    final = cache(destination)  # a computed jump may have every line as a target
    for block in program.blocks:
        block.end.targets = list(map(final, block.end.targets))
