10 REM Foxes and rabbits
20 LET birth=.08: LET eaten=.002: LET fed=.0004: LET death=.06
30 FOR x=0 TO 255: PLOT x,16: NEXT x
40 FOR e=1 TO 2
50 LET r=PEEK 23672*(e+1): LET f=PEEK 23673+4: LET peak=0: LET dip=1000
60 FOR m=0 TO 255
70 GO SUB 200: GO SUB 300
80 IF r>peak THEN LET peak=r: LET when=m
90 IF f<dip THEN LET dip=f
100 NEXT m
110 PRINT AT e*2-2,0;"Most rabbits ";INT peak;", month ";when'"Fewest foxes ";INT dip
120 NEXT e
130 STOP
200 REM One month
210 LET meet=r*f
220 LET r=r+birth*r*(1-r/900)-eaten*meet
230 LET f=f+fed*meet-death*f
240 IF m-12*INT (m/12)=11 THEN LET r=r*.95
250 RETURN
300 LET y=r/3: GO SUB 400
310 LET y=f
400 IF y>120 THEN LET y=120
410 PLOT m,17+INT y: RETURN
