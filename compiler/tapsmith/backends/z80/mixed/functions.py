"""Writes out a call of FN as the function's body, with the arguments in place of the parameters."""

from collections.abc import Mapping

from tapsmith.backends.z80.mixed.tables import NotCompiled
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, clone, derive, effects, in_order, rewrite, variables
from tapsmith.ir.nodes import (
    Apply,
    Constant,
    Element,
    Expression,
    Invoke,
    Load,
    Origin,
    Variable,
    walk,
)

_LARGEST = 200  # nodes; functions that call each other can double in size at each level


def written_out(node: Expression, definitions: set[Origin]) -> Expression:
    """The expression without its calls. It adds each DEF FN that it uses to `definitions`."""

    def expand(call: Expression) -> Expression:
        if not isinstance(call, Invoke):
            return call
        function = call.function
        arguments = dict(zip(function.parameters, call.operands, strict=True))
        used = variables(function.body)
        # An argument is now evaluated once for each use, and must still give any report it has.
        unused = (x for parameter, x in arguments.items() if parameter not in used)
        if effects(*call.operands) & op.Effect.ACTS or not all(
            isinstance(x, Constant) for x in unused
        ):
            raise NotCompiled
        body = rewrite(clone(function.body), expand)
        if not _can_wait(arguments, body):
            raise NotCompiled
        body = rewrite(
            body, lambda x: clone(arguments.get(x.variable, x)) if isinstance(x, Load) else x
        )
        nodes = list(walk(body))
        # Machine code finds the arguments in the DEF FN, where only the interpreter puts them.
        if len(nodes) > _LARGEST or any(applies(each, op.USR) for each in nodes):
            raise NotCompiled
        definitions.add(function.origin)
        return body

    return rewrite(node, expand)


def _can_wait(arguments: Mapping[Variable, Expression], body: Expression) -> bool:
    """Whether the arguments give the same values and report if each is left until it is used."""
    if effects(body) & op.Effect.ACTS and effects(*arguments.values()):
        return False
    waiting = {parameter: _reports(*walk(value)) for parameter, value in arguments.items()}
    for node in in_order([body]):
        overtaken = list(waiting.values())
        if isinstance(node, Load) and node.variable in waiting:
            del overtaken[list(waiting).index(node.variable) :]
            codes = waiting.pop(node.variable)
        else:
            codes = _reports(node)
        rivals = set().union(*overtaken)
        if codes and rivals and (len(codes | rivals) > 1 or op.ANY_REPORT in codes):
            return False
    return True


def _reports(*nodes: Expression) -> set[str]:
    """Those of the nodes themselves. The statement has checked that its variables exist."""
    codes: set[str] = set()
    for node in nodes:
        if isinstance(node, Apply):
            codes.update(derive(node.primitive, *node.operands).reports)
        elif isinstance(node, Element) and node.operands:
            codes.update("3B")
    return codes
