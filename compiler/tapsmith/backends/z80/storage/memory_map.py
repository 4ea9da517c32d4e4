"""Lays the variables out, and writes the routine that makes them all undefined."""

from collections import defaultdict
from collections.abc import Collection
from math import prod

from tapsmith.backends.z80.asm.assembler import defined
from tapsmith.backends.z80.asm.instructions import (
    Align,
    Bytes,
    Instruction,
    Item,
    Label,
    Memory,
    Operand,
    Space,
    Symbol,
    Words,
)
from tapsmith.backends.z80.asm.registers import BC, DE, HL, A
from tapsmith.backends.z80.link.exports import header_room
from tapsmith.backends.z80.link.layout import saved_label
from tapsmith.backends.z80.link.objects import UNDEFINED, Export, Form, ObjectCode
from tapsmith.backends.z80.storage.places import (
    DIMENSIONS,
    OWNER_SIZE,
    PAGE,
    Array,
    Storage,
    saved_contents,
)
from tapsmith.ir.nodes import Dim, Variable
from tapsmith.ir.primitives import Type

UNDEFINE_NUMBERS, UNDEFINE_ALL = "undefine_numbers", "undefine_all"


class MemoryMap:
    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self.saved: dict[str, bytes] = {}  # what the heap starts with, by its owners' labels
        self.heap = 0  # what the other arrays on the heap are sure to need
        self._constants: list[Item] = []
        self._elements: list[Item] = []
        self._unzeroed: list[Item] = []  # DIM always fills these
        self._pages: list[Item] = []
        self._sheets: defaultdict[int, list[Array]] = defaultdict(list)
        self._constant_pages: list[Item] = []
        self._owners: list[Item] = []  # zero while undefined
        self._checked: list[Item] = []
        self._plain: dict[str, int] = {}  # the sizes of the numbers that need no first value
        self._undefined = b""
        self._resets: list[Symbol] = []  # the bytes of descriptors on the tape that CLEAR zeroes
        for variable, array in storage.arrays.items():
            self._add_array(variable, array)
        for scalar in {each.symbol: each for each in reversed(storage.scalars.values())}.values():
            label = Label(scalar.symbol.name)
            if not scalar.form:
                self._owners += [label, Space(OWNER_SIZE)]
            elif scalar.may_be_undefined:
                self._checked += [label, Space(scalar.form.size)]
                self._undefined += UNDEFINED[scalar.form]
            else:
                self._plain[label.name] = scalar.form.size

    @property
    def integers(self) -> set[str]:
        """The labels of the integer variables."""
        scalars = self.storage.scalars.values()
        return {each.symbol.name for each in scalars if each.form not in (None, Form.GENERAL)}

    def start(self) -> list[Item]:
        """Code to undo what an earlier run left, in the memory that start_up does not zero."""
        arrays = self.storage.arrays.values()
        static = [each.descriptor + 1 for each in arrays if each.shape and each.described]
        code: list[Item] = [_do("xor", A), *(_do("ld", Memory(each), A) for each in static)]
        code = code if static else []
        return [*code, _do("call", Symbol(UNDEFINE_NUMBERS))] if self._undefined else code

    def movable(self, mentioned: Collection[str]) -> dict[str, int]:
        """The sizes of the bytes and words that only the statements use."""
        fixed = {*mentioned, *(each.label for each in self._exports())}
        return {name: size for name, size in self._plain.items() if size <= 2 and name not in fixed}

    def add_to(self, code: ObjectCode, wanted: set[str]) -> None:
        """`wanted` has the labels that the code uses."""
        for arrays in self._sheets.values():
            size = PAGE * max(each.rows[0] for each in arrays)
            labels = (Label(each.elements.name) for each in arrays)
            code.variables += [Align(PAGE), *labels, Space(size)]
            code.unzeroed += size
        code.variables += self._unzeroed
        code.unzeroed += sum(each.size for each in self._unzeroed if isinstance(each, Space))
        code.variables += [*self._pages, *self._elements, Label("owners"), *self._owners]
        code.variables += [Label("checked_numbers"), *self._checked]
        embedded = defined(code.statements)
        for name, size in self._plain.items():
            code.variables += [] if name in embedded else [Label(name), Space(size)]
        code.constants[:0] = self._constant_pages
        code.constants += self._constants
        code.exports += self._exports()
        numeric = (v for v in self.storage.exported if v.array and self.storage.arrays[v].form)
        code.exported_arrays = Form.GENERAL.size * sum(map(self._least_count, numeric))
        code.size_in_rom = sum(map(self._size_in_rom, self.storage.exported))
        code.highest_rank = max((each.rank for each in self.storage.arrays.values()), default=0)
        if UNDEFINE_ALL in wanted:
            code.outlined += [Label(UNDEFINE_ALL), *self._undefine_owners()]
        if wanted & {UNDEFINE_ALL, UNDEFINE_NUMBERS}:
            code.outlined += [Label(UNDEFINE_NUMBERS), *self._undefine_numbers(), _do("ret")]
            code.constants += [Label("undefined_numbers"), Bytes(self._undefined)]

    def _add_array(self, variable: Variable, array: Array) -> None:
        contents = saved_contents(self.storage, variable)
        descriptor, label = array.descriptor, Label(array.elements.name)
        if not array.shape:
            size = DIMENSIONS + 2 * array.rank
            if contents is None:
                self._owners += [Label(descriptor.name), Space(size)]
                self.heap += array.item_size * self._least_count(variable)
                return
            self.saved[descriptor.name] = contents
            owner = Words((Symbol(saved_label(descriptor.name)), len(contents), len(contents)))
            self._constants += [Label(descriptor.name, size), owner, Space(size - OWNER_SIZE)]
            self._resets += [descriptor + offset for offset in range(DIMENSIONS)]
            return
        named = variable in self.storage.exported and not array.form
        room = header_room(descriptor.name, len(array.shape)) if named else []
        if contents is not None and array.column is not None:
            data = bytes(array.column) + contents
            self._constant_pages += [Align(PAGE), Label(label.name, len(data)), Bytes(data)]
        elif contents is not None:
            self._constants += [*room, Label(label.name, len(contents)), Bytes(contents)]
        elif array.column is None and not array.is_zeroed and array.size > PAGE:
            self._unzeroed += [*room, label, Space(array.size)]
        elif array.column is None:
            self._elements += [*room, label, Space(array.size)]
        elif array.sheet is not None:
            self._sheets[array.sheet].append(array)
        else:
            self._pages += [Align(PAGE), label, Space(array.column + array.size)]
        if array.described:
            shape: list[Item] = [
                Words((0, array.size, 0)),
                Bytes(bytes([len(array.shape)])),
                Words(array.shape),
            ]
            self._constants += [Label(descriptor.name, writable=2), *shape]
            self._resets += [descriptor, descriptor + 1]

    def _least_count(self, variable: Variable) -> int:
        """Of elements, that its largest DIM is sure to make."""
        dims = (each for each in self.storage.writers.get(variable, ()) if isinstance(each, Dim))
        sizes = (prod(max(int(size.range.low), 1) for size in dim.operands) for dim in dims)
        return max(filter(self.storage.arrays[variable].can_hold, sizes), default=0)

    def _size_in_rom(self, variable: Variable) -> int:
        """The least that the interpreter would need for it."""
        count = self._least_count(variable) if variable.array else 1
        each = Form.GENERAL.size if variable.type is Type.NUMBER else 1
        return len(variable.name) + each * count

    def _exports(self) -> list[Export]:
        exports = []
        for variable in self.storage.exported:
            if array := self.storage.arrays.get(variable):
                exports.append(Export(variable.name, array.descriptor.name, array.form, array=True))
            else:
                scalar = self.storage.scalars[variable]
                undefined = scalar.may_be_undefined and scalar.form is not None
                exports.append(
                    Export(variable.name, scalar.symbol.name, scalar.form, False, undefined)
                )
        return exports

    def _undefine_owners(self) -> list[Item]:
        items: list[Item] = [_do("xor", A), *(_do("ld", Memory(each), A) for each in self._resets)]
        if size := sum(each.size for each in self._owners if isinstance(each, Space)):
            items += [_do("ld", DE, Symbol("owners")), _do("ld", BC, size)]
            items.append(_do("call", Symbol("fill_bytes")))
        return items

    def _undefine_numbers(self) -> list[Item]:
        if not self._undefined:
            return []
        return [
            _do("ld", HL, Symbol("undefined_numbers")),
            _do("ld", DE, Symbol("checked_numbers")),
            _do("ld", BC, len(self._undefined)),
            _do("ldir"),
        ]


def _do(mnemonic: str, *operands: Operand) -> Instruction:
    return Instruction(mnemonic, operands)
