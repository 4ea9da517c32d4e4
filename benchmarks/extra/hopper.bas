10 REM Hopper crosses the road
20 FOR n=0 TO 15: READ a: POKE USR "a"+n,a: NEXT n
30 DIM r$(5,30): LET home=0: LET flat=0
40 FOR l=1 TO 5: FOR c=1 TO 29 STEP 2
50 IF PEEK (PEEK 23672*50+l*30+c)>170 THEN LET r$(l,c TO c+1)=CHR$ 145+CHR$ 145
60 NEXT c: NEXT l
70 LET row=6: LET col=15
80 FOR t=1 TO 300
90 FOR l=1 TO 5: IF t/l=INT (t/l) OR l=4 THEN GO SUB 300
100 NEXT l
110 IF row<6 THEN IF r$(row,col)<>" " THEN LET flat=flat+1: GO SUB 500
120 GO SUB 400
130 PRINT AT 4+row*2,col; INK 4;CHR$ 144
140 NEXT t
150 STOP
300 IF l=2 OR l=4 THEN LET r$(l)=r$(l,30)+r$(l, TO 29): GO TO 320
310 LET r$(l)=r$(l,2 TO )+r$(l,1)
320 PRINT AT 4+l*2,1; INK l-(4 AND l>3);r$(l): RETURN
400 IF row>1 THEN IF r$(row-1,col-1 TO col+1)<>"   " THEN RETURN
410 PRINT AT 4+row*2,col;" ": LET row=row-1
420 IF row THEN RETURN
430 LET home=home+1: PRINT AT 4,col; INK 4;CHR$ 144
500 LET row=6: LET col=col+7: IF col>28 THEN LET col=col-26
510 PRINT AT 1,1;"Home ";home,"Squashed ";flat
520 RETURN
600 DATA 153,189,126,60,60,126,195,129,0,102,255,189,189,255,102,0
