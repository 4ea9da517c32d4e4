5 REM A congruential generator, with products past 65535
10 LET s=PEEK 23673: DIM h(16): FOR i=1 TO 1000
20 LET s=s*1103+12345: LET s=s-INT (s/65521)*65521: LET k=INT (s/4096)+1: LET h(k)=h(k)+1
30 NEXT i: FOR i=1 TO 16: PRINT h(i);" ";: NEXT i
