"""Look-up tables and helpers that the instruction table's code refers to by name.

Indexing a list is the quickest thing that Python does, so flags and even wrapping are tables.
Those that are indexed by F first let an instruction keep some flags at no further cost.
"""

from collections.abc import Callable
from typing import TypeVar

S, Z, Y, H, X, P, N, C = (0x80 >> bit for bit in range(8))
_BYTES = range(256)
_Entry = TypeVar("_Entry")

#: A sum or difference, wrapped. A negative index counts from the end, which also wraps.
BYTE = list(_BYTES) * 2
WORD = list(range(0x10000)) * 2
SIGNED = [*range(128), *range(-128, 0)]

CARRY, PARITY, ZERO, SIGN = ([int(bool(f & flag)) for f in _BYTES] for flag in (C, P, Z, S))
XY = [value & (X | Y) for value in _BYTES]
SXY = [value & (S | X | Y) for value in _BYTES]
SZ = [Z, *SXY[1:]]
SZP = [SZ[value] | (0 if value.bit_count() & 1 else P) for value in _BYTES]
SZHP = [flags | H for flags in SZP]
KEEP_SZP = [f & (S | Z | P) for f in _BYTES]

#: H, P/V and C, from the top five bits of operand ^ operand ^ unwrapped result.
CARRIES = [(bits & 1) * H | (bits >> 3 ^ bits >> 4) % 2 * P | bits >> 4 for bits in range(32)]
HALF_AND_CARRY = [flags & ~P for flags in CARRIES]

ADD = [[SZ[a + v & 255] | CARRIES[(a ^ v ^ a + v) >> 4] for v in _BYTES] for a in _BYTES]
SUB = [[SZ[a - v] | CARRIES[(a ^ v ^ a - v) >> 4] | N for v in _BYTES] for a in _BYTES]
CP = [[flags & 0xD7 | xy for flags, xy in zip(row, XY, strict=True)] for row in SUB]


def _by_flags(used: int, entry: Callable[[int, int], _Entry]) -> list[list[_Entry]]:
    """A table [f][value], for a function that looks at only some flags."""
    rows = {f: [entry(f, value) for value in _BYTES] for f in _BYTES if f & used == f}
    return [rows[f & used] for f in _BYTES]


def _shift(operation: Callable[[int, int], tuple[int, int]]) -> list[list[tuple[int, int]]]:
    def entry(f: int, value: int) -> tuple[int, int]:
        result, carry = operation(value, f)
        return result & 255, SZP[result & 255] | carry

    return _by_flags(C, entry)


def _for_accumulator(shift: list[list[tuple[int, int]]]) -> list[list[tuple[int, int]]]:
    def entry(f: int, value: int) -> tuple[int, int]:
        result, flags = shift[f][value]
        return result, KEEP_SZP[f] | flags & (X | Y | C)

    return _by_flags(S | Z | P | C, entry)


def _decimal_adjust(f: int, a: int) -> tuple[int, int]:
    carry = f & C or a > 0x99
    change = (6 if f & H or a & 15 > 9 else 0) + (0x60 if carry else 0)
    result = BYTE[a - change if f & N else a + change]
    return result, SZP[result] | (a ^ result) & H | f & N | carry


INC = _by_flags(C, lambda f, value: ADD[value][1] & ~C | f)
DEC = _by_flags(C, lambda f, value: SUB[value][1] & ~C | f)
DAA = _by_flags(H | N | C, _decimal_adjust)
#: The flags of BIT apart from X and Y, by F and the tested bit in its place.
BIT = _by_flags(C, lambda f, masked: f | H | (masked & S if masked else Z | P))

RLC = _shift(lambda value, carry: (value << 1 | value >> 7, value >> 7))
RRC = _shift(lambda value, carry: (value >> 1 | value << 7, value & 1))
RL = _shift(lambda value, carry: (value << 1 | carry, value >> 7))
RR = _shift(lambda value, carry: (value >> 1 | carry << 7, value & 1))
SLA = _shift(lambda value, carry: (value << 1, value >> 7))
SRA = _shift(lambda value, carry: (value >> 1 | value & 128, value & 1))
SLL = _shift(lambda value, carry: (value << 1 | 1, value >> 7))
SRL = _shift(lambda value, carry: (value >> 1, value & 1))
RLCA, RRCA, RLA, RRA = map(_for_accumulator, (RLC, RRC, RL, RR))

#: LDI and CPI take X from bit 3 of a sum, and Y from bit 1.
BLOCK_XY = [value & X | value << 4 & Y for value in _BYTES] * 2


def compare_flags(f: int, a: int, value: int, count: int) -> int:
    """After CPI or CPD."""
    flags = SUB[a][value]
    hidden = BYTE[a - value] - bool(flags & H)
    return f & C | flags & (S | Z | H | N) | BLOCK_XY[hidden] | (P if count else 0)


def transfer_flags(b: int, value: int, addend: int) -> int:
    """After INI, IND, OUTI or OUTD."""
    total = value + addend
    return SZ[b] | value >> 6 & N | (H | C if total > 255 else 0) | SZP[total & 7 ^ b] & P


def repeated_transfer_flags(f: int, b: int) -> int:
    """H and P/V change again when one of those four is about to repeat."""
    if f & C:
        adjusted = BYTE[b - 1 if f & N else b + 1]
        f, b = f & ~H | (b ^ adjusted) & H, adjusted
    return f ^ ~SZP[b & 7] & P
