5 REM Digits of pi
10 LET n=PEEK 23673+12: LET l=INT (10*n/3): DIM a(200)
20 FOR i=1 TO l: LET a(i)=2: NEXT i
30 FOR j=1 TO n: LET q=0
40 FOR i=l TO 1 STEP -1
50 LET x=10*a(i)+q*i: LET q=INT (x/(2*i-1)): LET a(i)=x-q*(2*i-1)
60 NEXT i
70 LET a(1)=q-10*INT (q/10): PRINT INT (q/10);
80 NEXT j
