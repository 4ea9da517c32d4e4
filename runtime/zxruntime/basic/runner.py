"""Starts a program, and turns the way that it ends into the ROM's report."""

import gc
import io
import linecache
import sys
import threading
from collections.abc import Callable, Iterable
from functools import partial
from types import FunctionType
from typing import Literal, NamedTuple

from zxruntime.basic import emulated, markers, tracebacks, workspace
from zxruntime.basic.bookkeeping import MissingSourceError, add_bookkeeping
from zxruntime.basic.context import Context, current
from zxruntime.basic.io.tapes import Chain, Program
from zxruntime.basic.numbers.results import forget_results
from zxruntime.basic.scope import forget_variables
from zxruntime.collector import collecting_seldom
from zxruntime.machine.models import MODELS
from zxruntime.machine.reports import BasicError, InterpreterNeeded, Report, report_code
from zxruntime.machine.sysvars import ERR_NR
from zxruntime.machine.world import RunEnded, World

_DEEPEST_CALL = 42_000  # a Spectrum has room for under 14,000 GO SUBs; each may take three calls
_LOADED = "__zx_loaded__"
_COULD_NOT_RUN = 2  # the exit status


class Loaded(NamedTuple):
    """What `zxruntime.session` runs."""

    play: Callable[[World], Report]
    blocks: list[bytes]


def prepare(
    program: Program | Callable[[], object], tape: Iterable[Program | bytes] = ()
) -> Loaded:
    blocks = []
    main = _as_program(program).main
    if isinstance(main, FunctionType):
        with _deep_calls, collecting_seldom():
            add_bookkeeping(main, _as_program(program).guarded)
    for part in tape:
        blocks += part.blocks() if isinstance(part, Program) else [part]
    return Loaded(partial(play, _as_program(program)), blocks)


def _as_program(program: Program | Callable[[], object]) -> Program:
    return program if isinstance(program, Program) else Program(program)


def run(
    program: Program | Callable[[], object],
    tape: Iterable[Program | bytes] = (),
    machine: Literal[48, 128] = 48,
    flat_out: bool = False,
) -> None:
    """Run a program with the options on the command line. LOAD reads the tape's later parts.

    By default it has a Spectrum's speed. One that is `flat_out` paces its own real-time loops.
    """
    try:
        loaded, namespace = prepare(program, tape), _as_program(program).main.__globals__
    except MissingSourceError as missing:
        print(f"error: {missing}", file=sys.stderr)
        sys.exit(_COULD_NOT_RUN)
    if _LOADED in namespace:
        namespace[_LOADED] = loaded
        return
    with collecting_seldom():
        from zxruntime import session  # importing a program should not cost a command line

        gc.freeze()  # the process ends with the run, and what it has made so far lasts until then

    endings: list[Exception] = []
    try:
        playing = partial(play, _as_program(program), on_report=endings.append)
        session.main(playing, loaded.blocks, MODELS[str(machine)], flat_out)
    except Exception as mistake:
        sys.exit(tracebacks.describe(mistake, namespace))
    finally:  # by now the screen has been shown, and a terminal is itself again
        for error in endings:
            print(tracebacks.describe(error, namespace), file=sys.stderr)


def load(text: str, file_name: str = "<translation>") -> Loaded:
    """Execute a module's text as `python` would, but take the program from its call of `run`."""
    linecache.cache[file_name] = (len(text), None, io.StringIO(text).readlines(), file_name)
    namespace: dict[str, object] = {"__name__": "__main__", _LOADED: None}
    with _deep_calls:
        exec(compile(text, file_name, "exec"), namespace)
    loaded = namespace[_LOADED]
    if not isinstance(loaded, Loaded):
        raise ValueError(f"{file_name} does not call zx.run")
    return loaded


class _DeepCalls:
    """Raises Python's limit on recursion, which all threads share, while any program runs."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = self._usual_limit = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._usual_limit = sys.getrecursionlimit()
                sys.setrecursionlimit(_DEEPEST_CALL)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._usual_limit)


_deep_calls = _DeepCalls()


def play(
    program: Program, world: World, on_report: Callable[[Exception], None] | None = None
) -> Report:
    """Run a program, and any that it loads. `on_report` is told of an exception that ends it."""
    forget_results()
    with Context(world).in_use():
        while True:
            try:
                with _deep_calls:
                    return _play_one(program, on_report)
            except Chain as chain:
                if not isinstance(chain.successor, Program):
                    return emulated.interpret_from(chain.successor)
                program = chain.successor


def _play_one(program: Program, on_report: Callable[[Exception], None] | None) -> Report:
    context = current()
    context.namespace = program.main.__globals__
    try:
        _install(program)
        program.main()
    except RunEnded as ended:
        context.stop_in(markers.place_of(ended, context.namespace)[0])
        raise
    except InterpreterNeeded as needed:
        needed.place = markers.place_of(needed, context.namespace)
        if on_report:
            on_report(needed)
        raise
    except (BasicError, NameError, RecursionError, MemoryError, ZeroDivisionError) as error:
        code, place = _code_for(error), markers.place_of(error, context.namespace)
        if on_report and code != "0":
            on_report(error)
    else:
        code, place = "0", markers.last_place(program.main.__code__)
    # A program can choose its last report by a POKE to ERR NR.
    chosen = report_code(context.memory[ERR_NR], context.machine.model)
    report = Report(chosen if code == "0" else code, *context.renamed.get(place, place))
    if context.guard:
        context.guard.check_report(report)
    return report


def _code_for(error: Exception) -> str:
    match error:
        case BasicError():
            return error.code
        case NameError():
            return "2"
        case ZeroDivisionError():
            return "6"
    return "4"


def _install(program: Program) -> None:
    context, machine = current(), current().machine
    for address, data in program.memory.items():
        machine.write(address, data)
    if program.ramtop is not None:
        machine.set_ramtop(program.ramtop)
    workspace.set_program(program.listing)
    forget_variables()
    if program.guarded and not context.guard:
        from zxruntime.basic.guard import Guard  # few programs need one

        context.guard = Guard(context)
    if context.guard:
        context.guard.start(program.listing)
