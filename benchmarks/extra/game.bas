5 REM Five monsters chase a player who moves at random
10 LET x=15: LET y=10: LET sc=0: LET l=3: DIM e(5,2): LET t=0
20 FOR i=1 TO 5: LET e(i,1)=INT (RND*20): LET e(i,2)=INT (RND*30): NEXT i
30 PRINT AT y,x;" ": LET x=x+(RND>.5 AND x<30)-(RND>.5 AND x>0): PRINT AT y,x; INK 4;"A"
40 FOR i=1 TO 5: PRINT AT e(i,1),e(i,2);" "
50 LET e(i,1)=e(i,1)+SGN (y-e(i,1)): LET e(i,2)=e(i,2)+SGN (x-e(i,2))
60 IF e(i,1)=y AND e(i,2)=x THEN LET sc=sc+25: LET e(i,1)=INT (RND*20): LET e(i,2)=INT (RND*30)
70 IF SCREEN$ (e(i,1),e(i,2))="A" THEN LET l=l-1
80 PRINT AT e(i,1),e(i,2); INK 2;"M": NEXT i
90 PRINT AT 21,0;"SCORE ";sc: LET t=t+1: IF t<80 THEN GO TO 30
