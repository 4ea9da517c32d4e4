10 REM The doctor will see you now
20 DIM p$(6,44): RESTORE 700: FOR i=1 TO 6: READ p$(i): NEXT i
30 FOR v=1 TO PEEK 23673
40 LET n=PEEK (300+PEEK 23672+v): LET n=1+n-6*INT (n/6)
50 IF v=7 OR v=13 THEN CLS
60 LET i$=p$(n): GO SUB 200: PRINT INK 1;i$
70 GO SUB 300: LET i$=" "+i$+" "
80 RESTORE 800
90 READ k$,r$: IF k$="*" THEN GO TO 130
100 FOR i=1 TO LEN i$-LEN k$+1
110 IF i$(i TO i+LEN k$-1)=k$ THEN GO TO 130
120 NEXT i: GO TO 90
130 IF r$(LEN r$)="+" THEN LET r$=r$( TO LEN r$-1): LET i$=i$(i+LEN k$ TO ): GO SUB 400
140 PRINT r$;"?"
150 NEXT v: STOP
200 IF i$(LEN i$)=" " THEN LET i$=i$( TO LEN i$-1): GO TO 200
210 RETURN
300 FOR i=1 TO LEN i$
310 IF i$(i)>="a" AND i$(i)<="z" THEN LET i$(i)=CHR$ (CODE i$(i)-32)
320 NEXT i: RETURN
400 LET w$="": FOR i=1 TO LEN i$
410 IF i$(i)<>" " THEN LET w$=w$+i$(i): GO TO 460
420 RESTORE 900: FOR j=1 TO 5: READ a$,b$
430 IF w$=a$ THEN LET w$=b$: GO TO 450
440 NEXT j
450 LET r$=r$+" "+w$: LET w$=""
460 NEXT i: RETURN
700 DATA "I feel that my cat hates me","My mother hides my tapes","I am sure you laugh at me"
710 DATA "Nothing ever loads first time","I want a disc for my birthday","Perhaps I need your advice"
800 DATA " MOTHER ","AND YOUR FATHER"," I FEEL ","WHY FEEL+"," I AM ","ARE YOU+"
810 DATA " I WANT ","WHY WANT+"," I NEED ","DO YOU NEED+"," SORRY ","WHY APOLOGISE","*","CAN YOU GO ON"
900 DATA "MY","YOUR","ME","YOU","YOU","I","YOUR","MY","AM","ARE"
