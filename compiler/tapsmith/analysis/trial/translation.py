"""Turns blocks into Python functions as a trial run reaches them, which is quicker than a walk.

The source is made only of names from here and of integers. The program's own strings and
fractions go into the namespace as values.
"""

from collections.abc import Callable, Collection, Hashable
from types import CodeType
from typing import Any, NamedTuple

from tapsmith.ir import nodes
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies
from tapsmith.ir.nodes import Apply, Block, Constant, Element, Expression, Invoke, Load, Variable
from tapsmith.ir.primitives import Type
from zxruntime.basic.strings import join

_EXACT = {op.ADD: "+", op.SUBTRACT: "-", op.MULTIPLY: "*"}
#: Work is counted in steps of about the time that one node takes. These take longer.
_STEPS = {
    **dict.fromkeys((*op.SERIES, op.DRAW), 400),
    **dict.fromkeys((op.STR, op.VAL, op.PRINT_NUMBER, op.PRINT_TEXT, op.CLS), 30),
    **dict.fromkeys((op.DIVIDE, op.FLOOR_DIVIDE, op.REMAINDER, op.LEFT_OVER), 10),
}
_CALL_STEPS, _BLOCK_STEPS = 2, 3


class Translated(NamedTuple):
    """Python for a block, a function or an item of DATA, as the code of a `def`."""

    code: CodeType
    steps: int


class Translator:
    """Writes the functions. A block's function gives the block that runs next.

    They expect a namespace with `constants`, the names of the actions, and these:
    `note(variable, value)` for a number outside its variable's `_low` and `_high`, `dim`, `put`,
    `transfer`, `overwrite`, `invoke`, `jump`, `calls` and `unknown`.
    """

    def __init__(self, actions: Collection[op.Primitive]) -> None:
        self.constants: dict[str, Any] = {}
        self._actions = actions
        self._names: dict[Hashable, str] = {}
        self._written: set[str] = set()
        self._steps = 0

    def name(self, thing: Hashable) -> str:
        """A variable's name begins with `v`. Anything else is put among the constants."""
        if thing not in self._names:
            is_variable = isinstance(thing, Variable)
            self._names[thing] = name = f"{'v' if is_variable else 'c'}{len(self._names)}"
            self.constants[f"{name}_variable" if is_variable else name] = thing
        return self._names[thing]

    def block(self, block: Block) -> Translated:
        self._written, self._steps = set(), _BLOCK_STEPS
        rows = [row for statement in block.body for row in self._statement(statement)]
        rows += self._terminator(block.end)
        return self._compiled("", [*(f"global {name}" for name in self._written), *rows])

    def expression(self, root: Expression, parameters: Collection[Variable] = ()) -> Translated:
        self._steps = _BLOCK_STEPS
        return self._compiled(", ".join(map(self.name, parameters)), [f"return {self._of(root)}"])

    def _compiled(self, parameters: str, rows: list[str]) -> Translated:
        module = compile(f"def run({parameters}):\n " + "\n ".join(rows), "<trial>", "exec")
        code = next(each for each in module.co_consts if isinstance(each, CodeType))
        return Translated(code, self._steps)

    def _statement(self, statement: nodes.Statement) -> list[str]:
        match statement:
            case nodes.Assign(variable=variable, operands=[value]) if variable.array:
                return [f"put({self.name(variable)}_variable, {self._of(value)})"]
            case nodes.Assign(variable=variable, operands=[value]):
                return [f"x = {self._of(value)}", *self._store(Load(variable))]
            case nodes.Store(operands=[target, value]):
                return [f"x = {self._of(value)}", *self._store(target)]
            case nodes.Dim():
                return [f"dim({self.name(statement)}, {self._all(statement.operands)})"]
            case nodes.Transfer():
                return [f"transfer({self.name(statement)})"]
        return [self._of(each) for each in statement.operands]

    def _store(self, target: Expression) -> list[str]:
        """The rows that put `x` in a place."""
        if isinstance(target, Apply):
            whole, first, *rest = map(self._of, target.operands)
            last = first if target.primitive is op.CHARACTER else next(iter(rest), None)
            return [f"x = overwrite({whole}, {first}, {last}, x)", *self._store(target.operands[0])]
        assert isinstance(target, Load | Element)
        name, rows = self.name(target.variable), []
        if target.type is Type.NUMBER:
            self.constants[f"{name}_low"], self.constants[f"{name}_high"] = 1, 0
            is_new = f"type(x) is not int or not {name}_low <= x <= {name}_high"
            rows.append(f"if {is_new}: x = note({name}_variable, x)")
        self._steps += _CALL_STEPS
        if isinstance(target, Element):
            return [*rows, f"{name}.put(({self._all(target.operands)}), x)"]
        self._written.add(name)
        return [*rows, f"{name} = x"]

    def _terminator(self, end: nodes.Terminator) -> list[str]:
        values = [self._of(each) for each in end.operands]
        targets = self.name(tuple(end.targets))
        match end:
            case nodes.Branch():
                return [f"return {targets}[not {values[0]}]"]
            case nodes.For():
                return [f"return {targets}[-{_is_past(*values)}]"]
            case nodes.Next():
                again = f"{self.name(tuple(end.identities))}.index({values[3]}) + 1"
                return [f"return {targets}[0 if {_is_past(*values[:3])} else {again}]"]
            case nodes.Dispatch():
                return [f"return jump({self.name(end)}, {values[0]})"]
            case nodes.Call():
                return [f"calls.append({targets})", f"return {targets}[0]"]
            case nodes.Return():
                return ["return calls.pop()[1]"]
            case nodes.Stop():
                return ["return None"]
        return [f"return {targets}[0]"]

    def _all(self, operands: list[Expression]) -> str:
        return "".join(f"{self._of(each)}, " for each in operands)

    def _of(self, node: Expression) -> str:
        self._steps += 1
        match node:
            case Constant(value=value):
                return repr(value) if type(value) is int else self.name(value)
            case Load():
                return self.name(node.variable)
            case Element():
                return f"{self.name(node.variable)}[{self._all(node.operands) or '()'}]"
            case Invoke():
                return f"invoke({self.name(node.function)}, {self._all(node.operands)})"
        assert isinstance(node, Apply)
        return self._operation(node)

    def _operation(self, node: Apply) -> str:
        primitive = node.primitive
        is_exact = applies(node, *_EXACT) and all(x.range.exact for x in (node, *node.operands))
        if sign := _EXACT[primitive] if is_exact else op.PYTHON_SIGNS.get(primitive):
            left, right = map(self._of, node.operands)
            return f"({left} {sign} {right})"
        operands = self._all(node.operands)
        if primitive in self._actions:
            function = primitive.name + "_action"
        elif primitive.fold:
            fold: Callable[..., Any] = join if primitive is op.JOIN else primitive.fold
            function = self.name(fold)
        else:
            return f"unknown({self.name(node)}, {operands})" if node.type else f"({operands})"
        self._steps += _STEPS.get(primitive, _CALL_STEPS)
        return f"{function}({operands})"


def _is_past(counter: str, limit: str, step: str) -> str:
    return f"({counter} < {limit} if {step} < 0 else {counter} > {limit})"
