"""Random programs that are valid, always end, and press on the optimiser's weak places.

Each program uses a random subset of the language, because one VAL or computed jump can turn off
the very optimisations that the rest of it would have tested. A program ends by construction:
loops have counters of their own, subroutines call only later ones, and every other backward jump
or recursive call burns fuel.
"""

import itertools
import random
import re
from contextlib import contextmanager

from tests.fuzz.computations import Computation
from tests.fuzz.expressions import FEATURES, NUMBERS, STRINGS, UNCERTAIN
from tests.fuzz.kernels import Kernels
from tests.fuzz.records import records
from tests.fuzz.searches import search
from tests.fuzz.surprises import surprises
from tests.fuzz.tangles import tangle
from tests.fuzz.traps import Traps
from tests.fuzz.widths import widths
from tests.fuzz.word_games import word_game

#: Whatever `scroll?` and INKEY$ take from these, the rest is still something that INPUT accepts.
#: To INKEY$, codes 1 and 2 are the shifts held alone. In an INPUT, DELETE takes them out again.
KEYS = "12\n\1\x0c3\n\2\x0ca+1\n7.5\nb\n-2\n300\nc-1\n40000\n" * 40

_COUNTERS = ("ijk", "lm", "no", "pq")  # for the main program, and for each subroutine
_MOST_TRIPS = 40  # of all the loops around a statement
_FUEL = 12
_SPACING = 10
_FOR_LOOPS = ("arrays", "keys", "peek", "screen", "strings")  # the features that kernels need
#: As on a tape that was saved after a run. The program sets some afresh, and may read the others.
_SAVED_VARIABLES = f"Auto {_SPACING}\n" + "".join(
    f"Var {name}: Num = {value}\n" for name, value in zip(NUMBERS, (3, -1.5, 40000), strict=False)
)


def generate(seed: int) -> str:
    """The listing of the program with this seed."""
    rng = random.Random(seed)
    if seed % 8 == 7:
        return Computation(rng).listing()
    if seed % 8 == 6:
        return tangle(rng)
    if seed % 16 == 12:
        return surprises(rng)
    if seed % 16 == 11:
        return search(rng)
    if seed % 16 == 3:
        return widths(rng)
    if seed % 16 == 4:
        return word_game(rng)
    if seed % 16 == 8:
        return records(rng)
    if seed % 8 in (2, 5):
        extras = (each for each in ("edges", "errors", "random") if rng.random() < 0.2)
        return _Loops(rng, frozenset((*_FOR_LOOPS, *extras))).listing()
    share = rng.choice((0.15, 0.3, 0.3, 0.6))
    program = _Program(rng, frozenset(each for each in FEATURES if rng.random() < share))
    return (_SAVED_VARIABLES if seed % 16 == 9 else "") + program.listing()


class _Program(Kernels, Traps):
    """Lines are written in order. `@n` in one stands for the line that has label n."""

    def __init__(self, rng, features):
        super().__init__(rng, features)
        self._lines, self._places, self._labels = [], {}, itertools.count()
        self._routine, self._trips, self._exits = 0, 1, []
        count = rng.randint(1, 3) if "go sub" in features else 0
        self._subroutines = [self._label() for _ in range(count)]
        self._data = [(self._label(), rng.randint(2, 6)) for _ in range(2)]

    def listing(self):
        if "opening" in self.features:
            self._line(": ".join(self.opening() for _ in range(self.rng.randint(1, 4))))
        set_up = self._label() if "opening" in self.features and self.chance(0.5) else None
        if set_up is None:
            self._start()
        else:
            called_at = len(self._lines)
            self._start()
            setting_up = self._lines[called_at:]
            self._lines[called_at:] = [f"GO SUB @{set_up}"]
        if "opening" in self.features:
            self._add(self.rng.choice(("CLS", "CLS", self.opening())))
        self._main()
        self._finish()
        if set_up is not None:
            self._place(set_up)
            self._lines += [*setting_up, "RETURN"]
        for entry in self._subroutines:
            self._routine += 1
            self._subroutine(entry)
        if "data" in self.features:
            self._data_lines()
        text = "".join(f"{_SPACING * n} {line}\n" for n, line in enumerate(self._lines, 1))
        return re.sub(r"@(\d+)", lambda label: str(self._places[int(label[1])]), text)

    def _main(self):
        self._block(self.rng.randint(5, 14), depth=3)

    def _label(self):
        return next(self._labels)

    def _place(self, label):
        """Label the next line, perhaps by a number that falls just short of it."""
        self._places[label] = _SPACING * (len(self._lines) + 1) - self.rng.choice((0, 0, 0, 3))

    def _line(self, text):
        self._lines.append(text)

    def _add(self, text):
        """Start a line, or else continue one that nothing jumps past."""
        labelled = any(place > _SPACING * len(self._lines) for place in self._places.values())
        if labelled or re.search("THEN|REM|GO TO", self._lines[-1]) or self.chance(0.6):
            self._line(text)
        else:
            self._lines[-1] += f": {text}"

    def _start(self):
        rng = self.rng
        values = (rng.choice((self.constant, self.unknown))() for _ in NUMBERS)
        self._line(": ".join(map("LET {}={}".format, NUMBERS, values)) + ": LET fuel=0")
        self._line(": ".join(f'LET {name}="{name[0] * rng.randrange(5)}z"' for name in STRINGS))
        if "arrays" in self.features:
            self.arrays["a"] = (rng.choice((3, 8, 10, 40, 256, 300)),)
            self.arrays["g"] = tuple(rng.randint(2, 6) for _ in range(rng.choice((1, 2, 2, 3))))
        if "string arrays" in self.features:
            self.arrays["s$"] = (rng.randint(2, 5), rng.randint(2, 8))
            self.arrays["t$"] = rng.choice(((rng.randint(2, 12),), (2, 3, 4)))
        for name in self.arrays:
            self._add(self.dimension(name))
        if "def fn" in self.features:
            for name in ("f", "f$", "g"):
                self._define(name)
        if "uncertain" in self.features:
            number, text = UNCERTAIN
            self._line(f'IF {self.condition()} THEN LET {number}=1: LET {text}="w"')

    def _define(self, name):
        self.parameters = self.rng.choice(((), ("x",), ("a",), ("x", "b"), ("x$", "x"), ("a$",)))
        body = self.string(2) if "$" in name else self.number(2)
        if "val" in self.features and "$" not in name and self.chance(0.5):
            body += f'+VAL ("{self.variable()}"+"")'  # which finds the parameters too
        self._add(f"DEF FN {name}({','.join(self.parameters)})={body}")
        self.functions[name] = "".join("s" if "$" in each else "n" for each in self.parameters)
        self.parameters = ()

    def _finish(self):
        """Show what the program worked out. Some of it is left out, so that it may be dead."""
        self._line("PAUSE 1: CLS")
        shown = [*NUMBERS, *STRINGS * ("strings" in self.features)]
        self._line("PRINT " + ",".join(name for name in shown if self.chance(0.85)))
        for name, shape in self.arrays.items():
            rest = "".join(f",{self.rng.randint(1, size)}" for size in shape[1:])
            first = max(1, shape[0] - 9)
            self._line(f'FOR i={first} TO {shape[0]}: PRINT {name}(i{rest});" ";: NEXT i')
        if "restart" in self.features:
            flag = '(USR "u"+7)'  # a byte that starts as 0, and that RUN leaves alone
            again = self.rng.choice(
                ("RUN", "RUN 10", "CLEAR: GO TO 10", "CLEAR: PRINT a", "RUN 20")
            )
            self._line(f"IF PEEK {flag}=0 THEN POKE {flag},1: PAUSE 2: RESTORE: {again}")
        faults = ("RETURN", "NEXT a", "NEXT z", "PRINT FN z(1)", "FOR z=1 TO 0", "GO TO 70000")
        faults += ("PRINT FN z$()", "PRINT a(1,1,1,1)", "LET s$(1,1,1)=a$", "PRINT z(1)")
        if "errors" in self.features and self.chance(0.5):
            self._add(self.rng.choice(faults))
        self._line(self.rng.choice(("STOP", "GO TO 9999")))

    def _block(self, count, depth):
        for _ in range(count):
            nested = 3 * (depth > 0)
            self.pick(
                (12, None, lambda: self._add(self.simple())),
                (4, None, lambda: self._add(f"IF {self.condition()} THEN {self.simple()}")),
                (0.5, None, lambda: self._add(self.rng.choice(("PAUSE 1", "REM : STOP")))),
                (2 * nested, None, lambda: self._for_loop(depth - 1)),
                (nested, "go to", lambda: self._choice(depth - 1)),
                (nested, "go to", lambda: self._repeat(depth - 1)),
                (2 * bool(self._exits), "go to", self._leave),
                (nested, "odd loops", lambda: self._odd_loop(depth - 1)),
                (2, "computed jumps", self._computed_jump),
                (5, "go sub", self._call),
                (3, "data", self._read),
                (3 * (self._trips <= 8), "tangles", self._tangle),
                (2, "go to", self._cases),
                (4 * (self._trips <= 3), "kernels", lambda: self._all_of(self.kernel())),
                (4 * (self._trips <= 3), "traps", lambda: self._all_of(self.trap())),
            )

    def _all_of(self, lines):
        for line in lines:
            self._line(line)

    def _body(self, depth):
        self._block(self.rng.randint(1, 3), depth)

    def _spare_counter(self):
        if self._trips * 2 > _MOST_TRIPS:
            return None
        return next((name for name in _COUNTERS[self._routine] if name not in self.counters), None)

    @contextmanager
    def _looping(self, counter, low, high, trips):
        """The inside of a loop, with a label after it to leave by."""
        after, outer_trips = self._label(), self._trips
        self.counters[counter], self._trips = (low, high), self._trips * max(trips, 1)
        self._exits.append(after)
        yield after
        self._exits.pop()
        del self.counters[counter]
        self._trips = outer_trips
        self._place(after)

    def _range(self):
        """A loop's start, limit and step as text, with the counter's bounds and the trips."""
        rng = self.rng
        trips = rng.randint(1, min(10, _MOST_TRIPS // self._trips))
        step = rng.choice((1, 1, 1, 1, 2, 3, -1, -1, -2))
        low = rng.choice((0, 1, 1, 1, 2, -3))
        if "edges" in self.features and self.chance(0.5):
            step *= rng.choice((1, 1, 1, 50, 100))
            edge = rng.choice((127, 255, 32767, 65535, -128, -32768))
            low = edge - abs(step) * rng.choice((0, trips - 1, trips - 1, trips // 2))
        high = low + abs(step) * (trips - 1)
        start, limit = (low, high) if step > 0 else (high, low)
        form = rng.randrange(8)
        if form == 0:  # which may mean no trips at all
            limit = f"{limit}-{step}*{self.within(0, trips)}"
        elif form == 1:
            start = f"{start}+{step}*{self.within(0, trips)}"
        elif form == 2:
            step = f"{step}*(1+({self.variable()}>{self.constant()}))"
        elif form == 3 and "fractions" in self.features:
            step, trips = f"{step}*{rng.choice(('.5', '.7', '1.5'))}", trips * 2
        return f"{start} TO {limit}" + f" STEP {step}" * (step != 1), low, high, trips

    def _for_loop(self, depth):
        if not (counter := self._spare_counter()):
            self._add(self.simple())
            return
        header, low, high, trips = self._range()
        self._add(f"FOR {counter}={header}")
        with self._looping(counter, low, high, trips):
            self._body(depth)
            self._add(f"NEXT {counter}")
        self._add(f"LET {self.target()}={counter}" if self.chance(0.3) else self.simple())

    def _odd_loop(self, depth):
        """FOR and NEXT as only the interpreter's way of running them allows."""
        if not (counter := self._spare_counter()):
            self._add(self.simple())
            return
        trips = self.rng.randint(2, min(6, _MOST_TRIPS // self._trips))
        shape, inside = self.rng.randrange(6), self._label()
        if shape == 0:
            self._line(f"IF {self.condition()} THEN FOR {counter}=2 TO {trips}: GO TO @{inside}")
        self._add(f"FOR {counter}=1 TO {trips}")
        with self._looping(counter, 1, trips, trips) as after:
            if shape == 1:
                self._line(f"IF {self.condition()} THEN NEXT {counter}: GO TO @{after}")
            self._place(inside)
            self._body(depth)
            if shape == 2:
                bump = self.rng.choice(("1", ".5", "300", "40000", ".1"))
                self._line(f"IF {self.condition()} THEN LET {counter}={counter}+{bump}")
            if shape == 3:
                self._line(f"IF {self.condition()} THEN NEXT {counter}")
            else:
                self._add(f"NEXT {counter}")
        if shape == 4:
            self._line(f"PRINT {counter};: NEXT {counter}")
        elif shape == 5:  # back into a loop that has ended
            self._line(f"LET fuel=fuel+1: IF fuel<{_FUEL} THEN LET {counter}=1: GO TO @{inside}")
        else:
            self._add(f"PRINT {counter};")

    def _choice(self, depth):
        otherwise, end = self._label(), self._label()
        self._line(f"IF {self.condition()} THEN GO TO @{otherwise}")
        self._body(depth)
        if self.chance(0.5):
            self._add(f"GO TO @{end}")
        self._place(otherwise)
        self._body(depth)
        self._place(end)
        self._line(self.simple())
        if self.chance(0.2):  # which makes a loop with two ways in
            self._line(f"LET fuel=fuel+1: IF fuel<{_FUEL} THEN GO TO @{otherwise}")

    def _repeat(self, depth):
        """A loop made of GO TO, tested at the top or at the bottom."""
        if not (counter := self._spare_counter()):
            self._add(self.simple())
            return
        top, trips = self._label(), self.rng.randint(2, min(8, _MOST_TRIPS // self._trips))
        low = self.rng.choice((0, 1, *(252, 32764) * ("edges" in self.features)))
        high, tested_first = low + trips - 1, self.chance(0.5)
        self._add(f"LET {counter}={low}")
        self._place(top)
        with self._looping(counter, low, high, trips) as after:
            if tested_first:
                self._line(f"IF {counter}>{high} THEN GO TO @{after}")
            self._body(depth)
            test = self.rng.choice((f"{counter}<={high}", f"{counter}<>{high + 1}"))
            jump = f"GO TO @{top}" if tested_first else f"IF {test} THEN GO TO @{top}"
            self._add(f"LET {counter}={counter}+1: {jump}")
        self._line(self.simple())

    def _tangle(self):
        """Lines that jump among themselves anyhow, which makes loops with many ways in and out."""
        labels = [self._label() for _ in range(self.rng.randint(3, 7))]
        for index, label in enumerate(labels[:-1]):
            self._place(label)
            self._line(self.simple())
            target = self.rng.randrange(len(labels))
            jump = f"GO TO @{labels[target]}"
            if target <= index:
                jump = f"LET fuel=fuel+1: IF fuel<{2 * _FUEL} THEN {jump}"
            self._line(f"IF {self.condition(0)} THEN " * self.chance(0.7) + jump)
        self._place(labels[-1])
        self._line(self.simple())

    def _cases(self):
        """A run of tests of one variable, which may or may not exclude one another."""
        rng, end = self.rng, self._label()
        name, values = self.variable(), ("0", "1", "2", "3", self.constant())
        if "strings" in self.features and self.chance(0.4):
            name, values = rng.choice(STRINGS), ('""', '"a"', '"z"', '"az"', '"b"')
        for value in rng.sample(values, rng.randint(2, 4)):
            action = rng.choice((self.assignment, self.accumulation, self.printing))()
            relation = rng.choice(("=", "=", "=", "<", ">=", "<>"))
            ending = f": GO TO @{end}" * self.chance(0.5)
            self._line(f"IF {name}{relation}{value} THEN {action}{ending}")
        self._place(end)
        self._line(self.simple())

    def _leave(self):
        returns = self._routine and self.chance(0.3)
        jump = "RETURN" if returns else f"GO TO @{self.rng.choice(self._exits)}"
        self._line(f"IF {self.condition()} THEN {jump}")

    def _computed_jump(self):
        table, end, count = self._label(), self._label(), self.rng.randint(2, 4)
        calls = "go sub" in self.features and self.chance(0.5)
        # Kept apart from `within`, whose slips could send the jump backwards.
        index = self.rng.choice(
            (
                f"({self.variable()}>{self.constant()})",
                f"(1+SGN {self.variable()})" if count > 2 else "1",
                f"INT (RND*{count})",
            )
        )
        target = f"@{table}+{_SPACING}*{index}"
        if self.chance(0.3):
            self._add(f"LET line={target}")
            target = "line"
        self._add(f"GO SUB {target}: GO TO @{end}" if calls else f"GO TO {target}")
        self._place(table)
        for _ in range(count):
            ending = "RETURN" if calls else self.rng.choice((f"GO TO @{end}", "REM"))
            self._line(f"{self.rng.choice((self.assignment, self.printing))()}: {ending}")
        self._place(end)
        self._line(self.simple())

    def _call(self):
        later = self._subroutines[self._routine :]
        if later and self._trips <= _MOST_TRIPS // 4:
            guard = f"IF {self.condition()} THEN " * self.chance(0.3)
            self._add(f"{guard}GO SUB @{self.rng.choice(later)}")
        elif self._routine and not self.counters:
            entry = self._subroutines[self._routine - 1]
            self._line(f"LET fuel=fuel+1: IF fuel<{_FUEL} THEN GO SUB @{entry}: {self.simple()}")
        else:
            self._add(self.accumulation())

    def _subroutine(self, entry):
        self._trips = _MOST_TRIPS // 5
        self._place(entry)
        self._line(self.simple())
        self._block(self.rng.randint(0, 3), depth=2)
        if self.chance(0.3):
            self._line(f"IF {self.condition()} THEN RETURN")
            self._line(self.simple())
        later = self._subroutines[self._routine :]
        if not later or self.chance(0.7):
            self._line("RETURN")
        elif self.chance(0.5):  # or else it falls into the next
            self._line(f"GO TO @{self.rng.choice(later)}")

    def _read(self):
        label, count = self.rng.choice(self._data)
        targets = [
            self.element() if "arrays" in self.features and self.chance(0.4) else self.target()
            for _ in range(self.rng.randint(1, count))
        ]
        if len(targets) == count and self.chance(0.7):
            targets.append(self.rng.choice(STRINGS))
        line = f"@{label}" + "-SGN PEEK 15616" * self.chance(0.2)
        restore = "" if self.slips() else f"RESTORE {line}: "
        self._add(f"{restore}READ {','.join(targets)}")

    def _data_lines(self):
        for label, count in self._data:
            item = self.constant if self.chance(0.6) else lambda: self.number(1)
            self._place(label)
            self._line(f'DATA {",".join(item() for _ in range(count))},"data"')


class _Loops(_Program):
    """A short program of nothing but kernels and traps, so that each is compiled for speed."""

    def _main(self):
        for _ in range(self.rng.randint(2, 4)):
            self._all_of(self.trap() if self.chance(0.6) else self.kernel())
