10 REM MU TORERE, the Maori star game
20 DIM b(9): DIM f(8): DIM e(8): DIM v(8)
30 LET deep=4: LET nodes=0: LET seed=PEEK 23672
40 FOR i=1 TO 8: LET b(i)=1-2*(i>4): NEXT i
50 LET gap=9: LET side=1
60 FOR t=1 TO 16
70 GO SUB 200: IF pick=0 THEN PRINT AT 16,0;"No move left": GO TO 120
80 LET b(gap)=side: LET b(pick)=0: LET gap=pick: LET side=-side
90 GO SUB 700
100 PRINT AT 14,0;"Move ";t;" from ";pick;" worth ";v(1);"   "
110 NEXT t
120 PRINT AT 18,0;nodes;" positions tried"
130 STOP
200 LET d=0: LET pick=0
210 LET d=d+1: LET nodes=nodes+1
220 IF d>deep THEN GO SUB 500: GO TO 330
230 LET v(d)=d-100: LET f(d)=0
240 LET f(d)=f(d)+1: IF f(d)>9 THEN LET s=v(d): GO TO 330
250 LET p=f(d): GO SUB 400: IF NOT ok THEN GO TO 240
260 LET e(d)=gap: LET b(gap)=side: LET b(p)=0: LET gap=p: LET side=-side
270 GO SUB 210
280 LET side=-side: LET gap=e(d): LET b(f(d))=side: LET b(gap)=0
290 IF -s>v(d) THEN LET v(d)=-s: IF d=1 THEN LET pick=f(1)
300 GO TO 240
330 LET d=d-1: RETURN
400 LET ok=0: IF b(p)<>side THEN RETURN
410 IF p=9 THEN LET ok=1: RETURN
420 LET l=p-1+8*(p=1): LET r=p+1-8*(p=8)
430 IF gap=9 THEN LET ok=b(l)<>side OR b(r)<>side: RETURN
440 LET ok=l=gap OR r=gap: RETURN
500 LET s=4*b(9)*side+(PEEK (seed+t*9+gap)>127)
510 FOR p=1 TO 9: GO SUB 400: LET s=s+2*ok: NEXT p
520 RETURN
700 RESTORE : FOR i=1 TO 9: READ y,x
710 PRINT AT y,x; INK 1+(b(i)>0);"X.O"(b(i)+2)
720 NEXT i: RETURN
800 DATA 1,15,3,19,6,21,9,19,11,15,9,11,6,9,3,11,6,15
