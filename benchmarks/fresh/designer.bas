10 REM Character designer: turn, flip and embolden
20 DIM g(8,8): DIM t(8,8): LET o$="TFTBTI"
30 FOR n=0 TO 5: LET ch=65+PEEK (9300+n)-26*INT (PEEK (9300+n)/26): GO SUB 200
40 FOR k=1 TO LEN o$
50 FOR r=1 TO 8: FOR c=1 TO 8: LET t(r,c)=g(r,c): NEXT c: NEXT r
60 IF o$(k)="T" THEN GO SUB 300
70 IF o$(k)="F" THEN GO SUB 400
80 IF o$(k)="B" THEN GO SUB 500
90 IF o$(k)="I" THEN GO SUB 550
100 GO SUB 600
110 NEXT k: GO SUB 700: NEXT n
120 STOP
200 LET f=15360+8*ch
210 FOR r=1 TO 8: LET b=PEEK (f+r-1)
220 FOR c=8 TO 1 STEP -1: LET h=INT (b/2): LET g(r,c)=b-h-h: LET b=h: NEXT c
230 NEXT r: RETURN
300 FOR r=1 TO 8: FOR c=1 TO 8: LET g(c,9-r)=t(r,c): NEXT c: NEXT r: RETURN
400 FOR r=1 TO 8: FOR c=1 TO 8: LET g(r,9-c)=t(r,c): NEXT c: NEXT r: RETURN
500 FOR r=1 TO 8: FOR c=2 TO 8: IF t(r,c-1) THEN LET g(r,c)=1
510 NEXT c: NEXT r: RETURN
550 FOR r=1 TO 8: FOR c=1 TO 8: LET g(r,c)=1-t(r,c): NEXT c: NEXT r: RETURN
600 LET ad=18434+32*n+2*k
610 FOR r=1 TO 8: LET b=0
620 FOR c=1 TO 8: LET b=b+b+g(r,c): NEXT c
630 POKE ad,b: LET ad=ad+256: PRINT AT r-1,14;b;"  "
640 NEXT r: RETURN
700 FOR r=1 TO 8: FOR c=1 TO 8
710 PRINT AT r-1,c+3; PAPER 6-5*g(r,c);" "
720 NEXT c: NEXT r: PRINT AT 8+n,1;CHR$ ch: RETURN
