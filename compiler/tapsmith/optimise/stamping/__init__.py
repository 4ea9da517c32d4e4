"""Makes a STAMP of each busy run of items such as `INK 2;AT y,x;"*"`, with its opening and its end.

The back end writes a routine for each, which has the constants built in, and which leaves out the
system variables that nothing will see.
"""

import re
from collections.abc import Iterator

from tapsmith.analysis.flow.calls import Flow
from tapsmith.analysis.memory.accesses import addresses
from tapsmith.analysis.memory.claims import MemoryUse, overlap
from tapsmith.analysis.memory.use import spare_memory
from tapsmith.analysis.timing.frequency import expected_runs
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import action_of, applies, derive, effects
from tapsmith.ir.nodes import Apply, Assign, Block, Constant, Do, Program, Property, Statement
from tapsmith.ir.stamps import CONTRAST, INK, SPECIAL_VALUES, SWITCHES, USUAL_VALUES, Options
from tapsmith.optimise.printing import are_characters, constant_text
from tapsmith.optimise.stamping.liveness import seen_after
from tapsmith.optimise.stamping.modes import PLAIN, Mode, mode_after, modes_at_start
from tapsmith.optimise.stamping.phrases import Phrase, longest_phrase
from zxruntime.machine import sysvars

MOST_STAMP_BYTES = 4000

# Rough bytes, and T-states saved, for a stamp and for each character that is written out.
_STAMP_SIZE, _STAMP_SAVING, _CELL_SIZE, _CELL_SAVING = 80, 300, 30, 60
_SAVING_A_BYTE = 30  # T-states, much as for the library's tables
_LEAST_BYTES = 1000  # since the estimate of the spare memory is cautious
_SHORT, _MOST_WRITTEN_OUT = 2, 8  # characters
_MOST_ITEMS = 40  # that are looked at for one phrase
_COLOUR_CODE = re.compile("([\x10-\x15].)", re.DOTALL)
_COLOURS = {code: colour for colour, code in op.COLOUR_CODES.items()}
_MOST_CODES = 4  # in a text that is split at them. More make a picture, which would grow too much


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.LOWERED)
def stamp_items(program: Program, use: MemoryUse, hot: float) -> None:
    """The busiest blocks come first, for as long as there is room. With `hot` at 0, all count."""
    if not program.uses(op.OPEN_PRINT):
        return
    flow, least = Flow(program), _STAMP_SIZE * _SAVING_A_BYTE / _STAMP_SAVING
    runs = expected_runs(program)
    busy = sorted((b for b in flow.order if runs[b] >= least or not hot), key=lambda b: -runs[b])
    for block in busy:
        block.body = [x for each in _with_openings_late(block.body) for x in _split_at_codes(each)]
    stamper, modes = _Stamper(program, flow, use), modes_at_start(flow)
    for block in busy:
        stamper.rewrite(block, runs[block], modes[block])


class _Stamper:
    def __init__(self, program: Program, flow: Flow, use: MemoryUse) -> None:
        self._seen = seen_after(program, flow, use)
        self._room = min(_LEAST_BYTES + max(spare_memory(program, use), 0) / 2, MOST_STAMP_BYTES)
        self._made: set[tuple[bool, str, Options, Mode]] = set()
        self._fonts = Options.ANY_FONT if _changes_font(program, use) else Options.NONE
        self._fonts |= Options.NONE if use.graphics_fixed else Options.ANY_GRAPHICS

    def rewrite(self, block: Block, runs: float, mode: Mode) -> None:
        statements, block.body, index = block.body, [], 0
        printing = False  # a block may begin among the colours of a PLOT
        while index < len(statements):
            action, mode = action_of(statements[index]), mode_after(statements[index], mode)
            if action and action.primitive in (*op.OPENINGS, op.STREAM):
                printing = action.primitive is op.OPEN_PRINT
            ahead = statements[index : index + _MOST_ITEMS] if printing and action else []
            stamp, count = next(self._stamps(ahead, runs, mode), (statements[index], 1))
            printing &= not _spoils_colours(action_of(stamp))
            block.body.append(stamp)
            index += count

    def _stamps(
        self, statements: list[Statement], runs: float, mode: Mode
    ) -> Iterator[tuple[Statement, int]]:
        """The stamps that can start here, longest first, each with the statements that it takes."""
        while (phrase := longest_phrase(statements)).items:
            statements = phrase.statements[:-1]
            # Under INK 9 alone, the state often allows what plain colours do.
            for assumed in [mode, PLAIN] if mode == {(INK, CONTRAST)} else [mode]:
                options = self._options(phrase, runs, assumed)
                if options is not None and self._has_room(phrase, options, assumed):
                    yield _stamp(phrase, options, assumed), len(phrase.statements)

    def _options(self, phrase: Phrase, runs: float, mode: Mode) -> Options | None:
        """None if the phrase cannot be a stamp, or is not worth one."""
        options = self._seen[phrase.statements[-1]] | self._fonts
        colours = dict(mode) | phrase.colours
        if mode or any(value in SPECIAL_VALUES[each] for each, value in colours.items()):
            # Special colours are built into the code, and never reach the system variables.
            is_unseen = Options.COLOURS not in options and (phrase.opens or not mode)
            is_short = phrase.has_constant_text and phrase.cells <= _MOST_WRITTEN_OUT
            is_possible = is_unseen and is_short and not all(map(colours.get, SWITCHES))
            return options | Options.WRITTEN_OUT if is_possible else None
        is_busy = runs * _CELL_SAVING >= _CELL_SIZE * _SAVING_A_BYTE * phrase.cells
        if phrase.has_constant_text and phrase.cells <= (_MOST_WRITTEN_OUT if is_busy else _SHORT):
            return options | Options.WRITTEN_OUT
        return options if phrase.statements[1:] else None  # the library does as well with one item

    def _has_room(self, phrase: Phrase, options: Options, mode: Mode) -> bool:
        """If it has, the room is taken."""
        size = _STAMP_SIZE + phrase.cells * (_CELL_SIZE if Options.WRITTEN_OUT in options else 1)
        kind = phrase.opens, phrase.template, options, mode
        if kind not in self._made and size <= self._room:
            self._room -= size
            self._made.add(kind)
        return kind in self._made


def _stamp(phrase: Phrase, options: Options, mode: Mode) -> Statement:
    permanent = sorted(chr(op.COLOUR_CODES[colour]) + chr(value) for colour, value in mode)
    texts = Constant("".join(permanent)), Constant(phrase.template)
    stamp = derive(
        op.OPEN_STAMP if phrase.opens else op.STAMP, int(options), *texts, *phrase.values
    )
    return Do(phrase.statements[0].origin, [stamp])


def _spoils_colours(item: Apply | None) -> bool:
    """Whether it is a colour after which the rest of its statement cannot be plain."""
    usual = item and USUAL_VALUES.get(item.primitive)
    return bool(item and usual and item.operands[0].range.low > usual.high)


def _with_openings_late(statements: list[Statement]) -> list[Statement]:
    """Moves each opening past the values that other passes have worked out for its items."""
    body: list[Statement] = []
    for statement in statements:
        opening = action_of(body[-1]) if body else None
        is_passed = (
            opening is not None
            and opening.primitive is op.OPEN_PRINT
            and isinstance(statement, Assign)
            and statement.origin == body[-1].origin
            and not effects(*statement.operands)
        )
        body.insert(len(body) - is_passed, statement)
    return body


def _split_at_codes(statement: Statement) -> list[Statement]:
    """Makes items of the colour codes in a constant text. They send the channel the same codes."""
    parts = _COLOUR_CODE.split(constant_text(statement))
    if not 0 < len(parts[1::2]) <= _MOST_CODES or not all(map(are_characters, parts[::2])):
        return [statement]
    items = (
        derive(_COLOURS[ord(part[0])], ord(part[1]))
        if index % 2
        else derive(op.PRINT_TEXT, Constant(part))
        for index, part in enumerate(parts)
        if part
    )
    return [Do(statement.origin, [each]) for each in items]


def _changes_font(program: Program, use: MemoryUse) -> bool:
    """A guess. If it is wrong, the stamps fall back on the library."""
    pokes = (node for node in program.expressions() if applies(node, op.POKE))
    spans = (addresses(each.operands[0], use.graphics_fixed) for each in pokes)
    font = range(sysvars.CHARS, sysvars.CHARS + 2)
    return use.chained or any(len(each) <= len(font) and overlap(each, font) for each in spans)
