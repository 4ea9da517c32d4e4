; The ROM's functions: its series, and its operations in its order, so that every bit agrees.
;
; Intermediate values live in variables, because a report may find only return addresses on the
; stack. The sections named after a function's kernel are the ones that fast_math.asm replaces.

; num_sqr: SQR, which is x^.5.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
num_sqr:
        call num_test
        ret z
        call logarithm
        ld c,-1
        call num_scale
        jr exponential

; num_power: N ^ (BC).
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
num_power:
        call num_test
        jr nz,nonzero_power
        ld h,b
        ld l,c
        call num_load
        call num_test
        jp c,report_6
        ld hl,0
        ld a,h
        ret nz
        inc l
        ret

; nonzero_power: N ^ (BC).
; In: N, not zero, with carry if it is negative; BC = address.  Out: N.  Changes: AF, BC, DE, HL.
nonzero_power:
        ld (power_address),bc
        call logarithm
        ld bc,(power_address)
        call multiply_numbers
        jr exponential

; power_address: where the power is.
power_address:
        defs 2

; num_exp: EXP.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
num_exp:

; exponential: EXP.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
exponential:
        ld bc,log2_e
        call multiply_numbers
        call split_whole
        call exp_kernel
        ld c,a
        ld a,(whole_number)
        or a
        jr nz,_enormous
        push hl
        ld hl,(whole_number+1)
        ld b,a
        add hl,bc
        ld b,h
        ld a,l
        pop hl
        inc b
        jr z,float_zero
        djnz _outside
        or a
        ret nz
        jr float_zero
_outside:
        ld a,(whole_number+2)
        rla
        jr c,float_zero
        jp report_6
_enormous:
        ld hl,whole_number+4
        bit 7,(hl)
        jr nz,float_zero
        jp report_6

; exp_kernel: 2^x, for x from 0 to 1.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
exp_kernel:
        ld bc,exp_series

; centred_series: a series at 2x-1.
; In: N, BC = coefficients.  Out: N.  Changes: AF, BC, DE, HL.
centred_series:
        push bc
        ld c,1
        call num_scale
        ld bc,minus_one
        call add_numbers
        pop bc

; series: the sum of a Chebyshev series, by Clenshaw's recurrence. It cannot overflow.
; In: N, BC = coefficients, ending in a zero byte.  Out: N.  Changes: AF, BC, DE, HL.
series:
        push bc
        ld c,1
        call num_scale
        ld (series_argument),a
        ld (series_argument+1),hl
        ld (series_argument+3),de
        ld hl,0
        ld (series_last),hl
        ld (series_last+1),hl
        pop hl
        push hl
        call num_load
_term:
        exx
        pop hl
        ld de,5
        add hl,de
        ld (series_next),hl
        exx
        push af
        push de
        push hl
        ld bc,series_argument
        call multiply_numbers
        ld bc,series_last
        call subtract_numbers
        ld bc,(series_next)
        call add_numbers
        exx
        ld c,a
        ld hl,(series_next)
        ld de,5
        add hl,de
        ld a,(hl)
        or a
        pop hl
        pop de
        jr z,_summed
        pop af
        ld (series_last),a
        ld (series_last+1),hl
        ld (series_last+3),de
        ld hl,(series_next)
        push hl
        ld a,c
        exx
        jp _term
_summed:
        pop af
        ld a,c
        exx
        ld bc,series_last
        jp subtract_numbers

; series_argument: twice the argument, the term before the latest, and the next coefficient.
series_argument:
        defs 5
series_last:
        defs 5
series_next:
        defs 2

; split_whole: takes a number's INT away from it, and leaves that in whole_number.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
split_whole:
        ld (function_value),a
        ld (function_value+1),hl
        ld (function_value+3),de

; take_whole: takes the INT of N, which it leaves in whole_number, away from function_value.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
take_whole:
        call whole_below
        ld (whole_number),a
        ld (whole_number+1),hl
        ld (whole_number+3),de
        call num_negate
        ld bc,function_value
        jp add_numbers

; function_value: scratch for the innermost function.
function_value:
        defs 5
whole_number:
        defs 5

; num_ln: LN.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
num_ln:

; logarithm: LN.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
logarithm:
        or a
        call z,float_from_signed
        or a
        jp z,report_a
        bit 7,d
        jp nz,report_a
        ld c,a
        push hl
        ld a,$cd                ; is the mantissa above .8?
        sub l
        ld a,$cc
        sbc a,h
        ld a,$cc
        sbc a,e
        ld a,$4c
        sbc a,d
        ld a,$80
        jr c,_scaled
        inc a
        dec c
_scaled:
        ld l,c
        ld h,0
        ld bc,-128
        add hl,bc
        ex (sp),hl
        ld bc,minus_half
        call add_numbers
        ld bc,minus_half
        call add_numbers
        call ln_kernel
        ld (function_value),a
        ld (function_value+1),hl
        ld (function_value+3),de
        pop hl
        xor a
        ld bc,ln_2
        call multiply_numbers
        ld bc,function_value
        jp add_numbers

; ln_kernel: LN (1+x), for x from -.2 to .6.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
ln_kernel:
        ld (function_value),a
        ld (function_value+1),hl
        ld (function_value+3),de
        ld bc,_five_halves
        call multiply_numbers
        ld bc,minus_half
        call add_numbers
        ld bc,ln_series
        call series
        ld bc,function_value
        jp multiply_numbers
_five_halves:
        defb $82,$00,$00,$00,$20 ; 2.5

; num_tan: TAN.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
num_tan:
        ld bc,outer_value
        call num_store
        call cosine
        ld bc,outer_value+5
        call num_store
        ld hl,outer_value
        call num_load
        call sine
        ld bc,outer_value+5
        jp divide_numbers

; outer_value: scratch for the functions that are made of others.
outer_value:
        defs 10

; num_cos: COS.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
num_cos:

; cosine: COS.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
cosine:
        call quadrant
        push af
        call num_abs
        ld bc,minus_one
        call add_numbers
        pop bc
        bit 0,c
        call z,num_negate
        jr sin_kernel

; num_sin: SIN.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
num_sin:

; sine: SIN.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
sine:
        call quadrant

; sin_kernel: the sine of x right angles, for x from -1 to 1.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
sin_kernel:
        ld bc,sin_series

; odd_series: x times a series at 2x^2-1.
; In: N, BC = coefficients.  Out: N.  Changes: AF, BC, DE, HL.
odd_series:
        push bc
        ld (function_value),a
        ld (function_value+1),hl
        ld (function_value+3),de
        ld bc,function_value
        call multiply_numbers
        pop bc
        call centred_series
        ld bc,function_value
        jp multiply_numbers

; quadrant: an angle with the same sine, in right angles from -1 to 1.
; In: N, in radians.  Out: N; carry if it had to be reflected.  Changes: AF, BC, DE, HL.
quadrant:
        ld bc,_turns_per_radian
        call multiply_numbers
        ld (function_value),a
        ld (function_value+1),hl
        ld (function_value+3),de
        ld bc,_half
        call add_numbers
        call take_whole
        ld c,2
        call num_scale
        or a
        call z,float_from_signed
        cp $81
        ccf
        ret nc
        ld (function_value),a
        ld (function_value+1),hl
        ld (function_value+3),de
        res 7,d
        ld bc,minus_one
        call add_numbers
        or a
        jr z,_right_angle
        ld bc,minus_one
        call add_numbers
        ld c,a
        ld a,(function_value+4)
        rla
        ld a,c
        call nc,num_negate
        scf
        ret
_right_angle:
        ld hl,function_value
        jp num_load
_half:
        defb $80,$00,$00,$00,$00 ; 0.5
_turns_per_radian:
        defb $7e,$6e,$83,$f9,$22 ; 0.1591549431

; num_acs: ACS.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
num_acs:
        call arcsine
        ld bc,half_pi
        call subtract_numbers
        jp num_negate

; num_asn: ASN.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
num_asn:

; arcsine: ASN, as twice ATN (x/(1+SQR (1-x*x))).
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
arcsine:
        ld bc,outer_value
        call num_store
        ld bc,outer_value
        call multiply_numbers
        ld bc,minus_one
        call add_numbers
        call num_negate
        call num_sqr
        ld bc,minus_one
        call subtract_numbers
        ld bc,outer_value
        call num_divide_into
        call arctangent
        ld c,1
        jp num_scale

; num_atn: ATN.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
num_atn:

; arctangent: ATN.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
arctangent:
        or a
        call z,float_from_signed
        cp $81
        jr c,atn_kernel
        ld c,a
        ld a,d
        ld (atn_sign),a
        ld a,c
        ld bc,minus_one
        call num_divide_into
        call atn_kernel
        ld c,a
        ld a,(atn_sign)
        rla
        ld a,c
        ld bc,half_pi
        jp nc,add_numbers
        jp subtract_numbers

; atn_sign: the argument's sign, in bit 7.
atn_sign:
        defs 1

; atn_kernel: ATN x, for x from -1 to 1.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
atn_kernel:
        ld bc,atn_series
        jr odd_series

; minus_one: -1 in floating form.
minus_one:
        defb $81,$00,$00,$00,$80 ; -1

; minus_half: -.5.
minus_half:
        defb $80,$00,$00,$00,$80 ; -0.5

; half_pi: the ROM's PI/2.
half_pi:
        defb $81,$a2,$da,$0f,$49 ; 1.570796327

; ln_2: the ROM's LN 2.
ln_2:
        defb $80,$f8,$17,$72,$31 ; 0.6931471806

; log2_e: the ROM's 1/LN 2.
log2_e:
        defb $81,$29,$3b,$aa,$38 ; 1.442695041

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
