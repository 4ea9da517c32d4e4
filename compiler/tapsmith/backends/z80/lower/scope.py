"""What all the units of a program share while they are lowered."""

from collections.abc import Hashable, Iterable
from itertools import count

from tapsmith.analysis.flow.usage import Usage
from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.ranges.fractions import Fractions
from tapsmith.backends.z80.asm.instructions import Align, Bytes, Item, Label, Symbol
from tapsmith.backends.z80.link.objects import Form
from tapsmith.backends.z80.link.routines import LIKE
from tapsmith.backends.z80.low.builder import temporaries
from tapsmith.backends.z80.low.nodes import Virtual
from tapsmith.backends.z80.lower.data import DataTable
from tapsmith.backends.z80.lower.forms import Forms
from tapsmith.backends.z80.lower.stamp_code import Stamp
from tapsmith.backends.z80.storage.places import PAGE, Scalar, Storage
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, walk_calls
from tapsmith.ir.nodes import Assign, Do, Expression, Origin, Program, Store, Variable

_LONG_JOIN = 512  # as much as the layout adds to any heap


def _leaves_long_joins(program: Program) -> bool:
    """Only an assignment to a string releases its temporaries as it ends. VAL$ may join too."""
    roots = [each.value for each in program.data if each.value.type is op.Type.NUMBER]
    for statement in program.statements():
        operands = statement.operands
        if not (isinstance(statement, Assign | Store) and operands[-1].type is op.Type.TEXT):
            roots += operands
    made = (each for each in walk_calls(*roots) if applies(each, op.JOIN, op.VAL_TEXT))
    return any(each.range.high > _LONG_JOIN for each in made)


class Scope:
    def __init__(self, program: Program, storage: Storage, use: MemoryUse, usage: Usage) -> None:
        self.storage, self.use, self.forms = storage, use, Forms(storage)
        self.data = DataTable(program)
        self.leaves_long_joins = _leaves_long_joins(program)
        self.peeks = program.uses(op.PEEK)
        self.is_fractional = Fractions(program).is_likely
        self.labels = (f"l_{number}" for number in count())
        self.scratch_sizes: dict[str, int] = {}
        self.factor_tables: dict[Hashable, int] = {}  # by the factors' keys; see factors.py
        self.tabled_divisions: set[Hashable] = set()  # see residues.py
        self.stamps: dict[str, Stamp] = {}  # by the names of their routines
        self._usage = usage
        self._pages: dict[bytes, Symbol] = {}
        self._virtuals: dict[Symbol, tuple[Virtual, ...]] = {}
        self._literals: dict[bytes, Symbol] = {}
        self._buffers: dict[bytes, Symbol] = {}

    def virtuals(self, place: Scalar) -> tuple[Virtual, ...]:
        """The virtual registers of an integer variable."""
        assert place.form and place.form is not Form.GENERAL
        if place.symbol not in self._virtuals:
            self._virtuals[place.symbol] = made = temporaries(place.form.size)
            for index, virtual in enumerate(made):
                virtual.home = place.symbol + 2 * index
        return self._virtuals[place.symbol]

    def read_by(self, node: Expression, *parameters: Variable) -> tuple[Virtual, ...]:
        """The integer variables that FN, READ, VAL or INPUT may look at."""
        hidden = self._usage.members(self._usage.split_reads(Do(Origin(0, 0), [node]))[1])
        return self.virtuals_among([*hidden, *parameters])

    def virtuals_among(self, variables: Iterable[Variable]) -> tuple[Virtual, ...]:
        places = filter(None, map(self.storage.scalars.get, variables))
        integers = (each for each in places if each.form not in (None, Form.GENERAL))
        return tuple(virtual for each in integers for virtual in self.virtuals(each))

    def routine_for(self, stamp: Stamp) -> str:
        """Stamps whose code comes out the same share one."""
        same = (name for name, each in self.stamps.items() if each.assembly == stamp.assembly)
        name = next(same, f"{stamp.like}{LIKE}{len(self.stamps)}")
        self.stamps[name] = stamp
        return name

    def literal(self, data: bytes) -> Symbol:
        return self._literals.setdefault(data, Symbol(f"literal_{len(self._literals)}"))

    def page(self, data: bytes) -> Symbol:
        """A table that starts a page, so that its index is the low byte of the address."""
        return self._pages.setdefault(data, Symbol(f"page_{len(self._pages)}"))

    def buffer(self, data: bytes) -> Symbol:
        """Memory that starts as `data`, and that code fills in just before each use."""
        return self._buffers.setdefault(data, Symbol(f"buffer_{len(self._buffers)}"))

    def constants(self, wanted: set[str]) -> Iterable[Item]:
        for data, symbol in sorted(self._pages.items(), key=lambda each: -len(each[0])):
            if symbol.name in wanted:
                yield from (Align(PAGE), Label(symbol.name), Bytes(data))
        for symbols in (self._literals, self._buffers):
            for data, symbol in symbols.items():
                if symbol.name in wanted:
                    yield Label(symbol.name, writable=len(data) if symbols is self._buffers else 0)
                    yield Bytes(data)
