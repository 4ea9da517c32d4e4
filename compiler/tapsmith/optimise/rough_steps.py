"""Translates an expression into the steps of rough arithmetic. `roughing.py` says where and why."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, clone, derive, may_rest_on, reports
from tapsmith.ir.nodes import Apply, Constant, Expression, Load, Variable, walk
from tapsmith.ir.primitives import Primitive
from tapsmith.optimise import rough_errors as errors
from zxruntime.basic.numbers.arithmetic import nearest

#: Each function's step, with the factors of that step's argument and of its result.
_FUNCTIONS = {
    op.SIN: (op.ROUGH_SINE, 1 / math.tau, 1.0),
    op.COS: (op.ROUGH_COSINE, 1 / math.tau, 1.0),
    op.ATN: (op.ROUGH_ARCTANGENT, 1.0, math.tau / 8),
    op.EXP: (op.ROUGH_EXP2, 1 / math.log(2), 1.0),
    op.LN: (op.ROUGH_LOG2, 1.0, math.log(2)),
    op.SQR: (op.ROUGH_ROOT, 1.0, 1.0),
}
_OF_POSITIVES = {
    op.ROUGH_SQUARE: errors.square,
    op.ROUGH_ROOT: errors.root,
    op.ROUGH_LOG2: errors.log_2,
}
_OF_FIXED_POINT = {
    op.ROUGH_SINE: errors.sine,
    op.ROUGH_COSINE: errors.sine,
    op.ROUGH_EXP2: errors.exp_2,
    op.ROUGH_ARCTANGENT: errors.arctangent,
}
#: Each takes the other number's error, and then the number's.
_COMBINED: dict[Primitive, Callable[[float, float], float]] = {
    **dict.fromkeys((op.ROUGH_ADD, op.ROUGH_ADD_KEPT), errors.add),
    **dict.fromkeys((op.ROUGH_MULTIPLY, op.ROUGH_MULTIPLY_KEPT), errors.multiply),
    **dict.fromkeys((op.ROUGH_DIVIDE_INTO, op.ROUGH_DIVIDE_KEPT), errors.divide),
    op.ROUGH_DIVIDE: lambda divisor, dividend: errors.divide(dividend, divisor),
}
_ARITHMETIC = (op.ADD, op.SUBTRACT, op.MULTIPLY, op.DIVIDE, op.NEGATE, op.ABS)
DEEPEST = 12  # levels of an expression, each of which may take one of the first slots
#: Factors this near to 1 cannot hide an overflow, since no rough number is above 2^31.
_LARGEST_FACTOR = 2.0**20
_NEGLIGIBLE = 2.0**-28  # a relative error that the bounds have to spare
_LARGEST_SCALE, _BIAS = 55, 128  # of a power of two that is one step, and of an exponent


class Kept(NamedTuple):
    """Where a variable's rough value is: it is `factor` times the number in the slot."""

    slot: int
    factor: float
    error: float


def is_slow(node: Expression, kept: Mapping[Variable, Kept], depth: int = 0) -> bool:
    """Whether rough arithmetic on the node would spare a slow function."""
    if isinstance(node, Load):
        return node.variable in kept
    if not isinstance(node, Apply) or depth >= DEEPEST:
        return False
    if node.primitive is op.POWER:  # INT (b/2^n) and its like are too often on a boundary
        base, power = node.operands
        return isinstance(power, Constant) or not (base.range.whole and power.range.whole)
    if node.primitive in _ARITHMETIC:
        return any(is_slow(each, kept, depth + 1) for each in node.operands)
    if node.primitive is op.TAN:  # its angle is evaluated twice, so a nest of them would be huge
        return not any(applies(each, op.TAN) for each in walk(*node.operands))
    return node.primitive in _FUNCTIONS


class Steps:
    """The rough arithmetic of one statement. Its parts that are not slow are evaluated exactly.

    To save multiplying, each method leaves a number that is still to be multiplied by the constant
    that it returns.
    """

    def __init__(self, kept: Mapping[Variable, Kept]) -> None:
        self.steps: list[Apply] = []  # at each ROUGH_SURE, the way is given up unless it holds
        self.exact: list[Expression] = []
        self.recalled: list[Load] = []
        self.may_fail: list[Expression] = []  # done roughly since the last ROUGH_SURE
        self.error = 0.0  # of the number, as `rough_errors.py` counts it
        self._kept = kept

    def add(self, primitive: Primitive, *operands: Expression | int) -> None:
        self.steps.append(derive(primitive, *operands))

    def load(self, value: Expression) -> None:
        self.add(op.ROUGH_LOAD, value)
        self.error = errors.EXACT

    def scale(self, factor: float) -> None:
        power = round(math.log2(abs(factor)))
        is_power = math.isclose(abs(factor), 2.0**power, rel_tol=_NEGLIGIBLE)
        if not is_power or abs(power) > _LARGEST_SCALE:
            self.add(op.ROUGH_MULTIPLY, Constant(constant := nearest(factor)))
            self.error = errors.multiply_by_constant(self.error, constant)
            return
        if power:
            self.add(op.ROUGH_SCALE, power + _BIAS)
        if factor < 0:
            self.add(op.ROUGH_NEGATE)
        self.error += 2**24 * _NEGLIGIBLE

    def finish(self, primitive: Primitive) -> None:
        """Adds ROUGH_FLOOR or one of its kin."""
        self.add(primitive, math.ceil(min(self.error, errors.LARGEST)))

    def evaluate(self, node: Expression, depth: int = 0) -> float:
        if by_constant := _by_constant(node) if depth < DEEPEST else None:
            factor = by_constant[1] * self.evaluate(by_constant[0], depth + 1)
        elif not self._is_rough(node, depth):
            self.load(self._exactly(node))
            return 1
        elif isinstance(node, Load):
            self.recalled.append(node)
            slot, factor, self.error = self._kept[node.variable]
            self.add(op.ROUGH_RECALL, slot)
            return factor
        else:
            assert isinstance(node, Apply)
            factor = self._operate(node.primitive, node.operands, depth)
        if node.reports:
            self.may_fail.append(node)
        if 1 / _LARGEST_FACTOR < abs(factor) < _LARGEST_FACTOR:
            return factor
        self.scale(factor)
        return 1

    def _is_rough(self, node: Expression, depth: int) -> bool:
        """A product or a quotient is quicker so too, once the result is to be rough anyway."""
        is_product = applies(node, op.MULTIPLY, op.DIVIDE) and not node.range.whole
        return (is_product and depth < DEEPEST) or is_slow(node, self._kept, depth)

    def _operate(self, primitive: Primitive, operands: list[Expression], depth: int) -> float:
        if primitive in (op.ADD, op.SUBTRACT):
            return self._sum(operands[0], operands[1], 1 if primitive is op.ADD else -1, depth)
        if primitive in (op.MULTIPLY, op.DIVIDE):
            return self._product(operands[0], operands[1], primitive is op.DIVIDE, depth)
        if primitive is op.POWER:
            return self._power(operands[0], operands[1], depth)
        if primitive is op.TAN:
            return self._tangent(operands[0], depth)
        factor = self.evaluate(operands[0], depth + 1)
        if primitive is op.NEGATE:
            return -factor
        if primitive is op.ABS:
            self.add(op.ROUGH_ABS)
            return abs(factor)
        step, before, after = _FUNCTIONS[primitive]
        self.scale(factor * before)
        self._apply(step, operands[0].range.magnitude * before)
        return after

    def _tangent(self, angle: Expression, depth: int) -> float:
        """The sine over the cosine, as the ROM has it. The angle is evaluated for each."""
        self._operate(op.SIN, [angle], depth)
        kept = self._keep(depth)
        self._operate(op.COS, [angle], depth)
        self._combine(op.ROUGH_DIVIDE_KEPT, depth, kept)
        return 1

    def _apply(self, step: Primitive, size: float = 2**31) -> None:
        """Adds a function. `size` is a bound on its argument, which only makes it more precise."""
        if step in _OF_POSITIVES:
            self.add(step)
            self.error = _OF_POSITIVES[step](self.error)
            return
        self.error, exponent = _OF_FIXED_POINT[step](self.error, size)
        self.add(step, exponent + _BIAS)

    def _sum(self, left: Expression, right: Expression, sign: int, depth: int) -> float:
        if self._can_wait(left, right, depth):
            self.scale(sign * self.evaluate(right, depth + 1))
            self._combine(op.ROUGH_ADD, self._exactly(left, has_waited=True))
            return 1
        factor = self.evaluate(left, depth + 1)
        if self._is_rough(right, depth + 1):
            kept = self._keep(depth)
            self.scale(sign * self.evaluate(right, depth + 1) / factor)
            self._combine(op.ROUGH_ADD_KEPT, depth, kept)
            return factor
        if isinstance(right, Constant):
            self.scale(factor)
            self._combine(op.ROUGH_ADD, Constant(sign * right.range.low))
            return 1
        self.scale(sign * factor)  # x-y is -(-x+y)
        self._combine(op.ROUGH_ADD, self._exactly(right))
        return sign

    def _product(self, left: Expression, right: Expression, divides: bool, depth: int) -> float:
        if self._can_wait(left, right, depth):
            factor = self.evaluate(right, depth + 1)
            step = op.ROUGH_DIVIDE_INTO if divides else op.ROUGH_MULTIPLY
            self._combine(step, self._exactly(left, has_waited=True))
            return 1 / factor if divides else factor
        return self.evaluate(left, depth + 1) * self._multiply_by(right, divides, depth)

    def _multiply_by(self, node: Expression, divides: bool, depth: int) -> float:
        if not self._is_rough(node, depth + 1):
            self._combine(op.ROUGH_DIVIDE if divides else op.ROUGH_MULTIPLY, self._exactly(node))
            return 1
        kept = self._keep(depth)
        factor = self.evaluate(node, depth + 1)
        self._combine(op.ROUGH_DIVIDE_KEPT if divides else op.ROUGH_MULTIPLY_KEPT, depth, kept)
        return 1 / factor if divides else factor

    def _keep(self, slot: int) -> float:
        self.add(op.ROUGH_KEEP, slot)
        return self.error

    def _combine(
        self, step: Primitive, operand: Expression | int, error: float = errors.EXACT
    ) -> None:
        """Adds a step that has a second number, whose error is given."""
        self.add(step, operand)
        self.error = _COMBINED[step](error, self.error)

    def _power(self, base: Expression, power: Expression, depth: int) -> float:
        if isinstance(base, Constant) and base.range.low > 0 and base.range.low != 1:
            self.scale(math.log2(base.range.low) * self.evaluate(power, depth + 1))
            self._apply(op.ROUGH_EXP2)
            return 1
        self.scale(self.evaluate(base, depth + 1))
        constant = power.range.low if isinstance(power, Constant) else math.nan
        if constant in (2, 4):
            for _ in range(int(constant) // 2):
                self._apply(op.ROUGH_SQUARE)
        elif constant == 3:
            kept = self._keep(depth)
            self._apply(op.ROUGH_SQUARE)
            self._combine(op.ROUGH_MULTIPLY_KEPT, depth, kept)
        elif math.isclose(constant, 0.5, rel_tol=2**-30):
            self._apply(op.ROUGH_ROOT)
        else:
            self._apply(op.ROUGH_LOG2)
            self.scale(self._multiply_by(power, False, depth))
            self._apply(op.ROUGH_EXP2)
        return 1

    def _can_wait(self, left: Expression, right: Expression, depth: int) -> bool:
        """Whether the left operand can be evaluated second, which saves keeping it."""
        is_exact = not self._is_rough(left, depth + 1)
        return is_exact and not reports(left) and self._is_rough(right, depth + 1)

    def _exactly(self, node: Expression, has_waited: bool = False) -> Expression:
        """A copy of the node, after a check if the ROM might have stopped before it."""
        relies = not has_waited and any(may_rest_on(node, each) for each in self.may_fail)
        if self.may_fail and (relies or reports(node)):
            self.add(op.ROUGH_SURE)
            self.may_fail.clear()
        self.exact.append(node)
        return clone(node)


def _by_constant(node: Expression) -> tuple[Expression, float] | None:
    """The node as another times a constant, unless it is whole, which is quick in any case."""
    if node.range.whole or not applies(node, op.MULTIPLY, op.DIVIDE):
        return None
    divides = applies(node, op.DIVIDE)
    for other, constant in [node.operands] if divides else [node.operands, node.operands[::-1]]:
        value = constant.range.low
        if isinstance(constant, Constant) and 1 / _LARGEST_FACTOR < abs(value) < _LARGEST_FACTOR:
            return other, 1 / value if divides else value
    return None
