; Multiplying and dividing bytes and words. Divisors are never 0.

; multiply_bytes: the product of two bytes.
; In: H, E.  Out: HL.  Changes: F, D, HL.
multiply_bytes:
        ld d,0
        ld l,d
        sla h
        jr nc,_rest
        ld l,e
_rest:
        rept 6
        local _next
        add hl,hl
        jr nc,_next
        add hl,de
_next:
        endm
        add hl,hl
        ret nc
        add hl,de
        ret

; multiply_bytes [small]: in a loop.
; Changes: F, D, HL.
multiply_bytes:
        push bc
        ld d,0
        ld l,d
        ld b,8
_bit:
        add hl,hl
        jr nc,_next
        add hl,de
_next:
        djnz _bit
        pop bc
        ret

; multiply_words: the low half of the product of two words.
; In: HL, DE.  Out: HL.  Changes: AF, DE, HL.
multiply_words:
        ld a,h
        or a
        jr z,_byte
        ld a,d
        or a
        ex de,hl
        jr z,_byte
        push bc
        ld c,l
        call multiply_word_byte
        ld b,l
        ld a,c
        call multiply_word_byte
        ld a,h
        add a,b
        ld h,a
        pop bc
        ret
_byte:
        ld a,l

; multiply_word_byte: the product of a word and a byte. Leading zeros in the byte cost little.
; In: DE, A.  Out: AHL.  Changes: AF, HL.
multiply_word_byte:
        ld h,d
        ld l,e
        add a,a
        jr c,_bit_6
        add a,a
        jr c,_bit_5
        add a,a
        jr c,_bit_4
        add a,a
        jr c,_bit_3
        add a,a
        jr c,_bit_2
        add a,a
        jr c,_bit_1
        add a,a
        jr c,_bit_0
        add a,a
        ret c
        ld h,a
        ld l,a
        ret
_bit_6:
        add hl,hl
        rla
        jr nc,_bit_5
        add hl,de
        adc a,0
_bit_5:
        add hl,hl
        rla
        jr nc,_bit_4
        add hl,de
        adc a,0
_bit_4:
        add hl,hl
        rla
        jr nc,_bit_3
        add hl,de
        adc a,0
_bit_3:
        add hl,hl
        rla
        jr nc,_bit_2
        add hl,de
        adc a,0
_bit_2:
        add hl,hl
        rla
        jr nc,_bit_1
        add hl,de
        adc a,0
_bit_1:
        add hl,hl
        rla
        jr nc,_bit_0
        add hl,de
        adc a,0
_bit_0:
        add hl,hl
        rla
        ret nc
        add hl,de
        adc a,0
        ret

; multiply_word_byte [small]: in a loop.
; Changes: AF, HL.
multiply_word_byte:
        push bc
        ld hl,0
        ld b,8
_bit:
        add hl,hl
        rla
        jr nc,_next
        add hl,de
        adc a,0
_next:
        djnz _bit
        pop bc
        ret

; multiply_long: the whole product of two unsigned words.
; In: HL, DE.  Out: DEHL.  Changes: AF, DE, HL.
multiply_long:
        ld a,h
        or a
        jr z,_byte
        ld a,d
        or a
        ex de,hl
        jr nz,_words
_byte:
        ld a,l
        call multiply_word_byte
        ld e,a
        ld d,0
        ret
_words:
        push bc
        ld b,h
        ld a,l
        call multiply_word_byte
        ld c,l
        ld l,h
        ld h,a
        push hl
        ld a,b
        call multiply_word_byte
        pop de
        add hl,de
        adc a,0
        ld d,a
        ld e,h
        ld h,l
        ld l,c
        pop bc
        ret

; multiply_checked: the product of two signed words.
; In: HL, DE.  Out: HL; carry if it does not fit.  Changes: AF, DE, HL.
multiply_checked:
        ld a,h
        or d
        jp m,_signed
_positive:
        ld a,h
        or a
        jr z,_byte
        ex de,hl
        ld a,h
        add a,-1
        ret c
_byte:
        ld a,l
        call multiply_word_byte
        add a,-1
        ret c
        ld a,h
        rla
        ret
_signed:
        ld a,h
        xor d
        push af
        call magnitudes
        pop af
        jp p,_positive
        call multiply_long
        ld a,d
        or e
        add a,-1
        ret c
        call negate_word
        ld a,h
        or l
        ret z
        ld a,h
        rla
        ccf
        ret

; magnitudes: drops the signs of two words.
; In: HL, DE.  Out: HL, DE.  Changes: AF, DE, HL.
magnitudes:
        bit 7,h
        call nz,negate_word
        bit 7,d
        ret z
        ex de,hl
        call negate_word
        ex de,hl
        ret

; divide_bytes: the quotient of two bytes.
; In: H / E.  Out: H, A = remainder.  Changes: AF, HL.
divide_bytes:
        ld a,h
        ld h,0
        cp e
        ret c
        ld l,a
        xor a
        call divide_byte_step
        ld h,l
        ret

; divide_word_byte: the quotient of a word and a byte.
; In: HL / E.  Out: HL, A = remainder.  Changes: AF, HL.
divide_word_byte:
        bit 7,e
        jr nz,_wide
        ld a,h
        ld h,0
        cp e
        jr c,divide_byte_step
        ld h,l
        ld l,a
        xor a
        call divide_byte_step
        push af
        ld a,l
        ld l,h
        ld h,a
        pop af
        jr divide_byte_step
_wide:
        push de
        ld d,$ff
        xor a
        sub e
        ld e,a
        ld a,h
        ld h,0
        add a,e
        jr nc,_below
        inc h
        jr _low
_below:
        sub e
_low:
        push hl
        ld h,a
        ld a,l
        ld l,h
        ld h,0
        call divide_word_step
        ld e,a
        ld a,l
        pop hl
        ld l,e
        pop de
        ret

; divide_word_byte [small]: in a loop.
; Changes: AF, HL.
divide_word_byte:
        push bc
        ld b,16
        xor a
_bit:
        add hl,hl
        rla
        jr c,_subtract
        cp e
        jr c,_next
_subtract:
        sub e
        inc l
_next:
        djnz _bit
        pop bc
        ret

; divide_byte_digit: divide_byte_step, but quick when nothing is left to divide.
; Changes: AF, L.
divide_byte_digit:
        cp l
        jr nz,divide_byte_step
        or a
        ret z

; divide_byte_step: one byte of a long division.
; In: A = remainder so far, L = next byte, E = divisor, below 128 unless A is 0.
; Out: L = quotient, A = remainder.  Changes: AF, L.
divide_byte_step:
        rept 8
        local _next
        sla l
        rla
        cp e
        jr c,_next
        sub e
        inc l
_next:
        endm
        ret

; divide_byte_step [small]: in a loop.
; Changes: AF, L.
divide_byte_step:
        push bc
        ld b,8
_bit:
        sla l
        rla
        cp e
        jr c,_next
        sub e
        inc l
_next:
        djnz _bit
        pop bc
        ret

; divide_word_digit: divide_word_step, but quick when the quotient is 0.
; Changes: AF, HL.
divide_word_digit:
        inc h
        dec h
        jr nz,divide_word_step
        ld h,l
        ld l,a
        add hl,de
        jr c,_fits
        sbc hl,de
        xor a
        ret
_fits:
        or a
        sbc hl,de
        ld l,h
        ld h,0

; divide_word_step: one byte of a long division.
; In: HL = remainder so far, A = next byte, DE = minus the divisor, which is at most 32768.
; Out: A = quotient, HL = remainder.  Changes: AF, HL.
divide_word_step:
        rept 8
        local _next
        rla
        adc hl,hl
        add hl,de
        jr c,_next
        sbc hl,de
_next:
        endm
        rla
        ret

; divide_word_step [small]: in a loop.
; Changes: AF, HL.
divide_word_step:
        push bc
        ld b,8
_bit:
        rla
        adc hl,hl
        add hl,de
        jr c,_next
        sbc hl,de
_next:
        djnz _bit
        rla
        pop bc
        ret

; divide_long_word: the quotient of 32 bits and a divisor from 1 to 32767.
; In: DEHL / BC.  Out: DEHL, BC = remainder.  Changes: AF, BC, DE, HL.
divide_long_word:
        ld a,c
        and $80
        or b
        jr nz,_wide
        ld b,l
        ld l,d
        ld d,e
        ld e,c
        call _digit
        ld c,l
        ld l,d
        call _digit
        ld d,l
        ld l,h
        call _digit
        ld h,l
        ld l,b
        call _digit
        ld e,d
        ld d,c
        ld c,a
        ld b,0
        ret
_digit:
        or a
        jp nz,divide_byte_step
        ld a,l
        cp e
        ld l,0
        ret c
        ld l,a
        xor a
        jp divide_byte_step
_wide:
        push hl
        ld hl,0
        xor a
        sbc hl,bc
        ld b,d
        ld c,e
        ex de,hl
        ld h,a
        ld l,a
        or b
        call nz,divide_word_digit
        ld b,a
        ld a,c
        call divide_word_digit
        ld c,a
        ld a,b
        ex af,af'
        ld a,c
        pop bc
        push af
        ld a,b
        call divide_word_digit
        ld b,a
        ld a,c
        call divide_word_digit
        ld c,a
        push hl
        ld h,b
        ld l,c
        pop bc
        pop af
        ld e,a
        ex af,af'
        ld d,a
        ret

; divide_signed: the quotient of two signed words, rounded down.
; In: HL / DE.  Out: HL, DE = remainder, with the divisor's sign.  Changes: AF, DE, HL.
divide_signed:
        ld a,h
        or d
        jp p,divide_words
        bit 7,d
        jr z,_negative
        call negate_word        ; the quotient is the same with both signs changed
        ex de,hl
        call negate_word
        ex de,hl
        ld a,h
        dec hl
        and h
        inc hl
        call _either
        ex de,hl
        call negate_word
        ex de,hl
        ret
_either:
        jp p,divide_words
_negative:
        push de                 ; the complement of the quotient of the complement
        ld a,h
        cpl
        ld h,a
        ld a,l
        cpl
        ld l,a
        call divide_words
        ld a,h
        cpl
        ld h,a
        ld a,l
        cpl
        ld l,a
        ex (sp),hl
        scf
        sbc hl,de
        ex de,hl
        pop hl
        ret

; divide_words: the quotient of two unsigned words.
; In: HL / DE.  Out: HL, DE = remainder.  Changes: AF, DE, HL.
divide_words:
        ld a,d
        or a
        jr nz,_wide
        call divide_word_byte
        ld e,a
        ret
_wide:
        sbc hl,de
        jr c,_zero
        bit 7,d
        jr nz,_one
        add hl,de
        xor a
        sub e
        ld e,a
        sbc a,a
        sub d
        ld d,a
        ld a,l
        ld l,h
        ld h,0
        call divide_word_step
        ex de,hl
        ld l,a
        ld h,0
        ret
_zero:
        add hl,de
        ex de,hl
        ld hl,0
        ret
_one:
        ex de,hl
        ld hl,1
        ret

; divide_words [small]: in a loop.
; Changes: AF, DE, HL.
divide_words:
        push bc
        ld a,h
        ld c,l
        ld hl,0
        ld b,16
_bit:
        sla c
        rla
        adc hl,hl
        inc c
        sbc hl,de
        jr nc,_next
        add hl,de
        dec c
_next:
        djnz _bit
        ex de,hl
        ld h,a
        ld l,c
        pop bc
        ret
