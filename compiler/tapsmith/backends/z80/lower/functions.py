"""Lowers calls of FN, and the other operations that can run code of the program's own."""

from tapsmith.backends.z80.asm.instructions import Symbol
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.nodes import Operand, Routine
from tapsmith.backends.z80.lower import lifetimes
from tapsmith.backends.z80.lower.assignments import assign_number
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.routines import TEXT, N, routine
from tapsmith.ir.expressions import load
from tapsmith.ir.linear import fits_word
from tapsmith.ir.nodes import Apply, Expression, Function, Invoke, walk
from tapsmith.ir.primitives import Type
from tapsmith.ir.ranges import WORD
from zxruntime.machine import sysvars

_NUMBER_MARK = b"\x0e"
_NOTE_SITE = Routine("note_site", code="ld hl,skip / skip: / ld (noted_site),hl")


def function_label(function: Function) -> str:
    return f"fn_{function.name.replace('$', '_s')}"


def registers_of(function: Function) -> str:
    body = function.body
    return TEXT if body.type is Type.TEXT else "hl" if fits_word(body.range) else N


def invoke(lower: Lowering, node: Invoke) -> Operand:
    """Calls a function, with its arguments in its own variables.

    A later argument may call the same function, and then none is stored until all are evaluated.
    """
    function = node.function
    is_nested = any(isinstance(each, Invoke) for each in walk(*node.operands[1:]))
    numbers, texts = {}, {}
    for index, (parameter, value) in enumerate(
        zip(function.parameters, node.operands, strict=True)
    ):
        if value.type is Type.TEXT:
            later = *node.operands[index + 1 :], function.body
            texts[parameter] = lifetimes.text_to_keep(lower, value, *later)
        elif is_nested:
            numbers[parameter] = lower.evaluated(value)
        else:
            assign_number(lower, parameter, value)
    for parameter, value in numbers.items():
        assign_number(lower, parameter, value)
    for parameter, text in texts.items():
        share_text(lower, lower.storage.scalars[parameter].symbol, text)
    if node.reports or lifetimes.makes_temporaries(lower, function.body):  # it may run out of room
        _note_site(lower)
    called = Routine(function_label(function), f"-> {registers_of(function)}")
    return lower.out.call(called, reads=lower.scope.read_by(node, *function.parameters))


def share_text(lower: Lowering, owner: Symbol, text: Operand) -> None:
    """Points a string variable at characters that it does not own."""
    lower.store_fixed(owner, text[:2])
    lower.store_fixed(owner + 2, text[2:])


def read(lower: Lowering, node: Apply) -> Operand:
    called = routine("read_text" if node.type is Type.TEXT else "read_number")
    if not lower.scope.data.computed:
        return lower.out.call(called)
    _note_site(lower)
    return lower.out.call(called, reads=lower.scope.read_by(node))


def _note_site(lower: Lowering) -> None:
    """Shared code gives its reports in the name of the statement that was last noted."""
    if lower.out.site:
        lower.out.call(_NOTE_SITE if lower.out.hot else routine("note_site"))


def call_with_parameters(lower: Lowering, name: str, node: Expression, operand: Operand) -> Operand:
    """Inside a function, VAL and machine code find its parameters through DEFADD."""
    function, reads = lower.function, lower.scope.read_by(node)
    if not (function and function.parameters):
        return lower.out.call(routine(name), operand, reads=reads)
    lower.store_fixed(sysvars.DEFADD, low.constant(_parameter_list(lower, function)))
    result = lower.out.call(routine(name), operand, reads=reads)
    lower.store_fixed(sysvars.DEFADD, low.constant(0))
    return result


def after_machine_code(lower: Lowering) -> None:
    """A PEEK may want what a new interrupt routine leaves, as the ROM is too slow to beat it."""
    if lower.scope.peeks:
        lower.call("await_new_interrupt")


def _parameter_list(lower: Lowering, function: Function) -> Symbol:
    """Fills in a copy of what DEF FN has between its brackets."""
    entries = [each.name.encode() + _NUMBER_MARK + bytes(5) for each in function.parameters]
    start = place = lower.scope.buffer(b",".join(entries) + b")" + function.name.encode())
    for parameter, entry in zip(function.parameters, entries, strict=True):
        slot = place + (len(entry) - 5)
        if parameter.type is Type.TEXT:
            owner = lower.storage.scalars[parameter].symbol
            share_text(lower, slot + 1, lower.load_fixed(owner, 2) + lower.load_fixed(owner + 2, 2))
        elif (value := load(parameter, lower.storage.values[parameter])).range.within(WORD):
            lower.store_fixed(slot, low.constant(0))  # machine code may have used these bytes
            lower.store_fixed(slot + 2, lower.word(value))
            lower.store_fixed(slot + 4, (0,))
        else:
            lower.call("num_to_rom", lower.number(value), low.constant(slot))
        place += len(entry) + 1
    return start
