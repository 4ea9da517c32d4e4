; Macros that print characters, read them back, and set their colours.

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
