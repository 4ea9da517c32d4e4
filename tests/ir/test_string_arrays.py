"""Names that may be plain strings or string arrays, where they are not used as they were made."""

import pytest

from tests.oracle.differential import assert_same

TARGETS = ["z80-2", "python"]
ZERO = "10 LET z=PEEK 30000\n"


@pytest.mark.parametrize("use", ["PRINT a$(9,1/z)", "PRINT a$(1,1 TO 1)", 'LET a$(1,1 TO )="x"'])
def test_a_plain_string_has_no_rows_to_slice(use):
    assert_same(f'{ZERO}20 LET a$="abc": {use}: DIM a$(2,3)', TARGETS)


@pytest.mark.parametrize("subscripts", [" TO 2", "", "1/z TO 2", "1, TO 2", "9, TO 2", "1,1 TO 2"])
def test_a_slice_where_a_row_is_wanted_is_taken_for_a_subscript(subscripts):
    assert_same(f"{ZERO}20 DIM a$(2,3,4): PRINT a$({subscripts})", TARGETS)


def test_a_plain_string_can_be_sliced_though_it_has_rows_elsewhere():
    assert_same('10 READ a$: PRINT a$( TO 2): DIM a$(2,3): DATA "abc"', TARGETS)


@pytest.mark.parametrize("item", ['a$+"x"', 'VAL$ ("a$"+" "( TO z))'])
def test_data_sees_the_string_that_it_is_read_into(item):
    assert_same(f'{ZERO}20 LET a$="k": READ a$: PRINT a$: DIM a$(2,3): DATA {item}', TARGETS)
