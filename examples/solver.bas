10 REM Solver: think of a Locksmith code, and this finds it
20 REM Each dot is one of the 1296 codes. A score rubs out every
30 REM code that would not have given it; the next guess is one of the rest.
40 BORDER 0: PAPER 0: INK 7
50 FOR i=0 TO 23: READ row: POKE USR "a"+i,row: NEXT i
60 DATA 0,56,124,254,254,254,124,56: REM filled peg
70 DATA 0,56,68,130,130,130,68,56: REM hollow peg
80 DATA 204,204,0,0,204,204,0,0: REM four dots

100 REM Begin with every code, as a number from 0 to 1295
110 GO SUB 3000
120 DIM c(1296): DIM g(4): DIM d(4)
130 FOR i=1 TO 1296: LET c(i)=i-1: NEXT i
140 LET left=1296: LET turn=0: LET n=7: REM 1122 is a good first guess

200 REM Make a guess, and hear its score
210 LET turn=turn+1: GO SUB 2000
220 PRINT AT 2+turn,21;
230 FOR i=1 TO 4: LET g(i)=d(i): PRINT PAPER g(i); INK 9;g(i);: NEXT i
240 INPUT "Right digit, right place? ";bulls
250 IF bulls<>INT bulls OR bulls<0 OR bulls>4 THEN GO TO 240
260 LET cows=0
270 IF bulls<3 THEN INPUT "Right digit, wrong place? ";cows
280 IF cows<>INT cows OR cows<0 OR bulls+cows>4 THEN GO TO 240
290 PRINT AT 2+turn,26;
300 FOR i=1 TO bulls: PRINT INK 2;"\a";: NEXT i
310 FOR i=1 TO cows: PRINT "\b";: NEXT i
320 IF bulls=4 THEN PRINT AT 21,1; INK 4;"Found with guess ";turn;".";TAB 31;: BEEP .1,12: BEEP .2,19: GO TO 400
330 GO SUB 1000
340 PRINT AT 21,1;"Codes left: ";left;TAB 31;
350 IF left THEN LET n=c(1+INT (left/2)): GO TO 200
360 PRINT AT 21,1; INK 2;"No code fits those scores.": BEEP .3,-12

400 REM Another go?
410 INPUT "Again (y/n)? "; LINE k$
420 IF k$="y" OR k$="Y" THEN GO TO 100
430 STOP

1000 REM Keep the codes that would have given this score
1010 LET kept=0
1020 FOR j=1 TO left
1030 LET n=c(j): GO SUB 2000: GO SUB 1500
1040 IF fits THEN LET kept=kept+1: LET c(kept)=n: GO TO 1070
1050 LET row=INT (n/36): LET x=8+4*(n-36*row): LET y=159-4*row
1060 FOR i=0 TO 1: PLOT INK 4; INVERSE 1;x,y-i: DRAW INK 4; INVERSE 1;1,0: NEXT i
1070 NEXT j
1080 LET left=kept
1090 RETURN

1500 REM Would the code in d() give this score?
1510 LET fits=(d(1)=g(1))+(d(2)=g(2))+(d(3)=g(3))+(d(4)=g(4))=bulls
1520 IF NOT fits THEN RETURN
1530 DIM t(6): LET shared=0
1540 FOR i=1 TO 4: LET t(d(i))=t(d(i))+1: NEXT i
1550 FOR i=1 TO 4
1560 IF t(g(i)) THEN LET t(g(i))=t(g(i))-1: LET shared=shared+1
1570 NEXT i
1580 LET fits=shared=bulls+cows
1590 RETURN

2000 REM Put the digits of code n in d()
2010 LET rest=n
2020 FOR i=4 TO 1 STEP -1
2030 LET q=INT (rest/6): LET d(i)=rest-6*q+1: LET rest=q
2040 NEXT i
2050 RETURN

3000 REM Draw the screen, with 36 rows of 36 dots
3010 CLS
3020 PRINT PAPER 1; INK 6;TAB 4;"L O C K   S O L V E R";TAB 0;
3030 FOR y=2 TO 19: PRINT AT y,1;
3040 FOR x=1 TO 18: PRINT INK 4;"\c";: NEXT x
3050 NEXT y
3060 PRINT AT 2,21; INK 5;"Try  Pegs"
3070 PRINT AT 21,1;"Think of four digits, 1 to 6."
3080 RETURN
