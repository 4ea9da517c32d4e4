"""A busy POINT or ATTR is looked up in line, and a test of SCREEN$ tries only one glyph."""

import pytest

from tapsmith.pipeline import compile_tape
from tapsmith.source.reader import read_text
from tests.oracle.builds import FLAT_OUT
from tests.oracle.differential import assert_same

_SCAN = """
10 LET n=0: CIRCLE 9,170,5: FOR y=160 TO {last}: FOR x=-20 TO 20
20 IF POINT (x,y) THEN LET n=n+1
30 IF POINT (x,y)=0 THEN LET n=n+2
40 IF POINT (x,y)<>1 THEN LET n=n+x
50 IF POINT (x,y)=1 AND NOT POINT (x+1,y) THEN LET n=n+y
60 NEXT x: PRINT AT 9,0;n: NEXT y
"""


@pytest.mark.parametrize("last", [175, 176], ids=["on the screen", "off it"])
def test_it_gives_the_roms_answers_and_report(last):
    listing = _SCAN.format(last=last)
    assert "pixel_tables" in compile_tape(read_text(listing), FLAT_OUT).images[0].sections
    assert_same(listing, ["z80-2"])


# In this font "#" looks like "!", and the space is not blank.
_OWN_FONT = (
    "FOR i=0 TO 767: POKE 60160+i,PEEK (15616+i-16*(i>23 AND i<32)+8*(i<8)*4): NEXT i: "
    "POKE 23607,234"
)
_READING = """
5 CLEAR 59999
10 FOR c=32 TO 164: PRINT INVERSE c>99;CHR$ c;: NEXT c: {font}
20 LET n=0: FOR y=-1 TO 9 STEP 2: FOR x=-3 TO 35: LET r=y-(y=3)
30 IF SCREEN$ (r,x)=" " THEN LET n=n+1
40 IF SCREEN$ (r,x)<>"#" THEN LET n=n+x
50 IF SCREEN$ (r,x)="\\*" THEN LET n=n+1000*x
60 LET n=n+ATTR (r,x*7): NEXT x: NEXT y: POKE 23607,60: PRINT AT 20,0;n
"""


@pytest.mark.parametrize("font", ['CLS: PRINT \' PAPER 2;"#a \\*"', "REM", _OWN_FONT])
def test_a_cell_is_tested_and_read_as_the_rom_does(font):
    listing = _READING.format(font=font)
    assert "screen_shows" in compile_tape(read_text(listing), FLAT_OUT).images[0].sections
    assert_same(listing, ["z80-2"])
