"""VAL and VAL$."""

import re

from zxruntime.basic import costs, emulated
from zxruntime.basic.context import context
from zxruntime.basic.exact import Number, wrap
from zxruntime.basic.numbers import NUMERAL, from_literal
from zxruntime.basic.strings import to_codes

SIMPLE_NUMBER = re.compile(rf" *([-+]?) *({NUMERAL.pattern}) *")
SIMPLE_STRING = re.compile(r'"([^"\r]*)"')


def val(text: str) -> Number:
    """The value of a numeric expression, which may use the program's variables."""
    if not (match := SIMPLE_NUMBER.fullmatch(text)):
        return wrap(emulated.evaluate_number(to_codes(text)))
    context.credit -= costs.NUMERAL_CHARACTER * len(text)
    size = from_literal(match[2])
    return wrap(-size if match[1] == "-" else size)


def val_str(text: str) -> str:
    """VAL$."""
    match = SIMPLE_STRING.fullmatch(text)
    return match[1] if match else emulated.evaluate_string(to_codes(text))
