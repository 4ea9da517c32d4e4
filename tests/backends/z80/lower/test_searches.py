"""A loop that looks for a byte skips with CPIR, and still stops where the ROM's trips do."""

import pytest

from tests.backends.z80.support import generated
from tests.oracle.differential import assert_same


def searching(loop):
    """The last round finds nothing. Only the rounds after the tenth may go wrong."""
    return (
        '10 DIM a(40): DIM b(2,40): DIM r$(2,40): LET s$="": LET z=PEEK 15616>9: LET n=0\n'
        "20 FOR i=1 TO 40: LET a(i)=i+z: LET b(2,i)=20-i: LET s$=s$+CHR$ (64+i): NEXT i\n"
        '30 LET r$(2)=s$: LET l$="": FOR i=1 TO 8: LET l$=l$+s$: NEXT i\n'
        "40 FOR k=1 TO 12: LET v=4*k-4+z: LET c$=CHR$ (64+v): LET w$=c$+CHR$ (65+v)\n"
        f'50 LET e=40+(k>11)+z: IF k=3 THEN LET w$=""\n60 {loop}\n70 NEXT i\n'
        '80 PRINT i;" ";n;" ";: NEXT k'
    )


SEARCHES = {
    "a character": "FOR i=1 TO LEN s$: IF s$(i)=c$ THEN GO TO 80",
    "a code": "FOR i=1 TO LEN s$: IF CODE s$(i)<>64+v THEN GO TO 70\n65 GO TO 80",
    "every match": "FOR i=1 TO LEN l$: IF l$(i)=c$ THEN LET n=n+i",
    "a word": "FOR i=1 TO LEN l$-1: IF l$(i TO i+1)=w$ THEN LET n=n+i",
    "a word that differs later": 'FOR i=1 TO LEN l$-2: IF l$(i TO i+2)="DEx" THEN LET n=n+1',
    "a text that shrinks": "FOR i=1 TO e-5: IF s$(i)=c$ THEN LET s$=s$( TO i-1)+s$(i+1 TO )",
    "a row": "FOR i=1 TO e: IF r$(2,i)=c$ THEN GO TO 80",
    "an element": "FOR i=1 TO 40: IF a(i)=v THEN GO TO 80",
    "past the last element": "FOR i=2 TO e: IF v=a(i) THEN GO TO 80",
    "past the last character": "FOR i=1 TO e-1: IF s$(i TO i+1)=w$ THEN GO TO 80",
    "a negative element": "FOR i=0 TO 39: IF b(2,i+1)=20-v THEN GO TO 80",
    "the same low byte": "FOR i=1 TO 40: IF a(i)=v+256*(k>5) THEN GO TO 80",
    "a changing target": "FOR i=1 TO 40: IF a(i)=v THEN LET v=v+20: LET n=n+i",
}
OTHERS = {
    "a target that moves": "FOR i=1 TO 40: IF a(i)=v-i THEN GO TO 80",
    "backwards": "FOR i=40 TO 1 STEP -1: IF a(i)=v THEN GO TO 80",
    "by twos": "FOR i=1 TO 20: IF s$(2*i)=c$ THEN GO TO 80",
    "a growing part": "FOR i=1 TO 40: IF s$(3 TO i)=w$ THEN GO TO 80",
    "for a difference": "FOR i=1 TO 40: IF a(i)<>v THEN LET n=n+1",
}


@pytest.mark.parametrize("name", SEARCHES | OTHERS)
def test_it_skips_where_it_can_and_does_what_the_rom_does(name):
    listing = searching((SEARCHES | OTHERS)[name])
    assert ("cpir" in generated(listing).print_stage("low")) == (name in SEARCHES)
    assert_same(listing, ["z80-2"])
