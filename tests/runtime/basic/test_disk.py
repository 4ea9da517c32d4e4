"""The RAM disk, against the 128's ROM."""

import pytest

from tapsmith import pipeline, running
from tapsmith.diagnostics import CompileError
from tapsmith.source.reader import read_text
from tests.runtime.basic.on_128 import assert_same_on_128

SPACE = "FOR a=23427 TO 23431: PRINT PEEK a;: NEXT a: PRINT "
TWO_FILES = 'DIM a(2): LET a(2)=.5: SAVE !"a" DATA a(): SAVE !"c"CODE 0,9: '


@pytest.mark.parametrize(
    ("statements", "report"),
    [
        ('LOAD !"a" DATA b(): PRINT b(2)', "0"),
        ('DIM s$(2,3): SAVE !"s" DATA s$(): DIM s$(1): LOAD !"s" DATA s$(): PRINT LEN s$(2)', "0"),
        ('DIM a(5): VERIFY !"a" DATA a(): PRINT a(2): PRINT a(3)', "3"),
        ('DIM a(1): VERIFY !"a" DATA a()', "c"),
        ('VERIFY !"a" DATA z()', "2"),
        ('VERIFY !"c"CODE 16384', "0"),
        ('LOAD !"c         too long"CODE 16384,9', "0"),
        ('LOAD !"c"CODE 16384,8', "c"),
        ('LOAD !"c"CODE 65536', "B"),
        ('LOAD !"a"CODE', "b"),
        ('LOAD !"a" DATA a$()', "b"),
        ('LOAD !"c"', "b"),
        ('LOAD !""CODE', "h"),
        ('LOAD !"C"CODE', "h"),
        ('SAVE !"c "SCREEN$', "e"),
        ('SAVE !""CODE 1/0,1', "F"),
        ('SAVE !"z"CODE 1,0: LOAD !"z"CODE : CAT !', "0"),
        ('SAVE !"z"CODE 65530,60: LOAD !"z"CODE 16384', "0"),
        ('ERASE !"a": LOAD !"c"CODE 16384: CAT !: ERASE !"a"', "h"),
        ('ERASE !""', "f"),
        ('SAVE !CHR$ 16+CHR$ 2+"red"CODE 0,1: SAVE !"B"CODE 0,1: CAT !', "0"),
        (f'{SPACE}: ERASE !"c": {SPACE}', "0"),
        ("FOR i=1 TO 12: SAVE !STR$ i SCREEN$ : PRINT i: NEXT i", "4"),
        ('SAVE !"p": VERIFY !"p": DIM a(1): VERIFY !"p"', "c"),
    ],
)
def test_statements(statements, report):
    assert assert_same_on_128(f"10 {TWO_FILES}{statements}").report[0] == report


def test_a_saved_program_goes_on_with_its_loop():
    listing = '10 FOR i=1 TO 3: SAVE !"p" LINE 20: LOAD !"p"\n20 PRINT i: ERASE !"p": NEXT i: STOP'
    outcome = running.run(listing, "python")
    assert (outcome.text, str(outcome.report)) == ("1\n2\n3", "9 STOP statement, 20:4")


def test_files_lie_in_the_banks_where_the_rom_puts_them():
    assert_same_on_128(
        """10 CLEAR 32767: FOR i=1 TO 4: SAVE !STR$ i CODE i,16000+i: NEXT i
        20 CIRCLE 99,99,50: SAVE !"pad"CODE 0,1472: SAVE !"s"SCREEN$ : CLS
        30 POKE 23388,24: PAUSE 1: POKE 23388,16
        40 ERASE !"2": LOAD !"s"SCREEN$
        50 FOR b=1 TO 7 STEP 3: POKE 23388,16+b: FOR a=49170 TO 60000 STEP 2000
        60 PRINT PEEK a;" ";: NEXT a: NEXT b
        70 FOR f=0 TO 4: FOR a=0 TO 15: PRINT PEEK (60396-20*f+a);" ";: NEXT a: NEXT f
        80 LOAD !"4"CODE 49152: PRINT PEEK 23388,PEEK 65000"""
    )


def test_merge_is_refused_with_its_line_and_reason():
    with pytest.raises(CompileError) as refusal:
        pipeline.translate(read_text('10 SAVE !"p"\n20 MERGE !"p"'))
    [error] = refusal.value.diagnostics
    assert error.line == 20 and "it MERGEs" in error.message
