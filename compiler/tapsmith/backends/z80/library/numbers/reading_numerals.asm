; Text as numbers. Text is DE = address, BC = length.

; text_to_num: the value of a plain numeral and any spaces around it, rounded as the ROM does.
; In: text.  Out: N with carry set; or carry clear and the same text, if it is anything else.
; Changes: AF, BC, DE, HL.
text_to_num:
        ld h,d
        ld l,e
        add hl,bc
        dec hl
        ld a,(hl)
        cp ' '
        jr z,_padded
_no_padding_after:
        call text_to_integer
        ret c
        ld a,(de)
        cp ' '
        jr z,_padded
        ld a,c                  ; so short a numeral cannot overflow
        dec a
        cp 32
        ret nc
        ld a,b
        or a
        ret nz
        ld (numeral_source),de
        ld h,d
        ld l,e
        ld b,c
        ld a,(hl)
        cp '-'
        jr nz,_check
        inc hl
        dec b
        ret z
_check:
        push bc
        push hl
        ld c,0
_character:
        ld a,(hl)
        inc hl
        cp '.'
        jr z,_point
        sub '0'
        cp 10
        jr nc,_other
        set 1,c
        jr _checked
_point:
        bit 0,c
        jr nz,_other
        inc c
_checked:
        djnz _character
        bit 1,c
        jr z,_other
        pop hl
        pop bc
        ld (numeral_next),hl
        ld a,b
        ld (numeral_left),a
        call float_zero
_whole:
        call _next
        jr z,_done
        jr c,_decimals
        ld bc,_ten
        call num_multiply
        ld bc,numeral_digit
        call num_add
        jr _whole
_decimals:
        ld bc,1*256
        ld (numeral_place),bc
        ld c,0
        ld b,c
        ld (numeral_place+2),bc
_decimal:
        call _next
        jr z,_done
        ld bc,numeral_value
        call num_store
        ld hl,numeral_place
        call num_load
        ld bc,_ten
        call num_divide
        ld bc,numeral_place
        call num_store
        ld bc,numeral_digit
        call num_multiply
        ld bc,numeral_value
        call num_add
        jr _decimal
_done:
        push af
        ld bc,(numeral_source)
        ld a,(bc)
        cp '-'
        pop bc
        ld a,b
        call z,num_negate
        scf
        ret
_other:
        pop hl
        pop bc
        ld b,0
        or a
        ret
_padded:
        push de
        push bc
        ld h,d
        ld l,e
        add hl,bc
        inc bc
_after: dec bc
        ld a,b
        or c
        jr z,_declined
        dec hl
        ld a,(hl)
        cp ' '
        jr z,_after
_before:
        ld a,(de)
        cp ' '
        jr nz,_trimmed
        inc de
        dec bc
        jr _before
_trimmed:
        call _no_padding_after
        jr nc,_declined
        pop bc
        pop bc
        ret
_declined:
        pop bc
        pop de
        ret
_next:
        exx                     ; keeps N; Z at the end, carry at the point, else numeral_digit
        ld c,a
        ld hl,numeral_left
        ld a,(hl)
        or a
        jr z,_fetched
        dec (hl)
        ld hl,(numeral_next)
        ld a,(hl)
        inc hl
        ld (numeral_next),hl
        sub '0'
        ld (numeral_digit+1),a
        inc a
_fetched:
        ld a,c
        exx
        ret
_ten:
        defb 0,10,0

; text_to_num [small]: only integers.
; Changes: AF, BC, DE, HL.
text_to_num:

; text_to_integer: the value of one to four digits.
; In: text.  Out: N with carry set; or carry clear and the same text.  Changes: AF, HL.
text_to_integer:
        ld a,b
        or a
        ret nz
        ld h,a
        ld l,a
        ld a,c
        dec a
        cp 4
        ret nc
        push bc
        push de
        ld b,c
_digit:
        ld a,(de)
        inc de
        sub '0'
        cp 10
        jr nc,_done
        push de
        ld d,h
        ld e,l
        add hl,hl
        add hl,hl
        add hl,de
        add hl,hl
        ld e,a
        ld d,0
        add hl,de
        pop de
        djnz _digit
        xor a
        scf
_done:
        pop de
        pop bc
        ret

; read_digits: the value of one to four digits and any spaces after them; of other text, 65535.
; In: text.  Out: HL.  Changes: AF, BC, HL.
read_digits:
        ld h,d
        ld l,e
        add hl,bc
        inc bc
_trim:
        dec bc
        ld a,b
        or c
        jr z,_trimmed
        dec hl
        ld a,(hl)
        cp ' '
        jr z,_trim
_trimmed:
        call text_to_integer
        ret c
        ld hl,-1
        ret

; numeral_source: the state of text_to_num.
numeral_source:
        defs 2
numeral_next:
        defs 2
numeral_left:
        defs 1
numeral_digit:
        defs 3
numeral_place:
        defs 5
numeral_value:
        defs 5
