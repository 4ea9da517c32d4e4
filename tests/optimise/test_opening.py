"""A program's opening clears the screen no more often than can be seen."""

import pytest

from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies
from tapsmith.pipeline import compile_tape
from tapsmith.source.reader import read_text
from tests.oracle.builds import FLAT_OUT
from tests.oracle.differential import assert_same


def clears(listing):
    counts = []

    def count(_name, program):
        counts.append(sum(applies(node, op.CLS) for node in program.expressions()))

    compile_tape(read_text(listing), FLAT_OUT, after_each_pass=count)
    return counts[-1]


@pytest.mark.parametrize(
    ("listing", "left"),
    [
        ("10 BORDER 1: PAPER 2: CLS\n20 RANDOMIZE 1: INK 6: CLS: PRINT RND", 1),
        ("10 CLS: GO SUB 30: PRINT 1: STOP\n30 PAPER 4: CLS: RETURN", 1),
        ("10 PAPER 2: CLS: PAUSE 1: PAPER 3: CLS", 2),
        ("10 PAPER 2: CLS: PAPER 3: IF RND>.5 THEN CLS", 2),
        ("10 PAPER 2: CLS: LET a=1/INT RND: CLS", 2),
        ("10 POKE 23659,1: CLS: CLS", 2),
        ("10 CLS: CLS: PAUSE 1: POKE 23659,1: IF RND<.5 THEN GO TO 10", 2),
        ("10 PAPER 2: CLS: READ a: CLS: PRINT a: DATA 5", 1),
        ("10 PAPER 2: CLS: READ a: CLS: PRINT a: DATA ATTR (0,0)", 2),
        (
            "10 PAPER 2: CLS: GO SUB 60: GO SUB 70: PAUSE 1: STOP\n"
            "60 FOR i=1 TO 5: IF i>1 AND i<4 THEN RETURN\n70 NEXT i: PAPER 3: CLS: RETURN",
            2,
        ),
    ],
)
def test_a_first_cls_goes_only_if_nothing_can_see_it(listing, left):
    assert clears(listing) == left
    assert_same(listing, ["z80-2"])


@pytest.mark.parametrize(
    "listing", ["10 READ a: CLS: PRINT a: DATA PEEK 23689", '10 POKE 23570,16: CLS: PRINT "a"']
)
def test_a_tape_clears_the_screen_as_run_does_if_its_own_cls_would_not_hide_that(listing):
    assert_same(listing, ["z80-2"])
