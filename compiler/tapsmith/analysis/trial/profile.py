"""What a trial run saw. None of it is proved, so only speed may depend on it."""

from collections import Counter
from dataclasses import dataclass, field

from tapsmith.ir.nodes import Block, Dispatch, Variable


@dataclass
class Seen:
    """The values that were given to a number, or to the elements of an array."""

    low: float
    high: float
    whole: bool = True
    growing: bool = False  # it was still reaching new values when a loop was cut short
    varies: bool = False  # it doubled from one run to another, or there was no other to go by

    @property
    def magnitude(self) -> float:
        return max(-self.low, self.high)

    def include(self, other: "Seen") -> None:
        self.low, self.high = min(self.low, other.low), max(self.high, other.high)
        self.whole &= other.whole
        self.growing |= other.growing
        self.varies |= other.varies


@dataclass
class Profile:
    """An empty one is that of a program which has not been run."""

    #: How often each block that was reached ran between two waits for the user.
    counts: dict[Block, float] = field(default_factory=dict)
    values: dict[Variable, Seen] = field(default_factory=dict)
    sizes: dict[Variable, int] = field(default_factory=dict)  # the largest dimension of each array
    #: How often each computed jump asked for each line.
    lines: dict[Dispatch, Counter[int]] = field(default_factory=dict)
    numerals: Seen | None = None  # what VAL gave. It counts as whole only if it was all digits
    is_complete: bool = False  # a run went from the start to the end, with no loop cut short
    is_repeatable: bool = False  # nothing depended on the keys or the clock
    made_up_answers: bool = False  # the keys were random, so a person's may lead anywhere
