"""The listings do what the ROM does with each variant of the library, and they run all of it."""

from dataclasses import replace
from functools import cache
from math import inf
from pathlib import Path

import pytest

from tapsmith.backends import z80
from tapsmith.backends.z80.asm.instructions import Instruction, Label
from tapsmith.backends.z80.fitting import FOR_SPEED
from tapsmith.backends.z80.link.routines import library
from tapsmith.backends.z80.link.variants import given_variants
from tapsmith.pipeline import compile_tape
from tapsmith.source.reader import read_text
from tests.backends.z80.library.listings import LISTINGS
from tests.backends.z80.library.system.test_machine import command
from tests.oracle.differential import check_image
from tests.oracle.outcomes import first_difference, on_rom
from tests.oracle.spectrum import loading
from zxruntime.machine.charset import TOKENS

#: Some listings fill the memory, so the screen's largest options are left out.
FAST = frozenset(library().sections) - {"put_run", "hold_scrolls", "cell_map"}
#: The level, and the plan. Only optimised code calls some routines, and only hot code others.
BUILDS = {
    "plain": ("0", replace(FOR_SPEED, hot=inf, fast=FAST)),
    "hot": ("2", replace(FOR_SPEED, hot=0, fast=FAST | {"short_cuts"})),
    "small": ("2", replace(FOR_SPEED, hot=inf, fast=frozenset())),
    # These two lead to routines whose small variants serve only fast ones.
    "hot and small": (
        "2",
        replace(FOR_SPEED, hot=0, fast=frozenset({"val", "num_ln", "num_power"})),
    ),
}
FILES = (
    *("numbers/*", "strings/*"),
    *(f"system/{name}" for name in ("arrays", "blocks", "checks", "data", "exports", "val")),
)


@cache
def run(name, build):
    """The first difference from the ROM, if there is one, and the sections that were entered."""
    listing, (level, plan) = LISTINGS[name], BUILDS[build]
    options = replace(listing.options, level=level)
    compiled = compile_tape(read_text(listing.text), options, planner=lambda *_: [plan])
    (image,) = compiled.images
    machine = loading(compiled.blocks, contended=False)
    machine.executed = set()
    outcome = machine.run(listing.keys)
    check_image(image, outcome.memory)
    difference = first_difference(expected := on_rom(listing.text, listing.keys), outcome)
    if build == "hot" and not difference:  # nothing that the first run left may reach a second
        command(machine, bytes([TOKENS["RUN"]]))
        difference = first_difference(expected, machine.run(listing.keys))
    small = given_variants((), plan.fast, draws_itself=False).small
    entered = {
        library().variant(each, small=small, fast_math=options.fast_math)
        for each in image.sections
        if image.symbols[each] in machine.executed
    }
    return difference, entered


def is_code(section):
    items = [item for item in library().items(section) if not isinstance(item, Label)]
    return not items or isinstance(items[0], Instruction)


@pytest.mark.parametrize("name", LISTINGS)
def test_a_listing_does_what_the_rom_does(name):
    listing = LISTINGS[name]
    assert str(on_rom(listing.text, listing.keys).report)[0] == listing.report
    assert {build: run(name, build)[0] for build in BUILDS} == dict.fromkeys(BUILDS)


def test_every_section_of_every_variant_is_run():
    folder = Path(z80.__file__).parent / "library"
    files = {path.name for pattern in FILES for path in folder.glob(f"{pattern}.asm")}
    entered = set().union(*(run(name, build)[1] for name in LISTINGS for build in BUILDS))
    missed = [
        f"{section.name} [{section.variant}]"
        for sections in library().sections.values()
        for section in sections
        if section.where[0] in files and is_code(section) and section not in entered
    ]
    assert not missed, ", ".join(missed)
