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

; stop_margins: claim no cell to be blank from now on.
; Changes: AF.
stop_margins:
        if WITH_BLANK_MARGIN
        xor a
        ld (blank_margin),a
        endif
        ret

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

; wipe_rows: clear neighbouring rows, and give them one attribute.
; In: HL = the first's margin's address, DE = its first cell, B = how many, C = the attribute.
; Out: HL and DE, for the next row.  Changes: AF, B, DE, HL.
wipe_rows:
        if WITH_ROW_COLOURS*WITH_BLANK_MARGIN
        set 5,l
        ld a,(hl)
        res 5,l
        cp c
        jr nz,_recolour
        bit 5,(hl)
        jr z,_in_use
        else
        jr _recolour
        endif
_next:  dec l
        next_row d,e
        djnz wipe_rows
        ret
        if WITH_ROW_COLOURS*WITH_BLANK_MARGIN
_in_use:
        push bc
        ld a,(blank_margin)
        ld b,(hl)
        ld (hl),a
        ld a,33
        sub b
        rra
        call wipe_pairs
        pop bc
        jp _next
        endif
_recolour:
        push bc
        call clear_row
        pop bc
        ld a,(blank_margin)
        ld (hl),a
        if WITH_ROW_COLOURS
        set 5,l
        ld (hl),c
        res 5,l
        endif
        call paint_row
        jr _next

; paint_row: give all of a row one attribute.
; In: DE = its first cell, C = the attribute.  Changes: AF.
paint_row:
        push hl
        cell_attribute_page_in_a d
        ld h,a
        ld l,e
        ld a,c
        call fill_32
        pop hl
        ret

; wipe_pairs: clear_pairs, which also gives the cells an attribute.
; In: DE = the first, A = how many pairs, not 0; C = the attribute.  Changes: AF, B.
wipe_pairs:
        push hl
        push de
        ld b,a
        cell_attribute_page_in_a d
        ld h,a
        ld l,e
        xor a
_pair:  ld (hl),c
        inc l
        ld (hl),c
        inc l
        clear_pair
        djnz _pair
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
_pair:  clear_pair
        djnz _pair
        pop de
        ret
