; Printing one code at a time, and moving the print position. The upper screen is done here; other
; channels, `scroll?` and every error are left to the ROM.

COMMA_CONTROL equ 6
BACK_CONTROL equ 8
ENTER_CONTROL equ 13
AT_CONTROL equ 22
TAB_CONTROL equ 23
FIRST_BLOCK equ 128
FIRST_UDG equ 144
FIRST_KEYWORD equ 165
FIRST_TOKEN equ 165-2*FOR_128   ; the ROM knows whether the two before are graphics

; print_open_at [small]: print_open, then print_at.
; In: D = row, E = column.  Changes: AF, DE, HL.
print_open_at:
        call print_open
        jr print_at

; print_open_at: print_open, then print_at.
; In: D = row, E = column.  Changes: AF, DE, HL.
print_open_at:
        call BREAK_KEY
        jp nc,report_l
        ld a,(screen_state)
        rrca
        jr nc,_not_quick
        ld a,(ATTR_P)
        ld (ATTR_T),a
        jp at_upper_screen
_not_quick:
        call open_screen

; print_at [small]: the AT item, by the ROM.
; In: D = row, E = column.  Changes: AF, DE, HL.
print_at:
        jr at_by_rom

; print_at: the AT item.
; In: D = row, E = column.  Changes: AF, DE, HL.
print_at:
        ld a,(screen_state)
        rrca
        jr c,at_upper_screen
        and 1<<(STATE_ON_SCREEN-1)
        jr z,at_by_rom
        if WITH_HOLD_SCROLLS
        call update_screen
        endif
        ld a,23
        sub d
        cp (iy+DF_SZ-ERR_NR)
        jr c,at_by_rom

; at_upper_screen: AT, when the lower screen is known not to cover the row.
; In: D = row, E = column.  Changes: AF, DE, HL.
at_upper_screen:
        ld a,e
        cp 32
        jr nc,at_by_rom
        ld a,d
        cp 22
        jr nc,at_by_rom
        ld hl,24*256+33+1
        sbc hl,de
        ld (S_POSN),hl
        cell_address
        ld (DF_CC),de
        ret

; at_by_rom: AT on any channel.
; In: D = row, E = column.  Changes: AF, DE, HL.
at_by_rom:
        if WITH_PRINT_LOWER
        call lower_at
        ret nc
        endif
        ld l,d
        ld h,e
        ld a,AT_CONTROL

; print_pair_control: send the ROM a control code and its two operands.
; In: A = the code, L and H = the operands.  Changes: AF, HL.
print_pair_control:
        call enter_rom
        call send_code
        ld a,l
        call send_code
        ld a,h

; print_by_rom: have the ROM print one code.
; In: A.  Changes: AF, HL.
print_by_rom:
        call enter_rom
        call send_code
        jp screen_check

; send_code: send a code to the channel, whose routine may be the program's own and may change IX.
; In: A.  Changes: AF.
send_code:
        push ix
        rst $10
        pop ix
        ret

; print_char [small]: print any code, by the ROM.
; In: A.  Changes: AF, DE, HL.
print_char:
        jr print_by_rom

; print_char: print any code.
; In: A.  Changes: AF, DE, HL.
print_char:
        ld e,a
        unless_runs WITH_DRAW_SHAPES,print_code
        ld a,e
        sub ' '
        cp FIRST_TOKEN-' '
        jr nc,print_code
        ld hl,(S_POSN)
        ld a,h
        cp 3
        jr c,print_glyph
        dec l
        jr z,print_glyph
        ld (S_POSN),hl
        if WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
        ld d,l
        find_margin h
        ld a,d
        dec a
        narrow_margin
        endif
        ld a,e
        ld hl,(DF_CC)
        ld d,h
        ld e,l
        inc hl
        ld (DF_CC),hl
        ld l,a
        if WITH_DRAW_SHAPES
        ld a,(screen_state)
        rrca
        jp nc,draw_any_cell
        endif
        jp draw_cell

; print_code: print any code in any state.
; In: E.  Changes: AF, DE, HL.
print_code:
        ld a,e
        cp ENTER_CONTROL
        jr z,print_newline
        cp COMMA_CONTROL
        jr z,print_comma
        ld a,(screen_state)
        and 1<<STATE_ON_SCREEN
        jr z,_off_screen
        ld a,e
        sub ' '
        cp FIRST_TOKEN-' '
        jr c,print_glyph
        if WITH_PRINT_KEYWORD
        ld a,e
        cp FIRST_KEYWORD
        jp nc,print_keyword
        cp BACK_CONTROL
        jr z,_back
        cp BACK_CONTROL+1
        jr z,_by_rom
        cp ' '
        jr nc,_by_rom
        sub INK_CONTROL
        cp TAB_CONTROL+1-INK_CONTROL
        jr c,_by_rom
        ld a,'?'                ; for a control code that has no meaning
        jr print_char
_back:  ld a,(screen_state)
        and 1<<STATE_MAY_BE_QUICK
        jr z,_by_rom
        ld hl,24*256+33
        ld de,(S_POSN)
        sbc hl,de
        ex de,hl
        dec e
        ld a,d
        jp m,_row_start
        cp 22
        jp c,at_upper_screen
_row_start:
        ld e,BACK_CONTROL
        endif
_off_screen:
        if WITH_PRINT_LOWER
        ld a,e
        cp BACK_CONTROL
        jr z,_as_text
        sub ' '
        cp FIRST_TOKEN-' '
        jr nc,_by_rom
_as_text:
        ld hl,keyword_text
        ld (hl),e
        ld d,1
        bit 0,(iy+TV_FLAG-ERR_NR)
        jp nz,print_keeping
        endif
_by_rom:
        ld a,e
        jr print_by_rom

; print_newline [small]: the same, by the ROM.
; Changes: AF, DE, HL.
print_newline:
        ld a,ENTER_CONTROL
        jr print_by_rom

; print_newline: move to the next row. If that is past the bottom, whatever follows will scroll.
; Changes: AF, DE, HL.
print_newline:
        ld a,(screen_state)
        and 1<<STATE_ON_SCREEN
        jr z,_by_rom
        ld hl,(S_POSN)
        ld a,(DF_SZ)
        cp h
        call nc,make_room
        dec h
        jr c,row_position
        if WITH_HOLD_SCROLLS
        call ask_to_scroll
        jr c,print_newline
        endif
_by_rom:
        if WITH_PRINT_LOWER
        call lower_newline
        ret nc
        endif
        ld a,ENTER_CONTROL
        jr print_by_rom

; reach_cell: get ready to print a character. At either end of a row that may mean scrolling.
; Out: carry clear if that is left to the ROM.  Changes: AF, HL.
reach_cell:
        ld hl,(S_POSN)
        ld a,l
        cp 33
        jr z,make_room
        dec a
        scf
        ret nz
        dec h
        call make_room
        ret nc

; row_position: move to the start of a row.
; In: H = the row, as S POSN counts.  Out: HL = its first cell, and carry.  Changes: AF, HL.
row_position:
        ld l,33
        ld (S_POSN),hl
        ld a,24
        sub h
        ld h,a
        rrca
        rrca
        rrca
        and $e0
        ld l,a
        ld a,h
        and $18
        or high DISPLAY_FILE
        ld h,a
        ld (DF_CC),hl
        scf
        ret

; make_room: scroll if a row is the first of the lower screen.
; In: H = the row, as S POSN counts.  Out: H = the row to use, and carry; or carry clear, with
; nothing done, for an error or `scroll?`.  Changes: AF, HL.
make_room:
        ld a,(DF_SZ)
        cp h
        ret nz
        ld a,(SCR_CT)
        dec a
        ret z
        ld (SCR_CT),a
        push bc
        push de
        call scroll
        pop de
        pop bc
        scf
        ret

; print_comma [small]: the same, by the ROM.
; Changes: AF, DE, HL.
print_comma:
        ld a,COMMA_CONTROL
        jr print_by_rom

; print_comma: move to the next half of a row.
; Changes: AF, DE, HL.
print_comma:
        call print_column
        ld a,COMMA_CONTROL
        jr c,print_by_rom
        ld a,e
        sub 2
        and 16
        ld l,a

; print_tab [small]: the TAB item, by the ROM.
; In: HL.  Changes: AF, DE, HL.
print_tab:
        ld a,TAB_CONTROL
        jr print_pair_control

; print_tab: the TAB item, which prints spaces up to a column.
; In: HL.  Changes: AF, DE, HL.
print_tab:
        call print_column
        ld a,TAB_CONTROL
        jr c,print_pair_control
        ld a,e
        add a,l
        dec a
        and 31
        ret z
        jp print_spaces

; print_column: the column of the print position, as S POSN counts.
; Out: E; or carry if the channel is left to the ROM.  Changes: AF, E.
print_column:
        ld e,(iy+S_POSN-ERR_NR)
        ld a,(screen_state)
        and 1<<STATE_ON_SCREEN
        ret nz
        if WITH_PRINT_LOWER
        ld e,(iy+S_POSNL-ERR_NR)
        push hl
        call is_not_lower
        pop hl
        else
        scf
        endif
        ret
