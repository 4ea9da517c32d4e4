10 REM Ice maze: the penguin slides until it hits a rock
20 LET rom=PEEK 23672+1200
30 FOR l=1 TO 4
40 GO SUB 500: GO SUB 200: GO SUB 400
50 PRINT AT 16+l,0;"Rink ";l;": ";tail;" stops, ";n(y(tail),x(tail))-1;" slides"
60 NEXT l
70 STOP
200 DIM n(16,24): DIM y(200): DIM x(200): DIM f(200)
210 LET head=1: LET tail=1: LET y(1)=2: LET x(1)=2: LET n(2,2)=1
220 LET dy=0: LET dx=1: GO SUB 300: LET dx=-1: GO SUB 300
230 LET dx=0: LET dy=1: GO SUB 300: LET dy=-1: GO SUB 300
240 LET head=head+1: IF head<=tail THEN GO TO 220
250 RETURN
300 LET r=y(head): LET c=x(head)
310 IF m$(r+dy,c+dx)=" " THEN LET r=r+dy: LET c=c+dx: GO TO 310
320 IF n(r,c) THEN RETURN
330 LET n(r,c)=n(y(head),x(head))+1
340 LET tail=tail+1: LET y(tail)=r: LET x(tail)=c: LET f(tail)=head
350 RETURN
400 LET k=tail: LET r=y(k): LET c=x(k): PRINT AT r-1,c+3; PAPER 6;"F"
410 LET k=f(k): IF k=0 THEN PRINT AT 1,5; PAPER 6;"P": RETURN
420 LET r=r+SGN (y(k)-r): LET c=c+SGN (x(k)-c)
430 PRINT AT r-1,c+3; PAPER 5; INK 2;"."
440 IF r<>y(k) OR c<>x(k) THEN GO TO 420
450 GO TO 410
500 DIM m$(16,24)
510 FOR r=1 TO 16: FOR c=1 TO 24: LET rom=rom+1
520 IF r=1 OR r=16 OR c=1 OR c=24 OR PEEK rom>222 AND r+c>6 THEN LET m$(r,c)="#"
530 NEXT c: PRINT AT r-1,4; PAPER 5;m$(r): NEXT r
540 RETURN
