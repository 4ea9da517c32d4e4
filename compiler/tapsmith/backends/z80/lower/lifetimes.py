"""How long the characters of a text last."""

from tapsmith.backends.z80.low.nodes import Operand
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, walk_calls
from tapsmith.ir.nodes import Constant, Expression, Invoke, walk
from tapsmith.ir.primitives import Type

_PARTS = (op.SLICE, op.SLICE_FROM, op.CHARACTER, op.TEXT_AND, op.REOPENED)
_TEMPORARY = (op.JOIN, op.STR, op.VAL_TEXT, op.INPUT_TEXT, op.INPUT_LINE)
_WRITE_DIGITS = (op.STR, *op.EVALUATORS, *op.READERS)  # these may overwrite those of a STR$


def makes_temporaries(lower: Lowering, *roots: Expression) -> bool:
    nodes = list(walk_calls(*roots))
    makers = [*_TEMPORARY]
    if lower.scope.data.computed:
        makers += op.READERS
    if any(isinstance(node, Invoke) and node.type is Type.TEXT for node in nodes):
        makers += _WRITE_DIGITS  # text_to_keep copies a function's result before these
    return any(applies(node, *makers) for node in nodes)


def uses_free_heap(lower: Lowering, *roots: Expression) -> bool:
    """Whether these may put anything in the free heap, as temporaries and VAL do."""
    users = op.JOIN, *op.EVALUATORS, *(op.READERS if lower.scope.data.computed else ())
    if any(isinstance(node, Invoke) or applies(node, *users) for node in walk(*roots)):
        return True
    # text_to_keep may copy the digits of one STR$ there, to save them from a second.
    return any(sum(applies(node, op.STR) for node in walk(root)) > 1 for root in roots)


def text_to_keep(lower: Lowering, node: Expression, *later: Expression) -> Operand:
    """A text that outlasts the `later` expressions. STR$'s digits last only until the next."""
    text, whole = lower.text(node), _whole_of(node)
    relays = applies(whole, op.READ_TEXT) or isinstance(whole, Invoke)
    # Only a statement that makes temporaries releases them, so no other may keep a copy.
    may_be_digits = applies(whole, op.STR) or (relays and makes_temporaries(lower, whole))
    if may_be_digits and any(applies(each, *_WRITE_DIGITS) for each in walk_calls(*later)):
        return lower.call("text_keep", text)
    return text


def lasts(lower: Lowering, node: Expression) -> bool:
    """Whether its characters never move, so that a variable can share them."""
    whole = _whole_of(node)
    if applies(whole, op.READ_TEXT):
        return not lower.scope.data.computed
    is_fixed = isinstance(whole, Constant) or applies(whole, op.CHR, op.INKEY, op.SCREEN)
    return is_fixed and not makes_temporaries(lower, node)


def _whole_of(node: Expression) -> Expression:
    while applies(node, *_PARTS):
        node = node.operands[0]
    return node
