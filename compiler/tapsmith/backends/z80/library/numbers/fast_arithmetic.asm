; Multiplying and dividing for --fast-math. docs/numbers.md states the bounds.

; num_multiply [fast-math]: 24 bits of each mantissa, less the three lowest products of bytes.
; It is exact if either mantissa has 16 bits or fewer, and so for any whole product below 2^32.
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
num_multiply:
        or a
        jp z,multiply_numbers
        ex af,af'
        ld a,h
        or l
        jr nz,_long
_exact:
        ex af,af'
        jp multiply_floats
_other_exact:
        exx
        jr _exact
_extreme:
        ld a,e
        exx
        jp multiply_floats
_long:
        push bc
        exx
        pop hl
        ld b,(hl)
        inc b
        dec b
        jr z,_other_exact
        inc hl
        ld a,(hl)
        inc hl
        ld c,(hl)
        or c
        jr z,_other_exact
        ex af,af'
        ld e,a
        add a,b
        ld b,a
        rra
        sub $42
        cp $7c
        jr nc,_extreme
        ld a,c
        exx
        ld b,a
        ld a,d
        ex af,af'
        set 7,d
        ld c,h
        ld h,high squares+256
        ld a,d
        add a,b
        rra
        ld l,a
        sub b
        jr nc,_halves
        neg
_halves:
        ld b,a
        ld a,(hl)
        ld l,b
        sub (hl)                ; about q1*p3/256
        ld b,a
        exx
        inc hl
        ld a,(hl)
        exx
        call multiply_word_byte ; q2 * p3p2
        ld l,a
        ld a,h
        add a,b
        ld h,a
        ld a,l
        adc a,0
        ld b,c
        ld c,d
        ld d,e
        ld e,b
        ex af,af'
        exx
        inc hl
        xor (hl)
        ld c,a                  ; the sign
        ld a,(hl)
        exx
        ld b,a
        ex af,af'
        multiply_bits 7         ; q3 * p3p2p1
        rr b
        add hl,de
        adc a,c
        jr nc,_normal
        rra
        rr h
        rr l
        rr b
        exx
        inc b
        exx
_normal:
        ld d,a
        ld e,h
        ld h,l
        ld l,b
        exx
        ld a,b
        sub $81
        rl c
        exx
        ret c
        res 7,d
        ret

; num_square [fast-math]: from the table, with x, y and z the top three bytes of the mantissa.
; It leaves out 2yz and z^2, and is exact if the mantissa has 24 bits or fewer.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
num_square:
        inc l
        dec l
        jp z,square_number
        sub $42
        cp $7e
        jr nc,_extreme
        add a,a
        add a,3
        ex af,af'
        set 7,d
        ld a,d
        sub e
        jr nc,_apart
        neg
_apart:
        ld b,a
        ld c,h
        ld h,high squares+256
        ld a,d
        add a,c
        rra
        ld l,a
        sub c
        jr nc,_halves
        neg
_halves:
        ld c,a
        ld a,(hl)
        ld l,c
        sub (hl)                ; about xz/256
        ld l,b
        ld b,(hl)
        dec h
        ld c,(hl)
        push bc                 ; (x-y)^2
        ld l,e
        ld c,(hl)
        inc h
        ld b,(hl)               ; y^2
        ld l,d
        ld d,(hl)
        dec h
        ld e,(hl)               ; x^2
        ld l,a
        ld h,0
        add hl,hl
        add hl,de
        ld a,d
        add hl,bc
        adc a,0
        ld c,b
        ld b,e
        add hl,bc
        adc a,0
        pop bc
        sbc hl,bc
        sbc a,0
        jp m,_normal
        add hl,hl
        rla
        and $7f
        ld d,a
        ld e,h
        ld h,l
        ld l,$81
        ex af,af'
        ret
_normal:
        and $7f
        ld d,a
        ld e,h
        ld h,l
        ld l,$81
        ex af,af'
        inc a
        ret
_extreme:
        add a,$42
        jp square_number

; num_divide_into [fast-math]: by approximate_divide.
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
num_divide_into:
        call float_operands
        ld a,b
        exx
        jr approximate_divide

; num_divide [fast-math]: by approximate_divide.
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
num_divide:
        call float_operands

; approximate_divide: the quotient of a pair, from 23 bits of each mantissa.
; It is exact if the divisor is whole or has 16 bits or fewer, or if the result is extreme.
; Out: N.  Changes: AF, BC, DE, HL.
approximate_divide:
        ld c,a
        ld a,h
        or l
        jr z,_exact
        ld a,b
        cp $91
        jr nc,_exact
        ld a,c
        or a
        jr z,_exact
        sub b
        rra
        add a,$3f
        cp $7e
        jr c,_usual
_exact:
        ld a,c
        inc b
        dec b
        jp float_divide
_usual:
        ld a,c
        sub b
        add a,$81
        ld b,a
        ld a,d
        exx
        xor d
        exx
        ld c,a
        push bc                 ; the exponent and the sign
        call _top_bits
        push de
        ld a,c
        exx
        call _top_bits
        ex de,hl
        pop de
        ld b,c
        ld c,a
        ld a,b
        call divide_short
        ld d,a
        ld e,h
        ld h,l
        ld l,$81
        pop bc
        ld a,b
        bit 7,d
        call z,float_normalise
        rl d
        rl c
        rr d
        ret
_top_bits:
        set 7,d                 ; into CDE, leaving the carry clear
        ld c,d
        ld d,e
        ld e,h
        srl c
        rr d
        rr e
        or a
        ret
