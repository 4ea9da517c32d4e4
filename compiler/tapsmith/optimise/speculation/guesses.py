"""Chooses the variables that a fast copy keeps for itself, and the bounds to hold them to."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from math import prod

from tapsmith.analysis.flow.loops import Loops
from tapsmith.analysis.flow.usage import written_variable
from tapsmith.analysis.memory.claims import Room
from tapsmith.analysis.ranges.fractions import Fractions
from tapsmith.analysis.timing.frequency import HOT
from tapsmith.analysis.trial.profile import Profile
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import effects, is_removable, variables
from tapsmith.ir.nodes import (
    Assign,
    Branch,
    Dim,
    Element,
    For,
    Load,
    Next,
    Program,
    Role,
    Statement,
    Store,
    Transfer,
    Variable,
    walk,
)
from tapsmith.ir.ranges import ANY, Range, exactly, rounded
from tapsmith.optimise.speculation.expectations import Expectations
from tapsmith.optimise.speculation.fixed_point import Scaling
from tapsmith.optimise.speculation.regions import Region
from tapsmith.optimise.speculation.subscripts import counter_subscripts, highest_part
from tapsmith.optimise.speculation.tightening import tighten
from tapsmith.optimise.speculation.units import Units
from tapsmith.optimise.speculation.widths import Width, natural_bounds, width

_LEAST_SHARE = 1 / 16  # of hot code's work with numbers that are wider than a word
_LONGEST_AXIS = 254  # of an array with several, so that its subscripts are bytes


@dataclass
class Guesses:
    #: The variables that the copy keeps, with the bounds of each. ANY means that it needs no guard.
    bounds: dict[Variable, Range] = field(default_factory=dict)
    #: For each of those that is an array, the sizes that its dimensions may have.
    shapes: dict[Variable, tuple[Range, ...]] = field(default_factory=dict)
    #: Closer bounds for the assignments that say how far a FOR goes.
    extents: dict[Statement, Range] = field(default_factory=dict)
    scaling: Scaling = Scaling()  # for those that are kept as counts of some fraction
    #: Statements that never ran, and that would spoil the facts. They lead to the general code.
    left_out: set[Statement] = field(default_factory=set)


class Guesser:
    def __init__(self, program: Program, profile: Profile, heap: Room) -> None:
        """`heap` is what is kept for arrays whose sizes are not constant."""
        self.program, self.profile, self._heap = program, profile, heap
        #: All that each number is proved to hold, for those that hot code mentions.
        self._known: dict[Variable, Range] = {}
        self._writers: defaultdict[Variable, list[Statement]] = defaultdict(list)
        self._unreached: set[Statement] = set()
        self._heat: defaultdict[Variable, float] = defaultdict(float)  # its mentions in hot code
        self._has_checks = False
        self._survey()

    @cached_property
    def fractions(self) -> Fractions:
        return Fractions(self.program)

    def has_hopes(self) -> bool:
        """Whether hot code has any number that is not yet a byte, or any subscript to check."""
        return self._has_checks or any(width(each) > Width.BYTE for each in self._known.values())

    def needs_whole_program(self) -> bool:
        """Whether much would gain that can only be kept from the time that it is first set.

        A copy of the whole program is never entered again, so a small gain is not worth the risk.
        """
        gains = sum(self._heat[each] for each in (*self._array_hopes, *self._fraction_hopes))
        wide = (each for each, known in self._known.items() if width(known) > Width.WORD)
        return gains > _LEAST_SHARE * sum(map(self._heat.__getitem__, wide))

    @cached_property
    def _fraction_hopes(self) -> dict[Variable, Range]:
        numbers = (v for v in self._known if not v.array and v not in self._loop_parts)
        return {v: likely for v in numbers if (likely := self._expectations.of_fraction(v))}

    @cached_property
    def _loop_parts(self) -> set[Variable]:
        ends = (b.end for b in self.program.blocks if isinstance(b.end, For | Next))
        return variables(*(part for end in ends for part in end.operands))

    @cached_property
    def _array_hopes(self) -> dict[Variable, Range]:
        """The arrays that would gain by being kept in a copy of the whole program."""
        found = {}
        for array in (each for each in self._known if each.array and self._can_be_kept(each)):
            bounds = self._bounds(array) or ANY
            dims = [each for each in self._writers[array] if isinstance(each, Dim)]
            varies = len(dims[0].operands) > 1 and not all(x.constant for x in _sizes(dims))
            if varies or width(bounds) < width(self._known[array]):
                found[array] = bounds
        return found

    def guess(self, region: Region, room: float) -> Guesses | None:
        guesses = Guesses(left_out=self._unreached)
        if region.is_whole:
            self._add_arrays(guesses, room)
        hot = [s for block in region.blocks if block.weight >= HOT for s in block.statements]
        mentioned = variables(*(root for each in hot for root in each.operands))
        mentioned.update(filter(None, map(written_variable, hot)))
        for variable, known in self._known.items():
            is_wide = variable in mentioned and not variable.array and width(known) > Width.BYTE
            if is_wide and not known.constant and (bounds := self._bounds(variable)):
                guesses.bounds[variable] = bounds
        likely = {v: found for v in guesses.bounds if (found := self._expectations.of(v))}
        tighten(guesses.bounds, likely, region.blocks)
        self._add_extents(guesses, region)
        if region.is_whole:
            self._add_fractions(guesses)
            return guesses if guesses.shapes or guesses.scaling.units else None
        is_any = guesses.extents or {*guesses.bounds.values()} - {ANY}
        return guesses if is_any else None

    @cached_property
    def _expectations(self) -> Expectations:
        return Expectations(self.program, self.profile, self.fractions)

    def _survey(self) -> None:
        values: dict[Variable, Range] = {}
        for block in self.program.blocks:
            end = block.end
            if isinstance(end, Branch) and end.guards and end.targets[1] not in self.profile.counts:
                self._unreached.add(end.targets[1].statements[0])
            for statement in block.statements:
                nodes = list(walk(*statement.operands))
                if block.weight >= HOT:
                    self._has_checks |= any(isinstance(x, Element) and x.reports for x in nodes)
                found = [(x.variable, x.range) for x in nodes if isinstance(x, Load | Element)]
                if written := written_variable(statement):
                    self._writers[written].append(statement)
                    if isinstance(statement, Assign | Store):
                        found.append((written, statement.operands[-1].range))
                if isinstance(statement, Transfer):
                    self._writers[statement.variable].append(statement)
                    if block not in self.profile.counts:
                        self._unreached.add(statement)
                for variable, known in found:
                    values[variable] = known.join(values.get(variable, known))
                    self._heat[variable] += block.weight * (block.weight >= HOT)
        self._known = {
            variable: known
            for variable, known in values.items()
            if self._heat[variable] and variable.type is op.Type.NUMBER and self._writers[variable]
            if variable.role not in (Role.LOOP, Role.PARAMETER)
        }

    def _bounds(self, variable: Variable) -> Range | None:
        """ANY if its proved range is as narrow as a guess would be. None if it is not whole."""
        likely, known = self._expectations.of(variable), self._known[variable]
        likely = likely and likely.meet(known.join(exactly(0)))
        bounds = likely and natural_bounds(likely)
        return ANY if known.exact and not (bounds and width(bounds) < width(known)) else bounds

    def _can_be_kept(self, array: Variable) -> bool:
        writers = self._writers[array]
        dims = [each for each in writers if isinstance(each, Dim)]
        if len({len(each.operands) for each in dims}) != 1 or array in self._shared:
            return False
        for each in writers:
            if isinstance(each, Transfer) and each not in self._unreached:
                return False
            if isinstance(each, Store) and not _can_be_guarded(each):
                return False
        sizes = [size for each in dims for size in each.operands]
        is_whole = not any(map(self.fractions.is_likely, sizes))
        is_saved = any(each.contents for each in dims)
        return is_whole and not is_saved and not effects(*sizes) & op.Effect.ACTS

    @cached_property
    def _shared(self) -> set[Variable]:
        """The variables of functions and DATA, which the copy shares with the general code."""
        roots = [function.body for function in self.program.functions]
        return variables(*roots, *(datum.value for datum in self.program.data))

    def _add_arrays(self, guesses: Guesses, room: float) -> None:
        """There must be room for the copy's array and, after a failed guard, the original too."""
        hopes, varying = self._array_hopes, {}
        for array, bounds in hopes.items():
            shape = _sizes([each for each in self._writers[array] if isinstance(each, Dim)])
            item: int = width(self._known[array] if bounds == ANY else bounds)
            size = item * prod(axis.low for axis in shape)
            if not all(axis.constant for axis in shape):
                varying[array] = shape, item
            elif size <= room:
                room -= size
                guesses.bounds[array], guesses.shapes[array] = bounds, shape
        for array, (shape, item) in varying.items():
            free = [axis for axis in shape if not axis.constant]
            fixed = prod(axis.low for axis in shape if axis.constant)
            beside_heap = (room - (self._heap.ample - self._heap.usual)) / item
            count = min(beside_heap, (room + self._heap.required) / (item + Width.GENERAL))
            count /= len(varying)
            most = int((max(count, 0) / fixed) ** (1 / len(free)))
            most = min(most, _LONGEST_AXIS) if len(shape) > 1 else most
            if most >= max(self.profile.sizes.get(array, 0), *(axis.low for axis in free)):
                axes = (x if x.constant else Range(x.low, min(x.high, most)) for x in shape)
                guesses.bounds[array], guesses.shapes[array] = hopes[array], tuple(axes)

    def _add_fractions(self, guesses: Guesses) -> None:
        hopes = self._fraction_hopes
        given = {v: [each.operands[0] for each in self._writers[v]] for v in hopes}
        whole = {v: bounds for v, bounds in guesses.bounds.items() if v not in self._loop_parts}
        found = Units(hopes, given, whole, self.profile)
        guesses.scaling = found.scaling
        guesses.bounds |= {variable: found.bounds[variable] for variable in found.units}

    def _add_extents(self, guesses: Guesses, region: Region) -> None:
        """Guesses that a FOR stays within the arrays that it subscripts on every trip."""
        blocks = set(region.blocks)
        for loop in Loops(self.program).all:
            if loop.header.weight < HOT or not (ends := loop.ends()):
                continue
            start, entrance = ends[0], loop.entrances[0]
            if entrance not in blocks or not (part := highest_part(start)):
                continue
            tops = []
            for each in counter_subscripts(loop, start, loop.blocks):
                shape = guesses.shapes.get(each.element.variable) or each.element.shape or ()
                if each.is_usual and each.axis < len(shape):
                    tops.append(shape[each.axis].high - each.offset)
            setting = (s for s in reversed(entrance.body) if written_variable(s) is part.variable)
            if tops and (statement := next(setting, None)):
                self._add_extent(guesses, statement, min(tops))

    def _add_extent(self, guesses: Guesses, setting: Statement, top: float) -> None:
        variable = written_variable(setting)
        if not variable or variable not in self._known:
            return
        seen, bounds = self.profile.values.get(variable), self._bounds(variable)
        if not bounds or (seen and seen.high > top) or setting.operands[0].range.high <= top:
            return
        bounds = guesses.bounds.setdefault(variable, bounds)
        if extent := (self._known[variable] if bounds == ANY else bounds).clip(ANY.low, top):
            guesses.extents[setting] = Range(extent.low, extent.high)


def _sizes(dims: list[Dim]) -> tuple[Range, ...]:
    """The range of each dimension, over all the DIMs of an array."""
    axes = zip(*([rounded(size.range) for size in each.operands] for each in dims), strict=True)
    return tuple(
        Range(max(min(x.low for x in axis), 1), max(1, *(x.high for x in axis))) for axis in axes
    )


def _can_be_guarded(store: Store) -> bool:
    """Whether its value can be worked out and tested before anything is stored."""
    target, value = store.operands
    if not effects(target) or not effects(target, value) & op.Effect.ACTS:
        return True
    return (
        is_removable(value)
        and not effects(value)
        and variables(target).isdisjoint(variables(value))
    )
