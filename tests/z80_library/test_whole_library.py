"""Checks that every section of the library must pass, whoever calls it."""

import pytest

from tapsmith.backends.z80.assembler import assemble
from tapsmith.backends.z80.routines import library

VARIANTS = [{}, {"small": True}, {"fast_math": True}]


def assemble_everything(**variant):
    linked = library().link(library().sections, **variant)
    symbols = dict.fromkeys(linked.missing, 0) | linked.constants
    return assemble([*linked.code, *linked.variables], 0x8000, symbols)


@pytest.mark.parametrize("variant", VARIANTS)
def test_all_the_sections_assemble_together(variant):
    assert set(library().sections) <= set(assemble_everything(**variant).symbols)


def test_any_one_section_can_be_replaced_by_its_small_twin():
    undefined = set(library().link(library().sections).missing)
    undefined |= set(library().link(library().sections, small=True).missing)
    for name, twins in library().sections.items():
        if len(twins) > 1:
            assert set(library().link(library().sections, small={name}).missing) <= undefined


def test_no_constant_is_defined_twice():
    assert [name for name, texts in library().definitions.items() if len(texts) > 1] == []
