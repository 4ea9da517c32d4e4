"""After a hot `LET a=y`, reads y in place of a for as long as neither changes.

BASIC passes values to a subroutine like that. Once the two are one variable, what a check proves
of either holds for both, and the copy often needs no register at all.
"""

from collections import defaultdict

from tapsmith.analysis.flow.calls import entries, subroutines
from tapsmith.analysis.flow.graph import local_successors, predecessors, reverse_postorder
from tapsmith.analysis.flow.usage import EVERYTHING, Usage, bits
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import rewrite_operands
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Call,
    Expression,
    For,
    Invoke,
    Load,
    Next,
    Program,
    Property,
    Role,
    Statement,
    Variable,
    walk,
)
from tapsmith.ir.ranges import Range
from tapsmith.optimise.specialising.budget import Budget
from tapsmith.optimise.speculation.widths import width

_PLAIN_ROLES = (Role.USER, Role.TEMPORARY)
_Copy = tuple[Statement, Variable, Variable]  # with its target and its source


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.FOR_LOOPS)
def propagate_copies(program: Program, budget: Budget) -> None:
    if not (copies := _copies(program)):
        return
    available = _Available(program, copies)
    sources: dict[Variable, Variable] = {}

    def from_source(node: Expression) -> Expression:
        while isinstance(node, Load) and node.variable in sources and not node.reports:
            node.variable, budget.has_changed = sources[node.variable], True
        return node

    for block, held in available.on_entry().items():
        for statement in block.statements:
            held &= ~available.ended_before(statement)
            if held and not isinstance(statement, For | Next):
                sources = dict(copies[bit][1:] for bit in bits(held))
                rewrite_operands(statement, from_source)
            held = available.after(statement, held)


def _copies(program: Program) -> list[_Copy]:
    """The hot copies whose sources are stored in no wider a form than their targets."""
    values: dict[Variable, Range] = {}
    for each in program.statements():
        if isinstance(each, Assign):
            known = each.operands[0].range
            values[each.variable] = known.join(values.get(each.variable, known))
    found: list[_Copy] = []
    for each in (x for block in program.blocks if block.weight >= HOT for x in block.body):
        if isinstance(each, Assign) and isinstance(read := each.operands[0], Load):
            target, source = each.variable, read.variable
            is_plain = all(x.role in _PLAIN_ROLES and x in values for x in (target, source))
            is_copy = is_plain and source is not target and source.type is op.Type.NUMBER
            if is_copy and width(values[source]) <= width(values[target]):
                found.append((each, target, source))
    return found


class _Available:
    """Finds the copies that are sure to hold at each point, as a bit for each."""

    def __init__(self, program: Program, copies: list[_Copy]) -> None:
        self._program, self._usage = program, Usage(program)
        self._subroutines = subroutines(program, self._usage)
        self._own = {statement: 1 << bit for bit, (statement, _, _) in enumerate(copies)}
        self._naming: defaultdict[int, int] = defaultdict(int)  # by a variable's bit in `_usage`
        for statement, *pair in copies:
            for variable in pair:
                self._naming[self._usage.bit(variable)] |= self._own[statement]
        self._named = sum(1 << bit for bit in self._naming)

    def ended_before(self, statement: Statement) -> int:
        """A function's facts may rest on a check of the variable that it names, so FN ends all."""
        return EVERYTHING * any(isinstance(x, Invoke) for x in walk(*statement.operands))

    def after(self, statement: Statement, held: int) -> int:
        written = self._usage.writes(statement)
        if isinstance(statement, Call):
            written = self._subroutines[statement.targets[0]].writes
        for bit in bits(written & self._named):
            held &= ~self._naming[bit]
        return held | self._own.get(statement, 0)

    def on_entry(self) -> dict[Block, int]:
        roots = entries(self._program)
        order = reverse_postorder(roots, local_successors)
        before = predecessors(order, local_successors)
        effects = {x: (self._through(x, 0), self._through(x, EVERYTHING)) for x in order}
        found = dict.fromkeys(order, EVERYTHING) | dict.fromkeys(roots, 0)
        changed = True
        while changed:
            changed = False
            for block in order:
                held = found[block]
                for source in before[block]:
                    made, kept = effects[source]
                    held &= made | found[source] & kept
                changed |= held != found[block]
                found[block] = held
        return found

    def _through(self, block: Block, held: int) -> int:
        for statement in block.statements:
            held = self.after(statement, held & ~self.ended_before(statement))
        return held
