; The lower screen: printing on it, clearing it, and the line editor's commonest case. Whatever
; would make it scroll is left to the ROM.

ED_LOOP_KEY equ $0f3b   ; the editor's loop, once it has a key in A
ED_ERROR equ $107f

LOWER_PIXELS equ $50c0  ; the top line of rows 22 and 23
LOWER_ATTRIBUTES equ $5ac0

; use_print_lower: have print_codes call print_lower, which only such programs then link.
; Changes: HL.
use_print_lower:
        ld hl,print_lower
        ld (lower_printer),hl
        ret

; use_print_lower [small]: leave the lower screen to the ROM.
; Changes: HL.
use_print_lower:
        ret

; print_lower: print codes on a channel that is not the upper screen.
; In: BC = address, D = length, not 0.  Out: BC = their end.  Changes: all.
print_lower:
        bit 0,(iy+TV_FLAG-ERR_NR)
        jp z,codes_by_rom
        call enter_rom
_run:   ld hl,(MASK_T)          ; H = P FLAG
        ld a,h
        and $55
        or l
        jr nz,_by_rom
        call lower_room
        jr c,_by_rom
        exx
        ld de,(DF_CCL)
        ld bc,(ATTR_T)
        exx
_next:  ld a,(bc)
        cp ' '
        jr c,_stop
        cp FIRST_BLOCK
        jr nc,_stop
        ld hl,FLAGS
        res 0,(hl)
        cp ' '
        jr nz,_draw
        inc (hl)
_draw:  exx
        call draw_letter
        exx
        inc bc
        dec e
        dec d
        jr z,_stop
        ld a,e
        dec a
        jr nz,_next
_stop:  exx
        ld (DF_CCL),de
        exx
        ld (iy+S_POSNL-ERR_NR),e
        ld hl,(S_POSNL)
        ld (ECHO_E),hl
        inc d
        dec d
        ret z
_by_rom:
        ld a,(bc)
        rst $10
        inc bc
        dec d
        jr nz,_run
        ret

; lower_room: whether the channel is the lower screen, with room in its row for a character.
; Out: carry if not; otherwise E = the column as S POSNL counts, and DF CCL is its cell.
; Changes: AF, E, HL.
lower_room:
        call output_is_rom
        scf
        ret nz
        ld hl,(FLAGS)           ; H = TV FLAG
        bit 1,l
        ret nz
        bit 0,h
        ret z
        ld hl,(S_POSNL)
        ld a,(DF_SZ)
        add a,h
        sub 25
        ret c
        ld e,l
        ld a,l
        sub 2
        cp 32
        ccf
        ret c
        cp 31
        jr nz,_placed
        push bc
        push de
        ld b,h
        ld c,l
        call CL_SET
        pop de
        pop bc
_placed:
        ld hl,(DF_CCL)          ; which a POKE may have put anywhere
        ld a,l
        or $e0
        add a,e
        dec a
        scf
        ret nz
        ld a,h
        xor high LOWER_PIXELS
        ret z
        scf
        ret

; draw_letter: draw a character of the font in the bottom third of the screen.
; In: A = its code, DE = the cell, C = its attribute.  Out: DE = the next cell.  Changes: AF, DE, HL.
draw_letter:
        add a,a
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        push de
        ld de,(CHARS)
        add hl,de
        pop de
        rept 8
        ld a,(hl)
        ld (de),a
        inc hl
        inc d
        endm
        ld d,high LOWER_ATTRIBUTES
        ld a,c
        ld (de),a
        ld d,high LOWER_PIXELS
        inc de
        ret

; clear_lower [small]: the same, by the ROM.
; Changes: all.
clear_lower:
        jp CLS_LOWER

; clear_lower: clear the lower screen and open channel K.
; Interrupts are off for a thousandth of a second, much as they are for each key's click.
; Changes: all.
clear_lower:
        ld a,(DF_SZ)
        cp 2
        jp nz,CLS_LOWER
        ld hl,0
        add hl,sp
        ex de,hl
        ld hl,LOWER_PIXELS+64
        ld bc,0
        di
_line:  ld sp,hl
        ld a,4
_push:  rept 8
        push bc
        endm
        dec a
        jp nz,_push
        inc h
        ld a,h
        cp (LOWER_PIXELS+64)/256+8
        jr c,_line
        jr nz,_cleared
        ld h,high (LOWER_ATTRIBUTES+64)
        ld bc,(BORDCR)
        ld b,c
        jr _line
_cleared:
        ex de,hl
        ld sp,hl
        ei
        res 5,(iy+TV_FLAG-ERR_NR)
        jp CL_CHAN

; type_answer: take keys into a new answer, for as long as they are plain characters that fit in
; the row. The screen and the workspace are kept as the ROM's editor would have them.
; Out: zero if ENTER came next. Either way editor_key is the key for resume_editor.  Changes: all.
type_answer:
        ld hl,(CURCHL)
        inc hl
        inc hl
        ld a,(hl)
        xor low KEY_INPUT
        or (iy+MODE-ERR_NR)
        ret nz
        ld a,(TV_FLAG)
        dec a
        ret nz
        call lower_room
        sbc a,a
        ret nz
        ld a,e
        cp 4
        sbc a,a
        ret nz
        dec e                   ; ECHO E is the column after the cursor and any closing quote
        ld (iy+ECHO_E-ERR_NR),e
        call TEMPS
        set 3,(iy+FLAGS-ERR_NR) ; L mode
        ld de,(DF_CCL)
        call answer_is_quoted
        jr nz,_cursor
        dec (iy+ECHO_E-ERR_NR)
        ld a,'"'
_echo:  dec (iy+ECHO_E-ERR_NR)
        ld bc,(BORDCR)
        call draw_letter
_cursor:
        ld (answer_cell),de
        ld bc,(BORDCR)
        set 7,c
        ld a,'L'
        bit 3,(iy+FLAGS2-ERR_NR)
        jr z,_letter
        ld a,'C'
_letter:
        call draw_letter
        call close_quote
_wait:  call KEY_INPUT
        jr c,_key
        bit 3,(iy+TV_FLAG-ERR_NR) ; a change of mode
        jr z,_wait
        ret
_key:   ld (editor_key),a
        cp ENTER_CONTROL
        ret z
        cp '"'
        jr z,_not_plain
        sub ' '
        cp FIRST_BLOCK-' '
        jr nc,_not_plain
        ld a,(ECHO_E)
        dec a
        jr z,_not_plain
        ld a,(editor_key)
        push af
        ld hl,(K_CUR)
        ld (hl),a
        inc hl
        call end_answer
        call key_click
        pop af
        ld de,(answer_cell)
        jr _echo
_not_plain:
        or 1
        ret

; close_quote: draw the quote that ends an answer, if it has one.
; In and out: DE = the cell.  Out: C = the lower screen's attribute.  Changes: AF, BC, DE, HL.
close_quote:
        ld bc,(BORDCR)
        call answer_is_quoted
        ret nz
        ld a,'"'
        jp draw_letter

; typed_answer: what type_answer has taken, without any quotes.
; Out: DE, BC.  Changes: AF, BC, DE, HL.
typed_answer:
        ld de,(WORKSP)
        call answer_is_quoted
        jr nz,_found
        inc de
_found: ld hl,(K_CUR)
        or a
        sbc hl,de
        ld b,h
        ld c,l
        ret

; accept_answer: obey the ENTER that ended type_answer.
; Out: DE, BC = the answer.  Changes: all.
accept_answer:
        call key_click
        ld de,(answer_cell)
        call close_quote
        ld a,' '
        call draw_letter
        set 0,(iy+FLAGS-ERR_NR)
        ld bc,(ECHO_E)
        inc c
        call CL_SET
        call typed_answer
        ld (iy+FLAGX-ERR_NR),0
        ret

; key_click: the editor's click, which it makes on its way to obeying ENTER.
; Changes: all.
key_click:
        ld a,ENTER_CONTROL
        jr edit_from_key

; resume_editor: the ROM's editor, starting with any key that type_answer left.
; Changes: all.
resume_editor:
        ld a,(editor_key)
        or a
        jp z,EDITOR

; edit_from_key: the ROM's editor, as if it had just read a key.
; In: A.  Changes: all.
edit_from_key:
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

; answer_cell: where the cursor is on the screen.
answer_cell:
        defs 2
