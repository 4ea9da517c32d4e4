; The parts of compiled statements that use the interpreter's state, and the ways back to it.
; ir/interop.py describes these routines' operations.

LOOK_PROG equ $1d86
SKIP_LOOP equ $1d50             ; FOR's search for its NEXT
NEXT_LOOP equ $1dda
RESTORE_HL equ $1e47
GO_TO_HL equ $1e6c
DATA_TOKEN equ $e4
GO_SUB_END equ $3e              ; the marker under the GO SUB stack
NUMBER_MARK equ 14

; entry_number: the number by which the compiled code knows the statement to start at.
; Out: HL.
entry_number:
        ld hl,(current_record)
        ld de,RECORD_ENTRY
        add hl,de
        jp word_at

; note_statement: set the interpreter's variables as at the end of the current statement.
; Mixed running links this in place of note_site.
; Changes: nothing.
note_statement:
        push bc
        push de
        push hl
        push af
        set_place
        pop af
        pop hl
        pop de
        pop bc
        ret

; poll: retry if BREAK is down, or if there is no room for a GO SUB above the compiled code.
poll:
        ld hl,(basic_stack)
        ld de,-lowest_stack
        add hl,de
        call c,BREAK_KEY
        ret c

; retry: leave the compiled code, and interpret the current statement from its start.
retry:
        ld sp,mixed_stack
        call enter_rom
        call SET_WORK
        ld hl,(reading_record)
        ld de,(current_record)
        and a
        sbc hl,de
        jr nz,_start
        ld hl,(reading_from)
        ld (DATADD),hl
_start: ld ix,(current_record)
        ld l,(ix+RECORD_START)
        ld h,(ix+RECORD_START+1)
        ld (CH_ADD),hl
        ld c,(ix+RECORD_KIND)
        jp interpret

; return_to: RETURN, if that leads to a given statement.
; In: HL = its record.  Out: A = 1 if so, or else 0.  Changes: AF, DE, HL.
return_to:
        ld de,(basic_stack)
        inc de
        inc de
        ld a,(de)
        cp (hl)
        jr nz,_other
        inc de
        inc hl
        ld a,(de)
        cp (hl)
        jr nz,_other
        inc de
        inc hl
        ld a,(de)
        sub (hl)
        jr z,_same
_other: xor a
        ret
_same:  dec hl
        ld d,(hl)
        dec hl
        ld e,(hl)
        ld (NEWPPC),de
        inc a

; drop_return: take the last entry off the GO SUB stack.
; Changes: DE, HL.
drop_return:
        ld hl,(basic_stack)
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        inc hl
        ld (basic_stack),hl
        ld (ERR_SP),hl
        ld (hl),e
        inc hl
        ld (hl),d
        ret

; leave_by_return: RETURN.
leave_by_return:
        ld ix,(basic_stack)
        ld a,(ix+3)
        cp GO_SUB_END
        jp z,retry
        ld h,a
        ld l,(ix+2)
        ld (NEWPPC),hl
        ld a,(ix+4)
        ld (NSPPC),a
        call drop_return

; leave_after_statement: leave the compiled code at the end of the current statement.
leave_after_statement:
        call enter_rom
        jp statement_done

; leave_after_line: leave the compiled code at the end of the current line.
leave_after_line:
        ld sp,mixed_stack
        call enter_rom
        jp line_end

; leave_for_line: GO TO; report B.
; In: HL.
leave_for_line:
        call enter_rom
        call GO_TO_HL
        jp statement_done

; push_return: put the next statement on the GO SUB stack, under the address for errors.
push_return:
        ld hl,(current_record)
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld a,(hl)
        inc a
        ld hl,(basic_stack)
        ld c,(hl)
        inc hl
        ld b,(hl)
        ld (hl),a
        dec hl
        ld (hl),d
        dec hl
        ld (hl),e
        dec hl
        ld (hl),b
        dec hl
        ld (hl),c
        ld (basic_stack),hl
        ld (ERR_SP),hl
        ret

; start_loop: FOR, for a variable that is a counter already. Its operands are in loop_parts.
; In: HL = what its slot holds.  Out: A = 0 if the loop is skipped, or else 1.
start_loop:
        ld (DEST),hl
        ld a,(hl)
        and $7f
        ld (STRLEN),a           ; the name, for the ROM's search
        inc hl
        push hl
        pop ix
        ex de,hl
        ld hl,loop_parts
        ld bc,15
        ldir
        ld hl,(current_record)
        ldi
        ldi
        ld a,(hl)
        inc a
        ld (de),a
        ld a,(ix+0)
        or (ix+5)
        or (ix+10)
        jr nz,_floats
        ld c,(ix+1)
        ld l,(ix+2)
        ld h,(ix+3)
        call is_past_limit
        jr _tested
_floats:
        call note_statement
        ld (MEM),ix
        call NEXT_LOOP
        ld hl,MEMBOT
        ld (MEM),hl
_tested:
        sbc a,a
        inc a
        ret

; leave_past_loop: have the ROM find the NEXT that a skipped loop goes on after.
leave_past_loop:
        call enter_rom
        call SKIP_LOOP
        jp statement_done

; step_loop: NEXT.
; In: HL = what the counter's slot holds, DE = the usual way back's record.  Out: A = 1 to go there.
step_loop:
        call BREAK_KEY
        jp nc,retry
        need_found
        ld (DEST),hl
        push de
        inc hl                  ; the usual case is three integers that are not negative
        ld a,(hl)
        inc hl
        or (hl)
        inc hl
        push hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        inc hl
        or (hl)
        inc hl
        or (hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        inc hl
        or (hl)
        inc hl
        or (hl)
        jr nz,_unusual
        inc hl
        ld a,(hl)
        add a,c
        ld c,a
        inc hl
        ld a,(hl)
        adc a,b
        jr c,_unusual
        ld b,a
        ex (sp),hl
        ld (hl),c
        inc hl
        ld (hl),b
        pop hl
        inc hl
        inc hl
        ld a,e
        sub c
        ld a,d
        sbc a,b
_tested:                        ; HL = the line to go back to
        pop de
        ld a,0
        ret c
        ld a,(de)
        cp (hl)
        jr nz,_elsewhere
        ld (NEWPPC),a
        inc hl
        inc de
        ld a,(de)
        cp (hl)
        jr nz,_elsewhere
        ld (NEWPPC+1),a
        inc hl
        inc de
        ld a,(de)
        sub (hl)
        jr nz,_elsewhere
        inc a
        ret
_unusual:
        pop ix
        dec ix
        dec ix
        ld a,(ix+0)
        or (ix+5)
        or (ix+10)
        jr nz,_floats
        ld l,(ix+2)
        ld h,(ix+3)
        ld e,(ix+12)
        ld d,(ix+13)
        add hl,de
        ld a,(ix+1)
        adc a,(ix+11)
        ld c,a
        rrca
        adc a,0
        jr nz,_floats           ; the sum is too big for an integer
        ld (ix+1),c
        ld (ix+2),l
        ld (ix+3),h
        call is_past_limit
_stepped:
        ld hl,(DEST)
        ld de,16
        push af
        add hl,de
        pop af
        jr _tested
_floats:
        call step_floats
        jr _stepped
_elsewhere:
        ld hl,(DEST)
        ld de,16
        add hl,de
        ld de,NEWPPC
        ld bc,3
        ldir
        jp leave_after_statement

; is_past_limit: whether a loop of integers has ended.
; In: IX = its variable's value, C = that value's sign byte, HL = the rest.  Out: carry if so.
is_past_limit:
        ld e,(ix+7)
        ld d,(ix+8)
        and a
        sbc hl,de
        ld a,c
        sbc a,(ix+6)
        ld c,a
        or h
        or l
        ret z
        ld a,c
        xor (ix+11)
        rla
        ccf
        ret

; step_floats: add the step to a counter that is not plainly an integer, and test it.
; In: IX = its variable's value.  Out: carry if the loop has ended; IX is kept.
step_floats:
        push ix
        push ix
        pop hl
        dec hl
        call aim_at
        ld de,11
        add hl,de
        call _operand
        ld hl,(DEST)
        inc hl
        call noted_number_at
        ld bc,loop_parts
        call num_add
        call store_number
        pop ix
        push ix
        ld hl,(DEST)
        ld de,6
        add hl,de
        ld a,(ix+11)
        rla
        jr c,_downwards
        call _operand
        ld hl,(DEST)
        inc hl
        jr _compare
_downwards:
        push hl
        ld hl,(DEST)
        inc hl
        call _operand
        pop hl
_compare:
        call num_from_rom
        ld bc,loop_parts
        call num_compare
        pop ix
        jr z,_level
        ccf
        ret
_level: and a
        ret
_operand:
        call noted_number_at
        ld bc,loop_parts
        jp num_store

; careful_peek: PEEK. Only the interpreter has all the system variables up to date.
; In: HL.  Out: A.
careful_peek:
        ld a,h
        cp high KSTATE
        ld a,(hl)
        ret nz
        ld a,l
        cp low (P_RAMT+2)
        jp c,retry
        ld a,(hl)
        ret

; careful_poke: POKE. It leaves the compiled code unless the address is plain.
; In: HL, A.
careful_poke:
        ld c,a
        call is_plain_address
        jr nc,_leave
        ld (hl),c
        ld a,h
        cp high ATTRIBUTE_FILE
        ret nc
        jp screen_forget
_leave: call enter_rom
        jp poke_and_go_on

; poke_setting: POKE to a system variable that does not steer the interpreter.
; In: HL, A.
poke_setting:
        ld (hl),a
        jp screen_forget

; reading_record: the last READ that compiled code began, and DATADD at its start.
reading_record:
        defs 2
reading_from:
        defs 2

; start_reading: begin a READ.
; Changes: HL.
start_reading:
        ld hl,(current_record)
        ld (reading_record),hl
        ld hl,(DATADD)
        ld (reading_from),hl
        ret

; next_datum: find the next item of DATA, or retry if there is none.
; Out: HL = its first character, which is also in A.
next_datum:
        ld hl,(DATADD)
        ld a,(hl)
        cp ','
        jr z,_item
        cp ':'
        jr z,_search
        inc hl                  ; the next line usually starts with DATA
        ld a,(hl)
        ld d,a
        and $c0
        jp nz,retry
        inc hl
        ld e,(hl)
        ld (NEWPPC),de
        inc hl
        inc hl
        inc hl
        ld a,(hl)
        cp DATA_TOKEN
        jr z,_item
        ld hl,(DATADD)
_search:
        ld de,DATA_TOKEN
        call LOOK_PROG
        jp c,retry
_item:  inc hl
        ld a,(hl)
        cp ' '
        jr z,_item
        ret

; store_datum: assign the next item of DATA to the target, or retry if it is more than a numeral.
store_datum:
        call next_datum
        cp '.'
        jr z,_numeral
        sub '0'
        cp 10
        jp nc,retry
_numeral:
        ld a,NUMBER_MARK
        ld b,a                  ; enough for any line that was typed
        cpir
        jp nz,retry
        ex de,hl
        ld hl,5
        add hl,de
        end_datum
        ld hl,(DEST)
        inc hl
        ex de,hl
        jp num_copy

; datum_text: the next item of DATA, or retry unless it is a short literal with no quotes inside.
; Out: DE, BC.
datum_text:
        call next_datum
        cp '"'
        jp nz,retry
        inc hl
        ld d,h
        ld e,l
        ld bc,0
_next:  ld a,(hl)
        inc hl
        cp '"'
        jr z,_closed
        cp 13
        jp z,retry
        inc c
        jr nz,_next
        jp retry
_closed:
        end_datum
        ret

; restore_data: RESTORE.
; In: HL.
restore_data:
        ld a,h
        and $c0
        jp nz,RESTORE_HL
        ex de,hl
        call line_address
        dec hl
        ld (DATADD),hl
        ret
