; Drawing characters with OVER and INVERSE.

; draw_any_cell: draw_cell, in any colours. STATE_MAY_BE_QUICK must hold.
; In: L = its code, DE = the cell.  Changes: AF, DE, HL.
draw_any_cell:
        ld h,d
        cell_attribute_page d
        push hl
        ex de,hl
        ld de,(ATTR_T)
        masked_attribute
        ld a,(P_FLAG)
        ld d,a
        and $50                 ; INK 9 and PAPER 9
        call nz,contrast_attribute
        ld a,d
        ex de,hl
        pop hl
        and 5                   ; OVER and INVERSE
        jp z,draw_painted_cell
        if WITH_CELL_MAP
        ld a,d
        add a,high (cell_map-ATTRIBUTE_FILE)
        ld d,a
        ld a,UNKNOWN_CELL
        ld (de),a
        endif
        ld d,h
        push de
        ld a,l
        ld de,(CHARS)
        add a,a
        jr c,_graphic
        cp 2*' '
        jr nz,_not_space
        set 0,(iy+FLAGS-ERR_NR)
        jr _index
_graphic:
        ld de,block_shapes
        cp 2*(FIRST_UDG-128)
        jr c,_index
        sub 2*(FIRST_UDG-128)
        ld de,(UDG)
_not_space:
        res 0,(iy+FLAGS-ERR_NR)
_index: ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,de
        pop de
        ex de,hl
        ld a,(P_FLAG)
        rrca
        jp nc,invert_cell
        and 2
        jp z,overprint_cell
        push hl
        call overprint_cell
        pop de

; flip_cell: turn over every pixel of a cell.
; In: DE = the cell.  Changes: AF, D.
flip_cell:
        ld a,(de)
        cpl
        ld (de),a
        inc d
        ld a,d
        and 7
        jr nz,flip_cell
        ret

; draw_shapes: draw a run's pixels, in any font and with OVER and INVERSE.
; In: BC = address, D = length, HL = the first cell.  Out: BC and D = what is left.
; Changes: AF, BC, DE, HL.
draw_shapes:
        push hl
        ld hl,(screen_state)
        bit STATE_MAY_BE_QUICK,l
        ld a,h
        call z,font_limit
        ld e,a
        if WITH_CELL_MAP
        pop hl
        push hl
        cell_attribute_page_in_a h
        add a,high (cell_map-ATTRIBUTE_FILE)
        ld h,a
        endif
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
; Here E = the font's limit, and HL points into any map.
; In the other set DE = the cell, B = D, and C = what INVERSE flips.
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
_drawn: forget_and_step WITH_CELL_MAP
        jp nz,_next
        ret
_invert_first:
        call flip_cell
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
        forget_and_step WITH_CELL_MAP
        jp nz,_next
        ret
_not_rom_glyph:
        cp 2*' '
        ret c
        bit 7,e
        jr nz,_own_font
        ld a,(P_FLAG)
        and 5
        cp 1
        jr z,_pass
        exx
        rrca
        jr c,_flip_space
        ld a,c
        fill_lines 7
        ld (de),a
        jp _drawn
_flip_space:
        call flip_cell
        jp _drawn
; Under OVER alone a space changes no pixel, and programs print screenfuls of them to change colours.
_pass:  exx
        inc e
        exx
        inc l
        inc bc
        dec d
        ret z
        ld a,(bc)
        cp ' '
        jp z,_pass
        jp _next
_own_font:
        exx
        ld hl,(CHARS)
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
        ld hl,block_shapes
        jp _index

; block_shapes: the lines of each block graphic.
block_shapes:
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
