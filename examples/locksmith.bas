10 REM Locksmith: find the four digits that open the lock
20 GO SUB 9000
30 GO SUB 3000
40 RANDOMIZE

100 REM Play one game
110 DIM c(4)
120 FOR i=1 TO 4: LET c(i)=INT (RND*6)+1: NEXT i
130 GO SUB 2000
140 FOR t=1 TO 10
150 GO SUB 500: GO SUB 1000: GO SUB 1500
160 IF bulls=4 THEN GO TO 180
170 NEXT t
180 IF bulls=4 THEN GO SUB 4000
190 IF bulls<4 THEN GO SUB 4500
200 PRINT AT 21,4; INK 6;"Any key for another lock"
210 PAUSE 0
220 GO TO 100

500 REM Ask until g() holds four digits from 1 to 6
510 DIM g(4)
520 INPUT "Guess ";(t);": "; LINE g$
530 LET valid=LEN g$=4
540 IF NOT valid THEN GO TO 590
550 FOR i=1 TO 4
560 LET g(i)=CODE g$(i)-CODE "0"
570 IF g(i)<1 OR g(i)>6 THEN LET valid=0
580 NEXT i
590 IF valid THEN PRINT AT 21,0;TAB 31;: RETURN
600 PRINT AT 21,1; INK 6;"Type four digits, each 1 to 6";
610 BEEP .1,-12
620 GO TO 520

1000 REM Score the guess
1010 REM Digits that are not bulls are tallied: u() for the code, v() for the guess
1020 DIM u(6): DIM v(6)
1030 LET bulls=0: LET cows=0
1040 FOR i=1 TO 4
1050 IF g(i)=c(i) THEN LET bulls=bulls+1: GO TO 1070
1060 LET u(c(i))=u(c(i))+1: LET v(g(i))=v(g(i))+1
1070 NEXT i
1080 FOR d=1 TO 6
1090 IF u(d)<v(d) THEN LET cows=cows+u(d)
1100 IF u(d)>=v(d) THEN LET cows=cows+v(d)
1110 NEXT d
1120 RETURN

1500 REM Add the guess and its pegs to the board
1510 PRINT AT t+4,10;
1520 FOR i=1 TO 4: PRINT PAPER g(i); INK 9;g(i);: NEXT i
1530 PRINT AT t+4,19;
1540 FOR i=1 TO bulls: PRINT INK 2;"\a";: BEEP .05,12+2*i: NEXT i
1550 FOR i=1 TO cows: PRINT "\b";: BEEP .05,i: NEXT i
1560 IF bulls+cows=0 THEN BEEP .1,-5
1570 RETURN

2000 REM Draw the empty board
2010 CLS : GO SUB 8000
2020 PRINT AT 3,5; INK 5;"Try  Guess    Pegs"
2030 FOR t=1 TO 10
2040 PRINT AT t+4,6+(t<10); INK 5;t;AT t+4,10;"....";AT t+4,19;"...."
2050 NEXT t
2060 PLOT INK 5;28,156: DRAW INK 5;176,0: DRAW INK 5;0,-104: DRAW INK 5;-176,0: DRAW INK 5;0,104
2070 LET y=17: GO SUB 8100
2080 RETURN

3000 REM The title screen
3010 CLS : GO SUB 8000
3020 LET lift=0: LET colour=6: GO SUB 7000
3030 PRINT AT 14,1;"Four digits, each from 1 to 6,";AT 15,1;"open it. You have ten guesses."
3040 LET y=17: GO SUB 8100
3050 PRINT AT 21,7; INK 6;"Any key to start"
3060 PAUSE 0
3070 RETURN

4000 REM The lock opens
4010 PAUSE 25: CLS : GO SUB 8000
4020 LET lift=12: LET colour=4: GO SUB 7000
4030 PRINT AT 15,8; INK 4;"The lock is open!"
4040 PRINT AT 17,6;"You needed ";t;" guess";"es" AND t>1
4050 GO SUB 8200
4060 FOR i=0 TO 3: BEEP .1,12+4*i-(i>1)+(i>2): NEXT i
4070 RETURN

4500 REM The lock stays shut
4510 PAUSE 25: CLS : GO SUB 8000
4520 LET lift=0: LET colour=2: GO SUB 7000
4530 PRINT AT 15,6; INK 2;"The lock stays shut."
4540 PRINT AT 17,6;"Ten guesses are gone"
4550 GO SUB 8200
4560 FOR i=0 TO 3: BEEP .2,-3*i: NEXT i
4570 RETURN

7000 REM Draw the padlock in a colour, with its shackle lifted or not
7010 INK 7
7020 FOR r=16 TO 20 STEP 4
7030 PLOT 128-r,120+lift: DRAW 0,8: DRAW 2*r,0,-PI: DRAW 0,-8-lift
7040 NEXT r
7050 PLOT 108,120+lift: DRAW 4,0
7060 FOR y=7 TO 12: PRINT AT y,12; PAPER colour;"        ": NEXT y
7070 INK 0
7080 FOR y=-6 TO 6: LET w=INT SQR (42-y*y): PLOT 128-w,103+y: DRAW 2*w,0: NEXT y
7090 FOR y=0 TO 15: LET w=2+INT (y/6): PLOT 128-w,96-y: DRAW 2*w,0: NEXT y
7100 INK 7
7110 RETURN

8000 REM The banner
8010 PRINT AT 0,0; PAPER 1; INK 6;TAB 7;"L O C K S M I T H";TAB 0;
8020 RETURN

8100 REM What the pegs mean, at row y
8110 PRINT AT y,2; INK 2;"\a"; INK 7;" right digit, right place"
8120 PRINT AT y+1,2;"\b right digit, wrong place"
8130 RETURN

8200 REM Show the code
8210 PRINT AT 19,7;"The code was ";
8220 FOR i=1 TO 4: PRINT PAPER c(i); INK 9;c(i);: NEXT i
8230 RETURN

9000 REM Set the colours, and define a filled and a hollow peg
9010 BORDER 0: PAPER 0: INK 7: BRIGHT 0
9020 RESTORE
9030 FOR i=0 TO 15: READ row: POKE USR "a"+i,row: NEXT i
9040 RETURN
9050 DATA 0,56,124,254,254,254,124,56
9060 DATA 0,56,68,130,130,130,68,56
