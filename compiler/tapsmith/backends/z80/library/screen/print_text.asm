; Printing texts and numbers.

PR_STRING equ $203c

; print_byte: print a whole number.
; In: A.  Changes: all.
print_byte:
        ld l,a
        ld h,0

; print_word: print a whole number.
; In: HL, unsigned.  Changes: all.
print_word:
        call word_to_text

; print_numeral: print the text of a number.
; In: DE = address, C = length.  Changes: all.
print_numeral:
        ld a,c
        ld b,d
        ld c,e
        ld d,a
        if WITH_PRINT_CHARACTERS
        dec a
        ld a,(bc)
        jp z,print_char
        endif
        jp print_characters

; print_signed: print a whole number.
; In: HL, signed.  Changes: all.
print_signed:
        call signed_to_text
        jr print_numeral

; print_num: print any number.
; In: A,DEHL.  Changes: all.
print_num:
        call num_to_text
        jr print_numeral

; print_open_inline: print_open, then print_inline.
; Inline: a length, 1 to 255, and the codes.  Changes: all.
print_open_inline:
        call print_open

; print_inline: print constant codes.
; Inline: a length, 1 to 255, and the codes.  Changes: all.
print_inline:
        skip_inline_text
        jp print_codes

; print_text [small]: print a text, by the ROM.
; In: DE = address, BC = length.  Changes: all.
print_text:
        jr text_by_rom

; print_text: print a text.
; In: DE = address, BC = length.  Changes: all.
print_text:
        ld a,b
        or a
        jr z,_short
        ld hl,-255
        add hl,bc
        ld (text_unprinted),hl
        ld a,255
        call _first_part
        ld d,b
        ld e,c
        ld bc,(text_unprinted)
        jr print_text
_short: or c
        ret z
_first_part:
        ld b,d
        ld c,e
        ld d,a

; print_codes [small]: the same, by the ROM.
; In: BC = address, D = length, not 0.  Out: BC = their end.  Changes: all.
print_codes:
        jr codes_by_rom

; print_codes: print codes, taking each run of characters in a row at one go.
; In: BC = address, D = length, not 0.  Out: BC = their end.  Changes: all.
print_codes:
        ld a,(bc)
        sub ' '
        cp FIRST_TOKEN-' '
        jr nc,_control
        unless_runs WITH_DRAW_SHAPES,_not_quick
        ld hl,(S_POSN)
        ld a,h
        cp 3
        jr c,_in_parts
        ld a,d
        cp l
        jr nc,_in_parts
        call write_run
        ret z
        jp print_codes
_not_quick:
        ld a,(screen_state)
        and 1<<STATE_ON_SCREEN
        jr z,_off_screen
_in_parts:
        call reach_cell
        jr nc,_one_code
        call print_run
        jr nz,print_codes
        ret
_one_code:
        ld a,(screen_state)
        and 1<<STATE_ON_SCREEN
        jr z,_off_screen
        ld ixl,d
        ld a,(bc)
        ld e,a
        call print_code
_done:  inc bc
        ld d,ixl
        dec d
        ret z
        jp print_codes
_off_screen:
        if WITH_PRINT_TO_PRINTER
        bit 1,(iy+FLAGS-ERR_NR)
        jp nz,print_to_printer
        endif
        if WITH_PRINT_LOWER
        jp print_lower
        else
        jr codes_by_rom
        endif
_comma: ld ixl,d
        call print_comma
        jr _done
_newline:
        ld ixl,d
        call print_newline
        jr _done
_control:
        cp ENTER_CONTROL-' '+256
        jr z,_newline
        cp COMMA_CONTROL-' '+256
        jr z,_comma
        sub AT_CONTROL-' '+256
        cp 2
        jr nc,_colour
        ld e,a
        ld a,d
        sub 2                   ; the codes that are left at its last operand
        jr c,_one_code
        jr z,_one_code
        ld ixl,a
        dec e
        inc bc
        ld a,(bc)
        ld d,a
        inc bc
        ld a,(bc)
        jr z,_tab
        ld e,a
        call print_at
        jr _done
_tab:   ld l,d
        ld h,a
        call print_tab
        jr _done
_colour:
        add a,AT_CONTROL-INK_CONTROL
        jr nc,_one_code
        ld e,a
        ld a,d
        dec a
        jr z,_one_code
        ld ixl,a
        inc bc
        call _obey
        jr _done
_obey:  ld a,(bc)
        dec e
        jp m,temp_ink
        jp z,temp_paper
        dec e
        jp z,temp_flash
        dec e
        jp z,temp_bright
        dec e
        jp z,temp_inverse
        jp temp_over

; codes_by_rom: have the ROM print codes.
; In: BC = address, D = length.  Out: BC = their end.  Changes: all.
codes_by_rom:
        ld a,d
        ld d,b
        ld e,c
        ld c,a
        ld b,0

; text_by_rom: have the ROM print a text.
; In: DE = address, BC = length.  Out: BC = its end.  Changes: all.
text_by_rom:
        call enter_rom
        call PR_STRING
        ld b,d
        ld c,e
        jp screen_check

; text_unprinted: how much of a long text is still to come.
text_unprinted:
        defs 2
