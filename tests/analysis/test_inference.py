"""What the analyses prove, seen in the forms that variables get and the checks that remain."""

from itertools import pairwise
from string import ascii_lowercase

import pytest

from tapsmith.diagnostics import InternalError
from tapsmith.ir import primitives as op
from tapsmith.ir.builder import build
from tapsmith.ir.nodes import Apply, Block, Constant, Do, Jump
from tapsmith.ir.verifier import verify
from tapsmith.pipeline import compile_tape, emit_ir, translate
from tapsmith.source.reader import read_text
from tapsmith.syntax.parser import parse
from tests.optimise.test_loop_passes import STACKED


def rows(listing, name):
    text = compile_tape(read_text(listing)).explain()
    return [row for row in text.splitlines() if row.split()[:1] == [name]]


@pytest.mark.parametrize(
    ("listing", "name", "form"),
    [
        ("10 FOR i=1 TO 254: POKE 0,i: NEXT i", "i", "byte"),
        ("10 FOR i=0 TO 255: POKE 0,i: NEXT i", "i", "byte"),
        ("10 FOR i=1 TO 300: PRINT i: NEXT i", "i", "word"),
        ("10 LET s=0: FOR i=1 TO 9: LET s=s+PEEK i: NEXT i: PRINT s", "s", "word"),
        ("10 LET s=0: FOR i=1 TO 900: LET s=s+PEEK i: NEXT i: PRINT s", "s", "long"),
        ("10 LET x=0\n20 LET x=x+1: PRINT AT 0,x: GO TO 20", "x", "byte"),
        ("10 LET d=1\n20 LET d=-d: PRINT d: GO TO 20", "d", "signed byte"),
        ("10 LET s=1\n20 LET s=s*75: LET s=s-251*INT (s/251): PRINT s: GO TO 20", "s", "byte"),
        (
            "10 DIM q(8)\n20 LET q(1)=q(1)+1: IF q(1)>9 THEN LET q(1)=0\n30 GO TO 20",
            "q()",
            "byte array",
        ),
        ("10 FOR i=1 TO 2: READ a: PRINT a: NEXT i: READ b: PRINT b: DATA 1,2,.5", "a", "byte"),
        (
            "10 DIM h(9): FOR i=1 TO 999: LET k=PEEK i: LET h(k)=h(k)+1: NEXT i",
            "h()",
            "word array",
        ),
        (
            "10 LET a=PEEK 0\n20 LET b=PEEK a: IF a+b<200 THEN LET a=a+b\n30 GO TO 20",
            "a",
            "byte",
        ),
        ("10 LET x=PEEK 0/3: PRINT x", "x", "float"),
    ],
)
def test_a_variable_gets_the_narrowest_form_that_holds_it(listing, name, form):
    assert any(f"  {form}  " in row for row in rows(listing, name))


def test_each_life_of_a_variable_has_its_own_form():
    found = rows("10 FOR i=0 TO 1 STEP .1: PRINT i: NEXT i\n20 FOR i=1 TO 9: PRINT i: NEXT i", "i")
    assert ["float" in row for row in found] == [True, False]


def test_explain_leaves_out_what_only_a_wrong_guess_would_use():
    found = rows(STACKED, "r()")
    assert ["word array" in row for row in found] == [True]


def test_explain_names_the_line_that_made_a_variable_slow():
    (row,) = rows("10 LET x=1\n20 LET x=x/3\n30 PRINT x: GO TO 20", "x")[-1:]
    assert "line 20" in row


def test_a_subscript_is_checked_only_until_it_has_passed_once():
    text = emit_ir(
        read_text("10 DIM a(9): LET i=PEEK 0: LET a(i)=PEEK 1: LET a(i)=a(i)+1: PRINT a(i)")
    )
    assert (text.count("a!["), text.count("a[")) == (1, 3)


def test_a_computed_jump_keeps_only_the_lines_that_it_can_reach():
    lines = "".join(f'{n} PRINT "at {n}": STOP\n' for n in (100, 150, 200, 300))
    text = emit_ir(read_text("10 GO TO 100+100*(PEEK 0>9)\n" + lines))
    assert [n for n in (100, 150, 200, 300) if f"at {n}" in text] == [100, 200]


def test_code_after_a_check_that_must_fail_is_dropped():
    listing = '10 DIM a(3): LET n={}: IF a(n)=PEEK 0 THEN PRINT "after"'
    assert ["after" in emit_ir(read_text(listing.format(n))) for n in (3, 4)] == [True, False]


def test_functions_that_each_call_the_last_twice_are_not_followed_down_every_path():
    rows = [
        f"{number} DEF FN {name}(x)=FN {last}(x+1)+FN {last}(x*2)"
        for number, (last, name) in enumerate(pairwise(ascii_lowercase), 2)
    ]
    source = read_text("\n".join(["1 DEF FN a(x)=x/3", *rows, "99 PRINT FN z(PEEK 0)"]))
    assert compile_tape(source).blocks and translate(source).text


@pytest.mark.parametrize("fault", ["type", "edge"])
def test_the_verifier_finds_faults(fault):
    program = build(parse(read_text("10 CLS").programs[0]))
    block = program.blocks[1]
    if fault == "type":
        block.body.append(Do(block.origin, [Apply(op.BORDER, Constant("red"))]))
    else:
        block.end = Jump(block.origin, [], [Block(block.origin, block.end)])
    with pytest.raises(InternalError):
        verify(program)
