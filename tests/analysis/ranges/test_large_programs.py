"""The short cuts that keep range analysis in step with a large listing, forced on small ones."""

import pytest

from tapsmith.analysis.ranges import inference
from tests.oracle.differential import assert_same

CHAIN = """\
10 DIM t(3): LET a=0: LET b=0: LET c=0: LET d=0: LET a$="": LET b$="x": LET n=0
20 LET a=b: LET b=c: LET c=d: LET d=d-PEEK 1*99.5: LET a$=b$: LET b$=b$+"y": LET t(2)=a
30 FOR i=1 TO 2: READ r: NEXT i: PRINT a;a$;t(2);r: LET n=n+1: GO TO 20
40 DATA 1,2,3,4,5,6,7,8,9,10,11,12
"""
JUMPS = """\
10 LET n=PEEK 1-175
20 LET n=n+300: PRINT n: GO TO 30+10*(n>999)+PEEK 2*(n>2000)
30 LET n=n-1: GO TO 20+PEEK (n*0+3)*(n>1500)*300
40 LET n=n+1: GO TO 30+(n>1200)*PEEK 1
"""


def test_a_search_that_takes_too_many_sweeps_still_gives_true_facts(monkeypatch):
    monkeypatch.setattr(inference, "_MOST_SWEEPS", 1)
    monkeypatch.setattr(inference, "_MOST_VISITS", 0)
    assert_same(CHAIN, ["z80-2", "python"])


def test_pooled_jumps_each_run_off_the_end_in_their_own_line(monkeypatch):
    monkeypatch.setattr(inference, "_MANY_EDGES", 0)
    assert_same(JUMPS, ["z80-2", "python"])


@pytest.mark.parametrize("between", ["LET a=900", "CLEAR", "LET t(1)=-7"])
def test_computed_data_is_evaluated_again_when_its_variables_change(between):
    listing = f"""\
10 DIM t(2): LET a=1: LET t(1)=3: DEF FN f()=a+t(1)
20 RESTORE : READ x: PRINT x: {between}: RESTORE : READ y: PRINT y
30 DATA FN f()*2
"""
    assert_same(listing, ["z80-2"])
