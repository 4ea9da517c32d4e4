"""Puts a tape's programs together as one Python module."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from tapsmith.analysis.flow.usage import written_variable
from tapsmith.analysis.memory.claims import CLEAR_MARGIN
from tapsmith.backends.python import quoting
from tapsmith.backends.python.emit.kinds import merged_types
from tapsmith.backends.python.emit.literals import COLOURS, UDGS
from tapsmith.backends.python.emit.timesheet import Timesheet
from tapsmith.backends.python.emit.wrapping import INDENT, KEEP, WIDTH, fitted
from tapsmith.backends.python.program import Translation, Unit, translate
from tapsmith.backends.python.structure.names import Names
from tapsmith.backends.python.structure.saving import VERIFY_PROGRAM, WHOLE_PROGRAM
from tapsmith.ir import nodes as ir
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies
from tapsmith.syntax.needs import Use, need_of
from tapsmith.syntax.program import Source

_IMPORTS = {
    "math": ["floor"],
    "typing": ["Any", "NoReturn"],
    "zxruntime.basic": ["zx"],
    "zxruntime.basic.zx": [
        *sorted(["COMMA", "NEWLINE", *COLOURS]),
        *("Array", "BasicError", "Data", "IntArray", "Number", "Numeric"),
        *("StringArray", "at", "bright", "flash", "ink", "inverse", "over", "paper", "stream"),
        "tab",
    ],
}
_TEXT_OR_NAME = re.compile(rf'""".*"""|{quoting.LITERAL}|#.*|(?<![\w.])([A-Za-z_]\w*)(?![\w=])')
_WATCHED = [
    "# VAL, SAVE and machine code can read any variable by name. That is why some that",
    "# look unused are set, such as a loop's counter after the loop.",
]
_BYTES_IN_A_ROW = 36
_DEEPEST_CALL = 200_000  # structuring recurses once for each branch of a function


def emit(source: Source, units: Sequence[Unit]) -> str:
    """Gives the module's text. `units` are the source's programs, in order."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST_CALL))
    try:
        return _module(source, units)
    finally:
        sys.setrecursionlimit(limit)


def _module(source: Source, units: Sequence[Unit]) -> str:
    names = Names(variable for unit in units for variable in _variables(unit.program))
    mains = ["main", *(names.claim("main") for _ in units[1:])]
    blobs = _Blobs(names)
    tape = _tape(source, units, mains, blobs)
    timesheet = Timesheet()
    programs = [
        translate(unit, names, main, timesheet) for unit, main in zip(units, mains, strict=True)
    ]
    tables = [table for each in programs for table in each.tables]
    start = ['if __name__ == "__main__":', *(INDENT + row for row in tape)]
    closing = _paragraphs([*blobs.definitions, timesheet.table(), start], 1)
    body = _paragraphs([*(lines for each in programs for lines in each.definitions), [closing]], 2)
    used = _names_in(f"{_paragraphs(tables, 1)}\n{body}")
    variables = merged_types(pair for each in programs for pair in _globals_of(each).items())
    unset = sorted(set(variables).difference(*(each.bound for each in programs)))
    head = [
        [_docstring(source, programs[0])],
        [f"# ruff: noqa: F821  # The listing never sets {', '.join(unset)}."] * bool(unset),
        *_imports(used.union(variables.values())),
        _WATCHED * any(each.is_watched for each in programs),
        [f"{name} = {quoting.string(code)}" for code, name in UDGS.items() if name in used],
        *tables,
        [f"{name}: {kind}" for name, kind in sorted(variables.items())],
    ]
    return _paragraphs([[_paragraphs(head, 1)], [body]], 2) + "\n"


def _globals_of(program: Translation) -> dict[str, str]:
    named = _names_in(_paragraphs([*program.tables, *program.definitions], 1))
    return {name: kind for name, kind in program.variables.items() if name in named}


def _names_in(text: str) -> set[str]:
    return {match[1] for match in _TEXT_OR_NAME.finditer(text)}


def _paragraphs(paragraphs: Sequence[Sequence[str]], gap: int) -> str:
    return ("\n" * (gap + 1)).join("\n".join(lines) for lines in paragraphs if lines)


def _variables(program: ir.Program) -> Iterator[ir.Variable]:
    yield from program.variables
    yield from (parameter for each in program.functions for parameter in each.parameters)
    yield from filter(None, map(written_variable, program.statements()))


def _docstring(source: Source, first: Translation) -> str:
    origin = f"Translated from {PurePath(source.file_name).name} by bas2py."
    if (need := need_of(source)).is_128:
        origin += " Needs a 128." if need.use is Use.REQUIRED else " Can use a 128."
    return quoting.docstring(f"{first.title.rstrip('.')}. {origin}" if first.title else origin)


def _imports(used: set[str]) -> list[list[str]]:
    """The standard library's, then the runtime's."""
    standard: list[str] = []
    runtime: list[str] = []
    for module, offered in _IMPORTS.items():
        if wanted := [name for name in offered if name in used]:
            lines = [f"from {module} import {', '.join(wanted)}"]
            if len(lines[0]) > WIDTH:
                lines = [f"from {module} import (", *(f"{INDENT}{each}," for each in wanted), ")"]
            (runtime if module.startswith("zx") else standard).extend(lines)
    return [standard, runtime]


class _Blobs:
    """Bytes that the programs need, each as a constant at the foot of the module."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.definitions: list[list[str]] = []

    def add(self, wanted: str, data: bytes) -> str:
        name = self.names.claim(wanted)
        rows = [
            data[at : at + _BYTES_IN_A_ROW].hex() for at in range(0, len(data), _BYTES_IN_A_ROW)
        ]
        lines = [f'{name} = bytes.fromhex("{data.hex()}")']
        if len(lines[0]) > WIDTH:
            lines = [f"{name} = bytes.fromhex(", *(f'{INDENT}"{row}"' for row in rows), ")" + KEEP]
        self.definitions.append(lines)
        return name


def _tape(source: Source, units: Sequence[Unit], mains: Sequence[str], blobs: _Blobs) -> list[str]:
    """The call that runs the first program, with the rest of the tape for it to load."""
    programs = iter(zip(units, mains, strict=True))
    reads_tape = any(_reads_tape(unit.program) for unit in units)
    parts: list[str] = []
    for part in source.parts:
        if not isinstance(part, bytes):
            parts.append(_program(*next(programs), blobs, is_named=bool(parts)))
        elif parts and reads_tape:
            parts.append(blobs.add(f"BLOCK_{len(parts)}", part))
    first, *rest = parts
    tape = f", tape=[{', '.join(rest)}]" if rest else ""
    machine = ", machine=128" if need_of(source).is_128 else ""
    return fitted(f"zx.run({first}{tape}{machine}, flat_out=True)", WIDTH - len(INDENT))


def _reads_tape(program: ir.Program) -> bool:
    readers = (op.LOAD_PROGRAM, op.PASS_PROGRAM, VERIFY_PROGRAM, op.USR, *op.TAPE_CODE.values())
    transfers = any(
        isinstance(each, ir.Transfer) and not each.ram_disk for each in program.statements()
    )
    return transfers or program.uses(*readers)


def _program(unit: Unit, main: str, blobs: _Blobs, is_named: bool) -> str:
    listing, details = unit.listing, []
    if is_named:
        details.append(f"name={quoting.string(listing.name)}")
    if text := _listing_needed(unit):
        details.append(f"listing={blobs.add('LISTING', text)}")
    if listing.memory:
        areas = [f"{at}: {blobs.add(f'AT_{at}', data)}" for at, data in listing.memory.items()]
        details.append(f"memory={{{', '.join(areas)}}}")
    if listing.ramtop is not None:
        details.append(f"ramtop={listing.ramtop}")
    if unit.is_guarded:
        details.append("guarded=True")
    return f"zx.Program({', '.join([main, *details])})" if details else main


def _listing_needed(unit: Unit) -> bytes:
    """As much of the tokenised program as it can look at, list or save."""
    if unit.is_guarded or unit.program.uses(*WHOLE_PROGRAM) or _may_clear_its_lines(unit):
        return unit.listing.to_bytes()
    return unit.use.resident.text


def _may_clear_its_lines(unit: Unit) -> bool:
    """Whether a CLEAR is known to come near them. Their length then decides if that is report M."""
    tops = (x.operands[0].range for x in unit.program.expressions() if applies(x, op.CLEAR))
    return any(0 < each.low < unit.use.text_end + CLEAR_MARGIN for each in tops)
