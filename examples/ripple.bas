10 REM Ripple: a stone has just fallen into a pond
20 REM Curves are drawn from front to back. h() is the highest point so far
30 REM in each column, and whatever is below that is out of sight.
40 DEF FN z(r)=62*COS (r/7)*EXP (-r/42)
50 BORDER 0: PAPER 0: INK 5: BRIGHT 1: CLS
60 PRINT INK 6;"Ripple"
70 DIM h(128)

100 FOR y=-120 TO 120 STEP 6
110 LET base=74+y*.5: LET edge=SQR (127*127-y*y)
120 LET before=base+FN z(ABS y)
130 FOR x=0 TO edge-4 STEP 4
140 LET after=base+FN z(SQR ((x+4)*(x+4)+y*y))
150 GO SUB 500
160 LET before=after
170 NEXT x
180 NEXT y
190 STOP

500 REM Draw four columns of a curve, and their mirror image
510 LET slope=(after-before)/4
520 FOR i=0 TO 3
530 LET from=before+slope*i
540 LET high=INT (from+(slope AND slope>0)): LET hidden=h(x+i+1)
550 IF high<=hidden THEN GO TO 600
560 LET low=INT (from+(slope AND slope<0))
570 IF low<=hidden THEN LET low=hidden+1
580 PLOT 128+x+i,low: DRAW 0,high-low: PLOT 127-x-i,low: DRAW 0,high-low
590 LET h(x+i+1)=high
600 NEXT i
610 RETURN
