"""Finds the variables that only ever hold a whole number of halves, quarters or the like."""

from collections.abc import Mapping
from itertools import pairwise
from math import ceil, floor

from tapsmith.analysis.trial.profile import Profile
from tapsmith.ir.nodes import Expression, Variable
from tapsmith.ir.ranges import Range
from tapsmith.optimise.speculation.fixed_point import (
    RANDOM_SCALE,
    SCALES,
    SIGNS,
    Scaler,
    Scaling,
    is_inexact,
)
from tapsmith.optimise.speculation.widths import natural_bounds

_FINER = dict(pairwise(1 / each for each in (*SCALES, RANDOM_SCALE)))
_ROOM = 4  # times its likely size, which a count of RND's steps may grow to


class Units:
    """Starts each candidate with a unit of 1, and makes that finer until its assignments fit."""

    def __init__(
        self,
        likely: Mapping[Variable, Range],
        given: Mapping[Variable, list[Expression]],
        whole: Mapping[Variable, Range],
        profile: Profile,
    ) -> None:
        """`likely` has the candidates' values, and `whole` the bounds of the other variables."""
        self._likely, self._given = likely, given
        self.units: dict[Variable, float] = {}
        self.bounds = dict(whole)
        large = [v for v in likely if profile.values[v].low >= 1 or profile.values[v].high <= -1]
        self.scaling = Scaling(self.units, self.bounds, large)
        for variable in likely:
            size = profile.values[variable].magnitude
            self._set(variable, size if is_inexact(size) else 1)
        while unfit := next((each for each in self.units if not self._fits(each)), None):
            unit = self.units[unfit]
            self._set(unfit, _FINER.get(unit))

    def _set(self, variable: Variable, unit: float | None) -> None:
        likely, bounds = self._likely[variable], None
        if unit:
            counts = Range(floor(likely.low / unit), ceil(likely.high / unit))
            bounds = SIGNS if is_inexact(unit) else natural_bounds(counts)
            if bounds and unit * RANDOM_SCALE == 1:  # its sums must stay well inside a long
                size = _ROOM << int(counts.magnitude).bit_length()
                bounds = bounds.clip(-size, size - 1)
        if unit and bounds:
            self.units[variable], self.bounds[variable] = unit, bounds
        else:
            self.units.pop(variable, None)
            self.bounds.pop(variable, None)

    def _fits(self, variable: Variable) -> bool:
        scaler = Scaler(self.scaling)
        return all(scaler.count(each, self.units[variable]) for each in self._given[variable])
