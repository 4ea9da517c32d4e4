; Macros for PLOT, DRAW and CIRCLE.

; Looks pixel (E, D) up, or gives report B. Leaves DE at its byte and HL at its bit. Changes A.
        macro look_up_pixel
        ld a,d
        cp 176
        jp nc,report_b
        ld l,a
        ld h,high pixel_tables
        follow_pixel_tables
        endm

; The same for a pixel that is on the screen, which becomes COORDS.
        macro start_plot
        ld h,high pixel_tables
        ld l,d
        ld (COORDS),de
        follow_pixel_tables
        endm

; The rest of those two, from HL at the entry for y.
        macro follow_pixel_tables
        ld d,(hl)
        inc h
        ld a,(hl)
        inc h
        ld l,e
        or (hl)
        ld e,a
        inc h
        endm

; Sets, flips, clears or leaves the pixel that has been looked up. Changes A.
        macro pixel_action,over,inverse
        if 1-over*inverse
        ld a,(de)
        if 1-over
        or (hl)
        endif
        if over+inverse
        xor (hl)
        endif
        ld (de),a
        endif
        endm

; Moves DE from the pixel that has been looked up to its attribute, in three bytes. Changes HL.
        macro pixel_attribute
        ld l,d
        inc h
        ld d,(hl)
        endm

; Plots (E, D) in the colours BC, as pen.asm has them. Leaves DE at the attribute. Changes A, HL.
        macro plot_coloured,over,inverse
        start_plot
        pixel_action over,inverse
        pixel_attribute
        ld a,(de)
        and b
        or c
        ld (de),a
        endm

; Makes some bits of the attribute in A black if another is set, and otherwise white.
        macro contrast,bits,lightness
        or bits
        bit lightness,a
        jr z,$+4
        xor bits
        endm

; Leaves HL at the byte of pixel (E, D) and A with its bit, or gives report B. Changes DE.
        macro find_pixel,in_line
        if in_line
        look_up_pixel
        ld a,(hl)
        ex de,hl
        endif
        if 1-in_line
        call pixel_address
        endif
        endm

; For a level line from bit C to pixel A, counting from that byte's first: C and D become its
; pixels in its first and last bytes, and B the bytes after the first, with zero if there are none.
        macro level_masks
        ld b,a
        and 7
        ld de,pixel_bits
        or e
        ld e,a
        ld a,(de)
        neg
        ld d,a
        ld a,c
        add a,a
        dec a
        ld c,a
        ld a,b
        rrca
        rrca
        rrca
        and 31
        ld b,a
        endm

; Makes HL the colours of lines, and A their switches. Changes HL.
        macro use_line_colours
        ld (line_colours),hl
        ld hl,lines_have_pen
        ld (hl),0
        ld hl,line_switches
        cp (hl)
        call nz,restyle_lines
        endm

; Gives in A the x that is E from L in direction C, or jumps if that is off the screen.
        macro end_of_line,off_screen
        rept 1
        local _right,_moved
        ld a,l
        bit 7,c
        jr z,_right
        sub e
        jr _moved
_right: add a,e
_moved: jp c,off_screen
        endm
        endm

; Turns the longer distance in E into the error after one step, with carry if that is diagonal.
        macro first_error
        ld a,e
        dec a
        srl a
        sub d
        ld e,a
        endm

; Goes to one of the unrolled loops, if they are there and would be quicker. Changes AF.
        macro if_long_line,unrolled
        if WITH_LINE_PIXELS
        ld a,(longest_in_loops)
        cp ixl
        jp c,unrolled
        endif
        endm

; Splits the signed distance in A, whose flags are set, as draw_line takes it. Changes A.
        macro side_magnitude,magnitude,sign
        ld sign,1
        jp p,$+7
        ld sign,255
        neg
        ld magnitude,a
        endm

; For circle_corners: a quarter of the corners, by adding or subtracting, and then their reflection.
        macro half_wave,subtracts
        rept 1
        local _corner,_reflect
        ld a,(circle_doubt)
        ld c,a
        ld a,(circle_quarter)
        ld b,a
        exx
        ld hl,circle_sines
        exx
_corner:
        exx
        ld a,e
        with_byte subtracts,0
        ld a,d
        with_byte subtracts,1
        ld b,a
        ld a,c
        with_byte subtracts,1
        exx
        ld (de),a
        inc de
        exx
        ld a,b
        exx
        cp c
        ret c
        djnz _corner
        ld h,d
        ld l,e
        ld a,(circle_quarter)
        ld b,a
_reflect:
        dec hl
        ld c,(hl)
        ex de,hl
        ld (hl),c
        ex de,hl
        inc de
        djnz _reflect
        endm
        endm

; Adds the byte at HL to A or subtracts it, with the carry unless it is the first, and moves HL on.
        macro with_byte,subtracts,carries
        if (1-subtracts)*(1-carries)
        add a,(hl)
        endif
        if (1-subtracts)*carries
        adc a,(hl)
        endif
        if subtracts*(1-carries)
        sub (hl)
        endif
        if subtracts*carries
        sbc a,(hl)
        endif
        inc hl
        endm

; The next seven are for lines.asm, which says what the registers hold.
; Draws the pixel, keeping A. The first byte and the third are patched.
        macro line_pixel
        ex af,af'
        ld a,(hl)
        or c
        ld (hl),a
        ex af,af'
        endm

; Gives the pixel's cell its colours. Changes A.
        macro paint_cell
        ld a,l
        exx
        ld l,a
        ld a,(hl)
        and d
        or e
        ld (hl),a
        exx
        endm

; Moves HL from just below a cell to the top of the next one down. Changes A.
        macro next_cell_row
        ld a,l
        add a,32
        ld l,a
        call c,line_next_third
        ld a,h
        sub 8
        ld h,a
        endm

; Moves the pixel's bit along, with carry if it leaves the byte.
        macro shift_pixel,left
        if left
        rlc c
        endif
        if 1-left
        rrc c
        endif
        endm

; A row of cells of a steep line. Each line of pixels takes LINE_STRIDE bytes.
        macro steep_lines,left,top,next_byte
        sub d
        jr nc,top+STEEP_PIXEL
        add a,e
        shift_pixel left
        jr nc,top+STEEP_PIXEL
        defb $2c+left           ; INC L or DEC L: the cell that it leaves has no pixel of the line
        line_pixel
        inc h
        rept 7
        local _straight_down
        sub d
        jr nc,_straight_down
        add a,e
        shift_pixel left
        call c,next_byte
_straight_down:
        line_pixel
        inc h
        endm
        ex af,af'
        paint_cell
        repeat_for_next_row top
        endm

; The same for a shallow line.
        macro shallow_lines,left,top,next_byte
        rept 8
        local _along
_along: line_pixel
        shift_pixel left
        call c,next_byte
        sub d
        jr nc,_along
        add a,e
        inc h
        endm
        ex af,af'
        rept 1
        local _painted
        bit 7-7*left,c          ; if it has just entered this cell, the cell has no pixel of the line
        jr nz,_painted
        paint_cell
_painted:
        endm
        repeat_for_next_row top
        endm

; Goes on to the next row of cells, and has the last row stop at IX. The error is in the other AF.
        macro repeat_for_next_row,top
        next_cell_row
        ex af,af'
        dec b
        jp nz,top
        ld (ix+0),OPCODE_RET
        jp top
        endm
