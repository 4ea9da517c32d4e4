"""Chooses a form and a place for each variable."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.flow.usage import is_clear, stored_variable
from tapsmith.backends.z80.asm.instructions import Symbol
from tapsmith.backends.z80.general import number_bytes
from tapsmith.backends.z80.link.objects import Form
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.facts import known_as
from tapsmith.ir.linear import linear
from tapsmith.ir.nodes import (
    Assign,
    Dim,
    Element,
    Expression,
    Invoke,
    Load,
    Program,
    Statement,
    Store,
    Transfer,
    Variable,
    walk,
)
from tapsmith.ir.primitives import Type
from tapsmith.ir.ranges import Range

OWNER_SIZE = 6  # the address, length and capacity of a string or of an array's elements
RANK, DIMENSIONS = OWNER_SIZE, OWNER_SIZE + 1  # offsets in an array's descriptor
PAGE = 256
_LOADED_RANK = 8
_LARGEST_ARRAY = 41500

#: For each integer form, its values and the one that it gives up to mean "undefined".
INTEGER_FORMS = {
    Form.BYTE: (ranges.BYTE, 255),
    Form.SIGNED_BYTE: (ranges.SIGNED_BYTE, -128),
    Form.WORD: (ranges.WORD, 65535),
    Form.SIGNED_WORD: (ranges.SIGNED_WORD, -32768),
}


def form_for(values: Range, may_be_undefined: bool = False) -> Form:
    for form, (holds, undefined) in INTEGER_FORMS.items():
        if values.within(holds) and not (may_be_undefined and values.includes(undefined)):
            return form
    return Form.GENERAL


def encode(value: float, form: Form) -> bytes:
    if form is Form.GENERAL:
        return number_bytes(value).ljust(form.size, b"\0")
    return int(value).to_bytes(form.size, "little", signed=value < 0)


@dataclass
class Scalar:
    """A number, or with no form a string."""

    symbol: Symbol
    form: Form | None
    may_be_undefined: bool = False


@dataclass
class Array:
    descriptor: Symbol
    form: Form | None
    rank: int  # the highest that it can have
    shape: tuple[int, ...] | None  # if it only ever has one, its elements are static
    elements: Symbol
    described: bool  # a static array needs its descriptor only for some purposes
    strides: tuple[int, ...] = ()  # of static elements: the bytes to the next, on each axis
    column: int | None = None  # if it has pages of its own: where in the first it starts
    sheet: int | None = None  # if it has several: the number of the sheet that they are in
    rows: tuple[int, int] = (0, 0)  # and then how many it has, and the bytes that it takes of each
    left_to_dim: bool = False  # every DIM fills it, though its elements are numbers

    @property
    def is_zeroed(self) -> bool:
        """Whether the program starts with it as its first DIM would leave it."""
        return bool(self.form) and not self.left_to_dim

    @property
    def is_paged(self) -> bool:
        return self.column is not None

    @property
    def start(self) -> Symbol:
        """The first element. The label of a paged array is at the start of its page."""
        return self.elements + (self.column or 0)

    @property
    def item_size(self) -> int:
        return self.form.size if self.form else 1

    def can_hold(self, count: int) -> bool:
        """Whether a Spectrum has room for so many. If not, the DIM is left to fail when it runs."""
        return count * (Form.GENERAL.size if self.form else 1) <= _LARGEST_ARRAY

    @property
    def size(self) -> int:
        assert self.shape
        return self.shape[0] * self.strides[0]


class Storage:
    def __init__(self, program: Program, liveness: Liveness, hot: float) -> None:
        self.scalars: dict[Variable, Scalar] = {}
        self.arrays: dict[Variable, Array] = {}
        self.values: dict[Variable, Range] = {}  # all that a number or an element is given
        self.writers: defaultdict[Variable, list[Statement]] = defaultdict(list)
        self.sliced: set[Variable] = set()  # strings that are changed in place
        self.use: Counter[Variable] = Counter()  # how often hot code reads or writes each
        #: For each array, how often hot code adds each set of constants to its subscripts.
        self.offsets: defaultdict[Variable, Counter[tuple[int, ...]]] = defaultdict(Counter)
        self._names: Counter[str] = Counter()
        self._checked: set[Variable] = set()
        self._transferred: set[Variable] = set()
        #: For each string array, the ranks that it would have if its elements were all rows.
        self._row_ranks: defaultdict[Variable, set[int]] = defaultdict(set)
        nodes = list(program.expressions())
        self._survey(program, nodes, hot)
        evaluates = program.uses(*op.EVALUATORS, op.HAND_OVER)
        self.exported = [each for each in program.variables if evaluates and each in self.writers]
        self._checked |= _read_before_set(program, liveness) & set(self.exported)
        for variable in self.use:
            if variable.array:
                self.arrays[variable] = self._array(variable)
            else:
                self.scalars[variable] = self._scalar(variable)
        for node in nodes:
            self._tighten_read(node)

    def _tighten_read(self, node: Expression) -> None:
        """Makes the range of a variable, an element or an FN agree with the form that it has."""
        if isinstance(node, Load | Element) and node.type is Type.NUMBER:
            _tighten(node, self.values.get(node.variable, ranges.FALSE))
        elif isinstance(node, Invoke) and node.type is Type.NUMBER:
            self._tighten_read(node.function.body)
            _tighten(node, node.function.body.range)  # folding may have made that whole

    def _survey(self, program: Program, nodes: list[Expression], hot: float) -> None:
        for node in nodes:
            if isinstance(node, Load | Element):
                self.use[node.variable] += 0
                if {"1", "2", op.ANY_REPORT}.intersection(node.reports):
                    self._checked.add(node.variable)
                if isinstance(node, Element) and node.type is Type.TEXT:
                    self._row_ranks[node.variable].add(len(node.operands) + 1)
            elif isinstance(node, Invoke):
                for parameter, argument in zip(
                    node.function.parameters, node.operands, strict=True
                ):
                    self._given(parameter, argument.range)
        for block in program.blocks:
            for statement in block.statements:
                self._note_writer(statement)
                for node in walk(*statement.operands) if block.weight >= hot else ():
                    if isinstance(node, Load | Element):
                        self.use[node.variable] += int(block.weight)
                    if isinstance(node, Element):
                        self._note_offsets(node, int(block.weight))

    def _note_offsets(self, node: Element, use: int) -> None:
        forms = [linear(each) for each in node.operands]
        if any(each.terms for each in forms):
            self.offsets[node.variable][tuple(each.constant for each in forms)] += use

    def _note_writer(self, statement: Statement) -> None:
        if isinstance(statement, Store):
            variable = stored_variable(statement.operands[0])
            self.sliced.add(variable)
        elif isinstance(statement, Assign | Dim | Transfer):
            variable = statement.variable
        else:
            return
        self.writers[variable].append(statement)
        if isinstance(statement, Transfer):
            self._transferred.add(variable)
        for values in given_values(statement):
            self._given(variable, values)

    def _given(self, variable: Variable, values: Range) -> None:
        self.use[variable] += 0
        self.values[variable] = values.join(self.values.get(variable, values))

    def _form(self, variable: Variable, may_be_undefined: bool = False) -> Form | None:
        if variable.type is Type.TEXT:
            return None
        values = self.values.get(variable, ranges.FALSE)
        form = form_for(values, may_be_undefined)
        seen = may_be_undefined or variable in self._transferred
        return Form.LONG if form is Form.GENERAL and values.exact and not seen else form

    def _scalar(self, variable: Variable) -> Scalar:
        checked = variable in self._checked
        form = self._form(variable, checked)
        return Scalar(self._symbol("var" if form else "str", variable), form, checked)

    def _array(self, variable: Variable) -> Array:
        writers = self.writers.get(variable, [])
        dims = [each for each in writers if isinstance(each, Dim)]
        loaded = any(isinstance(each, Transfer) and each.verb == "LOAD" for each in writers)
        rank = max([_LOADED_RANK * loaded, *(len(each.operands) for each in dims)])
        shapes = {_constant_shape(each) for each in dims}
        changing = loaded or len(shapes) != 1 or any(isinstance(each, Assign) for each in writers)
        if self._row_ranks[variable] - {rank}:  # the library finds these by the descriptor
            self._checked.add(variable)
        described = any(
            variable in each for each in (self._checked, self._transferred, self.exported)
        )
        symbol = self._symbol("dim", variable)
        array = Array(
            Symbol(f"{symbol.name}_descriptor"),
            self._form(variable),
            rank,
            None if changing else shapes.pop(),
            symbol,
            described,
        )
        if not array.can_hold(prod(array.shape or ())):
            array.shape = None
        shape = array.shape or ()
        array.strides = tuple(array.item_size * prod(shape[x + 1 :]) for x in range(len(shape)))
        return array

    def is_seen_whole(self, variable: Variable) -> bool:
        """Whether the library may find an array's elements by its descriptor."""
        is_text = variable.type is Type.TEXT and variable in self._checked
        return is_text or variable in self._transferred or variable in self.exported

    def _symbol(self, kind: str, variable: Variable) -> Symbol:
        name = f"{kind}_{variable.name.replace('$', '_s')}"
        name = "".join(each if each.isascii() and each.isalnum() else "_" for each in name)
        self._names[name] += 1
        return Symbol(f"{name}__{self._names[name]}" if self._names[name] > 1 else name)


def saved_contents(storage: Storage, variable: Variable) -> bytes | None:
    """The elements that an array has on the tape."""
    dims = [each for each in storage.writers.get(variable, ()) if isinstance(each, Dim)]
    contents = next((each.contents for each in dims if each.contents is not None), None)
    if isinstance(contents, str):
        return contents.encode("latin-1")
    form = storage.arrays[variable].form
    return b"".join(encode(value, form) for value in contents) if contents and form else None


def given_values(statement: Statement) -> Iterator[Range]:
    """What a statement can put in the variable that it writes."""
    if isinstance(statement, Transfer):
        yield ranges.ANY  # a tape holds general numbers
    elif isinstance(statement, Dim):
        numbers = () if isinstance(statement.contents, str) else statement.contents
        yield from map(ranges.exactly, set(numbers or [0]))
    else:
        yield statement.operands[-1].range


def _constant_shape(dim: Dim) -> tuple[int, ...] | None:
    sizes = [ranges.rounded(size.range) for size in dim.operands]
    if all(size.constant and 1 <= size.low <= 65535 for size in sizes):
        return tuple(int(size.low) for size in sizes)
    return None


def _read_before_set(program: Program, liveness: Liveness) -> set[Variable]:
    live = liveness.live_in[program.blocks[0]]
    for block in program.blocks:
        if any(map(is_clear, block.body)):
            for statement, _, after in liveness.backwards(block):
                live |= after * is_clear(statement)
    return set(liveness.usage.members(live))


def _tighten(node: Expression, stored: Range) -> None:
    """Narrows a read to the values that are ever stored, which widening may have gone past.

    Both ranges are true, so a read that has no value in common with them never runs. Any range
    that fits the variable's form will do for it.
    """
    if not node.range.within(stored):
        source = node.range if node.range.whole or not stored.whole else stored
        common = source.clip(max(node.range.low, stored.low), min(node.range.high, stored.high))
        known_as(node, common if common and common.within(stored) else stored, node.reports)
