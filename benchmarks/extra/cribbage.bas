10 REM Cribbage: which two cards go in the box?
20 DEF FN r(c)=c-13*INT ((c-1)/13)
30 DIM p(52): DIM h(5): DIM v(5): RANDOMIZE
40 FOR i=1 TO 52: LET p(i)=i: NEXT i
50 FOR g=1 TO 8
60 FOR i=1 TO 7: LET j=i+INT (RND*(53-i)): LET t=p(i): LET p(i)=p(j): LET p(j)=t: NEXT i
70 LET top=-1
80 FOR a=1 TO 5: FOR b=a+1 TO 6
90 LET n=0: FOR i=1 TO 7: IF i<>a AND i<>b THEN LET n=n+1: LET h(n)=FN r(p(i))
100 NEXT i: GO SUB 300
110 IF pts>top THEN LET top=pts: LET x=a: LET y=b
120 NEXT b: NEXT a
130 FOR i=1 TO 7: PRINT INVERSE (i=x OR i=y);"A23456789TJQK"(FN r(p(i)));"CDHS"(1+INT ((p(i)-1)/13)); INVERSE 0;" ";: NEXT i
140 PRINT "for ";top
150 NEXT g: STOP
300 LET pts=0: GO SUB 400: GO SUB 500: GO SUB 600: RETURN
400 REM Fifteens
410 FOR i=1 TO 5: LET v(i)=h(i): IF v(i)>10 THEN LET v(i)=10
420 NEXT i
430 FOR i=0 TO 1: FOR j=0 TO 1: FOR k=0 TO 1: LET t=i*v(1)+j*v(2)+k*v(3)
440 LET pts=pts+2*((t=15)+(t+v(4)=15)+(t+v(5)=15)+(t+v(4)+v(5)=15))
450 NEXT k: NEXT j: NEXT i: RETURN
500 REM Pairs
510 DIM c(14): FOR i=1 TO 5: LET pts=pts+2*c(h(i)): LET c(h(i))=c(h(i))+1: NEXT i: RETURN
600 REM Runs
610 LET l=0: LET m=1: FOR i=1 TO 14
620 IF c(i) THEN LET l=l+1: LET m=m*c(i): GO TO 650
630 IF l>2 THEN LET pts=pts+l*m
640 LET l=0: LET m=1
650 NEXT i: RETURN
