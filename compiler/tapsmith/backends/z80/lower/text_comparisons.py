"""Lowers comparisons of texts. Hot code looks at lengths and first characters in line."""

from tapsmith.backends.z80.asm.instructions import Condition
from tapsmith.backends.z80.low.builder import Question, below, equal, is_zero
from tapsmith.backends.z80.low.nodes import Block, Operand
from tapsmith.backends.z80.lower import addresses, texts
from tapsmith.backends.z80.lower.addresses import CHARACTERS
from tapsmith.backends.z80.lower.choices import first_that_holds
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.numbers import AFTER_SUBTRACTION, carrying_if_equal
from tapsmith.backends.z80.lower.routines import routine
from tapsmith.backends.z80.lower.views import View, has_view, view
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, commute, derive, effects, is_removable
from tapsmith.ir.nodes import Apply, Constant, Expression

_EQUALITIES = (op.EQUAL, op.NOT_EQUAL)
_LONGEST_UNROLLED = 4  # characters of a constant that are compared one by one
_ALIKE = 1 / 8  # how often two texts are taken to start with the same character


def is_in_line(lower: Lowering, node: Apply) -> bool:
    """Whether `branch` can take an operation."""
    if not (node.primitive in op.TEXT_COMPARISONS and lower.out.hot):
        return False
    others = [each for each in node.operands if not has_view(lower, each)]
    is_equality = op.TEXT_COMPARISONS[node.primitive] in _EQUALITIES
    return not others or (is_equality and len(others) == 1 and _is_code(others[0]))


def _is_code(text: Expression) -> bool:
    """Whether it is one character, which can be evaluated out of turn."""
    return applies(text, op.CHR) and is_removable(text) and not effects(text)


def question(lower: Lowering, node: Apply) -> Question:
    if is_in_line(lower, node):
        holds = (lambda yes, no: branch(lower, node, yes, no), lambda: (1,))
        return ~is_zero(first_that_holds(lower, [holds], lambda: (0,), 1))
    test, (left, right) = op.TEXT_COMPARISONS[node.primitive], node.operands
    if test in _EQUALITIES:
        left, right = (right, left) if isinstance(left, Constant) else (left, right)
        if isinstance(right, Constant) and texts.is_inline(right):
            inline = texts.inline_text(str(right.value))
            lower.call("text_equals_inline", lower.text(left), inline=inline)
            return Question(AFTER_SUBTRACTION[test])
    elif test not in AFTER_SUBTRACTION and commute(left, right):
        test, left, right = op.MIRRORED[test], right, left
    called, second = routine("text_compare"), texts.second_of_pair(lower, left, right)
    if test in AFTER_SUBTRACTION:
        lower.out.call(called, second)
        return Question(AFTER_SUBTRACTION[test])
    lower.out.call(carrying_if_equal(called), second)
    return Question(Condition.C if test is op.AT_MOST else Condition.NC)


def branch(lower: Lowering, node: Apply, yes: Block, no: Block) -> None:
    test, operands = op.TEXT_COMPARISONS[node.primitive], node.operands
    if test in (op.NOT_EQUAL, op.AT_LEAST, op.AT_MOST):
        test, yes, no = op.OPPOSITE[test], no, yes
    for code, text in (operands, operands[::-1]):
        if _is_code(code):
            _branch_if_character(lower, view(lower, text), code, yes, no)
            return
    if test is op.EQUAL and isinstance(operands[0], Constant):
        operands = operands[::-1]
    left, right = (view(lower, each) for each in operands)
    if test is op.EQUAL:
        literal = str(operands[1].value) if isinstance(operands[1], Constant) else ""
        _branch_if_equal(lower, left, right, literal, yes, no)
    else:
        _branch_if_less(lower, *((left, right) if test is op.LESS else (right, left)), yes, no)


def _branch_if_character(
    lower: Lowering, text: View, code: Expression, yes: Block, no: Block
) -> None:
    _leave_if(lower, _question(lower, op.NOT_EQUAL, text.length, Constant(1)), no)
    (found,) = _first_characters(lower, [addresses.pointer(lower, text.start)])
    lower.out.branch(equal(found, texts.code(lower, code)), yes, no)


def _branch_if_equal(
    lower: Lowering, left: View, right: View, literal: str, yes: Block, no: Block
) -> None:
    """`literal` is the right side, if that is a constant."""
    out = lower.out
    _leave_if(lower, _question(lower, op.NOT_EQUAL, left.length, right.length), no)
    if 0 < len(literal) <= _LONGEST_UNROLLED:
        pointer = addresses.pointer(lower, left.start)
        for index, character in enumerate(literal):
            found = out.load(out.add(pointer, index), 1, CHARACTERS)
            _leave_if(lower, ~equal(found, (ord(character),)), no)
        out.jump(yes)
        return
    length = max(left.length, right.length, key=lambda each: (each.range.low, -each.range.high))
    _leave_if(lower, _question(lower, op.EQUAL, length, Constant(0)), yes)
    pointers = [addresses.pointer(lower, each.start) for each in (left, right)]
    _leave_if(lower, ~equal(*_first_characters(lower, pointers)), no)
    out.block.weight *= _ALIKE
    lower.call("text_same", *pointers, lower.word(length))
    out.branch(Question(Condition.Z), yes, no)


def _branch_if_less(lower: Lowering, left: View, right: View, yes: Block, no: Block) -> None:
    out = lower.out
    _leave_if(lower, _question(lower, op.EQUAL, right.length, Constant(0)), no)
    _leave_if(lower, _question(lower, op.EQUAL, left.length, Constant(0)), yes)
    pointers = [addresses.pointer(lower, each.start) for each in (left, right)]
    first, second = _first_characters(lower, pointers)
    _leave_if(lower, below(first, second), yes)
    _leave_if(lower, ~equal(first, second), no)
    if left.length.range.constant and left.length.range == right.length.range:
        lower.call("text_same", *pointers, lower.word(left.length))
    else:
        out.push(pointers[0] + lower.word(left.length))
        lower.call("text_compare", pointers[1] + lower.word(right.length))
    out.branch(Question(Condition.C), yes, no)


def _question(lower: Lowering, test: op.Primitive, *lengths: Expression) -> Question | None:
    """None if the test cannot hold."""
    node = derive(test, *lengths)
    return lower.question(node) if node.range.high else None


def _leave_if(lower: Lowering, question: Question | None, target: Block) -> None:
    if question:
        lower.out.branch(question, target, onward := lower.out.new_block())
        lower.out.start(onward)


def _first_characters(lower: Lowering, pointers: list[Operand]) -> list[Operand]:
    return [lower.out.load(each, 1, CHARACTERS) for each in pointers]
