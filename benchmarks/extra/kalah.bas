10 REM KALAH - the Spectrum plays both sides
20 DIM b(14): DIM c(14): DIM d(14)
30 FOR i=1 TO 14: LET b(i)=PEEK 23673-13: NEXT i: LET b(7)=0: LET b(14)=0
40 LET me=0: LET go=0
50 GO SUB 600: LET best=-99: LET move=0
60 FOR i=1 TO 14: LET c(i)=b(i): NEXT i
70 FOR m=1 TO 6: IF c(me+m)=0 THEN GO TO 160
80 LET side=me: LET p=me+m: GO SUB 400
90 LET worst=b(me+7)-b(14-me)+3*again: IF again THEN GO TO 140
100 FOR i=1 TO 14: LET d(i)=b(i): NEXT i
110 FOR n=1 TO 6: IF d(7-me+n)=0 THEN GO TO 130
115 LET side=7-me: LET p=side+n: GO SUB 400
120 LET v=b(me+7)-b(14-me)-2*again: IF v<worst THEN LET worst=v
125 FOR i=1 TO 14: LET b(i)=d(i): NEXT i
130 NEXT n
140 IF worst>best THEN LET best=worst: LET move=m
150 FOR i=1 TO 14: LET b(i)=c(i): NEXT i
160 NEXT m
170 IF move=0 THEN GO TO 210
180 LET side=me: LET p=me+move: GO SUB 400: LET go=go+1
190 IF NOT again THEN LET me=7-me
200 GO TO 50
210 FOR i=1 TO 6: LET b(7)=b(7)+b(i): LET b(14)=b(14)+b(i+7): NEXT i
220 PRINT AT 14,0;"South ";b(7);" North ";b(14);" in ";go;" moves"
230 STOP
400 REM Sow from pit p
410 LET s=b(p): LET b(p)=0
420 LET p=p+1: IF p>14 THEN LET p=1
430 IF p=14-side THEN GO TO 420
440 LET b(p)=b(p)+1: LET s=s-1: IF s>0 THEN GO TO 420
450 LET again=p=side+7
460 IF p>side AND p<side+7 AND b(p)=1 THEN LET b(side+7)=b(side+7)+b(14-p)+1: LET b(p)=0: LET b(14-p)=0
470 RETURN
600 FOR i=1 TO 6: PRINT AT 6,3+i*3;b(14-i);" ";AT 10,3+i*3;b(i);" ": NEXT i
610 PRINT AT 8,2;b(14);AT 8,25;b(7): RETURN
