10 REM Lunar lander: which autopilot is best?
20 LET g=1.62: LET dt=0.5: LET best=0
30 PRINT "Gain  Time  Speed  Fuel"
40 FOR k=1 TO 8
50 LET h=1000+PEEK 23672*4: LET v=PEEK 23673: LET fuel=600: LET t=0
60 GO SUB 200: GO SUB 300
70 IF t=5*INT (t/5) THEN GO SUB 400
80 IF h>0 THEN GO TO 60
90 PRINT AT k+1,0;k;TAB 6;INT t;TAB 12;INT (v*10);TAB 19;INT fuel;
100 IF v>4 THEN PRINT TAB 25;"CRASH": GO TO 130
110 PRINT TAB 25;"safe"
120 IF fuel>best THEN LET best=fuel: LET pick=k
130 NEXT k
140 PRINT AT 12,0;"Use gain ";pick
150 STOP
200 REM Throttle
210 LET want=1.5+h*k/60
220 LET burn=(v-want)*3+4
230 IF burn<0 THEN LET burn=0
240 IF burn>14 THEN LET burn=14
250 IF burn*dt>fuel THEN LET burn=fuel/dt
260 RETURN
300 REM Motion
310 LET a=g-burn*650/(1200+fuel)
320 LET h=h-v*dt-a*dt*dt/2: LET v=v+a*dt
330 LET fuel=fuel-burn*dt: LET t=t+dt
340 RETURN
400 PRINT AT 20,0;"Height ";INT h;"   ";AT 20,16;"Fuel ";INT fuel;"  "
410 RETURN
