"""Decides which of a program's lines must still be at PROG when its compiled form runs."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from tapsmith.analysis.memory.accesses import Access, Kind
from tapsmith.analysis.memory.claims import PROGRAM_START, Resident, overlap
from tapsmith.ir import primitives as op
from tapsmith.syntax import tree
from tapsmith.syntax.program import Line, Program
from zxruntime.machine import sysvars
from zxruntime.machine.charset import TOKENS

_REM = bytes([TOKENS["REM"]])
_RETURN_OPCODE = 0xC9
_LINE_HEAD = 4  # its number and its length


def resident(
    program: Program,
    lines: Sequence[tree.Line],
    accesses: Sequence[Access],
    used: Collection[op.Primitive],
    touched: Iterable[range] = (),
) -> Resident:
    """Chooses the lines to keep.

    That is the whole text if the program lists or reads it. Otherwise it is any leading REMs that
    it uses, and any DEF FNs that the ROM's evaluator may look for. `touched` is what the program
    was seen to use, besides the `accesses`.
    """
    text = range(PROGRAM_START, PROGRAM_START + len(program.to_bytes()))
    aimed = [
        each.addresses
        for each in accesses
        if each.kind is not Kind.CLEAR and each.bounded and each.addresses.start in text
    ]
    seen = [each for each in touched if overlap(each, text)]
    aimed += seen
    peeks = [each for each in accesses if each.kind is Kind.PEEK]
    finds_itself = any(each.touches(sysvars.PROG, 2) for each in peeks)
    runs = _remark_runs(program)
    leading = runs.pop(0) if runs and runs[0][0].start == text.start else (range(0), [])
    span, remarks = leading
    holds_code = Kind.USR in {each.kind for each in accesses} and any(map(_is_binary, remarks))
    if not (holds_code or finds_itself or any(overlap(span, each) for each in aimed)):
        span, remarks = range(0), []
    reads_text = any(each.start not in span for each in aimed) or (finds_itself and not holds_code)
    reads_text |= any(each[-1] not in span for each in seen)
    if reads_text or op.LIST in used or any(each.touches(sysvars.VARS, 2) for each in peeks):
        used_runs = (run for run, _ in runs if any(each.start in run for each in aimed))
        return with_whole_text(Resident(remarks=next(used_runs, span)), program)
    evaluates = any(primitive in used for primitive in op.EVALUATORS)
    return _kept([*remarks, *(_definitions(program, lines) if evaluates else ())], span)


def with_whole_text(resident: Resident, program: Program) -> Resident:
    return _kept(program.lines, resident.remarks)._replace(text=program.to_bytes(), whole=True)


def remark_texts(program: Program) -> list[range]:
    """The addresses of the text of each line that is only a REM. Nothing there is ever obeyed."""
    texts, start = [], PROGRAM_START
    for line in program.lines:
        end = start + _LINE_HEAD + len(line.body) + 1
        if _is_remark(line):
            texts.append(range(start + _LINE_HEAD + len(_REM), end))
        start = end
    return texts


def _is_remark(line: Line) -> bool:
    return line.body.startswith(_REM)


def _kept(lines: Sequence[Line], remarks: range) -> Resident:
    last = max((line.number for line in lines), default=0)
    return Resident(Program("", lines).to_bytes(), last, remarks)


def _remark_runs(program: Program) -> list[tuple[range, list[Line]]]:
    """Each run of lines that are only REMs, with its addresses."""
    runs, start = [], PROGRAM_START
    for is_remark, group in groupby(program.lines, key=_is_remark):
        lines = list(group)
        end = start + len(Program("", lines).to_bytes())
        if is_remark:
            runs.append((range(start, end), lines))
        start = end
    return runs


def _is_binary(remark: Line) -> bool:
    return any(code < 16 or code == _RETURN_OPCODE for code in remark.body)


def _definitions(program: Program, lines: Sequence[tree.Line]) -> list[Line]:
    """Each DEF FN as a line of its own, for the ROM's evaluator to find."""
    return [
        Line(line.number, line.body[statement.span.start : statement.span.end])
        for line, parsed in zip(program.lines, lines, strict=True)
        for statement in parsed.statements
        if isinstance(statement, tree.DefFn)
    ]
