"""Finds the parts of a value's life in which a register repays the loads and stores at their ends.

No code lies on an edge between blocks, so the ends that edges join must agree on where the value
is. Such a set of ends is a bundle. Within a block the best plan for each choice at its two ends is
found step by step, and the bundles are then decided together by a minimum cut.
"""

from collections import defaultdict
from functools import lru_cache
from operator import add
from typing import NamedTuple

from tapsmith.backends.z80.allocate.costs import Prices, Use, extra_costs
from tapsmith.backends.z80.allocate.cuts import Cut
from tapsmith.backends.z80.allocate.live_ranges import LiveRanges, Point
from tapsmith.backends.z80.asm.instructions import Register
from tapsmith.backends.z80.asm.registers import BC, DE, GENERAL, HL, MASKS
from tapsmith.backends.z80.low.flow import Partition
from tapsmith.backends.z80.low.nodes import Block, Virtual
from tapsmith.backends.z80.select.machine import Reach, Step
from tapsmith.backends.z80.select.patterns import Choice

_NEVER = 10**30
_SCALE = 8  # costs are whole numbers of eighths of a T-state
_RENT = 3  # for each step at which a byte register is kept from other values
_LARGEST_REGION = (
    300  # blocks that only carry a value, which keeps the time in step with the program
)
_PAIRS = MASKS[BC] | MASKS[DE] | MASKS[HL]
_REMEMBERED = 1 << 13  # steps and blocks, of which the same few kinds come up again and again

_Costs = tuple[int, ...]
_End = tuple[Block, bool]  # true for the block's exit


class Bundles:
    def __init__(self, ranges: LiveRanges) -> None:
        ends = Partition[_End]()
        for block, targets in ranges.graph.items():
            if block not in ranges.slots:
                ends.merge((block, False), (block, True))
            for target in targets:
                ends.merge((block, True), (target, False))
        self.of = {(b, side): ends.find((b, side)) for b in ranges.slots for side in (False, True)}
        self.members: defaultdict[_End, list[_End]] = defaultdict(list)
        for end, bundle in self.of.items():
            self.members[bundle].append(end)
        #: The blocks through which a variable could stay in a register.
        self.open = {
            block
            for block, slots in ranges.slots.items()
            if len(slots) <= 2 or (block.hot and not any(_evicts(slot.step) for slot in slots))
        }


def _evicts(step: Step) -> bool:
    """Whether it is better for a variable to be at its home than to be saved around the step."""
    return step.reach is Reach.VARIABLES or step.choice.patterns[0].destroys & _PAIRS == _PAIRS


class _Terms(NamedTuple):
    """All that the best plans for a block depend on, but for the cost at each point."""

    live_before: tuple[bool, ...]  # each point
    is_live_in: bool
    dies: bool  # at the last point
    weight: int
    load: int
    store: int


class _Stretch(NamedTuple):
    """A value's life in one block."""

    points: list[Point]
    barred: Point | None  # in a block where it must be in memory, this stands for all but the ends
    terms: _Terms
    entry: _End | None  # the bundles, where it is live and they are to be decided
    exit: _End | None


class Offer(NamedTuple):
    """The most that a register can save, and the points at which it then has the value."""

    saving: int
    points: list[Point]


class _Plan(NamedTuple):
    cost: int
    held: int  # a bit for each point at which the value is in the register


class Life:
    """The blocks near a value's mentions, where a register may be of use to it."""

    def __init__(self, ranges: LiveRanges, bundles: Bundles, virtual: Virtual) -> None:
        self._ranges, self._virtual = ranges, virtual
        uses = ranges.uses[virtual]
        busy = [block for block in uses if block.hot or not virtual.home]
        blocks, deciding = self._region(bundles, busy)
        self._stretches = []
        for block in blocks:
            is_open = block in busy or block in bundles.open or not virtual.home
            ends = (
                bundles.of[block, side] if self._is_live(block, side) else None
                for side in (False, True)
            )
            entry, exit = (end if end in deciding else None for end in ends)
            self._stretches.append(self._stretch(block, is_open, entry, exit))

    def _is_live(self, block: Block, at_exit: bool) -> bool:
        liveness = self._ranges.liveness
        return (liveness.is_live_out if at_exit else liveness.is_live_in)(self._virtual, block)

    def _region(self, bundles: Bundles, busy: list[Block]) -> tuple[dict[Block, None], set[_End]]:
        blocks, deciding, spreading = dict.fromkeys(busy), set(), busy.copy()
        fixed = bundles.of[self._ranges.entry, False]
        for block in spreading:  # which grows
            for side in (False, True):
                bundle = bundles.of[block, side]
                members = bundles.members[bundle]
                has_room = len(blocks) + len(members) <= len(busy) + _LARGEST_REGION
                if (
                    bundle in deciding
                    or bundle == fixed
                    or not (has_room and self._is_live(block, side))
                ):
                    continue
                deciding.add(bundle)
                for other, other_side in members:
                    if other not in blocks and self._is_live(other, other_side):
                        blocks[other] = None
                        if other in bundles.open or not self._virtual.home:
                            spreading.append(other)
        return blocks, deciding

    def _stretch(
        self, block: Block, is_open: bool, entry: _End | None, exit: _End | None
    ) -> _Stretch:
        prices, is_byte = self._ranges.prices(self._virtual, block), self._virtual.size == 1
        weight = max(round(block.weight), 1) * _SCALE
        load = (prices.load if is_byte else prices.load_pair) + prices.unusual
        store = (prices.store if is_byte else prices.store_pair) + prices.unusual
        # A value is stored only as often as it changes.
        changed = min(self._ranges.writes[self._virtual] / max(block.weight, 1), 1)
        points = self._ranges.points(self._virtual, block)
        barred = None
        if not is_open:
            slots = self._ranges.slots[block]
            first, last = [x for x in points[:1] if x.slot is slots[0]], points[-1]
            barred = points[len(first)]
            points = [*first, barred, last] if last.slot is slots[-1] else [*first, barred]
        terms = _Terms(
            tuple(point.before for point in points),
            self._is_live(block, False),
            bool(points) and not points[-1].after,
            weight,
            load * weight,
            round(store * weight * changed),
        )
        return _Stretch(points, barred, terms, entry, exit)

    def offers(self, registers: tuple[Register, ...]) -> dict[Register, Offer]:
        """The best use of each register. Those that cost the same everywhere share the work."""
        by_stretch = (self._costs_in(stretch, registers) for stretch in self._stretches)
        costs = dict(zip(registers, zip(*by_stretch, strict=True), strict=True))
        best = {each: self._best_use(each) for each in set(costs.values())}
        return {register: best[each] for register, each in costs.items()}

    def _best_use(self, costs: tuple[_Costs, ...]) -> Offer:
        cut, tables = Cut(), []
        for stretch, each in zip(self._stretches, costs, strict=True):
            tables.append(table := _plan_table(stretch.terms, each))
            (a, b), (c, d) = table
            cut.add(stretch.entry, stretch.exit, ((a.cost, b.cost), (c.cost, d.cost)))
        ones, saving, points = cut.ones(), 0, []
        for stretch, table in zip(self._stretches, tables, strict=True):
            cost, held = table[stretch.entry in ones][stretch.exit in ones]
            saving -= cost
            if held:
                points += [point for at, point in enumerate(stretch.points) if held >> at & 1]
        return Offer(saving // _SCALE, points)

    def _costs_in(self, stretch: _Stretch, registers: tuple[Register, ...]) -> list[_Costs]:
        """For each register, what each step costs more with the value there than in memory."""
        virtual, rows = self._virtual, []
        for point in stretch.points:
            slot, use, before, after, prices = point
            step, survives = slot.step, before and after and not use.writes
            is_barred = (
                point is stretch.barred
                or virtual in slot.held
                # After a computed jump, nothing would restore a saved register.
                or (step.reach is Reach.VARIABLES and (virtual.home or survives))
                or (virtual.home and survives and _evicts(step))
            )
            taken = GENERAL if is_barred else point.taken
            rows.append(_premiums(step.choice, slot.costs, use, survives, prices, registers, taken))
        return list(zip(*rows, strict=True)) or [()] * len(registers)


@lru_cache(maxsize=_REMEMBERED)
def _premiums(
    choice: Choice,
    costs: _Costs,
    use: Use,
    survives: bool,
    prices: Prices,
    registers: tuple[Register, ...],
    taken: int,
) -> _Costs:
    """What a step costs more with a value in each of the registers than in memory."""

    def least(register: Register | None) -> int:
        total: int = min(map(add, costs, extra_costs(choice, use, register, survives, prices)))
        return total

    in_memory = least(None)
    return tuple(_NEVER if taken & MASKS[each] else least(each) - in_memory for each in registers)


@lru_cache(maxsize=_REMEMBERED)
def _plan_table(terms: _Terms, costs: _Costs) -> list[tuple[_Plan, _Plan]]:
    """The best plan, by whether the value is in the register on entry and then on exit."""
    return [_plans(terms, costs, held) for held in (False, True)]


def _plans(terms: _Terms, costs: _Costs, held_on_entry: bool) -> tuple[_Plan, _Plan]:
    """The best plans that leave the value in memory, and in the register."""
    rent = _RENT * terms.weight // _SCALE
    out, out_held, inside, inside_held = 0, 0, _NEVER, 0
    for at, (is_live, cost) in enumerate(zip(terms.live_before, costs, strict=True)):
        load, store = (terms.load, terms.store) if is_live else (0, 0)
        if at == 0 and terms.is_live_in:
            out, inside = (_NEVER, 0) if held_on_entry else (0, _NEVER)
        elif inside + store < out:
            out, out_held = inside + store, inside_held
        elif out + load < inside:
            inside, inside_held = out + load, out_held
        inside = min(inside + cost * terms.weight + rent, _NEVER)
        inside_held |= 1 << at
    if terms.dies and inside < out:
        out, out_held = inside, inside_held
    return _Plan(out, out_held), _Plan(inside, inside_held)
