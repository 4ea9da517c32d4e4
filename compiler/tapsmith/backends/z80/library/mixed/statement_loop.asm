; The interpreter's statement loop, written again so that it can turn aside to compiled code.
; The ROM's own routines run every other statement, on the ROM's own stack.
;
; All of this lies in free memory that nothing protects, between two guard words. So a statement
; returns through a stub on the machine stack, which looks at the guards first. Wherever this loop
; gives up, the ROM's loop goes on with the program. mixed/image.py defines the addresses.

EACH_STMT equ $198b
STATEMENT_AT_CH_ADD equ $1b32
STATEMENT_IN_A equ $1b41        ; with B = 0, and the address to return to on the stack
SCAN_LOOP equ $1b52             ; goes on with a statement, by its table of syntax at T ADDR
ROM_REPORT_L equ $1b7b
EXPT_2NUM equ $1c7a
EXPT_1NUM equ $1c82
ROM_REPORT_C equ $1c8a
ROM_REPORT_N equ $1bec
FETCH_NUM equ $1cde
POKE_BC equ $1e83
TWO_PARAM equ $1e85
FIND_INT2 equ $1e99
CLEAR_1 equ $1eb7
CLEAR_AFTER_CLS equ $1ec6       ; with the new RAMTOP on the stack
RECLAIM_1 equ $19e5
TEST_ZERO equ $34e9
SYNTAX_AFTER_IF equ $1a82
SYNTAX_AFTER_POKE equ $1ab2

THEN_TOKEN equ $cb
MERGE_TOKEN equ $d5
READ_TOKEN equ $e3
DIM_TOKEN equ $e9
REM_TOKEN equ $ea
FOR_TOKEN equ $eb
GO_SUB_TOKEN equ $ed
INPUT_TOKEN equ $ee
LOAD_TOKEN equ $ef
LET_TOKEN equ $f1
POKE_TOKEN equ $f4
RUN_TOKEN equ $f7
IF_TOKEN equ $fa
CLEAR_TOKEN equ $fd
RETURN_TOKEN equ $fe

; A statement's record, as in mixed/tables.py. The link to the next in its bucket comes before it.
RECORD_LINE equ 0
RECORD_STATEMENT equ 2
RECORD_NEXT_LINE equ 3
RECORD_END equ 5
RECORD_START equ 7
RECORD_ENTRY equ 9
RECORD_KIND equ 11
RECORD_CALLS equ 12
KIND_COMPILED equ 0             ; these are bits
KIND_IS_TARGET equ 1
KIND_CALLS_CODE equ 2
KIND_GIVES_UP equ 3
RECORD_BUCKETS equ 64

GUARD_WORD equ $9d17            ; any value that is neither text nor a common fill
STUB_SIZE equ 21

; basic_stack: the interpreter's SP between statements. A POKE can make ERR SP differ from it.
basic_stack:
        defs 2

; current_record: the record of the compiled statement that is running.
current_record:
        defs 2

; basic_ix: IX, which only machine code and the tape would change under the interpreter.
basic_ix:
        defs 2

; mixed_start: where the loader goes once the program has loaded.
mixed_start:
        ld de,mixed_variables
        ld bc,mixed_variables_size
        xor a
        call fill_bytes
        ld hl,GUARD_WORD
        ld (low_guard),hl
        dec hl
        ld (high_guard),hl

; bare_return: where a statement returns to if it had no stub.
bare_return:
        test_guards
        jp nz,STMT_RET
        ld (basic_ix),ix

; stack_changed: end a statement that has left the interpreter's stack as SP says.
stack_changed:
        ld (basic_stack),sp

; statement_done: check BREAK, and go on to the next statement or make the jump that is pending.
statement_done:
        ld sp,mixed_stack
        call BREAK_KEY
        jp nc,ROM_REPORT_L
        ld a,(NSPPC)
        and a
        jp p,make_jump

; statement_end: go on from the separator at CH ADD.
statement_end:
        rst $18
        cp 13
        jr z,line_end
        cp ':'
        jp nz,ROM_REPORT_C

; next_statement: start the statement after CH ADD.
next_statement:
        rst $20

; start_statement: start the statement at CH ADD, by compiled code if that can be trusted.
start_statement:
        call SET_WORK
        inc (iy+SUBPPC-ERR_NR)
        jp m,ROM_REPORT_C
        ld de,(PPC)
        ld a,(SUBPPC)
        call find_record
        ld c,0
        jp nz,interpret
        bit KIND_COMPILED,(ix+RECORD_KIND)
        jr z,_interpreted
        rst $18
        ld e,(ix+RECORD_START)
        ld d,(ix+RECORD_START+1)
        and a
        sbc hl,de               ; machine code may have moved CH ADD past a statement
        call z,may_enter
        jr z,enter_compiled
_interpreted:
        ld c,(ix+RECORD_KIND)
        jp interpret

; enter_compiled: run the compiled code from a statement.
; In: IX = its record.
enter_compiled:
        ld (current_record),ix
        ld hl,(E_LINE)
        ld de,(located_end)
        and a
        sbc hl,de
        add hl,de
        call nz,locate_variables
        call screen_forget
        ld hl,mixed_temporaries
        ld (heap_next),hl
        ld (temp_top),hl
        jp mixed_code

; make_jump: go to NEWPPC. A record saves the search for the line.
; In: A = NSPPC.
make_jump:
        ld de,(NEWPPC)
        cp 1
        adc a,0
        call find_record
        jr nz,_search
        bit KIND_IS_TARGET,(ix+RECORD_KIND)
        jr z,_search
        call may_enter
        jr nz,_search
        ld (iy+NSPPC-ERR_NR),255
        call SET_WORK
        bit KIND_COMPILED,(ix+RECORD_KIND)
        jr nz,enter_compiled
        ld (current_record),ix
        jp retry
_search:
        ld de,(NEWPPC)
        ld a,d
        and $c0
        jr nz,_unusual
        call line_address
        ld a,(NSPPC)
        jr z,use_line
        and a
        jr nz,_unusual
        ld a,(hl)
        and $c0
        jr z,use_line
_unusual:
        ld sp,(basic_stack)
        jp STMT_R_1

; line_end: go on to the line at NXTLIN, or end the program.
line_end:
        ld hl,(NXTLIN)
        ld a,(hl)
        and $c0
        jr z,use_line
        ld sp,(basic_stack)
        ret

; use_line: start at a statement of a line.
; In: HL = the line, A = the statement, or 0 for the first.
use_line:
        cp 1
        adc a,0
        ld d,(hl)
        inc hl
        ld e,(hl)
        ld (PPC),de
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld (CH_ADD),hl
        add hl,de
        inc hl
        ld (NXTLIN),hl
        ld (iy+NSPPC-ERR_NR),255
        ld d,a
        dec a
        ld (SUBPPC),a
        jp z,next_statement
        ld hl,(CH_ADD)
        ld e,0
        call EACH_STMT
        jp z,statement_end
        jp ROM_REPORT_N

; line_address: the first line whose number is not below one, three times as fast as LINE-ADDR.
; In: DE = the number, below 16384.  Out: HL, and zero if it has that number.  Changes: AF, BC, HL.
line_address:
        ld hl,(PROG)
        jr _test
_high:  inc hl
_low:   inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        add hl,bc
_test:  ld a,(hl)
        cp d
        jr c,_high
        ret nz
        inc hl
        ld a,(hl)
        cp e
        jr c,_low
        dec hl
        ret

; find_record: look for a statement's record.
; In: DE = the line, A = the statement.  Out: zero if it has one, with IX = that.
find_record:
        ld c,a
        add a,e
        and RECORD_BUCKETS-1
        add a,a
        ld l,a
        ld h,0
        ld a,c
        ld bc,record_buckets+1
        add hl,bc
        ld c,a
_link:  ld a,(hl)
        dec hl
        ld l,(hl)
        ld h,a
        cp 1
        ret c
        ld a,(hl)
        dec hl
        cp e
        jr nz,_link
        push hl
        pop ix
        inc ix
        ld a,(ix+RECORD_STATEMENT)
        cp c
        jr nz,_link
        ld a,(ix+RECORD_LINE+1)
        cp d
        jr nz,_link
        ret

; interpret: have the ROM run the statement at CH ADD.
; In: C = its kind, and IX = its record if that is not 0.
interpret:
        ld hl,(basic_stack)
        ld de,-lowest_stack
        add hl,de
        jr nc,_give_up
        bit KIND_GIVES_UP,c
        jr nz,_give_up
        bit KIND_CALLS_CODE,c
        jr z,_token
        push ix
        pop hl
        call count_call
        call doubt_variables
_token: rst $18
        cp 13
        jp z,line_end
        cp ':'
        jp z,next_statement
        cp REM_TOKEN
        jp z,line_end
        cp IF_TOKEN
        jr z,interpret_if
        cp POKE_TOKEN
        jp z,interpret_poke
        cp CLEAR_TOKEN
        jr z,interpret_clear
        cp GO_SUB_TOKEN
        jr z,_on_bare_stack
        cp RETURN_TOKEN
        jr z,_on_bare_stack
        cp RUN_TOKEN
        jr z,_run
        cp MERGE_TOKEN
        call z,doubt_lines
        cp LOAD_TOKEN
        call z,doubt_lines
        bit KIND_CALLS_CODE,c
        jr nz,_on_bare_stack    ; machine code may count on the depth of the stack
        ld hl,(E_LINE)
        ld (end_before),hl
        ld de,_assigned
        cp LET_TOKEN
        jr z,_call
        cp FOR_TOKEN
        jr z,_call
        ld de,statement_done
        ld hl,_shufflers
        ld bc,4
        cpir
        call z,doubt_variables
_call:  ld hl,ROM_RETURN
        ld ix,STATEMENT_IN_A
        jr call_guarded
_assigned:
        bit 6,(iy+FLAGS-ERR_NR) ; a string goes after all the other variables
        call z,doubt_variables
        ld de,@end_before
        call follow_variables
        jp statement_done
_shufflers:                     ; these too can move variables and leave E LINE where it was
        defb READ_TOKEN,DIM_TOKEN,INPUT_TOKEN,LOAD_TOKEN
_run:   call doubt_variables
        ld hl,(RAMTOP)
        ld de,-lowest_stack
        add hl,de
        jr nc,_give_up
_on_bare_stack:
        ld sp,(basic_stack)
        ld hl,bare_return
        push hl
        ld b,0
        ld ix,(basic_ix)
        jp STATEMENT_IN_A
_give_up:
        ld sp,(basic_stack)
        jp STATEMENT_AT_CH_ADD

; interpret_clear: CLEAR.
interpret_clear:
        ld sp,(basic_stack)
        rst $20
        call FETCH_NUM
        call FIND_INT2
        call begin_clear
        push hl
        jp CLEAR_1

; leave_by_clear: end a CLEAR that has cleared the screen, and has its operand in loop_parts.
leave_by_clear:
        call enter_rom
        ld sp,(basic_stack)
        ld bc,(loop_parts)
        call begin_clear
        push hl
        push bc
        ld de,(VARS)
        ld hl,(E_LINE)
        dec hl
        call RECLAIM_1
        jp CLEAR_AFTER_CLS

; begin_clear: choose where CLEAR returns to. That is the ROM's loop, if the new stack would be in
; or below the compiled code.
; In: BC = its operand.  Out: HL, and BC = the new RAMTOP.
begin_clear:
        call doubt_variables
        ld a,b
        or c
        jr nz,_given
        ld bc,(RAMTOP)
_given: ld hl,-lowest_stack
        add hl,bc
        ld hl,stack_changed
        ret c
        ld hl,STMT_RET
        ret

; interpret_if: IF, whose routine in the ROM would go on in the ROM's own loop.
interpret_if:
        ld hl,SYNTAX_AFTER_IF
        ld de,_decide
        ld ix,EXPT_1NUM
        jr evaluate_guarded
_decide:
        rst $18
        cp THEN_TOKEN
        jp nz,ROM_REPORT_C
        rst $20
        ld hl,(STKEND)
        ld de,-5
        add hl,de
        ld (STKEND),hl
        call TEST_ZERO
        jp c,line_end
        jp start_statement

; evaluate_guarded: call_guarded, for a routine that evaluates the operands after the keyword.
; In: HL = the rest of the statement's syntax, DE and IX as for call_guarded.
evaluate_guarded:
        ld (T_ADDR),hl
        rst $20
        ld hl,SCAN_LOOP

; call_guarded: call the ROM on the interpreter's stack, to return through the stub.
; In: IX = the routine, A for it, DE = where to go on, HL = where the ROM goes if a guard is lost.
call_guarded:
        ld (guarded_return),de
        ld sp,(basic_stack)
        ld de,STMT_RET
        push de
        push hl
        ld hl,-STUB_SIZE
        add hl,sp
        ld sp,hl
        push hl
        ex de,hl
        ld hl,_stub
        rept STUB_SIZE
        ldi
        endm
        ld b,0
        jp (ix)
_stub:  test_guards
        jp z,_back
        ld hl,STUB_SIZE
        add hl,sp
        di                      ; an interrupt would overwrite what is left of the stub
        ld sp,hl
        ei
        ret
_back:  ld hl,STUB_SIZE+4
        add hl,sp
        ld (basic_stack),hl
        ld sp,mixed_stack
        jp @guarded_return

; interpret_poke: POKE, which may be aimed at the lines, the variables or the compiled code.
interpret_poke:
        ld hl,SYNTAX_AFTER_POKE
        ld de,_poke
        ld ix,EXPT_2NUM
        jr evaluate_guarded
_poke:  call TWO_PARAM
        ld h,b
        ld l,c
        ld c,a
        call is_plain_address
        jr nc,poke_and_go_on
        ld (hl),c
        jp statement_done

; poke_and_go_on: end a POKE whose address is not plain.
; In: HL = the address, C = the value.
poke_and_go_on:
        ex de,hl
        ld hl,(PROG)
        scf
        sbc hl,de
        jr nc,_store
        ld hl,low_guard-1
        and a
        sbc hl,de
        jr c,_give_up
        call doubt_variables
        ld hl,(VARS)
        scf
        sbc hl,de
        jr c,_store
        ld a,check_delay        ; more POKEs may follow, and each check takes time
        ld (lines_doubted),a
_store: ld a,c
        ld (de),a
        jp statement_done
_give_up:
        ld a,c
        ld b,d
        ld c,e
        ld sp,(basic_stack)
        ld hl,STMT_RET
        push hl
        jp POKE_BC

; is_plain_address: whether a POKE can change neither the interpreter's course nor compiled code.
; In: HL.  Out: carry if so.  Changes: AF, DE.
is_plain_address:
        ld a,h
        cp high KSTATE
        ret c
        ld a,low (high_guard+1)
        sub l
        ld a,high (high_guard+1)
        sbc a,h
        ret c
        ld de,(E_LINE)
        ld a,l
        sub e
        ld a,h
        sbc a,d
        jr c,_basic
        ld a,l
        sub low low_guard
        ld a,h
        sbc a,high low_guard
        ret
_basic: push bc
        ex de,hl
        ld hl,free_texts
        call is_free_text
        ex de,hl
        pop bc
        ret

; is_free_text: whether an address is in the text of a REM or a DATA, which may change freely.
; In: DE, HL = a table of lengths and starts.  Out: carry if so.  Changes: AF, BC, HL.
is_free_text:
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld a,b
        or c
        ret z
        push de
        ld a,e
        sub (hl)
        ld e,a
        inc hl
        ld a,d
        sbc a,(hl)
        ld d,a
        inc hl
        ld a,e
        sub c
        ld a,d
        sbc a,b
        pop de
        jr nc,is_free_text
        ret
