10 REM Lighthouse: a short adventure. Type HELP for the words that it knows
20 GO SUB 9000
30 LET m$="The keeper is away, the lamp is dark, and a ship is making for the reef. It is up to you."
40 GO SUB 2000

100 REM Say what happened, and ask for a command
110 GO SUB 3000
120 IF lit THEN GO TO 4000
130 IF minutes=0 THEN GO TO 4100
140 INPUT "What now? "; LINE c$
150 GO SUB 1500
160 LET m$="I do not know how to do that. Try HELP."
170 IF verb>0 AND verb<=6 THEN GO SUB 500
180 IF verb>6 THEN GO SUB 600+50*(verb-7)
190 GO SUB 2000
200 GO TO 100

500 REM Go north, south, east, west, up or down
510 IF e(room,verb)=0 THEN LET m$="You cannot go that way.": RETURN
520 IF e(room,verb)=tower AND NOT unlocked THEN LET m$="The tower door is locked.": RETURN
530 LET room=e(room,verb): LET minutes=minutes-1: LET m$=""
540 RETURN

600 REM Take
610 LET m$="You see no such thing."
620 IF thing THEN IF p(thing)=room THEN LET p(thing)=held: LET m$="Taken."
630 RETURN

650 REM Drop
660 LET m$="You do not have that."
670 IF thing THEN IF p(thing)=held THEN LET p(thing)=room: LET m$="Dropped."
680 RETURN

700 REM Dig
710 IF p(spade)<>held THEN LET m$="Not with your bare hands.": RETURN
720 LET minutes=minutes-1: LET m$="You find nothing."
730 IF room=beach AND p(key)=0 THEN LET p(key)=room: LET m$="Something clinks on the spade."
740 RETURN

750 REM Unlock
760 IF room<>yard THEN LET m$="Nothing here has a lock.": RETURN
770 IF p(key)<>held THEN LET m$="You have no key.": RETURN
780 LET unlocked=1: LET m$="The tower door groans open."
790 RETURN

800 REM Fill
810 IF room<>top OR p(oil)<>held THEN LET m$="That needs a lamp, and some oil.": RETURN
820 LET filled=1: LET p(oil)=0: LET m$="The wick drinks up the oil."
830 RETURN

850 REM Light
860 IF p(matches)<>held THEN LET m$="You have nothing to make a flame with.": RETURN
870 IF room<>top THEN LET m$="The wind takes the flame at once.": RETURN
880 IF NOT filled THEN LET m$="The wick is dry, and only smokes.": RETURN
890 LET lit=1: LET m$="The lamp roars into life. Far out, the ship's lights swing slowly away from the reef.": RETURN

900 REM Read
910 LET m$="There is nothing here to read."
920 IF p(note)=held OR p(note)=room THEN LET m$="""Gone for supplies. The spare key is under the sand, by the white post."""
930 RETURN

950 REM Help
960 LET m$="Move with N, S, E, W, U and D. You can also TAKE, DROP, DIG, UNLOCK, FILL, LIGHT and READ."
970 RETURN

1500 REM Find the first verb and the first thing in c$, by their first three letters
1510 LET verb=0: LET thing=0: LET w$="": LET c$=c$+" "
1520 FOR i=1 TO LEN c$
1530 LET k=CODE c$(i)
1540 IF k<>32 THEN LET w$=w$+CHR$ (k+(32 AND k>64 AND k<91)): GO TO 1610
1550 LET w$=(w$+"   ")( TO 3)
1560 FOR j=1 TO LEN v$/3
1570 IF verb=0 AND v$(3*j-2 TO 3*j)=w$ THEN LET verb=j-(6 AND j>6)
1580 NEXT j
1590 FOR j=1 TO things: LET thing=thing+(j AND thing=0 AND t$(j, TO 3)=w$): NEXT j
1600 LET w$=""
1610 NEXT i
1620 RETURN

2000 REM Draw the room, and keep m$ for afterwards
2010 LET s$=m$: CLS
2020 RESTORE 8000+10*room: READ n$,m$
2030 PRINT PAPER 1; INK 6;" ";n$;TAB 24;minutes;" min";TAB 0;
2040 GO SUB 2500
2050 PRINT AT 7,0;: GO SUB 3000
2060 LET m$="Ways out:"
2070 FOR i=1 TO 6: LET m$=m$+((" "+"NSEWUD"(i)) AND e(room,i)): NEXT i
2080 INK 4: GO SUB 3000
2090 INK 5: LET place=room: LET m$="You see": GO SUB 2200
2100 LET place=held: LET m$="You have": GO SUB 2200
2110 INK 6: PRINT : LET m$=s$
2120 RETURN

2200 REM List the things in a place, after the words in m$
2210 LET l$=""
2220 FOR i=1 TO things
2230 IF p(i)=place THEN LET l$=l$+("," AND l$<>"")+" the "+t$(i, TO l(i))
2240 NEXT i
2250 IF l$<>"" THEN LET m$=m$+l$+".": GO SUB 3000
2260 RETURN

2500 REM The lighthouse, the sea, and the ship on its way
2510 INK 7
2520 PRINT AT 1,2; INK 2;"\ .\::\. ";AT 2,3; PAPER 6*lit; INK 7-7*lit;"\a"
2530 FOR i=3 TO 5: PRINT AT i,2; INK 7-5*(i=4);"\ :\::\: ": NEXT i
2540 PRINT AT 5,6;
2550 FOR i=6 TO 31: PRINT INK 5;"\b";: NEXT i
2560 PRINT AT 5,5; INK 4;"\..\. ";AT 4,6+INT (minutes*.8);"\c\d"
2570 IF lit THEN FOR i=-6 TO 6 STEP 3: PLOT INK 6;40,156: DRAW INK 6;215,i: NEXT i
2580 RETURN

3000 REM Print m$, breaking it between words
3010 IF LEN m$<=30 THEN PRINT " ";m$: RETURN
3020 FOR i=31 TO 2 STEP -1
3030 IF m$(i)=" " THEN GO TO 3050
3040 NEXT i
3050 PRINT " ";m$( TO i-1): LET m$=m$(i+1 TO )
3060 GO TO 3010

4000 REM The two endings
4010 PRINT AT 21,1; INK 4;"Saved, with ";minutes;" min to spare!"
4020 FOR i=0 TO 12 STEP 4: BEEP .15,i: NEXT i
4030 STOP
4100 PRINT AT 21,1; INK 2;"Too late: she is on the reef."
4110 BEEP 1,-20
4120 STOP

8000 REM Each room's name, its description, and the rooms that lie N, S, E, W, U and D
8010 DATA "The jetty","Waves slap at the planks. A path climbs north, and sand runs away to the east.",3,0,2,0,0,0
8020 DATA "The beach","A white post leans out of the wet sand.",0,0,0,1,0,0
8030 DATA "The yard","The tower stands to the north, between a cottage and a shed.",6,1,4,5,0,0
8040 DATA "The cottage","The stove is cold, and the keeper's coat is not on its hook.",0,0,0,3,0,0
8050 DATA "The shed","It smells of tar and old rope.",0,0,3,0,0,0
8060 DATA "The tower","An iron stair winds up into the dark, and down to a cellar.",0,3,0,0,8,7
8070 DATA "The cellar","The sea booms on the other side of the wall.",0,0,0,0,6,0
8080 DATA "The lamp room","The great lamp waits behind its rings of glass.",0,0,0,0,0,6
8100 REM Each thing, and where it starts
8110 DATA "note",4,"matches",4,"spade",5,"key",0,"oil",7
8200 REM The lantern, a wave and the ship
8210 DATA 255,153,153,153,153,153,153,255
8220 DATA 24,102,129,0,48,204,3,0
8230 DATA 2,6,14,30,2,255,127,63
8240 DATA 32,48,56,60,32,255,254,248

9000 REM Build the world
9010 BORDER 0: PAPER 0: INK 7
9020 LET beach=2: LET yard=3: LET tower=6: LET top=8: LET held=9
9030 LET note=1: LET matches=2: LET spade=3: LET key=4: LET oil=5: LET things=5
9040 LET room=1: LET minutes=30: LET unlocked=0: LET filled=0: LET lit=0
9050 LET v$="n  s  e  w  u  d  norsoueaswesup dowtakdrodigunlfilligreahel"
9060 DIM e(8,6): DIM t$(things,7): DIM l(things): DIM p(things)
9070 RESTORE 8000
9080 FOR i=1 TO 8: READ n$,m$: FOR j=1 TO 6: READ e(i,j): NEXT j: NEXT i
9090 FOR i=1 TO things: READ n$,p(i): LET t$(i)=n$: LET l(i)=LEN n$: NEXT i
9100 FOR i=0 TO 31: READ k: POKE USR "a"+i,k: NEXT i
9110 RETURN
