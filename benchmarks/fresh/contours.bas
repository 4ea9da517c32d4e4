10 REM Treasure island map
20 DIM h(17,25): DIM k(6): DIM c(6): LET a=8800+PEEK 23672
30 FOR i=1 TO 6: READ c(i): NEXT i: DATA 1,5,6,4,2,7
40 FOR y=5 TO 13 STEP 4: FOR x=5 TO 21 STEP 4: LET h(y,x)=40+INT (PEEK a/2): LET a=a+1: NEXT x: NEXT y
50 LET s=2: GO SUB 200: LET s=1: GO SUB 200
60 FOR t=1 TO 3: LET sea=15*t: LET land=0
70 FOR y=1 TO 17: FOR x=1 TO 25: GO SUB 500: NEXT x: NEXT y
80 PRINT AT 19,3;"Tide ";sea;" ft, ";land;" acres "
90 NEXT t
100 FOR y=2 TO 16: FOR x=2 TO 24: IF h(y,x)>=sea THEN GO SUB 700
110 NEXT x: NEXT y
120 FOR i=1 TO 6: PRINT AT 20,5*i-3;k(i): NEXT i
130 STOP
200 FOR y=1 TO 17 STEP 2*s: FOR x=1+s TO 25-s STEP 2*s
210 LET sum=h(y,x-s)+h(y,x+s): GO SUB 400
220 NEXT x: NEXT y
230 FOR y=1+s TO 17-s STEP 2*s: FOR x=1 TO 25 STEP s
240 LET sum=h(y-s,x)+h(y+s,x): GO SUB 400
250 NEXT x: NEXT y: RETURN
400 LET h(y,x)=INT (sum/2)+s*INT (PEEK a/40): LET a=a+1: RETURN
500 LET i=1: IF h(y,x)>=sea-15 THEN LET i=2
510 IF h(y,x)>=sea THEN LET land=land+1: LET i=3+INT ((h(y,x)-sea)/30): IF i>6 THEN LET i=6
520 LET k(i)=k(i)+1: POKE 22530+32*y+x,8*c(i)
530 RETURN
700 LET px=8*x+16: LET py=168-8*y: LET i=ATTR (y,x+2)
710 IF h(y-1,x)<sea THEN PLOT px,py+7: DRAW 7,0
720 IF h(y+1,x)<sea THEN PLOT px,py: DRAW 7,0
730 IF h(y,x-1)<sea THEN PLOT px,py: DRAW 0,7
740 IF h(y,x+1)<sea THEN PLOT px+7,py: DRAW 0,7
750 POKE 22530+32*y+x,i: RETURN
