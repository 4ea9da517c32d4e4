"""How the compilers' time and memory grow with the program: a made-up game, at two sizes."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import compile_with, row, start_table, times

SMALL, LARGE = 4_000, 40_000  # bytes of listing

_START = """\
10 DIM m(20,20): DIM o(30): DIM n$(12,8): LET i$="": LET room=1
20 LET x=5: LET y=5: LET gold=0: LET life=100: LET luck=3: LET turns=0: LET keys=0: LET fuel=50
30 FOR i=1 TO 30: LET o(i)=INT (RND*20): NEXT i
40 CLS : GO SUB 100+20*room: GO SUB 80: LET turns=turns+1
50 IF life>0 THEN GO TO 40
60 PRINT "You lasted ";turns;" turns": STOP
80 PRINT AT 21,0;"Gold ";gold;" Life ";life;" ";: RETURN
90 INPUT "What now? "; LINE c$: IF c$="" THEN GO TO 90
95 RETURN
"""
_COUNTERS = ("gold", "life", "luck", "keys", "fuel", "turns")
_WORDS = ("the", "dark", "old", "stone", "door", "cave", "you", "see", "north", "lamp", "troll")
_LINES = (
    'PRINT "{text}"',
    'PRINT "{text}"\'"{text}"',
    'PRINT AT {n},{d}; INK {d};"{text}"',
    'IF {v}>{n} AND o({n})=room THEN PRINT "{text}": LET {w}={w}+{d}',
    'IF RND<.{d} THEN LET {v}={v}-INT (RND*{n}): PRINT "{text}"',
    "FOR i=1 TO {n}: LET m(i,{d})=m(i,{d})+{v}: NEXT i",
    "FOR i=1 TO {d}: BEEP .05,i*{d}: NEXT i",
    'FOR i=1 TO 12: IF n$(i,1)="{word[0]}" THEN PRINT n$(i): NEXT i',
    'GO SUB 90: IF c$="{word}" THEN LET room={room}: RETURN',
    'GO SUB 90: IF c$(1)="{word[0]}" THEN LET i$=i$+c$(1): LET o({n})=0',
    'LET k$=INKEY$: LET x=x+(k$="p" AND x<20)-(k$="o" AND x>1)',
    "PLOT x*{d},y+{n}: DRAW {n},{d}",
    'LET n$({d})="{word}": IF m(x,y)>{v} THEN GO SUB 80',
    "LET {v}=INT (({v}+{w})/{d}): IF {v}<0 THEN GO TO {last}",
)
_ROOM_LINES, _ROOM_BYTES = 9, 640


def game(size):
    """A listing of about `size` bytes, with a subroutine for each room."""
    rng, text, rooms = random.Random(1), _START, size // _ROOM_BYTES
    first = 120
    while len(text) < size:
        last = first + _ROOM_LINES
        for number in range(first, last):
            text += f"{number} {rng.choice(_LINES).format(**_fillings(rng, rooms), last=last)}\n"
        text += f"{last} LET room={rng.randint(1, rooms)}: RETURN\n"
        first += 20
    return text


def _fillings(rng, rooms):
    return {
        "text": " ".join(rng.choices(_WORDS, k=6)),
        "word": rng.choice(_WORDS),
        "v": rng.choice(_COUNTERS),
        "w": rng.choice(_COUNTERS),
        "n": rng.randint(1, 20),
        "d": rng.randint(1, 7),
        "room": rng.randint(1, rooms),
    }


def growth(_names):
    columns = "4 KB, seconds", "40 KB, seconds", "Ratio", "4 KB, MB", "40 KB, MB"
    start_table("A large program against a small one", "Command", *columns)
    with TemporaryDirectory() as folder:
        listings = {size: Path(folder, f"game{size}.bas") for size in (SMALL, LARGE)}
        for size, path in listings.items():
            path.write_text(game(size))
        for command in ("bas2tap", "bas2py"):
            small, large = runs = [compile_with(command, path) for path in listings.values()]
            seconds = (f"{each.seconds:.2f}" for each in runs)
            memory = (f"{each.megabytes:.0f}" for each in runs)
            row(f"`{command}`", *seconds, times(large.seconds / small.seconds), *memory)
