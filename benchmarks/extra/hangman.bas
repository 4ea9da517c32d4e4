10 REM Hangman: the computer does the guessing
20 LET n=36: DIM w$(n,5)
30 FOR i=0 TO 3: READ a$: FOR j=1 TO 9: LET w$(i*9+j)=a$(j*6-5 TO j*6-1): NEXT j: NEXT i
40 FOR g=1 TO 12
50 LET s$=w$(1+INT (PEEK (PEEK 23672*20+g)*n/256))
60 LET k$="-----": LET m$="": DIM o(n): DIM u(26)
70 GO SUB 200: LET g$=CHR$ (b+96): LET u(b)=1
80 LET hit=0: FOR j=1 TO 5: IF s$(j)=g$ THEN LET k$(j)=g$: LET hit=1
90 NEXT j: IF NOT hit THEN LET m$=m$+g$
100 PRINT AT g,2;k$;"  "; INK 2;m$
110 IF k$<>s$ THEN GO SUB 400: GO TO 70
120 PRINT AT g,18;LEN m$;" wrong"
130 NEXT g: STOP
200 REM Commonest letter not yet tried
210 DIM c(26)
220 FOR i=1 TO n: IF o(i) THEN GO TO 240
230 FOR j=1 TO 5: LET l=CODE w$(i,j)-96: LET c(l)=c(l)+1: NEXT j
240 NEXT i: LET most=0
250 FOR l=1 TO 26: IF c(l)>most AND NOT u(l) THEN LET most=c(l): LET b=l
260 NEXT l: RETURN
400 REM Cross off the words that do not fit
410 FOR i=1 TO n: IF o(i) THEN GO TO 440
420 FOR j=1 TO 5: IF (w$(i,j)=g$)<>(k$(j)=g$) THEN LET o(i)=1: GO TO 440
430 NEXT j
440 NEXT i: RETURN
500 DATA "apple bread chair dance eagle flute grape horse igloo"
510 DATA "jelly knife lemon mouse night olive piano queen river"
520 DATA "snake tiger uncle voice whale yacht zebra cloud brick"
530 DATA "storm light train plant sheep crown ghost match witch"
