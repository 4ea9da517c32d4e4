"""Names that may be plain strings or string arrays, where they are not used as they were made."""

import pytest

from tests.oracle.differential import assert_same

TARGETS = ["z80-2", "python"]
ZERO = "10 LET z=PEEK 30000\n"


@pytest.mark.parametrize("use", ["PRINT a$(9,1/z)", "PRINT a$(1,1 TO 1)", 'LET a$(1,1 TO )="x"'])
def test_a_plain_string_has_no_rows_to_slice(use):
    assert_same(f'{ZERO}20 LET a$="abc": {use}: DIM a$(2,3)', TARGETS)
