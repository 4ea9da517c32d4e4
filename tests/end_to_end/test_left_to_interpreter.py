"""A program that compiled code cannot run goes on the tape as BASIC, and does what the ROM does."""

import pytest

from tapsmith.diagnostics import CompileError
from tapsmith.pipeline import Options, compile_tape, translate
from tapsmith.source.reader import read_text
from tests.end_to_end.processes import execute
from tests.oracle.models import load_on
from tests.oracle.outcomes import SECONDS, first_difference, on_rom

JUMP_BY_POKE = '10 POKE 23618,30: POKE 23619,0: POKE 23620,2\n30 PRINT "no": PRINT "yes"'
LISTINGS = {
    "a jump by POKE": JUMP_BY_POKE,
    "a POKE to its own line": '10 PRINT "a": POKE 23761,98: LIST',
    "a loop only in its machine code": (
        "10 POKE 23620,255: POKE 6e4,11: POKE 60001,120: POKE 60002,177: POKE 60003,32\n"
        "20 POKE 60004,251: POKE 60005,201: CLS: PRINT USR 6e4;USR 6e4"
    ),
    "MERGE in what looks like a loader": (
        '#! Program "main"\n#! Auto 10\n10 MERGE "": GO TO 100\n'
        '#! Program "more"\n100 PRINT "merged"'
    ),
    "lines that were saved as its variables": (
        '#! Program "a"\n#! Auto 1\n#! Variables 00020500f52278220d\n1 PRINT "w"'
    ),
    "machine code that loads the next program": (
        '#! Program "a"\n#! Auto 1\n1 FOR a=6e4 TO 60015: READ b: POKE a,b: NEXT a\n'
        "2 DATA 221,33,0,64,17,9,0,62,255,55,205,86,5,48,241,201: RANDOMIZE USR 6e4\n"
        '#! Program "b"\n1 PRINT "x"'
    ),
    "an FN that overwrites its own argument": (
        "10 DEF FN m(a,b)=a+b: DEF FN n()=FN m(5,6): PRINT FN m(1,FN n())"
    ),
    "an array that leaves no room for code": (
        "10 DIM a(8200): LET n=PEEK 0: LET a(n)=SIN n: PRINT a(n)"
    ),
}


@pytest.mark.parametrize("model", ["48", "128", "TR-DOS"])
@pytest.mark.parametrize("name", LISTINGS)
def test_it_does_what_the_rom_does(name, model):
    compiled = compile_tape(read_text(LISTINGS[name]))
    assert "left to the interpreter" in compiled.summary
    assert "as BASIC" in compiled.warnings[-1].help
    expected = on_rom(LISTINGS[name])
    assert expected.report.startswith("0")
    assert first_difference(expected, load_on(model, compiled.blocks, "", SECONDS)) is None


def test_the_programs_before_it_are_still_compiled():
    first = '#! Program "a"\n#! Auto 10\n10 FOR i=1 TO 3: PRINT i: NEXT i: LOAD ""\n'
    listing = f'{first}#! Program "b"\n#! Auto 10\n{JUMP_BY_POKE}'
    compiled = compile_tape(read_text(listing))
    assert [bool(each) for each in compiled.images] == [True, False]
    assert compiled.summary.endswith("1 program left to the interpreter, because of line 10")
    assert first_difference(on_rom(listing), load_on("48", compiled.blocks, "", SECONDS)) is None


def test_a_later_program_is_compiled_unless_it_may_be_loaded_by_that_one():
    later = '\n#! Program "b"\n#! Auto 10\n10 FOR i=1 TO 3: PRINT i: NEXT i'
    first = f'#! Program "a"\n#! Auto 10\n{JUMP_BY_POKE}'
    assert list(compile_tape(read_text(first + later)).fitted) == [1]
    assert not compile_tape(read_text(f'{first}: STOP\n40 LOAD ""{later}')).fitted


def test_machine_code_from_elsewhere_starts_on_a_plain_48k_with_a_clear_screen():
    listing = '#! Program "a"\n#! Auto 1\n#! Variables 2a535c444dc9\n1 PRINT USR 23773'
    compiled = compile_tape(read_text(listing))
    assert "copied unchanged" in compiled.summary
    found = load_on("TR-DOS", compiled.blocks, "", SECONDS)
    assert found.text.split()[0] == "23755"


def test_it_is_refused_if_it_must_be_compiled_or_translated():
    with pytest.raises(CompileError, match="NEWPPC"):
        compile_tape(read_text(JUMP_BY_POKE), Options(way="whole"))
    with pytest.raises(CompileError, match="own lines"):
        translate(read_text(LISTINGS["a POKE to its own line"]))


def test_checking_agrees_with_compiling(tmp_path):
    (tmp_path / "big.bas").write_text(LISTINGS["an array that leaves no room for code"])
    assert b"too big" in execute("bas2tap", "big.bas", "--check", "-e", folder=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["big.bas"]
