; Scrolling once for a burst of lines.
;
; After hold_scrolls, a scroll only starts a new row in a log, and what is printed goes there too.
; The system variables are kept as usual. Later the screen moves up once, and the log is printed.
; The compiler calls settle_screen before anything could see the screen, and poll_scrolls often
; enough to keep the delay short: see optimise/scrolling.py.
;
; In the log, a row starts with 0 and its attribute. A run is its length, ATTR T, MASK T, P FLAG
; and its codes.

LOG_SIZE equ 1024
LONGEST_LOG_ROW equ 2+32*5
MOST_HELD_FRAMES equ 3          ; with the time to catch up, that is within a tenth of a second
MOST_POLLS equ 2048             ; these take longer, so they matter only if the clock has stopped

; may_hold: not 0 from hold_scrolls until settle_screen.
may_hold:
        defs 1

; held_rows: how many scrolls are owed.
held_rows:
        defs 1

; held_since: the low byte of FRAMES at the first of them, and then the polls that are left.
held_since:
        defs 3

; held_end: the end of the log, and then the start of its last row or run.
held_end:
        defs 4

; held_log: the log. Not zeroed.
held_log:
        defs LOG_SIZE

; hold_scrolls: allow scrolls to be held back.
; Changes: AF.
hold_scrolls:
        if WITH_HOLD_SCROLLS
        ld a,1
        ld (may_hold),a
        endif
        ret

; settle_screen: bring the screen up to date, and keep it so.
; Changes: AF.
settle_screen:
        if WITH_HOLD_SCROLLS
        xor a
        ld (may_hold),a
        endif

; update_screen: bring the screen up to date, before the library or the ROM works on it.
; Changes: AF.
update_screen:
        if WITH_HOLD_SCROLLS
        ld a,(held_rows)
        or a
        jp nz,catch_up
        endif
        ret

; poll_scrolls: bring the screen up to date if it has been behind for long.
; Changes: AF.
poll_scrolls:
        if WITH_HOLD_SCROLLS
        ld a,(held_rows)
        or a
        jp nz,poll_held
        endif
        ret

; poll_held: poll_scrolls, once it is known that some are owed.
; Changes: AF.
poll_held:
        if WITH_HOLD_SCROLLS
        push hl
        ld hl,FRAMES
        call READ_BYTE
        ld hl,held_since
        sub (hl)
        ld hl,(held_since+1)
        dec hl
        ld (held_since+1),hl
        bit 7,h
        pop hl
        jp nz,catch_up
        cp MOST_HELD_FRAMES
        jp nc,catch_up
        endif
        ret

; hold_scroll: log a scroll, if that is allowed.
; Out: carry if so.  Changes: AF, BC, DE, HL.
hold_scroll:
        call poll_scrolls
        ld a,(held_rows)
        or a
        jr z,_first
        inc a
        jr z,_full
        ld hl,(held_end)
        ld de,LONGEST_LOG_ROW-LOG_SIZE-held_log
        add hl,de
        ld hl,(held_end)
        jr nc,_log
_full:  call catch_up
_first: ld a,(may_hold)
        or a
        ret z
        ld a,(DF_SZ)
        xor 2
        ret nz
        call is_rom_interrupt
        scf
        ccf
        ret nz
        ld hl,(CHARS)
        call _is_apart
        ld hl,(UDG)
        call c,_is_apart
        ret nc
        or a
        ld hl,screen_state
        bit STATE_MAY_BE_QUICK,(hl)
        ret z
        res STATE_MAY_BE_QUICK,(hl)
        res STATE_QUICK,(hl)
        ld hl,FRAMES
        call READ_BYTE
        ld (held_since),a
        ld hl,MOST_POLLS
        ld (held_since+1),hl
        ld hl,held_log
        ld a,1
_log:   ld (held_rows),a
        ld (held_end+2),hl
        ld (hl),0
        inc hl
        ld a,(ATTR_P)
        ld (hl),a
        inc hl
        ld (held_end),hl
        scf
        ret
; Carry if the shapes from HL on are surely not in the screen, where a scroll would change them.
_is_apart:
        dec hl
        ld a,h
        sub high (DISPLAY_FILE-128*8)
        add a,-(high (LOWER_ATTRIBUTES+64))+(high (DISPLAY_FILE-128*8))
        ret

; hold_run: log a run. It joins the one before, if that is in the same row and colours.
; In: BC = address, D = length.  Out: BC and D = what is left.  Changes: AF, BC, DE, HL.
hold_run:
        ld hl,(held_end+2)
        ld a,(hl)
        or a
        jr z,_new
        inc hl
        ld a,(ATTR_T)
        cp (hl)
        jr nz,_new
        inc hl
        ld a,(MASK_T)
        cp (hl)
        jr nz,_new
        inc hl
        ld a,(P_FLAG)
        cp (hl)
        ld hl,(held_end)
        jr z,_copy
_new:   ld hl,(held_end)
        ld (held_end+2),hl
        ld (hl),0
        inc hl
        ld a,(ATTR_T)
        ld (hl),a
        inc hl
        ld a,(MASK_T)
        ld (hl),a
        inc hl
        ld a,(P_FLAG)
        ld (hl),a
        inc hl
_copy:  ld e,d
_code:  ld a,(bc)
        ld (hl),a
        sub ' '
        cp FIRST_TOKEN-' '
        jr nc,_copied
        inc hl
        inc bc
        dec d
        jp nz,_code
_copied:
        ld (held_end),hl
        ld hl,(held_end+2)
        ld a,e
        sub d
        add a,(hl)
        ld (hl),a
        ret

; catch_up: do the scrolls that are owed, and print the log.
; Changes: AF.
catch_up:
        push bc
        push de
        push hl
        exx
        push bc
        push de
        push hl
        ex af,af'
        push af
        ld a,(FLAGS)
        push af
        ld hl,(S_POSN)
        push hl
        ld hl,(DF_CC)
        push hl
        ld hl,(ATTR_T)
        push hl
        ld a,(P_FLAG)
        push af
        ld hl,screen_state
        set STATE_MAY_BE_QUICK,(hl)
        ld hl,held_rows
        ld a,(hl)
        ld (hl),0
        push af
        call scroll_by
        pop af
        call replay_log
        pop af
        ld (P_FLAG),a
        pop hl
        ld (ATTR_T),hl
        pop hl
        ld (DF_CC),hl
        pop hl
        ld (S_POSN),hl
        pop af                  ; only this bit, because the interrupt sets another for a new key
        ld hl,FLAGS
        res 0,(hl)
        rrca
        jr nc,_flagged
        inc (hl)
_flagged:
        call colours_changed
        pop af
        ex af,af'
        pop hl
        pop de
        pop bc
        exx
        pop hl
        pop de
        pop bc
        ret

; scroll_by: scroll above a lower screen of two rows, leaving the new rows' attributes unset.
; In: A = how many times, not 0.  Changes: AF, BC, DE, HL.
scroll_by:
        ld hl,(LOWER_ATTRIBUTES+31)
        ld c,a
        ld a,(LOWER_ATTRIBUTES)
        ld l,a
        push hl
        ld a,c
        push af
        cp 22
        jr c,_some
        cp 24
        jr nc,_all
        ld hl,(row_margins+1)   ; if the lower screen is blank, nothing is left of the old picture
        ld a,h
        and l
        and 32
        ld a,c
        jr z,_some
_all:   call clear_pixels
        jr _lower
_some:  call scroll_rows
; Each scroll fills the last row with the first attribute of the row above, which takes its colours.
; So from the second on, the two rows swap those first attributes, which are in C and B.
_lower: pop af
        pop bc
        srl a
        jr z,_last
        jr c,_both
        ld a,b
        ld b,c
        ld c,a
_both:  ld a,b
        ld h,2
        call fill_row
_last:  ld a,c
        ld h,1
        jp fill_row

; replay_log: print the log in the rows that end the upper screen.
; In: A = how many rows it has.  Changes: AF, BC, DE, HL.
replay_log:
        add a,3
        ld e,a                  ; the row before the log's first, as S POSN counts, modulo 256
        ld bc,held_log
_record:
        ld hl,(held_end)
        or a
        sbc hl,bc
        ret z
        ld a,(bc)
        inc bc
        or a
        jr z,_row
        ld d,a
        call _is_shown
        jr nc,_skip
        ld a,(bc)
        inc bc
        ld (ATTR_T),a
        ld a,(bc)
        inc bc
        ld (MASK_T),a
        ld a,(bc)
        inc bc
        ld (P_FLAG),a
        push de
        call colours_changed
        call print_run
        pop de
        jr _record
_skip:  ld l,d
        ld h,0
        add hl,bc
        ld bc,3
        add hl,bc
        ld b,h
        ld c,l
        jr _record
_row:   dec e
        call _is_shown
        jr nc,_gone
        ld h,e
        call row_position
        ld a,(bc)
        ld h,e
        push de
        call fill_row
        pop de
_gone:  inc bc
        jr _record
_is_shown:
        ld a,e
        sub 3
        cp 22
        ret
