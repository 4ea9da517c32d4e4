; Multiplying by a factor that serves a few times, as a series' argument does.
;
; A table of sixteen multiples is filled in the time that two products save. Those of
; steady_factors.asm are quicker to use, but take twenty times as long to fill.

FACTOR equ 8                    ; where a table has its factor

; fill_sixteenths: make `sixteenths` the table of a factor.
; In: N.  Changes: AF, BC, DE, HL.
fill_sixteenths:
        or a
        call z,float_from_signed
        store_number sixteenths+FACTOR
        set 7,d
        xor a
        rept 4
        double_into_a
        endm
        ld c,a                  ; the step is C, the shadow DE and DE
        push de
        ex de,hl
        xor a
        ld h,a
        ld l,a
        exx
        pop de
        ld h,a
        ld l,a
        exx
        five_sixteenths 1
        five_sixteenths 6
        five_sixteenths 11
        ret

; multiply_by_sixteenths: N times a table's factor, by adding a multiple for each nibble of N.
; It leaves out the product's three lowest bytes, unless they could change the rounding.
; In: N, BC = the address of the factor in its table.  Out: N.  Changes: AF, BC, DE, HL.
multiply_by_sixteenths:
        or a
        jp z,multiply_numbers
        push bc
        push af
        ld a,(bc)
        or a
        jr z,_by_zero
        ld a,b
        ld c,d
        set 7,d
        exx
        ld h,a
        add_nibbles 1
        rept 4
        srl a
        rr b
        rr c
        rr d
        rr e
        endm
        push af
        push bc
        push de
        add_nibbles 0
        pop hl
        add hl,de
        ex de,hl
        pop hl
        adc hl,bc
        pop bc
        adc a,b
        ld b,a                  ; the product is BHLDE, or up to 4 more
        ld a,e
        add a,4
        and $3c
        jr z,_in_doubt
        push de
        ld d,b
        ld e,h
        ld h,l
        pop bc
        ld l,b
        ld a,c
        ex af,af'
        exx
        pop af
        pop hl
        add a,(hl)
        ld e,a
        ld d,0
        rl d
        ld l,FACTOR+4
        ld a,(hl)
        xor c
        and $80
        or d
        ld d,a
        push de
        exx
        pop bc
        ex af,af'
        jp float_round
_in_doubt:
        exx
        ld d,c
_by_zero:
        pop af
        pop bc
        jp multiply_numbers

; sixteenths: at each sixteenth of a page, the five bytes of 16 times that times the factor's
; mantissa. The factor itself lies between the first two.
        align 256
sixteenths:
        defs 256
