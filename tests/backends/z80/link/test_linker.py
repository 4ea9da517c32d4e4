import pytest

from tapsmith.backends.z80.asm.assembler import assemble
from tapsmith.backends.z80.asm.expressions import AssemblyError
from tapsmith.backends.z80.asm.instructions import Label, Register, Space
from tapsmith.backends.z80.link.routines import ALL_REGISTERS, Library

TEXT = """
STEP equ 3

; first: falls into the second.
; In: A.  Changes: AF,
; L.
first:
    add a,STEP

; first [small]: has a different contract.
; Inline: a byte.  Changes: DE.
first:
    jp elsewhere

; second: counts.
second:
_loop:
    ld (count),a
    djnz _loop
    ret

; second [fast-math]: does not.
second:
    ret

; count: a variable.
count:
    defs 1

; broken: is never linked.
broken:
    ld hl,de
"""


def link(*names, **options):
    return Library({"test.asm": TEXT}).link(names, **options)


def code_of(linked):
    return assemble([*linked.code, *linked.variables], 0).code


def test_only_what_is_reached_is_linked_and_variables_are_kept_apart():
    linked = link("second")
    assert linked.sections == ["second", "count"]
    assert linked.variables == [Label("count"), Space(1)]


def test_a_section_is_placed_before_the_one_that_it_falls_into():
    assert code_of(link("second", "first")) == bytes.fromhex("c603 320800 10fb c9 00")


def test_a_section_falls_into_whichever_twin_is_chosen():
    assert code_of(link("first", fast_math=True)) == bytes.fromhex("c603 c9")


@pytest.mark.parametrize("small", [True, {"first"}])
def test_a_small_twin_replaces_its_section(small):
    linked = link("first", small=small)
    assert (linked.sections, linked.missing) == (["first"], ["elsewhere"])


def test_provided_labels_are_not_linked_and_constants_are_passed_on():
    linked = link("second", "STEP", "SEED", provided={"count"})
    assert (linked.sections, linked.constants) == (["second"], {"STEP": 3, "SEED": 23670})


def test_a_contract_covers_every_twin():
    library = Library({"test.asm": TEXT})
    assert library.changes("first") == set(map(Register, "aflde"))
    assert library.changes("second") == ALL_REGISTERS
    assert library.has_inline_data("first")
    assert not library.has_inline_data("second")


def test_a_macro_is_expanded_with_its_arguments():
    macros = " macro put,place,times\n rept times\n ld (place+1),a\n endm\n endm\n"
    text = "; store: twice.\nstore:\n put store,2\n ret\n; wrong: once.\nwrong:\n put 1\n ret\n"
    library = Library({"macros.asm": macros, "test.asm": text})
    assert code_of(library.link(["store"])) == bytes.fromhex("320100 320100 c9")
    with pytest.raises(AssemblyError, match=r"test\.asm:7: the macro takes 2"):
        library.link(["wrong"])


def test_reach_gives_the_sections_of_a_link_and_their_bytes_of_code():
    library = Library({"test.asm": TEXT})
    assert library.reach(["first"], small=()) == {"first": 2, "second": 6, "count": 1}
    assert library.reach(["first"], small={"first"}) == {"first": 3}


def test_a_fault_is_reported_with_its_place():
    with pytest.raises(AssemblyError, match=r"test\.asm:32"):
        link("broken")
