10 REM The domino puzzle: where do the edges go?
20 DIM g(49): DIM c(49): DIM u(6,6): DIM p(22): DIM w(22): DIM a(21): DIM b(21)
30 LET n=0: FOR i=1 TO 6: FOR j=i TO 6: LET n=n+1: LET a(n)=i: LET b(n)=j: NEXT j: NEXT i
40 LET z=12100+PEEK 23672
50 FOR r=1 TO 2: GO SUB 600
60 LET ways=0: LET tries=0: LET d=1: LET s=1: GO SUB 200
70 PRINT AT 15+r,0;"Board ";r;": ";ways;" ways, ";tries;" tries"
80 NEXT r: STOP
200 IF d=22 THEN LET ways=ways+1: GO SUB 800: RETURN
210 IF c(s) THEN LET s=s+1: GO TO 210
220 LET p(d)=s: LET w(d)=1
230 IF s<>7*INT (s/7) THEN GO SUB 300
240 LET w(d)=7: IF p(d)<36 THEN GO SUB 300
250 RETURN
300 LET s=p(d): LET t=s+w(d): LET tries=tries+1
310 IF c(t) OR u(g(s),g(t)) THEN RETURN
320 LET f=1: GO SUB 400: LET d=d+1: GO SUB 200: LET d=d-1
330 LET s=p(d): LET t=s+w(d): LET f=0
400 LET c(s)=f: LET c(t)=f: LET u(g(s),g(t))=f: LET u(g(t),g(s))=f: RETURN
600 FOR i=1 TO 21: LET j=1+INT (PEEK z*21/256): LET z=z+1
610 LET t=a(i): LET f=b(i): LET a(i)=b(j): LET b(i)=a(j): LET a(j)=t: LET b(j)=f: NEXT i
620 FOR s=1 TO 42: LET g(s)=0: NEXT s: LET n=0
630 FOR s=1 TO 42: IF g(s) THEN GO TO 670
640 LET t=s+1: LET y=INT ((s-1)/7)
650 IF y=2*INT (y/2) THEN IF s=7*y+7 OR s-7*y=2*r-1 OR s-7*y=2*r THEN LET t=s+7
660 LET n=n+1: LET g(s)=a(n): LET g(t)=b(n)
670 NEXT s: RETURN
800 FOR s=1 TO 21: LET t=p(s): GO SUB 900: LET t=t+w(s): GO SUB 900: NEXT s: RETURN
900 LET y=INT ((t-1)/7): PRINT AT y+4,t-7*y+11; PAPER 4+s-4*INT (s/4);g(t)-1: RETURN
