; Printing many spaces, as TAB does and as programs do to rub things out.

; print_spaces [small]: the same, as any other characters.
; In: A = how many, 1 to 32.  Changes: AF, DE, HL.
print_spaces:
        ld d,a
        jr spaces_in_turn

; print_spaces: print spaces. Only the cells that may be in use are cleared.
; In: A = how many, 1 to 32.  Changes: AF, DE, HL.
print_spaces:
        ld d,a
        ld a,(screen_state)
        cpl
        and 1<<STATE_QUICK|1<<STATE_ROM_FONT
        jr nz,spaces_in_turn
        ld hl,(S_POSN)
        ld a,h
        cp 3
        jr c,spaces_in_turn
        ld a,l
        scf
        sbc a,d
        jr c,_wrapping
        push bc
        ld c,a                  ; the cells after them
        inc a
        ld (S_POSN),a
        set 0,(iy+FLAGS-ERR_NR)
        ld b,d                  ; the cells to clear
        ld e,d                  ; the cells to paint
        if WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
        find_margin h
        ld a,(row_margins)
        or a
        jr z,_noted
        ld a,(hl)
        sub c
        jr c,_noted             ; the row is in use beyond them
        cp d
        jr c,_widen
        ld b,0
        jr _colour
_widen: neg
        add a,d
        ld b,a
        ld a,c
        add a,d
        ld (hl),a
_colour:
        if WITH_ROW_COLOURS
        set 5,l
        ld a,(ATTR_T)
        cp (hl)
        ld e,b
        jr z,_noted
        ld e,d
        res 5,l
        ld (hl),c
        endif
_noted:
        endif
        ld hl,(DF_CC)
        ld a,l
        add a,d
        ld (DF_CC),a
        ld a,h
        adc a,0
        ld (DF_CC+1),a
        push hl
        inc e
        dec e
        call nz,paint_cells
        if WITH_CELL_MAP
        ld a,h
        add a,high (cell_map-ATTRIBUTE_FILE)
        pop hl
        ld c,h
        ld h,a
        ld a,(row_margins)
        or a
        call z,doubt_cells
        ld a,BLANK_CELL
_cell:  cp (hl)
        jr nz,_clear
        inc l
        djnz _cell
        pop bc
        ret
_clear: ld (hl),a
        ld d,c
        ld e,l
        xor a
        fill_lines 7
        ld (de),a
        ld a,BLANK_CELL
        inc l
        djnz _cell
        else
        pop de
        srl b
        jr nc,_pairs
        ld c,d
        xor a
        fill_lines 7
        ld (de),a
        ld d,c
        inc e
_pairs: ld a,b
        or a
        call nz,clear_pairs
        endif
        pop bc
        ret
_wrapping:
        neg                     ; those for the next row
        ld e,a
        dec h
        ld a,h
        cp 3
        jr c,spaces_in_turn
        push de
        push hl
        ld a,l
        dec a
        call nz,print_spaces
        pop hl
        call row_position
        pop de
        ld a,e
        jp print_spaces

; spaces_in_turn: print spaces as any other characters.
; In: D = how many, 1 to 32.  Changes: AF, DE, HL.
spaces_in_turn:
        ld hl,_spaces
        jp print_keeping
_spaces:
        defs 32,' '
