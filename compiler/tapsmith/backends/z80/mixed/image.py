"""Links the compiled lines with the statement loop, in memory that the interpreter has free.

From the bottom, the image is a guard word, a stack, variables, code, tables, and another guard.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from tapsmith.backends.z80.asm.assembler import assemble, defined, referenced
from tapsmith.backends.z80.asm.instructions import (
    Align,
    Instruction,
    Item,
    Label,
    Site,
    Space,
    Symbol,
)
from tapsmith.backends.z80.link.objects import ObjectCode
from tapsmith.backends.z80.link.placement import DoesNotFit
from tapsmith.backends.z80.link.routines import library
from tapsmith.backends.z80.lower.interop import WRONG_GUESS
from zxruntime.machine.state import Machine

GUARD_SIZE = 2
_PAGE = 256
_STACK = 320  # for the library, the ROM's calculator and an interrupt routine
_LEAST_BASIC_STACK = 200  # with less than this above the image, the ROM's own loop takes over
#: The library's routines that mixed running has its own versions of. After BREAK, or with no room
#: for a string, the interpreter can run the statement and give the report if there is one.
_REPLACED = {
    "note_site": "note_statement",
    **{f"report_{x}": "retry" for x in (*"04l", WRONG_GUESS)},
}


@dataclass(frozen=True)
class MixedImage:
    origin: int
    items: list[Item]  # which assemble at `origin`, given `constants`
    constants: dict[str, int]
    symbols: dict[str, int]
    sites: list[tuple[int, Site]]
    code: bytes  # the part that is on the tape, from `start`

    @property
    def start(self) -> int:
        return self.symbols["mixed_code"]

    def line_running(self, machine: Machine, stack_pointer: int) -> int | None:
        """The line whose compiled code is running, if any is. That code has its own stack."""
        if not self.origin <= stack_pointer <= self.symbols["mixed_stack"]:
            return None
        return machine.word(machine.word(self.symbols["current_record"]))


def link(
    code: ObjectCode,
    movable: Sequence[Item],
    fixed: Sequence[Item],
    room: range,
    symbols: Mapping[str, int],
    *,
    small: Collection[str],
    fast_math: bool,
) -> MixedImage:
    """Puts the image at the top of `room`, and `fixed` just after that. Raises DoesNotFit."""
    own: list[Item] = [
        Label("mixed_code"),
        *code.statements,
        Label("shared_start"),
        *code.shared,
        *code.outlined,
    ]
    for name, replacement in _REPLACED.items():
        own += [Label(name), Instruction("jump", (Symbol(replacement),))]
    own += [*code.constants, *movable]
    provided = set(defined([*own, *code.variables]))
    wanted = ["mixed_start", *referenced(own)]
    linked = library().link(wanted, small=small, fast_math=fast_math, provided=provided)
    temporaries: list[Item] = [Label("mixed_temporaries")]
    if "heap_end" in linked.missing:
        temporaries += [Space(_PAGE), Align(_PAGE), Label("heap_end")]
    items = [
        *(Label("low_guard"), Space(GUARD_SIZE + _STACK), Label("mixed_stack")),
        *temporaries,
        *(Label("mixed_variables"), *code.variables, *linked.variables),
        *own,
        *linked.code,
    ]
    tail = [*fixed, Label("high_guard"), Space(GUARD_SIZE)]
    known = {**linked.constants, **symbols}
    # It starts on a page, so that it is the same size wherever it lies.
    sizes = dict.fromkeys(("lowest_stack", "mixed_variables_size"), 0)
    trial = assemble([*items, Label("items_end"), *tail], 0, known | sizes)
    at = trial.symbols
    origin = (room.stop - at["items_end"]) // _PAGE * _PAGE
    if origin < room.start:
        raise DoesNotFit(room.start - origin)
    known["mixed_variables_size"] = at["mixed_code"] - at["mixed_variables"]
    known["lowest_stack"] = room.stop + len(trial.code) - at["items_end"] + _LEAST_BASIC_STACK
    gap = Space(room.stop - origin - at["items_end"])
    image = assemble([*trial.items[: len(items)], gap, *tail], origin, known)
    on_tape = image.code[at["mixed_code"] :]
    return MixedImage(origin, image.items, known, image.symbols, image.sites, on_tape)
