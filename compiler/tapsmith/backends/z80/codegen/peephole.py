"""Tidies finished code: needless jumps and needless loads."""

from collections.abc import Hashable, Iterator

from tapsmith.backends.z80.assembler import referenced
from tapsmith.backends.z80.codegen.registers import (
    ALL,
    HALVES,
    MASKS,
    OPPOSITE,
    effects,
    never_returns,
)
from tapsmith.backends.z80.instructions import (
    Condition,
    Instruction,
    Item,
    Label,
    Memory,
    Operand,
    Part,
    Register,
    Site,
    Symbol,
)

_JUMPS = ("jp", "jump")
_ROUNDS = 3
_MOST_TRACKED = 48  # bytes whose values are remembered


def tidy(items: list[Item], entries: set[str]) -> list[Item]:
    """`entries` are the labels that other code or tables use."""
    for _ in range(_ROUNDS):
        before = len(items)
        items = _thread_jumps(items)
        items = _drop_unreachable(items, entries)
        items = list(_drop_short_jumps(items))
        if len(items) == before:
            break
    items = _drop_unreachable(items, entries)
    return _mark_silent_sites(_drop_dead_loads(list(_drop_repeated_loads(items))))


def _jump_target(item: Item) -> str | None:
    if isinstance(item, Instruction) and item.mnemonic in _JUMPS:
        target = item.operands[-1]
        return target.name if isinstance(target, Symbol) else None
    return None


def _condition(instruction: Instruction) -> Condition | None:
    first = instruction.operands[0] if instruction.operands else None
    return first if isinstance(first, Condition) else None


def _ends_flow(item: Item) -> bool:
    if not isinstance(item, Instruction) or _condition(item):
        return False
    if item.mnemonic == "call":
        assert isinstance(item.operands[0], Symbol)
        return never_returns(item.operands[0].name)
    return item.mnemonic in (*_JUMPS, "ret")


def _thread_jumps(items: list[Item]) -> list[Item]:
    """A jump to a jump goes straight there, and one to a return returns."""
    first: dict[str, Item] = {}
    following: Item | None = None
    for item in reversed(items):
        if isinstance(item, Label) and following:
            first[item.name] = following
        elif not isinstance(item, Site | Label):
            following = item
    result = items.copy()
    for index, item in enumerate(items):
        if not (target := _jump_target(item)):
            continue
        assert isinstance(item, Instruction)
        passed = {target}
        while (there := first.get(target)) and _ends_flow(there):
            onward = _jump_target(there)
            if not onward or onward in passed:
                break
            passed.add(target := onward)
        if first.get(target) == Instruction("ret"):
            result[index] = Instruction("ret", item.operands[:-1])
        elif len(passed) > 1:
            result[index] = Instruction(item.mnemonic, (*item.operands[:-1], Symbol(target)))
    return result


def _drop_unreachable(items: list[Item], entries: set[str]) -> list[Item]:
    used = entries.union(referenced(items))
    result, reached = [], True
    for item in items:
        if isinstance(item, Label):
            if item.name not in used:
                continue
            reached = True
        if reached or isinstance(item, Site):
            result.append(item)
            reached = reached and not _ends_flow(item)
    return result


def _labels_from(items: list[Item], start: int) -> Iterator[str]:
    """Those that come before any more code."""
    for index in range(start, len(items)):
        item = items[index]
        if isinstance(item, Label):
            yield item.name
        elif not isinstance(item, Site):
            return


def _drop_short_jumps(items: list[Item]) -> Iterator[Item]:
    """A jump to the next instruction goes, and one over a jump or a return takes its place."""
    absorbed = -1
    for index, item in enumerate(items):
        target = _jump_target(item)
        if index == absorbed or (target and target in _labels_from(items, index + 1)):
            continue
        if target and isinstance(item, Instruction) and (when := _condition(item)):
            after = index + 1
            while after < len(items) - 1 and isinstance(items[after], Site):
                after += 1
            over = items[after] if after < len(items) else item
            plain = isinstance(over, Instruction) and _ends_flow(over) and over.mnemonic != "call"
            if plain and isinstance(over, Instruction) and target in _labels_from(items, after + 1):
                mnemonic = "ret" if over.mnemonic == "ret" else item.mnemonic
                item, absorbed = Instruction(mnemonic, (OPPOSITE[when], *over.operands)), after
        yield item


class _Contents:
    """Numbers the values in the byte registers, and in bytes of the compiler's own memory."""

    def __init__(self) -> None:
        self.values: dict[Register | Symbol, Hashable] = {}

    def bytes_of(self, operand: Operand, size: int) -> list[Register | Symbol] | None:
        if isinstance(operand, Register):
            return list(HALVES[operand][::-1]) if operand in HALVES else [operand]
        if isinstance(operand, Memory) and isinstance(operand.address, Symbol):
            return [operand.address + offset for offset in range(size)]
        return None

    def value_of(self, operand: Operand, size: int) -> list[Hashable]:
        if isinstance(operand, int):
            return list((operand % 65536).to_bytes(2, "little")[:size])
        if isinstance(operand, Symbol):
            parts = (Part.LOW, Part.HIGH) if size == 2 else (operand.part,)
            return [(operand.name, operand.offset, part) for part in parts]
        places = self.bytes_of(operand, size)
        if not places:
            return [object()] * size
        return [self.values.setdefault(place, object()) for place in places]

    def forget(self, registers: int, memory: bool) -> None:
        self.values = {
            place: value
            for place, value in self.values.items()
            if not (MASKS[place] & registers if isinstance(place, Register) else memory)
        }

    def holder(self, value: Hashable) -> Register | None:
        found = (place for place, held in self.values.items() if held == value)
        return next((place for place in found if isinstance(place, Register)), None)


def _drop_repeated_loads(items: list[Item]) -> Iterator[Item]:
    contents = _Contents()
    for item in items:
        if isinstance(item, Label) or len(contents.values) > _MOST_TRACKED:
            contents = _Contents()
        if isinstance(item, Instruction) and item.mnemonic == "ld":
            target, source = item.operands
            size = 2 if target in HALVES or source in HALVES else 1
            value, places = contents.value_of(source, size), contents.bytes_of(target, size)
            if not places:
                contents.forget(0, memory=True)
            elif [contents.values.get(place) for place in places] == value:
                continue
            else:
                holder = size == 1 and isinstance(target, Register) and contents.holder(value[0])
                if holder and not isinstance(source, Register):
                    item = Instruction("ld", (target, holder))
                contents.values.update(zip(places, value, strict=True))
        elif isinstance(item, Instruction) and item.mnemonic not in _JUMPS:
            written = effects(item)[1]
            quiet = item.mnemonic == "call" and not written and len(item.operands) == 2
            stores = item.mnemonic in ("call", "ldir", "lddr", "inc", "dec") and not quiet
            if written or stores:
                contents.forget(
                    written,
                    stores and not isinstance(item.operands[:1] and item.operands[0], Register),
                )
        yield item


def _drop_dead_loads(items: list[Item]) -> list[Item]:
    """Of registers that are loaded again before anything can read them."""
    result, live = [], ALL
    for item in reversed(items):
        if isinstance(item, Instruction):
            read, written = effects(item)
            if item.mnemonic == "ld" and written:
                if not written & live:
                    continue
                live &= ~written
            elif item.mnemonic == "pop":
                live &= ~written
            live |= ALL if item.mnemonic in _JUMPS else read
        result.append(item)
    return result[::-1]


def _mark_silent_sites(items: list[Item]) -> list[Item]:
    """Only a call can lead to a report."""
    result: list[Item] = []
    code = calls = False
    for item in reversed(items):
        if not isinstance(item, Site):
            code |= isinstance(item, Instruction)
            calls |= isinstance(item, Instruction) and item.mnemonic == "call"
            result.append(item)
        elif code:
            result.append(Site(item.line, item.statement, silent=not calls))
            code = calls = False
    return result[::-1]
