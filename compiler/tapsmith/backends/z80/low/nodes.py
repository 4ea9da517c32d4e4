"""The low IR's values, operations and blocks.

A value is a virtual register of one or two bytes. An operand is any run of such bytes and of
constants, low byte first, so to narrow a number or to extend it with zeros needs no operation.
Every operation is defined for all inputs, as the processor's are: none rests on a range.

A temporary is written before it is read, and never outlives a GO SUB. A BASIC variable is one
virtual register throughout, which every subroutine shares.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache

from tapsmith.backends.z80.asm.instructions import Condition, Part, Site, Symbol, Value


class Virtual:
    """A virtual register. A variable's has a `home` in memory, for when it has no real one."""

    __slots__ = ("home", "lanes", "size")

    def __init__(self, size: int, home: Symbol | None = None) -> None:
        self.size, self.home = size, home
        self.lanes = tuple(Lane(self, index) for index in range(size))


class Lane:
    """One byte of a virtual register."""

    __slots__ = ("index", "owner")

    def __init__(self, owner: Virtual, index: int) -> None:
        self.owner, self.index = owner, index


Byte = Lane | int | Symbol | None  # None stands for a byte whose value does not matter
Operand = tuple[Byte, ...]


@cache
def constant(value: Value, size: int = 2) -> Operand:
    if isinstance(value, int):
        return tuple((value % 256**size).to_bytes(size, "little"))
    return tuple(Symbol(value.name, value.offset, part) for part in (Part.LOW, Part.HIGH)[:size])


def constant_of(operand: Operand) -> Value | None:
    """The number or the address that an operand spells, if it is constant."""
    first = operand[0]
    if isinstance(first, Symbol):
        whole = Symbol(first.name, first.offset)
        return first if len(operand) == 1 else whole if operand == constant(whole) else None
    numbers = [byte for byte in operand if isinstance(byte, int)]
    return int.from_bytes(numbers, "little") if len(numbers) == len(operand) else None


def whole_of(operand: Operand) -> Virtual | None:
    """The virtual register that an operand is exactly."""
    first = operand[0]
    return first.owner if isinstance(first, Lane) and operand == first.owner.lanes else None


def owners(*operands: Operand) -> list[Virtual]:
    return [byte.owner for operand in operands for byte in operand if isinstance(byte, Lane)]


def lanes_of(virtuals: tuple[Virtual, ...]) -> Operand:
    return tuple(lane for virtual in virtuals for lane in virtual.lanes)


@dataclass(eq=False, slots=True)
class Operation:
    """Reads all of its operands, and then writes its results."""

    results: tuple[Virtual, ...]
    operands: list[Operand]
    site: Site | None = field(default=None, kw_only=True)


@dataclass(eq=False, slots=True)
class Copy(Operation):
    """Spreads the bytes of its operand over its results."""


@dataclass(eq=False, slots=True)
class Sum(Operation):
    """Adds a multiple of each operand to a constant, modulo the size of the result."""

    factors: list[int]
    constant: Value


class Opcode(Enum):
    """The arithmetic that is neither a sum nor a call."""

    AND = auto()
    OR = auto()
    SIGN_BYTE = auto()  # 255 for a negative byte, and otherwise 0
    SIGN_EXTEND = auto()  # a byte to a word
    SIGNUM = auto()  # of a signed byte
    ABSOLUTE = auto()  # of a signed byte or word
    DISTANCE = auto()  # between two unsigned bytes
    SHIFT_RIGHT = auto()  # of a byte or a word, by a constant below 8
    SHIFT_RIGHT_SIGNED = auto()
    ADD_LONG = auto()
    SUBTRACT_LONG = auto()


@dataclass(eq=False, slots=True)
class Compute(Operation):
    opcode: Opcode


#: The area of the bytes that a program may PEEK and POKE. Two reads of one may differ.
MACHINE = "machine"


@dataclass(eq=False, slots=True)
class Load(Operation):
    """Reads memory at its operand. Only a call, or a store to the same area, can change that."""

    area: Hashable


@dataclass(eq=False, slots=True)
class Store(Operation):
    """Operands: the address and the value."""

    area: Hashable


@dataclass(eq=False, slots=True)
class Push(Operation):
    """Stacks a word for a later call, which pops it."""


@dataclass(frozen=True, slots=True)
class Routine:
    """How to call a routine. `signature` names its registers, as a pattern's does."""

    name: str
    signature: str = "->"
    pure: bool = False  # its results depend only on its operands, and it does nothing else
    pops: int = 0  # the words that it takes from the stack
    code: str = ""  # instructions to use in place of a call
    keeps_memory: bool = False  # it changes no string or array, though it may read them


@dataclass(eq=False, slots=True)
class Call(Operation):
    """Calls the library, a function or the code of a DATA item.

    If it has `reads`, it finds those variables at their homes, and may change any variable.
    """

    routine: Routine
    reads: tuple[Virtual, ...] | None = None
    inline: bytes = b""  # the data that follows the call


class Order(Enum):
    """How the operands of a comparison are to be read."""

    UNSIGNED = auto()
    SIGNED = auto()
    CLOSE = auto()  # either way, since their difference fits as a signed number


@dataclass(eq=False, slots=True)
class Test(Operation):
    """Asks whether `condition` holds: Z for equal operands, or C if the first is the lower.

    With no `order` it compares nothing, and asks about the flags of the call just before it.
    """

    condition: Condition
    order: Order | None


@dataclass(eq=False, slots=True)
class Truth(Test):
    """Gives 1 if the test holds, and otherwise 0."""


@dataclass(eq=False, slots=True)
class Check(Test):
    """Stops with a report if the test holds. A third operand is a byte for the report."""

    report: str


@dataclass(eq=False, slots=True)
class Branch(Test):
    """Ends a block: goes to the first target if the test holds, and otherwise to the second."""


@dataclass(eq=False, slots=True)
class Jump(Operation):
    """Ends a block. With no target, the operation before it never returns."""


@dataclass(eq=False, slots=True)
class GoSub(Operation):
    """Ends a block. Targets: the subroutine, and then where it returns to, if it can."""


@dataclass(eq=False, slots=True)
class Return(Operation):
    """Ends a block. A function gives its operand in the registers of `signature`.

    If it leaves its unit for another, the variables in `reads` are at their homes by then.
    """

    signature: str = "->"
    reads: tuple[Virtual, ...] | None = None


@dataclass(eq=False, slots=True)
class Dispatch(Operation):
    """Ends a block. Operands: a line, and the table that has the block's targets."""


@dataclass(eq=False, slots=True)
class Block:
    label: str
    weight: float
    hot: bool  # it is compiled for speed, and not for size
    operations: list[Operation] = field(default_factory=list)  # the last is the one that ends it
    targets: list["Block"] = field(default_factory=list)


@dataclass
class Loop:
    """A hot loop that has no GO SUB. The only way into it is the jump that ends its preheader."""

    preheader: Block
    blocks: list[Block]


@dataclass
class Unit:
    """The main program with its subroutines, or a function. The first block is the entry."""

    blocks: list[Block]
    loops: list[Loop] = field(default_factory=list)  # inner ones first

    def operations(self) -> Iterator[Operation]:
        for block in self.blocks:
            yield from block.operations


def virtuals_read(operation: Operation) -> list[Virtual]:
    hidden = operation.reads if isinstance(operation, Call | Return) else None
    return [*owners(*operation.operands), *hidden] if hidden else owners(*operation.operands)


def is_pure(operation: Operation) -> bool:
    """Whether it can be dropped if nothing reads its results."""
    if isinstance(operation, Call):
        return operation.routine.pure
    if isinstance(operation, Load):
        return operation.area != MACHINE
    return isinstance(operation, Copy | Sum | Compute) or (
        isinstance(operation, Truth) and operation.order is not None
    )
