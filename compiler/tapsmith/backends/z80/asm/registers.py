"""The registers as bit sets, and those that each instruction reads and writes."""

from functools import cache

from tapsmith.backends.z80.asm.instructions import (
    Condition,
    Instruction,
    Memory,
    Operand,
    Register,
)

A, B, C, D, E, H, L = (Register[name] for name in "ABCDEHL")
BYTES = (A, B, C, D, E, H, L)
AF, BC, DE, HL = Register.AF, Register.BC, Register.DE, Register.HL
PAIRS = (HL, DE, BC)
AT_HL = Memory(HL)

#: The bytes of each register, the low one first.
PARTS = {BC: (C, B), DE: (E, D), HL: (L, H), **{each: (each,) for each in BYTES}}
PAIR_OF = {half: pair for pair in PAIRS for half in PARTS[pair]}
PAIR_WITH = {PARTS[pair]: pair for pair in PAIRS}

CARRY, OTHER_FLAGS = 1 << len(BYTES), 2 << len(BYTES)
FLAGS = CARRY | OTHER_FLAGS
MASKS = {register: 1 << bit for bit, register in enumerate(BYTES)}
MASKS |= {pair: sum(MASKS[half] for half in PARTS[pair]) for pair in PAIRS}
MASKS |= {Register.F: FLAGS, AF: MASKS[A] | FLAGS}
GENERAL = sum(MASKS[each] for each in BYTES)
ALL = GENERAL | FLAGS

OPPOSITE = {
    Condition.Z: Condition.NZ,
    Condition.C: Condition.NC,
    Condition.P: Condition.M,
    Condition.PO: Condition.PE,
}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}

BLOCK_MOVES = ("ldi", "ldir", "lddr")
JUMPS = ("jp", "jump")
#: The instructions that combine a byte with A, or compare the two.
ARITHMETIC = ("add", "adc", "sub", "sbc", "and", "or", "xor", "cp")
EXCHANGE = Instruction("ex", (DE, HL))

_SEARCH = MASKS[BC] | MASKS[HL]
_BLOCK = _SEARCH | MASKS[DE]
#: Those that ignore or keep a register that they name. `and a` is only ever to clear the carry.
_IDIOMS = {
    Instruction("xor", (A,)): (0, MASKS[AF]),
    Instruction("sbc", (A, A)): (CARRY, MASKS[AF]),
    Instruction("and", (A,)): (0, FLAGS),
    Instruction("or", (A,)): (MASKS[A], FLAGS),
    Instruction("ex", (AF, Register.AF_SHADOW)): (MASKS[AF], MASKS[AF]),
}
#: For the other mnemonics: what they read and write unasked, and if they change the first operand.
_IMPLIED = {
    **dict.fromkeys(("sub", "and", "or", "xor", "neg"), (MASKS[A], MASKS[AF], False)),
    **dict.fromkeys(("adc", "sbc", "rl", "rr"), (CARRY, FLAGS, True)),
    **dict.fromkeys(("add", "sla", "sra", "srl"), (0, FLAGS, True)),
    **dict.fromkeys(("inc", "dec"), (0, OTHER_FLAGS, True)),
    **dict.fromkeys(("rla", "rra"), (MASKS[A] | CARRY, MASKS[A] | CARRY, False)),
    **dict.fromkeys(("rlca", "rrca"), (MASKS[A], MASKS[A] | CARRY, False)),
    **dict.fromkeys(BLOCK_MOVES, (_BLOCK | CARRY, _BLOCK | FLAGS, False)),
    **dict.fromkeys(("push", "call", "ret", *JUMPS), (0, 0, False)),
    "cpir": (MASKS[A] | _SEARCH, _SEARCH | OTHER_FLAGS, False),
    "cp": (MASKS[A], FLAGS, False),
    "cpl": (MASKS[A], MASKS[A], False),
    "bit": (0, OTHER_FLAGS, False),
    "scf": (0, CARRY, False),
    "ccf": (CARRY, CARRY, False),
    "out": (MASKS[BC], 0, False),  # it is written `out (c),a`, but the port is all of BC
}


@cache
def effects(instruction: Instruction) -> tuple[int, int]:
    """What an instruction reads and what it writes, apart from any routine that it calls."""
    if instruction in _IDIOMS:
        return _IDIOMS[instruction]
    mnemonic, operands = instruction
    named = 0
    for operand in operands[1:]:
        named |= _mentioned(operand)
    first = _mentioned(operands[0]) if operands else 0
    target = first if operands and isinstance(operands[0], Register) else 0
    if mnemonic in ("ld", "pop"):
        return named | first & ~target, target
    if mnemonic == "ex":
        return named | first, named | first
    reads, writes, changes_first = _IMPLIED[mnemonic]
    if operands and operands[0] in PAIRS and mnemonic in ("inc", "dec", "add"):
        writes &= CARRY
    return reads | named | first, writes | (target if changes_first else 0)


def _mentioned(operand: Operand) -> int:
    if isinstance(operand, Memory):
        return _mentioned(operand.address)
    if isinstance(operand, Condition):
        return CARRY if operand in (Condition.C, Condition.NC) else OTHER_FLAGS
    return MASKS.get(operand, 0) if isinstance(operand, Register) else 0


Places = tuple[tuple[Register, ...], ...]


@cache
def read_signature(signature: str) -> tuple[Places, Places]:
    """The byte registers of each input and each output in text such as "a hl de, bc -> hl".

    A word that names no register, such as x, gives none.
    """
    registers = {register.value: parts for register, parts in PARTS.items()}
    inputs, outputs = (
        tuple(
            tuple(part for word in operand.split() for part in registers.get(word, ()))
            for operand in side.split(",")
            if operand.strip()
        )
        for side in signature.split("->")
    )
    return inputs, outputs
