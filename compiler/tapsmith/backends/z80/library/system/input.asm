; INPUT. All but plainly typed answers go through the ROM's editor and evaluator.

CL_SET equ $0dd9
EDITOR equ $0f2c
ED_COPY equ $111d
SET_WORK equ $16bf
INPUT_END equ $20a0
IN_CHAN_K equ $21d6
STOP_TOKEN equ $e2
INPUT_MODE equ $20              ; these three are bits of FLAGX
INPUT_NUMERIC equ $40
INPUT_WHOLE_LINE equ $80

; input_open: the start of INPUT.
input_open:
        call clear_lower
        ld (iy+TV_FLAG-ERR_NR),1
        if WITH_INPUT_CLOSE*(1-WITH_BLANK_MARGIN)
        call is_rom_interrupt   ; then no POKE can set a pixel before input_close
        ret nz
        ld hl,32*256+32
        ld (row_margins+1),hl
        endif
        ret

; input_close [small]: the same, by the ROM.
input_close:
        call screen_forget
        jp INPUT_END

; input_close: the end of INPUT. The print position comes out from under the lower screen.
input_close:
        ld bc,(S_POSN)
        ld a,(DF_SZ)
        cp b
        jr c,_in_view
        ld b,a
        ld c,33
_in_view:
        ld a,25
        sub b
        ld (SCR_CT),a
        res 0,(iy+TV_FLAG-ERR_NR)
        ld (S_POSN),bc
        call CL_SET
        jp clear_lower

; input_line [small]: INPUT LINE; report H.
; Out: DE, BC = a temporary.
input_line:
        ld a,INPUT_MODE|INPUT_WHOLE_LINE
        call prepare_answer

; input_line: INPUT LINE; report H.
; Out: DE, BC = a temporary.
input_line:
        ld a,INPUT_MODE|INPUT_WHOLE_LINE
        call type_answer
        jr z,keep_typed_answer

; edit_line: finish INPUT LINE in the ROM's editor.
; Out: DE, BC = a temporary.
edit_line:
        call resume_editor
        call input_finish
        jp text_keep

; keep_typed_answer: finish the INPUT of a string that needed no editing.
; Out: DE, BC = a temporary.
keep_typed_answer:
        call accept_answer
        call typed_answer
        jp text_keep

; input_number [small]: INPUT of a numeric expression.
; Out: N.
input_number:
        ld a,INPUT_MODE|INPUT_NUMERIC
        call prepare_answer
        call input_expression
        jp val

; input_number: INPUT of a numeric expression.
; Out: N.
input_number:
        ld a,INPUT_MODE|INPUT_NUMERIC
        call type_answer
        jr nz,_expression
        call typed_answer
        call text_to_num
        jr nc,_not_numeral
        push af
        push de
        push hl
        call accept_answer
        pop hl
        pop de
        pop af
        ret
_not_numeral:
        ld a,ENTER_CONTROL
        call typing_to_editor
_expression:
        call input_expression
        jp val

; input_text [small]: INPUT of a string expression, which starts as a pair of quotes.
; Out: DE, BC = a temporary.
input_text:
        ld a,INPUT_MODE
        call prepare_answer
        call input_expression
        jp val_text

; input_text: INPUT of a string expression, which starts as a pair of quotes.
; Out: DE, BC = a temporary.
input_text:
        ld a,INPUT_MODE
        call type_answer
        jr z,keep_typed_answer
        call input_expression
        jp val_text

; start_answer: start an empty answer in the workspace, as far as its cursor.
; In: A = FLAGX.  Out: HL = the cursor's place.  Changes: AF, HL.
start_answer:
        ld (FLAGX),a
        ld hl,(WORKSP)
        add a,a
        ret c
        ld (iy+0),255           ; all but INPUT LINE undo a POKE to ERR NR
        ret m
        ld (hl),'"'
        inc hl
        ret

; prepare_answer: make an empty answer for the ROM's editor.
; In: A = FLAGX.  Changes: AF, HL.
prepare_answer:
        call start_answer

; end_answer: put the cursor at the end of the answer, which is the last thing in the ROM's areas.
; In: HL = that place.  Changes: AF, HL.
end_answer:
        ld (K_CUR),hl
        call answer_is_quoted
        jr nz,_enter
        ld (hl),'"'
        inc hl
_enter: ld (hl),ENTER_CONTROL
        inc hl
        ld (STKBOT),hl
        ld (STKEND),hl
        ret

; answer_is_quoted: whether INPUT is reading a string expression.
; Out: zero if so.  Changes: AF.
answer_is_quoted:
        ld a,(FLAGX)
        and INPUT_NUMERIC|INPUT_WHOLE_LINE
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
        call resume_editor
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
