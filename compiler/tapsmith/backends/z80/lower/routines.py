"""How generated code calls the library: which routine, and with which registers.

A signature is written as for a pattern. A number is "a hl de", a long "hl de" and a text "de bc".

A primitive that has no rule of its own is a call of the routine of its name. Unless that is listed
here, it takes words in HL and then DE, a byte in A, and a number or a text in its usual registers.
It gives a byte in A, a word in HL, or else a number or a text.
"""

from functools import cache

from tapsmith.backends.z80.low.nodes import Routine
from tapsmith.ir import primitives as op
from tapsmith.ir.linear import fits_word
from tapsmith.ir.ranges import ANY, BYTE, LENGTH, WORD

N, LONG, TEXT = "a hl de", "hl de", "de bc"
COPY_UP, COPY_DOWN = (Routine(each, "de, hl, bc ->", code=each) for each in ("ldir", "lddr"))
_FUNCTIONS = (op.NEGATE, op.ABS, op.SGN, op.INT, op.SQR, op.LN, op.EXP, op.RND)
_TRIGONOMETRY = (op.SIN, op.COS, op.TAN, op.ASN, op.ACS, op.ATN)

#: The results of these depend only on their operands.
_PURE = {
    "multiply_bytes look_up_product": "h, e -> hl",
    "multiply_word_byte": "de, a -> hl, a",
    "multiply_word_signed": "de, a -> hl",
    "multiply_words": "hl, de -> hl",
    "multiply_long multiply_signed_long": f"hl, de -> {LONG}",
    "multiply_long_word": f"{LONG}, bc -> {LONG}",
    "divide_bytes": "h, e -> h, a",
    "divide_word_byte": "hl, e -> hl, a",
    "divide_words divide_signed": "hl, de -> hl, de",
    "divide_long_word divide_long_any_word": f"{LONG}, bc -> {LONG}, bc",
    "divide_long_long": f"{LONG}, bc, a -> de, hl, a",
    "shift_right": f"{LONG}, a -> {LONG}",
    "negate_long": f"{LONG} -> {LONG}",
    "sign_of_signed sign_of_word whole_root": "hl -> a",
    "split_signs": "hl, de -> e, d, bc",
    "text_from_char": f"a -> {TEXT}",
}
_OTHERS = {
    # Numbers.
    "num_square": f"{N} -> {N}",
    "num_add num_subtract num_subtract_from num_multiply num_power": f"{N}, bc -> {N}",
    "multiply_by_table_0 multiply_by_table_1 multiply_by_table_2": f"{N}, bc -> {N}",
    "num_divide num_divide_into num_floor_divide": f"{N}, bc -> {N}",
    "num_compare num_compare_reversed num_store num_to_rom": f"{N}, bc ->",
    "num_negate num_abs num_sgn num_int": f"{N} -> {N}",
    "num_scale multiply_by_ones": f"{N}, c -> {N}",
    "num_load num_from_word": f"hl -> {N}",
    "num_from_long": f"{LONG} -> {N}",
    "multiply_integers": f"hl, de -> {N}",
    "num_to_word num_to_signed num_to_bits": f"{N} -> hl",
    "num_to_byte num_to_magnitude": f"{N} -> a",
    "num_to_long": f"{N} -> {LONG}",
    "num_to_text": f"{N} -> {TEXT}",
    "num_test print_num print_whole": f"{N} ->",
    "read_number": f"-> {N}",
    "num_copy num_add_to check_subscript beep_raw": "hl, de ->",
    "store_integer": "hl, bc ->",
    "long_store": f"{LONG}, bc ->",
    "rnd_below usr small_whole": "hl -> hl",
    "rnd_below_byte": "a -> a",
    "is_undefined": "hl ->",
    # Texts. Those in _POPS take their first from the stack.
    "text_join text_keep val_text": f"{TEXT} -> {TEXT}",
    "text_compare text_overwrite text_equals_inline tape_name disk_save_name": f"{TEXT} ->",
    "text_slice": f"de, hl -> {TEXT}",
    "text_same": "de, hl, bc ->",
    "text_copy": "de, hl, bc ->",
    "temp_put": "de, hl, bc -> de",
    "text_from": f"{TEXT}, hl -> {TEXT}",
    "text_char": f"{TEXT}, hl -> hl",
    "text_code": f"{TEXT} -> a",
    "text_load word_to_text signed_to_text": f"hl -> {TEXT}",
    "text_assign text_assign_literal text_narrow text_append text_array_assign": f"hl, {TEXT} ->",
    "text_append_char text_prepend_char array_begin array_dim poke_checked": "hl, a ->",
    "read_text": f"-> {TEXT}",
    "usr_text": f"{TEXT} -> hl",
    "val": f"{TEXT} -> {N}",
    # The screen.
    "print_text": f"{TEXT} ->",
    "print_char print_byte": "a ->",
    "print_word print_signed draw_arc circle": "hl ->",
    "print_at print_open_at": "d, e ->",
    "place_char open_place_char": "d, e, hl, c, b ->",
    "place_text open_place_text": "d, e, hl, c ->",
    "plot plot_plain": "e, d ->",
    "draw draw_plain draw_ready": "e, d, bc ->",
    "point": "e, d -> a",
    "attr screen_code": "d, e -> a",
    "screen_text": f"d, e -> {TEXT}",
    # The rest of the machine.
    "save_program": "hl -> a",
    "beep randomize_usr clear spin pace_turn": "hl ->",
    "pace_lock pace_wait": "a ->",
    "open_stream play_string": f"a, {TEXT} ->",
    "beep_from_table": f"{TEXT}, a ->",
    "copy_quickly": "de, hl, bc ->",
    "fill_bytes fill_quickly fill_rows": "de, a, bc ->",
    "push_blocks": "hl, a, b ->",
    "find_line": "hl, de -> hl",
    "usr_in_print": "hl, bc, de -> hl",
    "tape_code": "a, c, hl, de ->",
    "disk_code": "a, hl, de ->",
    "tape_array disk_array": "a, hl, c ->",
}
_POPS = dict.fromkeys(("text_join", "text_compare", "text_overwrite", "text_slice"), 2)

_KEEP_MEMORY = ("text_same", "text_equals_inline", "text_code", "point", "attr", "rnd_below_byte")

ROUTINES = {
    name: Routine(
        name, signature, signatures is _PURE, _POPS.get(name, 0), keeps_memory=name in _KEEP_MEMORY
    )
    for signatures in (_PURE, _OTHERS)
    for names, signature in signatures.items()
    for name in names.split()
}

#: The primitives whose routines have other names.
_NAMES = {
    **{each: f"num_{each.name}" for each in (*_FUNCTIONS, *_TRIGONOMETRY)},
    op.OPEN_PRINT: "print_open",
    op.OPEN_PRINT_AT: "print_open_at",
    op.OPEN_LPRINT: "print_open_printer",
    op.OPEN_INPUT: "input_open",
    op.OPEN_GRAPHICS: "graphics_open",
    op.CLOSE_INPUT: "input_close",
    op.STREAM: "print_stream",
    op.NEWLINE: "print_newline",
    op.COMMA: "print_comma",
    op.AT: "print_at",
    op.TAB: "print_tab",
    op.PLAIN_PLOT: "plot_plain",
    op.SCREEN: "screen_text",
    op.INKEY: "inkey_text",
    op.IN: "port_in",
    op.LOCK_TURN: "pace_lock",
}


def routine(name: str) -> Routine:
    """One that is not listed takes nothing and gives nothing."""
    return ROUTINES.get(name) or Routine(name)


@cache
def routine_for(primitive: op.Primitive) -> Routine:
    name = _NAMES.get(primitive, primitive.name)
    if name in ROUTINES:
        return ROUTINES[name]
    pairs, inputs = ["hl", "de"], []
    for parameter in primitive.takes:
        if parameter.accepts:
            inputs.append(pairs.pop(0) if parameter.accepts == WORD else "a")
        else:
            inputs.append(TEXT if parameter.type is op.Type.TEXT else N)
    return Routine(name, f"{', '.join(inputs)} -> {result_registers(primitive)}")


@cache
def result_registers(primitive: op.Primitive) -> str:
    if primitive.gives is not op.Type.NUMBER:
        return TEXT if primitive.gives else ""
    known = primitive.rule(
        *(LENGTH if x.type is op.Type.TEXT else x.accepts or ANY for x in primitive.takes)
    )
    return "a" if known.within(BYTE) else "hl" if fits_word(known) else N
