10 REM Knock down walls until every room is joined
20 LET w=15: LET h=10: LET n=w*h: RANDOMIZE
30 DIM p(n): DIM e(2*n): DIM o(n)
40 FOR y=0 TO 2*h: FOR x=0 TO 2*w: PRINT AT y,x; PAPER 1;" ": NEXT x: NEXT y
50 FOR i=1 TO n: LET p(i)=i: LET e(i)=i: LET e(n+i)=-i: NEXT i
60 FOR i=2*n TO 1 STEP -1
70 LET j=1+INT (RND*i): LET a=ABS e(j): LET down=e(j)<0: LET e(j)=e(i)
80 LET c=a: GO SUB 400
90 IF down AND y=2*h-1 OR NOT down AND x=2*w-1 THEN GO TO 160
100 LET b=a+1: IF down THEN LET b=a+w
110 LET r=a: GO SUB 300: LET s=r: LET r=b: GO SUB 300
120 IF r=s THEN GO TO 160
130 LET p(r)=s: LET o(a)=o(a)+1: LET o(b)=o(b)+1
140 IF down THEN PRINT AT y,x;" ";AT y+1,x;" ";AT y+2,x;" "
150 IF NOT down THEN PRINT AT y,x;"   "
160 NEXT i
170 LET d=0: FOR c=1 TO n
180 IF o(c)=1 THEN GO SUB 400: PRINT AT y,x; INK 2;"$": LET d=d+1
190 NEXT c
200 PRINT AT 21,0;d;" treasures to find";
210 STOP
300 IF p(r)=r THEN RETURN
310 LET r=p(r): GO TO 300
400 LET y=INT ((c-1)/w): LET x=2*(c-y*w)-1: LET y=2*y+1: RETURN
