10 REM Hide words in a square of letters, then find them
20 LET n=PEEK 23673-6: LET s=PEEK 23672: DIM g$(12,12)
30 FOR k=1 TO 10: READ w$: LET l=LEN w$
40 LET m=n: GO SUB 500: LET x=r: GO SUB 500: LET y=r
50 LET m=3: GO SUB 500: LET a=r-2: GO SUB 500: LET b=r-2
60 LET c$=" ": GO SUB 300: IF NOT f THEN GO TO 40
70 FOR i=0 TO l-1: LET g$(y+b*i,x+a*i)=w$(i+1): NEXT i
80 NEXT k
90 LET m=26: FOR y=1 TO n: FOR x=1 TO n
100 IF g$(y,x)=" " THEN GO SUB 500: LET g$(y,x)=CHR$ (64+r)
110 NEXT x: PRINT AT y,1;g$(y): NEXT y
120 RESTORE : LET c$="?"
130 FOR k=1 TO 10: READ w$: LET l=LEN w$
140 FOR y=1 TO n: FOR x=1 TO n: IF g$(y,x)<>w$(1) THEN GO TO 180
150 FOR a=-1 TO 1: FOR b=-1 TO 1: GO SUB 300
160 IF f THEN PRINT AT k,15;w$;TAB 24;y;",";x: GO TO 190
170 NEXT b: NEXT a
180 NEXT x: NEXT y
190 NEXT k
200 STOP
300 REM Does w$ fit here? c$ matches any letter
310 LET f=0: LET u=x+a*(l-1): LET v=y+b*(l-1)
320 IF u<1 OR u>n OR v<1 OR v>n OR NOT (a OR b) THEN RETURN
330 LET u=x: LET v=y: FOR i=1 TO l
340 IF g$(v,u)<>w$(i) AND g$(v,u)<>c$ THEN RETURN
350 LET u=u+a: LET v=v+b: NEXT i
360 LET f=1: RETURN
500 LET s=s*13+5: LET s=s-4093*INT (s/4093): LET r=1+s-m*INT (s/m): RETURN
600 DATA "ELEPHANT","GIRAFFE","LEOPARD","MONKEY","BADGER","TIGER","ZEBRA","OTTER","CAMEL","LION"
