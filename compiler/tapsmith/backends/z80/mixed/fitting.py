"""Chooses the lines to compile and the place for their code, and makes the tape."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from textwrap import fill

from tapsmith.analysis.memory.claims import MemoryUse, overlap
from tapsmith.backends.z80.fitting import SMALLEST, Plan, generate_by_plan
from tapsmith.backends.z80.link.demand import indirect_calls
from tapsmith.backends.z80.link.placement import DoesNotFit, gaps
from tapsmith.backends.z80.link.preloading import preloaded
from tapsmith.backends.z80.link.variants import Policy, choose_variants
from tapsmith.backends.z80.mixed.builder import Builder, ways_back
from tapsmith.backends.z80.mixed.guesses import Guesses, guess_integers
from tapsmith.backends.z80.mixed.heat import Heat
from tapsmith.backends.z80.mixed.image import GUARD_SIZE, MixedImage, link
from tapsmith.backends.z80.mixed.parameters import room_for_numerals
from tapsmith.backends.z80.mixed.tables import Kind, Tables, checked_lines, free_texts
from tapsmith.backends.z80.mixed.text import Statement, Text
from tapsmith.ir.builder import Insertions
from tapsmith.ir.routes import obeyed
from tapsmith.optimise.passes import early_passes, late_passes, run_passes
from tapsmith.source.containers.tapes import program_blocks
from tapsmith.source.names import LineNames
from tapsmith.syntax import tree
from tapsmith.syntax.program import Program

_BASIC_STACK = 600  # left under RAMTOP, for a hundred GO SUBs and more
_WORKSPACE = 512  # left above the variables, for the ROM
_LEAST_ROOM = 3500  # the statement loop, its tables and the smallest arithmetic
_LEAST_GROWTH, _USUAL_GROWTH = 3, 4  # bytes of code and records for each byte of a line
_BYTES_A_STATEMENT = 32  # that can be checked in a fifth of the time that the ROM takes for one
_WEIGHT = 1000  # of each compiled block, as all are in loops
_OF_COUNTERS = ("num_add", "num_compare")  # what NEXT calls for a loop of fractions
#: To try in turn, each with the share of the rows' bytes that it is worth keeping to. The coldest
#: rows are given up before the fast library is, as they matter less.
_PLANS = {
    Plan(0, Policy.SPEED): 1.0,
    Plan(inf, Policy.SPEED, outlined=True): 1 / 2,
    Plan(inf, Policy.BALANCED, outlined=True): 1 / 3,
    SMALLEST: 0.0,
}
_ATTEMPTS = 3  # of one plan, with fewer rows each time
_OVERSHOOT = 1.2  # the rows' sizes only estimate their code, so somewhat more are dropped


@dataclass(frozen=True)
class Mixed:
    """A program with some of its lines compiled."""

    image: MixedImage
    lines: list[int]  # the numbers of those
    blocks: list[bytes]  # of the tape

    def explain(self, names: LineNames) -> str:
        end = self.image.start + len(self.image.code) - 1
        lines = fill(names.listed(self.lines), initial_indent="  ", subsequent_indent="  ")
        return (
            "Mixed running. The variables are the interpreter's own, and compiled code lies in free"
            f" memory\nfrom {self.image.origin} to {end}. Lines with compiled statements:\n{lines}"
        )


@dataclass(frozen=True)
class Mixer:
    """`lines` are those that the program will have when its loops run, after any MERGE."""

    listing: Program
    lines: Sequence[tree.Line]
    saved: bytes  # its variables, as far as they can be read
    use: MemoryUse
    waits: Insertions
    clears: bool  # it starts by clearing the screen
    level: str
    fast_math: bool

    def mix(self, everything: bool = False) -> Mixed | None:
        """None if there is no room or nothing to gain. `everything` takes every line to be hot."""
        text = Text(self.lines)
        room = self._room(text)
        if self.use.for_128 or self.use.loses_control or len(room) < _LEAST_ROOM:
            return None
        heat = Heat(text, dict(self.use.seconds))
        rows = heat.hot_rows()
        if everything:
            rows += sorted(set(filter(text.is_regular, range(len(text.rows)))) - set(rows))
        rows = [row for row in rows if not self._is_changed(text, row)]
        if not everything and not heat.is_worth_compiling(
            x for row in rows for x in text.rows[row]
        ):
            return None
        extra = [row for row in heat.showing_rows(set(rows)) if not self._is_changed(text, row)]
        is_meddled_with = (text.has_machine_code and self.use.is_meddled_with) or bool(
            self.use.changed_text
        )
        guesses = guess_integers(self.lines, self.listing.start, self.saved, is_meddled_with)
        budget = (len(room) - _LEAST_ROOM) // _LEAST_GROWTH
        for plan, share in _PLANS.items():
            if plan.policy is Policy.SPEED and self.level != "2":
                continue
            chosen = list(_within(text, rows if plan.outlined else rows + extra, budget))
            least = share * sum(map(text.fixed_size, chosen))
            for _ in range(_ATTEMPTS if chosen else 0):
                try:
                    return self._build(text, chosen, room, plan, guesses)
                except DoesNotFit as error:
                    size = sum(map(text.fixed_size, chosen))
                    size = max(
                        size - int(_OVERSHOOT * error.shortfall / _LEAST_GROWTH) - 1, size // 3
                    )
                if size < least or not (chosen := list(_within(text, chosen, size))):
                    break
        return None

    def _is_changed(self, text: Text, row: int) -> bool:
        """Whether the program is known to change the row, which would stop all compiled code."""
        known = (each for each in self.use.changed_text if len(each) < self.use.text_size)
        return any(overlap(span, each) for each in known for span in text.fixed_spans(row))

    def _room(self, text: Text) -> range:
        """The highest stretch of free memory that is large, or else the largest."""
        use = self.use
        text_end = max(use.text_end, text.rows[-1][-1].next_line if text.rows else 0)
        bottom = text_end + max(len(self.listing.variables), use.peak) + _WORKSPACE
        free = range(bottom, min(use.ceiling, use.ramtop_at_load) - _BASIC_STACK - use.room.stack)
        # POKEs are checked as they run, so what only they might reach will do if nothing else does.
        stretches = list(gaps(free, (*use.claimed, *use.suspected)))
        if max(map(len, stretches)) < _LEAST_ROOM * 2:
            stretches = list(gaps(free, (*use.surely_claimed, *use.suspected)))
        enough = _LEAST_ROOM * 3 + _USUAL_GROWTH * use.text_size
        return max(stretches, key=lambda each: (min(len(each), enough), each.start))

    def _build(
        self, text: Text, rows: list[int], room: range, plan: Plan, guesses: Guesses
    ) -> Mixed | None:
        hot = [each for row in sorted(rows) for each in text.rows[row]]
        noted = {x.origin: x for row in text.rows for x in row if self._kind(text, x)}
        recorded = noted | {each.origin: each for each in (*hot, *ways_back(hot))}
        tables = Tables(
            list(recorded.values()), room.stop - GUARD_SIZE, room_for_numerals(hot, text)
        )
        builder = Builder(text, hot, tables, self.saved, self.waits, guesses, self.use)
        program = builder.build()
        if not builder.compiled:
            return None

        use = MemoryUse(draws_itself=text.has_machine_code)
        level = "0" if self.level == "0" else "s"  # there are no variables to optimise loops by
        run_passes([*early_passes(level), *late_passes(level, use)], program)
        for block in program.blocks:
            block.weight = _WEIGHT
        generated = generate_by_plan(program, use, plan, None)
        calls = indirect_calls(program) | generated.calls | dict.fromkeys(_OF_COUNTERS, _WEIGHT)
        variants = choose_variants(
            calls, plan.policy, draws_itself=use.draws_itself, budget=len(room) // 2
        )

        kinds = {origin: self._kind(text, each) for origin, each in recorded.items()}
        for origin in builder.entries:
            kinds[origin] |= Kind.COMPILED
        for each in (*hot, *ways_back(hot)):
            kinds[each.origin] |= Kind.PLAIN if each.follows_then else Kind.IS_TARGET
        checked = sum(map(text.fixed_size, builder.relied_on))
        symbols = {
            "slots_size": tables.slots_size,
            "slots_count": tables.slots_size // 2,
            "check_delay": min(checked // _BYTES_A_STATEMENT + 1, 254),
        }
        image = link(
            generated.code,
            [*tables.movable_items(), *checked_lines(text, builder.relied_on), *free_texts(text)],
            tables.fixed_items(kinds, builder.entries, self.use.plain_callers),
            range(room.start, tables.start),
            symbols,
            small=variants.small,
            fast_math=self.fast_math,
        )
        return Mixed(image, sorted({x.line for x in builder.compiled}), self._blocks(image))

    def _kind(self, text: Text, statement: Statement) -> Kind:
        node = obeyed(statement.node)
        if isinstance(node, tree.Tape) and node.keyword == "LOAD":
            # Nothing is known of what another program, or code that is not on the tape, will do.
            if not node.kind or (node.kind == "CODE" and self.use.unbounded):
                return Kind.GIVES_UP
            return Kind.CALLS_CODE if node.kind == "CODE" else Kind.PLAIN  # it may load a stack
        return Kind.CALLS_CODE if text.calls_code(statement) else Kind.PLAIN

    def _blocks(self, image: MixedImage) -> list[bytes]:
        listing = self.listing
        if listing.start is None:  # RUN would clear the variables
            listing = replace(listing, variables=b"")
        return preloaded(
            program_blocks(listing),
            {**listing.memory, image.start: image.code},
            listing.ramtop,
            clears=self.clears,
            keeps_128=False,
            keeps_stack=self.use.chained and listing.ramtop is None,
            then=image.symbols["mixed_start"],
        )


def _within(text: Text, rows: list[int], budget: int) -> Iterator[int]:
    """The first of the rows whose bytes add up to no more than the budget."""
    for row in rows:
        if (size := text.fixed_size(row)) <= budget:
            budget -= size
            yield row
