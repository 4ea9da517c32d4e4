"""The effect of one statement on what range analysis knows."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from functools import reduce

from tapsmith.analysis.flow.usage import stored_variable
from tapsmith.analysis.ranges.accumulators import DATA_POINTER
from tapsmith.analysis.ranges.channels import keeps_to_the_screen, may_disturb
from tapsmith.analysis.ranges.conditions import Conditions, narrow, repeated_sums
from tapsmith.analysis.ranges.remainders import sums_with_quotients, with_remainder
from tapsmith.analysis.ranges.state import Array, Fact, Fors, Slots, State
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.expressions import checked_operands, infer, reports, variables
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Constant,
    Dim,
    Element,
    Expression,
    Function,
    Invoke,
    Load,
    Program,
    Role,
    Shape,
    Statement,
    Store,
    Transfer,
    Variable,
)
from tapsmith.ir.primitives import Type
from tapsmith.ir.ranges import Range
from zxruntime.basic.numbers.arithmetic import nearest
from zxruntime.machine.reports import BasicError

_SUBSCRIPTS = Range(1, 65535)
_MOST_CALLS = 16  # of one function under one outermost FN, before its arguments count as unknown


class Evaluator:
    """Gives each node that it passes its range and reports.

    An operation that is sure to fail gives 0, so that every node of the block gets a range.
    Functions and DATA are shared between their uses, and their nodes get the join over all those.
    """

    def __init__(self, program: Program, thorough: bool, given: Collection[Variable] = ()) -> None:
        """`given` are any variables that it starts with, which the program need not name."""
        self.slots = Slots(len({DATA_POINTER, *given, *_variables_in(program)}))
        self.conditions = Conditions(self.slots, repeated_sums(program) if thorough else ())
        self._with_quotients = sums_with_quotients(program) if thorough else {}
        self.data = program.data
        self.pointer = self.slots[DATA_POINTER]
        self.state = self.start()
        #: False once the facts have ruled out every value: no run gets this far through the block.
        self.reachable = True
        #: Whether AT is sure to be checked. It is assumed until a POKE or a CHR$ puts it in doubt.
        self.trusts_at = thorough and keeps_to_the_screen(program)
        self.ran: set[Statement] = set()
        self.padded: set[Statement] = set()  # assignments to a string that is surely dimensioned
        self._data_lines = program.data_lines()
        self._items: dict[
            tuple[Range, Type | None], tuple[tuple[Expression, ...], Range | None, str]
        ] = {}
        self._read_by: dict[tuple[Expression, ...], list[int]] = {}
        self._evaluated: dict[Hashable, tuple[Range, str, bool]] = {}
        self._shared: dict[Expression, tuple[Range, str]] = {}
        self._shapes: dict[Element, Array] = {}
        self._sharing = 0  # the depth of functions and DATA items that are being evaluated
        self._calls: defaultdict[Function, dict[tuple[Range, ...], tuple[Range, str]]] = (
            defaultdict(dict)
        )

    def start(self) -> State:
        return self._cleared(ranges.FALSE)

    def _cleared(self, pointer: Fact | None) -> State:
        """The state that has no variables, but only a place in the DATA."""
        state = State([None] * self.slots.variables, {}, defined=1 << self.pointer)
        state.facts[self.pointer] = pointer
        return state

    def enter(self, state: State) -> None:
        """Begins a block."""
        self.state, self.reachable = state.copy(), True

    def run(self, statement: Statement) -> None:
        self.ran.add(statement)
        if isinstance(statement, Dim):
            self._dimension(statement)
            return
        known = [self.evaluate(operand) for operand in statement.operands]
        if isinstance(statement, Assign):
            self._assign(statement, self._given(statement, known[0]))
        elif isinstance(statement, Store):
            self._store(statement.operands[0], self._given(statement, known[1]))
        elif isinstance(statement, Transfer) and statement.verb == "LOAD":
            items = _unknown(statement.variable.type)
            self.state.assign(self.slots[statement.variable], Array(None, items))

    def _given(self, statement: Statement, value: Range) -> Range:
        """What an assignment puts in its variable."""
        return value

    def finish(self) -> None:
        """Gives the nodes of DATA and functions the facts that hold for all their uses."""
        for node, (known, codes) in self._shared.items():
            node.range, node.reports = known, codes
        for datum in self.data:
            datum.read = isinstance(datum.value, Constant) or datum.value in self._shared
        for element, array in self._shapes.items():
            element.shape = array.shape

    def evaluate(self, node: Expression) -> Range:
        if isinstance(node, Constant):
            return node.range
        if isinstance(node, Load):
            self._load(node)
        elif isinstance(node, Apply):
            self._apply(node)
        elif isinstance(node, Element):
            self._element(node)
        elif isinstance(node, Invoke):
            self._invoke(node)
        if node.type is Type.TEXT:  # widening may have taken a length past any that can exist
            self._confine(node, ranges.LENGTH)
        if self._sharing:
            known, codes = self._shared.get(node, (node.range, ""))
            self._shared[node] = known.join(node.range), "".join(sorted({*codes, *node.reports}))
        return node.range

    def _confine(self, node: Expression, known: Range) -> None:
        """Adds another fact about a value. If no value fits both, this point is never reached."""
        if common := node.range.meet(known):
            node.range = common
        else:
            node.range, self.reachable = known, False

    def _load(self, node: Load) -> None:
        slot = self.slots[node.variable]
        fact = self.state.facts[slot]
        if isinstance(fact, Fors):
            fact = Range(min(fact), max(fact))
        node.range = fact if isinstance(fact, Range) else ranges.FALSE
        node.reports = self._require(node, slot)

    def _require(self, node: Load | Element, slot: int) -> str:
        """The report of a read that may find no variable. After the read, it is surely defined."""
        defined = self.state.defined >> slot & 1
        was_set = node in self._shared and not node.never_set  # at another use of the FN or DATA
        node.never_set = not (defined or was_set) and self.state.facts[slot] is None
        if defined:
            return ""
        if not self._sharing:  # one item of DATA is read, but all that may be are evaluated
            self.state.defined |= 1 << slot
        return "2" if node.variable.role is Role.USER else "1"

    def _apply(self, node: Apply) -> None:
        primitive, operands = node.primitive, node.operands
        known = [self.evaluate(operand) for operand in operands]
        infer(node)
        self.trusts_at = self.trusts_at and not may_disturb(node)
        if self.state.cells and node in self.conditions.sums:
            self._recall(node)
        held = self._with_quotients.get(node)
        if held is not None and (regrouped := with_remainder(node, held)):
            self._confine(node, regrouped.range)
        if primitive.fold and all(each.constant for each in known):
            _fold(node)
        elif primitive in op.READERS:
            self._read(node)
        elif primitive is op.RESTORE:
            low, high = (bisect_left(self._data_lines, end) for end in ranges.rounded(known[0])[:2])
            self.state.assign(self.pointer, Range(low, high))
        elif primitive is op.CLEAR:
            self.state = self._cleared(self.state.facts[self.pointer])
        else:
            for operand, allowed in checked_operands(node, self.trusts_at):
                self._survive(operand, allowed)

    def _recall(self, node: Apply) -> None:
        """Uses what an earlier test found out about the same sum."""
        cell = self.conditions.cell(node)
        if cell and (latest := self.state.cells.get(cell.slot)):
            self._confine(node, latest[1])

    def _survive(self, node: Expression, allowed: Range) -> None:
        """Narrows by a check: the program only goes on if the rounded value is allowed."""
        if self._sharing or isinstance(node, Constant):  # go on past a slip, to warn of others too
            return
        if not narrow(self.state, self.conditions.rounds_into(node, allowed)):
            self.reachable = False

    def _element(self, node: Element) -> None:
        slot = self.slots[node.variable]
        codes = self._require(node, slot)
        array = self.state.facts[slot]
        if not isinstance(array, Array):
            array = Array(None, ranges.FALSE)
        elif self._sharing:
            self._shapes[node] = self._shapes.get(node, array).join(array)
        node.shape = shape = self._shape(node, array)
        text, count = node.type is Type.TEXT, len(node.operands)
        if not shape or len(shape) != count + text:
            codes += "3C" if text else "3"  # a comma after a string's last subscript is nonsense
            shape = None
        for axis, subscript in enumerate(node.operands):
            index = ranges.rounded(self.evaluate(subscript))
            size = shape[axis] if shape else _SUBSCRIPTS
            codes += "3" * (index.low < 1 or index.high > size.low)
            codes += "B" * (not index.within(ranges.WORD))
            self._survive(subscript, Range(1, size.high))
        node.reports = codes
        node.range = array.items.join(ranges.TRUE) if text and count and not shape else array.items
        if latest := self.state.cells.get(slot):
            same = latest[0] == self.conditions.cell(node)
            node.range = latest[1] if same else self._items_of(slot).join(latest[1])
        elif not text:
            node.range = self._items_of(slot)

    def _shape(self, node: Element, array: Array) -> Shape | None:
        return array.shape

    def _items_of(self, slot: int) -> Range:
        array = self.state.facts[slot]
        return array.items if isinstance(array, Array) else ranges.FALSE

    def _invoke(self, node: Invoke) -> None:
        function = node.function
        arguments = tuple(self.evaluate(operand) for operand in node.operands)
        if not self._sharing:  # the variables may have changed since the last call
            self._calls.clear()
        calls = self._calls[function]
        if arguments not in calls and len(calls) >= _MOST_CALLS:
            arguments = tuple(_unknown(each.type) for each in function.parameters)
        if arguments not in calls:
            calls[arguments] = self._call(function, arguments)
        node.range, node.reports = calls[arguments]

    def _call(self, function: Function, arguments: tuple[Range, ...]) -> tuple[Range, str]:
        slots = [self.slots[parameter] for parameter in function.parameters]
        for slot, argument in zip(slots, arguments, strict=True):
            self.state.facts[slot] = argument
            self.state.defined |= 1 << slot
        known = self._evaluate_shared(function.body)
        for slot in slots:
            self.state.facts[slot] = None
            self.state.defined &= ~(1 << slot)
        return known, "".join(sorted(reports(function.body)))

    def _evaluate_shared(self, node: Expression) -> Range:
        self._sharing += 1
        known = self.evaluate(node)
        self._sharing -= 1
        return known

    def _read(self, node: Apply) -> None:
        pointer = self.state.facts[self.pointer]
        assert isinstance(pointer, Range)
        if (pointer, node.type) not in self._items:
            self._items[pointer, node.type] = self._survey(pointer, node.type)
        computed, known, codes = self._items[pointer, node.type]
        self._calls.clear()
        if computed:
            values, risks = self._evaluate_items(computed)
            known, codes = known.join(values) if known else values, codes + risks
        node.range, node.reports = known or ranges.FALSE, "".join(sorted(set(codes)))
        self.conditions.landmarks[self.pointer].add(len(self.data))
        low, high = (min(max(end, 0) + 1, len(self.data)) for end in pointer[:2])
        self.state.assign(self.pointer, Range(int(low), int(high)))

    def _evaluate_items(self, items: tuple[Expression, ...]) -> tuple[Range, str]:
        """The range and reports of computed DATA. Many READs may meet it with the same facts."""
        state = self.state
        if items not in self._read_by:
            self._read_by[items] = [self.slots[each] for each in variables(*items)]
        held = [(state.facts[slot], state.defined >> slot & 1) for slot in self._read_by[items]]
        key = items, *held, *state.cells.values()
        if key not in self._evaluated:
            was_reachable, self.reachable = self.reachable, True
            known = reduce(Range.join, map(self._evaluate_shared, items))
            codes = "".join({code for item in items for code in reports(item)})
            self._evaluated[key], self.reachable = (known, codes, self.reachable), was_reachable
        known, codes, is_possible = self._evaluated[key]
        self.reachable &= is_possible
        return known, codes

    def _survey(
        self, pointer: Range, wanted: Type | None
    ) -> tuple[tuple[Expression, ...], Range | None, str]:
        """Of the items that a READ can meet: the computed ones, the rest's range, its reports."""
        span = slice(max(int(pointer.low), 0), int(min(pointer.high, len(self.data))) + 1)
        items = [datum.value for datum in self.data[span]]
        codes = "E" * (pointer.high >= len(self.data)) + "C" * any(i.type != wanted for i in items)
        constants = {i.range for i in items if isinstance(i, Constant) and i.type is wanted}
        computed = tuple(item for item in items if not isinstance(item, Constant))
        return computed, reduce(Range.join, constants) if constants else None, codes

    def _assign(self, statement: Assign, known: Range) -> None:
        variable = statement.variable
        slot = self.slots[variable]
        if variable.role is Role.LOOP:
            self.state.assign(slot, Fors([int(known.low)]))
        elif not variable.array:
            self.state.assign(slot, known)
        else:
            array, fresh = self.state.facts[slot], Array(None, known)
            self.padded.discard(statement)
            if not isinstance(array, Array):
                self.state.assign(slot, fresh)
            elif array.shape and self.state.defined >> slot & 1:
                self.padded.add(statement)
                self.state.written |= 1 << slot
            else:
                self.state.assign(slot, array.join(fresh))

    def _store(self, target: Expression, known: Range) -> None:
        slot = self.slots[stored_variable(target)]
        self.state.change(slot)
        if isinstance(target, Element) and target.type is Type.NUMBER:
            if cell := self.conditions.cell(target):
                self.state.focus(cell, known)
            else:
                if slot in self.state.cells:
                    self.state.absorb(slot)
                self.state.include(slot, known)

    def _dimension(self, statement: Dim) -> None:
        pointer = self.state.values(self.pointer)
        statement.next_datum = int(pointer.low) if pointer and pointer.constant else None
        shape = []
        for size in statement.operands:
            shape.append(ranges.rounded(self.evaluate(size)).clip(1, 65535) or ranges.TRUE)
            self._survive(size, _SUBSCRIPTS)
        items = ranges.FALSE
        if statement.variable.type is Type.TEXT:
            items = shape[-1]
        elif statement.contents and not isinstance(statement.contents, str):
            items = reduce(Range.join, map(ranges.exactly, set(statement.contents)))
        self.state.assign(self.slots[statement.variable], Array(tuple(shape), items))


def _variables_in(program: Program) -> Iterator[Variable]:
    for each in (*program.statements(), *program.expressions()):
        if isinstance(each, (Load, Element, Assign, Dim, Transfer)):
            yield each.variable
    for function in program.functions:
        yield from function.parameters


def _fold(node: Apply) -> None:
    """Constant numbers give the ROM's exact result, which is often tighter than the rule's."""
    assert node.primitive.fold
    operands = node.operands
    if any(each.type is Type.TEXT and not isinstance(each, Constant) for each in operands):
        return
    values = [
        each.value if isinstance(each, Constant) else nearest(each.range.low) for each in operands
    ]
    try:
        value = node.primitive.fold(*values)
    except BasicError:
        return
    node.range = ranges.exactly(len(value) if isinstance(value, str) else value)
    node.reports = ""


def _unknown(type: Type) -> Range:
    return ranges.LENGTH if type is Type.TEXT else ranges.ANY
