"""Which of the library's routines a program gets, and which it leaves to the ROM."""

from functools import partial

import pytest

from tapsmith.backends.z80.link.variants import Policy, choose_variants
from tapsmith.pipeline import Options, compile_tape
from tapsmith.source.reader import read_text


def linked(listing):
    return compile_tape(read_text(listing)).images[0].sections


@pytest.mark.parametrize(
    ("section", "with_it", "without"),
    [
        ("scroll_rows", "10 PRINT RND>.5: GO TO 10", "10 PRINT AT 0,0;RND>.5: GO TO 10"),
        ("float_divide", "10 BEEP .1,RND: GO TO 10", "10 BEEP .1,PEEK 0: GO TO 10"),
        ("significant_digits", "10 PRINT RND: GO TO 10", "10 PRINT PEEK 0: GO TO 10"),
        ("arc_sides", "10 CIRCLE 99,99,RND*9: GO TO 10", "10 CIRCLE 99,99,PEEK 1: GO TO 10"),
        (
            "glyph_table",
            '10 GO SUB 30: PAUSE 0: GO TO 10\n30 PRINT "Thirty characters, or about so": RETURN',
            '10 PRINT "Thirty characters, or about so"',
        ),
        ("clear_pairs", "10 CLS: PRINT AT 0,0;1: GO TO 10", "10 CLS: POKE 16384,1: GO TO 10"),
    ],
)
def test_a_routine_that_others_lead_to_is_linked_only_if_it_will_be_used(section, with_it, without):
    assert section in linked(with_it)
    assert section not in linked(without)


def test_a_program_that_waits_keeps_its_quick_routines():
    sections = linked('10 INPUT "Name? ";a$: PRINT a$: PLOT 9,9: DRAW 9,9,LEN a$')
    assert {"type_answer", "arc_sides"} <= set(sections)


def test_a_sum_that_is_made_once_for_each_answer_is_not_left_to_the_rom():
    assert "float_divide" in linked("10 INPUT f: PRINT f/9: GO TO 10")


def test_small_code_has_a_quick_routine_only_if_it_repays_its_loading():
    def small(listing):
        return compile_tape(read_text(listing), Options(level="s")).images[0].sections

    assert "sin_kernel" not in small("10 FOR i=1 TO 9: LET s=SIN i: PRINT s: NEXT i")
    assert "sin_kernel" in small("10 FOR i=1 TO 99: FOR j=1 TO 99: PLOT j,9*SIN j: NEXT j: NEXT i")


def test_a_budget_too_small_for_printing_still_buys_what_it_can():
    calls = {"print_inline": 1, "cls": 1}
    choose = partial(choose_variants, calls, draws_itself=False)
    least = choose(Policy.ROM_ONLY).size
    choice = choose(Policy.BUDGET, budget=least + 500)
    assert least < choice.size <= least + 500 and "cls" not in choice.small
