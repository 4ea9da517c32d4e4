"""A whole compile is refused where it could differ from the ROM, and only there."""

from dataclasses import replace

import pytest

from tapsmith.analysis.memory.instructions import Use, uses_of
from tapsmith.backends.z80.asm.assembler import assemble
from tapsmith.backends.z80.link.boot import read
from tapsmith.diagnostics import CompileError, NeedsInterpreter
from tapsmith.pipeline import Options, compile_tape, translate
from tapsmith.source.reader import read_text
from tests.analysis.memory.test_use import use_of
from tests.oracle.differential import assert_same, difference, on_target
from tests.oracle.outcomes import first_difference, on_rom

#: No short run comes to what follows this, so only reading the program can judge it.
LATE = "IF PEEK 0<>243 THEN "
CALLS = {"run": "", "read": LATE}


def with_code(assembly, call="PRINT USR 60000", before="", clear="CLEAR 59999"):
    """A program that POKEs the code to 60000 from DATA, and calls it in line 30."""
    code = assemble(read(" " + assembly.replace("; ", "\n ")), 60000).code
    return (
        f"10 {clear}: LET n=7: {before}"
        f"FOR a=60000 TO {59999 + len(code)}: READ b: POKE a,b: NEXT a\n"
        f"20 DATA {','.join(map(str, code))}\n30 {call}\n"
    )


def obstacle(listing):
    with pytest.raises(NeedsInterpreter) as raised:
        compile_tape(read_text(listing), Options(way="whole"))
    first = raised.value.diagnostics[0]
    return first.line, first.message


@pytest.mark.parametrize("how", CALLS)
@pytest.mark.parametrize(
    ("assembly", "words"),
    [
        ("ld hl,(VARS); ld c,(hl); ret", "VARS"),
        ("ld hl,NXTLIN; ld c,(hl); ret", "NXTLIN"),
        ("ld c,(iy+PPC-ERR_NR); ret", "PPC"),
        ("or a; ret z; call 60007; ret; ret; rst $18; ret", "GET-CHAR"),
        ("defb $dd; rst $20; ret", "GET-CHAR"),
        ("ld a,1; ld (NSPPC),a; ret", "NSPPC"),
        ("ld hl,(ERR_SP); ld (hl),0; ret", "stack|ERR SP"),
        ("ld hl,23900; ld de,16384; ld bc,300; ldir; ret", "variables"),
        ("xor a; ld (23759),a; ret", "own lines"),
    ],
)
def test_machine_code_that_needs_the_interpreter_is_found(assembly, words, how):
    line, message = obstacle(with_code(assembly, f"{CALLS[how]}PRINT USR 60000"))
    assert line == 30
    assert any(each in message for each in words.split("|"))


@pytest.mark.parametrize(
    ("assembly", "call", "words"),
    [
        ("ld hl,VARS-3; inc hl; inc hl; inc hl; ld c,(hl); ret", "PRINT USR 60000", "VARS"),
        ("call $1e99; push bc; call $2d2b; pop bc; ret", "PRINT n+USR 60000", "calculator"),
        ("pop hl; pop bc; push bc; jp (hl)", "PRINT USR 60000", "machine stack"),
    ],
)
def test_running_the_code_shows_what_reading_it_cannot(assembly, call, words):
    line, message = obstacle(with_code(assembly, call))
    assert line == 30
    assert words in message


def test_code_that_is_never_in_memory_during_the_run_is_looked_for_in_the_data():
    listing = with_code("ld hl,(VARS); ret", before=LATE, call=f"{LATE}PRINT USR 60000")
    assert obstacle(listing)[0] == 30


def test_code_that_an_earlier_program_left_is_read_too():
    first = with_code("ld hl,(VARS); ld c,(hl); ret", 'LOAD ""')
    listing = f'#! Program "a"\n#! Auto 10\n{first}#! Program "b"\n#! Auto 5\n5 PRINT USR 60000'
    assert obstacle(listing)[0] == 5


def test_machine_code_finds_ix_as_it_left_it():
    calls = 'RANDOMIZE USR 60006: FOR i=1 TO 3: PRINT USR 60000;VAL "i/3": CIRCLE 9,9,i: NEXT i'
    listing = with_code("inc ix; push ix; pop bc; ret; ld ix,9; ret", calls)
    assert first_difference(on_rom(listing), on_target(listing, "z80-2")) is None


def test_a_new_interrupt_routine_runs_before_the_program_reads_what_it_leaves():
    routine = "ld a,253; ld i,a; im 2; ret; push af; ld a,7; ld (61000),a; pop af; jp 56"
    call = "RANDOMIZE USR 60000: LET n=SIN 1+COS 1: PRINT PEEK 61000"
    listing = with_code(routine, call, "POKE 65023,103: POKE 65024,234: ")
    assert on_target(listing, "z80-2").text.split()[0] == on_rom(listing).text.split()[0] == "7"


def test_a_program_with_no_peek_does_not_wait_for_its_interrupt_routine():
    routine = "ld a,253; ld i,a; im 2; ret; push af; ld a,255; ld (16384),a; pop af; jp 56"
    listing = with_code(routine, "RANDOMIZE USR 60000", "POKE 65023,103: POKE 65024,234: ")
    assert on_target(listing, "z80-2").screen == on_rom(listing).screen


def test_an_interrupt_routine_is_read_though_no_usr_calls_it():
    routine = "ld a,253; ld i,a; im 2; ret; push hl; ld hl,(PPC); ld (16384),hl; pop hl; jp 56"
    listing = with_code(routine, "RANDOMIZE USR 60000", "POKE 65023,103: POKE 65024,234: ")
    assert "PPC" in obstacle(listing)[1]


@pytest.mark.parametrize(
    ("listing", "line"),
    [
        ("10 LET n=1\n20 LET p=PEEK 23627+256*PEEK 23628\n30 " + LATE + "PRINT PEEK (p+3)", 30),
        ("10 INPUT a\n20 GO SUB 40\n30 STOP\n40 PRINT PEEK a: RETURN", 40),
        ("10 GO SUB 40\n20 POKE a,1\n30 STOP\n40 INPUT a: RETURN", 20),
        ("10 IF PEEK 0<>243 THEN FOR a=0 TO 65535: GO TO 20\n15 STOP\n20 PRINT PEEK a: NEXT a", 20),
        ("10 READ a: LET n=5\n20 PRINT PEEK a\n30 DATA 23810,0", 20),
        ("10 FOR i=1 TO 2: READ a\n20 POKE a,0: NEXT i\n30 DATA 23658,23613", 20),
        ("10 PRINT PEEK (23700+RND*300)", 10),
        ("10 PRINT PEEK 65367", 10),
        (f"10 {LATE}GO TO 30\n20 STOP\n30 LET p=23755\n40 POKE p,0: LET p=p+PEEK p: GO TO 40", 40),
        ('10 DIM u$(8)\n20 POKE 23675,PEEK 23627+6: POKE 23676,PEEK 23628: PRINT "x"', 20),
        ("1 REM x\n10 POKE 23755,255: GO TO 20\n20 STOP", 10),
        ("1 REM x\n10 POKE 23759,245: GO TO 1", 10),
        ('10 PRINT 1\n20 SAVE "all"CODE 23552,500', 20),
        ("10 PRINT 1\n20 PRINT USR 40000", 20),
        ("10 PRINT 65535-USR 7962", 10),
    ],
)
def test_basic_that_needs_the_interpreter_is_found(listing, line):
    assert obstacle(listing)[0] == line


@pytest.mark.parametrize(
    "listing",
    [
        with_code("ld a,2; call $1601; ld a,65; rst $10; ld bc,9; call $2d2b; jp $2de3"),
        with_code("ld a,4; call $2d28; rst $28; defb $31,$04,$38; jp $2da2"),
        with_code("rst 8; defb 10"),
        with_code("ld hl,(ERR_SP); push hl; ld (ERR_SP),sp; pop hl; ld (ERR_SP),hl; ret"),
        with_code("ld sp,(ERR_SP); jp $1b76", 'RANDOMIZE USR 60000: PRINT "on"'),
        with_code(
            "ld hl,(DEFADD); ld de,4; add hl,de; ld e,(hl); inc hl; ld d,(hl); ld a,(de); "
            "ld c,a; ld b,0; ret",
            'DEF FN c(a$)=USR 60000: LET s$="x": PRINT FN c(s$);FN c("y");FN c(s$+s$)',
        ),
        with_code(
            "ld hl,65000; ld b,100\n_fill: ld (hl),b; inc hl; djnz _fill; ret",
            'LET s$="kept": RANDOMIZE USR 60000: PRINT s$;SIN n',
            clear="CLS",
        ),
        with_code("ld a,(23760); ld c,a; ld b,0; ret"),
        "10 READ a: FOR i=0 TO 5: PRINT PEEK (a+i): NEXT i\n20 DATA 23755,0",
        "10 READ a: FOR i=0 TO 5: POKE a+i,i: NEXT i: PRINT PEEK (a+3)\n20 DATA 64000,0",
        "10 PRINT PEEK 23627+256*PEEK 23628-23755",
        f"1 REM {'UDGs' * 42}\n10 POKE 23675,208: POKE 23676,92: PRINT CHR$ 144;CHR$ 164",
        "10 CLEAR 40000: POKE 40000,201: PRINT USR 40000",
        "10 FOR a=16384 TO 65535: READ b: POKE a,b: NEXT a\n20 DATA 1,2",
    ],
)
def test_what_compiled_code_can_do_is_still_compiled_whole(listing):
    assert_same(listing, ["z80-2", "python"])


@pytest.mark.parametrize("what", ["", "DATA h()"])
def test_verify_of_an_array_or_a_program_is_not_a_look_at_the_variables(what):
    listing = f"""
        10 DIM h(1): SAVE "h" {what}: VERIFY "h" {what}
        20 SAVE "c" CODE 40000,1: VERIFY "" CODE"""
    compile_tape(read_text(listing), Options(way="whole"))


def test_unreserved_memory_that_unrun_code_uses_is_claimed():
    copy = "ld hl,16384; ld de,40000; ld bc,6912; ldir; ret"
    listing = with_code(copy, f"{LATE}PRINT USR 60000", clear="CLS")
    assert range(40000, 46912) in use_of(listing).claimed


def test_python_lets_code_search_the_variables_and_no_more():
    look = "ld hl,(VARS); inc hl; inc hl; inc hl; "
    find = "ld hl,(VARS)\n_next: ld a,(hl); inc hl; cp 'n'; jr nz,_next; inc hl; inc hl"
    assert_same(with_code(f"{find}; ld c,(hl); ld b,0; ret", "PRINT USR 60000;n"), ["python"])
    with pytest.raises(CompileError, match=r"line 30: .* code reads the variables"):
        translate(read_text(with_code(f"{look}ld c,(hl); ret")))
    with pytest.raises(CompileError, match=r"line 30: .* code changes the variables"):
        translate(read_text(with_code(f"{find}; inc (hl); ret")))


def test_an_address_is_followed_into_a_function():
    word = "10 DEF FN p(a)=PEEK a+256*PEEK (a+1)"
    listing = f"{word}\n20 PRINT FN p(23670)\n30 {LATE}PRINT FN p(23641)"
    assert any("E LINE" in each.message for each in translate(read_text(listing)).warnings)


@pytest.mark.parametrize("ending", ["ret", "rst 8; defb 2"])
def test_python_reports_the_place_that_machine_code_names(ending):
    assert difference(with_code(f"ld hl,777; ld (23621),hl; {ending}"), "python") is None


def test_python_lets_the_last_usr_take_over_and_end_in_the_editor():
    code = "ld hl,(23635); dec hl; ld (23639),hl; jp $12a2"
    outcome = on_target(with_code(code), "python", keys="\xf5n\n")  # PRINT n
    assert outcome.text.strip().endswith("7") and outcome.report.code == "0"
    assert "30 PRINT" in on_target(with_code(code), "python").text  # the oracle lists nothing
    (warning,) = translate(read_text(with_code(code) + "9000 READ a")).warnings[-1:]
    assert "DATADD" in warning.message


@pytest.mark.parametrize(
    ("opcode", "uses"),
    [
        (0x00, []),
        (0x34, [Use("hl", 0, 1, False), Use("hl", 0, 1, True)]),
        (0xED4B, [Use("nn", 0, 2, False)]),
        (0xCD, [Use("sp", -2, 2, True)]),
        (0xE3, [Use("sp", 0, 2, False), Use("sp", 0, 2, True)]),
        (0xFDCB46, [Use("iy", 0, 1, False)]),
        (0xEDB0, [Use("hl", 0, 1, False), Use("de", 0, 1, True)]),
    ],
)
def test_the_memory_that_an_instruction_uses(opcode, uses):
    assert [*uses_of(opcode)] == uses


def test_a_128s_printer_is_not_taken_for_machine_code():
    source = replace(read_text("10 LET a=USR 82: LPRINT a"), machine="128")
    assert compile_tape(source).fitted


def test_machine_code_may_use_the_spare_bytes_of_a_functions_argument():
    # It gives the argument's sign byte, and spoils that once it is given 40.
    code = "ld ix,(23563); ld c,(ix+3); ld b,0; ld a,(ix+4); cp 40; ret nz; dec (ix+3); ret"
    call = "DEF FN f(x)=USR 60000: INPUT n: PRINT FN f(INT ABS SGN n*40*(n>9));FN f(1)"
    assert_same(with_code(code, call), ["z80-2"], keys="50\n")
