"""A tape made from a 48K program does on every model what the ROM does on a plain 48K."""

import re
from dataclasses import replace

import pytest
from skoolkit.snapshot import Z80

from tapsmith.backends.z80.link.placement import DoesNotFit
from tapsmith.backends.z80.link.preloading import tokenised_blocks
from tapsmith.diagnostics import CompileError
from tapsmith.output.containers import with_screen
from tapsmith.pipeline import compile_tape
from tapsmith.source.containers.tapes import tape_parts
from tapsmith.source.reader import read_bytes
from tapsmith.syntax.program import Source
from tests.backends.z80.library.system.assembly import image
from tests.backends.z80.library.system.programs import compiled, tape_of
from tests.backends.z80.library.system.test_machine import command
from tests.backends.z80.library.system.test_tapes import code_file
from tests.oracle.models import MODELS, PAGING_LOCKED, load_on, loading_on
from tests.oracle.spectrum import interpret, load
from zxruntime.machine import sysvars
from zxruntime.machine.charset import TOKENS
from zxruntime.machine.rom import ROM_SIZE

IN_128_BASIC = 0x10  # of FLAGS
PICTURE = bytes(range(256)) * 27

#: Each differs between the models when it is interpreted.
SENSITIVE = {
    "graphics T and U": r'10 PRINT "\s\t\u";CHR$ 163: PRINT #1;"\t\u": INPUT "\t";a$: LIST',
    "printer": '10 PRINT "a": LPRINT "b";TAB 9;"c": COPY: LPRINT "d";: PRINT PEEK 23679',
    "printer buffer read": "10 LET s=0: FOR a=23296 TO 23551: LET s=s+PEEK a: NEXT a: PRINT s",
    "printer buffer written": "10 FOR a=23296 TO 23551: POKE a,255: NEXT a: PAUSE 1: PRINT 1/0",
    "paging ports": '10 LET a$="kept": OUT 32765,7: OUT 253,15: OUT 8189,1: PRINT a$',
    "system variables": (
        "10 FOR a=23734 TO 23754: PRINT PEEK a;: NEXT a\n"
        "20 PRINT PEEK 23562,PEEK 23631,PEEK 23635,PEEK 23636,PEEK 23680,PEEK 23681"
    ),
    "channel S redirected": '10 PRINT "a": POKE 23739,111: PRINT "b": POKE 23739,244: PRINT "c"',
    "code in a REM": (
        "1 REM 1234\n10 POKE 23760,1: POKE 23761,42: POKE 23762,0: POKE 23763,201: PRINT USR 23760"
    ),
    "its own lines": "10 FOR a=23755 TO 23770: PRINT PEEK a;: NEXT a",
    "code that jumps to the next statement": (
        "10 CLEAR 49999: FOR a=50000 TO 50006: READ b: POKE a,b: NEXT a\n"
        "20 DATA 237,123,61,92,195,118,27: RANDOMIZE USR 50000: PRINT PEEK 23635"
    ),
    "an error in the ROM's evaluator": '10 LET k=1: INPUT a$: PRINT VAL ("k/(k-"+a$+")")',
    "the prompt of SAVE": '10 DIM a(1): SAVE "x" CODE 0,1: SAVE "y" DATA a()',
    "a very low CLEAR": "10 CLEAR 23999: PRINT PEEK 23730",
    "memory filled": '10 DIM a$(38000): LET a$(38000)="z": PRINT a$(38000)',
}


def assert_same_on_every_model(blocks, expected, keys=""):
    for model in MODELS:
        outcome = load_on(model, blocks, keys, contended=False)
        assert (model, outcome.text, outcome.report) == (model, expected.text, expected.report)
        assert outcome == expected, model
        # With this bit set, a +2A or a +3 resets as it prints the report.
        assert not outcome.memory[sysvars.FLAGS] & IN_128_BASIC, model


def assert_compiled_as_the_48k(*parts, keys=""):
    assert_same_on_every_model(compiled(*parts), interpret(tape_of(*parts), keys), keys)


def snapshot(listing, ramtop, memory):
    program = replace(tape_of(listing).programs[0], ramtop=ramtop, memory=memory)
    return Source("test.z80", [program])


@pytest.mark.parametrize("kind", SENSITIVE)
def test_a_compiled_program_finds_a_plain_48k(kind):
    assert_compiled_as_the_48k(SENSITIVE[kind], keys="1\n")


def test_a_128_is_locked_with_the_48ks_rom_and_ram():
    machine = loading_on("128", compiled("10 STOP"))
    machine.run()
    assert machine.paging == PAGING_LOCKED | 0x10


@pytest.mark.parametrize(
    "first",
    [
        '10 POKE 23296,7: POKE 23562,1: POKE 23739,111: LOAD ""',
        '10 FOR a=23296 TO 23551: POKE a,7: NEXT a: OPEN #4,"s": LOAD ""',
    ],
    ids=["a loader that stays BASIC", "a compiled program"],
)
def test_a_chained_program_keeps_what_the_one_before_it_set_up(first):
    second = "10 LET c=PEEK 23739: CLS: PRINT c,PEEK 23296,PEEK 23562,PEEK 23582"
    assert_compiled_as_the_48k(first, second)


def test_a_loader_that_stays_basic_may_load_code_into_the_printer_buffer():
    code = code_file(b"code", 23296, bytes([1, 42, 0, 201]) + bytes(252))
    assert_compiled_as_the_48k(r'10 LOAD ""CODE: PRINT "\t";USR 23296', code)


@pytest.mark.parametrize("ramtop", [23999, 24100, 24200])
def test_a_chained_program_loads_below_a_very_low_ramtop(ramtop):
    code = code_file(b"x", ramtop + 1, b"abc")
    loader = f'10 CLEAR {ramtop}: LOAD ""CODE: LOAD ""'
    assert_compiled_as_the_48k(loader, code, f"10 PRINT PEEK {ramtop + 1}")


def test_a_loader_further_on_in_a_tape_can_be_loaded_by_itself():
    loader, code = r'10 CLS: LOAD ""CODE: PRINT USR 23296', code_file(b"x", 23296, b"\xc9" * 256)
    blocks = compiled("10 STOP", loader, code)[2:]
    assert_same_on_every_model(blocks, interpret(tape_of(loader, code)))


@pytest.mark.parametrize("spare", range(0, 400, 80))
def test_an_image_that_nearly_fills_memory_loads_when_prog_has_moved(spare):
    def filled(size):
        return image([(10, 1, "call report_9")], constants=f"defs {size},$55", small=True)

    with pytest.raises(DoesNotFit) as too_big:
        filled(42000)
    blocks = filled(42000 - too_big.value.shortfall - spare).blocks
    assert_same_on_every_model(blocks, interpret("10 STOP"))


@pytest.mark.parametrize(
    ("work", "keys"),
    [
        ("INPUT a$: INPUT b: PRINT a$;b", "abc" * 30 + "\n1+(2*(3+z))\n"),
        ("GO SUB 50: STOP\n50 LET z=z+1: IF z<280 THEN GO SUB 50\n60 RETURN", ""),
        ('LET a$="": FOR i=1 TO 100: LET a$=a$+CHR$ (65+i/9): LET b$=a$+"x": NEXT i: PRINT b$', ""),
        ('DIM n(10): LET n(2)=3: PRINT VAL ("n(2)*z+"+STR$ z)', ""),
        ("CIRCLE 99,99,z/9: DRAW 20,20,z/99: PRINT EXP SIN z;ASN (z/999): BEEP .01,z/7", ""),
        ('LET a$=STR$ z: SAVE "x" LINE 30: STOP\n30 CLS: PRINT a$', "y"),
    ],
    ids=["INPUT", "GO SUB", "strings", "VAL", "the calculator", "SAVE"],
)
def test_a_program_that_fits_to_the_byte_still_has_room_to_work(work, keys):
    def listing(size):
        return f'10 DIM z$({size}): LET z=PEEK 0: LET z$(z)="z"\n20 {work}\n90 PRINT z$(z): STOP'

    size, blocks = 41000, None
    while not blocks:
        try:
            blocks = compiled(listing(size), level="s")
        except CompileError as error:
            size -= int(re.sub(r"\D", "", error.diagnostics[0].message))
    expected = interpret(tape_of(listing(size)), keys)
    assert_same_on_every_model(blocks, expected, keys)
    if expected.saved:
        assert_same_on_every_model(load(blocks, keys).saved, load(expected.saved))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("ending", ["STOP", "PRINT VAL a$"])
def test_run_starts_the_program_again_after_a_report(model, ending):
    listing = f'10 POKE 23296,PEEK 23296+1: LET a$="z"+STR$ PEEK 23296: PRINT a$: {ending}'
    machine = loading_on(model, compiled(listing))
    report = machine.run().report
    assert report == interpret(listing).report
    for run in (2, 3):
        command(machine, bytes([TOKENS["RUN"]]))
        again = machine.run()
        assert (again.text, again.report) == (f"z{run}", report)


@pytest.mark.parametrize("saved_on", ["48", "128", "IF1"])
def test_a_copy_saved_on_one_model_loads_on_the_others(saved_on):
    listing = '10 LET a$=STR$ PEEK 0: SAVE "x" LINE 20: STOP\n' r'20 CLS: PRINT a$;"\t": COPY'
    copy = load_on(saved_on, compiled(listing), "y").saved
    assert_same_on_every_model(copy, load(interpret(listing, "y").saved))


@pytest.mark.parametrize(
    ("ramtop", "memory"),
    [
        (39999, {40000: b"abc" * 8512}),
        (23990, {23991: b"abc" * 13848}),
    ],
)
def test_a_tokenised_snapshot_gets_its_memory_back(ramtop, memory):
    source = snapshot(rf'10 PRINT "\t";PEEK {min(memory)},PEEK 23730,PEEK 23635', ramtop, memory)
    assert_same_on_every_model(tokenised_blocks(source.parts), interpret(source))


def test_a_tokenised_snapshot_keeps_its_memory_when_it_is_compiled_later():
    listing = "10 INPUT a: PRINT SIN PEEK a;PEEK 23731"
    source = snapshot(listing, 29999, {30000: b"abc" * 11845})
    tokenised = Source("x.tap", tape_parts(tokenised_blocks(source.parts)))
    keys = "65000\n"
    assert_same_on_every_model(compile_tape(tokenised).blocks, interpret(source, keys), keys)


def test_a_snapshot_whose_stack_is_among_its_graphics_loads():
    listing = (
        '10 IF PEEK 23730=87 THEN CLEAR 65535: POKE USR "a",9: STOP\n'
        r'20 PRINT "\a";PEEK 23730'
    )
    saved = Z80(ram=list(interpret(listing).memory[ROM_SIZE:]))
    source = read_bytes(bytes(saved.data()), "x.z80")
    expected = interpret(source)
    assert (expected.text, expected.screen[0]) == ("#255", 9)
    assert_same_on_every_model(tokenised_blocks(source.parts), expected)
    assert_same_on_every_model(compile_tape(source).blocks, expected)


@pytest.mark.parametrize("listing", ["10 PRINT USR 40000", '10 LOAD ""CODE: PRINT USR 40000'])
def test_a_compiled_snapshot_gets_its_memory_back(listing):
    source = snapshot(listing, 39999, {40000: bytes([1, 42, 0, 201])})
    source = replace(source, parts=[*source.parts, *code_file(b"x", 50000, b"x")])
    assert_same_on_every_model(compile_tape(source).blocks, interpret(source))


@pytest.mark.parametrize("make", [compiled, lambda text: tokenised_blocks(tape_of(text).parts)])
def test_a_tape_with_a_picture_runs_as_one_without(make):
    listing = r'10 CLS: PRINT "\t";PEEK 23635,PEEK 23296: STOP'
    blocks = with_screen(make(listing), PICTURE)
    assert_same_on_every_model(blocks, interpret(listing))
    for model in MODELS:
        assert load_on(model, blocks[:4]).screen == PICTURE


def test_a_program_that_keeps_its_picture_has_the_48ks_lower_screen():
    listing = '10 PRINT "upper": PRINT #0;"lower": PAUSE 1'
    blocks = with_screen(tokenised_blocks(tape_of(listing).parts), PICTURE)
    assert_same_on_every_model(blocks, load(blocks))


@pytest.mark.parametrize("uses_128", ['PLAY "a"', 'SAVE !"x" CODE 0,1', "OUT 32765,PEEK 23388"])
def test_a_tokenised_128_program_is_left_in_128_basic(uses_128):
    listing = f'10 CLS: READ a$: DATA "read": PRINT a$;PEEK 40000;RND: {uses_128}: STOP'
    source = snapshot(listing, 39999, {40000: b"*"})
    outcome = load_on("128", with_screen(tokenised_blocks(source.parts), PICTURE))
    assert (outcome.text, outcome.report) == ("read42.0011291504", "9 STOP statement, 10:6")
    assert outcome.memory[sysvars.FLAGS] & IN_128_BASIC


def test_a_loader_of_machine_code_that_pages_is_left_in_128_basic():
    pages = code_file(b"x", 30000, bytes([0x01, 0xFD, 0x7F, 0x3E, 0x10, 0xED, 0x79, 0xC9]))
    machine = loading_on("128", compiled('10 CLEAR 29999: LOAD ""CODE: RANDOMIZE USR 30000', pages))
    assert machine.run().report == "0 OK, 10:3"
    assert not machine.paging & PAGING_LOCKED


def test_a_tape_with_our_loaders_is_copied_unchanged_when_it_is_compiled_again():
    blocks = with_screen(compiled('10 LOAD ""', "10 PRINT 1"), PICTURE)
    assert compile_tape(Source("x.tap", tape_parts(blocks))).blocks == blocks
