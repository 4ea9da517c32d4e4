"""Corners of the language, each beside the ROM on every target."""

import pytest

from tests.oracle.differential import assert_same

PROGRAMS = {
    "VAL beside a large array": '10 DIM a(900): LET f$=CHR$ 97+"(9)+1": PRINT VAL f$',
    "jump into the edit line": "10 GO TO 40000",
    "a string that doubles": '10 LET a$="x"\n20 LET a$=a$+a$: IF LEN a$<999 THEN GO TO 20',
    "FN in its own arguments": "10 DEF FN f(x,a$,y)=x*10+LEN a$+y\n"
    '20 PRINT FN f(1,"a",FN f(PEEK 1,"bcd",2)),FN f(FN f(1,"",2),"",3)',
    "graphics moved to blank memory": "10 LET a=62000: GO SUB 30: LET a=64000: GO SUB 30: STOP\n"
    '30 POKE 23675,a-256*INT (a/256): POKE 23676,INT (a/256): PRINT "\\a\\u": RETURN',
    "RUN of a variable": "10 LET a=PEEK 1-145: RUN a\n20 PRINT 20\n30 PRINT 30: PRINT a",
    "a report before any CLS": "10 GO TO -1",
    "too many subscripts": "10 DIM a$(2,3): PRINT a$(1,2,3)",
    "too many subscripts in a target": '10 DIM a$(3): LET a$(1,2)="x"',
    "too many for a plain string": '10 LET a$="abc": READ a$(1,2): DATA "x"',
    "code that leaves by STMT-RET": "10 FOR a=23296 TO 23302: READ b: POKE a,b: NEXT a\n"
    "20 RANDOMIZE 5: RANDOMIZE USR 23296: PRINT RND: DATA 237,123,61,92,195,118,27",
    "machine code finds the arguments of FN": "10 FOR a=23296 TO 23310: READ b: POKE a,b: NEXT a\n"
    '20 DEF FN f(x,a$)=1+USR 23296: FOR i=1 TO 40: PRINT FN f(i*3,"pq"(1+(i>9) TO )): NEXT i\n'
    "30 DATA 221,42,11,92,221,78,4,221,70,14,221,33,0,0,201",
    "a keyword at the very start": "10 PRINT CHR$ 245",
    "a ROM routine that tests the flags": "10 PRINT AT 21,0;7: PRINT AT 5,5;USR 3190>0",
    "PEEK of the running line": "300 PRINT PEEK 23623: GO TO PEEK 23621+256*PEEK 23622+20\n"
    "310 STOP\n320 PRINT 1: PRINT PEEK 23623",
    "a bad subscript before one too many": '10 LET a$="ab": PRINT a$(1/0,1)',
    "a high subscript before one too many": "10 DIM a$(2,2): PRINT a$(1,9,1/0)",
    "an unused READ": "10 READ b",
    "DIM of its own elements": "10 DIM a(2): LET a(1)=3: DIM a(a(1))",
    "VAL sees parameters": "10 DEF FN f(x,n$)=VAL f$: DEF FN g$(n$)=VAL$ g$\n"
    '20 LET x=100: LET f$="x*2+"+CHR$ 177+"n$": LET g$="n$+n$": LET y$="x"\n'
    '30 PRINT FN f(3,"ab"),FN f(.5,""),FN g$("q"),VAL y$',
    "the second report comes first": "10 LET z=PEEK 1-175: PLOT z+300,1/z",
    "STR$ drops colours": "10 LET n=PEEK 1: PRINT INK 2;1;STR$ n;6: PRINT STR$ n+STR$ (n+1)",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_does_what_the_rom_does(name):
    assert_same(PROGRAMS[name])


def test_an_array_of_rows_is_refused_before_a_key_is_read_for_it():
    assert_same("10 DIM a$(2,2): LET a$=INKEY$", keys="x")
