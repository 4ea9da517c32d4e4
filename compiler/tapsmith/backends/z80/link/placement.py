"""Shares out RAM. From the bottom: BASIC, free memory, the stack, the heap, and the image."""

from collections.abc import Iterable
from dataclasses import dataclass

from tapsmith.analysis.memory.claims import MemoryUse

UNCONTENDED = 32768  # the ULA slows every access below this

_LEAST_WORKING, _MOST_WORKING = 512, 1024  # for the stack and the ROM's workspace together
_EXPORT_ROOM = 1024  # more workspace, for the variables that VAL and INPUT copy there
_GO_SUB_MARGIN = 240  # what one more subroutine, the ROM and an interrupt may need
_FAST_STACK = 512  # kept above UNCONTENDED, when there is room
_RECURSION_SHARE = 4  # of the spare memory, for the stack or else the heap of a recursive program
_LEAST_HEAP = 512
_ROOMY_HEAP = 8192  # enough for a heap to start with, if it can widen
_FREE_HEAP = 10240  # kept for temporaries, for as long as the heap can still widen
_WIDENINGS, _LEAST_STEP = 4, 128  # the heap widens by moving the stack down, in so many steps
_HEADER_ROOM = 8  # block headers may be written just past heap_end


class DoesNotFit(Exception):
    def __init__(self, shortfall: int) -> None:
        super().__init__(f"the compiled program needs {shortfall} more bytes of memory")
        self.shortfall = shortfall


@dataclass(frozen=True)
class Needs:
    """The bytes that a linked program must have, and what decides how the rest is shared."""

    basic_end: int
    image: int  # with its variables, and any gap that alignment may need
    heap: int | None  # bytes in use at the start; None for no heap
    heap_growth: int  # further bytes that strings and arrays are expected to take
    heap_widens: bool  # its collector can move the stack down
    below_heap: int  # where SAVE builds its loader, or the first array's shape
    recursive: bool
    exports: int | None  # bytes of arrays that VAL or INPUT may copy into the workspace

    @property
    def total(self) -> int:
        heap = 0 if self.heap is None else self.heap + _LEAST_HEAP + self.heap_growth
        return _LEAST_WORKING + self.below_heap + heap + self.image


def choose_region(use: MemoryUse, needs: Needs) -> range:
    """The largest stretch of RAM that the program leaves alone, up to where the image may end."""
    whole = range(needs.basic_end, use.ceiling)
    shortfall = 0
    for avoided in ((*use.claimed, *use.suspected), use.claimed):
        region = max(gaps(whole, avoided), key=len, default=range(0))
        without_heap = use.room.required if needs.heap is None else 0  # VAL's copies
        shortfall = needs.total + without_heap - len(region)
        if shortfall <= 0:
            return region
    raise DoesNotFit(shortfall)


def share_out(room: range, use: MemoryUse, needs: Needs) -> dict[str, int]:
    """The library's symbols for the stack and the heap, which divide `room` between them."""
    symbols = {"minus_stack_limit": 0x10000 - room.start - _GO_SUB_MARGIN, "stack_top": room.stop}
    if needs.heap is None:
        return symbols
    end = (room.stop - _HEADER_ROOM) & ~0xFF
    # The top of the stack, where the heap starts, may be anywhere from `lowest` to `highest`.
    highest = end - needs.heap - needs.below_heap
    spare = max(highest - room.start - _LEAST_WORKING - needs.heap_growth, 0)
    deep = 0
    if needs.recursive:
        share = spare // _RECURSION_SHARE if use.room.is_open else spare - spare // _RECURSION_SHARE
        deep = max(share, min(use.room.stack, spare))
    lowest = room.start + min(_LEAST_WORKING + spare // 16, _MOST_WORKING) + deep
    borrowed = 0  # from the room that the heap may grow into
    if needs.exports is not None:
        borrowed = min(use.heap_growth // 2, _LEAST_HEAP)
        lowest += min(_EXPORT_ROOM + needs.exports, spare // 2 + borrowed)
    # The shares of recursion and of VAL can add up to more than there is to spare.
    lowest = min(lowest, room.start + _LEAST_WORKING + spare + borrowed)
    top = lowest
    if needs.heap_widens:
        fast = UNCONTENDED + _FAST_STACK + deep // 2
        if use.unbounded:  # leave all the memory that can be spared for POKEs to land in
            top = max(lowest, highest - _ROOMY_HEAP)
        elif fast + _ROOMY_HEAP <= highest:
            top = max(lowest, fast)
        top = max(lowest, min(top, highest - use.room.required - _LEAST_HEAP))
    return symbols | {
        "stack_top": top,
        "stack_lowest": lowest - _LEAST_STEP,
        "heap_step": max((top - lowest) // _WIDENINGS, _LEAST_STEP),
        "heap_offset": 2 + needs.below_heap,
        "heap_end": end,
        "heap_crowded": end - min((highest - top) * 3 // 4, _FREE_HEAP),
    }


def gaps(whole: range, avoided: Iterable[range]) -> Iterable[range]:
    """The stretches of `whole` between the avoided ones. Some may be empty."""
    start = whole.start
    for claim in sorted(avoided, key=lambda claim: claim.start):
        yield range(start, min(claim.start, whole.stop))
        start = max(start, claim.stop)
    yield range(start, whole.stop)
