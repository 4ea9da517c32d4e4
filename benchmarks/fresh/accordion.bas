10 REM Accordion patience
20 LET p$="": FOR s=1 TO 4: FOR r=1 TO 13: LET p$=p$+"A23456789TJQK"(r)+"cdhs"(s): NEXT r: NEXT s
30 LET a=9600+PEEK 23672: LET total=0: LET fewest=52
40 FOR g=1 TO 7
50 GO SUB 500: LET t$="": LET n=0
60 FOR k=1 TO 103 STEP 2
70 LET t$=t$+p$(k TO k+1): LET n=n+1: LET i=n
80 LET gap=3: GO SUB 200: IF fit THEN GO TO 110
90 LET gap=1: GO SUB 200: IF fit THEN GO TO 110
100 LET i=i+1: GO TO 120
110 GO SUB 300
120 IF i<=n THEN GO TO 80
130 PRINT AT 0,0;t$;"        "
140 NEXT k
150 PRINT AT 5+g,0;"Game ";g;": ";n;" piles, last ";t$(2*n-1 TO )
160 LET total=total+n: IF n<fewest THEN LET fewest=n
170 PRINT AT 0,0;: FOR i=1 TO 13: PRINT "        ";: NEXT i
180 NEXT g
190 PRINT AT 20,0;"Best ";fewest;", in all ";total: STOP
200 LET fit=0: IF i<=gap THEN RETURN
210 LET j=i-gap
220 IF t$(2*i)=t$(2*j) OR t$(2*i-1)=t$(2*j-1) THEN LET fit=1
230 RETURN
300 LET t$(2*j-1)=t$(2*i-1): LET t$(2*j)=t$(2*i)
310 LET t$=t$( TO 2*i-2)+t$(2*i+1 TO )
320 LET n=n-1: LET i=j: RETURN
500 REM cut and riffle three times
510 FOR r=1 TO 3: LET c=40+2*INT (PEEK a/22)
520 LET l$=p$( TO c): LET m$=p$(c+1 TO ): LET p$=""
530 LET a=a+1: IF PEEK a>2*INT (PEEK a/2) THEN LET p$=p$+l$( TO 2): LET l$=l$(3 TO ): GO TO 550
540 LET p$=p$+m$( TO 2): LET m$=m$(3 TO )
550 IF l$<>"" AND m$<>"" THEN GO TO 530
560 LET p$=l$+m$+p$: NEXT r: RETURN
