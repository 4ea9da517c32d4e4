"""Which numbers can be plain Python integers."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from enum import Enum

from tapsmith.analysis.flow.usage import written_variable
from tapsmith.ir.nodes import Dim, Invoke, Program, Store, Transfer, Variable
from tapsmith.ir.primitives import Type
from tapsmith.ir.ranges import exactly

#: The type of a name that is an int in one of its lives and a Number in another.
MIXED = "Any"


class Kind(Enum):
    """What Python's type for a value is sure to be."""

    INT = "int"  # or bool. It is whole, and small enough for the ROM's arithmetic to be exact
    NUMBER = "Number"
    NUMERIC = "Numeric"  # either of those, or a float that stands for a literal
    TEXT = "str"


class Kinds:
    def __init__(self, program: Program) -> None:
        self._inexact: set[Variable] = set()
        #: How many dimensions each array may have. It is 0 as a plain string, or if not known.
        self.ranks: defaultdict[Variable, set[int]] = defaultdict(set)
        for statement in program.statements():
            variable = written_variable(statement)
            if variable and variable.array and not isinstance(statement, Store):
                self.ranks[variable].add(len(statement.operands) * isinstance(statement, Dim))
            if not variable or variable.type is Type.TEXT:
                continue
            if isinstance(statement, Dim):
                exact = all(exactly(float(each)).exact for each in statement.contents or ())
            else:
                exact = not isinstance(statement, Transfer) and statement.operands[-1].range.exact
            if not exact:
                self._inexact.add(variable)
        for node in program.expressions():
            if isinstance(node, Invoke):
                for parameter, value in zip(node.function.parameters, node.operands, strict=True):
                    if not value.range.exact:
                        self._inexact.add(parameter)

    def of(self, variable: Variable) -> Kind:
        """The kind of a variable, or of an array's elements."""
        if variable.type is Type.TEXT:
            return Kind.TEXT
        return Kind.NUMBER if variable in self._inexact else Kind.INT

    def type_name(self, variable: Variable) -> str:
        kind = self.of(variable)
        return _ARRAYS[kind] if variable.array else kind.value

    def by_name(
        self, variables: Iterable[Variable], name_of: Callable[[Variable], str]
    ) -> dict[str, str]:
        """The type of each of their names."""
        return merged_types((name_of(each), self.type_name(each)) for each in variables)


def merged_types(named: Iterable[tuple[str, str]]) -> dict[str, str]:
    """One type for each name, though it may come with several."""
    types: dict[str, str] = {}
    for name, kind in named:
        types[name] = kind if types.get(name, kind) == kind else MIXED
    return types


_ARRAYS = {Kind.INT: "IntArray", Kind.NUMBER: "Array", Kind.TEXT: "StringArray"}
