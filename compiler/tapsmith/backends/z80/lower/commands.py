"""Lowers the operations that give no value: printing, drawing, sound, memory and the tape."""

from collections.abc import Callable
from functools import partial

from tapsmith.analysis.memory.pokes import disturbs_screen, only_sets_caps_lock
from tapsmith.analysis.memory.use import poke_needs_guard
from tapsmith.backends.z80.asm.instructions import Symbol
from tapsmith.backends.z80.link.objects import Form
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.nodes import Operand, Routine
from tapsmith.backends.z80.lower import data, drawing, functions, general, texts
from tapsmith.backends.z80.lower.addresses import Address
from tapsmith.backends.z80.lower.arguments import arguments, as_word, checked, plain_call
from tapsmith.backends.z80.lower.assignments import store_at
from tapsmith.backends.z80.lower.interop import assign_integer, put_word, set_word, store_integer
from tapsmith.backends.z80.lower.lifetimes import text_to_keep
from tapsmith.backends.z80.lower.lowering import Lowering
from tapsmith.backends.z80.lower.routines import COPY_DOWN, COPY_UP, routine, routine_for
from tapsmith.backends.z80.lower.stamps import stamp
from tapsmith.backends.z80.storage.memory_map import UNDEFINE_ALL
from tapsmith.backends.z80.storage.places import encode
from tapsmith.ir import interop, ranges
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, derive
from tapsmith.ir.linear import fits_word
from tapsmith.ir.nodes import Apply, Constant, Expression, Transfer
from tapsmith.ir.primitives import Primitive, Type
from zxruntime.basic.numbers.functions import beeper_arguments
from zxruntime.machine import sysvars
from zxruntime.machine.pace import SPEED_PARTS
from zxruntime.machine.reports import BasicError
from zxruntime.machine.state import CLOCK_HZ

_TAPE_VERBS = {primitive: op.TAPE_VERBS.index(verb) for verb, primitive in op.TAPE_CODE.items()}
_OUT = Routine("out", "bc, a ->", code="out (c),a")
_FORGET_IF_VARIABLE = Routine(
    "screen_forget", "a ->", code=f"cp {sysvars.STRMS // 256} / call z,screen_forget"
)
_POLL = Routine("poll_held", code="ld a,(held_rows) / or a / call nz,poll_held", keeps_memory=True)
_LONG_BLOCK = 200  # bytes, from which a quick routine repays its start
# As in pacing.asm: a spin, a unit of pace_wait, and the call of that.
_SPIN_TSTATES, _WAIT_TSTATES, _WAIT_OVERHEAD = 26, 2064, 500
# A minute of T-states. A wait's code grows with its length, and the estimate for functions that
# call each other can be years.
_LONGEST_SPEND = 60 * CLOCK_HZ


def command(lower: Lowering, node: Apply) -> None:
    _RULES.get(node.primitive, plain_call)(lower, node)


def _print_text(lower: Lowering, node: Apply) -> None:
    (text,) = node.operands
    if isinstance(text, Constant) and texts.is_inline(text):
        _print_literal(lower, str(text.value))
    elif applies(text, op.TEXT_AND) and isinstance(text.operands[0], Constant):
        out, chosen, done = lower.out, lower.out.new_block(), lower.out.new_block()
        lower.branch(text.operands[1], chosen, done)
        out.start(chosen)
        _print_text(lower, derive(op.PRINT_TEXT, text.operands[0]))
        out.jump(done)
        out.start(done)
    elif text.range == ranges.TRUE:
        lower.call("print_char", texts.code(lower, text))
    else:
        lower.call("print_text", lower.text(text))


def _print_literal(lower: Lowering, text: str) -> None:
    if len(text) > 1 + lower.out.hot:
        lower.call("print_inline", inline=texts.inline_text(text))
        return
    for character in text:
        if character == "\r":
            lower.call("print_newline")
        else:
            lower.call("print_char", (ord(character),))


def _open_print_text(lower: Lowering, node: Apply) -> None:
    (text,) = node.operands
    assert isinstance(text, Constant)
    if lower.out.hot and text.range.high < 3:
        lower.call("print_open")
        _print_literal(lower, str(text.value))
    else:
        lower.call("print_open_inline", inline=texts.inline_text(str(text.value)))


def _print_plain(lower: Lowering, node: Apply) -> None:
    (text,) = node.operands
    assert isinstance(text, Constant)
    start = "print_open" if node.primitive is op.OPEN_PRINT_PLAIN else "print"
    kind = "line" if str(text.value).endswith("\r") else "plain"
    lower.call(f"{start}_{kind}", inline=texts.inline_text(str(text.value)))


def _place_text(lower: Lowering, node: Apply) -> None:
    text = node.operands[-1]
    assert isinstance(text, Constant)
    plain_call(lower, node, inline=texts.inline_text(str(text.value)))


def _print_number(lower: Lowering, node: Apply) -> None:
    (number,) = node.operands
    if number.range.within(ranges.BYTE):
        lower.call("print_byte", lower.byte(number))
    elif fits_word(number.range):
        lower.call("print_word" if number.range.low >= 0 else "print_signed", lower.word(number))
    else:
        is_float = lower.scope.is_fractional(number) or lower.forms.is_long(number)
        name = "print_num" if is_float else "print_whole"
        lower.call(name, lower.number(number))


def _with_numbers(name: str, lower: Lowering, node: Apply) -> None:
    """Calls a routine with the address of a row of general numbers."""
    if all(isinstance(each, Constant) for each in node.operands):
        values = (encode(each.range.low, Form.GENERAL) for each in node.operands)
        place = lower.scope.literal(b"".join(values))
    else:
        place = lower.scratch(len(node.operands))
        for index, operand in enumerate(node.operands):
            lower.store_number(place + index * Form.GENERAL.size, operand)
    lower.call(name, low.constant(place))


def _rough_step(lower: Lowering, node: Apply) -> None:
    """A whole constant goes in floating form, which saves converting it."""
    (value,) = node.operands
    if isinstance(value, Constant) and lower.out.hot:
        lower.out.call(routine_for(node.primitive), general.load(lower, value))
    else:
        plain_call(lower, node)


def _beep(lower: Lowering, node: Apply) -> None:
    if ready := _constant_note(node):
        lower.call("beep_raw", *map(low.constant, ready))
    else:
        _with_numbers("beep", lower, node)


def _constant_note(beep: Apply) -> tuple[int, int] | None:
    if not all(isinstance(each, Constant) for each in beep.operands):
        return None
    try:
        return beeper_arguments(*(each.range.low for each in beep.operands))
    except BasicError:
        return None


def _poke(lower: Lowering, node: Apply) -> None:
    use, wanted = lower.scope.use, node.operands[0]
    address, value = arguments(lower, node)
    if poke_needs_guard(use, wanted):
        lower.call("poke_checked", lower.word(address), lower.byte(value))
        return
    pointer = store_at(lower, Address(0, address, low.MACHINE), lower.byte(value))
    if not disturbs_screen(use, wanted) or only_sets_caps_lock(node):
        return
    if wanted.range.high - wanted.range.low < 256:
        lower.call("screen_forget")
    else:
        lower.out.call(_FORGET_IF_VARIABLE, pointer[1:])


def _poll_scrolls(lower: Lowering, node: Apply) -> None:
    lower.out.call(_POLL if lower.out.hot else routine("poll_scrolls"))


def _write_port(lower: Lowering, node: Apply) -> None:
    port, value = arguments(lower, node)
    lower.out.call(_OUT, lower.word(port), lower.byte(value))


def _copy(lower: Lowering, node: Apply) -> None:
    is_long = node.operands[-1].range.high > _LONG_BLOCK
    upwards = routine("copy_quickly") if lower.out.hot or is_long else COPY_UP
    called = upwards if node.primitive is op.COPY_UP else COPY_DOWN
    lower.out.call(called, *map(lower.word, node.operands))


def _fill(lower: Lowering, node: Apply) -> None:
    start, value, count = arguments(lower, node)
    fill(lower, lower.word(start), lower.byte(value), count)


def fill(lower: Lowering, start: Operand, value: Operand, count: Expression) -> None:
    name = "fill_quickly" if count.range.high > _LONG_BLOCK else "fill_bytes"
    lower.call(name, start, value, lower.word(count))


def _restore(lower: Lowering, node: Apply) -> None:
    (line,), table = arguments(lower, node), lower.scope.data
    if not table.is_read:
        lower.discard(line)
    elif isinstance(line, Constant):
        lower.store_fixed(data.POINTER, low.constant(table.first_from(line.range.low)))
    else:
        item = lower.call("find_line", lower.word(line), low.constant(data.LINES))
        lower.store_fixed(data.POINTER, item)


def _randomize(lower: Lowering, node: Apply) -> None:
    (seed,) = node.operands
    if isinstance(seed, Apply) and applies(seed, op.USR):
        plain_call(lower, seed, "randomize_usr")
        functions.after_machine_code(lower)
    else:
        plain_call(lower, node)


def _clear(lower: Lowering, node: Apply) -> None:
    lower.out.call(routine("clear"), as_word(lower, *node.operands), reads=())
    lower.out.call(Routine(UNDEFINE_ALL), reads=())


def _open_stream(lower: Lowering, node: Apply) -> None:
    stream, name = lower.evaluated(node.operands[0]), lower.text(node.operands[1])
    lower.call("open_stream", lower.byte(checked(lower, stream, ranges.BYTE)), name)


def _with_file_name(lower: Lowering, node: Apply) -> None:
    lower.call("tape_name", lower.text(node.operands[0]))
    lower.call(node.primitive.name)


def _tape_code(lower: Lowering, node: Apply) -> None:
    lower.call("tape_name", lower.text(node.operands[0]))
    given = [as_word(lower, each) for each in node.operands[1:]]
    missing: list[Operand] = [(None, None)] * (2 - len(given))
    lower.call("tape_code", (_TAPE_VERBS[node.primitive],), (len(given),), *given, *missing)


def _disk_code(lower: Lowering, node: Apply) -> None:
    loads = node.primitive is op.DISK_CODE["LOAD"]
    lower.call("tape_name" if loads else "disk_save_name", lower.text(node.operands[0]))
    given = [as_word(lower, each) for each in node.operands[1:]]
    lower.call("disk_code", (int(loads),), *given, *[low.constant(0)] * (2 - len(given)))


def _play(lower: Lowering, node: Apply) -> None:
    for voice, string in enumerate(node.operands):
        lower.call(
            "play_string", (voice,), text_to_keep(lower, string, *node.operands[voice + 1 :])
        )
    lower.call("play")


def transfer(lower: Lowering, statement: Transfer) -> None:
    variable = statement.variable
    lower.call("tape_name", lower.text(statement.operands[0]))
    kind = 0xC0 if variable.type is Type.TEXT else 0x80  # as the ROM marks an array's name
    lower.call(
        "disk_array" if statement.ram_disk else "tape_array",
        (op.TAPE_VERBS.index(statement.verb),),
        low.constant(lower.storage.arrays[variable].descriptor),
        (kind | ord(variable.name[0]) & 0x1F,),
    )


def _spend(lower: Lowering, node: Apply) -> None:
    spins = int(min(node.operands[0].range.low, _LONGEST_SPEND)) // _SPIN_TSTATES
    for left in range(spins, 0, -65535):
        lower.call("spin", low.constant(min(left, 65535)))


def _start_turn(lower: Lowering, node: Apply) -> None:
    lower.call("pace_turn", low.constant(round(node.operands[0].range.low * SPEED_PARTS)))


def _spend_in_turn(lower: Lowering, node: Apply) -> None:
    units = round((node.operands[0].range.low - _WAIT_OVERHEAD) / _WAIT_TSTATES)
    for left in range(units, 0, -255):
        lower.call("pace_wait", (min(left, 255),))


_RULES: dict[Primitive, Callable[[Lowering, Apply], object]] = {
    op.PRINT_TEXT: _print_text,
    op.OPEN_PRINT_TEXT: _open_print_text,
    op.PRINT_PLAIN: _print_plain,
    op.OPEN_PRINT_PLAIN: _print_plain,
    op.PLACE_TEXT: _place_text,
    op.OPEN_PLACE_TEXT: _place_text,
    op.STAMP: stamp,
    op.OPEN_STAMP: stamp,
    op.PRINT_NUMBER: _print_number,
    **dict.fromkeys(drawing.LINES, drawing.draw),
    op.READY_PLOT: drawing.ready_plot,
    **dict.fromkeys((op.COLOURED_PLOT, op.COLOURED_DRAW), drawing.coloured),
    op.ARC: partial(_with_numbers, "draw_arc"),
    op.CIRCLE: partial(_with_numbers, "circle"),
    op.BEEP: _beep,
    **{each: _rough_step for each in op.ROUGH_STEPS if each.takes == (op.NUMBER,)},
    op.POKE: _poke,
    interop.STORE_INTEGER: store_integer,
    interop.ASSIGN_INTEGER: assign_integer,
    interop.PUT_WORD: put_word,
    interop.BEGIN_STATEMENT: partial(set_word, Symbol("current_record")),
    interop.NOTE_JUMP: partial(set_word, sysvars.NEWPPC),
    op.POLL_SCROLLS: _poll_scrolls,
    op.OUT: _write_port,
    op.COPY_UP: _copy,
    op.COPY_DOWN: _copy,
    op.FILL: _fill,
    op.RESTORE: _restore,
    op.RANDOMIZE: _randomize,
    op.CLEAR: _clear,
    op.OPEN_STREAM: _open_stream,
    op.SPEND: _spend,
    op.START_TURN: _start_turn,
    op.SPEND_IN_TURN: _spend_in_turn,
    op.PLAY: _play,
    **dict.fromkeys(_TAPE_VERBS, _tape_code),
    **dict.fromkeys(op.DISK_CODE.values(), _disk_code),
    **dict.fromkeys((op.LOAD_PROGRAM, op.VERIFY_PROGRAM, op.DISK_ERASE), _with_file_name),
    **dict.fromkeys(op.DISK_PROGRAM.values(), _with_file_name),
}
