5 REM Tally the throws of two dice
10 RANDOMIZE 7: DIM c(12): LET w=0
20 FOR i=1 TO 1500
30 LET a=INT (RND*6)+1: LET b=1+INT (6*RND): LET c(a+b)=c(a+b)+1
40 IF a=b THEN LET w=w+1
50 NEXT i
60 FOR i=2 TO 12: PRINT i,c(i): NEXT i: PRINT w
