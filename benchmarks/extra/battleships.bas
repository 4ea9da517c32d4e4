10 REM Battleships: the Spectrum hunts a hidden fleet
20 LET z=PEEK 23672
30 FOR g=1 TO PEEK 23673-14
40 DIM s(12,12): DIM k(70): RESTORE
50 FOR i=1 TO 5: READ l: GO SUB 300: NEXT i
60 LET h=0: LET n=0: LET t=0
70 IF t THEN LET y=INT (k(t)/16): LET x=k(t)-16*y: LET t=t-1: GO TO 90
80 GO SUB 500: IF (x+y)/2<>INT ((x+y)/2) THEN GO TO 80
90 IF x<2 OR x>11 OR y<2 OR y>11 OR s(y,x)>1 THEN GO TO 70
100 LET n=n+1: LET s(y,x)=s(y,x)+2
110 IF s(y,x)=3 THEN LET h=h+1: GO SUB 400
120 IF h<17 THEN GO TO 70
130 PRINT AT 13+g,2;"Fleet ";g;" sunk in ";n;" shots"
140 NEXT g
150 FOR y=2 TO 11: FOR x=2 TO 11: PRINT AT y,2*x;".Sox"(s(y,x)+1): NEXT x: NEXT y
160 STOP
300 GO SUB 500: LET a=z>4000: LET b=NOT a
310 IF x+a*l>12 OR y+b*l>12 THEN GO TO 300
320 FOR j=0 TO l-1: IF s(y+b*j,x+a*j) THEN GO TO 300
330 NEXT j
340 FOR j=0 TO l-1: LET s(y+b*j,x+a*j)=1: NEXT j
350 RETURN
400 LET c=16*y+x: LET k(t+1)=c-16: LET k(t+2)=c+16: LET k(t+3)=c-1: LET k(t+4)=c+1
410 LET t=t+4: RETURN
500 LET z=z*5+3: LET z=z-8192*INT (z/8192): LET c=z-100*INT (z/100)
510 LET y=INT (c/10): LET x=c-10*y+2: LET y=y+2: RETURN
600 DATA 5,4,3,3,2
