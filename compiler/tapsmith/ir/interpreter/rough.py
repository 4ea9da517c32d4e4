"""Rough arithmetic for the IR interpreter, on intervals.

The intervals are narrower than the library's, so the interpreter takes the quick way at least as
often as a tape does. They are still wide enough to hold the ROM's value.
"""

import math
from collections.abc import Callable
from functools import partial
from itertools import product
from operator import add, mul, neg
from typing import Any

from tapsmith.ir import primitives as op
from tapsmith.ir.primitives import Primitive
from zxruntime.basic.numbers.exact import Numeric, raw

_Interval = tuple[float, ...]  # its ends, or nothing if it is in doubt
_LARGEST = 2.0**31
_CUT, _TABLE_ERROR, _LEAST_ERROR = 2.0**-26, 2.0**-20, 2.0**-50
#: The library is never sure this near a boundary, so a whole number can be added afterwards.
_LEAST_MARGIN = 2.0**-16


class RoughNumbers:
    def __init__(self) -> None:
        self._number: _Interval = ()
        self._slots: dict[float, _Interval] = {}
        self._is_sure = True
        self.table: dict[Primitive, Callable[..., Any]] = {
            op.ROUGH_LOAD: lambda number: self._set(raw(number)),
            op.ROUGH_ADD: partial(self._with_exact, add),
            op.ROUGH_MULTIPLY: partial(self._with_exact, mul),
            op.ROUGH_KEEP: self._keep,
            op.ROUGH_RECALL: lambda slot: self._set(*self._slots[raw(slot)]),
            op.ROUGH_ADD_KEPT: partial(self._with_kept, add),
            op.ROUGH_MULTIPLY_KEPT: partial(self._with_kept, mul),
            op.ROUGH_NEGATE: lambda: self._set(*map(neg, self._number)),
            op.ROUGH_ABS: self._abs,
            op.ROUGH_DIVIDE: self._divide,
            op.ROUGH_DIVIDE_INTO: partial(self._divide_into, partial(self._with_exact, mul)),
            op.ROUGH_DIVIDE_KEPT: partial(self._divide_into, partial(self._with_kept, mul)),
            op.ROUGH_SCALE: lambda exponent: self._with_exact(mul, 2.0 ** (raw(exponent) - 128)),
            op.ROUGH_SQUARE: lambda: self._set(*(x * x for x in self._positive())),
            op.ROUGH_ROOT: lambda: self._set(*map(math.sqrt, self._positive())),
            op.ROUGH_LOG2: lambda: self._set(*map(math.log2, self._positive()), off=_TABLE_ERROR),
            op.ROUGH_EXP2: lambda _: self._set(*(2 ** min(x, 64) for x in self._number)),
            op.ROUGH_SINE: partial(self._wave, math.sin),
            op.ROUGH_COSINE: partial(self._wave, math.cos),
            op.ROUGH_ARCTANGENT: lambda _: self._set(
                *(math.atan(x) * 8 / math.tau for x in self._number), off=_TABLE_ERROR
            ),
            op.ROUGH_FLOOR: partial(self._whole, math.floor, _LEAST_MARGIN),
            op.ROUGH_ROUND: partial(self._whole, lambda x: math.floor(x + 0.5), _LEAST_MARGIN),
            op.ROUGH_SIGN: partial(self._whole, lambda x: 1 if x > 0 else -1, 0),
            op.ROUGH_SURE: self._sure,
        }

    def _set(self, *values: float, off: float = _LEAST_ERROR) -> None:
        """To an interval a little wider than the values."""
        size = max(map(abs, values), default=math.inf)
        margin = size * _CUT + off
        self._number = (min(values) - margin, max(values) + margin) if size < _LARGEST else ()
        self._is_sure &= bool(self._number)

    def _keep(self, slot: Numeric) -> None:
        self._slots[raw(slot)] = self._number

    def _with_exact(self, operation: Callable[..., float], number: Numeric) -> None:
        left = self._number
        self._set(raw(number))
        self._set(*(operation(*pair) for pair in product(left, self._number)))

    def _with_kept(self, operation: Callable[..., float], slot: Numeric) -> None:
        self._set(*(operation(*pair) for pair in product(self._number, self._slots[raw(slot)])))

    def _divide(self, number: Numeric) -> None:
        if raw(number):
            self._with_exact(mul, 1 / raw(number))
        else:
            self._set()

    def _divide_into(self, multiply: Callable[[Numeric], None], operand: Numeric) -> None:
        self._set(*(1 / x for x in self._of_one_sign()))
        multiply(operand)

    def _abs(self) -> None:
        spans_zero = self._number and not self._of_one_sign()
        self._set(*map(abs, self._number), *([0] if spans_zero else []))

    def _of_one_sign(self) -> _Interval:
        return self._number if math.prod(self._number) > 0 else ()

    def _positive(self) -> _Interval:
        return self._number if all(x > 0 for x in self._number) else ()

    def _wave(self, function: Callable[[float], float], exponent: Numeric) -> None:
        angles = [math.tau * turns for turns in self._number]
        width = angles[1] - angles[0] if angles else 0
        self._set(*map(function, angles), off=width + _TABLE_ERROR)

    def _whole(self, function: Callable[[float], int], margin: float, error: Numeric) -> int:
        found = {function(end + way * margin) for end in self._number for way in (-1, 1)}
        is_sure = len(found) == 1 and op.ROUGH_WHOLE.includes(min(found))
        self._is_sure &= is_sure
        return min(found) if is_sure else 0

    def _sure(self) -> int:
        was_sure, self._is_sure = self._is_sure, True
        return int(was_sure)
