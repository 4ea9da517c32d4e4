"""The statements at which a compiled program may give way to the interpreter.

Such a statement is followed by a test of whether it was refused, which leads to HAND_OVER. That
reads every variable by name, as VAL does, so the passes keep them all up to date for it.
"""

from collections.abc import Collection
from dataclasses import dataclass

from tapsmith.ir import primitives as op
from tapsmith.ir.nodes import Origin
from tapsmith.syntax import tree

#: What the ROM keeps in a FOR's variable. The passes may rework the IR's own limit and step, so
#: each FOR also assigns these, to variables whose names no listing can have.
LOOP_PARTS = ("limit", "step", "line", "statement")


@dataclass(frozen=True)
class HandOvers:
    places: Collection[Origin] = ()
    counters: Collection[str] = ()  # those of the FOR loops that may be running there
    always: Collection[Origin] = ()  # those that are refused before they start


NO_HAND_OVERS = HandOvers()


def loop_part_names(counter: str) -> list[str]:
    return [f"{counter} {part}" for part in LOOP_PARTS]


def is_loop_part(name: str) -> bool:
    return " " in name


def refusal_of(statement: tree.Statement) -> op.Primitive | None:
    """The test that follows a statement of this kind."""
    match statement:
        case tree.Dim():
            return op.DIM_REFUSED
        case tree.Command("CLEAR"):
            return op.CLEAR_REFUSED
        case tree.Command("POKE") | tree.Tape("LOAD", kind="CODE", ram_disk=False):
            return op.WRITE_REFUSED
    return None
