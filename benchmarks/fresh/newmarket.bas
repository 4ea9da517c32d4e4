5 REM NEWMARKET
10 DIM o(53): DIM d(52): DIM m(4): DIM b(4): DIM n(5): DIM h(4)
15 FOR p=1 TO 4: LET m(p)=100: READ h(p): NEXT p: DATA 13,25,37,49
20 FOR c=1 TO 52: LET d(c)=c: NEXT c: LET z=10250+PEEK 23672
25 FOR g=1 TO 10
30 GO SUB 300: GO SUB 400: LET p=g-4*INT (g/4)+1: LET red=2
35 LET passes=0
40 GO SUB 200: IF c THEN GO TO 60
45 LET passes=passes+1: IF passes=4 THEN LET red=2
50 LET p=p+1: IF p=5 THEN LET p=1
55 GO TO 40
60 GO SUB 500: IF n(p)=0 THEN GO TO 80
65 IF r=13 THEN GO TO 35
70 IF o(c+1)=0 OR o(c+1)=5 THEN GO TO 35
75 LET c=c+1: LET p=o(c): GO TO 60
80 LET m(p)=m(p)+kitty
85 FOR p=1 TO 4: PRINT AT 11+p,0;"PLAYER ";p;" HAS ";m(p);"p ";TAB 20;"HORSE ";b(p);" ": NEXT p
90 NEXT g
95 STOP
200 REM LOWEST CARD OF THE OTHER COLOUR
205 FOR r=1 TO 13: FOR s=0 TO 3: LET c=13*s+r
210 IF o(c)=p THEN IF (s=1 OR s=2)<>red THEN RETURN
215 NEXT s: NEXT r: LET c=0: RETURN
300 FOR i=1 TO 52: LET j=1+INT (PEEK z*52/256): LET z=z+1: LET c=d(i): LET d(i)=d(j): LET d(j)=c: NEXT i
305 FOR p=1 TO 5: LET n(p)=0: NEXT p
310 FOR i=1 TO 52: LET p=i-5*INT (i/5)+1: LET o(d(i))=p: LET n(p)=n(p)+1: NEXT i
315 FOR i=1 TO 4: PRINT AT 2*i,0;"CDHS"(i);" . . . . . . . . . . . . .": NEXT i: RETURN
400 LET kitty=0: FOR p=1 TO 4
405 LET j=1+INT (PEEK z/64): LET z=z+1
410 LET b(j)=b(j)+2: LET kitty=kitty+1: LET m(p)=m(p)-3
415 NEXT p: RETURN
500 LET s=INT ((c-1)/13): LET r=c-13*s: LET red=(s=1 OR s=2)
505 LET o(c)=0: LET n(p)=n(p)-1: PRINT AT 2*s+2,2*r; INK 2*red;"23456789TJQKA"(r)
510 FOR i=1 TO 4: IF c=h(i) THEN LET m(p)=m(p)+b(i): LET b(i)=0
515 NEXT i: RETURN
