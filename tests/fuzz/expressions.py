"""Random Sinclair BASIC expressions, for the program generator."""

import random
from dataclasses import dataclass, field

NUMBERS = ("a", "b", "c", "d", "total")
STRINGS = ("a$", "b$", "c$")
UNCERTAIN = ("u", "w$")  # which a program sets on only some paths, if at all

# Where a value stops fitting one of the compiler's forms.
_EDGES = (127, 128, 255, 256, 32767, 32768, 65535, 65536)
_FRACTIONS = (".5", "1.5", ".1", "2.5", ".25", "3.7", "1e-3", ".49999", "1e9", "255.5", "PI")
_TEXTS = ("", "a", "b", "ab", "abc", "hello", "12", "3.5", " ", "ZX Spectrum", "\\a\\::", 'x""y')
RELATIONS = ("=", "<>", "<", ">", "<=", ">=")
_FONT = 15616  # ROM bytes that the compiler cannot assume, and that the oracle leaves alone

FEATURES = (
    *("edges", "fractions", "functions", "strings", "arrays", "string arrays", "random", "peek"),
    *("def fn", "val", "uncertain", "screen", "graphics", "keys", "input", "data", "sound"),
    *("go sub", "go to", "computed jumps", "odd loops", "dim again", "restart", "errors"),
    *("kernels", "system", "tangles", "opening", "traps"),
)


@dataclass
class Expressions:
    """What is known at one place in a program, and the expressions that may be written there."""

    rng: random.Random
    features: frozenset[str]
    counters: dict[str, tuple[int, int]] = field(default_factory=dict)  # with their bounds
    arrays: dict[str, tuple[int, ...]] = field(default_factory=dict)  # with their least shapes
    functions: dict[str, str] = field(default_factory=dict)  # with "n" or "s" for each parameter
    parameters: tuple[str, ...] = ()

    def pick(self, *options):
        """Call one of the options: each is (weight, feature that it needs or None, function)."""
        allowed = [each for each in options if each[1] is None or each[1] in self.features]
        return self.rng.choices(allowed, [each[0] for each in allowed])[0][2]()

    def chance(self, probability):
        return self.rng.random() < probability

    def slips(self):
        """Whether to write something that may well stop the program."""
        return "errors" in self.features and self.chance(0.012)

    def constant(self):
        rng = self.rng
        return self.pick(
            (10, None, lambda: str(rng.choice((0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 10, 16, 31, 100)))),
            (2, None, lambda: f"-{rng.choice((1, 1, 2, 3, 10))}"),
            (1, None, lambda: rng.choice(("NOT PI", "SGN PI", 'VAL "12"', "BIN 101")).join("()")),
            (5, "edges", lambda: str(rng.choice(_EDGES) - rng.choice((0, 0, 1, 2)))),
            (2, "edges", lambda: f"-{rng.choice(_EDGES[:-2]) + rng.choice((0, 0, 1))}"),
            (4, "fractions", lambda: rng.choice(_FRACTIONS)),
        )

    def variable(self):
        if "uncertain" in self.features and self.chance(0.01):
            return UNCERTAIN[0]
        numeric = [name for name in self.parameters if "$" not in name]
        return self.rng.choice([*NUMBERS, *self.counters, *self.counters, *numeric * 4])

    def unknown(self):
        """A number that the compiler cannot work out."""
        rng = self.rng
        return self.pick(
            (3, None, lambda: f"PEEK {rng.choice((23672, 23673, _FONT + rng.randrange(768)))}"),
            (3, "random", lambda: f"INT (RND*{rng.choice((2, 6, 10, 100, 256, 1000, 40000))})"),
        )

    def unknown_byte(self):
        return f"PEEK {_FONT + self.rng.randrange(768)}"

    def atom(self, depth=0):
        return self.pick(
            (10, None, self.variable),
            (6, None, self.constant),
            (1, None, self.unknown),
            (5, "arrays", lambda: self.element(depth - 1) if depth >= 0 else self.variable()),
        )

    def operand(self, depth):
        return self.atom(depth) if depth <= 0 or self.chance(0.4) else f"({self.number(depth)})"

    def number(self, depth=2):
        if depth <= 0:
            return self.atom(depth)
        rng, less = self.rng, depth - 1

        def operand():
            return self.operand(less)

        return self.pick(
            (4, None, lambda: self.atom(depth)),
            (10, None, lambda: f"{self.number(less)}{rng.choice('+-')}{operand()}"),
            (4, None, lambda: f"{operand()}*{rng.choice((operand, self.constant))()}"),
            (3, None, lambda: f"INT ({operand()}/{self.divisor()})"),
            (3, None, lambda: self.remainder(self.variable(), self.divisor())),
            (1, None, self.rounding),
            (3, None, lambda: f"({self.condition(less)}){rng.choice('*+-')}{operand()}"),
            (2, None, lambda: f"({operand()} {rng.choice(('AND', 'OR'))} {self.condition(less)})"),
            (3, None, lambda: rng.choice(("ABS ", "SGN ", "INT ", "-")) + operand()),
            (3, "fractions", lambda: f"{operand()}/{self.divisor()}"),
            (3, "functions", lambda: self.transcendental(less)),
            (3, "strings", lambda: f"{rng.choice(('LEN', 'CODE'))} {self.string_operand(less)}"),
            (2, "random", lambda: rng.choice(("RND", f"INT (RND*{self.within(1, 300)})"))),
            (2, "peek", lambda: f"PEEK {self.address()}"),
            (3, "def fn", lambda: self.function_call(False, less)),
            (2, "val", lambda: f"VAL {self.numeric_text()}"),
            (2, "screen", lambda: f"ATTR ({self.within(0, 21)},{self.within(0, 31)})"),
            (1, "graphics", lambda: f"POINT ({self.within(0, 255)},{self.within(0, 175)})"),
            (1, "keys", lambda: rng.choice(("CODE INKEY$", "IN 63486", "IN 31"))),
        )

    def rounding(self):
        """A fraction made whole in one of the ways that can be done without fractions."""
        rng, small = self.rng, self.rng.choice((self.unknown_byte(), self.within(0, 300)))
        return self.pick(
            (2, None, lambda: f"INT ({small}/{rng.choice((2, 3, 4, 10))}+.5)"),
            (1, None, lambda: f"INT ({small}/{rng.choice((2, 8))}-{self.within(0, 99)})"),
            (1, None, lambda: f"INT SQR ABS {small}"),
            (
                3,
                "random",
                lambda: f"INT (RND*{rng.choice((6, 2.5, small))}+{rng.choice((1, '.5'))})",
            ),
        )

    def near_tie(self):
        """A comparison of numbers that may differ by only a last place, in either order."""
        rng, name, small = self.rng, self.variable(), self.within(0, 40)
        sides = self.pick(
            (3, None, lambda: (name, f"INT {name}")),
            (2, None, lambda: (f"{name}/{(by := rng.choice((2, 3, 10)))}", f"INT ({name}/{by})")),
            (1, None, lambda: (f"{self.unknown_byte()}/{rng.choice((2, 3))}", small)),
            (1, "fractions", lambda: (name, f"{name}{rng.choice(('/3*3', '*.1*10', '+1e-10'))}")),
            (1, "functions", lambda: (small, f"SQR ({small}*{small})")),
            (4, "random", lambda: ("RND", rng.choice((".5", ".1", ".9", "1/4", "0", "1")))),
        )
        return rng.choice(("=", *RELATIONS)).join(rng.sample(sides, 2))

    def divisor(self):
        if self.slips():
            return self.variable()
        if self.chance(0.25):
            return f"(ABS {self.variable()}+1)"
        return str(self.rng.choice((2, 2, 3, 4, 7, 8, 10, 16, 100, 256, -2, -3, 1000)))

    @staticmethod
    def remainder(value, divisor):
        return f"{value}-{divisor}*INT ({value}/{divisor})"

    def transcendental(self, depth):
        value = self.operand(depth)
        if self.slips():
            return f"{self.rng.choice(('SQR', 'LN', 'ASN', 'EXP'))} {value}"
        small = self.within(0, 6)
        return self.rng.choice(
            (
                f"{self.rng.choice(('SIN', 'COS', 'ATN'))} {value}",
                f"SQR ABS {value}",
                f"LN (1+ABS {value})",
                f"{self.rng.choice(('EXP', 'TAN'))} {small}",
                f"{self.rng.choice(('ASN', 'ACS'))} ({small}/7)",
                f"(ABS {value})^2",
                f"2^{small}",
            )
        )

    def within(self, low, high):
        """An operand that rounds to something from `low` to `high`, unless it is meant to fail."""
        rng, size = self.rng, high - low + 1
        if self.slips():
            return rng.choice((self.variable(), str(high + 1), str(low - 1).join("()")))
        fitting = [item for item in self.counters.items() if item[1][1] - item[1][0] < size]
        if fitting and self.chance(0.55):
            name, (least, most) = rng.choice(fitting)
            if low <= least and most <= high and self.chance(0.7):
                return name
            return rng.choice((f"({name}{low - least:+})", f"({high + least}-{name})"))
        value = rng.randint(low, high)
        return self.pick(
            (6, None, lambda: str(value)),
            (1, None, lambda: str(rng.choice((low, high)))),
            (2, None, lambda: f"({low}+{self.remainder(self.small_whole(), size)})"),
            (2, None, lambda: f"({low}+({high - low} AND {self.condition(0)}))"),
            (2, "random", lambda: f"({low}+INT (RND*{size}))"),
            (1, "random", lambda: f"({low}+RND*{size - 1})"),
            (1, "fractions", lambda: f"({value}{rng.choice(('+.4', '-.5', '-.25'))})"),
        )

    def small_whole(self):
        """A variable, made whole and small enough for a remainder to be exact."""
        name = self.variable()
        if self.features & {"fractions", "functions", "random", "input", "edges"}:
            return f"(INT {name} AND ABS {name}<60000)" if self.chance(0.9) else f"INT {name}"
        return name

    def address(self):
        return self.pick(
            # A slip to just below the first graphic would rightly need the interpreter's stack.
            (3, None, lambda: f'(USR "b"+{self.within(0, 23)})'),
            (2, None, lambda: f"(22528+{self.within(0, 99)})"),
            (1, None, lambda: f"(16384+{self.within(0, 6143)})"),
            (1, None, lambda: f"(23296+{self.within(0, 15)})"),
        )

    def condition(self, depth=1):
        rng = self.rng

        def relation(side):
            return f"{side(depth)}{rng.choice(RELATIONS)}{side(depth - 1)}"

        def connective():
            if depth <= 0:
                return f"{self.variable()}{rng.choice(RELATIONS)}{self.constant()}"
            left, right = self.condition(depth - 1), self.condition(depth - 1)
            joined = f"{left} {rng.choice(('AND', 'OR'))} {right}"
            return rng.choice((joined, joined, f"NOT ({joined})"))

        return self.pick(
            (8, None, lambda: relation(self.number)),
            (5, None, connective),
            (1.5, None, self.near_tie),
            (1, None, lambda: rng.choice(("", "NOT ")) + self.atom(depth - 1)),
            (3, "strings", lambda: relation(self.string)),
        )

    def element(self, depth=0, name=None):
        name = name or self.rng.choice([name for name in self.arrays if "$" not in name])
        if depth < 0 and self.chance(0.5):
            return f"{name}({','.join(str(self.rng.randint(1, n)) for n in self.arrays[name])})"
        return f"{name}({','.join(self.within(1, size) for size in self.arrays[name])})"

    def string_element(self):
        """A row of a string array, one character of it, or a slice."""
        name = self.rng.choice([name for name in self.arrays if "$" in name])
        *rows, width = self.arrays[name]
        last = [], [self.within(1, width)], [self.bounds(width)]
        subscripts = [*(self.within(1, size) for size in rows), *self.rng.choice(last)]
        return f"{name}({','.join(subscripts)})" if subscripts else name

    def bounds(self, length):
        first, last = (self.within(1, length) if self.chance(0.7) else "" for _ in range(2))
        return f"{first} TO {last}"

    def string_variable(self):
        if "uncertain" in self.features and self.chance(0.01):
            return UNCERTAIN[1]
        return self.rng.choice([*STRINGS, *[name for name in self.parameters if "$" in name] * 4])

    def variable_slice(self, name):
        """A slice that is in range however short the string is."""
        if self.slips():
            return f"{name}({self.within(1, 6)})"
        half = f"LEN {name}/2"
        ends = ("2 TO ", f" TO INT ({half})", f"1+{half} TO ", f"2 TO LEN {name}", " TO ")
        return f"{name}({self.rng.choice((*ends, f' TO LEN {name}>0', '3 TO 2'))})"

    def string_operand(self, depth):
        return f"({self.string(depth)})" if depth > 0 else self.string(0)

    def string(self, depth=2):
        rng, less = self.rng, depth - 1
        if depth <= 0:
            return self.pick(
                (5, None, self.string_variable),
                (4, None, lambda: f'"{rng.choice(_TEXTS)}"'),
                (2, None, lambda: self.variable_slice(self.string_variable())),
                (3 * (depth == 0), "string arrays", self.string_element),
            )
        return self.pick(
            (6, None, lambda: self.string(0)),
            (6, None, lambda: f"{self.string(less)}+{self.string(less)}"),
            (2, None, lambda: f"CHR$ {self.within(32, 164)}"),
            (2, None, lambda: f"STR$ INT {self.operand(less)}"),  # never a fraction: a ROM defect
            (2, None, lambda: f"({self.string(less)} AND ({self.condition(less)}))"),
            (1, None, lambda: f'"abcdefgh"({self.within(1, 8)})'),
            (2, None, lambda: f'({self.string(less)}+"wxyz")({self.bounds(4)})'),
            (2, "def fn", lambda: self.function_call(True, less)),
            (1, "val", lambda: f'VAL$ ("{rng.choice(STRINGS)}+"+"{rng.choice(STRINGS)}")'),
            (1, "keys", lambda: "INKEY$"),
        )

    def numeric_text(self):
        rng = self.rng
        if self.slips():
            return self.string_variable()
        name, other = rng.choice(NUMBERS), self.variable()
        return rng.choice(
            (
                f'"{rng.choice(("7", "1e3", "2.5", "-4", "65535", "1/3"))}"',
                f'"{name}{rng.choice("+-*")}{other}"',
                f'("{name}"+"+-*"({self.within(1, 3)})+"2")',
                f"STR$ INT {other}",
                f"CHR$ {self.within(97, 100)}",
                f'"0123456789"({self.within(1, 10)})',
            )
        )

    def function_call(self, string, depth):
        names = [name for name in self.functions if ("$" in name) == string]
        if not names:
            return self.string(0) if string else self.atom()
        name = self.rng.choice(names)
        everything, arguments = self.functions, []
        for kind in everything[name]:
            arguments.append(self.string(depth) if kind == "s" else self.number(depth))
            # The compiler refuses a later argument that could call this function again.
            self.functions = dict(list(everything.items())[: list(everything).index(name)])
        self.functions = everything
        return f"FN {name}({','.join(arguments)})"
