10 REM Tide table: can we get over the harbour bar?
20 DIM a(2): DIM s(2): DIM p(2): DIM n(3): DIM w(3)
30 FOR k=1 TO 2: READ a(k),s(k): LET s(k)=s(k)*PI/180: LET p(k)=PEEK (12000+k)/40: NEXT k
40 DATA 1.9,28.984,.65,30
50 FOR b=1 TO 3: READ w(b): NEXT b: DATA 1.2,2.1,3.4
60 PRINT "Day High cm Low cm Shut": LET t=0: LET px=0
70 FOR d=1 TO 10
80 LET high=0: LET low=9: LET shut=0
90 FOR h=0 TO 23: GO SUB 300: GO SUB 400
100 LET px=px+1: LET py=INT (depth*9): PLOT px,py
110 LET t=t+1: NEXT h
120 PRINT d;TAB 4;INT (high*100);TAB 12;INT (low*100);TAB 19;shut;" hrs"
130 NEXT d
140 PRINT AT 12,0;"Dinghy ";n(1);" Yacht ";n(2);" Ferry ";n(3)
150 STOP
300 LET depth=3.1
310 FOR k=1 TO 2: LET depth=depth+a(k)*COS (s(k)*t-p(k)): NEXT k
320 REM a low glass lifts the sea
330 LET bar=995+PEEK (12100+d)/8: LET depth=depth+(1013-bar)*.01
340 RETURN
400 IF depth>high THEN LET high=depth
410 IF depth<low THEN LET low=depth
420 FOR b=1 TO 3
430 IF depth>w(b)*1.1 THEN LET n(b)=n(b)+1: GO TO 450
440 IF b=2 THEN LET shut=shut+1
450 NEXT b: RETURN
