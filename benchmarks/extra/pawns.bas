10 REM Pawn race: look ahead, with cut-offs
20 LET deep=PEEK 23673-15: LET search=200
30 DIM f(6): DIM k(6): DIM a(6): DIM z(6): DIM c(6)
40 LET b$="#bbbb#....#....#....#wwww#": LET p$="w": LET q$="b": LET dir=-5: LET nodes=0
50 FOR g=1 TO 6
60 LET l=1: LET a(1)=-99: LET z(1)=99: LET from=0: GO SUB search
70 IF from=0 THEN GO TO 110
80 LET b$(dest)=p$: LET b$(from)=".": GO SUB 500
90 FOR i=0 TO 4: PRINT AT i+2,g*5-4;b$(i*5+2 TO i*5+5): NEXT i
100 NEXT g
110 PRINT AT 9,1;nodes;" positions tried": STOP
200 LET nodes=nodes+1: IF l>deep THEN GO TO 400
210 LET f(l)=2
220 IF b$(f(l))<>p$ THEN GO TO 330
230 LET k(l)=-1
240 LET t=f(l)+dir+k(l): IF t<2 OR t>25 THEN GO TO 320
250 IF NOT (k(l)=0 AND b$(t)="." OR k(l)<>0 AND b$(t)=q$) THEN GO TO 320
260 IF t<6 OR t>21 THEN LET v=50-l: GO TO 300
270 LET c(l)=CODE b$(t): LET b$(t)=p$: LET b$(f(l))=".": GO SUB 500
280 LET l=l+1: LET a(l)=-z(l-1): LET z(l)=-a(l-1): GO SUB search: LET l=l-1: LET v=-v
290 GO SUB 500: LET t=f(l)+dir+k(l): LET b$(t)=CHR$ c(l): LET b$(f(l))=p$
300 IF v>a(l) THEN LET a(l)=v: IF l=1 THEN LET from=f(1): LET dest=t
310 IF a(l)>=z(l) THEN GO TO 340
320 IF k(l)<1 THEN LET k(l)=k(l)+1: GO TO 240
330 IF f(l)<25 THEN LET f(l)=f(l)+1: GO TO 220
340 LET v=a(l): RETURN
400 LET v=0: FOR i=2 TO 25: LET v=v+(b$(i)=p$)-(b$(i)=q$): NEXT i: RETURN
500 LET t$=p$: LET p$=q$: LET q$=t$: LET dir=-dir: RETURN
