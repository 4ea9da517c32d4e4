"""Which RAM a program is seen to use, and what it does that only the interpreter could."""

import pytest

from tapsmith.analysis.memory.use import memory_use, poke_needs_guard
from tapsmith.ir import primitives as op
from tapsmith.ir.builder import build
from tapsmith.optimise.passes import FOR_PYTHON, run_passes
from tapsmith.pipeline import compile_tape
from tapsmith.source.reader import read_text
from tapsmith.syntax.parser import parse
from tapsmith.syntax.program import Line, Program, Source
from zxruntime.machine.tape import CHARACTER_ARRAY, CODE, Header, file_blocks


def analysed(listing, following=(), earlier=None):
    source = read_text(listing).programs[0]
    lines = parse(source)
    program = build(lines)
    run_passes(FOR_PYTHON, program)
    return program, memory_use(program, source, lines, following, earlier)


def use_of(listing, following=(), earlier=None):
    return analysed(listing, following, earlier)[1]


def code_file(name, start, size):
    return file_blocks(Header(CODE, name, size, start), bytes(size))


@pytest.mark.parametrize(
    ("listing", "ceiling"),
    [
        ("10 CLEAR: RUN", 65367),
        ("10 CLEAR 59999: CLEAR 39999", 39999),
        ("10 CLEAR 50000-PEEK 23296", 49745),
        ("10 CLEAR 100", 65367),
        ("10 LET r=PEEK 23730+256*PEEK 23731: CLEAR r-30000", 35367),
        ("10 STOP: CLEAR 30000", 65367),
    ],
)
def test_the_ceiling_is_the_lowest_ramtop_that_can_be_set(listing, ceiling):
    assert use_of(listing).ceiling == ceiling


@pytest.mark.parametrize(
    ("listing", "claimed"),
    [
        ("10 FOR a=40000 TO 40009: POKE a,1: NEXT a", [range(40000, 40010)]),
        ("10 PRINT PEEK 50000;USR 60000", [range(50000, 50001), range(60000, 60001)]),
        ('10 SAVE "x"CODE 30000,100', [range(30000, 30100)]),
        ("10 POKE 23607,200", [range(51456, 52224)]),
        ("10 POKE 23675,0: POKE 23676,200", [range(51200, 51368)]),
        ("10 POKE 22528+32*PEEK 0,1", []),
    ],
)
def test_proved_addresses_are_claimed(listing, claimed):
    assert [*use_of(listing).claimed] == claimed


@pytest.mark.parametrize(
    ("statement", "claimed"),
    [
        ('LOAD "b"CODE', [range(50000, 50020)]),
        ('LOAD "a"CODE 30000', [range(30000, 30010)]),
        ('LOAD ""CODE', [range(40000, 40010), range(50000, 50020)]),
    ],
)
def test_load_code_claims_what_the_tapes_headers_say(statement, claimed):
    tape = code_file(b"a", 40000, 10) + code_file(b"b", 50000, 20)
    assert [*use_of(f"10 {statement}", tape).claimed] == claimed


def test_a_program_inherits_the_claims_only_of_one_that_loads_it():
    claims = "10 CLEAR 39999: POKE 30000,1"
    chained = use_of("10 STOP", earlier=use_of(f'{claims}: LOAD ""'))
    assert (chained.ceiling, chained.claimed) == (39999, (range(30000, 30001),))
    assert use_of("10 STOP", earlier=use_of(claims)) == use_of("10 STOP")


def test_room_is_kept_for_an_array_on_the_tape():
    tape = file_blocks(Header(CHARACTER_ARRAY, b"a", 30000, 0), bytes(30000))
    assert use_of('10 LOAD ""DATA a$()', tape).heap_growth >= 30000


@pytest.mark.parametrize(
    ("address", "guarded"),
    [
        ("23692", False),
        ("16384+PEEK 0", False),
        ("40000+PEEK 0", False),
        ('USR "a"+PEEK 0/32', False),
        ("23552+PEEK 0", True),
        ("256*PEEK 0", True),
    ],
)
def test_only_pokes_that_might_do_harm_are_guarded(address, guarded):
    program, use = analysed(f"10 POKE {address},0")
    (poke,) = (each for each in program.expressions() if getattr(each, "primitive", 0) is op.POKE)
    assert poke_needs_guard(use, poke.operands[0]) == guarded


@pytest.mark.parametrize(
    ("listing", "severity", "words"),
    [
        ("10 POKE 23613,0", "error", "ERR SP"),
        ("10 POKE 23564,91", "error", "DEFADD"),
        ("10 POKE 23620,1", "error", "NSPPC"),
        ("10 POKE 23760,0", "error", "own lines"),
        ('10 MERGE ""', "error", "MERGE"),
        (
            "10 CLEAR 59999: FOR a=6e4 TO 60003: READ b: POKE a,b: NEXT a: PRINT USR 6e4\n"
            "20 DATA 42,75,92,201",
            "error",
            "VARS",
        ),
        ("10 POKE 23662,10: CONTINUE", "error", "OLDPPC"),
        ("10 INK PEEK 23695-56", "error", "temporary colours"),
        ("10 IF PEEK 0=0 THEN PRINT USR 7962", "warning", "free memory"),
        ("10 LET a=PEEK 23641", "error", "E LINE"),
        ("10 CLEAR 39999: PRINT USR 40000", "warning", "not in this file"),
        ('10 VERIFY ""', "warning", "VERIFY"),
    ],
)
def test_what_needs_the_interpreter_is_named_with_its_line(listing, severity, words):
    (diagnostic,) = use_of(listing).diagnostics
    assert (diagnostic.severity, diagnostic.line) == (severity, 10)
    assert words in diagnostic.message


@pytest.mark.parametrize(
    "listing",
    [
        "1 REM abc\n10 POKE 23760,201: RANDOMIZE USR 23760",
        "10 CLEAR 39999: POKE 40000,201: PRINT USR 40000",
        "10 POKE 40000,201: PRINT USR 40000",
        "10 POKE 23692,255: POKE 23658,8: PRINT PEEK 23672;PEEK 23730",
        '10 STOP: MERGE ""',
    ],
)
def test_ordinary_uses_of_memory_pass_in_silence(listing):
    assert not use_of(listing).diagnostics


@pytest.mark.parametrize(
    ("listing", "kept"),
    [
        ("1 REM abc\n10 PRINT 1", ""),
        ("1 REM \\{201}\n10 PRINT USR 23760", "1 REM \\{201}"),
        ("10 DEF FN a(x)=x: PRINT FN a(1)", ""),
        ("10 INPUT a: DEF FN a(x)=x: STOP", "10 DEF FN a(x)=x"),
        ("10 LIST\n20 STOP", "10 LIST\n20 STOP"),
        ("10 PRINT PEEK 23757", "10 PRINT PEEK 23757"),
    ],
)
def test_lines_stay_in_memory_only_when_something_can_see_them(listing, kept):
    expected = read_text(kept).programs[0].to_bytes() if kept else b""
    assert use_of(listing).resident.text == expected


@pytest.mark.parametrize(
    ("listing", "pure"),
    [
        ('10 CLEAR 23999: LOAD ""CODE: RANDOMIZE USR 24000', True),
        ('10 BORDER 0: LOAD ""SCREEN$: PAUSE 0: LOAD ""', True),
        ('10 FOR i=1 TO 99: BEEP .1,i: NEXT i: LOAD ""', False),
        ('10 LOAD ""CODE 40000: PRINT "done"', False),
        ('1 REM \\{16}\\{2}hi\n10 LOAD ""CODE: RANDOMIZE USR 32768', True),
        ('10 IF PEEK 2899=159 THEN LOAD "128"\n20 LOAD "48"', True),
        ('10 LOAD ""CODE 23552,900', True),
        ('10 INPUT "name";n$: LOAD n$', False),
        ('10 MERGE "": LOAD ""', False),
    ],
)
def test_a_loader_does_little_but_start_what_it_loads(listing, pure):
    assert use_of(listing).pure_loader == pure


@pytest.mark.parametrize(("body", "is_whole"), [(b"\xf5q+*", False), (b"\xf5+*", True)])
def test_a_damaged_statement_is_left_to_the_rom_unless_that_gives_report_c(body, is_whole):
    source = Source("", [Program("", [Line(10, body)])])
    assert bool(compile_tape(source).fitted) == is_whole
