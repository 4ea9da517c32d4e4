5 REM Euclid's algorithm
10 LET t=0: LET m=PEEK 23673+12: FOR i=1 TO m: FOR j=1 TO m: LET a=i*37: LET b=j*11
20 IF b=0 THEN GO TO 40
30 LET r=a-INT (a/b)*b: LET a=b: LET b=r: GO TO 20
40 LET t=t+a: NEXT j: NEXT i: PRINT t
