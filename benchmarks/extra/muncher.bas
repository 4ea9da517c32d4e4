1 REM Muncher and two ghosts
10 DIM m$(9,17): DIM x(3): DIM y(3): DIM d(3)
20 FOR i=1 TO 9: READ m$(i): PRINT AT i+4,7; INK 1;m$(i): NEXT i
30 LET sc=0: LET caught=0: LET rom=PEEK 23672+8000: GO SUB 600
40 FOR t=1 TO 160
50 FOR g=1 TO 3: GO SUB 200: GO SUB 400
60 IF x(1)=x(2) AND y(1)=y(2) OR x(1)=x(3) AND y(1)=y(3) THEN LET caught=caught+1: GO SUB 580
70 NEXT g
80 IF m$(y(1),x(1))="." THEN LET m$(y(1),x(1))=" ": LET sc=sc+10: PRINT AT 2,7;"Score ";sc
90 NEXT t
100 PRINT AT 16,7;"Caught ";caught;" times": STOP
200 LET best=-999
210 FOR k=1 TO 4: LET a=x(g)+(k=2)-(k=3): LET b=y(g)+(k=4)-(k=1)
220 IF m$(b,a)="#" THEN GO TO 290
230 LET rom=rom+1: LET v=PEEK rom>100
240 IF k+d(g)=5 THEN LET v=v-6
250 IF g>1 THEN LET v=v-ABS (a-x(1))-ABS (b-y(1)): GO TO 280
260 IF m$(b,a)="." THEN LET v=v+4
270 FOR j=2 TO 3: IF ABS (a-x(j))+ABS (b-y(j))<3 THEN LET v=v-20
275 NEXT j
280 IF v>best THEN LET best=v: LET nx=a: LET ny=b: LET nd=k
290 NEXT k: RETURN
400 PRINT AT y(g)+4,x(g)+6; INK 1;m$(y(g),x(g))
410 LET x(g)=nx: LET y(g)=ny: LET d(g)=nd
420 PRINT AT ny+4,nx+6; INK g+1;"CAA"(g): RETURN
580 FOR j=1 TO 3: PRINT AT y(j)+4,x(j)+6; INK 1;m$(y(j),x(j)): NEXT j
600 RESTORE 800: FOR j=1 TO 3: READ x(j),y(j): LET d(j)=0: NEXT j: RETURN
700 DATA "#################","#.......#.......#","#.##.##.#.##.##.#"
710 DATA "#...............#","#.##.#.###.#.##.#","#....#.....#....#"
720 DATA "#.##.###.###.##.#","#...............#","#################"
800 DATA 9,8,2,2,16,2
