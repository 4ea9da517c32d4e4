; Printing into the ZX Printer's buffer. Sending a line to the printer is left to the ROM.

; print_to_printer: print codes while the printer's channel is open.
; In: BC = address, D = length, not 0.  Out: BC = their end.  Changes: all.
print_to_printer:
        call output_is_rom
        jp nz,codes_by_rom
        ld a,(P_FLAG)
        and 5                   ; OVER and INVERSE
        jp nz,codes_by_rom
        call screen_forget      ; a POKE to PR CC makes LPRINT draw on the screen
_code:  ld a,(bc)
        cp ' '
        jr c,_by_rom
        add a,a
        jr c,_by_rom
        ld hl,P_POSN
        dec (hl)
        jr z,_full
        ld l,low FLAGS2
        set 1,(hl)              ; the buffer is in use
        ld l,low FLAGS
        res 0,(hl)
        cp 2*' '
        jr nz,_noted
        inc (hl)
_noted: exx
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        ld de,(CHARS)
        add hl,de
        ld de,(PR_CC)
        ld b,32
        rept 8
        ld a,(hl)
        ld (de),a
        inc hl
        ld a,e
        add a,b
        ld e,a
        endm
        inc de
        ld (PR_CC),de
        exx
        inc bc
        dec d
        jp nz,_code
        ret
_full:  inc (hl)
_by_rom:
        call run_by_rom
        ret z
        jp print_codes
