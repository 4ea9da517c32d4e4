"""Adds a guard wherever the analysis of a copy could not prove what it assumed."""

from math import ceil, floor

from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import (
    applies,
    clone,
    commute,
    derive,
    effects,
    infer,
    is_between,
    is_removable,
    load,
    may_rest_on,
)
from tapsmith.ir.facts import narrowed, pinned, stand_in
from tapsmith.ir.linear import Linear, is_modular, linear
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Constant,
    Do,
    Expression,
    Jump,
    Load,
    Role,
    Statement,
    Store,
    Variable,
    walk,
)
from tapsmith.ir.ranges import WORD, Range
from tapsmith.optimise.speculation.copying import Exit, FastCopy
from tapsmith.optimise.speculation.fixed_point import unscaled
from tapsmith.optimise.speculation.widths import Width, width


def add_guards(copy: FastCopy) -> None:
    """Adds the guards. Each marker stays at the start of what its statement has become."""
    following = {
        earlier: later
        for block in copy.region.blocks
        for earlier, later in zip(block.body, block.statements[1:], strict=True)
    }
    blocks, copy.blocks = copy.blocks, []
    order = []
    for block in blocks:
        guarder = _Guarder(copy, block, following)
        guarder.run()
        order += guarder.blocks
    copy.blocks[:0] = order


def go_on_if(block: Block, test: Expression, otherwise: Block, statement: Statement) -> Block:
    """Ends a block with a guard, and gives the block that follows when it holds."""
    origin = statement.origin
    rest = Block(origin, block.end, weight=block.weight)
    block.end = Branch(origin, [pinned(test, origin)], [rest, otherwise], guards=True)
    return rest


class _Guarder:
    """Rebuilds one block as a chain of blocks."""

    def __init__(self, copy: FastCopy, block: Block, following: dict[Statement, Statement]) -> None:
        self.copy, self.blocks, self.following = copy, [block], following

    def run(self) -> None:
        copy, marker = self.copy, None
        body, self.blocks[0].body = self.blocks[0].body, []
        for statement in body:
            marker = statement if statement in copy.markers else marker
            bounds = copy.bounds.get(statement)
            if bounds and not statement.operands[-1].range.within(bounds):
                assert marker and isinstance(statement, Assign | Store)
                held = {} if statement in copy.copied_in else copy.held[marker]
                way = Exit(copy.markers[marker], held, is_rare=True)
                if not statement.operands[-1].range.meet(bounds):
                    self.blocks[-1].end = Jump(statement.origin, [], [copy.exit_block(way)])
                    return
                self._guard(statement, bounds, way)
            self.blocks[-1].body.append(statement)

    def _guard(self, statement: Assign | Store, bounds: Range, way: Exit) -> None:
        """Tests the value, and has the statement take what has passed the test."""
        value = statement.operands[-1]
        if isinstance(statement, Store):
            self._check_first(statement)
        if found := _allowed_term(value, bounds) or _allowed_total(value, bounds):
            read, allowed = found
            self._test(read, _coarse(allowed, read.range, bounds), way, statement)
            narrowed(read, allowed)
            for node in reversed(list(walk(value))):
                if isinstance(node, Apply) and read in walk(node):
                    infer(node)
            narrowed(value, bounds)
            return
        if _shows_in_a_byte(value, bounds) and isinstance(statement, Assign):
            self._hold_terms(value, statement)
        if not _is_tested_in_place(value, bounds):
            holding = Assign(statement.origin, [value], Variable("value", role=Role.TEMPORARY))
            self.blocks[-1].body.append(holding)
            if effects(value) & op.Effect.ACTS or isinstance(
                self.copy.originals.get(statement), Assign
            ):
                way = self._finishing(way, load(holding.variable, value.range))
            value = pinned(load(holding.variable, value.range), statement.origin)
        self._test(value, bounds, way, statement)
        statement.operands[-1] = narrowed(value, bounds)

    def _hold_terms(self, total: Expression, statement: Statement) -> None:
        """Works out the terms of a sum first, in their order, so that the sum is plain."""
        for index, operand in enumerate(total.operands):
            if is_modular(operand):
                self._hold_terms(operand, statement)
            elif operand.reports or not isinstance(operand, Load | Constant):
                term = Variable("term", role=Role.TEMPORARY)
                self.blocks[-1].body.append(Assign(statement.origin, [operand], term))
                total.operands[index] = stand_in(term, operand.range, statement.origin)

    def _check_first(self, store: Store) -> None:
        """The subscripts are checked before the value is worked out, if the order could matter."""
        target, value = store.operands
        may_rest = may_rest_on(value, target)
        if not effects(target) & op.Effect.ACTS and (may_rest or not commute(target, value)):
            self.blocks[-1].body.append(Do(store.origin, [clone(target)]))

    def _finishing(self, way: Exit, value: Expression) -> Exit:
        """Gives the general code the value, which may have had effects.

        For an assignment, what the value was made from then need not be kept.
        """
        original = way.resumes_at
        assert isinstance(original, Assign | Store)
        finish: Statement
        if isinstance(original, Assign):
            unit = self.copy.guesses.scaling.units.get(original.variable, 1)
            finish = Assign(original.origin, [unscaled(value, unit)], original.variable)
        else:
            finish = Store(original.origin, [clone(original.operands[0]), value])
        return way._replace(resumes_at=self.following[original], finish=finish)

    def _test(self, read: Expression, bounds: Range, way: Exit, statement: Statement) -> None:
        low, high = int(bounds.low), int(bounds.high)
        if read.range.exact:
            test = is_between(read, low, high)
        else:
            test = derive(op.FITS, clone(read), low, high)
        self.blocks.append(go_on_if(self.blocks[-1], test, self.copy.exit_block(way), statement))


def _is_tested_in_place(value: Expression, bounds: Range) -> bool:
    """Whether a value is better worked out twice than held, as a sum is if its low byte will do."""
    if isinstance(value, Load):
        return not value.reports
    is_plain = all(isinstance(x, Load | Constant) or is_modular(x) for x in walk(value))
    return is_plain and is_removable(value) and _shows_in_a_byte(value, bounds)


def _shows_in_a_byte(value: Expression, bounds: Range) -> bool:
    """Whether it is a sum whose low byte can tell if it is in bounds, and is better tested so."""
    is_inside = value.range.low < bounds.low and value.range.high > bounds.high
    is_wide = is_inside or width(value.range) > Width.BYTE
    is_sum = is_modular(value) and not effects(value)
    return is_sum and is_wide and value.range.shows_in_a_byte(*bounds[:2])


def _coarse(allowed: Range, known: Range, bounds: Range) -> Range:
    """A slightly stricter test that looks only at the top byte, unless the bounds are an extent."""
    size = int(bounds.high) + 1
    unit = 256 ** ((int(max(allowed.high, 0)).bit_length() - 4) // 8)
    if size.bit_count() > 1 or unit <= 1 or allowed.low >= unit:
        return allowed
    low = -(-allowed.low // unit) * unit if known.low < allowed.low < -8 * unit else allowed.low
    high = (allowed.high + 1) // unit * unit - 1 if known.high > allowed.high else allowed.high
    return Range(low, high)


def _allowed_term(value: Expression, bounds: Range) -> tuple[Load, Range] | None:
    """The variable of `v+1`, `3*v-2` or the like, and the values of it that keep that in bounds.

    It is best tested beforehand, so that the result needs no wider form.
    """
    parts = [node for node in walk(value) if not (isinstance(node, Constant) or is_modular(node))]
    if not (is_modular(value) and len(parts) == 1 and is_removable(value)):
        return None
    match linear(value):
        case Linear([(Load() as read, factor)], constant) if factor:
            low, high = sorted((end - constant) / factor for end in bounds[:2])
            allowed = Range(ceil(low), floor(high))
            return (
                (read, allowed)
                if allowed.low <= allowed.high and read.range.meet(allowed)
                else None
            )
    return None


def _allowed_total(value: Expression, bounds: Range) -> tuple[Load, Range] | None:
    """The same for a long with a little added, which can then be added where the long lies."""
    if not (applies(value, op.ADD) and is_removable(value) and bounds.high > WORD.high):
        return None
    for read, added in (value.operands, value.operands[::-1]):
        is_long = isinstance(read, Load) and read.range.exact and read.range.high > WORD.high
        if is_long and added.range.within(WORD) and read.range.low >= bounds.low:
            assert isinstance(read, Load)
            allowed = Range(bounds.low, bounds.high - added.range.high)
            return (read, allowed) if read.range.meet(allowed) else None
    return None
