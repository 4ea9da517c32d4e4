; What the screen routines remember about the system variables, so that each call need not look.
; Whatever else may change the channel, the print position, the font or the colour masks (ROM
; calls, USR, a POKE) runs screen_forget or channel_forget. With no bit set, everything goes
; through the ROM.

STATE_QUICK equ 0       ; STATE_MAY_BE_QUICK, no OVER or INVERSE, and every cell gets ATTR T
STATE_MAY_BE_QUICK equ 1 ; STATE_ON_SCREEN, rows 0 to 21 in use, and no scroll held back
STATE_PLAIN equ 2       ; STATE_ROM_OUTPUT, and the colours are plain: no OVER, INVERSE, 8 or 9
STATE_ROM_OUTPUT equ 3  ; the channel prints through PRINT-OUT, with no control code half sent
STATE_ON_SCREEN equ 4   ; that channel is stream 2's, the upper screen, and its position is valid
STATE_USUAL equ 31      ; all of those
; These two are looked at only along with STATE_MAY_BE_QUICK.
STATE_ROM_FONT equ 5    ; the font is the ROM's
STATE_ROM_GRAPHICS equ 6 ; the user-defined graphics are where the ROM puts them
STATE_ON_LOWER equ 7    ; is_not_lower has found that it is the lower screen. This bit stands alone

ROM_GRAPHICS equ 65368

; The two limits on twice a character's code, below which it is not looked up in the ROM's font.
ROM_FONT_LIMIT equ 2*' '+1
OWN_FONT_LIMIT equ 255

; screen_state: the STATE bits, and the font's limit, which holds while STATE_MAY_BE_QUICK does.
screen_state:
        defs 2

; parked_state: the bits that hold again as soon as stream 2 is opened, those for colours aside.
; It outlasts CLS, INPUT and printing on the lower screen, unless they call the ROM. It may be 0.
parked_state:
        defs 1

; enter_rom: get ready for a ROM call that may fail or may disturb the screen's variables.
; Changes: nothing.
enter_rom:
        call note_site

; screen_forget: have the system variables looked at afresh, and take no cell to be blank.
; Changes: nothing.
screen_forget:
        if WITH_HOLD_SCROLLS
        push af
        call update_screen
        pop af
        endif
        push hl
        ld hl,0
        ld (row_margins),hl     ; the upper screen's, and the last two rows'
        ld (row_margins+1),hl
        ld (screen_state),hl
        if WITH_SELECT_STREAM
        ld hl,parked_state
        ld (hl),0
        endif
        pop hl
        ret

; channel_forget: have the system variables looked at afresh, when no pixel has been set.
; Changes: AF.
channel_forget:
        if WITH_HOLD_SCROLLS
        call update_screen
        endif
        xor a
        ld (screen_state),a
        if WITH_SELECT_STREAM
        ld (parked_state),a
        endif
        ret

; screen_check: work out screen_state from the system variables.
; Changes: AF, HL.
screen_check:
        push bc
        push de
        ld b,0
        call _inspect
        ld a,b
        ld (screen_state),a
        if WITH_SELECT_STREAM
        bit STATE_MAY_BE_QUICK,a
        jr z,_parked
        bit 1,(iy+DF_SZ-ERR_NR) ; it is 2, as it will be after CLS or INPUT
        jr z,_parked
        ld (parked_state),a
_parked:
        endif
        pop de
        pop bc
        jr colours_changed
_inspect:
        ld hl,(FLAGS)           ; H = TV FLAG
        bit 0,h
        ret nz
        ld c,l
        call output_is_rom
        ret nz
        set STATE_ROM_OUTPUT,b
        bit 1,c                 ; the printer
        ret nz
        inc hl
        inc hl
        inc hl
        ld a,(hl)
        cp 'S'                  ; a POKE to the letter changes what opening the channel does
        ret nz
        bit 4,(iy+FLAGS2-ERR_NR) ; channel K
        ret nz
        ld hl,(CHANS)
        ld de,(STRMS+10)
        add hl,de
        ld de,(CURCHL)
        scf
        sbc hl,de
        ret nz
        ld de,(S_POSN)
        ld a,24
        sub d
        cp 24
        ret nc
        ld a,(DF_SZ)            ; AT can reach a row that only the ROM should print in
        cp d
        ld a,e
        jr c,_above
        cp 33
        ret nz
_above: ld a,24
        sub d
        dec e                   ; at the end of a row the address is not used
        jr z,_valid
        ld d,a
        and $18
        or high DISPLAY_FILE
        ld hl,(DF_CC)
        cp h
        ret nz
        ld a,l
        or $e0
        add a,e
        ret nz
        ld a,l
        rlca
        rlca
        rlca
        xor d
        and 7
        ret nz
_valid: ld a,(DF_SZ)
        cp 24
        ret nc
        set STATE_ON_SCREEN,b
        cp 3
        ret nc
        call font_limit
        ld (screen_state+1),a
        set STATE_MAY_BE_QUICK,b
        if WITH_COPY_CELL
        ld hl,(UDG)
        ld de,-ROM_GRAPHICS
        add hl,de
        ld e,a
        ld a,h
        or l
        ld a,e
        jr nz,_moved
        set STATE_ROM_GRAPHICS,b
_moved:
        endif
        inc a
        ret z                   ; OWN_FONT_LIMIT
        set STATE_ROM_FONT,b
        ret

; screen_check [small]: with the ROM doing the printing there is nothing worth knowing.
; Changes: AF, HL.
screen_check:
        jr channel_forget

; font_limit: the limit for the font that is in use. A ROM with another typeface counts as the
; program's own, since compiled code has the usual shapes built in.
; Out: A.  Changes: AF, HL.
font_limit:
        ld hl,(CHARS)
        ld a,h
        xor high (CHAR_SET-256)
        or l
        jr nz,_own
        ld hl,(FIRST_FONT_SAMPLE)
        ld a,h
        add a,l
        ld hl,(SECOND_FONT_SAMPLE)
        add a,h
        add a,l
        cp FONT_SAMPLES_SUM
        ld a,ROM_FONT_LIMIT
        ret z
_own:   ld a,OWN_FONT_LIMIT
        ret

; output_is_rom: whether the channel prints through PRINT-OUT, with no control code half sent.
; Out: zero if so, with HL = the channel's second byte.  Changes: AF, HL.
output_is_rom:
        ld hl,(CURCHL)
        ld a,(hl)
        cp low PRINT_OUT
        ret nz
        inc hl
        ld a,(hl)
        cp high PRINT_OUT
        ret

; colours_open: turn to the upper screen's colours, as colour and drawing statements do.
; Changes: AF, HL.
colours_open:
        ld a,(screen_state)
        and 1<<STATE_ROM_OUTPUT
        jr nz,reset_colours
        res 0,(iy+TV_FLAG-ERR_NR)
        call screen_check

; colours_open [small]: the same, by the ROM.
; Changes: AF, HL.
colours_open:
        res 0,(iy+TV_FLAG-ERR_NR)
        call channel_forget
        jp TEMPS

; reset_colours: make the upper screen's temporary colours the permanent ones.
; Changes: AF, HL.
reset_colours:
        ld hl,(ATTR_P)
        ld (ATTR_T),hl
        ld a,(screen_state)
        and 1<<STATE_PLAIN
        ret nz
        ld a,(P_FLAG)
        and $aa
        ld l,a
        rrca
        or l
        ld (P_FLAG),a
        or h
        jr colours_known

; colours_changed: bring the two bits of screen_state that depend on colours up to date.
; Changes: AF, HL.
colours_changed:
        ld hl,(MASK_T)          ; H = P FLAG
        ld a,(MASK_P)
        or h
        or l

; colours_known: the same, once it is known whether the colours are plain.
; In: zero if they are.  Changes: AF, HL.
colours_known:
        ld hl,screen_state
        ld a,(hl)
        jr nz,_not_plain
        rrca                    ; each bit's other condition is the bit above it
        and 1<<STATE_QUICK|1<<STATE_PLAIN
        or (hl)
        ld (hl),a
        ret
_not_plain:
        and 255-(1<<STATE_QUICK|1<<STATE_PLAIN)
        ld (hl),a
        if WITH_CONTRASTING_INK
        bit STATE_MAY_BE_QUICK,a
        jp nz,contrasting_ink
        endif
        ret

; contrasting_ink: set STATE_QUICK under INK 9, if the ink that is there already contrasts.
; Changes: AF, HL.
contrasting_ink:
        ld hl,(MASK_T)          ; H = P FLAG
        ld a,h
        sub $30
        ret nz
        ld a,(MASK_P)
        cp l
        ret nz
        cp 7
        ret nz
        ld a,(ATTR_P)
        call _contrasts
        ret nz
        ld a,(ATTR_T)
        call _contrasts
        ret nz
        ld hl,screen_state
        set STATE_QUICK,(hl)
        ret
_contrasts:
        and $27                 ; the ink, and the bit that makes the paper light
        cp $20
        ret z
        cp 7
        ret
