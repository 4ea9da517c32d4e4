; Printing texts that are known to have only characters, and no control code or keyword. If one
; fits its row, the position is moved once and for all before it is drawn.

; print_open_line: start a PRINT statement, but for the look for BREAK, then print_line.
; Inline: as for print_line.  Changes: all.
print_open_line:
        open_quickly

; print_line [small]: the same, as any other codes.
; Inline: a length, and the codes.  Changes: all.
print_line:
        jr print_inline

; print_line: print characters, and end the line.
; Inline: a length, 2 to 33, the characters and ENTER.  Changes: all.
print_line:
        pop bc
        ld a,(bc)
        ld d,a
        dec d
        claim_cells 1,WITH_BLANK_MARGIN*(1-WITH_CELL_MAP),WITH_DRAW_SHAPES
        inc bc
        ld l,d
        ld h,0
        add hl,bc
        inc hl
        push hl
        dec hl
        note_code_ahead
        exx
        ld hl,(DF_CC)
        ld a,l
        or 31
        inc a
        ld (DF_CC),a
        jp nz,put_run
        ld a,h
        add a,8
        ld (DF_CC+1),a
        jp put_run
_unusual:
        push bc
        jp print_inline

; print_open_plain: start a PRINT statement, but for the look for BREAK, then print_plain.
; Inline: as for print_plain.  Changes: all.
print_open_plain:
        open_quickly

; print_plain: print characters.
; Inline: a length, 1 to 32, and the characters.  Changes: all.
print_plain:
        skip_inline_text

; print_characters [small]: the same, as any other codes.
; In: BC = address, D = length, not 0.  Changes: all.
print_characters:
        jr print_codes

; print_characters: print characters.
; In: BC = address, D = length, not 0.  Changes: all.
print_characters:
        claim_cells 0,WITH_BLANK_MARGIN*(1-WITH_CELL_MAP),WITH_DRAW_SHAPES
        ld l,d
        ld h,0
        add hl,bc
        note_code_ahead
        ld a,d
        exx
        ld hl,(DF_CC)
        add a,l
        ld (DF_CC),a
        jp nc,put_run
        inc (iy+DF_CC+1-ERR_NR)
        jp put_run
_unusual:
        jp print_codes

; note_graphic_ahead: note_code_ahead, for a last code that is a space or a graphic.
; In: HL = its address, A = the code plus 95, D = how many codes.  Changes: AF, E, HL.
note_graphic_ahead:
        cp 128-1
        jr nz,_graphic
        set 0,(iy+FLAGS-ERR_NR)
        ret
_graphic:
        push bc
        ld b,h
        ld c,l
        inc bc
        ld e,d
        call note_last_graphic
        pop bc
        ret

; print_keyword [small]: the same, by the ROM.
; In: E.  Changes: AF, DE, HL.
print_keyword:
        ld a,e
        jr print_by_rom

; print_keyword: print a keyword on the upper screen, with the spaces that the ROM gives it.
; In: E = its code, from FIRST_KEYWORD.  Changes: AF, DE, HL.
print_keyword:
        ld l,e
        ld h,0
        add hl,hl
        ld de,keyword_table-2*FIRST_KEYWORD
        add hl,de
        ld e,(hl)
        inc hl
        ld a,(hl)
        push af
        and 3
        ld d,a
        bit 7,(hl)
        ld hl,keyword_text
        jr z,_letter
        bit 0,(iy+FLAGS-ERR_NR)
        jr nz,_letter
        ld (hl),' '
        inc hl
_letter:
        ld a,(de)
        inc de
        ld (hl),a
        res 7,(hl)
        inc hl
        rla
        jr nc,_letter
        ld (hl),' '
        pop af
        add a,a
        add a,a
        ld a,l
        ld hl,keyword_text
        adc a,0
        sub l
        ld d,a

; print_keeping: print_characters, for the routines that must keep BC and IX.
; In: HL = address, D = length, not 0.  Changes: AF, DE, HL.
print_keeping:
        ld (kept_registers),bc  ; not pushed, because `scroll?` may need the stack to be bare
        ld (kept_registers+2),ix
        ld b,h
        ld c,l
        call print_characters
        ld bc,(kept_registers)
        ld ix,(kept_registers+2)
        ret

; kept_registers: those that print_keeping keeps.
kept_registers:
        defs 4

; keyword_text: a keyword with its spaces, or a character for the lower screen.
keyword_text:
        defs 12
