"""The stack and the workspace never take the room that the heap was promised."""

from itertools import product

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.backends.z80.link.placement import Needs, share_out
from tests.oracle.differential import assert_same


def test_the_heap_can_always_widen_to_its_need():
    use, start = MemoryUse(), 24000
    for spare, exports, recursive in product((0, 900, 30000), (None, 0, 24500), (False, True)):
        needs = Needs(start, 0, 0, 5000, False, 0, recursive, exports)
        symbols = share_out(range(start, start + needs.total + spare), use, needs)
        assert symbols["heap_end"] - symbols["stack_top"] >= needs.heap_growth - 512


def test_recursion_beside_val_and_a_large_array():
    listing = (
        '10 LET n=70+PEEK 15616: DIM g(1): IF n THEN LET n=70: DIM g(n,n): LET f$="7"+STR$ n\n'
        "20 LET b=VAL f$: LET r=2: GO SUB 30: PRINT b,g(n,n): STOP\n"
        "30 IF r THEN LET r=r-1: GO SUB 30\n40 RETURN"
    )
    assert_same(listing, ["z80-2", "z80-s"])
