5 REM Sprites and a scrolling strip, from string slices
10 LET s$="<o>-=+#*#+=-<O>": LET m$="....,,,,;;;;::::....,,,,;;;;::::"
20 FOR t=1 TO 120: LET f=t-4*INT (t/4): LET x=t-28*INT (t/28)
30 PRINT AT 10,x; INK 2;s$(f*3+1 TO f*3+3);AT 11,x;s$(f+1 TO f+3)
40 LET m$=m$(2 TO )+m$(1): PRINT AT 20,0;m$
50 NEXT t
