10 REM Letters game: the longest word from nine
20 READ n: DIM w$(n,8): DIM l(n)
30 FOR i=1 TO n: READ a$: LET w$(i)=a$: LET l(i)=LEN a$: NEXT i
40 LET v$="aaeeeiou": LET c$="bcdghllmnnprrsstt": LET p=4000+PEEK 23672: LET total=0
50 FOR g=1 TO 16
60 LET r$=""
70 FOR i=1 TO 9: LET a$=c$: IF i<5 THEN LET a$=v$
80 GO SUB 300: LET r$=r$+a$(k): NEXT i
90 LET b$=""
100 FOR w=1 TO n
110 IF l(w)>LEN b$ THEN LET a$=w$(w, TO l(w)): GO SUB 200: IF ok THEN LET b$=a$
120 NEXT w
130 LET total=total+LEN b$: IF b$="" THEN LET b$="(nothing)"
140 PRINT r$;TAB 12;b$;TAB 24;total
150 NEXT g
160 STOP
200 LET t$=r$: LET ok=0
210 FOR i=1 TO LEN a$
220 FOR j=1 TO LEN t$
230 IF t$(j)=a$(i) THEN LET t$=t$( TO j-1)+t$(j+1 TO ): GO TO 260
240 NEXT j
250 RETURN
260 NEXT i
270 LET ok=1: RETURN
300 LET p=p+1: LET k=PEEK p+p: LET k=k-LEN a$*INT (k/LEN a$)+1: RETURN
400 DATA 48,"tea","one","air","sun","oil","ear","use","age","toe","lie"
410 DATA "rate","lion","seat","dome","pear","tune","hole","mail","care","bead"
420 DATA "stare","alien","house","metal","ocean","raise","table","pilot","under","image"
430 DATA "senate","retail","orange","please","dealer","minute","reason","animal"
440 DATA "teacher","trainee","seaside","operate","general","roasted"
450 DATA "relation","material","tolerate","generous"
