"""Each program breaks something that compiled code takes for granted."""

import pytest

from tests.backends.z80.library.system.programs import command
from tests.backends.z80.mixed.support import mixed, speed_up, with_code
from tests.oracle.models import MODELS
from tests.oracle.outcomes import on_rom
from tests.oracle.spectrum import loading
from zxruntime.machine.charset import TOKENS

BREAK = "\1 "  # CAPS SHIFT and SPACE
LOOP = "LET s=0: FOR i=1 TO 200: LET s=s+i*3: NEXT i: PRINT s"

LISTINGS = {
    "an error trap": with_code(
        [33, 96, 234, 229, 253, 54, 0, 255, 33, 90, 0, 34, 66, 92, 253, 54, 10, 0, 195, 125, 27],
        "10 LET e=PEEK 23613+256*PEEK 23614: POKE e,96: POKE e+1,234: LET s=0",
        "20 FOR i=9 TO 0 STEP -1: GO SUB 30: NEXT i",
        "30 LET s=s+1/i: RETURN",
        "90 PRINT s;i: GO TO 9999",
    ),
    "code that changes a variable": with_code(
        [42, 75, 92, 35, 35, 35, 52, 201], "10 FOR i=1 TO 20: LET r=USR 6e4: PRINT a;: NEXT i"
    ),
    "code that reads the next statement": with_code(
        [231, 231, 205, 130, 28, 195, 153, 30],
        "10 FOR i=1 TO 12: LET r=USR 6e4: PRINT i*2: PRINT r;: NEXT i",
    ),
    "code that stacks its own result": with_code(
        [225, 62, 7, 195, 40, 45], "10 LET s=0: FOR i=1 TO 12: LET r=USR 6e4: LET s=s+r: NEXT i"
    ),
    "code that jumps": with_code(
        [33, 30, 0, 34, 66, 92, 253, 54, 10, 0, 201],
        '10 FOR i=1 TO 12: RANDOMIZE USR 6e4: PRINT "no"\n30 PRINT i;: NEXT i',
    ),
    "a POKE to a line of the loop": (
        "10 FOR i=1 TO 9: PRINT 1;: IF i=5 THEN POKE 23755+30+(i-5),7\n20 NEXT i"
    ),
    "a POKE to a DATA, and then just past it": (
        "10 DATA 1: PRINT 2;\n20 RESTORE : READ a: PRINT a;: POKE 23764,a+1\n"
        "30 IF a=20 THEN POKE 23773,7\n40 IF a<23 THEN GO TO 10"
    ),
    "code that keeps IX from one call to the next": with_code(
        [221, 35, 221, 229, 193, 201, 221, 33, 9, 0, 201],
        "10 RANDOMIZE USR 60006: FOR i=1 TO 4: PRINT USR 6e4;1+USR 6e4: LET r=USR 6e4: NEXT i",
    ),
    "a POKE to a variable's name": (
        "10 LET a=1: LET b=2: FOR i=1 TO 9: LET b=b+1\n"
        "20 IF i=5 THEN POKE PEEK 23627+256*PEEK 23628,98\n30 NEXT i"
    ),
    "a POKE to NSPPC alone": (
        '10 LET n=0: GO TO 30\n20 RETURN\n30 FOR i=1 TO 3: PRINT "a";: FOR j=1 TO 2: NEXT j\n'
        "40 GO TO 50\n50 GO SUB 20: LET n=n+1: PRINT n;\n60 POKE 23620,255-253*(n=3): NEXT i"
    ),
    "DEFADD": (
        "10 LET a=1: FOR i=0 TO 7: READ b: POKE 23296+i,b: NEXT i: DATA 97,14,0,0,9,0,0,41\n"
        "20 FOR i=1 TO 6: PRINT a;: POKE 23564,91*(i=3): NEXT i"
    ),
    "an array that is dimensioned again": (
        "10 DIM a(4): FOR i=1 TO 4: LET a(i)=i: DIM a(i+1): IF i=3 THEN DIM a(4,4)\n20 NEXT i"
    ),
    "RUN and CLEAR": f"10 {LOOP}: IF PEEK 23728=0 THEN POKE 23728,1: RUN\n20 CLEAR: {LOOP}",
}


@pytest.mark.parametrize("name", LISTINGS)
def test_it_does_what_the_rom_does(name):
    speed_up(LISTINGS[name])


def unforeseen(statement):
    """A listing that runs a statement, about address `m`, in a way that the compiler cannot see."""
    return f'10 {LOOP}\n20 INPUT m,a$: IF a$="zq1" THEN {statement}\n30 {LOOP}'


@pytest.mark.parametrize(
    "statement",
    [
        "DIM z$(m-24e3)",
        'DIM z$(VAL "(m-24e3)/3"): IF z$+z$>"" THEN PRINT 1',
        "CLEAR m",
        "FOR p=m-40 TO m+40: POKE p,0: NEXT p",
    ],
)
@pytest.mark.parametrize("label", ["call_guarded", "low_guard"])
def test_the_program_may_take_the_memory_of_the_compiled_code(statement, label):
    listing = unforeseen(statement)
    address = mixed(listing).mixed[0].image.symbols[label]
    speed_up(listing, keys=f"{address}\nzq1\n")


@pytest.mark.parametrize("value", ["z$", "z$(1+RND*0 TO )", "z$( TO 300)+z$( TO 9)"])
def test_a_string_may_grow_over_the_compiled_code(value):
    listing = (
        f'10 INPUT m: DIM z$(m): LET a$=""\n20 FOR i=1 TO 3: LET a$={value}: NEXT i: PRINT LEN a$'
    )
    room = mixed(listing).mixed[0].image.origin - 23755
    speed_up(listing, keys=f"{room * 2 // 5}\n")
    speed_up(listing, keys=f"{room - 600}\n")


def test_memory_runs_out_just_where_it_does_on_the_rom():
    listing = "10 LET n=0: DIM a(4000): FOR i=1 TO 2: NEXT i\n20 LET n=n+1: GO SUB 20"
    listing = listing.replace("LET n=0:", "LET n=0: INPUT m:").replace("4000", "m")
    assert on_rom(listing, "6000\n").report.startswith("4")
    speed_up(listing, keys="6000\n")


@pytest.mark.parametrize("model", MODELS)
def test_a_merged_loop_is_compiled_on_every_model(model):
    listing = (
        '#! Program "main"\n#! Auto 10\n10 LET s=0: MERGE "": FOR i=1 TO 200: GO SUB 100: NEXT i\n'
        '20 PRINT s: STOP\n100 RETURN\n#! Program "more"\n100 LET s=s+i: RETURN'
    )
    assert speed_up(listing, model=model, way=None) > 3


def test_a_later_program_keeps_the_stack_that_the_one_before_left():
    listing = (
        '#! Program "a"\n#! Auto 10\n10 POKE 23620,255: PRINT INKEY$: GO SUB 20\n20 LOAD ""\n'
        f'#! Program "b"\n#! Auto 30\n10 STOP: PRINT "back": STOP\n15 REM\n30 {LOOP}: RETURN'
    )
    assert speed_up(listing.replace("10 STOP:", "10 STOP: STOP:"), way=None) > 3


@pytest.mark.parametrize(
    "loop", ["FOR i=1 TO 900: LET s=s+i: NEXT i", "LET s=s+1: IF s<3000 THEN GO TO 20"]
)
def test_continue_goes_on_after_break(loop):
    listing = f"10 LET s=0\n20 {loop}\n30 CLS: PRINT s"
    machine = loading(mixed(listing).blocks, contended=False)
    assert machine.run(seconds=0.3).end == "time"
    machine.held = BREAK
    assert machine.run().report.startswith("L BREAK into program, 20:")
    machine.held = ""
    command(machine, bytes([TOKENS["CONTINUE"]]))
    assert machine.run().text == on_rom(listing).text
