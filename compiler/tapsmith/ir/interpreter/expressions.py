"""Evaluates expressions, and checks the facts of every node on the way.

Each node is first made into a closure, so that a loop does not keep asking what kind it is.
"""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from tapsmith.ir import primitives as op
from tapsmith.ir.interpreter.actions import Action, Actions
from tapsmith.ir.interpreter.facts import (
    check_range,
    check_report,
    check_shape,
    plain_bounds,
    require,
)
from tapsmith.ir.interpreter.variables import Variables, for_runtime
from tapsmith.ir.nodes import (
    Apply,
    Constant,
    Element,
    Expression,
    Invoke,
    Load,
    Program,
    Value,
    Variable,
)
from tapsmith.ir.primitives import Effect, Primitive, Type
from zxruntime.basic import zx
from zxruntime.basic.context import current
from zxruntime.basic.numbers.exact import Number
from zxruntime.basic.strings import MOST_BYTES
from zxruntime.machine.reports import BasicError

#: Evaluates a node. It gives a number or a string, or None for a command.
Thunk = Callable[[], Any]

#: The operands that the ROM checks before it evaluates the next, by position, with their checks.
_CHECKED_AT_ONCE: dict[Primitive, tuple[int, Action]] = {
    op.SLICE: (1, zx.word),
    op.TAPE_CODE["SAVE"]: (0, zx.file_name),
    op.SAVE_PROGRAM: (0, zx.file_name),
    op.DISK_CODE["SAVE"]: (0, zx.file_name),
    op.DISK_PROGRAM["SAVE"]: (0, zx.file_name),
}
_READ_VARIABLES = (op.USR, op.SAVE_PROGRAM, *op.DISK_PROGRAM.values())


class Evaluator:
    def __init__(
        self, program: Program, variables: Variables, actions: Mapping[Primitive, Action]
    ) -> None:
        """`actions` are those of the primitives that need to know where the program is."""
        self._program, self._variables = program, variables
        self._data_lines, self._next_datum = program.data_lines(), 0
        self._parameters: Sequence[Variable] = ()  # of the innermost FN
        #: The report that is on its way out, once the node that gave it has been checked.
        self._checked: BasicError | None = None
        #: The latest values of each node's operands, which say where a Store's target is.
        self._operands: dict[Expression, list[Any]] = {}
        self._shared_thunk = cache(self.thunk)  # of a function's body, or an item of DATA
        self._actions: dict[Primitive, Action] = {
            **Actions().table,
            **actions,
            op.RESTORE: self._restore,
            op.READ_NUMBER: lambda: self._read(Type.NUMBER),
            op.READ_TEXT: lambda: self._read(Type.TEXT),
            op.USR: self._call_machine_code,
        }

    def thunk(self, node: Expression) -> Thunk:
        if isinstance(node, Constant):
            constant = node.value
            return lambda: constant
        if isinstance(node, Load):
            return self._load(node)
        operands = [self.thunk(each) for each in node.operands]
        if isinstance(node, Element):
            return self._checking(node, self._element(node, operands))
        if isinstance(node, Invoke):
            return self._checking(node, lambda: self._invoke(node, operands))
        assert isinstance(node, Apply)
        is_pure = node.primitive not in self._actions
        if is_pure and node.type is Type.NUMBER and len(operands) == 2:
            return self._binary(node, *operands)
        return self._checking(node, self._apply(node, operands))

    def store(self, target: Expression, value: Value) -> None:
        """Puts a value in a place that has just been evaluated."""
        if isinstance(target, Load):
            self._variables.write(target.variable, value)
        elif isinstance(target, Element):
            array: Any = self._variables.array(target.variable)
            array[_key(self._operands[target])] = for_runtime(value)
        else:
            assert isinstance(target, Apply) and isinstance(value, str)
            whole, first, *rest = (for_runtime(each) for each in self._operands[target])
            last = first if target.primitive is op.CHARACTER else next(iter(rest), None)
            self.store(target.operands[0], zx.overwrite(whole, first, last, value))

    def _checking(self, node: Expression, unchecked: Thunk) -> Thunk:
        """Adds the checks of a node's range and reports."""
        low, high = plain_bounds(node)

        def checked() -> Any:
            try:
                value = unchecked()
            except BasicError as error:
                self._blame(node, error)
                raise
            if (type(value) is not int or not low <= value <= high) and node.type:
                check_range(node, value)
            return value

        return checked

    def _blame(self, node: Expression, error: BasicError) -> None:
        """Checks that a node may give a report, unless that came from one of its operands."""
        if error is not self._checked:
            check_report(node, error.code)
            self._checked = error

    def _load(self, node: Load) -> Thunk:
        variable, scalars = node.variable, self._variables.scalars
        low, high = plain_bounds(node)

        def read() -> Value:
            value = self._variables.read(variable)
            require(not node.never_set, "a variable that was said never to be set has a value")
            return value

        checked = self._checking(node, read)

        def load() -> Any:
            value = scalars.get(variable)
            return value if type(value) is int and low <= value <= high else checked()

        return checked if node.never_set else load

    def _element(self, node: Element, operands: list[Thunk]) -> Thunk:
        checked_early = len(operands) if node.sliced else len(operands) - 1
        shapes: set[tuple[int, ...]] = set()  # those that have been checked

        def element() -> Value:
            array = self._variables.array(node.variable)
            if array.dimensions not in shapes:
                require(not node.never_set, "an array that was said never to be made exists")
                check_shape(node, array.dimensions)
                shapes.add(array.dimensions)
            subscripts: list[Any] = []
            for axis, operand in enumerate(operands):
                subscripts.append(for_runtime(operand()))
                if axis < checked_early:
                    array.checked(subscripts[-1], axis, more=True)
            self._operands[node] = subscripts
            found = array[_key(subscripts)]
            return found if isinstance(found, str) else found.value

        return element

    def _binary(self, node: Apply, first: Thunk, second: Thunk) -> Thunk:
        """Arithmetic or a comparison. These are most of any run, so their checks are in line."""
        fold, (low, high) = _fold_of(node), plain_bounds(node)

        def binary() -> Any:
            try:
                value = fold(first(), second())
            except BasicError as error:
                self._blame(node, error)
                raise
            if type(value) is bool:
                value = int(value)
            if type(value) is not int or not low <= value <= high:
                check_range(node, value)
            return value

        return binary

    def _apply(self, node: Apply, operands: list[Thunk]) -> Thunk:
        primitive = node.primitive
        if primitive in _CHECKED_AT_ONCE:
            position, check = _CHECKED_AT_ONCE[primitive]
            operands[position] = _followed_by(operands[position], check)
        meaning = self._acting(primitive) if primitive in self._actions else _fold_of(node)
        makes_text = primitive not in self._actions and node.type is Type.TEXT

        def apply() -> Any:
            self._operands[node] = values = [each() for each in operands]
            result = meaning(*values)
            if makes_text and len(result) > MOST_BYTES:
                raise BasicError("4")
            return int(result) if type(result) is bool else result

        return apply

    def _acting(self, primitive: Primitive) -> Action:
        """A primitive's action, taking and giving the IR's values."""
        action = self._actions[primitive]
        reads_variables = Effect.EVALUATES in primitive.effects or primitive in _READ_VARIABLES

        def act(*values: Value) -> Any:
            if reads_variables:
                current().namespace = self._variables.namespace(self._program.variables)
                current().arguments = self._variables.namespace(reversed(self._parameters))
            result = action(*map(for_runtime, values))
            return result.value if isinstance(result, Number) else result

        return act

    def _invoke(self, node: Invoke, operands: list[Thunk]) -> Any:
        function, arguments = node.function, [each() for each in operands]
        self._variables.scalars.update(zip(function.parameters, arguments, strict=True))
        outer, self._parameters = self._parameters, function.parameters
        try:
            return self._on_behalf(function.body)
        finally:
            self._parameters = outer

    def _on_behalf(self, root: Expression) -> Any:
        """Evaluates a function's body or an item of DATA, whose reports its user must list too."""
        try:
            return self._shared_thunk(root)()
        except BasicError:
            self._checked = None
            raise

    def _read(self, wanted: Type) -> Any:
        if self._next_datum >= len(self._program.data):
            raise BasicError("E")
        datum = self._program.data[self._next_datum]
        require(datum.read, "READ comes to an item that it was said not to")
        value = self._on_behalf(datum.value)
        if datum.value.type is not wanted:
            raise BasicError("C")
        self._next_datum += 1
        return value

    def _restore(self, line: zx.Numeric) -> None:
        self._next_datum = bisect_left(self._data_lines, zx.word(line))

    def _call_machine_code(self, address: zx.Numeric) -> int:
        arguments = [(p.name, for_runtime(self._variables.read(p))) for p in self._parameters]
        return zx.usr(address, *arguments)


def _fold_of(node: Apply) -> Callable[..., Any]:
    assert node.primitive.fold, f"{node.primitive} has no meaning"
    return node.primitive.fold


def _followed_by(operand: Thunk, check: Action) -> Thunk:
    def checked() -> Any:
        check(for_runtime(value := operand()))
        return value

    return checked


def unflattened(position: int, dimensions: tuple[int, ...]) -> list[int]:
    """The subscripts of the element at a position, counted from 1 through the whole array."""
    rest, subscripts = position - 1, []
    for size in reversed(dimensions[1:]):
        rest, index = divmod(rest, size)
        subscripts.append(index + 1)
    return [rest + 1, *reversed(subscripts)]


def _key(subscripts: list[Any]) -> Any:
    return subscripts[0] if len(subscripts) == 1 else tuple(subscripts)
