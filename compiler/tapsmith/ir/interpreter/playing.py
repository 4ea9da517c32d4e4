"""Runs the interpreter as a program of the Python runtime."""

from tapsmith.ir.interpreter.control import Interpreter
from tapsmith.ir.interpreter.facts import FalseFact
from tapsmith.ir.nodes import Program
from tapsmith.syntax.program import Program as Listing
from zxruntime.basic import runner, zx
from zxruntime.machine.reports import Report
from zxruntime.machine.world import World


def interpret(program: Program, listing: Listing, world: World) -> Report:
    """Runs a program on the world's machine. Raises FalseFact if the run contradicts the IR."""
    interpreter = Interpreter(program)
    # At a report, the runtime searches the source of its main function, unless that is a lambda.
    played = zx.Program(
        lambda: interpreter.run(), listing.name, listing.to_bytes(), listing.memory, listing.ramtop
    )
    try:
        return Report(runner.play(played, world).code, *interpreter.origin)
    except FalseFact as error:
        raise FalseFact(f"at {interpreter.origin}, {error}") from None
