"""The values in assembly text, which may depend on labels that have no address yet."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

from tapsmith.backends.z80.asm.instructions import Part, Symbol, Value, interned


class AssemblyError(Exception):
    """A fault in the library or in generated code, never in the user's program."""


@dataclass(frozen=True, slots=True, init=False, eq=False)
class Formula(Symbol):
    """What a plain Symbol cannot say, such as the distance between labels. `name` is the sign."""

    left: Value
    right: Value

    def __new__(
        cls, name: str, offset: int = 0, part: Part = Part.WHOLE, left: Value = 0, right: Value = 0
    ) -> Self:
        return interned(cls, name, offset, part, left, right)

    def __add__(self, offset: int) -> "Formula":
        return replace(self, offset=self.offset + offset)


# Each sign's precedence, which is pasmo's, and its meaning.
_OPERATORS: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "|": (1, operator.or_),
    "&": (2, operator.and_),
    "+": (3, operator.add),
    "-": (3, operator.sub),
    "*": (4, operator.mul),
    "/": (4, operator.floordiv),
    "%": (4, operator.mod),
    "<<": (4, operator.lshift),
    ">>": (4, operator.rshift),
}
_TOKEN = re.compile(r"""'.'|"."|\$[0-9a-fA-F]+|(?<![\w)])%[01]+|\w+|<<|>>|\S""")


def evaluate(value: Value, symbols: Mapping[str, int]) -> int:
    if isinstance(value, int):
        return value
    if isinstance(value, Formula):
        apply = _OPERATORS[value.name][1]
        base = apply(evaluate(value.left, symbols), evaluate(value.right, symbols))
    elif value.name in symbols:
        base = symbols[value.name]
    else:
        raise AssemblyError(f"{value.name} is not defined")
    return _part(base + value.offset, value.part)


def names_in(value: Value) -> Iterator[str]:
    if isinstance(value, Formula):
        yield from names_in(value.left)
        yield from names_in(value.right)
    elif isinstance(value, Symbol):
        yield value.name


def parse_value(text: str, look_up: Callable[[str], Value]) -> Value:
    """`look_up` gives the meaning of each name, and of `$`."""
    if text.isdecimal():
        return int(text)
    tokens = _TOKEN.findall(text)[::-1]
    try:
        value = _expression(tokens, 1, look_up)
    except (IndexError, ValueError):
        raise AssemblyError(f"cannot read the value {text!r}") from None
    if tokens:
        raise AssemblyError(f"unexpected {tokens[-1]!r} in {text!r}")
    return value


def _expression(tokens: list[str], level: int, look_up: Callable[[str], Value]) -> Value:
    value = _term(tokens, look_up)
    while tokens and tokens[-1] in _OPERATORS and _OPERATORS[tokens[-1]][0] >= level:
        sign = tokens.pop()
        value = _combine(sign, value, _expression(tokens, _OPERATORS[sign][0] + 1, look_up))
    return value


def _term(tokens: list[str], look_up: Callable[[str], Value]) -> Value:
    token = tokens.pop()
    if token == "(":
        value = _expression(tokens, 1, look_up)
        if tokens.pop() != ")":
            raise ValueError(token)
        return value
    if token in ("-", "+", "~"):
        return _combine("+" if token == "+" else "-", -(token == "~"), _term(tokens, look_up))
    if token in ("low", "high"):
        value, part = _expression(tokens, 1, look_up), Part(token)
        if isinstance(value, int):
            return _part(value, part)
        return (
            replace(value, part=part) if value.part is Part.WHOLE else Formula("+", 0, part, value)
        )
    if token == "$" or token.isidentifier():
        return look_up(token)
    return _literal(token)


def _literal(token: str) -> int:
    if len(token) == 3 and token[0] in "'\"":
        return ord(token[1])
    if token[0] in "$%":
        return int(token[1:], 16 if token[0] == "$" else 2)
    return int(token, 16 if token.startswith("0x") else 10)


def _combine(sign: str, left: Value, right: Value) -> Value:
    if isinstance(right, int):
        if isinstance(left, int):
            return _OPERATORS[sign][1](left, right)
        if sign in ("+", "-") and left.part is Part.WHOLE:
            return left + (right if sign == "+" else -right)
    return Formula(sign, left=left, right=right)


def _part(number: int, part: Part) -> int:
    if part is Part.WHOLE:
        return number
    return (number >> 8 if part is Part.HIGH else number) & 0xFF
