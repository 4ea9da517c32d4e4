10 REM SPELLING CORRECTOR
20 READ words: DIM d$(words,9): DIM l(words): DIM t(11,11)
30 FOR w=1 TO words: READ w$: LET d$(w)=w$: LET l(w)=LEN w$: NEXT w
40 FOR i=1 TO 11: LET t(i,1)=i-1: LET t(1,i)=i-1: NEXT i
50 LET p=700+PEEK 23672: LET right=0
60 PRINT "TYPED";TAB 12;"MEANT";TAB 24;"SLIPS"
70 FOR g=1 TO 8
80 LET n=words: GO SUB 600: LET meant=r: LET a$=d$(r, TO l(r))
90 GO SUB 500: GO SUB 500: LET best=99
100 FOR w=1 TO words
110 IF ABS (l(w)-LEN a$)<best THEN GO SUB 300: IF e<best THEN LET best=e: LET guess=w
120 NEXT w
130 PRINT a$;TAB 12;d$(guess);TAB 24;best
140 IF guess=meant THEN LET right=right+1
150 NEXT g
160 PRINT : PRINT right;" put right": STOP
300 FOR i=1 TO LEN a$: LET c$=a$(i)
310 FOR j=1 TO l(w)
320 LET e=t(i,j)+(c$<>d$(w,j))
330 IF t(i,j+1)<e THEN LET e=t(i,j+1)+1
340 IF t(i+1,j)<e THEN LET e=t(i+1,j)+1
350 LET t(i+1,j+1)=e
360 NEXT j: NEXT i: RETURN
500 LET n=LEN a$-1: GO SUB 600: LET k=r: LET n=3: GO SUB 600: GO TO 500+10*r
510 LET a$=a$( TO k-1)+a$(k+1 TO ): RETURN
520 LET a$(k TO k+1)=a$(k+1)+a$(k): RETURN
530 LET n=26: GO SUB 600: LET a$(k)=CHR$ (96+r): RETURN
600 LET p=p+1: LET r=PEEK p-n*INT (PEEK p/n)+1: RETURN
700 DATA 14,"because","believe","separate","receive","friend","necessary","weird"
710 DATA "library","island","rhythm","tomorrow","science","answer","calendar"
