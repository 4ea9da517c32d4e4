"""Questions about expression trees, and ways to make new ones."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from copy import copy
from itertools import chain, repeat

from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.facts import known_as
from tapsmith.ir.nodes import (
    Apply,
    Constant,
    Do,
    Element,
    Expression,
    Invoke,
    Load,
    Program,
    Role,
    Statement,
    Store,
    Variable,
    walk,
)
from tapsmith.ir.primitives import Effect, Primitive
from tapsmith.ir.ranges import Range
from zxruntime.machine.world import VOLATILE

#: An address with wider bounds than these is taken to be meant for something else.
_NEAR_VOLATILE = Range(min(VOLATILE), max(VOLATILE) + 1, 0)
#: These are safe for whole numbers, whatever their ranges were thought to be.
_TOTAL = (
    op.ADD,
    op.SUBTRACT,
    op.MULTIPLY,
    op.NEGATE,
    op.ABS,
    op.SGN,
    op.AND,
    op.OR,
    op.NOT,
    *op.OPPOSITE,
)


def applies(node: Expression, *primitives: Primitive) -> bool:
    return isinstance(node, Apply) and node.primitive in primitives


def action_of(statement: Statement) -> Apply | None:
    """The operation of a statement that is only that."""
    root = statement.operands[0] if isinstance(statement, Do) else None
    return root if isinstance(root, Apply) else None


def walk_calls(*roots: Expression) -> Iterator[Expression]:
    """The nodes of these trees and of the functions that they invoke."""
    pending, seen = list(roots), set()
    while pending:
        for node in walk(pending.pop()):
            yield node
            if isinstance(node, Invoke) and node.function not in seen:
                seen.add(node.function)
                pending.append(node.function.body)


def reopens_channel(*roots: Expression) -> bool:
    """Whether these open the current channel again, which drops the temporary colours."""
    return any(applies(node, op.STR, op.INKEY_STREAM) for node in walk_calls(*roots))


def in_order(nodes: Sequence[Expression]) -> Iterator[Expression]:
    """The nodes of these trees, in the order in which they are evaluated."""
    for node in nodes:
        yield from in_order(node.operands)
        yield node


def effects(*roots: Expression) -> Effect:
    found = 0
    for node in walk_calls(*roots):
        if isinstance(node, Apply) and node.primitive.effects:
            found |= own_effects(node)
    return Effect(found)


def own_effects(node: Apply) -> Effect:
    """An operation's effects, without those of its operands.

    To read the clock or the last key is to ask for something: a recording has an answer for each
    time, so no such read may be dropped or made twice.
    """
    if node.primitive is op.PEEK:
        address = node.operands[0].range
        if address.within(_NEAR_VOLATILE) and any(map(address.includes, VOLATILE)):
            return Effect.OBSERVES | Effect.ACTS
    return node.primitive.effects


def reports(*roots: Expression) -> set[str]:
    return {code for node in walk(*roots) for code in node.reports}


def variables(*roots: Expression) -> set[Variable]:
    """The variables that are named in the trees, or in the functions that they invoke."""
    return {node.variable for node in walk_calls(*roots) if isinstance(node, Load | Element)}


def names_in_functions(*roots: Expression) -> set[str]:
    """The names of the program's variables that the trees read through FN.

    A fast copy has its own variable of the same name, and hands the value over for each call.
    """
    bodies = [node.function.body for node in walk(*roots) if isinstance(node, Invoke)]
    return {each.name for each in variables(*bodies) if each.role is not Role.PARAMETER}


def is_removable(*roots: Expression) -> bool:
    """Whether the trees can be left out unnoticed: they cannot fail and change nothing."""
    return not any(node.reports for node in walk(*roots)) and not effects(*roots) & Effect.ACTS


def commute(first: Expression, second: Expression) -> bool:
    """Whether the two can be evaluated in either order."""
    done, to_do = effects(first), effects(second)
    if (done & Effect.ACTS and to_do) or (to_do & Effect.ACTS and done):
        return False
    early, late = reports(first), reports(second)
    if (early and to_do & Effect.ACTS) or (late and done & Effect.ACTS):
        return False
    if early and not _is_total(second) and may_rest_on(second, first):
        return False
    return not early or not late or (len(early | late) == 1 and early != {op.ANY_REPORT})


def may_rest_on(later: Expression, earlier: Expression) -> bool:
    """Whether the facts of one tree may hold only because the other has passed its checks."""
    if not reports(earlier):
        return False
    # A pass may have put a constant in place of the variable that such a check was about.
    if any(map(_is_sure_to_fail, walk(earlier))):
        return True
    checked, read = variables(earlier), variables(later)
    if not (checked and read):
        return False
    # A stand-in hides the variables that its value was made from.
    hidden = any(isinstance(node, Load) and node.stands_in for node in walk(earlier, later))
    hidden |= not names_in_functions(later).isdisjoint(each.name for each in checked)
    return hidden or not checked.isdisjoint(read)


def checked_operands(node: Apply, trusts_at: bool) -> Iterator[tuple[Expression, Range]]:
    """Each operand that gives a report unless it rounds into a range, with that range."""
    if node.primitive is op.CHARACTER:
        yield node.operands[1], Range(1, node.operands[0].range.high)
    elif node.primitive is op.AT and trusts_at:
        yield from zip(node.operands, op.AT_LIMITS, strict=True)
    else:
        for parameter, operand in zip(node.primitive.takes, node.operands, strict=False):
            if parameter.accepts:
                yield operand, parameter.survives or parameter.accepts


def _is_sure_to_fail(node: Expression) -> bool:
    checks: Iterable[tuple[Expression, Range]] = ()
    if node.reports and isinstance(node, Apply):
        checks = checked_operands(node, trusts_at=True)
    elif node.reports and isinstance(node, Element):
        sizes = chain(node.shape or (), repeat(ranges.WORD))
        checks = ((x, Range(1, size.high)) for x, size in zip(node.operands, sizes, strict=False))
    return any(not ranges.rounded(x.range).clip(*allowed[:2]) for x, allowed in checks)


def _is_total(root: Expression) -> bool:
    """Whether it gives only the reports that it is marked with, even outside its ranges."""
    return all(
        node.range.exact and (not isinstance(node, Apply | Invoke) or applies(node, *_TOTAL))
        for node in walk(root)
    )


def key(node: Expression) -> Hashable:
    """A value that is equal for trees that are written alike, whatever their facts."""
    if isinstance(node, Constant):
        return node.value
    if isinstance(node, Load):
        return node.variable
    if isinstance(node, Apply):
        return (node.primitive, *map(key, node.operands))
    assert isinstance(node, Element | Invoke)
    head = node.variable if isinstance(node, Element) else node.function
    return (head, *map(key, node.operands))


def clone(node: Expression) -> Expression:
    copied = copy(node)
    copied.operands = [clone(operand) for operand in node.operands]
    return copied


def rewrite(node: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """Replaces each node, operands first."""
    if node.operands:
        node.operands = [rewrite(operand, change) for operand in node.operands]
    return change(node)


def rewrite_operands(statement: Statement, change: Callable[[Expression], Expression]) -> None:
    """The target of a Store stays a place: only its subscripts change."""
    operands = statement.operands
    if isinstance(statement, Store):
        _rewrite_target(operands[0], change)
        operands[1] = rewrite(operands[1], change)
    else:
        statement.operands = [rewrite(operand, change) for operand in operands]


def _rewrite_target(target: Expression, change: Callable[[Expression], Expression]) -> None:
    for index, operand in enumerate(target.operands):
        if isinstance(target, Apply) and index == 0:
            _rewrite_target(operand, change)
        else:
            target.operands[index] = rewrite(operand, change)


def rewrite_program(program: Program, change: Callable[[Expression], Expression]) -> None:
    for statement in program.statements():
        rewrite_operands(statement, change)
    rewrite_shared(program, change)


def rewrite_shared(program: Program, change: Callable[[Expression], Expression]) -> None:
    for function in program.functions:
        function.body = rewrite(function.body, change)
    for datum in program.data:
        datum.value = rewrite(datum.value, change)


def load(variable: Variable, known: Range) -> Load:
    """A read of a variable that is sure to be defined."""
    return known_as(Load(variable), known)


def derive(primitive: Primitive, *operands: Expression | int) -> Apply:
    """A new operation, with the facts that follow from its operands'."""
    node = Apply(primitive, *(Constant(x) if isinstance(x, int) else x for x in operands))
    infer(node)
    return node


def infer(node: Apply) -> None:
    """Sets an operation's range and reports by its primitive's rules."""
    primitive, operands = node.primitive, node.operands
    known = [operand.range for operand in operands]
    if primitive is op.MULTIPLY and is_square(node):
        node.range = ranges.square(known[0])
    else:
        node.range = primitive.rule(*known)
    node.reports = primitive.risks(*known)
    for parameter, value in zip(primitive.takes, known, strict=False):
        if parameter.accepts and not ranges.rounded(value).within(parameter.accepts):
            node.reports += "B"


def is_between(value: Expression, low: int, high: int) -> Expression:
    """A test of a whole number, without any comparison that its range makes needless."""
    tests = [derive(op.AT_LEAST, clone(value), low)] * (value.range.low < low)
    tests += [derive(op.LESS, clone(value), high + 1)] * (value.range.high > high)
    return derive(op.AND, *tests) if len(tests) == 2 else next(iter(tests), Constant(1))


def spell_out_fits(node: Expression) -> Expression:
    """FITS, in simpler operations."""
    value, low, high = node.operands
    is_whole = derive(op.EQUAL, clone(value), derive(op.INT, clone(value)))
    return derive(op.AND, is_whole, is_between(value, int(low.range.low), int(high.range.low)))


def is_square(product: Expression) -> bool:
    left, right = product.operands
    return type(left) is type(right) and key(left) == key(right) and not effects(left)
