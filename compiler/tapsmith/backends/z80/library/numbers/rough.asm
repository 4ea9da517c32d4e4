; Rough arithmetic: a value to 15 bits or more, whose distance from the ROM's has a known bound.
;
; A rough number is a sign, a 24-bit magnitude and an exponent as the ROM has it. The magnitude is
; never normalised. Where a step magnifies the error, it shifts the magnitude down instead. So the
; error in last places does not depend on the values, and `optimise/rough_errors.py` works it out
; while compiling. That file must change with these routines.
;
; They work on one number, rough_value. Whatever leaves the bound in doubt, or might be a report,
; sets rough_doubt; rough_sure tells the program, which then does the exact sums instead. No routine
; here gives a report, because nothing above 2^31 is ever kept.
;
; An operand is CDE = the magnitude, B = the exponent and bit 7 of A = the sign.

ROUGH_SLOTS equ 20              ; as in ir/primitives.py
ROUGH_LEAST equ 56              ; the exponents that are kept
ROUGH_MOST equ 159
ROUGH_TINY equ ROUGH_LEAST+24   ; that of 0, whose last place is more than any number too small

; rough_value: the magnitude, exponent and sign, and whether they are in doubt. A slot is a copy.
rough_value:
        defs 3
rough_exponent:
        defs 1
rough_sign_byte:
        defs 1
rough_doubt:
        defs 1

; rough_slots: numbers that are kept for later.
rough_slots:
        defs 6*ROUGH_SLOTS

; rough_sure: whether all has gone well since the last call.
; Out: A = 1 or 0.  Changes: AF, HL.
rough_sure:
        ld hl,rough_doubt
        ld a,(hl)
        ld (hl),0
        inc a
        ret

; rough_give_up: note that the result is in doubt.
; Out: A = 255.  Changes: A.
rough_give_up:
        ld a,255
        ld (rough_doubt),a
        ret

; rough_keep: copy the number to a slot.
; In: A = the slot.  Changes: AF, BC, DE, HL.
rough_keep:
        find_rough_slot
        ex de,hl
        ld hl,rough_value
        rept 6
        ldi
        endm
        ret

; rough_fetch: a slot's number as an operand.
; In: A = the slot.  Changes: AF, BC, DE, HL.
rough_fetch:
        find_rough_slot
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        inc hl
        bit 0,(hl)
        call nz,rough_give_up
        dec hl
        ld a,(hl)
        ret

; rough_recall: start from a slot's number.
; In: A = the slot.  Changes: AF, BC, DE, HL.
rough_recall:
        call rough_fetch
        jr rough_store

; rough_load: start from an exact number.
; In: N.  Changes: AF, BC, DE, HL.
rough_load:
        call rough_operand

; rough_store: set the number to an operand.
; Changes: nothing.
rough_store:
        ld (rough_value),de
        ld (rough_value+2),bc
        ld (rough_sign_byte),a
        ret

; rough_operand: an exact number as an operand.
; In: N.  Changes: AF, BC, DE, HL.
rough_operand:
        or a
        call z,float_from_signed
        ld b,a
        sub ROUGH_LEAST
        cp ROUGH_MOST+1-ROUGH_LEAST
        jr nc,rough_outside
        ld a,d
        ld c,d
        set 7,c
        ld d,e
        ld e,h
        ret

; rough_outside: 0 as an operand, in place of a number that is too small, or is in doubt.
; In: B = its exponent.  Changes: AF, BC, DE.
rough_outside:
        ld a,b
        cp ROUGH_LEAST
        call nc,rough_give_up
        ld bc,ROUGH_TINY*256
        ld d,c
        ld e,c
        ret

; rough_degrade: rough_settle, after a step that has doubled the error some times.
; In: AHL = the magnitude, C = the exponent, B = how many times.  Changes: AF, BC, DE, HL.
rough_degrade:
        inc b
        jr _counted
_halve: srl a
        rr h
        rr l
        inc c
_counted:
        djnz _halve

; rough_settle: set the number to a result, whose sign is there already.
; In: AHL = the magnitude, C = the exponent.  Changes: AF, BC, DE, HL.
rough_settle:
        ld (rough_value),hl
        ld l,a
        ld h,c
        ld (rough_value+2),hl
        ld a,c
        sub ROUGH_LEAST
        cp ROUGH_MOST+1-ROUGH_LEAST
        ret c
        ld b,c
        call rough_outside
        jr rough_store

; rough_add_kept: add a slot's number.
; In: A = the slot.  Changes: AF, BC, DE, HL.
rough_add_kept:
        call rough_fetch
        jr rough_add_operand

; rough_add: add an exact number.
; In: N.  Changes: AF, BC, DE, HL.
rough_add:
        call rough_operand

; rough_add_operand: add an operand.
; Changes: AF, BC, DE, HL.
rough_add_operand:
        ld hl,rough_sign_byte
        xor (hl)
        push af                 ; minus if the signs differ
        ld a,(rough_exponent)
        sub b
        jr nc,_ordered
        pop af
        push af
        xor (hl)
        ld (hl),a
        ld a,b
        exchange_rough_operand
        sub b
_ordered:                       ; the operand is A places too far left
        ex de,hl
        ld e,c
        ld d,0
        call nz,shift_right
        pop af
        ld bc,(rough_value)
        jp m,_subtract
        add hl,bc
        ld bc,(rough_value+2)
        ld a,c
        ld c,b
        adc a,e
        jr nc,rough_settle
        rra
        rr h
        rr l
        inc c
        jr rough_settle
_subtract:
        ld a,c
        sub l
        ld l,a
        ld a,b
        sbc a,h
        ld h,a
        ld bc,(rough_value+2)
        ld a,c
        ld c,b
        sbc a,e
        jr nc,rough_settle
        cpl
        ld e,a
        complement_hl
        push hl
        call rough_negate
        pop hl
        ld a,e
        jr rough_settle

; rough_square: square the number, which is in doubt unless it is positive, as x^2 needs it to be.
; Changes: AF, BC, DE, HL.
rough_square:
        call rough_positive
        ld de,(rough_value)
        ld bc,(rough_value+2)
        xor a
        jr rough_multiply_operand

; rough_multiply_kept: multiply by a slot's number.
; In: A = the slot.  Changes: AF, BC, DE, HL.
rough_multiply_kept:
        call rough_fetch
        jr rough_multiply_operand

; rough_multiply: multiply by an exact number.
; In: N.  Changes: AF, BC, DE, HL.
rough_multiply:
        call rough_operand

; rough_multiply_operand: multiply by an operand, q. With the number p, and their bytes numbered
; from 0 up, it leaves out p0*q1, p1*q0 and p0*q0.
; Changes: AF, BC, DE, HL.
rough_multiply_operand:
        ld hl,rough_sign_byte
        xor (hl)
        ld (hl),a
        dec hl
        ld a,b
        add a,(hl)
        jr c,_in_range
        jp m,_in_range
        ld a,128
_in_range:
        xor 128
        ld b,a
        ld a,d
        or e
        ld h,a
        ld l,a
        jr z,_top_byte
        ld hl,(rough_value)
        ld a,h
        or l
        jr nz,_long
        ld a,(rough_value+2)    ; p is the one that is only a byte
        push bc
        ld b,a
        xor a
        jr _row
_long:  push bc
        ld b,d
        ld a,(rough_value+2)
        ld h,a
        call look_up_product
        ld de,(rough_value+1)
        ld a,b
        ld b,h
        ld c,l
        call multiply_word_byte
        add hl,bc
        adc a,0
        pop bc
_top_byte:
        push bc
        ld b,c
        ld de,(rough_value+1)
        ld c,d
        ld de,(rough_value)
_row:   multiply_bits 8
        pop bc
        ld c,b
        jp rough_settle

; rough_scale: multiply by a power of two.
; In: A = the power, from -55 to 55, plus 128.  Changes: AF, BC, DE, HL.
rough_scale:
        ld bc,(rough_value+2)
        add a,b
        xor 128
        ld b,c
        ld c,a
        ld a,b
        ld hl,(rough_value)
        jp rough_settle

; rough_divide: divide by an exact number.
; In: N.  Changes: AF, BC, DE, HL.
rough_divide:
        call rough_operand
        exchange_rough_operand
        jr rough_divide_operand

; rough_divide_kept: divide a slot's number by the number.
; In: A = the slot.  Changes: AF, BC, DE, HL.
rough_divide_kept:
        call rough_fetch
        jr rough_divide_operand

; rough_divide_into: divide an exact number by the number.
; In: N.  Changes: AF, BC, DE, HL.
rough_divide_into:
        call rough_operand

; rough_divide_operand: divide an operand by the number.
; Changes: AF, BC, DE, HL.
rough_divide_operand:
        ld hl,rough_sign_byte
        xor (hl)
        ld (hl),a
        push bc
        push de
        ld d,b
        call rough_normalised
        ld e,a
        ld a,d
        sub c
        add a,129
        ld c,a
        ld a,e
        ex de,hl
        pop hl
        ex (sp),hl
        push bc                 ; the exponent, and the doublings of the error
        ld c,a
        ld a,l
        pop hl
        ex (sp),hl
        srl c                   ; CDE = half the divisor, which leaves room for the remainder
        rr d
        rr e
        ld b,a
        ld a,d
        or e
        ld a,b
        jr z,_by_byte
        srl a
        rr h
        rr l
        or a
        call divide_short
        pop bc
        jp rough_degrade
_by_byte:
        ld b,0
        rept 2
        srl a
        rr h
        rr l
        rr b
        endm
        ld e,c
        ld c,l
        ld l,h
        call divide_byte_step
        ld d,l
        ld l,c
        call divide_byte_step
        ld h,l
        ld l,b
        call divide_byte_step
        ld a,d
        pop bc
        jp rough_degrade

; rough_negate: change the number's sign.
; Changes: AF, HL.
rough_negate:
        ld hl,rough_sign_byte
        ld a,(hl)
        cpl
        ld (hl),a
        ret

; rough_abs: drop the number's sign.
; Changes: AF.
rough_abs:
        xor a
        ld (rough_sign_byte),a
        ret

; rough_positive: rough_normalised, for a number that is in doubt unless it is positive.
; Out: AHL, B and C.  Changes: AF, BC, HL.
rough_positive:
        ld a,(rough_sign_byte)
        rla
        call c,rough_give_up

; rough_normalised: the number with its top bit set. It is in doubt if that takes eight places.
; Out: AHL = the magnitude, C = the exponent, B = the places.  Changes: AF, BC, HL.
rough_normalised:
        ld hl,(rough_value+2)
        ld a,l
        ld c,h
        ld hl,(rough_value)
        ld b,0
        or a
        ret m
        jr z,rough_give_up
_double:
        inc b
        dec c
        add hl,hl
        adc a,a
        jp p,_double
        ret

; rough_sign: SGN of the number, which is in doubt if it may be 0.
; In: HL = the error.  Out: HL.  Changes: AF, DE, HL.
rough_sign:
        ld de,(rough_value)
        ld a,(rough_value+2)
        or a
        jr nz,_known
        sbc hl,de
        call nc,rough_give_up
_known: ld a,(rough_sign_byte)
        rla
        sbc hl,hl
        set 0,l
        ret

; rough_round: the nearest whole number, from -16384 to 16384.
; In: HL = the error.  Out: HL.  Changes: AF, BC, DE, HL.
rough_round:
        ld a,128
        jr rough_whole_part

; rough_floor: INT of the number, from -16384 to 16384.
; In: HL = the error.  Out: HL.  Changes: AF, BC, DE, HL.
rough_floor:
        xor a

; rough_whole_part: either of those, which is in doubt if the error can reach another whole number.
; In: HL = the error, A = 128 to round or else 0.  Out: HL.  Changes: AF, BC, DE, HL.
rough_whole_part:
        push af
        ex de,hl
        ld hl,(rough_value)
        ld bc,(rough_value+2)
        ld a,136                ; with this exponent, the point is after the top byte
        sub b
        jr c,_large
        cp 24
        jr c,_shifting
        ld a,24
_shifting:
        ld b,a
        or a
        ld a,c
        ld c,0
        jr z,_placed
_halve: srl a
        rr h
        rr l
        srl d
        rr e
        djnz _halve
        inc de                  ; for what each has lost
        inc de
_placed:                        ; CA.HL is the magnitude, and DE the error
        ld b,c
        ld c,a
        pop af
        push af
        add a,h
        ld h,a
        jr nc,_rounded
        inc bc
_rounded:
        add hl,de
        jr c,_in_doubt
        sbc hl,de
        sbc hl,de
        jr c,_in_doubt
        ld h,b
        ld l,c
        pop bc
        ld a,(rough_sign_byte)
        rla
        ret nc
        complement_hl
        rl b
        ret nc
        inc hl
        ret
_large: neg
        cp 7
        jr nc,_in_doubt
        ld b,a
        ld a,c
        ld c,0
_double:
        add hl,hl
        rla
        rl c
        sla e
        rl d
        jr c,_in_doubt
        djnz _double
        jr _placed
_in_doubt:
        pop af
        jp rough_give_up
