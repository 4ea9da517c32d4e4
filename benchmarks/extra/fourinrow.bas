10 REM Four in a row: the Spectrum takes both sides
20 DIM b(6,7): DIM h(7): DIM v(4)
30 FOR i=1 TO 4: READ v(i): NEXT i
40 LET p=1: LET s=12000+PEEK 23672
50 FOR m=1 TO PEEK 23673+2
60 LET e=-1
70 FOR c=1 TO 7: IF h(c)=6 THEN GO TO 130
80 LET r=h(c)+1: LET t=4-ABS (c-4)+INT (PEEK (s+m*7+c)/64)
90 LET k=3-p: GO SUB 300
100 LET k=p: GO SUB 300: IF w THEN LET t=t+500
110 IF t>e THEN LET e=t: LET g=c: LET f=w
130 NEXT c
140 LET h(g)=h(g)+1: LET b(h(g),g)=p
150 PRINT AT 16-2*h(g),7+2*g; INK p;"OX"(p)
160 IF f THEN PRINT AT 18,9;"Blue" AND p=1;"Red" AND p=2;" wins in ";m: STOP
170 LET p=3-p: NEXT m
180 PRINT AT 18,9;"No winner yet": STOP
300 REM What is this square worth to player k?
310 LET w=0: RESTORE 510
320 FOR d=1 TO 4: READ a,b: LET n=1
330 GO SUB 400: LET a=-a: LET b=-b: GO SUB 400
340 IF n>3 THEN LET n=4: LET w=1
350 LET t=t+v(n): NEXT d: RETURN
400 LET x=c: LET y=r
410 LET x=x+a: LET y=y+b: IF x<1 OR x>7 OR y<1 OR y>6 THEN RETURN
420 IF b(y,x)=k THEN LET n=n+1: GO TO 410
430 RETURN
500 DATA 0,2,7,100
510 DATA 1,0,0,1,1,1,1,-1
