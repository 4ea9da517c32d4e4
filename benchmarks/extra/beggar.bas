10 REM Beggar my neighbour, with the hands kept in strings
20 LET r=13000+PEEK 23672
30 FOR g=1 TO PEEK 23673-12
40 LET d$="": FOR i=1 TO 4: LET d$=d$+"---------JQKA": NEXT i
50 FOR i=52 TO 2 STEP -1: LET r=r+1: LET j=1+INT (PEEK r*i/256)
60 LET c$=d$(i): LET d$(i)=d$(j): LET d$(j)=c$: NEXT i
70 LET a$=d$( TO 26): LET b$=d$(27 TO ): LET p$=""
80 LET t=1: LET o=0: LET n=0: LET k=0
90 IF (t=1 AND a$="") OR (t=2 AND b$="") OR n=600 THEN GO TO 150
100 GO SUB 300: GO SUB 400
110 IF v THEN LET o=v: LET t=3-t: GO TO 90
120 IF o=0 THEN LET t=3-t: GO TO 90
130 LET o=o-1: IF o=0 THEN LET t=3-t: GO SUB 500
140 GO TO 90
150 PRINT d$( TO 26)
160 PRINT "Ann" AND t=2;"Bob" AND t=1;": ";n;" cards, ";k;" tricks"
170 NEXT g
180 STOP
300 IF t=1 THEN LET c$=a$(1): LET a$=a$(2 TO )
310 IF t=2 THEN LET c$=b$(1): LET b$=b$(2 TO )
320 LET p$=p$+c$: LET n=n+1: RETURN
400 LET v=(c$="J")+(2 AND c$="Q")+(3 AND c$="K")+(4 AND c$="A"): RETURN
500 IF t=1 THEN LET a$=a$+p$
510 IF t=2 THEN LET b$=b$+p$
520 LET p$="": LET k=k+1: RETURN
