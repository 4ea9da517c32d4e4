"""The passes that take a program from its IR to the outlines of its functions."""

from tapsmith.analysis.flow.graph import closure
from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.flow.usage import is_clear
from tapsmith.backends.python.structure.conditions import join_branches
from tapsmith.backends.python.structure.counting import lower_loops, write_out_loops
from tapsmith.backends.python.structure.dataflow import call_in
from tapsmith.backends.python.structure.flow import (
    LOOP_PARTS,
    START,
    Routine,
    adopt_blocks,
    simplify,
)
from tapsmith.backends.python.structure.nesting import structure
from tapsmith.backends.python.structure.noted import PythonUsage
from tapsmith.backends.python.structure.outline import Node, nesting
from tapsmith.backends.python.structure.phases import split_into_phases
from tapsmith.backends.python.structure.polish import polish
from tapsmith.backends.python.structure.reducible import Untangler
from tapsmith.backends.python.structure.remarks import Remarks, raise_remarks
from tapsmith.backends.python.structure.switches import lower_switches
from tapsmith.backends.python.structure.unflagging import replace_flags, shorten_ways_in
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.optimise.webs import split_lives

# Python allows 100 indents, and 20 loops, `try`s and `with`s inside one another.
_MOST_INDENTS, _MOST_BLOCKS = 90, 18


def outline(
    program: ir.Program, routines: list[Routine], remarks: Remarks
) -> dict[Routine, list[Node]]:
    """Gives every function, with the phases that have been moved out of each just after it."""
    untanglers = {routine: Untangler(routine) for routine in routines}
    for routine, untangler in untanglers.items():
        simplify(routine)
        remarks.note_calls(routine)
        untangler.gather_computed_jumps()
    _start_afresh(routines, [*lower_loops(program, routines), *_flexible_strings(program)])
    callers = _callers(routines)
    outlines = {}
    for routine, untangler in untanglers.items():
        family = _outline_with_phases(untangler, closure([routine], callers.__getitem__), remarks)
        outlines[routine] = family.pop(routine)
        outlines.update(sorted(family.items(), key=lambda item: item[0].entry.origin))
    adopt_blocks(program, outlines)
    return outlines


def _callers(routines: list[Routine]) -> dict[Routine, set[Routine]]:
    found: dict[Routine, set[Routine]] = {routine: set() for routine in routines}
    for routine in routines:
        statements = (each for block in routine.blocks for each in block.statements)
        for call in filter(None, map(call_in, statements)):
            found[call.routine].add(routine)
    return found


def _outline_with_phases(
    untangler: Untangler, callers: set[Routine], remarks: Remarks
) -> dict[Routine, list[Node]]:
    routine = untangler.routine
    _tidy(routine)
    remarks.take_title(routine)
    phases = [] if routine.is_phase else split_into_phases(routine, callers, remarks)
    phases += shorten_ways_in(routine, callers, remarks)
    _untangle(untangler)
    phases += replace_flags(routine, callers, remarks)
    nodes = _nest(routine)
    indents, blocks = nesting(nodes)
    if indents > _MOST_INDENTS or blocks > _MOST_BLOCKS:
        write_out_loops(routine)
        untangler.flatten()
        _tidy(routine)
        _untangle(untangler)
        nodes = _nest(routine)
    outlines = {routine: nodes}
    for phase in phases:
        outlines |= _outline_with_phases(Untangler(phase), callers, remarks)
    return outlines


def _tidy(routine: Routine) -> None:
    simplify(routine)
    join_branches(routine)
    raise_remarks(routine)


def _untangle(untangler: Untangler) -> None:
    untangler.make_reducible()
    lower_switches(untangler.routine)
    simplify(untangler.routine)


def _nest(routine: Routine) -> list[Node]:
    nodes = structure(routine)
    polish(nodes)
    return nodes


def drop_unused_saved_variables(program: ir.Program, is_guarded: bool) -> None:
    """A tape often holds the variables of the last run, and its program sets them all afresh."""
    start = program.blocks[0]
    saved = {each for each in start.body if each.origin == START and _is_constant_setting(each)}
    peers = is_guarded or program.uses(op.USR)
    if saved and (not peers or any(map(is_clear, start.body))):
        liveness = Liveness(program)
        unused = {
            statement
            for statement, _, after in liveness.backwards(start)
            if statement in saved and not after & liveness.usage.writes(statement)
        }
        start.body = [each for each in start.body if each not in unused]


def _is_constant_setting(statement: ir.Statement) -> bool:
    is_constant = all(isinstance(each, ir.Constant) for each in statement.operands)
    is_named = isinstance(statement, ir.Assign | ir.Dim) and statement.variable.role is ir.Role.USER
    return is_constant and is_named


def separate_lives(program: ir.Program) -> None:
    """Lets an `i` be a local int in one place, though it is a global Number in another.

    From here on only the runtime's notes know which life a typed name means, so this is no longer
    a program for the IR's interpreter.
    """
    split_lives(program, PythonUsage(program))
    parts: dict[tuple[str, ir.Role], ir.Variable] = {}  # of FORs, which stay whole
    for mention in (*program.statements(), *program.expressions()):
        if isinstance(mention, ir.Assign | ir.Load) and mention.variable.role in LOOP_PARTS:
            variable = mention.variable
            mention.variable = parts.setdefault((variable.name, variable.role), variable)


def _flexible_strings(program: ir.Program) -> list[ir.Statement]:
    """A string that may be set before it is dimensioned starts as an array with no dimensions."""
    found = {
        statement.variable: None
        for statement in program.statements()
        if isinstance(statement, ir.Assign) and statement.variable.array
    }
    return [ir.Dim(START, [], variable) for variable in found]


def _start_afresh(routines: list[Routine], settings: list[ir.Statement]) -> None:
    """Puts these statements at the start, and after each CLEAR."""
    for block in (block for routine in routines for block in routine.blocks):
        for index in reversed(range(len(block.body))):
            if is_clear(block.body[index]):
                block.body[index + 1 : index + 1] = settings
    routines[0].entry.body[:0] = settings
