"""Ordinary programs, each aimed at something that the routines for numbers, strings or data assume.

Each is run with z set to a 0 that the compiler cannot foresee, so that the work is left to the
library. Keywords in a text for VAL are given by their codes.
"""

from dataclasses import dataclass

from tapsmith.pipeline import Options

FN, VAL, LEN, CHR, TO = (f"\\{{{code}}}" for code in (168, 176, 177, 194, 204))


@dataclass(frozen=True)
class Listing:
    lines: str
    report: str = "0"  # the ROM's, so that a program cannot stop short unnoticed
    keys: str = ""
    options: Options = Options()

    @property
    def text(self):
        return "\n".join(["1 LET z=PEEK 22527", *map(str.strip, self.lines.strip().splitlines())])


STRINGS = {
    "empty texts are defined wherever they are kept": Listing(
        """
        10 DEF FN b$(x$)="["+x$+"]"
        20 PLOT 0,175: FOR i=1 TO 40: LET a$=INKEY$: LET s$=SCREEN$ (0,z): LET t$="abc"(z+9 TO )
        30 LET u$="abc"(z+3 TO 2): LET v$="abc" AND z: PRINT AT 2,0;a$;s$;t$;u$;v$;FN b$(INKEY$)
        40 NEXT i
        """,
        keys="\0\1\2a\2\1" * 14,
    ),
    "slices at the ends": Listing(
        """
        10 LET a$="abc": LET e$="": PRINT a$(z+4 TO );a$(z+5 TO 4);a$( TO z);a$(z+65535 TO );"|"
        20 PRINT e$(z+1 TO );e$();e$( TO z);a$(z+1 TO 3);(a$+a$)(z+6);CODE e$(z+1 TO );a$(z TO z)
        """,
        "3",
    ),
    "lengths around 256": Listing(
        """
        10 FOR n=254 TO 257: DIM b$(n): LET b$(n)="z": LET a$=b$: LET c$=a$+"": LET a$=a$+"y"
        20 LET a$="w"+a$: PRINT LEN a$;a$(n TO );a$>c$;a$(2 TO n+1)=c$;c$=" ";c$="": NEXT n
        """
    ),
    "a length past 32767": Listing(
        """
        10 LET n=z+33000: DIM a$(n): LET a$(n)="q": PRINT LEN a$;a$(n);a$(n TO );a$(n+1 TO )
        20 PRINT a$(n-1 TO n);a$="";a$>" ": PRINT a$(n TO n+1)
        """,
        "3",
    ),
    "comparisons": Listing(
        """
        10 LET a$=CHR$ (z+97): LET b$=CHR$ 200: LET c$=a$+CHR$ 0: LET d$=a$+"bcde"
        20 PRINT a$<b$;a$<c$;c$<=a$;c$>=a$;""<a$;""<=a$(2 TO );c$="a";d$="abcde";d$="abxde"
        """
    ),
    "a slice assigned from itself": Listing(
        """
        10 LET a$="abcdef": LET a$(z+2 TO )=a$: PRINT a$: LET a$( TO z+5)=a$(2 TO ): PRINT a$
        20 LET a$(z+3 TO 2)="zz": LET a$()="q": PRINT a$;"|": LET a$="": LET a$()="x": LET a$(1)="x"
        """,
        "3",
    ),
    "a string assigned from itself": Listing(
        """
        10 LET a$="abc": FOR i=1 TO 9: LET a$=a$(2 TO )+a$: LET b$=a$(LEN a$)+a$
        20 LET a$=a$(LEN a$)+a$: LET b$=b$+b$: LET b$=b$(2 TO ): PRINT LEN a$;a$( TO 4);b$(9)
        30 NEXT i
        """
    ),
    "strings that grow in turn": Listing(
        """
        10 LET a$="": LET b$="": FOR i=1 TO 300: LET a$=a$+"ab": LET b$=b$+a$(i)
        20 LET a$=a$+b$(i TO )+a$(1): NEXT i: PRINT a$(LEN a$-200 TO );b$(200 TO )
        """
    ),
    "shared constants are not overwritten": Listing(
        """
        10 READ a$: LET b$=a$: LET c$=CHR$ (z+65): LET d$=c$: LET c$(1)="q": LET a$(z+2)=c$
        20 RESTORE : READ e$: PRINT a$;b$;c$;d$;e$;CHR$ (z+65): DATA "abc"
        30 FOR i=1 TO 4: LET f$="a constant": IF i=z+2 THEN LET f$=f$+a$
        40 PRINT f$: NEXT i
        """
    ),
    "the digits of one STR$ outlast the next": Listing(
        """
        10 DEF FN a$(x$)=x$: DEF FN b$(x$,y$)=y$+x$+y$
        20 PRINT STR$ z+STR$ (z-1);(STR$ (z+123))(LEN STR$ (z+10));STR$ z<STR$ (z+1)
        30 PRINT FN a$(STR$ (z+1))+FN a$(STR$ (z+22));FN b$(STR$ (z+1.5),STR$ (z+2))
        """
    ),
    "a function's result is copied again and again": Listing(
        """
        10 DEF FN v(x$)=VAL x$: DEF FN b$(n)=b$(n TO )
        20 DIM b$(z+300): LET b$="1": LET n=0: FOR i=1 TO 150: LET n=n+FN v(FN b$(1)): NEXT i
        30 PRINT n
        """
    ),
    "graphics by name": Listing(
        """
        10 FOR i=z TO 20: PRINT USR CHR$ (65+i);USR CHR$ (97+i)=USR CHR$ (144+i);: NEXT i
        20 PRINT USR CHR$ (97+i)
        """,
        "A",
    ),
}

HEAP = {
    "arrays move as a string grows": Listing(
        """
        10 LET n=z+10: LET s$="": DIM a(n): DIM t$(n,n): FOR i=1 TO 150: LET k=1+i-n*INT (i/n)
        20 LET s$=s$+"abcdefghijklmnopqrstuvwxyz": LET a(k)=a(k)+LEN s$: LET t$(k)=STR$ i
        30 LET u$=s$+t$(k): NEXT i: PRINT a(1);a(n);t$(3);LEN u$
        """
    ),
    "arrays are dimensioned again among strings": Listing(
        """
        10 FOR n=1 TO 1500 STEP 127: LET a$="k"+STR$ n: DIM a(n): LET a(n)=n: DIM b$(n)
        20 LET b$(n)=a$: PRINT a(n);a(1);b$(n);a$;" ";: NEXT n
        30 CLEAR : LET a$=STR$ 1+"x": PRINT a(1)
        """,
        "2",
    ),
    "the stack moves with GO SUBs pending": Listing(
        """
        10 DIM a$(z+12000): LET a$(12000)="e": GO SUB 100: GO SUB 100: PRINT "back": RETURN
        100 GO SUB 200: PRINT a$(12000): RETURN
        200 DIM b$(z+12000): DIM c$(z+9000): LET c$(5)="c": PRINT c$(5): RETURN
        """,
        "7",
    ),
    "a name is a string and then arrays": Listing(
        """
        10 LET a$="ab": LET e$="a$": GO SUB 100: DIM a$(4): GO SUB 100: LET a$="abcdefg": GO SUB 100
        20 DIM a$(2,2): LET a$(2)="q": PRINT a$(2);a$(2,1);a$(2, TO 1);a$(2)(1): LET a$="x"
        100 PRINT a$;"|";a$(2);a$( TO 2);LEN a$;VAL$ e$: IF z=0 THEN RETURN
        """,
        "3",
    ),
    "an array's rank is not known": Listing(
        """
        10 DIM a(3): IF z=0 THEN DIM a(2,2)
        20 PRINT a(2,2): PRINT a(1)
        """,
        "3",
    ),
    "a whole array of strings is assigned": Listing(
        """
        10 LET a$="": IF z=0 THEN DIM a$(2,2)
        20 LET a$="x"
        """,
        "3",
    ),
    "a string is not defined": Listing('10 IF z THEN LET a$="x"\n20 PRINT a$', "2"),
    "a subscript past the end": Listing("10 DIM a(z+300): PRINT a(z+300);a(z+301)", "3"),
    "a byte below -255": Listing("10 POKE 23296,z-255: PRINT PEEK 23296: POKE 23296,z-256", "B"),
    "DIM forgets the old array first": Listing('10 LET a$="abc": DIM a$(z+LEN a$)', "2"),
    "a negative subscript": Listing("10 DIM a(9): FOR i=9 TO z-1 STEP -2: PRINT a(i): NEXT i", "B"),
    "a negative word as a subscript": Listing("10 DIM a(900): PRINT a(z*9-300)", "B"),
}

DATA = {
    "items of each size": Listing(
        """
        10 FOR i=1 TO 12: READ a: PRINT a: NEXT i: READ a$,b$: PRINT a$;"|";b$: READ c$
        20 DATA 0,249,250,255,256,-1,32767,32768,-32768,-32769,65535,-0,"","x",1/z
        """,
        "6",
    ),
    "items that are worked out": Listing(
        """
        10 DIM a(2): FOR i=1 TO 2: READ a(i),a$: PRINT a(i);a$: NEXT i: READ x
        20 DATA LEN STR$ (z+10),STR$ a(1)+"x",a(1)+LEN a$,a$+a$,a$
        """,
        "C",
    ),
    "a jump that could go anywhere": Listing(
        "\n".join(f"{n} PRINT {n};: GO TO {n}+(z+1)*{n // 5}" for n in range(10, 400, 10))
    ),
    "lines at and between those that exist": Listing(
        """
        10 FOR n=z TO 75 STEP 5: RESTORE n: READ a: PRINT a;: GO TO n+20
        20 DATA 2: PRINT "a";
        30 DATA 3: PRINT "b";
        40 DATA 4: DATA 44: PRINT "c";
        70 DATA 7: PRINT "d";
        99 NEXT n
        """,
        "E",
    ),
}

EVALUATING = {
    "digits in a hot loop": Listing("10 FOR i=1 TO 99: LET e$=STR$ (i*i+z): PRINT VAL e$;: NEXT i"),
    "numerals": Listing(
        """
        10 FOR i=1 TO 10: READ e$: PRINT VAL e$: NEXT i
        20 DATA "-0","0.","-.5","9999","65535","-65535","65536",".0000000000000000000000001"
        30 DATA "1e3",""
        """,
        "C",
    ),
    "longs": Listing(
        """
        10 DIM l(2): LET l(1)=-70000-z: LET l(2)=z+3: LET m=z+100000
        20 LET e$="l(1)+l(2)*m": PRINT VAL e$
        """
    ),
    "names however they are spelt": Listing(
        f"""
        10 LET ab=1: LET a=2: LET a$="3": DIM a(1): LET abc=4: LET a b 1=5
        20 FOR b=1 TO 3: READ e$: PRINT VAL e$: NEXT b
        30 DATA "ab+ABC+a+a b1+a (1)+{VAL}a$+b","\\{{16}}\\{{2}}a\\{{17}}\\{{1}}b"
        40 DATA "{LEN}""a""+{LEN}a$"
        """
    ),
    "variables of each form": Listing(
        """
        10 LET a=255: LET b=-128: LET c=65535: LET d=-32768: LET e=z+.5: DIM f(2): LET f(2)=200
        20 DIM g(2): LET g(2)=-5: DIM h(2): LET h(2)=60000: DIM i(2): LET i(2)=-300: DIM j(2)
        30 LET j(2)=e: DIM k$(2,2): LET k$(2)="xy": READ e$,f$: PRINT VAL e$,VAL$ f$
        40 DATA "a+b+c+d+e+f(2)+g(2)+h(2)+i(2)+j(2)","k$(2)+k$(2,1)"
        """
    ),
    "variables that may be undefined": Listing(
        """
        10 IF z=0 THEN LET a=254: LET b=-127: LET c=65534: LET d=-32767: LET e=z+.5
        20 IF z THEN LET u=1
        30 FOR i=1 TO 2: READ e$: PRINT e,VAL e$: NEXT i: DATA "a+b+c+d+e","u"
        """,
        "2",
    ),
    "the smallest numbers are not undefined": Listing(
        """
        10 IF z=0 THEN LET x=(z-1)/2^126/4: LET y=x*1.3
        20 LET e$="x+y": PRINT x,y,VAL e$: IF z THEN DIM s$(2): LET u$=""
        30 LET e$="s$": PRINT VAL$ e$;u$
        """,
        "2",
    ),
    "parameters hide variables": Listing(
        f"""
        10 DEF FN a(x)=x+VAL e$: DEF FN b$(x$)=VAL$ f$+x$
        20 DEF FN f(n)=VAL (("n*{FN}f(n-1)" AND n>1)+("1" AND n<=1))
        30 LET x=100: LET x$="outer": LET e$="x": LET f$="x$+{CHR}65"
        40 PRINT FN a(z+1);FN b$(STR$ (z+55));FN b$("");FN f(z+6);VAL e$;VAL$ f$
        """
    ),
    "signed factors and a long divisor": Listing(
        """
        10 FOR i=0 TO 9: LET a=PEEK i-128: LET b=PEEK (i+99): LET s=b*99999
        20 PRINT a*(b-128);" ";s-100003*INT (s/100003),b*PEEK (i+9);" ";: NEXT i
        """
    ),
    "three steady factors": Listing(
        """
        10 LET f=(z+1)/7: LET x=f: FOR i=0 TO 120: LET x=x*.9+i*f-1.1*(x/3): NEXT i
        20 PRINT x;" ";: IF f<3 THEN LET f=INT (f+1): FOR j=z TO z: PRINT x*f: NEXT j
        """
    ),
    "long texts": Listing(
        """
        10 LET a$="1": FOR i=1 TO 9: LET a$=a$+"+"+a$: NEXT i: PRINT VAL a$
        20 LET e$="a$+a$+a$": PRINT LEN (a$+VAL$ e$+a$)
        """
    ),
    "an array that is not named is too big to copy": Listing(
        f'10 DIM a(z+5000): LET n=7: LET e$="n": LET f$="{VAL}e$": PRINT VAL f$;a(1)'
    ),
    "a large array of the heap is named": Listing(
        f"""
        10 DIM a$(z+100,100): LET a$(7)="seven": LET e$="a$(7,1{TO}5)": PRINT e$+VAL$ e$+a$(7,1)
        20 LET e$="a$(101)": PRINT VAL$ e$
        """,
        "3",
    ),
}

NUMBERS = {
    "zero and the ends of the words": Listing(
        """
        10 LET m=z-32768: PRINT -z,1/(1+-z),SGN -z,z*-1.5,-z=z,INT -z,z^z,m/-1,ABS m,-m,z-65535
        20 PRINT z+65535+1,INT (m/(z-1)),m*m,m*(z-1): PRINT z^-1
        """,
        "6",
    ),
    "a counter passes from integer to float": Listing(
        """
        10 LET x=32766: LET y=-32766: FOR i=1 TO 4: LET x=x+1: LET y=y-1: PRINT x,y
        20 IF z THEN LET x=.5: LET y=.5
        30 NEXT i: FOR i=1 TO 4: LET x=x-1: LET y=y+1: PRINT x;" ";y;" ";x=32767;y=-32768: NEXT i
        """
    ),
    "underflow and overflow": Listing(
        """
        10 LET x=z+1e-37: FOR i=1 TO 7: LET x=x/2: PRINT x;" ";x*x;x>0;" ";x-x/2: NEXT i
        20 LET x=z+1e38: FOR i=1 TO 3: LET x=x*1.5: PRINT x: NEXT i
        """,
        "6",
    ),
    "every operation": Listing(
        """
        10 DIM v(2): FOR x=z-.75 TO .8 STEP .5: LET y=ABS x+.1: LET v(1)=y: LET v(2)=v(1)
        20 PRINT x+y;x-y;y-x*x;x*y;x/y;y/(x*y);INT (9*x/y);x<y;x*y<y;x*y>y;SGN x;INT x;y^x;-v(2);
        30 PRINT SIN x;COS x;TAN x;ASN x;ACS x;ATN (3*x);LN y;EXP x;SQR y;x*.5: NEXT x
        """
    ),
    "whole numbers": Listing(
        """
        10 FOR a=z+1 TO 255 STEP 127: FOR b=z+1 TO 255 STEP 127: LET w=a*b: LET s=a*100-b*99
        20 LET l=w*a: PRINT AT 0,0;w,l,s*(b-99),INT (a/b),INT (w/b),INT (w/(a+b))
        30 PRINT INT (s/b);" ";s-b*INT (s/b);" ";INT (l/b);" ";l-w*INT (l/w);" ";l*3-l;" ";w*w
        40 PRINT INT SQR w;SGN s;SGN (w-1);ABS s;STR$ s;STR$ w;l/7: PAUSE 1: NEXT b: NEXT a
        """
    ),
    "an array outgrows its words": Listing(
        """
        10 DIM a(5): DIM b(5): FOR k=1 TO 150: FOR i=1 TO 5: LET a(i)=a(i)+i*k
        20 LET b(i)=b(i)-a(i): NEXT i: NEXT k: PRINT a(1),a(5),b(1),b(5)
        """
    ),
    "signed products and curves": Listing(
        """
        10 LET x=z-200: IF z THEN LET x=.5
        20 FOR i=1 TO 2: PRINT x*(x+i): LET x=x+199: NEXT i: CIRCLE 100+x/9,80,9.5
        """
    ),
    "random numbers": Listing(
        """
        10 RANDOMIZE z+1: FOR i=1 TO 3: PRINT RND,INT (RND*6),INT (RND*(z+1000)): NEXT i
        """
    ),
    "arguments are rounded and signed": Listing(
        """
        10 FOR i=z-2 TO 2: LET x=i*1.3: POKE 23296,x: POKE 23297,i*100: PRINT PEEK (23296+x*x/99)
        20 PLOT 100+x,50: DRAW x,i: PLOT i*100,x: DRAW i,-i: PRINT CHR$ (65+x);PEEK 23297: NEXT i
        """
    ),
    "copies and fills": Listing(
        """
        10 FOR n=z+15 TO 17: FOR i=0 TO n: POKE 22528+i,n: NEXT i
        20 FOR i=0 TO n: POKE 22592+i,PEEK (22528+i): NEXT i: PAUSE 1: NEXT n
        30 FOR n=z+255 TO 257: FOR i=1 TO n: POKE 22527+i,n-250: NEXT i: PAUSE 1: NEXT n
        """
    ),
    "powers that come round again": Listing(
        "10 FOR i=1 TO 9: PRINT (z+2)^(i-3*INT (i/3)+z);(z+3)^(z-1): NEXT i"
    ),
    "a pitch with a fraction": Listing("10 BEEP .1,z-8.25: BEEP 1,z+.7"),
    "functions whose last digits nothing sees": Listing(
        """
        10 FOR x=z+.013 TO 9 STEP .07: LET r=SQR x*9: PLOT 99+r*COS x,88+ABS (r*SIN x)/EXP (x/9)
        20 IF -LN x+SQR x>x^2*(z*x) THEN PRINT INT (x^1.3+x);INT (x/SQR (4*x)/x+ATN x);
        30 NEXT x
        """
    ),
    "scrolling messages": Listing(
        """
        10 LET a$="a message of more than sixteen": LET b$="": LET c$="x": LET d$=a$( TO z)
        20 FOR i=1 TO 40: LET a$=a$(2 TO )+a$(1): LET b$=b$(2 TO )+CHR$ (64+i): LET e$=a$
        30 LET c$=c$(2 TO )+(STR$ i)(1): LET d$=d$(2 TO )+"-": IF i=20 THEN LET a$="new": LET b$=""
        40 PRINT AT 0,0;a$'b$;c$;d$'e$: PAUSE 1: NEXT i
        50 LET a$=a$( TO z): FOR i=1 TO 2: LET a$=a$(2 TO )+a$(1): NEXT i
        """,
        report="3",
    ),
    "an array with a page for each row, and its checks": Listing(
        """
        10 FOR r=1 TO 9: DIM a(20,20): DIM w$(3,5): LET w$(2)="abcde": LET t$="abcde"
        20 FOR i=1 TO 20: LET a(i,r)=a(i,r)+i: IF w$(1+(i>9))=t$ THEN PRINT a(i,r);
        30 NEXT i: LET t$=t$+"": NEXT r
        40 FOR i=9 TO -5 STEP -1: FOR r=1 TO 9: PRINT a(1,i+20*(PEEK z>250));: NEXT r: NEXT i
        """,
        report="3",
    ),
    "whole numbers in floating form, as a loop starts": Listing(
        """
        10 INPUT x: LET t=0: FOR i=1 TO 300: LET t=t+x: NEXT i: PRINT t: IF x THEN GO TO 10
        """,
        keys="3\n4/2\n-6/2\n2.5\n.5\n1e9\n3+2^-20\n0\n",
    ),
    "paced": Listing(
        "10 FOR i=z TO 9: PRINT INKEY$;: NEXT i", keys="a" * 10, options=Options(speed=2)
    ),
    "fast-math, to the digits that it keeps": Listing(
        """
        10 DEF FN r(x)=INT (x*100)
        20 FOR x=z-.73 TO .8 STEP .49: LET y=ABS x+.137: PRINT FN r(x*y);FN r(x*x);FN r(x/y);
        30 PRINT FN r(y/(x*y+y));FN r(y^x);FN r(y^3);FN r(SIN x);FN r(ATN x);FN r(LN y);FN r(SQR y)
        40 NEXT x
        """,
        options=Options(fast_math=True),
    ),
}

LISTINGS = STRINGS | HEAP | DATA | EVALUATING | NUMBERS
