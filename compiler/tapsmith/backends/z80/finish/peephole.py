"""Drops instructions whose results are dead, and shortens others where a register or a flag is."""

from tapsmith.backends.z80.asm.instructions import Instruction, Item, Memory, Register, Site
from tapsmith.backends.z80.asm.registers import (
    AT_HL,
    BLOCK_MOVES,
    BYTES,
    CARRY,
    FLAGS,
    JUMPS,
    MASKS,
    A,
    effects,
)
from tapsmith.backends.z80.finish.liveness import EXPECT, live_after

_FURTHEST = 6  # items between two instructions that are looked at together
_CONTROL = (*JUMPS, "call", "ret", EXPECT)
_NEVER_DEAD = (*_CONTROL, "push", "pop", "out", *BLOCK_MOVES)
#: Each of these can become the second, if these registers and flags are dead after it.
_SHORTER = {
    Instruction("ld", (A, 0)): (Instruction("xor", (A,)), FLAGS),
    Instruction("cp", (1,)): (Instruction("dec", (A,)), MASKS[A] | CARRY),
    Instruction("cp", (255,)): (Instruction("inc", (A,)), MASKS[A] | CARRY),
    Instruction("sub", (1,)): (Instruction("dec", (A,)), CARRY),
}


def drop_dead_instructions(items: list[Item]) -> list[Item]:
    lives, pending, result = live_after(items), items.copy(), []
    live = None  # after the present instruction, if the ones since the last jump have refined it
    while pending:
        item = pending.pop()
        if isinstance(item, Instruction) and item.mnemonic not in _CONTROL:
            live = lives[len(pending)] if live is None else live
            if _is_dead(item, live) or _absorbed(item, pending, live):
                continue
            shorter, overwritten = _SHORTER.get(item, (item, 0))
            item = item if overwritten & live else shorter
            reads, writes = effects(item)
            live = reads | live & ~writes
        elif not isinstance(item, Site):
            live = None
        result.append(item)
    return result[::-1]


def _is_dead(instruction: Instruction, live: int) -> bool:
    """A read of the machine's memory stays, since a recording counts the reads of the clock."""
    mnemonic, operands = instruction
    if mnemonic in _NEVER_DEAD or effects(instruction)[1] & live:
        return False
    if mnemonic in ("ld", "inc", "dec") and isinstance(operands[0], Memory):
        return False
    return not any(
        isinstance(x, Memory) and isinstance(x.address, int | Register) for x in operands
    )


def _absorbed(instruction: Instruction, earlier: list[Item], live: int) -> bool:
    """Whether an earlier instruction has been changed so that this one is needless.

    `ld a,(hl) / ld e,a` becomes `ld e,(hl)` if nothing else wants A. `pop bc / push bc` goes.
    """
    mnemonic, operands = instruction
    is_copy = mnemonic == "ld" and operands[0] in BYTES and operands[1] in BYTES
    if not (is_copy or mnemonic == "push"):
        return False
    source, involved = operands[-1], sum(effects(instruction))
    if effects(instruction)[0] & live:
        return False
    for back, item in enumerate(reversed(earlier[-_FURTHEST:]), 1):
        if isinstance(item, Site):
            continue
        if not isinstance(item, Instruction) or item.mnemonic in _CONTROL:
            return False
        if is_copy and item.mnemonic == "ld" and item.operands[0] is source:
            value = item.operands[1]
            if isinstance(value, Memory) and value != AT_HL:
                return False
            earlier[-back] = Instruction("ld", (operands[0], value))
            return True
        if not is_copy and item == Instruction("pop", operands):
            earlier[-back] = Instruction(EXPECT, (0,))  # which keeps the places of the rest
            return True
        reads, writes = effects(item)
        if (reads | writes) & involved or item.mnemonic in ("push", "pop"):
            return False
    return False
