; LIST.

LIST_FROM_BC equ $1828

; list [small]: the same, by the ROM.
; In: HL = the first line.
list:

; list_by_rom: have the ROM do LIST.
; In: HL = the first line.
list_by_rom:
        call enter_rom
        ld b,h
        ld c,l
        jp LIST_FROM_BC

; list: LIST on the current channel. The layout keeps the program's text at PROG for it.
; In: HL = the first line.
list:
        ld a,(screen_state)
        and 1<<STATE_ON_SCREEN
        jr z,list_by_rom
        ld de,(X_PTR)           ; the ROM would show its markers, if a POKE has put them there
        call _is_in_text
        ld de,(K_CUR)
        call nc,_is_in_text
        jr c,list_by_rom
        ld a,h
        and $3f
        ld h,a
        ld (E_PPC),hl
        call LINE_ADDR
        call hold_scrolls
_line:  ld a,(hl)
        cp $40                  ; the variables
        jp nc,settle_screen
        call list_number
        res 2,(iy+FLAGS2-ERR_NR) ; not within quotes
_run:   ld hl,(list_place)
        ld a,(hl)
        cp NUMBER_MARK
        jr nz,_text
        ld bc,6
        add hl,bc
        ld a,(hl)
_text:  ld b,h
        ld c,l
        ld d,0
        cp ENTER_CONTROL
        jr z,_line_end
_code:  cp '"'
        call z,_quote
        inc hl
        inc d
        jp m,_print
        ld a,(hl)
        cp NUMBER_MARK
        jr z,_print
        cp ENTER_CONTROL
        jp nz,_code
_print: ld (list_place),hl
        call print_codes
        jr _run
_line_end:
        inc hl
        ld (list_place),hl
        call print_newline
        ld hl,(list_place)
        jr _line
_quote: ld a,(FLAGS2)
        xor 1<<2
        ld (FLAGS2),a
        ret
_is_in_text:
        ld a,d
        cp high KSTATE
        ccf
        ret nc
        ld a,e
        sub (iy+VARS-ERR_NR)
        ld a,d
        sbc a,(iy+VARS+1-ERR_NR)
        ret

; list_number: print a line's number four wide, and `>` if it is the current line.
; In: HL = the line.  Out: list_place is its text.
list_number:
        ld d,(hl)
        inc hl
        ld e,(hl)
        ld bc,3
        add hl,bc
        ld (list_place),hl
        push de
        ex de,hl
        ld bc,list_digits
        ld ixl,' '              ; what stands for a zero
        ld de,-1000
        call _digit
        ld de,-100
        call _digit
        ld de,-10
        call _digit
        ld a,l
        add a,'0'
        ld (bc),a
        inc bc
        ld a,'>'
        ld (bc),a
        pop de
        ld hl,(E_PPC)
        sbc hl,de
        ld bc,list_digits
        jr z,_current
        ld d,4
        call print_codes
        res 0,(iy+FLAGS-ERR_NR)
        ret
_current:
        ld d,5
        call print_codes
        set 0,(iy+FLAGS-ERR_NR) ; as if it were a space
        ret
_digit: ld a,'0'-1
_more:  inc a
        add hl,de
        jr c,_more
        sbc hl,de
        cp '0'
        jr nz,_significant
        ld a,ixl
        jr _store
_significant:
        ld ixl,'0'
_store: ld (bc),a
        inc bc
        ret

; list_place: the next byte to be listed.
list_place:
        defs 2

; list_digits: a line's number, and its `>`.
list_digits:
        defs 5
