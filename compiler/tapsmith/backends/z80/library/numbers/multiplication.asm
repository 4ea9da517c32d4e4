; Multiplying general numbers. floats.asm explains "pair" and "scale".

; num_multiply: N * (BC).
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
num_multiply:

; multiply_numbers: N * (BC), always exactly.
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
multiply_numbers:
        or a
        jr nz,multiply_floats
        ld a,(bc)
        or a
        ld a,0
        jr nz,multiply_floats
        fetch_integer d,e

; multiply_integers: the product of two signed words.
; In: HL, DE.  Out: N.  Changes: AF, B, DE, HL.
multiply_integers:
        ld a,h
        or d
        jr z,_bytes
        jp m,_signed
        call multiply_long
        jp num_from_long
_bytes:
        ld a,l
        call multiply_word_byte
        jp num_from_word
_signed:
        ld a,h
        xor d
        ld b,a
        call magnitudes
        call multiply_long
        bit 7,b
        call nz,negate_long
        jp num_from_long

; multiply_floats: multiply_numbers, when either operand is floating.
multiply_floats:
        call float_operands
        jp z,float_zero
        or a
        jp z,float_zero
        add a,b
        ld c,a
        ld b,0
        rl b
        scale_sign
        push bc                 ; the scale
        ld a,h                  ; the shorter mantissa is the multiplier
        or l
        jr z,_short
        exx
        ld a,h
        or l
        jr nz,multiply_mantissas
_short:
        or e
        jr nz,multiply_mantissas
        ld a,d
        exx
        cp $80
        jr z,_power_of_two
        ld c,a
        push de
        ex de,hl
        ld a,d
        or e
        ld h,a
        ld l,a
        jr z,_high
        ld a,c
        call multiply_word_byte
_high:
        ld b,a
        ex (sp),hl
        ex de,hl
        ld a,c
        call multiply_word_byte
        ld e,b
        ld d,0
        add hl,de
        adc a,d
        ld d,a
        ld e,h
        ld h,l
        pop bc
        ld l,b
        ld a,c
        pop bc
        jp float_round
_power_of_two:
        pop bc
        dec bc
        jp float_pack

; multiply_mantissas: the rounded product of mantissas p and q, whose bytes are numbered from 0 up.
; It leaves out p0*q1, p1*q0 and p0*q0, unless the byte that decides the rounding is within 2 of a
; value where they could matter.
; In: DEHL = q, the shadow DEHL = p, the scale on the stack.  Out: N.
multiply_mantissas:
        exx
        push hl
        ld a,l
        exx
        ld b,h
        ld c,l
        ld h,a
        ld l,a
        or a
        call nz,multiply_word_byte ; p0 * q3q2
        push hl
        ld h,a                  ; its top byte is added last, as it might not fit now
        ld a,c
        exx
        ld h,a
        ld l,a
        or a
        call nz,multiply_word_byte ; q0 * p3p2
        pop bc
        add hl,bc
        adc a,0
        pop bc
        push bc
        ld c,d
        ld d,e
        ld e,b
        ex af,af'
        exx
        ld a,b
        exx
        or a
        jr z,_no_q1
        ld b,a
        ex af,af'
        call _row               ; q1 * p3p2p1
_q2:
        ex af,af'
        ld a,b
        exx
        ld l,a
        ld a,e
        exx
        ld b,a
        ex af,af'
        call _row
        ex af,af'
        ld a,b
        exx
        ld e,a                  ; the byte that decides the rounding
        ld a,d
        exx
        ld b,a
        ex af,af'
        call _row
        ld d,a
        ld e,h
        ld h,l
        ld a,b
        exx
        add a,h
        exx
        ld l,a
        jr nc,_summed
        inc h
        jr nz,_summed
        inc de
_summed:
        exx
        ld a,e
        add a,2
        and $3e
        ld a,e
        exx
        pop bc
        call z,_complete
        pop bc
        jp float_round
_no_q1:
        ex af,af'
        ld b,l
        ld l,h
        ld h,a
        xor a
        jr _q2
_complete:
        push af                 ; BC = p1p0; in the shadows BC = q1q0, L = the byte below A
        push bc
        ld a,c
        exx
        ld d,b
        ld e,c
        ld b,l
        call multiply_word_byte
        add a,b
        ld b,0
        rl b
        ld l,h
        ld h,a
        pop de
        push hl
        ld e,d
        ld d,0
        ld a,c
        call multiply_word_byte
        pop de
        add hl,de
        adc a,b
        exx
        pop bc
        add a,b
        ret nc
        jp raise_mantissa
_row:
        multiply_bits 8         ; AHLB = AHL + CDE*B
        rr b
        ret

; multiply_by_ones: multiplies by a float whose mantissa is all ones, as those of .5 and .25 are.
; The product's mantissa is then one less than the other's.
; In: N, C = the factor's exponent.  Out: N.  Changes: AF, BC, DE, HL.
multiply_by_ones:
        or a
        jr z,_integer
_float: add a,c
        ld c,a
        ld b,0
        rl b
        ld a,d
        and $80
        or b
        ld b,a
        set 7,d
        call lower_mantissa
        bit 7,d
        jp nz,float_pack
        set 7,d
        dec bc
        jp float_pack
_integer:
        call float_from_signed
        or a
        ret z
        jr _float

; num_scale: multiplies by a power of two.
; In: N, C = the power, signed.  Out: N.  Changes: AF, BC, DE, HL.
num_scale:
        or a
        jr z,_integer
_float:
        bit 7,c
        jr nz,_down
        add a,c
        ret nc
        jp report_6
_down:
        add a,c
        jr nc,float_zero
        ret nz
        jr float_smallest
_integer:
        bit 7,c
        jr nz,_convert
        inc c
_double:
        dec c
        ret z
        or a
        adc hl,hl
        jp po,_double
        dec c
        call float_from_overflow
        jr _float
_convert:
        call float_from_signed
        or a
        ret z
        jr _down
