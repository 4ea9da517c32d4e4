"""The IR as text, for --emit-ir and for tests."""

from collections import Counter
from collections.abc import Iterator

from tapsmith.ir import nodes
from tapsmith.ir.nodes import Block, Expression, Program, Role, Statement, Variable
from tapsmith.ir.primitives import Type

_SUFFIXES = {Role.LIMIT: ".limit", Role.STEP: ".step", Role.LOOP: ".loop"}


def display_name(variable: Variable) -> str:
    brackets = "()" if variable.array and variable.type is Type.NUMBER else ""
    return variable.name + _SUFFIXES.get(variable.role, brackets)


def print_program(program: Program) -> str:
    """The program as text. Brackets hold each assigned value's range.

    `!` marks what may still give a report, and `?=` a speculative assignment. A read whose facts
    were proved in another statement names it after `@`.
    """
    return "\n".join(_Printer(program).lines()) + "\n"


class _Printer:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.labels = {block: f"b{index}" for index, block in enumerate(program.blocks)}
        self.names: dict[Variable, str] = {}
        self.namesakes = Counter[str]()
        self.origin: nodes.Origin | None = None  # of the statement being printed

    def lines(self) -> Iterator[str]:
        for function in self.program.functions:
            parameters = ", ".join(map(self._name, function.parameters))
            yield f"fn {function.name}({parameters}) = {self._expression(function.body)}"
        for datum in self.program.data:
            yield f"data {datum.line}: {self._expression(datum.value)}"
        for block in self.program.blocks:
            yield f"{self.labels[block]}:"
            for statement in block.statements:
                yield f"  {statement.origin!s:>8}  {self._statement(statement)}".rstrip()

    def _name(self, variable: Variable) -> str:
        """Variables that were split from one another differ by a number."""
        if variable not in self.names:
            name = display_name(variable)
            self.names[variable] = f"{name}#{n}" if (n := self.namesakes[name]) else name
            self.namesakes[name] += 1
        return self.names[variable]

    def _statement(self, statement: Statement) -> str:
        self.origin = statement.origin
        operands = ", ".join(map(self._expression, statement.operands))
        match statement:
            case nodes.Assign(variable=variable, operands=[value]):
                sign = "?=" if statement.speculative else "="
                return f"{self._name(variable)} {sign} {operands}  [{value.range}]"
            case nodes.Store(operands=[target, value]):
                return f"{self._expression(target)} = {self._expression(value)}  [{value.range}]"
            case nodes.Dim(variable=variable):
                return f"dim {self._name(variable)} {operands}"
            case nodes.Transfer(variable=variable, verb=verb, ram_disk=ram_disk):
                return f"{'disk_' * ram_disk}{verb.lower()} {self._name(variable)} {operands}"
            case nodes.Comment(text=text):
                return f"rem {text!a}"
            case nodes.Stop(report=report):
                return f"stop {report or ''}"
            case nodes.Return(checked=checked):
                return "return" + "!" * checked
            case nodes.Terminator(targets=targets):
                words = [type(statement).__name__.lower(), operands, "->", self._labels(targets)]
                return " ".join(filter(None, words))
        return operands

    def _labels(self, blocks: list[Block]) -> str:
        return ", ".join(self.labels[block] for block in blocks)

    def _expression(self, node: Expression) -> str:
        mark = "!" * bool(node.reports)
        if node.proved_in not in (None, self.origin):
            mark += f"@{node.proved_in}"
        operands = ", ".join(map(self._expression, node.operands))
        match node:
            case nodes.Constant():
                return ascii(node.value)
            case nodes.Load():
                return self._name(node.variable) + mark
            case nodes.Element():
                name = self._name(node.variable).replace("()", "")
                return f"{name}{mark}[{operands}]"
            case nodes.Invoke():
                return f"fn {node.function.name}{mark}({operands})"
        assert isinstance(node, nodes.Apply)
        return f"{node.primitive.name}{mark}({operands})"
