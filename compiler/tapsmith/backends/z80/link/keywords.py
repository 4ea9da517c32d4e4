"""Writes the table by which the library finds a keyword in the ROM without searching for it."""

from zxruntime.machine.charset import FIRST_KEYWORD
from zxruntime.machine.rom import TOKENS, read_rom

_SPACE_BEFORE, _SPACE_AFTER = 0x8000, 0x4000
_LAST_LETTER = 0x80  # this bit marks it
_FUNCTIONS, _BARE = 32, 3  # the first keywords have no space before them, or none at all


def keyword_table() -> str:
    """The section of that name."""
    rom, start, entries = read_rom(), TOKENS + 1, []
    for number in range(256 - FIRST_KEYWORD):
        last = next(at for at in range(start, len(rom)) if rom[at] & _LAST_LETTER)
        ending = chr(rom[last] - _LAST_LETTER)
        before = _SPACE_BEFORE if number >= _FUNCTIONS and chr(rom[start]).isalpha() else 0
        after = _SPACE_AFTER if number >= _BARE and (ending.isalpha() or ending == "$") else 0
        entries.append(str(start + before + after))
        start = last + 1
    return (
        "; keyword_table: each keyword's address. Bits 15 and 14 ask for spaces around it.\n"
        f"keyword_table:\n        defw {','.join(entries)}\n"
    )
