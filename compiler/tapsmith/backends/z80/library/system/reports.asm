; Reports. Nothing is recorded while the program runs well: the statement is worked out from a
; return address, and only at the very end is it looked up in the site table.
;
; The layout defines statements_start, shared_start, shared_end, site_table, line_unit and
; image_start.

ERROR_2 equ $0053               ; where RST 8 leads; interfaces watch address 8, and would step in
CLEAR_2 equ $1edc
ROM_RETURN equ $0052            ; a lone ret

; noted_site: an address just after a byte of the statement that a report will name.
noted_site:
        defs 2

; note_site: remember the statement that is running, from the first return address into it.
; Other words on the stack are passed over, so addresses and lengths of data may lie there.
; Changes: nothing.
note_site:
        push af
        push de
        push hl
        ld hl,6
        add hl,sp
_word:  ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld a,low shared_end
        sub e
        ld a,high shared_end
        sbc a,d
        jr c,_word
        ld a,low statements_start
        sub e
        ld a,high statements_start
        sbc a,d
        jr nc,_word
        ld a,low shared_start
        sub e
        ld a,high shared_start
        sbc a,d
        jr c,_done
        ld (noted_site),de
_done:  pop hl
        pop de
        pop af
        ret

; report_0: the end of the program. Like the ROM, it shows whatever a POKE left in ERR NR.
report_0:
        call note_site

; report_exit: where ERR SP leads. It leaves a working BASIC, with RAMTOP guarding the image.
; The end of the ROM's CLEAR sets RAMTOP, starts a new stack there, and returns into MAIN_4.
report_exit:
        if WITH_HOLD_SCROLLS
        call update_screen
        endif
        if WITH_SETTLE_POSITION
        call settle_position
        endif
        call site_to_line
        call basic_reset
        ld hl,(RAMTOP)
        ld (restart_ramtop),hl
        ld hl,MAIN_4
        if FOR_128
        call report_in_128
        endif
        push hl
        ld hl,ROM_RETURN
        push hl
        ld de,image_start-1
        jp CLEAR_2

; site_to_line: set PPC and SUBPPC from the noted site. sites.py describes the table.
; Changes: AF, BC, DE, HL.
site_to_line:
        ld hl,(noted_site)
        ld de,-1-statements_start
        add hl,de
        ld b,h
        ld c,l
        ld hl,site_table
        if WITH_SHORT_CUTS
        call find_site_group
        endif
        ld de,0
_entry: ld a,(hl)
        inc hl
        or a
        jr nz,_step
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld a,(hl)
        inc hl
        jr _length
_on:    push hl
        ld hl,line_unit
        add hl,de
        ex de,hl
        pop hl
_step:  sub 16
        jr nc,_on
        and 15
_length:
        ld (SUBPPC),a
        ld a,c
        sub (hl)
        inc hl
        ld c,a
        jr nc,_entry
        ld a,b
        dec b
        or a
        jr nz,_entry
        ld (PPC),de
        ret

; find_site_group: pass over the groups of entries that end before a place in the code.
; In and out: HL = where in the table, BC = the place, counted from there.  Changes: AF, BC, DE, HL.
find_site_group:
        ld a,c
        sub (hl)
        inc hl
        ld e,a
        ld a,b
        sbc a,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ret c
        ld c,d
        ld b,0
        add hl,bc
        ld b,a
        ld c,e
        jr find_site_group

; check_break: report L if BREAK is down.
; Changes: AF.
check_break:
        call BREAK_KEY
        ret c
        jp report_l

; give_report: stop at the statement that is running.
; Inline: the report's number, less one.
give_report:
        call note_site
        jp ERROR_2

; report_1: NEXT without FOR.
report_1:
        call give_report
        defb 0

; report_2: Variable not found.
report_2:
        call give_report
        defb 1

; report_3: Subscript wrong.
report_3:
        call give_report
        defb 2

; report_4: Out of memory.
report_4:
        call give_report
        defb 3

; report_6: Number too big.
report_6:
        call give_report
        defb 5

; report_7: RETURN without GOSUB.
report_7:
        call give_report
        defb 6

; report_9: STOP statement.
report_9:
        call give_report
        defb 8

; report_a: Invalid argument.
report_a:
        call give_report
        defb 9

; report_b: Integer out of range.
report_b:
        call give_report
        defb 10

; report_c: Nonsense in BASIC.
report_c:
        call give_report
        defb 11

; report_e: Out of DATA.
report_e:
        call give_report
        defb 13

; report_f: Invalid file name.
report_f:
        call give_report
        defb 14

; report_h: STOP in INPUT.
report_h:
        call give_report
        defb 16

; report_i: FOR without NEXT.
report_i:
        call give_report
        defb 17

; report_k: Invalid colour.
report_k:
        call give_report
        defb 19

; report_l: BREAK into program.
report_l:
        call give_report
        defb 20

; report_m: RAMTOP no good.
report_m:
        call give_report
        defb 21

; report_n: Statement lost.
report_n:
        call give_report
        defb 22

; report_o: Invalid stream.
report_o:
        call give_report
        defb 23

; report_p: FN without DEF.
report_p:
        call give_report
        defb 24

; report_q: Parameter error.
report_q:
        call give_report
        defb 25

; report_r: Tape loading error.
report_r:
        call give_report
        defb 26
