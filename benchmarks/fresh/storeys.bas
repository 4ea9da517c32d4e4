10 REM MULTI-STOREY MAZE
20 DIM m(3,10,10): DIM q(300): DIM e(6): DIM f(6): DIM g(6)
30 FOR i=1 TO 6: READ e(i),f(i),g(i): NEXT i
40 DATA 0,0,1,0,1,0,0,0,-1,0,-1,0,1,0,0,-1,0,0
50 LET a=13300+PEEK 23672
60 FOR n=1 TO 3: GO SUB 500
70 LET l=1: LET y=2: LET x=2: LET h=0: LET t=0: LET from=7: GO SUB 300
80 LET h=h+1: GO SUB 400: LET l0=l: LET y0=y: LET x0=x
90 FOR i=1 TO 6: LET l=l0+e(i): LET y=y0+f(i): LET x=x0+g(i)
100 IF l<1 OR l>3 THEN GO TO 130
110 IF i>4 AND x+y<>4*INT ((x+y)/4) THEN GO TO 130
120 IF m(l,y,x)=0 THEN LET from=i: GO SUB 300
130 NEXT i: IF h<t THEN GO TO 80
140 GO SUB 400: LET far=0: LET stairs=0
150 LET i=m(l,y,x): LET c$="*": IF i=5 OR i=6 THEN LET c$="H": LET stairs=stairs+1
160 GO SUB 700: IF i=7 THEN GO TO 180
170 LET l=l-e(i): LET y=y-f(i): LET x=x-g(i): LET far=far+1: GO TO 150
180 PRINT AT 12+2*n,0;t;" ROOMS, ";far;" PACES, ";stairs;" LADDERS"
190 NEXT n: STOP
300 LET m(l,y,x)=from: LET t=t+1: LET q(t)=256*l+16*y+x: RETURN
400 LET l=INT (q(h)/256): LET x=q(h)-256*l: LET y=INT (x/16): LET x=x-16*y: RETURN
500 FOR l=1 TO 3: FOR y=1 TO 10: FOR x=1 TO 10
510 LET m(l,y,x)=9: LET c$="#"
520 IF x=1 OR x=10 OR y=1 OR y=10 THEN GO TO 540
530 LET a=a+1: IF PEEK a<190 OR x+y<6 THEN LET m(l,y,x)=0: LET c$=" "
540 GO SUB 700
550 NEXT x: NEXT y: NEXT l: RETURN
700 PRINT AT y,11*l+x-12; INK l;c$;: RETURN
