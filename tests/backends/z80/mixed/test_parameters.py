"""Machine code that takes parameters from the PRINT that calls it."""

import pytest

from tests.backends.z80.mixed.support import with_code
from tests.oracle.builds import BUILDS
from tests.oracle.differential import difference, source_of

GET, NEXT, EXPT_1NUM, FIND_INT2, RET = (223,), (231,), (205, 130, 28), (205, 153, 30), (201,)
VALUE = (*NEXT, *EXPT_1NUM, *FIND_INT2)  # of the item after the separator, in BC
ONE_ITEM = (*VALUE, *RET)
#: ld a,c / cp 20 / ret c, and then another item.
SOMETIMES_TWO = (*VALUE, 121, 254, 20, 216, *VALUE, *RET)
#: It gives the code of the next item's first character, and passes over that.
READS_A_LETTER = (*NEXT, 79, 6, 0, *NEXT, *RET)


def listing(code, items):
    call = f'30 PRINT AT i/2,0;"=";USR 60000{items}'
    return with_code(code, "20 FOR i=1 TO 24: LET x=i*i", call, "40 NEXT i")


@pytest.mark.parametrize(
    ("code", "items", "has_numerals"),
    [
        (ONE_ITEM, ",x/2+1", True),
        (ONE_ITEM, ';x;"!";', False),
        (ONE_ITEM, ",PEEK x", False),
        (SOMETIMES_TWO, ",25-i;x", None),
        (SOMETIMES_TWO, ",i;7", False),
        (READS_A_LETTER, ",x", False),
        (RET, ",7", False),
    ],
)
def test_the_code_finds_what_it_would_under_the_interpreter(code, items, has_numerals):
    text = listing(code, items)
    assert difference(text, "z80-mixed-running") is None
    if has_numerals is not None:
        (mixed,) = BUILDS["z80-mixed-running"].compile(source_of(text)).mixed.values()
        assert "usr_in_print" in mixed.image.symbols
        assert (b",.\x0e" in mixed.image.code) == has_numerals


def test_code_that_reads_the_interpreters_stack_finds_it():
    code = (33, 8, 0, 57, 78, 35, 70, 201)  # ld hl,8 / add hl,sp / ld c,(hl) / inc hl / ld b,(hl)
    text = with_code(code, "20 FOR i=1 TO 9: LET a=USR 60000: PRINT a: NEXT i")
    assert difference(text, "z80-mixed-running") is None
