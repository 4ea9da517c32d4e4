10 REM Cheque writer
20 LET total=0
30 FOR c=1 TO 60
40 LET amount=PEEK (c+PEEK 23672)*37+PEEK (c+900)+1
50 LET total=total+amount: GO SUB 200
60 LET w$=w$+"pounds only": LET w$(1)=CHR$ (CODE w$-32)
70 PRINT AT 2,0;"Cheque no. ";1000+c;TAB 22;"`";amount;"   "
80 FOR r=5 TO 7: GO SUB 600: PRINT AT r,1;l$: NEXT r
90 NEXT c
100 PRINT AT 10,0;"Total paid `";total
110 STOP
200 LET w$="": LET n=amount
210 IF n>999 THEN LET k=INT (n/1000): LET n=n-k*1000: GO SUB 400: LET w$=w$+"thousand "
220 IF n>99 THEN LET k=INT (n/100): LET n=n-k*100: GO SUB 400: LET w$=w$+"hundred "
230 IF n=0 THEN RETURN
240 IF w$<>"" THEN LET w$=w$+"and "
250 IF n>19 THEN LET k=INT (n/10): LET n=n-k*10: LET k=k+18: GO SUB 400
260 IF n THEN LET k=n: GO SUB 400
270 RETURN
400 RESTORE : FOR i=1 TO k: READ a$: NEXT i
410 LET w$=w$+a$+" ": RETURN
600 IF LEN w$<=28 THEN LET l$=w$: LET w$="": GO TO 640
610 FOR i=29 TO 2 STEP -1: IF w$(i)=" " THEN GO TO 630
620 NEXT i
630 LET l$=w$( TO i-1): LET w$=w$(i+1 TO )
640 IF LEN l$<30 THEN LET l$=l$+"*": GO TO 640
650 RETURN
700 DATA "one","two","three","four","five","six","seven","eight","nine","ten"
710 DATA "eleven","twelve","thirteen","fourteen","fifteen","sixteen","seventeen","eighteen","nineteen"
720 DATA "twenty","thirty","forty","fifty","sixty","seventy","eighty","ninety"
