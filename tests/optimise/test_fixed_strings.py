"""A busy string of one length is kept in an array."""

import pytest

from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.differential import assert_same

BOARD = '10 LET b$="abcdefgh": LET n=PEEK 23681\n'
LOOP = "20 FOR j=1 TO 60: FOR i=1 TO 7: LET b$(i)=b$(i+1): {}: NEXT i: NEXT j\n30 PRINT b$;n"


def test_the_ir(snapshot):
    assert ir_after("fix_strings", BOARD + LOOP.format("LET n=n+1")) == snapshot


@pytest.mark.parametrize(
    "step",
    [
        "LET b$(8)=CHR$ (64+j): LET n=n+CODE b$(i)",
        'LET c$=b$: LET b$(i TO i+1)="x": LET n=n+(c$=b$)',
        "LET b$(2 TO 8)=b$: LET b$(1)=STR$ j",
        "LET n=n+CODE b$(i+(j=50)*2)",
    ],
)
def test_its_parts_behave_as_a_strings(step):
    assert ir_after("fix_strings", BOARD + LOOP.format(step))
    assert_same(BOARD + LOOP.format(step), ["z80-2"])


@pytest.mark.parametrize(
    "listing",
    [
        BOARD + LOOP.format('LET b$=b$+("x" AND j=9)'),
        BOARD + LOOP.format("LET b$=b$(2 TO )+b$(1)"),
        BOARD + LOOP.format('LET n=LEN VAL$ (CHR$ (98+n*0*PEEK 1)+"$")'),
        '10 LET n=PEEK 23681: IF n=0 THEN LET b$="abcdefgh"\n' + LOOP.format("LET n=n+1"),
    ],
    ids=["it grows", "it is often assigned", "VAL$ may read it", "it may not be set"],
)
def test_it_stays_a_string(listing):
    assert_leaves_alone("fix_strings", listing)
