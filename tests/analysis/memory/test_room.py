"""Compiled code leaves the memory that strings and arrays need, or else is not used."""

import pytest

from tapsmith.diagnostics import NeedsInterpreter
from tapsmith.pipeline import Options, compile_tape
from tapsmith.source.reader import read_text
from tests.oracle.differential import assert_same

#: Several kilobytes of fast code, and far less of small code.
WORK = "FOR i=1 TO 3: LET x=SIN i*COS i+LN i+ATN i+SQR i: CIRCLE 99,99,x: PRINT x: NEXT i"


@pytest.mark.parametrize(
    "listing",
    [
        f"10 {WORK}\n20 READ n,m: DIM a$(n,100): PRINT n\n30 DATA 370,1",
        f"10 {WORK}\n20 INPUT n: DIM a$(n/2+185,100): PRINT n",
        f"10 {WORK}\n20 INPUT n: IF n<=370 AND n>0 THEN DIM a$(n,100): PRINT n",
        f'10 {WORK}\n20 DIM b$(3000): LET a$="": LET c$=""\n'
        "30 LET a$=a$+b$: LET c$=c$+b$: IF LEN a$<9000 THEN GO TO 30",
        '10 DIM a(3500): LET a(3)=.5: READ f$,g$: PRINT VAL (f$+"*2"): DATA "a(3)","1"',
        "10 LET n=PEEK 23673: DIM a(n,n): DIM b(n*30): LET a(n,n)=SIN n: LET b(n)=a(n,n)",
        "10 READ n,m: DIM a(n): LET a(n)=1: PRINT a(n)\n20 DATA 8200,1",
        f"10 {WORK}\n20 INPUT n: DIM a$(n+40,100)",
        "10 DIM a(PEEK 23672*155+1): LET a(1)=SIN RND: PRINT a(1)",
        "10 LET d=0: LET a$=STR$ PEEK 0: GO SUB 20: PRINT d;a$: STOP\n20 LET d=d+1: IF d<7000"
        " THEN GO SUB 20\n30 RETURN",
    ],
)
def test_speed_does_not_take_the_room_that_the_data_needs(listing):
    assert_same(listing, ["z80-2"], keys="370\n")


@pytest.mark.parametrize(
    "listing",
    [
        "10 READ n,m: DIM a(n): LET a(n)=SIN n: PRINT a(n)\n20 DATA 8200,1",
        '10 DIM a(5000): LET a(3)=.5: READ f$,g$: PRINT VAL (f$+"*2"): DATA "a(3)","1"',
    ],
)
def test_data_that_leaves_no_room_for_code_needs_the_interpreter(listing):
    with pytest.raises(NeedsInterpreter, match="too big"):
        compile_tape(read_text(listing), Options(way="whole"))
