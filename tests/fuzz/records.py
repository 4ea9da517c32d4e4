"""A hot loop that READs records, builds texts from them, and files them in arrays of odd shapes.

The last record is unlike the rest, so a miscounted READ gives a range that is too narrow.
"""

from tests.fuzz.computations import LOOKS_LONG

_SHAPES = ((4, 5), (3, 1, 6), (2, 256), (3, 1, 256), (2, 2, 128), (2, 257), (2, 2, 1, 3))
_USUAL = {"x": ("1", "2", "7"), "n": ("5", "4", "9"), "c$": ('"a"', '"q"'), "d$": ('"12"', '"305"')}
_UNUSUAL = {
    "x": ("300", "-2", "2.5", "70000", "3"),
    "n": ("400", "255", "0", "i*9", ".5"),
    "c$": ('"b"', '"b"', '"xy"', '""'),
    "d$": ('"7"', '"1e3"', "STR$ i"),
}


def records(rng):
    fields, count = rng.sample(sorted(_USUAL), rng.randint(2, 4)), rng.randint(5, 14)
    shape = rng.choice(_SHAPES)
    rows = [",".join(rng.choice(_USUAL[name]) for name in fields) for _ in range(count - 1)]
    rows.append(",".join(rng.choice(_UNUSUAL[name]) for name in fields))
    sizes = _listed(shape)
    lines = [
        'LET t=0: LET x=1: LET n=2: LET c$="c": LET d$="40": LET e$="e"',
        f"DIM r$({sizes}): DIM g({sizes}): DEF FN j$(p$,q)=STR$ q+p$+p$(1 TO LEN p$>0)",
        f"FOR y=1 TO {rng.randint(3, 9)}+{LOOKS_LONG}: RESTORE",
        f"FOR i=1 TO {count}: READ {','.join(fields)}",
        *(rng.choice(_steps(rng, shape)) for _ in range(rng.randint(2, 5))),
        "LET t=t+n+(x>2)+CODE c$: NEXT i: NEXT y",
        f'PRINT t;" ";x;" ";n\'c$\'e$\'g({sizes});" ";g({_listed([1] * len(shape))})',
        *(f"PRINT r$({_listed([row, *shape[1:-1]])}, TO 3)" for row in (1, 2)),
        f"DATA {','.join(rows)}",
    ]
    return "".join(f"{10 * number} {line}\n" for number, line in enumerate(lines, 1))


def _listed(items):
    return ",".join(map(str, items))


def _steps(rng, shape):
    def subscripts(sizes):
        return _listed(rng.choice((1, size, f"1+(i>3)*{size - 1}")) for size in sizes)

    row, cell = f"r$({subscripts(shape[:-1])})", f"g({subscripts(shape)})"
    return (
        f"IF n>3 THEN LET x={rng.choice(('n/2', 'x+.5', 'n/4', 'x*n'))}",
        f"LET {cell}={rng.choice(('x', 'n', f'g({subscripts(shape)})+1'))}: LET t=t+{cell}",
        f"LET {row}={_text(rng, 2)}",
        f"LET t=t+CODE r$({subscripts(shape)})",
        f"LET e$={_text(rng, 3)}: LET t=t+LEN e$: IF LEN e$>20 THEN LET e$=e$( TO 9)",
        f"IF {_text(rng, 2)}{rng.choice('<=>')}{_text(rng, 2)} THEN LET t=t+i",
        f"PRINT AT i,0;{_text(rng, 3)}",
    )


def _text(rng, depth):
    """Several of its parts may want the same scratch buffer."""
    if not depth:
        return rng.choice(
            ("c$", "d$", "e$", '"abc"', "STR$ i", "STR$ (i*77)", "STR$ ABS INT n", "CHR$ (64+i)")
        )
    first, second, third = (_text(rng, rng.randrange(depth)) for _ in range(3))
    return rng.choice(
        (
            f"{first}+{second}",
            f"{first}+{second}+{third}",
            f"({first})( TO LEN ({second})>LEN ({third}) AND LEN ({first}))",
            f'({first}+"--")(2 TO )',
            f"({first} AND {second}<{third})",
            f"FN j$({first},LEN ({second}))",
        )
    )
