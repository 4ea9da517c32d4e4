; Compiled statements' calls of machine code. ir/interop.py describes these routines' operations.

RANDOMIZE_STACKED equ $1e4f
RANDOMIZE_BC equ $1e52
AFTER_PRINT_ITEM equ $1fed
LET_STACKED equ $2aff
PRINT_STACKED equ $2de3

; retry_first_call: retry unless this statement has called its machine code before.
; Code that sets something up, such as a new stack, may count on all that the ROM has pending.
; Changes: AF, DE, HL.
retry_first_call:
        ld hl,(current_record)
        ld de,RECORD_CALLS
        add hl,de
        ld a,(hl)
        and a
        ret nz
        jp retry

; store_usr: assign USR's result to the target.
; In: HL = the machine code.
store_usr:
        ld (iy+FLAGX-ERR_NR),0  ; the variable is not new
        ld de,_by_rom
        call call_machine_code
        ld h,b
        ld l,c
        jp store_word
_by_rom:
        set 6,(iy+FLAGS-ERR_NR) ; the value is a number
        jp LET_STACKED

; seed_from_usr: RANDOMIZE USR.
; In: HL = the machine code.
seed_from_usr:
        ld de,RANDOMIZE_STACKED
        call call_machine_code
        jp RANDOMIZE_BC

; usr_in_print: USR as an item. If the code does not take just its text, the ROM prints the rest.
; In: HL = the machine code, BC = the start of that text, DE = its end.  Out: HL.
usr_in_print:
        exx
        set_place
        exx
        ld (CH_ADD),de
        ld ixh,b
        ld ixl,c
        ld de,_by_rom
        call call_with_text
        call screen_check
        ld h,b
        ld l,c
        ret
_by_rom:
        call PRINT_STACKED
        jp AFTER_PRINT_ITEM

; call_machine_code: USR, on the interpreter's stack, with its registers and variables.
; It returns only if the code has left the lines and the interpreter alone. Otherwise the ROM ends
; the statement, as it does for code that drops a return address and stacks its own result.
; In: HL = the code, DE = the ROM's routine that takes the result.  Out: BC.
call_machine_code:
        exx
        set_place
        exx
        ld ix,(CH_ADD)

; call_with_text: the same, for code that should move CH ADD from IX to where it is now.
; In: HL, DE, IX.  Out: BC.
call_with_text:
        ld b,h
        ld c,l
        ld hl,(current_record)
        call count_call
        ld h,b
        ld l,c
        ld (compiled_stack),sp
        ld sp,(basic_stack)
        ld bc,STMT_RET
        push bc
        ld bc,_ended
        push bc
        push de
        ld bc,_back
        push bc
        push hl
        ld b,h
        ld c,l
        sum_pointers
        ld (state_before_call),hl
        ld (CH_ADD),ix
        ld ix,(basic_ix)
        ld h,c
        ld l,USR_FLAGS
        push hl
        pop af
        ld de,(STKEND)
        ld hl,STACK_BC
        ret
_back:  ld iy,ERR_NR
        test_guards
        jp nz,STACK_BC
        ld (basic_ix),ix
        ld a,(NSPPC)
        inc a
        ld hl,DEFADD+1
        or (hl)
        jr nz,_by_rom
        sum_pointers
        ld de,@state_before_call
        and a
        sbc hl,de
        jr nz,_by_rom
        ld sp,@compiled_stack
        ld a,(lines_doubted)
        and a
        jp z,screen_forget
        push bc
        ld hl,(E_LINE)
        call locate_variables
        call may_enter
        pop bc
        jp z,screen_forget
        ld hl,(basic_stack)
        ld de,-6                ; the three words that were put there above
        add hl,de
        ld sp,hl
_by_rom:
        call screen_forget
        jp STACK_BC
_ended: call doubt_variables
        pop hl
        jp bare_return
