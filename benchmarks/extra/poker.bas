10 REM Deal poker hands and count each kind
20 DIM t(9): DIM h(5): LET z=PEEK 23672
30 FOR g=1 TO 5*PEEK 23673
40 GO SUB 200: GO SUB 300: LET t(k)=t(k)+1
50 IF k>3 THEN GO SUB 500
60 NEXT g
70 FOR k=1 TO 9: READ a$: PRINT AT k+1,0;a$;TAB 18;t(k): NEXT k
80 STOP
200 FOR i=1 TO 5
210 LET z=z*171: LET z=z-30269*INT (z/30269): LET c=z-52*INT (z/52)
220 FOR j=1 TO i-1: IF h(j)=c THEN GO TO 210
230 NEXT j: LET h(i)=c
240 NEXT i: RETURN
300 DIM r(13): LET f=1: LET p=0: LET a=13: LET b=1
310 FOR i=1 TO 5: LET s=INT (h(i)/13): LET c=h(i)-13*s+1
320 IF s<>INT (h(1)/13) THEN LET f=0
330 LET p=p+r(c): LET r(c)=r(c)+1
340 IF c<a THEN LET a=c
350 IF c>b THEN LET b=c
360 NEXT i
370 IF p THEN LET k=p+1+(2 AND p=4)+(p=6): RETURN
380 LET s=b-a=4: LET k=1+(4 AND s)+(5 AND f)-(s AND f)
390 RETURN
500 LET a$="": FOR i=1 TO 5: LET s=INT (h(i)/13)
510 LET a$=a$+"23456789TJQKA"(h(i)-13*s+1)+"cdhs"(s+1)+" "
520 NEXT i: PRINT AT 0,0;"Hand ";g;": ";a$: RETURN
600 DATA "Nothing","One pair","Two pairs","Three of a kind","Straight"
610 DATA "Flush","Full house","Four of a kind","Straight flush"
