"""Looks costly expressions up, where their one argument can take only a few values.

`SIN (i*PI/32)`, `2^b` and `n-13*INT ((n-1)/13)` become elements of arrays that are filled while
compiling. So do the notes of a BEEP.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, reduce
from math import inf
from struct import Struct
from typing import NamedTuple

from tapsmith.analysis.flow.calls import Subroutine, subroutines
from tapsmith.analysis.flow.loops import Loop, Loops
from tapsmith.analysis.flow.usage import Usage
from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.use import spare_memory
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import (
    action_of,
    applies,
    clone,
    derive,
    effects,
    is_removable,
    key,
    load,
)
from tapsmith.ir.facts import known_as
from tapsmith.ir.linear import fits_word
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Call,
    Constant,
    Dim,
    Element,
    Expression,
    For,
    Load,
    Program,
    Property,
    Role,
    Variable,
)
from tapsmith.ir.ranges import BYTE, SIGNED_WORD, Range, exactly
from zxruntime.basic.numbers import arithmetic
from zxruntime.basic.numbers.arithmetic import Value
from zxruntime.basic.numbers.functions import beeper_arguments
from zxruntime.machine.reports import BasicError

_LONGEST, _DEEPEST = 730, 12  # entries, and levels of an expression
_LEAST_USE = 0.25  # the times that each entry must be expected to be read
_MOST_BYTES, _NUMBER_SIZE = 4096, 5
#: Plain arithmetic gains far less from a table than a slow function does, so it gets less.
_LONGEST_PLAIN, _MOST_PLAIN_BYTES = 256, 1536
#: Roughly the T-states that a look-up saves, and that each byte of a table must be expected to.
_WHOLE_SAVING, _FRACTION_SAVING, _PRICE = 150, 800, 100
_NOTE = Struct("<HH")
_PITCHES = -60, 69  # the whole ones that BEEP accepts
_USUAL_NOTES, _MOST_NOTES = 24, 255  # of a long table, only so many are expected to be used


class _Domain(NamedTuple):
    """The values that an argument can take, in the order of the table's entries."""

    values: Sequence[Value]
    place: Callable[[], Expression]  # makes the subscript of the present value


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.FOR_LOOPS)
def tabulate(program: Program, use: MemoryUse) -> None:
    tables = _Tables(program, min(_MOST_BYTES, spare_memory(program, use)))
    blocks = sorted(program.blocks, key=lambda each: -each.weight)
    for block in blocks if program.uses(*op.SERIES) else ():
        tables.replace_in(block, tables.for_function)
    for block in blocks if program.uses(op.BEEP) else ():
        tables.replace_notes_in(block)
    tables.room = min(tables.room, _MOST_PLAIN_BYTES)
    for block in blocks:
        if block.weight >= HOT and tables.room > 0:
            tables.replace_in(block, tables.for_arithmetic)
    program.blocks[0].body[:0] = tables.dims.values()


#: Gives a look-up that replaces a node in a block. It is told whether the node's user rounds it.
_Finder = Callable[[Expression, Block, bool], Element | None]


class _Tables:
    """Makes tables until they have filled `room` bytes."""

    def __init__(self, program: Program, room: float) -> None:
        self.program, self.room = program, room
        self.dims: dict[Hashable, Dim] = {}
        self._sweeps: dict[Loop, _Domain | None] = {}

    @cached_property
    def loops(self) -> Loops:
        return Loops(self.program)

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.program)

    @cached_property
    def subroutines(self) -> Mapping[Block, Subroutine]:
        return subroutines(self.program, self.usage)

    def replace_in(self, block: Block, find: _Finder) -> None:
        def visit(node: Expression, rounded: bool = False) -> Expression:
            node = (find(node, block, rounded) if node.operands else None) or node
            takes = node.primitive.takes if isinstance(node, Apply) else ()
            for index, operand in enumerate(node.operands):
                rounds = isinstance(node, Element) or bool(takes and takes[index].accepts)
                node.operands[index] = visit(operand, rounds)
            return node

        for statement in block.statements:
            statement.operands = list(map(visit, statement.operands))

    def replace_notes_in(self, block: Block) -> None:
        for statement in block.body:
            beep = action_of(statement)
            if beep and beep.primitive is op.BEEP and (found := self._notes(beep, block)):
                statement.operands = [found]

    def _notes(self, beep: Apply, block: Block) -> Expression | None:
        parts = [_inputs(each, _DEEPEST, _is_costly) for each in beep.operands]
        inputs = [each for part in parts for each in part or ()]
        if None in parts or not (inputs and _are_one_value(inputs)):
            return None
        given = inputs[0]
        domain: _Domain | None
        if inputs == beep.operands[1:] and given.range.exact and given.range.clip(*_PITCHES):
            domain = _pitches(given)
        else:
            domain = _steps(given, given.range.stride) or self._sweep(given, block)
        if not domain or block.weight < _LEAST_USE * min(len(domain.values), _USUAL_NOTES):
            return None
        table = _note_table(beep, inputs, domain.values)
        if not table or len(table) > min(self.room, _MOST_NOTES * _NOTE.size):
            return None
        self.room -= len(table)
        return derive(op.BEEP_FROM_TABLE, Constant(table.decode("latin-1")), domain.place())

    def for_function(self, node: Expression, block: Block, rounded: bool) -> Element | None:
        inputs = _inputs(node, _DEEPEST, _is_slow)
        if not (inputs and _is_slow(node) and _are_one_value(inputs)):
            return None
        domain = _steps(inputs[0], inputs[0].range.stride) or self._sweep(inputs[0], block)
        if not domain or block.weight < _LEAST_USE * len(domain.values):
            return None
        return self._element(node, inputs, domain, block, rounded, inf)

    def for_arithmetic(self, node: Expression, block: Block, rounded: bool) -> Element | None:
        """Tries the largest parts that are cheap as the argument, and then the smallest."""
        affordable = block.weight * _saving(node, _DEEPEST) / _PRICE
        for is_inside in (_is_costly, _folds) if affordable else ():
            inputs = _inputs(node, _DEEPEST, is_inside)
            domain = _steps(inputs[0], 1) if inputs and _are_one_value(inputs) else None
            if inputs and domain and len(domain.values) <= min(affordable, _LONGEST_PLAIN):
                return self._element(node, inputs, domain, block, rounded, affordable)
        return None

    def _element(
        self,
        node: Expression,
        inputs: list[Expression],
        domain: _Domain,
        block: Block,
        rounded: bool,
        most_bytes: float,
    ) -> Element | None:
        """If the node's user will round it, the entries are rounded."""
        try:
            results = [_value(node, inputs, each) for each in domain.values]
            contents = tuple(map(arithmetic.rounded, results) if rounded else results)
        except BasicError:
            return None
        known = reduce(Range.join, map(exactly, contents))
        size = 1 if known.within(BYTE) else 2 if fits_word(known) else _NUMBER_SIZE
        if contents not in self.dims:
            if size * len(contents) > min(self.room, most_bytes):
                return None
            self.room -= size * len(contents)
            table = Variable("table", array=True, role=Role.TEMPORARY)
            self.dims[contents] = Dim(block.origin, [Constant(len(contents))], table, contents)
        element = Element(self.dims[contents].variable, [domain.place()])
        element.shape = (exactly(len(contents)),)
        return known_as(element, known)

    def _sweep(self, node: Expression, block: Block) -> _Domain | None:
        """The values of a counter that has a constant start, limit and step, whole or not."""
        for loop in self.loops.around(block) if isinstance(node, Load) else ():
            ends = loop.ends()
            if ends and key(ends[1].operands[0]) is key(node):
                if loop not in self._sweeps:
                    self._sweeps[loop] = self._follow(loop, ends[0])
                return self._sweeps[loop]
        return None

    def _follow(self, loop: Loop, start: For) -> _Domain | None:
        """Adds a count of the loop's trips to use as the subscript, if only NEXT moves it on."""
        latch = loop.latches[0]
        changed = 0
        for block in loop.blocks:
            if isinstance(block.end, Call):
                changed |= self.subroutines[block.end.targets[0]].writes
            for statement in block.body[: -1 if block is latch else None]:
                changed |= self.usage.writes(statement)
        values = _counted(start)
        if not values or changed & self.usage.reads(latch.end):
            return None
        trip, trips = Variable("trip", role=Role.TEMPORARY), Range(1, len(values))
        loop.entrances[0].body.append(Assign(start.origin, [Constant(1)], trip))
        latch.body.insert(
            -1, Assign(latch.end.origin, [derive(op.ADD, load(trip, trips), 1)], trip)
        )
        return _Domain(values, lambda: load(trip, trips))


def _inputs(
    node: Expression, depth: int, is_inside: Callable[[Expression], bool]
) -> list[Expression] | None:
    """The parts that vary: variables, and whole numbers that are not to be inside the table."""
    if node.type is not op.Type.NUMBER:
        return None
    if isinstance(node, Constant):
        return []
    if isinstance(node, Load | Element) or (node.range.exact and not is_inside(node)):
        return [node]
    if not (depth and _folds(node)):
        return None
    found = []
    for operand in node.operands:
        if (part := _inputs(operand, depth - 1, is_inside)) is None:
            return None
        found += part
    return found


def _are_one_value(inputs: list[Expression]) -> bool:
    """Whether evaluating just the first comes to the same as evaluating each."""
    if len(inputs) == 1:
        return True
    is_alike = len({(key(each), each.range) for each in inputs}) == 1
    return is_alike and is_removable(*inputs) and not effects(*inputs)


def _folds(node: Expression) -> bool:
    return isinstance(node, Apply) and bool(node.primitive.fold)


def _is_slow(node: Expression) -> bool:
    return applies(node, *op.SERIES) or (
        isinstance(node, Apply) and any(map(_is_slow, node.operands))
    )


def _is_costly(node: Expression) -> bool:
    return _saving(node, _DEEPEST) > 0


def _saving(node: Expression, depth: int) -> int:
    """What a table would save on the arithmetic at the top of a tree."""
    if not (depth and _folds(node) and node.operands):
        return 0
    inner = sum(_saving(each, depth - 1) for each in node.operands)
    if not all(each.range.exact for each in (node, *node.operands)):
        return inner + _FRACTION_SAVING
    last = node.operands[-1]
    is_shift = isinstance(last, Constant) and int(last.range.low).bit_count() == 1
    divides = applies(node, op.FLOOR_DIVIDE, op.REMAINDER) and not is_shift
    varies = not any(isinstance(each, Constant) for each in node.operands)
    multiplies = applies(node, op.MULTIPLY) and varies
    return inner + _WHOLE_SAVING * (divides or multiplies or applies(node, op.WHOLE_ROOT))


def _steps(node: Expression, stride: int) -> _Domain | None:
    """The values of a whole number with a short range, which are `stride` apart."""
    known = node.range
    if not known.within(SIGNED_WORD) or known.high - known.low >= _LONGEST * stride:
        return None

    def place() -> Expression:
        above = derive(op.SUBTRACT, clone(node), int(known.low) - stride)
        return derive(op.FLOOR_DIVIDE, above, stride) if stride > 1 else above

    return _Domain(range(int(known.low), int(known.high) + 1, stride), place)


def _pitches(pitch: Expression) -> _Domain:
    """The whole pitches that a node may have and BEEP may accept."""
    low, high = int(max(pitch.range.low, _PITCHES[0])), int(min(pitch.range.high, _PITCHES[1]))
    return _Domain(range(low, high + 1), lambda: derive(op.SUBTRACT, clone(pitch), low - 1))


def _note_table(beep: Apply, inputs: list[Expression], values: Sequence[Value]) -> bytes | None:
    """The notes, up to the first that gives report B. The rest must give that too."""
    table, has_ended = b"", False
    for value in values:
        try:
            note = beeper_arguments(*(_value(each, inputs, value) for each in beep.operands))
        except BasicError as error:
            if error.code != "B":
                return None
            has_ended = True
            continue
        if has_ended:
            return None
        table += _NOTE.pack(note[0], note[1] + 1) if note else _NOTE.pack(0, 0)
    return table


def _counted(start: For) -> list[Value] | None:
    """The values that a FOR of constants gives its counter, with the ROM's rounding."""
    if not all(each.range.constant and each.range.magnitude < 2**15 for each in start.operands):
        return None
    value, limit, step = (each.range.low for each in start.operands)
    is_past = arithmetic.less if step < 0 else arithmetic.greater
    values: list[Value] = []
    while not is_past(value, limit):
        if len(values) == _LONGEST:
            return None
        values.append(value)
        value = arithmetic.add(value, step)
    return values


def _value(node: Expression, inputs: list[Expression], given: Value) -> Value:
    """The node's value when its inputs, which are all alike, have the given one."""
    if node in inputs:
        return given
    if isinstance(node, Constant):
        return node.range.low
    assert isinstance(node, Apply) and node.primitive.fold
    result: Value = node.primitive.fold(*(_value(each, inputs, given) for each in node.operands))
    return result + 0  # a comparison gives a bool
