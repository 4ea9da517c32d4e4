5 REM Insertion sort of random numbers
10 DIM a(120): FOR i=1 TO 120: LET a(i)=INT (RND*1000): NEXT i
20 FOR i=2 TO 120: LET v=a(i): LET j=i-1
30 IF j<1 THEN GO TO 60
40 IF a(j)<=v THEN GO TO 60
50 LET a(j+1)=a(j): LET j=j-1: GO TO 30
60 LET a(j+1)=v: NEXT i: PRINT a(1),a(120)
