"""Divides a PRINT at its USR, whose machine code may take the items after it as parameters."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tapsmith.analysis.memory.claims import Parameters
from tapsmith.backends.z80.mixed.tables import NUMERAL_SIZE, NotCompiled
from tapsmith.backends.z80.mixed.text import Statement, Text
from tapsmith.syntax import tree


@dataclass(frozen=True)
class PrintedCall:
    """What the code is expected to take. If it takes anything else, the ROM ends the statement."""

    printed: tree.Print  # the statement without that
    taken: range  # its addresses
    #: Each item with its separator, if the code needs only their values.
    values: list[tuple[str, tree.Expression]]


def printed_call(
    statement: Statement, text: Text, seen: Iterable[Parameters]
) -> PrintedCall | None:
    """None unless the statement is a PRINT with a USR as an item."""
    node = statement.node
    if not isinstance(node, tree.Print):
        return None
    calls = (n for n, x in enumerate(node.items) if isinstance(x, tree.Operation) and _calls(x))
    if (call := next(calls, None)) is None:
        return None
    ends = [text.addresses_of(statement, each).stop for each in node.items]
    own = text.addresses_of(statement, node.items[call])
    if text.bytes_at(own).startswith(b"(") or text.bytes_at(range(own.stop, own.stop + 1)) == b")":
        raise NotCompiled  # the code is then called before the bracket is passed
    known = next((x for x in seen if x.origin == statement.origin and x.stop in ends[call:]), None)
    last = ends.index(known.stop, call) if known else call
    taken, rest = node.items[call + 1 : last + 1], node.items[last + 1 :]
    if not all(map(_is_fixed, rest)):
        raise NotCompiled  # the code may change the variables, which compiled code has fetched
    separators = [x.keyword for x in taken[::2] if isinstance(x, tree.Control) and _is_fixed(x)]
    items = [x for x in taken[1::2] if isinstance(x, tree.Expression)]
    is_plain = len(taken) == 2 * len(separators) == 2 * len(items)
    # The numerals end as a line does, in case the code goes on from there by itself.
    by_value = known and known.by_value and is_plain and statement.is_last and not rest
    return PrintedCall(
        replace(node, items=(*node.items[: call + 1], *rest)),
        range(ends[call], ends[last]),
        list(zip(separators, items, strict=True)) if by_value else [],
    )


def room_for_numerals(statements: Iterable[Statement], text: Text) -> int:
    """The most that numerals can take, as each stands in for a separator and an item."""
    calls = (x.node for x in statements if isinstance(x.node, tree.Print) and text.calls_code(x))
    return sum(len(each.items) // 2 * NUMERAL_SIZE + 1 for each in calls)


def _calls(node: tree.Operation) -> bool:
    return node.operator == "USR" and not isinstance(node.operands[0], tree.Text)


def _is_fixed(item: tree.Expression | tree.Control | tree.Ask) -> bool:
    is_separator = isinstance(item, tree.Control) and not item.arguments
    return is_separator or isinstance(item, tree.Text | tree.Number)
