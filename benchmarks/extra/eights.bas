10 REM Crazy eights
20 DIM p(52): DIM h(2,52): DIM n(2): DIM w(2): RANDOMIZE 1+PEEK 23672
30 DEF FN s(c)=INT ((c-1)/13)+1
40 DEF FN r(c)=c-13*INT ((c-1)/13)
50 FOR g=1 TO 8: GO SUB 600
60 FOR u=1 TO 2: LET n(u)=0: FOR i=1 TO 7: GO SUB 500: NEXT i: NEXT u
70 LET suit=FN s(p(top)): LET rank=FN r(p(top)): LET top=top-1: LET u=1: LET pass=0
80 GO SUB 200
90 IF k THEN GO SUB 400: LET pass=0: GO TO 120
100 IF top THEN GO SUB 500: GO TO 80
110 LET pass=pass+1
120 IF n(u) AND pass<2 THEN LET u=3-u: GO TO 80
130 LET u=1+(n(2)<n(1)): LET pts=0
140 FOR i=1 TO n(3-u): LET r=FN r(h(3-u,i)): LET pts=pts+(r AND r<11)+(10 AND r>10)+(42 AND r=8): NEXT i
150 LET w(u)=w(u)+pts: PRINT AT 4+g,0;"Hand ";g;" to player ";u;TAB 22;pts
160 NEXT g
170 PRINT AT 15,0;"Totals ";w(1),w(2): STOP
200 DIM t(4): LET k=0: LET best=-1
210 FOR i=1 TO n(u): LET s=FN s(h(u,i)): LET t(s)=t(s)+1: NEXT i
220 FOR i=1 TO n(u): LET s=FN s(h(u,i)): LET r=FN r(h(u,i)): LET v=-1
230 IF s=suit OR r=rank THEN LET v=t(s)*4+r
240 IF r=8 THEN LET v=0
250 IF v>best THEN LET best=v: LET k=i
260 NEXT i: RETURN
400 LET c=h(u,k): LET h(u,k)=h(u,n(u)): LET n(u)=n(u)-1
410 LET suit=FN s(c): LET rank=FN r(c)
420 PRINT AT u,0;"Player ";u;" lays "; INK 2 AND suit<3;"A23456789TJQK"(rank);"HDCS"(suit); INK 0;", holds ";n(u);" "
430 IF rank<>8 THEN RETURN
440 LET t(suit)=t(suit)-1: FOR i=1 TO 4: IF t(i)>t(suit) THEN LET suit=i
450 NEXT i: RETURN
500 LET n(u)=n(u)+1: LET h(u,n(u))=p(top): LET top=top-1: RETURN
600 FOR i=1 TO 52: LET p(i)=i: NEXT i
610 FOR i=52 TO 2 STEP -1: LET j=1+INT (RND*i): LET c=p(i): LET p(i)=p(j): LET p(j)=c: NEXT i
620 LET top=52: RETURN
