; The line editor's commonest case: an answer to INPUT of plain characters.

ED_LOOP_KEY equ $0f3b           ; the editor's loop, once it has a key in A
ED_ERROR equ $107f
LONGEST_ANSWER equ 64           ; there is always room for this in the workspace

; type_answer: start an answer, and take keys into it for as long as they are plain characters.
; The screen is kept as the ROM's editor would have it.
; In: A = FLAGX.  Out: zero if ENTER came next. Otherwise all is ready for resume_editor.
; Changes: all.
type_answer:
        call start_answer
        ld (K_CUR),hl
        call is_not_keyboard
        jr c,answer_to_editor
        ld a,(FLAGS2)
        or 255-(1<<4)           ; channel K
        and (iy+0)              ; after a POKE to ERR NR, the editor leaves by a report at ENTER
        cpl
        or (iy+MODE-ERR_NR)
        jr nz,answer_to_editor
        ld a,(TV_FLAG)
        dec a
        jr nz,answer_to_editor
        ld hl,(S_POSNL)
        push hl
        call lower_room
        pop hl
        ld (S_POSNL),hl
        jr c,answer_to_editor
        call TEMPS
        set 3,(iy+FLAGS-ERR_NR) ; L mode
        ld hl,(DF_CCL)
        ld h,0
        ld (answer_end),hl
        ld e,l
        call answer_is_quoted
        jr nz,_cursor
        inc h
        ld (answer_end),hl
        call lengthen_answer
        call nc,lengthen_answer
        jr c,answer_to_editor
        ld a,'"'
_echo:  ld c,a
        call cursor_cell
        dec e
        ld a,c
        call draw_letter
_cursor:
        ld a,'L'
        bit 3,(iy+FLAGS2-ERR_NR)
        jr z,_letter
        ld a,'C'
_letter:
        call draw_letter
        ex de,hl
        ld e,l
        dec l
        set 7,(hl)              ; the cursor flashes
        call close_quote
        call await_key
        jr nc,_mode_changed
        cp ENTER_CONTROL
        jr z,_entered
        cp '"'
        jr z,typing_to_editor
        cp ' '
        jr c,typing_to_editor
        cp FIRST_BLOCK
        jr nc,typing_to_editor
        push af
        call lengthen_answer
        pop bc
        ld a,b
        jr c,typing_to_editor
        ld hl,(K_CUR)
        ld (hl),a
        inc hl
        ld (K_CUR),hl
        push af
        call key_click
        pop af
        jr _echo
_entered:
        call answer_to_editor
        xor a
        ret
_mode_changed:
        xor a

; typing_to_editor: leave an answer that type_answer has shown as the ROM's editor would have it.
; In: A = a key that is still to be obeyed, or 0.  Out: not zero.  Changes: AF, HL.
typing_to_editor:
        ld (editor_key),a
        ld a,(answer_end)
        call lower_place_after
        ld (ECHO_E),hl

; answer_to_editor: leave the workspace as the ROM's editor would have it.
; Out: not zero.  Changes: AF, HL.
answer_to_editor:
        ld hl,(K_CUR)
        call end_answer
        or 1
        ret

; await_key: wait for a key, as the ROM does when it has no line to show.
; Out: carry and A; or carry clear, if the key only changed the mode.  Changes: AF, BC, DE, HL.
await_key:
        call KEY_INPUT
        ret c
        bit 3,(iy+TV_FLAG-ERR_NR)
        jr z,await_key
        ret

; lengthen_answer: give the answer one more cell, on a new row if need be.
; Out: carry if that is left to the ROM.  Changes: AF, BC, DE, HL.
lengthen_answer:
        ld hl,answer_end
        inc (hl)
        ld a,(hl)
        and 31
        ret nz
        dec (hl)
        ld a,(K_CUR)
        sub (iy+WORKSP-ERR_NR)
        add a,-(LONGEST_ANSWER-32)
        ret c
        ld a,(hl)
        call note_lower_margin  ; accept_answer notes the last row's
        ld a,(answer_end)
        inc a
        jr nz,_found
        call grow_lower
        ret c
        ld a,256-32
_found: ld (answer_end),a
        or a
        ret

; cursor_cell: where the cursor is.
; Out: E = the low byte of its cell.  Changes: AF, E, HL.
cursor_cell:
        ld hl,(answer_end)
        ld a,l
        sub h
        ld e,a
        ret

; lower_place_after: the print position after a cell of the lower screen has been printed in.
; In: A = its low byte.  Out: HL, as S POSNL counts.  Changes: AF, HL.
lower_place_after:
        call find_lower_margin
        inc a
        ld h,a
        ld a,l
        sub low (row_margins-24)
        sub (iy+DF_SZ-ERR_NR)
        ld l,h
        ld h,a
        ret

; close_quote: draw the quote that ends an answer, if it has one.
; In and out: E = the low byte of the cell.  Changes: AF, BC, DE, HL.
close_quote:
        ld a,(answer_end+1)
        or a
        ret z
        ld a,'"'
        jp draw_letter

; typed_answer: what type_answer has taken, without any quotes.
; Out: DE, BC.  Changes: AF, BC, DE, HL.
typed_answer:
        ld hl,(WORKSP)
        ld bc,(answer_end+1)
        ld b,0
        add hl,bc
        ex de,hl
        ld a,(K_CUR)
        sub e
        ld c,a
        ret

; accept_answer: obey the ENTER that ended type_answer.
; Changes: all.
accept_answer:
        call key_click
        ld a,(answer_end)
        call note_lower_margin
        call cursor_cell
        call close_quote
        ld a,' '
        call draw_letter
        set 0,(iy+FLAGS-ERR_NR)
        ld (iy+FLAGX-ERR_NR),0
        ld hl,(S_POSNL)
        dec e
        ld a,(DF_CCL)
        cp e
        jr z,_placed            ; nothing is left on show
        ld a,e
        ld (DF_CCL),a
        dec a
        call lower_place_after
        ld (S_POSNL),hl
_placed:
        ld (ECHO_E),hl
        ret

; key_click: the editor's click, which it makes on its way to obeying ENTER.
; Changes: all.
key_click:
        ld hl,(ERR_SP)          ; ENTER takes two words off the stack, the second of them for this
        push hl
        push hl
        ld a,ENTER_CONTROL
        jp ED_LOOP_KEY

; resume_editor: the ROM's editor, starting with any key that type_answer left.
; Changes: all.
resume_editor:
        call enter_rom
        ld a,(editor_key)
        or a
        jp z,EDITOR
        ld hl,editor_key
        ld (hl),0
        ld hl,(ERR_SP)
        push hl
        ld hl,ED_ERROR
        push hl
        ld (ERR_SP),sp
        jp ED_LOOP_KEY

; editor_key: a key that has been read and not yet obeyed, or 0.
editor_key:
        defs 1

; answer_end: the low byte of the answer's last cell, and then 1 if that shows a closing quote.
answer_end:
        defs 2
