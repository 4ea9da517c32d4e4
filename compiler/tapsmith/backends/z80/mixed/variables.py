"""Rewrites a statement's expressions to use the interpreter's variables where they lie."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce

from tapsmith.analysis.memory.claims import STEERING
from tapsmith.backends.z80.mixed import tables
from tapsmith.backends.z80.mixed.guesses import INTEGER_FORM, Guesses
from tapsmith.backends.z80.mixed.tables import NUMBER_SIZE, NotCompiled, Tables
from tapsmith.ir import interop
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, clone, derive, load
from tapsmith.ir.linear import fits_word
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Constant,
    Do,
    Element,
    Expression,
    Load,
    Origin,
    Role,
    Statement,
    Variable,
)
from tapsmith.ir.primitives import Primitive, Type
from tapsmith.ir.ranges import ANY, BYTE, WORD, Range
from zxruntime.machine import sysvars

_MOST_NOTED = 8  # the bits in the library's stack of forms

#: Functions with effects that need nothing of the interpreter.
_OF_THE_MACHINE = {op.RND, op.POINT, op.ATTR, op.SCREEN, op.USR_TEXT, op.IN, op.INKEY}
#: The ROM always gives an integer for these.
_INTEGERS = {
    *(*op.OPPOSITE, *op.TEXT_COMPARISONS, op.NOT, op.SGN, op.LEN, op.CODE),
    *(op.PEEK, op.POINT, op.ATTR, op.USR_TEXT, op.IN, op.VAL),
}
#: The system variables that compiled code keeps as the interpreter would.
_KEPT_UP = (
    range(sysvars.KSTATE, sysvars.DEFADD),
    range(sysvars.STRMS, sysvars.FLAGS),
    range(sysvars.ERR_SP, sysvars.NEWPPC),
    range(sysvars.BORDCR, sysvars.DEST),  # the ROM sets DEST before it works out a LET's value
    range(sysvars.CHANS, sysvars.CURCHL),
    range(sysvars.PROG, sysvars.NXTLIN),
    range(sysvars.DATADD, sysvars.K_CUR),
    range(sysvars.FLAGS2, sysvars.FLAGX),
    range(sysvars.SEED, sysvars.ATTR_T),
    range(sysvars.NMIADD, sysvars.P_RAMT + 2),
)
SYSTEM_VARIABLES = range(sysvars.KSTATE, sysvars.P_RAMT + 2)


def whole_constant(node: Expression) -> int | None:
    return int(node.range.low) if isinstance(node, Constant) and node.range.whole else None


def is_setting(address: int | None) -> bool:
    """Whether it is that of a system variable which a POKE can change without more ado."""
    if address is None or address not in SYSTEM_VARIABLES:
        return False
    return address in (sysvars.NEWPPC, sysvars.NEWPPC + 1) or all(
        address not in each for each in STEERING
    )


@dataclass
class Shared:
    """What all the statements of a program have in common."""

    slots: Tables
    text_ranks: Mapping[str, set[int]]
    guesses: Guesses
    copies: dict[int, Variable] = field(default_factory=dict)  # each statement uses them afresh


class Access:
    """Rewrites the expressions of one statement. Raises NotCompiled for what it cannot do.

    The statement must start with `preamble`, which checks and fetches what it needs.
    """

    def __init__(self, origin: Origin, shared: Shared, is_repeatable: bool, calls_fn: bool) -> None:
        """`is_repeatable` says that it does nothing before its last expression has a value."""
        self._origin, self._shared, self._is_repeatable = origin, shared, is_repeatable
        self._slots = shared.slots
        # The ROM misses a variable in an argument before the function's body can give a report.
        self._checks_first = calls_fn or not is_repeatable
        self._fetched: dict[str, Variable] = {}
        self._checks: dict[tuple[Primitive, int, int], Statement] = {}
        self._fetches: list[Statement] = []
        self._noted = 0

    @property
    def preamble(self) -> list[Statement]:
        return [*self._checks.values(), *self._fetches]

    def need(self, name: str, kind: int, rank: int = 0) -> int:
        """The slot of a variable, which the statement checks for before it starts."""
        slot = self._slots.slot(name, kind)
        check = (
            derive(interop.NEED_ARRAY, held_in(slot), rank)
            if rank
            else derive(interop.NEED_VARIABLE, held_in(slot))
        )
        self._checks[check.primitive, slot, rank] = Do(self._origin, [check])
        return slot

    def value(self, node: Expression) -> Expression:
        if isinstance(node, Constant):
            return node
        if isinstance(node, Load | Element) and node.type is Type.TEXT:
            return derive(interop.TEXT_AT, *self._view(node))
        if isinstance(node, Load):
            return self._fetch(node.variable.name)
        if isinstance(node, Element):
            return derive(interop.NUMBER_AT, self._element(node))
        if not isinstance(node, Apply) or applies(node, op.FAIL, op.FAIL_TEXT):
            raise NotCompiled
        primitive = node.primitive
        if primitive is op.PEEK:
            primitive = self._peek(node.operands[0])
        elif primitive is op.VAL:
            self._may_retry()
            primitive = interop.SMALL_NUMERAL
        elif primitive is op.READ_TEXT:
            primitive = interop.DATUM_TEXT
        elif primitive is op.JOIN:
            self._may_retry()  # there is room only for short results
        elif primitive.effects and primitive not in _OF_THE_MACHINE:
            raise NotCompiled
        return derive(primitive, *map(self.value, node.operands))

    def aim(self, target: Expression) -> Expression:
        """The command that makes a number the target."""
        if isinstance(target, Load):
            return derive(interop.AIM_AT_SLOT, held_in(self._number_slot(target.variable.name)))
        assert isinstance(target, Element)
        return derive(interop.AIM_AT, self._element(target, less=1))

    def assign_text(self, target: Expression, value: Expression) -> list[Expression]:
        """The commands that assign to a string, a row of an array, or a slice of either."""
        if isinstance(target, Load):
            aim = derive(interop.AIM_AT_STRING, self._slots.slot(target.variable.name, tables.TEXT))
            text = self.value(value)
            may_retry_late = self._is_repeatable or text.range.within(BYTE)
            check = [] if may_retry_late else [derive(interop.NEED_ROOM_FOR_ANY_TEXT)]
            return [aim, *check, derive(interop.STORE_STRING, text)]
        whole, *ends = target.operands if isinstance(target, Apply) else [target]
        if not isinstance(whole, Load | Element):
            raise NotCompiled
        address, length = self._view(whole)
        ends, text = [*map(self.value, ends)], self.value(value)
        if applies(target, op.CHARACTER):
            at = _sum(address, derive(interop.OFFSET, ends[0], length))
            if text.range.low > 0:
                return [
                    derive(interop.AIM_AT, at),
                    derive(interop.STORE_CHARACTER, derive(op.CODE, text)),
                ]
            address, length, ends = at, Constant(1), []
        commands = [derive(interop.AIM_AT_TEXT, address, length)]
        if ends:
            commands.append(derive(interop.SLICE_TARGET, *[*ends, clone(length)][:2]))
        return [*commands, derive(interop.OVERWRITE_TARGET, text)]

    def assign(self, target: Expression, value: Expression) -> list[Expression]:
        """The commands that assign to a numeric variable or an element."""
        aim, store = self.aim(target), self._store(value)
        if (
            isinstance(target, Load)
            and (integer := _integer_of(store))
            and fits_word(integer.range)
        ):
            return [derive(interop.ASSIGN_INTEGER, integer, *aim.operands)]
        return [aim, store]

    def store_at(self, address: int, value: Expression, *, is_shared: bool) -> list[Expression]:
        """The commands that put a number in the tables. Unless it `is_shared`, that has zeros."""
        store = self._store(value)
        if (integer := _integer_of(store)) and integer.range.within(WORD):
            # The ROM's integer is two zeros, the word and a zero.
            zeros = [derive(interop.PUT_WORD, address + x, 0) for x in (0, 3) if is_shared]
            return [*zeros, derive(interop.PUT_WORD, address + 2, integer)]
        return [derive(interop.AIM_AT, address - 1), store]

    def _store(self, value: Expression) -> Expression:
        """The command that assigns a number to the target."""
        self._noted = 0
        noted, is_noted = self._with_form(value)
        if not is_noted or applies(noted, interop.NOTE_WHOLE):
            return derive(interop.STORE_INTEGER, noted.operands[0] if is_noted else noted)
        # The store makes the last step of these for itself.
        if applies(noted, interop.NOTE_RESULT, interop.NOTE_JOINT_RESULT):
            noted = noted.operands[0]
        return derive(interop.STORE_NUMBER, noted)

    def _with_form(self, node: Expression) -> tuple[Expression, bool]:
        """The value, and whether it notes its form. If not, the ROM has it as an integer."""
        if isinstance(node, Constant):
            is_integer = isinstance(node.value, int)
            return (node, False) if is_integer else self._note(interop.NOTE_FLOAT, node)
        if isinstance(node, Load) and (self._origin, node.variable.name) in self._shared.guesses:
            return self.value(node), False
        if isinstance(node, Load):
            slot = self._number_slot(node.variable.name)
            return self._note(interop.NOTED_SLOT_NUMBER, held_in(slot))
        if isinstance(node, Element):
            return self._note(interop.NOTED_NUMBER_AT, self._element(node))
        if not isinstance(node, Apply) or node.primitive in _INTEGERS:
            return self.value(node), False
        if applies(node, op.NEGATE, op.ABS):
            operand, is_noted = self._with_form(node.operands[0])
            return derive(node.primitive, operand), is_noted
        if applies(node, op.AND, op.OR):
            operand, is_noted = self._with_form(node.operands[0])
            if is_noted and node.primitive is op.OR:
                raise NotCompiled
            result = derive(node.primitive, operand, self.value(node.operands[1]))
            return derive(interop.NOTE_RESULT, result) if is_noted else result, is_noted
        if applies(node, op.ADD, op.SUBTRACT, op.MULTIPLY):
            before = self._noted
            operands, noted = zip(*map(self._with_form, node.operands), strict=True)
            self._noted = before
            notes = (interop.NOTE_WHOLE, interop.NOTE_RESULT, interop.NOTE_JOINT_RESULT)
            result = derive(node.primitive, *operands)
            return self._note(notes[sum(noted)], result)
        if applies(node, op.POWER) and not any(map(whole_constant, node.operands)):
            raise NotCompiled  # 0^0 is an integer, unlike every other power
        note = interop.NOTE_WHOLE if applies(node, op.INT) else interop.NOTE_FLOAT
        return self._note(note, self.value(node))

    def _note(self, primitive: Primitive, operand: Expression) -> tuple[Expression, bool]:
        if primitive is interop.NOTE_WHOLE and operand.range.within(INTEGER_FORM):
            return operand, False
        self._noted += 1
        if self._noted > _MOST_NOTED:
            raise NotCompiled
        return derive(primitive, operand), True

    def _may_retry(self) -> None:
        if not self._is_repeatable:
            raise NotCompiled

    def _number_slot(self, name: str) -> int:
        """For a routine that retries if there is no such variable."""
        if self._checks_first:
            return self.need(name, tables.NUMBER)
        return self._slots.slot(name, tables.NUMBER)

    def _fetch(self, name: str) -> Expression:
        """A copy that is made once, so that the passes see a plain variable."""
        guess = self._shared.guesses.get((self._origin, name), ANY)
        if name not in self._fetched:
            number, slot = len(self._fetched), self._slots.slot(name, tables.NUMBER)
            copy = Variable(f"copy{number}", role=Role.TEMPORARY)
            self._fetched[name] = copy = self._shared.copies.setdefault(number, copy)
            self._fetches.append(Assign(self._origin, [_read(slot, guess)], copy))
        return load(self._fetched[name], guess)

    def _peek(self, address: Expression) -> Primitive:
        at = whole_constant(address)
        if at is None:
            self._may_retry()
            return interop.CAREFUL_PEEK
        if at in SYSTEM_VARIABLES and all(at not in each for each in _KEPT_UP):
            raise NotCompiled
        return op.PEEK

    def _element(self, node: Element, less: int = 0) -> Expression:
        rank = len(node.operands)
        slot = self.need(node.variable.name, tables.ARRAY, rank)
        offset = derive(op.WRAPPING_MULTIPLY, self._index(slot, node.operands), NUMBER_SIZE)
        return _sum(offset, held_in(slot), Constant(1 + 2 * rank - less))

    def _view(self, node: Load | Element) -> tuple[Expression, Expression]:
        """The address and the length of a string, or of a row of a string array."""
        name, rank = node.variable.name, len(node.operands) + 1
        if isinstance(node, Load):
            start = held_in(self.need(name, tables.TEXT))
            return _sum(start, Constant(2)), derive(interop.WORD_AT, clone(start))
        if self._shared.text_ranks[name] != {rank}:
            raise NotCompiled
        slot = self.need(name, tables.TEXT_ARRAY, rank)
        parts = [held_in(slot), Constant(1 + 2 * rank)]
        if node.operands:
            row = self._index(slot, node.operands)
            parts.insert(0, derive(op.WRAPPING_MULTIPLY, row, _dimension(slot, rank - 1)))
        return _sum(*parts), _dimension(slot, rank - 1)

    def _index(self, slot: int, subscripts: list[Expression]) -> Expression:
        """Counted from 0. Each subscript is checked before the next is evaluated."""
        index: Expression | None = None
        for axis, subscript in enumerate(subscripts):
            offset = derive(interop.OFFSET, self.value(subscript), _dimension(slot, axis))
            if index:
                index = _sum(derive(op.WRAPPING_MULTIPLY, index, _dimension(slot, axis)), offset)
            else:
                index = offset
        assert index
        return index


def held_in(slot: int) -> Expression:
    """Where the variable of a slot now lies."""
    return derive(interop.WORD_AT, slot)


def _integer_of(store: Expression) -> Expression | None:
    """What it stores, if the ROM is sure to have that in integer form."""
    return store.operands[0] if applies(store, interop.STORE_INTEGER) else None


def _read(slot: int, guess: Range) -> Expression:
    if guess == ANY:
        return derive(interop.SLOT_NUMBER, held_in(slot))
    low, high = int(guess.low), int(guess.high)
    if not low:
        return derive(interop.SLOT_WORD, held_in(slot), high)
    return derive(op.ADD, derive(interop.SLOT_BIASED_WORD, held_in(slot), high - low), low)


def _dimension(slot: int, axis: int) -> Expression:
    return derive(interop.WORD_AT, _sum(held_in(slot), Constant(1 + 2 * axis)))


def _sum(*words: Expression) -> Expression:
    return reduce(lambda total, word: derive(op.WRAPPING_ADD, total, word), words)
