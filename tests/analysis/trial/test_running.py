"""A trial run is short and repeatable, sees all of a long program, and follows a recording."""

import pytest

from tapsmith.analysis.timing.frequency import HOT, weigh_blocks
from tapsmith.analysis.trial.profile import Profile
from tapsmith.analysis.trial.running import Training, run_trial
from tapsmith.ir.builder import build
from tapsmith.ir.printer import display_name
from tapsmith.optimise.passes import FOR_PYTHON, run_passes
from tapsmith.source.reader import read_text
from tapsmith.syntax.parser import parse
from zxruntime.machine.recording import Recording


class Trial:
    def __init__(self, listing, recording=None):
        (listing,) = read_text(listing).programs
        self.program, self.profile = build(parse(listing)), Profile()
        run_passes(FOR_PYTHON, self.program)
        recording = recording and Recording.from_text(f"tapsmith-keys 2\n{recording}")
        run_trial(self.program, Training(listing, recording), self.profile)
        self.seen = {display_name(each): seen for each, seen in self.profile.values.items()}
        self.counts = {block.origin.line: count for block, count in self.profile.counts.items()}

    def span(self, name):
        return self.seen[name].low, self.seen[name].high


def test_it_tries_again_until_the_clock_suits_the_program():
    trial = Trial("10 DIM a(4): LET a(PEEK 23672)=1\n20 FOR i=1 TO 50\n30 LET t=i: NEXT i")
    assert trial.span("t") == (1, 50)


@pytest.mark.parametrize("use", ["PLOT 0,y", "LET p=POINT (0,y)"])
def test_a_pixel_off_the_screen_ends_a_run(use):
    trial = Trial(f"10 FOR i=170 TO 300: LET y=i: {use}: LET t=i+POINT (0,0): NEXT i")
    assert trial.span("t") == (170, 175)


def test_it_sees_values_sizes_and_counts():
    trial = Trial("10 DIM a(PEEK 15616+7): FOR i=1 TO 7\n20 LET a(i)=9-i*i: LET h=i/2: NEXT i")
    assert trial.span("a()") == (-40, 8)
    assert trial.seen["a()"].whole and not trial.seen["h"].whole
    assert list(trial.profile.sizes.values()) == [7]
    assert max(trial.counts.values()) == 7
    assert trial.profile.is_repeatable


@pytest.mark.parametrize(
    ("work", "value"),
    [
        ('DIM a$(2,3): LET a$(2)="abcd": LET a$(2,1 TO 2)="x": LET r=CODE a$(2,2)+LEN a$(1)', 35),
        ("READ r: READ r: RESTORE: READ s: DATA 4,r*2", 8),
        ("DEF FN f(x)=x*k: LET k=3: LET r=FN f(PEEK 15616+5)", 15),
        ("POKE 40000,9: LET r=PEEK 40000", 9),
        ('PRINT AT 3,4; INK 2;"ab": LET r=ATTR (3,5)+CODE SCREEN$ (3,5)', 58 + 98),
        ("PLOT 5,5: DRAW 9,0: LET r=POINT (8,5)+2*POINT (8,6)", 1),
        ("PLOT 5,5: PLOT 6,5: PLOT INVERSE 1;5,5: LET r=POINT (5,5)+2*POINT (6,5)", 2),
        ("PLOT 5,5: OVER 1: DRAW 4,0: DRAW -2,0: LET r=POINT (7,5)+2*POINT (9,5)", 2),
        ('PRINT AT 1,1;"L": LET r=POINT (9,165)+2*POINT (10,165)', 1),
        ("RANDOMIZE 1: LET r=INT (RND*65536)", 149),
        ('LET a$="\');import os#": LET r=LEN a$', 13),
    ],
)
def test_it_does_roughly_what_a_spectrum_does(work, value):
    assert Trial(f"10 FOR i=1 TO 1: {work}: NEXT i\n20 GO SUB 30\n30 STOP").seen["r"].high == value


@pytest.mark.parametrize(
    "long_start",
    [
        "10 FOR i=1 TO 30000: FOR j=1 TO 30000: LET s=s+1: NEXT j: NEXT i",
        "10 LET s=s+1: IF s<1e9 THEN GO TO 10",
        "10 LET n=40: GO SUB 12: GO TO 20\n"
        "12 LET s=s+1: IF n THEN LET n=n-1: GO SUB 12: GO SUB 12: LET n=n+1\n14 RETURN",
    ],
    ids=["FOR", "GO TO", "recursion"],
)
def test_it_cuts_long_work_short_to_see_what_follows(long_start):
    trial = Trial(f"5 LET s=0\n{long_start}\n20 FOR k=1 TO 50: LET t=k*k: NEXT k")
    assert trial.span("t") == (1, 2500)
    assert trial.seen["s"].growing and not trial.seen["t"].growing


@pytest.mark.parametrize(
    "listing",
    [
        "10 GO TO 10",
        "10 GO SUB 10",
        "10 LET x=2\n20 LET x=x*x: GO TO 20",
        '10 LET a$="x"\n20 LET a$=a$+a$: GO TO 20',
        "10 DIM a(9000,9000): GO TO 10",
        "10 INPUT a: PAUSE 0: RANDOMIZE USR a: GO TO 10",
        "10 PRINT FN z(PEEK 0): GO TO 10\n20 DEF FN a(x)=x\n"
        + "\n".join(
            f"{n} DEF FN {chr(n)}(x)=FN {chr(n - 1)}(x)-FN {chr(n - 1)}(x)" for n in range(98, 123)
        ),
    ],
)
def test_it_always_ends(listing):
    assert Trial(listing).counts


GUESSING = "10 INPUT n: LET k=CODE INKEY$\n20 FOR i=1 TO n: LET s=i: NEXT i"


def test_made_up_answers_are_the_same_every_time():
    first, second = Trial(GUESSING), Trial(GUESSING)
    assert first.seen == second.seen
    assert first.profile.made_up_answers and not first.profile.is_repeatable


def test_a_recording_gives_the_answers():
    trial = Trial(GUESSING, "key 55\nkey 57\nkey 12\nkey 48\nkey 48\nkey 13\ninkey q")
    assert trial.span("s") == (1, 700)
    assert trial.span("k") == (ord("q"), ord("q"))
    assert not trial.profile.made_up_answers


def test_a_loop_that_its_shape_hides_is_found_to_be_hot():
    trial = Trial(
        "10 LET n=0\n20 IF n<0 THEN PAUSE 0\n30 LET n=n+1-PEEK 15616: IF n<900 THEN GO TO 20"
    )
    weights = []
    for profile in (Profile(), trial.profile):
        weigh_blocks(trial.program, profile)
        weights.append(max(block.weight for block in trial.program.blocks))
    assert weights[0] < HOT < weights[1]


def test_a_jump_that_could_close_a_loop_does_not_outweigh_the_real_one():
    trial = Trial(
        "10 FOR g=1 TO 8\n20 IF PEEK 15616 THEN GO TO 20\n30 IF PEEK 15616 THEN GO TO 20\n"
        "40 IF PEEK 15616 THEN GO TO 10\n50 NEXT g\n60 FOR i=1 TO 500\n70 LET t=i: NEXT i"
    )
    weigh_blocks(trial.program, trial.profile)
    assert max(trial.program.blocks, key=lambda block: block.weight).end.origin.line == 70
