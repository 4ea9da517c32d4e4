10 REM Light cycles
20 DIM x(2): DIM y(2): DIM u(2): DIM v(2): DIM s(2)
30 FOR g=1 TO 3: CLS
40 FOR i=60 TO 160: PLOT i,50: PLOT i,120: NEXT i
50 FOR i=50 TO 120: PLOT 60,i: PLOT 160,i: NEXT i
60 FOR p=1 TO 2: LET x(p)=20+p*60: LET y(p)=PEEK 23672+g*9+p*7: LET u(p)=3-2*p: LET v(p)=0: NEXT p
70 LET t=0
80 LET t=t+1: FOR p=1 TO 2
90 LET a=u(p): LET b=v(p)
100 IF POINT (x(p)+a,y(p)+b) OR PEEK (t*2+p+g*1000)=205 THEN GO SUB 300
110 LET x(p)=x(p)+u(p): LET y(p)=y(p)+v(p)
120 IF POINT (x(p),y(p)) THEN GO TO 150
130 PLOT x(p),y(p)
140 NEXT p: IF t<500 THEN GO TO 80
150 IF p<3 THEN LET s(3-p)=s(3-p)+1
160 PRINT AT 2,7;"One ";s(1);"  Two ";s(2);AT 18,7;"Lasted ";t
170 NEXT g: STOP
300 REM Turn towards the longer clear run
310 LET a=-v(p): LET b=u(p): GO SUB 400: LET left=n
320 LET a=-a: LET b=-b: GO SUB 400
330 IF n=0 AND left=0 THEN RETURN
340 IF left>n THEN LET a=-a: LET b=-b
350 LET u(p)=a: LET v(p)=b: RETURN
400 FOR n=0 TO 11
410 IF POINT (x(p)+a*(n+1),y(p)+b*(n+1)) THEN RETURN
420 NEXT n: RETURN
