; String variables, and assignment to them. strings.asm says how texts are passed.
;
; A variable is undefined while the high byte of its address is 0. Otherwise it owns a block of the
; heap, or else has no capacity and shares a constant. One whose slices are assigned never shares.

SHORT_TEXT equ 12               ; below this, copying is quicker than taking over a temporary

; text_load: a variable's text; report 2.
; In: HL = variable.  Out: DE, BC.  Changes: AF, BC, DE, HL.
text_load:
        fetch_text
        ld a,d
        or a
        ret nz
        jp report_2

; text_assign_literal: assign a constant, which the variable shares unless it has a block already.
; In: HL = variable, DE, BC.  Changes: AF, BC, DE, HL.
text_assign_literal:
        push hl
        inc hl
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ld a,(hl)
        inc hl
        or (hl)
        pop hl
        jp nz,text_assign_owner
        ld (hl),e
        inc hl
        ld (hl),d
        ret

; text_assign_owner: text_assign, by a name that the layout leaves out when there is no heap.
text_assign_owner:

; text_assign: give a variable a copy of a text, which may be part of itself.
; In: HL = variable, DE, BC.  Changes: AF, BC, DE, HL.
text_assign:
        ld a,b
        or a
        jr nz,_long
        ld a,c
        cp SHORT_TEXT
        jr c,_copy
_long:  ld a,(heap_next)
        cp e
        jr z,_adopt
_copy:  push hl
        inc hl
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ld a,(hl)
        sub c
        inc hl
        ld a,(hl)
        sbc a,b
        pop hl
        jr nz,text_assign_new   ; too small, or wasteful
        inc hl
        or (hl)
        dec hl
        jr z,text_assign_new
        ld l,(hl)
        ld h,a
        ex de,hl
        ld a,b
        or c
        jr z,_done
        ldir
_done:  ld hl,(heap_next)
        ld (temp_top),hl
        ret
_adopt: ld a,(heap_next+1)      ; text_assign_new in one breath, for the first temporary
        cp d
        jr nz,_copy
        ld (heap_last),de
        push hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ld (hl),c
        inc hl
        ld a,(heap_limit+1)
        sub (hl)
        ld (heap_limit+1),a
        ld (hl),b
        ld hl,HEAP_HEADER
        add hl,de
        add hl,bc
        ld (heap_next),hl
        ld (temp_top),hl
        cp h
        ex de,hl
        pop de
        dec hl
        ld (hl),b
        dec hl
        ld (hl),c
        dec hl
        ld (hl),d
        dec hl
        ld (hl),e
        ret nc
        jp heap_tidy

; text_assign [small]: give a variable a copy of a text, always in a new block.
; In: HL = variable, DE, BC.  Changes: AF, BC, DE, HL.
text_assign:

; text_assign_new: assign into a new block of the exact size.
; In: HL = variable, DE, BC.  Changes: AF, BC, DE, HL.
text_assign_new:
        push hl
        call text_to_front
        pop hl

; heap_settle: end an assignment, whose text is at heap_next, and collect if it is time.
; In: HL = variable, BC = capacity.  Changes: AF, BC, DE, HL.
heap_settle:
        call heap_claim
        ld (temp_top),hl
        ld a,(heap_limit+1)
        cp h
        ret nc
        jp heap_tidy

; text_to_front: give up a variable's block, set its length, and bring the text to heap_next.
; In: HL = variable, DE, BC.  Changes: AF, DE, HL.
text_to_front:
        inc hl
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        inc hl
        ld a,(heap_limit+1)
        sub (hl)
        ld (heap_limit+1),a
        ld hl,(heap_next)
        and a
        sbc hl,de
        ret z
        add hl,de
        ex de,hl
        push bc
        call temp_put
        pop bc
        ret

; text_append_char: add a character to a variable that is defined.
; In: HL = variable, A.  Changes: AF, BC, DE, HL.
text_append_char:
        ex af,af'
        fetch_text
        inc hl
        ld a,c
        sub (hl)
        inc hl
        ld a,b
        sbc a,(hl)
        dec hl
        dec hl
        jr nc,_full
        ex de,hl
        add hl,bc
        ex af,af'
        ld (hl),a
        ex de,hl
        inc bc
        ld (hl),b
        dec hl
        ld (hl),c
        ld hl,(heap_next)
        ld (temp_top),hl
        ret
_full:  dec hl
        dec hl
        dec hl
        ex af,af'
        jp text_append_byte

; text_append_char [small]: add a character to a variable that is defined.
; In: HL = variable, A.  Changes: AF, BC, DE, HL.
text_append_char:

; text_append_byte: add a character by way of a text.
; In: HL = variable, A.  Changes: AF, BC, DE, HL.
text_append_byte:
        ld de,BREG
        ld (de),a
        ld bc,1

; text_append: add a text to a variable that is defined, in place if there is room.
; In: HL = variable, DE, BC.  Changes: AF, BC, DE, HL.
text_append:
        push hl
        push bc
        inc hl
        inc hl
        ld a,(hl)
        add a,c
        ld c,a
        inc hl
        ld a,(hl)
        adc a,b
        ld b,a
        jr c,_grow
        inc hl
        ld a,(hl)
        sub c
        inc hl
        ld a,(hl)
        sbc a,b
        jr c,_grow
        dec hl
        dec hl
        ld (hl),b
        dec hl
        ld (hl),c
        dec hl
        ld a,(hl)
        dec hl
        ld l,(hl)
        ld h,a
        add hl,bc
        pop bc
        sbc hl,bc
        pop af
        ex de,hl
        call text_copy
        jp text_release
_grow:  pop bc
        exx
        pop hl
        push hl
        call text_load
        push de
        push bc
        ld hl,(heap_last)
        and a
        sbc hl,de
        ex de,hl
        jr nz,_join
        ld (heap_next),hl       ; the last block turns back into a temporary, which can be extended
        add hl,bc
        ld (temp_top),hl
_join:  exx
        call text_join
        pop hl
        push hl
        call text_to_front
        ld hl,(heap_spare)
        add hl,bc
        ld a,(heap_next+1)
        adc a,h
        inc a
        cp high heap_end
        jr nc,_exact
        ld b,h
        ld c,l
_exact: pop hl
        jp heap_settle

; text_append [small]: add a text to a variable, by joining and assigning.
; In: HL = variable, DE, BC.  Changes: AF, BC, DE, HL.
text_append:
        push hl
        push hl
        exx
        pop hl
        call text_load
        push de
        push bc
        exx
        call text_join
        pop hl
        jp text_assign_new

; text_prepend_char: put a character in front of a variable that is defined.
; In: HL = variable, A.  Changes: AF, BC, DE, HL.
text_prepend_char:
        push hl
        call text_append_char
        pop hl
        fetch_text
        dec bc
        ex de,hl
        add hl,bc
        ld d,h
        ld e,l
        ld a,b
        or c
        ret z
        ld a,(hl)
        dec hl
        lddr
        ld (de),a
        ret

; text_narrow: assign a part of a variable to it, without moving that part. Once the length is in
; another page it is moved, so that the rest of the block is soon free.
; In: HL = variable, DE, BC.  Changes: AF, BC, DE, HL.
text_narrow:
        inc hl
        inc hl
        inc hl
        ld a,b
        cp (hl)
        dec hl
        ld (hl),c
        dec hl
        dec hl
        jp nz,text_assign_new
        ld a,(hl)
        ld (hl),e
        inc hl
        ld (hl),d
        sub e                   ; minus the characters dropped from the front
        ret z
        inc hl
        inc hl
        inc hl
        add a,(hl)
        jr c,_fewer
        inc hl
        inc (hl)
        dec (hl)
        ret z                   ; it shares a constant
        dec (hl)
        dec hl
_fewer:
        ld (hl),a
        ret

; text_overwrite: fill a target from a text, cutting it or padding it with spaces.
; In: the target on the stack, DE, BC.  Changes: AF, BC, DE, HL.
text_overwrite:
        pop hl
        ex (sp),hl
        and a
        sbc hl,bc
        jr nc,_move
        add hl,bc
        ld b,h
        ld c,l
        ld hl,0
_move:  pop af
        ex (sp),hl              ; the target's address, for the number of spaces
        push af
        ex de,hl
        ld a,b
        or c
        jr z,_pad
        sbc hl,de
        add hl,de
        jr c,_backwards
        ldir
_pad:   pop hl
        ex (sp),hl
        ld a,h
        or l
        jr z,_done
        ld b,h
        ld c,l
        ld a,' '
        call fill_bytes
_done:  jp text_release
_backwards:
        add hl,bc
        ex de,hl
        add hl,bc
        push hl
        ex de,hl
        dec hl
        dec de
        lddr
        pop de
        jr _pad
