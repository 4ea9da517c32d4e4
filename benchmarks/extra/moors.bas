10 REM Cheapest road across the moors
20 LET rows=12: LET cols=20: LET big=9999
30 LET survey=300: LET relax=400: LET trace=500
40 DIM h(rows,cols): DIM c(rows,cols): DIM f(rows,cols): DIM q(200,2)
50 GO SUB survey
60 LET n=1: LET q(1,1)=1: LET q(1,2)=1: LET c(1,1)=0
70 LET k=1: LET low=big
80 FOR i=1 TO n: IF c(q(i,1),q(i,2))<low THEN LET low=c(q(i,1),q(i,2)): LET k=i
90 NEXT i
100 LET y=q(k,1): LET x=q(k,2): LET q(k,1)=q(n,1): LET q(k,2)=q(n,2): LET n=n-1
110 IF y=rows AND x=cols THEN GO TO 170
120 IF x>1 THEN LET a=y: LET b=x-1: LET d=1: GO SUB relax
130 IF x<cols THEN LET a=y: LET b=x+1: LET d=2: GO SUB relax
140 IF y>1 THEN LET a=y-1: LET b=x: LET d=3: GO SUB relax
150 IF y<rows THEN LET a=y+1: LET b=x: LET d=4: GO SUB relax
160 GO TO 70
170 GO SUB trace
180 PRINT AT 16,5;"The road costs ";low;" groats"
190 STOP
300 FOR y=1 TO rows: FOR x=1 TO cols
310 LET h(y,x)=1+INT (PEEK (6000+PEEK 23672+y*cols+x)/29)
320 LET c(y,x)=big: PRINT AT y+1,x+4;h(y,x)
330 NEXT x: NEXT y: RETURN
400 LET cost=low+h(a,b)+2*ABS (h(a,b)-h(y,x))
410 IF cost>=c(a,b) THEN RETURN
420 IF c(a,b)=big THEN LET n=n+1: LET q(n,1)=a: LET q(n,2)=b
430 LET c(a,b)=cost: LET f(a,b)=d: RETURN
500 PRINT AT y+1,x+4; PAPER 6;h(y,x)
510 LET d=f(y,x): IF d=0 THEN RETURN
520 LET x=x+(d=1)-(d=2): LET y=y+(d=3)-(d=4): GO TO trace
