; Starting, the machine stack, and the statements that act on the whole machine.
;
; The stack lies below the heap and the image, so the ROM's own check for room protects them.
; Its top word, to which ERR SP points, is report_landing. layout.py defines the addresses.

NEW equ $11b7
SET_MIN equ $16b0
CLOSE equ $16e5
OPEN equ $1736
PO_MSG equ $0c0a
STK_STO equ $2ab2
STACK_A equ $2d28
STACK_BC equ $2d2b
RANDOMIZE_TOKEN equ $f9
USR_TOKEN equ $c0
USR_FLAGS equ $54

; restart: where RUN leads once the program has ended.
restart:
        di
        ld hl,@restart_ramtop
        ld (RAMTOP),hl
        ld de,run_again

; start_up: take over the machine, with every variable zero.
; In: DE = where to go on; interrupts are off.
start_up:
        ld sp,zeroed_end
        ld hl,0
        ld bc,variables_count   ; PUSH is the quickest way to fill
_zero:  rept 8
        push hl
        endm
        djnz _zero
        dec c
        jr nz,_zero
        ld sp,stack_top
        ld bc,heap_reset

; start_stack: build the machine stack and shrink the BASIC area to its resident lines.
; In: SP = the top of the stack, BC = a routine to call, DE = where to go on after that.
start_stack:
        ld hl,report_landing
        push hl
        ld (ERR_SP),sp
        push de
        push bc
        ei

; basic_reset: give the ROM no variables, no workspace and an empty calculator stack.
; It counts from PROG, because an Interface 1 moves that up again at CLOSE # or the ROM's errors.
; Changes: F, HL.
basic_reset:
        push de
        ld hl,(PROG)
        ld de,basic_size
        add hl,de
        pop de
        ld (VARS),hl

; basic_close: end the ROM's variables at HL, and put its other areas after them.
; Changes: HL.
basic_close:
        ld (hl),$80
        inc hl
        ld (E_LINE),hl
        jp SET_MIN

; check_stack: report 4 unless there is room for another GO SUB and all that it may call.
; Changes: AF, HL.
check_stack:
        ld hl,minus_stack_limit
        add hl,sp
        ret c
        jp report_4

; check_return: report 7 unless a GO SUB is pending.
; Changes: AF, HL.
check_return:
        ld hl,(ERR_SP)
        dec hl
        scf
        sbc hl,sp
        ret nz
        jp report_7

; clear: CLEAR, apart from emptying the variables. It sets RAMTOP, but leaves the stack where it is.
; In: HL = the new RAMTOP, or 0 to leave it.
clear:
        push hl
        call cls
        pop de
        ld a,d
        or e
        jr z,_drop
        ld hl,(P_RAMT)
        sbc hl,de
        jp c,report_m
        ld hl,-least_clear
        add hl,de
        jp nc,report_m
        ld (RAMTOP),de
_drop:  pop hl
        ld sp,(ERR_SP)
        push hl
        jp heap_reset

; new: NEW.
new:
        jp NEW

; usr: call machine code, which finds its address in BC and may change any register.
; Some code leaves by reloading SP from ERR SP and jumping to the interpreter's next statement. So
; ERR SP is moved below what is pending, and that statement is one which leads back here.
; In: HL.  Out: HL = the BC that it left; carry if it skipped the rest of the statement.
usr:
        call enter_rom
        ld b,h
        ld c,l
        ld hl,_next_statement
        ld (CH_ADD),hl
        ld hl,(ERR_SP)
        push hl
        ld hl,report_exit
        push hl
        ld (ERR_SP),sp
        ld h,c                  ; AF, DE and HL are as the ROM leaves them
        ld l,USR_FLAGS
        push hl
        pop af
        ld de,(STKEND)
        ld hl,STACK_BC
        ld ix,@usr_ix           ; the interpreter leaves IX as the last machine code did
        call _enter
        ld (usr_ix),ix
        and a
_back:  ld iy,ERR_NR
        if WITH_BLANK_MARGIN
        push af
        call is_rom_interrupt
        call nz,stop_margins
        pop af
        endif
        pop hl
        pop hl
        ld (ERR_SP),hl
        ld h,b
        ld l,c
        ret
_enter: push bc
        ret
_next_statement:
        defb ':',RANDOMIZE_TOKEN,USR_TOKEN,'0',14,0,0
        defw _interpreted
        defb 0,13
_interpreted:
        ld sp,(ERR_SP)
        ld (iy+SUBPPC-ERR_NR),1
        scf
        jr _back

; interrupt_page: the I register, as the last USR left it.
interrupt_page:
        defs 1

; await_new_interrupt: wait for an interrupt routine that machine code has just set up to run once.
; Changes: AF, HL.
await_new_interrupt:
        ld a,i
        ret po                  ; interrupts are off
        ld hl,interrupt_page
        cp (hl)
        ret z
        ld (hl),a
        call is_rom_interrupt
        ret z
        halt
        ret

; randomize_usr: RANDOMIZE USR.
; In: HL.
randomize_usr:
        call usr
        ret c
        jp randomize

; poke_checked: POKE, unless it must be left to the interpreter: see hand_over.asm.
; In: HL = address, A = value.  Changes: AF.
poke_checked:
        ex af,af'
        ld a,h
        cp high KSTATE
        jr c,_low
        cp high image_end
        jr c,_look
        jr nz,_poke
_look:  push hl
        exx
        pop de
        call refuse_poke
        exx
        ret c
        ld a,high least_clear   ; the system variables and the channels are below the text
        cp h
        call nc,screen_forget
_poke:  ex af,af'
        ld (hl),a
        ret
_low:   cp high ATTRIBUTE_FILE
        jr nc,_poke
        xor a                   ; no cell is now known to be blank
        ld (row_margins),a
        ld (row_margins+1),a
        ld (row_margins+2),a
        ex af,af'
        ld (hl),a
        ret

; is_reserved: whether some bytes are in the stack, the heap or the image, or steer the interpreter.
; In: HL = the first, DE = the last.  Out: carry if so.  Changes: AF, BC, HL.
is_reserved:
        ld b,h
        ld c,l
        ld a,l
        sub low image_end
        ld a,h
        sbc a,high image_end
        ret nc
        ld hl,stack_depth
        add hl,de
        ret c
        sbc hl,sp
        ccf
        ret c
        ld a,b
        cp (high least_clear)+1
        ret nc
        ld hl,forbidden_pokes
_range: ld a,(hl)               ; each entry is the address before a range, then its last one
        sub e
        inc hl
        ld a,(hl)
        sbc a,d
        inc hl
        ret nc
        ld a,(hl)
        sub c
        inc hl
        ld a,(hl)
        sbc a,b
        inc hl
        jr c,_range
        scf
        ret

; open_stream: OPEN #.
; In: A = stream, DE and BC = the channel's name.
open_stream:
        call enter_rom
        push de
        push bc
        call STACK_A
        pop bc
        pop de
        call STK_STO
        jp OPEN

; close_stream: CLOSE #.
; In: A = stream.
close_stream:
        call enter_rom
        call STACK_A
        jp CLOSE
