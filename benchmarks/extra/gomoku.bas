1 REM Five in a row
5 DIM b$(11,11): DIM u(4): DIM v(4): DIM w(5)
10 FOR d=1 TO 4: READ u(d),v(d): NEXT d
15 FOR d=1 TO 5: READ w(d): NEXT d
20 FOR y=2 TO 10: LET b$(y)="#.........#": PRINT AT y*2-2,6;". . . . . . . . .": NEXT y
25 LET p$="X": LET q$="O"
30 LET by=PEEK 23673-12: LET bx=PEEK 23672-47: GO SUB 500
40 FOR t=2 TO 7
50 LET t$=p$: LET p$=q$: LET q$=t$: LET hi=-1
60 FOR y=2 TO 10: FOR x=2 TO 10
70 IF b$(y,x)<>"." THEN GO TO 120
80 LET sc=8-ABS (x-6)-ABS (y-6)
90 LET c$=q$: GO SUB 300: LET sc=sc+s
100 LET c$=p$: GO SUB 300: LET sc=sc+s*2
110 IF sc>hi THEN LET hi=sc: LET bx=x: LET by=y: LET won=five
120 NEXT x: NEXT y
130 GO SUB 500: IF won THEN PRINT AT 20,6;p$;" WINS": STOP
140 NEXT t
150 PRINT AT 20,6;"ADJOURNED": STOP
300 LET s=0: LET five=0: FOR d=1 TO 4: LET n=1
310 LET i=x+u(d): LET j=y+v(d)
320 IF b$(j,i)=c$ THEN LET n=n+1: LET i=i+u(d): LET j=j+v(d): GO TO 320
330 LET i=x-u(d): LET j=y-v(d)
340 IF b$(j,i)=c$ THEN LET n=n+1: LET i=i-u(d): LET j=j-v(d): GO TO 340
350 IF n>4 THEN LET n=5: LET five=1
360 LET s=s+w(n): NEXT d: RETURN
500 LET b$(by,bx)=p$: PRINT AT by*2-2,bx*2+2; INK 1+(p$="X");p$: RETURN
900 DATA 1,0,0,1,1,1,1,-1,0,5,30,200,2000
