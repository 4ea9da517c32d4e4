"""The operations with which mixed running works on the interpreter's own variables and state.

Each is the library routine of the same name. Words are passed in HL and then DE, a byte in A, any
other number in N, and a text in DE and BC.

A *slot* is the address of a word that points at a variable, and a *record* is the address of what
is known of a statement. To *retry* is to leave the compiled code and have the interpreter run the
current statement from its start.
"""

from collections.abc import Callable

from tapsmith.ir import ranges
from tapsmith.ir.primitives import (
    ANY_REPORT,
    BYTE,
    NUMBER,
    SIGNED,
    TEXT,
    WORD,
    Effect,
    Parameter,
    Primitive,
    Type,
    command,
    primitive,
)

ALL: list[Primitive] = []


def _command(name: str, *takes: Parameter) -> Primitive:
    ALL.append(command(name, *takes, reports=ANY_REPORT))
    return ALL[-1]


def _value(
    name: str,
    *takes: Parameter,
    gives: ranges.Range | Callable[..., ranges.Range] = ranges.ANY,
    type: Type = Type.NUMBER,
    reports: str = "",
    effects: Effect = Effect.ACTS,
) -> Primitive:
    ALL.append(primitive(name, *takes, gives=gives, type=type, reports=reports, effects=effects))
    return ALL[-1]


def _up_to(_: ranges.Range, most: ranges.Range) -> ranges.Range:
    return ranges.Range(0, most.high) if most.within(ranges.WORD) else ranges.WORD


ENTRY_NUMBER = _value("entry_number", gives=ranges.WORD)  # of the statement to start at
BEGIN_STATEMENT = _command("begin_statement", WORD)  # its record
POLL = _command("poll")  # retries if BREAK is down, or the GO SUB stack is near the compiled code

# These leave the compiled code, and never return.
RETRY = _command("retry")
LEAVE_AFTER_LINE = _command("leave_after_line")
LEAVE_FOR_LINE = _command("leave_for_line", WORD)
LEAVE_BY_RETURN = _command("leave_by_return")
LEAVE_BY_CLEAR = _command("leave_by_clear")  # all but its CLS, with its operand in the loop parts

# These take what a slot holds, and retry if there is no such variable.
NEED_VARIABLE = _command("need_variable", WORD)
NEED_ARRAY = _command("need_array", WORD, BYTE)  # and its rank
SLOT_NUMBER = _value("slot_number", WORD, reports=ANY_REPORT)
#: These two also retry unless the variable is in the ROM's integer form, and the result is at most
#: their second operand. The second adds half of that, rounded up, so that it can be negative.
SLOT_WORD = _value("slot_word", WORD, WORD, gives=_up_to, reports=ANY_REPORT)
SLOT_BIASED_WORD = _value("slot_biased_word", WORD, WORD, gives=_up_to, reports=ANY_REPORT)
NUMBER_AT = _value("number_at", WORD, effects=Effect.OBSERVES)
WORD_AT = _value("word_at", WORD, gives=ranges.WORD, effects=Effect.OBSERVES)
TEXT_AT = _value(  # an address and a length
    "text_at", WORD, WORD, gives=ranges.LENGTH, type=Type.TEXT, effects=Effect.OBSERVES
)
OFFSET = _value(  # a subscript less one, given its dimension
    "subscript_offset", WORD, WORD, gives=ranges.WORD, reports="3", effects=Effect.OBSERVES
)
SMALL_NUMERAL = _value("small_numeral", TEXT, gives=ranges.Range(0, 9999), reports=ANY_REPORT)
CAREFUL_PEEK = _value("careful_peek", WORD, gives=ranges.BYTE, reports=ANY_REPORT)
CAREFUL_POKE = _command("careful_poke", WORD, SIGNED)
POKE_SETTING = _command("poke_setting", WORD, SIGNED)

PUT_WORD = _command("put_word", WORD, WORD)  # at a constant address in the tables
ASSIGN_INTEGER = _command("assign_integer", NUMBER, WORD)  # of 16 bits, given what a slot holds

# Any other assignment aims at its target, and then stores a value there.
AIM_AT_SLOT = _command("aim_at_slot", WORD)
AIM_AT = _command("aim_at", WORD)  # the byte before a number, or a character itself
STORE_NUMBER = _command("store_number", NUMBER)
STORE_INTEGER = _command("store_integer_form", NUMBER)  # one whose form has not been noted
STORE_CHARACTER = _command("store_character", BYTE)
AIM_AT_STRING = _command("aim_at_string", WORD)  # a slot; it also retries if memory is short
NEED_ROOM_FOR_ANY_TEXT = _command("need_room_for_any_text")
STORE_STRING = _command("store_string", TEXT)  # it retries if there is no room for a long text
AIM_AT_TEXT = _command("aim_at_text", WORD, WORD)  # an address and a length, which are fixed
SLICE_TARGET = _command("slice_target", WORD, WORD)
OVERWRITE_TARGET = _command("overwrite_target", TEXT)
START_READING = _command("start_reading")  # so that a retry reads the same items again
STORE_DATUM = _command("store_datum")
DATUM_TEXT = _value("datum_text", gives=ranges.BYTE, type=Type.TEXT, reports=ANY_REPORT)
RESTORE_DATA = _command("restore_data", WORD)
RETRY_FIRST_CALL = _command("retry_first_call")
STORE_USR = _command("store_usr", WORD)
SEED_FROM_USR = _command("seed_from_usr", WORD)
# The machine code of a USR in a PRINT may take the items that follow it. It is shown the text
# between two addresses, which is either those items or numerals that have their values.
USR_IN_PRINT = _value("usr_in_print", WORD, WORD, WORD, gives=ranges.WORD, reports=ANY_REPORT)

# The ROM keeps a whole number as an integer or as a float, according to how it was made. These
# give their operand, and work out its form on a stack of bits that STORE_NUMBER looks at.
NOTED_SLOT_NUMBER = _value("noted_slot_number", WORD, reports=ANY_REPORT)
NOTED_NUMBER_AT = _value("noted_number_at", WORD)
NOTE_FLOAT = _value("note_float", NUMBER)  # pushes whether it is not zero
NOTE_WHOLE = _value("note_whole", NUMBER)  # pushes whether it is too big for an integer
NOTE_RESULT = _value("note_result", NUMBER)  # of a sum or product with one noted operand
NOTE_JOINT_RESULT = _value("note_joint_result", NUMBER)  # with two

LEAVE_PAST_LOOP = _command("leave_past_loop")  # after a FOR whose body is skipped
START_LOOP = _value("start_loop", WORD, gives=ranges.BOOLEAN, reports=ANY_REPORT)  # 0 to skip
#: NEXT, given the slot and the record that it usually goes back to. It is 0 if the loop has ended
#: and 1 to go back there. To go anywhere else, it leaves.
STEP_LOOP = _value("step_loop", WORD, WORD, gives=ranges.BOOLEAN, reports=ANY_REPORT)
#: RETURN, if it would go to this record. It is 1 if so, and otherwise does nothing.
RETURN_TO = _value("return_to", WORD, gives=ranges.BOOLEAN)
NOTE_JUMP = _command("note_jump", WORD)  # sets NEWPPC, which a POKE to NSPPC would jump by
PUSH_RETURN = _command("push_return")  # GO SUB, without its jump
