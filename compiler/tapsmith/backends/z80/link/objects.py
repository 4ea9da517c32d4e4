"""What code generation hands to the linker."""

from dataclasses import dataclass, field
from enum import Enum, auto

from tapsmith.backends.z80.asm.instructions import Item


class Form(Enum):
    """How a number is stored. A variable that may be undefined never holds its form's UNDEFINED."""

    BYTE = auto()
    SIGNED_BYTE = auto()
    WORD = auto()
    SIGNED_WORD = auto()
    LONG = auto()  # signed, and never undefined or put on a tape
    GENERAL = auto()

    @property
    def size(self) -> int:
        return 4 if self is Form.LONG else len(UNDEFINED[self])


UNDEFINED = {
    Form.BYTE: b"\xff",
    Form.SIGNED_BYTE: b"\x80",
    Form.WORD: b"\xff\xff",
    Form.SIGNED_WORD: b"\x00\x80",
    Form.GENERAL: b"\x01\x3b\xc5\x1d\xa7",  # an arbitrary value at the very edge of underflow
}


@dataclass(frozen=True)
class Export:
    """A variable that VAL, INPUT and the tape statements can find by its name."""

    name: str  # lower case; a string's ends in "$"
    label: str
    form: Form | None  # of the number or the elements; None for text
    array: bool = False  # then `label` is an array descriptor
    may_be_undefined: bool = False  # a number that can hold UNDEFINED; the rest show it themselves


@dataclass
class ObjectCode:
    """A compiled program that has no addresses yet. It starts at the top of `statements`."""

    statements: list[Item] = field(default_factory=list)  # with their Sites
    shared: list[Item] = field(default_factory=list)  # runs for whichever statement was last noted
    outlined: list[Item] = field(default_factory=list)  # keeps to the library's rules
    routines: dict[str, str] = field(default_factory=dict)  # assembly, as in the library, by name
    constants: list[Item] = field(default_factory=list)  # and variables with saved values
    variables: list[Item] = field(default_factory=list)  # Label, Space, Align: not on the tape
    unzeroed: int = 0  # the bytes at the start of those that need no first value
    exports: list[Export] = field(default_factory=list)
    exported_arrays: int = 0  # roughly the bytes that VAL needs to copy them all
    size_in_rom: int = 0  # the least that the exports take in the interpreter's form
    highest_rank: int = 0  # that any array can have
    recursive: bool = False  # GO SUBs may nest without limit
