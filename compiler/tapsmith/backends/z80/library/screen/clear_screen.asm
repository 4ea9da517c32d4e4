; CLS. margins.asm and cell_map.asm say how blank cells are known.

CLS equ $0d6b

DISPLAY_FILE equ $4000
ATTRIBUTE_FILE equ $5800
LOWER_PIXELS equ $50c0          ; the top line of rows 22 and 23
LOWER_ATTRIBUTES equ $5ac0

; cls: the CLS statement.
; Changes: AF, BC, DE, HL.
_FEW_CELLS equ 255-2*32         ; the most that the count can hold, and about all that are worth it
cls:
        ld a,(DF_SZ)
        cp 2
        jr c,cls_by_rom         ; which does strange things to a lower screen that was POKEd away
        call is_rom_interrupt
        jr nz,cls_by_rom        ; the program's own interrupt routine may draw over a borrowed stack
        ld hl,(CHANS)
        ld de,(STRMS+2)         ; stream -2, which loaders POKE to hide the names of files
        add hl,de
        ld d,h
        ld e,l
        inc de
        inc de
        inc de
        ld a,(de)
        cp 'S'
        jr nz,cls_by_rom
        ld (hl),high PRINT_OUT  ; drop any control code that it had half received
        dec hl
        ld (hl),low PRINT_OUT
        ld hl,24*256+33
        ld (S_POSN),hl
        ld hl,0
        ld (COORDS),hl
        ld h,high DISPLAY_FILE
        ld (DF_CC),hl
        ld (iy+SCR_CT-ERR_NR),1
        ld (iy+DF_SZ-ERR_NR),2
        res 0,(iy+FLAGS2-ERR_NR)
        if WITH_CLEAR_PIXELS*WITH_ROW_COLOURS*WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
; If few cells are in use, and the colours seem to be staying as they are, only those are touched.
        ld a,(row_margins)
        or a
        jr z,_everywhere
        ld a,(ATTR_P)
        ld c,a
        ld a,(row_colours+24)
        cp c
        jr nz,_everywhere
        ld hl,row_margins+3
        ld b,22/2
        ld a,_FEW_CELLS
_count: add a,(hl)
        inc l
        add a,(hl)
        inc l
        sub 2*32
        jr c,_everywhere
        djnz _count
        dec l
        ld de,DISPLAY_FILE
        ld b,22
        call wipe_rows
        jp wipe_lower_rows
_everywhere:
        endif
        call clear_pixels
        ld hl,LOWER_ATTRIBUTES+64
        ld a,(BORDCR)
        ld b,1
        call push_blocks
        ld a,(ATTR_P)
        ld b,22/2-1
        call fill_down
        if WITH_ROW_COLOURS*WITH_BLANK_MARGIN
        ld hl,row_colours
        call fill_32
        ld a,(BORDCR)
        ld (row_colours+1),a
        ld (row_colours+2),a
        endif
        jr lower_cleared

; cls [small]: the same, by the ROM.
; Changes: AF, BC, DE, HL.
cls:

; cls_by_rom: have the ROM do CLS.
; Changes: AF, BC, DE, HL.
cls_by_rom:
        call enter_rom
        jp CLS

; is_rom_interrupt: whether interrupts go to the ROM, which leaves I at 0 or $3f.
; Out: zero if so.  Changes: AF.
is_rom_interrupt:
        ld a,i
        or a
        ret z
        cp $3f
        ret

; clear_pixels: clear the display file. In a third with few cells in use, only they are cleared.
; Changes: AF, BC, DE, HL.
_MOST_CELLS equ 104             ; any more take longer than filling the third
clear_pixels:
        if WITH_BLANK_MARGIN*(1-WITH_CELL_MAP)
        ld a,(row_margins)
        or a
        jr z,wipe_pixels
        ld hl,row_margins+24
        ld de,DISPLAY_FILE
_third: ld b,8
        xor a
_count: add a,(hl)
        jr c,_blank
        dec l
        djnz _count
        cp 256-_MOST_CELLS
        jr c,_fill
        ld a,l
        add a,8
        ld l,a
_row:   call clear_row
        dec l
        ld a,e
        add a,32
        ld e,a
        jr nc,_row
_next:  ld a,d
        add a,8
        ld d,a
        cp high ATTRIBUTE_FILE
        jr nz,_third
        jr pixels_cleared
_blank: dec l
        jr _next
_fill:  call clear_third
        jr _next
        else
        if WITH_CELL_MAP
        ld a,(row_margins)
        or a
        jp nz,clear_mapped_cells
        endif
        jr wipe_pixels
        endif

; clear_pixels [small]: clear the whole display file.
; Changes: AF, BC, DE, HL.
clear_pixels:

; wipe_pixels: clear the whole display file.
; Changes: AF, B, DE, HL.
wipe_pixels:
        ld hl,ATTRIBUTE_FILE
        ld b,6144/64-1
        xor a
        call fill_down

; pixels_cleared: note that every cell is blank.
; Changes: AF, B, HL.
pixels_cleared:
        if WITH_CELL_MAP
        ld a,BLANK_CELL
        call fill_map
        endif
        if WITH_BLANK_MARGIN
        ld a,(blank_margin)
        ld hl,row_margins
        jp fill_32
        else
        ret
        endif

; clear_third: clear the pixels of a third of the screen.
; In: DE = its first cell.  Changes: AF, B.
clear_third:
        push hl
        push de
        ld hl,2048
        add hl,de
        ld b,2048/64-1
        xor a
        call fill_down
        pop de
        pop hl
        ret

; clear_mapped_cells: clear_pixels by the map, which it searches four cells at a time.
; Changes: AF, BC, DE, HL.
_MOST_FOURS equ 28              ; any more take longer than filling the third and its entries
clear_mapped_cells:
        ld hl,32*256+32
        ld (row_margins+1),hl
        ld hl,cell_map
_third: ld bc,_MOST_FOURS*256+BLANK_CELL
_search:
        rept 4                  ; no entry is 0, so only blank ones OR together to a blank one
        local _blank
        ld a,(hl)
        rept 3
        inc l
        or (hl)
        endm
        cp c
        jr z,_blank
        push hl
        dec b
        jr z,_many
_blank: inc l
        endm
        jp nz,_search
        ld a,_MOST_FOURS
        sub b
        jr z,_next
        ld c,a
        ld d,h
        mapped_page d
_four:  pop hl
        rept 3
        ld (hl),BLANK_CELL
        dec l
        endm
        ld (hl),BLANK_CELL
        ld e,l
        ld a,4/2
        call clear_pairs
        dec c
        jr nz,_four
_next:  inc h
        ld l,0
        ld a,h
        cp high (cell_map+768)
        jp nz,_third
        ret
_many:  ld b,_MOST_FOURS
_drop:  pop hl
        djnz _drop
        ld d,h
        mapped_page d
        ld e,b
        call clear_third
        inc h
        ld l,b
        ld b,256/64-1
        ld a,c
        call fill_down
        jr _next

; push_blocks: fill B blocks of 64 bytes, from the top down. An interrupt may spoil the 64 bytes
; below them, so those must be filled next.
; In: HL = their end, A = the byte.  Out: HL = their start, B = 0.  Changes: F, B, DE, HL.
push_blocks:
        ex de,hl
        ld hl,0
        add hl,sp
        ex de,hl
        ld sp,hl
        ld h,a
        ld l,a
_block: rept 32
        push hl
        endm
        djnz _block
        ld h,b
        ld l,b
        add hl,sp
        ex de,hl
        ld sp,hl
        ex de,hl
        ret

; fill_down: fill B+1 blocks of 64 bytes.
; In: HL = their end, A = the byte.  Out: HL = their start, B = 0.  Changes: F, B, DE, HL.
fill_down:
        call push_blocks

; fill_block: fill 64 bytes.
; In: HL = their end, a multiple of 64; A = the byte.  Out: HL = their start, B = 0.
; Changes: F, B, HL.
fill_block:
        ld b,8
_eight: dec hl
        rept 7
        ld (hl),a
        dec l
        endm
        ld (hl),a
        djnz _eight
        ret
