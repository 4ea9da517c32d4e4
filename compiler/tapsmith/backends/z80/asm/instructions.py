"""Z80 instructions and the other items of an assembly, as objects."""

from dataclasses import dataclass, fields
from enum import Enum
from typing import Any, NamedTuple, Self, TypeVar

_Interned = TypeVar("_Interned")
_INSTANCES: dict[tuple[object, ...], Any] = {}


def interned(kind: type[_Interned], *values: object) -> _Interned:
    """The only instance of a frozen dataclass that has these fields.

    Operands are hashed and compared constantly, which is far quicker by identity.
    """
    found: _Interned | None = _INSTANCES.get((kind, values))
    if found is None:
        made: Any = object.__new__(kind)
        for field, value in zip(fields(made), values, strict=True):
            object.__setattr__(made, field.name, value)
        found = _INSTANCES.setdefault((kind, values), made)
    return found


class Register(Enum):
    A = "a"
    B = "b"
    C = "c"
    D = "d"
    E = "e"
    H = "h"
    L = "l"
    I = "i"  # noqa: E741
    R = "r"
    F = "f"
    IXH = "ixh"
    IXL = "ixl"
    IYH = "iyh"
    IYL = "iyl"
    AF = "af"
    BC = "bc"
    DE = "de"
    HL = "hl"
    SP = "sp"
    IX = "ix"
    IY = "iy"
    AF_SHADOW = "af'"

    __hash__ = object.__hash__  # Enum's own is written in Python, and these are hashed constantly


class Condition(Enum):
    NZ = "nz"
    Z = "z"
    NC = "nc"
    C = "c"
    PO = "po"
    PE = "pe"
    P = "p"
    M = "m"

    __hash__ = object.__hash__


class Part(Enum):
    WHOLE = ""
    LOW = "low"
    HIGH = "high"

    __hash__ = object.__hash__


@dataclass(frozen=True, slots=True, init=False, eq=False)
class Symbol:
    """A label plus an offset, or one byte of that sum."""

    name: str
    offset: int
    part: Part

    def __new__(cls, name: str, offset: int = 0, part: Part = Part.WHOLE) -> Self:
        return interned(cls, name, offset, part)

    def __add__(self, offset: int) -> "Symbol":
        return Symbol(self.name, self.offset + offset, self.part)


Value = int | Symbol


@dataclass(frozen=True, slots=True, init=False, eq=False)
class Memory:
    """An operand in brackets: (hl), (label), (ix+2), or a port."""

    address: Register | Value
    displacement: int

    def __new__(cls, address: Register | Value, displacement: int = 0) -> Self:
        return interned(cls, address, displacement)


@dataclass(frozen=True, slots=True)
class Patched:
    """An immediate operand that running code overwrites.

    It defines `name` as its own address, so the name goes wherever the instruction is moved, and
    the assembler refuses code in which the instruction has been copied, or dropped while in use.
    """

    name: str
    first: Value = 0  # what it holds until then


Operand = Register | Condition | Memory | Value | Patched


class Instruction(NamedTuple):
    """Accumulator operands are as Zilog writes them: `add a,b` but `sub b`.

    Besides the Z80's own there is `jump`, which the assembler makes `jr` where that reaches and
    otherwise `jp`.
    """

    mnemonic: str
    operands: tuple[Operand, ...] = ()


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    writable: int = 0  # how many of the bytes that follow are a variable with a first value


@dataclass(frozen=True, slots=True)
class Bytes:
    values: bytes | tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class Words:
    values: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class Space:
    size: int


@dataclass(frozen=True, slots=True)
class Align:
    boundary: int


@dataclass(frozen=True, slots=True)
class Site:
    """The code from here to the next Site belongs to this BASIC statement."""

    line: int
    statement: int
    silent: bool = False  # it cannot give a report
    weight: float = 0  # how often it runs


Item = Instruction | Label | Bytes | Words | Space | Align | Site
