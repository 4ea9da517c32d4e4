10 REM Whist for four robots
20 RANDOMIZE : DIM s(4,13): DIM r(4,13): DIM w(2)
30 FOR d=1 TO 6: LET trump=d-4*INT (d/4)+1: LET lead=trump
40 GO SUB 500
50 FOR t=13 TO 1 STEP -1
60 LET p=lead: LET led=0: LET high=0
70 FOR q=1 TO 4
80 GO SUB 200
90 PRINT AT 14-t,p*4; INK 2 AND s(p,c)>2;"23456789TJQKA"(r(p,c));"SCHD"(s(p,c))
100 IF q=1 THEN LET led=s(p,c)
110 LET k=c: GO SUB 400: IF v>high THEN LET high=v: LET lead=p
120 LET s(p,c)=s(p,t): LET r(p,c)=r(p,t)
130 LET p=p+1-(4 AND p=4)
140 NEXT q
150 LET k=1+(lead=2 OR lead=4): LET w(k)=w(k)+1
160 NEXT t
170 PRINT AT 14+d,0;"Deal ";d;"  NS ";w(1);"  EW ";w(2)
180 NEXT d: STOP
200 REM Choose card c
210 LET best=-999
220 FOR k=1 TO t
230 IF led=0 THEN LET m=r(p,k)-(5 AND s(p,k)=trump): GO TO 270
240 GO SUB 400: LET m=-r(p,k)-(20 AND s(p,k)=trump)
250 IF v>high AND ABS (lead-p)<>2 THEN LET m=m+50
260 IF s(p,k)=led THEN LET m=m+100
270 IF m>best THEN LET best=m: LET c=k
280 NEXT k: RETURN
400 LET v=0: IF s(p,k)=led THEN LET v=r(p,k)
410 IF s(p,k)=trump THEN LET v=r(p,k)+13
420 RETURN
500 DIM u(52): FOR p=1 TO 4: FOR k=1 TO 13
510 LET c=INT (RND*52)+1
520 IF u(c) THEN LET c=c+1-(52 AND c=52): GO TO 520
530 LET u(c)=1: LET s(p,k)=INT ((c+12)/13): LET r(p,k)=c-s(p,k)*13+13
540 NEXT k: NEXT p: RETURN
