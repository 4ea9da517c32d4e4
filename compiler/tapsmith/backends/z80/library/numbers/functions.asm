; The ROM's functions: its operations in its order, so that every bit agrees.
;
; Intermediate values live in variables, because a report may find only return addresses on the
; stack. The sections named after a function's kernel are the ones that fast_functions.asm replaces.

POWERS equ 64                   ; how many are remembered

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
        jr nz,power_recall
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

; power_recall: nonzero_power, remembering the powers of integers, which 2^n and the like repeat.
; In: N, not zero, with carry if it is negative; BC = address.  Out: N.  Changes: AF, BC, DE, HL.
power_recall:
        jr c,nonzero_power
        or a
        jr nz,nonzero_power
        ld a,(bc)
        or a
        ld a,0
        jr nz,nonzero_power
        ld (power_key),hl
        fetch_integer d,e
        ld (power_key+2),de
        ld a,e
        add a,a
        add a,a
        add a,a
        add a,e
        add a,l
        and POWERS-1
        ld l,a
        ld h,0
        ld c,l
        ld b,h
        add hl,hl
        add hl,hl
        add hl,hl
        add hl,bc
        ld bc,powers
        add hl,bc
        ld (power_entry),hl
        ld de,power_key
        dec hl
        match_bytes 4,_new
        inc hl
        jp num_load
_new:   xor a
        ld (power_key+4),a
        ld hl,(power_key+2)
        ld (power_key+5),hl
        ld hl,(power_key)
        ld bc,power_key+4
        call nonzero_power
        push hl
        push de
        ld hl,power_key
        ld de,(power_entry)
        ld bc,4
        ldir
        ld b,d
        ld c,e
        pop de
        pop hl
        jp num_store

; power_recall [small]: nonzero_power.
; In: N, not zero, with carry if it is negative; BC = address.  Out: N.  Changes: AF, BC, DE, HL.
power_recall:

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

; power_key: a base and its power, then the power as a number. Then, by a hash, keys and results.
power_key:
        defs 4+3
power_entry:
        defs 2
powers:
        defs 9*POWERS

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
        jr centred_series

; split_whole: takes a number's INT away from it, and leaves that in whole_number.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
split_whole:
        store_number function_value

; take_whole: takes the INT of N, which it leaves in whole_number, away from function_value.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
take_whole:
        call whole_below
        store_number whole_number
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
        store_number function_value
        pop hl
        xor a
        ld bc,ln_2
        call multiply_numbers
        store_number whole_logarithm
        if WITH_SHORT_CUTS
        call quick_logarithm
        jr nc,_found
        endif
        load_number function_value
        ld bc,minus_half
        call add_numbers
        ld bc,minus_half
        call add_numbers
        call ln_kernel
_found: ld bc,whole_logarithm
        jp add_numbers

; whole_logarithm: the logarithm of the argument's power of two.
whole_logarithm:
        defs 5

; ln_kernel: LN (1+x), for x from -.2 to .6.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
ln_kernel:
        store_number function_value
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
        store_number function_value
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
        store_number function_value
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
        store_number function_value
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
