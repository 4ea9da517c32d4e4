; PLOT and DRAW in busy code, with the permanent colours worked out beforehand: the pen.
;
; While the pen is ready, the temporary colours are the permanent ones and the margins are given up,
; so a PLOT changes only its pixel, its attribute and COORDS. `optimise/pens.py` calls forget_pen
; wherever that may stop being so, and the next PLOT then makes the pen ready again.
;
; A pair of colours is an attribute's bits that are kept, in the high byte, and those that it gets.
; Switches are the temporary bits of P FLAG.

PEN_UNKNOWN equ $80             ; as in lower/pixels.py
OPCODE_JP equ $c3
OPCODE_LD_H equ $26
OPCODE_LD_L_D equ $6a

; pen_colours: the permanent colours, as drawing has them.
pen_colours:
        defs 2

; pen_switches: the permanent switches. With PEN_UNKNOWN, colour items must go through the channel.
pen_switches:
        defs 1

; forget_pen: have the pen made ready again before it is used.
; Changes: AF, HL.
forget_pen:
        ld a,OPCODE_JP          ; which has the bit PEN_UNKNOWN
        ld (pen_switches),a
        if WITH_PREPARE_PEN
        ld (plot_ready),a
        ld hl,plot_unready
        ld (plot_ready+1),hl
        xor a
        ld (lines_have_pen),a
        endif
        ret

; prepare_pen [small]: leave the pen unknown.
; Out: A = pen_switches.  Changes: AF.
prepare_pen:
        ld a,PEN_UNKNOWN
        ret

; prepare_pen: make the pen ready.
; Out: A = pen_switches.  Changes: AF, HL.
prepare_pen:
        ld a,OPCODE_LD_H
        ld (plot_ready),a
        ld hl,OPCODE_LD_L_D*256+pixel_tables/256
        ld (plot_ready+1),hl
        call open_permanent
        ld (pen_colours),hl
        ex af,af'
        ld a,l
        ld (pen_given),a
        ld a,h
        ld (pen_kept),a
        ex af,af'
        add a,a
        inc h
        jr nz,_painting_some
        inc a                   ; every attribute stays as it is
_painting_some:
        ld hl,_patched_for
        cp (hl)
        call nz,_patch
        srl a
        ld l,a
        ld a,(screen_state)
        and 1<<STATE_ROM_OUTPUT
        ld a,l
        jr nz,_known
        or PEN_UNKNOWN
_known: ld (pen_switches),a
        ret
_patch: ld (hl),a
        push bc
        push de
        ld hl,_actions
        ld bc,3
        bit 1,a
        jr z,_not_over
        add hl,bc
_not_over:
        bit 3,a
        jr z,_not_inverse
        add hl,bc
        add hl,bc
_not_inverse:
        ld de,pen_action
        ldir
        ld hl,_contrasting
        bit 5,a
        jr nz,_chosen
        ld hl,_transparent
        bit 0,a
        jr nz,_chosen
        ld hl,_painting
_chosen:
        ld c,3
        ldir
        pop de
        pop bc
        ret
_actions:
        pixel_action 0,0
        pixel_action 1,0
        jp pen_erase
        jp pen_paint
_contrasting:
        jp pen_contrast
_transparent:
        ret
_painting:
        pixel_attribute
_patched_for: writable 1
        defb 0                  ; kept with the code, so that the two are SAVEd together

; plot_ready: plot_plain, by the pen. A jump to plot_unready replaces its start when it is forgotten.
; In: E = x, D = y, which is on the screen.  Changes: AF, DE, HL.
plot_ready: writable 3
        if WITH_PREPARE_PEN
        start_plot
pen_action: writable 3
        pixel_action 0,0
pen_paint: writable 3
        pixel_attribute
        ld a,(de)
        and @pen_kept
        or @pen_given
        ld (de),a
        ret
pen_erase:
        pixel_action 0,1
        jp pen_paint
pen_contrast:
        pixel_attribute
        ld a,(de)
        contrast $07,5
        ld (de),a
        ret
plot_unready:
        call prepare_pen
        jp plot_ready
        else
        jp plot_plain
        endif

; report_b_plot: report B, for a PLOT above the screen, which has still moved COORDS.
; In: E = x, D = y.
report_b_plot:
        ld (COORDS),de
        jp report_b

; plot_switched: a PLOT with colour items, while the pen is ready.
; In: E = x, D = y, which is on the screen; BC = the colours, A = the switches.  Changes: AF, DE, HL.
plot_switched:
        if WITH_PREPARE_PEN
        cp 1
        jr c,plot_set
        jr z,plot_flip
        cp 4
        jr z,plot_erase
        push af
        and 5
        call _pixel
        ex de,hl
        pop af
        jp contrast_attribute
_pixel: cp 5
        jr nz,plot_switched
        plot_coloured 1,1
        endif
        ret

; plot_set: plot_switched, with no switches.
; In: E = x, D = y, BC = the colours.  Out: DE = the attribute's address.  Changes: AF, DE, HL.
plot_set:
        if WITH_PREPARE_PEN
        plot_coloured 0,0
        endif
        ret

; plot_flip: the same for OVER 1.
; In: E = x, D = y, BC = the colours.  Out: DE = the attribute's address.  Changes: AF, DE, HL.
plot_flip:
        if WITH_PREPARE_PEN
        plot_coloured 1,0
        endif
        ret

; plot_erase: the same for INVERSE 1.
; In: E = x, D = y, BC = the colours.  Out: DE = the attribute's address.  Changes: AF, DE, HL.
plot_erase:
        if WITH_PREPARE_PEN
        plot_coloured 0,1
        endif
        ret
