; What compiled code takes for granted: that its lines are unchanged, and where the variables are.
; mixed/tables.py builds the tables.

LINES_CHANGED equ 255
LOOP_PARTS_SIZE equ 13          ; the bytes that FOR adds to a number

; lines_doubted: 0 if the lines are as compiled, LINES_CHANGED if they are not, and otherwise the
; number of chances to enter compiled code that are to pass before they are checked.
lines_doubted:
        defs 1

; checked_extent: VARS plus PROG, as they were when the lines were last doubted.
checked_extent:
        defs 2

; located_end: E LINE when the slots were filled, or 0 if the variables may have moved since.
located_end:
        defs 2

; doubt_variables: have the slots filled again before compiled code is next entered.
; Changes: HL.
doubt_variables:
        ld hl,located_end+1
        ld (hl),0
        ret

; doubt_lines: have the lines checked before compiled code is next entered.
; Changes: HL.
doubt_lines:
        ld hl,lines_doubted
        ld (hl),1
        ret

; count_call: count a call of machine code, and doubt the lines if it is time to check them.
; That is at a statement's first three calls, each time that their number has doubled, and then at
; every 128th.
; In: HL = its record.  Changes: AF, HL.
count_call:
        ld a,l
        add a,RECORD_CALLS
        ld l,a
        jr nc,_found
        inc h
_found: ld a,(hl)
        inc (hl)
        jr nz,_counted
        set 7,(hl)
_counted:
        ld l,a
        dec a
        and l
        ret nz
        jp doubt_lines

; may_enter: whether compiled code would do what the interpreter would.
; Out: zero if so.  Changes: AF, BC, DE, HL.
may_enter:
        ld a,(DEFADD+1)         ; a POKE to it puts other variables in scope
        and a
        ret nz
        ld hl,(VARS)
        ld de,(PROG)
        add hl,de
        ld de,(checked_extent)
        ld (checked_extent),hl
        and a
        sbc hl,de
        call nz,doubt_lines
        ld hl,lines_doubted
        ld a,(hl)
        and a
        ret z
        cp LINES_CHANGED
        jr z,_no
        dec (hl)
        ret nz
        call doubt_variables
        push ix
        call check_lines
        pop ix
        ret z
        ld a,LINES_CHANGED
        ld (lines_doubted),a
_no:    and a
        ret

; check_lines: whether the ROM would find each compiled line in its place, with the same bytes.
; A row has the lowest number that leads to the line, its address, and then the start, the
; count of pairs, and the checksum of a span of its bytes. mixed/tables.py describes that.
; Out: zero if so.  Changes: AF, BC, DE, HL, IX.
check_lines:
        ld ix,checked_lines
        ld hl,(PROG)
_row:   ld a,(ix+3)
        and a
        ret z
_line:  ld a,(hl)
        cp (ix+1)
        jr nz,_compared
        inc hl
        ld a,(hl)
        dec hl
        cp (ix+0)
_compared:
        jr nc,_found
        inc hl
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        add hl,de
        jr nc,_line
        or 1                    ; a false length has led round the end of memory
        ret
_found: ld a,l
        cp (ix+2)
        ret nz
        ld a,h
        cp (ix+3)
        ret nz
        push hl
        ld l,(ix+4)
        ld h,(ix+5)
        ld b,(ix+6)
        ld c,(ix+7)
        xor a
        ld d,a
        ld e,a
        srl c
        jr c,_odd
_pair:  ld e,a
        add a,d
        add a,(hl)
        inc hl
_odd:   ld d,a
        add a,e
        add a,(hl)
        inc hl
        djnz _pair
        dec c
        jr nz,_pair
        pop hl
        cp (ix+8)
        ret nz
        ld a,d
        cp (ix+9)
        ret nz
        ld de,10
        add ix,de
        jr _row

; follow_variables: keep the slots up to date after a LET or a FOR, if it has only added a variable.
; In: DE = E LINE before it.
follow_variables:
        ld hl,(located_end)
        and a
        sbc hl,de
        ret nz
        ld hl,(scanned_to)
        inc hl
        sbc hl,de
        ret nz                  ; other bytes lie before the end marker
        ld hl,(E_LINE)
        sbc hl,de
        ret z
        ld a,l
        cp LOOP_PARTS_SIZE      ; a number has become a counter, and has moved those after it
        ret z
        add hl,de
        ld (located_end),hl
        ld hl,(scanned_to)
        jr scan_variables

; scanned_to: where scan_variables stopped, which is usually at the end marker.
scanned_to:
        defs 2

; locate_variables: point each slot at the first variable of its name and kind, or make it 0.
; A number's slot points at the last byte of its name, a string's at its length, and an array's at
; its rank. Whatever follows bytes that are no variable is left for the interpreter to find.
; In: HL = E LINE.
locate_variables:
        ld (located_end),hl
        ld de,slots
        ld bc,slots_size
        xor a
        call fill_bytes
        ld hl,(VARS)

; scan_variables: fill the slots that are 0, from the variables at an address and after it.
; In: HL.
scan_variables:
_next:  ld (scanned_to),hl
        ld de,(E_LINE)
        and a
        sbc hl,de
        ret nc
        add hl,de
        ld a,(hl)
        cp $80
        jr nc,_later_kinds
        cp $60
        jr nc,_number
        cp $40
        ret c
        inc hl
        call _note
        or $80                  ; it hides any string array of the same name
        call _hide
        jr _skip
_later_kinds:
        ret z
        cp $e0
        jr nc,_loop
        cp $a0
        jr c,_array
        cp $c0
        jr c,_long
        and $7f
        call _hide
        ld a,(hl)
_array: inc hl
        push hl
        inc hl
        inc hl
        call _note
        pop hl
_skip:  ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
_add:   add hl,de
        jp nc,_next
        ret
_loop:  call _note
        and $7f
        call _note
        ld de,19
        jr _add
_number:
        call _note
        or $80
        call _hide
_value: ld de,6
        jr _add
_long:  add a,a                 ; each initial has a list of links, slots' numbers and names
        read_table long_names-$40
        ld c,a
        inc de
        ld a,(de)
        ld d,a
        ld e,c
_name:  ld a,(de)
        and a
        jr z,_pass
        push de
        push hl
        inc de
        inc de
        inc hl
_rest:  ld a,(de)
        cp (hl)
        jr nz,_other
        rla
        jr c,_same
        inc hl
        inc de
        jr _rest
_other: pop hl
        pop de
        ld a,(de)
        add a,e
        ld e,a
        jr nc,_name
        inc d
        jr _name
_same:  pop de
        pop de
        inc de
        ld a,(de)
        call _fill
        jr _value
_pass:  inc hl
        bit 7,(hl)
        jr z,_pass
        jr _value
_hide:  ld c,a                  ; make the slot for the name in A say that there is no such variable
        read_table slot_numbers-$40
        ret z
        push hl
        ld hl,1                 ; its high byte says so, but the slot is taken
        call _fill
        pop hl
        ret
_note:  ld c,a                  ; fill the slot for the name in A, and keep that
        read_table slot_numbers-$40
        ld b,a
        ld a,c
        ret z
        ld a,b
_fill:  ex de,hl                ; the slot with the number in A, unless it is taken
        ld hl,slots-2
        push bc
        ld c,a
        ld b,0
        add hl,bc
        add hl,bc
        pop bc
        ld a,(hl)
        inc hl
        or (hl)
        jr nz,_taken
        ld (hl),d
        dec hl
        ld (hl),e
_taken: ex de,hl
        ld a,c
        ret
