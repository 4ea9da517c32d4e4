10 REM Invaders, attract mode
20 GO SUB 800: LET sc=0: LET gun=PEEK 23673
30 FOR w=1 TO 2: DIM a$(3,18): LET left=24
40 FOR r=1 TO 3: FOR c=2 TO 16 STEP 2: LET a$(r,c)=CHR$ 144: NEXT c: NEXT r
50 LET x=w: LET y=2: LET dx=1: LET my=0: LET t=0: CLS
60 LET t=t+1: IF t=3 THEN LET t=0: GO SUB 300
70 GO SUB 400
80 IF my THEN GO SUB 500
90 IF left AND y<15 THEN GO TO 60
100 NEXT w
110 PRINT AT 10,11; FLASH 1;"GAME OVER": STOP
300 LET x=x+dx
310 IF x=0 OR x=14 THEN LET dx=-dx: FOR r=0 TO 4 STEP 2: PRINT AT y+r,0,,: NEXT r: LET y=y+1
320 FOR r=1 TO 3: PRINT AT y+r*2-2,x; INK r;a$(r): NEXT r: RETURN
400 FOR c=2 TO 16 STEP 2: IF a$(1,c)=" " THEN NEXT c
410 LET aim=x+c-1+dx*3: LET gun=gun+SGN (aim-gun)
420 IF gun<1 THEN LET gun=1
430 IF gun>30 THEN LET gun=30
440 PRINT AT 20,gun-1;" ";CHR$ 145;" "
450 IF my=0 THEN LET my=19: LET mx=gun
460 RETURN
500 PRINT AT my,mx;" ": LET my=my-1: IF my<y THEN LET my=0: RETURN
510 LET r=(my-y)/2+1: LET c=mx-x+1
520 IF r>3 OR r<>INT r OR c<1 OR c>18 THEN GO TO 550
530 IF a$(r,c)=" " THEN GO TO 550
540 LET a$(r,c)=" ": LET left=left-1: LET sc=sc+40-r*10: PRINT AT my,mx;" ";AT 0,0;"SCORE ";sc: LET my=0: RETURN
550 PRINT AT my,mx;"|": RETURN
800 FOR i=USR "a" TO USR "b"+7: READ b: POKE i,b: NEXT i: RETURN
810 DATA 36,126,219,255,126,36,66,129,24,24,24,60,126,255,255,0
