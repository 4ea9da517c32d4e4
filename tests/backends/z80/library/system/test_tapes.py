"""SAVE, LOAD and VERIFY in compiled programs."""

import pytest

from tapsmith.pipeline import Options, compile_tape
from tapsmith.source.containers.tapes import tape_parts
from tapsmith.syntax.program import Source
from tests.backends.z80.library.system.programs import behaves_as_the_rom, compiled
from tests.oracle.spectrum import interpret, load, loading
from zxruntime.machine.tape import CODE, Header, file_blocks

ARRAYS = '10 DIM a(2,3): LET a(1,2)=-1.5: LET a(2,3)=40000: DIM b$(2,3): LET b$(2)="xy"\n'
SAVES = '20 SAVE "a" DATA a(): SAVE "b" DATA b$()\n'
SHOWS = "30 PRINT a(1,2);a(2,3);b$(2);LEN b$(1)\n"


def code_file(name, start, data):
    return file_blocks(Header(CODE, name, len(data), start), data)


def saved_by(listing):
    return interpret(listing, "yyyy").saved


def test_arrays_are_saved_as_the_rom_saves_them_and_are_left_unharmed():
    expected, outcome = behaves_as_the_rom(ARRAYS + SAVES + SHOWS, keys="yy")
    assert outcome.saved[1::2] == expected.saved[1::2]


@pytest.mark.parametrize("rank", [4, 20])
def test_the_shape_of_the_first_array_in_the_heap_is_kept_off_the_stack(rank):
    last = "a(" + "1," * (rank - 1) + "2+PEEK 30000)"
    listing = f'10 DIM {last}: LET {last}=7: SAVE "a" DATA a(): PRINT {last}'
    expected, outcome = behaves_as_the_rom(listing, keys="y")
    assert outcome.saved[1] == expected.saved[1]


def test_arrays_that_the_rom_saved_can_be_loaded_over_others():
    loads = '10 DIM a(9): LET b$="old"\n20 LOAD "" DATA a(): LOAD "b" DATA b$()\n'
    behaves_as_the_rom(loads + SHOWS, saved_by(ARRAYS + SAVES))


@pytest.mark.parametrize("change", ["", "15 LET a(1,1)=1\n", '15 LET b$(1)="z"\n'])
def test_verify_compares_an_array(change):
    verifies = '20 VERIFY "a" DATA a(): VERIFY "b" DATA b$()\n'
    behaves_as_the_rom(ARRAYS + change + verifies + SHOWS, saved_by(ARRAYS + SAVES))


def test_an_array_that_fills_most_of_memory_can_be_loaded_twice_and_saved():
    page = saved_by('10 DIM t$(50,640): LET t$(50)="end": SAVE "p" DATA t$()')
    listing = '10 FOR i=1 TO 2: LOAD "" DATA t$(): PRINT t$(50, TO 3): NEXT i: SAVE "p" DATA t$()'
    _, outcome = behaves_as_the_rom(listing, page, page, keys="y")
    assert outcome.saved[1] == page[1]


@pytest.mark.parametrize(
    "statement",
    [
        'LOAD "two"CODE',
        'LOAD ""CODE 50001',
        'LOAD "two"CODE 50000,1',
        'LOAD "a long name that is cut"CODE',
        'VERIFY "two"CODE',
        'SAVE ""CODE 0,1',
        'SAVE "eleven long"CODE 0,1',
        'SAVE "x" DATA z()',
    ],
)
def test_tape_statements_search_and_fail_as_the_roms_do(statement):
    tape = code_file(b"one", 50000, b"1") + code_file(b"two", 50000, b"22")
    behaves_as_the_rom(f"10 {statement}: PRINT PEEK 50000;PEEK 50001", tape)


def test_code_from_another_tape_may_load_over_the_compiled_program():
    listing = '10 LET a=7: LOAD ""CODE: PRINT a;PEEK 64999'
    outcome = load(compiled(listing) + code_file(b"x", 30000, b"\x09" * 35000))
    assert (outcome.text.split()[-1], outcome.report) == ("79", "0 OK, 10:3")


def test_a_chained_program_finds_what_the_one_before_it_left():
    first = '10 CLEAR 49999: FOR a=50000 TO 50009: POKE a,a-49990: NEXT a: PRINT "one": LOAD ""'
    behaves_as_the_rom(first, "10 DIM a$(20000): PRINT PEEK 50009;PEEK 23731: STOP")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('INPUT ""', 'INPUT "": PAUSE 1'),
        ('FOR i=1 TO 200: PRINT AT 0,0;"a long text": NEXT i', 'PRINT AT 0,0;"a long text"'),
    ],
)
def test_a_chained_program_wipes_what_an_earlier_interrupt_routine_draws(before, after):
    start = "62,234,237,71,237,94,201"  # IM 2, with the vector at 60159
    # Once 60100 is set, it clears that and marks the first cells of the top and bottom rows.
    marks = "245,58,196,234,183,40,11,175,50,196,234,61,50,0,65,50,224,81,241,195,56,0"
    behaves_as_the_rom(
        f"10 CLEAR 59999: FOR a=60000 TO 60028: READ b: POKE a,b: NEXT a: DATA {start},{marks}\n"
        '20 POKE 60159,103: POKE 60160,234: RANDOMIZE USR 60000: LOAD ""',
        f"10 CLS: {before}: POKE 60100,1\n20 IF PEEK 60100 THEN GO TO 20\n30 {after}",
    )


def test_a_chained_program_can_lie_above_a_very_low_ramtop():
    first = '10 CLEAR 24200: LOAD ""CODE: LOAD ""'
    second = "10 FOR i=24201 TO 24203: PRINT PEEK i;SQR i: NEXT i"
    behaves_as_the_rom(first, code_file(b"x", 24201, b"abc"), second)


def test_a_chained_program_finds_zeros_where_the_one_before_it_lay():
    first = '10 LET a$="x": FOR i=1 TO 9: LET a$=a$+a$: NEXT i: LOAD ""'
    second = "10 CLEAR 32767: LET s=0: FOR a=32768 TO 65300 STEP 7: LET s=s+PEEK a: NEXT a: PRINT s"
    assert behaves_as_the_rom(first, second)[1].text == "0"


@pytest.mark.parametrize("ramtop", [24100, 26000, 64000, 65100, 65535])
def test_a_chained_program_loads_after_a_clear_that_was_not_foreseen(ramtop):
    second = "10 PRINT SIN PEEK 0;PEEK 23731"
    behaves_as_the_rom('10 INPUT n: CLEAR n: LOAD ""', second, keys=f"{ramtop}\n")


def test_a_chained_program_finds_what_was_poked_where_it_could_not_be_foreseen():
    behaves_as_the_rom('10 INPUT a: POKE 16384+a,7: LOAD ""', "10 PRINT PEEK 30000", keys="13616\n")


def test_a_chained_program_draws_its_graphics_where_the_one_before_it_moved_them():
    first = '10 POKE 23675,0: POKE 23676,64: LOAD ""'
    behaves_as_the_rom(first, '10 CLS: PRINT AT 5,0;"x": POKE USR "a",85: PRINT AT 0,0;" ";AT 5,0;')


def test_a_saved_program_carries_on_and_its_copy_resumes_with_its_variables():
    listing = (
        '10 LET n=PEEK 0: DIM a(n): LET a(n)=.5: LET s$=STR$ n+"!": GO SUB 100\n'
        '20 LET s$=s$+"after": PRINT s$;a(n): STOP\n'
        '30 LET s$=s$+"resumed": PRINT s$;a(n);VAL ("n+"+STR$ n): RETURN\n'
        '100 SAVE "game" LINE 30: RETURN'
    )
    expected, outcome = behaves_as_the_rom(listing, keys="y")
    assert load(outcome.saved) == load(expected.saved)
    assert load(outcome.saved).report == "7 RETURN without GOSUB, 30:3"


def test_a_saved_program_can_be_verified():
    listing = '10 SAVE "x" LINE 20: PRINT "rewind": VERIFY "x"\n20 PRINT "done"'
    machine = loading(compiled(listing))
    saved = load(compiled(listing), "y").saved
    machine.tape += saved
    assert machine.run("y").report == "0 OK, 20:1"


@pytest.mark.parametrize("level", ["2", "s"])
def test_a_copy_keeps_its_rem_code_functions_and_a_big_heap_and_can_save_again(level):
    listing = (
        "1 REM 1234\n"
        "10 POKE 23760,1: POKE 23761,42: POKE 23762,0: POKE 23763,201: DEF FN d(x)=2*x\n"
        '20 LET n=PEEK 0*100: DIM a$(n): LET a$(n)="z": LET t=0\n'
        '30 SAVE "game" LINE 40: STOP\n'
        '40 LET t=t+1: PRINT t;a$(n);USR 23760;VAL (CHR$ (168+PEEK 23296)+"d(n)"): GO TO 30'
    )
    ours = load(compiled(listing, level=level), "y")
    theirs = interpret(listing, "y")
    for _ in range(2):
        ours, theirs = load(ours.saved, "y"), load(theirs.saved, "y")
        assert ours == theirs
    assert "2z4248600" in ours.text


def test_a_program_starts_with_the_variables_that_came_on_its_tape():
    saved = saved_by('10 LET a$="old": DIM b(2): SAVE "x" LINE 20\n20 PRINT a$;b(1): LET a$=a$+a$')
    blocks = compile_tape(Source("x.tap", tape_parts(saved)), Options()).blocks
    assert load(blocks) == interpret(Source("x.tap", tape_parts(saved)))


def test_verify_of_a_program_fails_if_the_file_is_not_as_long_as_the_one_saved():
    other = compiled("10 PRINT 1")
    outcome = load(compiled('10 SAVE "x": VERIFY ""') + other, "y")
    assert outcome.report == "R Tape loading error, 10:2"


def test_a_load_is_judged_by_the_file_that_it_takes():
    tape = code_file(b"a", 0, b"\x07") + code_file(b"b", 50000, bytes(900))
    listing = '10 LOAD ""CODE 23296: LOAD ""CODE: FOR i=1 TO 2: PRINT PEEK 23296: NEXT i'
    behaves_as_the_rom(listing, tape)
