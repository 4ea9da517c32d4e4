10 REM SIM - join the dots, but never make your own triangle
20 DIM e(6,6): DIM a(15): DIM b(15): DIM m(3): DIM v(3)
30 FOR i=1 TO 6: PRINT AT 2,18+2*i;CHR$ (64+i);AT 2+2*i,18;CHR$ (64+i): NEXT i
50 LET k=0: FOR i=1 TO 5: FOR j=i+1 TO 6: LET k=k+1: LET a(k)=i: LET b(k)=j: NEXT j: NEXT i
60 LET z=9900+PEEK 23672: LET nodes=0: LET c=1: LET turn=0
70 LET turn=turn+1: IF turn<6 THEN GO SUB 200: GO TO 100
80 LET d=1: LET deep=2+(turn>7): LET pick=0: GO SUB 300
90 IF pick=0 THEN PRINT AT 18,0;"Player ";c;" is stuck: ";nodes;" tries": STOP
100 LET k=pick: LET p=c: GO SUB 600
110 PRINT AT 2+2*a(k),18+2*b(k); PAPER c;" ";AT 2+2*b(k),18+2*a(k);" "
120 PRINT AT turn,0; INK c;"Player ";c;" ";CHR$ (64+a(k));"-";CHR$ (64+b(k))
130 LET c=3-c: GO TO 70
200 LET k=PEEK z-15*INT (PEEK z/15)+1: LET z=z+1: GO SUB 500: IF bad THEN GO TO 200
210 LET pick=k: RETURN
300 LET v(d)=-50: LET m(d)=0: LET safe=0
310 LET m(d)=m(d)+1: IF m(d)>15 THEN GO TO 390
320 LET k=m(d): GO SUB 500: IF bad THEN GO TO 310
330 LET nodes=nodes+1: IF d=deep THEN LET safe=safe+1: LET v(d)=safe: GO TO 310
340 LET p=c: GO SUB 600: LET c=3-c: LET d=d+1: GO SUB 300
350 LET d=d-1: LET c=3-c: LET k=m(d): LET p=0: GO SUB 600
360 IF -best>v(d) OR d=1 AND pick=0 THEN LET v(d)=-best: IF d=1 THEN LET pick=k
370 IF d>1 THEN IF v(d)>=-v(d-1) THEN GO TO 390
380 GO TO 310
390 LET best=v(d): RETURN
500 LET i=a(k): LET j=b(k): LET bad=e(i,j): IF bad THEN RETURN
510 FOR t=1 TO 6
520 IF e(i,t)=c THEN IF e(j,t)=c THEN LET bad=1: RETURN
530 NEXT t: RETURN
600 LET e(a(k),b(k))=p: LET e(b(k),a(k))=p: RETURN
