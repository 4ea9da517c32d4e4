; The heap, for strings and for arrays whose shape is not constant.
;
; Blocks follow each other upwards from just above the machine stack. Each has a header of two
; words, its owner and its capacity. An owner is six bytes: address, length, capacity. A block is
; live while its owner points into it, so nothing is ever freed: collecting slides the live ones down.
;
; Temporaries lie where the next block's data will, so the first of them can become a variable
; without being copied. Their views cannot be moved, so collecting happens only at the end of an
; assignment, and early enough that most of the free memory is always in one piece for them.

HEAP_HEADER equ 4

; heap_next: where the next block's data goes, and the end of the temporaries that start there.
heap_next:
        defs 2
temp_top:
        defs 2

; heap_last: the newest block's data.
heap_last:
        defs 2

; heap_limit: the heap_next at which to collect, and the room to give a growing string.
heap_limit:
        defs 2
heap_spare:
        defs 2
heap_nobody:                    ; owns the block that ends a collection
        defs 6

; temp_put: copy text to the free end of the heap.
; In: HL = source, DE = destination, BC = length.  Out: DE = its end.  Changes: AF, BC, DE, HL.
temp_put:
        ld a,e
        add a,c
        ld a,d
        adc a,b
        jr c,_full
        cp high heap_end
        jr c,text_copy
_full:  jp report_4

; text_copy: LDIR, for any length.
; Changes: AF, BC, DE, HL.
text_copy:
        ld a,b
        or c
        ret z
        ldir
        ret

; fill_bytes: set BC bytes from DE, at least one, to A.
; Changes: AF, BC, DE, HL.
fill_bytes:
        ld (de),a
        ld h,d
        ld l,e
        inc de
        dec bc
        jp text_copy

; text_release: drop all the temporaries.
; Changes: nothing.
text_release:
        push hl
        ld hl,(heap_next)
        ld (temp_top),hl
        pop hl
        ret

; heap_claim: make a block of the bytes at heap_next. The owner's length is left alone.
; In: HL = owner, BC = capacity.  Out: HL = the new heap_next.  Changes: AF, DE, HL.
heap_claim:
        ex de,hl
        ld hl,(heap_next)
        ld (heap_last),hl
        push hl
        dec hl
        ld (hl),b
        dec hl
        ld (hl),c
        dec hl
        ld (hl),d
        dec hl
        ld (hl),e
        ex de,hl
        pop de
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        inc hl
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        ld hl,HEAP_HEADER
        add hl,de
        add hl,bc
        ld (heap_next),hl
        ret

; heap_first: where the first block's data belongs.
; Out: HL.  Changes: F, DE, HL.
heap_first:
        ld hl,(ERR_SP)
        ld de,heap_offset+HEAP_HEADER
        add hl,de
        ret

; heap_reset: empty the heap.
; Changes: AF, BC, DE, HL.
heap_reset:
        call heap_first
        ld (heap_next),hl

; heap_tidy: collect.
; Changes: AF, BC, DE, HL.
heap_tidy:
        ld bc,0

; heap_collect: collect, and if the heap is crowded take memory from below the machine stack.
; In: BC = bytes that are about to be wanted.  Changes: AF, DE, HL.
heap_collect:
        call heap_first
_again: call heap_compact
        add hl,bc
        jr c,_widen
        ld de,-heap_crowded
        add hl,de
        ret nc
_widen: ld hl,-stack_lowest-heap_step
        add hl,sp
        ret nc
        call heap_first
        push hl
        push bc
        ld hl,(ERR_SP)
        push hl
        and a
        sbc hl,sp
        ld b,h
        ld c,l
        pop hl
        ld de,-heap_step
        add hl,de
        ld (ERR_SP),hl
        ld hl,0
        add hl,sp
        ex de,hl
        add hl,de
        ld sp,hl
        ex de,hl
        ldir
        pop bc
        pop hl
        jr _again

; heap_collect [small]: collect. The layout gives the heap all that it can have from the start.
; In: BC = bytes that are about to be wanted.  Changes: AF, DE, HL.
heap_collect:
        call heap_first

; heap_compact: slide the live blocks down to heap_first, trimming those that have room to spare.
; In: HL = the first block's data now.  Out: HL = heap_next.  Changes: AF, DE, HL.
heap_compact:
        push bc
        push hl
        ld hl,heap_nobody       ; a last block, live and impossibly big, ends the walk
        ld b,255
        call heap_claim
        call heap_first
        ld (heap_next),hl
        pop hl
        ld de,-HEAP_HEADER
        add hl,de
_block:
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        inc d
        jr z,_done
        dec d
        add hl,de
        ld a,(bc)               ; the owner of a dead block nearly always points past its end
        scf
        sbc a,l
        inc bc
        ld a,(bc)
        sbc a,h
        jp nc,_block
        push hl
        and a
        sbc hl,de
        ld a,(bc)
        ld d,a
        dec bc
        ld a,(bc)
        ld e,a
        scf
        sbc hl,de
        pop hl
        jr nc,_block
        push hl
        push bc
        push de
        and a
        sbc hl,de
        ex de,hl                ; the capacity from where the owner points
        ld h,b
        ld l,c
        inc hl
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        ld hl,(heap_spare)
        add hl,bc
        sbc hl,de
        jr nc,_whole
        add hl,de
        ex de,hl
_whole: pop hl
        push de
        ld de,(heap_next)
        and a
        sbc hl,de
        add hl,de
        call nz,text_copy
        pop bc
        pop hl
        call heap_claim
        pop hl
        jr _block
_done:  ld hl,(heap_next)
        ld (temp_top),hl
        ld a,high heap_end
        sub h
        ld (heap_spare),a       ; a byte for each free page
        rra
        srl a
        add a,h
        ld (heap_limit+1),a     ; when a quarter of the free pages have gone
        pop bc
        ret

; heap_lend: move the ROM's areas and SP into the free heap, if that gives the ROM more room.
; The caller restores SP and ERR SP, and calls basic_reset. With no heap, the layout leaves it out.
; Changes: F, HL.
heap_lend:
        push de
        ld hl,heap_end
        ld de,(temp_top)
        and a
        sbc hl,de
        jr c,_stay
        ld de,(STKEND)
        add hl,de
        sbc hl,sp
_stay:  pop de
        ret c
        ld hl,report_exit       ; at an error, an Interface 1 may move all that is below STKEND
        ld (heap_end-2),hl
        pop hl
        ld sp,heap_end-2
        ld (ERR_SP),sp
        push hl
        ld hl,(temp_top)
        ld (VARS),hl
        jp basic_close

; heap_allocate: give an array room for its elements, in place of what it had.
; In: HL = descriptor, BC = size, from 1 to 65280.  Out: DE = the elements.  Changes: AF, DE, HL.
heap_allocate:
        push hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ld a,(hl)
        sub c
        inc hl
        ld a,(hl)
        sbc a,b
        pop hl
        ret z                   ; the old block fits, with less than a page of waste
        push hl
        inc hl
        ld (hl),0
        call heap_collect
        ld hl,(heap_next)
        ex (sp),hl
        push hl
        ld hl,(heap_next)
        add hl,bc
        jp c,report_4
        ld a,h
        cp high heap_end
        jp nc,report_4
        pop hl
        call heap_claim
        ld (temp_top),hl
        pop de
        ret
