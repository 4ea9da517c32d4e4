"""From bytes in memory to an instruction: the table's rows, with fields and prefixes applied."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from zxruntime.z80.table import AFTER_CB, AFTER_ED, FIELDS, LONE_PREFIX, PLAIN, Row

#: Each register pair's high and low halves.
HALVES = {
    "bc": ("b", "c"),
    "de": ("d", "e"),
    "hl": ("h", "l"),
    "ix": ("ixh", "ixl"),
    "iy": ("iyh", "iyl"),
    "bc_": ("b_", "c_"),
    "de_": ("d_", "e_"),
    "hl_": ("h_", "l_"),
}
OPERANDS = ("n", "nn", "rel", "offset")
#: The names that a translation replaces.
PLACEHOLDERS = {*OPERANDS, "here", "next", *HALVES, *(h for two in HALVES.values() for h in two)}

_NAME = re.compile(r"\b[a-z]\w*")
_EFFECT = re.compile(r"\b(store|port_|idle|copy_ahead)")
_INDEX_PREFIXES = {0xDD: "ix", 0xFD: "iy"}
_PREFIXES = frozenset([0xCB, 0xDD, 0xED, 0xFD])


class Statement(NamedTuple):
    text: str  # with placeholders in braces
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    has_effect: bool  # on something other than what it writes


class Instruction(NamedTuple):
    size: int
    tstates: int
    fetches: int  # how far R advances
    operands: dict[str, int]  # where each starts
    body: tuple[Statement, ...]
    condition: Statement | None
    taken: tuple[Statement, ...]
    target: Statement | None
    extra_tstates: int
    swaps: tuple[list[str], ...]
    names: frozenset[str]  # all that it reads or writes
    sets_flags: bool


def opcode_at(memory: bytearray, address: int) -> int:
    """The opcode with its prefixes, as one number such as 0xDDCB06."""
    first = memory[address]
    if first not in _PREFIXES:
        return first
    second = memory[address - 0xFFFF]
    if first in _INDEX_PREFIXES and second in _PREFIXES:
        return first << 16 | 0xCB00 | memory[address - 0xFFFD] if second == 0xCB else first
    return first << 8 | second


@cache
def decode(opcode: int) -> Instruction:
    prefix, last = divmod(opcode, 256)
    if opcode in _INDEX_PREFIXES:
        return _instruction(LONE_PREFIX, 1)
    if prefix == 0:
        return _instruction(_find(PLAIN, last), 1)
    if prefix in (0xCB, 0xED):
        return _instruction(_find(AFTER_CB if prefix == 0xCB else AFTER_ED, last), 2)
    if prefix in _INDEX_PREFIXES:
        return _instruction(_indexed(_find(PLAIN, last), _INDEX_PREFIXES[prefix]), 2)
    # After DD CB every opcode works on memory, and all but BIT copy the result to a register.
    row = _indexed(_find(AFTER_CB, last & 0xF8 | 6), _INDEX_PREFIXES[prefix >> 8])
    if (register := FIELDS["r"][last & 7]) and last >> 6 != 1:
        row = row._replace(code=f"{row.code}; {register} = v")
    return _instruction(row._replace(tstates=row.tstates - 4), 2)._replace(size=4)


def _find(rows: Sequence[Row], opcode: int) -> Row:
    for row in rows:
        if (match := _matcher(row.pattern).match(f"{opcode:08b}")) is None:
            continue
        fields = {name: FIELDS[name][int(bits, 2)] for name, bits in match.groupdict().items()}
        if None not in fields.values():
            code, when, to = (text.format_map(fields) for text in (row.code, row.when, row.to))
            return row._replace(code=code, when=when, to=to)
    raise AssertionError(f"no row for opcode {opcode:02X}")


@cache
def _matcher(pattern: str) -> re.Pattern[str]:
    return re.compile(
        re.sub(r"([a-z])\1*", lambda run: f"(?P<{run[1]}>.{{{len(run[0])}}})", pattern)
    )


def _indexed(row: Row, index: str) -> Row:
    """The row after a DD or FD prefix: (HL) becomes (IX+d), or else HL becomes IX."""
    names = _NAME.findall(row.code)
    if "at" in names:
        code = f"wz = WORD[{index} + offset]; {_rename(row.code, {'at': 'wz'})}"
        return row._replace(code=code, tstates=row.tstates + (9 if "n" in names else 12))
    renames = dict(zip(("hl", "h", "l"), (index, *HALVES[index]), strict=True))
    code, to = _rename(row.code, renames), _rename(row.to, renames)
    return row._replace(code=code, to=to, tstates=row.tstates + 4)


def _rename(code: str, renames: dict[str, str]) -> str:
    return _NAME.sub(lambda name: renames.get(name[0], name[0]), code)


def _instruction(row: Row, fetches: int) -> Instruction:
    body, taken = _statements(_rename(row.code, {"at": "hl"})), _statements(row.taken)
    names = frozenset(_NAME.findall(f"{row.code} {row.when} {row.taken} {row.to}"))
    size, operands = fetches, {}
    for operand in reversed(OPERANDS):
        if operand in names:
            operands[operand] = size
            size += 2 if operand == "nn" else 1
    # POP AF and EX AF,AF' move the flags without working them out.
    computes_flags = "f_" not in names and not row.code.startswith("f, a = ")
    return Instruction(
        size=size,
        tstates=row.tstates,
        fetches=fetches,
        operands=operands,
        body=body,
        condition=statement(row.when) if row.when else None,
        taken=taken,
        target=statement(row.to) if row.to else None,
        extra_tstates=row.extra,
        swaps=tuple(swap.split() for swap in row.swaps.split(",") if swap),
        names=names,
        sets_flags=computes_flags and any("f" in line.writes for line in body),
    )


def _statements(code: str) -> tuple[Statement, ...]:
    return tuple(statement(text) for text in code.split("; ") if text)


@cache
def statement(text: str) -> Statement:
    targets, _, value = text.rpartition(" = ")
    return Statement(
        text=_rename(
            text, {name: f"{{{name}}}" for name in PLACEHOLDERS.intersection(_NAME.findall(text))}
        ),
        reads=tuple(dict.fromkeys(_NAME.findall(value))),
        writes=tuple(_NAME.findall(targets)),
        has_effect=bool(_EFFECT.search(value)),
    )
