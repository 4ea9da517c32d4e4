"""Long functions are divided into phases, and every function gets a name."""

import ast

import pytest

from tapsmith.backends.python.structure.names import name_from
from tests.backends.python.support import exact_python_of, python_of


def functions(text):
    found = (node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef))
    return {node.name: node.end_lineno - node.lineno + 1 for node in found}


def section(start, statement):
    return "".join(f"{start + n} {statement}\n" for n in range(1, 26))


GAME = (
    "10 REM Dodge\n100 REM Initialise\n105 LET score=0\n"
    + section(110, "POKE 60000,score")
    + "200 REM Move the ship, and test for a hit\n"
    + section(200, "LET score=score+INT (RND*2)")
    + "300 REM Show the score\n"
    + section(300, "PRINT AT 0,0;score")
    + "330 IF score<=25 THEN GO TO 200\n400 REM Game over\n"
    + section(400, "PRINT score;")
)


def test_a_long_program_is_divided_at_its_rems():
    text = exact_python_of(GAME)
    lengths = functions(text)
    assert list(lengths) == ["main", "initialise", "move_the_ship", "show_the_score", "game_over"]
    assert lengths["main"] < 12
    assert text.startswith('"""Dodge. ')


def test_a_sections_heading_is_not_the_programs_title():
    assert python_of("10 REM Init program\n20 CLS").startswith('"""Translated from')


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("drawMaze", "draw_maze"),
        ("Set the colours, and define the pegs", "set_the_colours"),
        ("Add the guess and its pegs to the board", "add_guess"),
        ("Move every ghost one step closer", "move_every_ghost_one"),
        ("The ends of the bat steer the ball", "ends_of_bat_steer"),
        ("1982", ""),
        ("fn a", ""),
    ],
)
def test_a_name_is_the_first_phrase(text, name):
    assert name_from(text) == name


@pytest.mark.parametrize(
    ("listing", "name"),
    [
        ("10 GO SUB @wipe: STOP\n@wipe:\n50 REM Other words\n60 CLS: RETURN", "wipe"),
        ("10 GO SUB 50: REM Wipe it\n20 STOP\n50 CLS: RETURN", "wipe_it"),
        ("10 GO SUB 50: STOP\n49 REM Wipe it\n50 CLS: RETURN", "wipe_it"),
        ("10 GO SUB 50: STOP\n50 CLS: REM Wipe it\n60 RETURN", "wipe_it"),
        ('10 GO SUB 50: STOP\n50 PRINT "** GAME OVER **": RETURN', "show_game_over"),
        ('10 GO SUB 50: STOP\n50 INPUT "Your name? ";n$: RETURN', "ask_your_name"),
        ('10 GO SUB 50: STOP\n50 IF INKEY$="" THEN GO TO 50\n60 RETURN', "wait_for_key"),
        ('10 GO SUB 50: STOP\n50 POKE USR "a",1: RETURN', "define_graphics"),
        ("10 GO SUB @go: STOP\n@go:\n50 CLS: RETURN", "go"),
        ("10 GO SUB @fn_x: STOP\n@fn_x:\n50 CLS: RETURN", "label_fn_x"),
        ("10 GO SUB @a_b_c_d_of_e: STOP\n@a_b_c_d_of_e:\n50 CLS: RETURN", "a_b_c_d_of_e"),
        ("10 GO SUB 50: STOP\n49 REM LET y=80\n50 BEEP .1,0: RETURN", "make_sound"),
        ('10 GO SUB 50: STOP\n50 PRINT "You can\'t go that way": RETURN', "show_cant_go_way"),
        ('10 LET x=1: GO SUB 50: STOP\n50 LET x=x+1: PRINT AT 1,x;"*": RETURN', "move_x"),
        ('10 LET a$="": GO SUB 50: STOP\n50 LET a$=a$+"*": PRINT AT 1,LEN a$: RETURN', "move_a"),
        ("10 LET x=1: GO SUB 50: PRINT x: STOP\n50 LET x=x+1: RETURN", "update_x"),
    ],
)
def test_a_function_is_named_by_its_label_or_rem_or_by_what_it_does(listing, name):
    assert list(functions(python_of(listing))) == ["main", name]


def test_a_function_returns_all_that_it_sets_or_none_of_it():
    text = exact_python_of(
        "10 GO SUB 50: PRINT a;b;c;d: STOP\n50 LET a=1: LET b=2: LET c=3: LET d=4: RETURN"
    )
    assert "def set_up() -> None:\n    global a, b, c, d\n" in text


def test_machine_code_finds_a_variable_that_an_earlier_phase_set():
    first_name = "42,75,92,78,6,0,201"  # ld hl,(VARS); ld c,(hl); ld b,0; ret
    text = exact_python_of(
        '10 LET z$="a"\n'
        + section(100, "PRINT z$;")
        + "200 CLS\n"
        + section(200, "PRINT 2;")
        + "300 CLS\n"
        + "".join(f"{301 + n} POKE {60000 + n},{x}\n" for n, x in enumerate(first_name.split(",")))
        + "400 PRINT USR 60000"
    )
    assert len(functions(text)) > 2


def test_a_phase_has_one_handler_for_all_its_calls():
    text = exact_python_of(
        "10 LET n=0\n20 PRINT AT 0,0;n\n"
        + section(100, "GO SUB 500")
        + "200 STOP\n500 LET n=n+1: IF n=9 OR n=20 THEN GO TO 20\n510 RETURN"
    )
    assert text.count("except GoTo20:") == 1
