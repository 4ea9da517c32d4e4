10 REM Pig Latin, from the Spectrum's own reports
20 LET v$="aeiouy": LET count=0
30 FOR z=1 TO 3: CLS : LET a=5010+PEEK 23672
40 FOR m=1 TO 20
50 GO SUB 200: LET o$=""
60 GO SUB 300: IF w$="" THEN GO TO 90
70 GO SUB 400: LET o$=o$+w$+" ": LET count=count+1
80 GO TO 60
90 IF LEN o$>31 THEN LET o$=o$( TO 31)
100 PRINT o$
110 NEXT m: NEXT z
120 PRINT INVERSE 1;count;" ordsway": STOP
200 LET s$=""
210 LET c=PEEK a: LET a=a+1
220 IF c<128 THEN LET s$=s$+CHR$ c: GO TO 210
230 LET s$=s$+CHR$ (c-128)+" ": RETURN
300 LET w$="": IF s$="" THEN RETURN
310 LET big=s$(1)>="A" AND s$(1)<="Z"
320 LET c$=s$(1): LET s$=s$(2 TO )
330 IF c$=" " THEN RETURN
340 IF c$>="A" AND c$<="Z" THEN LET c$=CHR$ (CODE c$+32)
350 IF c$>="a" AND c$<="z" THEN LET w$=w$+c$
360 GO TO 320
400 FOR i=1 TO LEN w$
410 FOR j=1 TO 5+(i>1): IF w$(i)=v$(j) THEN GO TO 430
420 NEXT j: NEXT i
430 LET w$=w$(i TO )+w$( TO i-1)+("w" AND i=1)+"ay"
440 IF big THEN LET w$(1)=CHR$ (CODE w$-32)
450 RETURN
