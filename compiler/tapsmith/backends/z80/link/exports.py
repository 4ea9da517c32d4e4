"""The tables from which the library writes variables in the ROM's form.

The export table is for the ROM's evaluator. It is a run of groups, and then a zero. A group is a
kind of variable, the routine that writes it, and its members: for each, the name as the ROM stores
it, and the address.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from tapsmith.backends.z80.asm.instructions import Bytes, Item, Label, Space, Symbol, Words
from tapsmith.backends.z80.link.objects import UNDEFINED, Export, Form
from tapsmith.ir.hand_overs import is_loop_part, loop_part_names

_NUMBER, _ARRAY, _TEXT = 1, 2, 4
_ENDS_LOOP, _ENDS_NUMBERS = 254, 255  # in place of the length of a name


def header_room(descriptor: str, rank: int) -> list[Item]:
    """Put just before a static string array's elements, this saves copying them for VAL."""
    size = 4 + 2 * rank
    return [Label(_room_label(descriptor), writable=size), Space(size)]


def _room_label(descriptor: str) -> str:
    return f"{descriptor}_header"


def export_table(exports: Iterable[Export], labels: Collection[str]) -> list[Item]:
    """`labels` are those that the generated code defines.

    Of two arrays with one name, the ROM finds the first that is defined.
    """
    groups: defaultdict[tuple[bool, int, str], list[Item]] = defaultdict(list)
    names: set[bytes] = set()
    named = (each for each in exports if not is_loop_part(each.name))
    for export in sorted(named, key=lambda each: each.array):  # arrays may not all fit
        group = _group(export, in_place=_room_label(export.label) in labels)
        name = _stored_name(export)
        groups[name in names, *group] += [Bytes(name), Words((Symbol(export.label),))]
        names.add(name)
    items: list[Item] = [Label("export_table")]
    for (_, kind, writer), members in sorted(groups.items(), key=lambda each: each[0][0]):
        items += [Bytes((kind,)), Words((Symbol(writer),)), *members]
    return [*items, Bytes((0,))]


def numbers_to_hand_over(exports: Iterable[Export]) -> list[Item]:
    """The table for hand_over_numbers. Each row is a name with its length, a writer, an address."""
    numbers = {each.name: each for each in exports if each.form and not each.array}
    items: list[Item] = [Label("numbers_to_hand_over")]
    for export in (each for each in numbers.values() if not is_loop_part(each.name)):
        name = _stored_name(export)
        items += _row(bytes([len(name)]) + name, export)
        if all(each in numbers for each in loop_part_names(export.name)):
            for part, head in zip(loop_part_names(export.name), (0, 0, 0, _ENDS_LOOP), strict=True):
                items += _row(bytes([head]), numbers[part])
    return [*items, Bytes((_ENDS_NUMBERS,))]


def owners_to_hand_over(exports: Iterable[Export]) -> list[Item]:
    """The table for hand_over_owners. Of two arrays with one name, the second is a spent copy."""
    owners: dict[bytes, Export] = {}
    for export in (each for each in exports if each.array or not each.form):
        owners.setdefault(_stored_name(export), export)
    rows = (item for name, export in owners.items() for item in _row(name, export))
    return [Label("owners_to_hand_over"), *rows, Bytes((0,))]


def undefined_general() -> list[Item]:
    return [Label("undefined_general"), Bytes(UNDEFINED[Form.GENERAL])]


def _row(head: bytes, export: Export) -> list[Item]:
    _, writer = _group(export, in_place=False)
    return [Bytes(head), Words((Symbol(writer), Symbol(export.label)))]


def _group(export: Export, in_place: bool) -> tuple[int, str]:
    if in_place:
        return _TEXT, "export_in_place"
    if export.form is None:
        return _TEXT, "export_text_array" if export.array else "export_text"
    writer = f"export_{export.form.name.lower()}"
    if export.array:
        return _ARRAY, f"{writer}_array"
    return _NUMBER, f"{writer}_if_defined" if export.may_be_undefined else writer


def _stored_name(export: Export) -> bytes:
    first, *rest = export.name.removesuffix("$").encode("ascii")
    letter = first & 0x1F
    if export.form is None:
        return bytes([letter | (0xC0 if export.array else 0x40)])
    if export.array:
        return bytes([letter | 0x80])
    if not rest:
        return bytes([letter | 0x60])
    return bytes([letter | 0xA0, *rest[:-1], rest[-1] | 0x80])
