"""INPUT and the lower screen look the same as the ROM's at every key, however it is typed."""

import random

import pytest

from tests.oracle.differential import assert_same

_PROMPTS = (
    *("", '"? ";', '"Name: ";', "(n);", "INK 2;FLASH 1;", '"a","b";', '"top"\'', "AT 0,3;"),
    *(
        '"x\\a\\::";CHR$ 245;',
        "TAB 27;",
        "TAB 29;",
        "TAB 31;",
        'INVERSE 1;"inverse";',
        "#2;",
        "#0;",
    ),
    *('"A prompt that is much too long for one row ";', 'AT 9,0;"high";', f'"{"=" * 32}";'),
    *("TAB 30;", "AT 7,28;", "AT 5,31;INK 9;PAPER 1;", "'''", f'"{"=" * 62}";'),
    "".join(f"(PEEK {address});" for address in (23690, 23691, 23682, 23683, 23686, 23659)),
)
_SETTINGS = (
    *("REM", "REM", "BORDER 1", "POKE 23658,8", "POKE 23658,0", "OVER 1", "INK 8", "CLS"),
    *("POKE 23617,2", "POKE 23606,3", "POKE 23624,170", 'PRINT AT 21,0;"low"', "PRINT AT 21,5;"),
    *("PAPER 3", 'PRINT AT 20,9;PAPER 4;"in the way";', "POKE 23232,99"),
    *('PRINT #1;"status ";n;AT 1,2;"and a line that wraps round the edge";: PAUSE 1',),
)
_EDITS = ("\b", "\t", "\x0c", "\x06", "\x07", "\x0f", '"', "\x90", "\xa7", "\x12", "+", "n", " ")


def answer(rng):
    keys = rng.choices("0123456789", k=rng.choice((0, 1, 1, 2, 3, 6, 40)))
    for _ in range(rng.choice((0, 0, 0, 1, 2))):
        keys.insert(rng.randint(0, len(keys)), rng.choice((*_EDITS, *".-.-")))
    return "".join(keys) + "\n" + "\x07\x0c\x0c1\n" * (rng.random() < 0.3)


def questions(seed):
    rng = random.Random(seed)
    lines = ['LET n=7: LET a$=""']
    for _ in range(8):
        targets = rng.choices(("n", "n", "a$", "LINE a$"), k=rng.choice((1, 1, 1, 2)))
        items = rng.choice(";,'").join(rng.choice(_PROMPTS) + target for target in targets)
        lines += [rng.choice(_SETTINGS), f"INPUT {items}: PRINT CHR$ 245;n;a$;PEEK 23692"]
    listing = "".join(f"{number} {line}\n" for number, line in enumerate(lines, 1))
    return listing, "".join(answer(rng) for _ in range(40))


@pytest.mark.parametrize("seed", range(12))
def test_random_questions_and_answers(seed):
    listing, keys = questions(seed)
    assert_same(listing, ["z80-2", "python" if seed % 2 else "z80-s"], keys)
