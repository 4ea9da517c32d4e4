"""Tells what each variable became and why, what else is slow, and where everything lies."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from tapsmith.analysis.timing.frequency import usual_blocks
from tapsmith.analysis.timing.slow_operations import slow_operations
from tapsmith.backends.z80.fitting import Fitted
from tapsmith.backends.z80.link.objects import Form
from tapsmith.backends.z80.storage.places import Storage, form_for, given_values
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, walk_calls
from tapsmith.ir.nodes import (
    Assign,
    Element,
    Load,
    Program,
    Role,
    Statement,
    Transfer,
    Variable,
    walk,
)
from tapsmith.ir.printer import display_name
from tapsmith.ir.ranges import Range
from tapsmith.source.names import LineNames

_FORMS = {
    Form.BYTE: "byte",
    Form.SIGNED_BYTE: "signed byte",
    Form.WORD: "word",
    Form.SIGNED_WORD: "signed word",
    Form.LONG: "long",
    Form.GENERAL: "float",
}
#: Roughly the T-states of an addition in each form, for putting the variables in order.
_COSTS = {Form.LONG: 60, Form.GENERAL: 400, None: 200}
_INTEGER_COST = 10
_MOST_OPERATIONS = 12


class Life(NamedTuple):
    """What became of a variable, or of one of its separate uses. Each part is text for the user."""

    name: str
    set_at: str
    form: str
    values: str
    why_slow: str


def _hand_overs(fitted: Fitted, names: LineNames) -> list[str]:
    lines = sorted({place.line for place in fitted.use.hand_overs.places})
    return [f"\nThe interpreter may take over at: {names.listed(lines)}"] if lines else []


def lives_of_variables(fitted: Fitted, names: LineNames) -> list[Life]:
    """The costliest come first."""
    program = fitted.generated.program
    usual = {each for block in usual_blocks(program) for each in block.body}
    costs: Counter[Life] = Counter()
    uses = _uses(program)
    for variable, form, life in _variables(fitted.generated.storage, usual, names):
        costs[life] += round(uses[variable] * _COSTS.get(form, _INTEGER_COST))
    return sorted(costs, key=lambda life: (-costs[life], life))


def explain(name: str, fitted: Fitted, names: LineNames) -> str:
    variables = lives_of_variables(fitted, names)
    operations = [
        (names.short(line), slow.name, slow.advice)
        for line, slow in slow_operations(fitted.generated.program)[:_MOST_OPERATIONS]
    ]
    areas = [
        (f"{area.addresses.start}-{area.addresses.stop - 1}", f"{len(area.addresses):,}", area.name)
        for area in fitted.image.areas
    ]
    return "\n".join(
        [
            f"Program {name.strip()!a}",
            "",
            *(
                [*_table([("at", "slow operation", "advice"), *operations]), ""]
                if operations
                else ()
            ),
            *_table([("variable", "set at", "kept as", "values", "why it is slow"), *variables]),
            "",
            *_table([("addresses", "bytes", "use"), *areas]),
            *_hand_overs(fitted, names),
        ]
    )


def _uses(program: Program) -> defaultdict[Variable, float]:
    """How often each variable is read or set, by the weights of the blocks."""
    uses: defaultdict[Variable, float] = defaultdict(float)
    for block in usual_blocks(program):
        for statement in block.statements:
            nodes = [*walk_calls(*statement.operands), statement]
            for each in (x.variable for x in nodes if isinstance(x, Load | Element | Assign)):
                uses[each] += block.weight
    return uses


def _variables(
    storage: Storage, usual: set[Statement], names: LineNames
) -> Iterator[tuple[Variable, Form | None, Life]]:
    """A name has a row for each of its separate lives, but for those after a wrong guess."""
    lives: defaultdict[Variable, list[Statement]] = defaultdict(list)
    for variable, writers in storage.writers.items():
        if variable.role is Role.USER and not usual.isdisjoint(writers):
            lives[variable] += writers
    for variable, writers in lives.items():
        array = storage.arrays.get(variable)
        form = (array or storage.scalars[variable]).form
        lines = sorted({writer.origin.line for writer in writers})
        places = names.listed(lines[:3]) + ", ..." * (len(lines) > 3)
        kind = _FORMS[form] if form else "string"
        if array:
            kind += " array" if array.shape else " array, on the heap"
        values = str(_values(writers)) if variable.type is op.Type.NUMBER else ""
        reason = _reason(writers, names) if form is Form.GENERAL else ""
        values = "any" if values in (".. real", "..") else values
        yield variable, form, Life(display_name(variable), places, kind, values, reason)


def _values(writers: list[Statement]) -> Range:
    return reduce(Range.join, (values for writer in writers for values in given_values(writer)))


def _reason(writers: list[Statement], names: LineNames) -> str:
    slow = [each for each in writers if form_for(_values([each])) is Form.GENERAL]
    if not slow:
        return "no integer form holds all its values, and one more to mean undefined"
    writer = min(slow, key=lambda each: (_values([each]).whole, bool(_slow_inputs(each))))
    place, inputs = names.in_prose(writer.origin.line), _slow_inputs(writer)
    if isinstance(writer, Transfer):
        return f"{place} puts it on a tape or takes it from one"
    if any(applies(node, *op.EVALUATORS) for node in walk(*writer.operands)):
        return f"{place} takes whatever is typed or evaluated"
    if _values([writer]).whole:
        return f"{place} has no proved limit"
    if inputs:
        return f"{place} computes it from {', '.join(inputs)}"
    return f"{place} can give it a fraction"


def _slow_inputs(writer: Statement) -> list[str]:
    nodes = (node for node in walk(*writer.operands[-1:]) if isinstance(node, Load | Element))
    return sorted({display_name(node.variable) for node in nodes if not node.range.whole})


def _table(rows: Sequence[tuple[str, ...]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
