"""Makes a module note the last value of each variable, for whatever is typed at an INPUT.

A player may answer with an expression, and name a variable that Python has long since dropped,
such as the counter of a finished loop. The notes are kept in `Context.notes`.
"""

import ast
import re
from collections.abc import Iterator, Sequence

from zxruntime.basic.bookkeeping.snippets import Row, suites
from zxruntime.basic.scope import OUTCOME, VARIABLE_NAME

_ASKING = {"input", "input_number", "input_string", "digit"}  # the runtime's readers of the notes
#: A guard reads them for these, to tell what the interpreter would have among its variables.
_GUARDED = {"peek", "poke", "usr", "load_code", "save_code", "verify_code"}
_WORD = re.compile(r"\w+")


def statements_to_note(module: ast.Module, rows: Sequence[str], is_guarded: bool) -> set[ast.stmt]:
    """The outermost statements of functions, after or during which the notes may be read.

    It goes by the words in the text, so a mention in a string or a comment only notes too much.
    """

    def words(statement: ast.stmt) -> set[str]:
        return set(_WORD.findall("".join(rows[statement.lineno - 1 : statement.end_lineno])))

    functions = {each.name: each for each in module.body if isinstance(each, ast.FunctionDef)}
    mentions = {name: words(each) for each in module.body for name in _defined(each)}
    asking = _ASKING | (_GUARDED if is_guarded else set())
    while more := {name for name in mentions.keys() - asking if mentions[name] & asking}:
        asking |= more
    pending: list[ast.stmt] = []
    for name in asking & functions.keys():
        body = functions[name].body
        asks = (count for count, each in enumerate(body, 1) if words(each) & asking)
        pending += body[: max(asks, default=0)]
    found: set[ast.stmt] = set()
    while pending:
        found.add(statement := pending.pop())
        for name in words(statement) & functions.keys():
            pending += functions.pop(name).body
    return found


def _defined(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    return [*_bound(statement)]


def _bound(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.Assign(targets):
            yield from (name for target in targets for name in _names(target))
        case ast.AugAssign(target) | ast.For(target) | ast.AnnAssign(target, value=ast.expr()):
            yield from _names(target)


def _names(node: ast.expr | None) -> list[str]:
    parts = node.elts if isinstance(node, ast.Tuple) else [node]
    return [each.id for each in parts if isinstance(each, ast.Name)]


def note_variables(
    functions: Sequence[ast.FunctionDef], statements: set[ast.stmt], changed: set[ast.FunctionDef]
) -> None:
    """Adds to `changed` the functions that now use the context."""
    if not statements:
        return
    noter = _Noter(functions)
    for function in functions:
        if not statements.isdisjoint(function.body):
            changed.add(function)
            function.body = [
                each
                for statement in function.body
                for each in (noter.noted(statement) if statement in statements else [statement])
            ]


class _Noter:
    def __init__(self, functions: Sequence[ast.FunctionDef]) -> None:
        #: The variables that each function returns. It has noted any that it has changed.
        self.results = {each.name: set(map(_key, _returned(each.body))) for each in functions}

    def noted(self, statement: ast.stmt) -> list[ast.stmt]:
        """The statement, followed by its notes."""
        for suite in suites(statement):
            suite[:] = [each for inner in suite for each in self.noted(inner)]
        names = [name for name in _bound(statement) if _key(name)]
        match statement:
            case ast.For() if names:
                return _noted_loop(statement, names)
            case ast.Assign(value=ast.Call(ast.Name(name), _, keywords)) | ast.Expr(
                ast.Call(ast.Name(name), _, keywords)
            ) if name in self.results:
                names = [each for each in names if _key(each) not in self.results[name]]
                for keyword in keywords:
                    _note_argument(keyword)
        return [statement, *_notes(names, statement.lineno)]


def _returned(suite: list[ast.stmt]) -> Iterator[str]:
    for statement in suite:
        if isinstance(statement, ast.Return):
            yield from _names(statement.value)
        for inner in suites(statement):
            yield from _returned(inner)


def _key(name: str) -> str:
    """The name that a variable is noted under, or "" if it is not one of BASIC's."""
    key = name.strip("_")
    return key if VARIABLE_NAME.fullmatch(key) and name != OUTCOME else ""


def _notes(names: Sequence[str], number: int) -> list[ast.stmt]:
    row = Row(number)
    return [row.note(_key(name), row.name(name)) for name in names]


def _note_argument(keyword: ast.keyword) -> None:
    """`draw(colour=6)` stands for a LET before the GO SUB."""
    if keyword.arg and (key := _key(keyword.arg)) and _names(keyword.value) != [keyword.arg]:
        keyword.value = _through("note", key, keyword.value)


def _noted_loop(loop: ast.For, names: Sequence[str]) -> list[ast.stmt]:
    """NEXT leaves its counter one step past the last value that the body had."""
    loop.body[:0] = _notes(names, loop.lineno)
    key, values, row = _key(names[0]), f"__zx_{loop.lineno}__", Row(loop.lineno)
    match loop.iter:
        case ast.Call(ast.Name("range")):
            keeping, loop.iter = row.assignment(values, loop.iter), row.name(values)
            last = row.call("note_end", row.constant(key), row.name(values))
            loop.orelse.insert(0, row.placed(ast.Expr(last)))
            return [keeping, loop]
        case ast.Call(ast.Name("map"), [_, ast.Call(ast.Attribute(_, "steps")) as steps]):
            loop.iter.args[1] = _through("note_last", key, steps)
        case ast.Call(ast.Attribute(_, "steps")):
            loop.iter = _through("note_last", key, loop.iter)
    return [loop]


def _through(method: str, key: str, value: ast.expr) -> ast.expr:
    row = Row(value.lineno)
    return row.call(method, row.constant(key), value)
