; What the routines that lower/stamp_code.py writes have in common.

; copy_aligned_cell: copy_cell, for a shape on an 8-byte boundary.
; Changes: AF, E, H.
copy_aligned_cell:
        draw_shape e,0,0

; copy_cell: draw a shape.
; In: DE = the shape, HL = the cell.  Changes: AF, DE, H.
copy_cell:
        draw_shape de,0,0

; invert_cell: the same, with INVERSE.
; Changes: AF, DE, H.
invert_cell:
        draw_shape de,1,0

; overprint_cell: the same, with OVER.
; Changes: AF, DE, H.
overprint_cell:
        draw_shape de,0,1

; settle_position: work out the print position for a report, if a stamp has only left a note of it.
; The note is in DF CC: the address of its last attribute, or its row above any byte if it ended
; its line. A program that can POKE either of those there has no such stamps.
; Changes: AF, DE, HL.
settle_position:
        ld a,(S_POSN+1)         ; a position off the screen has an address like a note's
        dec a
        cp 24
        ret nc
        ld hl,(DF_CC)
        ld a,h
        cp 22
        jr nc,_not_row
        ld a,23
        sub h
        ld h,a
        jp row_position
_not_row:
        sub high ATTRIBUTE_FILE
        cp 3
        ret nc
        ld e,l
        rept 3
        add hl,hl
        endm
        ld a,h
        and 31
        cpl
        add a,25
        ld h,a
        call row_position
        ld l,e
        inc hl
        ld (DF_CC),hl
        ld a,e
        cpl
        and 31
        inc a
        ld (S_POSN),a
        ret

; placed_cell: DE, which cannot wait on the stack while the ROM is called.
placed_cell:
        defs 2
