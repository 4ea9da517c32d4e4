"""Works slow functions out roughly where only a whole number or a comparison sees the result.

`PLOT 128+80*COS t,y` needs about ten bits of COS t. The rough value comes with a bound on its
error. If that reaches a boundary, or a report is possible, the statement runs as it was written.

A variable that is read only in such places, before its path meets another, is kept as a rough
number. Its assignment is carried out only before a statement that has to be exact.
"""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.use import spare_memory
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import (
    applies,
    clone,
    commute,
    derive,
    effects,
    is_removable,
    reports,
    rewrite_operands,
)
from tapsmith.ir.facts import known_as, narrowed, stand_in
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Constant,
    Dim,
    Do,
    Element,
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
from tapsmith.ir.primitives import Primitive
from tapsmith.optimise import rough_errors as errors
from tapsmith.optimise.rough_steps import DEEPEST, Kept, Steps, is_slow

_SLOW = (op.POWER, op.SQR, op.SIN, op.COS, op.TAN, op.LN, op.EXP)
_LIBRARY_SIZE, _STEP_SIZE = 2200, 16  # bytes, with the copies of statements that steps lead to
_DOUBTFUL = 0.03  # how often a statement has to be exact
#: Limits that keep the time in step with the size of a block and of a statement.
_MOST_ATTEMPTS, _MOST_PARTS = 6, 16
_LEAST_KEPT_ERROR = errors.multiply(errors.EXACT, errors.EXACT)  # of its exact value, scaled
_HALF = ranges.Range(0.5 - 2**-32, 0.5, 0)  # with the numeral, which is a last place short
_SIGNS = ranges.Range(-1, 1)


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.LOWERED)
def compute_roughly(program: Program, use: MemoryUse) -> None:
    if not program.uses(*_SLOW):
        return
    trees = [tree for tree in _hot_trees(program) if any(map(_has_slow_function, tree))]
    if not trees:
        return
    for block in chain(*trees):
        block.body = [part for each in block.body for part in _with_random_numbers_first(each)]
    room, liveness = spare_memory(program, use) - _LIBRARY_SIZE, Liveness(program)
    rewriters: dict[Block, _Rewriter] = {}
    for tree in sorted(trees, key=lambda each: -each[0].weight):
        plans = _plan_tree(tree, liveness)
        size = _STEP_SIZE * sum(len(plan.rough.steps) for plan in plans.values())
        if plans and size <= room:
            room -= size
            rewriters |= {block: _Rewriter(block, plans) for block in tree}
    quick = (rewriters[old].quick if old in rewriters else [old] for old in program.blocks)
    program.blocks = list(chain(*quick, *(each.exact for each in rewriters.values())))


def _hot_trees(program: Program) -> Iterator[list[Block]]:
    """The extended basic blocks that start hot. Each block comes after its one predecessor."""
    entrances = Counter(target for block in program.blocks for target in block.end.targets)

    def children(block: Block) -> list[Block]:
        targets = block.end.targets if isinstance(block.end, Jump | Branch) else []
        is_hot = block.weight >= HOT
        return [each for each in targets if entrances[each] == 1 and (is_hot or each.weight < HOT)]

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


@dataclass
class _Plan:
    """How one statement is done roughly."""

    origin: Origin
    rough: Steps
    #: The variables that take what ROUGH_FLOOR and its kin give, by their steps.
    results: dict[Expression, Variable] = field(default_factory=dict)
    replacements: dict[Expression, Expression] = field(default_factory=dict)
    #: The assignments to carry out before it, if it has to be exact.
    needs: list[Assign] = field(default_factory=list)
    keeps: Kept | None = None


def _plan_tree(tree: list[Block], liveness: Liveness) -> dict[Statement, _Plan]:
    """Tries keeping every variable, and then fewer, until none of them is needed exactly."""
    keepable = {each for block in tree for each in block.body if isinstance(each, Assign)}
    for _ in range(_MOST_ATTEMPTS):
        planner = _Planner(tree, liveness, keepable)
        if not planner.needed_exactly:
            return planner.plans
        keepable -= planner.needed_exactly
    return _Planner(tree, liveness, set()).plans


class _Path(NamedTuple):
    """What holds at a place in a tree of blocks."""

    makers: dict[Variable, Assign]  # of the variables that are kept
    inputs: dict[Assign, int]  # of the kept assignments that could still be carried out
    slots_taken: int


class _Planner:
    """Makes the `plans` for a tree, which hold only if no variable is `needed_exactly`."""

    def __init__(self, tree: list[Block], liveness: Liveness, keepable: set[Assign]) -> None:
        self.plans: dict[Statement, _Plan] = {}
        self.needed_exactly: set[Assign] = set()
        self._usage, self._keepable = liveness.usage, keepable
        self._kept: dict[Assign, Kept] = {}
        paths, inner = {tree[0]: _Path({}, {}, DEEPEST)}, set(tree[1:])
        for block in tree:
            path = paths[block]
            for statement in block.statements:
                path = self._follow(statement, path, block.weight >= HOT)
            for target, carried in liveness.edges[block]:
                if target in inner:
                    paths[target] = path
                else:
                    self._need(liveness.live_in[target] & carried, path)

    def _follow(self, statement: Statement, path: _Path, is_hot: bool) -> _Path:
        usage, plan = self._usage, None
        if is_hot or usage.mask_of(path.makers) & usage.reads(statement):
            has_slot = statement in self._keepable and path.slots_taken < op.ROUGH_SLOTS
            kept = {variable: self._kept[maker] for variable, maker in path.makers.items()}
            plan = _plan_statement(statement, kept, path.slots_taken if has_slot else None)
        recalled = plan.rough.recalled if plan else []
        if path.makers:
            exact = (node for node in walk(*statement.operands) if node not in recalled)
            named = usage.mask_of(node.variable for node in exact if isinstance(node, Load))
            self._need(named | usage.split_reads(statement)[1], path)
        if plan:
            self.plans[statement] = plan
            direct = [path.makers[each.variable] for each in recalled]
            needs = {each for maker in direct for each in (maker, *self.plans[maker].needs)}
            plan.needs = sorted(needs, key=lambda each: self._kept[each].slot)
            self.needed_exactly |= needs - path.inputs.keys()
        written = usage.writes(statement)
        makers = {v: maker for v, maker in path.makers.items() if not usage.mask(v) & written}
        inputs = dict(path.inputs)
        if plan and plan.keeps:
            assert isinstance(statement, Assign)
            self._kept[statement], makers[statement.variable] = plan.keeps, statement
            inputs[statement] = usage.reads(statement)
        inputs = {maker: reads for maker, reads in inputs.items() if not reads & written}
        return _Path(makers, inputs, path.slots_taken + bool(plan and plan.keeps))

    def _need(self, variables: int, path: _Path) -> None:
        mask = self._usage.mask
        self.needed_exactly.update(x for v, x in path.makers.items() if mask(v) & variables)


def _plan_statement(
    statement: Statement, kept: dict[Variable, Kept], slot: int | None
) -> _Plan | None:
    """With a `slot`, it is an assignment whose value may be kept there."""
    is_speculative = isinstance(statement, Assign) and statement.speculative
    if is_speculative or (isinstance(statement, Terminator) and not isinstance(statement, Branch)):
        return None
    if isinstance(statement, Dim):  # it checks each size before it works out the next
        return None
    plan = _Plan(statement.origin, Steps(kept))
    if slot is not None and is_slow(value := statement.operands[0], kept) and not effects(value):
        factor = plan.rough.evaluate(value)
        plan.keeps = Kept(slot, factor, max(plan.rough.error, _LEAST_KEPT_ERROR))
        plan.rough.add(op.ROUGH_KEEP, slot)
        return plan if plan.rough.error < errors.LARGEST else None
    finder = _Finder(plan, kept)
    for root in statement.operands:
        finder.visit(root)
    return plan if plan.replacements else None


class _Finder:
    """Finds the parts of a statement that can be rough, in the order of their evaluation."""

    def __init__(self, plan: _Plan, kept: dict[Variable, Kept]) -> None:
        self._plan, self._kept = plan, kept
        self._passed: list[Expression] = []  # these now come after the rough steps

    def visit(self, node: Expression, is_rounded: bool = False) -> None:
        if len(self._passed) + len(self._plan.replacements) > _MOST_PARTS:
            return
        if self._replace(node, is_rounded):
            return
        if isinstance(node, Element) and "2" in node.reports:  # the array is looked for first
            self._passed.append(known_as(Element(node.variable, ()), node.range, "2"))
        takes = node.primitive.takes if isinstance(node, Apply) else ()
        for index, operand in enumerate(node.operands):
            accepts = takes[index].accepts if takes else None
            is_small = bool(accepts and accepts.within(op.ROUGH_WHOLE))
            self.visit(operand, is_small or isinstance(node, Element))
            if isinstance(node, Element) and node.reports:  # each subscript is checked in turn
                self._passed.append(node)
        if node.reports or (isinstance(node, Apply) and node.primitive.effects):
            self._passed.append(node)

    def _replace(self, node: Expression, is_rounded: bool) -> bool:
        value, last = _question(node, is_rounded)
        if not value or not is_slow(value, self._kept) or effects(node) & ~op.Effect.OBSERVES:
            return False
        known = _SIGNS if last is op.ROUGH_SIGN else ranges.rounded(node.range)
        offset, sign, rest = (None, 1, value) if last is op.ROUGH_SIGN else self._split(value)
        sure = (ranges.subtract(known, offset.range) if offset else known).meet(op.ROUGH_WHOLE)
        trial = Steps(self._kept)
        trial.scale(trial.evaluate(rest))
        if not sure or not all(commute(x, y) for x in self._passed for y in trial.exact):
            return False
        if trial.error >= errors.LARGEST:
            return False
        plan, result = self._plan, Variable("rough", role=Role.TEMPORARY)
        factor = sign * plan.rough.evaluate(rest)
        plan.rough.scale(factor / abs(factor) if last is op.ROUGH_SIGN else factor)
        plan.rough.finish(last)
        plan.results[plan.rough.steps[-1]] = result
        found: Expression = stand_in(result, sure, plan.origin)
        if offset:
            found = narrowed(derive(op.ADD, found, clone(offset)), known)
        elif isinstance(node, Apply) and node.primitive in op.OPPOSITE:
            found = derive(node.primitive, found, 0)
        plan.replacements[node] = found
        return True

    def _split(self, value: Expression) -> tuple[Expression | None, int, Expression]:
        """As a small whole number plus or minus the rest, if it is one. That sum can come last."""
        if applies(value, op.ADD, op.SUBTRACT):
            adds = applies(value, op.ADD)
            for offset, rest in [value.operands, value.operands[::-1]][: 1 + adds]:
                is_plain = is_removable(offset) and not is_slow(offset, self._kept)
                if is_plain and offset.range.within(op.ROUGH_WHOLE):
                    return offset, 1 if adds else -1, rest
        return None, 1, value


def _question(node: Expression, is_rounded: bool) -> tuple[Expression | None, Primitive]:
    """A value whose whole part, nearest whole number or sign is all that the node needs."""
    if applies(node, op.INT) and applies(total := node.operands[0], op.ADD):
        for value, half in (total.operands, total.operands[::-1]):
            if isinstance(half, Constant) and half.range.within(_HALF):
                return value, op.ROUGH_ROUND
    if applies(node, op.INT, op.SGN):
        return node.operands[0], op.ROUGH_FLOOR if applies(node, op.INT) else op.ROUGH_SIGN
    if applies(node, op.FLOOR_DIVIDE):
        return derive(op.DIVIDE, *node.operands), op.ROUGH_FLOOR
    if applies(node, *op.OPPOSITE):
        return derive(op.SUBTRACT, *node.operands), op.ROUGH_SIGN
    return node if is_rounded else None, op.ROUGH_ROUND


class _Rewriter:
    """Divides a block into those of the `quick` way, of which it is the first, and `exact` ones."""

    def __init__(self, block: Block, plans: dict[Statement, _Plan]) -> None:
        self.quick = [block]
        self.exact: list[Block] = []
        statements, block.body = block.statements, []
        for statement in statements:
            if statement in plans:
                self._add_planned(statement, plans[statement])
            else:
                _append(self.quick[-1], statement)

    def _add_planned(self, statement: Statement, plan: _Plan) -> None:
        origin = statement.origin
        exact = Block(origin, Jump(origin, [], []), weight=self.quick[0].weight * _DOUBTFUL)
        blocks_before = len(self.quick)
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
        exact.body = [replace(x, operands=list(map(clone, x.operands))) for x in plan.needs]
        if not plan.keeps:
            operands = [_replaced(each, plan.replacements) for each in statement.operands]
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


def _replaced(node: Expression, replacements: dict[Expression, Expression]) -> Expression:
    """A copy of a tree, with some of its parts replaced."""
    if node in replacements:
        return replacements[node]
    copied = copy(node)
    copied.operands = [_replaced(each, replacements) for each in node.operands]
    return copied
