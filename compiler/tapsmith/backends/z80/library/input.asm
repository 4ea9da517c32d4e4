; INPUT and VAL, through the ROM's editor and evaluator.

ADD_CHAR equ $0f81              ; at the cursor; DE is the new cursor
CL_SET equ $0dd9
CLS_LOWER equ $0d6e
EDITOR equ $0f2c
ED_COPY equ $111d
REMOVE_FP equ $11a7
SET_WORK equ $16bf
INPUT_END equ $20a0
IN_ASSIGN equ $21b9
IN_CHAN_K equ $21d6
VAL_FUNCTION equ $35de          ; B says which
VAL_NUMBER equ $1d
VAL_STRING equ $18
STOP_TOKEN equ $e2
INPUT_MODE equ $20              ; these three are bits of FLAGX
INPUT_NUMERIC equ $40
INPUT_WHOLE_LINE equ $80

; input_open: the start of INPUT.
input_open:
        call enter_rom
        ld a,1
        call CHAN_OPEN
        call CLS_LOWER
        ld (iy+TV_FLAG-ERR_NR),1
        ret

; input_close: the end of INPUT.
input_close:
        call screen_forget
        jp INPUT_END

; input_line: INPUT LINE; report H.
; Out: DE, BC = a temporary.
input_line:
        ld a,INPUT_MODE|INPUT_WHOLE_LINE
        call input_prepare
        call EDITOR
        call input_finish
        jp text_keep

; input_number: INPUT of a numeric expression.
; Out: N.
input_number:
        ld a,INPUT_MODE|INPUT_NUMERIC
        call input_prepare
        call input_expression
        jp val_evaluate

; input_text: INPUT of a string expression, which starts as a pair of quotes.
; Out: DE, BC = a temporary.
input_text:
        ld a,INPUT_MODE
        call input_prepare
        ld a,'"'
        call ADD_CHAR
        ld a,'"'
        call ADD_CHAR
        dec de
        ld (K_CUR),de
        call input_expression

; val_text: VAL$.
; In: DE, BC.  Out: DE, BC = a temporary.
val_text:
        ld a,VAL_STRING
        call evaluate
        call STK_FETCH
        call text_keep
        jp basic_reset

; input_prepare: start an empty answer in the workspace.
; In: A = FLAGX.
input_prepare:
        call enter_rom
        ld (FLAGX),a
        call SET_WORK
        ld bc,1
        rst $30
        ld (hl),13
        ld (K_CUR),hl
        ret

; input_expression: edit the answer until it is an expression of the right type; report H.
; Out: DE, BC = its text, in the workspace.
input_expression:
        ld hl,(ERR_SP)
        push hl
_again: ld hl,_again            ; at the keyboard, an error only means another try
        push hl
        bit 4,(iy+FLAGS2-ERR_NR)
        jr z,_edit
        ld (ERR_SP),sp
_edit:  call _plain
        ld (iy+0),255
        call EDITOR
        res 7,(iy+FLAGS-ERR_NR)
        call IN_ASSIGN
        set 7,(iy+FLAGS-ERR_NR)
        pop hl
        pop hl
        ld (ERR_SP),hl
        call _plain
        call input_finish
        ld (CH_ADD),de
        rst $18
        cp STOP_TOKEN
        ret nz
        jp report_h
_plain: ld hl,(WORKSP)          ; checking the syntax puts a binary form after each numeral
        jp REMOVE_FP

; input_finish: show the answer without its cursor.
; Out: DE, BC = its text, in the workspace.
input_finish:
        ld (iy+K_CUR+1-ERR_NR),0
        call IN_CHAN_K
        jr nz,_shown
        call ED_COPY
        ld bc,(ECHO_E)
        call CL_SET
_shown: ld (iy+FLAGX-ERR_NR),0
        ld hl,(STKBOT)
        ld de,(WORKSP)
        scf
        sbc hl,de
        ld b,h
        ld c,l
        ret

; val: VAL.
; In: DE, BC.  Out: N.
val:
        call text_to_num
        ret c
        jp val_evaluate

; val [small]: VAL.
; In: DE, BC.  Out: N.
val:

; val_evaluate: VAL, always by the ROM.
; In: DE, BC.  Out: N.
val_evaluate:
        ld a,VAL_NUMBER
        call evaluate
        call num_unstack
        push hl
        call basic_reset
        pop hl
        ret

; evaluate: put the value of a text on the calculator stack. Call basic_reset once it is taken.
; In: DE, BC, A = VAL_NUMBER or VAL_STRING.
evaluate:
        call enter_rom
        push af
        push de
        push bc
        call export_variables
        pop bc
        pop de
        call STK_STO
        pop bc
        jp VAL_FUNCTION
