"""Makes a module stop where it needs the interpreter, and finds out whether it always would."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from tapsmith.diagnostics import CompileError, Diagnostic
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, derive
from zxruntime.machine.deck import Deck
from zxruntime.machine.models import Model
from zxruntime.machine.reports import InterpreterNeeded
from zxruntime.machine.scripted import Script, ScriptedWorld
from zxruntime.machine.state import Machine
from zxruntime.machine.world import RunEnded

NEEDS_INTERPRETER = op.command("needs_interpreter", op.TEXT)

_TRIAL_SECONDS = 20  # of the Spectrum's time, as for the rehearsal


def insert_stops(program: ir.Program, stops: Mapping[ir.Origin, str]) -> None:
    """Puts a call that raises the error before each of these statements, or for a MERGE."""
    for block in program.blocks if stops else ():
        origins = [each.origin for each in block.statements]
        for origin in sorted(stops.keys() & set(origins), key=origins.index, reverse=True):
            stop = derive(NEEDS_INTERPRETER, ir.Constant(stops[origin]))
            block.body.insert(origins.index(origin), ir.Do(origin, [stop]))
            block.body = [x for x in block.body if x.origin != origin or not _is_merge(x)]


def _is_merge(statement: ir.Statement) -> bool:
    return any(applies(x, op.LOAD_PROGRAM, op.DISK_PROGRAM["MERGE"]) for x in statement.operands)


def refuse_if_useless(text: str, model: Model, warnings: Iterable[Diagnostic]) -> None:
    """Raises CompileError if the module stops for want of the interpreter before it takes a key."""
    from zxruntime.basic import runner

    play, blocks = runner.load(text)
    world = ScriptedWorld(Machine.booted(model=model), Script(), Deck(blocks))
    world.limit_time(_TRIAL_SECONDS)
    try:
        with suppress(RunEnded):
            play(world)
    except InterpreterNeeded as needed:
        line, statement = needed.place or (None, None)
        part = next((each.part for each in warnings if each.line == line), None)
        message = f"this needs the interpreter, before a key has been pressed: {needed.reason}"
        error = Diagnostic("error", message, "make a tape with bas2tap", line, statement, part=part)
        raise CompileError([error]) from None
