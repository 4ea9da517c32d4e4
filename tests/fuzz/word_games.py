"""Small programs of the kind that magazines printed: a hot loop of strings and computed calls.

Each is nearly right, so that a slice may pass its end, or a string change under its loop.
"""

from tests.fuzz.computations import LOOKS_LONG

_ROUTINES = 3


def word_game(rng):
    def steps(most):
        chosen = (rng.choice(_steps(rng)) for _ in range(rng.randint(1, most)))
        return [line for step in chosen for line in step.splitlines()]

    words = ("3141592653", "the cat sat", "7 22 105  9", "abba", "0909")
    setting = [
        f'LET a$="{rng.choice(words)}"+CHR$ (48+PEEK 15616)',
        f'LET b$="{rng.choice(words)}"( TO 3+PEEK 15616)',
        'LET c$="1": LET n=0: LET k=1: DIM w$(4,3): DIM t(12): DIM u(12)',
        f"LET z={rng.choice((1, 77, 30000))}+PEEK 15616",
    ]
    top = rng.choice(("LEN a$", "LEN a$-1", "LEN a$-2", "LEN a$-2", "LEN a$-k", "LEN b$"))
    walk = rng.choice((f"1 TO {top}", f"2 TO {top}", f"{top} TO 1 STEP -1", f"1 TO {top} STEP 2"))
    choice = rng.choice(("k", "k", "(k-1)", "(4-k)", "(k+(y=9))", "(k-.3)"))
    factor, modulus = rng.choice(((171, 30269), (75, 65537), (13, 101), (16807, 32749)))
    parts = {
        10: [*setting, f"FOR y=1 TO {rng.randint(6, 12)}+{LOOKS_LONG}", f"FOR i={walk}"],
        60: [
            *steps(4),
            f"LET z=z*{factor}{rng.choice(('', '+i'))}: LET z=z-{modulus}*INT (z/{modulus})",
            f"LET k=z-{_ROUTINES}*INT (z/{_ROUTINES})+1: GO SUB 200+100*{choice}",
            "NEXT i",
            *steps(1),
            "NEXT y: PRINT a$'b$'c$'n;\" \";z",
            'FOR i=1 TO 4: PRINT w$(i);t(i);" ";u(i+8): NEXT i: STOP',
        ],
        **{300 + 100 * number: [*steps(2), "RETURN"] for number in range(_ROUTINES)},
        900: ["RETURN", "DATA 3,200,0,17"],
    }
    return "".join(
        f"{first + 5 * index} {line}\n"
        for first, lines in parts.items()
        for index, line in enumerate(lines)
    )


def _steps(rng):
    at = rng.choice(("i", "i", "i", "i+1", "k", "LEN a$+1-i"))
    part = rng.choice((f"a$({at})", f"a$({at})", f"a$({at} TO {at}+{rng.randint(0, 2)})"))
    text = rng.choice((part, part, "b$", "c$", "w$(k)", f"a$({at} TO )", "a$( TO i)", "b$(k)"))
    other = rng.choice(('"a"', '" "', '"9"', '""', '"ab"', '"at "', "b$", "c$", "w$(k+1)"))
    relation = rng.choice(("=", "=", "<>", "<", ">="))
    single = rng.choice(("w$(k,1)", "w$(k,3)", f"a$({at})"))
    longer = rng.choice((f"b$+{part}", f"{part}+b$"))
    shorter = rng.choice(("b$(2 TO )", "b$( TO LEN b$-1)", "b$(2 TO )+b$(1)"))
    element = rng.choice(("t(j)", "t(j+1)", "u(j)", "0", "i"))
    return (
        f"LET n=n+CODE {text}",
        f"LET n=n+LEN {text}*k",
        f"IF {text}{relation}{other} THEN LET n=n+i",
        f"LET c$=a$({at}): IF c${relation}{other} THEN LET t(k)=t(k)+1",
        f'IF {part}>="0" AND {part}<="99" THEN LET n=n+VAL {part}',
        f"IF LEN b$<{rng.choice((9, 40, 300))} THEN LET b$={longer}",
        f"IF LEN b$>3 THEN LET b$={shorter}",
        f"LET {rng.choice((part, 'w$(k)', 'w$(k,2)', 'b$(k)', 'w$(k+1)(2 TO 3)'))}={text}",
        f'LET {rng.choice("bc")}$=({text}+"   ")( TO {rng.randint(2, 4)})',
        f"LET w$(k)={rng.choice(('w$(k,2 TO )+{}', '{}+w$(2, TO 2)')).format(single)}",
        f"LET c$={rng.choice(('STR$ k', 'CHR$ (64+i)', 'STR$ n', text))}",
        f"IF y={rng.randint(4, 12)} AND i=2 THEN LET a$={rng.choice(('a$(2 TO )', 'a$+c$', 'b$'))}",
        f"FOR j={rng.choice(('1 TO 11', 'k TO 9', '11 TO k STEP -1'))}: "
        f"LET t({rng.choice(('j', 'j+1'))})={element}: NEXT j",
        "LET q=INT ((i+k-1)/3)+1: LET u(q)=i+k-3*(q-1)",
        "RESTORE: FOR j=1 TO k: READ u(j+8): NEXT j",
        _search(rng),
        _search(rng),
    )


def _search(rng):
    test = rng.choice(
        ("l$(j)=c$", "l$(j)=a$(i)", "l$(j TO j+1)=b$", "CODE l$(j+1)=48+i", "t(j)=i", "k=u(j)")
    )
    tops = ("LEN l$", "LEN l$-1", "LEN l$-k", "LEN l$-y") if "$" in test else ("12", "12+(y>9)")
    found = rng.choice(("LET n=n+j", "LET n=n+j: LET j=j+k", "LET j=99", 'LET l$(j)="?"'))
    return (
        f'LET l$=a$+"abcdefghijklmnopq"+b$: FOR j={rng.choice("12k")} TO {rng.choice(tops)}\n'
        f"IF {test} THEN {found}\nNEXT j: LET n=n+j"
    )
