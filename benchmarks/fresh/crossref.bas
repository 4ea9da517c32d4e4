10 REM Cross-reference: which lines use each variable?
20 DIM v$(20,6): DIM u(20,30): DIM c(20): DIM s$(10,44): LET nv=0
30 FOR i=1 TO 10: READ s$(i): NEXT i
40 LET z=11900+PEEK 23672: LET num=0: LET keys=0
50 FOR n=1 TO 45: LET num=num+10
60 LET l$=s$(1+INT (PEEK (z+n)*10/256)): LET p=1: GO SUB 200
70 NEXT n
80 FOR i=1 TO nv: LET b=1
90 FOR j=2 TO nv: IF v$(j)<v$(b) THEN LET b=j
100 NEXT j: GO SUB 600: LET v$(b)="zzzzzz"
110 NEXT i
120 PRINT : PRINT nv;" variables, ";keys;" keywords": STOP
200 IF p>44 THEN RETURN
210 LET c$=l$(p): IF c$="'" THEN GO SUB 300
220 IF c$>="A" AND c$<="Z" THEN GO SUB 350: GO TO 200
230 IF c$>="a" THEN GO SUB 400: GO TO 200
240 LET p=p+1: GO TO 200
300 LET p=p+1: IF l$(p)<>"'" THEN GO TO 300
310 RETURN
350 LET p=p+1: IF l$(p)>="A" AND l$(p)<="Z" THEN GO TO 350
360 LET keys=keys+1: RETURN
400 LET q=p
410 LET p=p+1: LET c$=l$(p): IF c$>="a" OR c$>="0" AND c$<="9" THEN GO TO 410
420 IF c$="$" OR c$="(" THEN LET p=p+1
430 LET w$=l$(q TO p-1)+"     ": LET w$=w$( TO 6)
440 FOR j=1 TO nv: IF v$(j)=w$ THEN GO TO 470
450 NEXT j
460 LET nv=nv+1: LET j=nv: LET v$(j)=w$: GO TO 480
470 IF u(j,c(j))=num OR c(j)=30 THEN RETURN
480 LET c(j)=c(j)+1: LET u(j,c(j))=num: RETURN
600 LET o$=v$(b)+STR$ c(b)+":"
610 FOR j=1 TO c(b): LET w$=" "+STR$ u(b,j): IF LEN o$+LEN w$<32 THEN LET o$=o$+w$
620 NEXT j: PRINT o$: RETURN
700 DATA "LET score=score+10*level","IF lives=0 THEN PRINT 'you lose';n$","FOR i=1 TO max: LET a(i)=0: NEXT i"
710 DATA "PRINT AT y,x;'o';AT y1,x1;' '","LET x=x+dx: LET y=y+dy","IF score>hi THEN LET hi=score"
720 DATA "INPUT 'your name?';n$","LET k$=INKEY$: IF k$='p' THEN LET dx=1","BEEP .1,level+a(lives)","LET x1=x: LET y1=y"
