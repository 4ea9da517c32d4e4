"""A rule may work in fewer bytes than its user wants, so each is tried inside a wider sum."""

import pytest

from tests.oracle.differential import assert_same

#: Numbers that the compiler knows only by their ranges, made from the ROM's first bytes.
SMALL, NEGATIVE = "INT (PEEK {}/16)-8", "-1-INT (PEEK {}/32)"
BYTE, SIGNED_BYTE = "PEEK {}", "PEEK {}-128"
WORD, SIGNED_WORD = "PEEK {}*257", "PEEK {}*257-32768"
EXPRESSIONS = (
    "x*y",
    "x*x",
    "x-y",
    "-x",
    "ABS x",
    "ABS (x-y)",
    "SGN x",
    "INT (x/4)",
    "INT (x/7)",
    "x-8*INT (x/8)",
    "INT (x/(ABS y+1))",
    "x AND y>0",
    "x OR y<1",
    "-3 AND x<y",
)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (SMALL, SMALL),
        (NEGATIVE, NEGATIVE),
        (SIGNED_BYTE, BYTE),
        (WORD, SIGNED_BYTE),
        (SIGNED_WORD, SMALL),
    ],
)
def test_a_narrow_result_is_widened_rightly(x, y):
    lines = [
        f"DIM t({len(EXPRESSIONS)}): FOR i=1 TO 16",
        f"LET x={x.format('i')}: LET y={y.format('(i+1)')}",
        *(
            f"LET t({index})=t({index})/2+(({each})+300)+(({each})+70000)"
            for index, each in enumerate(EXPRESSIONS, 1)
        ),
        f"NEXT i: FOR i=1 TO {len(EXPRESSIONS)}: PRINT t(i): NEXT i",
    ]
    listing = "\n".join(f"{number} {line}" for number, line in enumerate(lines, 1))
    assert_same(listing, ["z80-s", "z80-all-hot"])


@pytest.mark.parametrize("value", ["PEEK 1*200", "65534-PEEK 1", "PEEK 1-32767", "-PEEK 1*99"])
def test_an_undefined_word_is_told_from_the_values_near_its_own(value):
    listing = (
        f"10 IF PEEK 1 THEN LET x={value}\n20 IF PEEK 1=0 THEN LET y={value}\n30 PRINT x: PRINT y"
    )
    assert_same(listing, ["z80-s", "z80-all-hot"])
