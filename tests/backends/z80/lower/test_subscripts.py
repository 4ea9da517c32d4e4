"""Hot code checks a subscript by its low byte, or skips a side of AND, with the ROM's reports."""

import pytest

from tests.oracle.differential import assert_same


@pytest.mark.parametrize("x", [0, 1, 20, 21, 255])
@pytest.mark.parametrize("step", [-1, 1])
def test_a_byte_plus_or_minus_one(x, step):
    assert_same(
        f"10 DIM a(20): POKE 40000,{x}: POKE 40001,{step + 1}: LET x=PEEK 40000\n"
        "20 LET u=SGN (PEEK 40001-1): LET a(x+u)=7: PRINT a(x+u)",
        ["z80-all-hot"],
    )


@pytest.mark.parametrize("test", ["i=9 AND a(i)=0", "i<9 OR a(i)=0", 'i=9 AND a$(i)="x"'])
def test_the_side_that_is_skipped_still_gives_its_report(test):
    listing = f'10 DIM a(3): LET a$="abc": FOR i=1 TO PEEK 1: IF {test} THEN PRINT i\n20 NEXT i'
    assert_same(listing, ["z80-all-hot"])


def test_whole_numbers_are_read_in_line():
    assert_same(
        "10 FOR g=1 TO 40: RESTORE: FOR i=1 TO 3: READ a,b: LET c=a*g+b: NEXT i\n"
        "20 READ d: PRINT c;d;: NEXT g: READ d: PRINT d: READ d\n"
        "30 DATA 1,-1,249,250,300,0,7,32768",
        ["z80-2", "z80-all-hot"],
    )
