; ATTR and SCREEN$.

S_SCRN_CELL equ $2538   ; S-SCRN$-S, once it has the row and column
GLYPH_HASHES equ 64

; attr: the ATTR function. Like the ROM's, it lets a row or column that is too big wrap.
; In: D = row, E = column.  Out: A.  Changes: AF, HL.
attr:
        ld a,d
        rrca
        rrca
        rrca
        ld h,a
        and $e0
        xor e
        ld l,a
        ld a,h
        and 3
        or high ATTRIBUTE_FILE
        ld h,a
        ld a,(hl)
        ret

; screen_text: the SCREEN$ function.
; In: D = row, E = column.  Out: DE = address, BC = length.  Changes: all.
screen_text:
        call screen_code
        jp text_from_code

; screen_shows: whether SCREEN$ is a given character, which takes a look at only one glyph.
; In: D = row, E = column, A = the code, 32 to 127.  Out: zero if so.  Changes: AF, BC, DE, HL.
screen_shows:
        ld b,a
        add a,a
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        push de
        ld de,(CHARS)
        add hl,de
        pop de
        push de
        find_cell
        call glyph_matches
        pop de
        ret nz
        test_rom_font
        ret z
        call screen_code        ; an earlier character may look the same
        cp b
        ret

; screen_shows [small]: the same, by screen_code.
; In: D = row, E = column, A = the code.  Out: zero if so.  Changes: AF, BC, DE, HL.
screen_shows:
        ld b,a
        call screen_code
        cp b
        ret

; screen_is_space: whether SCREEN$ is a space.
; In: D = row, E = column.  Out: zero if so.  Changes: AF, BC, DE, HL.
screen_is_space:
        find_cell
        test_rom_font
        jr z,cell_is_plain
        ld hl,(CHARS)
        inc h
        jr glyph_matches

; screen_is_space [small]: the same, by screen_code.
; In: D = row, E = column.  Out: zero if so.  Changes: AF, BC, DE, HL.
screen_is_space:
        call screen_code
        cp ' '
        ret

; screen_code: the first character of the font that a cell shows, plain or inverted.
; In: D = row, E = column.  Out: A, or 0 for none.  Changes: AF, DE, HL.
screen_code:
        if WITH_CELL_MAP
        call mapped_code
        ret c
        endif
        find_cell
        test_rom_font
        jr nz,_own_font
        call cell_is_plain
        ld a,' '
        ret z
; The ROM's font has no two glyphs alike, so only those with the cell's hash need be tried.
        push bc
        ld a,(glyph_chains+GLYPH_HASHES+127-' ')
        or a
        call z,_chain_glyphs
        ld h,d
        ld l,e
        hash_glyph h
        ld hl,glyph_chains
_next:  ld c,a
        ld b,0
        add hl,bc
        ld a,(hl)
        cp ' '+1
        jr c,_none
        ld b,a
        rom_glyph
        call glyph_matches
        ld a,b
        ld hl,glyph_chains+GLYPH_HASHES-' '
        jr nz,_next
        pop bc
        ret
_own_font:
        push bc
        ld hl,(CHARS)
        inc h
        ld b,96
_match: call glyph_matches
        jr z,_found
; Try the B-1 glyphs after the one at HL, looking closely only if their fourth lines agree.
        push de
        inc d
        inc d
        inc d
        ld a,(de)
        ld c,a
        inc hl
        inc hl
        inc hl
        ld de,8
        jr _skip
_try:   ld a,(hl)
        xor c
        inc a
        cp 2
        jr c,_close
_skip:  add hl,de
        djnz _try
        pop de
_none:  xor a
        pop bc
        ret
_close: dec hl
        dec hl
        dec hl
        pop de
        jr _match
_found: ld a,128
        sub b
        pop bc
        ret
_chain_glyphs:
        ld b,127
_chain: ld a,b
        rom_glyph
        hash_glyph l
        ld hl,glyph_chains
        ld c,b
        ld b,0
        push bc
        ld c,a
        add hl,bc
        pop bc
        ld a,(hl)
        or a
        jr nz,_linked
        inc a                   ; so that no link is 0 once they are made
_linked:
        ld (hl),c
        ld hl,glyph_chains+GLYPH_HASHES-' '
        add hl,bc
        ld (hl),a
        ld a,c
        ld b,a
        dec b
        cp ' '+1
        jr nz,_chain
        ret

; screen_code [small]: the same, by the ROM, which leaves the character in its workspace.
; In: D = row, E = column.  Out: A, or 0 for none.  Changes: AF, DE, HL.
screen_code:
        call note_site
        push bc
        ld b,e
        ld c,d
        call S_SCRN_CELL
        ld a,c
        or a
        jr z,_none
        ld a,(de)
_none:  pop bc
        push af
        call SET_WORK
        pop af
        ret

; cell_is_plain: whether a cell is all paper or all ink.
; In: DE = the cell.  Out: zero if so.  Changes: AF, HL.
cell_is_plain:
        ld h,d
        ld l,e
        ld a,(hl)
        rept 7
        inc h
        or (hl)
        endm
        ret z
        ld a,(hl)
        inc a
        ret nz
        dec a
        rept 7
        dec h
        and (hl)
        endm
        inc a
        ret

; glyph_matches: whether a cell shows a glyph or its inverse.
; In: DE = the cell, HL = the glyph.  Out: zero if so.  Changes: AF, C.
glyph_matches:
        ld a,(de)
        xor (hl)
        ld c,a
        inc a
        srl a
        ret nz
        push de
        push hl
        rept 7
        inc d
        inc hl
        ld a,(de)
        xor (hl)
        cp c
        jr nz,_differs
        endm
_differs:
        pop hl
        pop de
        ret

; glyph_chains: for each hash, the first character in the ROM's font that has it; then for each
; character from the space on, the next. A chain ends in 0 or 1. They are made when first wanted.
glyph_chains:
        defs GLYPH_HASHES+96
