; What is known to be blank, so that CLS, scrolling and INPUT need not clear or move it.
;
; A row's margin is the number of cells at its right end that surely have no pixel set, so 0 claims
; nothing. Whatever prints in a row narrows its margin. Graphics
; give up the upper screen's margins, and screen_forget gives up all of them. A program that has
; the map in cell_map.asm keeps margins only for the last two rows.

; row_margins: by row, as S POSN counts. In place of row 0 is a flag: 0 if rows 24 to 3 are stale.
        align 32
row_margins:
        defs 25

; blank_margin [small]: claim nothing. A program that sets pixels for itself needs this variant.
blank_margin:
        defb 0

; blank_margin: the margin of a row that has just been cleared.
blank_margin:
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

; note_lower_margin: note how far a row of the screen's bottom third has been drawn in.
; In: DE = the cell after the last.  Changes: AF, HL.
note_lower_margin:
        xor a
        sub e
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
        cp (hl)
        ret nc
        ld (hl),a
        ret

; fill_margins: give the top rows one margin.
; In: A = the margin, B = how many rows.  Changes: F, B, HL.
fill_margins:
        ld hl,row_margins+24
_row:   ld (hl),a
        dec l
        djnz _row
        ret

; clear_row: clear a row's pixels, up to its margin.
; In: HL = the margin's address, DE = the row's first cell.  Changes: AF, BC.
clear_row:
        ld a,32
        sub (hl)
        ret z

; clear_cells: clear the pixels of neighbouring cells in a row.
; In: DE = the first, A = how many, not 0.  Changes: AF, BC.
clear_cells:
        push de
        ld b,a
        ld c,d
        xor a
_cell:  fill_lines 7
        ld (de),a
        ld d,c
        inc e
        djnz _cell
        pop de
        ret
