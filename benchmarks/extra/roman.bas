10 REM Roman numerals, there and back again
20 DIM v(13): DIM r$(13,2)
30 FOR i=1 TO 13: READ v(i),r$(i): NEXT i
40 LET l=0: LET e=0: LET t=0
50 FOR y=PEEK 23672 TO 2000 STEP PEEK 23673+1
60 LET n=y: GO SUB 200: GO SUB 300
70 IF n<>y THEN LET e=e+1
80 LET t=t+LEN a$
90 IF LEN a$>l THEN LET l=LEN a$: PRINT y;TAB 6;a$
100 NEXT y
110 PRINT t;" letters, ";e;" mistake";"s" AND e<>1
120 STOP
200 LET a$="": LET i=1
210 IF n<v(i) THEN LET i=i+1: GO TO 210
220 LET a$=a$+r$(i,1)+(r$(i,2) AND r$(i,2)<>" "): LET n=n-v(i)
230 IF n THEN GO TO 210
240 RETURN
300 LET n=0: LET p=0
310 FOR j=LEN a$ TO 1 STEP -1
320 FOR i=1 TO 13 STEP 2: IF r$(i,1)<>a$(j) THEN NEXT i
330 LET n=n+v(i)-(2*v(i) AND v(i)<p): LET p=v(i)
340 NEXT j: RETURN
400 DATA 1000,"M",900,"CM",500,"D",400,"CD",100,"C",90,"XC"
410 DATA 50,"L",40,"XL",10,"X",9,"IX",5,"V",4,"IV",1,"I"
