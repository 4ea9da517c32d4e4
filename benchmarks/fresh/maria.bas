10 REM BLACK MARIA for three
20 DIM d(51): DIM h(3,4,13): DIM s(3): LET z=8150+PEEK 23672
30 FOR i=1 TO 51: LET d(i)=i: NEXT i
40 FOR g=1 TO 4: GO SUB 700: LET lead=g-3*INT (g/3)+1
50 FOR t=1 TO 17: LET p=lead: LET pen=0: LET led=0: LET high=0
60 FOR n=1 TO 3: GO SUB 200: LET h(p,bs,br)=0
70 PRINT AT t,5*p-3; INK 2*(bs=2 OR bs=3);"23456789TJQKA"(br);"CDHS"(bs)
80 IF n=1 THEN LET led=bs
90 IF bs=led AND br>high THEN LET high=br: LET taker=p
100 LET u=bs: LET r=br: GO SUB 600: LET pen=pen+cost
110 LET p=p+1: IF p>3 THEN LET p=1
120 NEXT n
130 LET s(taker)=s(taker)+pen: LET lead=taker: PRINT AT t,18;pen;" to ";taker;" "
140 NEXT t
150 FOR p=1 TO 3: PRINT AT 19,5*p-3;s(p): NEXT p
160 NEXT g: STOP
200 LET best=-99
210 IF led THEN LET u=led: GO SUB 300: IF best>-99 THEN RETURN
220 FOR u=1 TO 4: GO SUB 300: NEXT u: RETURN
300 FOR r=1 TO 13: IF h(p,u,r) THEN GO SUB 400
310 NEXT r: RETURN
400 GO SUB 600
410 IF led=0 THEN LET v=-r-2*cost: GO TO 460
420 IF u<>led THEN LET v=r+3*cost: GO TO 460
430 IF r<high THEN LET v=20+r+cost: GO TO 460
440 IF n=3 AND pen=0 THEN LET v=r-3*cost: GO TO 460
450 LET v=-r-cost
460 IF v>best THEN LET best=v: LET bs=u: LET br=r
470 RETURN
600 LET cost=(u=3)
610 IF u=4 AND r>10 THEN LET cost=13: IF r>11 THEN LET cost=46-3*r
620 RETURN
700 FOR i=51 TO 2 STEP -1: LET j=1+INT (PEEK z*i/256): LET z=z+1: LET c=d(i): LET d(i)=d(j): LET d(j)=c: NEXT i
710 FOR i=1 TO 51: LET u=INT (d(i)/13): LET p=i-3*INT (i/3)+1
720 LET h(p,u+1,d(i)-13*u+1)=1: NEXT i: RETURN
