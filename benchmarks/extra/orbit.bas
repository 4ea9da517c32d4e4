5 REM A planet under gravity
10 LET x=PEEK 23673*3: LET y=0: LET u=0: LET v=1.1
20 FOR t=1 TO 200: LET r=x*x+y*y: LET f=70/(r*SQR r)
30 LET u=u-f*x: LET v=v-f*y: LET x=x+u: LET y=y+v
40 PLOT 128+x,88+y: NEXT t
