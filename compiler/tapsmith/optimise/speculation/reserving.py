"""Keeps room in the heap for the arrays that a copy has to make when it is left.

A DIM that may find the heap full can be refused. In the copy, it is also refused if it would take
that room. The general code then tries it again, and alone may hand over to the interpreter.
"""

from collections.abc import Iterable, Mapping
from functools import partial, reduce
from typing import NamedTuple

from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import action_of, applies, derive, load
from tapsmith.ir.linear import total
from tapsmith.ir.nodes import Block, Dim, Expression, Shape, Statement, Variable
from tapsmith.ir.ranges import Range
from tapsmith.optimise.speculation.widths import Width


class Refusable(NamedTuple):
    """A DIM of the general code that can be refused."""

    start: Statement  # its BEGIN_DIM
    dim: Dim
    test: Statement  # the branch on whether it was


def refusable_dims(blocks: Iterable[Block]) -> list[Refusable]:
    found = []
    for block in blocks:
        if any(applies(root, op.DIM_REFUSED) for root in block.end.operands):
            *_, start = (s for s in block.body if (x := action_of(s)) and applies(x, op.BEGIN_DIM))
            *_, dim = (each for each in block.body if isinstance(each, Dim))
            found.append(Refusable(start, dim, block.end))
    return found


def varying(shapes: Mapping[Variable, Shape]) -> dict[Variable, Shape]:
    """The arrays that are not of one size. The layout has room for the others."""
    return {array: shape for array, shape in shapes.items() if not all(x.constant for x in shape)}


def bytes_to_keep(arrays: Iterable[tuple[list[Variable], Shape]]) -> Expression:
    """What the originals of these arrays would take now. A size is 0 until its array is made."""
    terms = []
    for sizes, shape in arrays:
        axes: list[Expression] = [
            load(size, Range(0, axis.high)) for size, axis in zip(sizes, shape, strict=True)
        ]
        terms.append((reduce(partial(derive, op.MULTIPLY), axes), int(Width.GENERAL)))
    return total(terms)
