10 REM The travelling salesman untangles his round
20 LET n=PEEK 23673: DIM x(n): DIM y(n): DIM d(n,n): DIM r(n+1)
30 FOR i=1 TO n: LET x(i)=8+INT (PEEK (1200+i*7)*.9): LET y(i)=8+INT (PEEK (2400+i*5)/2): LET r(i)=i
40 PRINT AT 21-INT (y(i)/8),INT (x(i)/8);CHR$ (64+i): NEXT i: LET r(n+1)=1
50 FOR i=2 TO n: FOR j=1 TO i-1
60 LET a=x(i)-x(j): LET b=y(i)-y(j): LET d(i,j)=SQR (a*a+b*b): LET d(j,i)=d(i,j)
70 NEXT j: NEXT i
80 GO SUB 300: PRINT AT 0,0;"At first ";INT miles;" miles"
90 LET better=0
100 FOR i=1 TO n-2: FOR j=i+2 TO n
110 LET gain=d(r(i),r(i+1))+d(r(j),r(j+1))-d(r(i),r(j))-d(r(i+1),r(j+1))
120 IF gain>.01 THEN GO SUB 400: GO SUB 300: PRINT AT 1,0;"Now ";INT miles;" miles ": LET better=1
130 NEXT j: NEXT i
140 IF better THEN GO TO 90
150 FOR i=1 TO n+1: PRINT CHR$ (64+r(i));: NEXT i
160 STOP
300 LET miles=0: FOR k=1 TO n: LET miles=miles+d(r(k),r(k+1)): NEXT k: RETURN
400 LET a=i+1: LET b=j
410 IF a>=b THEN RETURN
420 LET k=r(a): LET r(a)=r(b): LET r(b)=k: LET a=a+1: LET b=b-1: GO TO 410
