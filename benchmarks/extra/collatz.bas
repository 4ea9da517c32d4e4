5 REM The longest Collatz chain
10 LET best=0: FOR s=1 TO 100+PEEK 23673: LET n=s: LET c=0
20 IF n=1 THEN GO TO 60
30 IF n/2=INT (n/2) THEN LET n=n/2: GO TO 50
40 LET n=3*n+1
50 LET c=c+1: GO TO 20
60 IF c>best THEN LET best=c: LET w=s
70 NEXT s: PRINT w,best
