"""Finds the programs that need the interpreter only for machine code that ends them.

Their loops can be compiled whole, and the interpreter is then handed the statement with the USR.
"""

from collections.abc import Sequence
from dataclasses import replace

from tapsmith.analysis.flow.graph import components, reachable
from tapsmith.analysis.memory.accesses import Access, Kind
from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.clashes import unfindable
from tapsmith.analysis.memory.findings import VARIABLES, WORKSPACE, Hazard
from tapsmith.analysis.memory.residence import with_whole_text
from tapsmith.ir import nodes as ir
from tapsmith.ir.hand_overs import HandOvers
from tapsmith.syntax.program import Program
from zxruntime.basic.variables import find_damage

#: What a hand-over does not restore: the order of the variables, and traces of earlier statements.
_NOT_RESTORED = (
    *(VARIABLES, WORKSPACE, "LOOK-VARS", "VARS", "DEST", "E LINE"),
    *("NEWPPC", "NSPPC", "OLDPPC", "OSPPC"),
)


def until_its_code(
    use: MemoryUse,
    program: ir.Program,
    source: Program,
    found: Sequence[Access],
    errors: Sequence[Hazard],
) -> MemoryUse | None:
    """The use of the program if it hands over at each USR, when that answers all the `errors`."""
    calls = frozenset(each.origin for each in found if each.kind is Kind.USR)
    if use.chains or use.for_128 or use.loses_control or find_damage(source.variables) is not None:
        return None
    if not errors or not all(_is_answered(each, calls) for each in errors):
        return None
    # Code that several statements call is read only for the first, so all of them must hand over.
    calling = [x for x in program.blocks if any(each.origin in calls for each in x.statements)]
    after = reachable(calling, lambda block: block.end.targets)
    looped = {
        block
        for part in components(program.blocks)
        for block in part
        if len(part) > 1 or block in block.end.targets
    }
    is_in_statements = calls <= {each.origin for block in calling for each in block.statements}
    is_last = looped.isdisjoint(after) and not any(isinstance(x.end, ir.Return) for x in after)
    if not (looped and is_last and is_in_statements):
        return None
    help = "the program is compiled as far as this statement, and the interpreter runs the rest"
    warning = replace(errors[0], severity="warning", help=help)
    others = (each for each in use.diagnostics if each not in errors)
    counters = frozenset(each.name for each in program.variables if each.role is ir.Role.USER)
    return replace(
        use,
        hand_overs=HandOvers(calls | frozenset(use.hand_overs.places), counters, calls),
        without_hand_overs=None,
        resident=with_whole_text(use.resident, source),
        diagnostics=(*unfindable(source, calls), warning, *others),
    )


def _is_answered(error: Hazard, calls: frozenset[ir.Origin]) -> bool:
    is_restored = error.subject not in ("", *_NOT_RESTORED)
    return is_restored and (error.line, error.statement) in calls
