; A map of what each cell shows, for programs that keep printing at places.
; It lets printing skip a cell that would not change, and a scroll move only those that are in use.
;
; Only what cannot be POKEd is named: the ROM's font, by twice its code, and the block graphics, by
; odd numbers from 225. The map is trusted while the flag at row_margins is set, which then implies
; a lower screen of two rows.

BLANK_CELL equ 2*' '
UNKNOWN_CELL equ 1
FIRST_BLOCK_CELL equ 225

; cell_map: an entry for each cell, laid out as the attributes are. Not zeroed.
        align 256
cell_map:
        defs 768

; cell_doubts: counts the runs that were printed while the map could not be trusted.
cell_doubts:
        defs 1

; doubt_cells: make a run's entries unknown. Now and then it starts the whole map afresh.
; In: HL = the first entry, D = how many.  Changes: AF.
_PATIENCE equ 64        ; runs, which keeps the cost of starting afresh below a tenth of theirs
doubt_cells:
        ld a,(row_margins)
        or a
        jr nz,fill_unknown      ; it is the font that the map does not know
        ld a,(cell_doubts)
        add a,256/_PATIENCE
        ld (cell_doubts),a
        jr nc,fill_unknown
        ld a,(DF_SZ)
        cp 2
        jr nz,fill_unknown
        ld a,(blank_margin)
        ld (row_margins),a
        ld a,UNKNOWN_CELL

; fill_map: give every cell one entry.
; In: A.  Changes: F.
fill_map:
        push bc
        push de
        push hl
        ld hl,cell_map+768
        ld b,768/64-1
        call fill_down
        pop hl
        pop de
        pop bc
        ret

; forget_cells: make the entries of neighbouring cells unknown.
; In: HL = the first cell, D = how many.  Changes: AF, H.
forget_cells:
        cell_attribute_page h
        add a,high (cell_map-ATTRIBUTE_FILE)
        ld h,a

; fill_unknown: make neighbouring entries unknown.
; In: HL = the first, D = how many.  Changes: AF.
fill_unknown:
        push hl
        ld a,d
_entry: ld (hl),UNKNOWN_CELL
        inc l
        dec a
        jr nz,_entry
        pop hl
        ret

; mapped_code: what the map says that a cell shows, while the ROM's font is in use.
; In: D = row, E = column.  Out: carry and A = the code, if it knows.  Changes: AF, HL.
mapped_code:
        ld a,(row_margins)
        or a
        ret z
        ld hl,(CHARS)
        ld a,h
        xor high (CHAR_SET-256)
        or l
        ret nz
        ld a,e
        cp 32
        ret nc
        ld a,d
        cp 22
        ret nc
        rrca
        rrca
        rrca
        ld h,a
        and $e0
        or e
        ld l,a
        ld a,h
        and 3
        add a,high cell_map
        ld h,a
        ld a,(hl)
        srl a
        ccf
        ret

; scroll_cells: move up the cells that are not blank. If they are many, the map is given up.
; In: A = by how many rows, 1 to 24.  Changes: AF, BC, DE, HL.
scroll_cells:
        neg
        ld l,a
        ld h,255
        rept 5
        add hl,hl
        endm
        ld (_distance),hl
        ld bc,0                 ; C counts: 256 cells take as long as moving the whole screen
        ld hl,cell_map
_cells: rept 4                  ; no entry is 0, so only blank ones OR together to a blank one
        ld a,(hl)
        rept 3
        inc l
        or (hl)
        endm
        cp BLANK_CELL
        call nz,_four
        inc l
        endm
        jp nz,_cells
        inc h
        ld a,h
        cp high (cell_map+768)
        jr nz,_cells
        ret
_four:  ld a,l
        sub 3
        ld l,a
        ld a,BLANK_CELL
        rept 3
        cp (hl)
        call nz,_move
        inc l
        endm
        cp (hl)
        ret z
; The cell above has already been moved, so it is blank.
_move:  push hl
        inc c
        jr nz,_counted
        ld a,b
        ld (row_margins),a
_counted:
        ld de,@_distance
        ex de,hl
        add hl,de
        ex de,hl
        ld a,d
        cp high cell_map
        jr c,_gone
        ld a,(hl)
        ld (de),a
_pixels:
        ld (hl),BLANK_CELL
        mapped_page d
        mapped_page h
        rept 8
        ld a,(hl)
        ld (de),a
        ld (hl),b
        inc h
        inc d
        endm
        pop hl
        ld a,BLANK_CELL
        ret
; A cell that leaves the screen is copied onto itself, and so is only cleared.
_gone:  ld d,h
        ld e,l
        jr _pixels
