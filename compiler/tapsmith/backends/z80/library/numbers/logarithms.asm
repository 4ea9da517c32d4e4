; A short cut for LN, and so for SQR and ^, when the logarithm is at least 2 in size.
;
; The ROM adds the logarithm of the mantissa to a multiple of LN 2, and rounds it to that multiple's
; last place. Most of the errors of its series are lost there. So the true logarithm gives the same
; sum, unless it is too near to halfway between two places.
;
; Numbers here have five bytes, in units of 2^-40. The true logarithm is out by at most 32 of them.

; quick_logarithm [fast-math]: the series is quick enough.
; Out: carry.  Changes: F.
quick_logarithm:
        scf
        ret

; quick_logarithm: what the ROM adds to whole_logarithm, once that has rounded it.
; In: function_value = the mantissa, from .8 to 1.6.  Out: N; or carry, if it is in doubt.
; Changes: AF, BC, DE, HL.
quick_logarithm:
        ld a,(whole_logarithm)
        cp 130
        ret c
        ld hl,(function_value+1)
        ld (log_product+1),hl
        ld hl,(function_value+3)
        set 7,h
        ld (log_product+3),hl
        ld a,(function_value)
        ld hl,_starts
        rra
        jr nc,_started
        ld hl,_starts+5
_started:
        ld a,(hl)
        ld (log_lowest),a
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        exx
        xor a
        ld (log_product),a
; Multiply by 1+2^-k while that keeps the product below 1, for k from 2 to 12. A is k and BC is
; 2^-k. The other set's BCDE and log_lowest sum the factors' logarithms.
        ld bc,$4000
        ld a,2
_again: ld hl,(log_product+3)
_factor:
        push hl
        add hl,bc
        pop hl
        jr nc,_multiply
        inc a
        srl b
        rr c
        bit 3,c
        jr z,_factor
        ld hl,(log_product+2)   ; LN (1-d) is now -d-d*d/2
        complement_hl
        ld d,h
        ld e,l
        call multiply_long
        srl e
        rr h
        ld d,e
        ld e,h
        ld hl,32768
        or a
        sbc hl,de
        push hl
        ld a,(function_value+4)
        rrca
        rrca
        and 31
        ld c,a
        ld hl,logarithm_margins
        add hl,bc
        ld l,(hl)
        ld h,b
        add hl,hl
        ld a,(whole_logarithm)
        sub 128
        ld b,a
        ld a,$80
_half:  rlca
        djnz _half
        ld c,b
        ld b,a                  ; half of that last place
        ex (sp),hl
        add hl,bc
        pop de
        push de
        push bc
        add hl,de
        xor a
        ld d,a
        ld e,a
        call _add
        exx
        ld a,(log_lowest)
        ld l,a
        ld h,e
        ld e,d
        ld d,c
        ld a,b
        call _add
        ld hl,(log_product)     ; with half a place and the margin added
        pop af
        add a,a
        dec a
        and h
        ld h,a
        pop de
        ex de,hl
        add hl,hl
        ex de,hl
        scf
        sbc hl,de
        ret c
        ld hl,(log_product+1)
        ld de,(log_product+3)
        xor l
        ld l,a
        call num_from_long
        ld c,-32
        call num_scale
        or a
        ret
_multiply:
        push bc
        push af
        ld b,a
        ld hl,(log_product)
        ld de,(log_product+2)
        ld a,(log_product+4)
        bit 3,b
        jr z,_shift
        res 3,b
        ld l,h
        ld h,e
        ld e,d
        ld d,a
        xor a
        cp b
        jr z,_shifted
_shift: srl a
        rr d
        rr e
        rr h
        rr l
        djnz _shift
_shifted:
        call _add
        pop bc
        ld a,b
        add a,a
        add a,a
        add a,b
        add a,low (logarithms_of_factors-2*5)
        exx
        ld l,a
        ld h,high logarithms_of_factors
        ld a,(log_lowest)
        add a,(hl)
        ld (log_lowest),a
        add_next_byte e
        add_next_byte d
        add_next_byte c
        add_next_byte b
        exx
        ld a,b
        pop bc
        jp _again
_add:   ld bc,(log_product)
        add hl,bc
        ld (log_product),hl
        ld hl,(log_product+2)
        adc hl,de
        ld (log_product+2),hl
        ld hl,log_product+4
        adc a,(hl)
        ld (hl),a
        ret
_starts:                        ; 0, and LN 2 for a mantissa that was doubled; less 32768 units
        defb $00,$80,$ff,$ff,$ff
        defb $d2,$77,$17,$72,$b1

; logarithms_of_factors: -LN (1+2^-k), for k from 2.
        align 64
logarithms_of_factors:
        defb $cb,$70,$10,$e0,$c6
        defb $d5,$91,$f8,$d8,$e1
        defb $f7,$9f,$e7,$7a,$f0
        defb $62,$3c,$59,$1f,$f8
        defb $e0,$e9,$ea,$07,$fc
        defb $4f,$59,$fd,$01,$fe
        defb $ea,$aa,$7f,$00,$ff
        defb $59,$f5,$1f,$80,$ff
        defb $ab,$fe,$07,$c0,$ff
        defb $d5,$ff,$01,$e0,$ff
        defb $fb,$7f,$00,$f0,$ff

; logarithm_margins: by a mantissa's next five bits, half the most that the ROM's logarithm can be
; from the one here. tests/backends/z80/library/numbers/test_logarithms.py works them out.
logarithm_margins:
        defb 30,33,41,49,70,82,88,88,83,105,117,149,175,176,170,163
        defb 201,222,215,248,117,119,118,108,94,73,63,57,51,42,36,27

; log_product: the mantissa times the factors so far, and the lowest byte of their logarithms.
log_product:
        defs 5
log_lowest:
        defs 1
