5 REM Flood fill
10 PLOT 50,50: DRAW 40,0: DRAW 0,30: DRAW -40,0: DRAW 0,-30
20 DIM x(2500): DIM y(2500): LET t=1: LET x(1)=42+PEEK 23673: LET y(1)=60
30 IF t=0 THEN STOP
40 LET x=x(t): LET y=y(t): LET t=t-1
50 IF POINT (x,y) THEN GO TO 30
60 PLOT x,y
70 IF NOT POINT (x+1,y) THEN LET t=t+1: LET x(t)=x+1: LET y(t)=y
80 IF NOT POINT (x-1,y) THEN LET t=t+1: LET x(t)=x-1: LET y(t)=y
90 IF NOT POINT (x,y+1) THEN LET t=t+1: LET x(t)=x: LET y(t)=y+1
100 IF NOT POINT (x,y-1) THEN LET t=t+1: LET x(t)=x: LET y(t)=y-1
110 GO TO 30
