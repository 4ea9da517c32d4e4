; Runs of instructions that are written in line, because a call would cost too much.

; Stores N, in line.
        macro store_number,place
        ld (place),a
        ld (place+1),hl
        ld (place+3),de
        endm

; Loads N, in line.
        macro load_number,place
        ld a,(place)
        ld hl,(place+1)
        ld de,(place+3)
        endm

; Makes a pair of the float N and another, which is at a fixed place.
        macro pair_with,place
        ld b,a
        exx
        ld bc,(place-1)
        ld hl,(place+1)
        ld de,(place+3)
        endm

; In fill_sixteenths, adds the step to the sum in A, the shadow HL and HL, which is then an entry.
        macro next_sixteenth,entry
        add hl,de
        ld (sixteenths+16*(entry)),hl
        exx
        adc hl,de
        ld (sixteenths+16*(entry)+2),hl
        exx
        adc a,c
        ld (sixteenths+16*(entry)+4),a
        endm

; The same for five entries in turn.
        macro five_sixteenths,first
        next_sixteenth first
        next_sixteenth first+1
        next_sixteenth first+2
        next_sixteenth first+3
        next_sixteenth first+4
        endm

; Multiplies a number in memory by another, which has a table of sixteenths if there is room.
        macro times_steady,number,factor,table
        load_number number
        if WITH_SHORT_CUTS
        ld bc,table+FACTOR
        call multiply_by_sixteenths
        else
        ld bc,factor
        call num_multiply
        endif
        endm

; Makes L the place in `sixteenths` for a nibble of a shadow register, plus an offset. Changes A.
        macro find_sixteenth,digits,is_low,offset
        exx
        ld a,digits
        exx
        rept 4*is_low
        add a,a
        endm
        if 1-is_low
        and $f0
        endif
        if offset
        or offset
        endif
        ld l,a
        endm

; Adds the byte at HL to a register, with the carry unless it is the first, and moves L on.
        macro add_from_row,total,carries
        ld a,total
        if carries
        adc a,(hl)
        else
        add a,(hl)
        endif
        ld total,a
        inc l
        endm

; Gives in A the byte at HL plus the carry.
        macro end_row
        ld a,(hl)
        adc a,0
        endm

; Gives in ABCDE the top five bytes of the sum of the multiples for one nibble of each byte of the
; shadow DEHL. H is the page of `sixteenths`. Changes L.
        macro add_nibbles,is_low
        find_sixteenth l,is_low,3
        ld e,(hl)
        inc l
        ld d,(hl)
        find_sixteenth h,is_low,2
        add_from_row e,0
        add_from_row d,1
        end_row
        ld c,a
        find_sixteenth e,is_low,1
        add_from_row e,0
        add_from_row d,1
        add_from_row c,1
        end_row
        ld b,a
        find_sixteenth d,is_low,0
        add_from_row e,0
        add_from_row d,1
        add_from_row c,1
        add_from_row b,1
        end_row
        endm

; A step of sum_series: keeps N in `this`, and makes the next term. Zero if that is the last.
        macro series_term,this,before
        store_number this
        if WITH_SHORT_CUTS
        ld bc,sixteenths+FACTOR
        call multiply_by_sixteenths
        else
        ld bc,series_argument
        call multiply_numbers
        endif
        pair_with before
        flip_sign
        call float_add_any
        ld b,a
        exx
        ld hl,(series_next)
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push de
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        ld (series_next),hl
        pop hl
        push bc
        call float_add_any
        pop bc
        inc c
        dec c
        endm

; Fetches the number whose address is on the stack as a float; or jumps, with an integer in DE.
        macro fetch_float,if_integer
        pop hl
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc b
        dec b
        jr z,if_integer
        inc hl
        ld c,(hl)
        inc hl
        ld h,(hl)
        ld l,c
        ex de,hl
        endm

; Fetches the integer of the number at BC into two registers.
        macro fetch_integer,upper,lower
        inc bc
        ld a,(bc)
        ld lower,a
        inc bc
        ld a,(bc)
        ld upper,a
        endm

; Stores DEHL from BC upwards. Changes A and BC.
        macro store_at_bc
        ld a,l
        ld (bc),a
        inc bc
        ld a,h
        ld (bc),a
        inc bc
        ld a,e
        ld (bc),a
        inc bc
        ld a,d
        ld (bc),a
        endm

; Complements HL. Changes A.
        macro complement_hl
        ld a,h
        cpl
        ld h,a
        ld a,l
        cpl
        ld l,a
        endm

; For so many low bits of B: adds CDE to AHL if the bit is set, and shifts AHL right.
        macro multiply_bits,count
        rept count
        local _shift
        rr b
        jr nc,_shift
        add hl,de
        adc a,c
_shift:
        rra
        rr h
        rr l
        endm
        endm

; Given HL at the square of A in `squares`, makes HL (A+E)^2 - A^2. Changes A and DE.
        macro subtract_squares
        add a,e
        ld e,a
        ld d,h
        ld a,(de)
        sub (hl)
        inc d
        inc h
        ld h,(hl)
        ld l,a
        ld a,(de)
        sbc a,h
        ld h,a
        endm

; Drops the lowest byte of BCDE plus the five-byte multiple that a shadow register picks from the
; table at page H. The last row pushes the byte that it drops. Changes A and L.
        macro add_multiple,digit,is_last
        exx
        ld a,digit
        exx
        ld l,a
        ld a,e
        add a,(hl)
        if is_last
        push af
        endif
        add_next_page d,e
        add_next_page c,d
        add_next_page b,c
        add_next_page 0,b
        if 1-is_last
        rept 4
        dec h
        endm
        endif
        endm

; Moves HL on by a page, and adds with carry what is there.
        macro add_next_page,addend,result
        inc h
        ld a,addend
        adc a,(hl)
        ld result,a
        endm

; Moves HL on by a byte, and adds with carry what is there to a register. Changes A.
        macro add_next_byte,total
        inc hl
        ld a,total
        adc a,(hl)
        ld total,a
        endm

; Makes the byte after HL the sum of that at HL, another and the carry. Moves HL on by a page.
        macro next_multiple,addend
        ld a,(hl)
        adc a,addend
        inc l
        ld (hl),a
        dec l
        inc h
        endm

; shift_right in line, by A places, which are at least 5 and are in B too. It goes on to `done`, or
; to `near` with fewer than 5 places left in B. Changes C.
        macro shift_far,near,done
        rept 1
        local _again,_six,_seven,_bytes,_more,_beyond
_again:
        sub 8
        jr nc,_bytes
        inc a
        jr z,_seven
        inc a
        jr z,_six
        xor a
        double_into_a
_six:
        double_into_a
_seven:
        double_into_a
        rl l
        ld l,h
        ld h,e
        ld e,d
        ld d,a
        jp done
_bytes:
        ld c,l
        ld l,h
        ld h,e
        ld e,d
        ld d,0
        jr nz,_more
        rl c
        jp done
_more:
        ld b,a
        cp 5
        jp c,near
        cp 25
        jr c,_again
        call shift_right
        jp done
        endm
        endm

; Doubles ADEHL.
        macro double_into_a
        add hl,hl
        rl e
        rl d
        rla
        endm

; In divide_short_byte, notes a 1 in the quotient and finds the next bit. It jumps if that is 0.
        macro after_one,place,if_zero
        set place,b
        add hl,hl
        rla
        sbc hl,de
        sbc a,c
        jr c,if_zero
        endm

; The same after a 0. It jumps if the next bit is 1.
        macro after_zero,if_one
        add hl,hl
        rla
        add hl,de
        adc a,c
        jr c,if_one
        endm

; One bit of a long division by E. A is the remainder, and `digit` turns into the quotient.
        macro divide_bit,digit
        sla digit
        rla
        cp e
        jr c,$+4
        sub e
        inc digit
        endm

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

; Makes HL the address of the rough slot A. Changes AF and DE.
        macro find_rough_slot
        add a,a
        ld e,a
        add a,a
        add a,e
        ld e,a
        ld d,0
        ld hl,rough_slots
        add hl,de
        endm

; Exchanges a rough operand's magnitude and exponent with the number's. Changes HL.
        macro exchange_rough_operand
        ld hl,(rough_value)
        ld (rough_value),de
        ex de,hl
        ld hl,(rough_value+2)
        ld (rough_value+2),bc
        ld b,h
        ld c,l
        endm

; Jumps unless the float N is from 1 up to 256, as a coordinate or a subscript mostly is.
        macro if_not_small,otherwise
        bit 7,d
        jr nz,otherwise
        cp $81
        jr c,otherwise
        cp $89
        jr nc,otherwise
        endm

; Rounds such a float into A, with carry if that is 256. Changes DE.
        macro round_small
        rept 1
        local _halve,_counted
        set 7,d
        rl e
        ld e,a
        ld a,d
        jr _counted
_halve: srl a
        inc e
_counted:
        bit 3,e                 ; the exponent has reached $88
        jr z,_halve
        adc a,0
        endm
        endm

; Shifts DEHL right.
        macro halve_mantissa
        srl d
        rr e
        rr h
        rr l
        endm

; Changes the sign of a float.
        macro flip_sign
        rl d
        ccf
        rr d
        endm

; Sets the top bits of a pair's mantissas, and puts the sign of their product in bit 7 of B.
        macro scale_sign
        ld a,d
        set 7,d
        product_sign
        endm

; The same for the shadow mantissa alone, given the other's top byte in A.
        macro product_sign
        exx
        xor d
        set 7,d
        exx
        and $80
        or b
        ld b,a
        endm

; Fetches the text of the variable at HL, leaving HL at its fourth byte.
        macro fetch_text
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        endm

; Copies the glyph at HL down the cell at DE, all but the last byte, which is left in A.
        macro copy_glyph,step
        rept 7
        ld a,(hl)
        ld (de),a
        inc step
        inc d
        endm
        ld a,(hl)
        endm

; Draws the shape at DE down the cell at HL, and returns.
        macro draw_shape,step,inverse,over
        rept 7
        draw_shape_line inverse,over
        inc step
        inc h
        endm
        draw_shape_line inverse,over
        ret
        endm

; One line of that.
        macro draw_shape_line,inverse,over
        ld a,(de)
        if inverse
        cpl
        endif
        if over
        xor (hl)
        endif
        ld (hl),a
        endm

; Sets the top lines of the cell at DE to A, and moves DE down past them.
        macro fill_lines,count
        rept count
        ld (de),a
        inc d
        endm
        endm

; Sets the cell at DE and the next to A, going down one and up the other, and moves DE past them.
        macro clear_pair
        fill_lines 7
        ld (de),a
        inc e
        rept 7
        ld (de),a
        dec d
        endm
        ld (de),a
        inc e
        endm

; Turns the high byte of a pixel's address into that of its attribute.
        macro attribute_page,page
        ld a,page
        rrca
        rrca
        rrca
        and 3
        or high ATTRIBUTE_FILE
        ld page,a
        endm

; The same, for the top line of a cell.
        macro cell_attribute_page,page
        cell_attribute_page_in_a page
        ld page,a
        endm

; The same, but it leaves the result in A.
        macro cell_attribute_page_in_a,page
        ld a,page
        rrca
        rrca
        rrca
        or $50
        endm

; The same, for the line just below a cell, eight pages on.
        macro attribute_page_above,page
        ld a,page
        rrca
        rrca
        rrca
        add a,$50-1
        ld page,a
        endm

; In runs.asm, paints the cell, and turns to the next code. It returns if there is none.
        macro paint_and_step,mapped
        ld h,d
        ld (hl),e
        if 1-mapped
        ld h,b
        endif
        inc l
        exx
        inc bc
        dec d
        ret z
        endm

; In runs.asm, jumps to the routine for the code in A.
        macro go_to_glyph
        ld l,a
        ld h,e
        ld a,(hl)
        inc h
        ld h,(hl)
        ld l,a
        jp (hl)
        endm

; Turns the row in A and D, and the column in E, into the address of that cell in DE.
        macro cell_address
        rrca
        rrca
        rrca
        and $e0
        or e
        ld e,a
        ld a,d
        and $18
        or high DISPLAY_FILE
        ld d,a
        endm

; As cell_address for row D and column E, which wrap as they do in SCREEN$. Changes A.
        macro find_cell
        ld a,d
        rrca
        rrca
        rrca
        and $e0
        xor e
        ld e,a
        ld a,d
        and $18
        or high DISPLAY_FILE
        ld d,a
        endm

; Zero if the font is the ROM's. Changes A and HL.
        macro test_rom_font
        ld hl,(CHARS)
        ld a,h
        xor high (CHAR_SET-256)
        or l
        endm

; Makes HL the address of character A in the ROM's font. Changes A.
        macro rom_glyph
        add a,a
        ld l,a
        ld h,(CHAR_SET-256)/1024
        add hl,hl
        add hl,hl
        endm

; Gives in A a hash of the eight lines from HL, which is the same for their inverse. Changes C, HL.
        macro hash_glyph,step
        ld c,(hl)
        xor a
        rept 6
        inc step
        rlca
        xor (hl)
        xor c
        endm
        ld c,a
        rlca
        rlca
        xor c
        and GLYPH_HASHES-1
        endm

; Notes in FLAGS whether the code before BC is a space, so that a keyword needs none of its own.
; E is how many were printed, and is not 0. Changes AF.
        macro note_last_code
        dec bc
        ld a,(bc)
        inc bc
        add a,a
        jr c,_last_graphic
        res 0,(iy+FLAGS-ERR_NR)
        cp 2*' '
        jr nz,_last_noted
        inc (iy+FLAGS-ERR_NR)
_last_graphic:
        call c,note_last_graphic
_last_noted:
        endm

; The same, for the D codes at BC before they are drawn. HL is their end. Changes AF, E and HL.
        macro note_code_ahead
        dec hl
        ld a,(hl)
        add a,128-' '-1         ; this overflows for the characters of the font, but for a space
        jp pe,_letter_ahead
        call note_graphic_ahead
        jr _noted_ahead
_letter_ahead:
        res 0,(iy+FLAGS-ERR_NR)
_noted_ahead:
        endm

; Takes the text after a call as BC = address and D = length, and steps the return address past it.
        macro skip_inline_text
        pop bc
        ld a,(bc)
        inc bc
        ld d,a
        ld l,a
        ld h,0
        add hl,bc
        push hl
        endm

; Gives the attribute in A, whose ink is black, white ink if its paper is dark.
        macro contrast_ink
        bit 5,a
        jr nz,$+4
        or 7
        endm

; Jumps unless the state lets put_run be used. Without draw_shapes that takes plain colours.
; Changes AF.
        macro unless_runs,shapes,otherwise
        ld a,(screen_state)
        and 1<<STATE_QUICK|shapes<<STATE_MAY_BE_QUICK
        jr z,otherwise
        endm

; Makes a signed byte its magnitude. Changes AF.
        macro drop_sign,register
        xor a
        sub register
        jp m,$+4
        ld register,a
        endm

; Gives a PRINT its opening, but does not look for BREAK. Changes AF.
        macro open_quickly
        ld a,(screen_state)
        rrca
        ld a,(ATTR_P)
        call nc,open_keeping_hl
        ld (ATTR_T),a
        endm

; Moves the print position past D characters, or to the next row if `ends`, and narrows the margin.
; It jumps to `_unusual` unless they fit. The other AF has the carry for put_run. Changes AF, E, HL.
        macro claim_cells,ends,margins,shapes
        unless_runs shapes,_unusual
        ld hl,(S_POSN)
        ld a,h
        cp 3
        jr c,_unusual
        ld a,l
        scf
        sbc a,d
        jr c,_unusual
        ld e,a
        if ends
        dec h
        ld l,33
        ld (S_POSN),hl
        inc h
        else
        inc a
        ld (S_POSN),a
        endif
        if margins
        find_margin h
        ld a,e
        add a,d
        dec a
        test_margin
        ex af,af'
        ld a,e
        narrow_margin
        else
        ex af,af'
        endif
        endm

; In draw_run, turns to the registers that draw, keeping A. With a map, it first notes `entry`.
        macro turn_to_cell,mapped,entry
        if mapped
        ld (hl),entry
        ex af,af'
        ld a,l
        exx
        ld e,a
        ex af,af'
        else
        exx
        endif
        endm

; Turns back, and steps to the next code and cell. Zero if there is none.
        macro turn_to_text,mapped
        ld d,b
        if mapped
        exx
        inc l
        else
        inc e
        exx
        endif
        inc bc
        dec d
        endm

; The same in draw_shapes, which also tells any map that it no longer knows the cell.
        macro forget_and_step,mapped
        ld d,b
        inc e
        exx
        if mapped
        ld (hl),UNKNOWN_CELL
        inc l
        endif
        inc bc
        dec d
        endm

; In draw_cell, returns if the map's entry at DE is surely L, and otherwise makes it so. Then DE is
; the cell, whose page was in H.
        macro skip_if_same,mapped
        if mapped
        local _differs
        ld a,(de)
        cp l
        jr nz,_differs
        ld a,(row_margins)
        or a
        ret nz
_differs:
        ld a,l
        ld (de),a
        endif
        ld d,h
        endm

; Gives in A the pixels of half a block graphic, shifting two bits out of `quarters`.
        macro block_half,quarters,spare
        rr quarters
        sbc a,a
        and $0f
        ld spare,a
        rr quarters
        sbc a,a
        and $f0
        or spare
        endm

; Points HL at the margin of a row, which is counted as in S POSN. Changes AF.
        macro find_margin,row
        ld a,row
        add a,low row_margins
        ld l,a
        ld h,high row_margins
        endm

; Makes the margin at HL no wider than A. Changes F.
        macro narrow_margin
        cp (hl)
        jr nc,$+3
        ld (hl),a
        endm

; Sets the carry if the margin at HL is wider than A, and can be trusted. Changes A.
        macro test_margin
        cp (hl)
        jr nc,$+7
        ld a,(row_margins)
        add a,-1
        endm

; Turns the high byte of an entry's address in the cell map into that of its cell.
        macro mapped_page,page
        ld a,page
        sub (high cell_map)-(high DISPLAY_FILE)/8
        add a,a
        add a,a
        add a,a
        ld page,a
        endm

; Moves a pair from the start of a row to that of the next. Changes AF.
        macro next_row,upper,lower
        ld a,lower
        add a,32
        ld lower,a
        jr nc,$+6
        ld a,upper
        add a,8
        ld upper,a
        endm

; Copies the byte at HL to DE, and moves both down a line. Changes A.
        macro copy_and_descend
        ld a,(hl)
        ld (de),a
        inc h
        inc d
        endm

; If an address has just run off the end of a line of a third, takes it to the next. Changes AF.
        macro next_third,upper,lower
        rept 1
        local _within
        ld a,lower
        or a
        jr nz,_within
        ld a,upper
        add a,7
        ld upper,a
_within:
        endm
        endm

; Leaves the print position as it would be after `count` characters at row D and column E, and then
; a new line if C is 1. A is the row and carry is set. Gives DE = the first cell, and in C the
; margin that they leave, with HL at the row's margin. Changes AF.
        macro place_cells,count,margins
        ld hl,24*256+33+1
        sbc hl,de
        cell_address
        ld a,l
        sub count
        dec c
        ld c,a
        jr z,_new_line
        ld l,a
        ld (S_POSN),hl
        ld a,e
        add a,count
        ld (DF_CC),a
        ld a,d
        adc a,0
        jp _placed
_new_line:
        dec h
        ld l,33
        ld (S_POSN),hl
        inc h
        ld a,e
        or 31
        inc a
        ld (DF_CC),a
        ld a,d
        jp nz,_placed
        add a,8
_placed:
        ld (DF_CC+1),a
        if margins
        dec c
        find_margin h
        endif
        endm

; Gives the attribute at HL the colours E, where the mask D is clear.
        macro masked_attribute
        ld a,(hl)
        xor e
        and d
        xor e
        ld (hl),a
        endm

; Jumps to `_by_rom` unless A is below a limit, and to `_masked` unless the colours are plain.
; Changes HL.
        macro unless_plain,limit
        cp limit
        jr nc,_by_rom
        ld hl,screen_state
        bit STATE_PLAIN,(hl)
        jr z,_masked
        endm

; If A is below a limit and the colours are plain, puts it in some bits of both the permanent and
; the temporary attribute, and returns. Changes F and HL otherwise.
        macro set_if_plain,limit,bits
        cp limit
        jr nc,_in_turn
        ld hl,screen_state
        bit STATE_PLAIN,(hl)
        jr z,_in_turn
        rept (bits&$38)/$38*3
        add a,a
        endm
        rept (bits&$80)/$80+(bits&$40)/$40*2
        rrca
        endm
        ld hl,ATTR_P
        xor (hl)
        and bits
        xor (hl)
        ld (hl),a
        ld (ATTR_T),a
        ret
_in_turn:
        endm

; Copies some bits of A to ATTR T, and leaves HL at that.
        macro temporary_bits,bits
        ld hl,ATTR_T
        xor (hl)
        and bits
        xor (hl)
        ld (hl),a
        endm

; Set HL, DE and BC for an LDIR that spreads one byte over the stack, the heap and the image.
        macro aim_at_image
        ld hl,-stack_depth
        add hl,sp
        ex de,hl
        ld hl,image_end-1
        and a
        sbc hl,de
        ld b,h
        ld c,l
        ld h,d
        ld l,e
        inc de
        endm

; Jumps unless the bytes from DE match those after HL. Leaves HL at the last, which is also in A.
        macro match_bytes,count,otherwise
        rept count
        inc hl
        ld a,(de)
        cp (hl)
        jr nz,otherwise
        inc de
        endm
        endm

; Zero if mixed running's guard words are intact. They differ by one, so no fill can pass for them.
        macro test_guards
        ld hl,(low_guard)
        ld de,(high_guard)
        scf
        sbc hl,de
        endm

; Retries if HL, which is what a slot holds, says that there is no such variable. Changes F.
        macro need_found
        inc h
        dec h
        jp z,retry
        endm

; Gives in A the byte at an offset A from a table, and leaves DE there. Zero if it is 0.
        macro read_table,table
        add a,low (table)
        ld e,a
        adc a,high (table)
        sub e
        ld d,a
        ld a,(de)
        and a
        endm

; Moves DATADD to HL, or retries unless an item of DATA ends there. Changes AF.
        macro end_datum
        ld a,(hl)
        cp ','
        jr z,_datum_ended
        cp ':'
        jr z,_datum_ended
        cp 13
        jp nz,retry
_datum_ended:
        ld (DATADD),hl
        endm

; In mixed running, sets the interpreter's place to the end of the current statement.
; Changes F, BC, DE, HL.
        macro set_place
        ld hl,(current_record)
        ld de,PPC
        ldi
        ldi
        ldi
        ld e,low NXTLIN
        ldi
        ldi
        ld e,low CH_ADD
        ldi
        ldi
        endm

; HL = a sum of pointers that machine code must not change, weighted so that those which move
; together do not cancel. Changes F, DE.
        macro sum_pointers
        ld hl,(DEST)
        ld de,(CH_ADD)
        add hl,hl
        add hl,de
        ld de,(E_LINE)
        add hl,hl
        add hl,de
        ld de,(VARS)
        add hl,hl
        add hl,de
        ld de,(NXTLIN)
        add hl,de
        endm
