10 REM Micromouse: it learns the maze by wearing out the floor
20 DIM m$(11,21): DIM v(11,21)
30 FOR y=1 TO 11: READ m$(y): PRINT AT y+2,5;m$(y): NEXT y
40 FOR r=1 TO 5
50 LET x=2: LET y=2: LET st=0: LET f=PEEK (23672)-52+r
60 IF f>4 THEN LET f=f-4: GO TO 60
70 LET lo=1000: LET ex=0
80 FOR t=1 TO 4: GO SUB 200+f*10
90 IF m$(j,i)="#" THEN GO TO 120
100 LET ex=ex+1
110 IF v(j,i)<lo THEN LET lo=v(j,i): LET g=f
120 LET f=f+1: IF f=5 THEN LET f=1
130 NEXT t
140 LET v(y,x)=v(y,x)+1: IF ex=1 AND st>0 THEN GO SUB 300
150 PRINT AT y+2,x+4;m$(y,x): LET f=g: GO SUB 200+f*10
160 LET x=i: LET y=j: LET st=st+1: PRINT AT y+2,x+4; INK 2;"^>v<"(f)
170 IF m$(y,x)<>"C" THEN GO TO 70
180 PRINT AT 14+r,5;"Run ";r;": ";st;" steps": NEXT r
190 STOP
210 LET i=x: LET j=y-1: RETURN
220 LET i=x+1: LET j=y: RETURN
230 LET i=x: LET j=y+1: RETURN
240 LET i=x-1: LET j=y: RETURN
300 IF x+y>4 THEN LET m$(y,x)="#"
310 RETURN
400 DATA "#####################","#     #       #     #","# ### # ##### # ### #"
410 DATA "#   #   #   #   #   #","### ##### # ##### ###","#   #     #     #   #"
420 DATA "# ### ######### ### #","# #   #   #   #   # #","# # ### # # # ### # #"
430 DATA "#       #   #    C# #","#####################"
