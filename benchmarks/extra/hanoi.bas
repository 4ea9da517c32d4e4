5 REM The Towers of Hanoi, by recursion
10 DIM s(60): LET p=0: LET m=0: LET n=PEEK 23673-8: LET a=1: LET b=3: LET c=2
20 GO SUB 100: PRINT m: STOP
100 IF n=0 THEN RETURN
110 LET n=n-1: LET t=b: LET b=c: LET c=t: GO SUB 100
120 LET t=b: LET b=c: LET c=t: LET m=m+1
130 LET t=a: LET a=c: LET c=t: GO SUB 100
140 LET t=a: LET a=c: LET c=t: LET n=n+1: RETURN
