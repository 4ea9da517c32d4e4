10 REM Sevens, for three players
20 LET deal=300: LET choose=400: LET play=500: LET seed=PEEK 23672
30 DIM w(3)
40 FOR g=1 TO 4: GO SUB deal: LET p=g-3*INT (g/3)+1
50 GO SUB choose
60 IF suit THEN GO SUB play: IF n(p)=0 THEN GO TO 90
70 IF NOT suit THEN PRINT AT 12+p,16;"knocks"
80 LET p=p+1-3*(p=3): GO TO 50
90 LET w(p)=w(p)+1: NEXT g
100 FOR p=1 TO 3: PRINT AT 17+p,0;"Player ";p;" won ";w(p): NEXT p
110 STOP
300 CLS : DIM o(4,13): DIM n(3): DIM l(4): DIM h(4): LET p=1
310 FOR i=1 TO 52: LET seed=seed*21+7: LET seed=seed-1024*INT (seed/1024)
320 LET s=1+INT (seed/256): LET r=1+seed-13*INT (seed/13)
330 IF o(s,r)=0 THEN GO TO 360
340 LET r=r+1: IF r>13 THEN LET r=1: LET s=s+1: IF s>4 THEN LET s=1
350 GO TO 330
360 LET o(s,r)=p: LET n(p)=n(p)+1: LET p=p+1-3*(p=3): NEXT i: RETURN
400 LET suit=0: LET merit=-1
410 FOR s=1 TO 4
420 IF l(s)=0 THEN LET r=7: LET d=1: GO SUB 470: LET d=-1: GO SUB 470: GO TO 450
430 IF l(s)>1 THEN LET r=l(s)-1: LET d=-1: GO SUB 470
440 IF h(s)<13 THEN LET r=h(s)+1: LET d=1: GO SUB 470
450 NEXT s: RETURN
470 IF o(s,r)<>p THEN RETURN
475 LET m=0: FOR i=r TO 7+6*d STEP d: IF o(s,i)=p THEN LET m=m+ABS (i-7)
480 NEXT i: IF m>merit THEN LET merit=m: LET suit=s: LET rank=r
490 RETURN
500 LET o(suit,rank)=0: LET n(p)=n(p)-1
510 IF rank<=7 THEN LET l(suit)=rank
520 IF rank>=7 THEN LET h(suit)=rank
530 PRINT AT suit*2,rank*2; INK 2 AND suit<3;"A23456789TJQK"(rank);AT 12+p,0;"Player ";p;" has ";n(p);TAB 23
540 RETURN
