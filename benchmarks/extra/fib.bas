5 REM Fibonacci by recursion, with an array for a stack
10 DIM s(60): LET p=0: LET n=PEEK 23673-3: GO SUB 100: PRINT r: STOP
100 IF n<2 THEN LET r=n: RETURN
110 LET p=p+1: LET s(p)=n: LET n=n-1: GO SUB 100
120 LET n=s(p)-2: LET s(p)=r: GO SUB 100
130 LET r=r+s(p): LET p=p-1: RETURN
