"""Makes a STAMP of each busy run of items such as `INK 2;AT y,x;"*"`, with its opening and its end.

The back end writes a routine for each, which has the constants built in, and which leaves out the
system variables that nothing will see.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tapsmith.analysis.flow.calls import entries
from tapsmith.analysis.flow.graph import local_successors, reachable
from tapsmith.analysis.flow.loops import Loops
from tapsmith.analysis.memory.accesses import addresses
from tapsmith.analysis.memory.claims import MemoryUse, overlap
from tapsmith.analysis.memory.use import spare_memory
from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.contracts import contract
from tapsmith.ir.expressions import action_of, applies, derive, effects, may_rest_on, reports
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Constant,
    Do,
    Expression,
    Program,
    Property,
    Statement,
)
from tapsmith.ir.ranges import BYTE, Range
from tapsmith.ir.stamps import CONTROL_CODES, HOLE, Options
from tapsmith.optimise.print_liveness import seen_after
from tapsmith.optimise.printing import CHARACTERS, are_characters, can_precede_opening
from zxruntime.machine import sysvars

_ROWS, _COLUMNS = Range(0, 21), Range(0, 31)
_SIGNED = Range(-255, 255)
_NAMES = {primitive: name for name, primitive in op.TEMPORARY.items()}
_TRANSPARENT = 8
_MOST_VARYING_COLOURS = 2  # as they are passed in H and L
_ROUNDS = 10  # weights count from the last wait, but a loop goes on after it
# Rough bytes, and T-states saved, for a stamp and for each character that is written out.
_STAMP_SIZE, _STAMP_SAVING, _CELL_SIZE, _CELL_SAVING = 80, 300, 30, 60
_SAVING_A_BYTE = 30  # T-states, as for the library's tables
_MOST_BYTES = 2500
_MOST_WRITTEN_OUT = 8


@dataclass
class _Phrase:
    """Items that follow each other: an AT and colours, then characters, then a new line."""

    statements: list[Statement] = field(default_factory=list)
    opens: bool = False
    items: list[Apply] = field(default_factory=list)
    template: str = ""
    values: list[Expression] = field(default_factory=list)
    cells: int = 0
    is_plain: bool = True  # it has no OVER 1, INVERSE 1 or transparent colour

    def take(self, item: Apply) -> bool:
        """Adds the next item, if that can be part of it."""
        if self.items and self.items[-1].primitive is op.NEWLINE:
            return False
        if item.primitive is op.PRINT_TEXT:
            return self._take_text(item)
        if item.primitive is op.NEWLINE:
            return self.cells > 0 and self._add(item, [])
        if self.cells or any(each.primitive is item.primitive for each in self.items):
            return False
        if item.primitive is op.AT:
            return self._add(item, list(zip(item.operands, (_ROWS, _COLUMNS), strict=True)))
        return item.primitive in _NAMES and self._take_colour(item)

    def _take_colour(self, item: Apply) -> bool:
        name, (value,) = _NAMES[item.primitive], item.operands
        usual = _usual(item)
        if not isinstance(value, Constant):
            varying = sum(x.primitive in _NAMES and not _is_constant(x) for x in self.items)
            is_possible = name in op.PLACED_COLOURS and varying < _MOST_VARYING_COLOURS
            return is_possible and self._add(item, [(value, usual)])
        is_special = value.value == (_TRANSPARENT if name in op.PLACED_COLOURS else 1)
        if is_special and name not in op.PLACED_COLOURS and self.changes_shapes:
            return False
        if not is_special and not value.range.within(usual):
            return False
        self.is_plain &= not is_special
        return self._add(item, [(value, value.range)])

    def _take_text(self, item: Apply) -> bool:
        (text,) = item.operands
        if self.cells and self.template.endswith(HOLE):
            return False
        if isinstance(text, Constant):
            codes = str(text.value)
            if not (
                codes and are_characters(codes) and self.cells + len(codes) <= _COLUMNS.high + 1
            ):
                return False
            self.template += codes
            self.items.append(item)
        elif (
            self.cells
            or not self.is_plain
            or text.range != ranges.TRUE
            or not self._add(item, [(_code_of(text), CHARACTERS)])
        ):
            return False
        self.cells += int(text.range.low)
        return True

    def _add(self, item: Apply, operands: list[tuple[Expression, Range]]) -> bool:
        """Each operand comes with the constants that may go in the template."""
        if not _is_constant(item) and not self._can_go_first(item, [x for x, _ in operands]):
            return False
        holes = [
            x for x, usual in operands if not (isinstance(x, Constant) and x.range.within(usual))
        ]
        if any(isinstance(each, Constant) for each in holes):
            return False
        if item.primitive in CONTROL_CODES:
            self.template += chr(CONTROL_CODES[item.primitive])
        self.template += "".join(HOLE if x in holes else chr(int(x.range.low)) for x, _ in operands)
        self.values += holes
        self.items.append(item)
        return True

    def _can_go_first(self, item: Apply, values: list[Expression]) -> bool:
        """Whether an item's values can be evaluated before the opening and the earlier items."""
        if not self.items:
            return not self.opens or all(
                map(can_precede_opening, (derive(op.ABS, x) for x in values))
            )
        accepted = _SIGNED if item.primitive is op.AT else BYTE
        if reports(*values) or effects(*values):
            return False
        if not all(ranges.rounded(each.range).within(accepted) for each in values):
            return False
        doubtful = [each for each in self.items if not _is_valid(each)]
        return not any(may_rest_on(value, each) for value in values for each in doubtful)

    @property
    def changes_shapes(self) -> bool:
        switches = (op.TEMPORARY["OVER"], op.TEMPORARY["INVERSE"])
        return any(x.primitive in switches and x.operands[0].range.low for x in self.items)


def _is_constant(item: Apply) -> bool:
    return all(isinstance(each, Constant) for each in item.operands)


def _spoils_colours(item: Apply) -> bool:
    """Whether it is a colour after which the rest of its statement cannot be plain."""
    return item.primitive in _NAMES and item.operands[0].range.low > _usual(item).high


def _usual(colour: Apply) -> Range:
    """The values of a colour item that leave the colours plain."""
    name = _NAMES[colour.primitive]
    return Range(0, 7 if name in ("INK", "PAPER") else int(name in op.PLACED_COLOURS))


def _is_valid(item: Apply) -> bool:
    """Whether an item's own checks can say nothing new of its values."""
    limits = (_ROWS, _COLUMNS) if item.primitive is op.AT else (BYTE,)
    return all(x.range.within(limit) for x, limit in zip(item.operands, limits, strict=False))


def _code_of(character: Expression) -> Expression:
    if applies(character, op.CHR) and character.operands[0].range.within(BYTE):
        return character.operands[0]
    return derive(op.CODE, character)


@contract(needs=Property.RANGES | Property.WEIGHTS | Property.LOWERED)
def stamp_items(program: Program, use: MemoryUse, hot: float) -> None:
    """The busiest blocks come first, for as long as there is room. With `hot` at 0, all count."""
    if not program.uses(op.OPEN_PRINT):
        return
    stamper = _Stamper(program, use)
    called = reachable(entries(program)[1:], local_successors)
    looping = called.union(Loops(program).innermost)
    for block in sorted(program.blocks, key=lambda each: -each.weight):
        runs = block.weight * (_ROUNDS if block in looping else 1)
        stamper.rewrite(block, runs if hot else max(runs, _CELL_SIZE))


class _Stamper:
    def __init__(self, program: Program, use: MemoryUse) -> None:
        self._seen = seen_after(program, use)
        self._room = min(spare_memory(program, use) / 4, _MOST_BYTES)
        self._made: set[tuple[bool, str, Options]] = set()
        self._fonts = Options.ANY_FONT if _changes_font(program, use) else Options.NONE
        self._fonts |= Options.NONE if use.graphics_fixed else Options.ANY_GRAPHICS

    def rewrite(self, block: Block, runs: float) -> None:
        if runs * _STAMP_SAVING < _STAMP_SIZE * _SAVING_A_BYTE or block.end not in self._seen:
            return
        body: list[Statement] = []
        pending = _with_openings_late(block.body)[::-1]
        printing = False  # a block may begin among the colours of a PLOT
        while pending:
            action = action_of(pending[-1])
            if action and action.primitive in (*op.OPENINGS, op.STREAM):
                printing = action.primitive is op.OPEN_PRINT
            found = next(self._stamps(pending, runs), None) if printing and action else None
            stamp, count = found or (pending[-1], 1)
            printing &= bool(found or not action or not _spoils_colours(action))
            body.append(stamp)
            del pending[-count:]
        block.body = body

    def _stamps(self, pending: list[Statement], runs: float) -> Iterator[tuple[Statement, int]]:
        """The stamps that can start here, longest first, each with the statements that it takes."""
        most = len(pending)
        while most and (phrase := _longest_phrase(pending[-most:])).items:
            options = self._options(phrase, runs)
            if options is not None:
                primitive = op.OPEN_STAMP if phrase.opens else op.STAMP
                stamp = derive(primitive, Constant(phrase.template), int(options), *phrase.values)
                yield Do(phrase.statements[0].origin, [stamp]), len(phrase.statements)
            most = len(phrase.statements) - 1

    def _options(self, phrase: _Phrase, runs: float) -> Options | None:
        """None if the phrase cannot be a stamp, or is not worth one. It takes up the room."""
        options = self._seen[phrase.statements[-1]] | self._fonts
        is_constant = phrase.cells and not phrase.template.rstrip("\r").endswith(HOLE)
        is_busy = runs * _CELL_SAVING >= _CELL_SIZE * _SAVING_A_BYTE * phrase.cells
        is_short = phrase.cells <= (_MOST_WRITTEN_OUT if is_busy or not phrase.is_plain else 2)
        if is_constant and is_short:
            options |= Options.WRITTEN_OUT
        if not phrase.is_plain and (
            options & Options.COLOURS or Options.WRITTEN_OUT not in options
        ):
            return None
        if len(phrase.statements) == 1 and Options.WRITTEN_OUT not in options:
            return None  # the library does as well with one item
        if (kind := (phrase.opens, phrase.template, options)) not in self._made:
            size = _STAMP_SIZE + phrase.cells * (
                _CELL_SIZE if Options.WRITTEN_OUT in options else 0
            )
            if size > self._room:
                return None
            self._room -= size
            self._made.add(kind)
        return options


def _longest_phrase(pending: list[Statement]) -> _Phrase:
    phrase = _Phrase()
    for statement in reversed(pending):
        action = action_of(statement)
        if not action or statement.origin != pending[-1].origin:
            break
        if action.primitive is op.OPEN_PRINT and not phrase.statements:
            phrase.opens = True
        elif not phrase.take(action):
            break
        phrase.statements.append(statement)
    return phrase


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


def _changes_font(program: Program, use: MemoryUse) -> bool:
    """A guess. If it is wrong, the stamps fall back on the library."""
    pokes = (node for node in program.expressions() if applies(node, op.POKE))
    spans = (addresses(each.operands[0], use.graphics_fixed) for each in pokes)
    font = range(sysvars.CHARS, sysvars.CHARS + 2)
    return use.chained or any(len(each) <= len(font) and overlap(each, font) for each in spans)
