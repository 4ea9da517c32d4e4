10 REM Triangle solitaire: jump until one peg is left
20 DIM p(15): DIM f(36): DIM o(36): DIM t(36): DIM s(14)
30 FOR i=1 TO 18: READ a,b,c
40 LET f(i)=a: LET o(i)=b: LET t(i)=c: LET f(i+18)=c: LET o(i+18)=b: LET t(i+18)=a
50 NEXT i
60 FOR i=1 TO 15: LET p(i)=1: NEXT i: LET p(PEEK 23673-14)=0
70 LET l=1: LET n=0: LET m=0
80 LET m=m+1: IF m>36 THEN GO TO 140
90 IF NOT p(f(m)) THEN GO TO 80
100 IF p(t(m)) OR NOT p(o(m)) THEN GO TO 80
110 LET k=0: GO SUB 300: LET s(l)=m: LET l=l+1: LET n=n+1
120 IF l<14 THEN LET m=0: GO TO 80
130 GO TO 160
140 LET l=l-1: IF l=0 THEN PRINT "It cannot be done": STOP
150 LET m=s(l): LET k=1: GO SUB 300: GO TO 80
160 PRINT "Solved after ";n;" jumps"
170 FOR l=1 TO 13: PRINT AT l+1,0;CHR$ (64+f(s(l)));" to ";CHR$ (64+t(s(l))): NEXT l
180 GO SUB 400
190 STOP
300 LET p(f(m))=k: LET p(o(m))=k: LET p(t(m))=1-k: RETURN
400 LET i=0: FOR a=1 TO 5: FOR b=1 TO a: LET i=i+1
410 PRINT AT 2*a,20-a+2*b;("O" AND p(i))+("." AND NOT p(i))
420 NEXT b: NEXT a: RETURN
500 DATA 1,2,4,1,3,6,2,4,7,2,5,9,3,5,8,3,6,10
510 DATA 4,5,6,4,7,11,4,8,13,5,8,12,5,9,14,6,9,13
520 DATA 6,10,15,7,8,9,8,9,10,11,12,13,12,13,14,13,14,15
