"""Memory, ports, sound and the statements that end a program."""

from typing import NoReturn

from zxruntime.basic import costs
from zxruntime.basic.context import current
from zxruntime.basic.numbers.exact import Numeric, raw, signed_byte_of, word_of
from zxruntime.basic.numbers.functions import beeper_arguments
from zxruntime.basic.paging import follow_paging, in_128_basic
from zxruntime.basic.scope import forget_variables
from zxruntime.basic.screen.channels import cls, empty_printer_buffer
from zxruntime.basic.workspace import set_variables
from zxruntime.machine.charset import FIRST_KEYWORD, FIRST_UDG
from zxruntime.machine.reports import BasicError, InterpreterNeeded
from zxruntime.machine.rom import ROM_SIZE
from zxruntime.machine.sysvars import P_RAMT, RAMTOP, STKEND, UDG
from zxruntime.machine.world import VOLATILE, RunEnded

_UDG_LETTERS = {
    name: index
    for index in range(FIRST_KEYWORD - FIRST_UDG)
    for name in (chr(ord("a") + index), chr(ord("A") + index), chr(FIRST_UDG + index))
}


def peek(address: Numeric) -> int:
    if type(address) is not int or not 0 <= address <= 65535:
        address = word_of(address)
    context = current()
    if address in context.watched:
        if address in VOLATILE:
            return context.world().peek(address)
        if context.guard:
            context.guard.check_read(address)
        address = context.machine.home(address)
    return context.memory[address]


def poke(address: Numeric, value: Numeric) -> None:
    if type(value) is not int or not 0 <= value <= 255:
        value = signed_byte_of(value) & 255
    if type(address) is not int or not 0 <= address <= 65535:
        address = word_of(address)
    context = current()
    if address in context.watched:
        context.world()  # or frames that have already passed would be added to the new FRAMES
        if context.guard:
            context.guard.write(address, bytes([value]))
        else:
            context.memory[context.machine.home(address)] = value
        follow_paging()
    elif address >= ROM_SIZE:
        context.memory[address] = value


def store(address: int, data: bytes) -> None:
    """Write to memory for a LOAD."""
    context = current()
    (context.guard or context.machine).write(address, data)
    follow_paging()


def fetch(address: int, size: int) -> bytes:
    """Read memory for a SAVE or a VERIFY."""
    context = current()
    if context.guard:
        context.guard.check_read(address, size)
    return context.machine.read(address, size)


def udg(letter: str) -> int:
    """`USR "a"`: the address of a user-defined graphic."""
    if letter not in _UDG_LETTERS:
        raise BasicError("A")
    return current().machine.word(UDG) + 8 * _UDG_LETTERS[letter] & 0xFFFF


def read_port(port: Numeric) -> int:
    """IN."""
    return current().world().read_port(word_of(port))


def write_port(port: Numeric, value: Numeric) -> None:
    """OUT."""
    number = word_of(port)
    current().world().write_port(number, signed_byte_of(value) & 255)
    if not number & 2:  # the paging port answers only these
        follow_paging()


def beep(seconds: Numeric, pitch: Numeric) -> None:
    context = current()
    context.credit -= costs.BEEP
    if note := beeper_arguments(raw(seconds), raw(pitch)):
        context.world().beep(*note)
    context.renew_credit()


def pause(frames: Numeric) -> None:
    """Wait for so many fiftieths of a second (0 is for ever), or until a key is pressed."""
    context = current()
    context.world().pause(word_of(frames))
    context.renew_credit()


def clear(ramtop: Numeric = 0) -> None:
    """Clear the screen, forget the module's declared variables, and perhaps move RAMTOP."""
    machine = current().machine
    top = word_of(ramtop) or machine.word(RAMTOP)
    forget_variables()
    set_variables(b"")
    cls()
    if not machine.word(STKEND) + 50 < top <= machine.word(P_RAMT):
        raise BasicError("M")
    machine.set_ramtop(top)


def line_number(number: Numeric) -> int:
    """The target of a computed GO TO or GO SUB."""
    if (line := word_of(number)) >= 0xF000:
        raise BasicError("B")
    return line


def copy() -> None:
    """COPY, with no printer attached."""
    if not in_128_basic():  # which keeps its own variables in the printer's buffer
        empty_printer_buffer(current().memory)


def fail(code: str) -> NoReturn:
    """Give a report, such as "P". Unlike `raise`, this can stand in an expression."""
    raise BasicError(code)


def needs_interpreter(reason: str) -> NoReturn:
    """Stop with an error, before a statement that Python cannot do."""
    raise InterpreterNeeded(reason)


def stop() -> NoReturn:
    raise BasicError("9")


def end() -> NoReturn:
    """Finish with `0 OK`."""
    raise BasicError("0")


def new() -> NoReturn:
    raise RunEnded("reset")
