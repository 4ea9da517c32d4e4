10 REM Draughts, machine against machine
20 DIM b(100): DIM d(4): FOR i=1 TO 4: READ d(i): NEXT i
30 FOR s=1 TO 100: LET b(s)=9: NEXT s
40 FOR y=1 TO 8: FOR x=1 TO 8: LET s=y*10+x+1
50 LET b(s)=0: IF (x+y)/2<>INT ((x+y)/2) THEN LET b(s)=(y<4)-(y>5): GO SUB 600
60 NEXT x: NEXT y
70 LET us=1: LET z=3000+PEEK 23672
80 FOR g=1 TO 44: LET top=-99
90 FOR s=12 TO 89: IF b(s)*us<1 OR b(s)=9 THEN GO TO 140
100 FOR i=1 TO 2*ABS b(s): LET e=d(i)*us: LET t=s+e
110 IF b(t)=0 THEN LET v=0: GO SUB 300
120 IF b(t)*us<0 AND b(t)<>9 THEN LET t=t+e: IF b(t)=0 THEN LET v=30: GO SUB 300
130 NEXT i
140 NEXT s
150 IF top=-99 THEN GO TO 190
160 GO SUB 500
170 LET us=-us
180 NEXT g
190 PRINT AT 14,8;g-1;" moves played": STOP
300 REM Is the square safe?
310 FOR j=1 TO 4: LET a=b(t+d(j)): LET o=t-d(j)
320 IF a<>9 AND a*us<0 THEN IF b(o)=0 OR o=s THEN LET v=v-8
330 IF a=us THEN LET v=v+1
340 NEXT j
350 IF ABS b(s)=1 AND (t<20 OR t>80) THEN LET v=v+10
360 LET z=z+1: IF PEEK z>127 THEN LET v=v+2
370 IF v>top THEN LET top=v: LET from=s: LET dest=t
380 RETURN
500 LET b(dest)=b(from): IF dest<20 OR dest>80 THEN LET b(dest)=2*us
510 LET s=from: LET b(s)=0: GO SUB 600
520 IF ABS (dest-from)>11 THEN LET s=(dest+from)/2: LET b(s)=0: GO SUB 600
530 LET s=dest
600 LET r=INT (s/10): PRINT AT r+3,s-r*10+10; PAPER 5;"Oo xX"(b(s)+3): RETURN
700 DATA 9,11,-9,-11
