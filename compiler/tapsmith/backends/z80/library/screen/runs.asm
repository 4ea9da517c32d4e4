; Drawing a run of characters in plain colours, by code that has the shapes in its instructions.
;
; link/font.py writes glyph_table, which leads from each code to a routine. A routine starts with
; BC at its code, D = the codes that are left and E = the table's page. Its first act is to turn to
; the other set, where HL is the cell's second line, B = H, C = 0, D = the attributes' page and
; E = the attribute. Most characters leave their top and bottom lines to the routine at IX, which
; need not clear them on cells that are known to be blank. The carry is set on such cells.

; put_run: draw a run and paint it, in the temporary colours. STATE_QUICK must hold, or
; STATE_MAY_BE_QUICK where draw_shapes is linked.
; In: HL = the first cell, and carry in the other AF if they are all blank. In the other set BC =
; address and D = length.  Out: it has turned to that set, where BC and D = what is left.
; Changes: all.
put_run:
        ld a,(screen_state)
        cpl
        and 1<<STATE_QUICK|1<<STATE_ROM_FONT
        jp nz,copy_run
        ld ix,glyph_edges
        if WITH_CELL_MAP
        cell_attribute_page_in_a h
        ld d,a
        add a,high (cell_map-ATTRIBUTE_FILE)
        ld (glyph_map_page),a
        ld b,h
        inc b
        ld h,a
        ld a,(row_margins)
        or a
        jr nz,_trusted
        push hl
        exx
        pop hl
        call doubt_cells
        exx
_trusted:
        else
        cell_attribute_page_in_a h
        ld d,a
        inc h
        ld b,h
        ex af,af'
        jr nc,_in_use
        ld ix,glyph_drawn
_in_use:
        endif
        ld a,(ATTR_T)
        ld e,a
        ld c,0
        exx
        ld e,high glyph_table
        jp next_glyph

; put_run [small]: the same, by copying from the font.
; Changes: all.
put_run:

; copy_run: put_run, for any font and any colours.
; Changes: all.
copy_run:
        push hl
        exx
        pop hl
        push hl
        ld ixl,d
        if WITH_DRAW_SHAPES
        ld a,(P_FLAG)
        and 5                   ; OVER and INVERSE
        jr z,_upright
        call draw_shapes
        jr _drawn
        endif
_upright:
        if WITH_PUT_RUN
        call draw_font_run
        else
        call draw_run
        endif
_drawn: pop hl
        ld a,ixl
        sub d
        ld e,a
        ld a,(screen_state)
        rrca
        jp c,paint_cells
        jp paint_any_colours

; draw_font_run: draw_run, which it beats in the program's own font as far as the first graphic.
; In: BC = address, D = length, HL = the first cell.  Out: BC and D = what is left.
; Changes: AF, BC, DE, HL.
draw_font_run:
        ld a,(screen_state+1)
        rla
        jp nc,draw_run
        push hl
        if WITH_CELL_MAP
        call forget_cells
        endif
        exx
        pop de
        ld bc,(CHARS)
        exx
_next:  ld a,(bc)
        add a,a
        jr c,_graphic
        cp 2*' '
        ret c
        exx
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,bc
        copy_glyph hl
        ld (de),a
        ld a,d
        sub 7
        ld d,a
        inc e
        exx
        inc bc
        dec d
        jp nz,_next
        ret
_graphic:
        exx
        push de
        exx
        pop hl
        jp draw_run

; glyph_edges: clear the lines below and above a character, and go on to the next.
; Changes: all.
glyph_edges:
        inc h
        ld (hl),c
glyph_top:
        ld h,b
        dec h
        ld (hl),c
glyph_drawn:
        paint_and_step WITH_CELL_MAP
next_glyph:
        ld a,(bc)
        if WITH_CELL_MAP
        add a,a
        jr c,_graphic
_entry: exx
        ld h,@glyph_map_page
        cp (hl)
        jp z,glyph_drawn
        cp 2*' '
        jr c,_control
        ld (hl),a
        ld h,b
        jp z,glyph_blank
        exx
        ld a,(bc)
        endif
        go_to_glyph
        if WITH_CELL_MAP
_control:
        exx
        ret
_graphic:
        sub 2*(FIRST_UDG-128)
        jr c,_block
        cp 2*(FIRST_TOKEN-FIRST_UDG)
        ret nc
        exx
        ld c,a
        ld a,(glyph_map_page)
        ld h,a
        ld (hl),UNKNOWN_CELL
        ld h,b
        ld a,c
        ld c,0
        jp graphic_shape
_block: inc a
        jp _entry
        endif

; glyph_space: draw a space. Without a map, it goes on to any that follow it.
; Changes: all.
glyph_space:
        exx
        if 1-WITH_CELL_MAP
        jp c,glyph_drawn
        endif
glyph_blank:
        dec h
        rept 7
        ld (hl),c
        inc h
        endm
        ld (hl),c
        if WITH_CELL_MAP
        jp glyph_drawn
        else
        paint_and_step 0
        ld a,(bc)
        cp ' '
        exx
        jp z,glyph_blank
        exx
        go_to_glyph
        endif

; glyph_block: draw a block graphic, once it has turned to the cell.
; In: A = the pixels of its top half, C = those of the other.  Changes: all.
glyph_block:
        dec h
        rept 4
        ld (hl),a
        inc h
        endm
        rept 3
        ld (hl),c
        inc h
        endm
        ld (hl),c
        ld c,0
        jp glyph_drawn

; glyph_in_rom: draw a character that has no routine of its own.
; Changes: all.
glyph_in_rom:
        ex af,af'
        ld a,(bc)
        add a,a
        ld l,a
        ld h,ROM_FONT_QUARTER
        add hl,hl
        add hl,hl
        push hl
        exx
        ex de,hl
        ex (sp),hl
        ex de,hl
        jp copy_shape

; glyph_udg: draw a user-defined graphic.
; Changes: all.
glyph_udg:
        ex af,af'
        ld a,(bc)
        exx
        sub FIRST_UDG
        add a,a
graphic_shape:
        add a,a
        add a,a
        push de
        ld de,(UDG)
        add a,e
        ld e,a
        jr c,_next_page
copy_shape:
        dec h
        rept 7
        ld a,(de)
        ld (hl),a
        inc de
        inc h
        endm
        ld a,(de)
        ld (hl),a
        pop de
        if 1-WITH_CELL_MAP
        ex af,af'
        endif
        jp glyph_drawn
_next_page:
        inc d
        jr copy_shape
