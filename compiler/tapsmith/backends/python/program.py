"""Translates one BASIC program into the definitions of a module."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.timing.real_time import PacedLoops
from tapsmith.backends.python.emit.definitions import data_table, def_fn, exception, needs_table
from tapsmith.backends.python.emit.expressions import Expressions
from tapsmith.backends.python.emit.kinds import Kinds
from tapsmith.backends.python.emit.timesheet import Timesheet
from tapsmith.backends.python.emit.writer import FunctionWriter, Surroundings, deep_parts
from tapsmith.backends.python.guarding import insert_stops
from tapsmith.backends.python.structure.arguments import pass_arguments, unread_variables
from tapsmith.backends.python.structure.decided import keep_every_if
from tapsmith.backends.python.structure.destinations import narrow_computed_jumps
from tapsmith.backends.python.structure.names import Names, name_from
from tapsmith.backends.python.structure.numerals import spell_numerals
from tapsmith.backends.python.structure.pacing import in_delays, pace_loops
from tapsmith.backends.python.structure.prices import Prices
from tapsmith.backends.python.structure.purposes import name_functions
from tapsmith.backends.python.structure.remarks import Remarks
from tapsmith.backends.python.structure.routines import find_routines
from tapsmith.backends.python.structure.saving import keep_what_is_saved
from tapsmith.backends.python.structure.scopes import Scopes
from tapsmith.backends.python.structure.shaping import (
    drop_unused_saved_variables,
    outline,
    separate_lives,
)
from tapsmith.ir import nodes as ir
from tapsmith.optimise.passes import Pass
from tapsmith.optimise.reopening import mark_reopenings
from tapsmith.syntax import tree
from tapsmith.syntax.program import Program


class Unit(NamedTuple):
    """One program of a tape, in each of its forms. Translating changes the IR."""

    listing: Program
    lines: Sequence[tree.Line]
    program: ir.Program
    use: MemoryUse
    paced: PacedLoops | None
    stops: Mapping[ir.Origin, str]  # the statements that Python cannot do, each with the reason
    is_guarded: bool  # the runtime is to check every address that it uses


class Translation(NamedTuple):
    title: str
    definitions: list[list[str]]  # the lines of each
    tables: list[list[str]]
    variables: dict[str, str]  # the type of each global
    bound: set[str]  # the globals that it sets
    is_watched: bool  # it sets some variable only for VAL or SAVE to find


def own_passes(unit: Unit) -> list[Pass]:
    """The passes over the IR that only this back end wants. They come just before `translate`."""
    return [
        partial(keep_every_if, listing=unit.listing, lines=unit.lines),
        spell_numerals,
        narrow_computed_jumps,
        mark_reopenings,
        partial(keep_what_is_saved, lines=unit.lines),
        partial(drop_unused_saved_variables, is_guarded=unit.is_guarded),
        partial(insert_stops, stops=unit.stops),
    ]


def translate(unit: Unit, names: Names, main: str, timesheet: Timesheet) -> Translation:
    program = unit.program
    separate_lives(program)
    expressions = Expressions(names, Kinds(program), program.functions)
    remarks = Remarks(unit.lines, unit.listing.labels, program)
    headings = remarks.headings
    tables = [data_table(program, expressions, headings)] if needs_table(program) else []
    definitions = [[line for line in deep_parts(expressions, after_head=False) if line]]
    prices = Prices(unit.lines, program, in_delays(unit.paced))
    outlines = outline(program, find_routines(program), remarks)
    routines = list(outlines)
    scopes = Scopes(program, routines)
    title, routines[0].title = routines[0].title, ""  # it is the module's
    if unit.paced:
        pace_loops(outlines, unit.paced)

    functions = name_functions(routines, names, remarks)
    landings = dict.fromkeys(each for routine in routines for each in routine.landings)
    exceptions = {block: names.claim(_exception_name(block.origin, remarks)) for block in landings}
    definitions += [exception(name, block.origin) for block, name in exceptions.items()]
    around = Surroundings(
        expressions,
        scopes,
        {routines[0]: main, **functions},
        exceptions,
        headings,
        prices,
        timesheet,
        unit.is_guarded,
    )
    bound: set[str] = set()
    for routine, nodes in outlines.items():
        pass_arguments(routine, nodes, scopes)
        writer = FunctionWriter(routine, around, unread_variables(routine, nodes, scopes))
        definitions.append(writer.write(nodes, routine.title, routine is routines[0]))
        bound.update(writer.globals)
    definitions += [def_fn(each, expressions) for each in program.functions]
    types = expressions.kinds.by_name(scopes.globals, names.of)
    return Translation(title, definitions, tables, types, bound, scopes.sets_for_evaluators())


def _exception_name(landing: ir.Origin, remarks: Remarks) -> str:
    label = name_from(remarks.labels.get(landing.line, ""))
    return f"GoTo{label.title().replace('_', '') or landing.line}"
