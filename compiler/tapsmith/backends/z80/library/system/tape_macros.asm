; Macros for the tape, which the RAM disk shares.

; Sets HL, DE and BC for an LDIR that spreads one byte over the stack, the heap and the image.
        macro aim_at_image
        ld hl,-stack_depth
        add hl,sp
        ex de,hl
        ld hl,image_end-1
        and a
        sbc hl,de
        ld b,h
        ld c,l
        ld h,d
        ld l,e
        inc de
        endm
