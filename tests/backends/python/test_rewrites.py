"""A jump by POKE, and a MERGE from the same tape, are translated where that is sure to be right."""

import pytest

from tapsmith.diagnostics import CompileError
from tapsmith.pipeline import translate
from tapsmith.running import run
from tapsmith.source.reader import read_text
from tests.oracle.outcomes import first_difference, on_rom

TO_60 = "POKE 23618,60: POKE 23619,0: POKE 23620,"
LINE_60 = '60 PRINT "a": IF i THEN PRINT "b": PRINT "c"\n70 PRINT "d"'


def tape(main, merged, name="more"):
    return f'#! Program "main"\n#! Auto 10\n{main}\n#! Program "{name}"\n{merged}'


@pytest.mark.parametrize(
    "listing",
    [
        *(f'10 LET i=1: {TO_60}{number}: PRINT "no"\n{LINE_60}' for number in range(6)),
        f"10 {TO_60}1\n70 PRINT 1",
        f"10 {TO_60}0\n70 PRINT 1",
        f"10 FOR i=1 TO 2: {TO_60}i\n{LINE_60}: NEXT i",
        f"10 READ a,i: PRINT PEEK a: {TO_60}2\n{LINE_60}\n80 DATA 40000,1",
        tape('10 MERGE "": GO SUB 100: STOP\n100 RETURN', '100 PRINT "new": RETURN'),
        tape('10 LET n=2: MERGE "more"\n20 READ a: PRINT FN f(a)', "5 DATA 4\n30 DEF FN f(x)=x*n"),
    ],
)
def test_it_does_what_the_rom_does(listing):
    assert first_difference(on_rom(listing), run(listing, "python")) is None


@pytest.mark.parametrize(
    "listing",
    [
        f"10 LET i=PEEK 0: {TO_60}i\n{LINE_60}",
        "10 POKE 23618,60: GO SUB 60: POKE 23619,0: POKE 23620,1\n60 RETURN",
        tape('10 GO SUB 100: MERGE "": GO TO 100\n100 RETURN', "100 PRINT 1"),
        tape('10 GO TO 50\n60 MERGE "": STOP', "50 PRINT 1"),
        tape('10 MERGE ""\n20 PRINT 1\n30 PRINT 2', "20 PRINT 3"),
        tape('10 READ a: MERGE "": STOP\n20 DATA 1', "20 DATA 2"),
        tape('10 MERGE "": GO TO 10', "20 PRINT 3"),
        tape('10 MERGE "other": STOP', "20 PRINT 3"),
    ],
)
def test_it_is_refused_where_it_might_not(listing):
    with pytest.raises(CompileError, match=r"line [16]0: .* it (MERGEs|changes NSPPC)"):
        translate(read_text(listing))
