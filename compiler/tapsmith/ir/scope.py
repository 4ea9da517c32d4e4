"""The variables and functions that a listing's names stand for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from tapsmith.ir.nodes import Origin, Role, Variable
from tapsmith.ir.primitives import Type
from tapsmith.syntax import tree
from zxruntime.basic import variables as stored


def type_of(name: str) -> Type:
    return Type.TEXT if name.endswith("$") else Type.NUMBER


def numbered(lines: Iterable[tree.Line]) -> Iterator[tuple[Origin, tree.Statement]]:
    for line in lines:
        for count, statement in enumerate(line.statements, 1):
            yield Origin(line.number, count), statement


def _targets(statement: tree.Statement) -> Iterable[tree.Target]:
    match statement:
        case tree.Let(target):
            return [target]
        case tree.Read(targets):
            return targets
        case tree.Print(items=items):
            return [item.target for item in items if isinstance(item, tree.Ask)]
    return []


class Scope:
    def __init__(
        self,
        statements: Iterable[tree.Statement],
        definitions: Iterable[tuple[Origin, tree.DefFn]],
    ) -> None:
        #: The first DEF FN of each name.
        self.definitions: dict[str, tuple[Origin, tree.DefFn]] = {}
        for origin, definition in definitions:
            self.definitions.setdefault(definition.name, (origin, definition))
        #: For each string that is ever an array, the ranks that it can have; 0 means any.
        self.text_ranks: defaultdict[str, set[int]] = defaultdict(set)
        #: The names that are given a value as a whole. Only these can be plain strings.
        self.assigned: set[str] = set()
        #: Whether an item of DATA is more than a literal, so that READ may look at variables.
        self.computes_data = False
        self._variables: dict[tuple[str, bool, Role], Variable] = {}
        for statement in statements:
            match statement:
                case tree.Dim(name, sizes) if name.endswith("$"):
                    self.text_ranks[name].add(len(sizes))
                case tree.Tape(array=name) if name.endswith("$"):
                    self.text_ranks[name].add(0)
                case tree.Data(items):
                    self.computes_data |= not all(
                        isinstance(item, tree.Number | tree.Text) for item in items
                    )
            self.assigned.update(x.name for x in _targets(statement) if isinstance(x, tree.Name))

    def note_saved(self, saved: Mapping[str, stored.Variable]) -> None:
        """Takes account of the variables that were saved with the program."""
        for name, value in saved.items():
            if isinstance(value, stored.CharacterArray):
                self.text_ranks[name].add(len(value.dimensions))
            else:
                self.assigned.add(name)

    def variable(self, name: str, subscripted: bool = False, role: Role = Role.USER) -> Variable:
        array = name in self.text_ranks if name.endswith("$") else subscripted
        if (name, array, role) not in self._variables:
            self._variables[name, array, role] = Variable(name, type_of(name), array, role)
        return self._variables[name, array, role]

    def loop_parts(self, name: str) -> list[Variable]:
        """The counter, limit, step and loop of a FOR's variable."""
        roles = (Role.USER, Role.LIMIT, Role.STEP, Role.LOOP)
        return [self.variable(name, role=role) for role in roles]

    def named_variables(self) -> list[Variable]:
        return [each for each in self._variables.values() if each.role is Role.USER]
