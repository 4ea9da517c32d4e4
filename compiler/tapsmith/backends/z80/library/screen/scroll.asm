; Scrolling the screen. margins.asm and cell_map.asm say how blank cells are known.

PO_SCR_3 equ $0cd2

; scroll: move the whole screen up a row, and the print position to the start of the last row.
; In: H = the lower screen's first row, as S POSN counts.  Out: H = the row above it.
; Changes: AF, BC, DE, HL.
scroll:
        inc h
        push hl
        call row_position
        if WITH_HOLD_SCROLLS
        call hold_scroll
        call nc,scroll_screen
        else
        call scroll_screen
        endif
        pop hl
        ret

; scroll_screen [small]: the same, by the ROM.
; Changes: AF, BC, DE, HL.
scroll_screen:
        if WITH_BLANK_MARGIN
        ld hl,0
        ld (row_margins),hl
        ld (row_margins+1),hl
        endif
        jp PO_SCR_3

; scroll_screen: move the screen up a row, keeping the lower screen's colours where they are.
; Changes: AF, BC, DE, HL.
scroll_screen:
        ld a,1
        call scroll_rows
        ld h,(iy+DF_SZ-ERR_NR)
        inc h
        ld b,h
        ld a,(ATTR_P)
        call fill_row
        dec b
        ret z
        ld h,1
        jp fill_row

; scroll_rows [small]: the same, with no regard to what is blank.
; In: A = by how many rows, 1 to 23.  Changes: AF, BC, DE, HL.
scroll_rows:
        jr scroll_every_cell

; scroll_rows: move the screen up. The rows that are left are cleared, and must then have fill_row.
; In: A = by how many rows, 1 to 23.  Changes: AF, BC, DE, HL.
scroll_rows:
        if WITH_CELL_MAP
        ld c,a
        ld a,(row_margins)
        or a
        ld a,c
        jr z,scroll_every_cell
        push af
        call scroll_cells
        pop af
        jr scroll_attributes
        else
        if WITH_BLANK_MARGIN
        ld b,24
        jr scroll_to_margins
        else
        jr scroll_every_cell
        endif
        endif

; scroll_every_cell: scroll_rows in long moves, which is the quickest way on a full screen.
; In: A = by how many rows, 1 to 23.  Changes: AF, BC, DE, HL.
scroll_every_cell:
        push af
        call row_start
        ex de,hl
        ld de,DISPLAY_FILE
_line:  push hl                 ; each of a cell's eight lines is moved in turn
        push de
_part:  ld a,h
        cp high ATTRIBUTE_FILE
        jr nc,_moved
        ld a,l                  ; move as far as either address stays in its third
        cp e
        jr nc,_further
        ld a,e
_further:
        cpl
        ld c,a
        ld b,0
        inc bc
        call move_rows
        next_third h,l
        next_third d,e
        jr _part
_moved: pop de
        pop hl
        inc h
        inc d
        bit 3,d
        jr z,_line
        pop bc
        push bc
_clear: push bc
        ld a,24
        sub b
        call row_start
        ld a,32/2
        call clear_pairs
        pop bc
        djnz _clear
        ld (row_margins),a
        pop af

; scroll_attributes: move the attributes up, and the margins of the last two rows.
; In: A = by how many rows, 1 to 23.  Changes: AF, BC, DE, HL.
scroll_attributes:
        ld c,a
        dec a
        ld a,(blank_margin)
        ld hl,(row_margins)     ; H = the last row's
        ld l,a
        jr z,_one
        ld h,a
_one:   ld (row_margins+1),hl
        if WITH_ROW_COLOURS
        ld a,(row_colours+1)
        ld (row_colours+2),a
        endif
        ld a,c
        add a,a
        add a,a
        add a,a
        ld l,a
        ld h,(high ATTRIBUTE_FILE)/4
        add hl,hl
        add hl,hl
        ex de,hl
        ld hl,LOWER_ATTRIBUTES+64
        sbc hl,de
        ld b,h
        ld c,l
        ex de,hl
        ld de,ATTRIBUTE_FILE
        jp move_rows

; scroll_to_margins: scroll_rows for the bottom of the screen, moving only the cells in use.
; In: A = by how many rows, B = how many rows take part, which is more.  Changes: AF, BC, DE, HL.
scroll_to_margins:
        ld c,a
        push bc
        call revive_margins
        ld a,24
        sub b
        push af
        add a,c
        call row_start
        pop af
        push de
        push hl
        call row_start
        push hl
        ld a,b
        sub c
        exx
        ld b,a
        pop hl
        pop de
        exx
        pop hl
; HL is the row that moves and DE its new place. The other set has their margins in DE and HL.
        exx
_row:   if WITH_ROW_COLOURS
        set 5,l
        set 5,e
        ld a,(de)
        cp (hl)
        ld (hl),a
        res 5,l
        res 5,e
        exx
        ld c,a
        call nz,paint_row
        else
        exx
        push hl
        push de
        cell_attribute_page h
        cell_attribute_page d
        ld bc,32
        call move_rows
        pop de
        pop hl
        endif
        exx
        ld a,(de)
        ld c,(hl)
        ld (hl),a
        cp c
        call nz,_trim
        exx
        cp 32
        call nz,move_cells
        next_row h,l
        next_row d,e
        exx
        dec e
        dec l
        djnz _row
        push hl
        exx
        pop hl
        pop bc
_clear: call clear_row
        ld a,(blank_margin)
        ld (hl),a
        next_row d,e
        dec l
        dec c
        jr nz,_clear
        ret
; Clears the pairs of cells by which the old row, with margin C, is longer than the new one, with
; margin A. That is quicker than copying them. It gives in A the margin that is left.
_trim:  ret c
        sub c
        srl a
        jr z,_left
        exx
        ld b,a
        exx
        add a,a
        add a,c
        ld c,a
        exx
        push de
        cpl
        add a,33
        or e
        ld e,a
        ld a,b
        if WITH_ROW_COLOURS
        call wipe_pairs
        else
        call clear_pairs
        endif
        pop de
        exx
_left:  ld a,c
        ret

; move_cells: copy the start of a row, going to and fro along its lines. With WITH_ROW_COLOURS it
; copies their attributes too.
; In: HL = its first cell, DE = the new one, A = the margin to leave out.  Changes: AF, BC.
move_cells:
        push hl
        push de
        add a,a
        ld (_skip_right),a
        ld (_skip_left),a
        if WITH_ROW_COLOURS
        ld (_skip_colours),a
        endif
        ld bc,4*256+255         ; C is too large to run out
_lines: defb $18                ; jr
_skip_right: writable 1
        defb 0
        rept 31
        ldi
        endm
        copy_and_descend
        defb $18
_skip_left: writable 1
        defb 0
        rept 31
        ldd
        endm
        copy_and_descend
        dec b
        jp nz,_lines
        if WITH_ROW_COLOURS
        attribute_page_above h
        attribute_page_above d
        defb $18
_skip_colours: writable 1
        defb 0
        rept 32
        ldi
        endm
        endif
        pop de
        pop hl
        ret

; move_rows: LDIR, for a multiple of 32 bytes.
; Changes: F, BC, DE, HL.
move_rows:
        rept 32
        ldi
        endm
        jp pe,move_rows
        ret
