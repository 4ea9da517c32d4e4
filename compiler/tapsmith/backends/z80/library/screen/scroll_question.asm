; Asking `scroll?`.

SCROLL_MESSAGE equ $0cf8
REPORT_D equ $0d00

; ask_to_scroll: the ROM's `scroll?`, but with a scroll that can be held back. It is for when
; make_room has refused. Unusual screens and streams are left to the ROM.
; Out: carry if it has asked and scrolled.  Changes: AF, HL.
ask_to_scroll:
        ld a,(DF_SZ)
        xor 2
        ret nz
        ld a,(S_POSN+1)
        cp 2
        ccf
        ret nc
        ld hl,(STRMS+2)         ; the ROM goes back to stream -2, which is usually the same
        ld a,(STRMS+10)
        xor l
        ret nz
        ld a,(STRMS+11)
        xor h
        ret nz
        call note_site
        call channel_forget
        push bc
        push de
        push ix
        ld (iy+SCR_CT-ERR_NR),22
        ld hl,(ATTR_T)
        push hl
        ld a,(P_FLAG)
        push af
        ld a,-3
        call CHAN_OPEN
        call scroll_question
        cp STOP_TOKEN
        jp z,REPORT_D
        cp ' '
        jp z,REPORT_D
        or 'a'-'A'
        cp 'n'
        jp z,REPORT_D
        ld a,-2
        call CHAN_OPEN
        pop af
        ld (P_FLAG),a
        pop hl
        ld (ATTR_T),hl
        call screen_check
        ld h,(iy+DF_SZ-ERR_NR)
        call scroll
        pop ix
        pop de
        pop bc
        scf
        ret

; scroll_question [small]: the same, by the ROM.
; Out: A.  Changes: all.
scroll_question:

; scroll_question_by_rom: have the ROM ask `scroll?`.
; Out: A = the key.  Changes: all.
scroll_question_by_rom:
        call screen_forget
        xor a
        ld de,SCROLL_MESSAGE
        call PO_MSG
        set 5,(iy+TV_FLAG-ERR_NR) ; the key clears the lower screen
        ld hl,FLAGS
        set 3,(hl)
        res 5,(hl)
        jp WAIT_KEY

; scroll_question: ask `scroll?` on the current channel, and clear the lower screen at a key.
; Out: A = the key.  Changes: all.
scroll_question:
        call is_not_keyboard
        jr c,scroll_question_by_rom
        bit 3,(iy+TV_FLAG-ERR_NR) ; the ROM would show the line that it last edited
        jr nz,scroll_question_by_rom
        ld bc,_message
        ld d,_message_end-_message
        call print_lower
        ld hl,FLAGS
        set 3,(hl)
        res 5,(hl)
        inc l
        res 5,(hl)
        call await_key
        push af
        ld hl,(CHANS)           ; a colour's key has put another input routine here
        inc hl
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        push hl
        push de
        call clear_lower
        pop de
        pop hl
        ld (hl),d
        dec hl
        ld (hl),e
        pop af
        ret c
        call screen_forget
        jp WAIT_KEY
_message:
        defb "scroll?"
_message_end:
