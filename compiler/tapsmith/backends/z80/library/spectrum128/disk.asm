; The RAM disk's statements. As for the tape, tape_name comes first.

; disk_save_name: tape_name, with report F at once if the name will not do for SAVE.
; In: DE, BC.
disk_save_name:
        call tape_name
        xor a
        jp tape_begin

; disk_code: SAVE ! or LOAD ! of CODE.
; In: A = the operation, HL = start, DE = length. For LOAD, 0 stands for the file's own.
disk_code:
        call code_begin
        jr z,disk_save
        call disk_open
        ld hl,(tape_wanted+HEADER_LENGTH)
        call disk_check_length
        ld bc,(disk_header+FILE_LENGTH)
        ld a,b
        or c
        ret z
        ld hl,(disk_header+FILE_ADDRESS)
        call code_span
        push bc
        call is_reserved
        pop bc
        jp c,report_4
        ld hl,(tape_wanted+HEADER_START)
        jp disk_read

; disk_save: save the file that tape_wanted describes.
; In: HL = the data.
disk_save:
        ld (disk_subject),hl
        call disk_create
        ld hl,(disk_subject)
        ld bc,(tape_wanted+HEADER_LENGTH)
        call disk_write
        jp disk_close

; disk_check_length: report c if the open file is longer than was allowed.
; In: HL = the most bytes, or 0 for any number.
disk_check_length:
        ld a,h
        or l
        ret z
        ld de,(disk_header+FILE_LENGTH)
        sbc hl,de
        ret nc
        call give_report
        defb $1e                ; c CODE error

; disk_subject: the bytes that are being saved, or the descriptor of an array.
disk_subject:
        defs 2

; disk_array: SAVE ! or LOAD ! of DATA, or the checks that VERIFY ! makes before it loads.
; In: A = the operation, HL = descriptor, C = the ROM's name byte.
disk_array:
        ld (disk_subject),hl
        ld hl,tape_wanted+HEADER_PROGRAM
        ld (hl),c
        ld b,1
        bit 6,c
        jr z,_typed
        inc b
_typed: call tape_begin
        dec a
        jr z,disk_load_array
        call _elements
        call disk_shape
        ex de,hl
        call _elements
        add hl,bc
        ld (tape_wanted+HEADER_LENGTH),hl
        bit 1,(iy+T_ADDR-ERR_NR)
        jr nz,_verify
        call disk_create
        call disk_shape
        ld b,d
        ld c,e
        call disk_write
        call _elements
        ld ix,export_general
        call array_convert
        call _elements
        ex de,hl
        call disk_write
        ld hl,(disk_subject)
        call array_import
        jp disk_close
_verify:
        call disk_open
        ld hl,(tape_wanted+HEADER_LENGTH)
        jr disk_check_length
_elements:                      ; in DE and BC, or report 2
        push hl
        ld hl,(disk_subject)
        call text_load
        pop hl
        ret

; disk_shape: the array's rank and dimensions. A plain string has none.
; Out: HL = their address, DE = their size.  Changes: AF, DE, HL.
disk_shape:
        ld hl,(disk_subject)
        ld de,ARRAY_RANK
        add hl,de
        ld a,(hl)
        add a,a
        ld e,a
        ret z
        inc e
        ret

; disk_load_array: LOAD ! an array into the heap. Unless a string is an array already, the ROM
; makes it a plain one that holds the whole file.
disk_load_array:
        call disk_open
        ld a,(tape_wanted)
        dec a
        jr z,_shaped
        ld hl,(disk_subject)
        inc hl
        ld b,(hl)
        call disk_shape
        jr z,_sized
        inc b
        djnz _shaped
        ld (hl),b
        jr _sized
_shaped:
        call disk_shape
        ld bc,1
        call disk_read
        call disk_shape
        ld a,(hl)
        dec a
        cp MOST_LOADED_RANK
        jp nc,report_r
        inc hl
        dec de
        ld b,d
        ld c,e
        call disk_read
_sized: call disk_shape
        ld hl,(disk_header+FILE_LENGTH)
        and a
        sbc hl,de
        jp c,report_r
        ld b,h
        ld c,l
        inc h
        jp z,report_4
        ld (tape_wanted+HEADER_LENGTH),bc
        ld a,b
        or c
        jr nz,_allocate
        inc c
_allocate:
        ld hl,(disk_subject)
        call heap_allocate
        ld ix,(disk_subject)
        ld bc,(tape_wanted+HEADER_LENGTH)
        ld (ix+2),c
        ld (ix+3),b
        ex de,hl
        call disk_read
        ld hl,(disk_subject)
        jp array_import

; disk_erase: ERASE !. The later files and their entries move down.
disk_erase:
        ld hl,(tape_name_size)
        dec hl
        ld de,-NAME_SIZE
        add hl,de
        jr c,_invalid
        call disk_find
        jp nc,report_no_file
        call disk_room
        add hl,de
        adc a,b
        ld (SFSPACE),hl
        ld (SFSPACE+2),a
_file:  ld hl,(disk_entry_at)
        ld de,-ENTRY_SIZE
        add hl,de
        call disk_look
        jp z,disk_end_catalogue
        call disk_keep_entry
        ld hl,disk_entry+ENTRY_START
        push hl
        ld de,disk_other_place
        ld c,3
        ldir
        pop de
        call disk_note_place
        ld bc,FILE_HEADER_SIZE  ; apart, since with it the length may not fit a word
        call _slide
        ld hl,(disk_entry+ENTRY_LENGTH)
        ld bc,-FILE_HEADER_SIZE
        add hl,bc
        ld b,h
        ld c,l
        call _slide
        call disk_add_entry
        jr _file
_invalid:
        call give_report
        defb $21                ; f Invalid name
_slide: ld a,b
        or c
        ret z
        push bc
        ld hl,DISK_BUFFER_SIZE
        call disk_at_most
        push bc
        call _swap
        call disk_read
        pop bc
        push bc
        call _swap
        call disk_write
        pop bc
        pop hl
        and a
        sbc hl,bc
        ld b,h
        ld c,l
        jr _slide
_swap:  ld hl,(disk_place)
        ld de,(disk_other_place)
        ld (disk_place),de
        ld (disk_other_place),hl
        ld hl,disk_place+2
        ld a,(disk_other_place+2)
        ld e,(hl)
        ld (hl),a
        ld a,e
        ld (disk_other_place+2),a
        ld hl,DISK_BUFFER
        ret

; disk_catalogue: CAT !. Each turn prints the first name, in order, after the last one printed.
disk_catalogue:
        bit IN_128_BASIC,(iy+FLAGS-ERR_NR)
        jp z,report_o
        call disk_begin
        ld a,2
        call CHAN_OPEN
        ld de,_LAST
        xor a
        call _fill
_turn:  ld de,_FIRST
        ld a,255
        call _fill
        ld (tape_found),a       ; until a name is found
        ld hl,FIRST_ENTRY
_entry: call disk_look
        jr z,_print
        ld de,_LAST
        call disk_compare
        jr nc,_entry
        ld de,_FIRST
        call disk_compare
        jr c,_entry
        push hl
        ld hl,DISK_BUFFER
        ld de,_FIRST
        ld bc,NAME_SIZE
        ldir
        pop hl
        xor a
        ld (tape_found),a
        jr _entry
_print: ld a,(tape_found)
        or a
        ret nz
        ld hl,_FIRST
        ld de,_LAST
        ld b,NAME_SIZE
_show:  ld a,(hl)
        ld (de),a
        rst $10
        inc hl
        inc de
        djnz _show
        ld a,13
        rst $10
        call TEMPS
        jr _turn
_fill:  ld b,NAME_SIZE
_byte:  ld (de),a
        inc de
        djnz _byte
        ret
_LAST equ tape_wanted+1
_FIRST equ tape_found+1
