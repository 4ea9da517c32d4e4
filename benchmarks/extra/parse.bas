5 REM Split a text into words and numbers
10 LET t$="the quick brown fox 123 jumps over 45 lazy dogs and 6789 cats ": LET words=0: LET sum=0
20 FOR r=1 TO PEEK 23673: LET w$="": LET n=0
30 FOR i=1 TO LEN t$: LET c$=t$(i)
40 IF c$=" " THEN GO SUB 200: GO TO 80
50 IF c$>="0" AND c$<="9" THEN LET n=n*10+CODE c$-48: GO TO 80
60 LET w$=w$+c$
80 NEXT i: NEXT r
90 PRINT words,sum: STOP
200 IF w$="fox" OR w$="dogs" THEN LET words=words+10
210 IF w$<>"" THEN LET words=words+1
220 LET sum=sum+n: LET n=0: LET w$="": RETURN
