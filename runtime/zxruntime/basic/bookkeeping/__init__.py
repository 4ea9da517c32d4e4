"""Adds to a module's functions, as it starts, the bookkeeping that would clutter its text.

The source is parsed again, statements are put in, and each function is given the new code. Line
numbers are kept, so markers, tracebacks and debuggers see the module as it is written.
"""

import ast
import linecache
import threading
from types import CodeType, FunctionType

from zxruntime.basic.bookkeeping.noting import note_variables, statements_to_note
from zxruntime.basic.bookkeeping.snippets import Row
from zxruntime.basic.bookkeeping.timing import Timings, add_timing
from zxruntime.basic.context import current
from zxruntime.basic.scope import CURRENT

__all__ = ["MissingSourceError", "Timings", "add_bookkeeping"]

_LOCK = threading.Lock()


class MissingSourceError(RuntimeError):
    """The module was piped to Python, given to `exec`, or shipped without its `.py` file."""


def add_bookkeeping(main: FunctionType, is_guarded: bool = False) -> None:
    """Does nothing unless the module has a table of `TIMINGS`, or if this has been done before."""
    namespace, file_name = main.__globals__, main.__code__.co_filename
    timings = namespace.get("TIMINGS")
    with _LOCK:
        if not isinstance(timings, Timings) or CURRENT in namespace:
            return
        if not (rows := linecache.getlines(file_name, namespace)):
            raise MissingSourceError(
                f"this program needs its source, which cannot be read from {file_name}:"
                " save it as a .py file, and run that by name"
            )
        module = ast.parse("".join(rows), file_name)
        functions = [each for each in module.body if isinstance(each, ast.FunctionDef)]
        to_note = statements_to_note(module, rows, is_guarded)
        add_timing(functions, rows, timings, changed := set[ast.FunctionDef]())
        note_variables(functions, to_note, changed)
        for function in changed:
            function.body.insert(0, Row(function.lineno).opening())
        namespace[CURRENT] = current
        _replace_code(compile(module, file_name, "exec", dont_inherit=True), namespace)


def _replace_code(module: CodeType, namespace: dict[str, object]) -> None:
    def place(code: CodeType) -> tuple[str, str, int]:
        return code.co_filename, code.co_name, code.co_firstlineno

    for code in (each for each in module.co_consts if isinstance(each, CodeType)):
        function = namespace.get(code.co_name)
        while wrapped := getattr(function, "__wrapped__", None):
            function = wrapped
        if isinstance(function, FunctionType) and place(function.__code__) == place(code):
            function.__code__ = code
