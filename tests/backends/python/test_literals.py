"""A number that a tape holds more exactly than the ROM would read it."""

import pytest

from tapsmith.backends.python.emit.literals import chance, duration, literal
from tapsmith.ir.nodes import Constant
from tests.backends.python.support import exact_python_of
from zxruntime.basic.numbers.arithmetic import from_literal, nearest
from zxruntime.basic.numbers.functions import beeper_arguments


def test_it_is_written_exactly():
    assert literal(Constant(0.5)).text == "Number.exactly(0.5)"


@pytest.mark.parametrize("pitch", [0, 12, -7])
def test_a_duration_is_plain_if_the_note_is_the_same(pitch):
    assert duration(Constant(nearest(0.05)), Constant(pitch)).text == "0.05"
    assert beeper_arguments(from_literal("0.05"), pitch) == beeper_arguments(nearest(0.05), pitch)


def test_a_chance_is_plain_unless_rnd_can_fall_between_the_two():
    assert chance(Constant(nearest(0.05))).text == "0.05"
    assert chance(Constant(0.5)) is None


def test_the_spellings_that_save_memory_become_numerals():
    text = exact_python_of("10 PRINT AT NOT PI,SGN PI;INT PI;PI/PI;PI-PI;SIN PI")
    assert "zx.print(at(0, 1), 3, 1, 0, zx.sin(zx.PI))" in text
