"""Lowers values that a branch picks: `a AND c` is a or nothing, and `a OR c` is 1 or a."""

from collections.abc import Callable, Iterable

from tapsmith.backends.z80.low.builder import temporaries
from tapsmith.backends.z80.low.nodes import Block, Operand, lanes_of
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import commute
from tapsmith.ir.nodes import Apply, Constant, Expression


def choose(
    lower: Lowering, node: Apply, size: int, evaluate: Callable[[Expression], Operand]
) -> Operand:
    """`evaluate` gives so many bytes."""
    out, (value, condition) = lower.out, node.operands
    otherwise = Constant("" if node.type is op.Type.TEXT else int(node.primitive is op.OR))
    if not commute(value, condition):
        value = lower.evaluated(value)
    chosen, done, result = out.new_block(), out.new_block(), temporaries(size)
    # With the other result in place beforehand, a small constant needs only one way with any code.
    refused = done if isinstance(value, Constant) and size <= 2 else out.new_block()
    if refused is done:
        out.copy(result, evaluate(otherwise))
    lower.branch(condition, *((refused, chosen) if node.primitive is op.OR else (chosen, refused)))
    out.start(chosen)
    out.copy(result, evaluate(value))
    out.jump(done)
    if refused is not done:
        out.start(refused)
        lower.discard(value)
        out.copy(result, evaluate(otherwise))
        out.jump(done)
    out.start(done)
    return lanes_of(result)


def first_that_holds(
    lower: Lowering,
    cases: Iterable[tuple[Callable[[Block, Block], None], Callable[[], Operand]]],
    otherwise: Callable[[], Operand],
    size: int,
    is_rare_otherwise: bool = False,
) -> Operand:
    """Each case is a branch, to one block if it holds and another if not, and then its value."""
    out, results, done = lower.out, temporaries(size), lower.out.new_block()
    for branch, value in cases:
        holds, fails = out.new_block(), out.rare_block() if is_rare_otherwise else out.new_block()
        branch(holds, fails)
        out.start(holds)
        out.copy(results, value())
        out.jump(done)
        out.start(fails)
    out.copy(results, otherwise())
    out.jump(done)
    out.start(done)
    return lanes_of(results)
