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


@pytest.mark.parametrize("unreached", ["DIM a$(5): DIM b$(2,2)", 'DIM a$(5,2,2): LET b$="x"'])
def test_a_string_array_that_has_another_rank_only_in_code_that_never_runs(unreached):
    assert_same(
        '10 DIM a$(3,4): DIM b$(4): LET a$(2)="abcd": FOR i=1 TO 4: LET b$(i)=a$(2,5-i): NEXT i\n'
        f"20 PRINT a$(2);b$;b$(2): STOP\n30 {unreached}",
        ["z80-2", "z80-s"],
    )


@pytest.mark.parametrize("subscripts", ["9,1/z", "9,z-1", "1,2,1/z", "1,z-1"])
def test_subscripts_are_checked_in_turn_though_the_rank_is_not_known(subscripts):
    assert_same(
        f"10 DIM a$(3,4): LET z=PEEK 30000: IF z THEN DIM a$(2,2,2)\n20 PRINT a$({subscripts})",
        ["z80-2"],
    )
