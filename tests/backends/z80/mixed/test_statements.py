"""Compiled statements leave the interpreter's variables, byte for byte, as its own would."""

import pytest

from tests.backends.z80.mixed.support import mixed, speed_up

#: Each body runs three times. The first creates its variables, and so is interpreted.
BODIES = {
    "whole numbers as floats": "LET a=k/1: LET b=a+1: LET c=a-a: LET d=c+k: LET e=INT a: LET f=-a",
    "zero forgets a float": "LET h=.5: LET a=k+h*(k=9): LET b=k+(h AND k=3): LET c=(h-h)*k+1",
    "integers past 32767": "LET a=20000*k: LET b=a-59999: LET c=-a: LET d=a*2-119999: LET e=ABS c",
    "a product that overflows": "LET a=300*300-89000-k: LET b=INT (k*4e4)-119000: LET c=65535+k-9",
    "counters": (
        "FOR i=65533 TO 65537: NEXT i: FOR j=1 TO 0 STEP -.5: NEXT j: FOR l=3 TO -3 STEP -2:"
        " NEXT l: FOR m=k/1 TO 4: NEXT m: FOR n=-40000 TO 40000 STEP 30000: NEXT n"
    ),
    "a skipped loop": 'FOR i=k TO 1: PRINT "in": NEXT i: FOR j=k/2 TO 1: PRINT j: NEXT j',
    "a counter that is assigned": "FOR i=1 TO 9: LET i=i+k/2: NEXT i: LET i=k",
    "integers with signs": "LET a=k-2: LET b=a*200: LET c=-b*100: FOR i=a TO b STEP 99: NEXT i",
    "variables that are made later": (
        'FOR i=1 TO 2: LET a=k: LET z$=a$: LET a$=z$+"x": NEXT i: IF k>1 THEN LET b=a: LET long=b:'
        " FOR a=1 TO 2: LET b=b+long+i: NEXT a: FOR c=1 TO 2: LET i=c: NEXT c"
    ),
    "the pointers past the variables": (
        'LET b=PEEK 23643-PEEK 23641: LET a$=a$+"xy": LET d$=a$(k TO ):'
        " LET b=b-PEEK 23643+PEEK 23641: PRINT PEEK 23641;b"
    ),
    "long names": "LET sum=k: LET su=sum+1: LET summer=su*sum: LET s=summer-su",
    "arrays": "LET t(k)=k*k: LET u(k,2)=t(k)/2+u(1,2): PRINT u(k,2);t(1)",
    "strings": 'LET a$=a$+"x": LET b$(k,2)=a$(k): LET a$(1)=CHR$ (48+k): PRINT a$;b$(k);LEN a$',
    "a string too long to join": 'LET a$=a$+a$+c$+c$: IF a$+"x">a$ THEN PRINT LEN a$',
    "strings that move the variables": (
        'LET d$=STR$ k: LET n=k: LET e$=d$+"ab"( TO k-1): LET d$=e$(2 TO ): LET n=n+1: LET d$=d$'
    ),
    "slices as targets": (
        'LET b$(k)="abcde"(k TO ): LET b$(1,2 TO k)="xy": LET c$(k TO )=c$+"z": LET c$(k)="":'
        ' LET c$=b$(k): LET c$(2 TO 5)=c$: LET c$(200 TO 1)="no"'
    ),
    "functions": (
        "DEF FN f(a,b)=a*b+k: DEF FN g$(a$,n)=a$(n)+CHR$ FN f(n,20): LET a=FN f(k/2,FN f(2,t(1))):"
        ' PRINT FN g$("abc",k);FN f(RND,2)'
    ),
    "an argument that the body changes": "DEF FN f(a)=RND+a: LET a=FN f(PEEK 23670)",
    "VAL": 'LET d$="07k"(k): LET a=VAL d$+VAL (d$+"/2"): PRINT VAL STR$ (k*4999)',
    "free memory": "FOR i=1 TO 3: LET a=USR 7962: LET b=USR 7962: LET a=a-b: LET b=0: NEXT i",
    "the ROM's stray values": 'PRINT AT 0,0;"Q";"a"+SCREEN$ (0,0);"b"+STR$ (k/4);"c"+STR$ k',
    "a stray value in a FOR": "FOR i=1 TO LEN STR$ (k/4)/2: PRINT i: NEXT i",
    "DATA of each kind": "READ a,t(k),b: PRINT a;b: IF k=2 THEN RESTORE 90",
    "strings in DATA": "RESTORE 90+k: READ d$,a,b$(k),e$: READ c$(2 TO k): PRINT d$;a;e$",
    "system variables": "FOR a=23621 TO 23623: LET s=PEEK a: PRINT s;PEEK 23637: NEXT a",
    "DEST": (
        'LET b=1: LET a=PEEK 23629: FOR i=PEEK 23629 TO 0: NEXT i: LET a$="xy": BORDER k:'
        ' PRINT a;i;PEEK 23629: LET c$(5 TO k)="a": PRINT PEEK 23629'
    ),
    "drawing": "PLOT 9*k,9: DRAW INK k;9,k: CIRCLE 99,99,k*9: PRINT POINT (9,9);ATTR (20,1)",
}


def looped(body):
    return (
        f'10 DIM t(3): DIM u(3,2): DIM b$(3,4): DIM c$(99): LET a$=""\n20 FOR k=1 TO 3: {body}\n'
        "30 NEXT k\n90 DATA 1,2.5,3e9,-4, 5,k+1: DATA 7,8,9\n"
        '91 DATA "a",1,"b","c",""\n92 DATA "",2,"longer", "d": DATA "e"\n'
        '93 DATA "f",3,"g","say ""h""","i"+"j"'
    )


@pytest.mark.parametrize("name", BODIES)
def test_a_statement_does_what_the_rom_does(name):
    speed_up(looped(BODIES[name]))


@pytest.mark.parametrize(
    "mistake",
    [
        "LET t(k+1)=1",
        "LET a=1/(k-3)",
        "LET a=t(1,1)",
        "PRINT z",
        "RETURN",
        "GO TO -k",
        "LET c$(0 TO k)=a$",
        "NEXT t",
        "LET a=FN f(1/0,t(4)): DEF FN f(a,b)=b+a",
        "LET a=FN f(t(4)): DEF FN f(a)=1/0+a",
        "LET a=FN f(-1,z): DEF FN f(a,b)=SQR a+b",
        "READ a$",
        "RESTORE 94: READ a$",
        "CLEAR k*9000-3000",
        "CLEAR -k",
        "CLEAR k*2e4: PRINT PEEK 23731;a",
    ],
)
def test_a_report_names_its_statement(mistake):
    speed_up(looped(f"LET a=k: IF k=3 THEN {mistake}"))


@pytest.mark.parametrize(
    "listing",
    [
        "10 FOR i=1 TO 3\n20 GO SUB 50\n30 NEXT i: GO SUB 50+i\n40 STOP\n50 PRINT i\n60 RETURN",
        "10 FOR i=1 TO 2: FOR j=1 TO 2: PRINT i;j: NEXT i: NEXT j",
        "10 LET n=0\n20 LET n=n+1: IF n<5 THEN GO TO 15\n30 IF n=9 THEN STOP",
        "10 GO TO 30\n20 RETURN\n30 FOR i=1 TO 2:: NEXT i: GO SUB 20",
    ],
)
def test_jumps_go_where_the_roms_do(listing):
    speed_up(listing)


@pytest.mark.parametrize("last", ["FOR k=1 TO 2", "GO SUB 30"])
def test_nothing_goes_back_to_the_end_of_a_line_of_127_statements(last):
    speed_up(f"10 FOR k=1 TO 1\n20 {'LET a=1: ' * 126}{last}\n30 PRINT k: NEXT k: RETURN: PRINT a")


def test_an_interpreted_read_moves_on_whether_it_is_fallen_into_or_jumped_to():
    speed_up(
        "10 DIM t(1): LET n=0\n15 LET n=20\n20 READ t(RND*.1+1): PRINT t(1)\n"
        "30 IF t(1)<4 THEN GO TO n\n40 DATA 1,2,3,4"
    )


def test_only_loops_their_subroutines_and_slow_lines_are_compiled_unless_it_is_forced():
    listing = (
        "10 POKE 23620,255: GO SUB 70\n20 FOR i=1 TO 9\n30 GO SUB 60\n40 NEXT i\n50 STOP\n"
        "60 PRINT i: RETURN\n70 CLS: RETURN"
    )
    assert mixed(listing, way=None).mixed[0].lines == [20, 30, 40, 60, 70]
    assert mixed(listing).mixed[0].lines == [10, 20, 30, 40, 60, 70]


def test_a_line_that_prints_is_compiled_if_the_rehearsal_does_not_come_to_it():
    listing = "10 POKE 23620,255: FOR i=1 TO 9: NEXT i: STOP\n20 PRINT i\n30 LET i=0"
    assert mixed(listing, way=None).mixed[0].lines == [10, 20]
