; Characters in colours that are not plain, or in a font at an odd address; and block graphics.

; print_glyph [small]: leave such characters to the ROM.
; In: E.  Changes: AF, DE, HL.
print_glyph:
        ld a,e
        jr print_by_rom
print_glyphs:
        or a
        ret

; print_glyph: print a character on the upper screen, in any colours and any font.
; In: E.  Changes: AF, DE, HL.
print_glyph:
        call reach_cell
        ld a,e
        jr nc,print_by_rom
        push bc
        ld bc,glyph_code
        ld (bc),a
        ld d,1
        call glyph_run
        pop bc
        ret
; Like glyph_run, but with carry clear and nothing printed if the ROM must make room first.
print_glyphs:
        call reach_cell
        ret nc

; glyph_run: print characters on the upper screen, in any colours and any font, up to a control
; code, a token or the end of the row. The first must be a character, with room for it.
; In and out: BC = address, D = length.  Out: carry set.  Changes: AF, BC, DE, HL.
glyph_run:
        ld hl,(DF_CC)
        push hl
        ld a,h
        rrca
        rrca
        rrca
        or $50
        ld h,a
        ld e,(iy+S_POSN-ERR_NR)
        exx
        pop de
        ld a,(P_FLAG)
        rrca
        ld c,a
        sbc a,a
        ld b,a
        ld a,c
        rrca
        rrca
        sbc a,a
        ld c,a
        exx
; Here HL = the attribute's address and E = the column. In the other set DE = the cell, B = what
; OVER keeps of the screen and C = what INVERSE flips.
_next:  ld a,(bc)
        exx
        push de
        add a,a
        jr c,_graphic
        ld hl,FLAGS
        res 0,(hl)
        cp 2*' '
        jr nz,_not_space
        inc (hl)
_not_space:
        ld de,(CHARS)
_index: ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,de
_combine:
        pop de
        push de
        rept 8
        ld a,(de)
        and b
        xor c
        xor (hl)
        ld (de),a
        inc hl
        inc d
        endm
        pop de
        inc de
        exx
        push de
        ld de,(ATTR_T)
        ld a,(P_FLAG)
        and $50
        jr nz,_contrast
        ld a,(hl)
        xor e
        and d
        xor e
        ld (hl),a
_painted:
        pop de
        inc l
        inc bc
        dec e
        dec d
        jr z,_over
        ld a,e
        dec a
        jr z,_over
        ld a,(bc)
        sub ' '
        cp FIRST_TOKEN-' '
        jr c,_next
_over:  ld a,e
        ld (S_POSN),a
        exx
        ld (DF_CC),de
        exx
        scf
        ret
_contrast:
        call PO_ATTR_CELL
        jr _painted
_graphic:
        sub 2*(FIRST_UDG-128)
        jr c,_block
        res 0,(iy+FLAGS-ERR_NR)
        ld de,(UDG)
        jr _index
_block: ld hl,MEMBOT            ; where the ROM too builds a block graphic
        call _half_block
        call _half_block
        ld l,low MEMBOT
        jr _combine
_half_block:
        rrca
        ld e,a
        call block_row
        rept 4
        ld (hl),a
        inc l
        endm
        ld a,e
        rrca
        ret

; glyph_code: a text of one character.
glyph_code:
        defs 1

; draw_block: draw a block graphic in plain colours.
; In: bits 1 to 4 of A = its quarters, DE = the cell.  Out: DE = its last row.  Changes: AF, D, HL.
draw_block:
        rrca
        ld l,a
        call _half
        inc d
        ld a,l
        rrca
        rrca
_half:  call block_row
        rept 3
        ld (de),a
        inc d
        endm
        ld (de),a
        ret

; block_row: the pixels of one half of a block graphic.
; In: bit 0 of A = its right quarter, bit 1 its left.  Out: A.  Changes: AF.
block_row:
        and 3
        ret z
        cp 2
        ld a,$0f
        ret c
        cpl
        ret z
        sbc a,a
        cpl
        ret
