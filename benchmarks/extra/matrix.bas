5 REM Multiply two matrices
10 LET n=PEEK 23673-6: DIM a(n,n): DIM b(n,n): DIM c(n,n)
20 FOR i=1 TO n: FOR j=1 TO n: LET a(i,j)=i+j: LET b(i,j)=i-j: NEXT j: NEXT i
30 FOR i=1 TO n: FOR j=1 TO n: LET s=0: FOR k=1 TO n: LET s=s+a(i,k)*b(k,j): NEXT k: LET c(i,j)=s: NEXT j: NEXT i
40 PRINT c(n,n),c(1,1)
