import subprocess
from pathlib import Path

import pytest

from tapsmith.pipeline import Options, compile_tape
from tapsmith.source.reader import read_source
from tests.backends.z80.asm.test_listing import needs_pasmo
from tests.cli.invoke import run
from tests.end_to_end.processes import EXAMPLES, ROOT, execute

TWO_PROGRAMS = 'Program "one"\n10 PRINT RND*9: INPUT a: LOAD ""\nProgram "two"\n10 PRINT SQR RND\n'


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assembled(listing):
    subprocess.run(["pasmo", listing, "code.bin"], check=True)
    return Path("code.bin").read_bytes()


@needs_pasmo
@pytest.mark.parametrize(
    ("example", "level"),
    [("locksmith", "2"), ("lighthouse", "s"), ("ripple", "2"), ("bricks", "0")],
)
def test_pasmo_assembles_the_listing_to_the_compiled_code(example, level):
    text = (ROOT / "examples" / f"{example}.bas").read_text()
    Path("game.bas").write_text(text)
    run(f"bas2tap game.bas -O{level} --asm game.asm")
    (image,) = compile_tape(read_source("game.bas"), Options(level)).images
    assert assembled("game.asm") == image.code


@needs_pasmo
def test_each_program_of_a_tape_has_a_listing_of_its_own():
    Path("game.bas").write_text(TWO_PROGRAMS)
    run("bas2tap game.bas --asm game.asm")
    first, second = compile_tape(read_source("game.bas")).images
    assert (assembled("game.asm"), assembled("game-2.asm")) == (first.code, second.code)


def test_the_assembly_has_the_basic_lines_as_comments():
    Path("game.bas").write_text("10 FOR i=1 TO PEEK 0\n20 PRINT i: NEXT i\n")
    run("bas2tap game.bas --asm game.asm")
    assert "; 20 PRINT i: NEXT i\n" in Path("game.asm").read_text()


def test_the_explanation_names_the_line_that_made_a_variable_slow():
    Path("game.bas").write_text(
        "10 FOR i=1 TO 9: LET x=i\n20 IF i>4 THEN LET x=i/7\n30 PRINT x: NEXT i"
    )
    rows = {
        row.split()[0]: row for row in run("bas2tap game.bas --explain").stdout.split("\n") if row
    }
    assert "byte" in rows["i"]
    assert "float" in rows["x"] and "line 20" in rows["x"]


def test_the_output_does_not_depend_on_how_python_orders_sets(tmp_path):
    program = """
import sys
from tapsmith.cli import bas2py, bas2tap
for example in sys.argv[1:]:
    for command in (bas2tap, bas2py):
        command.main([example, "-o", "-"], standalone_mode=False)
"""
    first, second = (
        execute("python", "-c", program, *EXAMPLES[:3], folder=tmp_path, PYTHONHASHSEED=seed)
        for seed in "12"
    )
    assert first == second
    assert first.count(b"zx.run(") == 3


def test_the_runtime_imports_neither_the_compiler_nor_skoolkit(tmp_path):
    program = """
import importlib, pkgutil, sys, zxruntime
for module in pkgutil.walk_packages(zxruntime.__path__, "zxruntime."):
    importlib.import_module(module.name)
zxruntime.machine.rom.read_rom(None)
print(*{name.split(".")[0] for name in sys.modules})
"""
    packages = set(execute("python", "-c", program, folder=tmp_path).split())
    assert packages & {b"zxruntime", b"tapsmith", b"skoolkit"} == {b"zxruntime"}
