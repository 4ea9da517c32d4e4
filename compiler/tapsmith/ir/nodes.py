"""The IR: basic blocks of statements over typed expression trees.

Operands are evaluated in order, before the node that holds them. Range analysis fills in each
expression's `range` and `reports`; until it has, they say that nothing is known.
`facts.py` says how a pass may change them.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, Flag, auto
from itertools import accumulate
from typing import NamedTuple

from tapsmith.ir.primitives import ANY_REPORT, Primitive, Type
from tapsmith.ir.ranges import ANY, LENGTH, Range, exactly

Value = int | float | str
Shape = tuple[Range, ...]


class Origin(NamedTuple):
    """The BASIC statement that a report would name."""

    line: int
    statement: int

    def __str__(self) -> str:
        return f"{self.line}:{self.statement}"


class Role(Enum):
    USER = auto()
    LIMIT = auto()  # this and the next two are what FOR keeps in its variable, and have its name
    STEP = auto()
    LOOP = auto()  # the `identity` of the FOR that last ran
    PARAMETER = auto()
    TEMPORARY = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python


@dataclass(eq=False, slots=True)
class Variable:
    """A string is an array if the program could ever dimension it, though it may not be yet."""

    name: str
    type: Type = Type.NUMBER
    array: bool = False
    role: Role = Role.USER


class Expression:
    __slots__ = ("operands", "proved_in", "range", "reports", "type")

    def __init__(self, type: Type | None, operands: Sequence["Expression"] = ()) -> None:
        self.type = type
        self.operands = list(operands)
        self.range = LENGTH if type is Type.TEXT else ANY  # of a string: its length
        self.reports = ANY_REPORT  # the codes that this node may give, its operands' aside
        #: The statement in which these facts hold, if they may rest on a check or a branch.
        self.proved_in: Origin | None = None


class Constant(Expression):
    __slots__ = ("spelling", "value")

    def __init__(self, value: Value, spelling: str = "") -> None:
        super().__init__(Type.TEXT if isinstance(value, str) else Type.NUMBER)
        self.value = value
        self.spelling = spelling  # a numeral as the listing has it
        self.range = exactly(len(value) if isinstance(value, str) else value)
        self.reports = ""


class Load(Expression):
    """A variable that is not an array. Undefined it is report 2, or 1 for a part of a FOR."""

    __slots__ = ("never_set", "stands_in", "variable")

    def __init__(self, variable: Variable) -> None:
        super().__init__(variable.type)
        self.variable = variable
        self.never_set = False  # no assignment leads here
        self.stands_in = False  # a pass has put it in place of a calculation


class Element(Expression):
    """An array and its subscripts, each of which is checked before the next is evaluated.

    Of a string array this is a row (with no subscripts: all of a one-dimensional or undimensioned
    one). Given as many subscripts as there are dimensions it is a character, unless it is
    `sliced`; that arises only where a name's DIMs differ in rank.
    """

    __slots__ = ("never_set", "shape", "sliced", "variable")

    def __init__(
        self, variable: Variable, subscripts: Sequence[Expression], sliced: bool = False
    ) -> None:
        super().__init__(variable.type, subscripts)
        self.variable = variable
        self.sliced = sliced
        self.never_set = False
        self.shape: Shape | None = None  # its dimensions, if it has been DIMmed to a known rank


class Apply(Expression):
    __slots__ = ("primitive",)

    def __init__(self, primitive: Primitive, *operands: Expression) -> None:
        super().__init__(primitive.gives, operands)
        self.primitive = primitive


@dataclass(eq=False)
class Function:
    """A DEF FN. The facts in its body hold for every call."""

    name: str
    parameters: list[Variable]
    body: Expression
    origin: Origin


class Invoke(Expression):
    """FN. Its `reports` are those of the whole body."""

    __slots__ = ("function",)

    def __init__(self, function: Function, arguments: Sequence[Expression]) -> None:
        super().__init__(function.body.type, arguments)
        self.function = function


@dataclass(eq=False, slots=True)
class Statement:
    origin: Origin
    operands: list[Expression]


@dataclass(eq=False, slots=True)
class Assign(Statement):
    """Sets a variable to its operand. A string array that is dimensioned pads or cuts it.

    A `speculative` one may run where the facts of its operand do not hold. It cannot fail there,
    but its value is then wrong, so only the reads that it was made for may use it.
    """

    variable: Variable
    speculative: bool = False


@dataclass(eq=False, slots=True)
class Store(Statement):
    """Operands: a target (an Element, or slices of an Element or a Load), then the value."""


@dataclass(eq=False, slots=True)
class Dim(Statement):
    """Operands: the dimensions. `contents` are those of an array that was saved on the tape."""

    variable: Variable
    contents: Sequence[int | float] | str | None = None
    next_datum: int | None = None  # the item that a READ would take here, if that is known


@dataclass(eq=False, slots=True)
class Transfer(Statement):
    """SAVE, LOAD or VERIFY of an array. Operand: the file's name.

    On the RAM disk, VERIFY only checks that the array exists and that the file would fit in it.
    """

    variable: Variable
    verb: str
    ram_disk: bool = False


@dataclass(eq=False, slots=True)
class Do(Statement):
    """Evaluates its operand for its effects and reports."""


@dataclass(eq=False, slots=True)
class Comment(Statement):
    text: str


@dataclass(eq=False, slots=True)
class Terminator(Statement):
    targets: list["Block"] = field(repr=False)  # or one block would print the whole program


@dataclass(eq=False, slots=True)
class Jump(Terminator):
    pass


@dataclass(eq=False, slots=True)
class Branch(Terminator):
    """To the first target if the operand is not 0, otherwise to the second."""

    guards: bool = False  # it tests a guess, so the second way is rare


@dataclass(eq=False, slots=True)
class For(Terminator):
    """Operands: the counter, limit and step, all just assigned.

    Targets: the body, and then, if the counter can start past the limit, where it skips to.
    """

    identity: int
    trips: Range = Range(1, ANY.high)  # how often a body that runs at all may run


@dataclass(eq=False, slots=True)
class Next(Terminator):
    """Operands: the counter, just stepped, then the limit, the step and the LOOP variable.

    Targets: the way on, then the body of the FOR with each of `identities`.
    """

    identities: list[int]


@dataclass(eq=False, slots=True)
class Dispatch(Terminator):
    """A computed jump: the operand, rounded, picks the first target whose line is not below it.

    Below 0 or past them all it is report B. The ways of running off the program's end are targets
    like the others.
    """

    lines: list[int]

    def target_of(self, line: int) -> "Block":
        return self.targets[bisect_left(self.lines, line)]


@dataclass(eq=False, slots=True)
class Call(Terminator):
    """GO SUB. Targets: the subroutine, then, if it can return, where it returns to."""


@dataclass(eq=False, slots=True)
class Return(Terminator):
    """`checked` if there may be no GO SUB to return from, which is report 7."""

    checked: bool = True
    stray: bool = False  # there never is one


@dataclass(eq=False, slots=True)
class Stop(Terminator):
    """Ends the run with a report, or with none after an operation that never returns."""

    report: str | None


@dataclass(eq=False, slots=True)
class Block:
    origin: Origin  # where it begins
    end: Terminator
    body: list[Statement] = field(default_factory=list)
    weight: float = 0  # an estimate of how often it runs between waits

    @property
    def statements(self) -> list[Statement]:
        return [*self.body, self.end]


@dataclass(eq=False)
class Datum:
    """An item of DATA. It is evaluated each time that it is read."""

    line: int
    value: Expression
    read: bool = True  # for a computed item: whether any READ can come to it


class Property(Flag):
    """What the passes so far have established about a program."""

    NONE = 0
    FOR_LOOPS = auto()  # FOR and NEXT are as they were built
    EDGES = auto()  # computed jumps, NEXTs and RETURNs have been resolved
    RANGES = auto()  # range analysis has seen every statement
    WEIGHTS = auto()  # the blocks have their weights
    LOWERED = auto()  # FOR and NEXT have become branches


@dataclass
class Program:
    """The first block is the entry. The rest are in the order of the listing."""

    blocks: list[Block]
    data: list[Datum] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    #: What VAL and INPUT can find by name: every variable of the listing and of its tape.
    variables: list[Variable] = field(default_factory=list)
    properties: Property = Property.FOR_LOOPS
    #: For each FOR identity, the line and statement that the ROM would keep in the loop's variable.
    loop_places: dict[int, Origin] = field(default_factory=dict)
    runs_first: bool = False  # no earlier program on the tape can have changed the machine
    for_128: bool = False  # it stays in 128 BASIC on a machine that has that

    def data_lines(self) -> list[int]:
        """For each item, the highest line so far: RESTORE takes the first that is not below it."""
        return list(accumulate((datum.line for datum in self.data), max))

    def shares_only_constants(self) -> bool:
        """Whether it has no functions and no computed DATA."""
        return not self.functions and all(isinstance(datum.value, Constant) for datum in self.data)

    def statements(self) -> Iterator[Statement]:
        for block in self.blocks:
            yield from block.body
            yield block.end

    def expressions(self) -> Iterator[Expression]:
        """Every node, in statements, DATA and functions."""
        roots = [operand for statement in self.statements() for operand in statement.operands]
        roots += [datum.value for datum in self.data]
        roots += [function.body for function in self.functions]
        return walk(*roots)

    def uses(self, *primitives: Primitive) -> bool:
        return any(isinstance(n, Apply) and n.primitive in primitives for n in self.expressions())


def walk(*roots: Expression) -> Iterator[Expression]:
    """The nodes of these trees, each before its operands."""
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        yield node
        if node.operands:
            pending += reversed(node.operands)
