"""Every loop that prints looks for BREAK, but only once a turn."""

import pytest

from tapsmith.source.reader import read_text
from tests.optimise.support import assert_leaves_alone
from tests.oracle.builds import BUILDS
from tests.oracle.spectrum import BREAK, loading


@pytest.mark.parametrize(
    "listing",
    [
        '10 PRINT AT 0,0;"x": IF PEEK 1=2 THEN PAUSE 1\n20 GO TO 10',
        '10 GO SUB 20: GO SUB 20: GO TO 10\n20 PRINT AT 0,0;"x": IF RND<2 THEN RETURN\n30 PAUSE 1',
        '10 FOR i=0 TO 9: PRINT AT i,0;"a line": LET i=0: NEXT i',
    ],
)
def test_a_loop_with_a_way_round_what_else_looks(listing):
    machine = loading(BUILDS["z80-2"].compile(read_text(listing)).blocks)
    assert machine.run(seconds=0.2).end == "time"
    machine.held = BREAK
    assert machine.run(seconds=0.2).report.startswith("L BREAK")


def test_a_loop_that_reads_the_keys_needs_no_other_look():
    listing = '10 IF INKEY$="" THEN PRINT AT 0,0;"x": GO TO 10'
    assert_leaves_alone("check_for_break", listing, keys="\0\0a")
