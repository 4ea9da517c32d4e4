"""Gets a quotient and its remainder from one division, as digit-by-digit arithmetic wants both."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from tapsmith.analysis.flow.graph import predecessors
from tapsmith.analysis.flow.usage import is_clear, written_variable
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import (
    applies,
    clone,
    derive,
    effects,
    key,
    names_in_functions,
    reports,
    rewrite_operands,
    variables,
)
from tapsmith.ir.facts import known_as, stand_in
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Branch,
    Dim,
    Element,
    Expression,
    Program,
    Property,
    Role,
    Statement,
    Variable,
    walk,
)
from tapsmith.ir.ranges import BYTE, EXACT, WORD, Range

_REMAINDERS = (op.REMAINDER, op.LEFT_OVER)
_DIVIDENDS, _DIVISORS = Range(0, EXACT - 1), Range(1, 65535)


@dataclass
class _Division:
    """The quotients and remainders of the same two values, and the statement that has the first."""

    first: Statement
    nodes: list[Expression] = field(default_factory=list)


@contract(needs=Property.RANGES)
def pair_divisions(program: Program) -> None:
    for run in _runs(program):
        for division in _divisions(run):
            if len({applies(node, *_REMAINDERS) for node in division.nodes}) == 2:
                _divide_once(run, division)


def _runs(program: Program) -> Iterator[list[Block]]:
    """Each block with those that follow it while its guards hold."""
    before = predecessors(program.blocks)
    guards = (b for b in program.blocks if isinstance(b.end, Branch) and b.end.guards)
    following = {b: b.end.targets[0] for b in guards if len(before[b.end.targets[0]]) == 1}
    followers = set(following.values())
    for block in program.blocks:
        if block not in followers:
            run = [block]
            while run[-1] in following:
                run.append(following[run[-1]])
            yield run


def _statements(run: list[Block]) -> list[Statement]:
    return [statement for block in run for statement in block.statements]


def _divisions(run: list[Block]) -> list[_Division]:
    found: list[_Division] = []
    current: dict[Hashable, _Division] = {}
    for statement in _statements(run):
        for node, can_lead in _mentions(statement):
            name: Hashable = tuple(map(key, node.operands[:2]))
            if name not in current and can_lead:
                found.append(current.setdefault(name, _Division(statement)))
            if name in current:
                current[name].nodes.append(node)
        for name, division in list(current.items()):
            read = variables(*division.nodes[0].operands[:2])
            if is_clear(statement) or written_variable(statement) in read:
                del current[name]
    return found


def _mentions(statement: Statement) -> Iterator[tuple[Expression, bool]]:
    """Each costly division, and whether it could be done before the rest of its statement.

    It cannot if it may rest on a check: in `LET a(i)=INT (n/i)` the subscript rules out 0.
    """
    checked: set[Variable] = set()

    def visit(nodes: Sequence[Expression], checks_each: bool) -> Iterator[tuple[Expression, bool]]:
        for node in nodes:
            if _is_costly(node):
                may_rest = checked and (checked & variables(node) or names_in_functions(node))
                yield node, not may_rest
            checks_subscripts = isinstance(node, Element) and bool(node.reports)
            if isinstance(node, Element) and checks_subscripts:
                checked.add(node.variable)
            yield from visit(node.operands, checks_subscripts)
            if checks_each or node.reports:
                checked.update(variables(node))

    if any(map(_is_costly, walk(*statement.operands))):
        yield from visit(statement.operands, isinstance(statement, Dim))


def _is_costly(node: Expression) -> bool:
    """Whether it divides whole numbers, with a remainder that a few additions would not give."""
    if not applies(node, op.FLOOR_DIVIDE, *_REMAINDERS) or reports(node) or effects(node):
        return False
    top, bottom = (operand.range for operand in node.operands[:2])
    if not (top.within(_DIVIDENDS) and bottom.within(_DIVISORS)):
        return False
    is_cheap = int(bottom.low).bit_count() == 1 or (top.within(WORD) and bottom.within(BYTE))
    return not (bottom.constant and is_cheap)


def _divide_once(run: list[Block], division: _Division) -> None:
    """Divides before the first statement, and has each mention read one of the two results."""
    operands = [clone(each) for each in division.nodes[0].operands[:2]]
    quotient = derive(op.DIVIDE_KEEPING, *operands)
    remainder = known_as(derive(op.KEPT_REMAINDER), Range(0, operands[1].range.high - 1))
    origin = division.first.origin
    results = [
        Assign(origin, [value], Variable(name, role=Role.TEMPORARY))
        for name, value in (("quotient", quotient), ("remainder", remainder))
    ]

    def result(node: Expression) -> Expression:
        if node not in division.nodes:
            return node
        return stand_in(results[applies(node, *_REMAINDERS)].variable, node.range, statement.origin)

    for statement in _statements(run):
        rewrite_operands(statement, result)
    block = next(each for each in run if division.first in each.statements)
    place = block.statements.index(division.first)
    block.body[place:place] = results
