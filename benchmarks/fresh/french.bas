10 REM French verb drill
20 DIM v$(12,9): DIM p$(6,5): DIM e$(5,30)
30 FOR i=1 TO 12: READ v$(i): NEXT i: FOR i=1 TO 6: READ p$(i): NEXT i: FOR i=1 TO 5: READ e$(i): NEXT i
40 LET z=13700+PEEK 23672: LET marks=0
50 FOR q=1 TO 40
60 LET t$=v$(1+PEEK z-12*INT (PEEK z/12)): GO SUB 700: LET i$=t$: LET z=z+1
70 PRINT AT 0,0;"Verb ";q;": ";i$;"        "
80 FOR t=1 TO 3: FOR p=1 TO 6
90 GO SUB 200: GO SUB 500
100 PRINT AT 7*t+p-6,4; INK t;a$;TAB 28;
110 LET marks=marks+LEN a$
120 NEXT p: NEXT t
130 NEXT q
140 PRINT AT 0,20;marks;" keys": STOP
200 LET s$=i$( TO LEN i$-2): LET g$=i$(LEN i$-1 TO )
210 LET k=1+(g$="ir")+2*(g$="re")
220 IF t=2 THEN LET k=4: IF g$="ir" THEN LET s$=s$+"iss"
230 IF t=3 THEN LET k=5: LET s$=i$: IF g$="re" THEN LET s$=i$( TO LEN i$-1)
240 LET t$=e$(k,5*p-4 TO 5*p)+"*": GO SUB 800
250 IF g$="er" AND t$<>"" THEN GO SUB 400
260 LET f$=s$+t$: IF k=2 THEN LET f$=s$+"i"+t$
270 RETURN
400 LET l$=s$(LEN s$)
410 IF l$="g" AND (t$(1)="a" OR t$(1)="o") THEN LET s$=s$+"e"
420 IF l$="y" AND t$(1)="e" AND t$<>"ez" THEN LET s$(LEN s$)="i"
430 IF t=3 AND s$(LEN s$-2)="y" THEN LET s$(LEN s$-2)="i"
440 RETURN
500 LET t$=p$(p): GO SUB 700: LET a$=t$+" "+f$
510 IF p>1 THEN RETURN
520 FOR i=1 TO 6: IF f$(1)="aehiou"(i) THEN LET a$="j'"+f$
530 NEXT i: RETURN
700 IF t$(LEN t$)=" " THEN LET t$=t$( TO LEN t$-1): GO TO 700
710 RETURN
800 LET i=1
810 IF t$(i)>="a" THEN LET i=i+1: GO TO 810
820 IF i=1 THEN LET t$="": RETURN
830 LET t$=t$( TO i-1): RETURN
900 DATA "parler","aimer","manger","nettoyer","habiter","finir","choisir","obeir","vendre","attendre","perdre","nager"
910 DATA "je","tu","il","nous","vous","ils"
920 DATA "e----es---e----ons--ez---ent--","s----s----t----ssonsssez-ssent","s----s---------ons--ez---ent--"
930 DATA "ais--ais--ait--ions-iez--aient","ai---as---a----ons--ez---ont--"
