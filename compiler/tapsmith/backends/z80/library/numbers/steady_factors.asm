; Multiplying by a factor that seldom changes, from a table of the multiples of its mantissa.
;
; The product is exact, as in multiplication.asm, in a third of the time. A table is checked at each
; use. Filling one takes as long as 30 uses save, so that is done only once in so many misses.

MISSES_A_TABLE equ 96

; multiply_by_table_0: N * (BC), with the first table.
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
multiply_by_table_0:
        push bc
        exx
        ld d,high multiples_0
        jp multiply_by_table

; multiply_by_table_1: N * (BC), with another table.
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
multiply_by_table_1:
        push bc
        exx
        ld d,high multiples_1
        jp multiply_by_table

; multiply_by_table_2: N * (BC), with another table.
; In: N, BC = address.  Out: N.  Changes: AF, BC, DE, HL.
multiply_by_table_2:
        push bc
        exx
        ld d,high multiples_2

; multiply_by_table: the product, once the table is known.
; In: N in the shadow registers, D = the table's page, the factor's address on the stack.  Out: N.
multiply_by_table:
        pop hl
        ld c,a
        ld a,(hl)
        or a
        jr z,_plain             ; an integer
        ld b,a
        ld e,1
        rept 3
        inc hl
        ld a,(de)
        inc d
        cp (hl)
        jr nz,_missed
        endm
        inc hl
        ld a,(hl)
        ex de,hl
        or $80
        cp (hl)
        jr nz,_top_missed
        ld a,c
        or a
        jr z,_integer
_floating:
        add a,b
        ld c,a
        ld b,0
        rl b
        ld a,(de)
        product_sign
        push bc                 ; the scale
        exx
        ld a,l
        exx
        ld l,a
        inc h
        ld b,(hl)               ; BCDE is the sum so far, less the bytes that are done with
        dec h
        ld c,(hl)
        dec h
        ld d,(hl)
        dec h
        ld e,(hl)
        dec h
        add_multiple h,0
        add_multiple e,0
        add_multiple d,1
        ex de,hl
        ld d,b
        ld e,c
        pop af
        pop bc
        jp float_round
_integer:
        exx
        call float_from_signed
        or a
        jp z,float_zero
        exx
        jp _floating
_plain:
        ld a,c
        exx
        jp num_multiply
_top_missed:
        ex de,hl
        inc d
_missed:
        ld a,(table_misses)
        sub 1
        ld (table_misses),a
        jr nc,_plain
        ld a,MISSES_A_TABLE-1
        ld (table_misses),a
        push bc
        ld a,d                  ; D and L have moved on by the same amount
        sub l
        exx
        add a,c
        push bc
        exx
        pop hl
        push hl
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        set 7,b
        ld h,a
        ld l,0
_entry:
        or a                    ; each is the one before, plus the mantissa in BCDE
        next_multiple e
        next_multiple d
        next_multiple c
        next_multiple b
        next_multiple 0
        ld a,h
        sub 5
        ld h,a
        inc l
        ld a,l
        inc a
        jp nz,_entry
        ld d,h
        pop hl
        pop bc
        push hl
        ld a,c
        jp multiply_by_table

; table_misses: how many more are to be let pass before a table is filled.
table_misses:
        defs 1

; multiples_0: five pages, for the bytes of a mantissa times 0 to 255, from the lowest.
        align 256
multiples_0:
        defs 5*256

; multiples_1: the same.
        align 256
multiples_1:
        defs 5*256

; multiples_2: the same.
        align 256
multiples_2:
        defs 5*256
