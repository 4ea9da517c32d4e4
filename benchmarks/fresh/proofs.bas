10 REM PROOF READER - marks the printer's errors
20 DIM d(34,37): LET z=10750+PEEK 23672: LET slips=0
30 FOR n=1 TO 5: READ a$
40 GO SUB 200: GO SUB 300: GO SUB 500
50 PRINT u$: PRINT INK 1;v$: PRINT INK 2;m$
60 LET slips=slips+d(LEN a$+1,LEN b$+1)
70 NEXT n
80 PRINT : PRINT slips;" corrections": STOP
200 LET b$=""
210 FOR i=1 TO LEN a$: LET r=PEEK z: LET z=z+1: LET c$=a$(i)
220 IF r>250 THEN LET c$=""
230 IF r>230 AND r<240 THEN LET c$=CHR$ (r-134)
240 IF r>3 AND r<7 THEN LET c$=c$+c$
250 LET b$=b$+c$: NEXT i: RETURN
300 FOR i=0 TO LEN a$: LET d(i+1,1)=i: NEXT i
310 FOR j=0 TO LEN b$: LET d(1,j+1)=j: NEXT j
320 FOR i=1 TO LEN a$: FOR j=1 TO LEN b$
330 GO SUB 400: LET d(i+1,j+1)=least
340 NEXT j: NEXT i: RETURN
400 LET least=d(i,j)+(a$(i)<>b$(j)): LET way=1
410 IF d(i,j+1)+1<least THEN LET least=d(i,j+1)+1: LET way=2
420 IF d(i+1,j)+1<least THEN LET least=d(i+1,j)+1: LET way=3
430 RETURN
500 LET i=LEN a$: LET j=LEN b$: LET u$="": LET v$="": LET m$=""
510 IF i=0 AND j=0 THEN RETURN
520 IF i=0 THEN LET way=3: GO TO 550
530 IF j=0 THEN LET way=2: GO TO 550
540 GO SUB 400
550 LET x$=" ": LET y$=" ": LET c$="/^X"(way)
560 IF way<3 THEN LET x$=a$(i): LET i=i-1
570 IF way<>2 THEN LET y$=b$(j): LET j=j-1
580 IF way=1 AND x$=y$ THEN LET c$=" "
590 LET u$=x$+u$: LET v$=y$+v$: LET m$=c$+m$: GO TO 510
700 DATA "Vicar opens the summer fete","Council to mend High Street","Rovers win in extra time"
710 DATA "Prize marrow is stolen","Library shuts on Mondays"
