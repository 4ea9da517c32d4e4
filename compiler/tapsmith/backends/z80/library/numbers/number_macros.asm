; Macros that move, unpack and round numbers.

; Stores N, in line.
        macro store_number,place
        ld (place),a
        ld (place+1),hl
        ld (place+3),de
        endm

; Loads N, in line.
        macro load_number,place
        ld a,(place)
        ld hl,(place+1)
        ld de,(place+3)
        endm

; Makes a pair of the float N and another, which is at a fixed place.
        macro pair_with,place
        ld b,a
        exx
        ld bc,(place-1)
        ld hl,(place+1)
        ld de,(place+3)
        endm

; Fetches the number whose address is on the stack as a float; or jumps, with an integer in DE.
        macro fetch_float,if_integer
        pop hl
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc b
        dec b
        jr z,if_integer
        inc hl
        ld c,(hl)
        inc hl
        ld h,(hl)
        ld l,c
        ex de,hl
        endm

; Fetches the integer of the number at BC into two registers.
        macro fetch_integer,upper,lower
        inc bc
        ld a,(bc)
        ld lower,a
        inc bc
        ld a,(bc)
        ld upper,a
        endm

; Stores DEHL from BC upwards. Changes A and BC.
        macro store_at_bc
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
        endm

; Complements HL. Changes A.
        macro complement_hl
        ld a,h
        cpl
        ld h,a
        ld a,l
        cpl
        ld l,a
        endm

; Makes HL the address of the rough slot A. Changes AF and DE.
        macro find_rough_slot
        add a,a
        ld e,a
        add a,a
        add a,e
        ld e,a
        ld d,0
        ld hl,rough_slots
        add hl,de
        endm

; Exchanges a rough operand's magnitude and exponent with the number's. Changes HL.
        macro exchange_rough_operand
        ld hl,(rough_value)
        ld (rough_value),de
        ex de,hl
        ld hl,(rough_value+2)
        ld (rough_value+2),bc
        ld b,h
        ld c,l
        endm

; Jumps unless the float N is from 1 up to 256, as a coordinate or a subscript mostly is.
        macro if_not_small,otherwise
        bit 7,d
        jr nz,otherwise
        cp $81
        jr c,otherwise
        cp $89
        jr nc,otherwise
        endm

; Rounds such a float into A, with carry if that is 256. Changes DE.
        macro round_small
        rept 1
        local _halve,_counted
        set 7,d
        rl e
        ld e,a
        ld a,d
        jr _counted
_halve: srl a
        inc e
_counted:
        bit 3,e                 ; the exponent has reached $88
        jr z,_halve
        adc a,0
        endm
        endm

; Shifts DEHL right.
        macro halve_mantissa
        srl d
        rr e
        rr h
        rr l
        endm

; Changes the sign of a float.
        macro flip_sign
        rl d
        ccf
        rr d
        endm

; Sets the top bits of a pair's mantissas, and puts the sign of their product in bit 7 of B.
        macro scale_sign
        ld a,d
        set 7,d
        product_sign
        endm

; The same for the shadow mantissa alone, given the other's top byte in A.
        macro product_sign
        exx
        xor d
        set 7,d
        exx
        and $80
        or b
        ld b,a
        endm
