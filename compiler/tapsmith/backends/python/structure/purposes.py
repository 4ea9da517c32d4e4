"""Names each function: after its label, or else its REM, or else what it does."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from tapsmith.analysis.flow.graph import components
from tapsmith.analysis.flow.usage import written_variable
from tapsmith.backends.python.structure.dataflow import call_in
from tapsmith.backends.python.structure.flow import Counted, Routine
from tapsmith.backends.python.structure.names import Names, name_from, name_from_message
from tapsmith.backends.python.structure.remarks import Remarks
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, variables
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Constant,
    Element,
    Load,
    Origin,
    Role,
    Statement,
    walk,
)
from tapsmith.ir.ranges import Range

_KEYS = (op.INKEY, op.INKEY_STREAM, op.IN)
_ACTIVITIES = {
    op.OPEN_PRINT: "show",
    op.OPEN_LPRINT: "print_out",
    op.OPEN_GRAPHICS: "draw",
    op.BEEP: "make_sound",
    op.USR_TEXT: "define_graphics",
    op.POKE: "poke_memory",
    op.USR: "run_machine_code",
    op.PAUSE: "wait",
    op.CLS: "clear_screen",
    **dict.fromkeys((op.BORDER, *op.PERMANENT.values()), "set_colours"),
    **{each: f"{verb.lower()}_code" for verb, each in op.TAPE_CODE.items()},
}
_AREAS = {
    "draw": Range(16384, 22527),
    "colour_cells": Range(22528, 23295),
    "define_graphics": Range(65368, 65535),
}
_SHOWING = 2  # a statement that shows or sounds says as much about a function as this many LETs
_LONGEST_PROMPT = 8  # items of the PRINT just before an INPUT
_MOST_PHRASES = 4  # that are tried, to tell two functions apart
_PLAYS = ("play", "play_round", "play_game")  # the loop that reads the keys, and those around it
_CODE = re.compile(r"(LET|IF|FOR|PRINT|INPUT|POKE|PLOT|DRAW|BEEP|GO SUB|GO TO) .*[=;$\"\d]")


def name_functions(
    routines: Sequence[Routine], names: Names, remarks: Remarks
) -> dict[Routine, str]:
    """The first routine is the main program, which gets no name here.

    Of two that would have the same name, the smaller takes its next best, or has its place added.
    """
    found = {each: names.claim_label(each.label) for each in routines[1:] if each.label}
    opening = next(_phases(routines[0]), None)
    options = {
        each: _possible_names(each, is_opening=each is opening)
        for each in routines[1:]
        if each not in found
    }
    best = {each[0] for each in options.values()}
    for routine in sorted(options, key=lambda each: (each is not opening, -len(each.blocks))):
        name, *others = options[routine]
        if name in names:
            free = (each for each in others if each not in best and each not in names)
            name = next(free, f"{name}_{remarks.place_name(routine.entry.origin.line)}")
        found[routine] = names.claim(name)
    return found


def _possible_names(routine: Routine, is_opening: bool) -> list[str]:
    """From the best. A REM that is BASIC, put out of action, says nothing of what follows it."""
    if not _CODE.match(routine.title) and (name := name_from(routine.title)):
        return [name]
    return _purposes(routine, is_opening) or ["subroutine" if routine.is_subroutine else "carry_on"]


def _purposes(routine: Routine, is_opening: bool) -> list[str]:
    own = [each for block in routine.blocks for each in block.statements]
    statements = [each for block in _with_phases(routine) for each in block.statements]
    activities = _activities(statements)
    if depth := _depth_of_play(routine):
        return [_PLAYS[min(depth, len(_PLAYS)) - 1], *_shows(own), *_updates(own)]
    if _uses(statements, *op.INPUTS):
        is_turn = len([*_phases(routine)]) > 1 and not is_opening
        return ["take_turn"] * is_turn + _asks(own if _uses(own, *op.INPUTS) else statements)
    if is_opening and routine.is_phase:
        if activities["show"] and _waits_for_a_key(statements):
            return ["show_title_screen"]
        if activities["set"] > 1 or activities["define_graphics"]:
            return ["set_up"]
    if _uses(statements, *_KEYS):
        if not _polls_in_a_loop(routine):
            return ["read_keys", *(f"{name}_by_keys" for name in _updates(statements))]
        if not activities["show"]:
            return ["wait_for_key"]
    if _uses(statements, op.USR_TEXT) and _uses(statements, op.POKE):
        activities["define_graphics"] += activities.pop("poke_memory", 0)
        if not activities["show"] and not activities["draw"]:
            return ["define_graphics"]
    if activities["run_machine_code"]:  # the POKEs and LETs are likely to be its arguments
        activities["run_machine_code"] += activities.pop("poke_memory", 0) + activities["set"]
    match activities.most_common(1):
        case [("set", count)] if count > 2 * activities["show"] or not _shows(statements):
            return _setting(routine, statements)
        case _ if shows := _shows(own) or _shows(statements):
            return shows
        case [("show", _)]:
            return _moves(statements) or _shown(statements)
        case [(activity, _)]:
            return [activity]
    return ["wait"] if any(isinstance(block.end, Counted) for block in routine.blocks) else []


def _depth_of_play(routine: Routine) -> int:
    """How many functions lead down to a loop that reads the keys and shows something, or 0."""
    inner = max(map(_depth_of_play, _phases(routine)), default=0)
    repeated = _repeated(routine)
    is_lively = _uses(repeated, op.OPEN_PRINT, op.OPEN_GRAPHICS) or any(map(call_in, repeated))
    return inner + 1 if inner or (is_lively and _uses(repeated, *_KEYS)) else 0


def _polls_in_a_loop(routine: Routine) -> bool:
    return _uses(_repeated(routine), *_KEYS) or any(map(_polls_in_a_loop, _phases(routine)))


def _repeated(routine: Routine) -> list[Statement]:
    """The statements of its loops, with those of the phases that they call."""
    loops = [part for part in components(routine.blocks) if len(part) > 1 or _repeats(part[0])]
    found = [each for part in loops for block in part for each in block.statements]
    phases = [call.routine for call in map(call_in, found) if call and call.routine.is_phase]
    return found + [x for each in phases for block in _with_phases(each) for x in block.statements]


def _waits_for_a_key(statements: Sequence[Statement]) -> bool:
    roots = (root for each in statements for root in each.operands)
    pauses = (root.operands[0].range for root in roots if applies(root, op.PAUSE))
    return any(not each.high for each in pauses) or _uses(statements, *_KEYS)


def _asks(statements: Sequence[Statement]) -> list[str]:
    question = next(each for each in statements if _uses([each], *op.INPUTS))
    earlier = [each for each in statements if each.origin < question.origin]
    prompts = _phrases(statements, op.OPEN_INPUT) or _phrases(
        earlier[-_LONGEST_PROMPT:], op.OPEN_PRINT
    )
    answer = written_variable(question)
    return [f"ask_{each}" for each in (*prompts, f"for_{_stem(answer.name) if answer else 'it'}")]


def _shows(statements: Sequence[Statement]) -> list[str]:
    return [f"show_{each}" for each in _phrases(statements, op.OPEN_PRINT)]


def _phases(routine: Routine) -> Iterator[Routine]:
    calls = (call_in(each) for block in routine.blocks for each in block.statements)
    return (call.routine for call in calls if call and call.routine.is_phase)


def _with_phases(routine: Routine) -> Iterator[Block]:
    yield from routine.blocks
    for phase in _phases(routine):
        yield from _with_phases(phase)


def _activities(statements: Sequence[Statement]) -> Counter[str]:
    """How much of each kind of thing the BASIC statements do."""
    found: dict[Origin, str] = {}
    for statement in statements:
        for node in walk(*statement.operands):
            if isinstance(node, Apply) and node.primitive in _ACTIVITIES:
                found.setdefault(statement.origin, _activity(node))
        if written_variable(statement):
            found.setdefault(statement.origin, "set")
    weights = Counter(found.values())
    for activity in weights.keys() & {"show", "draw", "make_sound"}:
        weights[activity] *= _SHOWING
    return weights


def _activity(node: Apply) -> str:
    if node.primitive is op.POKE:
        address = node.operands[0].range
        return next((name for name, area in _AREAS.items() if address.within(area)), "poke_memory")
    return _ACTIVITIES[node.primitive]


def _setting(routine: Routine, statements: Sequence[Statement]) -> list[str]:
    """The names of a function that mostly sets variables."""
    if routine.results and routine.parameters:
        results = [_stem(each.name) for each in routine.results]
        is_update = {_stem(each.name) for each in routine.parameters}.issuperset(results)
        return ["_".join(["update" if is_update else "work_out", *results])]
    settings = [each for each in statements if written_variable(each)]
    computed = sum(bool(variables(*each.operands[-1:])) for each in settings)
    tests = sum(isinstance(each, Branch) for each in statements)
    if 2 * (computed + tests) >= len(settings) and (updates := _updates(statements)):
        return [*_moves(statements), *updates]
    verb = "read" if _uses(statements, *op.READERS) else "set_up"
    subjects = [f"{verb}_{each}" for each in _subjects(statements)]
    return ["read_data" if verb == "read" else verb, *subjects]


def _updates(statements: Sequence[Statement]) -> list[str]:
    return [f"update_{each}" for each in _subjects(statements)]


def _subjects(statements: Sequence[Statement]) -> list[str]:
    """The two, and the three, variables that are set most. A word says more than a letter."""
    written = filter(None, map(written_variable, statements))
    counts = Counter(_stem(each.name) for each in written if each.role is Role.USER)
    ranked = sorted(counts, key=lambda name: (not _is_word(name), -counts[name]))
    return [*dict.fromkeys("_".join(ranked[:count]) for count in (2, 3) if ranked)]


def _is_word(name: str) -> bool:
    return len(name) > 3 and name.isalpha()


def _moves(statements: Sequence[Statement]) -> list[str]:
    """If it adds to variables, and prints or plots at the place that they give."""
    stepped = {
        each.variable.name
        for each in statements
        if isinstance(each, Assign) and each.variable.role is Role.USER
        if each.variable.name in {variable.name for variable in variables(*each.operands)}
    }
    roots = (root for each in statements for root in each.operands)
    for place in (root for root in roots if applies(root, op.AT, op.PLOT)):
        if moved := sorted({each.name for each in variables(place)} & stepped):
            return ["_".join(["move", *map(_stem, moved)])]
    return []


def _shown(statements: Sequence[Statement]) -> list[str]:
    """The names of a function that prints no words, but variables or graphics."""
    items = (node for each in statements for node in each.operands)
    values = [node.operands[0] for node in items if applies(node, op.PRINT_TEXT, op.PRINT_NUMBER)]
    shown = [_stem(each.variable.name) for each in values if isinstance(each, Load | Element)]
    if not shown:
        return ["show_graphics"]
    kind = "text" if all(each.type is op.Type.TEXT for each in values) else "values"
    return [f"show_{each}" for each in (*filter(_is_word, shown), kind, shown[0])]


def _phrases(statements: Sequence[Statement], opening: op.Primitive) -> list[str]:
    """Names from the first few constant strings of the PRINTs, or of the INPUTs."""
    origins = {each.origin for each in statements if _uses([each], opening)}
    items = (root for each in statements if each.origin in origins for root in each.operands)
    texts = (
        part.value
        for item in items
        if applies(item, op.PRINT_TEXT) and isinstance(part := item.operands[0], Constant)
    )
    found = [*islice(filter(None, (name_from_message(str(each)) for each in texts)), _MOST_PHRASES)]
    return sorted(found, key=lambda name: name.startswith("press"))  # every screen says that


def _uses(statements: Sequence[Statement], *primitives: op.Primitive) -> bool:
    return any(applies(node, *primitives) for each in statements for node in walk(*each.operands))


def _repeats(block: Block) -> bool:
    return block in block.end.targets


def _stem(name: str) -> str:
    return name.removesuffix("$")
