; Making the lower screen larger, and clearing it back to two rows.

CLS_LOWER equ $0d6e
CL_CHAN equ $0d94
MOST_LOWER_ROWS equ 23

; make_lower_room: add rows to the lower screen until it has a given one.
; In: H = the row, as S POSNL counts.  Out: carry if the rest is left to the ROM.  Changes: AF.
make_lower_room:
        ld a,h
        cp 2
        ret c
        add a,(iy+DF_SZ-ERR_NR)
        sub 25
        ret nc
        push bc
        push de
        push hl
        call grow_lower
        pop hl
        pop de
        pop bc
        ret c
        jr make_lower_room

; grow_ahead: if a text is sure to run off the last row, add the next before it needs moving.
; In: BC = its address, E = the column as S POSNL counts, and no more than its length.
; Changes: AF, HL.
grow_ahead:
        ld a,(S_POSNL+1)
        add a,(iy+DF_SZ-ERR_NR)
        cp 25
        ret nz
        ld a,(DF_CCL)
        cp 256-32
        ret c
        push bc
        push de
_code:  ld a,(bc)
        sub ' '
        cp FIRST_TOKEN-' '
        jr nc,_done
        inc bc
        dec e
        jr nz,_code
        call grow_lower
_done:  pop de
        pop bc
        ret

; grow_lower [small]: leave it to the ROM.
; Out: carry.  Changes: AF, BC, DE, HL.
grow_lower:
        scf
        ret

; grow_lower: add a row to the lower screen, which moves up. If the upper screen's print position
; is in the way, that screen moves up too.
; Out: carry if it was left undone.  Changes: AF, BC, DE, HL.
grow_lower:
        ld a,(DF_SZ)
        sub 2
        cp MOST_LOWER_ROWS-2
        ccf
        ret c
        add a,3
        ld b,a
        cp (iy+S_POSN+1-ERR_NR)
        jr c,_lower_only
        if WITH_SCROLL_SCREEN
        inc (iy+S_POSN+1-ERR_NR)
        call revive_margins     ; which gives up any map
        ld a,1
        call scroll_rows
        jr _moved
        else
        scf
        ret
        endif
_lower_only:
        ld a,1
        call scroll_to_margins
_moved: inc (iy+DF_SZ-ERR_NR)
        ld a,(BORDCR)
        ld h,1
        call fill_row
        ld bc,(S_POSN)
        res 0,(iy+TV_FLAG-ERR_NR)
        call CL_SET
        set 0,(iy+TV_FLAG-ERR_NR)
        ld a,(DF_CCL)           ; it is on the last row, or else about to be set afresh
        sub 32
        ld (DF_CCL),a
        or a
        ret

; clear_lower [small]: the same, by the ROM.
; Changes: AF, BC, DE, HL.
clear_lower:

; clear_lower_by_rom: have the ROM clear the lower screen and open channel K.
; Changes: AF, BC, DE, HL.
clear_lower_by_rom:
        call screen_forget
        jp CLS_LOWER

; clear_lower: clear the lower screen and open channel K. Any rows beyond two go back to the upper.
; Changes: AF, BC, DE, HL.
clear_lower:
        if WITH_HOLD_SCROLLS
        call update_screen
        endif
        ld a,(DF_SZ)
        sub 2
        jr z,_two_rows
        if WITH_GROW_LOWER
        cp MOST_LOWER_ROWS-1
        jr nc,clear_lower_by_rom
        call revive_margins
        ld a,(DF_SZ)
        sub 2
        ld b,a
        ld a,22
        sub b
        call row_start
        ld a,(ATTR_P)
        ld c,a
        call wipe_rows
        ld (iy+DF_SZ-ERR_NR),2
        else
        jr clear_lower_by_rom
        endif
_two_rows:
        ld hl,row_margins+2
        ld de,LOWER_PIXELS

; wipe_lower_rows: the rest of clear_lower, for a lower screen of two rows.
; In: HL = the first's margin's address, DE = its first cell.  Changes: AF, BC, DE, HL.
wipe_lower_rows:
        if WITH_CELL_MAP
        push hl
        ld bc,(row_margins+1)
        ld hl,cell_map+22*32
        ld a,BLANK_CELL
        bit 5,b
        call z,fill_32
        ld l,256-32
        bit 5,c
        call z,fill_32
        pop hl
        endif
        ld bc,(BORDCR)
        ld b,2
        call wipe_rows

; lower_cleared: turn to a lower screen of two rows that has just been cleared.
; Changes: AF, BC, DE, HL.
lower_cleared:
        xor a
        ld (screen_state),a
        res 5,(iy+TV_FLAG-ERR_NR)

; open_keyboard [small]: the same, by the ROM.
; Changes: AF, BC, DE, HL.
open_keyboard:

; open_keyboard_by_rom: have the ROM turn to the lower screen's colours and open stream -3.
; Changes: AF, BC, DE, HL.
open_keyboard_by_rom:
        set 0,(iy+TV_FLAG-ERR_NR)
        call TEMPS
        jp CL_CHAN

; open_keyboard: open channel K with its own routines, at the start of the second of its two rows.
; Changes: AF, BC, DE, HL.
open_keyboard:
        ld hl,(STRMS)           ; stream -3, which is the first channel unless that was POKEd
        dec l
        ld a,h
        or l
        jr nz,_by_rom
        ld hl,(CHANS)
        ld (CURCHL),hl
        ld (hl),low PRINT_OUT
        inc hl
        ld (hl),high PRINT_OUT
        inc hl
        ld (hl),low KEY_INPUT
        inc hl
        ld (hl),high KEY_INPUT
        inc hl
        ld a,(hl)
        sub 'K'
_by_rom:
        jp nz,open_keyboard_by_rom
        ld hl,23*256+33
        ld (S_POSNL),hl
        ld (ECHO_E),hl
        ld hl,LOWER_PIXELS+32
        ld (DF_CCL),hl

; turn_to_keyboard: set the flags and the temporary colours, as opening channel K does.
; In: A = 0.  Changes: AF, HL.
turn_to_keyboard:
        ld hl,(BORDCR)
        ld h,a
        ld (ATTR_T),hl
        ld hl,P_FLAG
        ld a,(hl)
        and $aa
        ld (hl),a
        ld l,low FLAGS2
        set 4,(hl)
        ld l,low FLAGS
        res 1,(hl)              ; not the printer
        res 5,(hl)              ; no key yet
        inc l
        set 0,(hl)
        ret
