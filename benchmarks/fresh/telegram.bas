10 REM Telegrams: say it for less
20 DIM p$(12,40): DIM l(12): LET bill=0: LET saved=0: LET z=9050+PEEK 23672
30 FOR i=1 TO 12: READ a$: LET p$(i)=a$: LET l(i)=LEN a$: NEXT i
40 LET n$=" A AN THE I AM IS ARE WILL BE MY PLEASE VERY TO ON "
50 FOR m=1 TO 6: LET t$=""
60 FOR k=1 TO 3: LET i=1+INT (PEEK z*12/256): LET z=z+1: LET t$=t$+p$(i, TO l(i))+" ": NEXT k
70 LET o$="": LET w$="": LET words=0
80 FOR k=1 TO LEN t$: LET c=CODE t$(k)
90 IF c=32 THEN GO SUB 200: GO TO 130
100 IF c=46 THEN GO SUB 200: LET w$="STOP": GO TO 130
110 IF c>=97 THEN LET c=c-32
120 IF c<>44 THEN LET w$=w$+CHR$ c
130 NEXT k
140 LET pence=70+7*words: LET bill=bill+pence
150 CLS : PRINT INVERSE 1;"POST OFFICE TELEGRAM No.";m: PRINT : GO SUB 500
160 PRINT : PRINT words;" words, ";pence;"p"
170 NEXT m
180 PRINT "Bill ";bill;"p, saving ";saved;"p": STOP
200 IF w$="" THEN RETURN
210 LET a$=n$: LET b$=" "+w$+" ": GO SUB 400
220 IF f THEN LET saved=saved+7: LET w$="": RETURN
230 LET a$=w$: LET b$="ING": GO SUB 400: IF f>3 THEN LET w$=w$( TO f-1)+"G"+w$(f+3 TO )
240 LET words=words+1+(LEN w$>10)
250 LET o$=o$+w$+" ": LET w$="": RETURN
400 IF LEN b$>LEN a$ THEN LET f=0: RETURN
410 FOR f=1 TO LEN a$-LEN b$+1
420 IF a$(f TO f+LEN b$-1)=b$ THEN RETURN
430 NEXT f: LET f=0: RETURN
500 IF LEN o$<29 THEN PRINT o$: RETURN
510 LET j=29
520 IF o$(j)<>" " THEN LET j=j-1: GO TO 520
530 PRINT o$( TO j-1): LET o$=o$(j+1 TO ): GO TO 500
600 DATA "I am arriving on the Tuesday train.","Please send a cheque to my hotel.","The baby is a girl."
610 DATA "Mother is very much better.","Congratulations to you both.","We are sailing at 6, God willing."
620 DATA "The wedding will be on Friday.","I have lost my passport.","Do not sell the shares."
630 DATA "An inspector is calling today.","Weather is dreadful, coming home.","Many happy returns."
