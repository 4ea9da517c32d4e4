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
        inc bc
        ld a,(bc)
        ld e,a
        inc bc
        ld a,(bc)
        ld d,a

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
        ld a,d
        set 7,d
        exx
        xor d
        set 7,d
        exx
        and $80
        or b
        ld b,a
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
        push af                 ; B = p1, C = p0; in the shadows B = q1, C = q0, L = the byte below A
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
        inc l
        ret nz
        inc h
        ret nz
        inc de
        ret
_row:
        rept 8                  ; AHLB = AHL + CDE*B
        local _shift
        rr b
        jr nc,_shift
        add hl,de
        adc a,c
_shift:
        rra
        rr h
        rr l
        endm
        rr b
        ret

; num_square: N * N.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
num_square:

; square_number: N * N, always exactly.
; With the mantissa in halves h and l, the middle term 2hl is h^2 + l^2 - (h-l)^2.
; In: N.  Out: N.  Changes: AF, BC, DE, HL.
square_number:
        or a
        jr z,_integer
        add a,a
        ld c,a
        ld b,0
        rl b
        push bc                 ; the scale
        set 7,d
        ld a,h
        or l
        jr z,_short
        push de
        push hl
        sbc hl,de
        call c,negate_word
        ex de,hl
        call square_word
        exx
        pop de
        call square_word
        pop hl
        push de
        push de
        push bc
        exx
        pop hl
        xor a
        sbc hl,bc
        ld b,h
        ld c,l
        pop hl
        sbc hl,de
        sbc a,a
        ld d,a                  ; DHLBC = l^2 - (h-l)^2
        exx
        ex de,hl
        call square_word
        pop hl
        add hl,bc
        push hl
        ld h,b
        ld l,c
        adc hl,de
        jr nc,_middle
        inc de
_middle:
        exx
        ex (sp),hl
        add hl,bc
        ld a,h
        inc d
        exx
        pop bc
        jr nz,_signed
        dec de
_signed:
        adc hl,bc
        jr nc,_round
        inc de
_round:
        pop bc
        jp float_round
_short:
        call square_word
        ld h,b
        ld l,c
        xor a
        jr _round
_integer:
        bit 7,h
        call nz,negate_word
        ld a,h
        or a
        jr nz,_word
        ld h,high squares
        ld e,(hl)
        inc h
        ld h,(hl)
        ld l,e
        jp num_from_word
_word:
        ex de,hl
        call square_word
        ld h,b
        ld l,c
        jp num_from_long

; square_word: the square of an unsigned word, by the same identity on its bytes.
; In: DE.  Out: DEBC.  Changes: AF, BC, DE, HL.
square_word:
        ld a,d
        sub e
        jr nc,_apart
        neg
_apart:
        ld h,high squares
        ld l,a
        ld c,(hl)
        inc h
        ld b,(hl)
        ld l,d
        ld d,(hl)
        dec h
        ld a,(hl)
        ld l,e
        ld e,a
        ld a,(hl)
        inc h
        ld h,(hl)
        ld l,a
        push hl
        xor a
        sbc hl,bc
        sbc a,a
        add hl,de
        adc a,d
        ld d,a
        pop bc
        ld a,b
        add a,l
        ld b,a
        ld a,e
        adc a,h
        ld e,a
        ret nc
        inc d
        ret

; squares: the low bytes of the squares of 0 to 255, and then their high bytes.
        align 256
squares:
        defb 0,1,4,9,16,25,36,49,64,81,100,121,144,169,196,225
        defb 0,33,68,105,144,185,228,17,64,113,164,217,16,73,132,193
        defb 0,65,132,201,16,89,164,241,64,145,228,57,144,233,68,161
        defb 0,97,196,41,144,249,100,209,64,177,36,153,16,137,4,129
        defb 0,129,4,137,16,153,36,177,64,209,100,249,144,41,196,97
        defb 0,161,68,233,144,57,228,145,64,241,164,89,16,201,132,65
        defb 0,193,132,73,16,217,164,113,64,17,228,185,144,105,68,33
        defb 0,225,196,169,144,121,100,81,64,49,36,25,16,9,4,1
        defb 0,1,4,9,16,25,36,49,64,81,100,121,144,169,196,225
        defb 0,33,68,105,144,185,228,17,64,113,164,217,16,73,132,193
        defb 0,65,132,201,16,89,164,241,64,145,228,57,144,233,68,161
        defb 0,97,196,41,144,249,100,209,64,177,36,153,16,137,4,129
        defb 0,129,4,137,16,153,36,177,64,209,100,249,144,41,196,97
        defb 0,161,68,233,144,57,228,145,64,241,164,89,16,201,132,65
        defb 0,193,132,73,16,217,164,113,64,17,228,185,144,105,68,33
        defb 0,225,196,169,144,121,100,81,64,49,36,25,16,9,4,1
        defb 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0
        defb 1,1,1,1,1,1,1,2,2,2,2,2,3,3,3,3
        defb 4,4,4,4,5,5,5,5,6,6,6,7,7,7,8,8
        defb 9,9,9,10,10,10,11,11,12,12,13,13,14,14,15,15
        defb 16,16,17,17,18,18,19,19,20,20,21,21,22,23,23,24
        defb 25,25,26,26,27,28,28,29,30,30,31,32,33,33,34,35
        defb 36,36,37,38,39,39,40,41,42,43,43,44,45,46,47,48
        defb 49,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63
        defb 64,65,66,67,68,69,70,71,72,73,74,75,76,77,78,79
        defb 81,82,83,84,85,86,87,89,90,91,92,93,95,96,97,98
        defb 100,101,102,103,105,106,107,108,110,111,112,114,115,116,118,119
        defb 121,122,123,125,126,127,129,130,132,133,135,136,138,139,141,142
        defb 144,145,147,148,150,151,153,154,156,157,159,160,162,164,165,167
        defb 169,170,172,173,175,177,178,180,182,183,185,187,189,190,192,194
        defb 196,197,199,201,203,204,206,208,210,212,213,215,217,219,221,223
        defb 225,226,228,230,232,234,236,238,240,242,244,246,248,250,252,254
