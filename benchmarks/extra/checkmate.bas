10 REM Chess problems: king, queen and rook to mate in one
20 DIM b(120): DIM d(8): DIM w(3): LET n$="KQR"
30 FOR i=1 TO 8: READ d(i): NEXT i
40 DATA -10,-1,1,10,-11,-9,9,11
50 FOR i=1 TO 120: LET b(i)=9: NEXT i
60 LET a=2000+PEEK 23672: LET found=0
70 FOR g=1 TO 8
80 FOR r=2 TO 9: FOR f=1 TO 8: LET b(r*10+f)=0: NEXT f: NEXT r
90 GO SUB 600: LET k=91+z: LET b(k)=4
100 FOR p=1 TO 3
110 GO SUB 600: LET q=21+z: GO SUB 600: LET q=q+10*z: IF b(q) THEN GO TO 110
120 LET b(q)=p: LET w(p)=q: NEXT p
130 LET b(k)=0: LET q=k: GO SUB 500: IF hit THEN GO TO 80
140 LET q=k: GO SUB 700: PRINT "k";q$;
150 FOR p=1 TO 3: LET q=w(p): GO SUB 700: PRINT " ";n$(p);q$;: NEXT p: PRINT ":";
160 FOR p=2 TO 3: FOR m=1 TO 8-4*(p=3)
170 LET t=w(p): LET b(t)=0
180 LET t=t+d(m): IF b(t) THEN GO TO 220
190 LET b(t)=p: GO SUB 400: LET b(t)=0
200 IF mate THEN LET q=t: GO SUB 700: PRINT " "; INVERSE 1;n$(p);q$;: LET found=found+1
210 GO TO 180
220 LET b(w(p))=p: NEXT m: NEXT p
230 PRINT : NEXT g
240 PRINT 'found;" mates found": STOP
400 LET mate=0: LET q=k: GO SUB 500: IF NOT hit THEN RETURN
410 FOR e=1 TO 8: LET q=k+d(e)
420 IF b(q)<9 THEN GO SUB 500: IF NOT hit THEN RETURN
430 NEXT e: LET mate=1: RETURN
500 LET hit=1: FOR i=1 TO 8
510 LET s=q+d(i): IF b(s)=1 THEN RETURN
520 IF b(s)=0 THEN LET s=s+d(i): GO TO 520
530 IF b(s)=2 OR b(s)=3 AND i<5 THEN RETURN
540 NEXT i: LET hit=0: RETURN
600 LET a=a+1: LET z=PEEK a-8*INT (PEEK a/8): RETURN
700 LET r=INT (q/10): LET q$=CHR$ (96+q-10*r)+STR$ (r-1): RETURN
