10 REM Artillery: find the range against wind and air
20 LET v=PEEK 23672+40: LET w=-PEEK 23673/4
30 PRINT "Target  Angle  Shots  Seconds"
40 FOR g=1 TO 4: READ d
50 LET l=0: LET h=40: LET n=0
60 LET a=(l+h)/2: LET n=n+1: GO SUB 200
70 IF ABS (x-d)<2 OR n=9 THEN GO TO 110
80 IF x<d THEN LET l=a
90 IF x>d THEN LET h=a
100 GO TO 60
110 PRINT d;TAB 8;INT (a+.5);TAB 15;n;TAB 22;INT t
120 NEXT g
130 STOP
200 REM Follow one shell
210 LET p=v*COS (a*PI/180): LET q=v*SIN (a*PI/180)
220 LET x=0: LET y=0: LET t=0
230 GO SUB 300: LET p=p-f*(p-w): LET q=q-f*q-9.81*.25
240 LET x=x+p*.25: LET y=y+q*.25: LET t=t+.25
250 IF y>0 THEN GO TO 230
260 LET x=x-y*p/q: RETURN
300 LET f=.0004*SQR ((p-w)*(p-w)+q*q): RETURN
400 DATA 180,260,330,390
