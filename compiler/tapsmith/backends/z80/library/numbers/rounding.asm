; INT, and general numbers as the whole arguments that statements take.

WORD_POINT equ 144              ; for float_to_fixed: 16 bits before the point, and 16 after it

; num_int: INT.
; In: N.  Out: N, an integer if it fits.  Changes: AF, DE, HL.
num_int:

; whole_below: INT.
; In: N.  Out: N, an integer if it fits.  Changes: AF, DE, HL.
whole_below:
        or a
        ret z
        cp $81
        jr c,_fraction
        cp $90
        jr nc,_large
        bit 7,d
        jr nz,_negative
        set 7,d
        call whole_part
        xor a
        ret
_negative:
        call lower_mantissa     ; INT -x is the complement of the whole part of just under x
        call whole_part
        complement_hl
        xor a
        ret
_fraction:
        rl d
        sbc hl,hl
        xor a
        ret
_large:
        cp $a0
        ret nc
        push bc
        push af
        sub $98
        ld bc,$00ff
        jr nc,_mask
        add a,8
        ld b,c
_shift:
        jr z,_masked
        srl b
        dec a
        jr _shift
_mask:
        jr z,_masked
        srl c
        dec a
        jr _mask
_masked:
        bit 7,d                 ; BC has a 1 for each bit of the fraction
        jr z,_cut
        add hl,bc
        jr nc,_cut
        inc de
        bit 7,d
        jr nz,_cut
        ld d,$80
        pop af
        inc a
        push af
_cut:
        ld a,b
        cpl
        and h
        ld h,a
        ld a,c
        cpl
        and l
        ld l,a
        pop af
        pop bc
        cp $90
        ret nz
        ld a,d                  ; -32768 is the one integer with this exponent
        xor $80
        or e
        ld a,$90
        ret nz
        ex de,hl
        xor a
        ret

; whole_part: the bits of a mantissa that are left of the point.
; In: A = exponent, $80 to $90, DEH = mantissa.  Out: HL, carry = the next bit.
; Changes: AF, DE, HL.
whole_part:
        ex de,hl
        cpl
        add a,$91
        jr z,_word
        cp 8
        jr nc,_byte
        ld e,a
        ld a,l
_shift_word:
        srl h
        rra
        dec e
        jr nz,_shift_word
        ld l,a
        ret
_word:
        rl d
        ret
_byte:
        sub 8
        ld e,l
        ld l,h
        ld h,0
        jr z,_aligned
_shift_byte:
        srl l
        dec a
        jr nz,_shift_byte
        ret
_aligned:
        rl e
        ret

; float_to_fixed: a number rounded down to signed fixed point, unless it needs more than 30 bits.
; In: N, floating or zero; B = WORD_POINT.  Out: DEHL, or carry.
; Changes: AF, BC, DE, HL.
float_to_fixed:
        ld c,a
        or a
        jr nz,_float
        ld d,a
_float: ld a,b
        sub c
        ret c
        cp 2
        ret c
        bit 7,d
        jr nz,_negative
        set 7,d
        call shift_right
        or a
        ret
_negative:
        call lower_mantissa
        call shift_right
        complement_hl
        ex de,hl
        complement_hl
        ex de,hl
        or a
        ret

; num_to_bits: the low 16 bits of a whole number from -32768 to 65535.
; In: N.  Out: HL.  Changes: AF, DE, HL.
num_to_bits:
        or a
        ret z
        bit 7,d
        set 7,d
        jp z,whole_part
        call whole_part
        jr negate_word

; num_to_word: rounds an argument to 0..65535, or gives report B.
; In: N.  Out: HL.  Changes: AF, DE, HL.
num_to_word:
        or a
        jr nz,_float
        bit 7,h
        ret z
        jp report_b
_float:
        if WITH_SHORT_CUTS
        if_not_small _general
        round_small
        ld l,a
        ld h,0
        ret nc
        inc h
        ret
_general:
        endif
        call float_to_magnitude
        ret nc
        jp report_b

; num_to_byte: rounds an argument to 0..255, or gives report B.
; In: N.  Out: A.  Changes: AF, DE, HL.
num_to_byte:
        or a
        call nz,num_to_word
        inc h
        dec h
        ld a,l
        ret z
        jp report_b

; num_to_magnitude: rounds an argument to -255..255, or gives report B.
; In: N.  Out: A = magnitude, carry if it is negative.  Changes: AF, DE, HL.
num_to_magnitude:
        or a
        jr nz,_float
        or h
        ld a,l
        ret z
        call negate_word
        scf
        jr _check
_float:
        if WITH_SHORT_CUTS
        if_not_small _general
        round_small
        ret nc
        jp report_b
_general:
        endif
        call float_to_magnitude
_check:
        inc h
        dec h
        ld a,l
        ret z
        jp report_b

; float_to_magnitude: INT (x+.5), as the ROM rounds arguments; report B past 65535. Callers reject
; anything below -255, so a variant may give the report for that too.
; In: N, floating.  Out: HL = magnitude, carry if it is negative.  Changes: AF, DE, HL.
float_to_magnitude:
        cp $91
        jp nc,report_b
        cp $80
        jr c,_small
        bit 7,d
        jr nz,_negative
        set 7,d
_round:
        call whole_part
        ret nc
        inc hl
        ld a,h
        or l
        ret nz
        jp report_b
_negative:
        call lower_mantissa     ; so that halves go towards zero
        call _round
        ld a,h
        or l
        ret z
        scf
        ret
_small:
        and d                   ; the ROM's addition takes the number just under .5 for .5
        bit 7,d
        jr nz,_zero
        or $80
        and e
        and h
        and l
        inc a
        ld hl,1
        ret z
_zero:
        xor a
        ld h,a
        ld l,a
        ret
