10 REM Wei-chi for beginners: first to take five stones
20 DIM b(49): DIM m(49): DIM n(4): DIM s(25): DIM t(2)
30 FOR i=1 TO 4: READ n(i): NEXT i: DATA 1,7,-1,-7
40 FOR p=1 TO 49: LET b(p)=3: NEXT p
50 FOR y=1 TO 5: FOR x=2 TO 6: LET p=7*y+x: LET b(p)=0: GO SUB 800: NEXT x: NEXT y
60 LET a=11400+PEEK 23672: LET mark=0: LET us=1
70 FOR g=1 TO 14: LET them=3-us: LET best=-50
80 FOR q=9 TO 41: IF b(q)=0 THEN GO SUB 200
90 NEXT q: IF best=-50 THEN GO TO 150
100 LET p=spot: LET b(p)=us: GO SUB 800
110 FOR j=1 TO 4: LET p=spot+n(j): IF b(p)=them THEN GO SUB 500: IF libs=0 THEN GO SUB 700
120 NEXT j: PRINT AT 15,4;"Move ";g;"  Taken ";t(1);"-";t(2)
130 IF t(us)>4 THEN GO TO 150
140 LET us=them: NEXT g
150 PRINT AT 17,4;mark;" groups counted": STOP
200 LET b(q)=us: LET score=INT (PEEK a/64): LET a=a+1: LET kill=0
210 FOR j=1 TO 4: LET p=q+n(j): IF b(p)<>them THEN GO TO 250
220 GO SUB 500: IF libs=0 THEN LET kill=1: LET score=score+20
230 IF libs=1 THEN LET score=score+8
240 IF libs=2 THEN LET score=score+4
250 NEXT j
260 LET p=q: GO SUB 500: LET b(q)=0: IF libs=0 AND kill=0 THEN RETURN
270 IF libs=1 THEN LET score=score-12
280 IF libs>2 THEN LET score=score+2
290 IF score>best THEN LET best=score: LET spot=q
300 RETURN
500 LET mark=mark+1: LET libs=0: LET size=1: LET s(1)=p: LET m(p)=mark: LET h=1
510 FOR i=1 TO 4: LET u=s(h)+n(i): IF m(u)=mark THEN GO TO 540
520 LET m(u)=mark: IF b(u)=0 THEN LET libs=libs+1
530 IF b(u)=b(p) THEN LET size=size+1: LET s(size)=u
540 NEXT i: LET h=h+1: IF h<=size THEN GO TO 510
550 RETURN
700 FOR h=1 TO size: LET p=s(h): LET b(p)=0: GO SUB 800: NEXT h
710 LET t(us)=t(us)+size: RETURN
800 LET row=INT (p/7): PRINT AT 2*row,2*(p-7*row)+6;"+@O"(b(p)+1): RETURN
