"""Decides which Spectrum a tape's programs are written for."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from tapsmith.syntax import lexer
from tapsmith.syntax.keywords import STATEMENTS_128K
from tapsmith.syntax.program import Program, Source
from zxruntime.machine.charset import KEYWORDS_128K
from zxruntime.machine.models import BASIC_ROM, PAGING_LOCKED

_PAGING_CODE = b"\x01\xfd\x7f"  # ld bc,32765
_PAGING_DATA = re.compile(r"(?<!\d)1,253,127(?!\d)")  # the same code
_PAGING_PORT = re.compile(r"(?<!\d)32765(?!\d)")
_PAGING_COPY = re.compile(r"(?<!\d)23388(?!\d)")  # BANKM, the last value sent to that port
_PAGING_VALUE = re.compile(r"(?:OUT32765|POKE23388),(\d{1,3}):?")
_SOUND_PORT = re.compile(r"(?<!\d)49149(?!\d)")
#: Every sign of a 128 has one of these in its bytes. Most programs have none, and need no lexing.
_HINT = re.compile(rb"[\xa3\xa4]|[\xa5-\xff][\0- ]*!|32765|23388|49149|253|" + _PAGING_CODE)
_PEEK = re.compile(r"PEEK\(?(?:VAL)?(\d{1,5})(?!\d)")
_SOUND_READ = re.compile(r"IN\(?(?:VAL)?65533(?!\d)")
#: What tells the models apart: the ROM, the 128's own system variables, and FLAGS.
_TELLTALES = (range(16384), range(23296, 23388), range(23611, 23612))


class Use(Enum):
    """How much a tape depends on a 128."""

    NONE = auto()  # it is for a 48K
    OPTIONAL = auto()  # it tests for a 128 before it uses one, or may do so in machine code
    REQUIRED = auto()


class Need(NamedTuple):
    """The machine that a tape needs, and the first line that shows it."""

    use: Use = Use.NONE
    line: int | None = None  # there is none if the user chose, or if machine code shows it

    @property
    def is_128(self) -> bool:
        """Whether it runs in 128 BASIC on a machine that has that."""
        return self.use is not Use.NONE

    @property
    def machine(self) -> str:
        """The machine to run it on, as `--machine` names it."""
        return "128" if self.is_128 else "48"

    def __str__(self) -> str:
        where = "" if self.line is None else f" (line {self.line})"
        if self.use is Use.OPTIONAL:
            return f"uses a 128 if it finds one{where}"
        return f"needs a 128{where}" if self.is_128 else "runs on a 48K"


class _Statement(NamedTuple):
    line: int
    tokens: list[lexer.Token]
    text: str  # without spaces, quotes or hidden numbers


def need_of(source: Source) -> Need:
    """What the source is seen to need, unless the user has chosen another machine."""
    seen = seen_need(source.parts)
    if source.machine in (None, seen.machine):
        return seen
    return Need(Use.OPTIONAL if source.machine == "128" else Use.NONE)


def seen_need(tape: Iterable[Program | bytes]) -> Need:
    """What the programs and the machine code on a tape show that they need."""
    parts = list(tape)
    contents = tuple(part if isinstance(part, bytes) else part.to_bytes() for part in parts)
    programs = (part for part in parts if isinstance(part, Program))
    return _need(contents, tuple((x.number, x.body) for each in programs for x in each.lines))


@lru_cache(maxsize=1)  # it is asked again for each program of a tape
def _need(contents: tuple[bytes, ...], lines: tuple[tuple[int, bytes], ...]) -> Need:
    if not any(map(_HINT.search, contents)):
        return Need()
    statements = list(_read(lines))
    signs = [each.line for each in statements if each.tokens[0].text in STATEMENTS_128K]
    # The hardware also works in 48 BASIC, which is the only place to print the last two graphics.
    if not signs and any(map(_has_last_graphics, statements)):
        return Need()
    signs = signs or list(_hardware_lines(statements))
    if signs:
        return Need(Use.OPTIONAL if _tests_model(statements) else Use.REQUIRED, signs[0])
    pages = any(_PAGING_CODE in each for each in contents)
    if pages or any(_PAGING_DATA.search(each.text) for each in statements):
        return Need(Use.OPTIONAL)
    return Need()


def _read(lines: Iterable[tuple[int, bytes]]) -> Iterator[_Statement]:
    for number, body in lines:
        for tokens in lexer.statements(body):
            if tokens[0].type != "REM":
                yield _Statement(number, tokens, "".join(token.text for token in tokens))


def _has_last_graphics(statement: _Statement) -> bool:
    texts = (token.text for token in statement.tokens if token.type == "TEXT")
    return any(chr(code) in text for text in texts for code in KEYWORDS_128K)


def _hardware_lines(statements: list[_Statement]) -> Iterator[int]:
    """The lines that name the paging or the sound chip, in a program that could write to them."""
    keywords = {each.tokens[0].text for each in statements}
    patterns = [_PAGING_PORT, _SOUND_PORT] if "OUT" in keywords else []
    patterns += [_PAGING_COPY] if "POKE" in keywords else []
    for line, tokens, text in statements:
        may_hold_address = tokens[0].text in ("OUT", "POKE", "LET", "DATA")
        names_port = may_hold_address and any(pattern.search(text) for pattern in patterns)
        if names_port and not _would_crash_128_basic(text):
            yield line


def _would_crash_128_basic(text: str) -> bool:
    """Whether the statement locks the paging, or takes the 48K's ROM away."""
    match = _PAGING_VALUE.fullmatch(text)
    return match is not None and int(match[1]) & (BASIC_ROM | PAGING_LOCKED) != BASIC_ROM


def _tests_model(statements: list[_Statement]) -> bool:
    """Whether it reads something that differs between the models, and has an IF to act on it."""
    text = ":".join(each.text for each in statements)
    peeks = any(int(address) in span for address in _PEEK.findall(text) for span in _TELLTALES)
    decides = any(each.tokens[0].type == "IF" for each in statements)
    return decides and (peeks or _SOUND_READ.search(text) is not None)
