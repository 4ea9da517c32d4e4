; Dividing general numbers. floats.asm explains "pair" and "scale".

; num_divide_into: (BC) / N.
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
num_divide_into:
        call float_operands
        or a
        ld a,b
        exx
        jr float_divide

; num_divide: N / (BC).
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
num_divide:

; divide_numbers: N / (BC).
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
divide_numbers:
        call float_operands

; float_divide: the quotient of a pair.
; The ROM finds 33 bits. It rounds by the last if the first is 1, and otherwise does not round.
; Divisors of 7 or 15 bits keep their remainders in one register or two.
; In: the pair; Z if the divisor is zero.  Out: N.  Changes: AF, BC, DE, HL.
float_divide:
        jp z,report_6
        or a
        jp z,float_zero
        sub b
        ld c,a
        sbc a,a
        inc a
        ld b,a
        scale_sign
        push bc                 ; the scale
        ld a,e
        and 1
        or h
        or l
        jr nz,_long
        srl d
        rr e
        jr nz,_word
        ld a,d
        exx
        cp $40
        jr z,_power_of_two
        ld c,0
        halve_mantissa
        rr c
        ld b,l
        ld l,e
        ld e,a
        ld a,d
        cp e
        jr c,_byte
        sub e
_byte:
        ccf
        push af
        call divide_byte_digit
        ld d,l
        ld l,h
        call divide_byte_digit
        ld h,l
        ld l,b
        call divide_byte_digit
        ld b,l
        ld l,c
        call divide_byte_digit
        ld e,h
        ld h,b
_found:
        pop af                  ; carry is the first bit
        pop bc
        jp nc,float_pack
        rr d
        rr e
        rr h
        rr l
        rra
        inc bc
        jp float_round
_power_of_two:
        pop bc
        inc bc
        jp float_pack
_word:
        or a
        sbc hl,de
        push hl
        exx
        ld c,a
        halve_mantissa
        rr c
        ld b,l
        ld a,h
        ex de,hl
        pop de
        add hl,de
        jr c,_first
        sbc hl,de
_first:
        push af
        call divide_word_digit
        push af
        ld a,b
        call divide_word_digit
        ld b,a
        ld a,c
        call divide_word_digit
        ld c,a
        xor a
        call divide_word_digit
        ld l,a
        ld h,c
        ld e,b
        pop af
        ld d,a
        jr _found
_long:
        ld b,1
        call divide_first_bits
        rra
        push af
        call divide_next_byte
        push af
        call divide_next_byte
        push af
        if WITH_SHORT_CUTS
        call divide_last_word
        jr nc,_digits
        endif
        call divide_next_byte
        push af
        call divide_next_byte
        ld l,a
        pop af
        ld h,a
_digits:
        pop af
        ld e,a
        pop af
        ld d,a
        jr _found

; divide_first_bits: starts the long division of two mantissas.
; In: DEHL = divisor, the shadow DEHL = dividend, B = how many bits, 1 to 8.
; Out: A = those bits. HL and DE are the high words of the remainder and divisor, with their low
; words in the shadows.  Changes: AF, BC, DE, HL.
divide_first_bits:
        push hl
        exx
        ex de,hl
        ex (sp),hl
        ex de,hl
        exx
        pop hl
        ld c,$ff
        jr divide_next_try

; divide_next_byte: continues a long division.
; Out: A = eight more bits.  Changes: AF, BC, HL.
divide_next_byte:
        ld b,8
_shift:
        exx
        add hl,hl
        exx
        adc hl,hl
        jr c,_over
divide_next_try:
        ld a,h
        cp d
        jr c,_record
        jr z,_close
        exx
        sbc hl,de
        exx
        sbc hl,de
_record:
        rl c                    ; the bits are gathered inverted
        djnz _shift
        ld a,c
        cpl
        ret
_over:
        or a
        exx
        sbc hl,de
        exx
        sbc hl,de
        sla c
        djnz _shift
        ld a,c
        cpl
        ret
_close:
        exx
        sbc hl,de
        exx
        sbc hl,de
        jr nc,_record
        exx
        add hl,de
        exx
        adc hl,de
        jr _record

; divide_last_word: the last 16 bits of a long division, from the top 23 bits of both its numbers.
; The bits that are left out change the last remainder by less than 65536 either way.
; Out: HL; or carry if they could matter, with all as it was.  Changes: AF, BC, HL.
divide_last_word:
        push hl
        push de
        srl d
        rr e
        ld c,d
        ld d,e
        exx
        ld a,d
        exx
        rra
        ld e,a
        srl h
        rr l
        ld b,h
        ld h,l
        exx
        ld a,h
        exx
        rra
        ld l,a
        ld a,b
        cp c
        jr z,_in_doubt          ; cut short, the remainder might not be below the divisor
        call divide_short_byte
        push bc
        call divide_short_byte
        pop hl
        ld l,b
        dec c
        dec c
        dec a
        cp c
        jr nc,_in_doubt
        pop de
        pop af
        or a
        ret
_in_doubt:
        pop de
        pop hl
        scf
        ret

; divide_short: 24 bits of a quotient, from its units down.
; In: AHL = the dividend, below 2^23; CDE = the divisor, from 2^22 up to 2^23; no carry.
; Out: AHL.  Changes: AF, B, HL.
divide_short:
        ld b,0
        call divide_short_unshifted
        push bc
        call divide_short_byte
        push bc
        call divide_short_byte
        ld l,b
        pop af
        ld h,a
        pop af
        ret

; divide_short_byte: eight more bits of a quotient. A remainder that goes below 0 is not restored:
; the next step, on the other track, adds the divisor instead.
; In: AHL = the remainder so far, CDE = the divisor, below 2^23.  Out: B, AHL.  Changes: AF, B, HL.
divide_short_byte:
        ld b,0
        add hl,hl
        rla
divide_short_unshifted:
        sbc hl,de
        sbc a,c
        jr c,_below_7
_above_7:
        after_one 7,_below_6
_above_6:
        after_one 6,_below_5
_above_5:
        after_one 5,_below_4
_above_4:
        after_one 4,_below_3
_above_3:
        after_one 3,_below_2
_above_2:
        after_one 2,_below_1
_above_1:
        after_one 1,_below_0
_above_0:
        inc b
        ret
_below_7:
        after_zero _above_6
_below_6:
        after_zero _above_5
_below_5:
        after_zero _above_4
_below_4:
        after_zero _above_3
_below_3:
        after_zero _above_2
_below_2:
        after_zero _above_1
_below_1:
        after_zero _above_0
_below_0:
        add hl,de
        adc a,c
        ret

; num_floor_divide: INT (N / (BC)), finding only the bits that are left of the point.
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
num_floor_divide:
        ex af,af'
        ld a,(bc)
        or a
        jr nz,_by_float
        push bc
        exx
        pop hl
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld a,d
        or e
        jp z,report_6
        ld a,d
        push de
        exx
        ex af,af'
        or a
        jr nz,_float_by_integer
        pop de
        ld a,h
        and d
        jp m,_both_negative
        call divide_signed
        xor a
        ret
_both_negative:
        call divide_signed
        jp num_from_word
_float_by_integer:
        ex af,af'               ; by a whole divisor, a positive quotient never rounds up to whole
        or d
        jp m,_unusual
        ex af,af'
        cp $a0
        jr nc,_too_large
        set 7,d
        cpl
        add a,$a1
        call shift_right
        pop bc
        call divide_long_word
        jp num_from_long
_unusual:
        ex af,af'
_too_large:
        exx
        pop de
        exx
_in_full:
        call divide_numbers
        jp num_int
_by_float:
        ex af,af'
        store_number floor_operands
        ld (floor_operands+5),bc
        call float_operands
        ld c,a
        ld a,d
        set 7,d
        exx
        or d
        set 7,d
        exx
        jp m,_again
        ld a,c
        sub b
        jp c,float_zero
        cp 15
        jr nc,_again
        ld b,a
        inc b
        sub 8
        jr nc,_two_bytes
        call divide_first_bits
        ld c,a
        jr _check
_two_bytes:
        inc a
        ld b,a
        call divide_first_bits
        push af
        call divide_next_byte
        pop bc
        ld c,a
_check:
        ld a,d                  ; a remainder close to the divisor might round the quotient up
        sub 2
        cp h
        ld h,b
        ld l,c
        ld a,0
        ret nc
_again:
        ld hl,floor_operands
        call num_load
        ld bc,(floor_operands+5)
        jr _in_full

; floor_operands: the dividend, and the address of the divisor.
floor_operands:
        defs 7
