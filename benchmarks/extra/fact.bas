5 REM A factorial, four digits at a time
10 DIM d(60): LET d(1)=1: LET l=1: LET n=PEEK 23673+62
20 FOR k=2 TO n: LET c=0
30 FOR i=1 TO l: LET v=d(i)*k+c: LET c=INT (v/10000): LET d(i)=v-c*10000: NEXT i
40 IF c>0 THEN LET l=l+1: LET d(l)=c
50 NEXT k
60 FOR i=l TO 1 STEP -1: PRINT d(i);: NEXT i
