"""Every routine that gives a text or a number gives a well-formed one, whatever junk it meets.

A text's address is at least 256, even if it is empty. Neither kind of result depends on a register
that is not an input, or on the unused part of an integer.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest

from tapsmith.backends.z80 import lower
from tapsmith.backends.z80.general import number_bytes
from tapsmith.backends.z80.link.routines import library
from tests.backends.z80.library.numbers.support import number_in, registers_for
from tests.backends.z80.library.system.assembly import image, started
from tests.oracle.library import TEXT, clause, fill_with_junk, junk_byte, result_of, text_result
from zxruntime.machine import sysvars

MEMORY = 0x5B00  # the printer's buffer, which no routine here uses
JUNK = (0, 255, None, None)
NUMBERS = (0, 1, -3, 0.25, -0.75, 40000.0)
WORDS = (0, 7, 32768, 65535)

# The oracle always answers channel K with a key, so the second gives it an input that has none.
_PREPARATIONS = """
    plot_corner: ld a,1 / ld (DISPLAY_FILE),a / jp screen_forget
    unplug_keyboard: ld hl,(CHANS) / ld de,no_key / inc hl / inc hl / ld (hl),e / inc hl / ld (hl),d
    no_key: xor a / ret
"""


@dataclass
class Sample:
    registers: dict = field(default_factory=dict)
    memory: bytes = b""  # put at MEMORY, and followed by junk
    pushed: tuple = ()
    keys: str = ""
    before: str | None = None  # a routine to call first
    pointer: str | None = None  # a variable of the library that must point at MEMORY


def word(value):
    return value.to_bytes(2, "little")


def given(register, values):
    return [Sample({register: value}) for value in values]


def texts(*values, **registers):
    return [Sample({"de": MEMORY, "bc": len(each), **registers}, each) for each in values]


def typed(*answers):
    return [Sample(keys=f"{each}\n", before="input_open") for each in answers]


def data(*items):
    return [Sample(memory=each, pointer="data_pointer") for each in items]


def variable(length):
    """A string at MEMORY, with the rank of one that has not been dimensioned."""
    return word(MEMORY + 7) + word(length) + bytes(3) + b"abc"


#: By the `In:` of the contract, and then by the routine's name.
BY_INPUT = {
    "N": [Sample(registers_for(number)) for number in NUMBERS],
    "N, BC = address": [
        Sample(registers_for(left) | {"bc": MEMORY}, number_bytes(right))
        for left, right in [(0, 0), (0, 0.25), (0.25, 0), (3, 3), (0.25, 0.25), (-0.75, 2), (5, -5)]
    ],
    "HL": given("hl", WORDS),
    "A": given("a", (0, 65, 255)),
}
BY_NAME = {
    **dict.fromkeys(("text_empty", "num_rnd", "heap_in_use"), [Sample()]),
    **dict.fromkeys(("input_text", "input_line"), typed("", "a", "a\x0c")),
    **dict.fromkeys(("val", "text_to_num"), texts(b"0", b"12")),
    "multiply_by_ones": [Sample(registers_for(number) | {"c": 127}) for number in NUMBERS],
    "val_evaluate": texts(b"1-1", b"-.5"),
    "val_text": texts(b'""', b'"a"'),
    "input_number": typed("0", "1.5", "1-1"),
    "inkey_text": [Sample(keys=key) for key in "\0\1\2a"],
    "inkey_stream": [Sample({"a": 1}, keys="a"), Sample({"a": 1}, before="unplug_keyboard")],
    "screen_text": [Sample({"de": 0}), Sample({"de": 0}, before="plot_corner")],
    "read_text": data(b"\xfc\0", b"\xfc\1a"),
    "read_number": data(b"\0", b"\xfa\0\1", b"\xfb" + number_bytes(0.25)),
    "text_load": [Sample({"hl": MEMORY}, variable(length)) for length in (0, 3)],
    "text_array_index": [Sample({"hl": MEMORY, "af": 0}, variable(length)) for length in (0, 3)],
    "text_keep": texts(b"", b"abc"),
    "text_from": [*texts(b"", b"abc", hl=1), *texts(b"abc", hl=4), *texts(b"abc", hl=300)],
    "text_join": [
        Sample({"de": MEMORY, "bc": second}, b"abc", pushed=(MEMORY, first))
        for first in (0, 3)
        for second in (0, 2)
    ],
    "text_slice": [
        Sample({"de": first, "hl": last}, b"abc", pushed=(MEMORY, 3))
        for first, last in [(1, 0), (2, 3), (3, 2), (9, 8)]
    ],
    "num_load": [Sample({"hl": MEMORY}, number_bytes(number)) for number in NUMBERS],
    "num_from_long": [Sample({"de": high, "hl": low}) for high in (0, 65535) for low in WORDS],
    "multiply_integers": [Sample({"de": left, "hl": right}) for left in WORDS for right in WORDS],
    "num_scale": [
        Sample(registers_for(number) | {"c": power}) for number in NUMBERS for power in (3, 128)
    ],
}
#: These are given only some numbers, by routines that are tried here with all kinds.
RESTRICTED = {"nonzero_power", "take_whole", "note_frequency"}

#: Those for mixed running need its tables, and have tests of their own.
PRODUCERS = [
    name
    for name, (section, *_) in library().sections.items()
    if result_of(name) and not section.where[0].startswith("real_")
]
SAMPLES = {
    name: samples
    for name in PRODUCERS
    if name not in RESTRICTED and (samples := BY_NAME.get(name) or BY_INPUT.get(clause(name, "In")))
}


@cache
def ready(variant):
    """A machine that holds all the routines, its state, and their addresses."""
    calls = " / ".join(f"call {name}" for name in [*SAMPLES, "input_open"])
    built = image(
        [(10, 1, f"wait: jr wait / {calls} / {_PREPARATIONS}")],
        small=variant == "small",
        fast_math=variant == "fast-math",
    )
    machine = started(built)
    return machine, bytes(machine.memory), tuple(machine.registers), built.symbols


def result(name, sample, variant, junk):
    machine, memory, registers, symbols = ready(variant)
    machine.memory[:] = memory
    for index, value in enumerate(registers):
        machine.registers[index] = value
    machine.poke(MEMORY, sample.memory + bytes([junk_byte() if junk is None else junk] * 2))
    if sample.pointer:
        machine.set_word(symbols[sample.pointer], MEMORY)
    if sample.before:
        machine.call(symbols[sample.before])
    for each in sample.pushed:
        machine.push(each)
    fill_with_junk(machine, junk)
    outcome = machine.call(symbols[name], sample.keys, **sample.registers)
    if outcome.end == "report":
        return "report", machine.memory[sysvars.ERR_NR]
    assert outcome.end == "return"
    return text_result(machine) if result_of(name) == TEXT else number_in(machine)


@pytest.mark.parametrize("variant", ["fast", "small", "fast-math"])
@pytest.mark.parametrize("name", SAMPLES)
def test_a_result_is_well_formed_and_owes_nothing_to_junk(name, variant):
    returned = False
    for sample in SAMPLES[name]:
        first, *others = (result(name, sample, variant, junk) for junk in JUNK)
        assert others == [first] * len(others), sample
        returned |= not isinstance(first, tuple)
    assert returned


def test_every_routine_with_such_a_result_is_tried_unless_it_is_only_part_of_another():
    sources = "".join(path.read_text() for path in Path(lower.__file__).parent.glob("*.py"))
    called = set(re.findall(r"\w+", sources))
    parts = {
        needed
        for name, sections in library().sections.items()
        for section in (*sections, library().variant(name, small=False, fast_math=False))
        for needed in library().needs(section)
    }
    assert set(PRODUCERS) - set(SAMPLES) - (parts - called) == set()
