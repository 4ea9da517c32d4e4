"""Links a compiled program with the library, gives it addresses, and wraps it as a tape."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from tapsmith.analysis.memory.claims import CLEAR_MARGIN, PROGRAM_START, MemoryUse
from tapsmith.backends.z80.asm.assembler import (
    Assembly,
    assemble,
    defined,
    place,
    referenced,
    size_of,
)
from tapsmith.backends.z80.asm.instructions import (
    Align,
    Bytes,
    Condition,
    Instruction,
    Item,
    Label,
    Memory,
    Register,
    Site,
    Space,
    Symbol,
    Value,
    Words,
)
from tapsmith.backends.z80.link.exports import (
    export_table,
    numbers_to_hand_over,
    owners_to_hand_over,
    undefined_general,
)
from tapsmith.backends.z80.link.loader import BasicArea
from tapsmith.backends.z80.link.objects import ObjectCode
from tapsmith.backends.z80.link.placement import Needs, choose_region, share_out
from tapsmith.backends.z80.link.routines import BUFFERS, Linked, library
from tapsmith.backends.z80.link.sites import site_table
from tapsmith.syntax.program import Program
from zxruntime.machine import sysvars

#: Generated code may define this label, for RUN to go to after the end. By default it is the top.
RUN_AGAIN = "run_again"

#: These do not call for a heap by themselves.
_HEAP_ONLY = ("heap_reset", "heap_lend", "text_assign_owner")
_BLOCK_HEADER = 4
_ZEROED_A_TURN = 16  # by start_up's loop
_STACK_DEPTH = 128  # that is_reserved allows for, below SP
_PAGE = 256


class Area(NamedTuple):
    name: str
    addresses: range


@dataclass(frozen=True)
class Image:
    """A program that has been linked and placed, with its tape."""

    blocks: list[bytes]  # of the tape, each from its flag to its checksum
    origin: int
    items: list[Item]  # which assemble at `origin` to `code`, given `constants`
    constants: dict[str, int]  # the symbols that are not labels among the items
    code: bytes
    symbols: dict[str, int]
    sites: list[tuple[int, Site]]
    sections: list[str]  # of the library
    free: int  # bytes left for strings, arrays and GO SUBs
    areas: list[Area]  # the memory map, in order of address


def saved_label(owner: str) -> str:
    """The address, in the heap, of the saved contents of a string or an array."""
    return f"{owner}_saved"


def link(
    code: ObjectCode,
    program: Program,
    use: MemoryUse,
    *,
    first: bool = True,
    small: bool | Collection[str] = False,
    fast_math: bool = False,
    saved: Mapping[str, bytes] | None = None,
    heap: int = 0,
    one_block: bool = False,
) -> Image:
    """Links a program and places it in memory. Raises DoesNotFit.

    `saved` gives what the heap starts with, by the labels of the owners, whose capacities must
    be those lengths. `heap` is how much more the arrays are known to need. Only the `first`
    program on a tape clears the screen. `one_block` makes the tape shorter and the start slower.
    """
    return _Layout(code, program, use, saved or {}).build(first, small, fast_math, heap, one_block)


class _Layout:
    def __init__(
        self, code: ObjectCode, program: Program, use: MemoryUse, saved: Mapping[str, bytes]
    ) -> None:
        self._code = code
        self._program = program
        self._use = use
        self._saved = saved
        self._basic = BasicArea(use)
        self._library = library(for_128=True) if use.for_128 else library()
        self._symbols = self._basic.symbols() | {
            "stack_depth": _STACK_DEPTH,
            "dim_margin": use.room.beside_arrays,
            "least_clear": use.text_end + CLEAR_MARGIN,
        }

    def build(
        self,
        first: bool,
        small: bool | Collection[str],
        fast_math: bool,
        heap: int,
        one_block: bool,
    ) -> Image:
        body = self._body(first)
        for name, text in self._code.routines.items():
            body += self._library.read(name, text, small)
        linked, tables = self._link(body, small, fast_math)
        self._symbols |= linked.constants
        variables = [*self._code.variables, *linked.variables]
        # Variables come first, as the bulk of them is arrays, and the library last: whatever falls
        # below 32768 is slowed, so the most used goes highest.
        parts = [variables, [*self._code.constants, *tables], body, linked.code]
        parts, sizes = self._measure(parts, linked)
        needs = self._needs(linked, sum(map(_footprint, parts, sizes)), heap)
        region = choose_region(self._use, needs)
        starts = _stacked(parts, sizes, region.stop)
        room = range(region.start, self._place_variables(parts[0], starts[0], starts[1]))
        self._symbols |= share_out(room, self._use, needs)
        self._symbols |= {"image_start": starts[1], "image_end": starts[3] + sizes[3]}
        self._symbols["safe_ramtop"] = min(self._use.guessed_ramtop or 1, region.stop)
        assembly, pieces = self._assemble(parts, starts, sizes)
        return Image(
            self._basic.blocks(self._program.name, pieces, assembly.symbols, one_block),
            assembly.origin,
            assembly.items,
            self._symbols,
            assembly.code,
            assembly.symbols,
            assembly.sites,
            linked.sections,
            len(room) - (needs.heap or 0),
            self._areas(room, starts, assembly),
        )

    def _body(self, first: bool) -> list[Item]:
        """The program's code, between its start-up and the labels that reports are traced by."""
        code = self._code
        start: list[Item] = [Label("first_start")]
        if self._program.ramtop is not None:
            start += _store(sysvars.RAMTOP, self._program.ramtop)
        # LOAD's message ends in a space. Forget that, as RUN would, or the first keyword to be
        # printed would lose the space before it.
        if not self._use.chained:
            start.append(
                Instruction("res", (0, Memory(Register.IY, sysvars.FLAGS - sysvars.ERR_NR)))
            )
            if self._use.for_128:
                start.append(Instruction("call", (Symbol("start_in_128"),)))
        else:  # an earlier program may have left an interrupt routine that draws
            start.append(Instruction("call", (Symbol("is_rom_interrupt"),)))
            start.append(Instruction("call", (Condition.NZ, Symbol("stop_margins"))))
        # The saved strings and arrays were loaded as a heap. start_up has since emptied it, which
        # overwrote only the first block's header.
        if self._saved:
            owner, contents = next(iter(self._saved.items()))
            start += _store(Symbol(saved_label(owner), -4), Symbol(owner))
            start += _store(Symbol(saved_label(owner), -2), len(contents))
            start += _store(Symbol("heap_next"), Symbol("saved_end", _BLOCK_HEADER))
            start.append(Instruction("call", (Symbol("heap_tidy"),)))
        if first:
            start.append(Instruction("call", (Symbol("cls"),)))
        if Label(RUN_AGAIN) not in (each for each in code.statements if isinstance(each, Label)):
            start.append(Label(RUN_AGAIN))
        return [
            *start,
            Label("statements_start"),
            *code.statements,
            Label("shared_start"),
            *code.shared,
            Space(1),  # note_site must take the bottom of the stack for a return to shared code
            Label("shared_end"),
            Label("report_landing"),
            Instruction("jump", (Symbol("report_exit"),)),
            *code.outlined,
        ]

    def _link(
        self, body: list[Item], small: bool | Collection[str], fast_math: bool
    ) -> tuple[Linked, list[Item]]:
        """Links the library's routines, and makes the tables that they turn out to name.

        Routines that this program has no use for, such as the heap's, become a bare RET.
        """
        own = [*body, *self._code.constants, *self._code.variables]
        wanted = ["restart", *referenced(own)]
        provided = set(defined(own))
        left_out = {*_HEAP_ONLY, *([] if self._code.exports else ["export_variables"])}
        left_out.update(() if self._use.hand_overs.places else ["refuse_dim"])

        def attempt() -> Linked:
            skip = provided | left_out
            return self._library.link(wanted, small=small, fast_math=fast_math, provided=skip)

        linked = attempt()
        tables = [item for name in linked.missing for item in self._table(name, provided)]
        if "export_general_if_defined" in referenced(tables):
            tables += undefined_general()
        provided.update(defined(tables))
        wanted += referenced(tables)
        if "heap_end" in linked.missing:
            left_out.difference_update(_HEAP_ONLY)
        linked = attempt()
        nothing = library().constant("ROM_RETURN")
        assert isinstance(nothing, int)
        linked.constants |= dict.fromkeys(sorted(left_out), nothing)
        if borrowed := self._room_for_shape(linked):
            linked.variables.append(Space(borrowed))
        return linked, tables

    def _room_for_shape(self, linked: Linked) -> int:
        """The bytes before an array that SAVE borrows. They cannot be stack or library."""
        return 1 + 2 * self._code.highest_rank if "array_write" in linked.sections else 0

    def _table(self, name: str, labels: set[str]) -> list[Item]:
        """The table of this name, if it is one that the layout makes for the library."""
        if name == "export_table":
            return export_table(self._code.exports, labels)
        if name == "numbers_to_hand_over":
            return numbers_to_hand_over(self._code.exports)
        if name == "owners_to_hand_over":
            return owners_to_hand_over(self._code.exports)
        if name == "refuse":
            way = "note_refusal" if self._use.hand_overs.places else "report_4"
            return [Label(name), Instruction("jump", (Symbol(way),))]
        if name == "resume_loader":
            return self._basic.resume_loader()
        if name == "forbidden_pokes":
            bounds = chain.from_iterable((r.start - 1, r.stop - 1) for r in self._use.forbidden)
            return [Label(name), Words((*bounds, 0xFFFF))]
        return []

    def _measure(
        self, parts: list[list[Item]], linked: Linked
    ) -> tuple[list[list[Item]], list[int]]:
        """Gives the parts with their jumps' sizes fixed and the site table added, and their sizes.

        They are assembled far apart, so that no short jump depends on where they end up.
        """
        apart: list[Item] = []
        spans = []
        for number, part in enumerate(parts):
            apart += [Space(_PAGE), Align(_PAGE), Label(f"part_{number}")]
            spans.append(slice(len(apart), len(apart) + len(part)))
            apart += [*part, Label(f"part_{number}_end")]
        unknown = dict.fromkeys(linked.missing, 0)
        trial = place(apart, 0, unknown | self._symbols)
        at = trial.symbols
        settled = [trial.items[span] for span in spans]
        sizes = [at[f"part_{number}_end"] - at[f"part_{number}"] for number in range(len(parts))]
        statements = range(at["statements_start"], at["shared_start"])
        table = site_table(trial.sites, statements, grouped="find_site_group" in linked.sections)
        self._symbols["line_unit"] = table.line_unit
        settled[1] += [Label("site_table"), Bytes(table.entries)]
        sizes[1] += len(table.entries)
        return settled, sizes

    def _needs(self, linked: Linked, image: int, heap: int) -> Needs:
        has_heap = "heap_end" in linked.missing
        saves = "resume_loader" in linked.wanted
        loader = sum(map(size_of, self._basic.resume_loader())) if saves else 0
        loader += len(self._basic.resident) if saves else 0
        return Needs(
            basic_end=self._basic.end,
            image=image + _ZEROED_A_TURN,
            heap=sum(_BLOCK_HEADER + len(x) for x in self._saved.values()) if has_heap else None,
            heap_growth=max(self._use.heap_growth + heap, self._room_to_hand_over(linked)),
            heap_widens="heap_step" in linked.missing,
            below_heap=max(loader, self._room_for_shape(linked)),
            recursive=self._code.recursive,
            exports=self._code.exported_arrays if "export_variables" in linked.sections else None,
        )

    def _room_to_hand_over(self, linked: Linked) -> int:
        """The free memory in which the static variables can take the ROM's form."""
        if "hand_over" not in linked.sections:
            return 0
        return self._code.size_in_rom

    def _place_variables(self, variables: list[Item], start: int, end: int) -> int:
        """Defines what start_up zeroes, and gives the lowest address of that or of a variable."""
        end = assemble(variables, start, self._symbols).symbols.get(BUFFERS, end)
        turns = max(-((start + self._code.unzeroed - end) // _ZEROED_A_TURN), 1)
        lowest = min(end - turns * _ZEROED_A_TURN, start)
        self._symbols |= {
            "variables_start": lowest,
            "zeroed_end": end,
            "variables_count": turns % 256 << 8 | -(-turns // 256),  # B and C of a double loop
        }
        return lowest

    def _saved_heap(self) -> list[Item]:
        items: list[Item] = []
        for owner, contents in self._saved.items():
            header = Words((Symbol(owner), len(contents)))
            items += [header, Label(saved_label(owner)), Bytes(contents)]
        return [*items, Label("saved_end")]

    def _assemble(
        self, parts: list[list[Item]], starts: list[int], sizes: list[int]
    ) -> tuple[Assembly, dict[int, bytes]]:
        """The image, and everything that the tape must put in memory."""
        pieces = dict(self._program.memory)
        self._symbols = assemble(parts[0], starts[0], self._symbols).symbols
        if self._saved:  # the heap and its owners each need the other's addresses
            base = self._symbols["stack_top"] + self._symbols["heap_offset"] - 2
            placed = assemble(self._saved_heap(), base, dict.fromkeys(self._saved, 0)).symbols
            self._symbols |= {name: at for name, at in placed.items() if name not in self._saved}
        image = assemble(_joined(parts[1:], starts[1:], sizes[1:]), starts[1], self._symbols)
        if self._saved:
            pieces[base] = assemble(self._saved_heap(), base, image.symbols).code
        return image, pieces | {image.origin: image.code}

    def _areas(self, room: range, starts: list[int], assembly: Assembly) -> list[Area]:
        at = assembly.symbols
        areas = [
            Area("BASIC", range(PROGRAM_START, self._basic.end)),
            Area("workspace and stack", range(room.start, at["stack_top"])),
            Area("heap", range(at["stack_top"], room.stop)),
            Area("variables", range(room.stop, starts[1])),
            Area("constants and tables", range(starts[1], starts[2])),
            Area("compiled code", range(starts[2], starts[3])),
            Area("library", range(starts[3], at["image_end"])),
            *(Area("the program's own", claim) for claim in self._use.claimed),
        ]
        return sorted((area for area in areas if area.addresses), key=lambda a: a.addresses.start)


def _store(address: Value, value: Value) -> list[Item]:
    return [
        Instruction("ld", (Register.HL, value)),
        Instruction("ld", (Memory(address), Register.HL)),
    ]


def _alignment(part: list[Item]) -> int:
    return max((item.boundary for item in part if isinstance(item, Align)), default=1)


def _footprint(part: list[Item], size: int) -> int:
    """The most room that a part can take, with the gap that aligning it may leave."""
    return size + _alignment(part) - 1


def _stacked(parts: list[list[Item]], sizes: list[int], top: int) -> list[int]:
    """The address of each part, when each lies as close as it can below the next."""
    starts = []
    for part, size in zip(reversed(parts), reversed(sizes), strict=True):
        top -= size
        top -= top % _alignment(part)
        starts.append(top)
    return starts[::-1]


def _joined(parts: list[list[Item]], starts: list[int], sizes: list[int]) -> list[Item]:
    items: list[Item] = []
    end = starts[0]
    for part, start, size in zip(parts, starts, sizes, strict=True):
        items += [Space(start - end), *part] if start > end else part
        end = start + size
    return items
