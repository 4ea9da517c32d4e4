; Handing the program over to the interpreter, when a statement needs memory that compiled code has.
; The routine that finds this refuses to act, and the statement then calls hand_over. That lays out
; the variables and the GO SUB stack as the ROM keeps them, wipes the compiled program, and has the
; ROM end the statement and run the rest. The lines have been at PROG all along.
;
; link/exports.py builds the tables. The layout defines `refuse`, as note_refusal or else report 4.

NUMBER_SKIP equ $18b6
LINE_ADDR equ $196e
TEST_ROOM equ $1f05
DIM_AT_NAME equ $2c02
HAND_OVER_STACK equ 64          ; for the calls that write the variables, and an interrupt
ENDS_LOOP equ 254               ; in place of the length of a name, as in exports.py
ENDS_NUMBERS equ 255

; was_refused: 1 once a statement has been refused.
was_refused:
        defs 1

; refused_address: what the ROM needs to end that statement, and then its routine for that.
refused_address:
        defs 2
refused_operand:
        defs 2
refused_action:
        defs 2

; dim_may_wait: not 0 during a DIM that can be left to the interpreter.
dim_may_wait:
        defs 1

; dim_must_leave: the bytes that such a DIM must leave, besides dim_margin.
dim_must_leave:
        defs 2

; write_refused: whether the POKE or the LOAD just before was refused.
; Out: A.  Changes: AF.
write_refused:
        ld a,(was_refused)
        ret

; refuse_poke: refuse a POKE to an address that is reserved.
; In: DE = the address, A' = the value.  Out: carry if so.  Changes: AF, BC, DE, HL.
refuse_poke:
        ld h,d
        ld l,e
        call is_reserved
        ret nc
        ex de,hl
        ex af,af'
        ld e,a
        ld bc,POKE_BC
        jp refuse

; note_refusal: leave the end of this statement to the ROM.
; In: BC = its routine, HL = an address and DE for that.  Out: carry.  Changes: AF.
note_refusal:
        ld (refused_address),hl
        ld (refused_operand),de
        ld (refused_action),bc
        ld a,1
        ld (was_refused),a
        scf
        ret

; clear_refused: whether CLEAR has given machine code some of the compiled program's memory.
; Out: A.
clear_refused:
        ld hl,(RAMTOP)
        ld de,-safe_ramtop
        add hl,de
        ld bc,ROM_RETURN
        call nc,refuse
        jp write_refused

; statement_refused: leave all of this statement to the ROM.
; Out: A = 1.
statement_refused:
        ld bc,STATEMENT_IN_A
        call refuse
        jp write_refused

; begin_dim: let the next DIM be refused. The interpreter would then draw the same random numbers.
; In: HL = the bytes that it must leave, besides those for strings.  Changes: AF, HL.
begin_dim:
        ld (dim_must_leave),hl
        ld hl,(SEED)
        ld (refused_operand),hl
        xor a
        ld (was_refused),a      ; this may be a second try
        inc a
        ld (dim_may_wait),a
        ret

; dim_refused: whether the DIM just before was refused.
; Out: A.  Changes: AF.
dim_refused:
        xor a
        ld (dim_may_wait),a
        jp write_refused

; refuse_dim: delete an array, and refuse to make it again if that would leave the strings no room.
; In: HL = its descriptor, BC = its size.  Out: carry if so.  Changes: AF, DE.
refuse_dim:
        ld a,(dim_may_wait)
        and a
        ret z
        push hl
        push bc
        inc hl
        xor a
        ld (hl),a
        ld de,4
        add hl,de
        ld (hl),a               ; and its capacity, so that heap_allocate wants a new block
        dec hl
        ld (hl),a
        ld hl,(dim_must_leave)
        ld de,dim_margin
        add hl,de
        add hl,bc
        jr c,_full
        ld b,h
        ld c,l
        call heap_collect
        ld hl,(heap_next)
        add hl,bc
        ld de,-heap_end
        jr c,_full
        add hl,de
        jr nc,_done
_full:  ld hl,(refused_operand)
        ld (SEED),hl
        ld bc,DIM_AT_NAME
        call refuse
_done:  pop bc
        pop hl
        ret

; compiled_sp: SP as hand_over found it, the distance that the heap has been moved up, and the SP
; under what the interpreter's stack is to hold.
compiled_sp:
        defs 2
heap_moved:
        defs 2
new_stack:
        defs 2

; hand_over: have the interpreter go on from the statement that was refused. It does not return.
; The new stack is built at the top of the heap, with the heap's blocks just below. The variables
; then grow up from the lines, over each block that they have been copied from.
hand_over:
        call enter_rom
        call heap_tidy
        call data_items_read
        call find_datum
        ld (compiled_sp),sp
        ld ix,(ERR_SP)
        ld sp,heap_end
        ld hl,report_exit
        push hl
        ld (ERR_SP),sp
        ld hl,GO_SUB_END*256
        push hl
_frame: dec ix
        dec ix
        ld e,(ix+0)
        ld d,(ix+1)
        ld hl,-1-statements_start
        add hl,de
        jr nc,_passed
        ld hl,-1-shared_start
        add hl,de
        jr c,_passed
        ld (noted_site),de
        call site_to_line
        ld a,(SUBPPC)
        inc a
        push af
        inc sp
        push de
_passed:
        push ix
        pop hl
        ld de,(compiled_sp)
        and a
        sbc hl,de
        jr nz,_frame
        pop hl                  ; the last was no GO SUB, but the statement itself
        inc sp
        ld hl,MAIN_4
        ld de,STMT_RET
        if FOR_128
        call editor_exits
        endif
        push hl
        push de
        ld hl,(refused_action)
        push hl
        ld hl,(refused_operand)
        push hl
        ld hl,(refused_address)
        push hl
        ld (new_stack),sp
        call raise_heap
        call find_statement
        call basic_reset
        ld de,(VARS)
        xor a
        ld (MEMBOT),a           ; so a writer with no room gives report 4
        ld (export_stack),sp
        call hand_over_numbers
        call hand_over_owners
        ex de,hl
        call basic_close

; leave_image: wipe the compiled program, put the new stack under RAMTOP, and return by it.
leave_image:
        ld hl,_last_steps
        ld de,MEMBOT
        ld bc,_end-_last_steps
        ldir
        ld hl,heap_end-2
        ld de,(new_stack)
        and a
        sbc hl,de
        ld b,h
        ld c,l
        push de
        call TEST_ROOM
        ld hl,(RAMTOP)
        inc hl
        and a
        sbc hl,bc
        push hl
        pop ix
        pop hl
        ld de,(STKEND)
        push de
        push bc
        ldir                    ; a copy, where nothing is about to be wiped
        push ix
        pop hl
        dec h
        and a
        sbc hl,de
        jp c,no_room_to_hand_over
        ld hl,(compiled_sp)
        ld bc,-stack_depth
        add hl,bc
        and a
        sbc hl,de
        jr c,_wipe
        add hl,de
        ex de,hl
_wipe:  ld hl,image_end-1
        and a
        sbc hl,de
        ld b,h
        ld c,l
        ld h,d
        ld l,e
        inc de
        ld (hl),0
        di
        exx
        push ix
        pop de
        ld hl,8
        add hl,de
        ld (ERR_SP),hl
        pop bc
        pop hl
        ld sp,ix
        jp MEMBOT
_last_steps:
        exx
        ldir
        exx
        ldir
        pop bc
        push bc
        pop ix
        pop de
        ld a,e
        scf
        ei
        ret
_end:

; no_room_to_hand_over: report 4, at the statement that has been noted.
no_room_to_hand_over:
        call ERROR_2
        defb 3

; raise_heap: move the heap's blocks up to the stack, which is above them for now.
raise_heap:
        ld hl,-HAND_OVER_STACK-EXPORT_MARGIN
        add hl,sp
        ld de,(heap_next)
        and a
        sbc hl,de
        jp c,no_room_to_hand_over
        ld (heap_moved),hl
        add hl,de
        push hl
        ex de,hl
        ld de,(compiled_sp)
        and a
        sbc hl,de
        ld b,h
        ld c,l
        add hl,de
        pop de
        lddr
        ret

; find_statement: point the interpreter at the part of the statement at PPC that its action wants.
; That is the keyword, a DIM's name, or else the end.
find_statement:
        ld (iy+NSPPC-ERR_NR),255
        ld hl,(PPC)
        call LINE_ADDR
        inc hl
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ex de,hl
        add hl,de
        inc hl
        ld (NXTLIN),hl
        ex de,hl
        ld d,(iy+SUBPPC-ERR_NR)
        ld e,0
        ld a,(refused_action+1)
        cp high DIM_AT_NAME
        jr z,_dim
        cp high STATEMENT_IN_A
        jr z,_keyword
        inc d
        jp EACH_STMT
_keyword:
        call EACH_STMT
        rst $20
        ld hl,(new_stack)       ; the action finds B = 0 and A = the keyword
        inc hl
        ld (hl),0
        inc hl
        ld (hl),a
        ret
_dim:   call EACH_STMT
        rst $20
        rst $20
        ret

; data_items_read: the number of items before data_pointer, in the table that data.asm describes.
; Out: BC.
data_items_read:
        ld hl,data_start
        ld bc,0
_item:  ld de,(data_pointer)
        and a
        sbc hl,de
        ret nc
        add hl,de
        inc bc
        ld a,(hl)
        inc hl
        cp DATA_WORD
        jr c,_item
        ld de,5
        cp DATA_GENERAL
        jr z,_skip
        ld e,2
        cp DATA_TEXT
        jr nz,_skip
        ld e,(hl)
        inc hl
_skip:  add hl,de
        jr _item

; find_datum: point DATADD past a number of items in the lines.
; In: BC = that number.
find_datum:
        ld hl,(PROG)
        dec hl
_item:  ld (DATADD),hl
        ld a,b
        or c
        ret z
        dec bc
        push bc
        ld e,DATA_TOKEN
        ld a,(hl)
        cp ','
        call nz,LOOK_PROG
        pop bc
        ret c
        ld d,0                  ; the brackets that are open
_next:  inc hl
        ld a,(hl)
        call NUMBER_SKIP
        cp '"'
        jr nz,_plain
_quoted:
        inc hl
        ld a,(hl)
        cp '"'
        jr z,_next
        cp 13
        jr nz,_quoted
_plain: cp 13
        jr z,_item
        cp ':'
        jr z,_item
        sub '('
        jr nz,_other
        inc d
_other: dec a
        jr nz,_comma
        dec d
_comma: sub ','-')'
        or d
        jr nz,_next
        jr _item

; hand_over_numbers: write the numeric variables. A FOR's limit, step, line and statement follow
; its counter as numbers with no names, and are then packed.
; In: DE = where.  Out: DE = their end.
hand_over_numbers:
        ld hl,numbers_to_hand_over
_row:   call export_room
        ld a,(hl)
        inc hl
        cp ENDS_NUMBERS
        ret z
        push de
        push af
        ld b,0
        ld c,a
        cp ENDS_LOOP
        call nz,text_copy
        call write_from_table
        pop bc
        jr nc,_written
        pop de
        jr _row
_written:
        pop af
        ld a,b
        cp ENDS_LOOP
        jr nz,_row
        push de
        pop ix
        set 7,(ix-26)
        ld a,(ix-8)
        ld (ix-10),a
        ld a,(ix-7)
        ld (ix-9),a
        ld a,(ix-3)
        ld (ix-8),a
        ld bc,-7
        add ix,bc
        push ix
        pop de
        jr _row

; write_from_table: call a writer.
; In: HL = its address and then the variable's, DE = where.  Out: HL = after those; DE, carry.
write_from_table:
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        push bc
        pop ix
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        push hl
        ld h,b
        ld l,c
        call _write
        pop hl
        ret
_write: jp (ix)

; hand_over_owners: write the strings and the arrays, from the one that lies lowest.
; Each row of the table is a name, a writer and an owner.
; In: DE = where.  Out: DE = their end.
hand_over_owners:
        push de
        ld bc,$ffff             ; the lowest address so far, whose row is IX
        ld hl,owners_to_hand_over
_row:   ld a,(hl)
        and a
        jr z,_chosen
        push hl
        call _owner
        call word_at
        pop de
        inc h
        dec h
        jr z,_later             ; it is undefined, or has been written
        and a
        sbc hl,bc
        jr nc,_later
        add hl,bc
        ld b,h
        ld c,l
        push de
        pop ix
_later: ld hl,5
        add hl,de
        jr _row
_chosen:
        pop de
        ld a,b
        and c
        inc a
        ret z
        push ix
        pop hl
        push hl
        call _owner
        ex (sp),hl
        push hl
        push de
        call _owner
        call follow_heap
        pop de
        ex (sp),hl
        ldi
        call write_from_table
        pop hl
        and a
        sbc hl,de
        jp c,no_room_to_hand_over
        pop hl
        inc hl
        ld (hl),0
        jr hand_over_owners
_owner: inc hl
        inc hl
        inc hl
        jp word_at

; follow_heap: point an owner at its contents, if raise_heap has moved them.
; In: HL = the owner, BC = its address.  Out: HL = the end of those, or 65535 if they are elsewhere.
follow_heap:
        ex de,hl
        ld hl,(compiled_sp)
        and a
        sbc hl,bc
        jr nc,_elsewhere
        ld hl,-heap_end
        add hl,bc
        jr c,_elsewhere
        ld hl,(heap_moved)
        add hl,bc
        ex de,hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        call word_at
        add hl,de
        ret
_elsewhere:
        ld hl,$ffff
        ret
