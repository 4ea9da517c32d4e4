; SAVE, LOAD and VERIFY. The ROM moves the bytes; the search for a header is done here, because
; what it finds decides where the data may go.

LD_BLOCK equ $0802
SA_PROMPT equ $097a             ; in SA_CONTRL, where it prints the message that DE and A choose
VR_CONTRL equ $07cb
LOAD_BYTES equ $0800            ; with carry: IX = the address, DE = the length
LD_CONTRL equ $0808
BLOCK_NAMES equ $09c0
TAPE_LOAD equ 1                 ; as T ADDR holds them, with 0 for SAVE
TAPE_VERIFY equ 2
HEADER_SIZE equ 17
HEADER_LENGTH equ 11            ; the offsets of a header's fields, after its type and name
HEADER_START equ 13
HEADER_PROGRAM equ 15
NAME_SIZE equ 10
MOST_LOADED_RANK equ 8

; tape_wanted: the header to write or look for. The ROM expects the one found to follow it.
tape_wanted:
        defs HEADER_SIZE
tape_found:
        defs HEADER_SIZE
tape_name_size:
        defs 2

; tape_name: the name for the statement that follows. An empty one matches any.
; In: DE, BC.
tape_name:
        ld (tape_name_size),bc
        ld hl,tape_wanted+1
        ld a,b
        or c
        ld (hl),255
        ret z
        push hl
        ld hl,NAME_SIZE
        push hl
        call text_overwrite
        ret

; tape_begin: start on a header; report F if the name will not do for SAVE.
; In: A = the operation, B = type.  Out: IX = the header, Z for SAVE.  Changes: AF, BC, IX.
tape_begin:
        call enter_rom
        ld (T_ADDR),a
        ld ix,tape_wanted
        ld (ix+0),b
        or a
        ret nz
        ld bc,(tape_name_size)
        dec bc
        or b
        jr nz,_wrong
        ld a,c
        cp NAME_SIZE
_wrong: jp nc,report_f
        xor a
        ret

; tape_save: ask for the tape and save a file. The words are the 48K's, which a +2's ROM lacks.
; In: IX = the header, HL = the data.
tape_save:
        push hl
        ld a,253
        call CHAN_OPEN
        xor a
        ld de,_prompt
        jp SA_PROMPT
_prompt:
        defb $80,"Start tape, then press any key",'.'+$80

; tape_find: play the tape, naming each file, as far as the header that is wanted.
; Out: IX = tape_found.
tape_find:
        ld ix,tape_found
        ld de,HEADER_SIZE
        xor a
        scf
        call LD_BYTES
        jr nc,tape_find
        ld a,254
        call CHAN_OPEN
        ld (iy+SCR_CT-ERR_NR),3
        ld a,(tape_found)
        cp 4
        jr nc,tape_find
        ld de,BLOCK_NAMES
        call PO_MSG
        ld hl,tape_found
        ld b,NAME_SIZE
_show:  inc hl
        ld a,(hl)
        rst $10
        djnz _show
        ld hl,tape_wanted+1
        ld a,(hl)
        dec hl
        inc b
        inc a
        jr z,_any
        ld b,1+NAME_SIZE
_any:   ld de,tape_found
_match: ld a,(de)
        cp (hl)
        jr nz,tape_find
        inc de
        inc hl
        djnz _match
        ld a,13
        rst $10
        ld ix,tape_found
        ret

; tape_code: SAVE, LOAD or VERIFY of CODE.
; In: A = the operation, C = how many of HL = start and DE = length were given.
tape_code:
        dec c
        jp p,_start
        ld hl,0
_start: dec c
        jr z,_length
        ld de,0
_length:
        call code_begin
        jp z,tape_save
        call tape_find
        ld hl,(tape_found+HEADER_START)
        ld bc,(tape_found+HEADER_LENGTH)
        call code_span
        ld a,b
        or c
        jr z,_allowed
        ld a,(T_ADDR)
        rra                     ; carry for LOAD
        call c,is_reserved
        jr c,_clash
_allowed:
        ld hl,(tape_wanted+HEADER_START)
        jp VR_CONTRL
_clash: ld de,(tape_found+HEADER_LENGTH)
        ld hl,(tape_wanted+HEADER_LENGTH)
        dec hl
        dec de
        and a
        sbc hl,de
        jr c,_allowed           ; the ROM gives report R, as the file is longer than was wanted
        inc de
        ld hl,(tape_wanted+HEADER_START)
        ld bc,LOAD_BYTES
        jp refuse

; code_begin: tape_begin, for CODE.
; In: A = the operation, HL = start, DE = length.
code_begin:
        ld (tape_wanted+HEADER_START),hl
        ld (tape_wanted+HEADER_LENGTH),de
        ld b,3
        jp tape_begin

; code_span: the bytes that a file of CODE will cover. If no start was wanted, its own now is.
; In: HL = the file's start, BC = its length.  Out: HL = first, DE = last.  Changes: AF, DE, HL.
code_span:
        ex de,hl
        ld hl,(tape_wanted+HEADER_START)
        ld a,h
        or l
        jr z,_placed
        ex de,hl
_placed:
        ld (tape_wanted+HEADER_START),de
        ld h,b
        ld l,c
        dec hl
        add hl,de
        jr nc,_last
        sbc hl,hl
_last:  ex de,hl
        ret

; tape_array: SAVE, LOAD or VERIFY of DATA, whose elements are general numbers or characters.
; In: A = the operation, HL = descriptor, C = the ROM's name byte.
tape_array:
        ld ix,tape_wanted
        ld (ix+HEADER_START+1),c
        ld b,1
        bit 6,c
        jr z,_typed
        inc b
_typed: call tape_begin
        dec a
        jr z,array_load

; array_write: SAVE or VERIFY an array where it lies, as it may be too big to copy. Meanwhile
; its numbers are in the ROM's form, and its shape takes the place of the bytes before it.
; In: HL = descriptor.
array_write:
        push hl
        call text_load
        ld ix,export_general
        call array_convert
        pop hl
        push hl
        ld de,ARRAY_RANK
        add hl,de
        ld a,(hl)
        add a,a
        jr z,_shaped            ; the ROM saves a plain string with no shape at all
        inc a
_shaped:
        ld (shape_size),a
        pop hl
        push hl
        call shape_swap
        ld (tape_wanted+HEADER_LENGTH),bc
        ld hl,(ERR_SP)
        push hl
        ld (iy+0),255
        call _transfer
        pop hl
        ld (ERR_SP),hl
        pop hl
        push hl
        call shape_swap
        pop hl
        call array_import
        bit 7,(iy+0)
        ret nz
        jp report_exit
_transfer:
        ld (ERR_SP),sp          ; an error comes back too, so that the array is always put right
        ex de,hl
        ld ix,tape_wanted
        ld a,(T_ADDR)
        or a
        jp z,tape_save
        push hl
        call tape_find
        pop hl
        jp VR_CONTRL

; shape_size: the bytes in the rank and dimensions of the array that is being written.
shape_size:
        defs 2

; shape_swap: exchange a descriptor's shape with the bytes before its elements.
; In: HL = descriptor.  Out: DE, BC = the shape and the elements together.
shape_swap:
        push hl
        call export_view
        ld de,(shape_size)
        and a
        sbc hl,de
        ex de,hl
        add hl,bc
        ex (sp),hl
        push de
        ld bc,ARRAY_RANK
        add hl,bc
        ld bc,(shape_size)
        jr _test
_next:  ld a,(de)
        ldi
        dec hl
        ld (hl),a
        inc hl
_test:  ld a,c
        or a
        jr nz,_next
        pop de
        pop bc
        ret

; array_load: LOAD an array into the heap.
; In: HL = descriptor.
array_load:
        push hl
        call tape_find
        pop hl
        push hl
        ld bc,(tape_found+HEADER_LENGTH)
        ld a,b
        or c
        jp z,report_r
        inc b
        jp z,report_4
        dec b
        call heap_allocate
        push de
        push de
        pop ix
        ld d,b
        ld e,c
        ld a,255
        scf
        call LD_BLOCK
        pop de
        ld a,(de)
        dec a
        cp MOST_LOADED_RANK
        jp nc,report_r
        add a,a
        add a,3
        ld c,a
        ld b,0
        ld hl,(tape_found+HEADER_LENGTH)
        sbc hl,bc
        jp c,report_r
        jp z,report_r
        pop ix
        push ix
        ld (ix+2),l
        ld (ix+3),h
        ex (sp),hl
        push hl
        push de
        push de
        ld de,ARRAY_RANK
        add hl,de
        ex de,hl
        pop hl
        ldir                    ; the shape, to the descriptor
        pop de
        pop af
        pop bc
        push af
        ldir                    ; the elements, to the start of the block
        pop hl

; array_import: bring an array's numbers from the ROM's form.
; In: HL = descriptor.
array_import:
        call text_load
        ld ix,import_general

; array_convert: apply a writer to each element in place, unless the header is for characters.
; In: DE, BC = the elements, IX = the writer.
array_convert:
        ld a,(tape_wanted)
        dec a
        ret nz
_next:  ld hl,-5
        add hl,bc
        ret nc
        push hl
        push ix
        ld h,d
        ld l,e
        call _write
        pop ix
        pop bc
        jr _next
_write: jp (ix)

; import_general: turn the ROM's number at HL, which DE equals, into a general one. DE moves on.
import_general:
        push hl
        call num_from_rom
        pop bc
        push bc
        call num_store
        pop hl
        ld de,5
        add hl,de
        ex de,hl
        ret

; load_program: hand the machine back to the ROM, and let it load a program over this one.
; The stack, the heap and the image are wiped, because the next program may expect zeros there.
load_program:
        ld a,TAPE_LOAD
        ld b,0
        call tape_begin
        call tape_find
        call site_to_line
        if FOR_128
        call editor_exits
        ld (_handler+1),hl
        ld (_start+1),de
        endif
        ld hl,(PROG)
        ld (VARS),hl
        call basic_close
        ld hl,0                 ; the length of the program that is to be replaced
        ld (tape_wanted+HEADER_LENGTH),hl
        ld bc,2*HEADER_SIZE
        rst $30                 ; in the workspace, the headers move with everything else
        ld hl,tape_wanted
        ldir
        ld ix,-HEADER_SIZE
        add ix,de
        ld hl,$3fff             ; a program that does not start itself ends with OK
        ld (NEWPPC),hl
        ld (iy+NSPPC-ERR_NR),b
        push de                 ; the rest runs from just above the workspace
        ld hl,_leave
        ld c,_end-_leave
        ldir
        aim_at_image
        di
        ret
_leave: ld (hl),0
        ldir
        ld hl,(RAMTOP)
        ld (hl),$3e             ; the end of the GO SUB stack
        dec hl
        ld sp,hl
_handler: writable 3*FOR_128
        ld hl,MAIN_4
        push hl
        ld (ERR_SP),sp
_start: writable 3*FOR_128
        ld hl,STMT_RET
        push hl
        ld hl,(PROG)
        ei
        jp LD_CONTRL
_end:

; saved_size: the length of the program that was last saved, or 0.
saved_size:
        defs 2

; verify_program: VERIFY. The image has changed since it was saved, so only its length is compared.
; Loading it over the ROM checks that it can be read, for as much of it as the ROM is long.
verify_program:
        ld a,TAPE_VERIFY
        ld b,0
        call tape_begin
        call tape_find
        ld ix,0
        ld de,(tape_found+HEADER_LENGTH)
        ld hl,(saved_size)
        ld a,h
        or l
        jr z,_read
        sbc hl,de
        jp nz,report_r
_read:  ld a,d
        cp $40
        ld a,255
        jp c,LD_BLOCK
        ld de,$4000
        scf
        jp LD_BYTES

; save_program: SAVE the resident lines, a loader, the heap and the image, as one program.
; The heap is moved up against the variables and the rest is built below it, so that it is one run
; of bytes. The layout leaves room for that between the stack and the heap.
; Out: A = 0, and again with A = 1 and no GO SUBs when the tape is loaded.
save_program:
        xor a
        ld b,a
        call tape_begin
        call heap_tidy
        pop hl
        push hl
        ld (resume_address),hl
        ld hl,(ERR_SP)
        ld (resume_stack),hl
        call heap_in_use
        ld hl,image_end-variables_start
        add hl,bc
        ld (resume_size),hl
        ld de,resident_size+resume_loader_end-resume_loader
        add hl,de
        ld (tape_wanted+HEADER_LENGTH),hl
        ld (tape_wanted+HEADER_PROGRAM),hl
        ld (saved_size),hl
        ld de,program_start-1
        add hl,de
        ld (resume_last),hl
        ld hl,loader_line
        ld (tape_wanted+HEADER_START),hl
        ld hl,(heap_next)
        dec hl
        ld de,variables_start-1
        lddr
        ld hl,resume_loader_end-1
        ld bc,resume_loader_end-resume_loader
        lddr
        ld hl,-resident_size
        add hl,de
        inc hl
        push hl
        ex de,hl
        ld hl,(PROG)
        ld bc,resident_size
        call text_copy
        pop hl
        if FOR_128
        call program_write
        endif
        if 1-FOR_128
        call tape_save
        endif
        call heap_restore
        xor a
        ret

; save_resume: where the loader of a saved program leads, with interrupts off.
save_resume:
        ld sp,(resume_stack)
        pop hl
        ld de,(resume_address)
        ld bc,heap_restore
        jp start_stack

; heap_restore: move the heap back down from where it was saved.
; Out: A = 1.
heap_restore:
        call heap_in_use
        ld hl,variables_start
        and a
        sbc hl,bc
        ldir
        ld a,1
        ret

; heap_in_use: the heap as a text, with the header of the next block, so that it is never empty.
; Out: DE, BC.  Changes: AF, BC, DE, HL.
heap_in_use:
        ld hl,(ERR_SP)
        ld de,heap_offset
        add hl,de
        ex de,hl
        ld hl,(heap_next)
        sbc hl,de
        ld b,h
        ld c,l
        ret

; resume_address: where a saved program goes on, and the ERR SP that it had.
resume_address:
        defs 2
resume_stack:
        defs 2
