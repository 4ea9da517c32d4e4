"""The site table, from which site_to_line finds the BASIC statement that owns an address.

An entry is a step and then the length of the code that it covers. The step's high digit counts the
units by which the line number rises, and its low digit is the statement. A step of zero is followed
by a line and a statement in full.

For a quicker search the entries can be in groups, each of which counts its lines afresh. A group
starts with the length of the code that it covers, as a word, and the number of its entries' bytes.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import isqrt
from typing import NamedTuple

from tapsmith.backends.z80.asm.instructions import Site

_UNITS = (10, 1, 2, 5, 20)
_LONGEST = 255
_LEAST_GROUP, _MOST_GROUP = 8, 50  # entries, which take up to five bytes each


class SiteTable(NamedTuple):
    entries: bytes
    line_unit: int


def site_table(sites: Sequence[tuple[int, Site]], code: range, *, grouped: bool) -> SiteTable:
    """Makes the table, with whichever unit of line numbers gives the shortest.

    `sites` gives the address of each. The first also covers any code before it.
    """
    stretches = list(_stretches(sites, code))
    write = _groups if grouped else _entries
    tables = (SiteTable(b"".join(write(stretches, unit)), unit) for unit in _UNITS)
    return min(tables, key=lambda table: len(table.entries))


def _stretches(sites: Sequence[tuple[int, Site]], code: range) -> Iterator[tuple[Site, int]]:
    """Each site that has any code, with the length of it. A long one comes in parts."""
    inside = [(address, site) for address, site in sites if address < code.stop and not site.silent]
    inside = inside or [(code.start, Site(0, 1))]
    bounds = [code.start, *(address for address, _ in inside[1:]), code.stop]
    lengths = [(site, bounds[i + 1] - bounds[i]) for i, (_, site) in enumerate(inside)]
    for site, run in groupby((each for each in lengths if each[1]), key=lambda each: each[0]):
        for left in range(sum(length for _, length in run), 0, -_LONGEST):
            yield site, min(left, _LONGEST)


def _groups(stretches: Sequence[tuple[Site, int]], unit: int) -> Iterator[bytes]:
    """Passing a group takes about half as long as passing an entry, which decides their size."""
    size = min(max(isqrt(len(stretches) // 2), _LEAST_GROUP), _MOST_GROUP)
    for first in range(0, len(stretches), size):
        group = stretches[first : first + size]
        entries = b"".join(_entries(group, unit))
        covered = sum(length for _, length in group)
        yield covered.to_bytes(2, "little") + bytes([len(entries)]) + entries


def _entries(stretches: Sequence[tuple[Site, int]], unit: int) -> Iterator[bytes]:
    line = 0
    for site, length in stretches:
        rise, odd = divmod(site.line - line, unit)
        if not odd and 0 <= rise < 16 and 0 < site.statement < 16:
            yield bytes([rise * 16 + site.statement])
        else:
            yield b"\0" + site.line.to_bytes(2, "little") + bytes([site.statement])
        yield bytes([length])
        line = site.line
