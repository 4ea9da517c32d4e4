"""Programs in which the ROM finds a place other than the one that the listing suggests."""

from dataclasses import replace

import pytest

from tapsmith.source.reader import read_text
from tapsmith.source.text.listing import list_source
from tests.oracle.differential import assert_same

TARGETS = ("z80-2", "python")
SLOT = b"\x0e\0\0\0\0\0"
DATA, DEF_FN, DIM, NEXT, PRINT = (f"\\{{{code}}}" for code in (228, 206, 233, 243, 245))

UNSORTED = {
    "two PRINTs": "0 PRINT 1\n0 PRINT 2;\n0 PLOT 1,1\n0 BORDER 1\n0 INPUT ;\n0 PRINT 3",
    "NEXT goes to the first line": "0 PRINT 1: PRINT 2\n0 FOR i=1 TO 3: PRINT i\n"
    "5 IF PEEK 23689<15 THEN STOP\n6 NEXT i",
    "NEXT lands in another loop": "1 FOR i=1 TO 2: PRINT i;: NEXT i: IF i>5 THEN STOP\n"
    "1 FOR i=7 TO 8: PRINT -i: NEXT i",
    "NEXT finds too few statements": "1 CLS\n1 CLS : CLS : FOR i=1 TO 2: PRINT i: NEXT i",
    "NEXT finds a later line": "9 CLS\n1 FOR i=1 TO 2: PRINT i\n10 NEXT i",
    "NEXT lands on THEN": "1 IF 0 THEN CLS\n1 FOR i=1 TO 2: PRINT i: NEXT i",
    "a skipped FOR finds a later line": "9 FOR i=1 TO 0\n1 NEXT i\n10 PRINT 1",
    "a skipped FOR goes backwards": "1 LET a=0: PRINT a: LET a=a+1: IF a>2 THEN STOP\n"
    "1 FOR i=1 TO 0: NEXT i",
    "RETURN goes to the first line": "1 LET a=0: PRINT a: LET a=a+1: IF a>2 THEN STOP\n"
    "1 GO SUB 5: PRINT 9\n5 RETURN",
    "RETURN finds a later line": "9 CLS\n1 GO SUB 20\n20 IF PEEK 1=0 THEN RETURN\n"
    "30 IF PEEK 1 THEN RETURN\n40 RETURN",
    "RESTORE stops at a later line": "10 RESTORE 30: READ a: PRINT a\n50 CLS\n20 DATA 1\n60 DATA 2",
    "a computed jump among them": "1 FOR k=1 TO 14: PRINT k;: GO TO k*10-5\n"
    + "".join(f"{n} PRINT -{n};: IF RND<.5 THEN NEXT k\n" for n in range(10, 130, 10))
    + "25 PRINT 0: IF RND<.7 THEN GO TO 130-k*8\n130 IF k<9 THEN NEXT k",
    "a report in the second": "0 PRINT 1\n0 PRINT 1/0",
}

DAMAGED = {
    "junk after FOR": r"1 \{raw}FOR i=1 TO 3!" "\n2 NEXT i",
    "junk after a FOR that is not reached": "1 STOP\n" r"2 \{raw}FOR i=1 TO 3!" "\n3 NEXT i",
    "junk after a skipped FOR": r"1 \{raw}FOR i=1 TO 0!" "\n2 NEXT i: PRINT 2",
    "junk ends a FOR's search": r"1 \{raw}FOR i=1 TO 0!x" "\n2 NEXT i: PRINT 2",
    "junk after NEXT": "1 FOR i=1 TO 3: PRINT i\n" r"2 \{raw}NEXT i!",
    "junk after another NEXT": "1 FOR i=1 TO 0\n" r"2 \{raw}NEXT j!x" "\n3 NEXT i",
    "a NEXT of a long name": "1 FOR i=1 TO 0\n" r"2 \{raw}NEXT it: PRINT 2",
    "junk after DIM": r'1 LET a$="x": PRINT a$' "\n" r"2 \{raw}DIM a$(2,2)!",
    "junk after GO SUB": r"1 \{raw}GO SUB 5!: PRINT 1: STOP" "\n5 RETURN",
    "THEN after GO SUB": r"1 \{raw}GO SUB 5 THEN PRINT 1" "\n5 RETURN",
    "an open quote after GO SUB": r'1 \{raw}GO SUB 5": PRINT 1' "\n2 STOP\n5 RETURN",
    "REM after GO SUB": rf'1 \{{raw}}GO SUB 5 REM x:{PRINT}"y"' "\n2 STOP\n5 RETURN",
    "junk among PRINT's items": r'1 \{raw}PRINT "a";AT 2,2;"b",1+',
    "junk among INPUT's items": r'1 \{raw}INPUT "a";!',
    "an argument too many": r"1 \{raw}GO TO 2,3" "\n" r"2 \{raw}PLOT 1,1,1",
    "junk for DRAW's angle": r"1 \{raw}DRAW 9,9,!",
    "junk among READ's targets": r"1 \{raw}READ a,b,(: DATA 1",
    "junk after an item": r"1 \{raw}DATA 1,2!" "\n2 DATA 3: READ a,b,c: PRINT a;b;c",
    "junk ends READ's search": r"1 \{raw}DATA 1!x" "\n2 DATA 3: READ a: PRINT a: READ a",
    "THEN after DATA": r"1 \{raw}READ a: PRINT a: DATA 1 THEN CLS",
    "a stray number mark": r"1 \{raw}PRINT PI\{14};1",
    "NEXT in a REM": f'1 FOR i=1 TO 0\n2 REM x:{NEXT}i:{PRINT}"a":{DIM}a$(\\{{167}})\n3 NEXT i',
    "NEXT in a REM's quotes": f'1 FOR i=1 TO 0\n2 REM ":{NEXT}i:{PRINT}"a"\n3 NEXT i',
    "DATA in a REM": f'1 REM :{DATA}"x","y"\n2 READ a$,b$,c$: PRINT a$;b$;c$: DATA "z"',
    "DEF FN in a REM": f'1 REM :{DEF_FN}a$()="x"\n2 DEF FN a$()="y": PRINT FN a$()',
    "ENTER in a REM ends READ's search": "1 REM \\{13}x\n2 DATA 1: READ a",
    "RESTORE gets past it": '1 REM \\{13}x\n2 DATA "a": RESTORE 2: READ a$: PRINT a$\n'
    "3 RESTORE : READ a$",
    "ENTER in a REM ends FN's search": "1 REM \\{13}x\n2 DEF FN a()=1: PRINT FN a()",
    "a number mark hides the next line": "1 REM \\{14}\n2 DATA 1: DATA 2: READ a: PRINT a",
    "a number mark in a string": '1 PRINT "\\{22}\\{14}\\{0}a": GO SUB 5: PRINT 1: STOP\n5 RETURN',
    "GO SUB as statement 127": "1 " + ":" * 126 + "GO SUB 5\n2 STOP\n5 RETURN : PRINT 5",
    "FOR as statement 127": "1 " + ":" * 126 + "FOR i=1 TO 3\n2 PRINT i: NEXT i: PRINT i",
    "a skip to statement 127": "1 FOR i=2 TO 1: PRINT 1" + ":" * 125 + "NEXT i\n2 PRINT i",
}

CALLS = '1 PRINT "a": DEF FN f(x,y)=x+y: DEF FN g(a$)=LEN a$: PRINT "b"\n2 PRINT FN {}'
DEFINITIONS = {
    "no slots, and no call": ('f(1,2)"', SLOT, b""),
    "no slots": ("f(1,2)", SLOT + b",y" + SLOT, b",y"),
    "no second slot": ("f(1,2)", b"y" + SLOT, b"y"),
    "a space before the slot": ("f(1,2)", b"(x", b"(x "),
    "spaces elsewhere": ("f(1,2)", SLOT + b",y" + SLOT + b")=", SLOT + b" , Y" + SLOT + b" ) = "),
    "colour codes": ("f(1,2)", b"\xcef(", b"\xce\x10\x02F\x11\x06(\x12\x01"),
    "old arguments in the slots": ("f(1,2)", SLOT + b",", b'\x0e:"\r\xcb),'),
    "a long name": ("f(1,2)", b"\xcef(", b"\xcefoo("),
    "a long parameter": ("f(1,2)", b"(x", b"(xx"),
    "a long string parameter": ('g("abc")', b"(a$", b"(answer$"),
    "junk after the value": ("f(1,2)", b"x+y", b"x+y!"),
    "junk in the value": ("f(1,2)", b"x+y", b"!"),
    "another sign": ("f(1,2)", b"=x+y", b"-x+y"),
    "a value of the other type": ('g("abc")', b"=\xb1a$", b"=a$"),
    "an operand of the other type": ('g("abc"): LET z=FN g("d")', b"=\xb1a$", b"=a$"),
}

LOOP = '10 PRINT "a": PRINT "b"\n20 PRINT i;\n30 NEXT i: FOR i=8 TO 9: PRINT i;: NEXT i\n'


@pytest.mark.parametrize("name", UNSORTED)
def test_repeated_and_unsorted_lines(name):
    assert_same("Verbatim\n" + UNSORTED[name], TARGETS)


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_and_remarks(name):
    assert_same(DAMAGED[name], TARGETS)


@pytest.mark.parametrize("name", DEFINITIONS)
def test_definitions_that_the_editor_did_not_write(name):
    call, old, new = DEFINITIONS[name]
    source = read_text(CALLS.format(call).replace('FN f(1,2)"', "2"))
    first, second = (program := source.programs[0]).lines
    assert old in first.body
    lines = [replace(first, body=first.body.replace(old, new), is_typed=False), second]
    assert_same(list_source(replace(source, parts=[replace(program, lines=lines)])), TARGETS)


def saved_loop(line, statement):
    """`i` is 1, on its way to 3."""
    numbers = b"".join(bytes([0, 0, value, 0, 0]) for value in (1, 3, 1))
    return b"\xe9" + numbers + line.to_bytes(2, "little") + bytes([statement])


@pytest.mark.parametrize(
    "place",
    [(10, 0), (10, 1), (10, 2), (10, 3), (10, 4), (15, 0), (15, 2), (30, 3), (40, 0), (10, 200)],
    ids=str,
)
def test_a_saved_loop_goes_back_to_wherever_it_says(place):
    assert_same(f"Auto 20\nVariables {saved_loop(*place).hex()}\n{LOOP}", TARGETS)


def test_a_loop_that_only_saved_loops_lead_to_is_analysed_in_finite_time():
    loops = saved_loop(0, 3) + b"\xea" + saved_loop(10, 2)[1:]
    lines = "0 IF RND<.5 THEN GO TO 0\n0 NEXT i: PRINT FN f(2);: NEXT j\n0 READ a\n10 NEXT i\n"
    lines += "10 IF RND<.5 THEN GO TO 10: IF RND<.5 THEN GO TO 0"
    assert_same(f"Verbatim\nAuto 0\nVariables {loops.hex()}\n{lines}", TARGETS)


@pytest.mark.parametrize("damage", ["21c9", "82030001" + "0000", "41ff7f"])
def test_saved_variables_before_damage_are_kept(damage):
    assert_same(f"Auto 1\nVariables 610000070000{damage}\n1 PRINT a", TARGETS)


def test_a_saved_variable_with_a_damaged_name_is_harmless():
    variables = b"\x7b\0\0\1\0\0" + b"\xa1 =\xa8\0\0\1\0\0" + b"\x61\0\0\7\0\0"
    assert_same(f"Auto 1\nVariables {variables.hex()}\n1 PRINT VAL CHR$ 97", TARGETS)
