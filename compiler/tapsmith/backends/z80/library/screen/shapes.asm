; Drawing characters with OVER and INVERSE.

; draw_any_cell: draw_cell, in any colours. STATE_MAY_BE_QUICK must hold.
; In: L = its code, DE = the cell.  Changes: AF, DE, HL.
draw_any_cell:
        ld a,(P_FLAG)
        and 5                   ; OVER and INVERSE
        jr nz,_shape
        ld a,(ATTR_T)           ; draw_cell paints in this, so it is lent the cell's new attribute
        push af
        push hl
        push de
        ex de,hl
        ld e,1
        call paint_any_colours
        dec l
        ld a,(hl)
        ld (ATTR_T),a
        pop de
        pop hl
        call draw_cell
        pop af
        ld (ATTR_T),a
        ret
_shape: push bc
        push de
        ld a,l
        ld bc,glyph_code
        ld (bc),a
        ex de,hl
        ld d,1
        call draw_shapes
        ld e,1
        note_last_code
        pop hl
        pop bc
        jp paint_any_colours

; draw_shapes: draw a run's pixels, in any font and with OVER and INVERSE.
; In: BC = address, D = length, HL = the first cell.  Out: BC and D = what is left.
; Changes: AF, BC, DE, HL.
draw_shapes:
        push hl
        if WITH_CELL_MAP
        call forget_cells
        endif
        ld hl,(screen_state)
        bit STATE_MAY_BE_QUICK,l
        ld a,h
        call z,font_limit
        ld e,a
        exx
        pop de
        ld b,d
        ld a,(P_FLAG)
        rrca
        rrca
        rrca
        ld l,a
        sbc a,a
        ld c,a
        bit 5,l
        ld hl,_plain
        jr z,_chosen
        ld hl,_over
        or a
        jr z,_chosen
        ld hl,_invert_first
_chosen:
        ld (_way),hl
        exx
; Here E = the font's limit. In the other set DE = the cell, B = D, and C = what INVERSE flips.
_next:  ld a,(bc)
        add a,a
        jr c,_graphic
        cp e
        jr c,_not_rom_glyph
        exx
        ld l,a
        ld h,ROM_FONT_QUARTER
        add hl,hl
        add hl,hl
_shape: jp @_way
_plain: rept 7
        ld a,(hl)
        xor c
        ld (de),a
        inc hl
        inc d
        endm
        ld a,(hl)
        xor c
        ld (de),a
_drawn: turn_to_text 0
        jp nz,_next
        ret
_invert_first:
        ld a,(de)
        cpl
        ld (de),a
        inc d
        ld a,d
        and 7
        jr nz,_invert_first
        ld d,b
_over:  rept 7
        ld a,(de)
        xor (hl)
        ld (de),a
        inc hl
        inc d
        endm
        ld a,(de)
        xor (hl)
        ld (de),a
        turn_to_text 0
        jp nz,_next
        ret
_not_rom_glyph:
        cp 2*' '
        ret c
        bit 7,e
        exx
        ld hl,(CHARS)
        jr nz,_index
        bit 0,(iy+P_FLAG-ERR_NR)
        ld a,c
        jr nz,_over_space
        fill_lines 7
        ld (de),a
        jp _drawn
_over_space:
        or a
        jr z,_drawn
        ld a,2*' '
_index: push de
        ex de,hl
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,de
        pop de
        jp _shape
_graphic:
        sub 2*(FIRST_UDG-128)
        jr c,_block
        cp 2*(FIRST_TOKEN-FIRST_UDG)
        ret nc
        exx
        ld hl,(UDG)
        jp _index
_block: exx
        and 31
        ld hl,_blocks
        jp _index
_blocks:
        defb $00,$00,$00,$00,$00,$00,$00,$00
        defb $0f,$0f,$0f,$0f,$00,$00,$00,$00
        defb $f0,$f0,$f0,$f0,$00,$00,$00,$00
        defb $ff,$ff,$ff,$ff,$00,$00,$00,$00
        defb $00,$00,$00,$00,$0f,$0f,$0f,$0f
        defb $0f,$0f,$0f,$0f,$0f,$0f,$0f,$0f
        defb $f0,$f0,$f0,$f0,$0f,$0f,$0f,$0f
        defb $ff,$ff,$ff,$ff,$0f,$0f,$0f,$0f
        defb $00,$00,$00,$00,$f0,$f0,$f0,$f0
        defb $0f,$0f,$0f,$0f,$f0,$f0,$f0,$f0
        defb $f0,$f0,$f0,$f0,$f0,$f0,$f0,$f0
        defb $ff,$ff,$ff,$ff,$f0,$f0,$f0,$f0
        defb $00,$00,$00,$00,$ff,$ff,$ff,$ff
        defb $0f,$0f,$0f,$0f,$ff,$ff,$ff,$ff
        defb $f0,$f0,$f0,$f0,$ff,$ff,$ff,$ff
        defb $ff,$ff,$ff,$ff,$ff,$ff,$ff,$ff
