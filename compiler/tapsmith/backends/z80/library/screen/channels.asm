; Choosing where PRINT goes, and COPY.

TEMPS equ $0d4d
COPY equ $0eac
CHAN_FLAG equ $1615

; print_open: start a PRINT statement.
; Changes: AF, HL.
print_open:
        call BREAK_KEY
        jp nc,report_l
        ld a,(screen_state)
        rrca
        jr nc,open_screen
        ld a,(ATTR_P)
        ld (ATTR_T),a
        ret

; print_open [small]: the same, by the ROM.
; Changes: AF, HL.
print_open:
        ld a,2
        jr open_for_print

; open_screen: open stream 2, unless it is known to be open, and reset its colours.
; Changes: AF, HL.
open_screen:
        ld a,(screen_state)
        and 1<<STATE_ON_SCREEN
        jp nz,reset_colours
        if WITH_SELECT_STREAM
        ld a,2
        call select_stream
        jr reset_any_colours
        else
        ld a,2
        jr open_for_print
        endif

; print_open_printer: start an LPRINT statement.
; Changes: AF, HL.
print_open_printer:
        ld a,3

; open_for_print: open a stream and reset the temporary colours. Only K and S do that themselves.
; In: A.  Changes: AF, HL.
open_for_print:
        ld l,a
        call check_break
        ld a,l
        call select_stream

; reset_any_colours: reset the temporary colours, unless opening the upper screen has done that.
; Changes: AF, HL.
reset_any_colours:
        ld a,(screen_state)
        and 1<<STATE_ON_SCREEN
        ret nz
        call TEMPS
        jp colours_changed

; print_stream: the # item.
; In: A.  Changes: AF, HL.
print_stream:
        cp 16
        jp nc,report_o

; select_stream: make a stream's channel the current one.
; In: A.  Changes: AF, HL.
select_stream:
        ld l,a
        if WITH_HOLD_SCROLLS
        call update_screen
        endif
        ld a,l
        cp 2
        jr z,_upper
        jr nc,select_by_rom
        call _find
        cp 'K'
        jr nz,_other
        ld (CURCHL),hl
        xor a
        ld (screen_state),a
        jp turn_to_keyboard
_other: ld a,@_stream
        jr select_by_rom
_upper: ld a,(parked_state)
        ld h,a
        or a
        ld a,l
        jr z,_unknown
        cp (iy+DF_SZ-ERR_NR)
        jr nz,select_by_rom
        ld a,h
        ld (screen_state),a
        push de
        ld hl,(CHANS)
        ld de,(STRMS+10)
        add hl,de
        pop de
        dec hl
        ld (CURCHL),hl
        ld hl,FLAGS2
        res 4,(hl)
        ld l,low FLAGS
        res 1,(hl)
        inc l
        res 0,(hl)
        jp reset_colours
_unknown:
        call screen_check       ; after USR or a POKE it is most likely still open
        ld a,(screen_state)
        and 1<<STATE_ON_SCREEN
        jp nz,reset_colours
        ld a,2
        jr select_by_rom
; Gives HL = the channel of stream A, which is 0 or 1, and A = its letter; or 0 if it is closed.
_find:  ld (_stream),a
        ld hl,(STRMS+6)
        or a
        jr z,_offset
        ld hl,(STRMS+8)
_offset:
        ld a,h
        or l
        ret z
        push de
        ld de,(CHANS)
        add hl,de
        ld d,h
        ld e,l
        inc de
        inc de
        inc de
        ld a,(de)
        dec hl
        pop de
        ret

; select_stream [small]: the same, by the ROM.
; In: A.  Changes: AF, HL.
select_stream:

; select_by_rom: have the ROM open a stream's channel.
; In: A.  Changes: AF, HL.
select_by_rom:
        if WITH_HOLD_SCROLLS
        ld l,a
        call update_screen
        ld a,l
        endif
        call note_site
        push bc
        push de
        call CHAN_OPEN
        pop de
        pop bc
        jp screen_check

; reopen_channel: what STR$ does on its way out, which drops the temporary colours.
; Changes: AF, HL.
reopen_channel:
        ld a,(screen_state)
        and 1<<STATE_ON_SCREEN
        jp nz,reset_colours
        push bc
        push de
        ld hl,(CURCHL)
        call CHAN_FLAG
        pop de
        pop bc
        jp channel_forget

; copy: the COPY statement.
; Changes: all.
copy:
        call enter_rom
        jp COPY
