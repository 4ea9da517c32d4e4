; CLS, scrolling and COPY.

PO_SCR_3 equ $0cd2
PO_SCR_MOVED equ $0cd5  ; after PO-SCR-3 has moved the screen up
CLS equ $0d6b
CL_CHAN equ $0d94
COPY equ $0eac

DISPLAY_FILE equ $4000
ATTRIBUTE_FILE equ $5800

; cls [small]: the CLS statement, by the ROM.
; Changes: AF, BC, DE, HL.
cls:
        call enter_rom
        jp CLS

; cls: the CLS statement. It fills from the top down with PUSH, so what an interrupt leaves under
; the stack pointer is overwritten next. The last bytes are left to LDIR, to keep the stack in RAM.
; Changes: AF, BC, DE, HL.
_TAIL equ 64
cls:
        call screen_forget
        ld a,(DF_SZ)
        cp 2
        jp c,CLS                ; which does strange things to a lower screen that was POKEd away
        ld hl,0
        ld (COORDS),hl
        add hl,sp
        ld sp,ATTRIBUTE_FILE+768
        ld a,(BORDCR)
        ld bc,2*256+2           ; B = rows of 32 bytes, C = fills after this one
_fill:  ld d,a
        ld e,a
_row:   rept 16
        push de
        endm
        djnz _row
        ld a,(ATTR_P)
        ld b,22
        dec c
        jp m,_filled
        jr nz,_fill
        xor a
        ld b,(6144-_TAIL)/32
        jr _fill
_filled:
        ld sp,hl
        ld hl,DISPLAY_FILE+_TAIL
        ld de,DISPLAY_FILE+_TAIL-1
        ld bc,_TAIL
        lddr
        ld (DF_CC),hl
        ld hl,24*256+33
        ld (S_POSN),hl
        ld hl,(CHANS)           ; drop any control code that channel S had half received
        ld c,5
        add hl,bc
        ld (hl),low PRINT_OUT
        inc hl
        ld (hl),high PRINT_OUT
        ld (iy+SCR_CT-ERR_NR),1
        ld (iy+DF_SZ-ERR_NR),2
        res 0,(iy+FLAGS2-ERR_NR)
        res 5,(iy+TV_FLAG-ERR_NR)
        jp CL_CHAN

; scroll_screen [small]: the same, by the ROM.
; Out: B = the upper screen's last row, as S POSN counts.  Changes: AF, BC, DE, HL.
scroll_screen:
        jp PO_SCR_3

; scroll_screen: move the whole screen up a row.
; Out: B = the upper screen's last row, as S POSN counts.  Changes: AF, BC, DE, HL.
scroll_screen:
        ld de,DISPLAY_FILE
_line:  ld h,d                  ; seven of a third's eight rows take this line from the row below
        ld l,32
        ld bc,7*32
        call _move
        ld a,d
        cp $50
        jr nc,_bottom
        add a,8                 ; and the eighth takes it from the next third
        ld h,a
        ld c,32
        call _move
        jr _line
_bottom:
        xor a
        ex de,hl
_blank: rept 4
        ld (hl),a
        inc hl
        endm
        cp l
        jr nz,_blank
        ex de,hl
        ld a,d
        cp high ATTRIBUTE_FILE
        jr nz,_line
        ld hl,ATTRIBUTE_FILE+32
        ld bc,23*32
        call _move
        ld a,(ATTR_P)           ; the ROM spreads this along a row
        ld (de),a
        jp PO_SCR_MOVED
_move:  rept 16
        ldi
        endm
        jp pe,_move
        ret

; copy: the COPY statement.
; Changes: all.
copy:
        call enter_rom
        jp COPY
