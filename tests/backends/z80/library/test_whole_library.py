"""Checks that every section of the library must pass, whoever calls it."""

import pytest

from tapsmith.backends.z80.asm.assembler import assemble
from tapsmith.backends.z80.asm.instructions import Bytes
from tapsmith.backends.z80.link.routines import ALL_REGISTERS, Library, library
from tests.backends.z80.library.contracts import Tracer

VARIANTS = [{}, {"small": True}, {"fast_math": True}]
_ORIGIN = 0x100  # all the sections together are more than the RAM holds


def assemble_everything(for_128=False, **variant):
    linked = library(for_128=for_128).link(library().sections, **variant)
    symbols = dict.fromkeys(linked.missing, 0) | linked.constants
    return assemble([*linked.code, *linked.variables], _ORIGIN, symbols)


@pytest.mark.parametrize("variant", [*VARIANTS, {"for_128": True}])
def test_all_the_sections_assemble_together(variant):
    assert set(library().sections) <= set(assemble_everything(**variant).symbols)


def test_any_one_section_can_be_replaced_by_its_small_variant():
    undefined = set(library().link(library().sections).missing)
    undefined |= set(library().link(library().sections, small=True).missing)
    for name, variants in library().sections.items():
        if len(variants) > 1:
            assert set(library().link(library().sections, small={name}).missing) <= undefined


def test_no_constant_is_defined_twice():
    assert [name for name, texts in library().definitions.items() if len(texts) > 1] == []


def broken_contracts(subject, **variant):
    tracer = Tracer(subject.link(subject.sections, **variant).code + [Bytes(b"")])
    promised = {name: subject.changes(name) for name in subject.sections}
    found = {
        name: tracer.changed_by(name) - changes
        for name, changes in promised.items()
        if changes != ALL_REGISTERS
    }
    return {name: sorted(each.value for each in extra) for name, extra in found.items() if extra}


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_path_changes_a_register_that_the_contract_keeps(variant):
    assert broken_contracts(library(), **variant) == {}


def test_the_lines_for_the_128_keep_the_contracts_too():
    assert broken_contracts(library(for_128=True)) == {}


def test_a_broken_contract_is_found():
    text = """
; outer: keeps BC, but not E on one path.
; Changes: AF.
outer:
    push bc
    call nz,inner
    pop bc
    ret

; inner: has no contract.
inner:
    ld c,0
    inc e
    ret
"""
    assert broken_contracts(Library({"test.asm": text})) == {"outer": ["e"]}
