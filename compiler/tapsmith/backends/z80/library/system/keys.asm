; INKEY$, IN and PAUSE.

INPUT_AD equ $15e6
MAIN_KEYS equ $0205             ; the code of each key, with letters as capitals
CAPS_SHIFT_KEY equ $27
SYMBOL_SHIFT_CODE equ 14

; inkey_text: the INKEY$ function.
; Out: DE = address, BC = length.  Changes: all.
inkey_text:
        call inkey_code
        jp text_from_code

; inkey_code: the code of the key that is down.
; Out: A, or 0 for none.  Changes: AF, BC, DE, HL.
inkey_code:
        call KEY_SCAN           ; E = the key and D = its shift, or 255 for none
        if WITH_SHORT_CUTS
        jr nz,_none
        ld a,e
        inc a
        ret z
        inc d
        jr nz,_shifted
        cp CAPS_SHIFT_KEY+1
        jr z,_none
        ld hl,MAIN_KEYS
        add hl,de
        ld a,(hl)
        cp 'A'
        jr c,_not_letter
        bit 3,(iy+FLAGS2-ERR_NR) ; CAPS LOCK
        ret nz
        or 'a'-'A'
        ret
_not_letter:
        cp SYMBOL_SHIFT_CODE
        ret nz
_none:  xor a
        ret
_shifted:
        dec d
        else
        ld a,0
        ret nz
        inc e
        ret z
        dec e
        endif
        call check_break
        call K_TEST
        ld e,a
        ld a,0
        ret nc
        ld c,a                  ; decode it in L mode
        dec d
        jp K_DECODE

; inkey_stream: the INKEY$# function.
; In: A = the stream.  Out: DE = address, BC = length.  Changes: all.
inkey_stream:
        cp 16
        jp nc,report_b
        ld l,a
        call check_break
        ld a,l
        call enter_rom
        ld hl,(CURCHL)
        push hl
        call CHAN_OPEN
        call INPUT_AD
        pop hl
        push af
        call CHAN_FLAG
        pop af
        jp c,text_from_char
        jp text_empty

; port_in: the IN function.
; In: HL.  Out: A.  Changes: AF, HL.
port_in:
        call check_break
        push bc
        ld b,h
        ld c,l
        in a,(c)
        pop bc
        ret

; pause: the PAUSE statement.
; In: HL.  Changes: AF, BC.
pause:
        ld b,h
        ld c,l
        call PAUSE_1
        jp check_break
