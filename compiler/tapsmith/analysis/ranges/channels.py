"""Decides whether a program's ATs are sure to have their row and column checked.

PRINT only sends AT to the channel as three bytes, and it is the screen's routine that checks them.
It does not if an earlier control code is waiting for operands, which it then takes them for. Nor
does the printer, or a routine that the program has put in the channel.
"""

import re

from tapsmith.analysis.memory.accesses import addresses
from tapsmith.analysis.memory.claims import PROGRAM_START, overlap
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.expressions import applies
from tapsmith.ir.nodes import Apply, Constant, Dim, Expression, Program, Transfer
from tapsmith.ir.primitives import Effect
from zxruntime.machine import sysvars

_CONTROL = re.compile("[\x10-\x17]")  # the codes that take operands
_FINISHED_CONTROL = re.compile("[\x10-\x15].|[\x16\x17]..", re.DOTALL)
_UNFORESEEN = (
    op.USR,
    op.INKEY_STREAM,
    op.LIST,
    op.OPEN_LPRINT,
    op.OPEN_STREAM,
    op.DISK_CATALOGUE,
    op.DISK_CODE["LOAD"],
)
_CHANNEL_MEMORY = (
    range(sysvars.STRMS, sysvars.CHARS),
    range(sysvars.CHANS, sysvars.CURCHL + 2),
    range(sysvars.UDG, sysvars.UDG + 2),  # USR "a" could then be any of the others
    range(sysvars.P_RAMT + 2, PROGRAM_START),  # the channels themselves
)


def keeps_to_the_screen(program: Program) -> bool:
    """Whether nothing in the listing can disturb the channels, POKE and CHR$ aside."""
    if not program.runs_first:
        return False
    for statement in program.statements():
        saved = statement.contents if isinstance(statement, Dim) else None
        if isinstance(statement, Transfer) or (isinstance(saved, str) and _CONTROL.search(saved)):
            return False
    nodes = list(program.expressions())
    printed = {node.operands[0] for node in nodes if applies(node, op.PRINT_TEXT)}
    return not any(_is_suspect(node, node in printed) for node in nodes)


def may_disturb(node: Apply) -> bool:
    """Whether a POKE or a CHR$ can disturb the channels, by its operands' present ranges."""
    if node.primitive is op.CHR:
        return ranges.rounded(node.operands[0].range).clip(0x10, 0x17) is not None
    if node.primitive is op.POKE:
        poked = addresses(node.operands[0], graphics_fixed=True)
        return any(overlap(poked, each) for each in _CHANNEL_MEMORY)
    return False


def _is_suspect(node: Expression, printed: bool) -> bool:
    if isinstance(node, Constant) and isinstance(text := node.value, str):
        # Unless it goes straight to PRINT, a slice could part a control code from its operands.
        return bool(_CONTROL.search(_FINISHED_CONTROL.sub("", text) if printed else text))
    if not isinstance(node, Apply) or node.primitive in (op.PAUSE, op.HAND_OVER):
        return False
    if node.primitive is op.STREAM:
        stream = node.operands[0]
        return not (isinstance(stream, Constant) and stream.value in (0, 1, 2))
    # What is typed, loaded or given to VAL can hold control codes, or call machine code.
    takes_input = node.primitive.effects & (Effect.EVALUATES | Effect.WAITS)
    return bool(takes_input) or node.primitive in _UNFORESEEN
