; Arrays on the heap. A descriptor is an owner (see heap.asm), then the rank, then a word for each
; dimension. With rank 0 it is a string that has not been dimensioned.

ARRAY_RANK equ 6
LARGEST_ARRAY equ 41500         ; in the ROM's form: more than this fits in no 48K machine
HL_TIMES_DE equ $30a9           ; carry if it overflows; keeps BC and DE

; array_dim: DIM; reports 3 and 4.
; In: HL = descriptor, with its new rank and dimensions, A = bytes in a number, or 0 for text.
; Changes: AF, BC, DE, HL.
array_dim:
        ld de,5
        or a
        jr nz,_number
        ld e,1
_number:
        ex af,af'
        call array_size
        ld a,low LARGEST_ARRAY
        sub c
        ld a,high LARGEST_ARRAY
        sbc a,b
        jp c,report_4
        ex af,af'
        ld e,a
        ld a,' '
        jr z,_fill
        ld d,0
        call array_size
        xor a
_fill:  push af                 ; A is small, so this cannot pass for a return address
        and a
        call refuse_dim
        jr c,_refused
        call heap_allocate
        pop af
        call fill_bytes
        jp text_release
_refused:
        pop af
        ret

; array_size: the product of the dimensions; report 3 for a bad one, and 4 if it overflows.
; In: HL = descriptor, DE = bytes in an element.  Out: BC.  Changes: AF, BC, DE.
array_size:
        push hl
        ld bc,ARRAY_RANK
        add hl,bc
        ld b,(hl)
_next:  inc hl
        ld a,(hl)
        inc hl
        push hl
        ld h,(hl)
        ld l,a
        dec hl
        inc h
        jp z,report_3
        dec h
        inc hl
        ex de,hl
        call HL_TIMES_DE
        jp c,report_4
        ex de,hl
        pop hl
        djnz _next
        ld b,d
        ld c,e
        pop hl
        ret

; array_begin: start on an element's address; report 2, or 3 for the wrong rank.
; In: HL = descriptor, A = number of subscripts.
; Out: DE = the elements, HL = the first dimension.  Changes: F, DE, HL.
array_begin:
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc d
        dec d
        jp z,report_2
        inc hl
        inc hl
        inc hl
        inc hl
        inc hl
        cp (hl)
        inc hl
        ret z
        jp report_3

; text_array_index: subscript a name that may be a string or a string array of any rank.
; In: HL = descriptor, A = number of subscripts, which are on the stack in order and are popped;
; carry if a slice follows them.  Out: DE, BC = a row, a character or the whole string.
text_array_index:
        ld c,a
        sbc a,a
        ld b,a
        ld (subscripts_left),bc
        push hl
        pop ix
        ld l,c
        ld h,0
        add hl,hl
        add hl,sp
        ld (next_subscript),hl
        ld (first_subscript),hl
        ld a,(ix+1)
        or a
        jp z,report_2
        ld d,a
        ld e,(ix+0)
        push de
        ld e,(ix+2)
        ld d,(ix+3)
        ld hl,0
        ld a,(ix+ARRAY_RANK)
        cp 2
        jr c,_row
        dec a
        ld e,(ix+ARRAY_RANK+1)
        ld d,(ix+ARRAY_RANK+2)
_dimension:
        push af
        call _add_subscript
        inc ix
        inc ix
        ld e,(ix+ARRAY_RANK+1)
        ld d,(ix+ARRAY_RANK+2)
        push de
        call multiply_words
        pop de
        pop af
        dec a
        jr nz,_dimension
_row:   pop bc
        add hl,bc
        ld bc,(subscripts_left)
        ld a,c
        or a
        jr z,_done
        dec a
        or b
        jp nz,report_c
        call _add_subscript
        ld de,1
_done:  ld b,d
        ld c,e
        ex de,hl
        pop hl
        ld sp,(first_subscript)
        ex (sp),hl
        ret
_add_subscript:                 ; to HL, less one; DE is its dimension
        push hl
        ld hl,subscripts_left
        dec (hl)
        jp m,report_3
        ld hl,(next_subscript)
        ld c,(hl)
        inc hl
        ld b,(hl)
        dec hl
        dec hl
        dec hl
        ld (next_subscript),hl
        pop hl
        dec bc
        ld a,c
        sub e
        ld a,b
        sbc a,d
        jp nc,report_3
        add hl,bc
        ret

; subscripts_left: the working of text_array_index.
subscripts_left:
        defs 2                  ; and whether a slice follows
first_subscript:
        defs 2
next_subscript:
        defs 2

; text_array_assign: LET on a name that may be a string or a string array; report 3.
; In: HL = descriptor, DE, BC.  Changes: AF, BC, DE, HL.
text_array_assign:
        push hl
        exx
        pop hl
        push hl
        ld de,ARRAY_RANK
        add hl,de
        ld a,(hl)
        pop hl
        dec a
        jr z,_fixed
        exx
        inc a
        jp z,text_assign
        jp report_3
_fixed: call text_load
        push de
        push bc
        exx
        call text_overwrite
        ret

; fill_rows: fill an array that has a page for each row.
; In: DE = its start, C = a quarter of the bytes in a row, B = the rows, A.  Changes: F, BC, DE, HL.
fill_rows:
        ld h,d
        ld d,b
_row:   ld l,e
        ld b,c
_bytes:
        rept 4
        ld (hl),a
        inc l
        endm
        djnz _bytes
        inc h
        dec d
        jr nz,_row
        ret
