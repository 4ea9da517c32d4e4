"""Prints the table of T-states and sizes in docs/numbers.md.

Run it from the top of the checkout: python -m benchmarks.number_routines
"""

import random
from statistics import mean

from tapsmith.backends.z80.asm.assembler import size_of
from tests.backends.z80.library.numbers.support import EXACT, FAST_MATH, SMALL, linked, run
from tests.oracle import calculator
from zxruntime.basic.numbers.arithmetic import nearest, to_bytes

CASES = 200
CALL_TSTATES = 17

_rng = random.Random(1)
OPERANDS = {
    "x": lambda: nearest(_rng.uniform(0.1, 10)),
    "f": lambda: nearest(_rng.uniform(0, 1)),
    "i": lambda: _rng.randint(1, 127),
    "n": lambda: float(_rng.randint(65536, 1_000_000)),
}
# What is shown, the routine, the calculator's operations, and the kinds of operand.
ROWS = [
    ("i+i", "num_add", "+", "ii"),
    ("x+x", "num_add", "+", "xx"),
    ("x-x", "num_subtract", "-", "xx"),
    ("x>x", "num_compare", ">", "xx"),
    ("i*i", "num_multiply", "*", "ii"),
    ("x*i", "num_multiply", "*", "xi"),
    ("x*x", "num_multiply", "*", "xx"),
    ("x squared", "num_square", "*", "x"),
    ("x/i", "num_divide", "/", "xi"),
    ("x/x", "num_divide", "/", "xx"),
    ("INT (n/i)", "num_floor_divide", "/ INT", "ni"),
    ("INT x", "num_int", "INT", "x"),
    ("x^x", "num_power", "^", "xx"),
    ("SQR n", "num_sqr", "SQR", "n"),
    *((f"{name} x", f"num_{name.lower()}", name, "x") for name in ("SQR", "SIN", "COS", "TAN")),
    *((f"{name} x", f"num_{name.lower()}", name, "x") for name in ("ATN", "LN", "EXP")),
    ("ASN f", "num_asn", "ASN", "f"),
    ("STR$ i", "num_to_text", "STR$", "i"),
    ("STR$ x", "num_to_text", "STR$", "x"),
]


def rom_tstates(operations, operands):
    total, stacked = 0, [to_bytes(operand) for operand in operands]
    for operation in operations.split():
        stacked = [calculator.calculate(operation, *stacked)]
        total += calculator.last_tstates()
    return total


def row(title, name, operations, kinds):
    cases = [[OPERANDS[kind]() for kind in kinds] for _ in range(CASES)]
    repeat = 2 if name == "num_square" else 1
    figures = [mean(rom_tstates(operations, case * repeat) for case in cases)]
    for variant in (EXACT, FAST_MATH):
        figures.append(
            mean(run(name, *case, variant=variant)[1].tstates for case in cases) + CALL_TSTATES
        )
    figures += [sum(map(size_of, linked(name, variant).linked.code)) for variant in (EXACT, SMALL)]
    return f"| `{title}` | " + " | ".join(f"{round(figure):,}" for figure in figures) + " |"


if __name__ == "__main__":
    print("| Operation | ROM | Exact | `--fast-math` | Bytes | Bytes, small |")
    print("|---|--:|--:|--:|--:|--:|")
    for specification in ROWS:
        print(row(*specification))
