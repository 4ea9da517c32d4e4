; What the routines that lower/stamp_code.py writes have in common.

; copy_cell: draw a shape.
; In: DE = the shape, on an 8-byte boundary; HL = the cell.  Changes: AF, E, H.
copy_cell:
        rept 7
        ld a,(de)
        ld (hl),a
        inc e
        inc h
        endm
        ld a,(de)
        ld (hl),a
        ret

; invert_cell: the same, with INVERSE.
; Changes: AF, E, H.
invert_cell:
        rept 7
        ld a,(de)
        cpl
        ld (hl),a
        inc e
        inc h
        endm
        ld a,(de)
        cpl
        ld (hl),a
        ret

; overprint_cell: the same, with OVER.
; Changes: AF, E, H.
overprint_cell:
        rept 7
        ld a,(de)
        xor (hl)
        ld (hl),a
        inc e
        inc h
        endm
        ld a,(de)
        xor (hl)
        ld (hl),a
        ret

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
