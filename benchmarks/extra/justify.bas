10 REM Word processor: replace a word, then justify the text
20 LET t$="": FOR i=1 TO 6: READ a$: LET t$=t$+a$+" ": NEXT i
30 LET f$="computer": LET r$="Spectrum": GO SUB 400
40 LET f$="tape": LET r$="cassette": GO SUB 400
50 FOR w=PEEK 23673+7 TO 31 STEP 2
60 CLS : LET p=1
70 IF LEN t$-p<=w THEN PRINT t$(p TO ): GO TO 120
80 LET e=p+w
90 IF t$(e)<>" " THEN LET e=e-1: GO TO 90
100 LET l$=t$(p TO e-1): LET p=e+1: GO SUB 200: PRINT l$
110 GO TO 70
120 NEXT w
130 STOP
200 REM Pad the gaps until the line fits
210 LET i=1
220 IF LEN l$=w THEN RETURN
230 LET i=i+1: IF i>=LEN l$ THEN LET i=2
240 IF l$(i)=" " AND l$(i-1)<>" " THEN LET l$=l$( TO i)+l$(i TO )
250 GO TO 220
400 LET i=1: LET n=LEN f$-1
410 IF t$(i TO i+n)=f$ THEN LET t$=t$( TO i-1)+r$+t$(i+n+1 TO ): LET i=i+LEN r$-1
420 LET i=i+1: IF i+n<=LEN t$ THEN GO TO 410
430 RETURN
500 DATA "Dear Sir, I have had my computer for six months now and I am very pleased with it."
510 DATA "Last week I typed in the long game from your June issue and saved it on a new tape."
520 DATA "When I came to load it, the computer gave a tape loading error every time."
530 DATA "My brother says that I left the ear lead in, but the man in the shop blames the tape."
540 DATA "Can any of your readers tell me how to get it back, or must I type it all in again?"
550 DATA "My mother would like the television back, and the computer off the table."
