"""Works out how much memory to leave free for strings, and for arrays of no constant shape."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain, starmap
from math import prod

from tapsmith.analysis.flow.usage import written_variable
from tapsmith.analysis.memory.claims import Room
from tapsmith.analysis.memory.provenance import Provenance, Sources
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.expressions import applies, walk_calls
from tapsmith.ir.nodes import (
    Assign,
    Constant,
    Dim,
    Element,
    Expression,
    Invoke,
    Load,
    Program,
    Store,
    Transfer,
    Variable,
    walk,
)
from tapsmith.ir.primitives import Type
from zxruntime.basic import variables
from zxruntime.machine import tape

NUMBER_SIZE = 5
_SIZES = {Type.NUMBER: NUMBER_SIZE, Type.TEXT: 1}  # of the ROM's elements
_ENTRY_SIZE = 6  # of the shortest of the ROM's variables
_STRING_ROOM = 3072  # kept in any case, unless that is over an eighth of the memory
_TYPED_LENGTH = 96  # three rows: a string of no known bound that does not grow is no longer
_COPIES = 3  # of a string that the ROM needs room for, to lengthen it; compiled code needs two
_HEADROOM = 2  # times what a short run used, where more time would take more
_LEEWAY = 500  # the layout adds as much to any heap
#: Beside data of no known bound, fast code may take this share of the interpreter's free memory.
#: A short program may take more: the whole fast library, and copies of its hot loops and arrays.
_SPEED_SHARE, _SPEED_ALLOWANCE = 1 / 4, 16_000
#: How much more than the lines fast code usually takes: the library, and a share of their size.
_USUAL_LIBRARY, _USUAL_GROWTH = 5000, 1.5


class Demand:
    """What the listing shows of the memory that its strings and arrays will take."""

    def __init__(
        self, program: Program, headers: Sequence[tape.Header], text_size: int, free: int
    ) -> None:
        self._text_size = text_size
        self._program, self._headers, self._free = program, headers, max(free, 0)
        self._dims: defaultdict[Variable, list[Dim]] = defaultdict(list)
        self._longest: defaultdict[Variable, float] = defaultdict(float)
        self._sure_lengths: defaultdict[Variable, float] = defaultdict(float)
        self._widths: defaultdict[Variable, int] = defaultdict(lambda: 1)
        for statement in program.statements():
            variable = written_variable(statement)
            if isinstance(statement, Dim):
                self._dims[statement.variable].append(statement)
            elif variable and variable.type is Type.NUMBER and variable.array:
                value = statement.operands[-1].range if isinstance(statement, Store) else ranges.ANY
                self._widths[variable] = max(self._widths[variable], _width(value))
            elif isinstance(statement, Assign) and statement.variable.type is Type.TEXT:
                self._note_string(statement)

    @property
    def fixed_size(self) -> int:
        """Roughly the least that the interpreter's variables take, once they are all made."""
        return _ENTRY_SIZE * len(self._program.variables)

    def is_worth_measuring(self) -> bool:
        """Whether it may want more than fast code is likely to leave."""
        left = self._free - _USUAL_LIBRARY - _USUAL_GROWTH * self._text_size
        strings = min(self._string_bound(), self._free * (_COPIES - 1) / _COPIES)
        limited = sum(size for size in self._longest.values() if size < ranges.LENGTH.high)
        strings = max(strings, limited)  # several long strings take more than one that grows
        return self._array_bound() + strings > max(left, _STRING_ROOM)

    def room(
        self, seen: bytes = b"", workspace: int = 0, stack: int = 0, grows: bool = False
    ) -> Room:
        """The room to keep, given the variables, workspace and stack that a run was seen to use.

        With `grows`, that run was cut short while it was still taking more.
        """
        most = max(self._free - self._sure_bytes(), 0)
        foreseen = min(self._foreseen_arrays() + self._foreseen_strings(most), most - _LEEWAY)
        measured = self._seen(seen) + workspace
        if grows:
            foreseen = max(foreseen, min(_HEADROOM * measured, most - _LEEWAY))
        required = int(max(measured, foreseen))
        required += self._loaded() + self._copied_by_val()
        usual = required + min(_STRING_ROOM, max(self._free - required, 0) // 8)
        strings, arrays = self._string_bound(), self._array_bound()
        sources = (each for dim in chain(*self._dims.values()) for each in self._sources(dim))
        wanted = arrays if grows or any(each.is_typed for each in sources) else 0
        wanted += strings if grows or strings < ranges.LENGTH.high else 0
        allowance = max(_SPEED_SHARE * most, _SPEED_ALLOWANCE - self._text_size)
        ample = max(usual, int(min(wanted, most - allowance)))
        beside = int(min(strings, _STRING_ROOM)) + _LEEWAY
        return Room(required, usual, ample, stack, arrays + strings > usual, beside)

    def open_dims(self, room: Room) -> list[Dim]:
        """The DIMs that may find the heap full, when it has this room."""
        if self._array_bound() <= room.required + _LEEWAY:
            return []
        varying = (
            dims
            for dims in self._dims.values()
            if len({_count(dim, end) for dim in dims for end in ("low", "high")}) > 1
        )
        return [*chain(*varying)]

    def _note_string(self, statement: Assign) -> None:
        variable, value = statement.variable, statement.operands[0]
        if not isinstance(value, Constant):  # which it can share
            self._sure_lengths[variable] = max(self._sure_lengths[variable], value.range.low)
        length = value.range.high
        joins = any(applies(node, op.JOIN) for node in walk(value))
        reads = (node.variable for node in walk(value) if isinstance(node, Load | Element))
        if length >= ranges.LENGTH.high and not (joins and variable in reads):
            length = _TYPED_LENGTH
        self._longest[variable] = max(self._longest[variable], length)

    def _string_bound(self) -> float:
        """All the strings at their longest, and a second copy of the longest as it is made."""
        lengths = [size for each, size in self._longest.items() if each not in self._dims]
        return sum(lengths) + max(lengths, default=0)

    def _array_bound(self) -> float:
        most = {
            variable: max(_count(dim, "high") for dim in dims)
            for variable, dims in self._dims.items()
        }
        return sum(self._excess(variable, count) for variable, count in most.items())

    def _foreseen_strings(self, most: float) -> float:
        """The heap for the strings, by their limits if the ROM has room to reach those."""
        lengths = [size for each, size in self._longest.items() if each not in self._dims]
        if sum(lengths) + (_COPIES - 1) * max(lengths, default=0) > most:
            lengths = [min(size, _TYPED_LENGTH) for size in lengths]
        # A join that is only compared, printed or cut can be longer than any string.
        left = most - sum(lengths)
        joins = [each.range.high for each in self._program.expressions() if applies(each, op.JOIN)]
        joins += _joined_at_once(self._program, left) if joins else []
        long_joins = [size for size in joins if _LEEWAY < size <= left]
        # A copy of a long string needs its room, even where the ROM could not lengthen it.
        sure = sum(size for each, size in self._sure_lengths.items() if each not in self._dims)
        return max(sum(lengths) + max(lengths + long_joins, default=0), sure if sure <= most else 0)

    def _foreseen_arrays(self) -> float:
        """The heap for the DIMs whose sizes the program limits."""
        limits: defaultdict[Variable, float] = defaultdict(float)
        for dim in chain(*self._dims.values()):
            variable, sources = dim.variable, self._sources(dim)
            if any(each.is_stored or each.is_running for each in sources):
                continue  # its range is only all that could be proved, so a run must tell
            is_modest = self._excess(variable, _count(dim, "high")) <= _STRING_ROOM
            if is_modest or not any(each.is_chance for each in sources):
                limits[variable] = max(limits[variable], _count(dim, "high"))
        on_rom = sum(count * _SIZES[variable.type] for variable, count in limits.items())
        return sum(starmap(self._excess, limits.items())) if on_rom <= self._free else 0

    def _sources(self, dim: Dim) -> list[Sources]:
        return [self._provenance.sources(each) for each in dim.operands if not each.range.constant]

    @cached_property
    def _provenance(self) -> Provenance:
        return Provenance(self._program)

    def _excess(self, variable: Variable, count: float) -> float:
        """The bytes that so many elements take, beyond those that the array is sure to have."""
        return max(count - self._sure_count(variable), 0) * self._widths[variable]

    def _sure_count(self, variable: Variable) -> float:
        return max((_count(dim, "low") for dim in self._dims.get(variable, ())), default=0)

    def _sure_bytes(self) -> float:
        """What the interpreter's arrays are sure to take."""
        return sum(self._sure_count(each) * _SIZES[each.type] for each in self._dims)

    def _seen(self, area: bytes) -> int:
        """The heap that the strings and arrays of this variables area would take."""
        found = variables.decode(area[: variables.find_damage(area)])
        total = 0.0
        for variable in {*self._dims, *self._longest}:
            match found.get(_stored_name(variable)):
                case variables.NumberArray(shape) | variables.CharacterArray(shape):
                    total += self._excess(variable, prod(shape))
                case str(text):
                    total += len(text)
        return int(total)

    def _loaded(self) -> int:
        """The largest arrays on the tape, one for each that the program LOADs."""
        statements = self._program.statements()
        loaded = {x.variable for x in statements if isinstance(x, Transfer) and x.verb == "LOAD"}
        arrays = (tape.NUMBER_ARRAY, tape.CHARACTER_ARRAY)
        sizes = sorted((x.length for x in self._headers if x.kind in arrays), reverse=True)
        return sum(sizes[: len(loaded)])

    def _copied_by_val(self) -> int:
        """VAL copies an array for the ROM to read, if its text names that array."""
        if not self._program.uses(op.VAL, op.VAL_TEXT):
            return 0
        nodes = self._program.expressions()
        texts = {x.value.lower() for x in nodes if isinstance(x, Constant) and type(x.value) is str}
        numeric = (each for each in self._dims if each.type is Type.NUMBER)
        named = (each for each in numeric if any(_names(text, each) for text in texts))
        return int(NUMBER_SIZE * sum(map(self._sure_count, named)))


def _joined_at_once(program: Program, longest: float) -> list[float]:
    """The bytes of each statement's joins, which last until it ends, but for any over `longest`.

    A join grows in place to become the next, unless another is made in between.
    """

    @cache
    def made_by(*roots: Expression) -> float:
        nodes = list(walk(*roots))
        joins = [each for each in nodes if applies(each, op.JOIN)]
        grown = {
            left
            for left, right in (each.operands for each in joins)
            if not any(applies(node, op.JOIN) for node in walk_calls(right))
        }
        own = sum(x.range.high for x in joins if x not in grown and x.range.high <= longest)
        return own + sum(made_by(x.function.body) for x in nodes if isinstance(x, Invoke))

    sizes = [made_by(*each.operands) for each in program.statements()]
    return sizes + [made_by(each.value) for each in program.data]


def _count(dim: Dim, end: str) -> float:
    return prod(max(getattr(each.range, end), 1) for each in dim.operands)


def _width(values: ranges.Range) -> int:
    """The fewest bytes in which compiled code can keep such numbers."""
    if values.within(ranges.BYTE) or values.within(ranges.SIGNED_BYTE):
        return 1
    return 2 if values.within(ranges.WORD) or values.within(ranges.SIGNED_WORD) else NUMBER_SIZE


def _stored_name(variable: Variable) -> str:
    return variable.name[0].lower() + ("$" if variable.type is Type.TEXT else "()")


def _names(text: str, array: Variable) -> bool:
    """Whether the text has the array's letter and a bracket, and not as the end of a word."""
    before, found, _ = text.partition(array.name[0].lower() + "(")
    return bool(found) and not ("a" <= before[-1:] <= "z")
