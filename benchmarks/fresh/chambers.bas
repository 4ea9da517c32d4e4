10 REM Split the room, and split again, then feel your way out
20 DIM a(30): DIM b(30): DIM c(30): DIM d(30): DIM u(4): DIM v(4)
30 FOR i=1 TO 4: READ u(i),v(i): NEXT i: DATA 1,0,0,1,-1,0,0,-1
40 LET z=8400+PEEK 23672: LET paces=0
50 FOR m=1 TO 4: CLS
60 LET col=1: FOR x=0 TO 30: LET y=0: GO SUB 800: LET y=20: GO SUB 800: NEXT x
70 FOR y=1 TO 19: LET x=0: GO SUB 800: LET x=30: GO SUB 800: NEXT y
80 LET sp=0: LET l=1: LET r=29: LET t=1: LET f=19: GO SUB 600
90 LET l=a(sp): LET r=b(sp): LET t=c(sp): LET f=d(sp): LET sp=sp-1
100 IF r-l>f-t THEN GO SUB 300: GO TO 120
110 GO SUB 400
120 IF sp THEN GO TO 90
130 LET x=1: LET y=1
140 LET col=4: GO SUB 800: IF x=29 AND y=19 THEN GO TO 190
150 LET want=56: GO SUB 500: IF i<5 THEN GO TO 180
160 LET col=2: GO SUB 800: LET want=32: GO SUB 500
180 LET x=x+u(i): LET y=y+v(i): GO SUB 800: LET x=x+u(i): LET y=y+v(i): LET paces=paces+2: GO TO 140
190 NEXT m
200 PRINT AT 21,0;paces;" paces in four mazes";: STOP
300 LET n=r-l: GO SUB 700: LET x=l+k+1: LET n=f-t+2: GO SUB 700: LET col=1
310 FOR y=t TO f: IF y<>t+k THEN GO SUB 800
320 NEXT y
330 LET k=r: LET r=x-1: GO SUB 600: LET l=x+1: LET r=k: GO TO 600
400 LET n=f-t: GO SUB 700: LET y=t+k+1: LET n=r-l+2: GO SUB 700: LET col=1
410 FOR x=l TO r: IF x<>l+k THEN GO SUB 800
420 NEXT x
430 LET k=f: LET f=y-1: GO SUB 600: LET t=y+1: LET f=k: GO TO 600
500 FOR i=1 TO 4: IF ATTR (y+v(i),x+u(i))=want THEN RETURN
510 NEXT i: RETURN
600 IF r>l AND f>t THEN LET sp=sp+1: LET a(sp)=l: LET b(sp)=r: LET c(sp)=t: LET d(sp)=f
610 RETURN
700 LET k=2*INT (PEEK z*n/512): LET z=z+1: RETURN
800 PRINT AT y,x; PAPER col;" ";: RETURN
