"""Range analysis of a copy of code that has been analysed before, under new assumptions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tapsmith.analysis.ranges.evaluation import Evaluator
from tapsmith.analysis.ranges.state import Array, Fact, Fors, State
from tapsmith.ir.nodes import (
    Apply,
    Constant,
    Element,
    Expression,
    Invoke,
    Load,
    Next,
    Program,
    Role,
    Shape,
    Statement,
    Variable,
)
from tapsmith.ir.primitives import ANY_REPORT, Type
from tapsmith.ir.ranges import ANY, LENGTH, Range


class Held(NamedTuple):
    """What a number may hold at some point, if it is defined."""

    range: Range
    is_defined: bool


@dataclass
class Assumptions:
    """The facts on the copy's nodes are taken to be true, and are only ever tightened.

    Functions and DATA are shared with the original, so they are left alone.
    """

    #: Assignments that only go on if their value is in a range. The caller must add the tests.
    bounds: Mapping[Statement, Range]
    unknown: Collection[Variable]  # these may hold anything at the start, or be undefined
    watched: Collection[Statement]
    #: The analysis fills this in: the numbers that may be defined before each watched statement.
    held: dict[Statement, dict[Variable, Held]] = field(default_factory=dict)


class Refiner(Evaluator):
    def __init__(self, program: Program, assumptions: Assumptions) -> None:
        self._assumptions = assumptions
        nodes = list(program.expressions())
        self._facts = {node: (node.range, node.reports) for node in nodes}
        self._known_shapes = {node: node.shape for node in nodes if isinstance(node, Element)}
        self._has_constant_data = all(isinstance(each.value, Constant) for each in program.data)
        self._states: dict[Statement, State] = {}
        self._identities: dict[Variable, set[int]] = {}
        for end in (block.end for block in program.blocks):
            if isinstance(end, Next) and isinstance(loop := end.operands[3], Load):
                self._identities.setdefault(loop.variable, set()).update(end.identities)
        super().__init__(program, thorough=True, given=assumptions.unknown)

    def start(self) -> State:
        state = super().start()
        state.facts[self.pointer] = Range(0, len(self.data))
        for variable in self._assumptions.unknown:
            state.facts[self.slots[variable]] = self._anything(variable)
        return state

    def run(self, statement: Statement) -> None:
        if statement in self._assumptions.watched:
            self._states[statement] = self.state.copy()
        super().run(statement)

    def finish(self) -> None:
        numbers = [
            (variable, slot)
            for variable, slot in self.slots.items()
            if isinstance(variable, Variable) and variable.type is Type.NUMBER
        ]
        for statement, state in self._states.items():
            self._assumptions.held[statement] = {
                variable: Held(fact, bool(state.defined >> slot & 1))
                for variable, slot in numbers
                if isinstance(fact := state.facts[slot], Range)
            }

    def evaluate(self, node: Expression) -> Range:
        if isinstance(node, Constant):
            return node.range
        super().evaluate(node)
        known, reports = self._facts[node]
        self._confine(node, known)
        if ANY_REPORT in node.reports:
            node.reports = reports
        elif node.reports and ANY_REPORT not in reports:
            node.reports = "".join(code for code in node.reports if code in reports)
        return node.range

    def _anything(self, variable: Variable) -> Fact:
        if variable.role is Role.LOOP:
            return Fors(self._identities.get(variable) or [0])
        values = LENGTH if variable.type is Type.TEXT else ANY
        return Array(None, values) if variable.array else values

    def _given(self, statement: Statement, value: Range) -> Range:
        if not (bounds := self._assumptions.bounds.get(statement)):
            return value
        common = value.meet(bounds)
        self.reachable &= common is not None
        return common or bounds

    def _shape(self, node: Element, array: Array) -> Shape | None:
        known = self._known_shapes[node]
        if not (known and array.shape and len(known) == len(array.shape)):
            return known or array.shape
        return tuple(new.meet(old) or old for old, new in zip(known, array.shape, strict=True))

    def _invoke(self, node: Invoke) -> None:
        for operand in node.operands:
            self.evaluate(operand)
        node.range, node.reports = self._facts[node]

    def _read(self, node: Apply) -> None:
        if self._has_constant_data:
            super()._read(node)
        else:
            self.state.assign(self.pointer, Range(0, len(self.data)))
            node.range, node.reports = self._facts[node]
