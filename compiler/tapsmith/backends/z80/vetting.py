"""Sorts programs before they are compiled: machine code, or too big."""

from tapsmith.source.containers.tapes import MAX_PROGRAM_SIZE, too_big
from tapsmith.syntax import lexer
from tapsmith.syntax.program import Line, Program
from zxruntime.basic import variables
from zxruntime.machine.charset import TOKENS

_REM = bytes([TOKENS["REM"]])
_LINE_OVERHEAD = 4  # its number and its length


def is_launcher(program: Program) -> bool:
    """Whether it only starts machine code that travels with it, as a compiled program does.

    That code depends on where the program's bytes lie, so they must be left as they are.
    """
    if program.start is None:
        return False
    if is_silent_loader(program):
        return True
    to_run = [line for line in program.lines if line.number >= program.start]
    statements = [
        [token.text for token in tokens[:2]]
        for line in (to_run if _carries_code(program) else ())
        for tokens in lexer.statements(line.body)
        if tokens[0].type not in ("REM", "DEF_FN", "END") and tokens[0].text != "CLEAR"
    ]
    return len(statements) == 1 and statements[0][1] == "USR"


def is_own_launcher(program: Program) -> bool:
    """Whether Tapsmith wrote it."""
    from tapsmith.backends.z80.link.boot import has_boot_code

    return is_silent_loader(program) or has_boot_code(program.to_bytes() + program.variables)


def is_silent_loader(program: Program) -> bool:
    """Whether it is the loader that `--screen` or a snapshot's memory put on the tape."""
    if len(program.lines) != 2 or not program.lines[0].body.startswith(_REM):
        return False
    from tapsmith.backends.z80.link.silent_loader import loading_loop

    return loading_loop() in program.lines[0].body


def refuse_oversized(program: Program) -> None:
    """Raises CompileError if it would overflow a Spectrum even without what compiling can save."""
    size = len(program.to_bytes())
    if size > MAX_PROGRAM_SIZE and sum(map(_bare_size, program.lines)) > MAX_PROGRAM_SIZE:
        raise too_big(size)


def _carries_code(program: Program) -> bool:
    """Whether other bytes lie after its lines, or in the place of its variables."""
    try:
        variables.decode(program.variables)
    except variables.VariablesError:
        return True
    return program.damaged is not None


def _bare_size(line: Line) -> int:
    """The line's size without REMs, DATA or hidden numbers."""
    size = sum(
        len(token.text if token.type == "NUMBER" else token.typed)
        for tokens in lexer.statements(line.body)
        if tokens[0].type not in ("REM", "DATA")
        for token in tokens
    )
    return size and size + _LINE_OVERHEAD
