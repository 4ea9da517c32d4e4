; Strings. A text is a view: DE = address, BC = length. A routine that takes two finds the first
; on the stack, as `push de / push bc` leaves it, and pops it.
;
; D is never 0, even when the text is empty. A variable or a function's parameter may keep the view
; as it is, and there an address below 256 means "undefined". Return text_empty for no text.

; text_empty: the empty text.
; Out: DE, BC.  Changes: BC, DE.
text_empty:
        ld de,text_empty
        ld bc,0
        ret

; text_keep: copy a text into a temporary.
; In: DE, BC.  Out: DE, BC.  Changes: AF, DE, HL.
text_keep:
        ld hl,(temp_top)
        push hl
        push bc
        ex de,hl
        call temp_put
        ld (temp_top),de
        pop bc
        pop de
        ret

; text_join: two texts as one temporary. If the first is the newest temporary, it just grows.
; In: the first on the stack, DE, BC.  Out: DE, BC.  Changes: AF, BC, DE, HL.
text_join:
        exx
        pop hl
        pop bc
        ex (sp),hl
        ld de,(temp_top)
        ld a,l
        add a,c
        cp e
        jr z,_newest
_first: push de
        call temp_put
_second:
        push de
        exx
        ex de,hl
        pop de
        call temp_put
        ex de,hl
        ld (temp_top),hl
        pop de
        sbc hl,de
        ld b,h
        ld c,l
        ret
_newest:
        sub c                   ; the carry of the addition again
        ld a,h
        adc a,b
        cp d
        jr nz,_first
        push hl
        jr _second

; text_from_code: the text of a character, or an empty one for code 0.
; In: A.  Out: DE, BC.  Changes: AF, BC, DE, HL.
text_from_code:
        or a
        jr z,text_empty

; text_from_char: CHR$. Each code has a byte of its own, so the text lasts.
; In: A.  Out: DE, BC.  Changes: F, BC, DE, HL.
text_from_char:
        ld hl,text_characters
        ld c,a
        ld b,0
        add hl,bc
        ld (hl),a
        ex de,hl
        ld c,1
        ret

; text_characters: the bytes that text_from_char gives views of.
text_characters:
        defs 256

; character_page: the same for hot code, where a code is also the low byte of its own address.
        align 256
character_page:
        defs 256

; text_compare: the flags of the first text less the second.
; In: the first on the stack, DE, BC.  Out: Z if equal, carry if less.  Changes: AF, BC, DE, HL.
text_compare:
        pop hl
        ex (sp),hl
        and a
        sbc hl,bc
        push af
        jr nc,_common
        add hl,bc
        ld b,h
        ld c,l
_common:
        pop af
        ex af,af'               ; the lengths decide if all else is equal
        pop hl
        ex (sp),hl
        ex de,hl
        ld a,b
        or c
        jr z,_tie
_next:  ld a,(de)
        cp (hl)
        ret nz
        inc de
        cpi
        jp pe,_next
_tie:   ex af,af'
        ret

; text_same: compare two texts of one length, which is not 0.
; In: DE = the first, HL = the second, BC = the length.  Out: Z if equal, carry if less.
; Changes: AF, BC, DE, HL.
text_same:
        ld a,(de)
        inc de
        cpi
        jr nz,_differs
        jp pe,text_same
        xor a
        ret
_differs:
        dec hl
        cp (hl)
        ret

; text_equals_inline: compare a text with a constant.
; In: DE, BC.  Inline: a length byte, then the codes.  Out: Z if equal.  Changes: AF, BC, DE, HL.
text_equals_inline:
        pop hl
        ld a,(hl)
        inc hl
        inc b
        djnz _skip
        cp c
        jr nz,_skip
        or a
        jr z,_done
        ld b,a
_next:  ld a,(de)
        cp (hl)
        jr nz,_rest
        inc de
        inc hl
        djnz _next
_done:  jp (hl)
_rest:  ld a,b
_skip:  ld c,a
        ld b,0
        add hl,bc
        jp (hl)

; text_slice: part of a text; report 3. A range that runs backwards is empty, wherever it lies.
; In: the text on the stack, DE = first, HL = last.  Out: DE, BC.  Changes: AF, BC, DE, HL.
text_slice:
        pop af
        pop bc
        push af
        ld a,c
        sub l
        ld a,b
        sbc a,h
        jr c,_beyond
        sbc hl,de
        jr c,_empty
        ld a,d
        or e
        jr z,_wrong
        dec de
        inc hl
        ld b,h
        ld c,l
        pop hl
        ex (sp),hl
        add hl,de
        ex de,hl
        ret
_beyond:
        and a
        sbc hl,de
_wrong: jp nc,report_3
_empty: pop hl
        pop de
        ld bc,0
        jp (hl)

; text_from: the rest of a text; report 3.
; In: DE, BC, HL = first.  Out: DE, BC.  Changes: AF, BC, DE, HL.
text_from:
        ld a,h
        or l
        jp z,report_3
        dec hl
        ld a,c
        sub l
        ld c,a
        ld a,b
        sbc a,h
        ld b,a
        jr c,_empty
        add hl,de
        ex de,hl
        ret
_empty: ld bc,0
        ret

; text_char: one character of a text; report 3.
; In: DE, BC, HL = its place.  Out: HL = its address.  Changes: AF, HL.
text_char:
        dec hl
        ld a,l
        sub c
        ld a,h
        sbc a,b
        jp nc,report_3
        add hl,de
        ret

; text_code: CODE.
; In: DE, BC.  Out: A.  Changes: AF.
text_code:
        ld a,b
        or c
        ret z
        ld a,(de)
        ret

; usr_text: the address of a user-defined graphic, named by its letter or itself; report A.
; In: DE, BC.  Out: HL.  Changes: AF, BC, HL.
usr_text:
        dec bc
        ld a,b
        or c
        jr nz,_wrong
        ld a,(de)
        sub $90
        cp 21
        jr c,_found
        ld a,(de)
        or $20
        sub 'a'
        cp 21
        jr nc,_wrong
_found: add a,a
        add a,a
        add a,a
        ld c,a
        ld hl,(UDG)
        add hl,bc
        ret
_wrong: jp report_a
