; Drawing characters and colouring their cells. A run is characters in one row, up to any control
; code or token. Its pixels are drawn first, and then its cells are painted.

PO_ATTR_CELL equ $0be8  ; PO-ATTR, once it has the attribute's address and the colours
ROM_FONT_QUARTER equ (CHAR_SET-256)/1024

; print_glyph: print a character on the upper screen, in any colours and any font.
; In: E.  Changes: AF, DE, HL.
print_glyph:
        call reach_cell
        ld a,e
        jr c,_room
        if WITH_HOLD_SCROLLS
        call ask_to_scroll
        ld a,e
        jp nc,print_by_rom
        call print_code
        res 0,(iy+FLAGS-ERR_NR) ; the question came after the ROM had noted any space
        ret
        else
        jp print_by_rom
        endif
_room:  ld (glyph_code+1),bc    ; not pushed, since the ROM's reports look on the stack
        ld bc,glyph_code
        ld (bc),a
        ld d,1
        call print_run
        ld bc,(glyph_code+1)
        ret

; glyph_code: a text of one character, and then the BC that print_glyph keeps.
glyph_code:
        defs 3

; print_run: print a run on the upper screen. It must start with a character that there is room for.
; In and out: BC = address, D = length.  Out: zero if none is left.  Changes: AF, BC, DE, HL.
print_run:
        ld hl,(S_POSN)
        ld a,l
        dec a
        cp d
        jr c,_fits
        ld a,d
_fits:  ld e,a
        push de
        ld d,a
        unless_runs WITH_DRAW_SHAPES,_not_quick
        push ix
        call write_run
        pop ix
        ld a,d
        pop de
        sub e
        add a,d
        ld d,a
        ret
_not_quick:
        if WITH_HOLD_SCROLLS
        ld a,(held_rows)
        or a
        jr z,_now
        call hold_run
        ld a,d
        pop de
        call count_run
        call pass_run
        call poll_scrolls
        inc d
        dec d
        ret
        endif
_now:   ld hl,(DF_CC)
        ld a,(P_FLAG)
        and 5                   ; OVER and INVERSE
        jr z,_upright
_shapes:
        if WITH_DRAW_SHAPES|WITH_HOLD_SCROLLS
        call draw_shapes
        jr _drawn
        else
        pop de
        jp run_by_rom
        endif
_upright:
        ld a,(screen_state)
        and 1<<STATE_MAY_BE_QUICK
        jr z,_shapes
        call draw_run
_drawn: ld a,d
        pop de
        call count_run
        call pass_run
        call paint_any_colours
        inc d
        dec d
        ret

; write_run: print_run, for a run that fits its row, in a state that allows put_run.
; In: BC = address, D = length, HL = S POSN.  Out: BC and D = what is left, and zero if none is.
; Changes: AF, BC, DE, HL, IX.
write_run:
        ld e,l
        if WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
        find_margin h
        push hl
        ld a,e
        sub 2
        test_margin
        else
        or a
        endif
        ex af,af'
        push de
        exx
        ld hl,(DF_CC)
        call put_run
        pop hl
        ld a,h
        sub d
        ld e,a
        ld a,l
        sub e
        ld (S_POSN),a
        if WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
        dec a
        pop hl
        narrow_margin
        endif
        ld a,(DF_CC)
        add a,e
        ld (DF_CC),a
        jr c,_next_third
_moved: note_last_code
        inc d
        dec d
        ret
_next_third:
        inc (iy+DF_CC+1-ERR_NR)
        jr _moved

; run_by_rom: have the ROM print the next code of a text.
; In and out: BC = address, D = length.  Out: zero if none is left.  Changes: AF, BC, D, HL.
run_by_rom:
        ld a,(bc)
        call print_by_rom
        inc bc
        dec d
        ret

; count_run: how much of a run was taken.
; In: A = the codes that it left, of E; D = the whole text's length.
; Out: A = the codes that it took, D = the length that remains.  Changes: AF, DE.
count_run:
        sub e
        ld e,a
        add a,d
        ld d,a
        xor a
        sub e
        ret

; pass_run: move the print position past a run.
; In: BC = its end, A = its length, not 0.  Out: E = its length, HL = its first cell.
; Changes: AF, E, HL.
pass_run:
        ld e,a
        note_last_code
        ld hl,S_POSN
        ld a,(hl)
        sub e
        ld (hl),a
        if WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
        find_margin (S_POSN+1)
        ld a,(S_POSN)
        dec a
        narrow_margin
        endif
        ld hl,(DF_CC)
        ld a,l
        add a,e
        ld (DF_CC),a
        ret nc
        inc (iy+DF_CC+1-ERR_NR)
        ret

; note_last_graphic: note_last_code for a run that ends in a graphic. Blocks leave FLAGS alone.
; In: BC = its end, E = its length.  Changes: AF.
note_last_graphic:
        push bc
        push de
_back:  dec bc
        ld a,(bc)
        and $f0
        cp FIRST_BLOCK
        jr nz,_found
        dec e
        jr nz,_back
        jr _done
_found: res 0,(iy+FLAGS-ERR_NR)
        ld a,(bc)
        cp ' '
        jr nz,_done
        inc (iy+FLAGS-ERR_NR)
_done:  pop de
        pop bc
        ret

; paint_any_colours: colour cells with the temporary colours, whatever they are.
; In: HL = the first cell, E = how many, 1 to 32.  Out: HL = the last attribute, with L one more.
; Changes: AF, E, HL.
paint_any_colours:
        ld a,(P_FLAG)
        and $50                 ; INK 9 and PAPER 9
        jr nz,_contrast
        ld a,(MASK_T)
        or a
        jr z,paint_cells
        push bc
        push de
        ld b,e
        cell_attribute_page h
        ld de,(ATTR_T)
_masked:
        masked_attribute
        inc l
        djnz _masked
        jr _end
; Neighbours are mostly alike, so the ROM is asked only when the old attribute changes.
_contrast:
        push bc
        push de
        ld b,e
        cell_attribute_page h
_ask:   ld c,(hl)
        ld de,(ATTR_T)
        call PO_ATTR_CELL
        ld e,(hl)
        jr _step
_next:  ld a,(hl)
        cp c
        jr nz,_ask
        ld (hl),e
_step:  inc l
        djnz _next
_end:   pop de
        pop bc
        ret

; paint_cells: colour cells with ATTR T.
; In: HL = the first cell, E = how many, 1 to 32.  Changes: AF, E, HL.
paint_cells:
        cell_attribute_page h
        ld a,32
        sub e
        add a,a
        ld (fill_skip),a
        ld a,(ATTR_T)
        defb $18                ; jr
fill_skip: writable 1
        defb 0
fill_32:
        rept 32
        ld (hl),a
        inc l
        endm
        ret

; draw_run: draw a run's pixels, with neither OVER nor INVERSE, given the font's limit.
; In: BC = address, D = length, HL = the first cell.  Out: BC and D = what is left.
; Changes: AF, BC, DE, HL.
draw_run:
        ld a,(screen_state+1)
        ld e,a
        ld a,h
        if WITH_CELL_MAP
        exx
        ld b,a
        ld d,a
        ld c,ROM_FONT_QUARTER
        exx
        rrca
        rrca
        rrca
        add a,(high cell_map)-(high DISPLAY_FILE)/8
        ld h,a
        ld a,(row_margins)      ; 32 if the map can be trusted
        add a,a
        inc a
        cp e
        call nz,doubt_cells
        else
        push hl
        exx
        pop de
        ld b,a
        ld c,ROM_FONT_QUARTER
        exx
        endif
; Here E = the font's limit, and HL points into any map. In the other set DE = the cell and B = D.
_next:  ld a,(bc)
        add a,a
        jr c,_graphic
        if WITH_CELL_MAP
        cp (hl)
        jr nz,_changed
_same:  inc l
        inc bc
        dec d
        jp nz,_next
        ret
        endif
_changed:
        cp e
        jr c,_not_rom_glyph
        turn_to_cell WITH_CELL_MAP,a
        ld l,a
        ld h,c
        add hl,hl
        add hl,hl
        copy_glyph l
_last:  ld (de),a
        turn_to_text WITH_CELL_MAP
        jp nz,_next
        ret
_not_rom_glyph:
        cp 2*' '
        ret c
        bit 7,e
        jr nz,_own_font
_space: turn_to_cell WITH_CELL_MAP,a
        xor a
        fill_lines 7
        ld (de),a
        turn_to_text WITH_CELL_MAP
        ret z
        if 1-WITH_CELL_MAP
        ld a,(bc)
        cp ' '
        jp z,_space
        endif
        jp _next
_own_font:
        turn_to_cell WITH_CELL_MAP,UNKNOWN_CELL
        ld hl,(CHARS)
_index: push de
        ex de,hl
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,de
        pop de
        copy_glyph hl
        jp _last
_graphic:
        sub 2*(FIRST_UDG-128)
        jr c,_block
        cp 2*(FIRST_TOKEN-FIRST_UDG)
        ret nc
        turn_to_cell WITH_CELL_MAP,UNKNOWN_CELL
        ld hl,(UDG)
        jp _index
_block:
        if WITH_CELL_MAP
        inc a
        cp (hl)
        jr z,_same
        endif
        turn_to_cell WITH_CELL_MAP,a
        call draw_block
        jp _last

; draw_cell: draw a character in ATTR T, and note it in FLAGS. STATE_MAY_BE_QUICK must hold.
; In: L = its code, DE = the cell.  Changes: AF, DE, HL.
draw_cell:
        ld h,d
        cell_attribute_page d
        ld a,(ATTR_T)
        ld (de),a

; draw_painted_cell: the same, for a cell that has its colours.
; In: L = the code, H = the cell's page, DE = its attribute.  Changes: AF, DE, HL.
draw_painted_cell:
        if WITH_CELL_MAP
        ld a,d
        add a,high (cell_map-ATTRIBUTE_FILE)
        ld d,a
        endif
        sla l
        jr c,_graphic
        ld a,(screen_state+1)
        cp l
        jr nc,_not_rom_glyph
        res 0,(iy+FLAGS-ERR_NR)
        skip_if_same WITH_CELL_MAP
        ld h,ROM_FONT_QUARTER
        add hl,hl
        add hl,hl
        copy_glyph l
        ld (de),a
        ret
_not_rom_glyph:
        set 0,(iy+FLAGS-ERR_NR)
        rla
        jr c,_own_font
        skip_if_same WITH_CELL_MAP
        xor a
        fill_lines 7
        ld (de),a
        ret
_own_font:
        ld a,l
        cp 2*' '
        push bc
        ld bc,(CHARS)
        jr z,_index
_not_space:
        res 0,(iy+FLAGS-ERR_NR)
_index:
        if WITH_CELL_MAP
        ld a,UNKNOWN_CELL
        ld (de),a
        endif
        ld d,h
        ld h,0
        add hl,hl
        add hl,hl
        add hl,bc
        pop bc
        copy_glyph hl
        ld (de),a
        ret
_graphic:
        ld a,l
        sub 2*(FIRST_UDG-128)
        ld l,a
        jr c,_block
        push bc
        ld bc,(UDG)
        jr _not_space
_block: inc l
        skip_if_same WITH_CELL_MAP
        ld a,l
        call draw_block
        ld (de),a
        ret

; draw_block: draw a block graphic, but for its last line.
; In: bits 1 to 4 of A = its quarters, DE = the cell.  Out: DE = its last line, A = the pixels.
; Changes: AF, D, HL.
draw_block:
        rrca
        ld l,a
        block_half l,h
        fill_lines 4
        block_half l,h
        fill_lines 3
        ret
