"""Trip counts and widening hold for the ROM's arithmetic."""

from random import Random

import pytest

from tapsmith.analysis.ranges.accumulators import count_trips
from tapsmith.analysis.ranges.widening import widen
from tapsmith.ir.ranges import LARGEST
from tests.ir.samples import around, near, number
from tests.oracle.differential import assert_same
from zxruntime.basic.numbers.arithmetic import add, greater, less, nearest

MOST_TRIPS = 400


def trips_on_the_rom(counter, limit, step):
    """As far as MOST_TRIPS."""
    is_past, trips = less if step < 0 else greater, 0
    while trips < MOST_TRIPS and not is_past(counter, limit):
        counter, trips = add(counter, step), trips + 1
    return trips


def test_a_loop_goes_round_as_often_as_was_counted():
    random, counted = Random(1), 0
    for _ in range(6000):
        start, step = number(random), number(random)
        if max(abs(start), abs(step)) > 2**40:
            continue
        limit = near(random, nearest(start + step * random.choice((0, 1, 2, 7, 300))))
        if abs(limit) < 2**60 and (trips := trips_on_the_rom(start, limit, step)):
            known = count_trips(*(around(random, each) for each in (start, limit, step)))
            assert trips <= known.high, (start, limit, step)
            assert trips >= min(known.low, MOST_TRIPS), (start, limit, step)
            counted += known.high < LARGEST
    assert counted > 200


def test_widening_loses_no_member():
    random = Random(2)
    for _ in range(3000):
        first, second = number(random), number(random)
        old = around(random, first)
        new = old.join(around(random, second))
        landmarks = [number(random) // 1 for _ in range(random.randrange(3))]
        ceiling = random.choice((None, around(random, number(random))))
        wide = widen(old, new, random.randrange(1, 25), landmarks, ceiling)
        assert wide.includes(first) and wide.includes(second), (old, new, wide)


#: In each, a pass puts the first READ inside another operation, and the loop is analysed again.
WRAPPED_READS = {
    "a character kept as its code": (
        "10 LET t=0: FOR k=1 TO 99: RESTORE: FOR i=1 TO 12: READ c$,n: LET t=t+n: NEXT i\n"
        "20 FOR j=1 TO 3: LET t=t+j*CODE c$: NEXT j: NEXT k: PRINT t\n"
        "30 DATA " + '"a",1,' * 11 + '"b",400'
    ),
    "a number kept in halves": (
        "10 LET t=0: FOR k=1 TO 30: RESTORE: FOR i=1 TO 12: READ x,n: IF n>3 THEN LET x=n/2\n"
        "20 LET t=t+n+(x>2): NEXT i: NEXT k: PRINT t\n"
        "30 DATA " + "1,5," * 11 + "1,400"
    ),
}


@pytest.mark.parametrize("name", WRAPPED_READS)
def test_every_read_moves_the_place_in_the_data(name):
    assert_same(WRAPPED_READS[name], ["z80-2"])
