"""A program that may need the interpreter is translated, and stops only if it does need it."""

import pytest

from tapsmith.diagnostics import CompileError
from tapsmith.pipeline import check, translate
from tapsmith.running import Module
from tapsmith.source.reader import read_text
from tests.analysis.memory.test_hazards import LATE, with_code
from tests.oracle.differential import difference
from tests.oracle.outcomes import in_scripted_world
from zxruntime.machine.reports import InterpreterNeeded

_MONITOR = """
    5 REM spare
    10 DIM t(200): GO SUB 100
    20 INPUT a,b: IF b<0 THEN PRINT PEEK a: GO TO 20
    30 LET c=1: POKE a,b: GO TO 20
    100 DIM u(200): RETURN"""
#: Its first line is never obeyed, but it has the program guarded.
_GUARD = f"1 {LATE}POKE 23627,0\n"


def stop_of(module, keys):
    with pytest.raises(InterpreterNeeded) as raised:
        in_scripted_world(Module(module.text).load()[0], keys)
    return raised.value.place, raised.value.reason


def guarded(assembly, call="PAUSE 0: PRINT USR 60000", before=""):
    return _GUARD + with_code(assembly, call, before)


@pytest.fixture(scope="module")
def monitor():
    return translate(read_text(_MONITOR))


def test_an_address_that_is_typed_is_only_a_warning(monitor):
    assert "whatever address is typed" in monitor.warnings[0].message
    assert check(read_text(_MONITOR)) == monitor.warnings


def test_the_programs_own_memory_is_as_on_the_rom():
    keys = "0 -1 23770 -1 23627 -1 23761 7 23761 -1 27000 9 27000 -1 23618 5 65367 -1 "
    assert difference(_MONITOR, "python", keys.replace(" ", "\n")) is None


@pytest.mark.parametrize(
    ("keys", "place", "words"),
    [
        ("23641\n-1\n", (20, 3), "reads E LINE"),
        ("25900\n-1\n", (20, 3), "reads the variables"),  # only the second array reaches so far
        ("65360\n-1\n", (20, 3), "reads the interpreter's stack"),
        ("23620\n1\n", (30, 2), "changes NSPPC"),
        ("23770\n1\n", (30, 2), "own lines"),
        ("24500\n1\n", (30, 2), "changes the variables"),
        ("23613\n0\n\xe2\n", (20, 1), "traps its report, `H STOP in INPUT"),
    ],
)
def test_the_interpreters_memory_stops_the_program(monitor, keys, place, words):
    found_place, reason = stop_of(monitor, keys)
    assert found_place == place
    assert words in reason


_FIND_N = "ld hl,(VARS)\n_next: ld a,(hl); inc hl; cp 'n'; jr nz,_next; inc hl; inc hl"
#: Gives the small number of this name, or 999 once it has stepped on to the end marker.
_SEARCH = (
    "ld hl,(VARS)\n_next: ld a,(hl); cp '{}'; jr z,_found; call $19b8; ld hl,(E_LINE); scf;"
    " sbc hl,de; ex de,hl; jr nz,_next; ld bc,999; ret\n"
    "_found: inc hl; inc hl; inc hl; ld c,(hl); ld b,0; ret"
)
_HANDLER = "ld hl,(ERR_SP); ld (hl),0; inc hl; ld (hl),{}"


@pytest.mark.parametrize(
    "listing",
    [
        guarded("ld hl,(CH_ADD); ld (CH_ADD),bc; ld (CH_ADD),hl; ld b,h; ld c,l; ret"),
        guarded("rst $18; ld c,a; ld a,(SUBPPC); ld b,a; ret"),
        guarded("ld hl,20; call $196e; ld b,h; ld c,l; ret"),  # LINE-ADDR
        guarded(f"{_FIND_N}; ld c,(hl); ld b,0; ret"),
        guarded(_SEARCH.format("z"), "LET z=42: PAUSE 0: PRINT USR 60000"),
        guarded(_SEARCH.format("z")),
        guarded("ld (NEWPPC),bc; ld sp,(ERR_SP); jp $1b76", 'RANDOMIZE USR 60000: PRINT "on"'),
        guarded(f"{_HANDLER.format(0)}; ret", "PRINT USR 60000: PAUSE 0: PAUSE 0"),
        guarded("ld hl,(ERR_SP); ld (hl),$6a; inc hl; ld (hl),$ea; rst 8; defb 2; jp $1303"),
        "10 CLEAR : CLEAR PEEK 23641+256*PEEK 23642+999: PRINT PEEK 23730;PEEK 23731",
        '10 PAUSE 0: IF INKEY$="m" THEN MERGE ""\n20 PRINT 1',
    ],
)
def test_what_is_harmless_runs_as_on_the_rom(listing):
    assert difference(listing, "python", "xy"[: 1 + ("INKEY$" in listing)]) is None


@pytest.mark.parametrize(
    ("assembly", "words"),
    [
        ("ld hl,(DEST); ret", "reads DEST"),
        ("ld hl,(VARS); ld a,(hl); ld bc,(E_LINE); ret", "reads E LINE"),
        ("ld hl,23000; ld de,40000; ld bc,600; ldir; ld bc,99; ldir; ret", "reads NEWPPC"),
        ("ld hl,(VARS); inc hl; ld c,(hl); ret", "reads the variables"),
        (f"{_FIND_N}; inc (hl); ret", "changes the variables"),
        ("rst $20; ret", "changes CH ADD"),
        ("ld a,1; ld (NSPPC),a; ret", "changes NSPPC"),
        ("xor a; ld (23759),a; ret", "own lines"),
        ("pop hl; pop bc; push bc; jp (hl)", "interpreter's stack"),
        ("pop hl; ret", "returns into the interpreter"),
        ("ld hl,20; xor a; ld (NSPPC),a; jp $1b9e", "go on with the program"),
        ("jp 50000", "runs into the stack"),
        (f"{_HANDLER.format(128)}; ret", "traps its report, `0 OK"),
    ],
)
def test_machine_code_that_needs_the_interpreter_stops_the_program(assembly, words):
    place, reason = stop_of(translate(read_text(guarded(assembly))), "x")
    assert place == (30, 2)
    assert words in reason


def test_an_interrupt_routine_runs_until_it_is_turned_off():
    routine = "push af; ld a,(61000); inc a; ld (61000),a; pop af; jp 56"
    code = f"ld a,253; ld i,a; im 2; ret; im 1; ret; {routine}"
    calls = (
        "RANDOMIZE USR 60000\n40 IF PEEK 61000<9 THEN GO TO 40\n"
        "50 RANDOMIZE USR 60007: POKE 61000,0: PAUSE 9: PRINT PEEK 61000"
    )
    listing = with_code(code, calls, "POKE 65023,106: POKE 65024,234: ")
    assert difference(listing, "python") is None


def test_a_statement_that_python_cannot_do_stops_the_program_when_it_is_reached():
    module = translate(read_text('10 PAUSE 0: PRINT 1: MERGE ""'))
    assert stop_of(module, "x") == ((10, 3), "it MERGEs other lines")


def test_a_module_that_would_stop_before_its_first_key_is_refused():
    for stage in (check, translate):
        with pytest.raises(CompileError, match=r"line 20: .* reads NXTLIN"):
            stage(read_text("10 PRINT 1\n20 PRINT PEEK 23637"))
