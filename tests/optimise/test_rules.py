"""Each rewriting rule keeps the value and the report that the ROM's arithmetic gives.

A row is rewritten many times, with its operands in both orders and with every comparison. Each
operand's range is the least that holds the values to be tried, so the rule itself decides where it
is safe, and a limit that is too loose fails. In a row, a to c are whole, x and y are any numbers,
and p is 0 or 1. k and m are whole constants, and z and k$ any constants.
"""

import random
from dataclasses import replace
from functools import reduce
from math import isqrt, ldexp

import pytest

from tapsmith.analysis.timing.frequency import HOT
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.builder import build
from tapsmith.ir.expressions import applies, clone, infer, rewrite, variables
from tapsmith.ir.facts import known_as
from tapsmith.ir.nodes import Apply, Assign, Block, Constant, Load, Program, Property, Stop
from tapsmith.ir.printer import print_program
from tapsmith.optimise.divisions import pair_divisions
from tapsmith.optimise.folding import fold_constants
from tapsmith.optimise.idioms import match_idioms, spell_out_left_overs
from tapsmith.optimise.narrowing import narrow_operations
from tapsmith.source.reader import read_text
from tapsmith.syntax.parser import mistakes, parse
from zxruntime.basic.numbers import arithmetic
from zxruntime.basic.numbers.functions import random_value
from zxruntime.machine.reports import BasicError

#: In the order in which they run. A row gives `r` its value, and must be changed by its pass.
RULES = {
    match_idioms: [
        "-z",
        "INT (x/y)",
        "INT (RND*x)",
        "INT (RND*k+m)",
        "a-b*INT (a/b)",
        "x-y*INT (x/y)",
        "0: LET q=INT (a/b): LET r=a-b*q",
        "0: LET q=INT (x/y): LET r=x-y*q",
    ],
    pair_divisions: ["0: LET q=INT (a/b): LET r=a-b*q", "a-b*INT (a/b): LET q=INT (a/b)"],
    spell_out_left_overs: ["0: LET q=INT (a/k): LET r=a-k*q"],
    fold_constants: [
        *("x+0", "x-0", "x*1", "INT a", "ABS x", "1 AND p", "x AND a", "x OR (a=b)", "a<b"),
        *('a$+""', "a$(1 TO )", "a$ AND a", '"abcdefgh"(z TO k)', '"abcdefgh"(z)', "k/z"),
    ],
    narrow_operations: [
        *("PEEK (a/k)", "ATTR (a/k,0)", "PEEK (a/k+b)", "ATTR (b-a/k,0)", "PEEK (a/k+b+c)"),
        *("PEEK (RND*a)", "PEEK (RND*a+b)", "ATTR (RND*a+b,0)"),
        *("INT (a/k+.5)", "INT (a/k+1/2)", "INT (RND*a+.5)", "INT (RND*a+b+.5)", "INT (a/2+z)"),
        *("INT (a/k+b)", "INT (b-a/k)", "INT SQR a", "a*k/k"),
        *("INT (a/b/c)", "INT (RND*a/b)", "INT (RND*a+b)"),
        *("SQR a<b", "a/b<c", "a/k+b<c", "RND<z"),
        *("a/b=INT (a/b)", "a=b*INT (a/b)", "p*x"),
        *("a$(a TO a+k)", "CODE CHR$ a", "CODE INKEY$", "CODE SCREEN$ (1,2)"),
        *("a$<b$", 'a$<""', 'INKEY$<"a"', 'INKEY$<""', "INKEY$<k$", "SCREEN$ (1,2)<k$"),
    ],
}

_REWRITES, _SAMPLES = 120, 12
_LEAST_FIRINGS = 3
_TEXTS = ("", "", "a", "b", "\0", "\xff", "ab", "a\0", "abcdefghijklmnopq")
_CONSTANTS = ("k", "m", "z", "k$")


def _whole(rng, bits, near=()):
    """A number of at most so many bits, beside a power of two, a square or one of `near`."""
    top = 2**bits
    power = 2 ** rng.choice((bits, rng.randint(0, bits)))
    edges = (power, power, rng.randint(0, top), rng.randint(0, isqrt(top)) ** 2, *near, *near)
    return max(1, min(top - 1, rng.choice(edges) + rng.choice((-1, 0, 0, 1))))


def _real(rng, bits):
    """A power of two or the like, or a last place or two from it."""
    power = rng.choice((-1, rng.randint(-17, bits), rng.choice((-128, 126, 0, 0, 1, 2))))
    base = rng.choice((1, 1, 1, 1, 1.5, 2 - 2**-30, 1 + rng.random() * 0.99, 0))
    return ldexp(base * (1 + rng.randint(-2, 1) * 2**-32), power)


def _samples(rng, names):
    """Several sets of values, alike in their sizes and signs, and with the same constants."""
    sizes = (2, 4, 8, 10, 11, 14, 15, 16, 17, 20, 21, 31, 32, 33, rng.randint(1, 33))
    bits = {name: rng.choice(sizes[: rng.choice((4, 8, None, None))]) for name in "abckmxyz"}
    signs = {name: rng.choice(((1,), (1,), (1,), (1,), (1, 1, 0), (1, -1), (-1,))) for name in bits}
    texts = {name: rng.choice((_TEXTS, _TEXTS[:1], _TEXTS[2:6])) for name in ("a$", "b$")}
    k = rng.choice((2 ** rng.randint(1, 4), rng.randint(3, 40), _whole(rng, bits["k"])))
    z = rng.choice((_real(rng, bits["z"]), _real(rng, 0), arithmetic.from_literal(".5")))
    fixed = {"k": k, "m": _whole(rng, bits["m"]), "z": z}
    fixed = {name: arithmetic.nearest(x * signs[name][-1]) for name, x in fixed.items()}
    fixed["k$"] = rng.choice(_TEXTS)
    for _ in range(_SAMPLES):
        # These are where a quotient or a root is whole, or half way between.
        multiple = rng.randint(0, 2 ** bits["a"] // k) * k
        a = _whole(rng, bits["a"], (multiple, multiple + k // 2))
        b = _whole(rng, bits["b"], (isqrt(a), a // k, a // 3))
        drawn = {"a": a, "b": b, "c": _whole(rng, bits["c"], (a // b, a // k + b))}
        drawn |= {name: _real(rng, bits[name]) for name in "xy" if name in names}
        values = {n: arithmetic.nearest(x * rng.choice(signs[n])) for n, x in drawn.items()}
        values |= {name: rng.choice(each) for name, each in texts.items() if name in names}
        turn = max(0, min(65534, int(z * 65536)))  # of `RND<z`
        seed = rng.choice((0, turn, turn + 1, _whole(rng, 16), 65536 - _whole(rng, 16)))
        yield values | fixed | {"p": rng.randrange(2), "seed": seed, "key": rng.choice(_TEXTS[:4])}


def _range_of(values):
    sizes = {len(each) if isinstance(each, str) else each for each in values}
    return reduce(ranges.Range.join, map(ranges.exactly, sizes))


def _variant(statements, values, rng):
    """The row as a program, with its constants filled in, and its operands in either order."""

    def varied(node):
        if isinstance(node, Load) and node.variable.name in _CONSTANTS:
            return Constant(values[node.variable.name])
        for tests in (op.OPPOSITE, op.TEXT_COMPARISONS):
            if applies(node, *tests):
                node.primitive = rng.choice([node.primitive, *tests])
        if applies(node, op.ADD, op.MULTIPLY, op.JOIN, *op.OPPOSITE, *op.TEXT_COMPARISONS):
            rng.shuffle(node.operands)
        return node

    body = [replace(s, operands=[rewrite(clone(s.operands[0]), varied)]) for s in statements]
    origin = body[0].origin
    block = Block(origin, Stop(origin, [], [], "0"), body, weight=HOT)
    return Program([block], properties=Property.RANGES | Property.WEIGHTS)


def _analyse(program, samples):
    known = {name: _range_of(each[name] for each in samples) for name in samples[0]}

    def with_facts(node):
        if isinstance(node, Load):
            known_as(node, known[node.variable.name])
        elif isinstance(node, Apply):
            infer(node)
        return node

    for statement in program.blocks[0].body:
        known[statement.variable.name] = rewrite(statement.operands[0], with_facts).range


class _Machine:
    """Evaluates by each primitive's fold. PEEK and ATTR give back their rounded argument."""

    def __init__(self, values):
        self.values, self.draws, self.kept = dict(values), 0, None
        seed, character = values["seed"], values["key"]
        code = ord(character or "\0")

        def next_seed():
            self.draws += 1
            return seed

        def divide(a, b):
            quotient, self.kept = divmod(int(a), int(b))
            return quotient

        def rnd():
            return random_value(next_seed())

        self.actions = {
            op.RND: rnd,
            op.NEXT_SEED: next_seed,
            op.RANDOM_BELOW: lambda n: arithmetic.integer(arithmetic.multiply(rnd(), n)),
            op.PEEK: arithmetic.to_word,
            op.ATTR: lambda row, _: arithmetic.to_signed_byte(row),
            op.DIVIDE_KEEPING: divide,
            op.KEPT_REMAINDER: lambda: self.kept,
            **dict.fromkeys((op.INKEY, op.SCREEN), lambda *_: character),
            **dict.fromkeys((op.INKEY_CODE, op.SCREEN_CODE), lambda *_: code),
        }

    def run(self, statements, checked):
        """The results and the count of RNDs, or the report. If `checked`, the facts must hold."""
        try:
            for statement in statements:
                self.values[statement.variable.name] = self.value(statement.operands[0], checked)
        except BasicError as error:
            return error.code
        return [self.values.get(name) for name in ("q", "r", "r$")], self.draws

    def value(self, node, checked):
        if isinstance(node, Constant):
            return node.value
        if isinstance(node, Load):
            return self.values[node.variable.name]
        operands = [self.value(each, checked) for each in node.operands]
        try:
            result = self.actions.get(node.primitive, node.primitive.fold)(*operands)
        except BasicError as error:
            assert not checked or {error.code, op.ANY_REPORT} & set(node.reports), node.primitive
            raise
        if checked and not applies(node, op.PEEK, op.ATTR):
            assert node.range.includes(len(result) if isinstance(result, str) else result)
        return result + 0 if isinstance(result, bool) else result


def _assignments(row):
    for target in ("r", "r$"):
        listing = read_text(f"10 LET {target}={row}").programs[0]
        if not mistakes(listing.lines):
            statements = build(parse(listing), listing.start, b"").statements()
            return [each for each in statements if isinstance(each, Assign)]
    raise AssertionError(f"{row} is not BASIC")


@pytest.mark.parametrize(
    ("rule", "row"),
    [(rule, row) for rule, rows in RULES.items() for row in rows],
    ids=lambda each: getattr(each, "__name__", each),
)
def test_a_rule_keeps_the_value_and_the_report(rule, row):
    rng, statements, firings = random.Random(row), _assignments(row), 0
    names = {variable.name for each in statements for variable in variables(*each.operands)}
    for _ in range(_REWRITES):
        samples = list(_samples(rng, names))
        program = _variant(statements, samples[0], rng)
        original = [replace(s, operands=[clone(s.operands[0])]) for s in program.blocks[0].body]
        for each in RULES:
            before = print_program(program) if each is rule else None
            each(program)
            firings += each is rule and print_program(program) != before
            if each is match_idioms:
                _analyse(program, samples)
        for values in samples:
            expected = _Machine(values).run(original, checked=False)
            found = _Machine(values).run(program.blocks[0].body, checked=True)
            assert found == expected, f"with {values}, in\n{print_program(program)}"
    assert firings >= _LEAST_FIRINGS
