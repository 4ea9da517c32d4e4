; Shows the ROM's evaluator the variables that a text could name, by copying them into its own
; form. exports.py builds the table.
;
; A writer takes HL = the variable and DE = where its value goes, just after its name. It moves DE
; on, or returns with carry if the variable is undefined. Those for numbers move HL on too.

NAMES_NUMBER equ 1              ; the kinds of variable, as in exports.py
NAMES_ARRAY equ 2
NAMES_TEXT equ 4
FN_TOKEN equ $a8
VAL_TEXT_TOKEN equ $ae
VAL_TOKEN equ $b0
NESTING_PAGES equ 3             ; all of whose bits are among the kinds
EXPORT_MARGIN equ 160           ; for a name, or a shape, and the calls that follow

; export_variables: make a variables area above the calculator stack, so that the text stays put.
; In: DE, BC = the text.
export_variables:
        call export_scan
        ld de,(STKEND)
        ld (VARS),de
        ld hl,export_table
_group: ld a,(hl)
        or a
        jr z,_done
        ld (export_kind),a
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        push bc
        pop ix
_entry: ld a,(hl)
        cp $40
        jr c,_group
        push de
        and 31
        add a,low MEMBOT
        ld c,a
        ld b,high MEMBOT
        ld a,(bc)
        ld bc,(export_kind)
        and c
        push af
        ld a,(hl)
        ldi
        and $e0
        cp $a0
        jr nz,_named
_long:  bit 7,(hl)
        ldi
        jr z,_long
_named: pop af
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        push hl
        push ix
        scf
        call nz,_write
        pop ix
        pop hl
        pop bc
        jr nc,_entry
        ld d,b
        ld e,c
        jr _entry
_write: ld h,b
        ld l,c
        ld (export_stack),sp
        call export_room
        jp (ix)
_done:  ex de,hl
        jp basic_close

; export_kind: the kind of the variables that are being exported, and the SP of a writer.
export_kind:
        defs 1
export_stack:
        defs 2

; export_scan: note at MEMBOT+1 to MEMBOT+26 the kinds of variable that each letter may begin.
; With FN or VAL in the text, any may be wanted; MEMBOT itself is then not zero.
; In: DE, BC = the text.
export_scan:
        xor a
        call _all
        ex de,hl
        ld d,high MEMBOT
_next:  ld a,b
        or c
        ret z
        ld a,(hl)
        inc hl
        dec bc
        cp '"'
        jr z,_quoted
        ld e,a
        or $20
        sub 'a'
        cp 26
        jr c,_letter
        ld a,e
        cp FN_TOKEN
        jr z,_anything
        cp VAL_TEXT_TOKEN
        jr z,_anything
        cp VAL_TOKEN
        jr nz,_next
_anything:
        ld a,NAMES_NUMBER|NAMES_ARRAY|NAMES_TEXT
_all:   push bc
        ld hl,MEMBOT
        ld b,27
_mark:  ld (hl),a
        inc hl
        djnz _mark
        pop bc
        ret
_quoted:
        inc bc                  ; an unclosed quote costs one byte's look past the end
        cpir
        ret po
        dec bc
        jr _next
_letter:
        add a,low (MEMBOT+1)
        ld e,a
        push hl
_space: ld a,(hl)
        inc hl
        cp ' '
        jr z,_space
        ld l,NAMES_NUMBER|NAMES_ARRAY|NAMES_TEXT
        jr c,_kind              ; a control code may hide what follows
        ld l,NAMES_NUMBER|NAMES_ARRAY
        cp '('
        jr z,_kind
        ld l,NAMES_NUMBER|NAMES_TEXT
        cp '$'
        jr z,_kind
        ld l,NAMES_NUMBER       ; always, as the text may have ended
_kind:  ld a,(de)
        or l
        ld (de),a
        pop hl
        jr _next

; export_room: give up on a variable if DE has come too near the machine stack.
; Changes: AF.
export_room:
        push hl
        ld hl,EXPORT_MARGIN
        add hl,de
        sbc hl,sp
        pop hl
        ret c

; export_full: leave out a variable that was only a guess, or give report 4 for one that is named.
export_full:
        ld sp,(export_stack)
        ld a,(MEMBOT)
        add a,255
        ret c
        rst 8
        defb 3

; export_byte_if_defined: a writer.
export_byte_if_defined:
        ld a,(hl)
        add a,1
        ret c

; export_byte: a writer.
export_byte:
        ld c,(hl)
        xor a
        ld b,a
        jr export_whole

; export_signed_byte_if_defined: a writer.
export_signed_byte_if_defined:
        ld a,(hl)
        cp $80
        scf
        ret z

; export_signed_byte: a writer.
export_signed_byte:
        ld c,(hl)
        ld a,c
        rla
        sbc a,a
        ld b,a
        jr export_whole

; export_word_if_defined: a writer.
export_word_if_defined:
        ld a,(hl)
        inc hl
        and (hl)
        dec hl
        add a,1
        ret c

; export_word: a writer.
export_word:
        ld c,(hl)
        inc hl
        ld b,(hl)
        xor a
        jr export_whole

; export_signed_word_if_defined: a writer.
export_signed_word_if_defined:
        inc hl
        ld a,(hl)
        dec hl
        xor $80
        or (hl)
        scf
        ret z

; export_signed_word: a writer.
export_signed_word:
        ld c,(hl)
        inc hl
        ld b,(hl)
        ld a,b
        rla
        sbc a,a

; export_whole: write the ROM's small integer, with sign byte A and value BC.
export_whole:
        inc hl
        ex de,hl
        ld (hl),0
        inc hl
        ld (hl),a
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        xor a
        ld (hl),a
        inc hl
        ex de,hl
        ret

; export_general_if_defined: a writer.
export_general_if_defined:
        push hl
        push de
        ld de,undefined_general
        ld b,5
_next:  ld a,(de)
        cp (hl)
        jr nz,_known
        inc de
        inc hl
        djnz _next
_known: pop de
        pop hl
        scf
        ret z

; export_general: a writer. The source and the destination may be the same.
export_general:
        push hl
        push de
        call num_load

; export_number: the end of a writer.
; In: N; on the stack, where it goes and then an address five bytes before the next variable.
export_number:
        pop bc
        push bc
        call num_to_rom
        ld bc,5
        pop hl
        add hl,bc
        ex de,hl
        pop hl
        add hl,bc
        ret

; export_long: a writer.
export_long:
        dec hl
        push hl
        push de
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld h,b
        ld l,c
        call num_from_long
        jp export_number

; export_byte_array: a writer.
export_byte_array:
        ld ix,export_byte
        jr export_array

; export_signed_byte_array: a writer.
export_signed_byte_array:
        ld ix,export_signed_byte
        jr export_array

; export_word_array: a writer.
export_word_array:
        ld ix,export_word
        jr export_array

; export_signed_word_array: a writer.
export_signed_word_array:
        ld ix,export_signed_word
        jr export_array

; export_long_array: a writer.
export_long_array:
        ld ix,export_long
        jr export_array

; export_general_array: a writer.
export_general_array:
        ld ix,export_general
        jr export_array

; export_in_place: a writer, for a string array with room for the ROM's header before it.
; The ROM steps from one variable to the next by adding a length, which can lead anywhere. So a
; nameless string leads to the array, and the array's own length leads back.
export_in_place:
        push hl
        call export_view
        ex (sp),hl
        jr c,_done
        ld bc,ARRAY_RANK
        add hl,bc
        ld c,(hl)
        sla c
        add hl,bc
        inc c
        ex de,hl
        ex (sp),hl
        ex de,hl
        dec de
        lddr
        dec de                  ; the array's length
        pop hl
        push hl
        sbc hl,de
        ex de,hl
        inc hl
        ld (hl),d
        dec hl
        ld (hl),e
        dec hl
        ex (sp),hl
        dec hl
        ld a,(hl)
        ld (hl),$40
        inc hl
        pop bc
        ld (bc),a
        inc de
        inc de
        ld a,e
        cpl
        ld (hl),a
        inc hl
        ld a,d
        cpl
        ld (hl),a
        inc hl
        ex de,hl
        and a
        ret
_done:  pop hl
        ret

; export_text_array: a writer, for a name that may be a string array or a plain string.
export_text_array:
        push hl
        ld bc,ARRAY_RANK
        add hl,bc
        ld a,(hl)
        pop hl
        or a
        ld ix,export_characters
        jr nz,export_array
        ex de,hl
        dec hl
        res 7,(hl)
        inc hl
        ex de,hl

; export_text: a writer.
export_text:
        call export_view
        ret c
        ex de,hl
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ex de,hl

; export_characters: write BC bytes from HL.
export_characters:
        push hl
        ld hl,EXPORT_MARGIN
        add hl,de
        add hl,bc
        jr c,export_full
        sbc hl,sp
        jr nc,export_full
        pop hl
        jp text_copy

; export_view: the contents of a string or an array.
; In: HL = its owner.  Out: HL = address, BC = size, carry if undefined.  Changes: AF, BC, HL.
export_view:
        inc hl
        inc hl
        inc hl
        ld b,(hl)
        dec hl
        ld c,(hl)
        dec hl
        ld a,(hl)
        dec hl
        ld l,(hl)
        ld h,a
        cp 1
        ret

; export_array: write an array's length, shape and elements.
; In: HL = descriptor, IX = the writer of the elements, which at first finds their size in BC.
export_array:
        push hl
        call export_view
        pop hl
        ret c
        push de
        inc de
        inc de
        push hl
        ld bc,ARRAY_RANK
        add hl,bc
        ld c,(hl)
        sla c
        inc c
        ldir
        pop hl
        call export_view
        push hl
        add hl,bc
        ex (sp),hl
_next:  call export_room
        push ix
        call _write
        pop ix
        pop bc
        push bc
        and a
        sbc hl,bc
        add hl,bc
        jr nz,_next
        ld a,(MEMBOT)           ; a guess must leave room for the VALs inside the text
        and NESTING_PAGES
        ld h,a
        ld l,a
        add hl,de
        sbc hl,sp
        jp nc,export_full
        pop bc
        pop hl
        inc hl
        ld a,e
        scf
        sbc a,l
        ld c,a
        ld a,d
        sbc a,h
        ld (hl),a
        dec hl
        ld (hl),c
        ret
_write: jp (ix)
