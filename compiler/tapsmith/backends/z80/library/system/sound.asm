; BEEP.

BEEP_STACKED equ $03f8          ; BEEP, which takes its numbers from the calculator's stack
SEMITONES equ $046e             ; the frequencies of the octave from middle C
BEEP_NOTES equ 64               ; how many are remembered

; beep [small]: the same, by the ROM.
; In: HL = the address of the duration and the pitch.  Changes: all.
beep:
        jr beep_by_rom

; beep: the BEEP statement.
; In: HL = the address of the duration and the pitch.  Changes: all.
beep:
        ld (beep_operands),hl

; beep_recall [small]: remembers nothing.
; Changes: all.
beep_recall:
        jr beep_roughly
beep_keep:
        jr beep_cycles

; beep_recall: sound the note again if it is remembered, as tunes and effects repeat their notes.
; Otherwise it is worked out and given to beep_keep, as it would be to beep_cycles.
; In: HL = the address of the duration and the pitch.  Changes: all.
beep_recall:
        ld d,h
        ld e,l
        ld a,(hl)
        inc hl
        inc hl
        inc hl
        inc hl
        rrca
        rrca
        rrca
        rrca
        add a,(hl)
        ld c,a
        inc hl
        ld a,(hl)
        inc hl
        or a
        call nz,_hash_float
        add a,c
        add a,(hl)
        and BEEP_NOTES-1
        add a,a
        add a,a
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        ld bc,beep_notes
        add hl,bc
        ld (beep_entry),hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        match_bytes 6,beep_roughly
        or a                    ; an integer's last two bytes mean nothing
        jr z,_integer
        match_bytes 2,beep_roughly
_integer:
        match_bytes 2,beep_roughly
        ld a,l
        or 15
        ld l,a
        ld d,(hl)
        dec hl
        ld e,(hl)
        ld h,b
        ld l,c
        jr beep_cycles
; A and (HL) add up to a hash of the pitch at HL, which is mostly its quarters of a semitone.
_hash_float:
        sub $7f
        ret c
        inc a
        ld b,a
        inc hl
        push hl
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ld a,h
        set 7,h
        rla
        sbc a,a                 ; its sign
_quarters:
        add hl,hl
        rla
        djnz _quarters
        ld b,a
        rlca
        rlca
        and 3
        add a,b
        pop hl
        ret
beep_keep:
        push hl
        push de
        ex de,hl
        ld hl,(beep_entry)
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ex de,hl
        ld hl,(beep_operands)
        ld bc,10
        ldir
        ex de,hl
        pop de
        inc hl
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        pop hl
        jr beep_cycles

; beep_notes: by a hash, a period, the two numbers and the cycles. Zeros are right for BEEP 0,0.
        align 16
beep_notes:
        defs 16*BEEP_NOTES
beep_entry:
        defs 2

; beep_roughly: work a note out to 16 bits, which nearly always settles its period and its cycles.
; A fraction f of a semitone multiplies the frequency by 1+kf, where k is 0.0577622606.
; In: beep_operands.  Changes: all.
beep_roughly:
        ld hl,(beep_operands)
        ld de,5
        add hl,de
        call num_load
        or a
        jr nz,_floating
        ld d,a
        ld e,a
        jr _split
_floating:
        ld b,WORD_POINT
        call float_to_fixed
        jr c,_in_doubt
        set 0,l                 ; there may be bits below these
        ex de,hl
_split: ld (beep_fraction),de
        xor a
        call note_frequency
        ld (beep_note),bc
        ld c,a
        set 7,d
        ld a,(beep_fraction)
        rra
        call c,_raise_frequency
        push de
        ld hl,(beep_operands)
        call num_load
        or a
        call z,float_from_signed
        pop hl
        bit 7,d                 ; the duration must be above 0 and below 8
        jr nz,_in_doubt
        dec a
        cp $83
        jr nc,_in_doubt
        add a,c
        cpl
        add a,15                ; the places to shift the product's high word, to count half cycles
        ld b,a
        sub 3
        jp m,_in_doubt
        set 7,d
        call multiply_long
        ld hl,6                 ; the bits that were left out add less than this
        add hl,de
        ld a,l
_shift: srl h
        rra
        srl d
        rr e
        djnz _shift
        inc de
        inc a
        xor e
        and $fe
        jr nz,_in_doubt
        srl d
        rr e
        push de
        ld bc,(beep_note)
        ld a,b
        ld b,0
        ld hl,_periods
        add hl,bc
        add hl,bc
        add hl,bc
        add a,6
        ld b,a
        ld c,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld a,(beep_fraction)
        rra
        call c,_shorten_period
        ex de,hl
        pop de
        ld a,c
        jr _halved
_halve: srl h
        rr l
        rra
_halved:
        djnz _halve
        sub $a0                 ; 29.625, which is the overhead less a half for rounding
        ld c,29
        sbc hl,bc
        jr c,_in_doubt
        ld c,a
        ld a,(beep_fraction)
        rra
        jp nc,beep_keep
        ld a,c                  ; the period is out by less than a 65536th of itself, and 3/256
        add a,a
        sbc a,a
        xor c
        sub 4
        jr c,_in_doubt
        cp h
        jp nc,beep_keep
_in_doubt:
        ld hl,(beep_operands)
        jr beep_exactly
; DE times 2 to the C is a frequency. It becomes a little less than 1+kf times that.
_raise_frequency:
        push de
        ld de,60568             ; k, times 2^20
        call _times_fraction
        pop hl
        push hl
        call multiply_long
        rept 4
        srl d
        rr e
        endm
        pop hl
        dec hl
        add hl,de
        ex de,hl
        ret nc
        rr d
        rr e
        inc c
        ret
; DEC is a period. It loses f(a-bf) of itself, which is within 0.00001 of dividing by 1+kf.
_shorten_period:
        push de
        ld de,3236              ; b and a, times 2^20
        call _times_fraction
        ld hl,60490
        or a
        sbc hl,de
        ex de,hl
        call _times_fraction
        pop hl
        push hl
        call multiply_long
        ld a,h
        rept 4
        srl d
        rr e
        rra
        endm
        ld l,a
        ld a,c
        sub l
        ld c,a
        pop hl
        sbc hl,de
        ex de,hl
        ret
_times_fraction:
        ld hl,(beep_fraction)
        jp multiply_long
_periods:                       ; 437500 over each frequency of the lowest octave, in 256ths
        defb $97,$07,$d1, $37,$4c,$c5, $68,$39,$ba, $b4,$c5,$af
        defb $2d,$e8,$a5, $66,$98,$9c, $69,$ce,$93, $b4,$82,$8b
        defb $30,$ae,$83, $2f,$4a,$7c, $5d,$50,$75, $c7,$ba,$6e

; beep_exactly [small]: the same, by the ROM.
; In: HL = the address of the duration and the pitch.  Changes: all.
beep_exactly:

; beep_by_rom: have the ROM finish a BEEP statement.
; In: HL = the address of the duration and the pitch.  Changes: all.
beep_by_rom:
        ld b,2
        call stack_numbers
        call BEEP_STACKED
        jp check_break

; beep_exactly: any BEEP, with the ROM's sums in the ROM's order.
; In: HL = the address of the duration and the pitch.  Changes: all.
beep_exactly:
        ld de,beep_duration
        ld bc,10
        ldir
        ld hl,beep_pitch
        call num_load
        call num_int
        ld bc,beep_frequency
        call num_store
        ld bc,beep_pitch
        call num_subtract_from
        ld bc,_per_semitone
        call num_multiply
        ld bc,whole_one
        call num_add
        ld bc,beep_pitch
        call num_store
        ld hl,beep_frequency
        call num_load
        call note_frequency
        ld bc,beep_pitch
        call num_multiply
        ld bc,beep_frequency
        call num_store
        ld bc,_clock
        call num_divide_into
        ld bc,_overhead
        call num_subtract
        call num_to_word
        ld (beep_pitch),hl
        ld hl,beep_duration
        call num_load
        call num_to_byte
        cp 11
        jp nc,report_b
        ld hl,beep_duration
        call num_load
        ld bc,beep_frequency
        call num_multiply
        call num_to_word
        ex de,hl
        ld hl,(beep_pitch)
        jr beep_keep
_per_semitone:
        defb $7c,$f5,$1f,$98,$6c ; 0.0577622606
_clock:
        defb $93,$00,$80,$9f,$55 ; 437500
_overhead:
        defb $85,$00,$00,$00,$71 ; 30.125

; note_frequency: the frequency of a whole pitch, or report B.
; In: N.  Out: N, B = the octave, C = the semitone.  Changes: AF, BC, DE, HL.
note_frequency:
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

; beep_from_table: sound a note that was worked out while compiling; report B if there is none.
; In: DE, BC = a period and the cycles for each; A = which, from 1.  Changes: all.
beep_from_table:
        dec a
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        sbc hl,bc
        jp nc,report_b
        add hl,bc
        add hl,de
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld h,b
        ld l,c

; beep_cycles: sound a note, unless it has no cycles.
; In: HL = the period, as BEEPER takes it, DE = the cycles.  Changes: all.
beep_cycles:
        ld a,d
        or e
        jp z,check_break
        dec de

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

; beep_operands: their address, the pitch's fraction (0 for an integer), its semitone and octave.
beep_operands:
        defs 2
beep_fraction:
        defs 2
beep_note:
        defs 2
