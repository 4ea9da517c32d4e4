"""LIST, which prints the tokenised program that is in memory."""

import re

from zxruntime.basic.context import current
from zxruntime.basic.numbers.exact import Numeric, word_of
from zxruntime.basic.screen.channels import select, stream_of
from zxruntime.basic.screen.output import AFTER_SPACE, send
from zxruntime.machine.sysvars import E_PPC, FLAGS, FLAGS2, PROG, TV_FLAG

_IN_QUOTES = 4  # a bit of FLAGS2
_LAST_LINE = 0x3FFF  # a higher number is the start of the variables
_LINE = re.compile(rb"(?:\x0e.{5}[^\r]?|[^\r])*\r?", re.DOTALL)
_HIDDEN_NUMBER = re.compile(rb"\x0e.{5}(.)", re.DOTALL)


def list_program(line: Numeric = 0, stream: Numeric = 2) -> None:
    """LIST, or with stream 3 LLIST."""
    context = current()
    machine, memory = context.machine, context.memory
    memory[TV_FLAG] = 0
    select(memory, stream_of(stream))
    first = word_of(line) & _LAST_LINE
    machine.set_word(E_PPC, first)
    address = machine.word(PROG)
    while _number_at(address) < first:
        address += 4 + machine.word(address + 2)
    while (number := _number_at(address)) <= _LAST_LINE:
        # The ROM looks for the ENTER, whatever length the line claims.
        body = _LINE.match(memory, address + 4)
        assert body is not None
        send(memory, _four_places(number) + b">" * (number == first))
        memory[FLAGS] = memory[FLAGS] & ~AFTER_SPACE | (number == first)
        send(memory, text := _HIDDEN_NUMBER.sub(rb"\1", body[0]))
        memory[FLAGS2] = memory[FLAGS2] & ~_IN_QUOTES | text.count(b'"') % 2 * _IN_QUOTES
        address = body.end()


def _number_at(address: int) -> int:
    high_first = current().memory[address : address + 2]
    return int.from_bytes(high_first, "big") if len(high_first) == 2 else _LAST_LINE + 1


def _four_places(number: int) -> bytes:
    """The thousands have one character, even past 9."""
    thousands, rest = divmod(number, 1000)
    return b"%c%03d" % (ord("0") + thousands, rest) if thousands else b"%4d" % rest
