; Printing on the lower screen, for as long as that is within the bottom third.

; print_lower: print codes on a channel that is not the upper screen.
; In: BC = address, D = length, not 0.  Out: BC = their end.  Changes: all.
print_lower:
        bit 0,(iy+TV_FLAG-ERR_NR)
        jp z,codes_by_rom
_run:   ld a,(bc)
        sub ' '
        cp FIRST_TOKEN-' '
        jr nc,_control
        call lower_room
        jr c,_by_rom
        if WITH_GROW_LOWER
        ld a,d
        cp e
        call nc,grow_ahead
        endif
        ld a,e
        dec a
        cp d
        jr c,_fits
        ld a,d
_fits:  push de
        ld d,a
        call lower_run
        pop de
        jr c,_by_rom
        ld e,a
        note_last_code
        ld hl,(S_POSNL)
        ld a,l
        sub e
        ld l,a
        ld (S_POSNL),hl
        ld (ECHO_E),hl
        ld a,d
        sub e
        push af
        ld hl,(DF_CCL)
        ld d,0
        add hl,de
        ld (DF_CCL),hl
        ld a,l
        dec a
        call note_lower_margin
        pop af
        ret z
        ld d,a
        jp print_codes
_control:
        cp BACK_CONTROL-' '+256 ; with OVER, this is how an accent is put on a letter
        jr nz,_by_rom
        call is_not_lower
        jr c,_by_rom
        ld hl,(S_POSNL)
        ld a,l
        dec a
        cp 32
        jr nc,_by_rom
        inc l
        call lower_position
        inc bc
        dec d
        ret z
        jp print_codes
_by_rom:
        call enter_rom
        ld a,(bc)
        rst $10
        inc bc
        dec d
        jr nz,_run
        ret

; lower_run: draw and paint a run at DF CCL.
; In: BC = address, D = length.
; Out: BC = its end and A = its length; or carry, if it is left to the ROM.  Changes: all.
lower_run:
        ld hl,(MASK_T)          ; H = P FLAG
        ld a,h
        and $55
        or l
        jr nz,_shapes
        if WITH_SELECT_STREAM
        ld a,(parked_state)     ; while this holds, so does the font's limit
        or a
        jr nz,_font_known
        endif
        call font_limit
        ld (screen_state+1),a
        inc a
        jr z,_font_known
        ld a,1<<STATE_ROM_FONT
_font_known:
        and 1<<STATE_ROM_FONT
        or 1<<STATE_QUICK
        ld (screen_state),a
        ld a,(DF_CCL)
        call find_lower_margin
        test_margin
        ex af,af'
        push de
        exx
        ld hl,(DF_CCL)
        call put_run
        ld a,1<<STATE_ON_LOWER
        ld (screen_state),a
        pop af
        sub d
        ret
_shapes:
        if WITH_DRAW_SHAPES
        push de
        ld hl,(DF_CCL)
        call draw_shapes
        pop af
        sub d
        push af
        ld e,a
        ld hl,(DF_CCL)
        call paint_any_colours
        pop af
        else
        scf
        endif
        ret

; lower_at: the AT item, if it is for the lower screen and room can be made there.
; In: D = row, E = column.  Out: carry if it was left undone.  Changes: AF, HL.
lower_at:
        call is_not_lower
        ret c
        ld a,31
        sub e
        ret c
        add a,2
        ld l,a
        ld a,24
        sub d
        ret c
        ld h,a
        call make_lower_room
        ret c

; lower_position: move the lower screen's print position.
; In: HL = the place, as S POSNL counts, before the row's end.  Out: carry clear.  Changes: AF, HL.
lower_position:
        ld (S_POSNL),hl
        ld (ECHO_E),hl
        ex de,hl
        ld a,33
        sub e
        ld e,a
        ld a,2*24
        sub d
        sub (iy+DF_SZ-ERR_NR)
        ld d,a
        cell_address
        ex de,hl
        ld (DF_CCL),hl
        ret

; lower_newline: a new line, if it is for the lower screen and room can be made there.
; Out: carry if it was left undone.  Changes: AF, HL.
lower_newline:
        call is_not_lower
        ret c
        ld hl,(S_POSNL)
        call make_lower_room
        ret c
        dec h
        ld l,33
        jr lower_position

; lower_colour: a colour item, if it is for the lower screen and is valid.
; In: D = its control code, E = its value.  Out: carry if it was left undone.  Changes: AF, HL.
lower_colour:
        call is_not_lower
        ret c
        ld a,d
        cp FLASH_CONTROL
        ld a,9
        jr c,_limit
        ld a,1
_limit: cp e
        ret c
        push bc
        push de
        ld a,d
        ld d,e
        call CO_TEMP_5
        pop de
        pop bc
        or a
        ret

; is_not_keyboard: whether the channel is anything but the lower screen, with the ROM's keys.
; Out: carry if so.  Changes: AF, HL.
is_not_keyboard:
        ld hl,(CURCHL)
        inc hl
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        sub low KEY_INPUT
        ld l,a
        ld a,h
        sub high KEY_INPUT
        or l
        scf
        ret nz

; is_not_lower: whether the channel is anything but the lower screen, ready for a new code.
; Out: carry if so.  Changes: AF, HL.
is_not_lower:
        ld a,(screen_state)
        sub 1<<STATE_ON_LOWER
        ret z
        call output_is_rom
        scf
        ret nz
        ld hl,(FLAGS)           ; H = TV FLAG
        bit 1,l
        ret nz
        bit 0,h
        ret z
        ld a,1<<STATE_ON_LOWER
        ld (screen_state),a
        or a
        ret

; lower_room: get ready to print a character, if the channel is the lower screen.
; Out: carry if that is left to the ROM; otherwise E = the column as S POSNL counts, and DF CCL is
; its cell.  Changes: AF, E, HL.
lower_room:
        call is_not_lower
        ret c
        ld hl,(S_POSNL)
        ld a,l
        dec a
        jr nz,_in_row
        dec h
        ld l,33
_in_row:
        ld e,l
        ld a,l
        sub 2
        cp 31
        jr c,_placed
        scf
        ret nz
        call make_lower_room
        ret c
        call lower_position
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

; draw_letter: draw a character of the font, coloured ATTR T, in the screen's bottom third.
; In: A = its code, E = the cell's low byte.  Out: DE = the next cell's attribute.
; Changes: AF, BC, DE, HL.
draw_letter:
        ld d,high LOWER_PIXELS
        add a,a
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        ld bc,(CHARS)
        add hl,bc
        copy_glyph hl
        ld (de),a
        if WITH_CELL_MAP
        ld d,high (cell_map+512)
        ld a,UNKNOWN_CELL
        ld (de),a
        endif
        ld d,high LOWER_ATTRIBUTES
        ld a,(ATTR_T)
        ld (de),a
        inc e
        ret
