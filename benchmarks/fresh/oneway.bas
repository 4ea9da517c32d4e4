10 REM NO RIGHT TURN! A MAZE FOR MOTORISTS
20 DIM s(9,11): DIM t(9,11,4): DIM p(4): DIM q(4)
30 FOR d=1 TO 4: READ p(d),q(d): NEXT d
40 DATA 1,0,0,-1,-1,0,0,1
50 LET a=12600+PEEK 23672
60 FOR y=2 TO 8: FOR x=2 TO 10: LET a=a+1
70 LET s(y,x)=PEEK a<225 OR y=8 OR x=10: IF s(y,x) THEN LET c$="+": GO SUB 700
80 FOR d=1 TO 4: LET t(y,x,d)=200: NEXT d
90 NEXT x: NEXT y
100 LET t(8,2,1)=0: LET pass=0
110 LET more=0: LET pass=pass+1: PRINT AT 0,0;"PASS ";pass
120 FOR y=2 TO 8: FOR x=2 TO 10: FOR d=1 TO 4
130 IF t(y,x,d)<200 THEN LET e=d: LET cost=2: GO SUB 300: GO SUB 400: LET cost=3: GO SUB 300
140 NEXT d: NEXT x: NEXT y
150 IF more THEN GO TO 110
160 LET worst=0: FOR y=2 TO 8: FOR x=2 TO 10: GO SUB 500
170 IF low<200 AND low>worst THEN LET worst=low: LET wx=x: LET wy=y
180 NEXT x: NEXT y
190 LET x=wx: LET y=wy: GO SUB 500: LET d=e
200 LET c$=">^<v"(d): GO SUB 700: IF t(y,x,d)=0 THEN GO TO 240
210 LET low=t(y,x,d): LET x=x-p(d): LET y=y-q(d)
220 IF t(y,x,d)+2<>low THEN LET d=d-1: IF d=0 THEN LET d=4
230 GO TO 200
240 PRINT AT 19,0;"THE WORST FARE IS ";worst;" MINUTES": STOP
300 LET i=x+p(e): LET j=y+q(e): IF s(j,i)=0 THEN RETURN
310 LET cost=cost+t(y,x,d): IF cost<t(j,i,e) THEN LET t(j,i,e)=cost: LET more=1
320 RETURN
400 LET e=e+1: IF e=5 THEN LET e=1
410 RETURN
500 LET low=200: FOR d=1 TO 4: IF t(y,x,d)<low THEN LET low=t(y,x,d): LET e=d
510 NEXT d: RETURN
700 PRINT AT 2*y-1,2*x+3;c$: RETURN
