"""A loop that copies or fills elements is one block move, and leaves what the ROM's trips do."""

from itertools import product

import pytest

from tests.backends.z80.support import generated
from tests.oracle.differential import assert_same


def repeating(loop, value):
    return (
        f"10 DIM a(40): DIM b(40): DIM c(3,40): FOR r=1 TO 3: LET n=1+(r-1)*19+(PEEK 15616>9)\n"
        f"20 FOR i=1 TO 40: LET a(i)={value}: LET b(i)=a(i)*0+{value.replace('i', '(41-i)')}\n"
        f"30 LET c(r,i)=b(i): NEXT i: FOR k=1 TO 9: {loop}: NEXT i: NEXT k\n"
        '40 PRINT i;: FOR i=1 TO 40 STEP 3: PRINT " ";a(i);b(i);: NEXT i: PRINT c(2,n): NEXT r'
    )


MOVES = {
    "a copy": "FOR i=1 TO 40: LET a(i)=b(i)",
    "to a limit that varies": "FOR i=1 TO n: LET a(i)=b(i)",
    "down over itself": "FOR i=1 TO 39: LET a(i)=a(i+1)",
    "up over itself": "FOR i=n TO 2 STEP -1: LET a(i)=a(i-1)",
    "a smear": "FOR i=2 TO 40: LET a(i)=a(i-1)",
    "from a row": "FOR i=1 TO 40: LET b(i)=c(r,i)",
    "a fill": "FOR i=1 TO n: LET a(i)=b(r)",
    "a fill downwards": "FOR i=40 TO 20 STEP -1: LET a(i)=r",
}
OTHERS = {
    "backwards": "FOR i=1 TO 40: LET a(i)=b(41-i)",
    "a fill from what it fills": "FOR i=1 TO 40: LET a(i)=a(9)*0+a(20)",
    "by twos": "FOR i=1 TO 40 STEP 2: LET a(i)=b(i)",
    "past the end": "FOR i=1 TO n+2: LET a(i)=b(i)",
}


@pytest.mark.parametrize("name", MOVES)
def test_it_is_a_block_move(name):
    code = generated(repeating(MOVES[name], "i*r")).print_stage("low")
    assert "ldir" in code or "lddr" in code


@pytest.mark.parametrize(
    ("name", "value"), [*product(MOVES, ["i*r*99", "i/r"]), *product(MOVES | OTHERS, ["i*r"])]
)
def test_it_does_what_the_rom_does(name, value):
    assert_same(repeating((MOVES | OTHERS)[name], value), ["z80-2"])
