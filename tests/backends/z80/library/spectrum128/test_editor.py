"""A compiled program in 128 BASIC: paging, the end of the run, and other machines."""

from dataclasses import replace

import pytest

from tapsmith.pipeline import compile_tape
from tapsmith.source.reader import read_text
from tapsmith.syntax.program import Source
from tests.backends.z80.library.spectrum128.support import assert_same_on_tape, for_128, run_tape
from tests.oracle.models import PAGING_LOCKED, loading_on
from tests.oracle.outcomes import first_difference
from tests.oracle.spectrum import interpret
from zxruntime.machine.models import PAGED_RAM

PAGE_3 = (  # machine code that writes to the port, and not to BANK M
    "FOR a=40000 TO 40007: READ b: POKE a,b: NEXT a: DATA 62,19,1,253,127,237,121,201"
)


@pytest.mark.parametrize(
    "statements",
    [
        "FOR b=0 TO 9: POKE 50000,b: POKE 23388,17-b+2*INT (b/2): PRINT PEEK 50000: NEXT b",
        "POKE 50000,1: LET x=PEEK 50000: POKE 23388,17: PRINT x,PEEK 50000",
        "POKE 50000,1: READ a: POKE a,17: PRINT PEEK 50000: DATA 0+23388*(PEEK 0>0)",
        "POKE 50000,1: OUT 32765,17: PRINT PEEK 50000",
        f"POKE 50000,1: {PAGE_3}: RANDOMIZE USR 40000: PRINT PEEK 50000",
        f"POKE 50000,1: {PAGE_3}: IF USR 40000 THEN PRINT PEEK 50000",
        f"POKE 50000,1: {PAGE_3}: GO SUB USR 40000/1000: STOP\n40 PRINT PEEK 50000: RETURN",
        f"POKE 50000,1: {PAGE_3}: READ c: PRINT PEEK 50000: DATA USR 40000",
        f'POKE 50000,1: {PAGE_3}: LET a$=CHR$ 192+"4e4": LET c=VAL a$: PRINT PEEK 50000',
        "POKE 23388,21: FOR i=1 TO 9: CLS : POKE 49152+i,255: PAUSE 1: NEXT i",
        "POKE 23388,31: POKE 49152,255: POKE 55296,6: PAUSE 1: POKE 23388,16: PAUSE 1",
        "POKE 23388,24: PRINT 1: STOP",
        "POKE 23388,24: PRINT 1: RETURN",
        'POKE 23388,24: PRINT 1: PLAY "z"',
        "POKE 23388,24: PRINT 1: PAUSE 1: POKE 23610,5: SPECTRUM",
        'FOR c=164 TO 162 STEP -1: PRINT CHR$ c;"x\\t\\u";TAB 29; OVER 1;CHR$ c: NEXT c',
        'INPUT "\\u?";n: PRINT n: PLAY "": LIST',
    ],
)
def test_statements(statements):
    assert_same_on_tape(f"10 CLEAR 39999: {statements}", keys="1\n")


def test_the_first_keyword_gets_no_space():
    assert_same_on_tape("10 PRINT CHR$ 245")


@pytest.mark.parametrize(("value", "is_below"), [("16+PEEK 0/243", True), ("24", False)])
def test_the_image_keeps_out_of_memory_only_if_that_is_paged(value, is_below):
    (image,) = compile_tape(for_128(f"10 POKE 23388,{value}")).images
    assert (image.symbols["image_end"] <= PAGED_RAM) == is_below


@pytest.mark.parametrize("model", ["48", "IF1", "TR-DOS"])
@pytest.mark.parametrize(
    "statement", ['PLAY "c"(2)', "SPECTRUM", 'LOAD !"x"CODE', 'SAVE !"x"', "CAT !"]
)
def test_a_48k_runs_as_far_as_a_statement_of_the_128(statement, model):
    source = read_text(f'10 PRINT "\\t\\u": POKE 23388,17: {statement}')
    outcome = run_tape(compile_tape(source), model)
    assert outcome.report[0] in "CO" and first_difference(interpret(source), outcome) is None


@pytest.mark.parametrize(("model", "plays"), [("48", False), ("128", True), ("+2", True)])
def test_a_program_that_tests_for_a_128_runs_on_both(model, plays):
    compiled = compile_tape(read_text('10 IF PEEK 2899<>165 THEN PLAY "T240N1c"\n20 PRINT 1'))
    outcome = run_tape(compiled, model)
    assert (outcome.text, outcome.report, bool(outcome.events)) == ("1", "0 OK, 20:1", plays)
    assert compiled.summary.endswith("uses a 128 if it finds one (line 10)")


def test_a_tape_that_is_made_for_a_48k_refuses_to_play_on_a_128():
    compiled = compile_tape(replace(read_text('10 PLAY "c"'), machine="48"))
    assert run_tape(compiled).report == "C Nonsense in BASIC, 10:1"


@pytest.mark.parametrize("model", ["128", "+2"])
def test_a_chained_program_is_still_in_128_basic(model):
    listings = '10 PRINT RND: LOAD ""', '10 CLS : PRINT "\\u": PLAY "z"'
    source = Source("x", [replace(read_text(each).programs[0], start=0) for each in listings])
    machine = loading_on(model, compile_tape(source).blocks)
    outcome = machine.run()
    assert (outcome.text.strip(), outcome.report) == ("PLAY", "k Invalid note name, 10:3")
    assert not machine.paging & PAGING_LOCKED
