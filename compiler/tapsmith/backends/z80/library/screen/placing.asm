; PRINT AT with its plain colours, its characters and its end of line, in one call.
;
; These take D = row and E = column; H = the bits of ATTR T that the colour items leave alone, and
; L = what they put in the rest; and C = 1 if the line ends, or else 0. The items stand after the
; AT in the order PAPER, INK, FLASH, BRIGHT. No code is a control code or a token. Those that open
; the statement do not look for BREAK.

; open_place_char [small]: the same, an item at a time.
; In: B = the code, and the rest as above.  Changes: AF, BC, DE, HL.
open_place_char:
        call open_to_place
        jr place_char

; open_place_char: start a PRINT statement, then place_char.
; In: B = the code, and the rest as above.  Changes: AF, BC, DE, HL.
open_place_char:
        ld a,(screen_state)
        cpl
        and STATE_USUAL
        ld a,(ATTR_P)
        jr z,place_usual_char
        call open_to_place

; place_char [small]: the same, an item at a time.
; In: B = the code, and the rest as above.  Changes: AF, BC, DE, HL.
place_char:
        jr place_char_in_turn

; place_char: print a character at a place.
; In: B = the code, and the rest as above.  Changes: AF, BC, DE, HL.
place_char:
        call can_place
        jr nc,place_char_in_turn

; place_usual_char: place_char, once the state is known to allow it.
; In: A = the attribute before the colour items.  Changes: AF, BC, DE, HL.
place_usual_char:
        and h
        or l
        ld (ATTR_T),a
        ld a,e
        cp 32
        jr nc,place_char_in_turn
        ld a,d
        cp 22
        jr nc,place_char_in_turn
        place_cells 1,WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
        if WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
        ld a,c
        narrow_margin
        endif
        ld l,b
        jp draw_cell

; place_char_in_turn: place_char, an item at a time.
; Changes: AF, BC, DE, HL.
place_char_in_turn:
        call place_in_turn
        ld a,b
        call print_char
        dec c
        ret nz
        jp print_newline

; open_place_text [small]: the same, an item at a time.
; Inline: a length, 1 to 32, and the codes.  Changes: all.
open_place_text:
        call open_to_place
        jr place_text

; open_place_text: start a PRINT statement, then place_text.
; Inline: a length, 1 to 32, and the codes.  Changes: all.
open_place_text:
        ld a,(screen_state)
        cpl
        and STATE_USUAL
        ld a,(ATTR_P)
        jr z,place_usual_text
        call open_to_place

; place_text [small]: the same, an item at a time.
; Inline: a length, 1 to 32, and the codes.  Changes: all.
place_text:
        jr place_text_in_turn

; place_text: print constant characters at a place.
; Inline: a length, 1 to 32, and the codes.  Changes: all.
place_text:
        call can_place
        jr nc,place_text_in_turn

; place_usual_text: place_text, once the state is known to allow it.
; In: A = the attribute before the colour items.  Inline: as for place_text.  Changes: all.
place_usual_text:
        and h
        or l
        ld (ATTR_T),a
        ex (sp),hl
        ld b,(hl)
        ex (sp),hl
        ld a,32
        sub b
        cp e
        jr c,place_text_in_turn
        ld a,d
        cp 22
        jr nc,place_text_in_turn
        place_cells b,WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
        if WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
        ld a,c
        add a,b
        dec a
        test_margin
        ex af,af'
        ld a,c
        narrow_margin
        else
        or a
        ex af,af'
        endif
        ex de,hl
        ld a,b
        exx
        pop bc
        inc bc
        ld d,a
        ld l,a
        ld h,0
        add hl,bc
        push hl
        note_code_ahead
        exx
        jp put_run

; place_text_in_turn: place_text, an item at a time.
; Inline: as for place_text.  Changes: all.
place_text_in_turn:
        call place_in_turn
        dec c
        jp nz,print_inline
        pop bc
        ld a,(bc)
        inc bc
        ld d,a
        push bc                 ; a report looks on the stack for its statement
        call print_codes
        pop hl
        push bc
        jp print_newline

; open_to_place: open stream 2 for one of these.
; Changes: AF.
open_to_place:
        open_quickly
        ret

; open_keeping_hl: open_screen, for open_quickly.
; Out: A = ATTR T.  Changes: AF.
open_keeping_hl:
        ld (placed_colours),hl
        call open_screen
        ld hl,(placed_colours)
        ld a,(ATTR_T)
        ret

; can_place: whether the state allows the quick way. Under INK 9 it does if there are no colours.
; Out: carry if so, and A = ATTR T.  Changes: AF.
can_place:
        ld a,(screen_state)
        rrca
        ret nc
        and 1<<(STATE_PLAIN-1)
        jr nz,_plain
        ld a,h
        add a,1
        ld a,(ATTR_T)
        ret
_plain: ld a,(ATTR_T)
        scf
        ret

; place_in_turn: the AT and the colour items of one of these.
; Changes: AF, DE, HL.
place_in_turn:
        ld (placed_colours),hl
        call print_at
        ld hl,(placed_colours)
        inc h
        ret z
        dec h
        ld a,l
        rrca
        rrca
        rrca
        and 7
        bit 3,h
        call z,temp_paper
        ld hl,(placed_colours)
        ld a,l
        and 7
        bit 0,h
        call z,temp_ink
        ld hl,(placed_colours)
        ld a,l
        rlca
        and 1
        bit 7,h
        call z,temp_flash
        ld hl,(placed_colours)
        bit 6,h
        ret nz
        ld a,l
        rlca
        rlca
        and 1
        jp temp_bright

; placed_colours: HL, which cannot wait on the stack while the ROM is called.
placed_colours:
        defs 2
