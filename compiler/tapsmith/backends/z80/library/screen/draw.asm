; DRAW, for straight lines. pen.asm says what colours and switches are.

DRAW_STEPS equ $24ba    ; DRAW-LINE, once it has the distances

; draw_plain [small]: the same, by the ROM.
; In: E = |dx|, D = |dy|, C and B = their signs, 1 or 255.  Changes: all.
draw_plain:
        call graphics_open
        jr draw

; draw_plain: a DRAW statement that has no colour items.
; In: E = |dx|, D = |dy|, C and B = their signs, 1 or 255.  Changes: all.
draw_plain:
        call open_permanent
        jr draw_switched

; draw [small]: the same, by the ROM.
; In: E = |dx|, D = |dy|, C and B = their signs, 1 or 255.  Changes: all.
draw:
        call line_by_rom
        jp TEMPS

; draw: finish a DRAW statement.
; In: E = |dx|, D = |dy|, C and B = their signs, 1 or 255.  Changes: all.
draw:
        call temporary_colours
        call draw_switched
        jp reset_colours

; line_in_temporary: have draw_line use the temporary colours.
; Changes: AF, HL.
line_in_temporary:
        call temporary_colours

; set_line_colours: have draw_line use these colours and switches.
; In: HL, A.  Changes: AF, HL.
set_line_colours:
        use_line_colours
        ret

; draw_sides: finish a DRAW whose arc was worked out while compiling.
; In: DE, BC = a text of signed bytes: each side's dx and dy.  Changes: all.
draw_sides:
        call line_in_temporary
        ld (sides_left),bc
_side:  ex de,hl
        ld a,(hl)
        inc hl
        or a
        side_magnitude e,c
        ld a,(hl)
        inc hl
        ld (side_next),hl
        or a
        side_magnitude d,b
        call draw_line
        ld de,(side_next)
        ld hl,(sides_left)
        dec hl
        dec hl
        ld (sides_left),hl
        ld a,h
        or l
        jr nz,_side
        jp reset_colours

; side_next: where draw_sides has got to, and the bytes that are left.
side_next:
        defs 2
sides_left:
        defs 2

; line_by_rom: have the ROM draw a line, or as much of it as comes before report B.
; In: E = |dx|, D = |dy|, C and B = their signs, 1 or 255.  Changes: all.
line_by_rom:
        call enter_rom
        push bc
        push de
        pop bc
        pop de
        jp DRAW_STEPS

; line_in_colours: line_by_rom, in the colours that draw_line has.
; In: E = |dx|, D = |dy|, C and B = their signs, 1 or 255.  Changes: all.
line_in_colours:
        ld hl,(ATTR_T)
        ld (line_saved),hl
        ld hl,(line_colours)
        ld (ATTR_T),hl
        ld a,(P_FLAG)
        ld (line_saved+2),a
        and $aa
        ld hl,line_switches
        or (hl)
        ld (P_FLAG),a
        call line_by_rom
        ld hl,(line_saved)
        ld (ATTR_T),hl
        ld a,(line_saved+2)
        ld (P_FLAG),a
        ret

; line_colours: the colours of lines, and the temporary ones while the ROM draws in those.
line_colours:
        defs 2
line_saved:
        defs 3

; lines_have_pen: not 0 while the pen is ready, and lines have its colours and switches.
lines_have_pen:
        defs 1

; line_switches: the switches of lines. It is kept with the code that is patched to match it, so
; that the two are SAVEd together.
line_switches: writable 1
        defb 0

; draw_ready: draw_plain, by the pen.
; In: E = |dx|, D = |dy|, C and B = their signs, 1 or 255.  Changes: all.
draw_ready:
        if WITH_PREPARE_PEN
        ld a,(lines_have_pen)
        or a
        jp nz,draw_line
        ld a,(pen_switches)
        or a
        call m,prepare_pen
        and 255-PEN_UNKNOWN
        ld hl,(pen_colours)
        call set_line_colours
        ld a,1
        ld (lines_have_pen),a
        jp draw_line
        else
        jp draw_plain
        endif

; draw_switched: a line in given colours, once the margins are given up.
; In: as for draw_line, with HL = the colours and A = the switches.  Changes: all.
draw_switched:
        use_line_colours

; draw_line [small]: the same, by the ROM.
; In: E = |dx|, D = |dy|, C and B = their signs, 1 or 255.  Changes: all.
draw_line:
        jr line_in_colours
restyle_lines:
        ld (hl),a
        ret

; draw_line: draw the ROM's line from COORDS, in line_colours.
; A level line is drawn from left to right, and any other down the screen. One that goes up is drawn
; from its far end, with the error term running backwards, which picks the same pixels.
; In: E = |dx|, D = |dy|, C and B = their signs, 1 or 255.  Changes: all.
draw_line:
        ld hl,(COORDS)
        ld a,h
        cp 176
        jr nc,_off_screen
        inc d
        dec d
        jp z,_level
        bit 7,b
        jr nz,_down
        add a,d
        jr c,_off_screen
        cp 176
        jr nc,_off_screen
        inc e
        dec e
        jp z,_upright_up
        ld h,a
        end_of_line _off_screen
        ld l,a
        ld (COORDS),hl
        ld a,c
        cpl
        ld c,a
        ld a,e
        cp d
        jr c,_steep_up
        ld ixl,e
        srl e
        jp _shallow
_off_screen:
        jp line_in_colours
_steep_up:
        ld e,d
        ld d,a
        ld ixl,e
        srl e
        jp _steep
_down:  sub d
        jr c,_off_screen
        inc e
        dec e
        jp z,_upright_down
        ex af,af'
        end_of_line _off_screen
        ld (COORDS),a
        ex af,af'
        ld (COORDS+1),a
; The pixel at COORDS is not part of the line, so take one step.
        ld a,e
        cp d
        jr nc,_shallow_down
        ld e,d
        ld d,a
        ld ixl,e
        dec h
        first_error
        jr nc,_steep
        add a,ixl
        ld e,a
        ld a,l
        add a,c
        ld l,a
_steep: rl c
        ex af,af'
        call _start
        if_long_line line_pixels
        call _paint
        call _count_rows
        ex af,af'
        jp c,_steep_left
        jp _steep_right
_shallow_down:
        ld ixl,e
        first_error
        jr nc,_stepped
        add a,ixl
        ld e,a
        dec h
_stepped:
        ld a,l
        add a,c
        ld l,a
_shallow:
        rl c
        ex af,af'
        call _start
        if_long_line long_shallow
        call _paint
        ld b,ixl
        ex af,af'
        jr c,_left_pixel
        jp _right_pixel

; In the loops HL and C = the pixel, IXL = the longer distance, D = the shorter and E = the error.
; In the other set H = the attributes' page and DE = the colours.
; Shallow lines. B counts their pixels.
_right_step:
        ld a,e
        sub d
        jr c,_right_down
        ld e,a
_right_across:
        rrc c
        jr c,_right_byte
_right_pixel: writable 3
        ld a,(hl)
        or c
        nop
        ld (hl),a
        djnz _right_step
        ret
_right_down:
        add a,ixl
        ld e,a
        inc h
        ld a,h
        and 7
        jp nz,_right_across
        rrc c
        adc a,l
        ld l,a
        call _row_below
        jp _right_pixel
_right_byte:
        inc l
        call _paint
        jp _right_pixel

_left_step:
        ld a,e
        sub d
        jr c,_left_down
        ld e,a
_left_across:
        rlc c
        jr c,_left_byte
_left_pixel: writable 3
        ld a,(hl)
        or c
        nop
        ld (hl),a
        djnz _left_step
        ret
_left_down:
        add a,ixl
        ld e,a
        inc h
        ld a,h
        and 7
        jp nz,_left_across
        rlc c
        sbc a,a
        add a,l
        ld l,a
        call _row_below
        jp _left_pixel
_left_byte:
        dec l
        call _paint
        jp _left_pixel

; Steep lines. B counts their pixels in this row of cells, and IXH those in the rows below.
_steep_right: writable 3
        ld a,(hl)
        or c
        nop
        ld (hl),a
        inc h
        ld a,e
        sub d
        jr c,_steep_right_across
        ld e,a
        djnz _steep_right
_steep_right_row:
        call _next_row
        jp _steep_right
_steep_right_across:
        add a,ixl
        ld e,a
        rrc c
        jr c,_steep_right_byte
        djnz _steep_right
        jr _steep_right_row
_steep_right_byte:
        inc l
        dec b
        jr z,_steep_right_row
        call _paint
        jp _steep_right

_steep_left: writable 3
        ld a,(hl)
        or c
        nop
        ld (hl),a
        inc h
        ld a,e
        sub d
        jr c,_steep_left_across
        ld e,a
        djnz _steep_left
_steep_left_row:
        call _next_row
        jp _steep_left
_steep_left_across:
        add a,ixl
        ld e,a
        rlc c
        jr c,_steep_left_byte
        djnz _steep_left
        jr _steep_left_row
_steep_left_byte:
        dec l
        dec b
        jr z,_steep_left_row
        call _paint
        jp _steep_left

_last_row:
        add a,b
        jr z,_finished
        ld b,a
        xor a
        jr _rows_left
_finished:
        pop hl                  ; leave the loop that called _next_row
        ret
_next_row:
        ld b,8
        ld a,ixh
        sub b
        jr c,_last_row
_rows_left:
        ld ixh,a
; H has just stepped off the bottom of a cell.
_row_below:
        ld a,l
        add a,32
        ld l,a
        jr c,_next_third
        ld a,h
        sub 8
        ld h,a
_paint: ld a,l
        exx
        ld l,a
        ld a,(hl)
        and d
        or e
_painted: writable 3
        ld (hl),a
        exx
        ret
_next_third:
        exx
        inc h
        exx
        jr _paint
_contrasting_ink:
        contrast $07,5
        ld (hl),a
        exx
        ret
_contrasting:
        ld (hl),a
        push de
        ld a,(line_switches)
        call contrast_attribute
        pop de
        exx
        ret

_count_rows:
        ld a,h
        cpl
        and 7
        inc a
        ld b,a
        ld a,ixl
        sub b
        ld ixh,a
        ret nc
        ld b,ixl
        ld ixh,0
        ret

_upright_down:
        ld (COORDS+1),a
        dec h
        jr _upright
_upright_up:
        ld (COORDS+1),a
        ld h,a
_upright:
        ld ixl,d
        call _start
        if_long_line long_upright
        call _paint
        call _count_rows
_upright_pixel: writable 3
        ld a,(hl)
        or c
        nop
        ld (hl),a
        inc h
        djnz _upright_pixel
        ld a,ixh
        or a
        ret z
        call _next_row
        jp _upright_pixel

; A level line is drawn a byte at a time, and its cells are painted first.
_level: inc e
        dec e
        ret z
        end_of_line _off_screen
        ld (COORDS),a
        inc l
        bit 7,c
        jr z,_leftmost
        ld l,a
_leftmost:
        ld a,l
        and 7
        dec e
        add a,e
        ld e,a
        call _start
        ld a,e
        level_masks
        jr nz,_several
        call _paint
_last_byte:
        ld a,c
        and d
        ld c,a
_level_end: writable 3
        ld a,(hl)
        or c
        nop
        ld (hl),a
        ret
_several:
        ld a,(line_switches)
        ld e,a
        and $50
        jr nz,_contrasting_cells
        ld a,b
        exx
        ld b,a
        inc b
        exx
        ld a,l
        exx
        ld l,a
_cell:  ld a,(hl)
        and d
        or e
        ld (hl),a
        inc l
        djnz _cell
        exx
_cells_painted:
        inc e
        dec e
        jr z,_solid
_level_byte: writable 3
        ld a,(hl)
        or c
        nop
        ld (hl),a
        inc l
        ld c,255
        djnz _level_byte
        jr _last_byte
_solid: ld a,(hl)
        or c
        ld c,255
_fill:  ld (hl),a
        ld a,c
        inc l
        djnz _fill
        jr _last_byte
_contrasting_cells:
        push bc
        push hl
        inc b
_contrasting_cell:
        call _paint
        inc l
        djnz _contrasting_cell
        pop hl
        pop bc
        jr _cells_painted

; Turns x and y in L and H into the pixel, and sets up the other registers.
_start: if WITH_PIXEL_ADDRESS
        ld a,l
        ld l,h
        ld h,high pixel_tables
        ld b,(hl)
        inc h
        ld c,(hl)
        inc h
        ld l,a
        ld a,(hl)
        or c
        inc h
        ld c,(hl)
        ld l,b
        inc h
        ld h,(hl)
        ld l,a
        ld a,h
        ld h,b
        else
        push de
        ex de,hl
        call pixel_address
        pop de
        ld c,a
        ld b,h
        attribute_page b
        endif
        exx
        ld h,a
        ld de,(line_colours)
        exx
        ret

; The switches in A are patched into the loops, and only when they change. HL is at line_switches.
restyle_lines:
        xor (hl)
        push af                 ; those that have changed
        xor (hl)
        ld (hl),a
        ld hl,OPCODE_OR_C
        rra
        jr nc,_not_over
        ld l,OPCODE_XOR_C
_not_over:
        bit 1,a
        jr z,_styled
        ld h,OPCODE_XOR_C       ; which undoes OVER's, or clears what has been set
_styled:
        ld (_right_pixel+1),hl
        ld (_left_pixel+1),hl
        ld (_steep_right+1),hl
        ld (_steep_left+1),hl
        ld (_upright_pixel+1),hl
        ld (_level_byte+1),hl
        ld (_level_end+1),hl
        if WITH_LINE_PIXELS
        and $54/2
        ld h,SHORTEST_UNROLLED-1
        jr z,_limited
        ld h,255
_limited:
        ld (line_opcode),hl
        endif
        pop af
        and $50
        ret z
        ld a,(line_switches)
        ld hl,_endings+6
        bit 6,a
        jr nz,_ending
        ld hl,_endings+3
        bit 4,a
        jr nz,_ending
        ld hl,_endings
_ending:
        push de
        push bc
        ld de,_painted
        ld bc,3
        ldir
        pop bc
        pop de
        ret
_endings:
        ld (hl),a
        exx
        ret
        jp _contrasting_ink
        jp _contrasting
