"""Finds how many of a PRINT's items can be done as one, and in what order their values allow."""

from dataclasses import dataclass, field

from tapsmith.ir import primitives as op
from tapsmith.ir import ranges
from tapsmith.ir.expressions import action_of, applies, derive, effects, may_rest_on, reports
from tapsmith.ir.nodes import Apply, Constant, Expression, Statement
from tapsmith.ir.ranges import BYTE, Range
from tapsmith.ir.stamps import CONTROL_CODES, HOLE, SPECIAL_VALUES, USUAL_VALUES
from tapsmith.optimise.printing import CHARACTERS, are_characters, can_precede_opening

_ROWS, _COLUMNS, _SIGNED = Range(0, 21), Range(0, 31), Range(-255, 255)
_LONGEST = 32
_MOST_VARYING_COLOURS = 2  # as they are passed in H and L


@dataclass
class Phrase:
    """Items that follow each other: an AT and colours, then characters, then a new line."""

    statements: list[Statement] = field(default_factory=list)
    opens: bool = False
    items: list[Apply] = field(default_factory=list)
    template: str = ""
    values: list[Expression] = field(default_factory=list)
    colours: dict[op.Primitive, int | None] = field(default_factory=dict)  # None if it varies
    cells: int = 0
    has_constant_text: bool = False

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
        return item.primitive in USUAL_VALUES and self._take_colour(item)

    def _take_colour(self, item: Apply) -> bool:
        (value,), usual = item.operands, USUAL_VALUES[item.primitive]
        if isinstance(value, Constant):
            allowed = value.range if value.value in SPECIAL_VALUES[item.primitive] else usual
            is_taken = self._add(item, [(value, allowed)])
        else:
            has_register = [*self.colours.values()].count(None) < _MOST_VARYING_COLOURS
            is_taken = bool(usual.high and has_register) and self._add(item, [(value, usual)])
        if is_taken:
            self.colours[item.primitive] = int(value.value) if isinstance(value, Constant) else None
        return is_taken

    def _take_text(self, item: Apply) -> bool:
        """Constant texts join up. A character that varies stands alone."""
        (text,) = item.operands
        if not isinstance(text, Constant):
            is_single = not self.cells and text.range == ranges.TRUE
            if not (is_single and self._add(item, [(_code_of(text), CHARACTERS)])):
                return False
            self.cells = 1
            return True
        codes = str(text.value)
        if self.cells and not self.has_constant_text:
            return False
        if not (codes and are_characters(codes) and self.cells + len(codes) <= _LONGEST):
            return False
        self.template += codes
        self.items.append(item)
        self.cells += len(codes)
        self.has_constant_text = True
        return True

    def _add(self, item: Apply, operands: list[tuple[Expression, Range]]) -> bool:
        """Each operand comes with the constants that may go in the template."""
        if any(isinstance(x, Constant) and not x.range.within(usual) for x, usual in operands):
            return False
        holes = [each for each, _ in operands if not isinstance(each, Constant)]
        if holes and not self._can_go_first(item, holes):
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
            return not self.opens or all(can_precede_opening(derive(op.ABS, x)) for x in values)
        accepted = _SIGNED if item.primitive is op.AT else BYTE
        if reports(*values) or effects(*values):
            return False
        if not all(ranges.rounded(each.range).within(accepted) for each in values):
            return False
        doubtful = [each for each in self.items if not _is_valid(each)]
        return not any(may_rest_on(value, each) for value in values for each in doubtful)


def longest_phrase(statements: list[Statement]) -> Phrase:
    """The one that starts with the first of these. It may have no items."""
    phrase = Phrase()
    for statement in statements:
        action = action_of(statement)
        if not action or statement.origin != statements[0].origin:
            break
        if action.primitive is op.OPEN_PRINT and not phrase.statements:
            phrase.opens = True
        elif not phrase.take(action):
            break
        phrase.statements.append(statement)
    return phrase


def _is_valid(item: Apply) -> bool:
    """Whether an item's own checks can say nothing new of its values."""
    limits = (_ROWS, _COLUMNS) if item.primitive is op.AT else (BYTE,)
    return all(x.range.within(limit) for x, limit in zip(item.operands, limits, strict=False))


def _code_of(character: Expression) -> Expression:
    if applies(character, op.CHR) and character.operands[0].range.within(BYTE):
        return character.operands[0]
    return derive(op.CODE, character)
