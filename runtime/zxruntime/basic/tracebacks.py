"""Says where in a program's module an exception arose, without the runtime's own calls."""

from zxruntime.machine.reports import BasicError, InterpreterNeeded

_MOST_CALLS = 10  # a runaway recursion has thousands


def describe(error: Exception, namespace: dict[str, object]) -> str:
    """A traceback in Python's own form, for the program that has these globals."""
    import traceback  # most runs end without needing it

    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = [index for index, frame in enumerate(frames) if frame.f_globals is namespace]
    summary = traceback.TracebackException.from_exception(error, lookup_lines=False)
    calls = summary.stack[own[0] :] if own else summary.stack[:]
    if own and isinstance(error, BasicError | InterpreterNeeded | RecursionError):
        calls = [summary.stack[index] for index in own[-_MOST_CALLS:]]
    cause = [str(error)] if isinstance(error, BasicError) else summary.format_exception_only()
    if isinstance(error, InterpreterNeeded):
        cause = []  # the command line has already said why it stopped
    return "".join([*traceback.format_list(calls), *cause]).rstrip()
