"""Programs that each break something that the builder or the Python back end might assume."""

import pytest

from tests.oracle.checked import Checker
from tests.oracle.differential import assert_same, difference, on_target
from tests.oracle.outcomes import on_rom

FN = "\\{168}"  # the keyword, inside a string

PROGRAMS = {
    "VAL in an inner FN": "1 DEF FN f(x)=VAL a$: DEF FN g(y)=FN f(y)*2\n"
    '2 LET x=100: LET y=50: READ a$: PRINT FN g(7): DATA "x+y"',
    "VAL in an inner FN, by the ROM": "1 DEF FN f(x)=VAL a$: DEF FN g(y,b$)=FN f(y)\n2 LET y=50: "
    'LET b$="abc": READ a$: PRINT FN g(7,""): DATA "x+y+\\{177}b$"',
    "VAL in an FN of no parameters": "1 DEF FN f()=VAL a$: DEF FN g(y)=FN f()\n"
    '2 LET y=50: READ a$: PRINT FN g(7): DATA "y"',
    "an FN that VAL calls": "1 DEF FN f(x)=VAL a$: DEF FN h()=x\n"
    f'2 LET x=100: READ a$: PRINT FN f(7): DATA "x+{FN}h()"',
    "a parameter beside an array": "1 DEF FN f(a$,b)=VAL c$: DIM a$(2,2): DIM b(2): LET b(1)=4\n"
    '2 READ c$: PRINT FN f("xyz",2): DATA "\\{177}a$+b+b(1)"',
    "recursion": f'1 DEF FN f(n)=VAL (("n*{FN}f(n-1)" AND n>1)+("1" AND n<2)): PRINT FN f(6)',
    "recursion overwrites an argument": "1 PRINT FN f(5)\n"
    f'2 DEF FN f(n)=VAL (("{FN}f(n-1)" AND n>1)+("1" AND n<2))*n',
    "recursion of strings": '1 PRINT FN r$("abc")\n'
    f'2 DEF FN r$(a$)=VAL$ (("{FN}r$(a$(2\\{{204}}))+" AND LEN a$>1)+"a$(1)")',
    "a number mark in VAL's text": '1 PRINT VAL "1\\{14}"',
    "VAL in DATA": '1 LET a$="k": FOR k=1 TO 2: RESTORE : READ b: PRINT b: NEXT k: DATA VAL a$',
    "a subroutine called fn f": '1 LET a$="q": GO SUB 5: STOP\n'
    '5 REM fn f\n6 LET q=2: PRINT q: GO SUB 7: RETURN\n7 PRINT VAL (a$+"+\\{177}a$"): RETURN',
    "arguments before report Q": "1 DEF FN f(x)=x: PRINT FN f(1/0,2)",
    "no arguments after report Q": '1 DEF FN f(x,y)=x: PRINT FN f("a",1/0)',
    "a wrong argument that fails": "1 DEF FN f(x)=x: PRINT FN f(z$)",
    "no argument at all": "1 DEF FN f(x)=x: PRINT FN f()",
    "an argument too many": "1 DEF FN f()=1: PRINT FN f(1/0)",
    "a string's arguments before report Q": '1 DEF FN f$(x)="": PRINT FN f$(1/0,2)',
    "arguments of an endless recursion": "1 DEF FN f(x)=FN f(1/(x-1)): PRINT FN f(1)",
    "INPUT with too many subscripts": '1 DIM a$(2,2): INPUT "?";a$(1,1,1)',
    "INPUT of a string that may be an array of rows": (
        '1 FOR i=1 TO 2: INPUT INK 2;"?";LINE b$;"!": PRINT b$: DIM b$(2,2): NEXT i'
    ),
    "INPUT with too many, after another": "1 DIM a$(2): INPUT b;a$(1,1);c",
    "NEXT overflows": "1 FOR i=1e38 TO 1.5e38 STEP 1e38: PRINT 2: NEXT i",
    "a slice that doubles": '1 LET a$="xy"\n2 LET a$=(a$+a$)(2 TO ): IF LEN a$<1e6 THEN GO TO 2',
    "an FN that doubles": '1 LET a$="x": DEF FN d$(x$)=x$+x$\n'
    "2 LET a$=FN d$(a$): IF LEN a$<1e6 THEN GO TO 2",
    "DIM of its own length, by an FN": '1 DEF FN n()=LEN a$: LET a$="abc": DIM a$(FN n())',
    "a quotient near the top": "1 READ a,b: PRINT INT (a/b)-1e9;a-b*INT (a/b): DATA 4294967295,3",
    "SAVE DATA before DIM": '1 LET a$="abc": SAVE "x" DATA a$(): DIM a$(2)',
    "names that Python has": "1 LET len=1: LET range=2: LET min=3: LET zx=4: LET main=5: LET l=6\n"
    '2 LET a$="len+range+min+zx+main+l": FOR i=min TO zx: PRINT VAL (a$+"+i"): NEXT i',
    "a counter after CLEAR": '1 FOR i=1 TO 2: NEXT i: CLEAR : LET a$="i": PRINT VAL (a$+"")',
    "a counter after RETURN": "1 GO SUB 5: PRINT i: NEXT i: STOP\n"
    "5 FOR i=1 TO 3: IF i>1 THEN RETURN\n6 NEXT i: PRINT 0",
    "a loop's variable set by READ": "1 FOR i=1 TO 5: READ i: PRINT i: NEXT i: DATA 2,1.5,9",
    "a loop's variable set by INPUT": "1 FOR i=1 TO 5: INPUT i: PRINT i: NEXT i: PRINT i",
    "CONTINUE": "1 PRINT 1: IF PEEK 23689>20 THEN GO SUB 5\n2 RETURN\n5 CONTINUE",
    "a computed RUN and GO TO": "1 POKE 23728,PEEK 23728+1: LET k=PEEK 23728: IF k>5 THEN STOP\n"
    "2 GO TO k+2\n3 RUN k\n4 PRINT 4\n5 RUN k-2\n6 PRINT k\n7 RUN 6*(k>4)",
    "deep GO SUBs": "1 LET n=0: GO SUB 5: PRINT n: STOP\n"
    "5 LET n=n+1: IF n<3000 THEN GO SUB 5+PEEK 23728\n6 RETURN",
    "a long sum with a parameter and VAL": '1 LET a$="x": LET x=9: DEF FN f(x)=VAL a$'
    + "+x" * 70
    + ": DEF FN g(x)=FN h()"
    + "+x" * 70
    + ": DEF FN h()=VAL a$: PRINT FN f(1),FN g(1)",
    "a long sum that fails": "1 CLS : PRINT 1/0" + "+PEEK 1" * 70,
    "a long test of a local": "1 GO SUB 5: STOP\n5 LET x=PEEK 1: IF x"
    + "+x" * 70
    + " THEN LET x=x"
    + "+x" * 70
    + "\n6 PRINT x: RETURN",
    "a long sum in two lives": "1 FOR i=1 TO 2: LET x=i" + "+i" * 70 + ": GO SUB 5: NEXT i: STOP\n"
    "5 PRINT x" + "+x" * 70 + ": RETURN",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_does_what_the_rom_does(name):
    assert_same(PROGRAMS[name], ("python", "z80-2"), keys="9\n")


@pytest.mark.parametrize("loop", ["-1e38 TO 1e38", "1e38 TO -1e38 STEP -1"])
def test_an_overflow_in_the_first_test_of_a_loop_names_the_for(loop):
    assert_same(f"1 PRINT 1: FOR i={loop}: PRINT 2: NEXT i", ["python", "z80-2"])


def test_the_ir_interpreter_keeps_parameters_from_an_fn_that_val_calls():
    listing = PROGRAMS["an FN that VAL calls"]
    assert difference(listing, "python", after_each_pass=Checker(listing)) is None


def test_a_saved_loop_is_saved_again_though_its_for_never_runs():
    loop = "e9" + "0000010000" + "0000030000" + "0000010000" + "0a0002"
    listing = f'Auto 20\nVariables {loop}\n10 FOR i=1 TO 3\n20 SAVE "game" LINE 30\n30 NEXT i'
    first_block = on_target(listing, "python", "x").saved[1]
    assert first_block == on_rom(listing, "x").saved[1]
    assert bytes.fromhex(loop) in first_block
