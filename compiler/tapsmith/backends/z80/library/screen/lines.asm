; Unrolled loops for long lines that set or flip their pixels, in any colours but 9.
;
; HL and C = the pixel, A = the error, D = the shorter distance and E = the longer. B counts the
; rows of cells that are still to be entered. In the other set, H = the attributes' page, D = the
; bits that an attribute keeps and E = those that it gets. A cell is painted as the line leaves it.

LINE_STRIDE equ 15              ; bytes of code for each line of pixels
STEEP_PIXEL equ 9               ; how far into them a steep line's pixel is drawn
SHORTEST_UNROLLED equ 20        ; pixels, from which these loops repay their setting up
OPCODE_RET equ $c9
OPCODE_EX_AF equ $08
OPCODE_OR_C equ $b1
OPCODE_XOR_C equ $a9

; line_opcode: what the loops are to do with a pixel, and the longest line that they do not draw.
; restyle_lines sets both.
line_opcode: writable 2
        defb OPCODE_OR_C
longest_in_loops:
        defb SHORTEST_UNROLLED-1

; line_pixels: draw a steep line. Its other entries are for shallow and upright ones.
; In: as for draw_line's own loops, with carry in the other AF if it goes left.  Changes: all.
line_pixels:
        call _prepare
        ld ix,_steep_right+STEEP_PIXEL
        jr nc,_steep
        ld ix,_steep_left+STEEP_PIXEL
_steep: ex af,af'
        ld b,e
        dec b
        call _to_last_line
        ld (ix+0),OPCODE_EX_AF
        jr _last_pixel
_prepare:
        ld a,(line_opcode)
        ld (_last_action),a
        ld (_right_end+2),a
        ld (_left_end+2),a
        ex af,af'
        ld a,e
        ld e,ixl
        ret

long_shallow:
        call _prepare
        push af
        ld b,d
        add a,d                 ; the error at the last pixel, and the steps down before it
        jr c,_fewer_steps
        cp e
        jr c,_counted
_fewer_steps:
        sub e
        dec b
_counted:
        ld ixl,a
        pop af
        push ix
        jr c,_leftwards
        ex af,af'
        ld ix,_shallow_right
        call _to_last_line
        ld (ix+0),OPCODE_EX_AF
        pop ix
        sub ixl
        jr _right_test
_right_end: writable 3
        line_pixel
        rrc c
        call c,_right_byte
_right_test:
        sub d
        jr nc,_right_end
        jr _last_pixel
_leftwards:
        ex af,af'
        ld ix,_shallow_left
        call _to_last_line
        ld (ix+0),OPCODE_EX_AF
        pop ix
        sub ixl
        jr _left_test
_left_end: writable 3
        line_pixel
        rlc c
        call c,_left_byte
_left_test:
        sub d
        jr nc,_left_end
_last_pixel:
        ld a,(hl)
_last_action: writable 1
        or c
        ld (hl),a
_last_cell:
        paint_cell
        ret

long_upright:
        push hl
        ld a,(line_opcode)
        ld (_upright_end+1),a
        ld hl,_upright_row+1
        ld de,4
        cp (hl)
        call nz,_patch
        pop hl
        ld a,h
        and 7
        ld d,a
        dec a
        add a,ixl
        ld e,a
        and 7
        inc a
        ex af,af'               ; the pixels in the last row of cells
        ld a,d
        add a,a
        add a,a
        ld b,e
        srl b
        srl b
        srl b
        ld e,a
        ld d,0
        ld ix,_upright_row
        add ix,de
        jp (ix)
_upright_row: writable 8*4
        rept 8
        ld a,(hl)
        or c
        ld (hl),a
        inc h
        endm
        paint_cell
        next_cell_row
        djnz _upright_row
        ex af,af'
        ld b,a
_upright_end: writable 2
        ld a,(hl)
        or c
        ld (hl),a
        inc h
        djnz _upright_end
        jr _last_cell

; Runs the loop whose first pixel is at IX, for B lines of pixels. The error is in the other AF.
; It returns from where the next pixel would be drawn, which it has patched and leaves in IX.
_to_last_line:
        ld a,(line_opcode)
        cp (ix+2)
        call nz,_change_action
        ld a,h
        and 7
        exx
        ld l,a
        rept 4
        add a,a
        endm
        sub l
        ld c,a
        ld b,0
        add ix,bc
        ld (_entry),ix
        ld a,l
        exx
        add a,b
        ld b,a
        exx
        and 7
        ld l,a
        rept 4
        add a,a
        endm
        sub l
        sub c
        ld c,a
        sbc a,a
        ld b,a
        add ix,bc
        exx
        srl b
        srl b
        srl b
        jr nz,_enter
        ld (ix+0),OPCODE_RET
_enter: ex af,af'
        jp @_entry

_right_byte:
        ex af,af'
        paint_cell
        ex af,af'
        inc l
        ret
_left_byte:
        ex af,af'
        paint_cell
        ex af,af'
        dec l
        ret

_steep_right: writable 8*LINE_STRIDE
        steep_lines 0,_steep_right,_right_byte
_steep_left: writable 8*LINE_STRIDE
        steep_lines 1,_steep_left,_left_byte
_shallow_right: writable 8*LINE_STRIDE
        shallow_lines 0,_shallow_right,_right_byte
_shallow_left: writable 8*LINE_STRIDE
        shallow_lines 1,_shallow_left,_left_byte

; OVER is patched into a loop, and only when it changes. A is the opcode.
_change_action:
        push hl
        push de
        push ix
        pop hl
        inc hl
        inc hl
        ld de,LINE_STRIDE
        call _patch
        pop de
        pop hl
        ret
_patch: rept 7
        ld (hl),a
        add hl,de
        endm
        ld (hl),a
        ret

; line_next_third: allow for a step down into another third of the screen, in next_cell_row.
; Changes: all.
line_next_third:
        exx
        inc h
        exx
        ld a,h
        add a,8
        ld h,a
        ret
