"""Lowers a busy POINT, ATTR or test of SCREEN$ to a quick look."""

from tapsmith.backends.z80.asm.instructions import Condition
from tapsmith.backends.z80.low.builder import Question
from tapsmith.backends.z80.low.nodes import Operand, Routine
from tapsmith.backends.z80.lower.arguments import arguments, plain_call
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies
from tapsmith.ir.nodes import Apply, Constant, Expression
from tapsmith.ir.ranges import Range

_WORTH_TABLES = 350  # runs, which save a hundredth of a second
_LOOK_UP = Routine(
    "point",
    "e, l ->",
    code="ld h,high pixel_tables / ld d,(hl) / inc h / ld a,(hl) / inc h / ld l,e / or (hl)"
    " / ld e,a / inc h / ld a,(de) / and (hl)",
    keeps_memory=True,
)
_ATTR = Routine(
    "attr",
    "a, e -> a",
    code="rrca / rrca / rrca / ld h,a / and 224 / xor e / ld l,a / ld a,h / and 3 / or 88"
    " / ld h,a / ld a,(hl)",
    keeps_memory=True,
)
_FONT = Range(32, 127)


def screen_question(lower: Lowering, node: Expression) -> Question | None:
    """The answer to `POINT (x,y)`, or to a test of that or SCREEN$ for a constant. Else None."""
    wanted, holds = 0.0, Condition.NZ
    if applies(node, op.EQUAL, op.NOT_EQUAL) and isinstance(other := node.operands[1], Constant):
        wanted, holds = other.range.low, Condition.Z if applies(node, op.EQUAL) else Condition.NZ
        node = node.operands[0]
    if not lower.out.hot or not isinstance(node, Apply):
        return None
    if node.primitive is op.SCREEN_CODE and _FONT.includes(wanted):
        place = coordinates(lower, node)
        if wanted == ord(" "):
            lower.out.call(Routine("screen_is_space", "d, e ->"), *place)
        else:
            lower.out.call(Routine("screen_shows", "d, e, a ->"), *place, (int(wanted),))
        return Question(holds)
    if node.primitive is op.POINT and wanted in (0, 1) and lower.out.block.weight >= _WORTH_TABLES:
        lower.out.call(_LOOK_UP, *coordinates(lower, node, strict=True))
        return ~Question(holds) if wanted else Question(holds)
    return None


def attribute(lower: Lowering, node: Apply, size: int) -> Operand:
    if not lower.out.hot:
        return plain_call(lower, node)
    return lower.out.call(_ATTR, *coordinates(lower, node))


def coordinates(lower: Lowering, node: Apply, strict: bool = False) -> list[Operand]:
    return [lower.byte(each) for each in arguments(lower, node, magnitudes=True, strict=strict)]
