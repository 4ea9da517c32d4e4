"""Patterns: short runs of instructions, each with the registers that it needs.

    hl, y -> hl: ld a,l / add a,y0 / ld l,a / jump nc,skip / inc h / skip:

Before the colon are the operands and the results. One that is a register must be in it. One that is
x or y can be anywhere: in any register, in memory, or a constant. Its bytes are x0, x1 and so on.
`r` stands for each byte register in turn and `rr` for each pair, with halves `rr.l` and `rr.h`.
`$` is the step's address or number, `?` its condition, and `!` the opposite of that.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from tapsmith.backends.z80.asm.assembler import size_of, tstates
from tapsmith.backends.z80.asm.instructions import (
    Condition,
    Instruction,
    Item,
    Label,
    Memory,
    Operand,
    Part,
    Register,
    Symbol,
)
from tapsmith.backends.z80.asm.registers import (
    BYTES,
    GENERAL,
    JUMPS,
    MASKS,
    PAIRS,
    PARTS,
    Places,
    effects,
    read_signature,
)
from tapsmith.backends.z80.link.routines import library

_REGISTERS = {each.value: each for each in Register}
_CONDITIONS = {each.value: each for each in Condition}


class Hole(NamedTuple):
    """A byte of an operand that can be anywhere."""

    operand: int
    byte: int


#: An operand of an instruction in a pattern. A string is one of `$`, `($)`, `?`, `!` and `skip`.
Template = Operand | Hole | str
Row = tuple[str, tuple[Template, ...]]


@dataclass(frozen=True, eq=False)
class Pattern:
    text: str
    inputs: Places
    outputs: Places  # with no registers for a result that is changed where it lies
    rows: tuple[Row, ...]
    destroys: int  # the registers that it writes
    #: Each use of a hole, with the registers that by then no longer hold what they did.
    holes: tuple[tuple[Hole, int], ...]
    tstates: int
    size: int

    @property
    def is_in_place(self) -> bool:
        """Whether it changes its first operand where that lies."""
        return self.outputs == ((),)

    def fill(self, operand_for: Callable[[Hole | str], Operand]) -> Iterator[Item]:
        return _filled(self.rows, operand_for)


@dataclass(frozen=True, eq=False)
class Choice:
    """Patterns that all do the same thing. The allocator takes the one that suits it."""

    patterns: tuple[Pattern, ...]


@cache
def choice(*texts: str) -> Choice:
    return Choice(tuple(_read(each) for text in texts for each in _spelt_out(text)))


@cache
def changed_by(routine: str) -> int:
    """The registers that a call can change. A report never comes back, so it changes none."""
    if routine.startswith("report_"):
        return 0
    return sum(MASKS.get(register, 0) for register in library().changes(routine))


def _spelt_out(text: str) -> list[str]:
    if re.search(r"\brr\b(?! )|\brr ->", text):
        return [_with_pair(text, pair) for pair in PAIRS]
    if re.search(r"\br\b", text):
        return [re.sub(r"\br\b", each.value, text) for each in BYTES]
    return [text]


def _with_pair(text: str, pair: Register) -> str:
    low, high = PARTS[pair]
    text = text.replace("rr.l", low.value).replace("rr.h", high.value)
    return re.sub(r"(?<![:/] )\brr\b", pair.value, text)  # which spares the instruction `rr`


@cache
def _read(text: str) -> Pattern:
    signature, _, code = text.partition(":")
    names = [name.strip() for name in signature.partition("->")[0].split(",")]
    rows = tuple(_row(line.strip(), names) for line in code.split("/") if line.strip())
    inputs, outputs = read_signature(signature)
    samples = list(_filled(rows, _sample))
    destroyed, holes = 0, []
    for (_, templates), sample in zip(rows, samples, strict=True):
        holes += [(each, destroyed & GENERAL) for each in templates if isinstance(each, Hole)]
        if isinstance(sample, Instruction) and not _changes_hole(templates, sample):
            destroyed |= effects(sample)[1]
            if sample.mnemonic == "call" and isinstance(routine := templates[-1], Symbol):
                destroyed |= changed_by(routine.name)
    if rows:
        destroyed |= sum(MASKS[each] for output in outputs for each in output)
    instructions = [each for each in samples if isinstance(each, Instruction)]
    time, size = sum(map(tstates, instructions)), sum(map(size_of, instructions))
    return Pattern(text, inputs, outputs, rows, destroyed & GENERAL, tuple(holes), time, size)


def _changes_hole(templates: tuple[Template, ...], sample: Instruction) -> bool:
    return sample.mnemonic in ("inc", "dec", "ld") and isinstance(templates[0], Hole)


def _row(line: str, names: list[str]) -> Row:
    mnemonic, _, rest = line.partition(" ")
    words = rest.split(",") if rest else []
    if mnemonic in (*JUMPS, "call") and len(words) == 2 and words[0] in _CONDITIONS:
        return mnemonic, (_CONDITIONS[words[0]], _template(words[1], names))
    return mnemonic, tuple(_template(word, names) for word in words)


def _template(word: str, names: list[str]) -> Template:
    if word in ("$", "($)", "?", "!", "skip"):
        return word
    if word.startswith("("):
        inner = _template(word[1:-1], names)
        assert isinstance(inner, Register | Symbol)
        return Memory(inner)
    if word.startswith("high "):
        return Symbol(word.removeprefix("high "), part=Part.HIGH)
    if re.fullmatch(r"[xy]\d", word):
        return Hole(names.index(word[0]), int(word[1]))
    return int(word) if word.isdigit() else _REGISTERS.get(word) or Symbol(word)


def _filled(rows: tuple[Row, ...], operand_for: Callable[[Hole | str], Operand]) -> Iterator[Item]:
    for mnemonic, templates in rows:
        if mnemonic == "skip:":
            label = operand_for("skip")
            assert isinstance(label, Symbol)
            yield Label(label.name)
        else:
            filled = (operand_for(x) if isinstance(x, Hole | str) else x for x in templates)
            yield Instruction(mnemonic, tuple(filled))


def _sample(template: Hole | str) -> Operand:
    """A stand-in that gives an instruction its usual time and size."""
    if isinstance(template, Hole):
        return Register.B
    if template in "?!":
        return Condition.Z
    return Memory(Symbol("sample")) if template == "($)" else Symbol("sample")
