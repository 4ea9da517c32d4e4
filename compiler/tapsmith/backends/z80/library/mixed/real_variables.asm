; Compiled code's reads and writes of the interpreter's variables, which stay in the ROM's form.
; ir/interop.py describes these routines' operations.

TRUNCATE equ $3214
RE_STACK equ $3297
TOO_BIG_FOR_INTEGER equ $91     ; the exponent of 65536

; noted_forms: a stack of bits, each set if the ROM would have a float for a value that is pending.
noted_forms:
        defs 1

; need_variable: retry unless a variable exists.
; In: HL = what its slot holds.  Changes: F.
need_variable:
        need_found
        ret

; need_array: retry unless an array exists with a rank.
; In: HL = what its slot holds, A = the rank.
need_array:
        ld c,a
        call need_variable
        ld a,(hl)
        cp c
        ret z
        jp retry

; slot_number: the value of a numeric variable.
; In: HL = what its slot holds.  Out: N.
slot_number:
        need_found
        inc hl

; number_at: a number that is in the ROM's form.
; In: HL = its address.  Out: N.
number_at:
        jp num_from_rom

; slot_word: the value of a variable, or retry unless that is an integer from 0 to a limit.
; In: HL = what its slot holds, DE = the limit.  Out: HL, and A = L.  Changes: AF, HL.
slot_word:
        inc hl                  ; the ROM's bytes, where a missing variable leads, are not zero
        ld a,(hl)
        inc hl
        or (hl)
        jp nz,retry
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a

; word_up_to: retry if a word is over a limit.
; In: HL, DE = the limit.  Out: HL, and A = L.  Changes: AF.
word_up_to:
        ld a,e
        sub l
        ld a,d
        sbc a,h
        ld a,l
        ret nc
        jp retry

; slot_biased_word: slot_word, of the variable plus half the limit.
; In: HL = what its slot holds, DE = the limit, which is odd.  Out: HL, and A = L.  Changes: AF, BC, HL.
slot_biased_word:
        inc hl
        ld a,(hl)
        and a
        jp nz,retry
        inc hl
        ld a,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        ld h,d
        ld l,e
        srl h
        rr l
        scf
        adc hl,bc
        adc a,0                 ; the sign byte
        jr z,word_up_to
        jp retry

; noted_slot_number: slot_number, noting its form.
; In: HL = what its slot holds.  Out: N.
noted_slot_number:
        need_found
        inc hl

; noted_number_at: number_at, noting its form.
; In: HL = its address.  Out: N.
noted_number_at:
        xor a
        cp (hl)
        ld a,(noted_forms)
        rla
        ld (noted_forms),a
        jp num_from_rom

; word_at: a word in memory.
; In: HL = its address.  Out: HL.  Changes: AF, HL.
word_at:
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ret

; text_at: the text that lies in memory.
; In: HL = its address, DE = its length.  Out: DE, BC.  Changes: BC, DE, HL.
text_at:
        ld b,d
        ld c,e
        ex de,hl
        ret

; subscript_offset: a subscript less one; report 3.
; In: HL = the subscript, DE = its dimension.  Out: HL.  Changes: AF, HL.
subscript_offset:
        dec hl
        ld a,l
        sub e
        ld a,h
        sbc a,d
        ret c
        jp report_3

; small_numeral: VAL of one to four digits. It retries for any other text.
; In: DE, BC.  Out: HL.
small_numeral:
        ld a,b
        and a
        jp nz,retry
        ld h,a
        ld l,a
        ld a,c
        dec a
        cp 4
        jp nc,retry
_digit: ld a,(de)
        inc de
        sub '0'
        cp 10
        jp nc,retry
        push bc
        add hl,hl
        ld b,h
        ld c,l
        add hl,hl
        add hl,hl
        add hl,bc
        ld b,0
        ld c,a
        add hl,bc
        pop bc
        dec c
        jr nz,_digit
        ret

; note_float: note a value that the ROM has as a float, unless it is zero.
; In: N.  Out: N.
note_float:
        ld b,a
        or h
        or l
        add a,255
        jr push_form

; note_whole: note a value that the ROM has as an integer if that can hold it.
; In: N.  Out: N.
note_whole:
        ld b,a
        add a,256-TOO_BIG_FOR_INTEGER

; push_form: push the carry on noted_forms.
; In: B = N's A.  Out: N.
push_form:
        ld a,(noted_forms)
        rla
        ld (noted_forms),a
        ld a,b
        ret

; note_joint_result: note a sum or product in place of its two operands.
; In: N.  Out: N.
note_joint_result:
        ld b,a
        ld a,(noted_forms)
        srl a
        jr nc,_merged
        or 1
_merged:
        ld (noted_forms),a
        ld a,b

; note_result: note a sum or product in place of its operand. Zero is always an integer.
; In: N.  Out: N.
note_result:
        ld b,a
        cp TOO_BIG_FOR_INTEGER
        jr nc,_float
        or h
        or l
        ld a,b
        ret nz
        ld a,(noted_forms)
        and 254
        jr _noted
_float: ld a,(noted_forms)
        or 1
_noted: ld (noted_forms),a
        ld a,b
        ret

; assign_integer: assign to a numeric variable, in the ROM's integer form.
; In: HL = what its slot holds, DE = the value, A = its sign byte.  Changes: AF, HL.
assign_integer:
        need_found
        ld (DEST),hl

; put_integer: write the five bytes of an integer.
; In: HL = the byte before them, DE = the value, A = its sign byte.  Changes: AF, HL.
put_integer:
        inc hl
        ld (hl),0
        inc hl
        ld (hl),a
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),0
        ret

; aim_at_slot: make a numeric variable the target.
; In: HL = what its slot holds.  Changes: AF, HL.
aim_at_slot:
        need_found

; aim_at: set the target, in DEST as the ROM does.
; In: HL.  Changes: AF.
aim_at:
        ld (DEST),hl
        xor a
        ld (noted_forms),a
        ret

; store_number: assign to the target, in the form that the ROM would have.
; In: N.
store_number:
        ld b,a
        cp TOO_BIG_FOR_INTEGER
        jr nc,_float
        ld a,(noted_forms)
        and a
        ld a,b
        jr nz,_noted
        and a
        jr nz,_general
        ex de,hl
        ld hl,(DEST)
        ld a,d
        rla
        sbc a,a
        jp put_integer
_noted: and a
        jr z,_general
_float: ld a,l
        ld c,h
        ld hl,(DEST)
        inc hl
        ld (hl),b
        inc hl
        ld (hl),d
        inc hl
        ld (hl),e
        inc hl
        ld (hl),c
        inc hl
        ld (hl),a
        ret
_general:                       ; the ROM has it in the other form
        ld bc,(DEST)
        inc bc
        push bc
        call num_to_rom
        pop hl
        ld a,(noted_forms)
        and a
        jp nz,RE_STACK
        jp TRUNCATE

; store_word: assign an integer that is not negative to the target.
; In: HL.  Changes: AF, DE, HL.
store_word:
        ex de,hl
        ld hl,(DEST)
        xor a
        jp put_integer

; store_character: assign to a target that is one character of a string.
; In: A.
store_character:
        ld hl,(DEST)
        ld (hl),a
        ret
