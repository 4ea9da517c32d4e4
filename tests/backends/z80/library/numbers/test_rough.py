"""A rough number's error bound holds the ROM's value, and is not needlessly wide."""

import math
import random
from ast import literal_eval
from contextlib import suppress

import pytest

from tapsmith.backends.z80.asm.instructions import Words
from tapsmith.backends.z80.link.routines import library
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import derive, load
from tapsmith.ir.nodes import Apply, Constant, Variable
from tapsmith.ir.ranges import ANY
from tapsmith.optimise.rough_errors import LARGEST
from tapsmith.optimise.rough_steps import Steps
from tests.backends.z80.library.numbers.support import (
    EFFORT,
    registers_for,
    signed,
)
from tests.oracle.library import Routines
from zxruntime.basic.numbers import arithmetic
from zxruntime.basic.numbers.arithmetic import nearest
from zxruntime.machine.reports import BasicError

TABLES = {
    "sine_table": lambda x: math.sin(x * math.pi / 2),
    "logarithm_table": lambda x: math.log2(1 + x),
    "arctangent_table": lambda x: math.atan(x) * 4 / math.pi,
    "power_table": lambda x: 2**x - 1,
    "root_table": lambda x: math.sqrt(max(1 + 2 * x, 4 * x)) - 1,
}
FUNCTIONS = (op.SIN, op.COS, op.TAN, op.ATN, op.EXP, op.LN, op.SQR, op.NEGATE, op.ABS)
OPERATORS = (op.ADD, op.SUBTRACT, op.MULTIPLY, op.DIVIDE)
WHOLES = {
    op.ROUGH_FLOOR: arithmetic.integer,
    op.ROUGH_ROUND: arithmetic.rounded,
    op.ROUGH_SIGN: arithmetic.sign,
}


class Rough:
    def __init__(self):
        self.routines = Routines(*(each.name for each in op.ROUGH))

    def do(self, step, number=None, **registers):
        registers |= {} if number is None else registers_for(number)
        assert not self.routines.call(f"rough_{step}", **registers).report

    def run(self, steps):
        for step in steps:
            given = {}
            for parameter, operand in zip(step.primitive.takes, step.operands, strict=True):
                name = {op.BYTE: "a", op.WORD: "hl", op.NUMBER: "number"}[parameter]
                given[name] = value_of(operand)
            if step.primitive is not op.ROUGH_SURE:
                self.do(step.primitive.name.removeprefix("rough_"), **given)

    def is_sure(self):
        self.do("sure")
        return bool(self.routines["a"])

    def number(self):
        """Its value, and that of its last place."""
        *magnitude, exponent, sign = self.routines.machine.memory[
            self.routines.symbols["rough_value"] :
        ][:5]
        place = 2.0 ** (exponent - 128 - 24)
        return int.from_bytes(magnitude, "little") * (-place if sign & 0x80 else place), place


@pytest.fixture(scope="module")
def rough():
    return Rough()


def any_number(rng):
    size = rng.choice((1, 1, 4, 4, 300, 2.0 ** rng.randint(-80, 40), 1e38))
    near_whole = rng.randint(-9, 9) / 2 + rng.uniform(-1, 1) * 2.0 ** -rng.randint(8, 33)
    choices = (rng.uniform(0, size), rng.uniform(-size, size), near_whole)
    return rng.choice((*map(nearest, choices), rng.randint(-2, 99), 2.0 ** rng.randint(-9, 9)))


def unknown(value):
    """A variable that the steps know nothing of. Its name is its value."""
    return load(Variable(repr(value)), ANY)


def formula(rng, depth):
    if not depth:
        return rng.choice((unknown, unknown, Constant))(any_number(rng))
    operation = rng.choice([*FUNCTIONS, *OPERATORS, *OPERATORS, op.POWER])
    operands = [formula(rng, depth - 1), formula(rng, rng.randrange(depth))]
    if operation is op.POWER and rng.random() < 0.5:
        return derive(operation, operands[0], Constant(rng.choice((2, 3, 4, 0.5))))
    return derive(operation, *rng.sample(operands, 2)[: len(operation.takes)])


def value_of(node):
    if isinstance(node, Apply):
        return node.primitive.fold(*map(value_of, node.operands))
    return node.value if isinstance(node, Constant) else literal_eval(node.variable.name)


def steps_for(node):
    steps = Steps({})
    steps.scale(steps.evaluate(node))
    return steps


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_its_function_rounded_up(name):
    items = library().items(library().sections[name][0])
    words = [word for item in items if isinstance(item, Words) for word in item.values]
    assert words == [math.ceil(65536 * TABLES[name](n / 128) - 1e-9) % 65536 for n in range(129)]


def test_the_library_has_the_slots_that_the_optimiser_uses():
    assert library().constant("ROUGH_SLOTS") == op.ROUGH_SLOTS


def test_the_roms_value_is_within_the_error_and_has_the_same_whole_part(rough):
    rng, sure = random.Random(1), 0
    for _ in range(count := 1500 * EFFORT):
        steps = steps_for(node := formula(rng, rng.randint(0, 4)))
        with suppress(BasicError):  # from a part that is worked out exactly
            rough.is_sure()
            rough.run(steps.steps)
            if not rough.is_sure() or steps.error >= LARGEST:
                continue
            sure += check(rough, steps, node, rng.choice(list(WHOLES)))
    assert sure > count / 3


def check(rough, steps, node, last):
    try:
        exact = value_of(node)
    except BasicError:
        pytest.fail("the ROM gives a report")
    value, place = rough.number()
    assert abs(value - exact) <= steps.error * place, [x.primitive for x in steps.steps]
    steps.finish(last)
    rough.run(steps.steps[-1:])
    found, is_sure = signed(rough.routines["hl"]), rough.is_sure()
    assert not is_sure or found == WHOLES[last](exact)
    return is_sure


@pytest.mark.parametrize("function", [op.SIN, op.ATN, op.EXP, op.LN, op.SQR])
def test_a_function_is_good_to_twelve_bits(rough, function):
    rough.is_sure()
    for n in range(1, 100):
        rough.run((steps := steps_for(derive(function, unknown(nearest(n / 33))))).steps)
        value, place = rough.number()
        assert rough.is_sure()
        assert steps.error * place < 2**-12 * max(1, abs(value))


def test_a_slot_keeps_its_doubt(rough):
    rough.do("load", -1)
    rough.do("root")
    rough.do("keep", a=op.ROUGH_SLOTS - 1)
    assert [rough.is_sure(), rough.is_sure()] == [False, True]
    rough.do("recall", a=op.ROUGH_SLOTS - 1)
    assert not rough.is_sure()
