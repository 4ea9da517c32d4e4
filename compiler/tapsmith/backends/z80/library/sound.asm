; BEEP.

BEEP_STACKED equ $03f8  ; BEEP, which takes its numbers from the calculator's stack
SEMITONES equ $046e     ; the frequencies of the octave from middle C

; beep [small]: the same, by the ROM.
; In: HL = the address of the duration and the pitch.  Changes: all.
beep:
        ld b,2
        call stack_numbers
        call BEEP_STACKED
        jp check_break

; beep: the BEEP statement, with the ROM's sums in the ROM's order.
; In: HL = the address of the duration and the pitch.  Changes: all.
beep:
        ld de,beep_duration
        ld bc,10
        ldir
        ld hl,beep_pitch
        call num_load
        or a
        jr z,_whole
        call num_int
        ld bc,beep_frequency
        call num_store
        ld bc,beep_pitch
        call num_subtract_from
        ld bc,_per_semitone
        call num_multiply
        ld bc,_one
        call num_add
        ld bc,beep_pitch
        call num_store
        ld hl,beep_frequency
        call num_load
        call _note
        ld bc,beep_pitch
        call num_multiply
        ld bc,beep_frequency
        call num_store
        ld bc,_clock
        call num_divide_into
        ld bc,_overhead
        call num_subtract
        call num_to_word
        jr _tuned
_whole: call _note
        push bc
        ld bc,beep_frequency
        call num_store
        pop bc
        ld a,b
        add a,6
        ld b,0
        ld hl,_periods
        add hl,bc
        add hl,bc
        add hl,bc
        ld b,a
        ld a,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ex de,hl
        jr _halved
_halve: srl h
        rr l
        rra
_halved:
        djnz _halve
        sub $a0                 ; 29.625, which is the overhead less a half for rounding
        ld de,29
        sbc hl,de
        jp c,report_b
_tuned: ld (beep_pitch),hl
        ld hl,beep_duration
        call num_load
        cp $83                  ; from 4 seconds up, or whole: it may be too long
        jr nc,_check
        or a
        jr nz,_cycles
_check:
        call num_to_byte
        cp 11
        jp nc,report_b
        ld hl,beep_duration
        call num_load
_cycles:
        ld bc,beep_frequency
        call num_multiply
        call num_to_word
        ld a,h
        or l
        jp z,check_break
        dec hl
        ex de,hl
        ld hl,(beep_pitch)
        jr beep_raw
; A,DEHL = the frequency of the whole pitch in A,DEHL; B = its octave and C = its semitone.
_note:
        or a
        jp nz,report_b
        ld de,60
        add hl,de
        or h
        jp nz,report_b
        ld a,l
        cp 60+128
        jp nc,report_b
        ld b,-6
_octave:
        inc b
        sub 12
        jr nc,_octave
        add a,12
        ld c,a
        add a,a
        add a,a
        add a,c
        ld e,a
        ld hl,SEMITONES
        add hl,de
        push bc
        call num_from_rom
        pop bc
        add a,b
        ret
_periods:                       ; 437500 over each frequency of the lowest octave, in 256ths
        defb $97,$07,$d1, $37,$4c,$c5, $68,$39,$ba, $b4,$c5,$af
        defb $2d,$e8,$a5, $66,$98,$9c, $69,$ce,$93, $b4,$82,$8b
        defb $30,$ae,$83, $2f,$4a,$7c, $5d,$50,$75, $c7,$ba,$6e
_one:
        defb 0,1,0
_per_semitone:
        defb $7c,$f5,$1f,$98,$6c ; 0.0577622606
_clock:
        defb $93,$00,$80,$9f,$55 ; 437500
_overhead:
        defb $85,$00,$00,$00,$71 ; 30.125

; beep_raw: sound a note.
; In: HL and DE, as BEEPER takes them.  Changes: all.
beep_raw:
        call BEEPER
        jp check_break

; beep_duration: the numbers of a BEEP. The pitch's place is used again for the period.
beep_duration:
        defs 5
beep_pitch:
        defs 5
beep_frequency:
        defs 5
