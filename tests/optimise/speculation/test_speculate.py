"""Hot code has a second version, which runs while its variables keep to guessed bounds."""

import pytest

from tapsmith.pipeline import Options, emit_ir
from tapsmith.source.reader import read_text
from tests.optimise.support import assert_leaves_alone, ir_after
from tests.oracle.builds import BUILDS
from tests.oracle.differential import assert_same
from tests.oracle.outcomes import first_difference, on_rom
from tests.oracle.spectrum import load
from zxruntime.machine.recording import Recording

CHANGED = {
    "a number with no bound": (
        "10 FOR s=1 TO 9: LET n=s\n"
        "20 IF n/2=INT (n/2) THEN LET n=n/2: GO TO 20\n"
        "30 IF n>1 THEN LET n=3*n+1: GO TO 20\n"
        "40 NEXT s"
    ),
    "a FOR that stays within its array": (
        "10 DIM a(99): LET n=PEEK 8195\n20 FOR j=1 TO 99: FOR i=1 TO n: LET a(i)=j: NEXT i: NEXT j"
    ),
    "a LOAD that never runs": (
        '10 DIM a(19): IF PEEK 1=0 THEN LOAD "a" DATA a()\n'
        "20 FOR j=1 TO 99: FOR i=2 TO 19: LET a(i)=a(i-1)+1: NEXT i: NEXT j: PRINT a(19)"
    ),
    "an INPUT in the loop": (
        "10 LET s=PEEK 1: FOR j=1 TO 900: IF s>j THEN LET s=s-j\n"
        "20 LET s=s+s: IF PEEK 1=0 THEN INPUT s\n30 IF s>999 THEN LET s=1\n40 NEXT j"
    ),
    "a DIM that is worked out": (
        "10 LET n=PEEK 8195: DIM a(n,n)\n"
        "20 FOR i=1 TO n: FOR j=2 TO n: LET a(i,j)=a(j-1,1+(i>9))=0: NEXT j: NEXT i"
    ),
    "halves": (
        "10 LET y=20: LET v=.5: FOR t=1 TO 300: LET y=y+v: IF y<2 OR y>90 THEN LET v=-v\n"
        "20 PLOT 9,y: NEXT t"
    ),
    "a guard in a subroutine": (
        "10 LET n=PEEK 8195-22: GO SUB 20: STOP\n"
        "20 IF n THEN LET n=n-1: GO SUB 20: GO SUB 20: LET n=n+1\n30 RETURN"
    ),
}
#: Each of these breaks something that the pass might assume. `IN 31` is 255 except in a trial run.
TOO_LONG_TO_INLINE = "+0*k" * 11
TRAPS = {
    "a function reads a dividend that then changes": (
        f"5 DEF FN f(k)=x+k{TOO_LONG_TO_INLINE}\n"
        "10 LET s=0: FOR n=1 TO 300: LET x=n*PEEK 0*PEEK 1-42524*n: IF x<0 OR x>1e6 THEN STOP\n"
        "20 LET q=INT (FN f(1)/7): LET x=x+300: LET r=FN f(1)-7*q: LET s=s+r: NEXT n: PRINT s,r"
    ),
    "a subscript rules out a function's divisor": (
        f"5 DEF FN f(k)=k/x{TOO_LONG_TO_INLINE}\n"
        "10 DIM a(300): FOR n=1 TO 600: LET x=(300-n)*(PEEK 0-242)*(PEEK 1-174): LET y=x*x+x*x\n"
        "20 IF x<9 THEN PRINT a(x)^FN f(1)\n"
        "30 NEXT n"
    ),
    "a limit is undefined": (
        "10 DIM a(99): IF PEEK 1=0 THEN LET n=PEEK 2\n"
        "20 FOR j=1 TO 99: LET t=n: FOR i=1 TO n: LET a(i)=j: NEXT i: NEXT j: PRINT a(1)"
    ),
    "a limit is undefined and not used": (
        "10 DIM a(300): IF PEEK 1=0 THEN LET n=PEEK 2+PEEK 3\n"
        "20 FOR j=1 TO 99: IF PEEK 1=0 THEN LET t=n: FOR i=1 TO n: LET a(i)=j: NEXT i\n"
        "30 NEXT j: PRINT n"
    ),
    "a guess fails in a recursion": (
        "10 DIM r(30): LET p=0: LET k=7: LET n=PEEK 1-165: GO SUB 20: PRINT n,p,k: STOP\n"
        "20 IF n<2 THEN LET n=n*900: RETURN\n"
        "30 LET p=p+1: LET r(p)=n: LET n=n-1: GO SUB 20: LET t=r(p): LET r(p)=n\n"
        "40 LET n=t-2: GO SUB 20: LET n=n+r(p): LET p=p-1: RETURN"
    ),
    "a guess fails in a subroutine": (
        '10 LET a$="5": LET m=VAL a$: LET c=m: FOR j=1 TO 60: LET c=c+m: GO SUB 100: '
        "LET c=c+1: IF c>m*9000 THEN PRINT c\n"
        "20 NEXT j: PRINT c,m: GO SUB 100: PRINT m: STOP\n"
        "100 FOR i=1 TO 9: LET m=m+i*j: IF m>5000 THEN LET m=m+1\n"
        "110 NEXT i: RETURN"
    ),
    "a fraction on entry": (
        '10 LET a$="2.5": LET m=VAL a$: FOR j=1 TO 30: FOR i=1 TO 30: LET m=m+i: '
        "IF m>j*900 THEN LET m=m-j\n"
        "20 NEXT i: NEXT j: PRINT m"
    ),
    "a counter steps below its guess": (
        '10 LET k=PEEK 1: LET a$="3": LET b=INT VAL a$: LET a=0: LET t=0\n'
        "20 FOR j=1 TO 20: FOR i=b TO 0 STEP -1: LET a=i*k: "
        "IF a>100000 OR i>20000 THEN LET t=t+1\n"
        "30 NEXT i: LET a=i*k: LET t=t+a: NEXT j: PRINT a,t"
    ),
    "a guess fails among the parts of a FOR": (
        '10 LET a$="1": LET s=VAL a$: LET t=s: FOR j=1 TO 40: '
        "FOR d=2 TO SQR (j*50) STEP 1+(t>99): LET t=t+s: IF t>200 THEN LET t=t-200\n"
        "20 NEXT d: NEXT j: PRINT t"
    ),
    "a counted loop READs": (
        "10 LET s=PEEK 1: FOR j=1 TO 9: RESTORE : FOR i=1 TO 4: READ b: LET s=s+b\n"
        "20 IF s/2=INT (s/2) THEN LET s=s/2*3\n30 NEXT i: NEXT j: PRINT s: DATA 3,1,4,1"
    ),
    "a rounded limit meets a counter that is no longer whole": (
        "10 LET n=PEEK 1: LET c=0: FOR k=1 TO 40: LET e=0: IF IN 31=255 AND k=9 THEN LET e=.2\n"
        "20 FOR d=2 TO SQR n: LET c=c+1: IF d=3 THEN LET d=d+e\n30 NEXT d: NEXT k: PRINT c"
    ),
    "the numeral .5 is added to nothing": (
        "10 LET y=9: LET v=.5: FOR t=1 TO 200: LET y=y+v: IF y<3 OR y>20 THEN LET v=-v\n"
        "20 IF IN 31=255 AND t=199 THEN LET y=0: LET v=.5\n30 NEXT t: PRINT (y-1/2)*1e9"
    ),
    "the numeral .5 is added to a variable that an earlier read finds undefined": (
        "10 IF IN 31<255 THEN LET x=3\n"
        "20 FOR i=0 TO 300: PLOT x,x+.5: LET x=x+.5: IF x>20 THEN LET x=2.5\n30 NEXT i"
    ),
    "VAL names an array that the copy keeps, before and after a guard fails": (
        '10 DIM a(9): LET f$="a(3)": FOR j=1 TO 60: FOR i=2 TO 9: LET a(i)=a(i-1)+(j>9): NEXT i\n'
        "20 IF j=20 OR j=60 THEN PRINT VAL f$\n"
        "30 IF IN 31=255 AND j=30 THEN LET a(1)=a(9)*9999\n40 NEXT j"
    ),
    "a value with effects fails its guard": (
        "10 DIM a(9): LET m=5: FOR j=1 TO 60: FOR i=1 TO 9: LET a(i)=a(i)*(j<2)+INT (RND*m)\n"
        "20 NEXT i: IF IN 31=255 AND j=30 THEN LET m=m*m*m*m*m*m*m\n30 NEXT j: PRINT a(1),RND"
    ),
    **{
        f"a sum with an element fails its guard, {way}": (
            f"10 DIM d(3): LET d(1)=1: LET d(2)=-1: LET x=PEEK 15616+9: FOR j=1 TO 900\n"
            f"20 LET k=1+(j/2=INT (j/2)): IF IN 31=255 AND j>600 THEN LET k={k}\n"
            "30 LET x=d(k)+x: IF x>999 THEN STOP\n40 NEXT j: PRINT x"
        )
        for way, k in (("upwards", "1"), ("downwards", "2"), ("or its subscript is wrong", "4"))
    },
    "a subscript is within the padding but past the DIM": (
        "10 LET n=PEEK 8195: DIM a(n,n): FOR i=1 TO n: FOR j=1 TO n+(IN 31=255 AND i=9)\n"
        "20 LET a(i,j)=j: NEXT j: NEXT i"
    ),
    "a variable that the copy may not have set is read": (
        "10 DIM a(9): FOR j=1 TO 200: FOR i=2 TO 9: LET a(i)=a(i-1)+(j>9): NEXT i\n"
        "20 IF IN 31<255 THEN LET d=a(9)+j\n30 IF j>150 THEN LET a(1)=d-j\n40 NEXT j: PRINT d"
    ),
}


@pytest.mark.parametrize("name", CHANGED)
def test_speculate(name, snapshot):
    assert ir_after("speculate", CHANGED[name]) == snapshot


@pytest.mark.parametrize("name", TRAPS)
def test_it_does_what_the_rom_does(name):
    assert_same(TRAPS[name], ["z80-2", "z80-rash"])


def test_a_loop_of_fractions_is_left_alone():
    assert_leaves_alone("speculate", "10 LET x=1: FOR i=1 TO 99: LET x=x*1.1+SIN x: NEXT i")


def test_a_program_with_no_memory_to_spare_is_left_alone():
    assert_leaves_alone("speculate", f"5 CLEAR 36000\n{CHANGED['a number with no bound']}")


def test_a_recording_changes_the_guesses():
    source = read_text("10 INPUT n: LET c=0\n20 LET n=n-7: LET c=c+n: IF n>0 THEN GO TO 20")
    typed = "".join(f"key {ord(key)}\n" for key in "70000\r")
    trained = Options(training=Recording.from_text(f"tapsmith-keys 2\n{typed}"))
    assert ", -16384, 16383) ->" in emit_ir(source)
    assert ", 0, 536870911) ->" in emit_ir(source, trained)


@pytest.mark.parametrize("dims", ["DIM z$(m): DIM a(n,n)", "DIM a(n,n): DIM z$(m+RND*.4)"])
def test_a_full_heap_does_not_keep_the_copy_from_handing_its_array_back(dims):
    listing = (
        f"10 INPUT n,m: {dims}: LET t=0\n"
        "20 FOR k=1 TO 25-24*(m>9999): FOR i=1 TO n: FOR j=1 TO n\n"
        "30 LET a(i,j)=i+j+k: LET t=t+a(j,i): NEXT j: NEXT i: NEXT k\n"
        "40 INPUT n: PRINT t;a(2,2);LEN z$;RND"
    )
    assert "begin_dim(multiply" in ir_after("speculate", listing)
    compiled = BUILDS["z80-2"].compile(read_text(listing))
    keys = f"20\n{compiled.images[0].free - 2500}\n.5\n"  # enough for the copy's array alone
    assert first_difference(on_rom(listing, keys), load(compiled.blocks, keys)) is None
