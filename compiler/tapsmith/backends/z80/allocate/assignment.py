"""Gives each value its registers, starting with those that are mentioned most for their length."""

from collections import defaultdict

from tapsmith.analysis.flow.usage import bits
from tapsmith.backends.z80.allocate.live_ranges import LiveRanges, Point
from tapsmith.backends.z80.allocate.splitting import Bundles, Life
from tapsmith.backends.z80.asm.instructions import Register
from tapsmith.backends.z80.asm.registers import BC, DE, HL, MASKS, A, B, C, D, E, H, L
from tapsmith.backends.z80.low.nodes import Virtual
from tapsmith.backends.z80.select.machine import Machine

# Where they are equally good, brief values take the registers that instructions like best, and
# lasting ones those that instructions and the library disturb least.
_FOR_BRIEF = {1: (A, L, H, E, D, C, B), 2: (HL, DE, BC)}
_FOR_LASTING = {1: (C, B, E, D, L, H, A), 2: (BC, DE, HL)}
_MOST_REGISTERS = 3  # that one value has, in different parts of its life


def assign_registers(machine: Machine) -> LiveRanges:
    ranges = LiveRanges(machine)
    bundles = Bundles(ranges)
    lengths = _hot_lengths(ranges)
    densities = {}
    for virtual, uses in ranges.uses.items():
        if not virtual.home or any(block.hot for block in uses):
            densities[virtual] = _density(ranges, virtual, lengths[virtual])
        else:
            _leave_in_memory(ranges, virtual)
    for virtual in sorted(densities, key=densities.__getitem__, reverse=True):
        if ranges.is_brief(virtual):
            _assign_whole(virtual, ranges.points(virtual, *ranges.uses[virtual]))
        else:
            _assign_in_parts(virtual, Life(ranges, bundles, virtual))
            _leave_in_memory(ranges, virtual)
    return ranges


def _hot_lengths(ranges: LiveRanges) -> defaultdict[Virtual, float]:
    """For each value, the weighted steps of the hot blocks that it is live into."""
    by_set: defaultdict[int, float] = defaultdict(float)
    for block, slots in ranges.slots.items():
        if block.hot:
            by_set[ranges.liveness.live_in[block]] += block.weight * len(slots)
    virtuals = list(ranges.liveness.bits)
    lengths: defaultdict[Virtual, float] = defaultdict(float)
    for live, length in by_set.items():
        for bit in bits(live):
            lengths[virtuals[bit]] += length
    return lengths


def _density(ranges: LiveRanges, virtual: Virtual, length: float) -> float:
    uses = ranges.uses[virtual]
    if ranges.is_brief(virtual):
        (places,) = uses.values()
        return len(places) / (max(places) - min(places) + 1)
    for block in uses:
        if not (block.hot and ranges.liveness.is_live_in(virtual, block)):
            length += block.weight * len(ranges.slots[block])
    return sum(block.weight * len(places) for block, places in uses.items()) / (length + 1)


def _assign_whole(virtual: Virtual, points: list[Point]) -> None:
    taken = 0
    for point in points:
        taken |= point.taken
    best, least = None, sum(min(point.costs_with(None)) for point in points)
    ideal = sum(min(point.slot.costs) for point in points)
    for register in _FOR_BRIEF[virtual.size]:
        if least > ideal and not taken & MASKS[register]:
            cost = sum(min(point.costs_with(register)) for point in points)
            if cost < least:
                best, least = register, cost
    for point in points:
        point.settle(virtual, best)


def _assign_in_parts(virtual: Virtual, life: Life) -> None:
    candidates: tuple[Register, ...] = _FOR_LASTING[virtual.size]
    for _ in range(_MOST_REGISTERS):
        offers = {x: offer for x, offer in life.offers(candidates).items() if offer.saving > 0}
        if not offers:
            return
        best = max(offers, key=lambda register: offers[register].saving)
        for point in offers[best].points:
            point.settle(virtual, best)
        covered = {point.slot for point in offers[best].points}
        candidates = tuple(
            register
            for register, offer in offers.items()
            if any(point.slot not in covered and any(point.use) for point in offer.points)
        )
        if not candidates:
            return


def _leave_in_memory(ranges: LiveRanges, virtual: Virtual) -> None:
    for block, uses in ranges.uses[virtual].items():
        for at, use in uses.items():
            if virtual not in (slot := ranges.slots[block][at]).held:
                Point(slot, use, False, False, ranges.prices(virtual, block)).settle(virtual, None)
