"""What range analysis knows at one point of a program."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from tapsmith.ir.nodes import Shape, Variable
from tapsmith.ir.ranges import Range

TOP_LEVEL = 1  # in `frames`: no GO SUB is pending


class Array(NamedTuple):
    """What is known of an array."""

    shape: Shape | None  # None if its rank varies, or if it may be a string with no dimensions
    items: Range  # of a string array: the length of a row

    def join(self, other: "Array") -> "Array":
        shape = None
        if self.shape and other.shape and len(self.shape) == len(other.shape):
            shape = tuple(map(Range.join, self.shape, other.shape))
        return Array(shape, self.items.join(other.items))


class Fors(frozenset[int]):
    """The identities of the FORs that a LOOP variable may hold."""

    def join(self, other: "Fors") -> "Fors":
        return self if other <= self else Fors(self | other)


Fact = Range | Array | Fors


@lru_cache(maxsize=2**16, typed=True)
def joined(first: Any, second: Any) -> Any:
    """The join of two facts. It is cached, since the same few pairs come up over and over."""
    return first.join(second)


class Cell(NamedTuple):
    """One element of an array, or a sum that the program repeats, known by how it is written."""

    slot: int  # the array's; a sum has one to itself
    spelling: Hashable
    depends: int  # the slots that its operands read


class Slots(dict[Hashable, int]):
    """Numbers the variables as they are met, and above all those, the spellings of sums."""

    def __init__(self, variables: int) -> None:
        self.variables = variables  # how many there may be
        self._for_variables, self._for_sums = iter(range(variables)), count(variables)

    def __missing__(self, key: Hashable) -> int:
        self[key] = next(self._for_variables if isinstance(key, Variable) else self._for_sums)
        return self[key]


@dataclass(slots=True)
class State:
    """Variables go by their slots, and a set of slots is a bit mask."""

    #: By slot. A variable with none is surely undefined. Every block keeps one of these, and with
    #: a thousand variables a dict would take several times the memory.
    facts: list[Fact | None]
    #: The element of each array that was last stored or tested. It stays apart from the array's
    #: `items`, so that a test that follows a store can still bound what the array holds.
    #: Tested sums are here too.
    cells: dict[int, tuple[Cell, Range]]
    defined: int = 0  # the slots that are surely defined
    written: int = 0  # the slots that may have changed since the innermost GO SUB
    frames: int = TOP_LEVEL  # a bit for each subroutine that may be the innermost

    def copy(self) -> "State":
        return State(self.facts.copy(), self.cells.copy(), self.defined, self.written, self.frames)

    def assign(self, slot: int, fact: Fact) -> None:
        self.cells.pop(slot, None)
        self.change(slot)
        self.facts[slot] = fact
        self.defined |= 1 << slot

    def change(self, slot: int) -> None:
        """Notes a write, after which a cell that names the variable may mean another value."""
        bit = 1 << slot
        self.written |= bit
        for cell, _ in list(self.cells.values()):
            if cell.depends & bit:
                self.absorb(cell.slot)

    def values(self, slot: int) -> Range | None:
        """The range of a number, or of all the elements of an array."""
        fact = self.facts[slot]
        if isinstance(fact, Array):
            return fact.items.join(self.cells[slot][1]) if slot in self.cells else fact.items
        return fact if isinstance(fact, Range) else None

    def restrict(self, place: int | Cell, bounds: Range) -> bool:
        """Keeps only the values within `bounds`, and says whether there are any."""
        if isinstance(place, Cell):
            cell, known = self.cells.get(place.slot, (place, bounds))
            if left := known.meet(bounds) if cell == place else bounds:
                self.focus(place, left)
            return left is not None
        if place in self.cells:
            self.absorb(place)
        if not (values := self.values(place)):
            return True  # it is undefined, which the read has already reported
        if left := values.meet(bounds):
            fact = self.facts[place]
            self.facts[place] = Array(fact.shape, left) if isinstance(fact, Array) else left
        return left is not None

    def focus(self, cell: Cell, known: Range) -> None:
        """Tracks this cell, in place of any other of the same array."""
        if cell.slot in self.cells and self.cells[cell.slot][0] != cell:
            self.absorb(cell.slot)
        self.cells[cell.slot] = cell, known

    def absorb(self, slot: int) -> None:
        """Stops tracking a cell. An element's range goes into that of its array's items."""
        self.include(slot, self.cells.pop(slot)[1])

    def absorb_all(self) -> None:
        for slot in list(self.cells):
            self.absorb(slot)

    def include(self, slot: int, item: Range) -> None:
        array = self.facts[slot] if slot < len(self.facts) else None  # a sum has none
        if isinstance(array, Array):
            self.facts[slot] = Array(array.shape, array.items.join(item))
