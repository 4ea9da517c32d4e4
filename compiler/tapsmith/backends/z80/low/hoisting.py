"""Moves what a hot loop cannot change to before the loop: above all, the start of an array's row.

Only a call or a check can fail, so the rest may be moved from a path that is seldom taken.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.nodes import Loop, Operand, Operation, Unit, Virtual
from tapsmith.backends.z80.low.numbering import with_copies
from tapsmith.backends.z80.low.sums import simplified

_LEAST_USE = 3  # times that a value must be wanted, to repay working it out and storing it once
_NEAR = 2  # so many increments cost no more than fetching a hoisted value


def hoist_invariants(unit: Unit) -> None:
    writers = Counter(virtual for each in unit.operations() for virtual in each.results)
    for loop in unit.loops:
        _Hoister(loop, writers).run()


class _Hoister:
    def __init__(self, loop: Loop, writers: Counter[Virtual]) -> None:
        self.loop, self.writers = loop, writers
        operations = [each for block in loop.blocks for each in block.operations]
        calls = [
            each for each in operations if isinstance(each, low.Call) and not each.routine.pure
        ]
        self.changing = {virtual for each in operations for virtual in each.results}
        self.may_change_variables = any(call.reads is not None for call in calls)
        self.may_change_memory = not all(call.routine.keeps_memory for call in calls)
        self.stored: set[Hashable] = {x.area for x in operations if isinstance(x, low.Store)}

        self.copies: dict[low.Byte, low.Byte] = {}  # the temporaries that are now hoisted values
        self.hoisted: dict[Hashable, Operand] = {}

    def run(self) -> None:
        for block in () if self.may_change_variables else self.loop.blocks:
            is_busy = block.hot and block.weight >= _LEAST_USE * self.loop.preheader.weight
            block.operations = [self._visited(each, is_busy) for each in block.operations]

    def _visited(self, operation: Operation, is_busy: bool) -> Operation:
        site, results = operation.site, operation.results
        operation = with_copies(operation, self.copies) if self.copies else operation
        if is_busy and isinstance(operation, low.Sum):
            operation = self._split(operation)
        elif (
            is_busy
            and isinstance(operation, low.Load | low.Compute)
            and self._is_invariant(operation)
        ):
            operation = low.Copy(results, [self._hoisted(operation)])
        is_only_writer = all(not each.home and self.writers[each] == 1 for each in results)
        if isinstance(operation, low.Copy) and is_only_writer and self._is_invariant(operation):
            self.copies.update(zip(low.lanes_of(results), operation.operands[0], strict=True))
        operation.site = site
        return operation

    def _is_constant(self, operand: Operand) -> bool:
        return self.changing.isdisjoint(low.owners(operand))

    def _is_invariant(self, operation: Operation) -> bool:
        if isinstance(operation, low.Load) and (
            self.may_change_memory or operation.area in self.stored
        ):
            return False
        return low.is_pure(operation) and all(map(self._is_constant, operation.operands))

    def _split(self, operation: low.Sum) -> Operation:
        """Takes the terms that do not change, and the constant, out of a sum."""
        (result,), constant = operation.results, operation.constant
        terms = list(zip(operation.operands, operation.factors, strict=True))
        fixed = [term for term in terms if self._is_constant(term[0])]
        is_near = isinstance(constant, int) and abs(constant) <= _NEAR
        is_lone = [factor for _, factor in fixed] in ([1], [-1])
        # A variable may be in a register already, but a hoisted value takes a constant for nothing.
        is_free = constant and is_lone and fixed[0][0] in self.hoisted.values()
        if not fixed or (is_near and is_lone and not is_free):
            return operation
        part = self._hoisted(simplified(Virtual(result.size), fixed, constant))
        return simplified(result, [*(term for term in terms if term not in fixed), (part, 1)], 0)

    def _hoisted(self, operation: Operation) -> Operand:
        sizes = [each.size for each in operation.results]
        key = (
            repr((sizes, replace(operation, results=(), operands=[], site=None))),
            *operation.operands,
        )
        if key not in self.hoisted:
            before = self.loop.preheader.operations
            operation.results, operation.site = tuple(map(Virtual, sizes)), before[-1].site
            before.insert(-1, operation)
            self.writers.update(operation.results)
            self.hoisted[key] = low.lanes_of(operation.results)
        return self.hoisted[key]
