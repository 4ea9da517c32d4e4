"""Runs statements, and follows the edges between blocks."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import cache, partial
from operator import call
from typing import NoReturn

from tapsmith.ir import nodes
from tapsmith.ir import primitives as op
from tapsmith.ir.interpreter.actions import Action
from tapsmith.ir.interpreter.expressions import Evaluator, Thunk
from tapsmith.ir.interpreter.facts import FalseFact, require
from tapsmith.ir.interpreter.variables import Variables, for_runtime
from tapsmith.ir.nodes import Block, Program
from tapsmith.ir.primitives import Primitive, Type
from tapsmith.ir.printer import display_name
from zxruntime.basic import zx
from zxruntime.basic.context import current
from zxruntime.basic.numbers import arithmetic
from zxruntime.machine import sysvars
from zxruntime.machine.reports import BasicError

#: Time must pass for an endless loop to be stopped. No statement is as quick as this on the ROM.
_BLOCK_TSTATES = 500
_MOST_CALLS = 14_000  # a Spectrum has no room for more GO SUBs than this


class Interpreter:
    """One run of a program. `actions` replace those of some primitives."""

    def __init__(self, program: Program, actions: Mapping[Primitive, Action] | None = None) -> None:
        self._entry = program.blocks[0]
        self.origin = self._entry.origin
        self.variables = Variables()
        self._evaluator = Evaluator(
            program, self.variables, {op.CLEAR: self._clear, op.PEEK: self._peek, **(actions or {})}
        )
        self.calls: list[nodes.Call] = []

    def run(self) -> None:
        """Only a report ends it."""
        block, prepare = self._entry, cache(self._prepare)
        while True:
            zx.spend(_BLOCK_TSTATES)
            body, successor = prepare(block)
            for origin, step in body:
                self.origin = origin
                step()
            self.origin = block.end.origin
            block = successor()

    def _prepare(
        self, block: Block
    ) -> tuple[list[tuple[nodes.Origin, Thunk]], Callable[[], Block]]:
        return [(each.origin, self._step(each)) for each in block.body], self._exit(block.end)

    def _step(self, statement: nodes.Statement) -> Thunk:
        operands, write = list(map(self._evaluator.thunk, statement.operands)), self.variables.write
        match statement:
            case nodes.Assign(speculative=True):
                return partial(self._speculate, statement.variable, *operands)
            case nodes.Assign(variable=variable):
                return lambda: write(variable, operands[0]())
            case nodes.Do():
                return operands[0]
            case nodes.Store():
                return partial(self._store, statement.operands[0], *operands)
            case nodes.Dim():
                return partial(self._dimension, statement, operands)
            case nodes.Transfer():
                return lambda: self._transfer(statement, operands[0]())
        return lambda: None

    def _speculate(self, variable: nodes.Variable, value: Thunk) -> None:
        """Its facts need only hold where its value is used."""
        try:
            self.variables.write(variable, value())
        except (FalseFact, BasicError):
            self.variables.poison(variable)

    def _store(self, target: nodes.Expression, place: Thunk, value: Thunk) -> None:
        place()
        self._evaluator.store(target, value())

    def _dimension(self, statement: nodes.Dim, operands: list[Thunk]) -> None:
        sizes = [zx.dimension(for_runtime(each())) for each in operands]
        self.variables.dimension(statement.variable, sizes, statement.contents)

    def _transfer(self, statement: nodes.Transfer, name: str) -> None:
        variable, variables = statement.variable, self.variables
        device = zx.disk if statement.ram_disk else zx
        if statement.verb == "LOAD":
            load = device.load_string_array if variable.type is Type.TEXT else device.load_array
            variables.arrays[variable] = load(name)
        elif statement.verb == "SAVE":
            device.save_data(zx.file_name(name), display_name(variable), variables.array(variable))
        else:
            device.verify_data(name, variables.array(variable))

    def _clear(self, ramtop: zx.Numeric) -> None:
        zx.clear(ramtop)
        self.variables.clear()
        self.calls.clear()

    def _peek(self, address: zx.Numeric) -> int:
        """A program can read the line and statement that it is in."""
        current().machine.set_word(sysvars.PPC, self.origin.line)
        current().memory[sysvars.SUBPPC] = self.origin.statement & 255
        return zx.peek(address)

    def _exit(self, end: nodes.Terminator) -> Callable[[], Block]:
        """Runs the end of a block, and gives the next."""
        operands, targets = list(map(self._evaluator.thunk, end.operands)), end.targets
        match end:
            case nodes.Branch():
                return lambda: targets[0 if operands[0]() else 1]
            case nodes.For():
                return lambda: _start_loop(end, *map(call, operands))
            case nodes.Next():
                return lambda: _repeat_loop(end, *map(call, operands))
            case nodes.Dispatch():
                return lambda: _dispatch(end, operands[0]())
            case nodes.Call():
                return partial(self._call, end)
            case nodes.Return():
                return partial(self._return, end)
            case nodes.Stop():
                return partial(_stop, end)
        return lambda: targets[0]

    def _call(self, end: nodes.Call) -> Block:
        self.calls.append(end)
        return end.targets[0] if len(self.calls) <= _MOST_CALLS else zx.fail("4")

    def _return(self, end: nodes.Return) -> Block:
        if not self.calls:
            require(end.checked, "RETURN finds no GO SUB, though its check was dropped")
            raise BasicError("7")
        require(not end.stray, "RETURN finds a GO SUB, though it was said never to")
        call = self.calls.pop()
        require(call.targets[1:], "a GO SUB that was said never to return does")
        return call.targets[1]


def _dispatch(end: nodes.Dispatch, line: nodes.Value) -> Block:
    place = bisect_left(end.lines, zx.word(for_runtime(line)))
    return end.targets[place] if place < len(end.lines) else zx.fail("B")


def _stop(end: nodes.Stop) -> NoReturn:
    require(end.report, "the run comes to a place that was said to be unreachable")
    raise BasicError(str(end.report))


def _start_loop(end: nodes.For, counter: float, limit: float, step: float) -> Block:
    if not _is_past(counter, limit, step):
        return end.targets[0]
    require(end.targets[1:], "a FOR that was said to run at least once is skipped")
    return end.targets[1]


def _repeat_loop(end: nodes.Next, counter: float, limit: float, step: float, loop: int) -> Block:
    if _is_past(counter, limit, step):
        return end.targets[0]
    require(loop in end.identities, "NEXT goes back to a FOR that it was said not to")
    return end.targets[1 + end.identities.index(loop)]


def _is_past(counter: float, limit: float, step: float) -> bool:
    return arithmetic.less(counter, limit) if step < 0 else arithmetic.greater(counter, limit)
