; Macros for mixed running.

; Zero if mixed running's guard words are intact. They differ by one, so no fill can pass for them.
        macro test_guards
        ld hl,(low_guard)
        ld de,(high_guard)
        scf
        sbc hl,de
        endm

; Retries if HL, which is what a slot holds, says that there is no such variable. Changes F.
        macro need_found
        inc h
        dec h
        jp z,retry
        endm

; Gives in A the byte at an offset A from a table, and leaves DE there. Zero if it is 0.
        macro read_table,table
        add a,low (table)
        ld e,a
        adc a,high (table)
        sub e
        ld d,a
        ld a,(de)
        and a
        endm

; Moves DATADD to HL, or retries unless an item of DATA ends there. Changes AF.
        macro end_datum
        ld a,(hl)
        cp ','
        jr z,_datum_ended
        cp ':'
        jr z,_datum_ended
        cp 13
        jp nz,retry
_datum_ended:
        ld (DATADD),hl
        endm

; In mixed running, sets the interpreter's place to the end of the current statement.
; Changes F, BC, DE, HL.
        macro set_place
        ld hl,(current_record)
        ld de,PPC
        ldi
        ldi
        ldi
        ld e,low NXTLIN
        ldi
        ldi
        ld e,low CH_ADD
        ldi
        ldi
        endm

; HL = a sum of pointers that machine code must not change, weighted so that those which move
; together do not cancel. Changes F, DE.
        macro sum_pointers
        ld hl,(DEST)
        ld de,(CH_ADD)
        add hl,hl
        add hl,de
        ld de,(E_LINE)
        add hl,hl
        add hl,de
        ld de,(VARS)
        add hl,hl
        add hl,de
        ld de,(NXTLIN)
        add hl,de
        endm
