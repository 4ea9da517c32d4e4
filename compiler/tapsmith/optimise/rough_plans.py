"""Decides which parts of a tree of blocks are done roughly. `roughing.py` says where and why."""

from collections import defaultdict
from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.flow.usage import written_variable
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.expressions import (
    applies,
    clone,
    commute,
    derive,
    effects,
    is_removable,
    variables,
)
from tapsmith.ir.facts import known_as, narrowed, stand_in
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Constant,
    Dim,
    Element,
    Expression,
    Invoke,
    Load,
    Origin,
    Role,
    Statement,
    Terminator,
    Variable,
    walk,
)
from tapsmith.ir.primitives import Primitive
from tapsmith.optimise import rough_errors as errors
from tapsmith.optimise.rough_steps import DEEPEST, Kept, Steps, is_slow

#: Limits that keep the time in step with the size of a block and of a statement.
_MOST_ATTEMPTS, _MOST_PARTS = 6, 16
_LEAST_KEPT_ERROR = errors.multiply(errors.EXACT, errors.EXACT)  # of its exact value, scaled
_HALF = ranges.Range(0.5 - 2**-32, 0.5, 0)  # with the numeral, which is a last place short
RARELY = 1 / 4  # of the times that a number is made, on which it may be worked out exactly too
_SIGNS = ranges.Range(-1, 1)

Edge = tuple[Block, Block]


@dataclass
class Plan:
    """How one statement is done roughly."""

    origin: Origin
    rough: Steps
    #: The variables that take what ROUGH_FLOOR and its kin give, by their steps.
    results: dict[Expression, Variable] = field(default_factory=dict)
    replacements: dict[Expression, Expression] = field(default_factory=dict)
    #: The assignments to carry out before it, if it has to be exact.
    needs: list[Assign] = field(default_factory=list)
    keeps: Kept | None = None
    #: If it keeps a number: copies of its inputs that will change, and itself reading from those.
    savings: list[Assign] = field(default_factory=list)
    later: Assign | None = None


def plan_tree(tree: list[Block], liveness: Liveness, exits: set[Edge]) -> "Planner":
    """Tries keeping every variable, and then fewer, until none of them is needed exactly."""
    keepable = {each for block in tree for each in block.body if isinstance(each, Assign)}
    saving: set[Assign] = set()
    for _ in range(_MOST_ATTEMPTS):
        planner = Planner(tree, liveness, exits, keepable, saving)
        if not planner.needed_exactly and not planner.outdated:
            return planner
        keepable -= planner.needed_exactly | planner.outdated & saving
        saving |= planner.outdated
    return Planner(tree, liveness, exits, set(), set())


class _Path(NamedTuple):
    """What holds at a place in a tree of blocks."""

    makers: dict[Variable, Assign]  # of the variables that are kept
    inputs: dict[Assign, int]  # of the kept assignments that could still be carried out
    slots_taken: int


class Planner:
    """Makes the `plans` for a tree. They hold if no variable is `needed_exactly` or `outdated`.

    The assignments that are `saving` copy those of their inputs that the tree changes.
    """

    def __init__(
        self,
        tree: list[Block],
        liveness: Liveness,
        exits: set[Edge],
        keepable: set[Assign],
        saving: set[Assign],
    ) -> None:
        self.plans: dict[Statement, Plan] = {}
        self.at_exits: dict[Edge, list[Assign]] = {}  # the assignments to carry out there
        self.before: dict[Statement, list[Assign]] = {}  # and before statements that run rarely
        self.needed_exactly: set[Assign] = set()
        self.outdated: set[Assign] = set()  # to be carried out after an input has changed
        self._usage, self._keepable, self._saving = liveness.usage, keepable, saving
        self._kept: dict[Assign, Kept] = {}
        self._sources: dict[Assign, set[Assign]] = {}  # the kept assignments that each rests on
        self._weights = {each: block.weight for block in tree for each in block.statements}
        self._changed = {written_variable(each) for block in tree for each in block.body}
        paths, inner = {tree[0]: _Path({}, {}, DEEPEST)}, set(tree[1:])
        for block in tree:
            path = paths[block]
            for statement in block.statements:
                path = self._follow(statement, path)
            for target, carried in liveness.edges[block]:
                if target in inner:
                    paths[target] = path
                elif live := self._makers(liveness.live_in[target] & carried, path):
                    if (block, target) in exits:
                        self.at_exits[block, target] = self._needs(live, path)
                    else:
                        self._make_exact(live, block.end, path)

    def _follow(self, statement: Statement, path: _Path) -> _Path:
        usage, plan = self._usage, None
        if self._weights[statement] >= HOT or usage.mask_of(path.makers) & usage.reads(statement):
            has_slot = statement in self._keepable and path.slots_taken < op.ROUGH_SLOTS
            kept = {variable: self._kept[maker] for variable, maker in path.makers.items()}
            plan = _plan_statement(statement, kept, path.slots_taken if has_slot else None)
        recalled, made_exact = plan.rough.recalled if plan else [], list[Assign]()
        if path.makers:
            exact = (node for node in walk(*statement.operands) if node not in recalled)
            named = usage.mask_of(node.variable for node in exact if isinstance(node, Load))
            read = self._makers(named | usage.split_reads(statement)[1], path)
            made_exact = self._make_exact(read, statement, path)
        if plan:
            self.plans[statement] = plan
            plan.needs = self._needs([path.makers[each.variable] for each in recalled], path)
        written = usage.writes(statement)
        makers = {
            variable: maker
            for variable, maker in path.makers.items()
            if not usage.mask(variable) & written and maker not in made_exact
        }
        inputs = dict(path.inputs)
        if plan and plan.keeps:
            assert isinstance(statement, Assign)
            self._kept[statement], makers[statement.variable] = plan.keeps, statement
            plan.later = self._saved(statement, plan) if statement in self._saving else statement
            saved = variables(*(each.operands[0] for each in plan.savings))
            inputs[statement] = usage.reads(statement) & ~usage.mask_of(saved)
            self._sources[statement] = self._closure([path.makers[x.variable] for x in recalled])
        inputs = {maker: reads for maker, reads in inputs.items() if not reads & written}
        return _Path(makers, inputs, path.slots_taken + bool(plan and plan.keeps))

    def _make_exact(self, makers: list[Assign], statement: Statement, path: _Path) -> list[Assign]:
        """Has those that can afford it carried out before the statement, and gives them."""
        weight = self._weights[statement]
        rare = [each for each in makers if weight <= self._weights[each] * RARELY]
        self.needed_exactly.update(set(makers).difference(rare))
        if rare:
            self.before.setdefault(statement, []).extend(self._needs(rare, path))
        return rare

    def _makers(self, wanted: int, path: _Path) -> list[Assign]:
        return [maker for each, maker in path.makers.items() if self._usage.mask(each) & wanted]

    def _closure(self, makers: list[Assign]) -> set[Assign]:
        return {each for maker in makers for each in (maker, *self._sources[maker])}

    def _needs(self, makers: list[Assign], path: _Path) -> list[Assign]:
        """What has to be carried out, in order, for the makers' variables to be exact."""
        needs = self._closure(makers)
        self.outdated |= needs - path.inputs.keys()
        ordered = sorted(needs, key=lambda each: self._kept[each].slot)
        return [self.plans[each].later or each for each in ordered]

    def _saved(self, maker: Assign, plan: Plan) -> Assign:
        """The assignment, reading copies of the numbers that may change. It plans those copies."""
        nodes, origin = list(walk(*maker.operands)), maker.origin
        reads: defaultdict[Variable, list[Load]] = defaultdict(list)
        for node in nodes if not any(isinstance(each, Invoke) for each in nodes) else ():
            if isinstance(node, Load) and node.variable in self._changed:
                reads[node.variable].append(node)
        replacements: dict[Expression, Expression] = {}
        for variable, (first, *others) in reads.items():
            is_plain = variable.type is op.Type.NUMBER and not first.reports
            if is_plain and first not in plan.rough.recalled:
                saved = Variable("saved", role=Role.TEMPORARY)
                plan.savings.append(Assign(origin, [clone(first)], saved))
                replacements |= {x: stand_in(saved, x.range, origin) for x in (first, *others)}
        return replace(maker, operands=[replaced(maker.operands[0], replacements)])


def _plan_statement(
    statement: Statement, kept: dict[Variable, Kept], slot: int | None
) -> Plan | None:
    """With a `slot`, it is an assignment whose value may be kept there."""
    is_speculative = isinstance(statement, Assign) and statement.speculative
    if is_speculative or (isinstance(statement, Terminator) and not isinstance(statement, Branch)):
        return None
    if isinstance(statement, Dim):  # it checks each size before it works out the next
        return None
    plan = Plan(statement.origin, Steps(kept))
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

    def __init__(self, plan: Plan, kept: dict[Variable, Kept]) -> None:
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


def replaced(node: Expression, replacements: dict[Expression, Expression]) -> Expression:
    """A copy of a tree, with some of its parts replaced."""
    if node in replacements:
        return replacements[node]
    copied = copy(node)
    copied.operands = [replaced(each, replacements) for each in node.operands]
    return copied
