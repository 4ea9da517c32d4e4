10 REM Rummy: draw, discard, and count the deadwood
20 DIM d(52): DIM h(8): DIM t(4,15): DIM k(15): RANDOMIZE
30 FOR g=1 TO 3: GO SUB 700
40 FOR i=1 TO 7: LET h(i)=d(i): LET c=h(i): LET e=1: GO SUB 500: NEXT i
50 FOR n=8 TO 21
60 LET h(8)=d(n): LET c=h(8): LET e=1: GO SUB 500: LET least=999
70 FOR j=1 TO 8
80 LET c=h(j): LET e=-1: GO SUB 500: GO SUB 300
90 IF dead<least THEN LET least=dead: LET throw=j
100 LET c=h(j): LET e=1: GO SUB 500
110 NEXT j
120 LET c=h(throw): LET e=-1: GO SUB 500: LET h(throw)=h(8)
130 PRINT AT g*3,0;: FOR i=1 TO 7: LET c=h(i): GO SUB 600
140 PRINT INK 2*(s<3);"A23456789TJQK"(r-1);"hdcs"(s);" ";: NEXT i: PRINT least;"  "
150 NEXT n
160 DIM t(4,15): DIM k(15): NEXT g
170 STOP
300 LET dead=0
310 FOR i=1 TO 8: IF i=j THEN GO TO 370
320 LET c=h(i): GO SUB 600: IF k(r)>2 THEN GO TO 370
330 LET lo=r: LET hi=r
340 IF t(s,lo-1) THEN LET lo=lo-1: GO TO 340
350 IF t(s,hi+1) THEN LET hi=hi+1: GO TO 350
360 IF hi-lo<2 THEN LET dead=dead+(r-1 AND r<11)+(10 AND r>10)
370 NEXT i: RETURN
500 GO SUB 600: LET t(s,r)=t(s,r)+e: LET k(r)=k(r)+e: RETURN
600 LET s=INT (c/13): LET r=c-s*13+2: LET s=s+1: RETURN
700 FOR i=1 TO 52: LET j=INT (RND*i)+1: LET d(i)=d(j): LET d(j)=i-1: NEXT i: RETURN
