"""Hot code assigns, slices and compares strings in line, and gives the ROM's results."""

import pytest

from tests.oracle.differential import assert_same

ZERO = "1 LET z=PEEK 23681\n"  # which the compiler cannot know
LISTINGS = {
    "a queue that is eaten from the front, while the heap is collected": """
        10 LET a$="abcdefg": LET b$="": FOR i=1 TO 400
        20 LET c$=a$(1): LET a$=a$(2 TO ): LET a$=a$+c$+CHR$ (65+i-26*INT (i/26))
        30 LET b$=a$+a$: IF i/3=INT (i/3) THEN LET a$=a$(3+z TO )
        40 NEXT i: PRINT LEN a$;a$;b$( TO 40)""",
    "first characters that are dropped, from a block of several pages and from a constant": """
        10 LET a$="abcdefghi": FOR i=1 TO 6: LET a$=a$+a$: NEXT i: LET b$="the quick brown fox"
        20 FOR i=1 TO 580: LET a$=a$(2 TO ): LET b$=b$(2 TO ): LET c$=STR$ i+a$
        30 IF b$="" THEN LET b$="jumps over the dog": PRINT LEN a$;(a$+"  ")( TO 2);
        40 IF i=256 THEN LET a$=a$+"!"
        50 NEXT i: FOR i=1 TO 99: LET u$=u$(2 TO ): NEXT i""",
    "a string that is narrowed to nothing, and across pages": """
        10 LET a$="xy": FOR i=1 TO 9: LET a$=a$+a$(LEN a$)+a$(2 TO ): NEXT i
        20 FOR i=1 TO 99: LET a$=a$(i+z TO ): LET b$=a$+"!": PRINT LEN a$;a$( TO LEN a$>0);: NEXT i
        30 LET a$=a$+"end": PRINT a$;b$""",
    "a narrowed constant is not written to": """
        10 FOR i=1 TO 3: LET a$="a long constant": LET a$=a$(i TO 9): LET a$=a$+"+"
        20 LET a$(2)="*": PRINT a$: NEXT i""",
    "a piece names the variable that is assigned": """
        10 LET a$="abc": LET b$="de": FOR i=1 TO 4: LET a$=b$+a$(2 TO )+a$(1)
        20 LET b$=b$(2 TO )+b$+a$(i): LET a$=a$+(a$ AND i=2)+("-" AND i>z+2)
        30 PRINT a$'b$: NEXT i""",
    "a piece that uses the free heap": """
        10 DEF FN d$(x$)=x$+x$: LET a$="1": FOR i=1 TO 4
        20 LET b$=a$+FN d$(a$)+STR$ VAL (a$+"0")+a$: LET a$=a$+STR$ i
        30 PRINT b$;a$+"/"+b$: NEXT i""",
    "slices that run backwards": """
        10 LET a$="abcdef": FOR i=1 TO 7: FOR j=0 TO 6: LET b$=a$(i+z TO j)
        20 PRINT b$;LEN a$(i TO j+z);a$(i+z TO );".";: NEXT j: NEXT i: PRINT a$(z+900 TO 3)""",
    "a slice that starts at 0": '10 LET a$="abc": FOR i=2 TO 0 STEP -1: PRINT a$(i TO z+2): NEXT i',
    "a slice past the end": '10 LET a$="abc": FOR i=1 TO 5: LET b$=a$(2 TO i): PRINT b$: NEXT i',
    "order": """
        10 DIM r$(3,2): LET r$(1)="ab": LET r$(2)="aa": LET r$(3)="ab": LET t$="aab"+CHR$ 200
        20 FOR i=1 TO 4: FOR j=0 TO 4: LET a$=t$(i TO j): LET b$=t$( TO j)
        30 PRINT a$<b$;a$>b$;a$<=b$;a$=b$;a$<>"ab";a$>="ab";: NEXT j: NEXT i
        40 FOR i=1 TO 3: FOR j=1 TO 3: PRINT r$(i)<r$(j);r$(i)=r$(j);: NEXT j: NEXT i""",
    "texts that are cut or padded to a width": """
        10 LET a$="abcdefg": LET t$="": FOR i=1 TO 9: LET a$=a$+a$( TO LEN a$*(i>3))
        20 LET b$=(a$(i+z TO 5+300*(i=9))+"....")( TO 3): LET t$=(t$+"     ")( TO 5)
        30 LET c$=(STR$ (i^3)+"  ")( TO 2): LET d$=(a$(i TO 4)+"xyz")( TO 3): PRINT b$;t$;c$;d$
        40 LET t$=t$(2 TO i-5*(i>5))+STR$ i: NEXT i: FOR i=4 TO 0 STEP -1
        50 LET b$=(a$( TO i)+"  ")( TO 4): PRINT b$: NEXT i""",
    "a character that is compared with a text of any length": """
        10 LET a$="aab": FOR i=1 TO 3: FOR j=0 TO 3: LET c$=a$(i+z): LET b$=a$(i TO j)
        20 PRINT c$=b$;b$<>c$;a$(j+1 TO )=CHR$ (97+i-z);(c$+"00")( TO 3);: NEXT j: NEXT i""",
    "rows that are shifted by one character": """
        10 DIM r$(2,5): DIM s$(4): LET r$(1)="abcde": LET s$="wxyz": FOR i=1 TO 6: LET k=1+z
        20 LET r$(k)=r$(k,2 TO )+r$(k,1): LET r$(2)=r$(k,5)+r$(k, TO 4): LET s$=s$(4)+s$( TO 3)
        30 PRINT r$(1);r$(2);s$: LET r$(2)=r$(2, TO 4)+CHR$ (48+i): LET r$(k)="*"+r$(k,2 TO )
        40 LET s$=s$(2 TO )+r$(2,i): PRINT r$(1);r$(2);s$: NEXT i""",
    "digits that are put aside in the middle of a join": """
        10 FOR i=100 TO 103: LET j=i*7: PRINT "abc"+(STR$ j)( TO LEN STR$ i-1)+"z"
        20 PRINT "abcd"+("y" AND STR$ i<STR$ j)+"z": NEXT i""",
    "parts that overlap": """
        10 DIM r$(2,6): LET r$(1)="abcdef": FOR i=1 TO 3: LET r$(2)=r$(1+z)
        20 LET r$(2,i+1 TO i+3)=r$(2,i TO i+2): LET r$(1,i TO i+1)=r$(2,5 TO 6): PRINT r$(1);r$(2)
        30 NEXT i""",
}


@pytest.mark.parametrize("name", LISTINGS)
def test_hot_strings(name):
    rows = (row.strip() for row in LISTINGS[name].strip().splitlines())
    assert_same(ZERO + "\n".join(rows), ["z80-2", "z80-all-hot"])


@pytest.mark.parametrize("target", ["z80-2", "z80-s"])
def test_a_long_join_that_is_only_compared_has_room_and_gives_it_back(target):
    assert_same(
        '10 DIM a$(10500): LET a$(1)=CHR$ PEEK 23296: IF a$+a$>"b" THEN STOP\n'
        '20 LET b$=a$+"x": PRINT LEN b$;b$(5)',
        [target],
    )


@pytest.mark.parametrize(
    "use",
    [
        'LET b$="x"+("y"+("z"+a$)): PRINT b$(3+z)',
        'DEF FN f$(p$)="x"+p$: PRINT FN f$(FN f$(FN f$(a$)))>"a"',
    ],
)
def test_all_the_joins_of_a_statement_have_room_at_once(use):
    assert_same(f"{ZERO}10 DIM a$(7000): LET a$(1)=CHR$ z: {use}", ["z80-2"])


@pytest.mark.parametrize(
    "listing",
    [
        'DIM a$(10500+z): LET v$="a$"+" "( TO z): PRINT LEN VAL$ v$: LET b$=VAL$ v$: PRINT LEN b$',
        'DIM a$(10500): LET a$(1)=CHR$ z: DATA a$+a$>"a": READ n: LET b$=a$+"x": PRINT b$(z+2);n',
    ],
)
def test_val_and_data_give_back_the_room_of_their_temporaries(listing):
    assert_same(f"10 LET z=PEEK 23296: {listing}", ["z80-2"])


def test_a_long_string_has_room_beside_a_large_array():
    assert_same(
        f'{ZERO}10 DIM a$(15000): LET a$(1)=CHR$ z: LET b$=a$: LET b$(2)="x": PRINT b$(z+2)',
        ["z80-2"],
    )
