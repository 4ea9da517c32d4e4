"""Compiled programs on a live machine: time, BREAK, full memory, and the BASIC they leave."""

import pytest

from tests.backends.z80.library.system.programs import behaves_as_the_rom, command, compiled
from tests.oracle.spectrum import BREAK, interpret, load, loading
from zxruntime.machine.charset import TOKENS


def test_a_loop_that_polls_frames_sees_time_pass():
    listing = "10 POKE 23672,0\n20 IF PEEK 23672<50 THEN GO TO 20"
    outcome = load(compiled(listing), frozen_clock=False)
    assert outcome.report == "0 OK, 20:1"
    assert outcome.tstates == pytest.approx(50 * 69888, rel=0.05)


def test_a_loop_that_polls_last_k_sees_a_key():
    machine = loading(
        compiled("10 POKE 23560,0\n20 IF NOT PEEK 23560 THEN GO TO 20\n30 PRINT PEEK 23560")
    )
    assert machine.run(seconds=1).end == "time"
    machine.held = "7"
    assert machine.run(seconds=1).text == str(ord("7"))


@pytest.mark.parametrize(
    "statement",
    [
        *('PRINT AT 0,0;"x"', 'FOR i=0 TO 20: PRINT AT 0,i;"x": NEXT i'),
        *("PAUSE 1", "BEEP .01,0", "LET k$=INKEY$", "LET k=IN 255"),
    ],
)
def test_break_stops_a_loop_that_prints_waits_or_reads_keys(statement):
    machine = loading(compiled(f"10 {statement}: GO TO 10"))
    assert machine.run("\0" * 9999, seconds=0.2).end == "time"
    machine.held = BREAK
    assert machine.run("\0" * 9999, seconds=1).report.startswith("L BREAK into program, 10:")


@pytest.mark.parametrize(
    "listing",
    [
        "10 GO SUB 10",
        '10 LET a$="x"\n20 LET a$=a$+a$: GO TO 20',
        '10 LET a$="x"\n20 LET a$=STR$ LEN a$+a$+a$: GO TO 20',
        "10 FOR n=1000 TO 9000 STEP 8000: DIM a(n): LET a(n)=.5: NEXT n",
        '10 LET a$=CHR$ 176+"a$": PRINT VAL a$',
    ],
)
def test_running_out_of_memory_is_report_4(listing):
    behaves_as_the_rom(listing)


def test_deep_recursion_and_strings_share_memory():
    behaves_as_the_rom(
        '10 LET d=0: LET a$="": GO SUB 20: PRINT d;" ";LEN a$: STOP\n'
        '20 LET d=d+1: LET a$=a$+"a": IF d<1000 THEN GO SUB 20\n'
        "30 RETURN"
    )


@pytest.mark.parametrize("ending", ["STOP", "PRINT 1/0", "INPUT x", "GO SUB 30"])
def test_run_starts_the_program_again_after_any_report(ending):
    listing = (
        '10 POKE 23296,PEEK 23296+1: LET a$=STR$ PEEK 23296+"!": PRINT a$;PEEK 23731\n'
        f"20 {ending}\n30 PRINT z"
    )
    machine = loading(compiled(listing))
    report = machine.run("q\n").report
    assert report == interpret(listing, "q\n").report
    command(machine, bytes([TOKENS["RUN"]]))
    again = machine.run("q\n")
    assert (again.text.splitlines()[0], again.report) == ("2!255", report)


def test_basic_works_after_the_end_and_has_no_pending_go_subs():
    machine = loading(compiled("10 GO SUB 20\n20 STOP"))
    machine.run()
    command(machine, bytes([TOKENS["PRINT"], *b"6*7:", TOKENS["RETURN"]]))
    outcome = machine.run()
    assert (outcome.text, outcome.report[:1]) == ("42", "7")


@pytest.mark.parametrize(
    "listing",
    [
        '10 INPUT "at";a: POKE 16384+a,7: PRINT PEEK (16384+a)',
        "1 REM 1234\n10 POKE 23760,1: POKE 23761,42: POKE 23762,0: POKE 23763,201: PRINT USR 23760",
        "10 LIST 20: PRINT PEEK 23635;PEEK 23759\n20 REM the end",
        '10 DEF FN d(x)=2*x+k: LET k=1: INPUT a: PRINT VAL (CHR$ 168+"d(a)")',
        '10 OPEN #4,"s": PRINT #4;"hi": CLOSE #4: PRINT #4;"no"',
        "10 CLEAR 23800",
        "10 GO SUB 20\n20 CLEAR 50000: PRINT PEEK 23730: RETURN",
    ],
)
def test_a_program_may_look_at_its_own_machine(listing):
    behaves_as_the_rom(listing, keys="40000\n")


@pytest.mark.parametrize(
    "code",
    [
        "237,123,61,92,195,118,27",  # ld sp,(ERR_SP) / jp STMT_RET
        "207,10",  # rst 8, for report B
        "221,33,0,0,217,17,0,0,217,201",  # spoils IX and the other DE
    ],
)
def test_machine_code_may_come_back_in_any_way_that_the_rom_allows(code):
    behaves_as_the_rom(
        f"10 CLEAR 49999: FOR a=0 TO {code.count(',')}: READ b: POKE 50000+a,b: NEXT a\n"
        f"15 DATA {code}\n"
        "20 RANDOMIZE 7: FOR i=1 TO 200: GO SUB 30: NEXT i: PRINT RND: STOP\n"
        "30 RANDOMIZE USR 50000: PRINT AT 0,0;i: RETURN"
    )


def test_val_has_room_to_work_when_arrays_fill_memory():
    behaves_as_the_rom(
        '10 DIM s$(300,100): DIM n(200): LET k=3: LET s$(1)="12": LET v$=CHR$ (176+PEEK 23296)\n'
        '20 LET s$(2)=v$+"s$(1)*k": LET s$(3)=v$+"s$(2)+1": PRINT VAL s$(3)'
    )
