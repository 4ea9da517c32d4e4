10 REM TRICK SHOTS
20 DIM x(3): DIM y(3): DIM u(3): DIM v(3)
30 PLOT 16,16: DRAW 220,0: DRAW 0,120: DRAW -220,0: DRAW 0,-120
40 FOR i=1 TO 3: READ x(i),y(i): NEXT i: DATA 60,70,150,80,190,60
50 LET ticks=0
60 FOR s=1 TO 4: LET j=2+s-2*INT (s/2)
70 LET dx=x(j)-x(1): LET dy=y(j)-y(1)+PEEK (9800+s)/32-4: LET d=SQR (dx*dx+dy*dy)
80 LET u(1)=6*dx/d: LET v(1)=6*dy/d: LET kisses=0
90 LET moving=0: LET ticks=ticks+1
100 FOR i=1 TO 3: IF u(i)<>0 OR v(i)<>0 THEN GO SUB 200
110 NEXT i
120 FOR i=1 TO 2: FOR j=i+1 TO 3: GO SUB 400: NEXT j: NEXT i
130 IF moving THEN GO TO 90
140 PRINT "Shot ";s;": ";kisses;" kisses, ";ticks;" ticks"
150 NEXT s: STOP
200 LET x(i)=x(i)+u(i): LET y(i)=y(i)+v(i)
210 IF x(i)<22 AND u(i)<0 OR x(i)>230 AND u(i)>0 THEN LET u(i)=-.8*u(i)
220 IF y(i)<22 AND v(i)<0 OR y(i)>130 AND v(i)>0 THEN LET v(i)=-.8*v(i)
230 LET u(i)=u(i)*.975: LET v(i)=v(i)*.975
240 IF ABS u(i)+ABS v(i)<.3 THEN LET u(i)=0: LET v(i)=0: RETURN
250 LET px=INT (x(i)+.5): LET py=INT (y(i)+.5): PLOT px,py
260 LET moving=1: RETURN
400 LET dx=x(j)-x(i): IF ABS dx>10 THEN RETURN
410 LET dy=y(j)-y(i): LET d=dx*dx+dy*dy: IF d>100 THEN RETURN
420 LET k=((u(i)-u(j))*dx+(v(i)-v(j))*dy)/d: IF k<=0 THEN RETURN
430 LET u(i)=u(i)-k*dx: LET v(i)=v(i)-k*dy
440 LET u(j)=u(j)+k*dx: LET v(j)=v(j)+k*dy
450 LET kisses=kisses+1: LET moving=1: RETURN
