10 REM Pop-up menus that put back what was under them
20 DIM s(1200): DIM k(4,4): LET sp=0: LET q=PEEK 23672+8000
30 FOR y=0 TO 20: PRINT AT y,0;: FOR x=1 TO 31: PRINT INK 1;CHR$ (65+INT (PEEK (y*31+x)/10));: NEXT x: NEXT y
40 FOR g=1 TO 3: RESTORE
50 FOR n=1 TO 3: GO SUB 200: NEXT n
60 IF g<3 THEN FOR n=3 TO 1 STEP -1: GO SUB 400: NEXT n
70 NEXT g
80 PRINT AT 21,0;sp;" bytes in store";: STOP
200 READ h: LET h=h+2: LET w=8
210 LET top=INT (PEEK q/18): LET lft=INT (PEEK (q+1)/12): LET q=q+2
220 LET k(n,1)=top: LET k(n,2)=lft: LET k(n,3)=h: LET k(n,4)=w
230 FOR y=top TO top+h-1: FOR x=lft TO lft+w-1: GO SUB 600
240 FOR l=0 TO 7: LET s(sp+l+1)=PEEK (a+256*l): NEXT l
250 LET s(sp+9)=PEEK c: LET sp=sp+9
260 NEXT x: NEXT y
270 PAPER 3+n: PRINT AT top,lft;"+------+"
280 FOR y=top+1 TO top+h-2: READ m$: PRINT AT y,lft;"|";m$;"      "( TO 6-LEN m$);"|": NEXT y
290 PRINT AT y,lft;"+------+": PAPER 7
300 RETURN
400 FOR y=k(n,1)+k(n,3)-1 TO k(n,1) STEP -1
410 FOR x=k(n,2)+k(n,4)-1 TO k(n,2) STEP -1
420 GO SUB 600: LET sp=sp-9
430 FOR l=0 TO 7: POKE a+256*l,s(sp+l+1): NEXT l
440 POKE c,s(sp+9)
450 NEXT x: NEXT y: RETURN
600 LET third=INT (y/8)
610 LET a=16384+2048*third+32*(y-8*third)+x
620 LET c=22528+32*y+x: RETURN
700 DATA 4,"Load","Save","Verify","Quit"
710 DATA 3,"Ink","Paper","Border"
720 DATA 2,"Yes","No"
