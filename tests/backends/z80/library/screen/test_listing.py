"""LIST and LPRINT show what the ROM's do."""

import pytest

from tests.oracle.differential import assert_same, on_target
from tests.oracle.outcomes import first_difference, on_rom

_STATE = "PRINT CHR$ 245;PEEK 23658;PEEK 23625;PEEK 23692"
_TEXT = (
    '20 REM an odd " quote\n'
    '105 IF 1<=2 AND 3<>4 THEN STOP : PRINT "\\{16}\\{2}red\\{14}\\{6}\\a\\::";RND;PI;BIN 101\n'
    f'1000 PRINT "{"long " * 70}"\n'
    + "".join(f"{line} LET a$=STR$ {line}+INKEY$\n" for line in range(2000, 2900, 45))
    + '9999 REM "'
)


@pytest.mark.parametrize(
    ("statement", "keys"),
    [
        ("LIST", "yy"),
        ("LIST 105", "\x02yy"),
        ("LIST 106", "\x10\x02y"),
        ("LIST 16404", "yn"),
        ("LIST 10000", ""),
        ("INK 9: OVER 1: PRINT AT 21,9;: POKE 23692,255: LIST 1000", ""),
        ("LIST #1,9999", ""),
    ],
)
def test_a_listing_is_the_roms(statement, keys):
    assert_same(f"1 {statement}: PAUSE 1: {_STATE}: STOP\n{_TEXT}", ["z80-2"], keys + "y")


def test_an_error_marker_that_is_poked_into_the_text_is_shown():
    listing = "10 POKE 23647,220: POKE 23648,92: LIST"
    assert "?" in on_rom(listing, "").text
    assert first_difference(on_rom(listing, ""), on_target(listing, "z80-2", "")) is None


def test_a_space_that_asks_to_scroll_does_not_count_before_a_keyword():
    listing = '10 FOR i=1 TO 50: PRINT " ";CHR$ 245: NEXT i'
    assert_same(listing, ["z80-2"], "yy")


def test_lprint_draws_on_the_screen_where_a_poke_sends_it():
    listing = (
        '10 FOR r=1 TO 2: CLS: FOR n=72 TO 79: POKE 23681,n: LPRINT "T ";CHR$ 245;"\\a";n: NEXT n\n'
        '20 POKE 23681,64: LPRINT INVERSE 1;"i";INVERSE 0;TAB 29;"wrapped ";: PRINT PEEK 23679;\n'
        "30 PRINT CHR$ 245;PEEK 23680;PEEK 23658;PEEK 23296;PEEK 23328: LPRINT: PAUSE 1: NEXT r"
    )
    assert_same(listing, ["z80-2"])
