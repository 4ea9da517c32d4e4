"""Puts off to run time, for Python, the errors for what needs the interpreter.

Most such statements are seldom reached, or are harmless with the addresses that they really use. So
the module is written, and stops with an error only if the program does need the interpreter.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tapsmith.analysis.memory.findings import VARIABLES, Hazard
from tapsmith.diagnostics import Diagnostic
from tapsmith.ir import nodes as ir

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
        subject, reason = (
            (error.subject, error.stop_reason) if isinstance(error, Hazard) else ("", "")
        )
        if error.severity != "error":
            result.found.append(error)
            result.is_guarded |= subject == VARIABLES  # all is well if it finds them by name
            continue
        if not reason:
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
