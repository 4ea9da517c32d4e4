; The ROM's Chebyshev series, and their coefficients.

SERIES_SUMS equ 128             ; how many are remembered

; centred_series: a series at 2x-1.
; In: N, BC = coefficients.  Out: N.  Changes: AF, BC, DE, HL.
centred_series:
        push bc
        ld c,1
        call num_scale
        ld bc,minus_one
        call add_numbers
        pop bc

; series: sum_series, remembering sums, because pictures go over the same angles again and again.
; In: N, BC = coefficients.  Out: N.  Changes: AF, BC, DE, HL.
series:
        store_number series_key
        ld (series_key+5),bc
        add a,l
        rlca
        xor h
        add a,e
        rlca
        xor d
        add a,c
        and SERIES_SUMS-1
        ld l,a
        ld h,0
        ld c,l
        ld b,h
        add hl,hl
        add hl,bc
        add hl,hl
        add hl,hl
        ld bc,series_sums
        add hl,bc
        ld de,series_key
        ld bc,7
_key:   ld a,(de)
        cp (hl)
        jr nz,_new
        inc de
        cpi
        jp pe,_key
        jp num_load
_new:   ex de,hl
        ldir
        push de
        ld a,(series_key)
        ld hl,(series_key+1)
        ld de,(series_key+3)
        ld bc,(series_key+5)
        call sum_series
        pop bc
        jp num_store

; series [small]: sum_series.
; In: N, BC = coefficients.  Out: N.  Changes: AF, BC, DE, HL.
series:

; sum_series: the sum of a Chebyshev series, by Clenshaw's recurrence. It cannot overflow.
; In: N, BC = coefficients, ending in a zero byte.  Out: N.  Changes: AF, BC, DE, HL.
sum_series:
        push bc
        ld c,1
        call num_scale
        if WITH_SHORT_CUTS
        call fill_sixteenths
        else
        store_number series_argument
        endif
        ld hl,0
        ld (series_odd),hl
        ld (series_odd+1),hl
        pop hl
        ld bc,5
        add hl,bc
        ld (series_next),hl
        sbc hl,bc
        call num_load
_terms: series_term series_even,series_odd
        ld bc,series_odd
        jr z,_summed
        series_term series_odd,series_even
        jp nz,_terms
        ld bc,series_even
_summed:
        jp subtract_numbers

; series_argument: twice the argument, the two terms before the latest, and the next coefficient.
series_argument:
        defs 5
series_even:
        defs 5
series_odd:
        defs 5
series_next:
        defs 2

; series_key: an argument and its coefficients' address. Then, by a hash, such keys and their sums.
series_key:
        defs 7
series_sums:
        defs 12*SERIES_SUMS

; sin_series: the ROM's Chebyshev coefficients for SIN.
sin_series:
        defb $64,$00,$00,$00,$e6 ; -3.346940503e-09
        defb $6c,$00,$00,$0b,$1f ; 5.924812285e-07
        defb $73,$00,$ee,$38,$8f ; -6.829375343e-05
        defb $79,$23,$bb,$63,$15 ; 0.004559008003
        defb $7e,$ed,$cd,$0d,$92 ; -0.1426307846
        defb $81,$ea,$1b,$5d,$23 ; 1.276278962
        defb 0

; exp_series: the ROM's Chebyshev coefficients for EXP.
exp_series:
        defb $63,$00,$00,$00,$36 ; 1.324224286e-09
        defb $68,$00,$00,$66,$65 ; 5.341098586e-08
        defb $6d,$00,$40,$65,$78 ; 1.850690751e-06
        defb $72,$00,$c9,$32,$60 ; 5.345305908e-05
        defb $77,$24,$af,$f7,$21 ; 0.001235714082
        defb $7b,$14,$b0,$b0,$2f ; 0.021446556
        defb $7e,$58,$94,$bb,$7e ; 0.2487624339
        defb $81,$cf,$f8,$7e,$3a ; 1.456999875
        defb 0

; ln_series: the ROM's Chebyshev coefficients for LN.
ln_series:
        defb $61,$00,$00,$00,$ac ; -3.128661774e-10
        defb $64,$00,$00,$00,$09 ; 1.993612386e-09
        defb $66,$00,$00,$a5,$da ; -1.272678674e-08
        defb $69,$00,$00,$c5,$30 ; 8.231472748e-08
        defb $6c,$00,$00,$aa,$90 ; -5.389156286e-07
        defb $6e,$00,$61,$6f,$70 ; 3.582761792e-06
        defb $71,$00,$96,$da,$cb ; -2.430127279e-05
        defb $74,$00,$b4,$9f,$31 ; 0.0001693952945
        defb $77,$fc,$5c,$fe,$a0 ; -0.00122828374
        defb $7a,$36,$ca,$43,$1b ; 0.009476611587
        defb $7d,$5e,$7e,$9c,$a7 ; -0.08184145665
        defb $80,$93,$80,$23,$6e ; 0.9302292212
        defb 0

; atn_series: the ROM's Chebyshev coefficients for ATN.
atn_series:
        defb $60,$00,$00,$00,$b2 ; -1.618900569e-10
        defb $63,$00,$00,$00,$0e ; 1.033185981e-09
        defb $65,$00,$00,$8d,$e4 ; -6.651703188e-09
        defb $68,$00,$00,$bc,$39 ; 4.324465408e-08
        defb $6b,$00,$00,$fd,$98 ; -2.8496288e-07
        defb $6e,$00,$75,$36,$00 ; 1.910518449e-06
        defb $70,$00,$b4,$e8,$db ; -1.310759762e-05
        defb $73,$00,$00,$c4,$42 ; 9.287148714e-05
        defb $76,$be,$36,$09,$b5 ; -0.0006905975019
        defb $79,$5d,$1b,$73,$36 ; 0.005567921029
        defb $7c,$be,$63,$de,$d8 ; -0.05294646227
        defb $80,$0c,$b3,$a1,$61 ; 0.8813735871
        defb 0
