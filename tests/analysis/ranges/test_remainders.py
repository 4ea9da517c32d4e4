"""A sum that hides a remainder has its range. It keeps the ROM's value, as do look-alikes."""

import pytest

from tapsmith.ir.builder import build
from tapsmith.ir.nodes import Assign
from tapsmith.optimise.passes import FOR_PYTHON, run_passes
from tapsmith.source.reader import read_text
from tapsmith.syntax.parser import parse
from tests.oracle.differential import assert_same

START = "10 DIM s(2): FOR i=1 TO 40: LET c=PEEK i: LET m=3+PEEK (i+9): "
REMAINDERS = {
    "LET r=1+c-6*INT (c/6)": (1, 6),
    "LET r=c-13*INT ((c-1)/13)": (1, 13),
    "LET r=2*c-INT (c/5)*10+1": (1, 9),
    "LET r=INT (c/m)*m+300-c": (45, 300),
    "LET q=INT ((c+2)/3): LET r=c-3*q+3": (1, 3),
    "LET q=INT ((c-1)/9)+1: LET r=c-9*(q-1)": (1, 9),
    "LET s(1)=INT ((c+12)/13): LET r=c-s(1)*13+13": (1, 13),
}
LOOK_ALIKES = [
    "LET r=1+c/2-6*INT (c/2/6)",
    "LET r=1+c-5*INT (c/6)",
    "LET r=1+c+c-6*INT (c/6)",
    "LET r=1+c-(m-99)*INT (c/(m-99))",
    "LET q=INT ((c+2)/3): LET c=m: LET r=c-3*q+3",
    "LET s(1)=INT ((c+2)/3): LET s(1+(c>9))=0: LET r=c-3*s(1)+3",
    "LET k=1: LET s(k)=INT ((c+2)/3): LET k=2: LET r=c-3*s(k)+3",
    "LET r=1+INT (RND*99)-6*INT (INT (RND*99)/6)",
]


@pytest.mark.parametrize("work", REMAINDERS)
def test_its_range(work):
    program = build(parse(read_text(f"{START}{work}: NEXT i").programs[0]))
    run_passes(FOR_PYTHON, program)
    (setting,) = (
        x for x in program.statements() if isinstance(x, Assign) and x.variable.name == "r"
    )
    assert setting.operands[0].range[:2] == REMAINDERS[work]


@pytest.mark.parametrize("work", [*REMAINDERS, *LOOK_ALIKES])
def test_its_value(work):
    assert_same(f'{START}{work}: PRINT r;" ";: NEXT i', ["z80-2"])
