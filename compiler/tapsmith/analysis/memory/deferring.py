"""Puts off to run time, for Python, the errors for what needs the interpreter.

Most such statements are seldom reached, or are harmless with the addresses that they really use. So
the module is written, and stops with an error only if the program does need the interpreter.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tapsmith.diagnostics import Diagnostic
from tapsmith.ir import nodes as ir

#: Words of the errors that the runtime's guard cannot see, each with the reason to stop there.
_UNGUARDED = {
    "MERGE": "it MERGEs other lines",
    "damaged statement": "the ROM makes some sense of this damaged statement",
    "cut short": "the line is cut short, so it runs on into the variables",
    "font or the UDGs": "it puts a font or the UDGs among the variables",
    "temporary colours": "it PEEKs the temporary colours as they are reset",
    "interpreter's calculator stack": "it reads the rest of the expression",
    "code reads the interpreter's workspace": "machine code reads the workspace",
}
_SEARCHES = "code reads the variables"  # in a warning, as it may do so by name
_STOPS = "the module stops with an error if it comes to this; a tape from bas2tap runs it"
_CHECKS = "the module checks this as it runs, and stops with an error if Python cannot do it"


@dataclass
class Deferred:
    """What has become of one program's errors."""

    found: list[Diagnostic] = field(default_factory=list)  # warnings, and any error that remains
    stops: dict[ir.Origin, str] = field(default_factory=dict)  # each with its reason
    is_guarded: bool = False  # the runtime is to check every address

    @property
    def may_stop(self) -> bool:
        return self.is_guarded or bool(self.stops)


def defer(hazards: Iterable[Diagnostic], program: ir.Program) -> Deferred:
    """Turns each error into a warning, and into a way to find out when the program runs."""
    result, origins = Deferred(), sorted({each.origin for each in program.statements()})
    told: set[object] = set()
    for error in hazards:
        if error.severity != "error":
            result.found.append(error)
            result.is_guarded |= _SEARCHES in error.message
            continue
        reason = next((why for words, why in _UNGUARDED.items() if words in error.message), None)
        if reason is None:
            result.is_guarded = True
        elif origin := _first_at(error, origins):
            result.stops.setdefault(origin, reason)
        else:  # it is in a DEF FN or in DATA
            result.found.append(error)
            continue
        if told.isdisjoint(keys := (error.message, (error.line, error.statement))):
            help = _STOPS if reason else _CHECKS
            result.found.append(replace(error, severity="warning", help=help))
        told.update(keys)
    return result


def _first_at(error: Diagnostic, origins: Iterable[ir.Origin]) -> ir.Origin | None:
    in_line = (each for each in origins if each.line == error.line)
    return next((each for each in in_line if error.statement in (None, each.statement)), None)
