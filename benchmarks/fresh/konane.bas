1 REM KONANE - HAWAIIAN DRAUGHTS
2 REM LAST PLAYER ABLE TO JUMP WINS
10 DIM b(80): DIM d(4): LET r=10600+PEEK 23672
20 LET d(1)=1: LET d(2)=-1: LET d(3)=8: LET d(4)=-8
30 FOR s=1 TO 80: LET b(s)=9: NEXT s
40 FOR y=2 TO 7: FOR x=1 TO 6: LET b(8*y+x)=1: IF x+y>2*INT ((x+y)/2) THEN LET b(8*y+x)=-1
50 NEXT x: NEXT y
60 LET s=35+8*(PEEK r>127): LET b(s)=0: LET b(s+1)=0
70 LET me=1: LET n=0
80 GO SUB 900: LET best=-99
90 FOR f=17 TO 62: IF b(f)<>me THEN GO TO 130
100 FOR k=1 TO 4: LET j=d(k)
110 IF b(f+j)=-me THEN IF b(f+j+j)=0 THEN GO SUB 300
120 NEXT k
130 NEXT f
140 IF best=-99 THEN PRINT AT 17,3;"O.X"(2-me);" WINS IN ";n;" JUMPS": STOP
150 LET f=from: LET j=way: GO SUB 700
160 LET me=-me: LET n=n+1: GO TO 80
300 GO SUB 700: GO SUB 500
310 LET r=r+1: IF v>best OR v=best AND PEEK r>150 THEN LET best=v: LET from=f: LET way=j
320 LET b(f)=me: LET b(f+j)=-me: LET b(f+j+j)=0: RETURN
500 REM MY JUMPS LESS HIS
510 LET v=0: FOR s=17 TO 62: IF b(s) THEN GO TO 550
520 FOR i=1 TO 4: LET t=s+d(i)
530 IF b(t)*b(t+d(i))=-1 THEN LET v=v-b(t)*me
540 NEXT i
550 NEXT s: RETURN
700 LET b(f)=0: LET b(f+j)=0: LET b(f+j+j)=me: RETURN
900 FOR y=2 TO 7: PRINT AT 2*y-2,9;
910 FOR x=1 TO 6: PRINT "X.O"(2-b(8*y+x));" ";: NEXT x
920 NEXT y: RETURN
