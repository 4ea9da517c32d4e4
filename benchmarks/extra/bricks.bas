5 REM Through the wall
10 BORDER 7: LET s=0: LET b=12: LET lives=3
20 FOR y=3 TO 7: FOR x=0 TO 30 STEP 2
30 PRINT AT y,x; PAPER y-2; BRIGHT (x/2+y)/2=INT ((x/2+y)/2);"  "
40 NEXT x: NEXT y
50 LET x=PEEK 23673-lives: LET y=18: LET u=1: LET v=-1
60 FOR t=1 TO 30*PEEK 23672
70 IF x+u<0 OR x+u>31 THEN LET u=-u
80 IF y=1 THEN LET v=1
90 IF y=20 THEN GO SUB 300: IF v=1 THEN GO TO 160
100 LET a=ATTR (y+v,x+u)
110 IF a<>56 THEN GO SUB 200: GO TO 130
120 PRINT AT y,x;" ": LET x=x+u: LET y=y+v: PRINT AT y,x;"o"
130 LET b=b+(x>b+2 AND b<27)-(x<b+2 AND b>0)
140 PRINT AT 21,b;" === ";
150 NEXT t: GO TO 180
160 PRINT AT y,x;" ": LET lives=lives-1
170 IF lives THEN GO TO 50
180 PRINT AT 0,20;"Balls ";lives: STOP
200 PRINT AT y+v,2*INT ((x+u)/2);"  "
210 IF a>63 THEN LET a=a-64
220 LET s=s+7-INT (a/8): PRINT AT 0,0;"Score ";s
230 LET v=-v: RETURN
300 IF x<b OR x>b+4 THEN RETURN
310 LET v=-1: IF PEEK (t+1000)>127 AND x>1 AND x<30 THEN PRINT AT y,x;" ": LET x=x+u
320 RETURN
