"""The pieces of Python that the bookkeeping puts into a function.

They are built as trees, since a long module has thousands and parsing each would slow its start.
"""

import ast
from collections.abc import Iterator
from typing import TypeVar

from zxruntime.basic.scope import CURRENT

_Node = TypeVar("_Node", bound=ast.expr | ast.stmt)
_CONTEXT = "__zx__"  # the local that holds the running program's context
_LOAD, _STORE = ast.Load(), ast.Store()


class Row:
    """Makes code that is placed at one row of the module."""

    def __init__(self, number: int) -> None:
        self._number = number

    def placed(self, node: _Node) -> _Node:
        node.lineno, node.col_offset = self._number, 0
        return node

    def name(self, name: str) -> ast.expr:
        return self.placed(ast.Name(name, _LOAD))

    def constant(self, value: str | int) -> ast.expr:
        return self.placed(ast.Constant(value))

    def assignment(self, name: str, value: ast.expr) -> ast.stmt:
        return self.placed(ast.Assign([self.placed(ast.Name(name, _STORE))], value))

    def call(self, method: str, *arguments: ast.expr) -> ast.expr:
        """`context.method(*arguments)`."""
        return self.placed(ast.Call(self._member(method), [*arguments], []))

    def opening(self) -> ast.stmt:
        """`context = current()`."""
        return self.assignment(_CONTEXT, self.placed(ast.Call(self.name(CURRENT), [], [])))

    def payment(self, tstates: int) -> ast.stmt:
        """`context.credit -= tstates`."""
        credit = self._member("credit", _STORE)
        return self.placed(ast.AugAssign(credit, ast.Sub(), self.constant(tstates)))

    def check(self) -> ast.stmt:
        """`if context.credit < 0: context.renew_credit()`."""
        is_spent = self.placed(ast.Compare(self._member("credit"), [ast.Lt()], [self.constant(0)]))
        return self.placed(ast.If(is_spent, [self.placed(ast.Expr(self.call("renew_credit")))], []))

    def note(self, key: str, value: ast.expr) -> ast.stmt:
        """`context.notes[key] = value`."""
        entry = self.placed(ast.Subscript(self._member("notes"), self.constant(key), _STORE))
        return self.placed(ast.Assign([entry], value))

    def _member(self, name: str, use: ast.expr_context = _LOAD) -> ast.Attribute:
        return self.placed(ast.Attribute(self.name(_CONTEXT), name, use))


def suites(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    """The lists of statements that run as part of a compound statement."""
    match statement:
        case ast.If() | ast.For() | ast.While():
            yield from (statement.body, statement.orelse)
        case ast.With():
            yield statement.body
        case ast.Try():
            yield statement.body
            yield from (handler.body for handler in statement.handlers)
            yield from (statement.orelse, statement.finalbody)
        case ast.Match():
            yield from (case.body for case in statement.cases)
