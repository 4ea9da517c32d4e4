"""Lowers the syntax tree's expressions to the IR's."""

from collections.abc import Sequence

from tapsmith.diagnostics import Diagnostic, NeedsInterpreter
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import clone, effects, in_order, walk_calls
from tapsmith.ir.nodes import (
    Apply,
    Constant,
    Element,
    Expression,
    Function,
    Invoke,
    Load,
    Role,
    Variable,
)
from tapsmith.ir.primitives import Type
from tapsmith.ir.scope import Scope, type_of
from tapsmith.syntax import tree
from tapsmith.syntax.parser import parse_expression
from zxruntime.machine.charset import TOKENS

_COMPARISONS = {
    "=": op.EQUAL,
    "<>": op.NOT_EQUAL,
    "<": op.LESS,
    ">": op.GREATER,
    "<=": op.AT_MOST,
    ">=": op.AT_LEAST,
}
_OF_NUMBERS = _COMPARISONS | {
    "+": op.ADD,
    "-": op.SUBTRACT,
    "*": op.MULTIPLY,
    "/": op.DIVIDE,
    "^": op.POWER,
    "AND": op.AND,
    "OR": op.OR,
    "NOT": op.NOT,
    "PI": op.PI,
    "RND": op.RND,
    "ABS": op.ABS,
    "SGN": op.SGN,
    "INT": op.INT,
    "SQR": op.SQR,
    "SIN": op.SIN,
    "COS": op.COS,
    "TAN": op.TAN,
    "ASN": op.ASN,
    "ACS": op.ACS,
    "ATN": op.ATN,
    "LN": op.LN,
    "EXP": op.EXP,
    "CHR$": op.CHR,
    "STR$": op.STR,
    "PEEK": op.PEEK,
    "IN": op.IN,
    "USR": op.USR,
    "POINT": op.POINT,
    "ATTR": op.ATTR,
    "SCREEN$": op.SCREEN,
    "INKEY$": op.INKEY,
}
_TEXT_LIKE = {like: primitive for primitive, like in op.TEXT_COMPARISONS.items()}
_OF_TEXT = {sign: _TEXT_LIKE[like] for sign, like in _COMPARISONS.items()} | {
    "+": op.JOIN,
    "AND": op.TEXT_AND,
    "LEN": op.LEN,
    "CODE": op.CODE,
    "USR": op.USR_TEXT,
    "VAL": op.VAL,
    "VAL$": op.VAL_TEXT,
}


def failure(type: Type, report: str, after: Sequence[Expression] = ()) -> Expression:
    """An expression that gives a report, once it has evaluated those that come before."""
    if not (evaluated := [each for each in after if not isinstance(each, Constant)]):
        return Apply(op.FAIL_TEXT if type is Type.TEXT else op.FAIL, Constant(report))
    found = failure(Type.NUMBER, report)
    for each in reversed(evaluated):
        found = Apply(op.AND, Apply(op.LEN, each) if each.type is Type.TEXT else each, found)
    return Apply(op.TEXT_AND, Constant(""), found) if type is Type.TEXT else found


class Operations:
    def __init__(self, scope: Scope, val_calls_fn: bool) -> None:
        self.scope, self._val_calls_fn = scope, val_calls_fn
        self.functions: dict[str, Function] = {}
        self._unfinished: set[str] = set()
        self._parameters: dict[str, Variable] = {}

    def lower(self, node: tree.Expression) -> Expression:
        match node:
            case tree.Number(value, spelling):
                return Constant(value, spelling)
            case tree.Text(text):
                return Constant(text)
            case tree.Name(name):
                variable = self._variable(name)
                return Element(variable, ()) if variable.array else Load(variable)
            case tree.Subscripted(name, subscripts):
                return self._subscripted(name, subscripts)
            case tree.Slice(text, part):
                return self._slice(self.lower(text), part)
            case tree.Operation(operator, operands):
                return self._operation(operator, self.lower_all(operands))
            case tree.Fn(name, arguments):
                call, type = self._invoke(name, self.lower_all(arguments)), type_of(name)
                return call if call.type is type else failure(type, "C", [call])
        raise AssertionError(node)

    def lower_item(self, node: tree.Expression) -> Expression:
        """Lowers a value that may be of either type, as that of a damaged DEF FN may be."""
        if isinstance(node, tree.Fn):
            return self._invoke(node.name, self.lower_all(node.arguments))
        return self.lower(node)

    def lower_all(self, nodes: Sequence[tree.Expression | tree.Bounds]) -> list[Expression]:
        return [self.lower(node) for node in nodes if isinstance(node, tree.Expression)]

    def function(self, name: str) -> Function:
        if name not in self.functions:
            origin, definition = self.scope.definitions[name]
            parameters = [
                Variable(each, type_of(each), role=Role.PARAMETER) for each in definition.parameters
            ]
            outer = self._parameters
            self._parameters = {each.name: each for each in reversed(parameters)}
            self._unfinished.add(name)
            body = self.lower_item(definition.body)
            if self._val_calls_fn and parameters and effects(body) & op.Effect.EVALUATES:
                body = _left_to_the_rom(definition, body)
            self.functions[name] = Function(name, parameters, body, origin)
            self._unfinished.remove(name)
            self._parameters = outer
        return self.functions[name]

    def _variable(self, name: str) -> Variable:
        return self._parameters.get(name) or self.scope.variable(name)

    def _subscripted(
        self, name: str, subscripts: Sequence[tree.Expression | tree.Bounds]
    ) -> Expression:
        if not name.endswith("$"):
            return Element(self.scope.variable(name, subscripted=True), self.lower_all(subscripts))
        variable = self._variable(name)
        *rows, last = subscripts
        if not variable.array:
            if not rows:
                return self._slice(Load(variable), last)
            return self._overrun(Load(variable), rows[0])
        ranks = self.scope.text_ranks[name]
        if 0 not in ranks and max(ranks) < len(subscripts):
            row = Element(variable, self.lower_all(rows[: max(ranks) - 1]), sliced=True)
            return self._overrun(row, rows[max(ranks) - 1])
        may_be_plain = not rows and name in self.scope.assigned
        if isinstance(last, tree.Bounds) and min(ranks) > len(subscripts) and not may_be_plain:
            return self._early_slice(variable, rows, last)
        if isinstance(last, tree.Bounds) or ranks == {len(subscripts)}:
            return self._slice(Element(variable, self.lower_all(rows), sliced=True), last)
        return Element(variable, self.lower_all(subscripts))

    def _overrun(self, text: Expression, place: tree.Expression | tree.Bounds) -> Expression:
        """A comma follows a string's last subscript, which is evaluated but not yet checked."""
        unchecked = Apply(op.SLICE, text, *self.lower_all([place]), Constant(0))
        return Apply(op.JOIN, unchecked, failure(Type.TEXT, "C"))

    def _early_slice(
        self, array: Variable, rows: Sequence[tree.Expression | tree.Bounds], part: tree.Bounds
    ) -> Expression:
        """A slice stands where a row is wanted. The ROM takes what precedes TO for a subscript."""
        subscripts = self.lower_all(rows)
        subscripts.append(self.lower(part.first) if part.first else failure(Type.NUMBER, "C"))
        return failure(Type.TEXT, "3", [Element(array, subscripts)])

    def _slice(self, text: Expression, part: tree.Expression | tree.Bounds) -> Expression:
        if isinstance(part, tree.Expression):
            return Apply(op.CHARACTER, text, self.lower(part))
        first = self.lower(part.first) if part.first else Constant(1)
        if part.last:
            return Apply(op.SLICE, text, first, self.lower(part.last))
        return Apply(op.SLICE_FROM, text, first)

    def _operation(self, operator: str, operands: list[Expression]) -> Expression:
        if operator == "-" and len(operands) == 1:
            return Apply(op.NEGATE, *operands)
        if operator == "+" and len(operands) == 1:
            return operands[0]
        if operator == "INKEY$" and operands:
            return Apply(op.INKEY_STREAM, *operands)
        if not operands or operands[0].type is Type.NUMBER:
            return Apply(_OF_NUMBERS[operator], *operands)
        primitive = _OF_TEXT[operator]
        if primitive in (op.VAL, op.VAL_TEXT) and isinstance(literal := operands[0], Constant):
            parsed = parse_expression(str(literal.value))
            if parsed and (value := self.lower(parsed)).type is primitive.gives:
                return value
        return Apply(primitive, *operands)

    def _invoke(self, name: str, arguments: list[Expression]) -> Expression:
        if name not in self.scope.definitions:
            return failure(type_of(name), "P")
        _, definition = self.scope.definitions[name]
        wanted = [type_of(each) for each in definition.parameters]
        if wanted and not arguments:  # the ROM tries to evaluate the closing bracket
            return failure(type_of(name), "C")
        for count, (argument, type) in enumerate(zip(arguments, wanted, strict=False), 1):
            if argument.type is not type:
                return failure(type_of(name), "Q", arguments[:count])
        if len(arguments) != len(wanted) or not definition.is_callable:
            return failure(type_of(name), "Q", arguments[: len(wanted)])
        if name in self._unfinished:  # nothing can stop a recursion but the memory
            return failure(type_of(name), "4", arguments)
        function = self.function(name)
        return Invoke(function, self._overwritten(function, arguments))

    def _overwritten(self, function: Function, arguments: list[Expression]) -> list[Expression]:
        """The ROM keeps arguments in the DEF FN itself, so `FN m(1,FN m(2,3))` sees 2 for its 1."""
        results = arguments.copy()
        for index, argument in enumerate(arguments):
            later = arguments[index + 1 :]
            calls = [
                n for n in walk_calls(*later) if isinstance(n, Invoke) and n.function is function
            ]
            if not calls:
                continue
            direct = [node for node in in_order(later) if node in calls]
            if len(direct) < len(calls) or effects(*later) & op.Effect.ACTS:
                message = (
                    f"a call of FN {function.name} is overwritten by another in its own arguments"
                )
                help = "work the inner one out first, with LET, as the ROM mixes the two up"
                raise NeedsInterpreter([Diagnostic("error", message, help, *function.origin)])
            text = argument.type is Type.TEXT
            evaluated = Apply(op.OR, Apply(op.LEN, argument) if text else argument, Constant(1))
            value = clone(direct[-1].operands[index])
            results[index] = Apply(op.TEXT_AND if text else op.AND, value, evaluated)
        return results


def _left_to_the_rom(definition: tree.DefFn, body: Expression) -> Expression:
    """A body that has the ROM make the call, for a function that may call itself through VAL.

    The inner call overwrites the outer one's arguments, which only the ROM's own copy would show.
    """
    call = f"{chr(TOKENS['FN'])}{definition.name}({','.join(definition.parameters)})"
    return Apply(op.VAL_TEXT if body.type is Type.TEXT else op.VAL, Constant(call))
