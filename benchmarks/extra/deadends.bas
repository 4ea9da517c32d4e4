1 REM Brick up the dead ends, and the way through is left
2 REM The maze is kept in the attribute file
10 LET wall=8: LET path=56: LET brick=32: LET seed=PEEK 23672+11
20 FOR g=1 TO 3
30 GO SUB 100: GO SUB 300
40 PRINT AT 20,0;"Maze ";g;": ";filled;" filled, ";left;" left  "
50 NEXT g: STOP
100 FOR a=22528 TO 23135: POKE a,wall: NEXT a
110 FOR y=1 TO 17 STEP 2: LET start=1
120 FOR x=1 TO 29 STEP 2
130 LET a=22528+32*y+x: POKE a,path: GO SUB 500
140 IF x<29 AND (y=1 OR dice>110) THEN POKE a+1,path: GO TO 180
150 IF y=1 THEN GO TO 180
160 GO SUB 500: LET up=2*INT (dice*((x-start)/2+1)/256)
170 POKE a-32-up,path: LET start=x+2
180 NEXT x: NEXT y
190 POKE 22528+17*32,path: POKE 22528+17*32+30,path
200 RETURN
300 LET filled=0
310 FOR r=1 TO 17 STEP 2: FOR c=1 TO 29 STEP 2
320 LET y=r: LET x=c
330 IF ATTR (y,x)=path AND x>0 AND x<30 THEN GO SUB 400: IF ways=1 THEN GO SUB 450: GO TO 330
340 NEXT c: NEXT r
350 LET left=0: FOR a=22528 TO 23135: IF PEEK a=path THEN POKE a,112: LET left=left+1
360 NEXT a: RETURN
400 LET ways=0
410 IF ATTR (y-1,x)=path THEN LET ways=ways+1: LET v=y-1: LET h=x
420 IF ATTR (y+1,x)=path THEN LET ways=ways+1: LET v=y+1: LET h=x
430 IF ATTR (y,x-1)=path THEN LET ways=ways+1: LET v=y: LET h=x-1
440 IF ATTR (y,x+1)=path THEN LET ways=ways+1: LET v=y: LET h=x+1
445 RETURN
450 PRINT AT y,x; PAPER brick/8;" ": LET filled=filled+1: LET y=v: LET x=h: RETURN
500 LET seed=seed+1: LET dice=PEEK (seed+4500): RETURN
