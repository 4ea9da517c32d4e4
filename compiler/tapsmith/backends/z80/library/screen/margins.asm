; What is known to be blank, so that CLS, scrolling and INPUT need not clear or move it.
;
; A row's margin is the number of cells at its right end that surely have no pixel set, so 0 claims
; nothing. Whatever prints in a row narrows its margin. Graphics give up the upper screen's margins,
; and screen_forget gives up all of them. A program that has the map in cell_map.asm keeps margins
; only for the last two rows.
;
; Unless the program POKEs attributes, the cells of a margin also still have the one that their row
; was last filled with. WITH_ROW_COLOURS says so.

; row_margins: by row, as S POSN counts. In place of row 0 is a flag: 0 if rows 24 to 3 are stale.
; The attribute of each margin is 32 bytes further on.
        align 64
row_margins:
        defs 32
row_colours:
        defs 32

; blank_margin [small]: claim nothing. A program that sets pixels for itself needs this variant.
blank_margin: writable 1
        defb 0

; blank_margin: the margin of a row that has just been cleared. It becomes 0 if machine code takes
; over the interrupts, as that may then draw at any time.
blank_margin: writable 1
        defb 32

; row_start: where a row is.
; In: A = the row.  Out: DE = its first cell, HL = its margin's address.  Changes: AF, DE, HL.
row_start:
        ld d,a
        ld e,0
        cpl
        add a,low (row_margins+25)
        ld l,a
        ld h,high row_margins
        ld a,d
        cell_address
        ret

; find_lower_margin: the margin of a cell's row, in the screen's bottom third.
; In: A = the cell's low byte.  Out: HL = the margin's address, A = the cells after that one.
; Changes: AF, HL.
find_lower_margin:
        cpl
        ld h,a
        rlca
        rlca
        rlca
        and 7
        add a,low (row_margins+1)
        ld l,a
        ld a,h
        and 31
        ld h,high row_margins
        ret

; note_lower_margin: note that a cell of the screen's bottom third is in use.
; In: A = its low byte.  Changes: AF, HL.
note_lower_margin:
        call find_lower_margin
        narrow_margin
        ret

; revive_margins: make sure that the upper screen's margins are not stale, if only by zeroing them.
; Changes: AF, HL.
revive_margins:
        if WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
        ld a,(row_margins)
        or a
        ret nz
        ld a,(blank_margin)
        else
        xor a
        endif
        ld hl,row_margins
        ld (hl),a
        inc l
        inc l
_row:   inc l
        ld (hl),0
        ld a,l
        cp low (row_margins+24)
        jr nz,_row
        ret

; fill_row: give all of a row one attribute.
; In: H = the row, as S POSN counts, A = the attribute.  Out: A = the one that its first cell had.
; Changes: AF, DE, HL.
fill_row:
        ld e,a
        ld a,24
        sub h
        if WITH_ROW_COLOURS
        ld d,a
        find_margin h
        set 5,l
        ld (hl),e
        ld a,d
        endif
        rrca
        rrca
        rrca
        ld h,a
        and $e0
        ld l,a
        xor h
        or high ATTRIBUTE_FILE
        ld h,a
        ld d,(hl)
        ld a,e
        call fill_32
        ld a,d
        ret

; wipe_row: clear a row, and colour it ATTR T.
; In: HL = its margin's address, DE = its first cell.  Changes: AF, BC.
wipe_row:
        call clear_row
        ld c,32
        if WITH_ROW_COLOURS*WITH_BLANK_MARGIN
        ld b,l
        set 5,l
        ld a,(ATTR_T)
        cp (hl)
        ld (hl),a
        ld l,b
        jr nz,_paint
        ld a,c
        sub (hl)
        ret z
        ld c,a
        endif
_paint: ld a,(blank_margin)
        ld (hl),a
        push hl
        push de
        ex de,hl
        ld e,c
        call paint_cells
        pop de
        pop hl
        ret

; clear_row: clear a row's pixels, up to its margin.
; In: HL = the margin's address, DE = the row's first cell.  Changes: AF, B.
clear_row:
        ld a,33
        sub (hl)
        srl a
        ret z

; clear_pairs: clear the pixels of neighbouring cells in a row, two at a time.
; In: DE = the first, A = how many pairs, not 0.  Changes: AF, B.
clear_pairs:
        push de
        ld b,a
        xor a
_pair:  fill_lines 7
        ld (de),a
        inc e
        rept 7
        ld (de),a
        dec d
        endm
        ld (de),a
        inc e
        djnz _pair
        pop de
        ret
