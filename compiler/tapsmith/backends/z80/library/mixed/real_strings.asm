; Compiled code's assignments to the interpreter's strings. ir/interop.py describes them.

STRING_MARGIN equ 600           ; for a short text, with the ROM's own margin

; string_slot: the slot of the string that is the target.
string_slot:
        defs 2

; aim_at_string: make a whole string the target, or retry unless there is room for a short text.
; In: HL = its slot.
aim_at_string:
        ld (string_slot),hl
        call word_at
        need_found
        ld hl,(STKEND)

; need_room_to: retry unless the workspace can grow to an address, and by a margin more.
; In: HL.  Changes: F, HL.
need_room_to:
        push de
        ld de,STRING_MARGIN-low_guard
        add hl,de
        pop de
        ret nc
        jp retry

; need_room_for_any_text: retry unless there is room for a copy of any text among the variables.
need_room_for_any_text:
        ld hl,(STKEND)
        ld de,(VARS)
        and a
        sbc hl,de
        ld b,h
        ld c,l

; need_room_for_text: retry unless there is room for a text.
; In: BC = its length.  Changes: F, HL.
need_room_for_text:
        ld hl,(STKEND)
        add hl,bc
        jr nc,need_room_to
        jp retry

; store_string: assign to that string. Like the ROM, it makes a new variable after all the others.
; In: DE, BC.
store_string:
        ld a,b
        and a
        call nz,need_room_for_text
        push de
        ld hl,(string_slot)
        call word_at
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld a,e
        cp c
        jr nz,_move
        ld a,d
        cp b
        jr nz,_move
        push hl
        add hl,de
        inc hl
        ld de,(E_LINE)
        sbc hl,de
        pop de
        jr nz,_move
        pop hl                  ; it is the last already, and the right size
        jp text_copy
_move:  push bc
        ld hl,(STKEND)          ; all from the end marker on moves up, out of the way
        push hl
        add hl,bc
        inc hl
        inc hl
        inc hl
        ld (raised_end),hl
        ex (sp),hl
        ld de,(E_LINE)
        and a
        sbc hl,de
        ld b,h
        ld c,l
        inc bc
        inc bc
        add hl,de
        pop de
        lddr
        inc hl
        ex de,hl                ; DE = the new variable
        ld hl,(string_slot)
        ld c,(hl)
        inc hl
        ld b,(hl)
        dec bc
        ld (replaced_string),bc
        ld a,(bc)
        ld (de),a
        inc de
        ld (hl),d
        dec hl
        ld (hl),e
        ex de,hl
        pop bc
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ex de,hl
        pop hl
        call text_copy
        ld hl,@replaced_string  ; all after the old variable moves down over it
        push hl
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        add hl,bc
        inc bc
        inc bc
        inc bc
        pop de
        push bc
        push hl
        ld b,h
        ld c,l
        ld hl,@raised_end
        sbc hl,bc
        ld b,h
        ld c,l
        inc bc
        pop hl
        ldir
        dec de
        ex de,hl
        call move_ends
        pop bc
        ld de,(replaced_string)
        ld hl,slots
        ld a,slots_count
_slot:  ex af,af'               ; the variables after the old one have moved down
        ld a,e
        sub (hl)
        inc hl
        ld a,d
        sbc a,(hl)
        jr nc,_next
        dec hl
        ld a,(hl)
        sub c
        ld (hl),a
        inc hl
        ld a,(hl)
        sbc a,b
        ld (hl),a
_next:  inc hl
        ex af,af'
        dec a
        jr nz,_slot
        ret

; move_ends: move STKEND, and by as much the other pointers that lie past the variables.
; In: HL = its new value.
move_ends:
        ld de,(STKEND)
        ld (STKEND),hl
        and a
        sbc hl,de
        ex de,hl
        ld hl,(STKBOT)
        add hl,de
        ld (STKBOT),hl
        ld hl,(WORKSP)
        add hl,de
        ld (WORKSP),hl
        ld hl,(scanned_to)
        add hl,de
        ld (scanned_to),hl
        ld hl,(E_LINE)
        ld b,h
        ld c,l
        add hl,de
        ld (E_LINE),hl
        ld (located_end),hl
        ld hl,(K_CUR)
        and a
        sbc hl,bc
        ret c
        add hl,bc
        add hl,de
        ld (K_CUR),hl
        ret

; aim_at_text: make a text of fixed length the target, in DEST and STRLEN as the ROM does.
; In: HL = its address, DE = its length.  Changes: nothing.
aim_at_text:
        ld (DEST),hl
        ld (STRLEN),de
        ret

; slice_target: make a slice of that the target; report 3.
; In: HL = the first character, DE = the last.
slice_target:
        ex de,hl
        and a
        sbc hl,de
        jr c,_empty
        ld b,h
        ld c,l
        inc bc
        add hl,de
        ld a,d
        or e
        jp z,report_3
        push de
        ex de,hl
        ld hl,(STRLEN)
        sbc hl,de
        pop de
        jp c,report_3
        ld hl,(DEST)
        add hl,de
        dec hl
        ld (DEST),hl
        ld (STRLEN),bc
        ret
_empty: ld hl,0
        ld (STRLEN),hl
        ret

; overwrite_target: fill the target from a text, cutting it or padding it with spaces.
; In: DE, BC.
overwrite_target:
        ld hl,(DEST)
        push hl
        ld hl,(STRLEN)
        push hl
        call text_overwrite
        ret
