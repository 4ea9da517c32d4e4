"""Paging, the shadow screen and the rest of 128 BASIC, against the 128's ROM."""

import pytest

from tapsmith import pipeline, running
from tapsmith.source.reader import read_text
from tests.runtime.basic.on_128 import assert_same_on_128

POKE_CODE = "FOR a=30000 TO 30011: READ b: POKE a,b: NEXT a"
PAGE_3 = "DATA 62,19,50,92,91,1,253,127,237,121,201,0"  # sets BANK M, and then the port


@pytest.mark.parametrize(
    "statements",
    [
        "POKE 50000,1: POKE 23388,17: PRINT PEEK 50000: POKE 23388,16: PRINT PEEK 50000",
        "POKE 50000,1: OUT 32765,17: PRINT PEEK 50000",
        "POKE 23388,21: POKE 49152,255: PRINT AT 1,0;1: PRINT PEEK 49440,PEEK 16384",
        "POKE 23388,18: POKE 50000,7: PRINT PEEK 33616: POKE 33617,8: PRINT PEEK 50001",
        "POKE 23388,31: POKE 49152,255: POKE 55296,6: PAUSE 1: POKE 23388,16: PAUSE 1",
        "POKE 23388,24: PRINT 1: PAUSE 1: SPECTRUM",
        f"POKE 50000,1: {POKE_CODE}: RANDOMIZE USR 30000: PRINT PEEK 50000: {PAGE_3}",
        "PRINT PEEK 23611>=16,PEEK 23296,PEEK 23388,PEEK 23391,PEEK 23396,PEEK 2899",
        'FOR c=162 TO 165: PRINT CHR$ c;"x";CHR$ c;" ";CHR$ c;TAB 29;CHR$ c: NEXT c',
        'PRINT #0;CHR$ 164;CHR$ 163: PAUSE 1: PLAY "": LIST',
        "POKE 23610,5: SPECTRUM",
    ],
)
def test_statements(statements):
    assert_same_on_128(f"10 CLEAR 29999: {statements}")


def test_bank_m_does_not_page_while_machine_code_has_control():
    sets_bank_m_and_waits = "DATA 62,24,50,92,91,205,142,2,24,251,0,0"
    listing = f"10 CLEAR 29999: PRINT 1: {POKE_CODE}: RANDOMIZE USR 30000: {sets_bank_m_and_waits}"
    rom, python = (running.run(listing, each, machine=128) for each in ("rom", "python"))
    assert (python.end, python.screen) == (rom.end, rom.screen)


def test_the_last_graphics_are_keywords_only_in_128_basic():
    listing = '10 POKE 23611,208: PRINT "a\\u"'
    assert [running.run(listing, "python", machine=each).text for each in (48, 128, 48)] == [
        "aU",
        "a PLAY",
        "aU",
    ]


def test_the_module_says_that_it_needs_a_128():
    text = pipeline.translate(read_text('10 PLAY "T160 cde","c": CAT !')).text
    assert "Needs a 128." in text.splitlines()[0]
    assert 'zx.play("T160 cde", "c")' in text and "zx.disk.catalogue()" in text
    assert text.endswith("zx.run(main, machine=128, flat_out=True)\n")
