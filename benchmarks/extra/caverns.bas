10 REM The shortest way through the caverns
20 LET h=PEEK 23673: LET w=30: LET s=PEEK 23672
30 DIM m(18,30): DIM q(540,2)
40 FOR y=1 TO h: FOR x=1 TO w: GO SUB 500
50 IF x=1 OR x=w OR y=1 OR y=h OR s<560 AND x>3 AND x<w-2 THEN LET m(y,x)=-1: PRINT AT y,x;"#"
60 NEXT x: NEXT y
70 LET f=1: LET l=1: LET q(1,1)=2: LET q(1,2)=2: LET m(2,2)=1
80 LET x=q(f,1): LET y=q(f,2): LET f=f+1: LET d=m(y,x)+1
90 LET a=x+1: LET b=y: GO SUB 300: LET a=x-1: GO SUB 300
100 LET a=x: LET b=y+1: GO SUB 300: LET b=y-1: GO SUB 300
110 IF f<=l THEN GO TO 80
120 LET x=w-1: LET y=h-1: LET d=m(y,x)
130 IF d<1 THEN PRINT AT 20,1;"No way through": STOP
140 PRINT AT 20,1;d-1;" steps, ";l;" caves explored"
150 PRINT AT y,x;"*": LET d=d-1: IF d=0 THEN STOP
160 IF m(y,x-1)=d THEN LET x=x-1: GO TO 150
170 IF m(y-1,x)=d THEN LET y=y-1: GO TO 150
180 IF m(y+1,x)=d THEN LET y=y+1: GO TO 150
190 LET x=x+1: GO TO 150
300 IF m(b,a) THEN RETURN
310 LET m(b,a)=d: LET l=l+1: LET q(l,1)=a: LET q(l,2)=b
320 RETURN
500 LET s=s*23+11: LET s=s-INT (s/2003)*2003: RETURN
