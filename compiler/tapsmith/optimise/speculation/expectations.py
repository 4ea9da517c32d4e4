"""Says what values a variable is likely to have, from a trial run and from its assignments."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from math import ceil, floor

from tapsmith.analysis.flow.graph import closure
from tapsmith.analysis.flow.usage import written_variable
from tapsmith.analysis.ranges.fractions import Fractions
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.analysis.trial.profile import Profile, Seen
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, variables
from tapsmith.ir.linear import fits_word
from tapsmith.ir.nodes import (
    Assign,
    Block,
    Element,
    Expression,
    For,
    Load,
    Program,
    Statement,
    Store,
    Transfer,
    Variable,
    walk,
)
from tapsmith.ir.ranges import SIGNED_WORD, Range
from tapsmith.optimise.speculation.widths import HIGH_ADDRESSES

#: How many times larger than any seen a value may turn out, with none, one and both of two doubts:
#: that the keys were random, and that it was still growing or differed from run to run.
_SETTLED = 1.5
_MARGINS = _SETTLED, 4, 8
#: A long number is nearly as slow as a failed guard, so a margin alone never makes one of a word.
_LARGEST_WORD = 16383
#: The size taken for a number that the run says too little of, and for such a total.
_UNKNOWN, _UNKNOWN_TOTAL = 1000, 100_000
_LARGEST_COORDINATE = 254  # that a guessed byte holds


class Expectations:
    def __init__(self, program: Program, profile: Profile, fractions: Fractions) -> None:
        self._profile, self._fractions = profile, fractions
        self._given: defaultdict[Variable, list[tuple[Block, Expression]]] = defaultdict(list)
        self._limits: defaultdict[Variable, list[Variable]] = defaultdict(list)  # of each counter
        self._consulted: set[Variable] = set()  # hot code reads these for more than adding to them
        for block in program.blocks:
            for statement in block.statements:
                written = written_variable(statement)
                if written and isinstance(statement, Assign | Store):
                    self._given[written].append((block, statement.operands[-1]))
                if block.weight >= HOT and not any(map(_is_shown, statement.operands)):
                    self._consulted |= variables(*statement.operands) - {written}
            match block.end:
                case For(operands=[Load() as counter, Load() as limit, _]):
                    self._limits[counter.variable].append(limit.variable)
        accesses = (node for node in program.expressions() if applies(node, op.PEEK, op.POKE))
        self._addresses = variables(*(node.operands[0] for node in accesses))
        self._unforeseen = _unforeseen(program, profile)
        self._coordinates = closure(_placing(program), self._made_from)

    def of(self, variable: Variable) -> Range | None:
        """Its likely values, with a margin for what the run missed. None if it has fractions."""
        seen = self._seen(variable)
        if variable in self._addresses and self._is_high_address(variable):
            return HIGH_ADDRESSES
        return self._with_margin(variable, seen) if seen and seen.whole else None

    def _is_high_address(self, variable: Variable) -> bool:
        found = self._profile.values.get(variable)
        is_large = found is not None and found.whole and found.high * _SETTLED > SIGNED_WORD.high
        return (
            is_large and found is not None and Range(found.low, found.high).within(HIGH_ADDRESSES)
        )

    def of_fraction(self, variable: Variable) -> Range | None:
        """The same for a variable that the run has given fractions, and None for any other."""
        if not (found := self._profile.values.get(variable)) or found.whole:
            return None
        seen = Seen(0, 0)
        seen.include(found)
        return self._with_margin(variable, seen)

    def _with_margin(self, variable: Variable, seen: Seen) -> Range:
        profile = self._profile
        margin = _MARGINS[profile.made_up_answers + (seen.growing or seen.varies)]
        if seen.magnitude * _SETTLED <= _LARGEST_WORD:
            margin = min(margin, _LARGEST_WORD / max(seen.magnitude, 1))
        else:
            margin = _SETTLED
        low, high = seen.low * margin, seen.high * margin
        is_total = variable not in self._consulted and self._feeds_itself(variable)
        if is_total and (seen.growing or not profile.is_repeatable):
            high = max(high, _UNKNOWN_TOTAL)
        elif variable in self._unforeseen or variable not in profile.values:
            high = max(high, _UNKNOWN)
        if self._may_fall_below_zero(variable, seen):
            low = min(low, -1)
        if variable in self._coordinates and seen.whole:  # the screen's edge is margin enough
            limit = _LARGEST_COORDINATE // 2 if low < 0 else _LARGEST_COORDINATE
            if seen.magnitude <= limit:
                low, high = max(low, -limit), min(high, limit)
        return Range(floor(low), ceil(high))

    def _seen(self, variable: Variable) -> Seen | None:
        """What the run saw, with the values of the assignments that it did not reach."""
        seen = Seen(0, 0)
        if found := self._profile.values.get(variable):
            seen.include(found)
        for block, value in self._given[variable]:
            if block in self._profile.counts:
                continue
            if fits_word(value.range) and variable not in variables(value):
                seen.include(Seen(value.range.low, value.range.high))
            elif self._fractions.is_likely(value) and (self._profile.made_up_answers or not found):
                return None
        limits = [self._profile.values.get(each) for each in self._limits[variable]]
        if limits and all(limits):  # a counter only grows as far as its limit
            seen.growing = False
            for limit in filter(None, limits):
                seen.include(Seen(limit.low, limit.high, True, limit.growing, limit.varies))
        return seen

    def _made_from(self, variable: Variable) -> set[Variable]:
        return {each for _, value in self._given[variable] for each in _summed(value)}

    def _feeds_itself(self, variable: Variable) -> bool:
        return any(variable in variables(value) for _, value in self._given[variable])

    def _may_fall_below_zero(self, variable: Variable, seen: Seen) -> bool:
        """A game's coordinate or lives may, though random keys never took them there."""
        if variable in self._profile.values and (
            not self._profile.made_up_answers or variable in self._unforeseen
        ):
            return False
        values = (value for _, value in self._given[variable] if value.range.low < 0)
        return any(map(self._is_negative, (term for value in values for term in _terms(value))))

    def _is_negative(self, term: Expression) -> bool:
        if isinstance(term, Load) and (seen := self._profile.values.get(term.variable)):
            return seen.low < 0
        return applies(term, op.SUBTRACT, op.NEGATE, op.SGN) or term.range.high < 0


def _is_shown(root: Expression) -> bool:
    return applies(root, op.PRINT_NUMBER)


def _terms(value: Expression) -> Iterator[Expression]:
    if applies(value, op.ADD, op.MULTIPLY):
        for operand in value.operands:
            yield from _terms(operand)
    else:
        yield value


def _placing(program: Program) -> set[Variable]:
    """The variables that are added up to give the place of a pixel."""
    nodes = (node for node in program.expressions() if applies(node, op.PLOT, op.POINT))
    return {each for node in nodes for operand in node.operands for each in _summed(operand)}


def _summed(value: Expression) -> Iterator[Variable]:
    if isinstance(value, Load | Element):
        yield value.variable
    elif applies(value, op.ADD, op.SUBTRACT):
        for operand in value.operands:
            yield from _summed(operand)


def _unforeseen(program: Program, profile: Profile) -> set[Variable]:
    """The variables whose sizes depend on a tape, on made-up answers, or steeply on luck."""
    sources: set[Variable] = set()
    leads_to: defaultdict[Variable, set[Variable]] = defaultdict(set)

    def link(causes: set[Variable], effects: set[Variable]) -> None:
        for cause in causes:
            leads_to[cause] |= effects

    for block in program.blocks:
        for statement in block.statements:
            nodes, written = list(walk(*statement.operands)), written_variable(statement)
            if written and isinstance(statement, Assign | Store):
                link(_sizing(statement.operands[-1]), {written})
                is_typed = any(applies(node, *op.INPUTS) for node in nodes)
                is_typed &= profile.made_up_answers
                seen = profile.values.get(written)
                if is_typed or (seen and seen.varies and _compounds(written, statement)):
                    sources.add(written)
            elif written and isinstance(statement, Transfer) and block in profile.counts:
                sources.add(written)
            tests = [node.operands for node in nodes if applies(node, *op.OPPOSITE)]
            for left, right in tests + [statement.operands[:2]] * isinstance(statement, For):
                link(_sizing(left), _sizing(right))
                link(_sizing(right), _sizing(left))
    return closure(sources, leads_to.__getitem__)


def _compounds(variable: Variable, setting: Statement) -> bool:
    """Whether it adds other variables to itself, and so can grow much faster than a count."""
    sizing = _sizing(setting.operands[-1])
    return variable in sizing and len(sizing) > 1


def _sizing(value: Expression) -> set[Variable]:
    """The variables that the size of a value depends on, which leaves out subscripts and tests."""
    if value.range.within(Range(-255, 255)) and value.type is op.Type.NUMBER:
        return set()
    if isinstance(value, Load | Element):
        return {value.variable}
    return reduce(set.union, map(_sizing, value.operands), set())
