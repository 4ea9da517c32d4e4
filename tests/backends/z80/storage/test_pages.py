"""Arrays whose subscripts are bytes of their addresses."""

import pytest

from tests.backends.z80.support import generated
from tests.oracle.differential import assert_same


def filling(*shapes):
    """A listing that makes each array twice, fills it, and reads it back by other subscripts."""
    rows = ["10 FOR r=1 TO 2"]
    for number, (name, height, width) in enumerate(shapes, 2):
        value, seen = ("CHR$ (y+x+40)", "CODE ") if "$" in name else ("y*x*r", "")
        rows.append(
            f"{number}0 DIM {name}({height},{width}): PRINT {seen}{name}({height},{width}): "
            f"FOR y=1 TO {height}: FOR x=1 TO {width}: LET {name}(y,x)={value}: NEXT x: NEXT y"
        )
    corners = ";' ';".replace("'", '"').join(
        f"{name}({y},{x})"
        for name, height, width in shapes
        for y in (1, height)
        for x in (1, width)
    )
    return "\n".join([*rows, f"900 PRINT {corners}: NEXT r"])


SHAPES = {
    "a padded page": [("a", 9, 10)],
    "a full page": [("a", 16, 8)],
    "rows side by side": [("a", 12, 30), ("b$", 20, 31), ("c", 5, 70)],
    "a page for each column": [("a", 40, 7), ("b", 127, 2), ("c", 128, 3)],
    "too many rows": [("a", 40, 33)],
    "more sheets than there is room for": [("a", 30, 9), ("b", 20, 20), ("c$", 21, 13)],
}


@pytest.mark.parametrize("shapes", SHAPES.values(), ids=SHAPES)
def test_every_layout_keeps_its_elements_apart(shapes):
    assert_same(filling(*shapes), targets=["z80-2", "z80-all-hot"])


def test_only_the_first_axis_chooses_the_page():
    assert_same(
        "10 DIM a$(5,1,256): FOR k=1 TO 5: FOR i=1 TO 256: LET a$(k,1,i)=CHR$ (64+k): NEXT i\n"
        "20 NEXT k: FOR k=1 TO 5: PRINT a$(k,1,7);: NEXT k",
        ["z80-2"],
    )


def test_a_large_hot_array_has_a_page_for_each_row():
    arrays = generated(filling(("a", 12, 30))).storage.arrays.values()
    assert (256, 2) in [each.strides for each in arrays]
