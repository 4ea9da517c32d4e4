; PLOT and POINT, and what the other drawing statements share with it.

PLOT_SUB equ $22e5

; graphics_open [small]: the same, by the ROM.
; Changes: AF, HL.
graphics_open:
        call colours_open
        jr mask_graphics

; graphics_open: start a drawing statement, in which only the ink counts unless an item says more.
; Changes: AF, HL.
graphics_open:
        ld a,(screen_state)
        cpl
        and 1<<STATE_PLAIN
        jr nz,_general
        ld (row_margins),a
        ld hl,(ATTR_P)
        ld h,$f8
        ld (ATTR_T),hl
        ret
_general:
        call colours_open

; mask_graphics: make the temporary paper, bright and flash transparent, and give up the margins.
; Changes: AF, HL.
mask_graphics:
        xor a
        ld (row_margins),a
        ld hl,MASK_T
        ld a,(hl)
        or $f8
        ld (hl),a
        inc hl
        res 6,(hl)
        ret

; open_permanent: start a drawing statement that has no colour items, which then need not be closed.
; Out: HL = its colours and A = its switches, as pen.asm has them.  Changes: AF, HL.
open_permanent:
        ld a,(screen_state)
        cpl
        and 1<<STATE_PLAIN
        jr nz,_general
        ld (row_margins),a
        ld a,(ATTR_P)
        ld (ATTR_T),a
        and 7
        ld l,a
        ld h,$f8
        xor a
        ret
_general:
        call colours_open
        xor a
        ld (row_margins),a
        ld hl,(ATTR_P)
        ld a,h
        or $f8
        call split_colours
        and $15                 ; PAPER 9 does not count
        ret

; temporary_colours: the same two, for a statement that graphics_open has started.
; Out: HL, A.  Changes: AF, HL.
temporary_colours:
        ld hl,(ATTR_T)
        ld a,h

; split_colours: the same two, for an attribute and a mask.
; In: L and A.  Out: HL, A.  Changes: AF, HL.
split_colours:
        ld h,a
        cpl
        and l
        ld l,a
        ld a,(P_FLAG)
        and $55
        ret

; plot_plain [small]: the same, by the ROM.
; In: E = x, D = y.  Changes: AF, DE, HL.
plot_plain:
        call graphics_open
        jr plot

; plot_plain: a PLOT statement that has no colour items.
; In: E = x, D = y.  Changes: AF, DE, HL.
plot_plain:
        ld a,(screen_state)
        cpl
        and 1<<STATE_PLAIN
        jr nz,_general
        ld (row_margins),a
        ld (COORDS),de
        find_pixel WITH_PIXEL_ADDRESS
        or (hl)
        ld (hl),a
        attribute_page h
        ld a,(ATTR_P)
        ld (ATTR_T),a
        xor (hl)
        and 7
        ret z
        xor (hl)
        ld (hl),a
        ret
_general:
        call open_permanent
        jr plot_in_colours

; plot [small]: the same, by the ROM.
; In: E = x, D = y.  Changes: AF, DE, HL.
plot:
        call enter_rom
        push bc
        ld b,d
        ld c,e
        call PLOT_SUB
        pop bc
        jp TEMPS

; plot: finish a PLOT statement.
; In: E = x, D = y.  Changes: AF, DE, HL.
plot:
        call temporary_colours
        call plot_in_colours
        jp reset_colours

; plot_in_colours: set, flip or clear a pixel, and paint its cell.
; In: E = x, D = y, HL = the colours, A = the switches.  Changes: AF, DE, HL.
plot_in_colours:
        ld (COORDS),de
        ld (_colours),hl
        ex af,af'
        find_pixel WITH_PIXEL_ADDRESS
        ld e,a
        ex af,af'
        ld d,a
        rrca
        ld a,(hl)
        jr c,_over
        or e
        xor e
_over:  bit 2,d                 ; INVERSE leaves the pixel as it now is
        jr nz,_store
        xor e
_store: ld (hl),a
        attribute_page h
        ld a,d
        ex af,af'
        ld de,@_colours
        ld a,(hl)
        and d
        or e
        ld (hl),a
        ex af,af'
        and $50
        ret z

; contrast_attribute: apply PAPER 9 and INK 9 to an attribute.
; In: HL = its address, A = the switches, as in P FLAG.  Changes: AF, E.
contrast_attribute:
        ld e,a
        ld a,(hl)
        bit 6,e
        jr z,_ink
        contrast $38,2
_ink:   bit 4,e
        jr z,_store
        contrast $07,5
_store: ld (hl),a
        ret

; point: the POINT function.
; In: E = x, D = y.  Out: A.  Changes: AF, DE, HL.
point:
        look_up_pixel
        ld a,(de)
        and (hl)
        ret z
        ld a,1
        ret

; point [small]: the same, with no tables.
; In: E = x, D = y.  Out: A.  Changes: AF, DE, HL.
point:
        call pixel_address
        and (hl)
        ret z
        ld a,1
        ret

; pixel_address: where a pixel is, or report B.
; In: E = x, D = y.  Out: HL = its byte, A = its bit.  Changes: AF, DE, HL.
pixel_address:
        find_pixel 1
        ret

; pixel_address [small]: the same, with no tables.
; In: E = x, D = y.  Out: HL = its byte, A = its bit.  Changes: AF, DE, HL.
pixel_address:
        ld a,175
        sub d
        jp c,report_b
        ld d,a                  ; ttrrrlll: third, row and line, for the address 010ttlll rrrccccc
        rra
        scf
        rra
        srl a
        xor d
        and $f8
        xor d
        ld h,a
        ld a,e
        rlca
        rlca
        rlca
        xor d
        and $c7
        xor d
        rlca
        rlca
        ld l,a
        ld a,e
        and 7
        ld de,pixel_bits
        or e
        ld e,a
        ld a,(de)
        ret

; pixel_bits: the bit of each pixel in a byte.
        align 8
pixel_bits:
        defb $80,$40,$20,$10,$08,$04,$02,$01

; pixel_tables: five pages. By y, the two bytes of a line's address; by x, its column and its bit;
; and by the high byte of a pixel's address, that of its attribute.
        align 256
pixel_tables:
        rept 6
        defb $57,$56,$55,$54,$53,$52,$51,$50
        endm
        rept 8
        defb $4f,$4e,$4d,$4c,$4b,$4a,$49,$48
        endm
        rept 8
        defb $47,$46,$45,$44,$43,$42,$41,$40
        endm
        defs 256-176,0
        defs 8,$a0
        defs 8,$80
        defs 8,$60
        defs 8,$40
        defs 8,$20
        defs 8,$00
        rept 2
        defs 8,$e0
        defs 8,$c0
        defs 8,$a0
        defs 8,$80
        defs 8,$60
        defs 8,$40
        defs 8,$20
        defs 8,$00
        endm
        defs 256-176,0
        defb 0,0,0,0,0,0,0,0,1,1,1,1,1,1,1,1,2,2,2,2,2,2,2,2
        defb 3,3,3,3,3,3,3,3,4,4,4,4,4,4,4,4,5,5,5,5,5,5,5,5
        defb 6,6,6,6,6,6,6,6,7,7,7,7,7,7,7,7,8,8,8,8,8,8,8,8
        defb 9,9,9,9,9,9,9,9,10,10,10,10,10,10,10,10,11,11,11,11,11,11,11,11
        defb 12,12,12,12,12,12,12,12,13,13,13,13,13,13,13,13,14,14,14,14,14,14,14,14
        defb 15,15,15,15,15,15,15,15,16,16,16,16,16,16,16,16,17,17,17,17,17,17,17,17
        defb 18,18,18,18,18,18,18,18,19,19,19,19,19,19,19,19,20,20,20,20,20,20,20,20
        defb 21,21,21,21,21,21,21,21,22,22,22,22,22,22,22,22,23,23,23,23,23,23,23,23
        defb 24,24,24,24,24,24,24,24,25,25,25,25,25,25,25,25,26,26,26,26,26,26,26,26
        defb 27,27,27,27,27,27,27,27,28,28,28,28,28,28,28,28,29,29,29,29,29,29,29,29
        defb 30,30,30,30,30,30,30,30,31,31,31,31,31,31,31,31
        rept 32
        defb $80,$40,$20,$10,$08,$04,$02,$01
        endm
        defs high DISPLAY_FILE,0
        defs 8,$58
        defs 8,$59
        defs 8,$5a
