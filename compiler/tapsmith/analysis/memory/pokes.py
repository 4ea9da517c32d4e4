"""Tells which POKEs need more than a store when they are compiled."""

from tapsmith.analysis.memory.accesses import addresses, applications
from tapsmith.analysis.memory.claims import MemoryUse, overlap
from tapsmith.analysis.memory.use import PIXELS, poke_needs_guard
from tapsmith.ir import primitives as op
from tapsmith.ir.nodes import Apply, Expression, Program
from tapsmith.ir.ranges import Range
from zxruntime.machine import sysvars

_CHANNELS = range(sysvars.P_RAMT + 2, sysvars.P_RAMT + 23)
#: The system variables that the library's own record of the screen depends on.
_SCREEN_STATE = (
    range(sysvars.STRMS, sysvars.RASP),
    range(sysvars.ERR_NR, sysvars.SEED),
    range(sysvars.UDG, sysvars.COORDS),
    range(sysvars.P_POSN, sysvars.SCR_CT),
    range(sysvars.ATTR_P, sysvars.NMIADD),
    _CHANNELS,
)
#: A POKE to one of these can keep CLS from setting the print position, or can spoil it.
PRINT_STEERING = (
    range(sysvars.STRMS, sysvars.CHARS),
    range(sysvars.CHANS, sysvars.CURCHL + 2),
    range(sysvars.DF_CC, sysvars.S_POSN + 2),
    _CHANNELS,
)


def is_plain_poke(use: MemoryUse, address: Expression) -> bool:
    """Whether a POKE to this address needs no check, wherever the code is placed."""
    guarded = any(poke_needs_guard(each, address) for each in (use, *use.retreats()))
    return not guarded and not disturbs_screen(use, address)


def draws_unguarded(use: MemoryUse, program: Program) -> bool:
    """Whether the optimised program may set pixels without the library's knowing."""

    def draws(node: Apply) -> bool:
        if node.primitive is not op.POKE:
            return node.primitive in (op.FILL, op.COPY_UP, op.COPY_DOWN)
        poked = addresses(node.operands[0], use.graphics_fixed)
        return overlap(poked, PIXELS) and not use.needs_guard(poked)

    found = applications(program) if use.guarded_draws else ()
    return use.draws_itself or any(at in use.guarded_draws and draws(node) for at, node in found)


def disturbs_screen(use: MemoryUse, address: Expression) -> bool:
    """Whether a POKE to this address may outdate the library's record of the screen."""
    poked = addresses(address, use.graphics_fixed)
    return any(overlap(poked, each) for each in _SCREEN_STATE)


def only_sets_caps_lock(poke: Apply) -> bool:
    """Whether it is `POKE 23658,8` or the like, which leaves the flag for channel K clear."""
    address, value = (each.range for each in poke.operands)
    return address.within(Range(sysvars.FLAGS2, sysvars.FLAGS2)) and value.within(Range(0, 15))
