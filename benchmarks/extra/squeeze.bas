1000 REM TEXT SQUEEZER FOR ADVENTURE WRITERS
1010 REM Each common pair of letters becomes one token
1020 DIM P$(12,2): DIM R$(6,32): LET T$=""
1030 FOR I=1 TO 6: READ R$(I): NEXT I
1040 FOR I=1 TO 3: LET K=I+PEEK 23672: LET K=K-6*INT (K/6)+1: LET T$=T$+R$(K): NEXT I
1050 LET O$=T$
1060 FOR N=1 TO 4
1070 GO SUB 2000: GO SUB 3000
1080 PRINT "Token ";N;" used ";MOST;" times: ";LEN T$
1090 NEXT N
1100 GO SUB 4000: PRINT 'U$
1110 IF U$=O$ THEN PRINT '"Saved ";LEN O$-LEN T$;" bytes of ";LEN O$
1120 STOP
2000 LET MOST=0
2010 FOR I=1 TO LEN T$-2
2020 LET A$=T$(I TO I+1): LET C=1
2030 FOR J=I+2 TO LEN T$-1: IF T$(J TO J+1)=A$ THEN LET C=C+1
2040 NEXT J
2050 IF C>MOST THEN LET MOST=C: LET P$(N)=A$
2060 NEXT I: RETURN
3000 LET I=1
3010 IF T$(I TO I+1)=P$(N) THEN LET T$=T$( TO I-1)+CHR$ (127+N)+T$(I+2 TO )
3020 LET I=I+1: IF I<LEN T$ THEN GO TO 3010
3030 RETURN
4000 LET U$="": LET S$=T$
4010 IF S$="" THEN RETURN
4020 IF CODE S$>127 THEN LET S$=P$(CODE S$-127)+S$(2 TO ): GO TO 4020
4030 LET U$=U$+S$(1): LET S$=S$(2 TO ): GO TO 4010
5000 DATA "The wind moans in the old tower.","You are standing in a long hall."
5010 DATA "There is a door to the north and","a stair that winds down into the"
5020 DATA "dark. Something is stirring here","and the lantern is burning low."
