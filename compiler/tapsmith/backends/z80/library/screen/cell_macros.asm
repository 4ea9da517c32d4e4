; Macros that find, clear and move cells, and keep the margins.

; Sets the top lines of the cell at DE to A, and moves DE down past them.
        macro fill_lines,count
        rept count
        ld (de),a
        inc d
        endm
        endm

; Sets the cell at DE and the next to A, going down one and up the other, and moves DE past them.
        macro clear_pair
        fill_lines 7
        ld (de),a
        inc e
        rept 7
        ld (de),a
        dec d
        endm
        ld (de),a
        inc e
        endm

; Turns the high byte of a pixel's address into that of its attribute.
        macro attribute_page,page
        ld a,page
        rrca
        rrca
        rrca
        and 3
        or high ATTRIBUTE_FILE
        ld page,a
        endm

; The same, for the top line of a cell.
        macro cell_attribute_page,page
        cell_attribute_page_in_a page
        ld page,a
        endm

; The same, but it leaves the result in A.
        macro cell_attribute_page_in_a,page
        ld a,page
        rrca
        rrca
        rrca
        or $50
        endm

; The same, for the line just below a cell, eight pages on.
        macro attribute_page_above,page
        ld a,page
        rrca
        rrca
        rrca
        add a,$50-1
        ld page,a
        endm

; Turns the row in A and D, and the column in E, into the address of that cell in DE.
        macro cell_address
        rrca
        rrca
        rrca
        and $e0
        or e
        ld e,a
        ld a,d
        and $18
        or high DISPLAY_FILE
        ld d,a
        endm

; As cell_address for row D and column E, which wrap as they do in SCREEN$. Changes A.
        macro find_cell
        ld a,d
        rrca
        rrca
        rrca
        and $e0
        xor e
        ld e,a
        ld a,d
        and $18
        or high DISPLAY_FILE
        ld d,a
        endm

; Points HL at the margin of a row, which is counted as in S POSN. Changes AF.
        macro find_margin,row
        ld a,row
        add a,low row_margins
        ld l,a
        ld h,high row_margins
        endm

; Makes the margin at HL no wider than A. Changes F.
        macro narrow_margin
        cp (hl)
        jr nc,$+3
        ld (hl),a
        endm

; Sets the carry if the margin at HL is wider than A, and can be trusted. Changes A.
        macro test_margin
        cp (hl)
        jr nc,$+7
        ld a,(row_margins)
        add a,-1
        endm

; Turns the high byte of an entry's address in the cell map into that of its cell.
        macro mapped_page,page
        ld a,page
        sub (high cell_map)-(high DISPLAY_FILE)/8
        add a,a
        add a,a
        add a,a
        ld page,a
        endm

; Moves a pair from the start of a row to that of the next. Changes AF.
        macro next_row,upper,lower
        ld a,lower
        add a,32
        ld lower,a
        jr nc,$+6
        ld a,upper
        add a,8
        ld upper,a
        endm

; Copies the byte at HL to DE, and moves both down a line. Changes A.
        macro copy_and_descend
        ld a,(hl)
        ld (de),a
        inc h
        inc d
        endm

; If an address has just run off the end of a line of a third, takes it to the next. Changes AF.
        macro next_third,upper,lower
        rept 1
        local _within
        ld a,lower
        or a
        jr nz,_within
        ld a,upper
        add a,7
        ld upper,a
_within:
        endm
        endm
