; Colour items, colour statements and BORDER.

INK_CONTROL equ 16
PAPER_CONTROL equ 17
FLASH_CONTROL equ 18
BRIGHT_CONTROL equ 19
INVERSE_CONTROL equ 20
OVER_CONTROL equ 21

CO_TEMP_5 equ $2211

; Plain colours have no mask, except between graphics_open and the drawing, when it covers all but
; the ink. So each quick path below but INK's clears its bits of MASK T.

; temp_ink: the INK item.
; In: A.  Changes: AF, DE, HL.
temp_ink:
        unless_plain 8
        temporary_bits $07
        ret
_masked:
        ld de,INK_CONTROL*256+$07
        jr temp_field
_by_rom:
        ld de,INK_CONTROL*256+10
        jr temp_colour

; temp_ink [small]: the same, by the ROM.
; In: A.  Changes: AF, DE, HL.
temp_ink:
        ld d,INK_CONTROL
        jr print_control

; temp_paper: the PAPER item.
; In: A.  Changes: AF, DE, HL.
temp_paper:
        unless_plain 8
        add a,a
        add a,a
        add a,a
        temporary_bits $38
        inc hl
        ld a,(hl)
        and $c7
        ld (hl),a
        ret
_masked:
        ld de,PAPER_CONTROL*256+$38
        jr temp_field
_by_rom:
        ld de,PAPER_CONTROL*256+10
        jr temp_colour

; temp_paper [small]: the same, by the ROM.
; In: A.  Changes: AF, DE, HL.
temp_paper:
        ld d,PAPER_CONTROL
        jr print_control

; temp_flash: the FLASH item.
; In: A.  Changes: AF, DE, HL.
temp_flash:
        unless_plain 2
        rrca
        temporary_bits $80
        inc hl
        res 7,(hl)
        ret
_masked:
        ld de,FLASH_CONTROL*256+$80
        jr temp_field
_by_rom:
        ld de,FLASH_CONTROL*256+2
        jr temp_colour

; temp_flash [small]: the same, by the ROM.
; In: A.  Changes: AF, DE, HL.
temp_flash:
        ld d,FLASH_CONTROL
        jr print_control

; temp_bright: the BRIGHT item.
; In: A.  Changes: AF, DE, HL.
temp_bright:
        unless_plain 2
        rrca
        rrca
        temporary_bits $40
        inc hl
        res 6,(hl)
        ret
_masked:
        ld de,BRIGHT_CONTROL*256+$40
        jr temp_field
_by_rom:
        ld de,BRIGHT_CONTROL*256+2
        jr temp_colour

; temp_bright [small]: the same, by the ROM.
; In: A.  Changes: AF, DE, HL.
temp_bright:
        ld d,BRIGHT_CONTROL
        jr print_control

; temp_inverse: the INVERSE item.
; In: A.  Changes: AF, DE, HL.
temp_inverse:
        ld de,INVERSE_CONTROL*256+4
        jr temp_switch

; temp_over: the OVER item.
; In: A.  Changes: AF, DE, HL.
temp_over:
        ld de,OVER_CONTROL*256+1

; temp_switch [small]: the same, by the ROM.
; In: D = its control code, A = its value.  Changes: AF, DE, HL.
temp_switch:
        jr print_control

; temp_switch: INVERSE or OVER.
; In: D = its control code, A = its value, E = its bit in P FLAG.  Changes: AF, DE, HL.
temp_switch:
        ld hl,screen_state
        bit STATE_ROM_OUTPUT,(hl)
        jr z,print_control
        cp 1
        jr c,_off
        jr nz,print_control
        ld a,(hl)
        and 255-(1<<STATE_QUICK|1<<STATE_PLAIN)
        ld (hl),a
        ld hl,P_FLAG
        ld a,(hl)
        or e
        ld (hl),a
        ret
_off:   bit STATE_PLAIN,(hl)
        ret nz
        ld hl,P_FLAG
        ld a,(hl)
        or e
        xor e
        ld (hl),a
        jp colours_changed

; temp_field [small]: the same, by the ROM.
; In: D = its control code, A = its value.  Changes: AF, DE, HL.
temp_field:
        jr print_control

; temp_field: INK, PAPER, FLASH or BRIGHT of a value below 8, when the colours are not plain.
; In: D = its control code, A = its value, E = its bits in an attribute, HL = screen_state.
; Changes: AF, DE, HL.
temp_field:
        bit STATE_ROM_OUTPUT,(hl)
        jr z,print_control
        ld d,e
_align: rrc d
        jr c,_aligned
        add a,a
        jr _align
_aligned:
        temporary_bits e
        inc hl
        ld a,e
        cpl
        and (hl)
        ld (hl),a
        inc hl
        bit 0,e                 ; INK and PAPER also end a 9
        jr z,_not_ink
        res 4,(hl)
_not_ink:
        bit 3,e
        jp z,colours_changed
        res 6,(hl)
        jp colours_changed

; temp_colour [small]: the same, by the ROM.
; In: D = its control code, A = its value.  Changes: AF, DE, HL.
temp_colour:
        jr print_control

; temp_colour: INK, PAPER, FLASH or BRIGHT, of any value.
; In: D = its control code, A = its value, E = a limit below which no value is an error.
; Changes: AF, DE, HL.
temp_colour:
        cp 8                    ; which any of them may be
        jr z,_valid
        cp e
        jr nc,print_control
_valid: ld hl,screen_state
        bit STATE_ROM_OUTPUT,(hl)
        jr z,print_control
        ld e,d
        ld d,a
        ld a,e
        push bc
        call CO_TEMP_5
        pop bc
        jp colours_changed

; print_control: send the ROM a control code and its operand.
; In: D = the code, A = the operand.  Changes: AF, DE, HL.
print_control:
        ld e,a
        if WITH_PRINT_LOWER
        call lower_colour
        ret nc
        endif
        ld a,d
        call enter_rom
        call send_code
        ld a,e
        jp print_by_rom

; set_ink: the INK statement.
; In: A.  Changes: AF, DE, HL.
set_ink:
        if WITH_SET_SWITCH
        set_if_plain 8,$07
        endif
        call set_open
        call temp_ink
        jr keep_colours

; set_paper: the PAPER statement.
; In: A.  Changes: AF, DE, HL.
set_paper:
        if WITH_SET_SWITCH
        set_if_plain 8,$38
        endif
        call set_open
        call temp_paper
        jr keep_colours

; set_flash: the FLASH statement.
; In: A.  Changes: AF, DE, HL.
set_flash:
        if WITH_SET_SWITCH
        set_if_plain 2,$80
        endif
        call set_open
        call temp_flash
        jr keep_colours

; set_bright: the BRIGHT statement.
; In: A.  Changes: AF, DE, HL.
set_bright:
        if WITH_SET_SWITCH
        set_if_plain 2,$40
        endif
        call set_open
        call temp_bright
        jr keep_colours

; set_inverse: the INVERSE statement.
; In: A.  Changes: AF, DE, HL.
set_inverse:
        ld de,INVERSE_CONTROL*256+4
        jr set_switch

; set_over: the OVER statement.
; In: A.  Changes: AF, DE, HL.
set_over:
        ld de,OVER_CONTROL*256+1

; set_switch [small]: the same, by way of the item.
; In: D = its control code, A = its value, E = its temporary bit in P FLAG.  Changes: AF, DE, HL.
set_switch:
        jr set_switch_in_turn

; set_switch: the INVERSE or OVER statement.
; In: D = its control code, A = its value, E = its temporary bit in P FLAG.  Changes: AF, DE, HL.
set_switch:
        ld hl,screen_state
        bit STATE_ROM_OUTPUT,(hl)
        jr z,set_switch_in_turn
        cp 1
        jr c,_off
        jr nz,set_switch_in_turn
        ld a,(hl)
        and 255-(1<<STATE_QUICK|1<<STATE_PLAIN)
        ld (hl),a
        ld hl,(ATTR_P)
        ld (ATTR_T),hl
        ld a,(P_FLAG)
        rrca
        or e
        and $55
        ld e,a
        add a,a
        or e
        ld (P_FLAG),a
        ret
_off:   ld a,e
        add a,a
        cpl
        ld hl,P_FLAG
        and (hl)
        ld (hl),a
        jp reset_colours

; set_switch_in_turn: set_switch, as the ROM does it.
; Changes: AF, DE, HL.
set_switch_in_turn:
        push de
        call set_open
        pop de
        call temp_switch
        jr keep_colours

; set_open: colours_open, for a colour statement.
; Changes: E, HL, F.
set_open:
        ld e,a
        call colours_open
        ld a,e
        ret

; keep_channel_colours: make permanent the colours that opening the current channel again gives.
; Changes: AF, HL.
keep_channel_colours:
        call colours_open
        call reopen_channel

; keep_colours: make the temporary colours permanent.
; Changes: AF, HL.
keep_colours:
        ld hl,(ATTR_T)
        ld (ATTR_P),hl
        ld hl,P_FLAG
        ld a,(hl)
        and $55
        ld (hl),a
        add a,a
        or (hl)
        ld (hl),a
        ret                     ; screen_state holds: these were already the temporary colours

; border: the BORDER statement. The lower screen takes the colour, with ink that shows on it.
; In: A.  Changes: AF.
border:
        cp 8
        jp nc,report_k
        out ($fe),a
        add a,a
        add a,a
        add a,a
        cp 4*8
        jr nc,_light
        or 7
_light: ld (BORDCR),a
        ret
