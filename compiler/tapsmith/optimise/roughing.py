"""Works slow functions out roughly where only a whole number or a comparison sees the result.

`PLOT 128+80*COS t,y` needs about ten bits of COS t. The rough value comes with a bound on its
error. If that reaches a boundary, or a report is possible, the statement runs as it was written.

A variable that is read only in such places, before its path meets another, is kept as a rough
number. Its assignment is carried out only before a statement that has to be exact, before one that
reads it otherwise but runs rarely, or on the way out of its loop.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.flow.loops import Loops
from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.use import spare_memory
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import (
    applies,
    clone,
    derive,
    reports,
    rewrite_operands,
)
from tapsmith.ir.facts import stand_in
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Constant,
    Dim,
    Do,
    Expression,
    Jump,
    Load,
    Origin,
    Program,
    Property,
    Role,
    Statement,
    Store,
    Terminator,
    Variable,
    walk,
)
from tapsmith.optimise.rough_plans import RARELY, Edge, Plan, Planner, plan_tree, replaced
from tapsmith.optimise.rough_steps import Steps

_SLOW = (op.POWER, op.SQR, op.SIN, op.COS, op.TAN, op.ATN, op.LN, op.EXP)
_LIBRARY_SIZE, _STEP_SIZE = 2200, 16  # bytes, with the copies of statements that steps lead to
_DOUBTFUL = 0.03  # how often a statement has to be exact


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.LOWERED)
def compute_roughly(program: Program, use: MemoryUse) -> None:
    if not program.uses(*_SLOW):
        return
    exits = _rare_exits(program)
    trees = [tree for tree in _hot_trees(program, exits) if any(map(_has_slow_function, tree))]
    if not trees:
        return
    for block in chain(*trees):
        block.body = [part for each in block.body for part in _with_random_numbers_first(each)]
    room, liveness = spare_memory(program, use) - _LIBRARY_SIZE, Liveness(program)
    rewriters: dict[Block, _Rewriter] = {}
    ways_out: list[Block] = []
    for tree in sorted(trees, key=lambda each: -each[0].weight):
        planner = plan_tree(tree, liveness, exits)
        size = _STEP_SIZE * sum(len(plan.rough.steps) for plan in planner.plans.values())
        if planner.plans and size <= room:
            room -= size
            ways_out += (_way_out(*edge, needs) for edge, needs in planner.at_exits.items())
            rewriters |= {block: _Rewriter(block, planner) for block in tree}
    quick = (rewriters[old].quick if old in rewriters else [old] for old in program.blocks)
    program.blocks = list(chain(*quick, *(each.exact for each in rewriters.values()), ways_out))


def _rare_exits(program: Program) -> set[Edge]:
    """The ways out of loops that are taken far less often than those go round."""
    return {
        (block, target)
        for block, loop in Loops(program).innermost.items()
        if isinstance(block.end, Jump | Branch)
        for target in block.end.targets
        if target not in loop.blocks and target.weight <= block.weight * RARELY
    }


def _way_out(block: Block, target: Block, needs: list[Assign]) -> Block:
    """Puts a block on an edge, which carries the assignments out."""
    origin = block.end.origin
    between = Block(origin, Jump(origin, [], [target]), list(map(_copied, needs)), target.weight)
    block.end.targets = [between if each is target else each for each in block.end.targets]
    return between


def _copied(assignment: Assign) -> Assign:
    return replace(assignment, operands=list(map(clone, assignment.operands)))


def _hot_trees(program: Program, exits: set[Edge]) -> Iterator[list[Block]]:
    """The extended basic blocks that start hot. Each block comes after its one predecessor."""
    entrances = Counter(target for block in program.blocks for target in block.end.targets)

    def children(block: Block) -> list[Block]:
        targets = block.end.targets if isinstance(block.end, Jump | Branch) else []
        alone = (each for each in targets if entrances[each] == 1 and (block, each) not in exits)
        return [each for each in alone if block.weight >= HOT or each.weight < HOT]

    inner = {child for block in program.blocks for child in children(block)}
    for root in program.blocks:
        if root.weight >= HOT and root not in inner:
            tree = [root]
            for block in tree:  # which grows
                tree += children(block)
            yield tree


def _has_slow_function(block: Block) -> bool:
    return any(applies(node, *_SLOW) for each in block.statements for node in walk(*each.operands))


def _with_random_numbers_first(statement: Statement) -> list[Statement]:
    """Takes RND out of a statement with a slow function, which can then be evaluated twice."""
    nodes = list(walk(*statement.operands))
    if not any(applies(each, *_SLOW) for each in nodes) or isinstance(statement, Store | Dim):
        return [statement]
    settings: list[Statement] = []
    is_blocked = False  # by something that must not be left until after RND

    def take(node: Expression) -> Expression:
        nonlocal is_blocked
        if not is_blocked and applies(node, op.RND, op.RANDOM_BELOW) and not reports(node):
            random = Variable("random", role=Role.TEMPORARY)
            settings.append(Assign(statement.origin, [node], random))
            return stand_in(random, node.range, statement.origin)
        is_plain = isinstance(node, Apply) and not node.primitive.effects
        is_blocked |= bool(node.reports) or not (is_plain or isinstance(node, Load | Constant))
        return node

    rewrite_operands(statement, take)
    return [*settings, statement]


class _Rewriter:
    """Divides a block into those of the `quick` way, of which it is the first, and `exact` ones."""

    def __init__(self, block: Block, planner: Planner) -> None:
        self.quick = [block]
        self.exact: list[Block] = []
        statements, block.body = block.statements, []
        for statement in statements:
            self.quick[-1].body += map(_copied, planner.before.get(statement, ()))
            if statement in planner.plans:
                self._add_planned(statement, planner.plans[statement])
            else:
                _append(self.quick[-1], statement)

    def _add_planned(self, statement: Statement, plan: Plan) -> None:
        origin = statement.origin
        exact = Block(origin, Jump(origin, [], []), weight=self.quick[0].weight * _DOUBTFUL)
        blocks_before = len(self.quick)
        self.quick[-1].body += plan.savings
        for step in plan.rough.steps:
            if step.primitive is op.ROUGH_SURE:
                self._check(exact)
            elif step in plan.results:
                self.quick[-1].body.append(Assign(origin, [step], plan.results[step]))
            else:
                self.quick[-1].body.append(Do(origin, [step]))
        if plan.rough.may_fail or not plan.keeps:
            self._check(exact)
        if len(self.quick) == blocks_before:
            return
        self.exact.append(exact)
        exact.body = list(map(_copied, plan.needs))
        if not plan.keeps:
            operands = [replaced(each, plan.replacements) for each in statement.operands]
            _append(self.quick[-1], replace(statement, operands=operands))
        _append(exact, statement)
        if isinstance(statement, Terminator):
            exact.end.targets = list(statement.targets)
            return
        if plan.keeps:  # the rough steps may have stopped short, so keep the exact value
            assert isinstance(statement, Assign)
            restart = Steps({})
            restart.load(stand_in(statement.variable, statement.operands[0].range, origin))
            restart.scale(1 / plan.keeps.factor)
            restart.add(op.ROUGH_KEEP, plan.keeps.slot)
            exact.body += [Do(origin, [step]) for step in restart.steps]
        before = self.quick[-1]
        exact.end = Jump(origin, [], [self._start_block(origin)])
        before.end = Jump(origin, [], [self.quick[-1]])

    def _check(self, exact: Block) -> None:
        before = self.quick[-1]
        targets = [self._start_block(exact.origin), exact]
        before.end = Branch(exact.origin, [derive(op.ROUGH_SURE)], targets, guards=True)

    def _start_block(self, origin: Origin) -> Block:
        self.quick.append(Block(origin, Jump(origin, [], []), weight=self.quick[0].weight))
        return self.quick[-1]


def _append(block: Block, statement: Statement) -> None:
    if isinstance(statement, Terminator):
        block.end = statement
    else:
        block.body.append(statement)
