"""Keeps numbers that move in halves, quarters or RND's steps as whole counts of such a unit.

The ROM adds, multiplies and compares small binary fractions exactly, so whole numbers can stand
for them. Some numerals, .5 above all, fall a last place short of their binary fraction. A sum
rounds that place away if its other term is large enough, which a guard can see to.
"""

from collections.abc import Collection, Mapping
from copy import copy
from typing import NamedTuple

from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, clone, derive, variables
from tapsmith.ir.facts import known_as
from tapsmith.ir.nodes import Apply, Constant, Element, Expression, Load, Variable
from tapsmith.ir.ranges import ANY, Range
from tapsmith.optimise.narrowing import turning_test

SCALES = (1, 2, 4, 8, 16)  # of a variable: how many of its units make 1
SIGNS = Range(-1, 1)
RANDOM_SCALE = 65536  # of RND, and of a variable that is given it
_FINEST = SCALES[-1] * RANDOM_SCALE  # the scale of a product
_EXACT = Range(-(2**29), 2**29)  # well inside the mantissa
_ORDERS = (op.LESS, op.AT_MOST, op.GREATER, op.AT_LEAST)
_LAST_PLACE = 2**-31  # of the number 1


class Scaled(NamedTuple):
    """A whole number that is `scale` times some value."""

    whole: Expression
    scale: int

    def at(self, scale: int) -> Expression:
        factor = scale // self.scale
        if isinstance(self.whole, Constant):
            return Constant(int(self.whole.range.low) * factor)
        return derive(op.MULTIPLY, self.whole, factor) if factor > 1 else self.whole


def scale_of(value: float) -> int | None:
    """The scale of the binary fraction that a constant is, or is within a last place of."""
    return next(
        (s for s in SCALES if abs(value * s - round(value * s)) < s * _LAST_PLACE / 2), None
    )


def is_inexact(unit: float) -> bool:
    """Whether a constant only comes close to a binary fraction."""
    scale = scale_of(unit)
    return scale is not None and unit * scale % 1 != 0 and abs(unit * scale) > 0.5 and abs(unit) < 1


def unscaled(count: Expression, unit: float) -> Expression:
    """The value that a count of units stands for."""
    if is_inexact(unit):
        return derive(op.MULTIPLY, count, Constant(unit))
    return derive(op.DIVIDE, count, int(1 / unit)) if unit != 1 else count


class Scaling(NamedTuple):
    """The variables that are kept as counts. Of an inexact unit, the count is -1, 0 or 1."""

    units: Mapping[Variable, float] = {}
    #: Those of the counts, and of any whole variables that keep to theirs at every read.
    bounds: Mapping[Variable, Range] = {}
    large: Collection[Variable] = ()  # these are likely to stay at least 1 in size


class Scaler:
    """Rewrites a statement's trees, so that each variable with a unit is read as a count of it."""

    def __init__(self, scaling: Scaling) -> None:
        self._units, self._bounds, self._stay_large = scaling
        self._rewritten: dict[Expression, Expression] = {}  # an attempt that fails is not wasted
        #: Reads that must be at least 1 in size, for the trees that have been made so far.
        self.large: list[Load] = []

    def count(self, value: Expression, unit: float) -> Expression | None:
        """The value as a count of a unit, if it is sure to be one."""
        if is_inexact(unit):
            found = self._signs(value)
            return found[0] if found and found[1] in (0, unit) else None
        scaled, scale = self.scaled(value), int(1 / unit)
        count = scaled.at(scale) if scaled and scaled.scale <= scale else None
        return count if count and count.range.within(_EXACT) else None

    def rewritten(self, node: Expression) -> Expression:
        """A new tree with the same value."""
        if node not in self._rewritten:
            self._rewritten[node] = self._rewrite(node)
        return self._rewritten[node]

    def _rewrite(self, node: Expression) -> Expression:
        if self._units.keys().isdisjoint(variables(node)):
            return clone(node)
        if applies(node, *op.OPPOSITE) and (sides := self._compared(*node.operands)):
            assert isinstance(node, Apply)
            return derive(node.primitive, *sides)
        if applies(node, *_ORDERS) and (test := self._against_constant(node)):
            return test
        if scaled := self._parts(node):
            return unscaled(scaled.whole, 1 / scaled.scale)
        if isinstance(node, Load):
            return unscaled(self._read(node), self._units[node.variable])
        copied = copy(node)
        copied.operands = list(map(self.rewritten, node.operands))
        return copied

    def scaled(self, node: Expression) -> Scaled | None:
        if found := self._parts(node):
            return found
        known = node.range
        if isinstance(node, Load | Element) and node.variable not in self._units:
            known = known.meet(self._bounds.get(node.variable, ANY)) or known
        if node.type is op.Type.NUMBER and known.within(_EXACT):
            whole = self.rewritten(node)
            return Scaled(known_as(whole, known, whole.reports), 1)
        return None

    def _parts(self, node: Expression) -> Scaled | None:
        """The scaled value of arithmetic whose operands can all be scaled."""
        found = None
        if isinstance(node, Constant) and not isinstance(value := node.value, str):
            scale = next((each for each in SCALES if value * each % 1 == 0), None)
            found = Scaled(Constant(int(value * scale)), scale) if scale else None
        elif isinstance(node, Load) and (unit := self._units.get(node.variable)):
            found = None if is_inexact(unit) else Scaled(self._read(node), int(1 / unit))
        elif applies(node, op.RND):
            found = Scaled(derive(op.NEXT_SEED), RANDOM_SCALE)
        elif applies(node, op.ADD, op.SUBTRACT):
            found = self._sum(node)
        elif applies(node, op.MULTIPLY, op.DIVIDE, op.NEGATE, op.ABS, op.AND):
            assert isinstance(node, Apply)
            first = self.scaled(node.operands[0])
            found = first and self._operation(node, first)
        return (
            found if found and found.scale <= _FINEST and found.whole.range.within(_EXACT) else None
        )

    def _operation(self, node: Apply, first: Scaled) -> Scaled | None:
        primitive, last = node.primitive, node.operands[-1]
        if primitive is op.MULTIPLY:
            second = self.scaled(last)
            product = second and derive(op.MULTIPLY, first.whole, second.whole)
            return Scaled(product, first.scale * second.scale) if second and product else None
        if primitive is op.DIVIDE:
            is_binary = isinstance(last, Constant) and last.value in SCALES
            return Scaled(first.whole, first.scale * int(last.range.low)) if is_binary else None
        rest = map(self.rewritten, node.operands[1:])
        return Scaled(derive(primitive, first.whole, *rest), first.scale)

    def _sum(self, node: Expression) -> Scaled | None:
        assert isinstance(node, Apply)
        left, right = node.operands
        first = self._beside(left, right) or self.scaled(left)
        second = first and (self._beside(right, left) or self.scaled(right))
        if not (first and second):
            return None
        scale = max(first.scale, second.scale)
        return Scaled(derive(node.primitive, first.at(scale), second.at(scale)), scale)

    def _beside(self, term: Expression, other: Expression) -> Scaled | None:
        """An inexact term as the binary fraction that it rounds to beside a larger variable."""
        if (
            not isinstance(other, Load)
            or other.reports
            or is_inexact(self._units.get(other.variable, 1))
        ):
            return None
        is_large = other.variable in self._units and other.variable in self._stay_large
        if not is_large or not ((found := self._signs(term)) and found[1]):
            return None
        signs, unit = found
        scale = scale_of(unit) or 1
        self.large.append(self._read(other))
        return Scaled(Scaled(signs, 1).at(round(unit * scale)), scale)

    def _signs(self, node: Expression) -> tuple[Expression, float] | None:
        """The node as -1, 0 or 1 times an inexact unit. The unit of the constant 0 is 0."""
        if isinstance(node, Constant) and not isinstance(value := node.value, str):
            is_unit = not value or is_inexact(value)
            return (Constant((value > 0) - (value < 0)), abs(value)) if is_unit else None
        if isinstance(node, Load) and is_inexact(unit := self._units.get(node.variable, 1)):
            return self._read(node), unit
        if not applies(node, op.NEGATE, op.ABS, op.AND, op.MULTIPLY):
            return None
        assert isinstance(node, Apply)
        for index, operand in enumerate(node.operands[: 1 + applies(node, op.MULTIPLY)]):
            others = [each for each in node.operands if each is not operand]
            is_kept = not applies(node, op.MULTIPLY) or others[0].range.within(SIGNS)
            if is_kept and (found := self._signs(operand)):
                operands = list(map(self.rewritten, others))
                operands.insert(index, found[0])
                return derive(node.primitive, *operands), found[1]
        return None

    def _compared(self, left: Expression, right: Expression) -> Collection[Expression]:
        """Two whole numbers that compare as these do, if there are any."""
        if (
            right.range == Range(0, 0)
            and isinstance(right, Constant)
            and (found := self._signs(left))
        ):
            return (found[0], Constant(0)) if found[1] else ()
        first = self.scaled(left)
        second = first and self.scaled(right)
        if not (first and second):
            return ()
        sides = [each.at(max(first.scale, second.scale)) for each in (first, second)]
        return sides if all(each.range.within(_EXACT) for each in sides) else ()

    def _against_constant(self, node: Expression) -> Expression | None:
        """A test such as `r<.3`, as one of the count at which its answer changes."""
        assert isinstance(node, Apply)
        for way in (1, -1):
            value, bound = node.operands[::way]
            if isinstance(bound, Constant) and (found := self.scaled(value)):
                return turning_test(node.primitive, found.whole, found.scale, bound.value, way)
        return None

    def _read(self, node: Load) -> Load:
        return known_as(copy(node), self._bounds[node.variable], node.reports)
