"""A program that turns out to need the compiled code's memory goes on under the interpreter."""

import pytest

from tapsmith.pipeline import compile_tape
from tests.backends.z80.library.spectrum128.support import assert_same_on_tape
from tests.oracle.builds import BUILDS
from tests.oracle.differential import assert_same, difference, has_handed_over, on_target, source_of
from tests.oracle.outcomes import first_difference, on_rom
from tests.oracle.spectrum import load

# The rehearsal types only digits, so it sees these POKE the screen.
STATE = """
10 DATA 1,"a,(b",300,FN f(1,2),.5: DATA 6
20 DEF FN f(x,y)=x+y
30 DIM b(2,3): DIM t$(2,4): LET b(2,3)=9: LET t$(2)="row": LET total=-1.5: LET c$="text"
40 READ u,u$,v,w: LET c$=c$+u$
50 FOR i=1 TO 7 STEP 3: FOR j=u TO v/100
60 GO SUB 200: PRINT i;j;" ";
70 NEXT j: NEXT i
80 READ x,y: PRINT b(2,3);t$(2);total;c$;u;v;w;x;y: PRINT never
200 IF i=4 AND j=2 THEN GO SUB 300: PRINT "back";
210 RETURN
300 INPUT a: IF a THEN POKE 16384+a,77: PRINT PEEK (16384+a);PEEK 60000;
310 RETURN
"""
ARRAYS = """
10 INPUT n: LET s$="kept": RANDOMIZE 1
20 DIM f(n/4): LET f(n/4)=3: DIM x(n): LET x(1)=.25: LET x(n)=-1/3
30 IF n THEN DIM y(n+RND): LET y(n)=1/7
40 PRINT f(n/4);x(1);x(n);y(n);s$;RND
"""
CLEAR = "10 INPUT a: CLEAR 65000-a*1000: POKE 64000,201: PRINT USR 64000;PEEK 23731"
RECURSION = """
10 INPUT a: LET d=0: GO SUB 100: PRINT d: STOP
100 LET d=d+1: IF d<300 THEN GO SUB 100: LET d=d+2: RETURN
110 POKE 16384+a,1: RETURN
"""


def hands_over(listing, target, keys):
    (image,) = BUILDS[target].compile(source_of(listing), None).images
    return has_handed_over(image, on_target(listing, target, keys).memory)


@pytest.mark.parametrize(
    ("listing", "keys", "target"),
    [
        (STATE, "43000\n", "z80-2"),
        (STATE, "43000\n", "z80-smallest"),
        (STATE, f"{23763 - 16384}\n", "z80-0"),
        (ARRAYS, "3600\n", "z80-2"),
        (CLEAR, "30\n", "z80-s"),
        (RECURSION, "48000\n", "z80-2"),
        ("10 INPUT n: DIM a(n): LET a(n)=.5: PRINT a(n)", "8250\n", "z80-2"),
        ("10 INPUT a: POKE 16384+a,4: PRINT 1: PRINT 2: PRINT x", f"{23623 - 16384}\n", "z80-2"),
    ],
    ids=["state", "smallest", "lines", "arrays", "clear", "recursion", "largest", "subppc"],
)
def test_the_interpreter_goes_on_as_if_it_had_run_it_all(listing, keys, target):
    assert difference(listing, target, keys) is None
    assert hands_over(listing, target, keys)


@pytest.mark.parametrize(("listing", "keys"), [(STATE, "5\n"), (ARRAYS, "400\n")])
def test_a_program_stays_compiled_while_there_is_no_clash(listing, keys):
    assert_same(listing, ["z80-2"], keys)
    assert not hands_over(listing, "z80-2", keys)


#: The code gives the byte after its USR, and the start of the line that the interpreter is in.
LAST_CALL = """
10 CLEAR 59999: FOR a=60000 TO 60007: READ b: POKE a,b: NEXT a: LET t$="kept"
20 DATA 223,79,42,85,92,43,70,201,7
"""


@pytest.mark.parametrize(
    "ending",
    ["30 PRINT USR 6e4;t$;a", "30 READ c: IF c THEN LET u=USR 6e4: PRINT u;c;b: READ c"],
)
def test_machine_code_that_ends_a_program_is_left_to_the_interpreter(ending):
    compiled = compile_tape(source_of(LAST_CALL + ending))
    assert compiled.fitted and "the interpreter runs the rest" in compiled.warnings[-1].help
    assert first_difference(on_rom(LAST_CALL + ending), load(compiled.blocks)) is None


@pytest.mark.parametrize(
    "listing",
    [
        f"{LAST_CALL}30 PRINT USR 6e4: FOR i=1 TO 9: NEXT i",
        f"{LAST_CALL}30 GO SUB 50: GO SUB 50: FOR i=1 TO 9: NEXT i: STOP\n50 PRINT USR 6e4: RETURN",
        f"{LAST_CALL.replace('42,85,92', '42,75,92')}30 PRINT USR 6e4",
    ],
    ids=["loop", "subroutine", "variables"],
)
def test_it_is_mixed_if_a_loop_follows_or_the_variables_must_be_in_order(listing):
    assert compile_tape(source_of(listing)).mixed


@pytest.mark.parametrize(
    ("poke", "keys"),
    [("INPUT a: POKE 16384+a,0", "15000\n"), ("LET a=CODE INKEY$: POKE 40000-a*a,0", "d")],
    ids=["the screen", "above RAMTOP"],
)
def test_with_no_room_for_the_lines_a_poke_that_aims_elsewhere_is_still_checked(poke, keys):
    listing = f"""
    1 CLEAR 32000: REM {"x" * 7000}
    2 FOR a=32000 TO 65000 STEP 3000: POKE a,1: NEXT a
    10 {poke}
    """
    compiled = BUILDS["z80-2"].compile(source_of(listing), None)
    assert "strays into" in compiled.warnings[0].message
    assert load(compiled.blocks, keys).report == "4 Out of memory, 10:2"


def test_a_picture_of_unknown_length_does_not_cost_a_full_program_its_compiling():
    listing = f"""
    1 CLEAR 32000: REM {"x" * 7000}
    2 FOR a=32000 TO 65000 STEP 3000: POKE a,1: NEXT a
    10 LOAD "title"CODE 16384
    """
    compiled = BUILDS["z80-2"].compile(source_of(listing), None)
    assert compiled.obstacle is None
    assert any("strays into" in each.message for each in compiled.warnings)


def test_128_basic_takes_over_too():
    assert_same_on_tape(STATE.replace("PRINT never", 'PLAY "1c": PRINT never'), "43000\n")


def test_a_poke_to_the_udgs_through_a_variable_needs_no_interpreter():
    listing = '10 FOR a=USR "a" TO USR "b": POKE a+1,255: NEXT a'
    (image,) = BUILDS["z80-2"].compile(source_of(listing), None).images
    assert "hand_over" not in image.sections
