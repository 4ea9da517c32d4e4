10 REM Curve fitting by least squares
20 LET n=30: DIM x(n): DIM y(n): DIM c(5)
30 FOR i=1 TO n: LET u=(i-15)/10: LET x(i)=u
40 LET y(i)=70+25*u*u*u-30*u+12*u*u+PEEK (i+500+PEEK 23672)/16
50 PLOT i*8,INT y(i)-1: DRAW 0,2: NEXT i
60 FOR m=2 TO 5
70 GO SUB 200: GO SUB 300: LET e=0
80 FOR i=1 TO n: LET u=x(i): GO SUB 500: LET e=e+(v-y(i))*(v-y(i)): NEXT i
90 PRINT AT m-2,0;"Degree ";m-1;" error ";INT (100*SQR (e/n)+.5);"/100"
100 FOR i=8 TO 240 STEP 2: LET u=(i/8-15)/10: GO SUB 500: PLOT i,INT v: NEXT i
110 NEXT m
120 STOP
200 DIM a(5,6)
210 FOR i=1 TO n: LET p=1
220 FOR r=1 TO m: LET q=p
230 FOR k=1 TO m: LET a(r,k)=a(r,k)+q: LET q=q*x(i): NEXT k
240 LET a(r,m+1)=a(r,m+1)+p*y(i): LET p=p*x(i)
250 NEXT r: NEXT i: RETURN
300 FOR k=1 TO m-1: LET b=k
310 FOR r=k+1 TO m: IF ABS a(r,k)>ABS a(b,k) THEN LET b=r
320 NEXT r
330 IF b<>k THEN FOR j=k TO m+1: LET q=a(k,j): LET a(k,j)=a(b,j): LET a(b,j)=q: NEXT j
340 FOR r=k+1 TO m: LET q=a(r,k)/a(k,k)
350 FOR j=k TO m+1: LET a(r,j)=a(r,j)-q*a(k,j): NEXT j
360 NEXT r: NEXT k
370 FOR r=m TO 1 STEP -1: LET q=a(r,m+1)
380 FOR j=r+1 TO m: LET q=q-a(r,j)*c(j): NEXT j
390 LET c(r)=q/a(r,r): NEXT r: RETURN
500 LET v=0: FOR j=m TO 1 STEP -1: LET v=v*u+c(j): NEXT j: RETURN
