5 REM BRIDGE TUTOR: what would you open?
10 LET f$="AKQJT98765432": LET s$="SHDC": LET m=3000+PEEK 23672
15 DIM o(52): DIM l(4): DIM z(4)
20 FOR i=1 TO 52: LET o(i)=INT ((i+12)/13): NEXT i
25 FOR d=1 TO 14: GO SUB 100
30 PRINT AT 0,0;"Deal ";d
35 FOR p=1 TO 4: GO SUB 200: GO SUB 300
40 PRINT AT p*5-4,18;"NESW"(p);" ";pts;" pts ";AT p*5-3,18;b$;"    "
45 LET z(kind)=z(kind)+1: NEXT p
50 NEXT d
55 PRINT AT 21,0;"Pass ";z(1);" Suit ";z(2);" NT ";z(3);" Other ";z(4);
60 STOP
100 FOR i=52 TO 2 STEP -1
110 LET m=m+1: LET j=PEEK m+i: LET j=j-i*INT (j/i)+1
120 LET t=o(i): LET o(i)=o(j): LET o(j)=t
130 NEXT i: RETURN
200 LET pts=0: LET short=0: LET long=1
210 FOR s=1 TO 4: LET h$=""
220 FOR r=1 TO 13
230 IF o(s*13-13+r)=p THEN LET h$=h$+f$(r): IF r<5 THEN LET pts=pts+5-r
240 NEXT r
250 LET l(s)=LEN h$: IF l(s)<3 THEN LET short=short+3-l(s)
260 IF l(s)>l(long) THEN LET long=s
270 PRINT AT p*5-5+s,1; INK 2*(s=2 OR s=3);s$(s);" ";h$;TAB 17
280 NEXT s: RETURN
300 LET kind=4
310 IF pts>22 THEN LET b$="2C": RETURN
320 IF short<2 AND pts>19 THEN LET b$="2NT": LET kind=3: RETURN
330 IF short<2 AND pts>11 AND pts<15 THEN LET b$="1NT": LET kind=3: RETURN
340 IF pts+short>12 AND pts>9 THEN LET b$="1"+s$(long): LET kind=2: RETURN
350 IF l(long)>6 AND pts>5 THEN LET b$="3"+s$(long): RETURN
360 LET b$="No bid": LET kind=1: RETURN
