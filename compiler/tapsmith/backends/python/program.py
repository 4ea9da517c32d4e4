"""Translates one BASIC program into the definitions of a module."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tapsmith.analysis.liveness import Liveness
from tapsmith.analysis.usage import is_clear
from tapsmith.backends.python import quoting
from tapsmith.backends.python.arguments import pass_arguments, unread_variables
from tapsmith.backends.python.conditions import join_branches
from tapsmith.backends.python.counting import LOOP_PARTS, lower_loops, write_out_loops
from tapsmith.backends.python.dataflow import Scopes
from tapsmith.backends.python.expressions import Expressions
from tapsmith.backends.python.flow import START, Routine, simplify
from tapsmith.backends.python.kinds import Kind, Kinds
from tapsmith.backends.python.names import Names, Namespace
from tapsmith.backends.python.outline import Node, Straight, nesting
from tapsmith.backends.python.pacing import Pacer
from tapsmith.backends.python.polish import polish
from tapsmith.backends.python.reducible import Untangler, lower_switches
from tapsmith.backends.python.routines import find_routines
from tapsmith.backends.python.structure import structure
from tapsmith.backends.python.wrapping import INDENT, KEEP, filled
from tapsmith.backends.python.writer import FunctionWriter, Surroundings, deep_parts
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, reports
from tapsmith.optimise.webs import split_variables
from tapsmith.source.program import Program
from tapsmith.syntax import tree
from zxruntime.machine.charset import TOKENS

# Python allows 100 indents, and 20 loops, `try`s and `with`s inside one another.
_MOST_INDENTS, _MOST_BLOCKS = 90, 18
_DECORATION = " -=*_#~+.:/\\<>[]|"


class Unit(NamedTuple):
    """One program of a tape, in each of its forms. Translating changes the IR."""

    listing: Program
    lines: Sequence[tree.Line]
    program: ir.Program


class Translation(NamedTuple):
    main: str
    title: str
    definitions: list[list[str]]  # the lines of each
    tables: list[list[str]]
    variables: dict[str, str]  # the type of each global
    bound: set[str]  # the globals that it sets
    is_watched: bool  # it sets some variable only for VAL or INPUT to find


def translate(unit: Unit, names: Names, main: str) -> Translation:
    program = unit.program
    _drop_unused_saved_variables(program)
    _split_lives(program)
    expressions = Expressions(names, Kinds(program), program.functions)
    if program.data or any(map(_needs_table, program.expressions())):
        expressions.table = names.claim("DATA")
    headings = _headings(unit)
    routines = find_routines(program)
    outlines = _outline(program, routines)
    scopes = Scopes(program, routines)
    titles = {routine: _take_title(routine, outlines[routine], headings) for routine in routines}
    Pacer(unit.lines, outlines).pace()
    functions = {routines[0]: main} | {
        routine: names.for_routine(titles[routine], _plain_name(routine))
        for routine in routines[1:]
    }
    landings = dict.fromkeys(each for routine in routines for each in routine.landings)
    exceptions = {block: names.claim(f"GoTo{block.origin.line}") for block in landings}
    around = Surroundings(expressions, scopes, functions, exceptions, headings)
    tables = [list(_table(unit, expressions, headings))] if expressions.table else []
    definitions = [[line for line in deep_parts(expressions, False) if line]]
    definitions += [_exception(name, block.origin) for block, name in exceptions.items()]
    title, titles[routines[0]] = titles[routines[0]], ""
    bound: set[str] = set()
    for routine, nodes in outlines.items():
        pass_arguments(routine, nodes, scopes)
        writer = FunctionWriter(routine, around, unread_variables(routine, nodes, scopes))
        definitions.append(writer.write(nodes, titles[routine], routine is routines[0]))
        bound.update(writer.globals)
    definitions += [_function(each, expressions) for each in program.functions]
    types: dict[str, str] = {}
    for variable in scopes.globals:
        name, kind = names.of(variable), expressions.kinds.type_name(variable)
        types[name] = kind if types.get(name, kind) == kind else Kind.NUMERIC.value
    return Translation(
        main,
        title,
        list(filter(None, definitions)),
        tables,
        types,
        bound,
        scopes.sets_for_evaluators(),
    )


def _drop_unused_saved_variables(program: ir.Program) -> None:
    """A tape often holds the variables of the last run, and its program sets them all afresh."""
    start = program.blocks[0]
    saved = {each for each in start.body if each.origin == START and _is_constant_setting(each)}
    peers = any(applies(node, op.USR, op.SAVE_PROGRAM) for node in program.expressions())
    if saved and (not peers or any(map(is_clear, start.body))):
        liveness = Liveness(program)
        unused = {
            statement
            for statement, _, after in liveness.backwards(start)
            if statement in saved and not after & liveness.usage.writes(statement)
        }
        start.body = [each for each in start.body if each not in unused]


def _split_lives(program: ir.Program) -> None:
    """Lets an `i` be a local int in one place, though it is a global Number in another."""
    split_variables(program)
    parts: dict[tuple[str, ir.Role], ir.Variable] = {}  # of FORs, which stay whole
    for mention in (*program.statements(), *program.expressions()):
        if isinstance(mention, ir.Assign | ir.Load) and mention.variable.role in LOOP_PARTS:
            variable = mention.variable
            mention.variable = parts.setdefault((variable.name, variable.role), variable)


def _raise_remarks(routine: Routine) -> None:
    """Puts a REM that ends a line above the statements that it is about."""
    for block in routine.blocks:
        runs = groupby(block.body, lambda statement: statement.origin.line)
        block.body = [
            statement
            for _, run in runs
            for statement in sorted(run, key=lambda each: not isinstance(each, ir.Comment))
        ]


def _is_constant_setting(statement: ir.Statement) -> bool:
    is_constant = all(isinstance(each, ir.Constant) for each in statement.operands)
    is_named = isinstance(statement, ir.Assign | ir.Dim) and statement.variable.role is ir.Role.USER
    return is_constant and is_named


def _needs_table(node: ir.Expression) -> bool:
    return applies(node, *op.READERS) or (applies(node, op.RESTORE) and bool(reports(node)))


def _outline(program: ir.Program, routines: list[Routine]) -> dict[Routine, list[Node]]:
    untanglers = {routine: Untangler(routine) for routine in routines}
    for routine, untangler in untanglers.items():
        simplify(routine)
        untangler.gather_computed_jumps()
    _start_afresh(routines, [*lower_loops(program, routines), *_flexible_strings(program)])
    outlines = {}
    for routine, untangler in untanglers.items():
        nodes = _nest(routine, untangler)
        indents, blocks = nesting(nodes)
        if indents > _MOST_INDENTS or blocks > _MOST_BLOCKS:
            write_out_loops(routine)
            untangler.flatten()
            nodes = _nest(routine, untangler)
        outlines[routine] = nodes
    return outlines


def _nest(routine: Routine, untangler: Untangler) -> list[Node]:
    simplify(routine)
    join_branches(routine)
    untangler.make_reducible()
    lower_switches(routine)
    simplify(routine)
    _raise_remarks(routine)
    nodes = structure(routine)
    polish(nodes)
    return nodes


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


def _headings(unit: Unit) -> dict[int, list[str]]:
    """The text of the REM lines that never run, by the number of the next line that is not one."""
    running = {statement.origin for statement in unit.program.statements()}
    found: dict[int, list[str]] = {}
    remarks: list[str] = []
    for line in unit.lines:
        first = line.statements[0]
        if isinstance(first, tree.Rem) and ir.Origin(line.number, 1) not in running:
            remarks.append(quoting.readable(first.text))
        elif remarks:
            found[line.number], remarks = remarks, []
    return found


def _take_title(routine: Routine, nodes: list[Node], headings: dict[int, list[str]]) -> str:
    """Removes the REM at a routine's head, and any rows of stars around it, and gives its words."""
    statements = nodes[0].statements if nodes and isinstance(nodes[0], Straight) else []
    remarks = headings.get(routine.entry.origin.line, [])
    while statements and isinstance(statements[0], ir.Comment):
        remarks = [*remarks, quoting.readable(statements[0].text)]
        del statements[0]
    worded = [text for text in remarks if text.strip(_DECORATION)]
    headings.pop(routine.entry.origin.line, None)
    statements[:0] = [ir.Comment(routine.entry.origin, [], text) for text in worded[1:]]
    return worded[0].strip(_DECORATION) if worded else ""


def _plain_name(routine: Routine) -> str:
    return f"{'subroutine' if routine.is_subroutine else 'from_line'}_{routine.entry.origin.line}"


def _exception(name: str, origin: ir.Origin) -> list[str]:
    purpose = f"Drops the pending GO SUBs, and carries on at line {origin.line}."
    return [f"class {name}(Exception):", INDENT + quoting.docstring(purpose)]


def _table(unit: Unit, expressions: Expressions, headings: dict[int, list[str]]) -> Iterator[str]:
    if not unit.program.data:
        yield f"{expressions.table} = Data({{}})"
        return
    rows: dict[int, list[str]] = {}
    highest = 0  # RESTORE finds the first line in memory that is not below its number
    for line, data in groupby(unit.program.data, lambda datum: datum.line):
        highest = max(highest, line)
        rows.setdefault(highest, []).extend(_item(datum.value, expressions) for datum in data)
    yield f"{expressions.table} = Data({{"
    for line, items in rows.items():
        yield from (INDENT + quoting.comment(each) for each in headings.pop(line, ()) if each)
        first, *rest = filled(items, ", ")
        if rest:
            yield from (f"{INDENT}{line}: [", *(INDENT * 2 + each for each in (first, *rest)))
        yield INDENT + ("]," if rest else f"{line}: [{first[:-1]}],")
    yield "})" + KEEP


def _item(value: ir.Expression, expressions: Expressions) -> str:
    is_fixed = isinstance(value, ir.Constant)
    return "lambda: " * (not is_fixed) + expressions.value(value).text


def _function(function: ir.Function, expressions: Expressions) -> list[str]:
    names, kinds, kind = expressions.names, expressions.kinds, expressions.result_kind(function)
    parameters, used = [], Namespace()
    for parameter in function.parameters:  # of two with one name, the ROM finds the first
        parameters.append(f"{used.claim(names.of(parameter))}: {kinds.type_name(parameter)}")
    if any(applies(node, op.USR) for node in ir.walk(function.body)):
        # Machine code finds the arguments where the ROM's own FN leaves them.
        spelt = f"{function.name}({','.join(each.name for each in function.parameters)})"
        evaluate = op.VAL_TEXT if kind is Kind.TEXT else op.VAL
        body: ir.Expression = ir.Apply(evaluate, ir.Constant(chr(TOKENS["FN"]) + spelt))
    else:
        body = function.body
    result = expressions.as_kind(body, kind).text
    head = [quoting.docstring(f"DEF FN {function.name}, line {function.origin.line}.")]
    head += deep_parts(expressions, after_head=True)
    return [
        f"def {expressions.functions[function]}({', '.join(parameters)}) -> {kind.value}:",
        *(line and INDENT + line for line in (*head, f"return {result}")),
    ]
