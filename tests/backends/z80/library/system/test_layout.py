"""Linking, starting and stopping, with programs written in assembly."""

import random

import pytest

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.backends.z80.asm.assembler import assemble
from tapsmith.backends.z80.link.layout import saved_label
from tapsmith.backends.z80.link.placement import DoesNotFit
from tapsmith.syntax.program import Program
from tests.backends.z80.library.system.assembly import image, started
from tests.oracle.spectrum import load, loading
from zxruntime.machine import sysvars

FLAG = 23296


@pytest.mark.parametrize("seed", range(6))
def test_a_report_names_the_statement_that_called_it(seed):
    rng = random.Random(seed)
    statements, line = [], 0
    for _ in range(40):
        line = rng.choice((line, line + 10, line + 30, line + 7, rng.randrange(9000)))
        padding = rng.choice((0, 1, 30, 252, 253, 600))
        statements.append((line, rng.choice((1, 2, 15, 16, 127)), f"defs {padding},0"))
    for place in rng.sample(range(40), 5):
        line, statement, text = statements[place]
        failing = [*statements[:place], (line, statement, f"{text} / call report_b")]
        outcome = load(image(failing + statements[place + 1 :], first=False).blocks)
        assert outcome.report == f"B Integer out of range, {line}:{statement}"


def test_variables_start_as_zero_whatever_was_in_memory():
    built = image(
        [(10, 1, "call report_0")], variables="first: defs 5001 / last: defs 1", first=False
    )
    machine = loading(built.blocks)
    first, last = built.symbols["first"], built.symbols["last"]
    machine.poke(first, b"\xaa" * 5002)
    assert not any(machine.run().memory[first : last - 100])


def test_the_listing_assembles_to_the_image():
    built = image([(10, 1, "call text_assign / call report_0")], constants="defb 1 / align 256")
    assert assemble(built.items, built.origin, built.constants).code == built.code


def test_code_and_stack_are_uncontended_when_there_is_room():
    built = image([(10, 1, "wait: jr wait / call text_assign")], first=False)
    machine = started(built)
    assert built.origin > machine.word(sysvars.ERR_SP) > 32768 + 256
    assert machine.word(sysvars.RAMTOP) == 65367


def test_the_shortfall_is_what_would_make_the_program_fit():
    def build(ceiling):
        return image([(10, 1, "defs 9000,0 / call report_0")], use=MemoryUse(ceiling=ceiling))

    with pytest.raises(DoesNotFit) as error:
        build(30000)
    assert load(build(30000 + error.value.shortfall).blocks).report == "0 OK, 10:1"
    with pytest.raises(DoesNotFit):
        build(30000 + error.value.shortfall - 1)


def test_a_tape_does_not_load_over_memory_that_the_program_claims():
    claim = range(25000, 26000)
    built = image([(10, 1, "defs 4000,$7f / call report_0")], use=MemoryUse(claimed=(claim,)))
    outcome = load(built.blocks)
    assert outcome.report == "0 OK, 10:1"
    assert not any(outcome.memory[claim.start : claim.stop])


def test_a_snapshots_memory_and_ramtop_are_put_back():
    memory = {40001: bytes(range(256)) * 99, 23296: b"low"}
    program = Program("snapshot", [], memory=memory, ramtop=40000)
    built = image([(10, 1, "wait: jr wait")], program=program, use=MemoryUse(ceiling=40000))
    machine = started(built)
    assert machine.word(sysvars.RAMTOP) == 40000
    for address, data in memory.items():
        assert bytes(machine.memory[address : address + len(data)]) == data


def test_saved_strings_start_on_the_heap_and_survive_collection():
    saved = {"one": b"x" * 20000, "two": b"hello"}
    constants = " / ".join(
        f"{name}: defw {saved_label(name)},{len(text)},{len(text)}" for name, text in saved.items()
    )
    shorten = "ld hl,one / ld de,0 / ld bc,1 / call text_assign / call heap_tidy / wait: jr wait"
    built = image([(10, 1, shorten)], constants=constants, saved=saved, first=False)
    machine = started(built)
    address = machine.word(built.symbols["two"])
    assert address < built.symbols[saved_label("two")]
    assert bytes(machine.memory[address : address + 5]) == b"hello"


@pytest.mark.parametrize("size", [10, *range(2000, 2016), 36000])
def test_an_image_of_any_size_arrives_whole(size):
    constants = f"defb 1,2 / defs {size},$55 / defb 3"
    built = image([(10, 1, "wait: jr wait")], constants=constants, small=True)
    memory = started(built).memory
    assert bytes(memory[built.origin : built.origin + size + 3]) == b"\1\2" + b"U" * size + b"\3"
