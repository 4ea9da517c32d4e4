"""The module as a whole: its tidiness, its safety and its pace."""

import ast
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tapsmith import running
from tapsmith.pipeline import translate
from tapsmith.source.reader import read_text
from tapsmith.syntax.program import Source
from tests.backends.python.support import exact_python_of, has_dispatch_loop, python_of
from tests.oracle.differential import on_rom
from tests.oracle.spectrum import interpret
from zxruntime.basic import zx

ROOT = Path(__file__).parents[3]
EXAMPLES = sorted(ROOT.glob("examples/*.bas"))


@pytest.fixture(scope="module")
def examples():
    return {path.stem: python_of(path.read_text()) for path in EXAMPLES}


_WORDS = "word " * 30
_SUM = "+".join(f"SIN (a*{n})*PEEK (15616+a+{n})" for n in range(6))
LONG_LINES = f"""10 INPUT a: DIM b(9): DEF FN f(x)={_SUM}
20 PRINT "{_WORDS}": PRINT AT 0,0;"{_WORDS}";{_SUM}: LET b(a)=FN f({_SUM})
30 IF {_SUM}>1 AND a<{_SUM} THEN IF b(a+{_SUM}) THEN FOR i=1 TO {_SUM}: PRINT i: NEXT i
34 LET k$=CHR$ (64+a)
35 IF (k$="A" OR k$="{"b" * 30}") AND a<123456 AND a>-123456 THEN PRINT k$
40 PRINT (1<2)<5;"" AND PEEK a: LET u=u
"""


def test_long_lines_are_broken_and_still_do_what_the_rom_does():
    assert max(map(len, exact_python_of(LONG_LINES, "1\n").splitlines())) <= 88


@pytest.mark.parametrize(
    "command", [["check"], ["format", "--check"], ["format", "--check", "--line-length", "320"]]
)
def test_ruff_finds_nothing_to_change(examples, tmp_path, command):
    for name, text in {**examples, "long": python_of(LONG_LINES)}.items():
        (tmp_path / f"{name}.py").write_text(text, encoding="utf-8")
    arguments = [sys.executable, "-m", "ruff", *command, "--isolated", "--no-cache", tmp_path]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


MIXED_TYPES = """10 LET v=PEEK 0>1: IF v THEN LET v=7
20 LET i=PI: PRINT i;v: FOR i=1 TO 3: PRINT "abc"(i): NEXT i: DIM a(2): LET a(1)=i/7
30 IF a(1)>9 THEN LET a(1)=9
40 GO SUB 50: STOP
50 PRINT 1: POKE 70000,0: RETURN
"""
TWO_TYPES = """#! Program "a"
10 DEF FN f()=n: LET n=1: PRINT FN f(): LOAD ""
#! Program "b"
10 DEF FN f()=n: LET n=PI: PRINT FN f()
"""


def test_mypy_finds_no_mistake(examples, tmp_path):
    others = {"long": python_of(LONG_LINES), "mixed": exact_python_of(MIXED_TYPES)}
    others["tape"] = python_of(TWO_TYPES)
    for name, text in (examples | others).items():
        (tmp_path / f"{name}.py").write_text(text, encoding="utf-8")
    arguments = [sys.executable, "-m", "mypy", "--config-file=", "--follow-imports=silent", "."]
    environment = {**os.environ, "MYPYPATH": str(ROOT / "runtime")}
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=tmp_path, env=environment)
    assert done.returncode == 0, done.stdout


def test_no_example_needs_a_dispatch_loop(examples):
    assert [name for name, text in examples.items() if has_dispatch_loop(text)] == []


def test_the_same_listing_gives_the_same_text(examples):
    assert {path.stem: python_of(path.read_text()) for path in EXAMPLES} == examples


def test_importing_a_module_runs_nothing(examples):
    namespace = {"__name__": "locksmith"}
    with zx.Spectrum() as spectrum:
        exec(examples["locksmith"], namespace)
    assert callable(namespace["main"])
    assert spectrum.text == ""


def test_text_from_the_listing_stays_text():
    nasty = r"\\ ''' {x} \{10} \{13} \{200} # 99"
    listing = f'10 REM """); {nasty}\n20 REM noqa\n30 PRINT """ \' \\\\ {{x}} # 99";1/(PEEK 0-243)'
    exact_python_of(listing)
    source = Source('""";\nimport os #\\.bas', read_text(listing).parts)
    module = ast.parse(text := translate(source).text)
    kinds = [ast.Expr, ast.ImportFrom, ast.ImportFrom, ast.FunctionDef, ast.Assign, ast.If]
    assert [type(node) for node in module.body] == kinds
    assert "# 'noqa'" in text


def test_chained_programs_share_one_module():
    first, second = read_text('10 LET a=1: LOAD ""'), read_text("10 PRINT 2: PRINT a")
    source = Source("two.tap", [*first.parts, replace(second.programs[0], start=10)])
    outcome, expected = running.run(source, "python"), interpret(source)
    assert (str(outcome.report), outcome.screen) == (expected.report, expected.screen)


@pytest.mark.parametrize(
    "listing",
    [
        "10 FOR i=1 TO 500: NEXT i",
        "10 LET n=0\n20 LET n=n+1: PRINT AT 5,n-30*INT (n/30);n: IF n<90 THEN GO TO 20",
        "10 DIM a(9): FOR i=1 TO 40: GO SUB 50: NEXT i: STOP\n"
        "50 FOR j=1 TO 9: LET a(j)=a(j)+j*i: NEXT j: RETURN",
    ],
)
def test_spectrum_time_passes_as_it_does_on_the_rom(listing):
    outcome = running.run(listing, "python")
    assert outcome.tstates == pytest.approx(interpret(listing).tstates, rel=0.2)


def test_an_endless_loop_still_meets_the_time_limit():
    assert on_rom("10 GO TO 10").end == running.run("10 GO TO 10", "python", max_seconds=1).end


def test_the_manual_shows_what_bas2py_writes():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    listing, shown = (
        re.search(f"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("basic", "python")
    )
    assert translate(Source("guess.bas", read_text(listing).parts)).text == shown


@pytest.mark.parametrize("ramtop", [23900, 24010])
def test_a_clear_with_no_room_for_the_lines_is_report_m(ramtop):
    exact_python_of(f"10 REM {'x' * 150}\n20 CLEAR {ramtop}: STOP")
