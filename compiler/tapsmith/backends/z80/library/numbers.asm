; The general number, N: moving it, its sign, and its whole part.
;
; N is A,DEHL. If A is 0, HL is a signed integer. Otherwise A is the ROM's exponent and DEHL its
; mantissa, with the sign in place of the top bit. In memory the order is A, L, H, E, D.

; whole_one: 1, as an operand.
whole_one:
        defb 0,1,0

; num_load: a number from memory.
; In: HL = address.  Out: N.  Changes: AF, DE, HL.
num_load:
        ld a,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        or a
        jr z,_loaded
        inc hl
        push af
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        pop af
_loaded:
        ex de,hl
        ret

; num_store: a number to memory.
; In: N, BC = address.  Changes: BC.
num_store:
        push af
        ld (bc),a
        inc bc
        ld a,l
        ld (bc),a
        inc bc
        ld a,h
        ld (bc),a
        inc bc
        ld a,e
        ld (bc),a
        inc bc
        ld a,d
        ld (bc),a
        pop af
        ret

; num_copy: a number from one place in memory to another.
; In: HL = source, DE = destination.  Changes: AF, BC, DE, HL.
num_copy:
        rept 5
        ldi
        endm
        ret

; num_test: the sign of a number.
; In: N.  Out: zero, or carry if it is negative.  Changes: F.
num_test:
        or a
        jr z,_integer
        bit 7,d
        jr nz,_negative
        or a
        ret
_integer:
        cp h
        jr nz,_large
        cp l
        ret z
_large:
        bit 7,h
        jr nz,_negative
        cp 1
        ccf
        ret
_negative:
        scf
        ret

; num_sgn: SGN.
; In: N.  Out: N.  Changes: AF, HL.
num_sgn:
        call num_test
        ret z
        sbc a,a
        ld h,a
        or 1
        ld l,a
        xor a
        ret

; num_abs: ABS.
; In: N.  Out: N.  Changes: AF, DE, HL.
num_abs:
        res 7,d
        or a
        ret nz
        bit 7,h
        ret z

; num_negate: minus a number.
; In: N.  Out: N.  Changes: AF, DE, HL.
num_negate:
        or a
        jr z,_integer
        rl d
        ccf
        rr d
        ret
_integer:
        ex de,hl
        ld h,a
        ld l,a
        sbc hl,de
        ret po
        jr float_from_overflow

; num_from_word: the general form of an unsigned word.
; In: HL.  Out: N.  Changes: AF, DE, HL.
num_from_word:
        xor a
        bit 7,h
        ret z

; float_from_overflow: a whole number that needs 17 bits, so that bit 15 is not its sign.
; In: HL = its low 16 bits.  Out: N.  Changes: AF, DE, HL.
float_from_overflow:
        ex de,hl
        ld hl,0
        ld a,$90
        bit 7,d
        res 7,d
        ret nz
        or a
        sbc hl,de
        ex de,hl
        ld hl,0
        ret nz
        inc a                   ; -65536
        ld d,$80
        ret

; num_from_long: the general form of a signed 32-bit number.
; In: DEHL.  Out: N.  Changes: AF, B, DE, HL.
num_from_long:
        ld a,h
        rla
        sbc a,a
        cp e
        jr nz,_float
        xor d
        ret z
_float:
        bit 7,d
        jr nz,_negative
        ld a,$a0
        call float_normalise
        res 7,d
        ret
_negative:
        call negate_long
        ld a,$a0
        jp float_normalise

; negate_long: minus a 32-bit number.
; In: DEHL.  Out: DEHL.  Changes: AF, DE, HL.
negate_long:
        xor a
        sub l
        ld l,a
        ld a,0
        sbc a,h
        ld h,a
        ld a,0
        sbc a,e
        ld e,a
        sbc a,a
        sub d
        ld d,a
        ret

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
        ld a,h
        cpl
        ld h,a
        ld a,l
        cpl
        ld l,a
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

; lower_mantissa: subtracts 1 in the last place.
; In: DEHL.  Out: DEHL.  Changes: F, DE, HL.
lower_mantissa:
        inc l
        dec l
        jr nz,_low
        inc h
        dec h
        jr nz,_low
        dec de
_low:
        dec hl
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

; num_to_bits: the low 16 bits of a whole number from -32768 to 65535.
; In: N.  Out: HL.  Changes: AF, DE, HL.
num_to_bits:
        or a
        ret z
        bit 7,d
        set 7,d
        jp z,whole_part
        call whole_part

; negate_word: minus a word.
; In: HL.  Out: HL.  Changes: AF, HL.
negate_word:
        xor a
        sub l
        ld l,a
        sbc a,a
        sub h
        ld h,a
        ret

; num_to_word: rounds an argument to 0..65535, or gives report B.
; In: N.  Out: HL.  Changes: AF, DE, HL.
num_to_word:
        or a
        jr nz,_float
        bit 7,h
        ret z
        jp report_b
_float:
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
        call float_to_magnitude
_check:
        inc h
        dec h
        ld a,l
        ret z
        jp report_b

; float_to_magnitude: INT (x+.5), as the ROM rounds arguments; report B past 65535. Callers reject
; anything below -255, so a twin may give the report for that too.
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

; num_rnd: RND.
; Out: N.  Changes: AF, B, DE, HL.
num_rnd:
        call next_seed
        call float_from_word
        or a
        ret z
        sub 16
        ret

; rnd_below: INT (RND*n).
; In: HL = n.  Out: HL.  Changes: AF, DE, HL.
rnd_below:
        push hl
        call next_seed
        pop de
        call multiply_long
        ex de,hl
        ret

; rnd_below_byte: INT (RND*n).
; In: A = n.  Out: A.  Changes: AF, DE, HL.
rnd_below_byte:
        ex af,af'
        call next_seed
        ex af,af'
        ex de,hl
        jp multiply_word_byte

; next_seed: steps SEED to (75*SEED+74) mod 65537, which is never 65536.
; Out: HL = SEED.  Changes: AF, DE, HL.
next_seed:
        ld hl,(SEED)
        ld d,h
        ld e,l
        xor a
        rept 3
        add hl,hl
        rla
        endm
        add hl,de               ; 9 times
        adc a,0
        rept 2
        add hl,hl
        rla
        endm
        add hl,de               ; 37 times
        adc a,0
        add hl,hl
        rla
        add hl,de               ; 75 times
        adc a,-75
        cpl                     ; 65536 counts as -1, so add 74 less the top byte
        ld e,a
        ld d,0
        add hl,de
        jr nc,_reduced
        dec hl
_reduced:
        ld (SEED),hl
        ret

; randomize: RANDOMIZE.
; In: HL = the seed, or 0 for the clock.  Changes: AF, HL.
randomize:
        ld a,h
        or l
        jr nz,_given
        ld hl,(FRAMES)
_given:
        ld (SEED),hl
        ret
